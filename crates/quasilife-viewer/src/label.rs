//! The object or glider that was last clicked. It is run alone beside the board, and its label goes when the board lacks it.

use quasilife::internal::{Identity, NearbyObject};
use quasilife::{Address, Catalogue, Result, RunOptions};
use serde::Serialize;

use crate::Board;
use crate::live::LivePattern;
use crate::order::Spot;

pub(super) struct Label {
    pub card: Card,
    alone: LivePattern,
    /// The board's age, which `alone` has reached.
    pub age: u64,
    /// Those that are ever alive. One that moves has none.
    home: Vec<Address>,
}

/// What the page says of it.
#[derive(Clone, Serialize)]
pub(super) struct Card {
    /// `still life`, `oscillator`, `spaceship` or `glider`.
    kind: &'static str,
    /// A glider's is its species.
    code: String,
    name: Option<String>,
    period: Option<u64>,
    /// A glider's, in edges a generation.
    speed: Option<f64>,
    known: bool,
    word: Option<String>,
}

impl Card {
    fn of(identity: Identity) -> Card {
        match identity {
            Identity::Object(object) => Card {
                kind: kind_of(&object),
                code: object.code().into(),
                name: Catalogue::shipped().name(&object),
                period: Some(object.period()),
                speed: None,
                known: Catalogue::shipped().knows(&object),
                word: object.word().map(String::from),
            },
            Identity::Glider(glider) => Card {
                kind: "glider",
                code: glider.species,
                known: glider.name.is_some(),
                name: glider.name,
                period: glider.period,
                speed: Some(glider.speed),
                word: glider.pattern,
            },
        }
    }
}

pub(super) fn kind_of(object: &quasilife::Object) -> &'static str {
    match object.period() {
        _ if object.is_spaceship() => "spaceship",
        1 => "still life",
        _ => "oscillator",
    }
}

impl Label {
    /// The tiles to outline.
    pub fn tiles(&self) -> Result<Vec<Address>> {
        if self.home.is_empty() {
            Ok(self.alone.pattern()?.tiles()?.map(|(tile, _)| tile).collect())
        } else {
            Ok(self.home.clone())
        }
    }

    /// Runs it on to the board's age, and says whether the board still holds it.
    fn is_still_on(&mut self, board: &LivePattern, age: u64, options: &RunOptions) -> Result<bool> {
        while self.age < age {
            self.age += self.alone.advance(age - self.age, options)?;
        }
        let tiles = self.tiles()?;
        let is_alike = |tile: &Address| board.state(*tile) == self.alone.state(*tile);
        Ok(self.age == age && !tiles.is_empty() && tiles.iter().all(is_alike))
    }
}

impl Board {
    pub(super) fn identify(&mut self, at: Option<Spot>, options: &RunOptions) -> Result<()> {
        self.label = None;
        let Some(tile) = self.tile_in_play_at(at) else { return Ok(()) };
        match self.timeline.run.object_near(tile, options)? {
            Some(NearbyObject { identity, alone, tiles }) => {
                let (card, alone) = (Card::of(identity), LivePattern::new(&alone)?);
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
