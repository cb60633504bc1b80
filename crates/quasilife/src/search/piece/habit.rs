//! What the groups of a piece do when each is run alone, and whether they still do it somewhere else.

use rustc_hash::FxHashMap;

use crate::placement::{Habit, Trial, TrialLimits};
use crate::search::similarity::Similarity;
use crate::settle::gliders::groups;
use crate::tiling::vector::{PlaneVector, dot, length};
use crate::{Address, Course, Result, Rule, RunOptions, World};

/// Live tiles within so many steps of each other are in one group.
const GROUP_GAP: usize = 3;
const LIMITS: TrialLimits = TrialLimits { period: 10_000, tiles: 5000, work: u64::MAX };
/// A glider's course must turn with it, to within the angle that has this cosine: 11°.
const COURSE_COSINE: f64 = 0.98;

pub(super) struct Habits {
    rule: Rule,
    /// The groups that have a habit, as places among the piece's tiles.
    groups: Vec<(Vec<usize>, Habit)>,
}

impl Habits {
    /// The tiles need not be within the world's boundary.
    pub fn of(tiles: &[(Address, u8)], world: &World, rule: &Rule, options: &RunOptions) -> Result<Habits> {
        let mut trial = Trial::new(&world.unbounded(), rule, options);
        let indexed: Vec<_> = tiles.iter().map(|&(tile, state)| (trial.patch.index(tile), state)).collect();
        let places: FxHashMap<_, _> = indexed.iter().map(|&(tile, _)| tile).zip(0..).collect();
        let mut habits = Habits { rule: rule.clone(), groups: Vec::new() };
        for group in groups(&mut trial.patch, &indexed, GROUP_GAP) {
            let members: Vec<usize> = group.iter().map(|(tile, _)| places[tile]).collect();
            let group: Vec<_> = members.iter().map(|&member| tiles[member]).collect();
            habits.groups.extend(trial.habit(&group, LIMITS)?.map(|habit| (members, habit)));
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
        let (mut trial, mut courses) = (Trial::new(world, &self.rule, options), Vec::new());
        for (members, habit) in &self.groups {
            let group: Vec<_> = members.iter().map(|&member| images[member]).collect();
            match habit {
                Habit::Repeats(before) if trial.recurrence(&group, LIMITS)? == Some(*before) => {}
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

fn are_parallel(one: PlaneVector, other: PlaneVector) -> bool {
    dot(one, other) > COURSE_COSINE * length(one) * length(other)
}
