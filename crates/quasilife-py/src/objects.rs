//! Objects: those left by a pattern, those in the catalogue and those that a search finds. Lists of them cross as JSON.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::Arc;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use quasilife::{Catalogue, Entry, Inventory, Object, Result, Tiling, World, strict_still_lifes};
use serde_json::{Value, json};

use crate::call::{Job, Watch, about, count, long, optional, parse};
use crate::pattern::Pattern;

#[pyclass(frozen, module = "quasilife._native")]
pub struct Fate(Arc<quasilife::Fate>);

impl From<quasilife::Fate> for Fate {
    fn from(fate: quasilife::Fate) -> Fate {
        Fate(Arc::new(fate))
    }
}

#[pymethods]
impl Fate {
    /// From the parts that a pickle keeps.
    #[new]
    fn new(pattern: &Pattern, measures: &str) -> PyResult<Fate> {
        let measures = serde_json::from_str(measures).map_err(|cause| PyValueError::new_err(cause.to_string()))?;
        Ok(quasilife::Fate::new(pattern.inner().clone(), measures).into())
    }

    /// As JSON.
    fn measures(&self) -> String {
        json!(self.0.measures).to_string()
    }

    fn pattern(&self) -> Pattern {
        self.0.pattern.clone().into()
    }

    fn period_and_reach(&self) -> Option<(u64, u64)> {
        self.0.measures.map(|measures| (measures.period, measures.reach))
    }

    /// As JSON.
    fn objects(&self, py: Python<'_>, own: Option<PathBuf>, watch: Watch<'_>) -> PyResult<String> {
        let fate = self.0.clone();
        long(py, watch, move |job| {
            let inventory = fate.inventory(&job.options)?;
            Ok(rows(&inventory, &*catalogue_with(own, job)?).to_string())
        })
    }
}

/// The shipped catalogue, with a user's own file if one is given.
pub fn catalogue_with(own: Option<PathBuf>, job: &Job) -> Result<Cow<'static, Catalogue>> {
    match own {
        Some(file) => Catalogue::load(file, &job.options).map(Cow::Owned),
        None => Ok(Cow::Borrowed(Catalogue::shipped())),
    }
}

/// Those that are at an edge or very large have nulls for most fields.
pub fn rows(inventory: &Inventory, catalogue: &Catalogue) -> Value {
    let undescribed = |code: &str, period: Option<u64>, count: u64| {
        json!({
            "code": code, "name": null, "count": count, "period": period, "class": null, "form": null, "pattern": null,
            "known": false, "trivial": false, "heat": null, "rotor": null,
        })
    };
    let finds = inventory.finds.iter().map(|find| row(&find.object, catalogue, [("count", json!(find.count))]));
    let large = inventory.large.iter().map(|large| undescribed(&large.code, Some(large.period), 1));
    let at_edge = (inventory.at_edge > 0).then(|| undescribed("edge", None, inventory.at_edge));
    finds.chain(large).chain(at_edge).collect()
}

pub fn row<const N: usize>(object: &Object, catalogue: &Catalogue, more: [(&str, Value); N]) -> Value {
    let mut row = json!({
        "code": object.code(),
        "name": catalogue.name(object),
        "period": object.period(),
        "class": object.class(),
        "form": object.form(),
        "pattern": object.word(),
        "known": catalogue.knows(object),
        "trivial": object.is_trivial(),
        "heat": object.heat(),
        "rotor": object.rotor(),
    });
    more.into_iter().for_each(|(key, value)| row[key] = value);
    row
}

#[pyfunction]
pub fn catalogue(py: Python<'_>, tiling: Option<String>, own: Option<PathBuf>) -> PyResult<String> {
    long(py, None, move |job| {
        let (tiling, catalogue) = (optional::<Tiling>("tiling", tiling.as_deref())?, catalogue_with(own, job)?);
        let mut entries = catalogue.entries();
        entries.retain(|entry| tiling.as_ref().is_none_or(|tiling| tiling.name() == entry.tiling()));
        let entry_row = |entry: &Entry| {
            let more = [
                ("tiling", json!(entry.tiling())),
                ("soup", json!(entry.soup())),
                ("rule", json!(entry.rule().to_string())),
                ("neighbourhood", json!(entry.neighbourhood().to_string())),
                ("rotor_class", json!(entry.rotor_class())),
                ("variants", json!(entry.variants())),
            ];
            row(entry.object(), &catalogue, more)
        };
        Ok(entries.into_iter().map(entry_row).collect::<Value>().to_string())
    })
}

#[pyfunction]
pub fn known_gliders() -> String {
    json!(Catalogue::shipped().gliders()).to_string()
}

#[pyfunction]
pub fn still_lifes(
    py: Python<'_>,
    tiling: String,
    cells: String,
    rule: String,
    neighbourhood: String,
    threads: Option<String>,
    watch: Watch<'_>,
) -> PyResult<String> {
    long(py, watch, move |job| {
        let world = World::new(about("tiling", Tiling::named_or_loaded(&tiling))?)
            .with_neighbourhood(parse("neighbourhood", &neighbourhood)?);
        let cells = usize::try_from(count("cells", &cells)?).unwrap_or(usize::MAX);
        let found = strict_still_lifes(&world, &parse("rule", &rule)?, cells, &job.on(threads.as_deref())?)?;
        Ok(found.iter().map(|(object, _)| row(object, Catalogue::shipped(), [])).collect::<Value>().to_string())
    })
}
