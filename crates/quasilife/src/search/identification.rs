//! All that can be said of one pattern: its fate, its objects and its gliders.

use crate::object::ships_in;
use crate::settle::gliders::{FateFinder, GliderFlight, StartDisc};
use crate::settle::{Ash, Outcome, Reach};
use crate::tiling::Patch;
use crate::{Address, Fate, FateKind, FlightLimits, Glider, Inventory, Limits, Pattern, Result, RunOptions, Soup};

/// The greatest reach to which an unsettled pattern is run again, besides ten for each of its tiles. The open square plane
/// has a far larger limit, which only its own engines can afford.
const MAX_REACH: u64 = 2_000_000;

/// What a pattern turned out to be.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Identification {
    /// What becomes of it.
    pub kind: FateKind,
    /// As [`Pattern::settle`] gives it. A pattern with gliders is unsettled there, except on the open square plane.
    pub fate: Fate,
    /// The objects that are left, if the fate is `Settled` or `Gliders`.
    pub inventory: Inventory,
    /// One for each species, the commonest first. If the population grows, they are those that got clear before that was seen.
    pub gliders: Vec<Glider>,
}

impl Pattern {
    /// Runs this pattern to its limits, so that a loop which closes within them is an oscillator. If it is then unsettled,
    /// runs it again, and takes off whatever flies 10,000 edges.
    ///
    /// ```
    /// use quasilife::{FateKind, Limits, Pattern, RunOptions, World};
    /// let glider = Pattern::goucher_glider(World::new("rhomb".parse()?), "0,0".parse()?, 0)?;
    /// let found = glider.identify(Limits::for_tiles(2), &RunOptions::default())?;
    /// assert_eq!((found.kind, found.gliders[0].count), (FateKind::Gliders, 1));
    /// # Ok::<(), quasilife::Error>(())
    /// ```
    pub fn identify(&self, limits: Limits, options: &RunOptions) -> Result<Identification> {
        self.projected()?.identify_in(&[], limits, limits, options)
    }

    /// The tiles of a soup's region count in its reach. `second_limits` are those of the run that takes off gliders.
    fn identify_in(
        &self,
        region: &[Address],
        limits: Limits,
        second_limits: Limits,
        options: &RunOptions,
    ) -> Result<Identification> {
        let (outcome, fate) = self.settle_in(region, limits, options)?;
        let (kind, inventory, flights) = match outcome {
            Outcome::Settled(_, ash) => {
                let flights = escaped_ships(&ash, options)?;
                let kind = if flights.is_empty() { FateKind::Settled } else { FateKind::Gliders };
                (kind, fate.inventory(options)?, flights)
            }
            Outcome::Unsettled(_) if self.world().is_endless() => self.run_without_gliders(second_limits, options)?,
            Outcome::Unsettled(_) => (FateKind::Undecided, Inventory::default(), Vec::new()),
        };
        Ok(Identification { kind, fate, inventory, gliders: Glider::all_of(self.world(), self.rule(), &flights) })
    }

    fn run_without_gliders(
        &self,
        limits: Limits,
        options: &RunOptions,
    ) -> Result<(FateKind, Inventory, Vec<GliderFlight>)> {
        let mut patch = Patch::new(self.world());
        let tiles = self.indexed(&mut patch)?;
        let start = StartDisc::of(&mut patch, tiles.iter().map(|&(tile, _)| tile));
        let limits = limits.with(None, Some(limits.max_reach().min(MAX_REACH + 10 * start.tiles)))?;
        let mut finder =
            FateFinder::new(self.world(), self.rule(), limits, FlightLimits::for_pattern(start.tiles), options);
        let judgement = finder.find(&mut patch, &tiles, start, Reach::default())?;
        if judgement.fate == FateKind::Settled {
            // The first run has shown that it does not do so within its limits.
            return Ok((FateKind::Undecided, Inventory::default(), Vec::new()));
        }
        let inventory = match judgement.outcome {
            Outcome::Settled(measures, ash) => Inventory::of_ash(self, patch, ash, measures.period, options)?,
            Outcome::Unsettled(_) => Inventory::default(),
        };
        Ok((judgement.fate, inventory, judgement.gliders))
    }
}

impl Soup {
    /// As [`Pattern::identify`], but with all of its region counted in its reach. The limits of a scan or a study may
    /// leave a glider no time to get clear, so if these are its setting's, the second run has at least the usual ones.
    pub fn identify(&self, limits: Limits, options: &RunOptions) -> Result<Identification> {
        let (pattern, region) = self.pattern_and_region()?;
        let usual = Limits::for_tiles(region.len() as u64);
        let raised = limits.with(
            Some(limits.max_generations().max(usual.max_generations())),
            Some(limits.max_reach().max(usual.max_reach())),
        )?;
        let second_limits = if limits == self.setting().limits() { raised } else { limits };
        pattern.identify_in(&region, limits, second_limits, options)
    }
}

/// Those of an ash on the open square plane.
fn escaped_ships(ash: &Ash, options: &RunOptions) -> Result<Vec<GliderFlight>> {
    let mut flights = Vec::new();
    if let Ash::Plane(ash) = ash {
        for convoy in &ash.ships {
            flights.extend(ships_in(ash.rule, convoy, options)?.iter().map(GliderFlight::from));
        }
    }
    Ok(flights)
}
