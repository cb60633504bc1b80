//! What is counted in each generation of a time series.

use std::ops::AddAssign;

/// The counts of one generation, for one pattern or summed over many.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Activity {
    /// The tiles that are not dead.
    pub population: u64,
    /// The tiles whose state differs from the generation before. There are none at the start.
    pub changes: u64,
    /// The tiles that have been alive so far, or are in a soup's region.
    pub reach: u64,
}

impl AddAssign for Activity {
    fn add_assign(&mut self, other: Activity) {
        self.population += other.population;
        self.changes += other.changes;
        self.reach += other.reach;
    }
}
