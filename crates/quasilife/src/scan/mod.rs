//! Searching many rules for gliders, from small seeds at many sites.
//!
//! The work is cut into numbered *parts*: blocks of a [range] of rules, or lineages of [evolving](evolution) tables. A part
//! depends on the scan and its number alone. Their [tallies](tally) add up in any order, in memory or in a store.

mod assessment;
mod block;
mod evolution;
mod genome;
mod lanes;
mod map;
mod range;
mod results;
mod seeds;
mod tally;
#[cfg(test)]
mod tests;

use std::time::Duration;

pub(crate) use map::{MapCell, RangeMap};
pub use results::{RuleResult, ScanResults};
use tally::ScanTally;

use crate::error::invalid;
use crate::settle::gliders::{Cut, VERY_LARGE};
use crate::workers::{Delivery, WorkQueue, spread};
use crate::{Error, FlightLimits, Limits, Region, Result, Rule, RuleRange, RunOptions, Setting, Sweep};

/// The most seeds for each rule, and the most tiles in one.
const MAX_SEEDS: u64 = 1_000_000;
const MAX_SEED_TILES: u64 = 1000;
const USUAL_SEEDS: u64 = 256;

/// The rules that a scan tries.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ScanRules {
    /// Every one of a range.
    Range(RuleRange),
    /// Tables of so many states, from 2 to 8, each a change to one that carried a small pattern far.
    Evolve(usize),
}

/// A search of rules. Its seeds are small soups, and each can be replayed from its id.
///
/// ```
/// use quasilife::{RunOptions, Scan, ScanRules};
/// let rules = ScanRules::Range("B2/S/C4..B23/S/C4".parse()?);
/// let mut seeds = rules.usual_seeds();
/// seeds.tilings = vec!["rhomb".parse()?];
/// let results = Scan::new(rules, &seeds, Some(32))?.run(&RunOptions::default(), |_| {})?;
/// assert_eq!((&*results.rules[0].rule, results.rules[0].gliders.len()), ("B2/S/C4", 1));
/// # Ok::<(), quasilife::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Scan {
    rules: ScanRules,
    /// The seeds' setting. Its rule only stands for the number of states.
    setting: Setting,
    flight: FlightLimits,
    seeds: u64,
    time_limit: Option<Duration>,
    max_lineages: Option<u64>,
}

impl ScanRules {
    /// The usual choices for the seeds. The rule and the tiling are left as they are by default.
    pub fn usual_seeds(&self) -> Sweep {
        let (tiles, density, start_states) = match self {
            ScanRules::Range(_) => (12, "0.3", "1"),
            ScanRules::Evolve(_) => (4, "0.6", "all"),
        };
        let mut sweep = Sweep {
            regions: vec![Region::nearest(tiles).expect("a few tiles are allowed")],
            densities: vec![density.parse().expect("it is a density")],
            start_states: start_states.parse().expect("they are start states"),
            max_generations: Some(1000),
            gliders: true,
            glider_cap: Some(32),
            ..Sweep::default()
        };
        sweep.tilings.truncate(1);
        sweep
    }

    /// A rule with as many states as each of these.
    fn example(&self) -> Result<Rule> {
        match self {
            ScanRules::Range(range) => Ok(range.rule(0)),
            ScanRules::Evolve(states @ 2..=8) => format!("B/S/C{states}").parse(),
            ScanRules::Evolve(states) => Err(Error::Limit(format!("evolved tables have 2 to 8 states, not {states}"))),
        }
    }
}

impl Scan {
    /// `seeds` must give one setting, whose rule is ignored. Each rule is tried on `count` of its soups, by default 256.
    pub fn new(rules: ScanRules, seeds: &Sweep, count: Option<u64>) -> Result<Scan> {
        // The usual limit on reach would depend on the rule.
        let max_reach =
            seeds.max_reach.or(seeds.regions.first().map(|region| Limits::for_tiles(region.size()).max_reach()));
        let settings = Sweep { rules: vec![rules.example()?], gliders: true, max_reach, ..seeds.clone() }.settings()?;
        let Ok([setting @ Setting { flight: Some(flight), sites: None, .. }]) = <[_; 1]>::try_from(settings) else {
            return Err(invalid!("a scan takes one tiling, one size and one density, and chooses its own sites"));
        };
        if setting.region.size() > MAX_SEED_TILES {
            return Err(Error::Limit(format!("a seed has at most {MAX_SEED_TILES} tiles")));
        }
        let seeds = count.unwrap_or(USUAL_SEEDS);
        if !(1..=MAX_SEEDS).contains(&seeds) {
            return Err(Error::Limit(format!("each rule can have from 1 to {MAX_SEEDS} seeds, not {seeds}")));
        }
        Ok(Scan { rules, setting, flight, seeds, time_limit: None, max_lineages: None })
    }

    /// It stops after this time, if one is given, and gives the parts that are done.
    pub fn with_time_limit(self, time: impl Into<Option<Duration>>) -> Scan {
        Scan { time_limit: time.into(), ..self }
    }

    /// If it evolves tables, it ends after so many lineages. Without this or a time limit, only an interrupt ends it.
    pub fn with_lineages(self, lineages: impl Into<Option<u64>>) -> Scan {
        Scan { max_lineages: lineages.into(), ..self }
    }

    /// Runs it. `progress` is told how many rules have been tried, whenever that grows. After an interrupt it gives the parts
    /// that are done.
    pub fn run(&self, options: &RunOptions, progress: impl FnMut(u64)) -> Result<ScanResults> {
        self.run_from(ScanTally::default(), options, progress, |_, _| Ok(()))
    }

    /// Runs only the parts that a store lacks, if one is given, and adds each to it. If the store holds this scan as
    /// quasilife 0.2 made it, that is given as it is.
    #[cfg(feature = "store")]
    pub fn run_with_store<'a>(
        &self,
        store: impl Into<Option<&'a mut crate::Store>>,
        options: &RunOptions,
        progress: impl FnMut(u64),
    ) -> Result<ScanResults> {
        let Some(store) = store.into() else { return self.run(options, progress) };
        let retired = Scan { setting: Setting { has_retired_fates: true, ..self.setting.clone() }, ..self.clone() };
        let (held, held_retired) = (self.held_in(store)?, retired.held_in(store)?);
        if held.parts.is_empty() && !held_retired.parts.is_empty() {
            return Ok(ScanResults::new(&retired, &held_retired));
        }
        let word = self.word();
        self.run_from(held, options, progress, |part, tally| {
            store.add_scan_part(&word, &self.setting.tiling, part, &tally.to_json())
        })
    }

    #[cfg(feature = "store")]
    fn held_in(&self, store: &crate::Store) -> Result<ScanTally> {
        let mut held = ScanTally::default();
        store.visit_scan_parts(&self.word(), |part, text| {
            // Later lineages must not change the result of the first so many.
            if part < self.parts() {
                held.add(ScanTally::from_json(text)?);
            }
            Ok(())
        })?;
        Ok(held)
    }

    fn run_from(
        &self,
        mut total: ScanTally,
        options: &RunOptions,
        mut progress: impl FnMut(u64),
        mut keep: impl FnMut(u64, &ScanTally) -> Result<()>,
    ) -> Result<ScanResults> {
        progress(total.rules_tried);
        let (done, scan, own) = (total.parts.clone(), self.clone(), options.clone());
        let serve = move |queue: &WorkQueue<_, _>| {
            let options = own.for_one_thread(&queue.stop);
            queue.serve(|part, give| give((part, scan.run_part(part, &options)?)));
        };
        let receive = |(part, mut tally): (u64, ScanTally)| {
            tally.parts.insert(part);
            total.drop_those_it_outranks(&mut tally);
            keep(part, &tally)?;
            total.add(tally);
            progress(total.rules_tried);
            Ok(())
        };
        let missing = (0..self.parts()).filter(|part| !done.contains(part)).map(Ok);
        let (threads, interrupt) =
            (crate::threads::count(options.threads), options.interrupt.or_after(self.time_limit));
        match spread(missing, threads, Delivery::AsDone, &interrupt, serve, receive) {
            Ok(()) | Err(Error::Interrupted) => Ok(ScanResults::new(self, &total)),
            Err(error) => Err(error),
        }
    }

    fn run_part(&self, part: u64, options: &RunOptions) -> Result<ScanTally> {
        match &self.rules {
            ScanRules::Range(range) => range::scan_part(self, range, part, options),
            ScanRules::Evolve(states) => evolution::lineage(self, *states, part, options),
        }
    }

    fn parts(&self) -> u64 {
        match &self.rules {
            ScanRules::Range(range) => range.count().div_ceil(range::rules_in_a_part(self, range)),
            ScanRules::Evolve(_) => self.max_lineages.unwrap_or(u64::MAX),
        }
    }

    /// The population past which a seed may be said to grow fast.
    fn large_population(&self) -> u64 {
        self.flight.large_population(self.setting.region.size())
    }

    /// The population past which no seed is followed.
    fn max_population(&self) -> u64 {
        VERY_LARGE * self.large_population()
    }

    /// Where every seed is first stopped.
    fn fast_growth(&self) -> Cut {
        Cut::FastGrowthOver(self.large_population())
    }

    /// Where a fast-growing seed that is followed is stopped.
    fn full_growth(&self) -> Cut {
        Cut::PopulationOver(self.max_population())
    }

    /// All that decides its parts. Whatever changes a part's result needs a new version here, or a new field of the setting.
    fn word(&self) -> String {
        let rules = match &self.rules {
            ScanRules::Range(range) => range.to_string(),
            ScanRules::Evolve(states) => format!("evolve{states}"),
        };
        format!("scan1 {rules} {} {}", self.seeds, self.setting)
    }
}
