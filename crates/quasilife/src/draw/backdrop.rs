//! The dead tiles behind an animation. When the camera moves, what is still in view is kept, and only the rest is drawn.

use tiny_skia::Pixmap;

use super::{Extent, Picture, PictureOptions, View};
use crate::{Interrupt, Pattern, Result};

pub(super) struct Backdrop<'a> {
    empty: Pattern,
    look: &'a PictureOptions,
    /// The first view. Each later one is this, moved by whole pixels.
    first: View,
    shift: [i64; 2],
    pub extent: Extent,
    pub pixmap: Pixmap,
}

impl<'a> Backdrop<'a> {
    pub fn new(
        pattern: &Pattern,
        extent: Extent,
        look: &'a PictureOptions,
        interrupt: &Interrupt,
    ) -> Result<Backdrop<'a>> {
        let empty = pattern.emptied()?;
        let pixmap = Picture::within(&empty, extent, look)?.rasterise(interrupt)?;
        Ok(Backdrop { empty, look, first: View::new(extent, look.size), shift: [0; 2], extent, pixmap })
    }

    /// Moves to within half a pixel of a rectangle of its own size.
    pub fn move_to(&mut self, wanted: Extent, interrupt: &Interrupt) -> Result<()> {
        let View { extent: first, scale } = self.first;
        let shift = wanted.middle().relative_to(first.middle()).map(|edges| (edges * scale).round() as i64);
        if shift == self.shift {
            return Ok(());
        }
        let extent = first.moved(shift.map(|pixels| pixels as f64 / scale));
        let (width, height) = (i64::from(self.pixmap.width()), i64::from(self.pixmap.height()));
        let [right, down] = [0, 1].map(|axis| shift[axis].saturating_sub(self.shift[axis]));
        if right.saturating_abs() >= width || down.saturating_abs() >= height {
            // So far from the first view, floats might not count pixels exactly.
            *self = Backdrop::new(&self.empty, wanted, self.look, interrupt)?;
            return Ok(());
        }
        let mut pixmap =
            Picture::within_except(&self.empty, extent, Some(self.extent), self.look)?.rasterise(interrupt)?;
        let kept = (width - right.abs()) as usize;
        for y in (-down).max(0)..height.min(height - down) {
            let (to, from) = (y * width + (-right).max(0), (y + down) * width + right.max(0));
            pixmap.pixels_mut()[to as usize..][..kept].copy_from_slice(&self.pixmap.pixels()[from as usize..][..kept]);
        }
        (self.shift, self.extent, self.pixmap) = (shift, extent, pixmap);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Point, World};

    #[test]
    fn a_backdrop_moves_further_than_pixels_can_be_counted() {
        let (look, interrupt) = (PictureOptions { size: Some(200), ..Default::default() }, Interrupt::default());
        let empty = Pattern::new(World::new("square".parse().unwrap()), Default::default(), []).unwrap();
        let at = |x| Extent::centred(Point::whole(x, 0), [2.0; 2]);
        let mut backdrop = Backdrop::new(&empty, at(0), &look, &interrupt).unwrap();
        backdrop.move_to(at(-1 << 58), &interrupt).unwrap();
        assert!(backdrop.extent.middle().distance_to(at(-1 << 58).middle()) < 0.07);
    }

    #[test]
    fn a_backdrop_that_has_moved_looks_like_one_that_is_drawn_afresh() {
        let (look, interrupt) = (PictureOptions { size: Some(200), ..Default::default() }, Interrupt::default());
        for tiling in ["hat", "kite-dart"] {
            let empty = Pattern::new(World::new(tiling.parse().unwrap()), Default::default(), []).unwrap();
            let at = |place| Extent::centred(Point::default().moved(place), [9.0, 7.3]);
            let mut backdrop = Backdrop::new(&empty, at([0.0; 2]), &look, &interrupt).unwrap();
            for place in [[1.3, 0.0], [0.2, -2.7], [0.2, 3.0], [500.0, 9.0], [498.1, 10.4]] {
                backdrop.move_to(at(place), &interrupt).unwrap();
                assert!(backdrop.extent.middle().distance_to(at(place).middle()) < 0.07);
                let fresh = Backdrop::new(&empty, backdrop.extent, &look, &interrupt).unwrap().pixmap;
                let differences =
                    fresh.data().iter().zip(backdrop.pixmap.data()).map(|(a, b)| usize::from(a.abs_diff(*b)));
                // The smoothing of a line depends a little on where it is cut off. One pixel's shift would add over ten times this.
                assert!(differences.sum::<usize>() < fresh.data().len() / 2, "{tiling} {place:?}");
            }
        }
    }
}
