//! What the engines for a single pattern on any tiling have in common, and running one for a number of generations.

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

/// Runs a pattern. Tiles far from it are let go as it moves, and once it repeats, whole periods are skipped.
pub(super) fn advance(
    stepper: &mut dyn Stepper,
    pattern: &Pattern,
    generations: &Count,
    interrupt: &Interrupt,
) -> Result<Pattern> {
    let mut patch = Patch::new(pattern.world());
    let tiles = pattern.indexed(&mut patch)?;
    stepper.load(&mut patch, &tiles);
    let mut fresh_size = patch.len();
    let mut fingerprint = Fingerprint::default();
    fingerprint.update(&patch, stepper.changes());

    // Brent's search for a cycle: compare each state with one that is kept at doubling intervals.
    let mut kept = (0, fingerprint, addressed(&patch, &tiles));
    let mut last = generations.to_u64().unwrap_or(u64::MAX);
    let mut generation = 0;
    while generation < last {
        interrupt.check()?;
        patch.check_size()?;
        stepper.step(&mut patch);
        fingerprint.update(&patch, stepper.changes());
        generation += 1;
        if fingerprint == kept.1 && addressed(&patch, &stepper.tiles()) == kept.2 {
            let left = (&generations.0 - generation) % BigUint::from(generation - kept.0);
            last = generation + u64::try_from(left).expect("less than a period is left");
        } else if generation.is_power_of_two() {
            kept = (generation, fingerprint, addressed(&patch, &stepper.tiles()));
        }
        if patch.len() > SMALL_PATCH + 4 * fresh_size {
            let tiles = addressed(&patch, &stepper.tiles());
            patch = Patch::new(pattern.world());
            let tiles: Vec<_> = tiles.into_iter().map(|(address, state)| (patch.index(address), state)).collect();
            stepper.load(&mut patch, &tiles);
            fresh_size = patch.len();
        }
    }
    pattern.successor_in(&patch, &stepper.tiles(), generations)
}

fn addressed(patch: &Patch, tiles: &[(Index, u8)]) -> Vec<(Address, u8)> {
    let mut tiles: Vec<_> = tiles.iter().map(|&(tile, state)| (patch.address(tile), state)).collect();
    tiles.sort_unstable();
    tiles
}
