//! `quasilife report`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use quasilife::{Catalogue, Novelty, Paths, Record, Report, Store, WholeFile};

use crate::flags::{SpeedFlags, page_path};
use crate::results::{ListedObject, Listing, ObjectRow, ReportPage, print_study};
use crate::terminal::{print_json, shortened, table, tell};

/// Show what a store holds
#[derive(clap::Args)]
#[command(after_help = "Examples:
  quasilife report study.db
  quasilife report study.db --json
  quasilife report study.db --new
  quasilife report study.db -o study.html --plots plots")]
pub struct Arguments {
    /// A store, made by soup --db or by merge
    #[arg(value_name = "DB")]
    store: PathBuf,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    /// List only the oscillators and spaceships that are not in the catalogue
    #[arg(long, conflicts_with_all = ["output", "plots"])]
    new: bool,
    /// Write one web page with plots and a gallery, in place of the tables
    #[arg(short, long, value_name = "FILE.html", value_parser = page_path)]
    output: Option<PathBuf>,
    /// Write each plot as SVG, and its data as CSV, into this folder, which is made if need be
    #[arg(long, value_name = "DIR")]
    plots: Option<PathBuf>,
    #[command(flatten)]
    speed: SpeedFlags,
}

impl Arguments {
    pub fn execute(self) -> Result<()> {
        let records = Store::read(&self.store)?;
        if records.is_empty() {
            tell("note", "this store holds no soups. To see a scan that it holds, give its `scan` command again")?;
        }
        if self.new {
            return self.list_novelties(&records);
        }
        let mut paths = Paths::default();
        paths.reads_store(&self.store);
        if let Some(page) = &self.output {
            paths.writes("the report", page)?;
        }
        if let Some(folder) = &self.plots {
            paths.check("the folder of plots", folder)?;
        }
        let (report, options) = (Report::new(&records), self.speed.start()?);
        let page = self.output.as_deref().map(ReportPage::create).transpose()?;
        if let Some(folder) = &self.plots {
            std::fs::create_dir_all(folder).with_context(|| format!("{} cannot be made a folder", folder.display()))?;
            for plot in report.plots() {
                ensure!(!options.interrupt.is_raised(), quasilife::Error::Interrupted);
                save(&paths, &folder.join(format!("{}.svg", plot.name())), |file| plot.write_svg(file))?;
                save(&paths, &folder.join(format!("{}.csv", plot.name())), |file| plot.write_csv(file))?;
            }
        }
        if let Some(page) = page {
            page.write(&report, Some(&self.store), &options)?;
        }
        if self.json {
            print_json(report.summary())?;
        } else if self.output.is_none() && self.plots.is_none() {
            print_study(&mut io::stdout(), report.summary())?;
        } else {
            report.summary().notes.iter().try_for_each(|note| tell("note", note))?;
        }
        Ok(())
    }

    fn list_novelties(&self, records: &[Record]) -> Result<()> {
        let results = || records.iter().map(|record| (record.setting(), record.tally()));
        let (novelties, note) =
            (Catalogue::shipped().novelties(results()), Catalogue::shipped().coverage_note(results()));
        if self.json {
            if let Some(note) = &note {
                tell("note", note)?;
            }
            return print_json(&listing(&novelties));
        }
        match note {
            Some(note) if novelties.is_empty() => writeln!(io::stdout(), "There is nothing to list. {note}")?,
            _ => {
                print_novelties(&novelties)?;
                if let Some(note) = &note {
                    writeln!(io::stdout(), "{note}")?;
                }
            }
        }
        Ok(())
    }
}

fn save(paths: &Paths, path: &Path, fill: impl FnOnce(&mut WholeFile) -> quasilife::Result<()>) -> Result<()> {
    paths.check("a plot", path)?;
    let mut file = WholeFile::create(path)?;
    fill(&mut file).map_err(|error| error.in_file(path))?;
    Ok(file.commit()?)
}

fn listing(novelties: &[Novelty]) -> Listing<'_> {
    let lines = novelties.iter().map(|Novelty { tiling, object, count, soup, .. }| ListedObject {
        tiling,
        row: ObjectRow::new(object, Catalogue::shipped(), Some(*count)),
        soup: Some(soup),
    });
    Listing { objects: lines.collect() }
}

fn print_novelties(novelties: &[Novelty]) -> io::Result<()> {
    if novelties.is_empty() {
        return writeln!(io::stdout(), "Every oscillator and spaceship of B3/S23 in this store is in the catalogue.");
    }
    let rows = novelties.iter().map(|Novelty { object, count, soup, .. }| {
        let code = shortened(object.code()) + if object.is_trivial() { " (trivial)" } else { "" };
        vec![count.to_string(), object.period().to_string(), code, object.class().into(), soup.clone()]
    });
    table(&mut io::stdout(), "count,period,code,class,soup", 0..2, rows)
}
