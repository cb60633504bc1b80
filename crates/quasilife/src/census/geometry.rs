//! The geometry that a census needs, worked out once for each tile of a patch.
//!
//! Each tile has a *frame*: the origin is its centre, and x runs the way of its first edge. What is seen from a tile's frame is
//! the same wherever the tile lies and however it is turned, so keys that are made of such views recur far more often.

use std::num::NonZero;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::object::{EdgeDetector, Figure, TileCopy};
use crate::soup::SoupSite;
use crate::tiling::vector::difference;
use crate::tiling::{Index, Patch};
use crate::{Boundary, Point, Tile, Tiling, World};

/// The most neighbours in a *corona*, which is a tile with its neighbours.
pub(super) const MAX_CORONA: usize = 12;
/// The most neighbours in a corona on tilings such as the hat's, where shorter lists do.
pub(super) const NARROW_CORONA: usize = 7;
/// Views are in so many steps to an edge. Distinct corners, centres and directions are much further apart than one.
const STEPS: f64 = 1024.0;
/// Within so many edges of the site, places are precise enough to name objects by: to about 10^-12 edges.
const PRECISE_WITHIN: f64 = 10_000.0;

/// A tile as it is seen from a frame: its x and y, those of its direction packed into one number, and its shape.
pub(super) type TileView = [i32; 4];

/// Numbers for things that recur all over a tiling, which are the same for those that look the same from their own frames.
#[derive(Default)]
pub(crate) struct ShapeNumbers {
    tiles: FxHashMap<SmallVec<[[i32; 2]; 14]>, u32>,
    /// For each of those numbers, the first tile that had it.
    models: Vec<Figure>,
    coronas: FxHashMap<SmallVec<[TileView; MAX_CORONA + 1]>, u32>,
    /// By where the other corners are from the first.
    by_outline: FxHashMap<Vec<u64>, TurnedShape>,
    /// Working memory.
    outline: Vec<u64>,
}

/// What a tile shares with its translates.
#[derive(Clone, Copy)]
struct TurnedShape {
    /// From its first corner.
    centre: [f64; 2],
    direction: [f64; 2],
    shape: u32,
}

impl ShapeNumbers {
    /// The figure of an object's tiles, far sooner than the tiling would give it. None where it might differ from the tiling's:
    /// on a tiling from a file, on a torus, and far from the site.
    pub(super) fn figure(&self, world: &World, tiles: &[TileGeometry]) -> Option<Figure> {
        let is_near = tiles.iter().flat_map(|tile| tile.place).all(|at| at.abs() < PRECISE_WITHIN);
        if world.tiling().is_from_file() || matches!(world.boundary(), Boundary::Torus { .. }) || !is_near {
            return None;
        }
        Some(Figure::of_copies(tiles.iter().map(|tile| TileCopy {
            model: &self.models[tile.shape as usize],
            centre: difference(tile.place, tiles[0].place),
            direction: tile.direction,
        })))
    }

    #[inline]
    fn of_tile(&mut self, tiling: &Tiling, tile: &Tile) -> TurnedShape {
        if tiling.is_from_file() {
            return self.work_out(tiling, tile);
        }
        let (first, others) = tile.corners().split_first().expect("a tile has corners");
        self.outline.clear();
        self.outline.extend(others.iter().map(|&corner| (corner - *first).rough_key()));
        if let Some(&known) = self.by_outline.get(&self.outline) {
            return known;
        }
        let turned = self.work_out(tiling, tile);
        self.by_outline.insert(self.outline.clone(), turned);
        turned
    }

    /// A file's tiles may be nearly alike and yet differ, so there each of its polygons has a number of its own.
    fn work_out(&mut self, tiling: &Tiling, tile: &Tile) -> TurnedShape {
        let (centre, [from, to]) = (tile.centre(), [0, 1].map(|corner| tile.corners()[corner]));
        let direction = to.relative_to(from).map(|at| at / to.distance_to(from));
        let shape = if tiling.geometry().mesh().is_some() {
            tile.address().x as u32
        } else if tiling.is_from_file() {
            tile.address().part
        } else {
            let corners = tile.corners().iter().map(|corner| seen_along(direction, corner.relative_to(centre)));
            *self.tiles.entry(corners.collect()).or_insert_with(|| {
                self.models.push(Figure::of([tile.clone()]));
                self.models.len() as u32 - 1
            })
        };
        TurnedShape { centre: centre.relative_to(from), direction, shape }
    }
}

/// What the census knows of the tiles of one patch.
pub(crate) struct PatchGeometry {
    /// The tiles that have been asked about, and by tile, its place among those, from 1.
    tiles: Vec<TileGeometry>,
    places: Vec<Option<NonZero<u32>>>,
    /// For each tile, its neighbours, each once, in the order of their views from it. The tile itself pads them to `corona_width`.
    coronas: Vec<Index>,
    pub(super) corona_width: usize,
    /// The shape of each of those, from 1, or 0 if it has not been learnt.
    corona_shapes: Vec<u32>,
    pub(super) edges: EdgeDetector,
    /// The site, from which places are measured.
    origin: Point,
}

#[derive(Clone, Copy)]
pub(crate) struct TileGeometry {
    /// Its centre, in edges from the site.
    pub place: [f64; 2],
    /// The unit vector along its first edge.
    pub direction: [f64; 2],
    pub shape: u32,
    pub touches_boundary: bool,
}

impl TileGeometry {
    /// How another tile looks from this one's frame.
    #[inline]
    pub(super) fn view_of(&self, other: &TileGeometry) -> TileView {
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

impl PatchGeometry {
    pub fn new(soup_site: &SoupSite) -> PatchGeometry {
        let most_neighbours = soup_site.world.tiling().geometry().sizes().max_neighbours;
        PatchGeometry {
            tiles: Vec::new(),
            places: Vec::new(),
            coronas: Vec::new(),
            corona_width: if most_neighbours <= NARROW_CORONA { NARROW_CORONA } else { MAX_CORONA },
            corona_shapes: Vec::new(),
            edges: EdgeDetector::new(&soup_site.world, &soup_site.setting.rule),
            origin: soup_site.site.point(),
        }
    }

    #[inline]
    pub fn tile(&mut self, shapes: &mut ShapeNumbers, patch: &Patch, tile: Index) -> TileGeometry {
        match self.places.get(tile.0 as usize) {
            Some(Some(place)) => self.tiles[place.get() as usize - 1],
            _ => self.add_tile(shapes, patch, tile),
        }
    }

    #[cold]
    fn add_tile(&mut self, shapes: &mut ShapeNumbers, patch: &Patch, tile: Index) -> TileGeometry {
        let tiling = patch.world().tiling();
        let geometry = tiling.tile(patch.address(tile)).expect("a patch holds real tiles");
        let TurnedShape { centre, direction, shape } = shapes.of_tile(tiling, &geometry);
        let touches_boundary = self.edges.touches(patch, tile);
        self.places.resize(patch.len(), None);
        let corner = geometry.corners()[0].relative_to(self.origin);
        let place = [corner[0] + centre[0], corner[1] + centre[1]];
        let geometry = TileGeometry { place, direction, shape, touches_boundary };
        self.tiles.push(geometry);
        self.places[tile] = NonZero::new(self.tiles.len() as u32);
        geometry
    }

    /// For tiles that are complete.
    #[inline]
    pub(super) fn learn_coronas(
        &mut self,
        shapes: &mut ShapeNumbers,
        patch: &mut Patch,
        mut tiles: impl Iterator<Item = Index>,
    ) {
        let is_new = |known: &[u32], tile: Index| known.get(tile.0 as usize).is_none_or(|&shape| shape == 0);
        while let Some(tile) = tiles.find(|&tile| is_new(&self.corona_shapes, tile)) {
            self.add_corona(shapes, patch, tile);
        }
    }

    #[inline]
    pub(super) fn coronas<const WIDTH: usize>(&self) -> &[[Index; WIDTH]] {
        debug_assert_eq!(WIDTH, self.corona_width);
        self.coronas.as_chunks().0
    }

    #[inline]
    pub(super) fn corona_shapes(&self) -> &[u32] {
        &self.corona_shapes
    }

    #[cold]
    fn add_corona(&mut self, shapes: &mut ShapeNumbers, patch: &mut Patch, tile: Index) {
        if patch.world().boundary() != Boundary::Open {
            // Only a complete tile shows whether it touches the boundary.
            patch.neighbours(tile).to_vec().into_iter().for_each(|neighbour| patch.complete(neighbour));
        }
        let own = self.tile(shapes, patch, tile);
        let seen = |&neighbour: &Index| (own.view_of(&self.tile(shapes, patch, neighbour)), neighbour);
        let mut around: SmallVec<[_; MAX_CORONA]> = patch.neighbours(tile).iter().map(seen).collect();
        around.sort_unstable();
        let description = around.iter().map(|&(view, _)| view).chain([own.view_of(&own)]).collect();
        let next = shapes.coronas.len() as u32 + 1;
        let shape = *shapes.coronas.entry(description).or_insert(next);
        // On a small torus, a tile can be a neighbour twice.
        around.dedup();
        self.coronas.resize(patch.len() * self.corona_width, Index(0));
        for (place, entry) in
            self.coronas[tile.0 as usize * self.corona_width..][..self.corona_width].iter_mut().enumerate()
        {
            *entry = around.get(place).map_or(tile, |&(_, neighbour)| neighbour);
        }
        self.corona_shapes.resize(patch.len(), 0);
        self.corona_shapes[tile] = shape;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Setting;
    use crate::object::{Cycle, Specimen};

    #[test]
    fn a_figure_of_copies_has_the_corners_and_the_form_of_the_tiles_themselves() {
        for name in Tiling::names() {
            let setting: Setting = format!("s1_{name}_60_0.35_1").parse().unwrap();
            let site = SoupSite::new(&setting, setting.site(0)).unwrap();
            let (mut patch, mut geometry) = (Patch::new(&site.world), PatchGeometry::new(&site));
            let mut shapes = ShapeNumbers::default();
            for addresses in site.region.chunks(7) {
                let (mut cycle, mut tiles) = (Cycle::default(), Vec::new());
                for &address in addresses {
                    let tile = patch.index(address);
                    cycle.push(tile, &[1]);
                    tiles.push(geometry.tile(&mut shapes, &patch, tile));
                }
                let members = Vec::from_iter(0..tiles.len() as u32);
                let (figure, interrupt) = (shapes.figure(&site.world, &tiles).unwrap(), Default::default());
                let copies = Specimen::with_figure(&patch, &cycle, &members, figure, &interrupt).unwrap();
                let exact = Specimen::new(&patch, &cycle, &members, &interrupt).unwrap();
                let [found, expected] = [&copies, &exact].map(|specimen| specimen.figure.corners().as_flattened());
                assert_eq!(found.len(), expected.len());
                assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-9), "{name}");
                assert_eq!(copies.form().unwrap(), exact.form().unwrap(), "{name}");
            }
        }
    }
}
