//! Censuses that outlive their runs. A new census spends about half a second describing common objects, which would be a
//! tenth of the time of a cluster's tasks, and most of a loop of small studies. What a census remembers changes no result.

use std::num::NonZero;
use std::sync::{Mutex, PoisonError};
use std::thread::available_parallelism;

use super::census::Census;
use super::{Setting, Surroundings};
use crate::{Neighbourhood, Region, Rule};

/// How many are kept, for each core.
const KEPT: usize = 2;

/// The latest is last.
static SHELF: Mutex<Vec<(Subject, Census)>> = Mutex::new(Vec::new());

/// What settings must have in common to share a census.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Subject {
    tiling: &'static str,
    neighbourhood: Neighbourhood,
    rule: Rule,
    /// Its size decides what wraps.
    torus: Option<Region>,
}

impl Subject {
    pub fn of(setting: &Setting) -> Subject {
        Subject {
            tiling: setting.tiling.name(),
            neighbourhood: setting.neighbourhood,
            rule: setting.rule.clone(),
            torus: (setting.surroundings == Surroundings::Torus).then_some(setting.region),
        }
    }
}

/// A census from the shelf, or a new one.
pub(super) fn take(subject: &Subject) -> Census {
    let mut shelf = SHELF.lock().unwrap_or_else(PoisonError::into_inner);
    shelf.iter().rposition(|(own, _)| own == subject).map(|place| shelf.remove(place).1).unwrap_or_default()
}

/// The censuses must have reported all that they have counted.
pub(super) fn put(censuses: impl IntoIterator<Item = (Subject, Census)>) {
    let mut shelf = SHELF.lock().unwrap_or_else(PoisonError::into_inner);
    shelf.extend(censuses);
    let excess = shelf.len().saturating_sub(KEPT * available_parallelism().map_or(1, NonZero::get));
    shelf.drain(..excess);
}
