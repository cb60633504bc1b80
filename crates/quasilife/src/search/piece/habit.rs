//! What the groups of a piece do when each is run alone, and whether they still do it somewhere else.

use crate::placement::{Habit, Trial, TrialLimits};
use crate::search::similarity::Similarity;
use crate::settle::gliders::{Cut, FateFinder};
use crate::tiling::vector::{PlaneVector, dot, length};
use crate::{Address, Course, FlightLimits, Limits, Pattern, Result, Rule, RunOptions, World};

const LIMITS: TrialLimits = TrialLimits { period: 10_000, tiles: 5000, work: u64::MAX };
/// A glider's course must turn with it, to within the angle that has this cosine: 11°.
const COURSE_COSINE: f64 = 0.98;
/// A larger piece is not taken for a gun, and nor is one that grows past the second number before it is known to be one.
const MAX_GUN_TILES: usize = 200;
const MAX_GUN_POPULATION: u64 = 2000;

pub(super) struct Habits {
    rule: Rule,
    /// The groups that have a habit, as places among the piece's tiles.
    groups: Vec<(Vec<usize>, Habit)>,
    /// What [`guns_of`] gives for the whole piece.
    guns: Vec<(u64, u64)>,
}

/// What a piece does at a site where it keeps its habits.
#[derive(Clone, Default)]
pub(super) struct Behaviour {
    pub courses: Vec<Course>,
    /// The tiles that are ever alive in its still lifes and oscillators.
    pub reached: Vec<Address>,
}

/// The guns that some tiles are or become: the period of each, and how many gliders it fires in that time.
fn guns_of(tiles: &[(Address, u8)], world: &World, rule: &Rule, options: &RunOptions) -> Result<Vec<(u64, u64)>> {
    let (open, population) = (world.unbounded(), tiles.len() as u64);
    let flight = FlightLimits::for_pattern(open.tiling(), population);
    let mut finder = FateFinder::new(&open, rule, Limits::for_tiles(population), flight, options);
    let pattern = Pattern::new(open, rule.clone(), tiles.iter().copied())?;
    let fate = finder.fate_of(&pattern, &[], Cut::PopulationOver(MAX_GUN_POPULATION))?;
    let mut guns: Vec<_> = fate.guns.iter().map(|gun| (gun.period, gun.gliders)).collect();
    guns.sort_unstable();
    Ok(guns)
}

impl Habits {
    /// The tiles need not be within the world's boundary.
    pub fn of(tiles: &[(Address, u8)], world: &World, rule: &Rule, options: &RunOptions) -> Result<Habits> {
        let open = world.unbounded();
        let groups =
            Trial::new(&open, rule, options).passing_groups(tiles, |trial, group| trial.habit(group, LIMITS))?;
        let mut habits = Habits { rule: rule.clone(), groups, guns: Vec::new() };
        // On a periodic tiling, a gun works wherever it fits.
        let is_aperiodic = open.is_endless() && open.tiling().geometry().one_period().is_none();
        if is_aperiodic && tiles.len() <= MAX_GUN_TILES && habits.count_tiles() < tiles.len() {
            habits.guns = guns_of(tiles, world, rule, options)?;
        }
        Ok(habits)
    }

    /// How many of the piece's tiles are in a group that has a habit.
    pub fn count_tiles(&self) -> usize {
        self.groups.iter().map(|(members, _)| members.len()).sum()
    }

    /// None unless every group keeps its habit, and every gun fires, where `laying` has put the piece: on `images`, in a world.
    pub fn behaviour_if_kept(
        &self,
        images: &[(Address, u8)],
        laying: &Similarity,
        world: &World,
        options: &RunOptions,
    ) -> Result<Option<Behaviour>> {
        let (mut trial, mut behaviour) = (Trial::new(world, &self.rule, options), Behaviour::default());
        for (members, habit) in &self.groups {
            let group: Vec<_> = members.iter().map(|&member| images[member]).collect();
            match habit {
                Habit::Repeats(before) if trial.recurrence(&group, LIMITS)? == Some(*before) => {
                    behaviour.reached.extend(trial.reached_addresses())
                }
                Habit::Repeats(_) => return Ok(None),
                Habit::Flies(before) => match trial.course(&group)? {
                    Some(course) if are_parallel(course.travel, laying.turn(before.travel)) => {
                        behaviour.courses.push(course)
                    }
                    _ => return Ok(None),
                },
            }
        }
        let do_guns_fire = self.guns.is_empty() || guns_of(images, world, &self.rule, options)? == self.guns;
        Ok(do_guns_fire.then_some(behaviour))
    }
}

fn are_parallel(one: PlaneVector, other: PlaneVector) -> bool {
    dot(one, other) > COURSE_COSINE * length(one) * length(other)
}
