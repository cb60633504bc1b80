//! The flags of `run` for a time series.

use std::path::PathBuf;

use anyhow::Result;
use quasilife::{Count, Paths, Pattern, RunOptions, Start, TimeSeries, WholeFile};

use crate::flags::{PlotFlags, series_path};
use crate::terminal::tell;

#[derive(clap::Args)]
pub struct SeriesFlags {
    /// Write the population, changes and reach in each generation of the run. --plots draws them
    #[arg(long, value_name = "FILE.csv", value_parser = series_path, help_heading = "Plots")]
    series: Option<PathBuf>,
    #[command(flatten)]
    plots: PlotFlags,
}

impl SeriesFlags {
    pub fn are_given(&self) -> bool {
        self.series.is_some() || self.plots.are_given()
    }

    /// Notes its output, and fails now if a run of so many generations could not have its series written.
    pub fn prepare(&self, generations: Option<&Count>, paths: &mut Paths) -> Result<()> {
        if let Some(generations) = generations.filter(|_| self.are_given()) {
            TimeSeries::check_length(generations.to_u64().unwrap_or(u64::MAX))?;
        }
        self.plots.prepare(paths)?;
        if let Some(path) = &self.series {
            paths.writes("the series", path)?;
            WholeFile::create_for_results(path)?;
        }
        Ok(())
    }

    /// Writes the series of a run from `start` to the generation of `end`.
    pub fn write(&self, start: &Start, end: &Pattern, paths: &Paths, options: &RunOptions) -> Result<()> {
        let generations = end.generation().since(start.pattern().generation()).to_u64().unwrap_or(u64::MAX);
        if generations == 0 {
            tell("note", "the run ends where it starts, so its series has one row; --generations N gives more")?;
        }
        let series = start.series(generations, options)?;
        if let Some(path) = &self.series {
            WholeFile::create_for_results(path)?.fill(|file| series.write_csv(file))?;
        }
        self.plots.write(|| series.plots(start.pattern()), paths, options)
    }
}
