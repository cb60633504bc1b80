//! Stabilisation, and the objects that are left.

mod colouring;
mod cycle;
mod description;
mod labelling;
mod placement;
mod pose;
mod separation;
mod settle;
mod specimen;
pub(crate) mod square;
mod word;

pub(crate) use cycle::Cycle;
pub use description::Object;
pub(crate) use separation::Separator;
pub(crate) use settle::{Ending, Reach, find_cycle};
pub use settle::{Fate, Limits, Measures};
