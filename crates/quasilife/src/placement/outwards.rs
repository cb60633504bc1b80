//! Going through tiles in order of their distance from a point.

use super::TileFinder;
use crate::tiling::Chunk;
use crate::{Address, Interrupt, Point, Result};

/// A search that goes ring by ring, from one middle or from several at once.
pub(crate) struct Outwards {
    middles: Vec<Point>,
    /// The outer radius of the last ring, in edges.
    pub radius: f64,
    /// What is left of that ring, the nearest last.
    ring: Vec<SearchedTile>,
}

/// A tile that a search has come to.
pub(crate) struct SearchedTile {
    /// Which of the middles it was reached from.
    pub middle: usize,
    pub centre: Point,
    pub address: Address,
}

impl Outwards {
    pub fn from(middles: impl IntoIterator<Item = Point>) -> Outwards {
        Outwards { middles: middles.into_iter().collect(), radius: 0.0, ring: Vec::new() }
    }

    /// The nearest tile that it has not given. It starts no ring beyond `limit`, which may differ from call to call.
    pub fn next(&mut self, finder: &mut TileFinder, limit: f64, interrupt: &Interrupt) -> Result<Option<SearchedTile>> {
        interrupt.check()?;
        while self.ring.is_empty() && self.radius < limit {
            let distances = self.radius..self.radius + (self.radius + 2.0).min(Chunk::SIDE as f64);
            self.radius = distances.end;
            for (middle, &point) in self.middles.iter().enumerate() {
                let tiles = finder.ring(point, distances.clone()).into_iter();
                self.ring.extend(tiles.map(|(centre, address)| SearchedTile { middle, centre, address }));
            }
            if self.middles.len() > 1 {
                // The bits of floats that are not negative are in the order of their values.
                self.ring.sort_by_cached_key(|tile| tile.centre.distance_to(self.middles[tile.middle]).to_bits());
            }
            self.ring.reverse();
        }
        Ok(self.ring.pop())
    }
}
