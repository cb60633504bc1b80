//! Engines.

mod square;
mod vector;

pub use vector::VectorLevel;
