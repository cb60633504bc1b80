//! `--catalogue`: a catalogue of the user's own.

use std::borrow::Cow;
use std::path::PathBuf;

use anyhow::{Context, Result};
use quasilife::{Catalogue, Paths, RunOptions};

#[derive(clap::Args)]
pub struct CatalogueFlag {
    /// A catalogue of your own, in any rule, to read beside the shipped one. `catalogue --from` makes one
    #[arg(long, value_name = "FILE", alias = "catalog", help_heading = "Objects")]
    catalogue: Option<PathBuf>,
}

impl CatalogueFlag {
    /// Notes its file as an input.
    pub fn note(&self, paths: &mut Paths) {
        if let Some(file) = &self.catalogue {
            paths.reads("your catalogue", file);
        }
    }

    pub fn load(&self) -> Result<Cow<'static, Catalogue>> {
        let Some(file) = &self.catalogue else { return Ok(Cow::Borrowed(Catalogue::shipped())) };
        Ok(Cow::Owned(Catalogue::load(file, &RunOptions::default()).context("--catalogue")?))
    }
}
