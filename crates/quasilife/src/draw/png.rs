//! A picture in pixels.

use std::io::Write;

use tiny_skia::{
    Color, FillRule, LineCap, LineJoin, Paint, PathBuilder, Pixmap, PixmapPaint, Shader, Stroke, Transform,
};

use super::Picture;
use super::palette::Colour;
use crate::{Interrupt, Result};

/// The rasteriser's work grows faster than the size of a path, so paths are kept short.
const POLYGONS_IN_A_PATH: usize = 64;

fn color(Colour([red, green, blue]): Colour) -> Color {
    Color::from_rgba8(red, green, blue, 255)
}

impl Picture {
    pub fn write_png(&self, interrupt: &Interrupt, out: &mut dyn Write) -> Result<()> {
        Ok(out.write_all(&self.rasterise(interrupt)?.encode_png().map_err(std::io::Error::other)?)?)
    }

    pub(super) fn rasterise(&self, interrupt: &Interrupt) -> Result<Pixmap> {
        let [width, height] = self.view.pixels();
        let mut pixmap = Pixmap::new(width, height).expect("a view is neither empty nor huge");
        pixmap.fill(color(self.colours.background));
        self.drawn_on(pixmap, interrupt)
    }

    pub(super) fn drawn_on(&self, mut pixmap: Pixmap, interrupt: &Interrupt) -> Result<Pixmap> {
        let paint = |colour| Paint { shader: Shader::SolidColor(color(colour)), ..Paint::default() };
        let stroke = Stroke { width: self.edge_width as f32, line_join: LineJoin::Round, ..Stroke::default() };
        let mut outlines = Vec::new();
        for (&(_, colour), layer) in &self.layers {
            for polygons in layer.polygons().collect::<Vec<_>>().chunks(POLYGONS_IN_A_PATH) {
                interrupt.check()?;
                let mut path = PathBuilder::new();
                for polygon in polygons {
                    path.move_to(polygon[0][0], polygon[0][1]);
                    polygon[1..].iter().for_each(|&[x, y]| path.line_to(x, y));
                    path.close();
                }
                let Some(path) = path.finish() else { continue };
                pixmap.fill_path(&path, &paint(colour), FillRule::Winding, Transform::identity(), None);
                if self.edge_width > 0.0 {
                    outlines.push(path);
                }
            }
        }
        for path in outlines {
            interrupt.check()?;
            pixmap.stroke_path(&path, &paint(self.colours.edge), &stroke, Transform::identity(), None);
        }
        for ([left, top], inset) in &self.insets {
            let (inset, paint) = (inset.rasterise(interrupt)?, PixmapPaint::default());
            pixmap.draw_pixmap(*left as i32, *top as i32, inset.as_ref(), &paint, Transform::identity(), None);
        }
        for line in &self.lines {
            let stroke = Stroke { width: line.width as f32, line_cap: LineCap::Round, ..stroke.clone() };
            for points in line.pieces() {
                interrupt.check()?;
                let mut path = PathBuilder::new();
                path.move_to(points[0][0] as f32, points[0][1] as f32);
                points[1..].iter().for_each(|&[x, y]| path.line_to(x as f32, y as f32));
                let Some(path) = path.finish() else { continue };
                pixmap.stroke_path(&path, &paint(line.colour), &stroke, Transform::identity(), None);
            }
        }
        Ok(pixmap)
    }
}
