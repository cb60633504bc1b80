//! Engines for two-state rules on the square grid.

mod gates;
pub(crate) mod hashlife;
