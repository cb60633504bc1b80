//! `quasilife soup`.

mod flags;
pub mod tables;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use quasilife::{SoupRows, Summary, Tally, WholeFile, run_soups};

use crate::arguments::{SpeedFlags, count, print_json};

/// Run random soups, and report their lifetimes, ash and objects
#[derive(clap::Args)]
#[command(after_help = "Examples:
  quasilife soup
  quasilife soup --tiling rhomb --density 0.05..0.95:0.05 --soups 1e4 --json
  quasilife soup --tiling kite-dart --rule B3/S23,B36/S23 --csv soups.csv
  quasilife soup --tiling square --box 16x16 --density 0.5")]
pub struct Arguments {
    /// How many soups of each setting
    #[arg(long, value_name = "N", default_value = "100000", value_parser = count)]
    soups: u64,
    /// The number of the first soup
    #[arg(long, value_name = "N", default_value = "0", value_parser = count)]
    first: u64,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    /// Write a row for each soup; - is standard output, in place of the tables
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    #[command(flatten)]
    sweep: flags::SweepFlags,
    #[command(flatten)]
    speed: SpeedFlags,
}

impl Arguments {
    pub fn execute(self) -> Result<()> {
        let settings = self.sweep.settings()?;
        ensure!(self.soups > 0, "--soups: there must be at least one soup");
        let soups = self.first..self.first.checked_add(self.soups).context("--first: the number is too large")?;
        let is_quiet = self.csv.as_deref() == Some(Path::new("-"));
        ensure!(!(is_quiet && self.json), "--json and the rows cannot both go to standard output; give --csv a file");
        let mut file = self.csv.filter(|_| !is_quiet).map(WholeFile::create).transpose()?;
        let mut stdout = io::stdout();
        let out = if is_quiet { Some(&mut stdout as &mut dyn Write) } else { file.as_mut().map(|file| file as _) };
        let mut rows = out.map(SoupRows::new).transpose()?;

        let progress = progress_bar(self.soups.saturating_mul(settings.len() as u64))?;
        let mut tallies = vec![Tally::default(); settings.len()];
        let work = (0..settings.len()).map(|setting| (setting, soups.clone()));
        let outcome = run_soups(&settings, work, &self.speed.start()?, |batch| {
            tallies[batch.setting].add(&batch.tally);
            progress.inc(batch.tally.soups());
            rows.as_mut().map_or(Ok(()), |rows| rows.write(&settings[batch.setting], &batch))
        });
        progress.finish_and_clear();
        outcome?;
        rows.map(SoupRows::finish).transpose()?;
        file.map(WholeFile::commit).transpose()?;

        let summary = Summary::new(settings.iter().zip(&tallies));
        if self.json {
            print_json(&summary)
        } else if is_quiet {
            Ok(())
        } else {
            Ok(tables::print(&mut stdout, &summary)?)
        }
    }
}

/// It shows only when standard error is a terminal.
fn progress_bar(soups: u64) -> Result<ProgressBar> {
    let style = ProgressStyle::with_template("{wide_bar} {human_pos} of {human_len} soups, {eta} left")?;
    Ok(ProgressBar::new(soups).with_style(style))
}
