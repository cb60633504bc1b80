//! The geometry that a census needs, worked out once for each tile of a patch.
//!
//! Each tile has a *frame*: the origin is its centre, and x runs the way of its first edge. What is seen from a tile's frame is
//! the same wherever the tile lies and however it is turned, so keys that are made of such views recur far more often.

use std::num::NonZero;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::object::EdgeDetector;
use crate::soup::SoupSite;
use crate::tiling::{Index, Patch};
use crate::{Point, Tile, Tiling};

/// The most neighbours in a [`Corona`].
pub(super) const MAX_CORONA: usize = 12;
/// Views are in so many steps to an edge. Distinct corners, centres and directions are much further apart than one.
const STEPS: f64 = 1024.0;

/// A tile as it is seen from a frame: its x and y, those of its direction packed into one number, and its shape.
pub(super) type TileView = [i32; 4];

/// Numbers for things that recur all over a tiling, which are the same for those that look the same from their own frames.
#[derive(Default)]
pub(super) struct ShapeNumbers {
    tiles: FxHashMap<SmallVec<[[i32; 2]; 14]>, u32>,
    coronas: FxHashMap<SmallVec<[TileView; MAX_CORONA + 1]>, NonZero<u32>>,
}

impl ShapeNumbers {
    /// A file's tiles may be nearly alike and yet differ, so there each of its polygons has a number of its own.
    fn of_tile(&mut self, tiling: &Tiling, tile: &Tile, centre: Point, direction: [f64; 2]) -> u32 {
        if tiling.geometry().mesh().is_some() {
            return tile.address().x as u32;
        }
        if tiling.is_from_file() {
            return tile.address().part;
        }
        let corners = tile.corners().iter().map(|corner| seen_along(direction, corner.relative_to(centre))).collect();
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
    /// Its centre, in edges from the site.
    place: [f64; 2],
    /// The unit vector along its first edge.
    direction: [f64; 2],
    shape: u32,
    pub touches_boundary: bool,
}

impl TileGeometry {
    /// How another tile looks from this one's frame.
    #[inline]
    pub fn view_of(&self, other: &TileGeometry) -> TileView {
        let [x, y] = seen_along(self.direction, [0, 1].map(|axis| other.place[axis] - self.place[axis]));
        let [along, across] = seen_along(self.direction, other.direction);
        [x, y, (along << i16::BITS) + across, other.shape as i32]
    }
}

/// One of the tiles that are farthest from the middle of them all.
#[inline]
pub(super) fn outermost(tiles: &[TileGeometry]) -> &TileGeometry {
    let middle = [0, 1].map(|axis| tiles.iter().map(|tile| tile.place[axis]).sum::<f64>() / tiles.len() as f64);
    let squared_distance =
        |tile: &TileGeometry| (0..2).map(|axis| (tile.place[axis] - middle[axis]).powi(2)).sum::<f64>();
    // The bits of floats that are not negative are in the order of their values.
    tiles.iter().max_by_key(|tile| squared_distance(tile).to_bits()).expect("an object has a tile")
}

/// A vector's parts along a direction and across it, in whole steps.
#[inline]
fn seen_along([along_x, along_y]: [f64; 2], [x, y]: [f64; 2]) -> [i32; 2] {
    // Casting rounds towards zero, and baseline x86-64 has no instruction for any other way.
    let rounded = |at: f64| (at * STEPS + 0.5f64.copysign(at)) as i32;
    [rounded(x * along_x + y * along_y), rounded(y * along_x - x * along_y)]
}

/// A tile with its neighbours.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Corona {
    pub shape: NonZero<u32>,
    /// In the order of their views from the tile, and padded with the tile itself.
    pub neighbours: [Index; MAX_CORONA],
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
        let tiling = patch.world().tiling();
        let geometry = tiling.tile(patch.address(tile)).expect("a patch holds real tiles");
        let (centre, [from, to]) = (geometry.centre(), [0, 1].map(|corner| geometry.corners()[corner]));
        let direction = to.relative_to(from).map(|at| at / to.distance_to(from));
        let shape = shapes.of_tile(tiling, &geometry, centre, direction);
        let touches_boundary = self.edges.touches(patch, tile);
        self.tiles.resize(patch.len(), None);
        let place = centre.relative_to(self.origin);
        *self.tiles[tile].insert(TileGeometry { place, direction, shape, touches_boundary })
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
        let seen = |&neighbour: &Index| (own.view_of(&self.tile(shapes, patch, neighbour)), neighbour);
        let mut around: SmallVec<[_; MAX_CORONA]> = patch.neighbours(tile).iter().map(seen).collect();
        around.sort_unstable();
        let description = around.iter().map(|&(view, _)| view).chain([own.view_of(&own)]).collect();
        let next = NonZero::<u32>::MIN.saturating_add(shapes.coronas.len() as u32);
        let shape = *shapes.coronas.entry(description).or_insert(next);
        let neighbours = std::array::from_fn(|place| around.get(place).map_or(tile, |&(_, neighbour)| neighbour));
        self.coronas.resize(patch.len(), None);
        self.coronas[tile] = Some(Corona { shape, neighbours });
    }
}
