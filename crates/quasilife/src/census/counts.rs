//! What a census gives.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::Label;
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

    /// The same for one of many totals.
    #[inline]
    pub(super) fn add_under(self, label: Label, totals: &mut FxHashMap<Label, Occurrences>) {
        // This is inlined, where `entry` is not.
        match totals.get_mut(&label) {
            Some(total) => *total = total.plus(self),
            None => drop(totals.insert(label, self)),
        }
    }
}

/// The bytes of a form as one number, in the same order as the forms. Hat soups leave tens of thousands, which are found
/// sooner so.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FormKey(u128);

impl FormKey {
    /// No form is longer.
    pub const MAX_BYTES: usize = 16;

    pub fn of(form: &str) -> FormKey {
        let mut bytes = [0; Self::MAX_BYTES];
        bytes.iter_mut().zip(form.bytes()).for_each(|(place, byte)| *place = byte);
        FormKey(u128::from_be_bytes(bytes))
    }
}

/// The objects in the ash of some soups.
pub(crate) struct CensusCounts {
    /// One for each form, or on a tiling from a file perhaps several. They are in no set order.
    pub objects: Vec<(FormKey, (Arc<Object>, Occurrences))>,
    /// Those that touch a boundary or wrap a torus.
    pub at_edge: Option<Occurrences>,
}
