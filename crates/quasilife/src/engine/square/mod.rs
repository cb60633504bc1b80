//! Engines for two-state rules on the square grid.

mod gates;
