//! The geometry that a census needs, worked out once for each tile of a patch.

use std::num::NonZero;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::object::EdgeDetector;
use crate::soup::SoupSite;
use crate::tiling::FRACTION_BITS;
use crate::tiling::{Index, Patch};
use crate::{Point, Tile, Tiling};

/// The most neighbours in a [`Corona`].
pub(super) const MAX_CORONA: usize = 12;

/// Numbers for things that recur all over a tiling, which are the same for translations of each other.
#[derive(Default)]
pub(super) struct ShapeNumbers {
    tiles: FxHashMap<SmallVec<[[i64; 2]; 4]>, u32>,
    coronas: FxHashMap<SmallVec<[[i32; 3]; MAX_CORONA + 1]>, NonZero<u32>>,
}

impl ShapeNumbers {
    /// A file's tiles may be nearly alike and yet differ, so there each of its polygons has a number of its own.
    fn of_tile(&mut self, tiling: &Tiling, tile: &Tile, centre: Point) -> u32 {
        if tiling.geometry().mesh().is_some() {
            return tile.address().x as u32;
        }
        if tiling.geometry().periodic().is_some() {
            return tile.address().part;
        }
        let mut corners: SmallVec<_> = tile.corners().iter().map(|&corner| fine(corner - centre).map(coarse)).collect();
        corners.sort_unstable();
        let next = self.tiles.len() as u32;
        *self.tiles.entry(corners).or_insert(next)
    }
}

/// What the census knows of the tiles of one patch.
pub(crate) struct PatchGeometry {
    tiles: Vec<Option<TileGeometry>>,
    coronas: Vec<Option<Corona>>,
    pub(super) edges: EdgeDetector,
    /// The site, from which places are measured.
    origin: Point,
}

#[derive(Clone, Copy)]
pub(super) struct TileGeometry {
    /// Its centre, from the site, in units of 2^-30.
    pub place: [i64; 2],
    pub shape: u32,
    pub touches_boundary: bool,
}

/// A tile with its neighbours.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Corona {
    pub shape: NonZero<u32>,
    /// In an order that translation keeps, and padded with the tile itself.
    pub neighbours: [Index; MAX_CORONA],
}

/// The binary places of an edge that a tile's place keeps, and those that a key keeps.
const FINE_PLACES: u32 = 30;
const COARSE_PLACES: u32 = 10;

fn fine(offset: Point) -> [i64; 2] {
    [offset.x, offset.y].map(|coordinate| (coordinate >> (FRACTION_BITS - FINE_PLACES)) as i64)
}

/// In 1024ths of an edge. Distinct corners, and distinct centres, are much further apart than that.
pub(super) fn coarse(fine: i64) -> i64 {
    const DROPPED: u32 = FINE_PLACES - COARSE_PLACES;
    const HALF: i64 = 1 << (DROPPED - 1);
    (fine + HALF) >> DROPPED
}

impl PatchGeometry {
    pub fn new(soup_site: &SoupSite) -> PatchGeometry {
        PatchGeometry {
            tiles: Vec::new(),
            coronas: Vec::new(),
            edges: EdgeDetector::new(&soup_site.world),
            origin: soup_site.site.point(),
        }
    }

    #[inline]
    pub(super) fn tile(&mut self, shapes: &mut ShapeNumbers, patch: &Patch, tile: Index) -> TileGeometry {
        let known = self.tiles.get(tile.0 as usize).copied().flatten();
        known.unwrap_or_else(|| self.add_tile(shapes, patch, tile))
    }

    #[cold]
    fn add_tile(&mut self, shapes: &mut ShapeNumbers, patch: &Patch, tile: Index) -> TileGeometry {
        let geometry = patch.world().tiling().tile(patch.address(tile)).expect("a patch holds real tiles");
        let centre = geometry.centre();
        let shape = shapes.of_tile(patch.world().tiling(), &geometry, centre);
        let touches_boundary = self.edges.touches(patch, tile);
        self.tiles.resize(patch.len(), None);
        *self.tiles[tile].insert(TileGeometry { place: fine(centre - self.origin), shape, touches_boundary })
    }

    /// For a tile that is complete, as are its neighbours if the world is bounded.
    #[inline]
    pub(super) fn learn_corona(&mut self, shapes: &mut ShapeNumbers, patch: &Patch, tile: Index) {
        if self.coronas.get(tile.0 as usize).is_none_or(Option::is_none) {
            self.add_corona(shapes, patch, tile);
        }
    }

    #[inline]
    pub(super) fn corona(&self, tile: Index) -> &Corona {
        self.coronas[tile].as_ref().expect("it has been learnt")
    }

    #[cold]
    fn add_corona(&mut self, shapes: &mut ShapeNumbers, patch: &Patch, tile: Index) {
        let own = self.tile(shapes, patch, tile);
        let seen = |&neighbour: &Index| {
            let TileGeometry { place, shape, .. } = self.tile(shapes, patch, neighbour);
            let [x, y] = [0, 1].map(|axis| coarse(place[axis] - own.place[axis]) as i32);
            ([x, y, shape as i32], neighbour)
        };
        let mut around: SmallVec<[_; MAX_CORONA]> = patch.neighbours(tile).iter().map(seen).collect();
        around.sort_unstable();
        let description = around.iter().map(|&(seen, _)| seen).chain([[0, 0, own.shape as i32]]).collect();
        let next = NonZero::<u32>::MIN.saturating_add(shapes.coronas.len() as u32);
        let shape = *shapes.coronas.entry(description).or_insert(next);
        let neighbours = std::array::from_fn(|place| around.get(place).map_or(tile, |&(_, neighbour)| neighbour));
        self.coronas.resize(patch.len(), None);
        self.coronas[tile] = Some(Corona { shape, neighbours });
    }
}
