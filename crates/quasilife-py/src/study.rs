//! Studies: run here, or run elsewhere in ranges and gathered here.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use pyo3::prelude::*;
use quasilife::{
    Batch, Density, Ending, Error, LimitWatcher, Record, Region, Result, Setting, Store, Study, Surroundings, Sweep,
    WholeFile,
};

use crate::call::{Watch, about, count, guarded, long, long_writing, optional_count, parse, system_failure};
use crate::gpu::Gpu;
use crate::pattern::tiling;
use crate::results::Results;

/// The most soups that are returned one by one. With their ids they fill about 4 GiB.
const MAX_ROWS: u64 = 20_000_000;

/// A list that is None keeps its default.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Choices {
    tiling: Option<Vec<String>>,
    offsets: Option<String>,
    tiles: Option<Vec<String>>,
    boxes: Option<Vec<String>>,
    density: Option<Vec<String>>,
    rule: Option<Vec<String>>,
    start_states: String,
    symmetry: Option<Vec<String>>,
    neighbourhood: String,
    bounded: bool,
    torus: bool,
    seed: String,
    sites: Option<String>,
    max_generations: Option<String>,
    max_reach: Option<String>,
    gliders: bool,
    glider_distance: Option<String>,
    glider_cap: Option<String>,
}

fn choose<T>(list: &mut Vec<T>, given: Option<Vec<String>>, read: impl Fn(&str) -> Result<T>) -> Result<()> {
    if let Some(given) = given {
        *list = given.iter().map(|text| read(text)).collect::<Result<_>>()?;
    }
    Ok(())
}

impl Choices {
    fn settings(self) -> Result<Vec<Setting>> {
        let mut sweep = Sweep::default();
        let names = self.tiling.unwrap_or_else(|| sweep.tilings.iter().map(|tiling| tiling.name().into()).collect());
        choose(&mut sweep.tilings, Some(names), |name| tiling(name, self.offsets.as_deref()))?;
        choose(&mut sweep.regions, self.tiles, |text| Region::nearest(count("tiles", text)?))?;
        choose(&mut sweep.regions, self.boxes, |text| match parse::<Region>("box", text)? {
            region if region.sides().is_some() => Ok(region),
            _ => Err(Error::Invalid("box: give a width and a height, as in \"16x16\"".into())),
        })?;
        match self.density {
            Some(densities) if densities.is_empty() => sweep.densities.clear(),
            Some(densities) => sweep.densities = about("density", Density::list(&densities.join(",")))?,
            None => {}
        }
        let mut rules = sweep.rules.clone();
        choose(&mut rules, self.rule, |text| about("rule", sweep.rule_named(text)))?;
        sweep.rules = rules;
        choose(&mut sweep.symmetries, self.symmetry, |text| parse("symmetry", text))?;
        sweep.start_states = parse("start_states", &self.start_states)?;
        sweep.neighbourhood = parse("neighbourhood", &self.neighbourhood)?;
        if self.bounded || self.torus {
            sweep.surroundings = if self.torus { Surroundings::Torus } else { Surroundings::Bounded };
        }
        sweep.seed = count("seed", &self.seed)?;
        sweep.sites = optional_count("sites", self.sites.as_deref())?;
        sweep.max_generations = optional_count("max_generations", self.max_generations.as_deref())?;
        sweep.max_reach = optional_count("max_reach", self.max_reach.as_deref())?;
        sweep.glider_distance = optional_count("glider_distance", self.glider_distance.as_deref())?;
        sweep.glider_cap = optional_count("glider_cap", self.glider_cap.as_deref())?;
        sweep.gliders = self.gliders;
        sweep.settings()
    }
}

/// The same soups of some settings.
#[pyclass(frozen, module = "quasilife._native")]
pub struct Plan {
    settings: Arc<[Setting]>,
    soups: Range<u64>,
    #[pyo3(get)]
    warning: Option<String>,
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct RunChoices {
    db: Option<PathBuf>,
    csv: Option<PathBuf>,
    rows: bool,
    seconds: Option<f64>,
    threads: Option<String>,
    gpu: Option<Py<Gpu>>,
}

/// A study's results, whether it finished, its rows, its warnings, and how many soups a GPU finished.
type Ran = (Results, bool, Vec<Outcomes>, Vec<String>, u64);

/// The outcomes of a batch: its setting, its first soup, its site, four i64 for each soup, -1 if it is unsettled, and any
/// fates.
type Outcomes = (usize, u64, String, Vec<u8>, Vec<String>);

fn outcomes(batch: &Batch) -> Outcomes {
    let measures = batch.outcomes.iter().flat_map(|outcome| {
        outcome.map_or([u64::MAX; 4], |soup| [soup.lifetime, soup.period, soup.ash_population, soup.reach])
    });
    let site = format!("({})", batch.site.to_string().replace(',', " "));
    let fates = batch.fates.iter().map(ToString::to_string).collect();
    (batch.setting, batch.soups.start, site, measures.flat_map(u64::to_ne_bytes).collect(), fates)
}

#[pymethods]
impl Plan {
    /// With no count of soups, it has no end.
    #[new]
    fn new(choices: Choices, first: &str, soups: Option<&str>) -> PyResult<Plan> {
        guarded(|| {
            let (settings, first) = (choices.settings()?, count("first", first)?);
            let soups = optional_count("soups", soups)?.unwrap_or(Study::MAX_SOUPS.saturating_sub(first).max(1));
            if soups == 0 {
                return Err(Error::Invalid("soups: there must be at least one soup".into()));
            }
            let warning = settings[0].check_soups(&(first..first.saturating_add(soups)))?;
            Ok(Plan { settings: settings.into(), soups: first..first + soups, warning })
        })
    }

    fn soups(&self) -> (u64, u64) {
        (self.soups.start, self.soups.end)
    }

    /// For each setting: its word, tiling, density, rule and region.
    fn settings(&self) -> Vec<(String, &'static str, f64, String, String)> {
        let parts = |setting: &Setting| {
            let (rule, region) = (setting.rule().to_string(), setting.region().to_string());
            (setting.to_string(), setting.tiling().name(), setting.density().to_f64(), rule, region)
        };
        self.settings.iter().map(parts).collect()
    }

    /// For each setting, a text from which another machine can make it.
    fn texts(&self) -> Vec<String> {
        self.settings.iter().map(|setting| setting.tiling().attached_to(setting)).collect()
    }

    /// Why a GPU leaves some of its settings to the CPU.
    fn refusals(&self, gpu: &Gpu) -> BTreeSet<String> {
        self.settings.iter().filter_map(|setting| gpu.0.refusal(setting)).collect()
    }

    /// Soups that were in the store already count as progress.
    fn run(&self, py: Python<'_>, course: RunChoices, watch: Watch<'_>) -> PyResult<Ran> {
        let (settings, soups) = (self.settings.clone(), self.soups.clone());
        long_writing(py, watch, move |job| {
            let (mut options, all) =
                (job.on(course.threads.as_deref())?, (soups.end - soups.start).saturating_mul(settings.len() as u64));
            options.gpu = course.gpu.map(|gpu| gpu.get().0.clone());
            if course.rows && all > MAX_ROWS {
                return Err(Error::Limit(format!("rows: at most {MAX_ROWS} are held in memory; write more with csv")));
            }
            let mut store = course.db.as_ref().map(Store::open).transpose()?;
            let mut file = course.csv.map(WholeFile::create).transpose()?;
            let (mut study, mut nowhere) = (Study::new(&settings, soups.clone()), io::sink());
            if let Some(store) = &mut store {
                study = study.with_store(store);
            }
            // Asking for rows, even to discard them, has stored soups run again and all come in order.
            if let Some(out) = file.as_mut().map(|file| file as &mut dyn Write).or(course.rows.then_some(&mut nowhere))
            {
                study = study.with_rows(out);
            }
            if let Some(seconds) = course.seconds {
                study = study.with_time_limit(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX));
            }
            if soups.end < Study::MAX_SOUPS {
                job.advance(all.saturating_sub(study.soups_to_run()?));
            }
            let (mut rows, mut limits, mut warnings) = (Vec::new(), LimitWatcher::default(), Vec::new());
            let findings = study.run(&options, |batch| {
                job.advance(batch.tally.soups());
                warnings.extend(limits.watch(&settings[batch.setting], batch));
                if course.rows {
                    rows.push(outcomes(batch));
                }
                Ok(())
            })?;
            file.filter(|_| findings.ending != Ending::Interrupted).map(WholeFile::commit).transpose()?;
            Ok((
                Results::new(findings.records, course.db.as_deref()),
                findings.ending == Ending::Finished,
                rows,
                warnings,
                findings.on_gpu,
            ))
        })
    }
}

#[pyfunction]
pub fn seconds(time: &str) -> Option<f64> {
    humantime::parse_duration(&time.to_lowercase()).ok().map(|time| time.as_secs_f64())
}

/// The record of some soups, as bytes; how many a GPU finished; and why it refused them, if it did.
#[pyfunction]
pub fn run_range(
    py: Python<'_>,
    setting: String,
    start: u64,
    end: u64,
    threads: String,
    gpu: Option<&Gpu>,
) -> PyResult<(Vec<u8>, u64, Option<String>)> {
    let gpu = gpu.map(|gpu| gpu.0.clone());
    long(py, None, move |job| {
        let (settings, mut options) = ([setting.parse()?], job.on(Some(&threads))?);
        let refusal = gpu.as_ref().and_then(|gpu| gpu.refusal(&settings[0]));
        options.gpu = gpu;
        let findings = Study::new(&settings, start..end).run(&options, |_| Ok(()))?;
        Ok((findings.records[0].to_bytes(), findings.on_gpu, refusal))
    })
}

/// Where the records of a plan are gathered, in any order.
#[pyclass(module = "quasilife._native")]
pub struct Ledger {
    settings: Arc<[Setting]>,
    soups: Range<u64>,
    path: Option<PathBuf>,
    // A Python object may be seen from any thread, which SQLite's connection alone may not.
    store: std::sync::Mutex<Option<Store>>,
    /// By index of setting: what is not yet in the store.
    fresh: BTreeMap<usize, Record>,
}

impl Ledger {
    fn store(&mut self) -> &mut Option<Store> {
        self.store.get_mut().unwrap_or_else(std::sync::PoisonError::into_inner)
    }

    fn save(&mut self) -> Result<()> {
        let Ok(Some(store)) = self.store.get_mut() else { return Ok(()) };
        if self.fresh.is_empty() {
            return Ok(());
        }
        store.add(self.fresh.values()).map(|()| self.fresh.clear())
    }
}

#[pymethods]
impl Ledger {
    #[new]
    fn new(py: Python<'_>, plan: &Plan, path: Option<PathBuf>) -> PyResult<Ledger> {
        let store = py.detach(|| guarded(|| path.as_ref().map(Store::open).transpose()))?.into();
        Ok(Ledger { settings: plan.settings.clone(), soups: plan.soups.clone(), path, store, fresh: BTreeMap::new() })
    }

    /// The ranges that are still to run, each as a setting's index, a start and an end.
    fn missing(&mut self) -> PyResult<Vec<(usize, u64, u64)>> {
        let (settings, soups, mut missing) = (self.settings.clone(), self.soups.clone(), Vec::new());
        guarded(|| {
            for (index, setting) in settings.iter().enumerate() {
                let ranges = match self.store() {
                    Some(store) => store.missing(setting, soups.clone())?,
                    None => vec![soups.clone()],
                };
                missing.extend(ranges.into_iter().map(|range| (index, range.start, range.end)));
            }
            Ok(missing)
        })
    }

    fn add(&mut self, py: Python<'_>, index: usize, record: &[u8]) -> PyResult<()> {
        py.detach(|| {
            guarded(|| {
                let empty = || Record::new(self.settings[index].clone());
                self.fresh.entry(index).or_insert_with(empty).add(&Record::from_bytes(record)?)
            })
        })
    }

    /// False if someone's query keeps the store busy, so that the records wait for the next commit.
    fn commit(&mut self, py: Python<'_>) -> PyResult<bool> {
        py.detach(|| {
            guarded(|| match self.save() {
                Err(error) if system_failure(&error) == Some(io::ErrorKind::ResourceBusy) => Ok(false),
                outcome => outcome.map(|()| true),
            })
        })
    }

    /// Commits, and gives up the store whatever happens.
    fn close(&mut self, py: Python<'_>) -> PyResult<Results> {
        py.detach(|| {
            guarded(|| {
                let (saved, store) = (self.save(), self.store().take());
                saved?;
                let record = |(index, setting): (usize, &Setting)| match &store {
                    Some(store) => store.record(setting),
                    None => Ok(self.fresh.remove(&index).unwrap_or_else(|| Record::new(setting.clone()))),
                };
                let records = self.settings.iter().enumerate().map(record).collect::<Result<_>>()?;
                Ok(Results::new(records, self.path.as_deref()))
            })
        })
    }
}
