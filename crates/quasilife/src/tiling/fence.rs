//! A circle that tiles are either inside or outside.

use super::{Index, Patch, Point};

/// It must be asked about the tiles of just one patch.
#[derive(Clone)]
pub(crate) struct Fence {
    middle: Point,
    radius: f64,
    /// By tile, whether it is outside, if that has been asked.
    known: Vec<Option<bool>>,
}

impl Fence {
    pub fn new(middle: Point, radius: f64) -> Fence {
        Fence { middle, radius, known: Vec::new() }
    }

    /// Whether a tile's centre is beyond it.
    #[inline]
    pub fn excludes(&mut self, patch: &mut Patch, tile: Index) -> bool {
        if self.known.len() <= tile.0 as usize {
            self.known.resize(patch.len(), None);
        }
        *self.known[tile].get_or_insert_with(|| patch.centre(tile).distance_to(self.middle) > self.radius)
    }
}
