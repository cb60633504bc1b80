//! What stands behind one tab of the viewer: a pattern that is played and edited, its past, and the part of it in view.
//!
//! A page sends [`Message`]s and is sent [frames](Board::frame), never more than one ahead of what it has drawn. This
//! crate serves the `quasilife view` of its own version, and is no part of the promised API. It builds for WebAssembly too.

mod clock;
mod dots;
mod editing;
mod forecast;
mod frame;
mod history;
mod live;
mod loading;
mod order;
mod payload;
mod scene;
mod sheet;
mod task;
#[cfg(test)]
mod tests;
mod timeline;
mod viewport;
mod visible;

use std::time::Duration;

use quasilife::internal::NearbyObject;
use quasilife::{
    Address, Camera, Error, Format, Interrupt, Palette, Pattern, Point, Result, Rule, RunOptions, Tiling, World,
    WriteOptions,
};
use web_time::Instant;

use clock::Clock;
use editing::Stroke;
use history::History;
use live::LivePattern;
pub use order::Message;
use order::{Order, Spot};
use scene::Scene;
pub use scene::{menu, thumbnail};
use task::{Task, run_options};
use timeline::Timeline;
use viewport::Viewport;
use visible::VisibleSheets;

/// How long a board runs before it listens again.
const SLICE: Duration = Duration::from_millis(8);
/// How often work on other threads is asked after.
const POLL: Duration = Duration::from_millis(30);
/// A page that has drawn nothing for so long is hidden, and its board waits for it.
const HIDDEN_AFTER: Duration = Duration::from_millis(250);
/// The most errors that wait for one frame.
const MAX_ERRORS: usize = 8;
/// The longer side of an exported GIF, in pixels.
const GIF_SIZE: u32 = 720;

/// One tab's state.
pub struct Board {
    /// What [`Order::Begin`] shows.
    opening: Option<Pattern>,
    timeline: Timeline,
    history: History,
    stroke: Option<Stroke>,
    clock: Clock,
    visible: VisibleSheets,
    is_following: bool,
    shows_trail: bool,
    /// The tile under the pointer, and its neighbours.
    neighbours: Option<(Address, Vec<Address>)>,
    /// The object that was last clicked or placed.
    label: Option<NearbyObject>,
    export: Option<Task<(Format, Vec<u8>)>>,
    /// For all work but that of running the pattern.
    options: RunOptions,
    edition: u64,
    heard: u64,

    // What the page has yet to be told.
    has_news: bool,
    unseen_since: Option<Instant>,
    shown_edition: Option<u64>,
    is_aimed: bool,
    is_backed_up: bool,
    download: Option<(Format, Vec<u8>)>,
    notices: Vec<String>,
    errors: Vec<String>,
}

impl Board {
    /// An empty board, which says nothing until it is spoken to. `closing` stops its work for good.
    pub fn new(opening: Option<Pattern>, closing: Interrupt) -> Result<Board> {
        let world = World::new(Tiling::square());
        Ok(Board {
            opening,
            visible: VisibleSheets::new(&world, Viewport::new(Point::default(), [800.0, 600.0], 20.0)),
            timeline: Timeline::new(Pattern::new(world, Rule::default(), [])?)?,
            history: History::default(),
            stroke: None,
            clock: Clock::paused(15.0),
            is_following: false,
            shows_trail: false,
            neighbours: None,
            label: None,
            export: None,
            options: run_options(closing),
            edition: 0,
            heard: 0,
            has_news: false,
            unseen_since: None,
            shown_edition: None,
            is_aimed: false,
            is_backed_up: true,
            download: None,
            notices: Vec::new(),
            errors: Vec::new(),
        })
    }

    /// Fails if a board could not show a pattern.
    pub fn check(pattern: &Pattern) -> Result<()> {
        LivePattern::new(pattern).map(drop)
    }

    /// Does what a page asks. A failure goes into the next frame. `pause_asked` stops any running that it takes.
    pub fn receive(&mut self, message: Result<Message>, pause_asked: &Interrupt) {
        if let Ok(Message { order: Order::Seen, .. }) = message {
            self.unseen_since = None;
            return;
        }
        if let Err(error) = message.and_then(|message| self.carry_out(message, &run_options(pause_asked.clone()))) {
            self.report(error);
        }
        self.heard += 1;
        // A page says where it looks before it says what to show.
        self.has_news = self.edition > 0 || !self.errors.is_empty();
    }

    fn report(&mut self, error: Error) {
        if !matches!(error, Error::Interrupted) && self.errors.len() < MAX_ERRORS {
            self.errors.push(error.to_string());
        }
    }

    fn carry_out(&mut self, Message { order, body }: Message, running: &RunOptions) -> Result<()> {
        if !matches!(order, Order::Drag { .. } | Order::Hover { .. } | Order::Look { .. }) {
            self.stroke = None;
        }
        match order {
            Order::Begin => self.begin()?,
            Order::Resume { age } => self.resume(&body, age, running)?,
            Order::Seen | Order::Lift => {}
            Order::Look { centre, size, scale } => self.look(Viewport::new(centre.point(), size, scale)),
            Order::Fit => self.fit(),
            Order::Follow { camera, trail } => (self.is_following, self.shows_trail) = (camera, trail),
            Order::Hover { at } => self.point_at(at)?,
            Order::Identify { at } => self.identify(at)?,

            Order::Play => self.clock.play(Instant::now()),
            Order::Pause => self.clock.pause(),
            Order::Step => {
                self.clock.pause();
                self.timeline.advance(1, SLICE, running)?;
            }
            Order::Back => self.seek(self.timeline.age.saturating_sub(1), running)?,
            Order::Reset => self.seek(0, running)?,
            Order::Speed { rate } => self.clock.set_rate(rate, Instant::now()),

            Order::Press { at, state, radius } => self.press(at.point(), state, radius)?,
            Order::Drag { to } => self.drag(to.point())?,
            Order::Undo => self.undo()?,
            Order::Redo => self.redo()?,
            Order::Clear => self.clear()?,
            Order::Soup { density, seed } => self.drop_soup(density, seed)?,
            Order::Tiling { name, embedded, seed } => self.set_tiling(&name, embedded, seed)?,
            Order::Neighbourhood { name } => self.set_neighbourhood(&name)?,
            // Unlike `--rule`, this never names a file.
            Order::Rule { text } => self.set_rule(text.parse()?)?,
            Order::Scene { id, seed } => self.show_scene(Scene::find(&id)?, seed)?,
            Order::Place { object, at } => self.place(&object, at)?,
            Order::Paste { at } => self.paste(&body, at)?,
            Order::Open { name } => self.open(&name, &body).map_err(|error| error.in_file(name))?,
            Order::Export { format, palette } => self.start_export(format.parse()?, palette.parse()?)?,
        }
        Ok(())
    }

    fn begin(&mut self) -> Result<()> {
        match self.opening.clone() {
            Some(pattern) => self.show(pattern)?,
            None => self.show_scene(Scene::first(), 0)?,
        }
        self.history = History::default();
        Ok(())
    }

    fn resume(&mut self, backup: &[u8], age: u64, running: &RunOptions) -> Result<()> {
        match Pattern::read(backup).and_then(Timeline::new) {
            Ok(timeline) => self.switch_to(timeline),
            Err(error) => {
                self.begin()?;
                return Err(Error::Invalid(format!("the last pattern could not be taken up: {error}")));
            }
        }
        self.seek(age, running)
    }

    fn seek(&mut self, age: u64, running: &RunOptions) -> Result<()> {
        self.clock.pause();
        if age == self.timeline.age {
            return Ok(());
        }
        self.label = None;
        self.timeline.seek(age, running)
    }

    /// Until the page has been told of an aim, it speaks of the view before it.
    fn look(&mut self, viewport: Viewport) {
        let aimed = Viewport { size: viewport.size, ..self.visible.viewport };
        self.visible.viewport = if self.is_aimed { aimed } else { viewport };
    }

    fn aim(&mut self, viewport: Viewport) {
        self.visible.viewport = viewport;
        self.is_aimed = true;
    }

    /// Looks at the whole pattern. If there is none, it looks at the whole of a mesh, or else at the origin.
    fn fit(&mut self) {
        let mesh = self.timeline.run.world().tiling().mesh_bounds().map(|[low, high]| {
            let middle = Point::default().moved([0, 1].map(|axis| low[axis].midpoint(high[axis])));
            (middle, [0, 1].map(|axis| high[axis] - low[axis]))
        });
        let some_tiles = [20.0 * self.timeline.run.world().tiling().tile_width(); 2];
        let (middle, size) = self.timeline.run.extent().or(mesh).unwrap_or((Point::default(), some_tiles));
        self.aim(self.visible.viewport.fitted(Spot::of(middle).point(), size));
    }

    /// The tile in play whose state is shown at a place.
    fn player_at(&mut self, at: Option<Spot>) -> Option<Address> {
        let tile = self.visible.sheets.tile_at(at.filter(|_| self.visible.shows_tiles())?.point())?;
        let world = &self.visible.sheets.world;
        Some(world.player(tile)).filter(|&player| world.contains(player))
    }

    fn point_at(&mut self, at: Option<Spot>) -> Result<()> {
        match (self.player_at(at), &self.neighbours) {
            (None, _) => self.neighbours = None,
            (Some(tile), Some((known, _))) if tile == *known => {}
            (Some(tile), _) => self.neighbours = Some((tile, self.timeline.run.world().neighbours(&[tile])?.concat())),
        }
        Ok(())
    }

    fn identify(&mut self, at: Option<Spot>) -> Result<()> {
        self.label = None;
        let Some(tile) = self.player_at(at) else { return Ok(()) };
        self.label = self.timeline.run.object_near(tile, &self.options)?;
        if self.label.is_none() && self.timeline.run.state(tile) != 0 {
            self.notices.push("That is not a settled object, or it touches the edge of its world.".into());
        }
        Ok(())
    }

    fn start_export(&mut self, format: Format, palette: Palette) -> Result<()> {
        let (pattern, mut options) = (self.timeline.run.pattern()?, WriteOptions::default());
        format.check(&pattern)?;
        options.picture.palette = palette;
        if format == Format::Gif {
            options.picture.size = Some(GIF_SIZE);
        }
        options.film.camera = if self.is_following { Camera::Following } else { Camera::Fixed };
        self.export = Some(Task::start(move |run| {
            options.run = run;
            let mut bytes = Vec::new();
            pattern.write(format, &options, &mut bytes)?;
            Ok((format, bytes))
        })?);
        Ok(())
    }

    fn is_held(&self) -> bool {
        self.stroke.is_some() || self.unseen_since.is_some_and(|since| since.elapsed() > HIDDEN_AFTER)
    }

    /// Runs the generations that are due, for a few milliseconds at most unless one takes longer, and collects what
    /// other threads have done.
    pub fn work(&mut self, pause_asked: &Interrupt) {
        let due = if self.is_held() || pause_asked.is_raised() { 0 } else { self.clock.take_due(Instant::now()) };
        if due > 0 {
            if let Err(error) = self.timeline.advance(due, SLICE, &run_options(pause_asked.clone())) {
                self.clock.pause();
                self.report(error);
            }
            self.has_news = true;
        }
        match self.timeline.update_forecast() {
            Ok(has_news) => self.has_news |= has_news,
            Err(error) => self.report(error),
        }
        if let Some(exported) = Task::collect(&mut self.export) {
            match exported {
                Ok(file) => self.download = Some(file),
                Err(error) => self.report(error),
            }
            self.has_news = true;
        }
    }

    /// How soon there is [work](Self::work) to do, if there will be any without a message.
    pub fn idle_time(&self) -> Option<Duration> {
        let next_generation = if self.is_held() { None } else { self.clock.wait(Instant::now()) };
        if self.export.is_some() || self.timeline.forecast().is_pending() {
            return Some(next_generation.map_or(POLL, |wait| wait.min(POLL)));
        }
        next_generation
    }
}
