//! Running some tiles alone, to see whether they repeat, fly or do neither.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::settle::gliders::{Flyer, groups};
use crate::settle::{RepeatSearch, Run};
use crate::tiling::{Index, Patch};
use crate::{Address, FlightLimits, Point, Result, Rule, RunOptions, World};

/// A larger patch is made afresh for the next trial.
const MAX_PATCH: usize = 1_000_000;
/// How many steps may lie between the live tiles of a group. In some of an oscillator's phases its parts are far apart.
const GROUP_GAPS: [usize; 3] = [3, 6, 12];

/// Trials in one world and under one rule, one after another.
pub(crate) struct Trial {
    pub patch: Patch,
    pub rule: Rule,
    pub options: RunOptions,
    /// The tiles that the last run reached, each with its state at the start.
    pub reached: Vec<(Index, u8)>,
    /// The tiles that were not dead, summed over the generations of all runs.
    pub work: u64,
    run: Run,
    /// It is made when it is first needed.
    flyer: Option<Flyer>,
}

/// When one run is given up.
#[derive(Clone, Copy)]
pub(crate) struct TrialLimits {
    pub period: u64,
    /// The most tiles that may ever be alive.
    pub tiles: u64,
    /// The most that it may add to [`Trial::work`].
    pub work: u64,
}

impl TrialLimits {
    pub fn period(period: u64) -> TrialLimits {
        TrialLimits { period, tiles: u64::MAX, work: u64::MAX }
    }
}

/// How some tiles come back to their start.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Recurrence {
    pub period: u64,
    /// How many tiles are ever alive.
    pub tiles: u64,
    pub least_population: u64,
}

/// Where a glider goes.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Course {
    /// The mean of its tiles' centres.
    pub start: Point,
    /// A vector along its way.
    pub travel: [f64; 2],
}

/// What some tiles do alone, if they keep doing it.
pub(crate) enum Habit {
    Repeats(Recurrence),
    Flies(Course),
}

impl Trial {
    pub fn new(world: &World, rule: &Rule, options: &RunOptions) -> Trial {
        let (patch, run) = (Patch::new(world), Run::new(options.engine.stepper(rule), RepeatSearch::Eventual));
        Trial { patch, rule: rule.clone(), options: options.clone(), reached: Vec::new(), work: 0, run, flyer: None }
    }

    /// The groups of some tiles that pass a test, as places among those tiles, each with what the test gave. A group that fails
    /// is tried again together with those near it.
    pub fn passing_groups<T>(
        &mut self,
        tiles: &[(Address, u8)],
        mut test: impl FnMut(&mut Trial, &[(Address, u8)]) -> Result<Option<T>>,
    ) -> Result<Vec<(Vec<usize>, T)>> {
        let mut patch = Patch::for_pattern(self.patch.world(), tiles.len());
        let indexed: Vec<_> = tiles.iter().map(|&(tile, state)| (patch.index(tile), state)).collect();
        let places: FxHashMap<_, _> = indexed.iter().map(|&(tile, _)| tile).zip(0..).collect();
        let (mut passed, mut tried) = (Vec::<(Vec<usize>, T)>::new(), FxHashSet::default());
        let mut has_passed = vec![false; tiles.len()];
        for gap in GROUP_GAPS {
            if has_passed.iter().all(|&has| has) {
                break;
            }
            for group in groups(&mut patch, &indexed, gap) {
                let mut members: Vec<usize> = group.iter().map(|(tile, _)| places[tile]).collect();
                members.sort_unstable();
                if members.iter().all(|&member| has_passed[member]) || !tried.insert(members.clone()) {
                    continue;
                }
                if let Some(answer) = test(self, &Vec::from_iter(members.iter().map(|&member| tiles[member])))? {
                    if members.iter().any(|&member| has_passed[member]) {
                        passed.retain(|(part, _)| members.binary_search(&part[0]).is_err());
                    }
                    members.iter().for_each(|&member| has_passed[member] = true);
                    passed.push((members, answer));
                }
            }
        }
        Ok(passed)
    }

    /// The tiles that the last run reached.
    pub fn reached_addresses(&self) -> Vec<Address> {
        self.reached.iter().map(|&(tile, _)| self.patch.address(tile)).collect()
    }

    pub fn habit(&mut self, tiles: &[(Address, u8)], limits: TrialLimits) -> Result<Option<Habit>> {
        match self.recurrence(tiles, limits)? {
            Some(recurrence) => Ok(Some(Habit::Repeats(recurrence))),
            None => Ok(self.course(tiles)?.map(Habit::Flies)),
        }
    }

    /// None unless some tiles, none of them dead, come back to just how they start.
    pub fn recurrence(&mut self, tiles: &[(Address, u8)], limits: TrialLimits) -> Result<Option<Recurrence>> {
        self.run.unload(&self.patch);
        if !(1..=MAX_PATCH).contains(&self.patch.len()) {
            self.patch = Patch::for_pattern(self.patch.world(), tiles.len());
        }
        self.reached = tiles.iter().map(|&(address, state)| (self.patch.index(address), state)).collect();
        self.reached.sort_unstable();
        let mut seen: FxHashSet<Index> = self.reached.iter().map(|&(tile, _)| tile).collect();
        let (most_work, mut population) = (self.work.saturating_add(limits.work), tiles.len() as u64);
        let mut least_population = population;
        self.run.load(&mut self.patch, &self.reached);
        let earlier = self.run.until_repeat(&mut self.patch, &self.options.interrupt, |run, _| {
            if run.generation() > 0 {
                let new = run.changes().iter().filter(|change| seen.insert(change.tile));
                self.reached.extend(new.map(|change| (change.tile, 0)));
                population = population.wrapping_add_signed(run.population_gain() as i64);
                (least_population, self.work) = (least_population.min(population), self.work + population);
            }
            let is_within_limits = self.reached.len() as u64 <= limits.tiles && self.work <= most_work;
            Ok(run.generation() < limits.period && is_within_limits && !run.changes().is_empty())
        })?;
        let (period, tiles) = (self.run.generation(), self.reached.len() as u64);
        Ok((earlier == Some(0)).then_some(Recurrence { period, tiles, least_population }))
    }

    /// None unless some tiles are a glider. Every glider would reach a boundary in the end, so they are flown without it.
    pub fn course(&mut self, tiles: &[(Address, u8)]) -> Result<Option<Course>> {
        let open = self.patch.world().unbounded();
        if !open.is_endless() {
            return Ok(None);
        }
        let limits = FlightLimits::for_soups(open.tiling())
            .with(None, Some(FlightLimits::for_pattern(open.tiling(), 0).cap()))?;
        let flyer = self.flyer.get_or_insert_with(|| Flyer::new(&open, &self.rule, limits, 0, &self.options));
        let centres: Vec<_> = tiles.iter().filter_map(|&(tile, _)| open.tiling().geometry().centre(tile)).collect();
        Ok(flyer.fly(tiles)?.map(|flight| Course { start: Point::mean(&centres), travel: flight.travel }))
    }
}
