//! Time series as CSV.

use std::io::Write;

use crate::{Interrupt, Result, SeriesPoint, TimeSeries};

impl TimeSeries {
    pub(crate) const COLUMNS: &str = "generation,population,changes,reach";

    /// Writes `generation,population,changes,reach`, with a row for each generation.
    pub fn write_csv(&self, out: &mut dyn Write) -> Result<()> {
        writeln!(out, "{}", TimeSeries::COLUMNS)?;
        self.write_rows(["", ""], &Interrupt::default(), out)
    }

    /// Each row lies between two texts.
    pub(crate) fn write_rows(&self, [start, end]: [&str; 2], interrupt: &Interrupt, out: &mut dyn Write) -> Result<()> {
        for SeriesPoint { generation, population, changes, reach } in self.points() {
            interrupt.check()?;
            writeln!(out, "{start}{generation},{population},{changes},{reach}{end}")?;
        }
        Ok(())
    }
}
