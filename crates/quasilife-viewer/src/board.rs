//! All that one tab holds. The modules that come after this one give it what it can do.

use std::time::Duration;

use quasilife::{Address, Interrupt, Pattern, Point, Result, Rule, RunOptions, Simulation, Tiling, World};
use web_time::Instant;

use crate::clock::Clock;
use crate::hand::{Hand, Purpose};
use crate::history::{History, SavedView};
use crate::job::{JobStarter, RunningJob, run_options};
use crate::label::Label;
use crate::news::{FileName, News};
use crate::timeline::{Timeline, check_size};
use crate::viewport::Viewport;
use crate::visible::VisibleSheets;

/// Where a run is hurrying to, after a reload or from a link.
#[derive(Clone, Copy)]
pub(super) struct Goal {
    pub age: u64,
    /// Whether the view is then fitted to the pattern.
    pub fits: bool,
}

/// The pointer's way from a press to a lift. Time stands still meanwhile.
pub(super) struct Stroke {
    pub at: Point,
    pub state: u8,
    pub radius: f64,
    pub has_changed: bool,
}

/// Some of the live tiles, chosen to be copied, moved, turned or deleted. It lasts until the pattern changes.
pub(super) struct Selection {
    /// They are in play, not dead, and in order.
    pub tiles: Vec<Address>,
    /// The middle and the size of a rectangle that holds them.
    pub bounds: (Point, [f64; 2]),
    /// The point of the flat world about which it has been turned. It is kept, so that a whole turn brings it home.
    pub pivot: Option<Point>,
    /// Whether the page has its text, which it needs at once when the user copies.
    pub is_text_sent: bool,
}

impl Selection {
    pub fn holds(&self, tile: Address) -> bool {
        self.tiles.binary_search(&tile).is_ok()
    }
}

/// The tiles near a point that a piece from elsewhere must keep off.
#[derive(Default)]
pub(super) struct Territory {
    /// The edition and the age for which they were found.
    pub time: (u64, u64),
    pub rectangle: (Point, [f64; 2]),
    /// The tiles, in order of address.
    pub tiles: Vec<Address>,
}

/// Which [backups](crate::backup) the page lacks.
#[derive(Default)]
pub(super) struct BackupSchedule {
    pub lacks_start: bool,
    /// The running that is left before a later pattern is due.
    pub work_left: Duration,
}

/// One tab's state.
pub struct Board {
    /// The pattern that it begins with, if not the first scene.
    pub(super) opening: Option<Pattern>,
    pub(super) timeline: Timeline,
    pub(super) history: History,
    pub(super) clock: Clock,
    pub(super) goal: Option<Goal>,
    /// It changes with each edit.
    pub(super) edition: u64,

    pub(super) stroke: Option<Stroke>,
    pub(super) selection: Option<Selection>,
    pub(super) hand: Option<Hand>,
    pub(super) territory: Territory,
    pub(super) label: Option<Label>,
    /// The tile under the pointer, and its neighbours.
    pub(super) neighbours: Option<(Address, Vec<Address>)>,
    pub(super) visible: VisibleSheets,
    /// The page's panels, which hide parts of the view: left, top, right and bottom, in pixels from its middle.
    pub(super) panels: Vec<[f64; 4]>,
    pub(super) is_following: bool,
    /// Whether the view may start to follow unasked. It may not once the user has turned that off.
    pub(super) may_follow: bool,
    pub(super) shows_trail: bool,

    pub(super) start_job: JobStarter,
    pub(super) exports: Vec<(FileName, Box<dyn RunningJob>)>,
    /// For the work that a pause does not stop.
    pub(super) options: RunOptions,

    // What the page knows.
    pub(super) heard: u64,
    pub(super) news: News,
    pub(super) backups: BackupSchedule,
    pub(super) unseen_since: Option<Instant>,
    pub(super) shown_edition: Option<u64>,
    pub(super) is_aimed: bool,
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
            territory: Territory::default(),
            label: None,
            neighbours: None,
            panels: Vec::new(),
            is_following: false,
            may_follow: true,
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
        check_size(pattern)?;
        Simulation::new(pattern).map(drop)
    }

    pub(super) fn run_up_to(&mut self, goal: Goal) {
        self.goal = (goal.age > self.timeline.age).then_some(goal);
    }

    pub(super) fn pause(&mut self) {
        self.clock.pause();
        if self.goal.take().is_some() {
            self.news.tell("Stopped short of where the run had been. Play goes on from here.");
        }
    }

    pub(super) fn seek(&mut self, age: u64, options: &RunOptions) -> Result<()> {
        self.clock.pause();
        self.goal = None;
        if age == self.timeline.age {
            return Ok(());
        }
        self.deselect();
        self.timeline.seek(age, options)
    }

    /// A selection would not last a generation, so the run pauses.
    pub(super) fn select(&mut self, mut tiles: Vec<Address>) {
        self.deselect();
        tiles.sort_unstable();
        let tiling = self.timeline.run.world().tiling();
        let corners = tiles.iter().filter_map(|&tile| tiling.tile(tile)).flat_map(|tile| tile.corners().to_vec());
        if let Some(bounds) = Point::extent(corners) {
            self.selection = Some(Selection { tiles, bounds, pivot: None, is_text_sent: false });
            (self.hand, self.label) = (None, None);
            self.pause();
        }
    }

    pub(super) fn deselect(&mut self) {
        self.selection = None;
        self.hand.take_if(|hand| hand.purpose == Purpose::Move);
    }

    pub(super) fn saved_view(&self) -> SavedView {
        SavedView { viewport: self.visible.viewport, is_following: self.is_following, shows_trail: self.shows_trail }
    }

    /// The view has changed, and with it where a ghost may be.
    pub(super) fn mark_ghost_stale(&mut self) {
        if let Some(hand) = &mut self.hand {
            hand.is_ghost_stale = true;
        }
    }
}
