//! Running a pattern to its fate, and taking off its gliders as they get clear.

use rustc_hash::FxHashSet;

use super::growth::Growth;
use super::take_off::TakeOff;
use super::{FateKind, FlightLimits, Flyer, GliderFlight};
use crate::rule::LifeLike;
use crate::settle::{InPlace, Limit, Outcome, Reach, Run};
use crate::tiling::{Index, Patch};
use crate::{Address, Fate, Limits, Measures, Pattern, Point, Result, Rule, RunOptions, World};

/// The fewest generations between two searches for gliders.
const SEARCH_EVERY: u64 = 16;
/// Tiles within so many steps of each other are in one group. A large ship may have wider gaps, so after a flight has failed,
/// the next search tries the other.
const GAPS: [usize; 2] = [3, 8];
/// A pattern is given up when its tiles have changed so often, which takes some tens of seconds.
const MAX_CHANGES: u64 = 1_000_000_000;

/// What became of one pattern.
pub(crate) struct Judgement {
    pub fate: FateKind,
    /// Those that were taken off, in order.
    pub gliders: Vec<GliderFlight>,
    /// That of the rest. Its lifetime is no less than the generation at which the last glider was taken off.
    pub outcome: Outcome,
    /// That at which it was stopped.
    pub generation: u64,
}

/// Finds the fates of patterns of one world and rule, one after another.
pub(crate) struct FateFinder {
    settler: InPlace,
    flyer: Flyer,
    limits: Limits,
    flight: FlightLimits,
}

/// Where a pattern starts.
#[derive(Clone, Copy)]
pub(crate) struct StartDisc {
    pub middle: Point,
    /// It holds the centres of all the tiles.
    pub radius: f64,
    pub tiles: u64,
}

impl StartDisc {
    /// That of the tiles which may be alive at the start.
    pub fn of(patch: &mut Patch, tiles: impl IntoIterator<Item = Index>) -> StartDisc {
        let centres: Vec<_> = tiles.into_iter().map(|tile| patch.centre(tile)).collect();
        let middle = if centres.is_empty() { Point::default() } else { Point::mean(&centres) };
        let radius = centres.iter().map(|centre| centre.distance_to(middle)).fold(0.0, f64::max);
        StartDisc { middle, radius, tiles: centres.len() as u64 }
    }

    /// Up to a generation, no tile is taken off unless it is further than this from the middle.
    pub fn clear_radius(self, flight: FlightLimits, generation: u64) -> f64 {
        self.radius + flight.clearance(generation)
    }
}

impl FateFinder {
    pub fn new(world: &World, rule: &Rule, limits: Limits, flight: FlightLimits, options: &RunOptions) -> FateFinder {
        let flyer = Flyer::new(world, rule, flight, limits.max_generations(), options);
        FateFinder { settler: InPlace::new(rule, options), flyer, limits, flight }
    }

    pub fn set_rule(&mut self, rule: &Rule) {
        self.settler.set_rule(rule);
        self.flyer.set_rule(rule);
    }

    /// See [`Stepper::take_consulted`](crate::engine::Stepper::take_consulted).
    pub fn take_consulted(&mut self) -> LifeLike {
        self.settler.take_consulted().union(self.flyer.take_consulted())
    }

    /// `reach` holds the tiles that count as reached already.
    pub fn find(
        &mut self,
        patch: &mut Patch,
        tiles: &[(Index, u8)],
        start: StartDisc,
        mut reach: Reach,
    ) -> Result<Judgement> {
        let mut watch = FateWatch {
            flyer: &mut self.flyer,
            flight: self.flight,
            start,
            growth: Growth::new(self.flight.large_population(start.tiles), self.flight.growth_test()),
            generation: 0,
            next_search: SEARCH_EVERY,
            failed_searches: 0,
            population: tiles.len(),
            changes: 0,
            gliders: Vec::new(),
            stop: None,
        };
        // The run starts again from what is left, each time that gliders are taken off.
        let (mut tiles, mut earlier_rests) = (tiles.to_vec(), FxHashSet::default());
        let (fate, outcome) = loop {
            let restarted_at = watch.generation;
            let limits = self.limits.with(Some(self.limits.max_generations() - restarted_at), None)?;
            let goes_on = |run: &mut Run, patch: &mut Patch| watch.goes_on(run, patch, restarted_at);
            let outcome = self.settler.settle_while(patch, &tiles, &mut reach, limits, goes_on)?;
            match (watch.stop.take(), outcome) {
                // What is left has been left before, so it makes gliders for ever.
                (Some(WatchStop::TookOff(rest)), _) if !earlier_rests.insert(rest.clone()) => {
                    break (FateKind::Linear, Outcome::Unsettled(Limit::Reach));
                }
                (Some(WatchStop::TookOff(rest)), _) => tiles = rest,
                (Some(WatchStop::Judged(fate)), _) => break (fate, Outcome::Unsettled(Limit::Reach)),
                (None, Outcome::Settled(measures, ash)) => {
                    let fate = if watch.gliders.is_empty() { FateKind::Settled } else { FateKind::Gliders };
                    let measures = Measures { lifetime: restarted_at + measures.lifetime, ..measures };
                    break (fate, Outcome::Settled(measures, ash));
                }
                (None, Outcome::Unsettled(limit)) => {
                    // The watch is not shown the generation that passes a limit.
                    watch.generation = restarted_at + self.settler.generation();
                    break (watch.growth.at_limit(limit), Outcome::Unsettled(limit));
                }
            }
        };
        Ok(Judgement { fate, gliders: watch.gliders, outcome, generation: watch.generation })
    }

    /// How a soup on a region ends, without its gliders.
    pub fn settle_pattern(&mut self, pattern: &Pattern, region: &[Address]) -> Result<Fate> {
        let mut patch = Patch::new(pattern.world());
        let region: Vec<_> = region.iter().map(|&address| patch.index(address)).collect();
        let (start, mut reach) = (StartDisc::of(&mut patch, region.iter().copied()), Reach::default());
        reach.extend(region);
        let tiles = pattern.indexed(&mut patch)?;
        let judgement = self.find(&mut patch, &tiles, start, reach)?;
        let measures = judgement.outcome.measures();
        let generation = measures.map_or(judgement.generation, |measures| measures.lifetime);
        Ok(Fate::new(pattern.successor_in(&patch, &self.settler.tiles(), &generation.into())?, measures))
    }
}

/// What is known of one pattern while it runs.
struct FateWatch<'a> {
    flyer: &'a mut Flyer,
    flight: FlightLimits,
    start: StartDisc,
    growth: Growth,
    generation: u64,
    next_search: u64,
    failed_searches: usize,
    /// Tiles that have been taken off go on counting.
    population: usize,
    changes: u64,
    gliders: Vec<GliderFlight>,
    stop: Option<WatchStop>,
}

/// Why the watch has stopped a run.
enum WatchStop {
    /// With the tiles that are left.
    TookOff(Vec<(Index, u8)>),
    Judged(FateKind),
}

impl FateWatch<'_> {
    fn goes_on(&mut self, run: &mut Run, patch: &mut Patch, restarted_at: u64) -> Result<bool> {
        if run.generation() > 0 {
            self.population = self.population.wrapping_add_signed(run.population_gain());
        } else if restarted_at > 0 {
            // This generation was seen before its gliders were taken off.
            return Ok(true);
        }
        self.generation = restarted_at + run.generation();
        self.changes += run.changes().len() as u64;
        if let Some(fate) = self.growth.watch(self.population as u64) {
            self.stop = Some(WatchStop::Judged(fate));
        } else if self.changes > MAX_CHANGES {
            self.stop = Some(WatchStop::Judged(self.growth.at_limit(Limit::Generations)));
        } else if self.generation >= self.next_search {
            self.stop = self.take_off_gliders(patch, run.travelling_tiles())?.map(WatchStop::TookOff);
        }
        Ok(self.stop.is_none())
    }

    /// Gives the tiles that are left, if any gliders are clear.
    fn take_off_gliders(&mut self, patch: &mut Patch, mut tiles: Vec<(Index, u8)>) -> Result<Option<Vec<(Index, u8)>>> {
        let clear_radius = self.start.clear_radius(self.flight, self.generation);
        let gap = GAPS[self.failed_searches % GAPS.len()];
        let mut search =
            TakeOff { flyer: self.flyer, patch, start: self.start, clear_radius, gap, wasted_generations: 0 };
        let gliders = search.remove_gliders(&mut tiles)?;
        // A group that did not fly would for a while only fail in the same way again.
        self.next_search = self.generation + SEARCH_EVERY.max(search.wasted_generations / 2);
        self.failed_searches += usize::from(search.wasted_generations > 0);
        if gliders.is_empty() {
            return Ok(None);
        }
        self.gliders.extend(gliders);
        Ok(Some(tiles))
    }
}
