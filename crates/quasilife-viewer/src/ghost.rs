//! Where the piece in hand may go.
//!
//! No piece covers a live tile. A selection that is moved may go anywhere else, so that objects can be set against each other. A
//! piece from elsewhere also keeps off the pattern's [territory](quasilife::Simulation::territory), and its ghost keeps in sight.

use quasilife::{Address, Error, Fit, Point, Result, RunOptions, Scope};

use crate::board::{Board, Territory};
use crate::hand::{Hand, Purpose, Reorientation};

/// A ghost is looked for in the view, or if that is wider, within a square of so many tiles a side.
const MAX_SCOPE: f64 = 200.0;
/// The territory is found for so many tiles further each way, unless that holds too many live ones.
const MARGIN: f64 = 30.0;
const MAX_LIVE_TILES: usize = 30_000;
/// The view zooms out by each of these in turn, until a new piece has a ghost.
const ZOOMS: [f64; 5] = [1.0, 1.5, 2.25, 3.4, 5.0];
/// Beside a territory of more tiles, searches are slow and zooming out seldom finds room, so it is not tried.
const CROWD: usize = 5000;

/// How far a search goes.
#[derive(Clone, Copy, PartialEq)]
enum Range {
    InView,
    Anywhere,
    /// Anywhere, even in the territory.
    AnyDeadTiles,
}

impl Board {
    /// Where a ghost's middle may be.
    fn ghost_rectangle(&self, target: Point) -> (Point, [f64; 2]) {
        let (viewport, world) = (self.visible.viewport, self.timeline.run.world());
        let (size, widest) = (viewport.size_in_edges(), MAX_SCOPE * world.tiling().tile_width());
        let is_view_enough =
            viewport.shows(target) && size[0] * size[1] <= widest * widest && world.embedding().is_none();
        if is_view_enough { (viewport.centre, size) } else { (target, [widest; 2]) }
    }

    /// Whether a tile in play is off the screen or behind a panel.
    fn hides(&self, tile: Address) -> bool {
        let (viewport, tiling) = (self.visible.viewport, self.timeline.run.world().tiling());
        let is_hidden = |&corner: &Point| {
            let [x, y] = corner.relative_to(viewport.centre).map(|edges| edges * viewport.scale);
            let is_behind =
                |&[left, top, right, bottom]: &[f64; 4]| (left..right).contains(&x) && (top..bottom).contains(&y);
            !viewport.shows(corner) || self.panels.iter().any(is_behind)
        };
        tiling.tile(tile).is_some_and(|tile| tile.corners().iter().any(is_hidden))
    }

    /// Brings the territory up to date. If it changes, so may the ghost.
    fn update_territory(&mut self, options: &RunOptions) -> Result<()> {
        let Some(hand) = self.hand.as_ref().filter(|hand| hand.purpose != Purpose::Move) else { return Ok(()) };
        let (world, time) = (self.timeline.run.world(), (self.edition, self.timeline.age));
        // In an embedding the hand's points are not the board's.
        let near = if world.embedding().is_some() { self.visible.viewport.centre } else { hand.target };
        let ((middle, size), margin) = (self.ghost_rectangle(near), MARGIN * world.tiling().tile_width());
        let (known_middle, known_size) = self.territory.rectangle;
        let is_within =
            |axis: usize| 2.0 * middle.relative_to(known_middle)[axis].abs() + size[axis] + margin <= known_size[axis];
        if self.territory.time == time && (0..2).all(is_within) {
            return Ok(());
        }
        let size = size.map(|side| side + 2.0 * margin);
        let live = self.timeline.run.tiles_within(middle, size, MAX_LIVE_TILES).unwrap_or_default();
        let tiles = self.timeline.run.territory(&Vec::from_iter(live.into_iter().map(|(tile, _)| tile)), options)?;
        self.territory = Territory { time, rectangle: (middle, size), tiles };
        self.mark_ghost_stale();
        Ok(())
    }

    /// Gives the hand, if there is one, to a search for a place where it may go.
    fn search<T>(&mut self, range: Range, search: impl FnOnce(&mut Hand, Scope) -> Result<T>) -> Result<Option<T>> {
        let Some(mut hand) = self.hand.take() else { return Ok(None) };
        let (run, view_size) = (&self.timeline.run, self.visible.viewport.size_in_edges());
        let may_touch = hand.purpose == Purpose::Move || range == Range::AnyDeadTiles;
        // One who has zoomed in on a large piece does not expect to see all of it.
        let keeps_in_sight = range == Range::InView && (0..2).all(|axis| 2.0 * hand.size[axis] <= view_size[axis]);
        let is_taken = |cell| {
            let tile = run.world().crossing_of_cell(cell);
            if may_touch {
                return run.state(tile) != 0 && !self.selection.as_ref().is_some_and(|lifted| lifted.holds(tile));
            }
            run.state(tile) != 0
                || self.territory.tiles.binary_search(&tile).is_ok()
                || (keeps_in_sight && self.hides(tile))
        };
        let rectangle = (range == Range::InView).then(|| self.ghost_rectangle(hand.target));
        let found = search(&mut hand, Scope { rectangle, is_taken: Some(&is_taken) });
        self.hand = Some(hand);
        found.map(Some)
    }

    pub(super) fn update_ghost(&mut self, options: &RunOptions) -> Result<()> {
        self.update_territory(options)?;
        let view = (self.visible.viewport.centre, self.visible.viewport.size_in_edges());
        self.search(Range::InView, |hand, scope| {
            if std::mem::take(&mut hand.is_ghost_stale) {
                (hand.ghost, hand.has_no_site_in_view) = (None, false);
                hand.ghost = hand.best_fit(scope, options)?;
                hand.has_no_site_in_view = hand.ghost.is_none() && scope.rectangle == Some(view);
            }
            Ok(())
        })
        .map(drop)
    }

    /// Zooms out about a point, if that brings the whole of a ghost into sight.
    pub(super) fn zoom_out_to_ghost(&mut self, about: Point, options: &RunOptions) -> Result<()> {
        let (before, world) = (self.visible.viewport, self.timeline.run.world().clone());
        let is_wide = before.size_in_edges().iter().all(|&side| side > MAX_SCOPE * world.tiling().tile_width());
        self.update_territory(options)?;
        if is_wide || self.territory.tiles.len() > CROWD {
            return Ok(());
        }
        for factor in ZOOMS {
            let viewport = before.zoomed_out(factor, about);
            self.visible.viewport = viewport;
            self.mark_ghost_stale();
            let updated = self.update_ghost(options);
            let ghost = self.hand.as_ref().and_then(|hand| hand.ghost.as_ref());
            let is_in_sight =
                ghost.is_some_and(|fit| fit.tiles.iter().all(|&(cell, _)| !self.hides(world.crossing_of_cell(cell))));
            self.visible.viewport = before;
            updated?;
            if is_in_sight {
                if factor > 1.0 {
                    self.aim(viewport);
                }
                return Ok(());
            }
        }
        self.mark_ghost_stale();
        Ok(())
    }

    /// The page says where its panels are.
    pub(super) fn set_panels(&mut self, panels: Vec<[f64; 4]>, options: &RunOptions) -> Result<()> {
        self.panels = panels;
        self.mark_ghost_stale();
        if self.hand.as_mut().is_some_and(|hand| std::mem::take(&mut hand.awaits_panels)) {
            let target =
                self.hand.as_ref().map(|hand| hand.target).filter(|_| self.timeline.run.world().embedding().is_none());
            self.zoom_out_to_ghost(target.unwrap_or(self.visible.viewport.centre), options)?;
        }
        Ok(())
    }

    /// Takes the next way round that fits in view.
    pub(super) fn reorient_hand(&mut self, change: Reorientation, options: &RunOptions) -> Result<()> {
        self.search(Range::InView, |hand, scope| {
            let others = hand.orientations_after(change);
            for &orientation in &others {
                if let Some(fit) = hand.fit(&[orientation], scope, options)? {
                    (hand.chosen, hand.ghost, hand.is_ghost_stale) = (Some(orientation), Some(fit), false);
                    return Ok(());
                }
            }
            let reason = match change {
                Reorientation::Flip if others.is_empty() => "this tiling does not hold the piece's mirror image",
                Reorientation::Flip => "the piece's mirror image fits nowhere in view; zoom out, or try another place",
                Reorientation::Turn(_) => "the piece fits no other way round in view; zoom out, or try another place",
            };
            Err(Error::Invalid(reason.into()))
        })
        .map(drop)
    }

    /// Where the whole piece goes: to its ghost, or if it has none, beyond the view.
    pub(super) fn landing(&mut self, options: &RunOptions) -> Result<Option<Fit>> {
        self.update_ghost(options)?;
        let land = |hand: &mut Hand, scope: Scope| match &hand.ghost {
            Some(ghost) if hand.thinned.is_none() => Ok(ghost.clone()),
            Some(ghost) => hand.piece.nearest_fit(ghost.middle, &[ghost.orientation], scope, options),
            None => hand.piece.nearest_fit(hand.target, &hand.piece.orientations(), scope, options),
        };
        match self.search(Range::Anywhere, land) {
            Err(Error::Invalid(_)) if !self.timeline.run.world().is_endless() => {
                let fit = self.search(Range::AnyDeadTiles, land)?;
                self.news.tell("There is no room for it to keep clear of the other tiles, so it may not work there.");
                Ok(fit)
            }
            found => found,
        }
    }
}
