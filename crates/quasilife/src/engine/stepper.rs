//! What the engines for a single pattern on any tiling have in common, and running one for a number of generations.

use std::rc::Rc;

use num_bigint::BigUint;

use crate::tiling::{Address, Index, Patch};
use crate::{Count, Interrupt, Pattern, Result};

/// A tile that is in a new state.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Change {
    pub tile: Index,
    pub from: u8,
    pub to: u8,
}

/// An engine that holds one pattern. It is given the same patch from one `load` to the next.
pub(crate) trait Stepper {
    /// Replaces the pattern with these tiles, none of them dead or repeated.
    fn load(&mut self, patch: &mut Patch, tiles: &[(Index, u8)]);

    fn step(&mut self, patch: &mut Patch);

    /// What the last step changed. After `load`, every tile has changed from dead.
    fn changes(&self) -> &[Change];

    /// The tiles that are not dead, in order of index.
    fn tiles(&self) -> Vec<(Index, u8)>;
}

/// A hash of a pattern that is kept up to date from its changes. It can only propose that two states are equal.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Fingerprint(u64);

impl Fingerprint {
    pub fn update(&mut self, patch: &Patch, changes: &[Change]) {
        for change in changes {
            let tile = hash(patch.address(change.tile));
            self.0 = self.0.wrapping_add(tile.wrapping_mul(u64::from(change.to).wrapping_sub(change.from.into())));
        }
    }
}

fn hash(address: Address) -> u64 {
    let fold = |value: u64, factor: u64| {
        let product = u128::from(value) * u128::from(factor);
        (product >> 64) as u64 ^ product as u64
    };
    let row = fold(address.y as u64 ^ u64::from(address.part) << 40 ^ 0x243f_6a88_85a3_08d3, 0x9e37_79b9_7f4a_7c15);
    fold(fold(row ^ address.x as u64, 0xbf58_476d_1ce4_e5b9), 0x94d0_49bb_1331_11eb)
}

/// A patch of fewer tiles than this is never worth making afresh.
const SMALL_PATCH: usize = 50_000;

/// A state that later ones are compared with.
#[derive(Clone)]
struct Landmark {
    generation: u64,
    fingerprint: Fingerprint,
    tiles: Rc<[(Address, u8)]>,
}

/// A pattern being run. Tiles far from it are let go as it moves, and it notices when it repeats.
pub(crate) struct Course<'a> {
    stepper: &'a mut dyn Stepper,
    patch: Patch,
    /// The size of the patch when it was made.
    fresh_size: usize,
    generation: u64,
    fingerprint: Fingerprint,
    /// The first state and, as in Brent's search for a cycle, that of the last generation which is a power of two.
    landmarks: [Landmark; 2],
}

impl<'a> Course<'a> {
    pub fn new(stepper: &'a mut dyn Stepper, pattern: &Pattern) -> Result<Course<'a>> {
        let mut patch = Patch::new(pattern.world());
        let tiles = pattern.indexed(&mut patch)?;
        stepper.load(&mut patch, &tiles);
        let mut fingerprint = Fingerprint::default();
        fingerprint.update(&patch, stepper.changes());
        let first = Landmark { generation: 0, fingerprint, tiles: addressed(&patch, &tiles).into() };
        let (fresh_size, landmarks) = (patch.len(), [first.clone(), first]);
        Ok(Course { stepper, patch, fresh_size, generation: 0, fingerprint, landmarks })
    }

    /// Counted from the start.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// It may be another one after each step.
    pub fn patch(&self) -> &Patch {
        &self.patch
    }

    /// What the last step changed. At the start, every tile has changed from dead.
    pub fn changes(&self) -> &[Change] {
        self.stepper.changes()
    }

    /// Takes a step, and may give an earlier generation with the same state. The first that it gives is one period back.
    pub fn step(&mut self, interrupt: &Interrupt) -> Result<Option<u64>> {
        interrupt.check()?;
        if self.patch.len() > SMALL_PATCH + 4 * self.fresh_size {
            let tiles = self.tiles();
            self.patch = Patch::new(self.patch.world());
            let tiles: Vec<_> = tiles.into_iter().map(|(address, state)| (self.patch.index(address), state)).collect();
            self.stepper.load(&mut self.patch, &tiles);
            self.fresh_size = self.patch.len();
        }
        self.patch.check_size()?;
        self.stepper.step(&mut self.patch);
        self.fingerprint.update(&self.patch, self.stepper.changes());
        self.generation += 1;
        let is_here = |mark: &&Landmark| mark.fingerprint == self.fingerprint && *mark.tiles == self.tiles();
        let repeated = self.landmarks.iter().find(is_here).map(|mark| mark.generation);
        if self.generation.is_power_of_two() {
            let (generation, fingerprint) = (self.generation, self.fingerprint);
            self.landmarks[1] = Landmark { generation, fingerprint, tiles: self.tiles().into() };
        }
        Ok(repeated)
    }

    fn tiles(&self) -> Vec<(Address, u8)> {
        addressed(&self.patch, &self.stepper.tiles())
    }
}

/// Runs a pattern. Once it repeats, whole periods are skipped.
pub(super) fn advance(
    stepper: &mut dyn Stepper,
    pattern: &Pattern,
    generations: &Count,
    interrupt: &Interrupt,
) -> Result<Pattern> {
    let mut course = Course::new(stepper, pattern)?;
    let mut last = generations.to_u64().unwrap_or(u64::MAX);
    while course.generation < last {
        if let Some(earlier) = course.step(interrupt)? {
            let left = (&generations.0 - course.generation) % BigUint::from(course.generation - earlier);
            last = course.generation + u64::try_from(left).expect("less than a period is left");
        }
    }
    pattern.successor_in(&course.patch, &course.stepper.tiles(), generations)
}

fn addressed(patch: &Patch, tiles: &[(Index, u8)]) -> Vec<(Address, u8)> {
    let mut tiles: Vec<_> = tiles.iter().map(|&(tile, state)| (patch.address(tile), state)).collect();
    tiles.sort_unstable();
    tiles
}
