//! The orders that bring in a pattern from elsewhere: a scene, a file, the clipboard or the catalogue.

use std::path::Path;
use std::time::Duration;

use quasilife::{Address, Catalogue, Error, Pattern, Point, ReadOptions, Result, Rule, Soup, World};
use web_time::Instant;

use crate::Board;
use crate::editing::Undo;
use crate::live::{extent, plays_square_life};
use crate::order::Spot;
use crate::scene::{Framing, Scene};
use crate::timeline::Timeline;
use crate::viewport::Viewport;

/// A scene's first generation is shown for so long.
const OPENING_PAUSE: Duration = Duration::from_millis(500);

/// How a piece can join what is on the board.
enum Fit {
    /// As cells of the square grid, which can go anywhere.
    Cells,
    /// As the very tiles that it has.
    Tiles,
    /// It needs another tiling or rule.
    NewBoard,
}

impl Board {
    pub(super) fn show_scene(&mut self, scene: &Scene, seed: u64) -> Result<()> {
        let pattern = scene.pattern(seed)?;
        self.show(pattern.clone())?;
        let extent = match scene.framing {
            Framing::Pattern => None,
            Framing::Following(range) => Some((self.visible.viewport.centre, [range; 2])),
            Framing::WholeTrail(generations) => {
                let mut trial = Timeline::new(pattern)?;
                while trial.age < generations {
                    trial.advance(generations - trial.age, OPENING_PAUSE, &self.options)?;
                }
                extent(trial.trail())
            }
        };
        if let Some((middle, size)) = extent {
            self.is_following = matches!(scene.framing, Framing::Following(_));
            self.shows_trail = true;
            self.aim(self.visible.viewport.fitted(middle, size));
        }
        self.clock.set_rate(Some(scene.rate), Instant::now());
        self.clock.play(Instant::now() + OPENING_PAUSE);
        Ok(())
    }

    /// A pattern, or if the file is named as one, a rule table.
    pub(super) fn open(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        let extension = Path::new(name).extension().unwrap_or_default().to_ascii_lowercase();
        if extension == "rule" || extension == "table" {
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
            let own = [self.timeline.run.world().tiling().clone()];
            return self.show(Soup::parse_on(word, &own).or_else(|_| word.parse())?.pattern()?);
        }
        let is_name = || word == "goucher-glider" || !Catalogue::shipped().find(word).is_empty();
        if is_word || (word.len() < 100 && is_name()) {
            return self.place(word, at);
        }
        let loaded = ReadOptions::default().read(bytes)?;
        self.notices.extend(loaded.warnings);
        let (piece, run) = (loaded.pattern, &self.timeline.run);
        if run.population() != 0 && matches!(self.fit_of(&piece), Fit::Cells) {
            return self.add_cells(&piece, at.point());
        }
        self.show(piece)
    }

    fn fit_of(&self, piece: &Pattern) -> Fit {
        let (world, rule) = (self.timeline.run.world(), self.timeline.run.rule());
        let is_plain_life = *piece.rule() == Rule::default() && rule.states() == 2;
        if piece.rule() != rule && !is_plain_life {
            return Fit::NewBoard;
        }
        let tiling = piece.world().tiling();
        match (tiling.is_square(), plays_square_life(world)) {
            (true, true) => Fit::Cells,
            (false, false) if tiling == world.tiling() => Fit::Tiles,
            _ => Fit::NewBoard,
        }
    }

    /// Adds a pattern of the square grid, with its middle at a point.
    fn add_cells(&mut self, piece: &Pattern, at: Point) -> Result<()> {
        let (tile, world) = (self.visible.sheets.tile_at(at), self.timeline.run.world());
        let target = tile.and_then(|tile| world.cell_shown_by(tile));
        let (to_x, to_y) = target.ok_or_else(|| Error::Invalid("there is no tile there".into()))?.column_and_row();
        let cells: Vec<_> = piece.tiles()?.map(|(cell, state)| (cell.column_and_row(), state)).collect();
        let middle = |all: Vec<i64>| all.iter().min().unwrap_or(&0).midpoint(*all.iter().max().unwrap_or(&0));
        let (columns, rows) = cells.iter().map(|&(cell, _)| cell).unzip();
        let (right, down) = (to_x.wrapping_sub(middle(columns)), to_y.wrapping_sub(middle(rows)));
        let moved = |((x, y), state): ((i64, i64), u8)| {
            (world.player_of_cell(Address::cell(x.wrapping_add(right), y.wrapping_add(down))), state)
        };
        self.change(cells.into_iter().map(moved).collect(), Undo::NewStep)?;
        Ok(())
    }

    /// Puts an object at the nearest site where it fits. One that needs another tiling or rule starts a new board.
    pub(super) fn place(&mut self, object: &str, at: Spot) -> Result<()> {
        let own = self.timeline.run.world().tiling().clone();
        let own = if own.mesh_bounds().is_some() { "kite-dart".parse()? } else { own };
        let piece = if object == "goucher-glider" {
            Pattern::goucher_glider(World::new(own), at.site(), self.edition as usize % 4)?
        } else {
            Pattern::from_object(object, Some(&own), None, at.site(), &self.options)
                .or_else(|_| Pattern::from_object(object, None, None, at.site(), &self.options))?
        };
        match self.fit_of(&piece) {
            Fit::Cells => return self.add_cells(&piece, at.point()),
            Fit::Tiles => {
                self.change(piece.tiles()?.collect(), Undo::NewStep)?;
            }
            Fit::NewBoard => {
                self.replace(piece.clone())?;
                self.notices.push(
                    "That needs another tiling or rule, so it has a new board. Undo brings back the old one.".into(),
                );
            }
        }
        let run = &self.timeline.run;
        let first = piece.tiles()?.map(|(tile, _)| tile).find(|&tile| run.world().contains(tile));
        let first = first.and_then(|tile| run.world().tiling().tile(tile));
        let first =
            first.ok_or_else(|| Error::Invalid("the nearest site where it fits is outside the boundary".into()))?;
        self.label = run.object_near(first.address(), &self.options)?;
        if !self.visible.viewport.holds(first.centre()) {
            self.aim(Viewport { centre: first.centre(), ..self.visible.viewport });
        }
        Ok(())
    }
}
