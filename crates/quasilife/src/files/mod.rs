//! Files on disk: written whole or not at all, and never over an input, a store or a catalogue.

mod kept;
mod paths;
mod whole_file;

#[cfg(feature = "store")]
pub(crate) use kept::KeptFile;
pub use paths::Paths;
pub(crate) use paths::is_same_file;
pub use whole_file::WholeFile;
