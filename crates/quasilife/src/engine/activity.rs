//! What is counted in each generation of a time series.

use crate::{Result, memory};

/// What a lack of memory is said of.
const ROWS: &str = "generations of time series";

/// The counts of one generation, for one pattern or summed over many.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, derive_more::AddAssign)]
pub(crate) struct Activity {
    /// The tiles that are not dead.
    pub population: u64,
    /// The tiles whose state differs from the generation before. There are none at the start.
    pub changes: u64,
    /// The tiles that have been alive so far, or are in a soup's region.
    pub reach: u64,
}

impl Activity {
    /// Zeros, for generation 0 and so many more.
    pub fn zeros(generations: u64) -> Result<Vec<Activity>> {
        let rows = generations as usize + 1;
        let mut zeros = memory::list_for(rows, ROWS)?;
        zeros.resize(rows, Activity::default());
        Ok(zeros)
    }

    /// Fails if there is no memory for so many.
    pub fn check_room(rows: u64) -> Result<()> {
        memory::check_room_for(rows.try_into().unwrap_or(usize::MAX), ROWS, size_of::<Activity>())
    }
}
