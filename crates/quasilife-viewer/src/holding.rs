//! Picking up a piece, and putting it down.

use quasilife::{Pattern, Piece, Point, Result, RunOptions};

use crate::board::Board;
use crate::editing::Undo;
use crate::hand::{Hand, Purpose};
use crate::viewport::Viewport;

/// The ghost of a larger piece shows about so many of its tiles.
const MAX_GHOST_TILES: usize = 2000;

impl Board {
    /// `source` is flat. With no pointer, the piece is held where it came from.
    pub(super) fn hold(
        &mut self,
        piece: Piece,
        source: Pattern,
        purpose: Purpose,
        pointer: Option<Point>,
    ) -> &mut Hand {
        let pointer = pointer.map_or(piece.middle(), |pointer| self.flat_point(pointer));
        let offset = if purpose == Purpose::Move { piece.middle().relative_to(pointer) } else { [0.0; 2] };
        self.label = None;
        self.hand.insert(Hand {
            thinned: piece.thinned(MAX_GHOST_TILES),
            piece,
            source,
            purpose,
            chosen: None,
            offset,
            target: pointer.moved(offset),
            ghost: None,
            is_ghost_stale: true,
            has_no_site_in_view: false,
            size: [0.0; 2],
            awaits_panels: false,
        })
    }

    /// Holds a piece from elsewhere, and zooms out if the view could not show it.
    pub(super) fn take_in_hand(
        &mut self,
        piece: Piece,
        source: Pattern,
        purpose: Purpose,
        at: Point,
        options: &RunOptions,
    ) -> Result<()> {
        let centres = source.tiles()?.filter_map(|(tile, _)| Some(source.world().tiling().tile(tile)?.centre()));
        let size = Point::extent(centres).map_or([0.0; 2], |(_, size)| size);
        self.deselect();
        let hand = self.hold(piece, source, purpose, Some(at));
        (hand.size, hand.awaits_panels) = (size, true);
        let viewport = self.visible.viewport;
        let factor = viewport.scale / viewport.fitted(viewport.centre, size).scale;
        if (0..2).any(|axis| size[axis] > viewport.size_in_edges()[axis]) {
            self.aim(viewport.zoomed_out(factor, at));
        }
        self.zoom_out_to_ghost(at, options)
    }

    /// Says whether that changed anything. If the piece goes beyond the view, the view follows.
    pub(super) fn put_down(&mut self, options: &RunOptions) -> Result<bool> {
        let (Some(fit), Some(hand)) = (self.landing(options)?, self.hand.take()) else { return Ok(false) };
        let (world, was_empty) = (self.timeline.run.world().clone(), self.timeline.run.population() == 0);
        let placed: Vec<_> = fit.tiles.iter().map(|&(tile, state)| (world.crossing_of_cell(tile), state)).collect();
        let lifted = self.selection.iter().flat_map(|selection| &selection.tiles).map(|&tile| (tile, 0));
        let has_changed = self.change(lifted.chain(placed.iter().copied()).collect(), Undo::NewStep)?;
        if was_empty {
            self.timeline.run.set_notes(Some(&hand.source));
        }
        if let Some(first) = world.tiling().tile(placed[0].0).filter(|_| hand.ghost.is_none()) {
            self.aim(Viewport { centre: first.centre(), ..self.visible.viewport });
            self.news.offer_undo("It fitted nowhere in view, so the view has gone to the nearest site where it does.");
        }
        match hand.purpose {
            Purpose::Paste => {}
            Purpose::Stamp => self.hand = Some(hand),
            Purpose::Move => self.select(placed.iter().map(|&(tile, _)| tile).collect()),
        }
        Ok(has_changed)
    }

    /// Puts the piece down at a point, or else where its ghost is.
    pub(super) fn place(&mut self, at: Option<Point>, options: &RunOptions) -> Result<()> {
        if let Some(at) = at {
            self.move_hand(at);
        }
        let is_moving = self.selection.is_some() && self.hand.is_some();
        if !self.put_down(options)? && is_moving {
            self.news.tell("The nearest site where it fits is where it was. Drag further, or zoom out.");
        }
        Ok(())
    }
}
