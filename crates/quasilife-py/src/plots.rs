//! Plots, and the time series that come with some.

use std::sync::Arc;

use pyo3::prelude::*;
use quasilife::PlotOptions;

use crate::call::{long, optional, parse};

#[pyclass(frozen, module = "quasilife._native")]
pub struct Plot(Arc<quasilife::Plot>);

/// A series as CSV, and its plots.
pub type WrittenSeries = (Vec<u8>, Vec<Plot>);

pub fn wrapped(plots: Vec<quasilife::Plot>) -> Vec<Plot> {
    plots.into_iter().map(|plot| Plot(Arc::new(plot))).collect()
}

#[pymethods]
impl Plot {
    fn name(&self) -> &str {
        self.0.name()
    }

    fn name_with_settings(&self) -> &str {
        self.0.name_with_settings()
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
