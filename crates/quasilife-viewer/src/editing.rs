//! The orders that change the pattern. Each either fails and changes nothing, or can be undone.

use std::collections::BTreeMap;

use quasilife::{
    Address, Catalogue, Error, Pattern, Point, ReadOptions, Region, Result, Rule, RunOptions, Simulation, Soup, Tiling,
    World,
};

use crate::board::{Board, Stroke};
use crate::history::SavedView;
use crate::order::Spot;
use crate::scene::Scene;
use crate::timeline::{Timeline, check_size};
use crate::viewport::Viewport;
use crate::visible::VisibleSheets;

const MAX_SOUP_TILES: f64 = 200_000.0;
const USUAL_DENSITY: f64 = 0.35;

/// How a change is undone.
pub(super) enum Undo {
    /// By itself.
    NewStep,
    /// Together with the one before.
    SameStep,
}

/// A disc of random tiles in the middle of a view. Many tables do nothing to state 1 alone, so half of the live tiles are in any
/// state of the rule.
fn soup(world: &World, rule: &Rule, viewport: Viewport, density: f64, seed: u64) -> Result<Vec<(Address, u8)>> {
    let radius = 0.35 * viewport.size[0].min(viewport.size[1]) / viewport.scale;
    let tiles = std::f64::consts::PI * radius * radius * world.tiling().tiles_per_area();
    let region = Region::nearest(tiles.clamp(30.0, MAX_SOUP_TILES) as u64)?;
    let addresses = region.addresses(world.tiling(), Spot::of(viewport.centre).site());
    let mut random = fastrand::Rng::with_seed(seed);
    let mut state = || match random.f64() {
        chance if chance >= density => 0,
        chance if chance >= density / 2.0 => 1,
        _ => random.usize(1..rule.states()) as u8,
    };
    Ok(addresses.into_iter().filter(|&tile| world.contains(tile)).map(|tile| (tile, state())).collect())
}

impl Board {
    /// Takes up another timeline.
    pub(super) fn switch_to(&mut self, timeline: Timeline) {
        if *timeline.run.world() != self.visible.sheets.world {
            self.visible = VisibleSheets::new(timeline.run.world(), self.visible.viewport);
            self.neighbours = None;
        }
        if (timeline.run.world(), timeline.run.rule()) != (self.timeline.run.world(), self.timeline.run.rule()) {
            self.hand = None;
        }
        self.note_edit();
        self.label = None;
        self.timeline = timeline;
    }

    fn note_edit(&mut self) {
        self.deselect();
        self.goal = None;
        self.backups.lacks_start = true;
        self.edition += 1;
    }

    /// `view` is where Undo should look, if the view is about to move.
    fn replace(&mut self, pattern: Pattern, view: Option<SavedView>) -> Result<()> {
        let (timeline, before) = (Timeline::new(pattern)?, self.timeline.saved()?);
        self.history.record(before, view);
        self.switch_to(timeline);
        Ok(())
    }

    /// Replaces the pattern with one that may be anywhere, and looks at it.
    pub(super) fn show(&mut self, pattern: Pattern) -> Result<()> {
        check_size(&pattern)?;
        self.replace(pattern, Some(self.saved_view()))?;
        self.hand = None;
        self.clock.pause();
        (self.is_following, self.shows_trail, self.may_follow) = (false, false, true);
        self.fit();
        Ok(())
    }

    /// Puts some tiles in new states, and says whether any has changed. Of a tile that comes twice, the
    /// later state counts.
    pub(super) fn change(&mut self, changes: Vec<(Address, u8)>, undo: Undo) -> Result<bool> {
        let (run, mut changes) = (&self.timeline.run, Vec::from_iter(BTreeMap::from_iter(changes)));
        changes.retain(|&(tile, state)| run.world().contains(tile) && run.state(tile) != state);
        if changes.is_empty() {
            return Ok(false);
        }
        let before = match undo {
            Undo::NewStep => Some(self.timeline.saved()?),
            Undo::SameStep => None,
        };
        self.update_label()?;
        self.timeline.edit(&changes)?;
        if let Some(before) = before {
            self.history.record(before, None);
        }
        if has_notes_of_ours(self.timeline.run.heading()) {
            self.timeline.run.set_notes(None);
        }
        self.note_edit();
        // The view would chase the mean of the old tiles and the new, from under the pointer.
        self.is_following = false;
        if let Some(label) = &mut self.label {
            label.age = 0;
        }
        Ok(true)
    }

    pub(super) fn press(&mut self, at: Point, state: u8, radius: f64) -> Result<()> {
        if !self.visible.shows_tiles() {
            return Err(Error::Invalid("zoom in until tiles can be seen, to draw".into()));
        }
        let (tile, run) = (self.visible.sheets.tile_at(at), &self.timeline.run);
        let erases = radius == 0.0 && tile.is_some_and(|tile| run.state(run.world().tile_in_play(tile)) == state);
        self.stroke = Some(Stroke { at, state: if erases { 0 } else { state }, radius, has_changed: false });
        self.drag(at)
    }

    pub(super) fn drag(&mut self, to: Point) -> Result<()> {
        let Some(Stroke { at, state, radius, has_changed }) = self.stroke.take() else { return Ok(()) };
        let tiles = self.visible.sheets.tiles_along([at, to], radius);
        let changes = tiles.into_iter().map(|tile| (self.visible.sheets.world.tile_in_play(tile), state)).collect();
        let undo = if has_changed { Undo::SameStep } else { Undo::NewStep };
        let has_changed = self.change(changes, undo)? || has_changed;
        self.stroke = Some(Stroke { at: to, state, radius, has_changed });
        Ok(())
    }

    pub(super) fn clear(&mut self) -> Result<()> {
        let run = &self.timeline.run;
        self.replace(Pattern::new(run.world().clone(), run.rule().clone(), [])?, None)?;
        self.clock.pause();
        (self.is_following, self.shows_trail, self.may_follow) = (false, false, true);
        Ok(())
    }

    /// A soup is a new experiment, so generations are counted afresh and the old notes go.
    pub(super) fn drop_soup(&mut self, density: f64, seed: u64) -> Result<()> {
        let tiles = soup(self.timeline.run.world(), self.timeline.run.rule(), self.visible.viewport, density, seed)?;
        if tiles.is_empty() {
            return Err(Error::Invalid("the middle of the view is outside the boundary, so a soup has no room".into()));
        }
        let pattern = self.timeline.run.pattern()?.edited(tiles)?;
        self.replace(pattern.with_generation(0.into()).with_notes(None, [""; 0]), None)
    }

    /// A pattern of the square grid goes into an embedding and out again. No other means anything on another tiling, so a
    /// soup takes its place.
    pub(super) fn set_tiling(&mut self, name: &str, embedded: bool, seed: u64) -> Result<()> {
        let tiling: Tiling = name.parse()?;
        let now = self.timeline.run.pattern()?.projected()?;
        let flat = if embedded { Tiling::square() } else { tiling.clone() };
        let world = World::new(flat).with_neighbourhood(now.world().neighbourhood());
        let is_carried = [now.world(), &world].iter().all(|world| world.tiling().is_square());
        // Tiles keep about their size on the screen.
        let Viewport { centre, size, scale } = self.visible.viewport;
        let scale = scale * now.world().tiling().tile_width() / tiling.tile_width();
        let view = if embedded {
            Viewport::new(Point::default(), size, 2.5 * scale)
        } else {
            Viewport::new(centre, size, scale)
        };
        let is_lost = !is_carried && now.population() != 0;
        let keeps_rule = Pattern::new(world.clone(), now.rule().clone(), []).is_ok();
        let next = if is_carried {
            as_altered(now)
        } else {
            let (world, rule) = if keeps_rule {
                (world, now.rule().clone())
            } else {
                (World::new(world.tiling().clone()), Rule::default())
            };
            let tiles = if is_lost { soup(&world, &rule, view, USUAL_DENSITY, seed)? } else { Vec::new() };
            Pattern::new(world, rule, tiles)?
        };
        let next = if embedded { next.embedded(tiling, None)? } else { next };
        check_size(&next)?;
        self.replace(next, Some(self.saved_view()))?;
        if !keeps_rule {
            self.news.offer_undo("The rule has no meaning on this tiling, so here is Life.");
        } else if is_lost {
            self.news.offer_undo("The pattern has no place on this tiling, so here is a soup.");
        }
        if is_carried || embedded {
            self.fit();
        } else if view.scale != self.visible.viewport.scale {
            self.aim(view);
        }
        Ok(())
    }

    pub(super) fn set_neighbourhood(&mut self, name: &str) -> Result<()> {
        let mut imposed = ReadOptions::default();
        imposed.neighbourhood = Some(name.parse()?);
        self.alter(imposed.imposed_on(self.timeline.run.pattern()?)?)
    }

    /// Tiles in states that the rule lacks die.
    pub(super) fn set_rule(&mut self, rule: Rule) -> Result<()> {
        let mut now = self.timeline.run.pattern()?;
        if rule == *now.rule() {
            return Ok(());
        }
        let before = now.population();
        if rule.states() < now.rule().states() {
            let lost = now.tiles()?.filter(|&(_, state)| usize::from(state) >= rule.states());
            now = now.edited(lost.map(|(tile, _)| (tile, 0)))?;
        }
        self.alter(now.with_rule(rule)?)?;
        if self.timeline.run.population() != before {
            self.news.offer_undo("This rule has fewer states, and the tiles in the others have died.");
        }
        Ok(())
    }

    /// Replaces the pattern with the same tiles under another rule or neighbourhood.
    fn alter(&mut self, pattern: Pattern) -> Result<()> {
        if !Simulation::goes_tile_by_tile(self.timeline.run.heading()) {
            // It may now have to be run tile by tile.
            check_size(&pattern)?;
        }
        self.replace(as_altered(pattern), None)
    }

    /// Goes back to the last edit. The run may have been long, so this can be undone.
    pub(super) fn reset(&mut self, options: &RunOptions) -> Result<()> {
        let before = self.timeline.saved()?;
        self.seek(0, options)?;
        if before.age > 0 {
            self.history.record(before, None);
        }
        Ok(())
    }
}

/// Whether a pattern's name or comments say that it is a soup, a scene or a known object. After an edit it is not.
pub(super) fn has_notes_of_ours(pattern: &Pattern) -> bool {
    let own = [pattern.world().tiling().clone()];
    let is_ours = |name: &str| {
        Soup::parse_on(name, &own).is_ok() || (pattern.comments().is_empty() && Catalogue::shipped().has(name))
    };
    pattern.name().is_some_and(is_ours) || Scene::has_captioned(pattern)
}

fn as_altered(pattern: Pattern) -> Pattern {
    if has_notes_of_ours(&pattern) { pattern.with_notes(None, [""; 0]) } else { pattern }
}
