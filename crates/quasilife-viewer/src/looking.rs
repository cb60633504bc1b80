//! Where the page looks, and what is under its pointer.

use quasilife::{Address, Point, Result};

use crate::Board;
use crate::order::Spot;
use crate::viewport::Viewport;

/// An empty board shows about so many tiles across.
const EMPTY_WIDTH: f64 = 20.0;

impl Board {
    /// Until the page has been told of an aim, it speaks of the view before it.
    pub(super) fn look(&mut self, viewport: Viewport) {
        let aimed = Viewport { size: viewport.size, ..self.visible.viewport };
        self.visible.viewport = if self.is_aimed { aimed } else { viewport };
        self.mark_ghost_stale();
    }

    pub(super) fn aim(&mut self, viewport: Viewport) {
        self.visible.viewport = viewport;
        self.is_aimed = true;
        self.mark_ghost_stale();
    }

    /// Looks at the whole pattern. If there is none, it looks at the whole of a mesh, or else at the origin.
    pub(super) fn fit(&mut self) {
        let mesh = self.timeline.run.world().tiling().mesh_bounds().map(|[low, high]| {
            let middle = Point::default().moved([0, 1].map(|axis| low[axis].midpoint(high[axis])));
            (middle, [0, 1].map(|axis| high[axis] - low[axis]))
        });
        let some_tiles = [EMPTY_WIDTH * self.timeline.run.world().tiling().tile_width(); 2];
        let (middle, size) = self.timeline.run.extent().or(mesh).unwrap_or((Point::default(), some_tiles));
        self.aim(self.visible.viewport.fitted(Spot::of(middle).point(), size));
    }

    /// The tile in play whose state is shown at a place.
    pub(super) fn tile_in_play_at(&mut self, at: Option<Spot>) -> Option<Address> {
        let tile = self.visible.sheets.tile_at(at.filter(|_| self.visible.shows_tiles())?.point())?;
        let world = &self.visible.sheets.world;
        Some(world.tile_in_play(tile)).filter(|&tile| world.contains(tile))
    }

    pub(super) fn point_at(&mut self, at: Option<Spot>) -> Result<()> {
        if let Some(at) = at {
            self.move_hand(at.point());
        }
        match (self.tile_in_play_at(at), &self.neighbours) {
            (None, _) => self.neighbours = None,
            (Some(tile), Some((known, _))) if tile == *known => {}
            (Some(tile), _) => self.neighbours = Some((tile, self.timeline.run.world().neighbours(&[tile])?.concat())),
        }
        Ok(())
    }
}
