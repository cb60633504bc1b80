//! Time series as CSV.

use std::io::Write;

use crate::{Result, SeriesPoint, TimeSeries};

impl TimeSeries {
    pub(crate) const COLUMNS: &str = "generation,population,changes,reach";

    /// Writes `generation,population,changes,reach`, with a row for each generation.
    pub fn write_csv(&self, out: &mut dyn Write) -> Result<()> {
        writeln!(out, "{}", TimeSeries::COLUMNS)?;
        self.write_rows("", out)
    }

    /// Each row begins with `start`.
    pub(crate) fn write_rows(&self, start: &str, out: &mut dyn Write) -> Result<()> {
        for SeriesPoint { generation, population, changes, reach } in self.points() {
            writeln!(out, "{start}{generation},{population},{changes},{reach}")?;
        }
        Ok(())
    }
}
