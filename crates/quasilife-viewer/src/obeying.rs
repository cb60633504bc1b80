//! Carrying out what a page asks, and the work between its messages.

use std::time::Duration;

use quasilife::{Interrupt, Result, Rule, RunOptions};
use web_time::Instant;

use crate::board::{Board, Goal};
use crate::hand::Reorientation;
use crate::job::run_options;
use crate::news::TextField;
use crate::order::{Message, Order, Spot};
use crate::scene::Scene;
use crate::viewport::Viewport;

/// How long a board runs before it listens again.
pub(super) const SLICE: Duration = Duration::from_millis(8);
/// How often jobs are asked after.
const POLL: Duration = Duration::from_millis(30);
/// A page that has drawn nothing for so long is hidden, and its board waits for it.
const HIDDEN_AFTER: Duration = Duration::from_millis(250);

impl Board {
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
        if !matches!(order, Order::Drag { .. } | Order::Hover { .. } | Order::Look { .. } | Order::Panels { .. }) {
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
            Order::Panels { panels } => self.set_panels(panels, options)?,
            Order::Fit => self.fit(),
            Order::Follow { camera, trail } => self.follow(camera, trail),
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
            Order::UndoEdit => self.undo_edit()?,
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

            Order::Take { object, tiling, at } => self.take_object(&object, &tiling, at.point(), options)?,
            Order::Paste { at } => self.paste(&body, at.point(), options)?,
            Order::Open { name } => self.open(&name, &body, options).map_err(|error| error.in_file(name))?,
            Order::Export { format, palette, framing } => self.start_export(format.parse()?, palette, framing)?,
        }
        Ok(())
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
            let was_watching = self.is_watching();
            if let Err(error) = self.timeline.advance(due, SLICE, &options) {
                self.pause();
                self.news.report(error, None);
            }
            if self.goal.take_if(|goal| goal.age <= self.timeline.age).is_some_and(|goal| goal.fits) {
                self.fit();
            }
            if was_watching {
                self.follow_if_leaving();
            }
            self.backups.work_left = self.backups.work_left.saturating_sub(began.elapsed());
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
