//! `quasilife catalogue`.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use quasilife::{Catalogue, GliderEntry, Paths, Store, Tiling, WholeFile, write_catalogue_page_with_gliders};
use serde::Serialize;

use crate::flags::{SpeedFlags, count};
use crate::results::{ListedObject, Listing, ObjectRow, print_table};
use crate::terminal::{print_json, table, tell};

/// List the known objects and gliders, or write them as an illustrated page
#[derive(clap::Args)]
#[command(
    alias = "catalog",
    after_help = "Examples:
  quasilife catalogue --tiling rhomb --period 5
  quasilife catalogue bat --json
  quasilife catalogue --gliders
  quasilife catalogue -o catalogue.html
  quasilife catalogue --from study.db -o catalogue.csv"
)]
pub struct Arguments {
    /// Only the objects with this name, code, class, form or species
    object: Option<String>,
    /// Only those on this tiling
    #[arg(long, value_name = "T")]
    tiling: Option<Tiling>,
    /// Only those of this period
    #[arg(long, value_name = "N", value_parser = count)]
    period: Option<u64>,
    /// Only the gliders of other rules and tilings than square Life
    #[arg(long)]
    gliders: bool,
    /// Add the oscillators and common still lifes of some stores, each confirmed by the reference engine
    #[arg(long, value_name = "DB", num_args = 1..)]
    from: Vec<PathBuf>,
    /// Print them as JSON
    #[arg(long)]
    json: bool,
    /// Write them as a page (.html), or write the whole catalogue in the form that is shipped (.csv)
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    speed: SpeedFlags,
}

impl Arguments {
    pub fn execute(self) -> Result<()> {
        let is_whole = self.object.is_none() && self.tiling.is_none() && self.period.is_none() && !self.gliders;
        let extension = self.output.as_ref().map(|path| path.extension().unwrap_or_default().to_ascii_lowercase());
        let is_page = match extension.as_ref().map(|extension| extension.to_str()) {
            None | Some(Some("html" | "htm")) => true,
            Some(Some("csv")) if is_whole => false,
            _ => bail!("-o takes a file whose name ends in .html, or in .csv for the whole catalogue"),
        };
        let mut paths = Paths::default();
        self.from.iter().for_each(|store| paths.reads_store(store));
        if let Some(output) = &self.output {
            paths.writes("the catalogue", output)?;
        }
        let (options, mut records) = (self.speed.start()?, Vec::new());
        let file = self.output.as_ref().map(WholeFile::create).transpose()?;
        for store in &self.from {
            records.extend(Store::read(store)?);
        }
        let mut catalogue = Cow::Borrowed(Catalogue::shipped());
        if !records.is_empty() {
            for note in catalogue.to_mut().absorb(&records, &options)? {
                tell("warning", &note)?;
            }
        }
        let catalogue = &*catalogue;

        let mut entries = self.object.as_ref().map_or_else(|| catalogue.entries(), |text| catalogue.find(text));
        let all_gliders = || catalogue.gliders().iter().collect();
        let mut gliders = self.object.as_ref().map_or_else(all_gliders, |text| catalogue.find_gliders(text));
        ensure!(
            !entries.is_empty() || !gliders.is_empty(),
            "the catalogue has no {:?}",
            self.object.unwrap_or_default()
        );
        entries.retain(|entry| {
            !self.gliders
                && self.tiling.as_ref().is_none_or(|tiling| tiling.name() == entry.tiling())
                && self.period.is_none_or(|period| period == entry.object().period())
        });
        gliders.retain(|glider| {
            self.tiling.as_ref().is_none_or(|tiling| tiling.name() == glider.tiling)
                && self.period.is_none_or(|period| Some(period) == glider.period)
        });
        let lines = entries.iter().map(|entry| ListedObject {
            tiling: entry.tiling(),
            row: ObjectRow::new(entry.object(), catalogue, None),
            soup: entry.soup(),
        });
        let listing = Listing { objects: lines.collect() };
        match file {
            Some(mut file) => {
                if is_page {
                    write_catalogue_page_with_gliders(&entries, &gliders, &options, &mut file)?;
                } else {
                    catalogue.write_csv(&mut file)?;
                }
                file.commit()?;
                let count = entries.len() + if is_page { gliders.len() } else { 0 };
                writeln!(io::stderr(), "Wrote {count} objects.")?;
            }
            None if !self.json => {
                if !entries.is_empty() || gliders.is_empty() {
                    print_table(listing.objects.iter().map(|line| &line.row))?;
                }
                print_known_gliders(&gliders)?;
            }
            None => {}
        }
        if self.json { print_json(&CatalogueListing { listing, gliders }) } else { Ok(()) }
    }
}

#[derive(Serialize)]
struct CatalogueListing<'a> {
    #[serde(flatten)]
    listing: Listing<'a>,
    gliders: Vec<&'a GliderEntry>,
}

fn print_known_gliders(gliders: &[&GliderEntry]) -> io::Result<()> {
    if gliders.is_empty() {
        return Ok(());
    }
    let row = |glider: &&GliderEntry| {
        let GliderEntry { name, tiling, neighbourhood, rule, speed, period, credit, .. } = (*glider).clone();
        let period = period.map(|period| period.to_string()).unwrap_or_default();
        vec![format!("{speed:.3}"), period, name, tiling, neighbourhood, credit, rule]
    };
    table(&mut io::stdout(), "speed,period,glider,tiling,neighbours,credit,rule", 0..2, gliders.iter().map(row))
}
