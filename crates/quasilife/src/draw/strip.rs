//! Panels side by side, each in a frame and over a caption: the generations of a pattern, or the neighbourhood types of a tiling.

use super::film::Film;
use super::picture::Polyline;
use super::view::{Extent, View};
use super::{Picture, PictureOptions, digits};
use crate::{NeighbourhoodTypes, Pattern, Point, Result, Rule, WriteOptions};

/// More panels than this go into rows.
const MOST_COLUMNS: usize = 6;
const LONGEST_ROW: usize = 8;
/// Of more neighbourhood types than this, only the commonest are drawn.
const MOST_TYPES: usize = 120;
/// These three are shares of a panel's longer side.
const GAP: f64 = 0.05;
const CAPTION: f64 = 0.15;
const DIGIT_HEIGHT: f64 = 0.07;
/// The usual longer side of a panel, in pixels.
const USUAL_PANEL: f64 = 360.0;

/// A picture that is being filled with panels of one shape.
struct Strip {
    picture: Picture,
    columns: usize,
    /// The sides of a panel, as shares of its longer one.
    shape: [f64; 2],
    /// How each panel is drawn.
    look: PictureOptions,
}

impl Strip {
    fn new(pattern: &Pattern, count: usize, panel: Extent, options: &PictureOptions) -> Strip {
        let widest = if count <= LONGEST_ROW { count } else { MOST_COLUMNS.max(count.isqrt()) };
        let rows = count.div_ceil(widest);
        let columns = count.div_ceil(rows);
        let shape = panel.size().map(|side| side / panel.longer_side());
        let [across, down] = pitch(shape);
        let size = [columns as f64 * across + GAP, rows as f64 * down + GAP];
        let sheet = Extent::centred(Point::default(), size.map(|side| side / 2.0));
        let view = View::new(sheet, Some(options.size.unwrap_or((sheet.longer_side() * USUAL_PANEL) as u32)));
        let look = PictureOptions { size: Some(view.scale as u32), ..options.clone() };
        Strip { picture: Picture::plain(pattern, view, options.palette), columns, shape, look }
    }

    fn add(&mut self, panel: Picture, caption: &str) {
        let (strip, pitch) = (&mut self.picture, pitch(self.shape));
        let (number, scale) = (strip.insets.len(), strip.view.scale);
        let cell = [number % self.columns, number / self.columns];
        let [left, top] = [0, 1].map(|axis| ((GAP + cell[axis] as f64 * pitch[axis]) * scale).round());
        let [width, height] = panel.view.pixels().map(f64::from);
        let (right, bottom) = (left + width, top + height);
        let border = vec![[left, top], [right, top], [right, bottom], [left, bottom], [left, top]];
        strip.lines.push(Polyline { points: border, colour: strip.colours.edge, width: scale / 240.0 });

        let size = scale * DIGIT_HEIGHT.min(self.shape[0] / digits::PITCH / caption.len() as f64);
        let place = [left + width / 2.0, bottom + scale * (CAPTION - DIGIT_HEIGHT) * 0.7];
        let (colour, width) = (strip.colours.ink, size * digits::PEN);
        strip.lines.extend(digits::strokes(caption, place, size).map(|points| Polyline { points, colour, width }));
        strip.insets.push(([left as u32, top as u32], panel));
    }
}

/// From one panel to the next, across and down.
fn pitch([width, height]: [f64; 2]) -> [f64; 2] {
    [width + GAP, height + GAP + CAPTION]
}

impl Picture {
    /// Generations, each over its number.
    pub fn strip(pattern: &Pattern, options: &WriteOptions) -> Result<Picture> {
        let film = Film::strip(pattern, &options.frame, &options.film, &options.run)?;
        let mut strip = Strip::new(pattern, film.extents.len(), film.extents[0], &options.picture);
        film.play(|number, pattern| {
            strip.add(Picture::within(pattern, film.extents[number], &strip.look)?, &pattern.generation().to_string());
            Ok(())
        })?;
        Ok(strip.picture)
    }

    /// Each type as a live tile among its neighbours, over their number and its share. All are at one scale.
    pub fn of_types(found: &NeighbourhoodTypes, options: &PictureOptions) -> Result<Picture> {
        let (world, tiling) = (&found.world, found.world.tiling());
        let mut places: Vec<_> = (0..found.types.len()).collect();
        places.sort_by_key(|&place| std::cmp::Reverse(found.types[place].count));
        places.truncate(MOST_TYPES);
        places.sort_unstable();
        let examples: Vec<_> = places.iter().map(|&place| found.types[place].example).collect();
        let mut panels = world.neighbours(&examples, &crate::Interrupt::default())?;
        panels.iter_mut().zip(&examples).for_each(|(tiles, &example)| tiles.push(example));
        let extents: Vec<_> =
            panels.iter().map(|tiles| Extent::of_tiles(tiles.iter().filter_map(|&tile| tiling.tile(tile)))).collect();
        let half_side = 0.55 * extents.iter().map(|extent| extent.longer_side()).fold(0.0, f64::max);
        let square_round = |extent: Extent| Extent::centred(extent.middle(), [half_side; 2]);

        let title = format!("The neighbourhood types of the {tiling} tiling");
        let blank = Pattern::new(world.clone(), Rule::default(), [])?.with_notes(Some(&title), [""; 0]);
        let mut strip = Strip::new(&blank, places.len().max(1), square_round(Extent::of_tiles([])), options);
        for ((place, tiles), extent) in places.into_iter().zip(panels).zip(extents) {
            let own = &found.types[place];
            let panel = Picture::of_tiles_within(
                &blank.edited([(own.example, 1)])?,
                tiles.iter(),
                tiles.len(),
                square_round(extent),
                &strip.look,
            );
            strip.add(panel, &format!("{}  {:.1}%", own.neighbours, 100.0 * own.share));
        }
        Ok(strip.picture)
    }
}
