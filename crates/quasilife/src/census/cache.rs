//! Censuses that outlive their runs. A new census spends about half a second describing common objects, which would be a
//! tenth of the time of a cluster's tasks, and most of a loop of small studies. What a census remembers changes no result.

use std::sync::{Arc, LazyLock, Mutex, PoisonError, Weak};

use super::Census;
use super::labels::SharedForms;
use crate::{Neighbourhood, Region, Rule, Setting, Surroundings};

/// Two for each core. Counting the cores reads several files.
static MOST_KEPT: LazyLock<usize> = LazyLock::new(|| 2 * crate::threads::count(0));

/// The latest is last.
static CACHE: Mutex<Vec<(CensusKey, Census)>> = Mutex::new(Vec::new());
/// For each key, the objects that all its censuses share, for as long as any of those is left.
static SHARED: Mutex<Vec<(CensusKey, Weak<SharedForms>)>> = Mutex::new(Vec::new());

/// What settings must have in common to share a census.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct CensusKey {
    tiling: String,
    neighbourhood: Neighbourhood,
    rule: Rule,
    /// Its size decides what wraps.
    torus: Option<Region>,
}

impl CensusKey {
    pub fn of(setting: &Setting) -> CensusKey {
        CensusKey {
            tiling: setting.tiling.word(),
            neighbourhood: setting.neighbourhood,
            rule: setting.rule.clone(),
            torus: (setting.surroundings == Surroundings::Torus).then_some(setting.region),
        }
    }
}

/// A census from the cache, or a new one.
pub(crate) fn take(key: &CensusKey) -> Census {
    let mut cache = CACHE.lock().unwrap_or_else(PoisonError::into_inner);
    cache.iter().rposition(|(own, _)| own == key).map_or_else(|| new_census(key), |place| cache.remove(place).1)
}

fn new_census(key: &CensusKey) -> Census {
    let (mut shared, mut census) = (SHARED.lock().unwrap_or_else(PoisonError::into_inner), Census::default());
    shared.retain(|(_, forms)| forms.strong_count() > 0);
    match shared.iter().filter(|(own, _)| own == key).find_map(|(_, forms)| forms.upgrade()) {
        Some(forms) => census.labels.shared = forms,
        None => shared.push((key.clone(), Arc::downgrade(&census.labels.shared))),
    }
    census
}

/// The censuses must have reported all that they have counted.
pub(crate) fn put(censuses: impl IntoIterator<Item = (CensusKey, Census)>) {
    let mut cache = CACHE.lock().unwrap_or_else(PoisonError::into_inner);
    cache.extend(censuses);
    let excess = cache.len().saturating_sub(*MOST_KEPT);
    cache.drain(..excess);
}
