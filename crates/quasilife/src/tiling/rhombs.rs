//! A [multigrid]'s own tiling, with a rhomb for each crossing.

use super::multigrid::{self, Crossing, Multigrid};
use super::{
    Address, Atlas, Chunk, Geometry, Listing, Neighbourhood, Offsets, Point, Ribbons, Tile, TileKind, TileSizes,
};

pub(super) struct Rhombs<const FAMILIES: usize> {
    pub grid: Multigrid<FAMILIES>,
    pub kind_of: fn(&Crossing<FAMILIES>) -> TileKind,
    pub sizes: TileSizes,
    pub atlas: Atlas,
}

impl<const FAMILIES: usize> Rhombs<FAMILIES> {
    fn rhomb(&self, crossing: &Crossing<FAMILIES>) -> Tile {
        Tile::new(crossing.address(0), (self.kind_of)(crossing), self.grid.rhomb(crossing))
    }
}

impl<const FAMILIES: usize> Geometry for Rhombs<FAMILIES> {
    fn offsets(&self) -> Option<&Offsets> {
        Some(&self.grid.offsets)
    }

    fn ribbons(&self) -> Option<&dyn Ribbons> {
        Some(&self.grid)
    }

    fn symmetry_centre(&self, _turns: u8) -> Point {
        self.atlas.centre
    }

    fn sizes(&self) -> TileSizes {
        self.sizes
    }

    fn atlas(&self) -> Option<Atlas> {
        Some(self.atlas)
    }

    fn tile(&self, address: Address) -> Option<Tile> {
        self.grid.crossing_at(address).filter(|_| multigrid::piece(address) == 0).map(|crossing| self.rhomb(&crossing))
    }

    fn tiles_near(&self, chunk: Chunk, visit: &mut dyn FnMut(Tile)) {
        self.grid.crossings_near(chunk, 0.0, |crossing| visit(self.rhomb(&crossing)));
    }

    fn listing(&self) -> Listing {
        Listing::ForFewTiles
    }

    fn list_neighbours(&self, address: Address, neighbourhood: Neighbourhood, visit: &mut dyn FnMut(Address)) {
        self.grid.list_neighbours(address, neighbourhood, visit);
    }
}
