//! Engines for two-state rules on the square grid.

mod axis;
mod bit_parallel;
mod dense;
mod gates;
mod hashlife;
mod job;
mod pane;
mod plane;
#[cfg(feature = "threads")]
mod race;
#[cfg(test)]
mod tests;

pub(crate) use axis::Axis;
pub(crate) use job::{SquareJob, grid_of};
pub(crate) use plane::{CountingPlane, Plane, STRIDE, progress};
