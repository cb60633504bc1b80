//! What quasilife's own viewer, command and Python module need beyond the API.
//!
//! None of it is promised, nor is any method that is hidden from the documentation. Those crates ask for this exact version.

pub use crate::error::quoted;
pub use crate::format::read_qlife;
pub use crate::pattern::check_tile;
pub use crate::pattern::tree::{Block, EMPTY, LEAF_LEVEL, NodeId, Rectangle, Tree};
pub use crate::search::{Course, Fit, Identity, NearbyObject, Piece, Scope, group_near, object_near};
pub use crate::settle::{RepeatSearch, RoamingRun};
pub use crate::study::Estimate;
pub use crate::tiling::{Chunk, MAX_COORDINATE, Shade};
