//! Picking up a piece, finding its ghost, and putting it down.

use quasilife::{Address, Error, Fit, Pattern, Piece, Point, Result, RunOptions, Scope, Simulation};

use crate::board::{Board, Selection};
use crate::editing::Undo;
use crate::hand::{Hand, Purpose, Reorientation};
use crate::viewport::Viewport;

/// The ghost of a larger piece shows about so many of its tiles.
const MAX_GHOST_TILES: usize = 2000;
/// A ghost is looked for in the view, or if that is wider, within a square of so many tiles a side.
const MAX_SCOPE: f64 = 200.0;

/// Which tiles of the flat world a piece may not cover: the live ones, other than those that it was lifted from.
fn taken_tiles<'a>(run: &'a Simulation, lifted: &'a Option<Selection>) -> impl Fn(Address) -> bool + 'a {
    |tile| {
        let tile = run.world().crossing_of_cell(tile);
        run.state(tile) != 0 && !lifted.as_ref().is_some_and(|selection| selection.holds(tile))
    }
}

impl Board {
    /// `source` is flat. With no pointer, the piece is held where it came from.
    pub(super) fn hold(&mut self, piece: Piece, source: Pattern, purpose: Purpose, pointer: Option<Point>) {
        let pointer = pointer.map_or(piece.middle(), |pointer| self.flat_point(pointer));
        let offset = if purpose == Purpose::Move { piece.middle().relative_to(pointer) } else { [0.0; 2] };
        self.label = None;
        self.hand = Some(Hand {
            thinned: piece.thinned(MAX_GHOST_TILES),
            piece,
            source,
            purpose,
            chosen: None,
            offset,
            target: pointer.moved(offset),
            ghost: None,
            is_ghost_stale: true,
        });
    }

    /// Holds a piece from elsewhere, and zooms out if the view could not show it.
    pub(super) fn take_in_hand(&mut self, piece: Piece, source: Pattern, purpose: Purpose, at: Point) -> Result<()> {
        let (tiling, viewport) = (source.world().tiling(), self.visible.viewport);
        let centres = source.tiles()?.filter_map(|(tile, _)| Some(tiling.tile(tile)?.centre()));
        let size = Point::extent(centres).map_or([0.0; 2], |(_, size)| size);
        let fitted = viewport.fitted(viewport.centre, size);
        if (0..2).any(|axis| size[axis] > viewport.size_in_edges()[axis]) {
            self.aim(fitted);
        }
        self.deselect();
        self.hold(piece, source, purpose, Some(at));
        Ok(())
    }

    /// Where a ghost may be.
    fn ghost_rectangle(&self) -> Option<(Point, [f64; 2])> {
        let (viewport, world, target) = (self.visible.viewport, self.timeline.run.world(), self.hand.as_ref()?.target);
        let (size, widest) = (viewport.size_in_edges(), MAX_SCOPE * world.tiling().tile_width());
        let is_in_view = (0..2).all(|axis| 2.0 * target.relative_to(viewport.centre)[axis].abs() <= size[axis]);
        let is_view_enough = is_in_view && size[0] * size[1] <= widest * widest && world.embedding().is_none();
        Some(if is_view_enough { (viewport.centre, size) } else { (target, [widest; 2]) })
    }

    pub(super) fn update_ghost(&mut self, options: &RunOptions) -> Result<()> {
        let (rectangle, is_taken) = (self.ghost_rectangle(), taken_tiles(&self.timeline.run, &self.selection));
        let Some(hand) = self.hand.as_mut().filter(|hand| hand.is_ghost_stale) else { return Ok(()) };
        (hand.is_ghost_stale, hand.ghost) = (false, None);
        hand.ghost = hand.best_fit(Scope { rectangle, is_taken: Some(&is_taken) }, options)?;
        Ok(())
    }

    /// Takes the next way round that fits in view.
    pub(super) fn reorient_hand(&mut self, change: Reorientation, options: &RunOptions) -> Result<()> {
        let (rectangle, is_taken) = (self.ghost_rectangle(), taken_tiles(&self.timeline.run, &self.selection));
        let Some(hand) = &mut self.hand else { return Ok(()) };
        let others = hand.orientations_after(change);
        for &orientation in &others {
            if let Some(fit) = hand.fit(&[orientation], Scope { rectangle, is_taken: Some(&is_taken) }, options)? {
                (hand.chosen, hand.ghost, hand.is_ghost_stale) = (Some(orientation), Some(fit), false);
                return Ok(());
            }
        }
        Err(Error::Invalid(
            match change {
                Reorientation::Flip if others.is_empty() => "this tiling does not hold the piece's mirror image",
                Reorientation::Flip => "the piece's mirror image fits nowhere in view; zoom out, or try another place",
                Reorientation::Turn(_) => "the piece fits no other way round in view; zoom out, or try another place",
            }
            .into(),
        ))
    }

    /// Where the whole piece goes: to its ghost, or if it has none, beyond the view.
    fn landing(&mut self, options: &RunOptions) -> Result<Option<Fit>> {
        self.update_ghost(options)?;
        let is_taken = taken_tiles(&self.timeline.run, &self.selection);
        let (Some(hand), scope) = (&mut self.hand, Scope { rectangle: None, is_taken: Some(&is_taken) }) else {
            return Ok(None);
        };
        match &hand.ghost {
            Some(ghost) if hand.thinned.is_none() => Ok(ghost.clone()),
            Some(ghost) => hand.piece.nearest_fit(ghost.middle, &[ghost.orientation], scope, options),
            None => hand.piece.nearest_fit(hand.target, &hand.piece.orientations(), scope, options),
        }
        .map(Some)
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
            // Its ghost stays until the pointer moves, so that a double click places one.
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
