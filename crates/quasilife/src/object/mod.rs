//! Stabilisation, and the objects that are left.

mod cycle;
mod separation;
mod settle;

pub(crate) use cycle::Cycle;
pub(crate) use separation::Separator;
pub(crate) use settle::{Ending, Reach, find_cycle};
pub use settle::{Fate, Limits, Measures};
