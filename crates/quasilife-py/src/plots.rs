//! Plots, and the time series that come with some.

use std::sync::Arc;

use pyo3::prelude::*;
use quasilife::{Error, PlotOptions, Result};

use crate::call::{long, optional, parse};

#[pyclass(frozen, module = "quasilife._native")]
pub struct Plot(Arc<quasilife::Plot>);

/// A series as CSV, and its plots.
pub type WrittenSeries = (Vec<u8>, Vec<Plot>);

/// The most rows of mean series, over all settings.
const MAX_ROWS: usize = 20_000_000;
/// About the most memory that a row takes, on its way through CSV into arrays.
const ROW_BYTES: usize = 400;

/// Fails if so many rows of mean series are too many to hand to Python.
pub fn check_rows(rows: usize) -> Result<()> {
    if rows <= MAX_ROWS && std::hint::black_box(&mut Vec::<u8>::new()).try_reserve_exact(rows * ROW_BYTES).is_ok() {
        return Ok(());
    }
    Err(Error::Limit(format!(
        "series: {rows} rows are too many to hold in memory; ask for fewer generations, or write them with the command"
    )))
}

pub fn wrapped(plots: Vec<quasilife::Plot>) -> Vec<Plot> {
    plots.into_iter().map(|plot| Plot(Arc::new(plot))).collect()
}

#[pymethods]
impl Plot {
    fn name(&self) -> &str {
        self.0.name()
    }

    fn write(
        &self,
        py: Python<'_>,
        format: String,
        size: Option<String>,
        palette: String,
        title: bool,
    ) -> PyResult<Vec<u8>> {
        let plot = self.0.clone();
        long(py, None, move |_| {
            let (mut options, mut bytes) = (PlotOptions::default(), Vec::new());
            options.size = optional("size", size.as_deref())?;
            options.palette = parse("palette", &palette)?;
            options.has_title = title;
            if format.eq_ignore_ascii_case("csv") {
                plot.write_csv(&mut bytes)?;
            } else {
                plot.write(parse("format", &format)?, &options, &mut bytes)?;
            }
            Ok(bytes)
        })
    }
}
