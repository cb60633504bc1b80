//! The orders that bring in a pattern from elsewhere: a scene, a file, the clipboard or the catalogue.

use std::path::Path;
use std::time::Duration;

use quasilife::{Boundary, Error, Pattern, Piece, Point, Result, Rule, RunOptions, World};
use web_time::Instant;

use crate::board::Board;
use crate::clipping::Clipping;
use crate::editing::has_notes_of_ours;
use crate::hand::Purpose;
use crate::history::History;
use crate::menu::short_name_of;
use crate::scene::{Framing, Scene};
use crate::timeline::{MAX_POPULATION, Timeline};

/// A scene's first generation is shown for so long.
const OPENING_PAUSE: Duration = Duration::from_millis(500);

impl Board {
    pub(super) fn begin(&mut self) -> Result<()> {
        match self.opening.clone() {
            Some(pattern) => self.show(pattern)?,
            None => self.show_scene(Scene::first(), 0)?,
        }
        self.history = History::default();
        Ok(())
    }

    pub(super) fn show_scene(&mut self, scene: &Scene, seed: u64) -> Result<()> {
        let pattern = scene.pattern(seed)?;
        self.show(pattern.clone())?;
        let extent = match scene.framing {
            Framing::Pattern => None,
            Framing::Around(range) | Framing::Following(range) => Some((self.visible.viewport.centre, [range; 2])),
            Framing::WholeTrail(generations) => {
                let mut trial = Timeline::new(pattern)?;
                while trial.age < generations {
                    trial.advance(generations - trial.age, OPENING_PAUSE, &self.options)?;
                }
                Point::extent(trial.trail())
            }
        };
        if let Some((middle, size)) = extent {
            self.is_following = matches!(scene.framing, Framing::Following(_));
            self.shows_trail = !matches!(scene.framing, Framing::Around(_));
            self.aim(self.visible.viewport.fitted(middle, size));
        }
        self.clock.set_rate(Some(scene.rate), Instant::now());
        self.clock.play(Instant::now() + OPENING_PAUSE);
        Ok(())
    }

    /// A file that is named as a rule table is read as one, so that its errors are a table's.
    pub(super) fn open(&mut self, name: &str, bytes: &[u8], options: &RunOptions) -> Result<()> {
        let extension = Path::new(name).extension().unwrap_or_default().to_ascii_lowercase();
        if extension == "rule" || extension == "table" || extension == "tree" {
            return self.open_rule(Rule::read_table(bytes)?);
        }
        let (pattern, word, warnings) = match Clipping::read(bytes, self.timeline.run.world().tiling(), options)? {
            Clipping::Rule(rule) => return self.open_rule(rule),
            Clipping::Soup(soup) => (soup, None, Vec::new()),
            Clipping::Object(object, word) => (object, word, Vec::new()),
            Clipping::File(pattern, warnings) => (pattern, None, warnings),
        };
        let had_work = self.timeline.run.population() != 0 && !has_notes_of_ours(self.timeline.run.heading());
        self.show(pattern.clone().with_notes(pattern.name().or(Some(name)), pattern.comments()))?;
        self.timeline.word = word;
        if had_work {
            self.news.offer_undo("A file gives a whole board, so this is a new one.");
        }
        warnings.into_iter().for_each(|warning| self.news.tell(format!("{name}: {warning}")));
        Ok(())
    }

    /// One of Golly's rules gets an empty board of its own tiling, if this is another.
    fn open_rule(&mut self, rule: Rule) -> Result<()> {
        let on = |world: World| Pattern::new(world, rule.clone(), []).ok();
        let own = ["square", "hexagonal"].into_iter().find_map(|name| on(World::new(name.parse().ok()?)));
        match own.filter(|_| on(self.timeline.run.world().clone()).is_none()) {
            Some(empty) => {
                self.show(empty)?;
                self.news.offer_undo("This rule needs another board.");
                Ok(())
            }
            None => self.set_rule(rule),
        }
    }

    pub(super) fn paste(&mut self, bytes: &[u8], at: Point, options: &RunOptions) -> Result<()> {
        let clipping = Clipping::read(bytes, self.timeline.run.world().tiling(), options)?;
        self.bring_in(clipping, Purpose::Paste, at, options)
    }

    pub(super) fn take_object(&mut self, word: &str, tiling: &str, at: Point, options: &RunOptions) -> Result<()> {
        let clipping = Clipping::object(word, &tiling.parse()?, options)?;
        self.bring_in(clipping, Purpose::Stamp, at, options)
    }

    /// Takes a pattern in hand if it would work on this board, and otherwise gives it a new one.
    fn bring_in(&mut self, clipping: Clipping, purpose: Purpose, at: Point, options: &RunOptions) -> Result<()> {
        let (pattern, word) = match clipping {
            Clipping::Rule(rule) => return self.open_rule(rule),
            Clipping::Soup(soup) => return self.start_board_for(soup, "A soup's id gives a whole board"),
            Clipping::Object(object, word) => (object, word),
            Clipping::File(pattern, warnings) => {
                warnings.into_iter().for_each(|warning| self.news.tell(warning));
                (pattern, None)
            }
        };
        let is_new_tiling = pattern.world().tiling().is_from_file() && pattern.world() != self.timeline.run.world();
        if pattern.population() == 0 && !is_new_tiling {
            return Err(Error::Invalid("there are no live tiles in that text".into()));
        }
        if let Some(reason) = self.reason_not_to_join(&pattern) {
            self.start_board_for(pattern, &reason)?;
            self.timeline.word = word;
            return Ok(());
        }
        let flat = pattern.projected()?;
        let piece = Piece::for_pasting(&flat, &self.timeline.run.world().projected(), options)?;
        self.take_in_hand(piece, flat, purpose, at, options)
    }

    fn start_board_for(&mut self, pattern: Pattern, reason: &str) -> Result<()> {
        self.show(pattern)?;
        self.news.offer_undo(format!("{reason}, so this is a new one."));
        Ok(())
    }

    /// The start of a sentence about the board.
    fn reason_not_to_join(&self, pattern: &Pattern) -> Option<String> {
        let (own, rule) = (self.timeline.run.world(), self.timeline.run.rule());
        let (tiling, board_tiling) = (pattern.world().projected().tiling().clone(), own.projected().tiling().clone());
        // A tiling with other offsets has the same patches.
        let is_alike =
            if tiling.is_from_file() { tiling == board_tiling } else { tiling.name() == board_tiling.name() };
        let boundary = pattern.world().boundary();
        let need = if !is_alike {
            format!("the {tiling} tiling")
        } else if pattern.world().embedding().is_some() && own.embedding().is_none() {
            "an embedding".into()
        } else if pattern.rule() != rule {
            short_name_of(pattern.rule()).map_or("its own rule table".into(), |name| format!("the rule {name}"))
        } else if pattern.world().neighbourhood() != own.neighbourhood() {
            format!("the {} neighbourhood", pattern.world().neighbourhood())
        } else if boundary != Boundary::Open && boundary != own.boundary() {
            format!("the boundary {boundary}")
        } else if pattern.population() > MAX_POPULATION.into() {
            return Some("That has too many tiles to join a board".into());
        } else {
            return None;
        };
        Some(format!("That needs a board with {need}"))
    }
}
