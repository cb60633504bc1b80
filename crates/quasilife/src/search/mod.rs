//! Looking for objects on purpose, without soups.

mod construction;
mod enumeration;

pub use construction::Construction;
pub use enumeration::strict_still_lifes;
