//! Conway's Game of Life on any tiling.
//!
//! A [`Pattern`] lives in a [`World`] under a [`Rule`]. It can be read, [advanced](Pattern::advance),
//! [settled](Pattern::settle) and [saved](Pattern::save).

#[doc(hidden)]
pub mod board;
mod count;
mod decimal;
mod draw;
mod engine;
mod error;
mod foreign;
mod format;
mod glider;
pub mod grid;
mod interrupt;
mod memory;
mod object;
mod output;
mod paths;
mod pattern;
mod rule;
mod source;
mod study;
mod tiling;

pub use count::Count;
pub use draw::{Camera, FilmOptions, Palette, Panels, PictureOptions, Plot, Report, write_catalogue_page};
pub use engine::{Engine, RunOptions, VectorLevel};
pub use error::{Error, Result, printable};
pub use format::{Format, Loaded, ReadOptions, TraceFormat};
pub use glider::{Journey, Trace};
pub use interrupt::Interrupt;
pub use object::{Catalogue, Construction, Entry, Fate, Find, Inventory, Limits, Measures, Object, strict_still_lifes};
pub use output::{Frame, WholeFile, WriteOptions};
pub use paths::Paths;
pub use pattern::Pattern;
pub use rule::Rule;
pub use study::{
    Abundance, Batch, Comparison, Density, Ending, Findings, Measure, Novelty, Record, Setting, SettingSummary, Soup,
    SoupRows, Statistics, Store, Study, Summary, Surroundings, Sweep, Symmetry, Tally, run_soups,
};
pub use tiling::{
    Address, Boundary, Embedding, Neighbourhood, Offsets, Point, Region, Site, Tile, TileKind, Tiling, World,
};
