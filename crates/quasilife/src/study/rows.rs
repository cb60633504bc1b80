//! A row of CSV for each soup.

use std::io::{self, Write};

use super::Batch;
use crate::soup::BEFORE_NUMBER;
use crate::{Result, Setting};

/// Writes `id,tiling,density,lifetime,period,ash_population,reach,site,rule,region,number`. An unsettled soup's four
/// measures are empty. A site is written `(X Y)`, which no spreadsheet takes for a formula.
#[derive(Debug)]
pub struct SoupRows<W: Write>(csv::Writer<W>);

/// Keeps the kind of a failure to write, so that a closed pipe is known for one.
fn unwrapped(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
        _ => error.into(),
    }
}

impl<W: Write> SoupRows<W> {
    /// Starts with the header.
    pub fn new(out: W) -> Result<SoupRows<W>> {
        let mut writer = csv::Writer::from_writer(out);
        let header = "id,tiling,density,lifetime,period,ash_population,reach,site,rule,region,number";
        writer.write_record(header.split(',')).map_err(unwrapped)?;
        Ok(SoupRows(writer))
    }

    /// Adds the soups of a batch.
    pub fn write(&mut self, setting: &Setting, batch: &Batch) -> Result<()> {
        let start = format!("{setting}{BEFORE_NUMBER}");
        let tiling = setting.tiling.word();
        let site = format!("({} {})", batch.site.x, batch.site.y);
        let (density, rule, region) =
            (setting.density.to_string(), setting.rule.to_string(), setting.region.to_string());
        for (number, outcome) in batch.soups.clone().zip(&batch.outcomes) {
            let measures = outcome.map(|soup| [soup.lifetime, soup.period, soup.ash_population, soup.reach]);
            let measures = [0, 1, 2, 3].map(|column| measures.map(|measures| measures[column]));
            let row = (format!("{start}{number}"), &tiling, &density, measures, &site, &rule, &region, number);
            self.0.serialize(row).map_err(unwrapped)?;
        }
        Ok(())
    }

    /// Writes out what is buffered, and gives back the destination.
    pub fn finish(self) -> Result<W> {
        Ok(self.0.into_inner().map_err(csv::IntoInnerError::into_error)?)
    }
}
