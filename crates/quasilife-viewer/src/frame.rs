//! What a page is told, each time that it is ready for news.

use quasilife::{Course, Result};
use serde::Serialize;

use crate::backup::{LaterBackup, StartBackup};
use crate::board::Board;
use crate::exporting::formats_for;
use crate::hand::{Hand, Purpose};
use crate::label::Card;
use crate::news::{Notice, Refusal};
use crate::order::Spot;
use crate::payload::{Payload, Slice};
use crate::viewport::Viewport;
use crate::visible::{Figure, ViewChanges};

/// So many characters of a pattern's name, and of its comments, are shown.
const MAX_NOTE: usize = 20_000;
/// A larger selection is shown by its bounds alone.
const MAX_OUTLINED: usize = 3000;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct PageFrame {
    /// Counts are text, since they can pass 2^53.
    generation: String,
    population: String,
    age: u64,
    /// The age that the run is hurrying to.
    goal: Option<u64>,
    /// It changes with each edit.
    edition: u64,
    /// How many orders have been obeyed or refused, not counting those that ask for a frame.
    heard: u64,
    playing: bool,
    rate: Option<f64>,
    following: bool,
    trailing: bool,
    /// How many files are being written.
    exporting: usize,
    undoable: bool,
    redoable: bool,
    settled: Option<Settled>,
    plot: Vec<(u64, f64)>,
    /// Only in the first frame of an edition.
    heading: Option<Heading>,
    view: ViewChanges,
    /// Where the page must look.
    aim: Option<(Spot, f64)>,
    /// Where the page should drift to.
    focus: Option<Spot>,
    trail: Option<Figure>,
    hover: Option<Hover>,
    label: Option<(Card, Figure)>,
    selection: Option<SelectionNews>,
    hand: Option<HandNews>,
    start: Option<StartBackup>,
    later: Option<LaterBackup>,
    downloads: Vec<Download>,
    notices: Vec<Notice>,
    errors: Vec<Refusal>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Settled {
    generation: String,
    /// The generation at which it settled, counted from the last edit.
    lifetime: u64,
    period: u64,
    /// Whether spaceships are flying off. They do not count in the period.
    ships: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Heading {
    name: Option<String>,
    comments: String,
    tiling: &'static str,
    embedded: bool,
    /// The formats in which it can be saved.
    formats: Vec<String>,
    neighbourhood: String,
    boundary: String,
    rule: String,
    /// The rule, as the text of a rule file.
    table: String,
    states: usize,
    /// By state, those that the rule's file gives. It is empty if that gives none.
    colours: Vec<Option<[u8; 3]>>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Hover {
    address: String,
    kind: &'static str,
    state: u8,
    /// How many of its neighbours are in state 1.
    alive: usize,
    tile: Figure,
    neighbours: Figure,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct SelectionNews {
    count: usize,
    tiles: Option<Figure>,
    bounds: Figure,
    /// For the clipboard. Only in the first frame of a selection.
    text: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct HandNews {
    name: Option<String>,
    /// Whether it is the selection.
    moving: bool,
    /// None if it fits nowhere in view.
    ghost: Option<Figure>,
    /// The ways that the ghost's gliders will go.
    courses: Figure,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Download {
    name: Option<String>,
    extension: String,
    bytes: Slice,
}

fn shortened(note: &str) -> String {
    note.chars().take(MAX_NOTE).collect()
}

impl Board {
    /// The next frame, if there is news and the page has seen the last one.
    pub fn frame(&mut self) -> Result<Option<Vec<u8>>> {
        if !self.news.is_due || self.unseen_since.is_some() {
            return Ok(None);
        }
        let payload = &mut Payload::default();
        let trail: Vec<_> =
            if self.is_following || self.shows_trail { self.timeline.trail().collect() } else { Vec::new() };
        let focus = trail.last().filter(|_| self.is_following).map(|&place| Spot::of(place));
        if let Some(centre) = focus.map(Spot::point).filter(|&place| !self.visible.viewport.holds(place)) {
            self.aim(Viewport { centre, ..self.visible.viewport });
        }
        let is_new_edition = self.shown_edition != Some(self.edition);
        self.shown_edition = Some(self.edition);
        let (Viewport { centre, scale, .. }, news) = (self.visible.viewport, std::mem::take(&mut self.news));
        let label =
            self.label.as_ref().map(|label| label.tiles().map(|tiles| (label.card.clone(), tiles))).transpose()?;
        let frame = PageFrame {
            generation: self.timeline.run.generation().to_string(),
            population: self.timeline.run.population().to_string(),
            age: self.timeline.age,
            goal: self.goal.map(|goal| goal.age),
            edition: self.edition,
            heard: self.heard,
            playing: self.clock.is_playing(),
            rate: self.clock.rate(),
            following: self.is_following,
            trailing: self.shows_trail,
            exporting: self.exports.len(),
            undoable: self.can_undo(),
            redoable: !self.history.future.is_empty(),
            settled: self.settled(),
            plot: self.timeline.plot(),
            heading: is_new_edition.then(|| self.heading()),
            view: self.visible.changes(&mut self.timeline.run, payload),
            aim: std::mem::take(&mut self.is_aimed).then_some((Spot::of(centre), scale)),
            focus,
            trail: (self.shows_trail && trail.len() > 1).then(|| Figure::of_lines(&[trail], payload)),
            hover: self.hover(payload),
            label: label.map(|(card, tiles)| (card, Figure::of_tiles(self.timeline.run.world(), &tiles, payload))),
            selection: self.selection_news(payload)?,
            hand: self.hand.as_ref().map(|hand| self.hand_news(hand, payload)),
            start: self.start_backup()?,
            later: self.later_backup()?,
            downloads: Vec::from_iter(news.files.into_iter().map(|(name, bytes)| Download {
                name: name.stem.as_deref().map(shortened),
                extension: name.format.to_string(),
                bytes: payload.bytes(&bytes),
            })),
            notices: news.notices,
            errors: news.errors,
        };
        self.news.is_due = frame.view.partial;
        self.unseen_since = Some(web_time::Instant::now());
        std::mem::take(payload).headed_by(&frame).map(Some)
    }

    fn settled(&self) -> Option<Settled> {
        let settling = self.timeline.forecast().settled_by(self.timeline.age)?;
        let generation = self.timeline.run.generation().since(&(self.timeline.age - settling.lifetime).into());
        Some(Settled {
            generation: generation.to_string(),
            lifetime: settling.lifetime,
            period: settling.period,
            ships: settling.has_ships,
        })
    }

    fn heading(&self) -> Heading {
        let pattern = self.timeline.run.heading();
        Heading {
            name: pattern.name().map(shortened),
            comments: shortened(&pattern.comments().join("\n")),
            tiling: pattern.world().tiling().name(),
            embedded: pattern.world().embedding().is_some(),
            formats: formats_for(pattern),
            neighbourhood: pattern.world().neighbourhood().to_string(),
            boundary: pattern.world().boundary().to_string(),
            rule: pattern.rule().to_string(),
            table: pattern.rule().table(),
            states: pattern.rule().states(),
            colours: pattern.rule().colours().to_vec(),
        }
    }

    fn hover(&self, payload: &mut Payload) -> Option<Hover> {
        let ((tile, neighbours), run) = (self.neighbours.as_ref()?, &self.timeline.run);
        Some(Hover {
            address: tile.to_string(),
            kind: run.world().tiling().tile(*tile)?.kind().name(),
            state: run.state(*tile),
            alive: neighbours.iter().filter(|&&neighbour| run.state(neighbour) == 1).count(),
            tile: Figure::of_tiles(run.world(), &[*tile], payload),
            neighbours: Figure::of_tiles(run.world(), neighbours, payload),
        })
    }

    fn selection_news(&mut self, payload: &mut Payload) -> Result<Option<SelectionNews>> {
        let is_text_due = self.selection.as_ref().is_some_and(|selection| !selection.is_text_sent);
        let text = is_text_due.then(|| self.selected_text()).transpose()?;
        let Some(selection) = &mut self.selection else { return Ok(None) };
        selection.is_text_sent = true;
        let (count, (middle, [width, height])) = (selection.tiles.len(), selection.bounds);
        let corners =
            [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]].map(|[x, y]| middle.moved([x * width, y * height]));
        Ok(Some(SelectionNews {
            count,
            tiles: (count <= MAX_OUTLINED)
                .then(|| Figure::of_tiles(self.timeline.run.world(), &selection.tiles, payload)),
            bounds: Figure::of_lines(&[corners.to_vec()], payload),
            text,
        }))
    }

    fn hand_news(&self, hand: &Hand, payload: &mut Payload) -> HandNews {
        let (world, [width, height]) = (self.timeline.run.world(), self.visible.viewport.size_in_edges());
        let across_the_view = |&Course { start, travel: [x, y], .. }: &Course| {
            vec![start, start.moved([x, y].map(|along| along * width.hypot(height) / x.hypot(y)))]
        };
        // An embedding bends the square grid's directions.
        let gliders = hand.ghost.iter().filter(|_| world.embedding().is_none()).flat_map(|ghost| &ghost.courses);
        let tiles = hand
            .ghost
            .as_ref()
            .map(|ghost| Vec::from_iter(ghost.tiles.iter().map(|&(tile, _)| world.crossing_of_cell(tile))));
        HandNews {
            name: hand.source.name().map(shortened),
            moving: hand.purpose == Purpose::Move,
            ghost: tiles.map(|tiles| Figure::of_tiles(world, &tiles, payload)),
            courses: Figure::of_lines(&Vec::from_iter(gliders.map(across_the_view)), payload),
        }
    }
}
