//! When a pattern settles. It is worked out beside the run, a little ahead of it, by the code that settles soups.

use quasilife::{Limits, Measures, Pattern, Result};

use crate::task::Task;

/// How far the first look goes, in generations.
const FIRST_HORIZON: u64 = 1024;
/// A larger pattern is not looked at.
const MAX_POPULATION: u64 = 500_000;

#[derive(Default)]
pub(super) struct Forecast {
    /// The limit on generations of the latest look.
    horizon: u64,
    task: Option<Task<Option<Measures>>>,
    measures: Option<Measures>,
}

impl Forecast {
    /// Looks further ahead if the run, which is now `age` generations from `start`, is catching up.
    pub fn keep_ahead(&mut self, start: &Pattern, age: u64) -> Result<()> {
        if self.measures.is_some() || self.task.is_some() || age < self.horizon / 2 {
            return Ok(());
        }
        let Some(tiles) = start.population().to_u64().filter(|&tiles| tiles <= MAX_POPULATION) else { return Ok(()) };
        let usual = Limits::for_start(start.world(), start.rule(), tiles);
        if self.horizon < usual.max_generations() {
            self.horizon = age.saturating_mul(4).max(FIRST_HORIZON).min(usual.max_generations());
            let (start, limits) = (start.clone(), usual.with(Some(self.horizon), None)?);
            self.task = Some(Task::start(move |options| Ok(start.settle(limits, &options)?.measures))?);
        }
        Ok(())
    }

    /// Says whether a look has just ended. One that fails has passed a limit, and so has found nothing.
    pub fn collect(&mut self) -> bool {
        let Some(result) = Task::collect(&mut self.task) else { return false };
        self.measures = result.unwrap_or(None);
        true
    }

    pub fn is_pending(&self) -> bool {
        self.task.is_some()
    }

    /// How it settles, if it has done so by a given age.
    pub fn settled_by(&self, age: u64) -> Option<Measures> {
        self.measures.filter(|measures| measures.lifetime <= age)
    }
}
