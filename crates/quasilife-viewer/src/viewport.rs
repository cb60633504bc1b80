//! The rectangle that the page shows.

use quasilife::{Point, World};

/// With more tiles than this in view, or with fewer pixels to a tile, only dots are shown.
const MAX_TILES: f64 = 300_000.0;
const MIN_TILE_PIXELS: f64 = 5.0;

#[derive(Clone, Copy)]
pub(super) struct Viewport {
    pub centre: Point,
    /// In pixels.
    pub size: [f64; 2],
    /// Pixels to an edge.
    pub scale: f64,
}

impl Viewport {
    pub fn new(centre: Point, size: [f64; 2], scale: f64) -> Viewport {
        Viewport { centre, size: size.map(|side| side.clamp(1.0, 16_384.0)), scale: scale.clamp(1e-12, 1000.0) }
    }

    /// This viewport, moved and scaled to hold a rectangle.
    pub fn fitted(self, middle: Point, size: [f64; 2]) -> Viewport {
        let [across, down] = [0, 1].map(|axis| [0.8, 0.72][axis] * self.size[axis] / (size[axis] + 4.0));
        Viewport::new(middle, self.size, across.min(down).min(48.0))
    }

    pub fn size_in_edges(self) -> [f64; 2] {
        self.size.map(|side| side / self.scale)
    }

    /// This viewport from further off, with one point where it was on the screen.
    pub fn zoomed_out(self, factor: f64, about: Point) -> Viewport {
        Viewport::new(
            about.moved(self.centre.relative_to(about).map(|edges| edges * factor)),
            self.size,
            self.scale / factor,
        )
    }

    /// Whether a point is in view.
    pub fn shows(self, point: Point) -> bool {
        self.is_within(point, 0.5)
    }

    /// Whether a point is in view, and not near the border.
    pub fn holds(self, point: Point) -> bool {
        self.is_within(point, 0.42)
    }

    fn is_within(self, point: Point, share: f64) -> bool {
        let offset = point.relative_to(self.centre);
        (0..2).all(|axis| offset[axis].abs() * self.scale <= share * self.size[axis])
    }

    pub fn shows_tiles(self, world: &World) -> bool {
        let tile_pixels = self.scale * self.scale / world.tiling().tiles_per_area();
        tile_pixels >= MIN_TILE_PIXELS.max(self.size[0] * self.size[1] / MAX_TILES) && self.scale >= 0.5
    }
}
