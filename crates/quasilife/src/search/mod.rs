//! Looking for objects and places on purpose, without soups.

mod construction;
mod enumeration;
mod identification;
mod neighbourhood_types;
mod outlook;
mod relocation;

pub use construction::Construction;
pub use enumeration::strict_still_lifes;
pub use identification::Identification;
pub use neighbourhood_types::{NeighbourhoodType, NeighbourhoodTypes};
