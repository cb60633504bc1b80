//! Patterns.

pub(crate) mod apgcode;
pub(crate) mod tree;
