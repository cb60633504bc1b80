//! `quasilife construct`.

use std::io::{self, Write};

use anyhow::Result;
use quasilife::{Construction, Count, Frame, Pattern, Rule, Tiling, World};
use serde::Serialize;

use crate::flags::{Destination, OutputFlags, SpeedFlags, construction_tilings_help, count};
use crate::terminal::print_json;

/// Build a still life of any length on a Penrose tiling, or a fuse
#[derive(clap::Args)]
#[command(after_help = "Examples:
  quasilife construct chain --tiling rhomb --tiles 1000 -o chain.svg
  quasilife construct fuse --tiles 200 -o fuse.qlife")]
pub struct Arguments {
    /// snake (open), chain (closed) or fuse (a broken chain that burns away)
    #[arg(value_name = "KIND")]
    construction: Construction,
    #[arg(long, value_name = "T", default_value = "kite-dart", help = construction_tilings_help())]
    tiling: Tiling,
    /// The fewest live tiles that it may have
    #[arg(long, value_name = "N", default_value = "100", value_parser = count)]
    tiles: u64,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    speed: SpeedFlags,
}

#[derive(Serialize)]
struct ConstructionSummary {
    construction: String,
    tiling: &'static str,
    population: Count,
}

impl Arguments {
    pub fn execute(self) -> Result<()> {
        let Arguments { construction, tiling, .. } = self;
        let options = self.speed.start()?;
        let destination = self.output.open(&options, self.json)?;
        let empty = Pattern::new(World::new(tiling.clone()), Rule::default(), [])?;
        if let Some(destination) = &destination {
            destination.check(&empty)?;
        }
        let is_quiet = destination.as_ref().is_some_and(Destination::is_standard_output);

        let pattern = construction.build(&tiling, self.tiles, &options)?;
        let advice = if destination.is_none() { "; -o FILE keeps it" } else { "" };
        if let Some(destination) = destination {
            destination.write(&pattern, Frame::default())?;
        }
        let population = pattern.population();
        if self.json {
            print_json(&ConstructionSummary {
                construction: construction.to_string(),
                tiling: tiling.name(),
                population,
            })?;
        } else if !is_quiet {
            writeln!(io::stdout(), "A {construction} of {population} tiles on the {tiling} tiling{advice}")?;
        }
        Ok(())
    }
}
