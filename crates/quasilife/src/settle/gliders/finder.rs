//! Running a pattern to its fate, and taking off its gliders as they get clear.
//!
//! What is taken off may not have been clear after all: the ships that escort a puffer each fly alone. So a run from which
//! anything was taken is checked against the pattern left whole, and if the two differ, it is made again with a later first search.

use rustc_hash::FxHashSet;

use super::take_off::{TakeOff, without};
use super::{Cut, FateKind, FlightLimits, Flyer, GliderFlight, Growth, TileStates, addressed};
use crate::rule::LifeLike;
use crate::settle::{Ash, InPlace, Limit, Outcome, Reach, Run};
use crate::tiling::{Index, Patch};
use crate::{Address, Fate, Limits, Measures, Pattern, Point, Result, Rule, RunOptions, World};

/// The fewest generations between two searches for gliders.
const SEARCH_EVERY: u64 = 16;
/// Tiles within so many steps of each other are in one group. A large ship may have wider gaps, so after a flight has failed,
/// the next search tries the other.
const GAPS: [usize; 2] = [3, 8];

/// What became of one pattern.
pub(crate) struct Judgement {
    pub fate: FateKind,
    /// The gliders that got clear, in order.
    pub gliders: Vec<GliderFlight>,
    /// The outcome of the rest. Its lifetime is no less than the generation at which the last glider was taken off.
    pub outcome: Outcome,
    /// Its lifetime, or if it has none, the generation at which it was stopped.
    pub generation: u64,
    pub end: RunEnd,
}

/// Why a pattern was run no further.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum RunEnd {
    /// It repeated, apart from its gliders.
    Repeated,
    Passed(Limit),
    /// Its [`Cut`] was due.
    CutShort,
    /// See [`FateFinder::stop_steady_growth_over`].
    GrewSteadily,
}

impl Judgement {
    /// The judgement of a pattern that did not settle.
    pub fn unsettled(fate: FateKind, gliders: Vec<GliderFlight>, generation: u64, end: RunEnd) -> Judgement {
        // A gun, or a pattern that grows fast, was on its way to the limit on reach.
        let outcome = Outcome::Unsettled(if let RunEnd::Passed(limit) = end { limit } else { Limit::Reach });
        Judgement { fate, gliders, outcome, generation, end }
    }

    /// The judgement of a pattern that settled, with or without some gliders.
    pub fn settled(gliders: Vec<GliderFlight>, measures: Measures, ash: Ash) -> Judgement {
        let fate = if gliders.is_empty() { FateKind::Settled } else { FateKind::Gliders };
        let (outcome, generation) = (Outcome::Settled(measures, ash), measures.lifetime);
        Judgement { fate, gliders, outcome, generation, end: RunEnd::Repeated }
    }
}

/// Finds the fates of patterns of one world and rule, one after another.
pub(crate) struct FateFinder {
    settler: InPlace,
    flyer: Flyer,
    limits: Limits,
    flight: FlightLimits,
    most_steady_growth: u64,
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
    /// The disc round the tiles that may be alive at the start.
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
        FateFinder { settler: InPlace::new(rule, options), flyer, limits, flight, most_steady_growth: u64::MAX }
    }

    /// From now on a pattern is `linear`, and is run no further, if it has passed a population and its growth is steady. Chaos
    /// looks steady now and then, so it is asked only at generations that are powers of two.
    pub fn stop_steady_growth_over(&mut self, population: u64) {
        self.most_steady_growth = population;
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
        reach: &Reach,
        cut: Cut,
    ) -> Result<Judgement> {
        let mut first_search = SEARCH_EVERY;
        loop {
            let mut watch = FateWatch::new(self, start, cut, tiles.len(), first_search);
            let (judgement, rest) = self.run(patch, tiles, reach.clone(), &mut watch)?;
            if self.were_clear(&watch, &judgement, patch, &rest)? {
                return Ok(judgement);
            }
            first_search = 2 * judgement.generation;
        }
    }

    /// Also gives the tiles that are left at the judgement's generation.
    fn run(
        &mut self,
        patch: &mut Patch,
        tiles: &[(Index, u8)],
        mut reach: Reach,
        watch: &mut FateWatch,
    ) -> Result<(Judgement, Vec<(Index, u8)>)> {
        // The run starts again from what is left, each time that gliders are taken off.
        let (mut tiles, mut earlier_rests) = (tiles.to_vec(), FxHashSet::default());
        let (fate, end) = loop {
            let restarted_at = watch.generation;
            let limits = self.limits.with(Some(self.limits.max_generations() - restarted_at), None)?;
            let goes_on = |run: &mut Run, patch: &mut Patch| watch.goes_on(run, patch, &mut self.flyer, restarted_at);
            let outcome = self.settler.settle_while(patch, &tiles, &mut reach, limits, goes_on)?;
            let stop = watch.stop.take();
            if let Some(WatchStop::TookOff(rest)) = stop {
                tiles = rest;
                if !earlier_rests.insert(tiles.clone()) {
                    // What is left has been left before, so it makes gliders for ever.
                    break (FateKind::Linear, RunEnd::Repeated);
                } else if watch.gliders.len() as u64 > FlightLimits::most_gliders(watch.start.tiles) {
                    break (watch.growth.fate(watch.generation), RunEnd::Passed(Limit::Gliders));
                }
                continue;
            }
            // The watch is not shown the generation that passes a limit.
            (tiles, watch.generation) = (self.settler.tiles(), restarted_at + self.settler.generation());
            match outcome {
                Outcome::Settled(measures, ash) => {
                    let measures = Measures { lifetime: restarted_at + measures.lifetime, ..measures };
                    return Ok((Judgement::settled(std::mem::take(&mut watch.gliders), measures, ash), tiles));
                }
                Outcome::Unsettled(limit) => {
                    let end = if let Some(WatchStop::Ended(end)) = stop { end } else { RunEnd::Passed(limit) };
                    break (watch.growth.fate(watch.generation), end);
                }
            }
        };
        Ok((Judgement::unsettled(fate, std::mem::take(&mut watch.gliders), watch.generation, end), tiles))
    }

    /// Whether the pattern, left whole, becomes just what the `rest` and each group that was taken off become alone.
    fn were_clear(
        &mut self,
        watch: &FateWatch,
        judgement: &Judgement,
        patch: &Patch,
        rest: &[(Index, u8)],
    ) -> Result<bool> {
        let Some((first_taken_at, whole)) = &watch.last_whole else { return Ok(true) };
        let further = if judgement.fate == FateKind::Gliders { self.flight.generations_after_settling() } else { 0 };
        let end = judgement.generation + further;
        let most_tiles = 2 * watch.growth.peak() + (watch.taken.len() as u64 + 1) * self.flight.cap();
        let mut apart = self.flyer.future(&addressed(patch, rest), further, most_tiles)?;
        for (taken_at, group) in &watch.taken {
            apart.extend(self.flyer.future(group, end - taken_at, most_tiles)?);
        }
        apart.sort_unstable();
        Ok(self.flyer.future(whole, end - first_taken_at, most_tiles)? == apart)
    }

    /// The fate of a whole pattern, whose `region` counts as reached. The fate's pattern lacks the gliders that were taken off.
    pub fn fate_of(&mut self, pattern: &Pattern, region: &[Address]) -> Result<Fate> {
        let mut patch = Patch::new(pattern.world());
        let region: Vec<_> = region.iter().map(|&address| patch.index(address)).collect();
        let (tiles, mut reach) = (pattern.indexed(&mut patch)?, Reach::default());
        reach.extend(region.iter().copied());
        let start = if region.is_empty() { tiles.iter().map(|&(tile, _)| tile).collect() } else { region };
        let start = StartDisc::of(&mut patch, start);
        let judgement = self.find(&mut patch, &tiles, start, &reach, Cut::Never)?;
        let last = pattern.successor_in(&patch, &self.settler.tiles(), &judgement.generation.into())?;
        Ok(Fate::judged(last, judgement, self.limits))
    }
}

/// What is known of one pattern while it runs.
struct FateWatch {
    flight: FlightLimits,
    start: StartDisc,
    cut: Cut,
    most_steady_growth: u64,
    growth: Growth,
    generation: u64,
    next_search: u64,
    failed_searches: usize,
    /// Tiles that have been taken off go on counting.
    population: usize,
    gliders: Vec<GliderFlight>,
    /// The groups that have been taken off, each with its generation.
    taken: Vec<(u64, TileStates)>,
    /// The generation at which the first was taken, and all the tiles until then.
    last_whole: Option<(u64, TileStates)>,
    stop: Option<WatchStop>,
}

/// Why the watch has stopped a run.
enum WatchStop {
    /// With the tiles that are left.
    TookOff(Vec<(Index, u8)>),
    Ended(RunEnd),
}

impl FateWatch {
    fn new(finder: &FateFinder, start: StartDisc, cut: Cut, population: usize, first_search: u64) -> FateWatch {
        FateWatch {
            flight: finder.flight,
            start,
            cut,
            most_steady_growth: finder.most_steady_growth,
            growth: Growth::default(),
            generation: 0,
            next_search: first_search,
            failed_searches: 0,
            population,
            gliders: Vec::new(),
            taken: Vec::new(),
            last_whole: None,
            stop: None,
        }
    }

    fn goes_on(&mut self, run: &mut Run, patch: &mut Patch, flyer: &mut Flyer, restarted_at: u64) -> Result<bool> {
        if run.generation() > 0 {
            self.population = self.population.wrapping_add_signed(run.population_gain());
        } else if restarted_at > 0 {
            // This generation was seen before its gliders were taken off.
            return Ok(true);
        }
        self.generation = restarted_at + run.generation();
        self.growth.note(self.population as u64);
        if self.cut.is_due(&self.growth, self.generation) {
            self.stop = Some(WatchStop::Ended(RunEnd::CutShort));
        } else if self.growth.peak() > self.most_steady_growth
            && self.generation.is_power_of_two()
            && self.growth.fate(self.generation) == FateKind::Linear
        {
            self.stop = Some(WatchStop::Ended(RunEnd::GrewSteadily));
        } else if self.generation >= self.next_search {
            self.stop = self.take_off_gliders(patch, flyer, run.travelling_tiles())?.map(WatchStop::TookOff);
        }
        Ok(self.stop.is_none())
    }

    /// Gives the tiles that are left, if any gliders are clear.
    fn take_off_gliders(
        &mut self,
        patch: &mut Patch,
        flyer: &mut Flyer,
        tiles: Vec<(Index, u8)>,
    ) -> Result<Option<Vec<(Index, u8)>>> {
        let clear_radius = self.start.clear_radius(self.flight, self.generation);
        let gap = GAPS[self.failed_searches % GAPS.len()];
        let mut search = TakeOff { flyer, patch, start: self.start, clear_radius, gap, wasted_generations: 0 };
        let clear = search.clear_groups(&tiles)?;
        // A group that did not fly would for a while only fail in the same way again.
        self.next_search = self.generation + SEARCH_EVERY.max(search.wasted_generations / 2);
        self.failed_searches += usize::from(search.wasted_generations > 0);
        if clear.is_empty() {
            return Ok(None);
        }
        self.last_whole.get_or_insert_with(|| (self.generation, addressed(patch, &tiles)));
        let rest = without(&tiles, &clear);
        for group in clear {
            self.taken.push((self.generation, addressed(patch, &group.tiles)));
            self.gliders.extend(group.flights);
        }
        Ok(Some(rest))
    }
}
