//! Conway's Game of Life on any tiling.

mod count;
mod engine;
mod error;
mod interrupt;
mod pattern;
mod rule;

pub use count::Count;
pub use engine::VectorLevel;
pub use error::{Error, Result};
pub use interrupt::Interrupt;
pub use rule::Rule;
