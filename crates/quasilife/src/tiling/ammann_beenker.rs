//! The Ammann–Beenker tiling by squares and 45° rhombs: the multigrid with e_j = (cos πj/4, sin πj/4) for j from 0 to 3.
//!
//! Any offsets will do. Three lines could meet only where a rational number equalled a multiple of √2, and so where
//! an offset was whole.

use super::multigrid::{self, Crossing, Multigrid, Surd};
use super::point::UNIT;
use super::{Address, Atlas, Chunk, Geometry, Listing, Neighbourhood, Offsets, Point, Ribbons, Tile, TileKind};
use crate::Result;

/// Rounded to the nearest 2^-70.
const COS_45: i128 = 834_804_340_821_298_061_590;
const BASIS: [Point; 4] =
    [Point { x: UNIT, y: 0 }, Point { x: COS_45, y: COS_45 }, Point { x: 0, y: UNIT }, Point { x: -COS_45, y: COS_45 }];

pub(super) struct AmmannBeenker(Multigrid<4>);

impl AmmannBeenker {
    /// The default offsets, all 1/2, give the tiling with eight-fold symmetry.
    pub fn new(offsets: Option<&Offsets>) -> Result<AmmannBeenker> {
        let offsets = offsets.unwrap_or(&Offsets { numerators: vec![1], denominator: 2 }).for_families(4)?;
        Ok(AmmannBeenker(Multigrid::new(BASIS, Surd::new(2), offsets)))
    }

    fn rhomb(&self, crossing: &Crossing<4>) -> Tile {
        let kind = if crossing.families[0] + 2 == crossing.families[1] { TileKind::Square } else { TileKind::Rhomb };
        Tile::new(crossing.address(0), kind, self.0.rhomb(crossing))
    }
}

impl Geometry for AmmannBeenker {
    fn offsets(&self) -> Option<&Offsets> {
        Some(&self.0.offsets)
    }

    fn ribbons(&self) -> Option<&dyn Ribbons> {
        Some(&self.0)
    }

    /// Offsets that are halves of odd numbers all give one tiling, moved by this.
    fn symmetry_centre(&self, _turns: u8) -> Point {
        let Offsets { numerators, denominator } = &self.0.offsets;
        let ceilings = numerators.iter().map(|numerator| numerator.div_euclid(*denominator) + 1);
        BASIS.into_iter().zip(ceilings).fold(Point::default(), |sum, (vector, ceiling)| sum + vector * ceiling)
    }

    fn max_neighbours(&self) -> usize {
        12
    }

    fn tile_radius(&self) -> f64 {
        0.93
    }

    fn tiles_per_area(&self) -> f64 {
        1.207
    }

    fn atlas(&self) -> Option<Atlas> {
        let centre = self.symmetry_centre(8);
        Some(Atlas { inflation: 1.0 + std::f64::consts::SQRT_2, clearance: 0.707, core: 21.7, centre, mirrors: 8 })
    }

    fn tile(&self, address: Address) -> Option<Tile> {
        self.0.crossing_at(address).filter(|_| multigrid::piece(address) == 0).map(|crossing| self.rhomb(&crossing))
    }

    fn tiles_near(&self, chunk: Chunk, visit: &mut dyn FnMut(Tile)) {
        self.0.crossings_near(chunk, 0.0, |crossing| visit(self.rhomb(&crossing)));
    }

    fn listing(&self) -> Listing {
        Listing::ForFewTiles
    }

    fn list_neighbours(&self, address: Address, neighbourhood: Neighbourhood, visit: &mut dyn FnMut(Address)) {
        self.0.list_neighbours(address, neighbourhood, visit);
    }
}
