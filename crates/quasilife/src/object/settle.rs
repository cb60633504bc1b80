//! Running a pattern until it repeats.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::engine::{Fingerprint, Stepper};
use crate::tiling::{Index, Patch};
use crate::{Error, Interrupt, Pattern, Result, Rule, RunOptions, World};

/// When a pattern is given up as unsettled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Limits {
    max_generations: u64,
    max_reach: u64,
}

impl Limits {
    /// The search for a repeat keeps about 32 bytes for each generation.
    const MOST_GENERATIONS: u64 = 100_000_000;
    const MOST_REACH: u64 = 1_000_000_000;
    pub(super) const WIDEST: Limits = Limits { max_generations: Self::MOST_GENERATIONS, max_reach: Self::MOST_REACH };

    /// The usual limits for a start of so many tiles: 100,000 generations, and a reach of 100,000 plus ten for each tile.
    pub fn for_tiles(tiles: u64) -> Limits {
        let max_reach = tiles.saturating_mul(10).saturating_add(100_000).min(Self::MOST_REACH);
        Limits { max_generations: 100_000, max_reach }
    }

    /// The usual limits in a given world. Gliders that escape across the open square plane leave long trails, so
    /// B3/S23 there has a reach of 10,000,000 plus a hundred for each tile.
    pub fn for_start(world: &World, rule: &Rule, tiles: u64) -> Limits {
        let mut limits = Limits::for_tiles(tiles);
        if super::square::open_plane_rule(world, rule).is_some() && *rule == Rule::default() {
            limits.max_reach = tiles.saturating_mul(100).saturating_add(10_000_000).min(Self::MOST_REACH);
        }
        limits
    }

    /// These limits with either or both replaced.
    pub fn with(self, max_generations: Option<u64>, max_reach: Option<u64>) -> Result<Limits> {
        let checked = |value, most, name| match (1..=most).contains(&value) {
            true => Ok(value),
            false => Err(Error::Limit(format!("the limit on {name} must be from 1 to {most}, not {value}"))),
        };
        Ok(Limits {
            max_generations: checked(
                max_generations.unwrap_or(self.max_generations),
                Self::MOST_GENERATIONS,
                "generations",
            )?,
            max_reach: checked(max_reach.unwrap_or(self.max_reach), Self::MOST_REACH, "reach")?,
        })
    }

    /// The most that lifetime + period may be.
    pub fn max_generations(self) -> u64 {
        self.max_generations
    }

    /// The most that reach may be.
    pub fn max_reach(self) -> u64 {
        self.max_reach
    }

    pub(crate) fn admit(self, measures: &Measures) -> bool {
        measures.lifetime + measures.period <= self.max_generations && measures.reach <= self.max_reach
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

/// The tiles that count towards a pattern's reach.
#[derive(Clone, Default)]
pub(crate) struct Reach {
    reached: Vec<bool>,
    count: u64,
}

impl Reach {
    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn extend(&mut self, tiles: impl IntoIterator<Item = Index>) {
        for tile in tiles {
            if self.reached.len() <= tile.0 as usize {
                self.reached.resize(2 * tile.0 as usize + 1, false);
            }
            self.count += u64::from(!std::mem::replace(&mut self.reached[tile], true));
        }
    }
}

pub(crate) enum Ending {
    /// With every tile that is alive at some time in the final cycle, and its state at generation `lifetime`.
    Settled(Measures, Vec<(Index, u8)>),
    /// With the generation at which the stepper stopped.
    Unsettled(u64),
}

/// Runs the pattern that a stepper has just loaded, which is counted as generation `start`.
pub(crate) fn find_cycle(
    stepper: &mut dyn Stepper,
    patch: &mut Patch,
    start: u64,
    mut reach: Reach,
    limits: Limits,
    interrupt: &Interrupt,
) -> Result<Ending> {
    let mut fingerprint = Fingerprint::default();
    let mut seen = FxHashMap::with_capacity_and_hasher(200, Default::default());
    let mut generation = start;
    let lifetime = loop {
        fingerprint.update(patch, stepper.changes());
        reach.extend(stepper.changes().iter().map(|change| change.tile));
        if reach.count > limits.max_reach {
            return Ok(Ending::Unsettled(generation));
        }
        if let Some(earlier) = seen.insert(fingerprint, generation) {
            break earlier;
        }
        if generation >= limits.max_generations {
            return Ok(Ending::Unsettled(generation));
        }
        interrupt.check()?;
        patch.check_size()?;
        stepper.step(patch);
        generation += 1;
    };

    // The fingerprints only propose a period. One more turn of the cycle confirms it, and shows who takes part.
    let period = generation - lifetime;
    let ash = stepper.tiles();
    let mut cycle = ash.clone();
    let mut known = Reach::default();
    known.extend(ash.iter().map(|&(tile, _)| tile));
    for _ in 0..period {
        interrupt.check()?;
        stepper.step(patch);
        for change in stepper.changes() {
            known.extend([change.tile]);
            if known.count as usize > cycle.len() {
                cycle.push((change.tile, 0));
            }
        }
    }
    if stepper.tiles() != ash {
        return Err(Error::Unsupported(format!(
            "generations {lifetime} and {generation} differ but share a 64-bit hash"
        )));
    }
    Ok(Ending::Settled(Measures { lifetime, period, ash_population: ash.len() as u64, reach: reach.count }, cycle))
}

impl Pattern {
    /// Runs this pattern until it repeats or passes a limit.
    pub fn settle(&self, limits: Limits, options: &RunOptions) -> Result<Fate> {
        self.settle_in(&[], limits, options)
    }

    /// The same, with the tiles of a soup's region counted in its reach.
    pub(crate) fn settle_in(&self, region: &[crate::Address], limits: Limits, options: &RunOptions) -> Result<Fate> {
        if let Some(fate) = super::square::settle(self, region, limits, options)? {
            return Ok(fate);
        }
        let mut patch = Patch::new(self.world());
        let mut reach = Reach::default();
        reach.extend(region.iter().map(|&address| patch.index(address)));
        let mut stepper = options.engine.stepper(self.rule());
        let tiles = self.indexed(&mut patch)?;
        stepper.load(&mut patch, &tiles);
        let (generations, measures) = match find_cycle(&mut *stepper, &mut patch, 0, reach, limits, &options.interrupt)?
        {
            Ending::Settled(measures, _) => (measures.lifetime, Some(measures)),
            Ending::Unsettled(generation) => (generation, None),
        };
        Ok(Fate { pattern: self.successor_in(&patch, &stepper.tiles(), &generations.into())?, measures })
    }
}
