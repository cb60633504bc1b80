//! When a pattern settles. It is worked out beside the run, a little ahead of it, by the code that settles soups.

use quasilife::{Limits, Pattern, Result};

use crate::job::{BoardJob, JobStarter, RunningJob, Settling, Work};

/// How far the first look goes, in generations.
const FIRST_HORIZON: u64 = 1024;
/// A larger pattern is not looked at.
const MAX_POPULATION: u64 = 500_000;

#[derive(Default)]
pub(super) struct Forecast {
    /// The limit on generations of the latest look.
    horizon: u64,
    job: Option<Box<dyn RunningJob>>,
    settling: Option<Settling>,
}

impl Forecast {
    /// Looks further ahead if the run, which is now `age` generations from `start`, is catching up.
    pub fn keep_ahead(&mut self, start: &Pattern, age: u64, start_job: JobStarter) -> Result<()> {
        let is_needed = self.settling.is_none() && self.job.is_none() && age >= self.horizon / 2;
        let last_horizon = Limits::for_tiles(0).max_generations();
        if is_needed && self.horizon < last_horizon && start.population() <= MAX_POPULATION.into() {
            self.horizon = age.saturating_mul(4).clamp(FIRST_HORIZON, last_horizon);
            self.job = Some(start_job(BoardJob::new(start.clone(), Work::Settle { generations: self.horizon }))?);
        }
        Ok(())
    }

    /// Says whether a look has just ended. One that fails has passed a limit, and so has found nothing.
    pub fn collect(&mut self) -> bool {
        let Some(result) = self.job.as_mut().and_then(|job| job.result()) else { return false };
        self.job = None;
        self.settling = result.ok().and_then(|json| serde_json::from_slice(&json).ok()).flatten();
        true
    }

    pub fn is_pending(&self) -> bool {
        self.job.is_some()
    }

    /// How it settles, if it has done so by a given age.
    pub fn settled_by(&self, age: u64) -> Option<Settling> {
        self.settling.filter(|settling| settling.lifetime <= age)
    }
}
