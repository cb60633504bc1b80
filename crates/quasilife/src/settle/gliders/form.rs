//! Choosing, among the phases of a glider, the one that names its species.

use super::{TileStates, addressed};
use crate::tiling::{Index, Patch};

/// The least phase seen so far. Phases are ordered by numbers that do not depend on where they lie or how they are turned.
#[derive(Default)]
pub(super) struct LeastPhase {
    rank: Option<PhaseRank>,
    pub tiles: TileStates,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct PhaseRank {
    population: usize,
    /// The sum of the squared distances between its tiles.
    spread: u64,
    /// For each two tiles, their squared distance and their states, sorted.
    pairs: Vec<(u64, u8, u8)>,
}

/// Squared distances are rounded down to so many parts of a square edge, from an offset that no simple number lies on.
const PARTS: f64 = 64.0;
const OFFSET: f64 = 0.4937;

impl LeastPhase {
    /// Whether a phase with this population could be less.
    pub fn could_be(&self, population: usize) -> bool {
        self.rank.as_ref().is_none_or(|least| population <= least.population)
    }

    pub fn offer(&mut self, patch: &mut Patch, tiles: &[(Index, u8)]) {
        let origin = patch.centre(tiles[0].0);
        let places: Vec<_> =
            tiles.iter().map(|&(tile, state)| (patch.centre(tile).relative_to(origin), state)).collect();
        let pairs = || {
            places.iter().enumerate().flat_map(|(place, &([x, y], state))| {
                places[..place].iter().map(move |&([other_x, other_y], other)| {
                    let squared = (x - other_x).powi(2) + (y - other_y).powi(2);
                    ((squared * PARTS + OFFSET) as u64, state.min(other), state.max(other))
                })
            })
        };
        let (population, spread) = (tiles.len(), pairs().map(|(squared, ..)| squared).sum());
        if self.rank.as_ref().is_some_and(|least| (least.population, least.spread) < (population, spread)) {
            return;
        }
        let mut rank = PhaseRank { population, spread, pairs: pairs().collect() };
        rank.pairs.sort_unstable();
        if self.rank.as_ref().is_none_or(|least| rank < *least) {
            *self = LeastPhase { rank: Some(rank), tiles: addressed(patch, tiles) };
        }
    }
}
