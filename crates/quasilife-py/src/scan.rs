//! Searches of rules.

use std::path::PathBuf;

use pyo3::prelude::*;
use quasilife::{Error, Result, Scan, ScanRules, Store, WholeFile};

use crate::call::{Watch, count, json, long_writing, optional, optional_count};
use crate::study::{Choices, time_limit, with_choices};

/// One that is None keeps its default.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct ScanChoices {
    sweep: Choices,
    /// None evolves tables.
    rules: Option<String>,
    states: String,
    lineages: Option<String>,
    seeds: Option<String>,
    seconds: Option<f64>,
    db: Option<PathBuf>,
    report: Option<PathBuf>,
    threads: Option<String>,
}

impl ScanChoices {
    fn scan(&self) -> Result<Scan> {
        let rules = match optional("rules", self.rules.as_deref())? {
            Some(range) => ScanRules::Range(range),
            None => ScanRules::Evolve(usize::try_from(count("states", &self.states)?).unwrap_or(usize::MAX)),
        };
        let number = |name, text: &Option<String>| optional_count(name, text.as_deref());
        let sweep = with_choices(rules.usual_seeds(), &self.sweep)?;
        let (scan, lineages) =
            (Scan::new(rules, &sweep, number("seeds", &self.seeds)?)?, number("lineages", &self.lineages)?);
        if lineages == Some(0) {
            return Err(Error::Invalid("lineages: there must be at least one".into()));
        }
        Ok(scan.with_lineages(lineages).with_time_limit(time_limit(self.seconds)))
    }
}

/// The results, as JSON.
#[pyfunction]
pub fn scan(py: Python<'_>, choices: ScanChoices, watch: Watch<'_>) -> PyResult<String> {
    long_writing(py, watch, move |job| {
        let (scan, options) = (choices.scan()?, job.on(choices.threads.as_deref())?);
        let page = choices.report.as_ref().map(WholeFile::create).transpose()?;
        let mut shown = 0;
        let progress = |rules: u64| job.advance(rules - std::mem::replace(&mut shown, rules));
        let mut store = choices.db.as_ref().map(Store::open).transpose()?;
        let results = scan.run_with_store(store.as_mut(), &options, progress)?;
        if let (Some(page), Some(path)) = (page, &choices.report) {
            let name = choices.db.as_ref().unwrap_or(path).file_stem().unwrap_or_default();
            page.fill(|page| results.write_page(&format!("Scan: {}", name.display()), &options, page))?;
        }
        json(&results)
    })
}
