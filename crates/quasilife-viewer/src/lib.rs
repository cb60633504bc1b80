//! What stands behind one tab of the viewer: a pattern that is played and edited, its past, and the part of it in view.
//!
//! A page sends [`Message`]s and is sent [frames](Board::frame), never more than one ahead of what it has drawn. A *host* carries
//! those, and runs the board's [jobs](BoardJob): the server of `quasilife view`, or the workers of the static site. This crate serves
//! the hosts of its own version, and is no part of the promised API.

mod backup;
mod clipping;
mod clock;
mod dots;
mod editing;
mod exporting;
mod forecast;
mod frame;
mod hand;
mod history;
mod job;
mod label;
mod link;
mod live;
mod loading;
mod looking;
mod menu;
mod news;
mod order;
mod payload;
mod scene;
mod selection;
mod sheet;
#[cfg(test)]
mod tests;
mod timeline;
mod viewport;
mod visible;

use std::time::Duration;

use quasilife::{Address, Interrupt, Pattern, Point, Result, Rule, RunOptions, Tiling, World};
use web_time::Instant;

use backup::BackupSchedule;
use clock::Clock;
use editing::Stroke;
use exporting::PendingExport;
use hand::{Hand, Reorientation};
use history::History;
use job::run_options;
pub use job::{BoardJob, JobStarter, RunningJob};
use label::Label;
use live::LivePattern;
pub use menu::{menu, thumbnail};
use news::{News, TextField};
pub use order::Message;
use order::{Order, Spot};
use scene::Scene;
use selection::Selection;
use timeline::Timeline;
use viewport::Viewport;
use visible::VisibleSheets;

/// How long a board runs before it listens again.
const SLICE: Duration = Duration::from_millis(8);
/// How often jobs are asked after.
const POLL: Duration = Duration::from_millis(30);
/// A page that has drawn nothing for so long is hidden, and its board waits for it.
const HIDDEN_AFTER: Duration = Duration::from_millis(250);

/// Where a run is hurrying to, after a reload or from a link.
#[derive(Clone, Copy)]
struct Goal {
    age: u64,
    /// Whether the view is then fitted to the pattern.
    fits: bool,
}

/// One tab's state.
pub struct Board {
    /// What [`Order::Begin`] shows.
    opening: Option<Pattern>,
    timeline: Timeline,
    history: History,
    clock: Clock,
    goal: Option<Goal>,
    /// It changes with each edit.
    edition: u64,

    stroke: Option<Stroke>,
    selection: Option<Selection>,
    hand: Option<Hand>,
    label: Option<Label>,
    /// The tile under the pointer, and its neighbours.
    neighbours: Option<(Address, Vec<Address>)>,
    visible: VisibleSheets,
    is_following: bool,
    shows_trail: bool,

    start_job: JobStarter,
    exports: Vec<PendingExport>,
    /// For the work that a pause does not stop.
    options: RunOptions,

    // What the page knows.
    heard: u64,
    news: News,
    backups: BackupSchedule,
    unseen_since: Option<Instant>,
    shown_edition: Option<u64>,
    is_aimed: bool,
}

impl Board {
    /// An empty board, which says nothing until it is spoken to. `closing` stops its work for good.
    pub fn new(opening: Option<Pattern>, start_job: JobStarter, closing: Interrupt) -> Result<Board> {
        let world = World::new(Tiling::square());
        Ok(Board {
            opening,
            visible: VisibleSheets::new(&world, Viewport::new(Point::default(), [800.0, 600.0], 20.0)),
            timeline: Timeline::new(Pattern::new(world, Rule::default(), [])?)?,
            history: History::default(),
            clock: Clock::paused(15.0),
            goal: None,
            edition: 0,
            stroke: None,
            selection: None,
            hand: None,
            label: None,
            neighbours: None,
            is_following: false,
            shows_trail: false,
            start_job,
            exports: Vec::new(),
            options: run_options(closing),
            heard: 0,
            news: News::default(),
            backups: BackupSchedule::default(),
            unseen_since: None,
            shown_edition: None,
            is_aimed: false,
        })
    }

    /// Fails if a board could not show a pattern.
    pub fn check(pattern: &Pattern) -> Result<()> {
        LivePattern::check(pattern)?;
        LivePattern::new(pattern).map(drop)
    }

    /// Does what a page asks. A failure goes into the next frame. `pause_asked` stops any running or searching that it takes.
    pub fn receive(&mut self, message: Result<Message>, pause_asked: &Interrupt) {
        let field = match message.as_ref().map(|message| &message.order) {
            Ok(Order::Seen) => return self.unseen_since = None,
            Ok(Order::Rule { .. }) => Some(TextField::Rule),
            Ok(Order::Table) => Some(TextField::Table),
            _ => None,
        };
        if let Err(error) = message.and_then(|message| self.carry_out(message, &run_options(pause_asked.clone()))) {
            self.news.report(error, field);
        }
        self.heard += 1;
        // A page says where it looks before it says what to show.
        self.news.is_due |= self.edition > 0;
    }

    fn carry_out(&mut self, Message { order, body }: Message, options: &RunOptions) -> Result<()> {
        if !matches!(order, Order::Drag { .. } | Order::Hover { .. } | Order::Look { .. }) {
            self.stroke = None;
        }
        match order {
            Order::Begin => self.begin()?,
            Order::Resume { age, later } => self.resume(&body, later, age)?,
            Order::Link { kind, age, fits } => {
                self.open_link(kind, &String::from_utf8_lossy(&body), options)?;
                self.run_up_to(Goal { age, fits });
            }
            Order::Seen | Order::Lift => {}
            Order::Look { centre, size, scale } => self.look(Viewport::new(centre.point(), size, scale)),
            Order::Fit => self.fit(),
            Order::Follow { camera, trail } => (self.is_following, self.shows_trail) = (camera, trail),
            Order::Hover { at } => self.point_at(at)?,
            Order::Identify { at } => self.identify(at, options)?,

            Order::Play => {
                self.deselect();
                self.clock.play(Instant::now());
            }
            Order::Pause => self.pause(),
            Order::Stop => {
                self.pause();
                self.exports.clear();
            }
            Order::Step => {
                self.pause();
                self.deselect();
                self.timeline.advance(1, SLICE, options)?;
            }
            Order::Back => self.seek(self.timeline.age.saturating_sub(1), options)?,
            Order::Reset => self.reset(options)?,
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
            Order::Table => self.set_rule(Rule::read_table(&body[..])?)?,
            Order::Scene { id, seed } => self.show_scene(Scene::find(&id)?, seed)?,

            Order::Select { outline } => self.select_within(&outline)?,
            Order::SelectObject { at } => self.select_object(at, options)?,
            Order::SelectAll => self.select_all()?,
            Order::Delete => self.delete_selection()?,
            Order::Move { from } => self.lift_selection(from.map(Spot::point), options)?,
            Order::Turn { sense } => self.reorient(Reorientation::Turn(sense), options)?,
            Order::Flip => self.reorient(Reorientation::Flip, options)?,
            Order::Place { at } => self.place(at.map(Spot::point), options)?,
            Order::Cancel if self.hand.is_some() => self.hand = None,
            Order::Cancel => (self.selection, self.label) = (None, None),

            Order::Take { object, at } => self.take_object(&object, at.point(), options)?,
            Order::Paste { at } => self.paste(&body, at.point(), options)?,
            Order::Open { name } => self.open(&name, &body).map_err(|error| error.in_file(name))?,
            Order::Export { format, palette, framing } => self.start_export(format.parse()?, palette, framing)?,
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

    fn run_up_to(&mut self, goal: Goal) {
        self.goal = (goal.age > self.timeline.age).then_some(goal);
    }

    fn pause(&mut self) {
        self.clock.pause();
        if self.goal.take().is_some() {
            self.news.tell("Stopped short of where the run had been. Play goes on from here.");
        }
    }

    fn seek(&mut self, age: u64, options: &RunOptions) -> Result<()> {
        self.clock.pause();
        self.goal = None;
        if age == self.timeline.age {
            return Ok(());
        }
        self.deselect();
        self.timeline.seek(age, options)
    }

    fn is_held(&self) -> bool {
        self.stroke.is_some() || self.unseen_since.is_some_and(|since| since.elapsed() > HIDDEN_AFTER)
    }

    /// Runs the generations that are due, for a few milliseconds at most unless one takes longer, and collects what jobs have
    /// done.
    pub fn work(&mut self, pause_asked: &Interrupt) {
        let (began, options) = (Instant::now(), run_options(pause_asked.clone()));
        let due = match self.goal {
            _ if self.is_held() || pause_asked.is_raised() => 0,
            Some(goal) => goal.age - self.timeline.age,
            None => self.clock.take_due(began),
        };
        if due > 0 {
            if let Err(error) = self.timeline.advance(due, SLICE, &options) {
                self.pause();
                self.news.report(error, None);
            }
            if self.goal.take_if(|goal| goal.age <= self.timeline.age).is_some_and(|goal| goal.fits) {
                self.fit();
            }
            self.backups.note_work(began.elapsed());
            self.news.is_due = true;
        }
        let updated = self.update_label().and_then(|()| self.update_ghost(&options));
        match updated.and_then(|()| self.timeline.update_forecast(self.start_job)) {
            Ok(has_news) => self.news.is_due |= has_news,
            Err(error) => self.news.report(error, None),
        }
        self.collect_exports();
    }

    /// How soon there is [work](Self::work) to do, if there will be any without a message.
    pub fn idle_time(&self) -> Option<Duration> {
        let next_generation = match self.goal {
            _ if self.is_held() => None,
            Some(_) => Some(Duration::ZERO),
            None => self.clock.wait(Instant::now()),
        };
        if !self.exports.is_empty() || self.timeline.forecast().is_pending() {
            return Some(next_generation.map_or(POLL, |wait| wait.min(POLL)));
        }
        next_generation
    }
}
