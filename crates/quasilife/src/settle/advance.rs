//! Running a pattern for a given number of generations.

use super::{RepeatSearch, RoamingRun};
use crate::pattern::Body;
use crate::{Count, Pattern, Result, RunOptions};

impl Pattern {
    /// This pattern, a number of generations later.
    pub fn advance(&self, generations: &Count, options: &RunOptions) -> Result<Pattern> {
        let square_job = options.engine.square_job(self)?;
        if *generations == 0 {
            return Ok(self.clone());
        }
        match square_job {
            Some(job) => Ok(self.successor(Body::Tree(job.advance(generations, options)?), generations)),
            None => self.advance_tile_by_tile(generations, options),
        }
    }

    /// Once the pattern repeats, whole periods are skipped.
    fn advance_tile_by_tile(&self, generations: &Count, options: &RunOptions) -> Result<Pattern> {
        let mut roaming = RoamingRun::new(self, options.engine, RepeatSearch::Eventual)?;
        let last = generations.to_u64().unwrap_or(u64::MAX);
        if let Some(earlier) = roaming.until_repeat(&options.interrupt, |run, _| Ok(run.generation() < last))? {
            let now = roaming.run().generation();
            let left = generations.since(&now.into()).0 % (now - earlier);
            for _ in 0..u64::try_from(left).expect("less than a period is left") {
                roaming.step(&options.interrupt)?;
            }
        }
        roaming.as_successor_of(self, generations)
    }
}
