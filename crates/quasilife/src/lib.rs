//! Conway's Game of Life on any tiling.
//!
//! A [`Pattern`] lives in a [`World`] under a [`Rule`]. It can be read, [advanced](Pattern::advance),
//! [settled](Pattern::settle) and [written](Pattern::write). A [`Start`] finds the fate of a pattern or a [`Soup`], a [`Simulation`] is
//! stepped and edited in place, and a `Study` runs soups by the million.
//!
//! All that needs an operating system is behind these features, which are on by default. Without them the library builds for
//! WebAssembly.
//!
//! | Feature | Gives |
//! |---|---|
//! | `files` | Whatever takes the path of a file |
//! | `threads` | Work on all cores, and whatever needs the clock: `Study`, `Scan`, and racing the square grid's engines |
//! | `store` | `Store`, with SQLite. It needs those two |
//! | `print` | A [`Plot`] as PNG and PDF, with a font of its own, and a [`Tiling`] from SVG |
//! | `gpu` | A [`Gpu`] that opens, with wgpu. It needs `threads` |

// Some helpers serve only those features.
#![cfg_attr(not(feature = "store"), allow(dead_code, unused_imports))]

// Small things that know nothing of Life.
mod count;
mod decimal;
mod error;
#[cfg(feature = "files")]
mod files;
mod foreign;
mod interrupt;
mod memory;
mod names;
mod source;
mod threads;
mod union_find;
#[cfg(feature = "threads")]
mod workers;

// The rest. docs/architecture.md gives the order in which they may use each other.
mod bits;
mod census;
mod draw;
mod engine;
mod flight;
mod format;
pub mod grid;
mod object;
mod pattern;
mod placement;
mod report;
mod rule;
#[cfg(feature = "threads")]
mod scan;
mod search;
mod settle;
mod simulation;
mod soup;
mod start;
mod study;
mod tiling;

pub use census::{Glider, Gun};
pub use count::{Count, with_noun};
pub use draw::{Camera, FilmOptions, Frame, Palette, Panels, PictureOptions, WriteOptions};
pub use engine::{Engine, Gpu, GpuAdapter, RunOptions, VectorLevel};
pub use error::{Error, Result, printable};
#[cfg(feature = "files")]
pub use files::{Paths, WholeFile};
pub use format::{Format, GraphFormat, Loaded, ObjectRow, ReadOptions, TraceFormat};
pub use interrupt::Interrupt;
pub use object::{
    Catalogue, ClassGraph, Entry, Find, GliderEntry, GraphVertex, GunEntry, Inventory, LargeOscillator, Object,
    RuleLimits, Variant,
};
pub use pattern::Pattern;
pub use placement::Course;
pub use report::{FINDER_SCRIPT, Plot, PlotFormat, PlotKind, PlotOptions, PlotSize, Report, write_catalogue_page};
pub use rule::{Rule, RuleFamily, RuleRange, Sees};
#[cfg(feature = "threads")]
pub use scan::{Coverage, RuleResult, Scan, ScanResults, ScanRules};
pub use search::{
    Collision, CollisionGroup, CollisionKind, CollisionOptions, Collisions, Construction, Fit, NeighbourhoodType,
    NeighbourhoodTypes, Orientation, Piece, Scope, strict_still_lifes,
};
pub use settle::{
    Fate, FateCounts, FateKind, FlightLimits, GliderPath, Journey, Limit, Limits, Measures, SeriesPoint, TimeSeries,
    Trace,
};
pub use simulation::{Identity, NearbyObject, Simulation};
pub use soup::{Choice, Density, Setting, Soup, StartStates, Surroundings, Sweep, Symmetry};
pub use start::Start;
#[cfg(feature = "store")]
pub use study::Store;
pub use study::{
    Abundance, AshType, Batch, Comparison, Estimate, LateMean, LimitWatcher, Measure, Novelty, Record, ReplayProgress,
    SettingSummary, SizeFit, SoupOutcome, SoupRows, Statistics, Summary, Tally, run_soups,
};
#[cfg(feature = "threads")]
pub use study::{Ending, Findings, Ledger, Study};
pub use tiling::{
    Address, Boundary, Chunk, Embedding, Neighbourhood, Offsets, Point, Region, Shade, Site, Tile, TileKind, Tiling,
    TilingKind, World,
};
