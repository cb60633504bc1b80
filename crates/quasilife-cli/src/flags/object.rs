//! `--object` and its companions: a pattern by name, and where to put it.

use anyhow::{Result, ensure};
use quasilife::{Catalogue, Offsets, Pattern, RunOptions, Site, Tiling, World};

use super::{CatalogueFlag, TilingArgument};

#[derive(clap::Args)]
#[command(next_help_heading = "Objects")]
pub struct ObjectFlags {
    /// An object in place of a file: a name, code, class or form from the catalogue, an apgcode, a pattern word, or
    /// goucher-glider
    #[arg(long, value_name = "NAME", group = "source")]
    object: Option<String>,
    /// The place near which a site is found for it, in edges from the origin [default: 0,0]
    #[arg(long, value_name = "X,Y", conflicts_with_all = ["file", "soup"], allow_hyphen_values = true)]
    at: Option<Site>,
    /// Which of its four ways Goucher's glider sets off, from 0 to 3 [default: 0]
    #[arg(long, value_name = "N", conflicts_with_all = ["file", "soup"])]
    heading: Option<usize>,
    #[command(flatten)]
    pub catalogue: CatalogueFlag,
}

impl ObjectFlags {
    pub fn is_given(&self) -> bool {
        self.object.is_some()
    }

    pub fn pattern(
        &self,
        catalogue: &Catalogue,
        tiling: Option<&TilingArgument>,
        offsets: Option<&Offsets>,
    ) -> Result<Option<Pattern>> {
        let Some(name) = &self.object else { return Ok(None) };
        let tiling = tiling.map(TilingArgument::tiling).transpose()?;
        let site = self.at.or(tiling.as_ref().map(Tiling::middle)).unwrap_or_default();
        if name.trim().replace(' ', "-").eq_ignore_ascii_case("goucher-glider") {
            let world = World::new(tiling.map_or_else(|| "kite-dart".parse(), Ok)?.with_offsets(offsets)?);
            return Ok(Some(Pattern::goucher_glider(world, site, self.heading.unwrap_or_default())?));
        }
        ensure!(self.heading.is_none(), "--heading goes with --object goucher-glider");
        Ok(Some(catalogue.place(name, tiling.as_ref(), offsets, site, &RunOptions::default())?))
    }
}
