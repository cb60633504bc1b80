//! The path of a moving pattern.
//!
//! A pattern's *place* is the mean of the centres of its tiles in state 1, so that of Goucher's glider is its head.
//! A *move* is a generation that changes the place. Only an outline of the path is kept, so a trace takes constant memory.

#[cfg(test)]
mod tests;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::gliders::Growth;
use super::{Limit, RepeatSearch, RoamingRun, Run};
use crate::tiling::Patch;
use crate::{Address, Pattern, Point, Result, RunOptions};

/// When an outline has this many points, every other one is dropped.
const MAX_OUTLINE: usize = 1 << 18;
/// Places are summed in units of 2^-32 edges, which leaves room for any number of tiles at any distance.
const COARSENING: u32 = 38;

/// What became of a moving pattern.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Journey {
    /// Whether it came back to an earlier state, moving on the way.
    pub looped: bool,
    /// The moves once round the loop, or if there is none, all that it made. For Goucher's glider, a move is a tile.
    pub length: u64,
    /// The period, if it repeats: on a loop, or at a standstill.
    pub period: Option<u64>,
    /// How many generations it was followed for.
    pub generations: u64,
    /// From its first place to its last, in edges.
    pub distance: f64,
    /// The furthest that it got from its first place, in edges.
    pub furthest: f64,
    /// [`Limit::Work`], if that ended it before its time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit_passed: Option<Limit>,
}

/// A pattern's path, which can be [written](Self::write) as a picture or as data.
#[derive(Clone, Debug)]
pub struct Trace {
    start: Pattern,
    origin: Point,
    outline: Vec<[f64; 2]>,
    journey: Journey,
}

/// The start of a path, or the end of a move.
pub(crate) struct Waypoint {
    /// Counted from the start.
    pub generation: u64,
    /// From the first place.
    pub offset: [f64; 2],
    /// The tile in state 1, if there is just one.
    pub tile: Option<Address>,
}

/// The tiles in state 1, with their centres as seen from one that was among them.
#[derive(Default)]
struct StateOneTiles {
    anchor: Option<Point>,
    centres: FxHashMap<Address, [i128; 2]>,
    sum: [i128; 2],
}

impl StateOneTiles {
    fn update(&mut self, run: &Run, patch: &Patch) {
        for change in run.changes().iter().filter(|change| change.from == 1 || change.to == 1) {
            let address = patch.address(change.tile);
            if let Some(centre) = self.centres.remove(&address) {
                self.sum = [0, 1].map(|axis| self.sum[axis] - centre[axis]);
            } else if let Some(own) = patch.world().tiling().geometry().centre(address) {
                let offset = own - *self.anchor.get_or_insert(own);
                let centre = [offset.x >> COARSENING, offset.y >> COARSENING];
                self.sum = [0, 1].map(|axis| self.sum[axis] + centre[axis]);
                self.centres.insert(address, centre);
            }
        }
    }

    fn place(&self) -> Option<Point> {
        if self.centres.is_empty() {
            return None;
        }
        let count = self.centres.len() as i128;
        let [x, y] = self.sum.map(|sum| sum.div_euclid(count) << COARSENING);
        Some(self.anchor? + Point { x, y })
    }

    fn only_tile(&self) -> Option<Address> {
        if self.centres.len() == 1 { self.centres.keys().next().copied() } else { None }
    }
}

/// The moves that a pattern has made so far.
#[derive(Default)]
struct Moves {
    tiles: StateOneTiles,
    first_place: Option<Point>,
    last_place: Option<Point>,
    count: u64,
    distance: f64,
    furthest: f64,
    /// The count at each generation that is a power of two. Only those, and the start, are noticed to come again.
    earlier_counts: FxHashMap<u64, u64>,
}

impl Moves {
    /// Takes in each generation in turn, and gives its waypoint if it has one.
    fn look(&mut self, run: &Run, patch: &Patch) -> Option<Waypoint> {
        self.tiles.update(run, patch);
        let new_place = self.tiles.place().filter(|&place| Some(place) != self.last_place);
        let waypoint = new_place.map(|place| self.move_to(place, run.generation()));
        if run.generation().is_power_of_two() {
            self.earlier_counts.insert(run.generation(), self.count);
        }
        waypoint
    }

    fn move_to(&mut self, place: Point, generation: u64) -> Waypoint {
        if self.last_place.is_some() {
            self.count += 1;
        }
        self.last_place = Some(place);
        let offset = place.relative_to(*self.first_place.get_or_insert(place));
        self.distance = f64::hypot(offset[0], offset[1]);
        self.furthest = self.furthest.max(self.distance);
        Waypoint { generation, offset, tile: self.tiles.only_tile() }
    }

    /// The journey up to a generation, which may be the same as an earlier one.
    fn journey(&self, generations: u64, repeated: Option<u64>) -> Journey {
        let moves_since = |earlier| self.count - self.earlier_counts.get(&earlier).copied().unwrap_or(0);
        let lap = repeated.map(moves_since).filter(|&lap| lap > 0);
        let rounded = |edges: f64| (edges * 1e6).round() / 1e6;
        Journey {
            looped: lap.is_some(),
            length: lap.unwrap_or(self.count),
            period: repeated.map(|earlier| generations - earlier),
            generations,
            distance: rounded(self.distance),
            furthest: rounded(self.furthest),
            limit_passed: None,
        }
    }
}

impl Pattern {
    /// Follows this pattern until it repeats, or for at most so many generations.
    pub fn trace(&self, generations: u64, options: &RunOptions) -> Result<Trace> {
        self.trace_within(generations, u64::MAX, options)
    }

    /// As [`trace`](Self::trace), but a pattern that is still growing is given up once tiles have changed `most_changes` times.
    pub(crate) fn trace_within(&self, generations: u64, most_changes: u64, options: &RunOptions) -> Result<Trace> {
        let mut outline = Vec::new();
        let (mut stride, mut visited) = (1u64, 0u64);
        // The latest place, if the outline lacks it.
        let mut skipped = None;
        let (journey, origin) = self.follow(generations, most_changes, options, |waypoint| {
            if outline.len() == MAX_OUTLINE {
                outline = outline.iter().copied().step_by(2).collect();
                stride *= 2;
            }
            if visited.is_multiple_of(stride) {
                outline.push(waypoint.offset);
                skipped = None;
            } else {
                skipped = Some(waypoint.offset);
            }
            visited += 1;
            Ok(())
        })?;
        outline.extend(skipped);
        Ok(Trace { start: self.clone(), origin, outline, journey })
    }

    /// Visits every waypoint, and gives the journey and the first place.
    fn follow(
        &self,
        generations: u64,
        most_changes: u64,
        options: &RunOptions,
        mut visit: impl FnMut(Waypoint) -> Result<()>,
    ) -> Result<(Journey, Point)> {
        let mut roaming = RoamingRun::new(self, options.engine, RepeatSearch::Eventual)?;
        let mut moves = Moves::default();
        let mut look = |run: &Run, patch: &Patch| match moves.look(run, patch) {
            Some(waypoint) => visit(waypoint),
            None => Ok(()),
        };
        let (mut changes, mut population, mut growth) = (0, 0, Growth::default());
        let repeated = roaming.until_repeat(&options.interrupt, |run, patch| {
            look(run, patch)?;
            changes += run.changes().len() as u64;
            if most_changes != u64::MAX {
                population += run.population_gain();
                growth.note(population as u64);
            }
            Ok(run.generation() < generations && !(changes > most_changes && growth.goes_on()))
        })?;
        if repeated.is_some() {
            // The move that closes the loop.
            look(roaming.run(), roaming.patch())?;
        }
        let last = roaming.run().generation();
        let limit_passed = (repeated.is_none() && last < generations).then_some(Limit::Work);
        Ok((Journey { limit_passed, ..moves.journey(last, repeated) }, moves.first_place.unwrap_or_default()))
    }
}

impl Trace {
    /// Whether it looped, and how far it got.
    pub fn journey(&self) -> Journey {
        self.journey
    }

    /// The pattern that was followed.
    pub fn start(&self) -> &Pattern {
        &self.start
    }

    /// The first place.
    pub(crate) fn origin(&self) -> Point {
        self.origin
    }

    /// Evenly chosen places, from the first to the last, as seen from the first. A short path has them all.
    pub(crate) fn outline(&self) -> &[[f64; 2]] {
        &self.outline
    }

    /// Runs the pattern again, to visit every waypoint.
    pub(crate) fn replay(&self, options: &RunOptions, visit: impl FnMut(Waypoint) -> Result<()>) -> Result<()> {
        self.start.follow(self.journey.generations, u64::MAX, options, visit).map(drop)
    }
}
