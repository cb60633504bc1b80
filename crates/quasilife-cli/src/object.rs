//! `--object` and its companions: a pattern by name, and where to put it.

use anyhow::{Result, ensure};
use quasilife::{Offsets, Pattern, Site, Tiling, World};

#[derive(clap::Args)]
#[command(next_help_heading = "Objects")]
pub struct ObjectFlags {
    /// The object of this name, in place of a file: goucher-glider
    #[arg(long, value_name = "NAME", group = "source")]
    object: Option<String>,
    /// The object's tiling [default: kite-dart]
    #[arg(long, value_name = "T", conflicts_with_all = ["file", "soup"])]
    tiling: Option<Tiling>,
    /// The object's place, in edges from the origin [default: 0,0]
    #[arg(long, value_name = "X,Y", conflicts_with_all = ["file", "soup"], allow_hyphen_values = true)]
    at: Option<Site>,
    /// Which of its four ways Goucher's glider sets off, from 0 to 3 [default: 0]
    #[arg(long, value_name = "N", conflicts_with_all = ["file", "soup"])]
    heading: Option<usize>,
}

impl ObjectFlags {
    pub fn is_given(&self) -> bool {
        self.object.is_some()
    }

    pub fn pattern(&self, offsets: Option<&Offsets>) -> Result<Option<Pattern>> {
        let Some(name) = &self.object else { return Ok(None) };
        ensure!(name.eq_ignore_ascii_case("goucher-glider"), "unknown object {name:?}; choose goucher-glider");
        let world = World::new(Tiling::new(self.tiling.as_ref().map_or("kite-dart", Tiling::name), offsets)?);
        Ok(Some(Pattern::goucher_glider(world, self.at.unwrap_or_default(), self.heading.unwrap_or_default())?))
    }
}
