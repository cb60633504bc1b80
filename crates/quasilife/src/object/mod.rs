//! Stabilisation, and the objects that are left.

mod bounds;
mod catalogue;
mod colouring;
mod construction;
mod cycle;
mod description;
mod enumeration;
mod inventory;
mod labelling;
mod placement;
mod pose;
mod separation;
mod settle;
mod specimen;
pub(crate) mod square;
mod word;

pub(crate) use bounds::Bounds;
pub use catalogue::{Catalogue, Entry};
pub use construction::Construction;
pub(crate) use cycle::Cycle;
pub use description::Object;
pub use enumeration::strict_still_lifes;
pub use inventory::{Find, Inventory};
pub(crate) use separation::{Separator, runs_alone};
pub(crate) use settle::{Ending, Reach, find_cycle};
pub use settle::{Fate, Limits, Measures};
