//! Generations side by side, each in a frame and over its number.

use super::film::Film;
use super::picture::Polyline;
use super::view::{Extent, View};
use super::{Picture, PictureOptions, digits};
use crate::{Pattern, Point, Result, WriteOptions};

/// More panels than this go into rows.
const MOST_COLUMNS: usize = 6;
const LONGEST_ROW: usize = 8;
/// These three are shares of a panel's longer side.
const GAP: f64 = 0.05;
const CAPTION: f64 = 0.15;
const DIGIT_HEIGHT: f64 = 0.07;
/// The usual longer side of a panel, in pixels.
const USUAL_PANEL: f64 = 360.0;

impl Picture {
    pub fn strip(pattern: &Pattern, options: &WriteOptions) -> Result<Picture> {
        let film = Film::strip(pattern, &options.frame, &options.film, &options.run)?;
        let count = film.extents.len();
        let widest = if count <= LONGEST_ROW { count } else { MOST_COLUMNS.max(count.isqrt()) };
        let rows = count.div_ceil(widest);
        let columns = count.div_ceil(rows);
        let shape = film.extents[0].size().map(|side| side / film.extents[0].longer_side());
        let pitch = [shape[0] + GAP, shape[1] + GAP + CAPTION];
        let size = [columns as f64 * pitch[0] + GAP, rows as f64 * pitch[1] + GAP];
        let sheet = Extent::centred(Point::default(), size.map(|side| side / 2.0));
        let side = options.picture.size.unwrap_or((sheet.longer_side() * USUAL_PANEL) as u32);
        let view = View::new(sheet, Some(side));

        let mut strip = Picture::plain(pattern, view, options.picture.palette);
        let look = PictureOptions { size: Some(view.scale as u32), ..options.picture.clone() };
        film.play(|number, pattern| {
            let panel = Picture::within(pattern, film.extents[number], &look)?;
            let cell = [number % columns, number / columns];
            let [left, top] = [0, 1].map(|axis| ((GAP + cell[axis] as f64 * pitch[axis]) * view.scale).round());
            let [width, height] = panel.view.pixels().map(f64::from);
            let (right, bottom) = (left + width, top + height);
            let border = vec![[left, top], [right, top], [right, bottom], [left, bottom], [left, top]];
            strip.lines.push(Polyline { points: border, colour: strip.colours.edge, width: view.scale / 240.0 });

            let label = pattern.generation().to_string();
            let size = view.scale * DIGIT_HEIGHT.min(shape[0] / digits::PITCH / label.len() as f64);
            let place = [left + width / 2.0, bottom + view.scale * (CAPTION - DIGIT_HEIGHT) * 0.7];
            let (colour, width) = (strip.colours.ink, size * digits::PEN);
            strip.lines.extend(digits::strokes(&label, place, size).map(|points| Polyline { points, colour, width }));
            strip.insets.push(([left as u32, top as u32], panel));
            Ok(())
        })?;
        Ok(strip)
    }
}
