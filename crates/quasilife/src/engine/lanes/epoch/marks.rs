//! Earlier states, kept to notice periods that do not divide the ring's length.

use super::EPOCH;
use crate::engine::lanes::planes::Planes;

/// A state kept at regular times. A soup that comes back to it began to repeat after the one before.
pub(super) struct MarkPair<const WORDS: usize> {
    /// The generations from one to the next.
    pub interval: u64,
    /// The present is compared with the last after every epoch, from this many generations on.
    pub first_comparison: u64,
    /// The last, and the one before.
    pub states: [Planes<WORDS>; 2],
}

impl<const WORDS: usize> MarkPair<WORDS> {
    /// A mark every 84 generations, compared after 60, 72 and 84. That finds the periods which divide one of those:
    /// those up to 10, and 12, 14 and 15 among others.
    pub fn seldom(states: [Planes<WORDS>; 2]) -> MarkPair<WORDS> {
        MarkPair { interval: 7 * EPOCH, first_comparison: 5 * EPOCH, states }
    }

    /// For the periods that divide 12. They leave little to be run again, but the state is copied in every epoch.
    pub fn frequent(states: [Planes<WORDS>; 2]) -> MarkPair<WORDS> {
        MarkPair { interval: EPOCH, first_comparison: EPOCH, states }
    }

    #[inline(always)]
    pub fn renew_if_due(&mut self, time: u64, now: &Planes<WORDS>, slots: &[u32]) {
        if time.is_multiple_of(self.interval) {
            self.states.swap(0, 1);
            self.states[0].combine(now, slots, |_, now| now);
        }
    }
}
