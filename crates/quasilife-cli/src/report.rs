//! `quasilife report`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use quasilife::{Catalogue, Novelty, Store, Summary};

use crate::arguments::print_json;
use crate::catalogue::{Line, Listing};
use crate::objects::Row;
use crate::soup::tables;

/// Show what a store holds
#[derive(clap::Args)]
#[command(after_help = "Examples:
  quasilife report study.db
  quasilife report study.db --json
  quasilife report study.db --new")]
pub struct Arguments {
    /// A store, made by soup --db or by merge
    #[arg(value_name = "DB")]
    store: PathBuf,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    /// List only the oscillators and spaceships that are not in the catalogue
    #[arg(long)]
    new: bool,
}

impl Arguments {
    pub fn execute(self) -> Result<()> {
        let records = Store::read(&self.store)?;
        if self.new {
            let results = records.iter().map(|record| (record.setting(), record.tally()));
            let novelties = Catalogue::shipped().novelties(results);
            return if self.json { print_json(&listing(&novelties)) } else { Ok(print_novelties(&novelties)?) };
        }
        let summary = Summary::of(&records);
        if self.json { print_json(&summary) } else { Ok(tables::print(&mut io::stdout(), &summary)?) }
    }
}

fn listing(novelties: &[Novelty]) -> Listing<'_> {
    let lines = novelties.iter().map(|Novelty { tiling, object, count, soup, .. }| Line {
        tiling,
        row: Row::new(object, Catalogue::shipped(), Some(*count)),
        soup: Some(soup),
    });
    Listing { objects: lines.collect() }
}

fn print_novelties(novelties: &[Novelty]) -> io::Result<()> {
    if novelties.is_empty() {
        return writeln!(io::stdout(), "Every oscillator and spaceship of B3/S23 in this store is in the catalogue.");
    }
    let rows = novelties.iter().map(|Novelty { object, count, soup, .. }| {
        let code = tables::shortened(object.code()) + if object.is_trivial() { " (trivial)" } else { "" };
        vec![count.to_string(), object.period().to_string(), code, object.class().into(), soup.clone()]
    });
    tables::table(&mut io::stdout(), "count,period,code,class,soup", 0..2, rows)
}
