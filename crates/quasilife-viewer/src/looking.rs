//! Where the page looks, and what is under its pointer.

use quasilife::{Address, NearbyObject, Point, Result, RunOptions, Simulation, Tiling};

use crate::board::Board;
use crate::label::{Card, Label};
use crate::order::Spot;
use crate::timeline::SMALL;
use crate::viewport::Viewport;

/// An empty board shows about so many tiles across.
const EMPTY_WIDTH: f64 = 20.0;
/// A pattern that has gone so many tiles is travelling. An oscillator only sways.
const LEAST_TRAVEL: f64 = 3.0;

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

    pub(super) fn follow(&mut self, camera: bool, trail: bool) {
        self.may_follow &= camera || !self.is_following;
        (self.is_following, self.shows_trail) = (camera, trail);
    }

    /// Whether the user is watching a small pattern play, and the view may go after it.
    pub(super) fn is_watching(&mut self) -> bool {
        let (run, is_free) = (&mut self.timeline.run, self.may_follow && !self.is_following && self.hand.is_none());
        is_free
            && self.clock.is_playing()
            && run.population() <= SMALL.into()
            && run.place().is_some_and(|place| self.visible.viewport.shows(place))
    }

    /// Starts to follow a pattern that is flying out of view in one piece.
    pub(super) fn follow_if_leaving(&mut self) {
        let (viewport, width) = (self.visible.viewport, self.timeline.run.world().tiling().tile_width());
        let Some(place) = self.timeline.run.place().filter(|&place| !viewport.holds(place)) else { return };
        let has_travelled =
            self.timeline.trail().next().is_some_and(|first| first.distance_to(place) > LEAST_TRAVEL * width);
        let is_compact = self.timeline.run.extent().is_some_and(|(_, size)| size[0].max(size[1]) < EMPTY_WIDTH * width);
        if has_travelled && is_compact {
            (self.is_following, self.shows_trail) = (true, true);
            let scale = viewport.scale.min(viewport.fitted(place, [EMPTY_WIDTH * width; 2]).scale);
            self.aim(Viewport { centre: place, scale, ..viewport });
            self.news.tell("It was leaving the view, so Follow is on.");
        }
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
            (Some(tile), _) => {
                self.neighbours =
                    Some((tile, self.timeline.run.world().neighbours(&[tile], &self.options.interrupt)?.concat()))
            }
        }
        Ok(())
    }

    /// The point of the flat world that is shown at a point of the board.
    pub(super) fn flat_point(&mut self, point: Point) -> Point {
        let world = self.timeline.run.world();
        let tile = world.embedding().and_then(|_| self.visible.sheets.tile_at(point));
        let cell = tile.and_then(|tile| Tiling::square().tile(world.cell_shown_by(tile)?));
        cell.map_or(point, |cell| cell.centre())
    }

    pub(super) fn move_hand(&mut self, pointer: Point) {
        let pointer = self.hand.is_some().then(|| self.flat_point(pointer));
        if let Some((hand, pointer)) = self.hand.as_mut().zip(pointer) {
            let (viewport, target) = (self.visible.viewport, pointer.moved(hand.offset));
            // A search that has failed in the whole view would only fail again.
            let is_hopeless = hand.has_no_site_in_view && viewport.shows(target);
            hand.is_ghost_stale |= hand.target != target && !is_hopeless;
            hand.target = target;
        }
    }

    pub(super) fn identify(&mut self, at: Option<Spot>, options: &RunOptions) -> Result<()> {
        self.label = None;
        let Some(tile) = self.tile_in_play_at(at) else { return Ok(()) };
        match self.timeline.run.object_near(tile, options)? {
            Some(NearbyObject { identity, alone, tiles, .. }) => {
                let (card, alone) = (Card::of(identity), Simulation::new(&alone)?);
                self.label = Some(Label { card, alone, age: self.timeline.age, home: tiles });
            }
            None if self.timeline.run.state(tile) != 0 => {
                self.news.tell("That is neither a settled object nor a glider, or it touches the edge of its world.");
            }
            None => {}
        }
        Ok(())
    }

    pub(super) fn update_label(&mut self) -> Result<()> {
        let Some(mut label) = self.label.take() else { return Ok(()) };
        if label.is_still_on(&self.timeline.run, self.timeline.age, &self.options)? {
            self.label = Some(label);
        }
        Ok(())
    }
}
