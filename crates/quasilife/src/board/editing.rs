//! The orders that change the pattern. Each either fails and changes nothing, or can be undone.

use std::path::Path;
use std::time::{Duration, Instant};

use super::order::Spot;
use super::run::extent;
use super::scene::{Scene, Shot};
use super::sight::{Sight, Viewport};
use super::timeline::Timeline;
use super::{Board, spotting};
use crate::error::invalid;
use crate::pattern::check_tile;
use crate::{Address, Catalogue, Pattern, Point, ReadOptions, Region, Result, Rule, Soup, Tiling, World};

const MAX_SOUP_TILES: f64 = 200_000.0;
const USUAL_DENSITY: f64 = 0.35;
/// A scene's first generation is shown for so long.
const CURTAIN: Duration = Duration::from_millis(500);

/// The pointer's way from a press to a lift. Time stands still meanwhile.
pub(super) struct Stroke {
    at: Point,
    state: u8,
    radius: f64,
    has_changed: bool,
}

/// A disc of random tiles in the middle of a view.
fn soup(world: &World, viewport: Viewport, density: f64, seed: u64) -> Result<Vec<(Address, u8)>> {
    let radius = 0.35 * viewport.size[0].min(viewport.size[1]) / viewport.scale;
    let tiles = std::f64::consts::PI * radius * radius * world.tiling().geometry().tiles_per_area();
    let region = Region::nearest(tiles.clamp(30.0, MAX_SOUP_TILES) as u64)?;
    let addresses = region.addresses(world.tiling(), Spot::of(viewport.centre).site());
    let state = |rank: u64| {
        // SplitMix64.
        let mut bits = seed.wrapping_add(rank.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        u8::from(((bits ^ bits >> 31) as f64) < density * u64::MAX as f64)
    };
    Ok(addresses.into_iter().filter(|&tile| world.contains(tile)).zip((1..).map(state)).collect())
}

impl Board {
    /// Takes up another timeline, and gives the old one.
    pub(super) fn switch_to(&mut self, timeline: Timeline) -> Timeline {
        if *timeline.run.world() != self.sight.ground.world {
            self.sight = Sight::new(timeline.run.world(), self.sight.viewport);
            self.neighbours = None;
        }
        self.note_edit();
        std::mem::replace(&mut self.timeline, timeline)
    }

    fn note_edit(&mut self) {
        (self.sighting, self.is_kept) = (None, false);
        self.edition += 1;
    }

    fn replace(&mut self, pattern: Pattern) -> Result<()> {
        let (timeline, before) = (Timeline::new(pattern)?, self.timeline.moment()?);
        self.history.record(before);
        self.switch_to(timeline);
        Ok(())
    }

    /// Replaces the pattern with one that may be anywhere, and looks at it.
    pub(super) fn show(&mut self, pattern: Pattern) -> Result<()> {
        self.replace(pattern)?;
        self.clock.pause();
        (self.is_following, self.shows_trail) = (false, false);
        self.fit();
        Ok(())
    }

    /// Makes those of some changes that change anything, and says whether there were any.
    fn change(&mut self, mut changes: Vec<(Address, u8)>, is_recorded: bool) -> Result<bool> {
        let run = &self.timeline.run;
        changes.retain(|&(tile, state)| run.world().contains(tile) && run.state(tile) != state);
        changes.iter().try_for_each(|&(tile, state)| check_tile(run.world(), run.rule(), tile, state))?;
        if changes.is_empty() {
            return Ok(false);
        }
        let before = (!is_recorded).then(|| self.timeline.moment()).transpose()?;
        self.timeline.edit(&changes)?;
        before.into_iter().for_each(|before| self.history.record(before));
        if is_named_as_soup(self.timeline.run.heading()) {
            self.timeline.run.forget_name();
        }
        self.note_edit();
        Ok(true)
    }

    pub(super) fn press(&mut self, at: Point, state: u8, radius: f64) -> Result<()> {
        if !self.sight.shows_tiles() {
            return Err(invalid!("zoom in until tiles can be seen, to draw"));
        }
        let (tile, run) = (self.sight.ground.tile_at(at), &self.timeline.run);
        let erases = radius == 0.0 && tile.is_some_and(|tile| run.state(run.world().player(tile)) == state);
        self.stroke = Some(Stroke { at, state: if erases { 0 } else { state }, radius, has_changed: false });
        self.drag(at)
    }

    pub(super) fn drag(&mut self, to: Point) -> Result<()> {
        let Some(Stroke { at, state, radius, has_changed }) = self.stroke.take() else { return Ok(()) };
        let tiles = self.sight.ground.tiles_along([at, to], radius);
        let changes = tiles.into_iter().map(|tile| (self.sight.ground.world.player(tile), state)).collect();
        let has_changed = self.change(changes, has_changed)? || has_changed;
        self.stroke = Some(Stroke { at: to, state, radius, has_changed });
        Ok(())
    }

    pub(super) fn undo(&mut self) -> Result<()> {
        let Some(moment) = self.history.past.last() else { return Ok(()) };
        let (timeline, present) = (Timeline::resume(moment)?, self.timeline.moment()?);
        self.history.past.pop();
        self.history.future.push(present);
        self.return_to(timeline);
        Ok(())
    }

    pub(super) fn redo(&mut self) -> Result<()> {
        let Some(moment) = self.history.future.last() else { return Ok(()) };
        let (timeline, present) = (Timeline::resume(moment)?, self.timeline.moment()?);
        self.history.future.pop();
        self.history.past.push(present);
        self.return_to(timeline);
        Ok(())
    }

    /// If what comes back is wholly out of view, the view goes to it.
    fn return_to(&mut self, timeline: Timeline) {
        self.switch_to(timeline);
        self.clock.pause();
        let Viewport { centre, size, scale } = self.sight.viewport;
        let is_hidden = |(middle, extent): (Point, [f64; 2])| {
            (0..2).any(|axis| 2.0 * middle.relative_to(centre)[axis].abs() > extent[axis] + size[axis] / scale)
        };
        if self.timeline.run.extent().is_some_and(is_hidden) {
            self.fit();
        }
    }

    pub(super) fn clear(&mut self) -> Result<()> {
        let run = &self.timeline.run;
        self.replace(Pattern::new(run.world().clone(), run.rule().clone(), [])?)?;
        self.clock.pause();
        (self.is_following, self.shows_trail) = (false, false);
        Ok(())
    }

    pub(super) fn drop_soup(&mut self, density: f64, seed: u64) -> Result<()> {
        self.change(soup(self.timeline.run.world(), self.sight.viewport, density, seed)?, false).map(drop)
    }

    /// A pattern of the square grid goes into an embedding and out again. No other means anything on another tiling, so a
    /// soup takes its place.
    pub(super) fn set_tiling(&mut self, name: &str, embedded: bool, seed: u64) -> Result<()> {
        let (tiling, now): (Tiling, _) = (name.parse()?, self.timeline.run.pattern()?.projected()?);
        let is_carried = now.world().tiling().is_square() && (embedded || tiling.is_square());
        let next = if is_carried {
            now
        } else {
            let flat = if embedded { Tiling::square() } else { tiling.clone() };
            let world = World::new(flat).with_neighbourhood(now.world().neighbourhood());
            let Viewport { centre, size, scale } = self.sight.viewport;
            let view = if embedded {
                Viewport::new(Point::default(), size, 2.5 * scale)
            } else {
                Viewport::new(centre, size, scale)
            };
            let tiles = if now.population() == 0 { Vec::new() } else { soup(&world, view, USUAL_DENSITY, seed)? };
            Pattern::new(world, now.rule().clone(), tiles)?
        };
        self.replace(if embedded { next.embedded(tiling, None)? } else { next })?;
        if is_carried || embedded {
            self.fit();
        }
        Ok(())
    }

    pub(super) fn set_neighbourhood(&mut self, name: &str) -> Result<()> {
        self.replace(as_altered(self.timeline.run.pattern()?.with_neighbourhood(name.parse()?)))
    }

    /// Tiles in states that the rule lacks die.
    pub(super) fn set_rule(&mut self, rule: Rule) -> Result<()> {
        let mut now = self.timeline.run.pattern()?;
        if rule == *now.rule() {
            return Ok(());
        }
        if rule.states() < now.rule().states() {
            let lost = now.tiles()?.filter(|&(_, state)| usize::from(state) >= rule.states());
            now = now.edited(lost.map(|(tile, _)| (tile, 0)))?;
        }
        self.replace(as_altered(now.with_rule(rule)?))
    }

    pub(super) fn stage(&mut self, scene: &Scene, seed: u64) -> Result<()> {
        let pattern = scene.pattern(seed)?;
        self.show(pattern.clone())?;
        let extent = match scene.shot {
            Shot::Pattern => None,
            Shot::Pursuit(range) => Some((self.sight.viewport.centre, [range; 2])),
            Shot::Orbit(generations) => {
                let mut rehearsal = Timeline::new(pattern)?;
                while rehearsal.age < generations {
                    rehearsal.advance(generations - rehearsal.age, CURTAIN, &self.options)?;
                }
                extent(rehearsal.trail())
            }
        };
        if let Some((middle, size)) = extent {
            (self.is_following, self.shows_trail) = (matches!(scene.shot, Shot::Pursuit(_)), true);
            self.aim(self.sight.viewport.fitted(middle, size));
        }
        self.clock.set_rate(Some(scene.rate), Instant::now());
        self.clock.play(Instant::now() + CURTAIN);
        Ok(())
    }

    /// A pattern, or if the file is named as one, a rule table.
    pub(super) fn open(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        if Path::new(name)
            .extension()
            .is_some_and(|end| ["rule", "table"].iter().any(|own| end.eq_ignore_ascii_case(own)))
        {
            return self.set_rule(Rule::read_table(bytes)?);
        }
        let loaded = ReadOptions::default().read(bytes)?;
        let pattern = match loaded.pattern.name() {
            Some(_) => loaded.pattern,
            None => loaded.pattern.clone().with_notes(Some(name), loaded.pattern.comments()),
        };
        self.show(pattern)?;
        self.notices.extend(loaded.warnings.into_iter().map(|warning| format!("{name}: {warning}")));
        Ok(())
    }

    /// A soup's id, an object's name or word, or the text of a file.
    pub(super) fn paste(&mut self, bytes: &[u8], at: Spot) -> Result<()> {
        let text = String::from_utf8_lossy(bytes);
        let word = text.trim().trim_matches(['"', '\'', '`', '\u{feff}']);
        let is_word = word.contains('_') && !word.contains(char::is_whitespace);
        if is_word && word.starts_with("s1_") {
            return self.show(word.parse::<Soup>()?.pattern()?);
        }
        if is_word || word.len() < 100 && (word == "goucher-glider" || !Catalogue::shipped().find(word).is_empty()) {
            return self.place(word, at);
        }
        let loaded = ReadOptions::default().read(bytes)?;
        self.notices.extend(loaded.warnings);
        let (piece, run) = (loaded.pattern, &self.timeline.run);
        if piece.world().tiling().is_square() && run.population() != 0 && self.takes(&piece) {
            return self.add_cells(&piece, at.point());
        }
        self.show(piece)
    }

    /// Whether a piece can join what is on the board.
    fn takes(&self, piece: &Pattern) -> bool {
        let (world, rule) = (self.timeline.run.world(), self.timeline.run.rule());
        let is_square = world.tiling().is_square() || world.embedding().is_some();
        let is_at_home = match piece.world().tiling() {
            tiling if tiling.is_square() => is_square,
            tiling => !is_square && tiling == world.tiling(),
        };
        is_at_home && (piece.rule() == rule || *piece.rule() == Rule::default() && rule.states() == 2)
    }

    /// Adds a pattern of the square grid, with its middle at a point.
    fn add_cells(&mut self, piece: &Pattern, at: Point) -> Result<()> {
        let (tile, world) = (self.sight.ground.tile_at(at), self.timeline.run.world());
        let embedded = world.embedded_in();
        let cell =
            tile.and_then(|tile| embedded.map_or(Some(tile), |(embedding, ribbons)| embedding.cell(ribbons, tile)));
        let cell = cell.ok_or_else(|| invalid!("there is no tile there"))?;
        let cells: Vec<_> = piece.tiles()?.collect();
        let middle = |coordinate: fn(Address) -> i64| {
            let all = || cells.iter().map(|&(cell, _)| coordinate(cell));
            all().min().unwrap_or(0).midpoint(all().max().unwrap_or(0))
        };
        let [x, y] = [middle(|cell| cell.x), middle(|cell| cell.y)];
        let moved = |&(own, state): &(Address, u8)| {
            let own =
                Address::cell(own.x.wrapping_sub(x).wrapping_add(cell.x), own.y.wrapping_sub(y).wrapping_add(cell.y));
            (embedded.map_or(own, |(embedding, ribbons)| embedding.crossing(ribbons, own)), state)
        };
        self.change(cells.iter().map(moved).collect(), false).map(drop)
    }

    /// Puts an object at the nearest site where it fits. One that needs another tiling or rule starts a new board.
    pub(super) fn place(&mut self, object: &str, at: Spot) -> Result<()> {
        let own = self.timeline.run.world().tiling().clone();
        let own = if own.geometry().mesh().is_some() { "kite-dart".parse()? } else { own };
        let piece = if object == "goucher-glider" {
            Pattern::goucher_glider(World::new(own), at.site(), self.edition as usize % 4)?
        } else {
            Pattern::from_object(object, Some(&own), None, at.site(), &self.options)
                .or_else(|_| Pattern::from_object(object, None, None, at.site(), &self.options))?
        };
        if !self.takes(&piece) {
            self.replace(piece.clone())?;
            self.notices
                .push("That needs another tiling or rule, so it has a new board. Undo brings back the old one.".into());
        } else if piece.world().tiling().is_square() {
            return self.add_cells(&piece, at.point());
        } else {
            self.change(piece.tiles()?.collect(), false)?;
        }
        let run = &self.timeline.run;
        let first = piece.tiles()?.map(|(tile, _)| tile).find(|&tile| run.world().contains(tile));
        let first = first.and_then(|tile| run.world().tiling().tile(tile));
        let first = first.ok_or_else(|| invalid!("the nearest site where it fits is outside the boundary"))?;
        self.sighting = spotting::spot(run, first.address(), &self.options)?;
        if !self.sight.viewport.holds(first.centre()) {
            self.aim(Viewport { centre: first.centre(), ..self.sight.viewport });
        }
        Ok(())
    }
}

fn is_named_as_soup(pattern: &Pattern) -> bool {
    pattern.name().is_some_and(|name| name.parse::<Soup>().is_ok())
}

/// A soup's id would no longer make it.
fn as_altered(pattern: Pattern) -> Pattern {
    if is_named_as_soup(&pattern) { pattern.with_notes(None, [""; 0]) } else { pattern }
}
