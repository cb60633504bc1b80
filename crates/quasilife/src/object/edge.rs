//! Objects in a world that ends. One that touches the boundary or wraps a torus may owe its life to that, and is not
//! described.

use super::Cycle;
use crate::tiling::{Index, Patch};
use crate::{Address, Boundary, Rule, World};

/// Tells which tiles of a world lie at its edge.
pub(crate) struct EdgeDetector {
    /// A patch of the world's tiling with no boundary.
    open: Patch,
    /// Whether the rule counts dead neighbours. Then a tile also feels the boundary through the dead tiles beside it.
    counts_dead: bool,
}

impl EdgeDetector {
    pub fn new(world: &World, rule: &Rule) -> EdgeDetector {
        let open = Patch::new(&World::new(world.tiling().clone()).with_neighbourhood(world.neighbourhood()));
        EdgeDetector { open, counts_dead: rule.counts_dead() }
    }

    /// Whether a complete tile of a patch is at the edge. If the rule counts dead neighbours, those must be complete too.
    pub fn touches(&mut self, patch: &Patch, tile: Index) -> bool {
        self.lacks_neighbours(patch, tile)
            || (self.counts_dead && patch.neighbours(tile).iter().any(|&next| self.lacks_neighbours(patch, next)))
    }

    fn lacks_neighbours(&mut self, patch: &Patch, tile: Index) -> bool {
        let (world, address) = (patch.world(), patch.address(tile));
        if world.tiling().geometry().mesh().is_some_and(|mesh| mesh.is_on_rim(address)) {
            return true;
        }
        if world.boundary() == Boundary::Open {
            return false;
        }
        let unbounded = self.open.index(address);
        self.open.complete(unbounded);
        self.open.neighbours(unbounded).len() > patch.neighbours(tile).len()
    }

    /// Describes some members as they would lie on the plane, unless they wrap a torus. None may touch the boundary.
    pub fn lay_flat<T>(
        &mut self,
        patch: &Patch,
        cycle: &Cycle,
        members: &[u32],
        describe: impl FnOnce(&Patch, &Cycle, &[u32]) -> T,
    ) -> Option<T> {
        let Boundary::Torus { width, height } = patch.world().boundary() else {
            return Some(describe(patch, cycle, members));
        };
        let cells = || members.iter().map(|&member| patch.address(cycle.tile(member)));
        let [width, height] = [width as i64, height as i64];
        let (left, top) = (cut(cells().map(|cell| cell.x), width)?, cut(cells().map(|cell| cell.y), height)?);
        let unroll = |at: i64, side: i64| at.checked_rem_euclid(side).unwrap_or(at);
        let mut unrolled = Cycle::default();
        for (cell, &member) in cells().zip(members) {
            let tile = self.open.index(Address::cell(unroll(cell.x - left, width), unroll(cell.y - top, height)));
            self.open.complete(tile);
            unrolled.push_timeline(tile, cycle.timeline(member));
        }
        Some(describe(&self.open, &unrolled, &Vec::from_iter(0..members.len() as u32)))
    }
}

/// Where an object on a torus begins, along one axis: after two empty lines or more, across which nothing acts.
/// A side of 0 is endless.
fn cut(places: impl Iterator<Item = i64>, side: i64) -> Option<i64> {
    if side == 0 {
        return Some(0);
    }
    let mut places: Vec<_> = places.collect();
    places.sort_unstable();
    places.push(places[0] + side);
    places.windows(2).find(|pair| pair[1] - pair[0] > 2).map(|pair| pair[1])
}
