//! What a page is told, each time that it is ready for news.

use quasilife::internal::NearbyObject;
use quasilife::{Catalogue, Format, Object, Pattern, Result, WriteOptions};
use serde::Serialize;

use crate::Board;
use crate::live::{plays_square_life, weight};
use crate::order::{MAX_BODY_BYTES, Spot};
use crate::payload::{Payload, Slice};
use crate::viewport::Viewport;
use crate::visible::{Figure, ViewChanges};

/// A heavier pattern is not given to the page for safe keeping: a million tiles, or two million blocks of cells.
const MAX_BACKUP_WEIGHT: usize = 4_000_000;
/// So many characters of a pattern's name, and of its comments, are shown.
const MAX_NOTE: usize = 20_000;

#[derive(Serialize)]
struct PageFrame {
    /// Counts are text, since they can pass 2^53.
    generation: String,
    population: String,
    age: u64,
    /// It changes with each edit.
    edition: u64,
    /// How many orders have been obeyed or refused, not counting those that ask for a frame.
    heard: u64,
    playing: bool,
    rate: Option<f64>,
    following: bool,
    trailing: bool,
    exporting: bool,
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
    label: Option<(ObjectLabel, Figure)>,
    /// The pattern at age 0, after each edit. It has no bytes if it is too large.
    backup: Option<Attachment>,
    download: Option<Attachment>,
    notices: Vec<String>,
    errors: Vec<String>,
}

#[derive(Serialize)]
struct Settled {
    generation: String,
    period: u64,
}

#[derive(Serialize)]
struct Heading {
    name: Option<String>,
    comments: String,
    tiling: &'static str,
    embedded: bool,
    /// Whether the square grid's formats could hold it.
    squares: bool,
    neighbourhood: String,
    boundary: String,
    rule: String,
    states: usize,
}

#[derive(Serialize)]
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
struct ObjectLabel {
    code: String,
    name: Option<String>,
    period: u64,
    moves: bool,
    known: bool,
    word: Option<String>,
}

impl ObjectLabel {
    fn of(object: &Object) -> ObjectLabel {
        ObjectLabel {
            code: object.code().into(),
            name: Catalogue::shipped().name(object),
            period: object.period(),
            moves: object.is_spaceship(),
            known: Catalogue::shipped().knows(object),
            word: object.word().map(String::from),
        }
    }
}

#[derive(Serialize)]
struct Attachment {
    extension: String,
    bytes: Slice,
}

fn backup(start: &Pattern, payload: &mut Payload) -> Attachment {
    let is_large_tree = start.tree().is_some() && start.population() > 100_000.into();
    let format =
        if is_large_tree && Format::Macrocell.check(start).is_ok() { Format::Macrocell } else { Format::Qlife };
    let mut bytes = Vec::new();
    let is_written =
        weight(start) <= MAX_BACKUP_WEIGHT && start.write(format, &WriteOptions::default(), &mut bytes).is_ok();
    if !is_written || bytes.len() > MAX_BODY_BYTES {
        bytes.clear();
    }
    Attachment { extension: format.to_string(), bytes: payload.bytes(&bytes) }
}

impl Board {
    /// The next frame, if there is news and the page has seen the last one.
    pub fn frame(&mut self) -> Result<Option<Vec<u8>>> {
        if !self.has_news || self.unseen_since.is_some() {
            return Ok(None);
        }
        let payload = &mut Payload::default();
        let trail: Vec<_> =
            if self.is_following || self.shows_trail { self.timeline.trail().collect() } else { Vec::new() };
        let focus = trail.last().filter(|_| self.is_following).map(|&place| Spot::of(place));
        if let Some(centre) = focus.map(Spot::point).filter(|&place| !self.visible.viewport.holds(place)) {
            self.aim(Viewport { centre, ..self.visible.viewport });
        }
        let is_backup_due = !self.is_backed_up && self.stroke.is_none();
        self.is_backed_up |= is_backup_due;
        let is_new_edition = self.shown_edition != Some(self.edition);
        self.shown_edition = Some(self.edition);
        let Viewport { centre, scale, .. } = self.visible.viewport;
        let frame = PageFrame {
            generation: self.timeline.run.generation().to_string(),
            population: self.timeline.run.population().to_string(),
            age: self.timeline.age,
            edition: self.edition,
            heard: self.heard,
            playing: self.clock.is_playing(),
            rate: self.clock.rate(),
            following: self.is_following,
            trailing: self.shows_trail,
            exporting: self.export.is_some(),
            undoable: !self.history.past.is_empty(),
            redoable: !self.history.future.is_empty(),
            settled: self.settled(),
            plot: self.timeline.plot(),
            heading: is_new_edition.then(|| self.heading()),
            view: self.visible.changes(&mut self.timeline.run, payload),
            aim: std::mem::take(&mut self.is_aimed).then_some((Spot::of(centre), scale)),
            focus,
            trail: (self.shows_trail && trail.len() > 1).then(|| Figure::of_line(&trail, payload)),
            hover: self.hover(payload),
            label: self.label.as_ref().map(|NearbyObject { object, tiles }| {
                (ObjectLabel::of(object), Figure::of_tiles(self.timeline.run.world(), tiles, payload))
            }),
            backup: if is_backup_due { Some(backup(self.timeline.start()?, payload)) } else { None },
            download: self
                .download
                .take()
                .map(|(format, bytes)| Attachment { extension: format.to_string(), bytes: payload.bytes(&bytes) }),
            notices: std::mem::take(&mut self.notices),
            errors: std::mem::take(&mut self.errors),
        };
        self.has_news = frame.view.partial;
        self.unseen_since = Some(web_time::Instant::now());
        std::mem::take(payload).headed_by(&frame).map(Some)
    }

    fn settled(&self) -> Option<Settled> {
        let measures = self.timeline.forecast().settled_by(self.timeline.age)?;
        let generation = self.timeline.run.generation().less(self.timeline.age - measures.lifetime);
        Some(Settled { generation: generation.to_string(), period: measures.period })
    }

    fn heading(&self) -> Heading {
        let (pattern, cut) = (self.timeline.run.heading(), |text: &str| text.chars().take(MAX_NOTE).collect());
        Heading {
            name: pattern.name().map(cut),
            comments: cut(&pattern.comments().join("\n")),
            tiling: pattern.world().tiling().name(),
            embedded: pattern.world().embedding().is_some(),
            squares: plays_square_life(pattern.world()),
            neighbourhood: pattern.world().neighbourhood().to_string(),
            boundary: pattern.world().boundary().to_string(),
            rule: pattern.rule().to_string(),
            states: pattern.rule().states(),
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
}
