//! `quasilife merge`.

use std::path::PathBuf;

use anyhow::Result;
use quasilife::{Interrupt, Store};

use crate::flags::store_path;
use crate::signals;
use crate::terminal::tell;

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
    #[arg(short, long, value_name = "DB", value_parser = store_path)]
    output: PathBuf,
}

impl Arguments {
    pub fn execute(self) -> Result<()> {
        let interrupt = Interrupt::default();
        signals::catch(interrupt.clone())?;
        for note in Store::merge(&self.inputs, &self.output, &interrupt)? {
            tell("note", &note)?;
        }
        Ok(())
    }
}
