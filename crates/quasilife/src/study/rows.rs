//! A row of CSV for each soup.

use std::io::{self, Write};

use super::Batch;
use crate::soup::BEFORE_NUMBER;
use crate::{Result, Setting};

/// Writes `id,tiling,density,lifetime,period,ash_population,reach,site,rule,region,number`. An unsettled soup's four
/// measures are empty. A site is written `(X Y)`, which no spreadsheet takes for a formula.
#[derive(Debug)]
pub struct SoupRows<W: Write> {
    writer: csv::Writer<W>,
    has_fates: bool,
}

impl<W: Write> SoupRows<W> {
    /// Starts with the header. It has a last column `fate` if any of the settings counts gliders.
    pub fn new(settings: &[Setting], out: W) -> Result<SoupRows<W>> {
        let mut writer = csv::Writer::from_writer(out);
        let has_fates = settings.iter().any(|setting| setting.flight.is_some());
        let header = "id,tiling,density,lifetime,period,ash_population,reach,site,rule,region,number";
        let mut columns: Vec<_> = header.split(',').collect();
        if has_fates {
            columns.push("fate");
        }
        writer.write_record(columns).map_err(io::Error::from)?;
        Ok(SoupRows { writer, has_fates })
    }

    /// Adds the soups of a batch.
    pub fn write(&mut self, setting: &Setting, batch: &Batch) -> Result<()> {
        let start = format!("{setting}{BEFORE_NUMBER}");
        let tiling = setting.tiling.word();
        let site = format!("({} {})", batch.site.x, batch.site.y);
        let (density, rule, region) =
            (setting.density.to_string(), setting.rule.to_string(), setting.region.to_string());
        for (number, outcome) in batch.soups.clone().zip(&batch.outcomes) {
            let measures = outcome.measures.map(|soup| [soup.lifetime, soup.period, soup.ash_population, soup.reach]);
            let measures = [0, 1, 2, 3].map(|column| measures.map(|measures| measures[column]));
            let row = (format!("{start}{number}"), &tiling, &density, measures, &site, &rule, &region, number);
            let written =
                if self.has_fates { self.writer.serialize((row, outcome.fate)) } else { self.writer.serialize(row) };
            written.map_err(io::Error::from)?;
        }
        Ok(())
    }

    /// Writes out what is buffered, and gives back the destination.
    pub fn finish(self) -> Result<W> {
        Ok(self.writer.into_inner().map_err(csv::IntoInnerError::into_error)?)
    }
}
