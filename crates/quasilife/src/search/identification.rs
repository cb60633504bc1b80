//! All that can be said of one pattern: its fate, its objects and its gliders.

use crate::census::judge_on_plane;
use crate::settle::gliders::{FateFinder, Judgement, RunEnd};
use crate::settle::plane::OpenPlane;
use crate::settle::{Outcome, SettlingMethod};
use crate::{
    Address, Fate, FateKind, FlightLimits, Glider, Inventory, Limit, Limits, Pattern, Result, RunOptions, Soup,
};

/// What a pattern turned out to be. All of it is from one run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Identification {
    /// What becomes of it.
    pub kind: FateKind,
    /// The whole pattern, gliders and all, where the run ended. It has measures only if [`Pattern::settle`] would give them, so
    /// a pattern with gliders has none except on the open square plane.
    pub fate: Fate,
    /// The limits of the run.
    pub limits: Limits,
    /// The limit that ended the run, or None if the pattern repeated, apart from its gliders.
    pub limit_passed: Option<Limit>,
    /// The objects that are left, if the fate is `Settled` or `Gliders`.
    pub inventory: Inventory,
    /// The gliders that had got clear by the end of the run, by species, the commonest first.
    pub gliders: Vec<Glider>,
}

impl Pattern {
    /// Runs this pattern to its limits, so that a loop which closes within them is an oscillator. If it does not settle, whatever
    /// flies 10,000 edges is a glider, and its fate is that of the rest.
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

    /// The tiles of a soup's region count in its reach. If it does not settle within `limits`, it has `wider_limits` in which to
    /// show its gliders or its growth.
    fn identify_in(
        &self,
        region: &[Address],
        limits: Limits,
        wider_limits: Limits,
        options: &RunOptions,
    ) -> Result<Identification> {
        let is_on_plane = SettlingMethod::of(self.world(), self.rule()) != SettlingMethod::InPlace;
        let first = self.identify_whole(region, limits, options)?;
        if first.limit_passed.is_none() || !self.world().is_endless() || (is_on_plane && wider_limits == limits) {
            return Ok(first);
        }
        let second = if is_on_plane {
            self.identify_whole(region, wider_limits, options)?
        } else {
            self.identify_without_gliders(region, wider_limits, options)?
        };
        // The first run has shown that it does not settle within its own limits.
        Ok(if second.kind == FateKind::Settled { first } else { second })
    }

    /// Takes nothing off. Only on the open square plane does that show gliders or growth.
    fn identify_whole(&self, region: &[Address], limits: Limits, options: &RunOptions) -> Result<Identification> {
        let (judgement, fate) = match SettlingMethod::of(self.world(), self.rule()) {
            SettlingMethod::InPlace => {
                let (outcome, fate) = self.settle_in(region, limits, options)?;
                let judgement = match outcome {
                    Outcome::Settled(measures, ash) => Judgement::settled(Vec::new(), measures, ash),
                    Outcome::Unsettled(limit) => {
                        let generation =
                            fate.pattern.generation().since(self.generation()).to_u64().unwrap_or(u64::MAX);
                        Judgement::unsettled(FateKind::Undecided, Vec::new(), generation, RunEnd::Passed(limit))
                    }
                };
                (judgement, fate)
            }
            SettlingMethod::OpenPlane(rule) => {
                // An engine that was asked for and cannot run this pattern is refused.
                options.engine.square_job(self)?;
                let mut settler = OpenPlane::new(rule, options);
                let start = settler.start_of(self, region)?;
                let (judgement, last) = judge_on_plane(&mut settler, start, limits, options)?;
                let last = self.successor_on_plane(&last, judgement.generation)?;
                let fate = Fate::new(last, judgement.outcome.measures());
                (judgement, fate)
            }
        };
        Ok(Identification { inventory: fate.inventory(options)?, ..Identification::new(&judgement, fate, limits) })
    }

    fn identify_without_gliders(
        &self,
        region: &[Address],
        limits: Limits,
        options: &RunOptions,
    ) -> Result<Identification> {
        let flight = FlightLimits::for_pattern(self.population().to_u64().unwrap_or(u64::MAX));
        let mut finder = FateFinder::new(self.world(), self.rule(), limits, flight, options);
        let (judgement, patch) = finder.judge_pattern(self, region)?;
        let rest = finder.last_fate(self, &judgement, &patch)?;
        let inventory =
            if judgement.fate == FateKind::Gliders { rest.inventory(options)? } else { Inventory::default() };
        let whole = match judgement.gliders[..] {
            [] => rest,
            _ => Fate::new(self.advance(&judgement.generation.into(), options)?, None),
        };
        Ok(Identification { inventory, ..Identification::new(&judgement, whole, limits) })
    }
}

impl Identification {
    /// With no objects.
    fn new(judgement: &Judgement, fate: Fate, limits: Limits) -> Identification {
        Identification {
            kind: judgement.fate,
            gliders: Glider::all_of(fate.pattern.world(), fate.pattern.rule(), &judgement.gliders),
            fate,
            limits,
            limit_passed: if let RunEnd::Passed(limit) = judgement.end { Some(limit) } else { None },
            inventory: Inventory::default(),
        }
    }
}

impl Soup {
    /// As [`Pattern::identify`], but with all of its region counted in its reach. The limits of a scan or a study may leave a
    /// glider no time to get clear. So if these are its setting's, it has at least the usual ones to show gliders or growth.
    pub fn identify(&self, limits: Limits, options: &RunOptions) -> Result<Identification> {
        let (pattern, region) = self.pattern_and_region()?;
        let usual = Limits::for_start(pattern.world(), pattern.rule(), self.setting().region().size());
        let raised = limits.with(
            Some(limits.max_generations().max(usual.max_generations())),
            Some(limits.max_reach().max(usual.max_reach())),
        )?;
        let wider_limits = if limits == self.setting().limits() { raised } else { limits };
        pattern.identify_in(&region, limits, wider_limits, options)
    }
}
