//! What undo and redo go back to.

use crate::live::weight;
use crate::timeline::SavedTimeline;

/// The timelines before edits, and those that were undone.
#[derive(Default)]
pub(super) struct History {
    pub past: Vec<SavedTimeline>,
    pub future: Vec<SavedTimeline>,
}

impl History {
    const MAX_STEPS: usize = 500;
    const MAX_WEIGHT: usize = 50_000_000;

    /// Keeps the timeline before an edit.
    pub fn record(&mut self, before: SavedTimeline) {
        self.future.clear();
        self.past.push(before);
        // The latest step is kept, however heavy it is.
        let (mut kept, mut total) = (0, 0);
        for saved in self.past.iter().rev().take(History::MAX_STEPS) {
            total += weight(&saved.start) + weight(&saved.now);
            if kept > 0 && total > History::MAX_WEIGHT {
                break;
            }
            kept += 1;
        }
        self.past.drain(..self.past.len() - kept);
    }
}
