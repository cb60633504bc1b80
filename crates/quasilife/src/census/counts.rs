//! What a census gives.

use std::sync::Arc;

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
}

/// The labels of the objects of a batch, soup by soup until they are added up.
#[derive(Default)]
pub(crate) struct Counter {
    pub(super) totals: Totals,
    /// The objects that are in no total yet.
    pub(super) found: Vec<Label>,
    /// The soups of those, in the same order, each with the number of its objects.
    pub(super) finders: Vec<(ExampleSoup, usize)>,
}

impl Counter {
    /// Adds to the totals the objects of the soups that are numbered below `end`.
    pub fn add_up(&mut self, end: u64) {
        let (mut start, mut kept) = (0, 0);
        self.finders.retain(|&(example, objects)| {
            let own = start..start + objects;
            start = own.end;
            if example.number >= end {
                self.found.copy_within(own, kept);
                kept += objects;
                return true;
            }
            for &label in &self.found[own] {
                self.totals.add(label, Occurrences { count: 1, example });
            }
            false
        });
        self.found.truncate(kept);
    }
}

/// A total for each of some labels.
#[derive(Default)]
pub(super) struct Totals {
    totals: Vec<(Label, Occurrences)>,
    /// By label, the place of its total. These are never cleared, so one is valid only if the total there has that label.
    places: Vec<u32>,
}

impl Totals {
    #[inline]
    fn place(&self, label: Label) -> Option<usize> {
        let place = *self.places.get(label.0.get() as usize)? as usize;
        (self.totals.get(place)?.0 == label).then_some(place)
    }

    pub fn get(&self, label: Label) -> Option<Occurrences> {
        self.place(label).map(|place| self.totals[place].1)
    }

    #[inline]
    pub fn add(&mut self, label: Label, more: Occurrences) {
        if let Some(place) = self.place(label) {
            self.totals[place].1 = self.totals[place].1.plus(more);
        } else {
            let number = label.0.get() as usize;
            self.places.resize(self.places.len().max(number + 1), 0);
            self.places[number] = self.totals.len() as u32;
            self.totals.push((label, more));
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (Label, Occurrences)> {
        self.totals.iter().copied()
    }

    pub fn drain(&mut self) -> impl Iterator<Item = (Label, Occurrences)> {
        self.totals.drain(..)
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
    /// The objects that touch a boundary or wrap a torus.
    pub at_edge: Option<Occurrences>,
}
