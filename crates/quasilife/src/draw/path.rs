//! Pictures of where a pattern has been: a line, over the tiles if they are large enough to be made out.

use super::picture::Polyline;
use super::view::{Extent, View};
use super::{Picture, PictureOptions};
use crate::tiling::Shade;
use crate::{Point, Result, Trace};

/// With fewer pixels than this to an edge, tiles would only blur the line.
const MIN_SCALE: f64 = 7.0;

/// In pixels. Rasterisers fail on a point that is far outside the picture.
const MAX_OVERHANG: f64 = 1e5;
const TRAIL_WIDTH: f64 = 2.0;

impl Picture {
    /// This picture with a line through some places.
    pub fn with_trail(mut self, places: &[Point]) -> Picture {
        let points: Vec<_> = places.iter().map(|&place| self.view.place(place)).collect();
        let colour = self.colours.fill(Shade::Plain, 1, 2);
        for near in points.split(|point| point.iter().any(|at| at.abs() > MAX_OVERHANG)) {
            self.lines.push(Polyline { points: near.to_vec(), colour, width: TRAIL_WIDTH });
        }
        self
    }

    pub fn of_trace(trace: &Trace, options: &PictureOptions) -> Result<Picture> {
        let start = trace.start();
        let places = || trace.outline().iter().map(|&offset| trace.origin().moved(offset));
        let extent =
            places().fold(Extent::of_pattern(start)?, |all, place| all.joined(Extent::centred(place, [0.0; 2])));
        let extent = extent.widened(1.5 + 0.03 * extent.longer_side());
        let view = View::new(extent, options.size);
        let mut picture = if view.scale >= MIN_SCALE {
            Picture::within(start, extent, options)?
        } else {
            Picture::plain(start, view, options.palette)
        };
        let width = (0.16 * view.scale).max(extent.longer_side() * view.scale / 800.0);
        let [line, dot] = [1, 2].map(|state| picture.colours.fill(Shade::Plain, state, 4));
        picture.lines.push(Polyline { points: places().map(|place| view.place(place)).collect(), colour: line, width });
        let radius = width.max(extent.longer_side() * view.scale / 200.0);
        picture.lines.push(Polyline { points: vec![view.place(trace.origin()); 2], colour: dot, width: 2.0 * radius });
        Ok(picture)
    }
}
