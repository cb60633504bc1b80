//! The path of a moving pattern.
//!
//! A pattern's *place* is the mean of the centres of its tiles in state 1, so that of Goucher's glider is its head.
//! A *move* is a generation that changes the place. Only an outline of the path is kept, so a trace takes constant memory.

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::engine::Course;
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
struct Leaders {
    anchor: Option<Point>,
    centres: FxHashMap<Address, [i128; 2]>,
    sum: [i128; 2],
}

impl Leaders {
    fn update(&mut self, course: &Course) {
        for change in course.changes().iter().filter(|change| change.from == 1 || change.to == 1) {
            let address = course.patch().address(change.tile);
            if let Some(centre) = self.centres.remove(&address) {
                self.sum = [0, 1].map(|axis| self.sum[axis] - centre[axis]);
            } else if let Some(tile) = course.patch().world().tiling().tile(address) {
                let offset = tile.centre() - *self.anchor.get_or_insert(tile.centre());
                let centre = [offset.x >> COARSENING, offset.y >> COARSENING];
                self.sum = [0, 1].map(|axis| self.sum[axis] + centre[axis]);
                self.centres.insert(address, centre);
            }
        }
    }

    fn place(&self) -> Option<Point> {
        let count = Some(self.centres.len() as i128).filter(|&count| count > 0)?;
        let [x, y] = self.sum.map(|sum| sum.div_euclid(count) << COARSENING);
        Some(self.anchor? + Point { x, y })
    }

    fn only_tile(&self) -> Option<Address> {
        self.centres.keys().next().copied().filter(|_| self.centres.len() == 1)
    }
}

impl Pattern {
    /// Follows this pattern until it repeats, or for at most so many generations.
    pub fn trace(&self, generations: u64, options: &RunOptions) -> Result<Trace> {
        let (mut outline, mut stride, mut visited, mut last) = (Vec::new(), 1u64, 0u64, None);
        let (journey, origin) = self.follow(generations, options, |waypoint| {
            if outline.len() == MAX_OUTLINE {
                outline = outline.iter().copied().step_by(2).collect();
                stride *= 2;
            }
            let is_kept = visited.is_multiple_of(stride);
            outline.extend(is_kept.then_some(waypoint.offset));
            (visited, last) = (visited + 1, (!is_kept).then_some(waypoint.offset));
            Ok(())
        })?;
        outline.extend(last);
        Ok(Trace { start: self.clone(), origin, outline, journey })
    }

    /// Visits every waypoint, and gives the journey and the first place.
    fn follow(
        &self,
        generations: u64,
        options: &RunOptions,
        mut visit: impl FnMut(Waypoint) -> Result<()>,
    ) -> Result<(Journey, Point)> {
        let mut stepper = options.engine.stepper(self.rule());
        let mut course = Course::new(&mut *stepper, self)?;
        let (mut leaders, mut first, mut last) = (Leaders::default(), None, None);
        let (mut moves, mut distance, mut furthest) = (0, 0.0, 0.0);
        // The moves up to the last two generations that the course kept to compare with, and whether one has come again.
        let (mut kept, mut repeated) = ([(0, 0); 2], None);
        loop {
            leaders.update(&course);
            let generation = course.generation();
            if let Some(place) = leaders.place().filter(|&place| Some(place) != last) {
                let offset = place.relative_to(*first.get_or_insert(place));
                moves += u64::from(last.replace(place).is_some());
                distance = f64::hypot(offset[0], offset[1]);
                furthest = f64::max(furthest, distance);
                visit(Waypoint { generation, offset, tile: leaders.only_tile() })?;
            }
            if generation.is_power_of_two() {
                kept = [kept[1], (generation, moves)];
            }
            if repeated.is_some() || generation >= generations {
                break;
            }
            repeated = course.step(&options.interrupt)?;
        }
        let moves_before = |earlier| kept.iter().find(|kept| kept.0 == earlier).map_or(0, |kept| kept.1);
        let lap = repeated.map(|earlier| moves - moves_before(earlier)).filter(|&lap| lap > 0);
        let [distance, furthest] = [distance, furthest].map(|edges| (edges * 1e6).round() / 1e6);
        let (generations, length) = (course.generation(), lap.unwrap_or(moves));
        let period = repeated.map(|earlier| generations - earlier);
        let journey = Journey { looped: lap.is_some(), length, period, generations, distance, furthest };
        Ok((journey, first.unwrap_or_default()))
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
        self.start.follow(self.journey.generations, options, visit).map(drop)
    }
}
