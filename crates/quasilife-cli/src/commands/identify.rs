//! `quasilife identify`.

use std::io;
use std::path::PathBuf;

use anyhow::{Context, Result};
use quasilife::{Catalogue, Limits, Neighbourhood, Paths, ReadOptions};
use serde::Serialize;

use crate::flags::{
    FolderFlags, LimitFlags, RuleArgument, SpeedFlags, TilingArgument, imposed, load, note_pattern, soup,
};
use crate::results::{ObjectRow, RunSummary, print_table};
use crate::terminal::print_json;

/// Run a pattern until it settles, and list the objects that are left
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("source").required(true), after_help = "Examples:
  quasilife identify pattern.qlife
  quasilife identify --soup s1_rhomb_1000_0.35_1_n42 --json
  quasilife identify oscillators.vtu -o objects --format svg")]
pub struct Arguments {
    /// A pattern file; - is standard input
    #[arg(group = "source")]
    file: Option<PathBuf>,
    /// The soup with this id, in place of a file
    #[arg(long, value_name = "SOUP-ID", group = "source", conflicts_with_all = ["rule", "neighbourhood"])]
    soup: Option<String>,
    /// Move the pattern to this tiling, of which its mesh is a piece; or the file of a soup's own tiling
    #[arg(long, value_name = "T")]
    tiling: Option<TilingArgument>,
    /// Use this rule in place of the file's
    #[arg(long, value_name = "R", value_parser = RuleArgument::parser(ReadOptions::for_rule))]
    rule: Option<RuleArgument<ReadOptions>>,
    /// Use this neighbourhood in place of the file's: vertex or edge
    #[arg(long, value_name = "KIND", alias = "neighborhood")]
    neighbourhood: Option<Neighbourhood>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    folder: FolderFlags,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    speed: SpeedFlags,
}

#[derive(Serialize)]
struct Identification<'a> {
    #[serde(flatten)]
    summary: RunSummary,
    objects: Vec<ObjectRow<'a>>,
}

impl Arguments {
    pub fn execute(self) -> Result<()> {
        let mut paths = Paths::default();
        if let Some(file) = &self.file {
            note_pattern(&mut paths, file);
        }
        if let Some(rule) = &self.rule {
            rule.note(&mut paths);
        }
        self.tiling.iter().for_each(|tiling| tiling.note(&mut paths));
        let soup = soup(self.soup.as_deref(), self.tiling.as_ref())?;
        let (soup, imposed) = (soup.as_ref(), imposed(self.rule.as_ref(), self.neighbourhood));
        let mut pattern = match soup {
            Some(soup) => soup.pattern()?,
            None => load(&self.file.context("give a pattern")?, &imposed)?.projected()?,
        };
        if let (Some(tiling), None) = (&self.tiling, soup) {
            pattern = tiling.receive(pattern, None, &Default::default())?;
        }
        let usual =
            Limits::for_start(pattern.world(), pattern.rule(), pattern.population().to_u64().unwrap_or(u64::MAX));
        let limits = self.limits.applied_to(soup.map_or(usual, |soup| soup.setting().limits()))?;
        let options = self.speed.start()?;
        self.folder.check(&pattern)?;
        let fate = match soup {
            Some(soup) => soup.settle(limits, &options)?,
            None => pattern.settle(limits, &options)?,
        };
        let inventory = fate.inventory(&options)?;
        self.folder.write(inventory.finds.iter().map(|find| (&find.object, &find.pattern)), &paths, &options)?;

        let rows =
            inventory.finds.iter().map(|find| ObjectRow::new(&find.object, Catalogue::shipped(), Some(find.count)));
        let mut objects: Vec<_> = rows.collect();
        if inventory.at_edge > 0 {
            objects.push(ObjectRow::at_edge(inventory.at_edge));
        }
        let identification = Identification { summary: RunSummary::of_fate(&fate, limits), objects };
        if self.json {
            return print_json(&identification);
        }
        identification.summary.print(&mut io::stdout())?;
        if fate.measures.is_some() {
            print_table(&identification.objects)?;
        }
        Ok(())
    }
}
