//! Soups: making them, running them by the million, and what they add up to.

mod census;
mod comparison;
mod density;
mod distribution;
mod id;
mod islands;
mod job;
mod notes;
mod novelty;
mod pool;
mod random;
mod ranges;
mod record;
mod rows;
mod schedule;
mod setting;
mod shelf;
mod soup;
mod store;
mod summary;
mod survey;
mod symmetry;
mod tally;
#[cfg(test)]
mod tests;
mod worker;

pub use comparison::Comparison;
pub use density::Density;
pub use distribution::Statistics;
pub use job::{Ending, Findings, Study};
pub use novelty::Novelty;
pub(crate) use pool::{Pool, groups, pools};
pub use record::Record;
pub use rows::SoupRows;
pub use schedule::run_soups;
pub use setting::{Setting, Surroundings, Sweep};
pub use soup::Soup;
pub use store::Store;
pub use summary::{Abundance, SettingSummary, Summary};
pub(crate) use summary::{Trait, id, listed};
pub use symmetry::Symmetry;
pub(crate) use tally::Sightings;
pub use tally::{Measure, Tally};
pub use worker::Batch;
