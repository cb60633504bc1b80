//! `quasilife tiling`.

use anyhow::{Context, Result};
use quasilife::{Frame, Offsets, Pattern, Region, Rule, RunOptions, Site, Tiling, World};

use crate::flags::{OutputFlags, count, default_offsets_help, tilings_help};
use crate::signals;

/// Write the tiles nearest a point, all dead, as a picture or as a snapshot to edit
#[derive(clap::Args)]
#[command(after_help = "Examples:
  quasilife tiling --tiling kite-dart --tiles 500 -o kites.svg
  quasilife tiling --tiling rhomb --offsets 2/5 --at 1e15,0 -o far.json")]
pub struct Arguments {
    #[arg(long, value_name = "T", default_value = "kite-dart", help = tilings_help())]
    tiling: Tiling,
    #[arg(long, value_name = "LIST", allow_hyphen_values = true, help = format!(
        "Which tiling of its kind: one offset for each family of lines, or one for all [default: {}]",
        default_offsets_help()
    ))]
    offsets: Option<Offsets>,
    /// How many tiles
    #[arg(long, value_name = "N", default_value = "1000", value_parser = count)]
    tiles: u64,
    /// The point, in edges from the origin
    #[arg(long, value_name = "X,Y", default_value = "0,0", allow_hyphen_values = true)]
    at: Site,
    #[command(flatten)]
    output: OutputFlags,
}

impl Arguments {
    pub fn execute(self) -> Result<()> {
        let tiling = Tiling::new(self.tiling.name(), self.offsets.as_ref())?;
        let region = Region::nearest(self.tiles)?;
        let options = RunOptions::default();
        signals::catch(options.interrupt.clone())?;
        let destination = self.output.open(&options)?.context("say where the tiles should go, as in -o tiles.svg")?;
        let tiles = region.addresses_unless(&tiling, self.at, &options.interrupt)?;
        destination.write(&Pattern::new(World::new(tiling), Rule::default(), [])?, Frame::Tiles(tiles))
    }
}
