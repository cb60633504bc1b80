//! The five fates, and counts of them.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What becomes of a pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, strum::Display)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FateKind {
    /// It repeats in place, or dies.
    Settled,
    /// It settles once its gliders are taken away.
    Gliders,
    /// Its population grew in step with time for as long as it was run, as that of a gun, a puffer or a wick does.
    Linear,
    /// Its population grew faster and faster for as long as it was run.
    Explosive,
    /// It had done none of these when a limit or a short cut ended its run.
    Undecided,
}

impl FateKind {
    /// Every one, in the order in which they are reported.
    pub fn all() -> impl Iterator<Item = FateKind> {
        [FateKind::Settled, FateKind::Gliders, FateKind::Linear, FateKind::Explosive, FateKind::Undecided].into_iter()
    }
}

/// How many patterns met each fate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FateCounts {
    settled: u64,
    gliders: u64,
    linear: u64,
    explosive: u64,
    undecided: u64,
}

/// As in `70 settled, 20 gliders, 0 linear, 10 explosive, 0 undecided`.
impl fmt::Display for FateCounts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&FateKind::all().map(|fate| format!("{} {fate}", self.of(fate))).collect::<Vec<_>>().join(", "))
    }
}

impl FateCounts {
    /// The count of one fate.
    pub fn of(mut self, fate: FateKind) -> u64 {
        *self.count_mut(fate)
    }

    /// The count of all five.
    pub fn total(self) -> u64 {
        FateKind::all().map(|fate| self.of(fate)).fold(0, u64::saturating_add)
    }

    pub(crate) fn count(&mut self, fate: FateKind) {
        *self.count_mut(fate) += 1;
    }

    pub(crate) fn add(&mut self, more: FateCounts) {
        for fate in FateKind::all() {
            *self.count_mut(fate) += more.of(fate);
        }
    }

    fn count_mut(&mut self, fate: FateKind) -> &mut u64 {
        match fate {
            FateKind::Settled => &mut self.settled,
            FateKind::Gliders => &mut self.gliders,
            FateKind::Linear => &mut self.linear,
            FateKind::Explosive => &mut self.explosive,
            FateKind::Undecided => &mut self.undecided,
        }
    }
}
