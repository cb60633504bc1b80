//! Going back and forth through the [history](crate::history).

use quasilife::{Point, Result};

use crate::board::Board;
use crate::history::{SavedBoard, SavedView};
use crate::timeline::Timeline;
use crate::viewport::Viewport;

impl Board {
    pub(super) fn can_undo(&self) -> bool {
        self.timeline.age > 0 || !self.history.past.is_empty()
    }

    pub(super) fn undo(&mut self) -> Result<()> {
        if self.timeline.age > 0 { self.undo_run() } else { self.undo_edit() }
    }

    /// Takes back the last edit, and any run since.
    pub(super) fn undo_edit(&mut self) -> Result<()> {
        if self.timeline.age > 0 {
            self.undo_run()?;
        }
        let Some(saved) = self.history.past.last() else { return Ok(()) };
        let present = self.return_to(Timeline::resume(&saved.timeline)?, saved.view)?;
        self.history.past.pop();
        self.history.future.push(present);
        Ok(())
    }

    fn undo_run(&mut self) -> Result<()> {
        let mut start = Timeline::new(self.timeline.start()?.clone())?;
        start.word.clone_from(&self.timeline.word);
        let present = self.return_to(start, None)?;
        self.history.future.push(present);
        Ok(())
    }

    pub(super) fn redo(&mut self) -> Result<()> {
        let Some(saved) = self.history.future.last() else { return Ok(()) };
        let is_run = saved.timeline.age > 0;
        let present = self.return_to(Timeline::resume(&saved.timeline)?, saved.view)?;
        self.history.future.pop();
        if !is_run {
            self.history.past.push(present);
        }
        Ok(())
    }

    /// Gives the board as it was before. With no view to go back to, a pattern that is wholly out of view is looked at.
    fn return_to(&mut self, timeline: Timeline, view: Option<SavedView>) -> Result<SavedBoard> {
        let before = SavedBoard { timeline: self.timeline.saved()?, view: view.map(|_| self.saved_view()) };
        self.switch_to(timeline);
        self.clock.pause();
        let Viewport { centre, size, scale } = self.visible.viewport;
        let is_hidden = |(middle, extent): (Point, [f64; 2])| {
            (0..2).any(|axis| 2.0 * middle.relative_to(centre)[axis].abs() > extent[axis] + size[axis] / scale)
        };
        if let Some(SavedView { viewport, is_following, shows_trail }) = view {
            (self.is_following, self.shows_trail) = (is_following, shows_trail);
            self.aim(Viewport { size, ..viewport });
        } else if !self.is_following && self.timeline.run.extent().is_some_and(is_hidden) {
            self.fit();
        }
        Ok(before)
    }
}
