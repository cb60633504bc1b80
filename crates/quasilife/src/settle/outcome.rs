//! How a run came out.

use std::ops::Range;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::{Limit, Limits, PlaneAsh};
use crate::Pattern;
use crate::engine::lanes::Phases;
use crate::tiling::Index;

/// What every way of settling gives, for a single pattern and for a soup. Users see it as a [`Fate`].
pub(crate) enum Outcome {
    Settled(Measures, Ash),
    /// It passed this limit. If it would pass both, engines may differ in which they name.
    Unsettled(Limit),
}

/// What is left when a pattern has settled. Indices are those of the patch on which it was run.
pub(crate) enum Ash {
    /// Every tile that is alive at some time in the final cycle, with its state at generation `lifetime`. Those that change
    /// come first. If their `timelines` were recorded, each has its states through one period from there.
    Tiles { tiles: Vec<(Index, u8)>, changing_count: usize, timelines: Option<Vec<u8>> },
    /// The same tiles with their whole cycle, if the period divides 4. They are at
    /// `places` in a list that many soups share.
    FourPhases { cycles: Rc<Vec<(Index, Phases)>>, places: Range<usize> },
    /// Cells and spaceships of the open square plane.
    Plane(Box<PlaneAsh>),
}

impl Outcome {
    /// That of a pattern which repeats: settled, unless it took too long or spread too far.
    pub fn within(limits: Limits, measures: Measures, ash: Ash) -> Outcome {
        if limits.admit(&measures) {
            Outcome::Settled(measures, ash)
        } else {
            Outcome::Unsettled(limits.passed_at(measures.reach))
        }
    }

    pub fn measures(&self) -> Option<Measures> {
        match self {
            Outcome::Settled(measures, _) => Some(*measures),
            Outcome::Unsettled(_) => None,
        }
    }
}

/// How a pattern settled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Measures {
    /// The first generation whose state occurs again, counted from the start.
    pub lifetime: u64,
    /// The least period of the final state.
    pub period: u64,
    /// The population at generation `lifetime`.
    pub ash_population: u64,
    /// The number of tiles that are ever alive, or in a soup's region.
    pub reach: u64,
}

/// The end of a run to stability.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fate {
    /// The ash, or if the pattern is unsettled, its state when it passed a limit.
    pub pattern: Pattern,
    /// None if it is unsettled.
    pub measures: Option<Measures>,
}

impl Fate {
    /// A fate from its parts, as they were kept from an earlier run.
    pub fn new(pattern: Pattern, measures: Option<Measures>) -> Fate {
        Fate { pattern, measures }
    }
}
