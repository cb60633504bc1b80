//! Noticing that a run has come back to an earlier state.

use rustc_hash::FxHashMap;

use crate::engine::{Change, Stepper};
use crate::tiling::{Address, Index, Patch};

/// How much of its past a run keeps, to compare the present with.
#[derive(Clone, Copy)]
pub(crate) enum RepeatSearch {
    /// The fingerprint of each generation up to this one. It notices the very first repeat, but only proposes it.
    FirstWithin(u64),
    /// Two whole states: the first, and that of the last generation which is a power of two (Brent's method). It is sure, and
    /// needs no more memory as time goes on. It notices at once a return to the start, and any other repeat up to three times
    /// as late as it came.
    Eventual,
}

pub(super) struct RepeatFinder {
    search: RepeatSearch,
    fingerprint: Fingerprint,
    /// For [`RepeatSearch::FirstWithin`], the first generation that had each fingerprint.
    generations: FxHashMap<Fingerprint, u64>,
    /// For [`RepeatSearch::Eventual`].
    kept: Vec<KeptState>,
}

/// Tiles go by address, so that the run may move to another patch.
struct KeptState {
    generation: u64,
    fingerprint: Fingerprint,
    tiles: Vec<(Address, u8)>,
}

impl RepeatFinder {
    /// Few soups live for more generations than this.
    const USUAL_LIFETIME: usize = 200;

    pub fn new(search: RepeatSearch) -> RepeatFinder {
        RepeatFinder {
            search,
            fingerprint: Fingerprint::default(),
            generations: FxHashMap::default(),
            kept: Vec::new(),
        }
    }

    /// Forgets the past, but keeps the usual room for it.
    pub fn clear(&mut self) {
        self.fingerprint = Fingerprint::default();
        self.generations.clear();
        self.generations.shrink_to(Self::USUAL_LIFETIME);
        self.kept.clear();
    }

    /// Takes in each generation in turn, from 0, and may give an earlier one with the same state. The first that it gives is
    /// one period back.
    #[inline]
    pub fn look(&mut self, generation: u64, patch: &Patch, stepper: &dyn Stepper) -> Option<u64> {
        self.fingerprint.update(patch, stepper.changes());
        match self.search {
            RepeatSearch::FirstWithin(last) if generation > last => None,
            RepeatSearch::FirstWithin(_) => {
                let first = *self.generations.entry(self.fingerprint).or_insert(generation);
                (first < generation).then_some(first)
            }
            RepeatSearch::Eventual => self.compare_with_kept(generation, patch, stepper),
        }
    }

    fn compare_with_kept(&mut self, generation: u64, patch: &Patch, stepper: &dyn Stepper) -> Option<u64> {
        let fingerprint = self.fingerprint;
        let is_same =
            |kept: &&KeptState| kept.fingerprint == fingerprint && kept.tiles == addressed(patch, &stepper.tiles());
        let earlier = self.kept.iter().find(is_same).map(|kept| kept.generation);
        if generation == 0 || generation.is_power_of_two() {
            self.kept.truncate(1);
            self.kept.push(KeptState { generation, fingerprint, tiles: addressed(patch, &stepper.tiles()) });
        }
        earlier
    }
}

/// Some tiles of a patch, in order of address.
pub(super) fn addressed(patch: &Patch, tiles: &[(Index, u8)]) -> Vec<(Address, u8)> {
    let mut tiles: Vec<_> = tiles.iter().map(|&(tile, state)| (patch.address(tile), state)).collect();
    tiles.sort_unstable();
    tiles
}

/// A hash of a pattern that is kept up to date from its changes. It can only propose that two states are equal.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Fingerprint(u64);

impl Fingerprint {
    fn update(&mut self, patch: &Patch, changes: &[Change]) {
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
