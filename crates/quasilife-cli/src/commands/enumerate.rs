//! `quasilife enumerate`.

use std::io::{self, Write};

use anyhow::Result;
use quasilife::{Neighbourhood, ObjectRow, Paths, Pattern, Rule, World, strict_still_lifes};
use serde::Serialize;

use crate::flags::{CatalogueFlag, FolderFlags, SpeedFlags, TilingArgument, count, tilings_help};
use crate::terminal::{print_json, table};

/// Find every strict still life of a given size
#[derive(clap::Args)]
#[command(after_help = "Examples:
  quasilife enumerate --tiling square --cells 10
  quasilife enumerate --tiling rhomb --cells 6 -o still-lifes --format svg")]
pub struct Arguments {
    #[arg(long, value_name = "T", default_value = "kite-dart", help = tilings_help())]
    tiling: TilingArgument,
    /// How many live tiles
    #[arg(long, value_name = "N", value_parser = count)]
    cells: u64,
    /// A Life-like rule
    #[arg(long, value_name = "R", default_value = "B3/S23")]
    rule: Rule,
    /// vertex or edge
    #[arg(long, value_name = "KIND", alias = "neighborhood", default_value = "vertex")]
    neighbourhood: Neighbourhood,
    /// Print the result as JSON, with every form
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    folder: FolderFlags,
    #[command(flatten)]
    catalogue: CatalogueFlag,
    #[command(flatten)]
    speed: SpeedFlags,
}

#[derive(Serialize)]
struct Enumeration<'a> {
    tiling: &'static str,
    rule: String,
    neighbourhood: String,
    cells: u64,
    count: usize,
    classes: usize,
    objects: Vec<ObjectRow<'a>>,
}

impl Arguments {
    pub fn execute(self) -> Result<()> {
        let (tiling, mut paths) = (self.tiling.tiling()?, Paths::default());
        self.tiling.note(&mut paths);
        self.catalogue.note(&mut paths);
        let catalogue = self.catalogue.load()?;
        let Arguments { cells, rule, neighbourhood, .. } = self;
        let world = World::new(tiling.clone()).with_neighbourhood(neighbourhood);
        let options = self.speed.start()?;
        self.folder.check(&Pattern::new(world.clone(), rule.clone(), [])?)?;
        let found = strict_still_lifes(&world, &rule, cells.try_into()?, &options)?;
        self.folder.write(found.iter().map(|(object, pattern)| (object, pattern)), &catalogue, &paths, &options)?;

        let classes: Vec<_> = found.chunk_by(|a, b| a.0.class() == b.0.class()).collect();
        if self.json {
            return print_json(&Enumeration {
                tiling: tiling.name(),
                rule: rule.to_string(),
                neighbourhood: neighbourhood.to_string(),
                cells,
                count: found.len(),
                classes: classes.len(),
                objects: found.iter().map(|(object, _)| catalogue.row(object)).collect(),
            });
        }
        let mut out = io::stdout().lock();
        writeln!(out, "Strict still lifes of {cells} cells under {rule} on the {tiling} tiling")?;
        writeln!(out, "Forms: {}\nClasses: {}", found.len(), classes.len())?;
        let rows = classes.iter().map(|forms| {
            let first = &forms[0].0;
            vec![first.class().into(), forms.len().to_string(), first.word().unwrap_or_default().into()]
        });
        if !found.is_empty() {
            table(&mut out, "class,forms,one of them", 1..2, rows)?;
        }
        Ok(())
    }
}
