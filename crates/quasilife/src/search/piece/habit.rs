//! What the groups of a piece do when each is run alone, and whether they still do it somewhere else.

use rustc_hash::FxHashMap;

use crate::search::similarity::Similarity;
use crate::settle::gliders::{Flyer, groups};
use crate::settle::{InPlace, Reach};
use crate::tiling::Patch;
use crate::{Address, FlightLimits, Limits, Measures, Point, Result, Rule, RunOptions, World};

/// Live tiles within so many steps of each other are in one group.
const GROUP_GAP: usize = 3;
const MAX_PERIOD: u64 = 10_000;
const MAX_REACH: u64 = 5000;
/// A glider must fly so many times as far as a soup's.
const FLIGHT_LENGTHS: u64 = 4;
/// Its course must turn with it, to within the angle that has this cosine: 11°.
const COURSE_COSINE: f64 = 0.98;

/// Where a glider goes.
#[derive(Clone, Copy)]
pub struct Course {
    /// The mean of its tiles' centres.
    pub start: Point,
    /// A vector along its way.
    pub travel: [f64; 2],
}

enum Habit {
    /// It repeats from the start.
    Repeats(Measures),
    Flies(Course),
}

pub(super) struct Habits {
    rule: Rule,
    /// The groups that have one, as places among the piece's tiles.
    groups: Vec<(Vec<usize>, Habit)>,
}

impl Habits {
    /// The tiles need not be within the world's boundary.
    pub fn of(tiles: &[(Address, u8)], world: &World, rule: &Rule, options: &RunOptions) -> Result<Habits> {
        let mut trial = GroupTrial::new(&world.unbounded(), rule, options)?;
        let indexed: Vec<_> = tiles.iter().map(|&(tile, state)| (trial.patch.index(tile), state)).collect();
        let places: FxHashMap<_, _> = indexed.iter().map(|&(tile, _)| tile).zip(0..).collect();
        let mut habits = Habits { rule: rule.clone(), groups: Vec::new() };
        for group in groups(&mut trial.patch, &indexed, GROUP_GAP) {
            let members: Vec<usize> = group.iter().map(|(tile, _)| places[tile]).collect();
            let group: Vec<_> = members.iter().map(|&member| tiles[member]).collect();
            if let Some(measures) = trial.repetition(&group)? {
                habits.groups.push((members, Habit::Repeats(measures)));
            } else if let Some(course) = trial.course(&group)? {
                habits.groups.push((members, Habit::Flies(course)));
            }
        }
        Ok(habits)
    }

    /// How many of the piece's tiles are in a group that has a habit.
    pub fn count_tiles(&self) -> usize {
        self.groups.iter().map(|(members, _)| members.len()).sum()
    }

    /// The gliders' courses, if every group keeps its habit where `laying` has put the piece: on `images`, in a world.
    pub fn courses_if_kept(
        &self,
        images: &[(Address, u8)],
        laying: &Similarity,
        world: &World,
        options: &RunOptions,
    ) -> Result<Option<Vec<Course>>> {
        let (mut trial, mut courses) = (GroupTrial::new(world, &self.rule, options)?, Vec::new());
        for (members, habit) in &self.groups {
            let group: Vec<_> = members.iter().map(|&member| images[member]).collect();
            match habit {
                Habit::Repeats(measures) if trial.repetition(&group)? == Some(*measures) => {}
                Habit::Repeats(_) => return Ok(None),
                Habit::Flies(before) => match trial.course(&group)? {
                    Some(course) if are_parallel(course.travel, laying.turn(before.travel)) => courses.push(course),
                    _ => return Ok(None),
                },
            }
        }
        Ok(Some(courses))
    }
}

fn are_parallel(one: [f64; 2], other: [f64; 2]) -> bool {
    one[0] * other[0] + one[1] * other[1] > COURSE_COSINE * one[0].hypot(one[1]) * other[0].hypot(other[1])
}

/// Runs groups of tiles alone. Every glider would reach a boundary in the end, so they are flown without it.
struct GroupTrial {
    patch: Patch,
    settler: InPlace,
    /// None on a mesh.
    flyer: Option<Flyer>,
}

impl GroupTrial {
    fn new(world: &World, rule: &Rule, options: &RunOptions) -> Result<GroupTrial> {
        let (open, usual) = (world.unbounded(), FlightLimits::for_soups(world.tiling()));
        let distance = (FLIGHT_LENGTHS * usual.distance()).min(FlightLimits::MAX_DISTANCE);
        let limits = usual.with(Some(distance), Some(FlightLimits::for_pattern(0).cap()))?;
        let flyer = open.is_endless().then(|| Flyer::new(&open, rule, limits, 0, options));
        Ok(GroupTrial { patch: Patch::new(world), settler: InPlace::new(rule, options), flyer })
    }

    /// Those of tiles that repeat from the start.
    fn repetition(&mut self, tiles: &[(Address, u8)]) -> Result<Option<Measures>> {
        let limits = Limits::for_tiles(0).with(Some(MAX_PERIOD), Some(MAX_REACH))?;
        let tiles: Vec<_> = tiles.iter().map(|&(tile, state)| (self.patch.index(tile), state)).collect();
        let outcome = self.settler.settle(&mut self.patch, &tiles, Reach::default(), limits)?;
        Ok(outcome.measures().filter(|measures| measures.lifetime == 0))
    }

    /// That of tiles that are a glider.
    fn course(&mut self, tiles: &[(Address, u8)]) -> Result<Option<Course>> {
        let Some(flyer) = &mut self.flyer else { return Ok(None) };
        let geometry = self.patch.world().tiling().geometry();
        let centres: Vec<_> = tiles.iter().filter_map(|&(tile, _)| geometry.centre(tile)).collect();
        Ok(flyer.fly(tiles)?.map(|flight| Course { start: Point::mean(&centres), travel: flight.travel }))
    }
}
