//! `quasilife merge`.

use std::path::PathBuf;

use anyhow::Result;
use quasilife::Store;

use crate::arguments::tell;

/// Join stores, counting no soup twice
#[derive(clap::Args)]
#[command(after_help = "Examples:
  quasilife merge first.db second.db -o both.db
  quasilife merge colleague.db -o mine.db")]
pub struct Arguments {
    /// The stores to take soups from, which are never changed
    #[arg(value_name = "DB", required = true)]
    inputs: Vec<PathBuf>,
    /// The store to put them in; if it exists, it keeps what it has
    #[arg(short, long, value_name = "DB", value_parser = crate::soup::store_path)]
    output: PathBuf,
}

impl Arguments {
    pub fn execute(self) -> Result<()> {
        for note in Store::merge(&self.inputs, &self.output)? {
            tell("note", &note)?;
        }
        Ok(())
    }
}
