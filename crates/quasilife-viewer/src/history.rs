//! What undo and redo go back to.

use crate::timeline::SavedTimeline;

/// The timelines before edits, and those that were undone.
#[derive(Default)]
pub(super) struct History {
    pub past: Vec<SavedTimeline>,
    pub future: Vec<SavedTimeline>,
}

impl History {
    const MAX_STEPS: usize = 500;
    const MAX_MEMORY: usize = 500_000_000;

    /// Keeps the timeline before an edit.
    pub fn record(&mut self, before: SavedTimeline) {
        self.future.clear();
        self.past.push(before);
        // The latest step is kept, however large it is.
        let (mut kept, mut total) = (0, 0);
        for saved in self.past.iter().rev().take(History::MAX_STEPS) {
            total += saved.start.memory() + saved.now.memory();
            if kept > 0 && total > History::MAX_MEMORY {
                break;
            }
            kept += 1;
        }
        self.past.drain(..self.past.len() - kept);
    }
}
