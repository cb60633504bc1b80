//! What undo and redo go back to.
//!
//! A run is a step too, but it is not recorded: the step before any timeline that has been run is its own start.

use crate::timeline::SavedTimeline;
use crate::viewport::Viewport;

/// The boards before edits, and those that were undone.
#[derive(Default)]
pub(super) struct History {
    pub past: Vec<SavedBoard>,
    pub future: Vec<SavedBoard>,
}

pub(super) struct SavedBoard {
    pub timeline: SavedTimeline,
    /// Only if the step that left this board moved the view.
    pub view: Option<SavedView>,
}

#[derive(Clone, Copy)]
pub(super) struct SavedView {
    pub viewport: Viewport,
    pub is_following: bool,
    pub shows_trail: bool,
}

impl History {
    const MAX_STEPS: usize = 500;
    const MAX_MEMORY: usize = 500_000_000;

    /// Keeps the board before an edit.
    pub fn record(&mut self, timeline: SavedTimeline, view: Option<SavedView>) {
        self.future.clear();
        self.past.push(SavedBoard { timeline, view });
        // The latest step is kept, however large it is.
        let (mut kept, mut total) = (0, 0);
        for SavedBoard { timeline, .. } in self.past.iter().rev().take(History::MAX_STEPS) {
            total += timeline.start.memory() + timeline.now.memory();
            if kept > 0 && total > History::MAX_MEMORY {
                break;
            }
            kept += 1;
        }
        self.past.drain(..self.past.len() - kept);
    }
}
