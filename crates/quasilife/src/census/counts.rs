//! What a census gives.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::Object;

/// A soup, among those of settings that differ at most in their seeds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct ExampleSoup {
    pub number: u64,
    pub seed: u64,
}

/// How often something was found, and the first soup that holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Occurrences {
    pub count: u64,
    pub example: ExampleSoup,
}

impl Occurrences {
    pub fn plus(self, other: Occurrences) -> Occurrences {
        Occurrences { count: self.count + other.count, example: self.example.min(other.example) }
    }

    /// Adds these to a total, which may be of none so far.
    #[inline]
    pub fn add_to(self, total: &mut Option<Occurrences>) {
        *total = Some(total.map_or(self, |earlier| earlier.plus(self)));
    }
}

/// The objects in the ash of some soups.
pub(crate) struct CensusCounts {
    /// One for each form, or on a tiling from a file perhaps several.
    pub objects: Vec<(Arc<Object>, Occurrences)>,
    /// Those that touch a boundary or wrap a torus.
    pub at_edge: Option<Occurrences>,
}
