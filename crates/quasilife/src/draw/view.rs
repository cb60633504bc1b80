//! The rectangle of the plane that a picture shows, and its place in pixels.

use crate::pattern::Body;
use crate::pattern::tree::Rectangle;
use crate::{Pattern, Point, Result, Tile};

/// A rectangle, in edges from a point near it.
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    origin: Point,
    low: [f64; 2],
    high: [f64; 2],
}

impl Extent {
    /// The least that holds these tiles; if there are none, a small one at the origin.
    pub fn of_tiles(tiles: impl IntoIterator<Item = Tile>) -> Extent {
        let mut extent = None;
        for tile in tiles {
            let extent = extent.get_or_insert(Extent { origin: tile.corners()[0], low: [0.0; 2], high: [0.0; 2] });
            for corner in tile.corners() {
                let at = corner.relative_to(extent.origin);
                extent.low = [0, 1].map(|axis| extent.low[axis].min(at[axis]));
                extent.high = [0, 1].map(|axis| extent.high[axis].max(at[axis]));
            }
        }
        extent.unwrap_or(Extent { origin: Point::default(), low: [-4.0; 2], high: [4.0; 2] })
    }

    /// The least that holds the tiles that are not dead.
    pub fn of_pattern(pattern: &Pattern) -> Result<Extent> {
        if let Body::Tree(tree) = pattern.body()
            && let Some(bounds) = tree.bounds()?
        {
            let high =
                [bounds.right.abs_diff(bounds.left), bounds.bottom.abs_diff(bounds.top)].map(|span| span as f64 + 1.0);
            return Ok(Extent { origin: Point::whole(bounds.left, bounds.top), low: [0.0; 2], high });
        }
        Ok(Extent::of_tiles(pattern.shown_tiles()?.into_iter().filter_map(|tile| pattern.world().tiling().tile(tile))))
    }

    /// The one that holds a pattern and about so many rings of tiles round it. It never goes far beyond a mesh, and
    /// shows all of one in which every tile is dead.
    pub fn around(pattern: &Pattern, rings: u32) -> Result<Extent> {
        let geometry = pattern.world().tiling().geometry();
        let extent = Extent::of_pattern(pattern)?.widened(f64::from(rings) / geometry.sizes().per_area.sqrt());
        let Some(mesh) = geometry.mesh() else { return Ok(extent) };
        let [low, high] = mesh.bounds.map(|corner| Extent::centred(Point::default().moved(corner), [0.3; 2]));
        let whole = low.joined(high);
        Ok(if pattern.population() == 0 { whole } else { extent.overlap(whole) })
    }

    pub fn centred(origin: Point, half_size: [f64; 2]) -> Extent {
        Extent { origin, low: half_size.map(|half| -half), high: half_size }
    }

    pub fn sized(middle: Point, size: [f64; 2]) -> Extent {
        Extent::centred(middle, size.map(|side| side / 2.0))
    }

    pub fn holds(self, point: Point) -> bool {
        let offset = self.offset(point);
        (0..2).all(|axis| (self.low[axis]..=self.high[axis]).contains(&offset[axis]))
    }

    /// The cells of the square grid that it touches.
    pub fn cells(self) -> Rectangle {
        let [[left, top], [right, bottom]] = [self.low, self.high].map(|corner| self.origin.moved(corner).floor());
        Rectangle { left, top, right, bottom }
    }

    /// The least that holds both.
    pub fn joined(self, other: Extent) -> Extent {
        self.combined(other, f64::min, f64::max)
    }

    /// What the two have in common.
    pub fn overlap(self, other: Extent) -> Extent {
        self.combined(other, f64::max, f64::min)
    }

    pub fn covers(self, other: Extent) -> bool {
        let both = self.joined(other);
        (both.low, both.high) == (self.low, self.high)
    }

    pub fn moved(self, by: [f64; 2]) -> Extent {
        Extent { origin: self.origin.moved(by), ..self }
    }

    fn combined(self, other: Extent, low: fn(f64, f64) -> f64, high: fn(f64, f64) -> f64) -> Extent {
        let shift = other.origin.relative_to(self.origin);
        Extent {
            origin: self.origin,
            low: [0, 1].map(|axis| low(self.low[axis], other.low[axis] + shift[axis])),
            high: [0, 1].map(|axis| high(self.high[axis], other.high[axis] + shift[axis])),
        }
    }

    pub fn longer_side(self) -> f64 {
        self.size()[0].max(self.size()[1])
    }

    /// Where a point is, in edges from the origin of this extent.
    pub fn offset(self, point: Point) -> [f64; 2] {
        point.relative_to(self.origin)
    }

    pub fn widened(self, by: f64) -> Extent {
        Extent { low: self.low.map(|low| low - by), high: self.high.map(|high| high + by), ..self }
    }

    pub fn size(self) -> [f64; 2] {
        [0, 1].map(|axis| self.high[axis] - self.low[axis])
    }

    pub fn middle(self) -> Point {
        self.origin.moved([0, 1].map(|axis| (self.low[axis] + self.high[axis]) / 2.0))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct View {
    pub extent: Extent,
    /// Pixels to an edge.
    pub scale: f64,
}

impl View {
    /// The longest side that a picture may have, in pixels.
    const MAX_SIDE: u32 = 8192;

    /// The view whose longer side has the size asked for, or else one that suits the extent.
    pub fn new(extent: Extent, size: Option<u32>) -> View {
        let longer = extent.longer_side();
        let side = size.map_or((longer * 40.0).clamp(600.0, 2000.0), |size| size.clamp(1, Self::MAX_SIDE).into());
        View { extent, scale: side / longer }
    }

    pub fn pixels(self) -> [u32; 2] {
        self.extent.size().map(|size| ((size * self.scale).round() as u32).max(1))
    }

    /// The place of a point in the picture.
    pub fn place(self, point: Point) -> [f64; 2] {
        self.place_offset(self.extent.offset(point))
    }

    /// Where a point lies in the picture, if it is so many edges from the origin of the extent.
    pub fn place_offset(self, offset: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|axis| (offset[axis] - self.extent.low[axis]) * self.scale)
    }
}
