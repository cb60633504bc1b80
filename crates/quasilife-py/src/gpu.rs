//! Listing and opening GPUs.

use pyo3::prelude::*;

use crate::call::long;

#[pyclass(frozen, module = "quasilife._native")]
pub struct Gpu(pub quasilife::Gpu);

#[pymethods]
impl Gpu {
    #[new]
    fn new(py: Python<'_>, choice: String) -> PyResult<Gpu> {
        long(py, None, move |_| quasilife::Gpu::open(&choice).map(Gpu))
    }
}

/// The adapters, as JSON.
#[pyfunction]
pub fn gpus(py: Python<'_>) -> PyResult<String> {
    long(py, None, |_| Ok(serde_json::json!(quasilife::Gpu::adapters()?).to_string()))
}
