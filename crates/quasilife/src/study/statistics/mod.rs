//! Tallies turned into figures, with their errors, and what may be concluded from them.

mod comparison;
mod estimate;
mod notes;
mod parts;
mod pool;
mod summary;

pub use comparison::Comparison;
pub use estimate::Estimate;
pub(crate) use parts::{SettingPart, listed};
pub(crate) use pool::{Pool, groups, pools};
pub(crate) use summary::soup_id;
pub use summary::{Abundance, AshType, SettingSummary, Summary};
