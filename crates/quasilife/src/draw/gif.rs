//! An animation as a GIF that loops for ever.
//!
//! All frames share one table of colours, which has ramps for the smoothed edges. A frame holds only the pixels that
//! changed, and one in which none did makes the frame before it last longer.

use std::io::Write;

use rustc_hash::FxHashMap;
use tiny_skia::Pixmap;

use super::backdrop::Backdrop;
use super::film::Film;
use super::palette::{Colour, Colours};
use super::{Camera, Extent, Picture, PictureOptions};
use crate::tiling::Shade;
use crate::{Error, Pattern, Result, WriteOptions};

/// The usual longer side, at most, in pixels.
const USUAL_SIDE: f64 = 800.0;
/// With more pixels than this in all its frames, an animation is scaled down.
const MAX_PIXELS: f64 = 4e9;
/// The place in the table that leaves a pixel as it was.
const UNCHANGED: u8 = 255;
/// In hundredths of a second, the longest that a picture is held because nothing changes.
const LONGEST_HOLD: u16 = 200;

struct ColourTable {
    colours: Vec<Colour>,
    nearest: FxHashMap<[u8; 3], u8>,
}

impl ColourTable {
    fn new(palette: &Colours, states: usize) -> ColourTable {
        let dead = [Shade::Plain, Shade::Shaded].map(|shade| palette.fill(shade, 0, states));
        let shown = (1..2).chain((2..states).step_by(states.div_ceil(30)));
        let live = shown.map(|state| palette.fill(Shade::Plain, state as u8, states));
        let mut ramps: Vec<_> = dead.into_iter().chain([palette.background]).map(|fill| (fill, palette.edge)).collect();
        ramps.extend(live.flat_map(|fill| [(fill, palette.edge), (fill, dead[0])]));
        let levels = ((usize::from(UNCHANGED) - 1) / ramps.len()).min(8);
        let ramp =
            |(from, to): (Colour, Colour)| (0..levels).map(move |at| from.towards(to, at as f64 / levels as f64));
        let colours = ramps.into_iter().flat_map(ramp).chain([palette.edge]).collect();
        ColourTable { colours, nearest: FxHashMap::default() }
    }

    fn place(&mut self, [red, green, blue, _]: [u8; 4]) -> u8 {
        let wanted = [red, green, blue];
        *self.nearest.entry(wanted).or_insert_with(|| {
            let distance =
                |colour: Colour| (0..3).map(|i| u32::from(colour.0[i].abs_diff(wanted[i])).pow(2)).sum::<u32>();
            (0..self.colours.len()).min_by_key(|&place| distance(self.colours[place])).unwrap_or(0) as u8
        })
    }

    /// The least rectangle that turns one picture into the next. None if they are the same.
    fn difference(&mut self, before: &Pixmap, after: &Pixmap, camera: Camera) -> Option<gif::Frame<'static>> {
        let width = after.width() as usize;
        let [before, after] = [before, after].map(|pixmap| pixmap.data().as_chunks::<4>().0);
        let mut changed: Option<[usize; 4]> = None;
        for (y, (old, new)) in before.chunks(width).zip(after.chunks(width)).enumerate().filter(|(_, (a, b))| a != b) {
            let differs = |&x: &usize| old[x] != new[x];
            let (first, last) = ((0..width).find(differs).unwrap_or(0), (0..width).rfind(differs).unwrap_or(0));
            let [left, top, right, _] = changed.unwrap_or([first, y, last, y]);
            changed = Some([left.min(first), top, right.max(last), y]);
        }
        let [left, top, right, bottom] = changed?;
        // Over moving tiles, the pixels that happen to stay the same would only break up the runs that compress well.
        let is_still = camera == Camera::Fixed;
        let mut buffer = Vec::with_capacity((right - left + 1) * (bottom - top + 1));
        // Most pixels are like the one before.
        let mut last = (after[0], self.place(after[0]));
        for row in (top..=bottom).map(|y| y * width + left..y * width + right + 1) {
            buffer.extend(before[row.clone()].iter().zip(&after[row]).map(|(&old, &new)| {
                if new != last.0 {
                    last = (new, self.place(new));
                }
                if old == new && is_still { UNCHANGED } else { last.1 }
            }));
        }
        let [left, top, width, height] = [left, top, right - left + 1, bottom - top + 1].map(|number| number as u16);
        let (dispose, transparent) = (gif::DisposalMethod::Keep, Some(UNCHANGED));
        Some(gif::Frame {
            left,
            top,
            width,
            height,
            dispose,
            transparent,
            buffer: buffer.into(),
            ..gif::Frame::default()
        })
    }
}

fn failure(error: gif::EncodingError) -> Error {
    match error {
        gif::EncodingError::Io(error) => error.into(),
        other => std::io::Error::other(other).into(),
    }
}

pub(crate) fn write_gif(pattern: &Pattern, options: &WriteOptions, out: &mut dyn Write) -> Result<()> {
    let film = Film::animation(pattern, &options.frame, &options.film, &options.run)?;
    let (frames, camera) = (film.extents.len() as u32, film.camera);
    // When the camera moves, every frame holds all of its pixels.
    let least = if camera == Camera::Fixed { 480.0 } else { 360.0 };
    let usual = (film.extents[0].longer_side() / pattern.world().tiling().tile_width() * 40.0).clamp(least, USUAL_SIDE);
    let side = options.picture.size.map_or(usual, f64::from).min((MAX_PIXELS / f64::from(frames)).sqrt());
    let look = PictureOptions { size: Some(side as u32), ..options.picture.clone() };
    // Browsers slow down any frame of under two hundredths of a second.
    let delay = (options.film.milliseconds.unwrap_or((4000 / frames).clamp(60, 400)) / 10).clamp(2, 60_000) as u16;

    let interrupt = &options.run.interrupt;
    let mut backdrop = Backdrop::new(pattern, film.extents[0], &look, interrupt)?;
    let mut table = ColourTable::new(&look.palette.colours_for(pattern.rule()), pattern.rule().states());
    let mut bytes: Vec<_> = table.colours.iter().flat_map(|colour| colour.0).collect();
    bytes.resize(3 * 256, 0);
    let mut encoder = gif::Encoder::new(out, backdrop.pixmap.width() as u16, backdrop.pixmap.height() as u16, &bytes)
        .map_err(failure)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(failure)?;
    // No pixel of a picture is transparent, so all of the first frame differs from this.
    let mut shown = backdrop.pixmap.clone();
    shown.fill(tiny_skia::Color::TRANSPARENT);
    let (mut trail, mut unwritten) = (options.trail.clone(), None);
    film.play(|number, pattern| {
        if number > 0 && !trail.is_empty() && pattern.population() != 0 {
            trail.push(Extent::of_pattern(pattern)?.middle());
        }
        backdrop.move_to(film.extents[number], interrupt)?;
        let live = Picture::overlay(pattern, backdrop.extent, &look)?.with_trail(&trail);
        let next = live.drawn_on(backdrop.pixmap.clone(), interrupt)?;
        if let Some(frame) = table.difference(&shown, &next, camera) {
            if let Some(before) = unwritten.replace(gif::Frame { delay, ..frame }) {
                encoder.write_frame(&before).map_err(failure)?;
            }
        } else if let Some(held) = unwritten.as_mut().filter(|held| held.delay < LONGEST_HOLD) {
            held.delay += delay;
        }
        shown = next;
        Ok(())
    })?;
    unwritten.iter().try_for_each(|last| encoder.write_frame(last)).map_err(failure)?;
    encoder.into_inner().map(drop).map_err(failure)
}
