//! Patterns.

pub(crate) mod tree;
