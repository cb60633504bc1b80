//! Running a pattern until its [ending](super::ending) is proved, and then finding when that ending began.
//!
//! The population is sampled as the pattern runs. When it repeats, and in any case at doubling times, the state is
//! divided into spaceships and the rest, and a proof is tried. Guesses only decide when to try; what is proved does not
//! depend on them. The lifetime is then the first generation from which the run equals the ending, run backwards. After
//! the ending's last clash, a run that equals it once equals it for ever, so that generation can be searched for.

use std::borrow::Cow;

use super::Workshop;
use super::cells::sorted;
use super::ending::{COMMON_PERIOD, Ending, MAX_SHIP_PERIOD};
use super::evolution::Evolution;
use crate::{Interrupt, Limits, Measures, Result};

/// The generations between samples of the population.
const SAMPLE: u64 = COMMON_PERIOD;
/// Besides the sample before, a sample is compared with this one before it, to notice periods that divide 120.
const LONG_LAG: usize = 10;
/// The generation of the first search for an ending of any period. A search is slow, and few soups live so long.
const FIRST_SEARCH: u64 = 32_768;
/// How long a run goes on past each limit. It may have settled in time, with a ship still too near the ash to be seen.
const GENERATIONS_GRACE: u64 = 1024;
const REACH_GRACE: u64 = 96;
/// The scales at which clusters are tried as spaceships: a large one can be in pieces that are far apart.
const SCALES: [i64; 4] = [1, 4, 16, 64];
/// How many copies of the run are kept for replaying it.
const CHECKPOINTS: usize = 6;
/// The fewest generations between them.
const CHECKPOINT_GAP: u64 = 8 * SAMPLE;

/// A run and the generation that it has come to.
#[derive(Clone)]
pub(crate) struct Moment<E> {
    pub generation: u64,
    pub run: E,
}

impl<E: Evolution> Moment<E> {
    fn advance_to(&mut self, generation: u64, interrupt: &Interrupt) -> Result<()> {
        self.run.advance(generation - self.generation, interrupt)?;
        self.generation = generation;
        Ok(())
    }
}

/// How a run came out.
pub(crate) struct Outcome<E> {
    /// The run at generation `lifetime`, or if it is unsettled, at a generation when it had passed a limit.
    pub last: Moment<E>,
    pub settled: Option<(Measures, Ending)>,
}

/// The latest samples of the population, and for how long they have been repeating.
#[derive(Default)]
struct Pulse {
    samples: [u64; LONG_LAG],
    count: usize,
    short_run: u64,
    long_run: u64,
}

impl Pulse {
    /// The generations and populations of the latest samples, from the last one back.
    fn history(&self) -> impl Iterator<Item = (u64, u64)> {
        (0..self.count)
            .rev()
            .take(LONG_LAG)
            .map(|sample| ((sample as u64 + 1) * SAMPLE, self.samples[sample % LONG_LAG]))
    }

    /// Takes a sample, and returns the period to look for if a proof is worth trying. Tries grow rarer while they fail.
    fn sample(&mut self, population: u64) -> Option<u64> {
        let repeats = |lag| self.count >= lag && self.samples[(self.count - lag) % LONG_LAG] == population;
        (self.short_run, self.long_run) =
            (if repeats(1) { self.short_run + 1 } else { 0 }, if repeats(LONG_LAG) { self.long_run + 1 } else { 0 });
        self.samples[self.count % LONG_LAG] = population;
        self.count += 1;
        let is_due = |run: u64| run >= 4 && run.is_power_of_two();
        if is_due(self.short_run) {
            Some(SAMPLE)
        } else {
            (is_due(self.long_run / 2) && self.long_run.is_multiple_of(2)).then_some(SAMPLE * LONG_LAG as u64)
        }
    }
}

impl Workshop {
    /// Runs to stability, or to a limit.
    pub(crate) fn settle<E: Evolution>(&mut self, run: E, limits: Limits) -> Result<Outcome<E>> {
        let mut now = Moment { generation: 0, run };
        let mut checkpoints = vec![now.clone()];
        let mut pulse = Pulse::default();
        let (mut next_checkpoint, mut next_search) = (CHECKPOINT_GAP, FIRST_SEARCH);
        let (mut limit, mut end) = (limits.max_generations(), limits.max_generations() + GENERATIONS_GRACE);
        let ending = loop {
            now.advance_to(now.generation + SAMPLE, &self.interrupt)?;
            if let Some(period) = pulse.sample(now.run.population()) {
                let state = now.run.plane(self)?;
                let fleet = self.fleet(&sorted(state.restless_cells()), 1, period)?;
                if let ending @ Some(_) = Ending::prove(&state, fleet.flights, period, u64::MAX, self)? {
                    break ending;
                }
            }
            if now.generation >= end {
                break self.search(&now.run, limit, MAX_SHIP_PERIOD)?;
            }
            if now.generation >= next_search {
                let period = next_search / 64;
                if let ending @ Some(_) = self.search(&now.run, period, period.min(MAX_SHIP_PERIOD))? {
                    break ending;
                }
                next_search *= 2;
            }
            if now.generation >= next_checkpoint {
                next_checkpoint = now.generation + (now.generation / 8).max(CHECKPOINT_GAP);
                if now.generation + REACH_GRACE < end && now.run.has_reached_over(limits.max_reach()) {
                    (limit, end) = (limit.min(now.generation), now.generation + REACH_GRACE);
                }
                if now.generation <= limit {
                    if checkpoints.len() == CHECKPOINTS {
                        checkpoints.remove(1);
                    }
                    checkpoints.push(now.clone());
                }
            }
        };

        let proved_at = now.generation;
        drop(now);
        if let Some(ending) = ending {
            let (ash, period) = (self.beginning(&ending, proved_at, &pulse, &checkpoints)?, ending.ash.period());
            let mut last = Cow::Borrowed(&ash.run);
            if period > 1 {
                last.to_mut().advance(period - 1, &self.interrupt)?;
            }
            let measures = Measures {
                lifetime: ash.generation,
                period,
                ash_population: ash.run.population(),
                reach: last.reach(),
            };
            if limits.admit(&measures) {
                return Ok(Outcome { last: ash, settled: Some((measures, ending)) });
            }
            limit = limit.min(ash.generation + period);
        }
        let mut last = checkpoints.pop().expect("the first checkpoint stays");
        last.advance_to(limit.max(last.generation), &self.interrupt)?;
        Ok(Outcome { last, settled: None })
    }

    /// Tries each way of telling the spaceships from the rest.
    fn search(&mut self, run: &impl Evolution, max_period: u64, max_ship_period: u64) -> Result<Option<Ending>> {
        let (state, cells, reach) = (run.plane(self)?, sorted(run.cells()), run.reach());
        let mut tried = Vec::new();
        for scale in SCALES {
            let fleet = self.fleet(&cells, scale, max_ship_period)?;
            for fleet in [fleet.clone().outbound(), fleet] {
                let division = (fleet.flights.len(), fleet.rest.len());
                if !tried.contains(&division) {
                    tried.push(division);
                    if let ending @ Some(_) = Ending::prove(&state, fleet.flights, max_period, reach, self)? {
                        return Ok(ending);
                    }
                }
            }
        }
        Ok(None)
    }

    /// The run at the first generation from which it follows an ending.
    fn beginning<E: Evolution>(
        &self,
        ending: &Ending,
        proved_at: u64,
        pulse: &Pulse,
        checkpoints: &[Moment<E>],
    ) -> Result<Moment<E>> {
        let time = |generation: u64| generation as i64 - proved_at as i64;
        let is_astray = |&(generation, population): &(u64, u64)| population != ending.population(time(generation));
        let mut astray = pulse.history().find(is_astray).map(|(generation, _)| generation);
        let mut earliest = 0;
        loop {
            let follows = |moment: &Moment<E>| -> Result<bool> {
                let time = time(moment.generation);
                Ok(moment.generation >= earliest
                    && moment.run.population() == ending.population(time)
                    && ending.matches(&*moment.run.plane(self)?, time, self)?)
            };
            let soon = astray.take().map(|generation| self.soon_after(checkpoints, generation, follows)).transpose()?;
            let first = soon.flatten().map_or_else(|| self.first(checkpoints, proved_at, follows), Ok)?;
            match ending.last_clash(time(first.generation)..0, self)? {
                Some(clash) => earliest = proved_at - clash.unsigned_abs() + 1,
                None => return Ok(first),
            }
        }
    }

    /// The first moment to pass a test after a generation that fails it, if that is within a sample. It mostly is.
    fn soon_after<E: Evolution>(
        &self,
        checkpoints: &[Moment<E>],
        failed: u64,
        passes: impl Fn(&Moment<E>) -> Result<bool>,
    ) -> Result<Option<Moment<E>>> {
        let mut moment = checkpoints[checkpoints.partition_point(|moment| moment.generation <= failed) - 1].clone();
        moment.advance_to(failed, &self.interrupt)?;
        for generation in failed + 1..=failed + SAMPLE {
            moment.advance_to(generation, &self.interrupt)?;
            if passes(&moment)? {
                return Ok(Some(moment));
            }
        }
        Ok(None)
    }

    /// A moment that passes a test which the one before it fails, given a generation, `last`, that passes.
    fn first<E: Evolution>(
        &self,
        checkpoints: &[Moment<E>],
        mut last: u64,
        passes: impl Fn(&Moment<E>) -> Result<bool>,
    ) -> Result<Moment<E>> {
        let mut failed = None;
        for checkpoint in checkpoints.iter().rev() {
            if !passes(checkpoint)? {
                failed = Some(checkpoint.clone());
                break;
            }
            last = checkpoint.generation;
        }
        let Some(mut failed) = failed else { return Ok(checkpoints[0].clone()) };
        // Stepping on is cheaper than copying, so each pass goes through the gap in about eight strides.
        loop {
            let gap = last - failed.generation;
            let stride = if gap <= SAMPLE { 1 } else { gap.div_ceil(8).next_multiple_of(4) };
            if stride == 1 {
                loop {
                    failed.advance_to(failed.generation + 1, &self.interrupt)?;
                    if failed.generation == last || passes(&failed)? {
                        return Ok(failed);
                    }
                }
            }
            let (mut scout, mut before) = (failed.clone(), failed.generation);
            while before + stride < last {
                scout.advance_to(before + stride, &self.interrupt)?;
                if passes(&scout)? {
                    last = scout.generation;
                } else {
                    before = scout.generation;
                }
            }
            failed.advance_to(before, &self.interrupt)?;
        }
    }
}
