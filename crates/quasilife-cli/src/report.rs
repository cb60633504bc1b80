//! `quasilife report`.

use std::io;
use std::path::PathBuf;

use anyhow::Result;
use quasilife::{Store, Summary};

use crate::arguments::print_json;
use crate::soup::tables;

/// Show what a store holds
#[derive(clap::Args)]
#[command(after_help = "Examples:
  quasilife report study.db
  quasilife report study.db --json")]
pub struct Arguments {
    /// A store, made by soup --db or by merge
    #[arg(value_name = "DB")]
    store: PathBuf,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
}

impl Arguments {
    pub fn execute(self) -> Result<()> {
        let summary = Summary::of(&Store::read(&self.store)?);
        if self.json { print_json(&summary) } else { Ok(tables::print(&mut io::stdout(), &summary)?) }
    }
}
