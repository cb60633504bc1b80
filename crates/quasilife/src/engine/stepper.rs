//! What the engines for a single pattern on any tiling have in common.

use crate::tiling::{Index, Patch};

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
