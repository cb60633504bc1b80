//! What the groups of a piece do when each is run alone, and whether they still do it somewhere else.

use crate::placement::{Habit, Trial, TrialLimits};
use crate::search::similarity::Similarity;
use crate::settle::gliders::Flyer;
use crate::tiling::vector::{PlaneVector, dot, length};
use crate::{Address, Course, FlightLimits, Result, Rule, RunOptions, World};

const LIMITS: TrialLimits = TrialLimits { period: 10_000, tiles: 5000, work: u64::MAX };
/// A glider's course must turn with it, to within the angle that has this cosine: 11°.
const COURSE_COSINE: f64 = 0.98;
/// A piece is taken for a gun if all its tiles come back among others, so many times in a row, within these limits.
const GUN_PERIODS: usize = 4;
const MAX_GUN_PERIOD: u64 = 256;
const MAX_GUN_POPULATION: u64 = 2000;

pub(super) struct Habits {
    rule: Rule,
    /// The groups that have a habit, as places among the piece's tiles.
    groups: Vec<(Vec<usize>, Habit)>,
    /// The period of the whole piece, if it is a gun.
    gun_period: Option<u64>,
}

/// What a piece does at a site where it keeps its habits.
#[derive(Clone, Default)]
pub(super) struct Behaviour {
    pub courses: Vec<Course>,
    /// The tiles that are ever alive in its still lifes and oscillators.
    pub reached: Vec<Address>,
}

/// Runs some tiles with no boundary, to see whether they are a gun.
struct GunTrial<'a> {
    tiles: &'a [(Address, u8)],
    flyer: Flyer,
}

impl GunTrial<'_> {
    fn new<'a>(tiles: &'a [(Address, u8)], world: &World, rule: &Rule, options: &RunOptions) -> GunTrial<'a> {
        let limits = FlightLimits::for_pattern(world.tiling(), tiles.len() as u64);
        GunTrial { tiles, flyer: Flyer::new(&world.unbounded(), rule, limits, 0, options) }
    }

    fn is_among(&self, later: &[(Address, u8)]) -> bool {
        later.len() as u64 <= MAX_GUN_POPULATION && self.tiles.iter().all(|tile| later.binary_search(tile).is_ok())
    }

    fn fires_every(&mut self, period: u64) -> Result<bool> {
        let mut now = self.tiles.to_vec();
        for _ in 0..GUN_PERIODS {
            now = self.flyer.future(&now, period, MAX_GUN_POPULATION)?;
            if !self.is_among(&now) {
                return Ok(false);
            }
        }
        Ok(now.len() > self.tiles.len())
    }

    fn period(&mut self) -> Result<Option<u64>> {
        let mut now = self.tiles.to_vec();
        for period in 1..=MAX_GUN_PERIOD {
            now = self.flyer.future(&now, 1, MAX_GUN_POPULATION)?;
            if now.len() as u64 > MAX_GUN_POPULATION {
                break;
            }
            if self.is_among(&now) {
                return Ok(self.fires_every(period)?.then_some(period));
            }
        }
        Ok(None)
    }
}

impl Habits {
    /// The tiles need not be within the world's boundary.
    pub fn of(tiles: &[(Address, u8)], world: &World, rule: &Rule, options: &RunOptions) -> Result<Habits> {
        let open = world.unbounded();
        let groups =
            Trial::new(&open, rule, options).passing_groups(tiles, |trial, group| trial.habit(group, LIMITS))?;
        let mut habits = Habits { rule: rule.clone(), groups, gun_period: None };
        // On a periodic tiling, a gun works wherever it fits.
        let is_aperiodic = open.is_endless() && open.tiling().geometry().one_period().is_none();
        if is_aperiodic && habits.count_tiles() < tiles.len() {
            habits.gun_period = GunTrial::new(tiles, world, rule, options).period()?;
        }
        Ok(habits)
    }

    /// How many of the piece's tiles are in a group that has a habit.
    pub fn count_tiles(&self) -> usize {
        self.groups.iter().map(|(members, _)| members.len()).sum()
    }

    /// None unless every group keeps its habit, and a gun still fires, where `laying` has put the piece: on `images`, in a world.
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
        match self.gun_period {
            Some(period) if !GunTrial::new(images, world, &self.rule, options).fires_every(period)? => Ok(None),
            _ => Ok(Some(behaviour)),
        }
    }
}

fn are_parallel(one: PlaneVector, other: PlaneVector) -> bool {
    dot(one, other) > COURSE_COSINE * length(one) * length(other)
}
