//! A whole study: the soups that are still to do, run in a suitable order.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};
use std::io::Write;
use std::ops::Range;
use std::time::Duration;

use super::ledger::{Ledger, RecordStorage};
use super::tally::Ranges;
use super::{Batch, Record, SoupRows, run_soups};
use crate::error::invalid;
use crate::soup::MAX_SOUPS;
use crate::{Error, Result, RunOptions, Setting};

/// The soups in the first turn that a setting takes, under a time limit.
const FIRST_TURN: u64 = 4;

/// Work to be done: one range of soups, in each of some settings.
///
/// ```
/// use quasilife::{Ending, RunOptions, Study, Summary, Sweep};
/// let settings = Sweep::default().settings()?;
/// let findings = Study::new(&settings, 0..1000).run(&RunOptions::default(), |_| Ok(()))?;
/// assert_eq!(findings.ending, Ending::Finished);
/// assert!(Summary::of(&findings.records).comparisons[0].a12 < Some(0.5));
/// # Ok::<(), quasilife::Error>(())
/// ```
pub struct Study<'a> {
    settings: &'a [Setting],
    soups: Range<u64>,
    store: Option<&'a mut (dyn RecordStorage + 'static)>,
    rows: Option<&'a mut dyn Write>,
    time_limit: Option<Duration>,
}

/// What a [`Study`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Findings {
    /// One for each setting, in order. With a store, it is all that the store holds of that setting.
    pub records: Vec<Record>,
    /// Why it stopped.
    pub ending: Ending,
    /// How many of the soups that it ran were finished on a GPU.
    pub on_gpu: u64,
}

/// Why a [`Study`] stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// Every soup is done.
    Finished,
    /// Its time limit passed.
    OutOfTime,
    /// Its [`Interrupt`](crate::Interrupt) was raised.
    Interrupted,
}

impl<'a> Study<'a> {
    /// Every soup is numbered below this, so a study that ends here runs until it is stopped.
    pub const MAX_SOUPS: u64 = MAX_SOUPS;

    /// With no store, rows or time limit.
    pub fn new(settings: &'a [Setting], soups: Range<u64>) -> Study<'a> {
        Study { settings, soups, store: None, rows: None, time_limit: None }
    }

    /// Runs only the soups that a store lacks, if one is given, and commits them to it every few seconds.
    #[cfg(feature = "store")]
    pub fn with_store(self, store: impl Into<Option<&'a mut super::Store>>) -> Study<'a> {
        Study { store: store.into().map(|store| store as &mut dyn RecordStorage), ..self }
    }

    /// Writes a row of CSV for each soup, setting by setting. Soups that are already stored are run again for their rows.
    pub fn with_rows(self, rows: &'a mut dyn Write) -> Study<'a> {
        Study { rows: Some(rows), ..self }
    }

    /// Stops after a time, if one is given. The settings advance together, unless there are rows to write.
    pub fn with_time_limit(self, limit: impl Into<Option<Duration>>) -> Study<'a> {
        Study { time_limit: limit.into(), ..self }
    }

    /// How many soups it has to run, over all settings.
    pub fn soups_to_run(&self) -> Result<u64> {
        Ok(self.work(&self.missing()?).map(|(_, soups)| soups.end - soups.start).fold(0, u64::saturating_add))
    }

    /// Runs it, showing each batch to `watch`. An interrupt is no failure: what was done by then is stored and returned.
    pub fn run(self, options: &RunOptions, mut watch: impl FnMut(&Batch) -> Result<()>) -> Result<Findings> {
        let missing = self.missing()?;
        let work: Vec<_> = self.work(&missing).collect();
        let Study { settings, store, rows, time_limit, .. } = self;
        let mut rows = rows.map(|out| SoupRows::new(settings, out)).transpose()?;
        let work: Box<dyn Iterator<Item = _>> = if time_limit.is_some() && rows.is_none() {
            Box::new(evenly(settings, work))
        } else {
            Box::new(work.into_iter())
        };

        let options_in_time = RunOptions { interrupt: options.interrupt.or_after(time_limit), ..options.clone() };
        let mut on_gpu = 0;
        let (records, ran) = Ledger::keep(settings, store, |ledger| {
            run_soups(settings, work, &options_in_time, |batch| {
                if missing[batch.setting].contains(batch.soups.start) {
                    ledger.update(batch.setting, |record| record.add_batch(&batch))?;
                }
                if let Some(rows) = &mut rows {
                    rows.write(&settings[batch.setting], &batch)?;
                }
                on_gpu += batch.on_gpu;
                watch(&batch)
            })
        })?;
        let ending = match options_in_time.interrupt.in_time(ran) {
            Ok(Some(())) => Ending::Finished,
            Ok(None) => Ending::OutOfTime,
            Err(Error::Interrupted) => Ending::Interrupted,
            Err(error) => return Err(error),
        };
        if let Some(rows) = rows {
            rows.finish()?;
        }
        Ok(Findings { records, ending, on_gpu })
    }

    /// Leaves the running to `run`, as on a cluster. That is given the ranges of soups to run, each with the index of its setting,
    /// and adds their records to a ledger. They are stored as they come, whatever `run` gives.
    pub fn gather<T>(self, run: impl FnOnce(Vec<(usize, Range<u64>)>, &Ledger) -> T) -> Result<(Vec<Record>, T)> {
        let work = self.work(&self.missing()?).collect();
        Ledger::keep(self.settings, self.store, |ledger| run(work, ledger))
    }

    /// For each setting, the soups that are not yet stored. Whatever would make the study fail is refused here.
    fn missing(&self) -> Result<Vec<Ranges>> {
        let (mut seen, all) = (HashSet::new(), Ranges::from(self.soups.clone()));
        let missing = |setting: &Setting| {
            setting.soup(self.soups.end.saturating_sub(1))?;
            if !seen.insert(setting.to_string()) {
                return Err(invalid!("the setting {setting} is given twice"));
            }
            let Some(store) = &self.store else { return Ok(all.clone()) };
            let missing: Ranges = store.missing(setting, self.soups.clone())?.into_iter().collect();
            if missing != all && self.rows.is_some() && self.time_limit.is_some() {
                return Err(invalid!(
                    "the rows of soups that are already stored might not fit in the time limit; give up one or the other"
                ));
            }
            Ok(missing)
        };
        self.settings.iter().map(missing).collect()
    }

    /// The ranges to run, setting by setting. Each range is either all missing or all stored.
    fn work(&self, missing: &[Ranges]) -> impl Iterator<Item = (usize, Range<u64>)> {
        let wanted = if self.rows.is_some() { self.soups.clone().into() } else { Ranges::default() };
        missing.iter().enumerate().flat_map(move |(index, missing)| {
            let mut ranges: Vec<_> = missing.iter().chain(wanted.without(missing).iter()).collect();
            ranges.sort_by_key(|range| range.start);
            ranges.into_iter().map(move |soups| (index, soups))
        })
    }
}

/// Some work, cut up and put in order so that it is always from the setting that is furthest behind. Each turn that a setting takes costs a store a rewrite of
/// its histograms, so turns lengthen, to a sixteenth of what the setting has done. The first are less than a block, so that
/// every setting soon has some soups, however slow they are.
fn evenly(settings: &[Setting], work: Vec<(usize, Range<u64>)>) -> impl Iterator<Item = (usize, Range<u64>)> {
    let first = work.iter().map(|(_, soups)| soups.start).min().unwrap_or(0);
    let mut waiting: BinaryHeap<_> =
        work.into_iter().map(|(index, soups)| Reverse((soups.start, index, soups.end))).collect();
    std::iter::from_fn(move || {
        let Reverse((start, index, end)) = waiting.pop()?;
        let done = start - first;
        let pause = settings[index].block(start + done / 16).soups.end.min(start + FIRST_TURN.max(3 * done)).min(end);
        if pause < end {
            waiting.push(Reverse((pause, index, end)));
        }
        Some((index, start..pause))
    })
}
