//! Where a tiling holds every one of its local configurations.
//!
//! A substitution tiling is cut from tilings by ever larger *supertiles*. A disc that is small beside a supertile lies
//! within the *corona* of the one that holds its centre: that supertile and all that touch it. A corona is always cut up in
//! the same way. So supertiles that show every kind of corona show every such disc. With the default offsets the
//! supertiles have the symmetry of the tiles, and every corona occurs in one wedge near its centre.

use std::f64::consts::PI;

use super::{Address, Chunk, Point, Tiling};

/// What that argument needs to know of a tiling with its default offsets.
#[derive(Clone, Copy)]
pub(crate) struct Atlas {
    /// How many times longer the edges of one level's supertiles are than those of the level below.
    pub inflation: f64,
    /// In edges of a supertile: how far its corona is sure to reach beyond it.
    pub clearance: f64,
    /// In edges of a supertile: every kind of corona occurs round a supertile that lies wholly this near the centre.
    pub core: f64,
    /// The centre of symmetry. One mirror runs through it along x.
    pub centre: Point,
    /// How many mirrors meet there.
    pub mirrors: u32,
}

impl Atlas {
    /// The angle between two mirrors.
    pub fn wedge(&self) -> f64 {
        PI / f64::from(self.mirrors)
    }

    /// A point's distance from the centre, and its angle from the first mirror.
    pub fn polar(&self, point: Point) -> (f64, f64) {
        let [x, y] = point.relative_to(self.centre);
        (x.hypot(y), y.atan2(x))
    }

    /// Whether a point lies in the first wedge, its mirrors included.
    pub fn is_in_wedge(&self, point: Point) -> bool {
        let ([x, y], (sin, cos)) = (point.relative_to(self.centre), self.wedge().sin_cos());
        y > -1e-6 && y * cos - x * sin < 1e-6
    }

    /// The image of a point in one of the wedges, which are numbered from 0 round the centre.
    pub fn image(&self, point: Point, wedge: u32) -> Point {
        let (radius, angle) = self.polar(point);
        let within = self.wedge() - (angle.rem_euclid(2.0 * self.wedge()) - self.wedge()).abs();
        let angle =
            f64::from(wedge + wedge % 2) * self.wedge() + if wedge.is_multiple_of(2) { within } else { -within };
        self.centre.moved([radius * angle.cos(), radius * angle.sin()])
    }

    /// Tiles, in order of address, whose surroundings to a radius include a congruent copy of those of any tile at all.
    pub fn representatives(&self, tiling: &Tiling, radius: f64) -> Vec<Address> {
        let mut supertile = self.inflation;
        while supertile * self.clearance < radius {
            supertile *= self.inflation;
        }
        let reach = supertile * self.core;
        let half_size = [reach / 2.0, reach * self.wedge().sin() / 2.0];
        let mut tiles = Vec::new();
        for chunk in Chunk::covering(self.centre.moved(half_size), half_size.map(|half| half + 1.0)) {
            tiling.tiles_in(chunk, |tile, centre| {
                if self.is_in_wedge(centre) && self.polar(centre).0 <= reach {
                    tiles.push(tile.address());
                }
            });
        }
        tiles.sort_unstable();
        tiles
    }
}
