//! What the seeds of a scan show of one rule, and confirming its gliders.

use std::collections::BTreeMap;

use super::Scan;
use super::tally::RuleTally;
use crate::census::{ExampleSoup, FateTally, GliderCounts};
use crate::settle::gliders::{Flyer, GliderFlight, Judgement, RunEnd, TileStates};
use crate::study::Pilot;
use crate::{Engine, FateKind, FlightLimits, Result, Rule, RunOptions, World};

/// A find must fly so many times the scan's distance, on the reference engine.
const LONG_FLIGHT: u64 = 16;
/// It may then have so many times the cap, since a long flight meets rare surroundings.
const ROOM_TO_SWELL: u64 = 4;
/// A species is dropped if none of its first so many gliders does.
const TRIALS: usize = 3;

/// A rule's [`Pilot`] follows so many fast-growing seeds.
pub(super) const PILOT_SIZE: u64 = 8;

/// What one seed did under one rule.
#[derive(Clone)]
pub(super) struct SeedRun {
    pub fate: FateKind,
    /// Only a seed that has settled has one.
    pub period: Option<u64>,
    pub gliders: Vec<GliderFlight>,
    pub is_cut_short: bool,
}

impl SeedRun {
    /// A run with no period and no gliders, which was not cut short.
    pub fn of(fate: FateKind) -> SeedRun {
        SeedRun { fate, period: None, gliders: Vec::new(), is_cut_short: false }
    }

    /// Takes in a longer run of the same seed. If that is cut short too, only its fate counts: an explosion may throw out any
    /// number of gliders, and is a poor example of one.
    pub fn follow_with(&mut self, longer: SeedRun) {
        if longer.is_cut_short { self.fate = longer.fate } else { *self = longer }
    }
}

impl From<Judgement> for SeedRun {
    fn from(Judgement { fate, gliders, outcome, end, .. }: Judgement) -> SeedRun {
        let period = outcome.measures().map(|measures| measures.period);
        SeedRun { fate, period, gliders, is_cut_short: end == RunEnd::CutShort }
    }
}

/// The seeds of one rule that have been run so far. They must come in order of soup.
pub(super) struct Assessment {
    pub pilot: Pilot,
    fates: FateTally,
    longest_period: u64,
    gliders: GliderCounts,
    /// For each species, the first few of its gliders.
    trials: BTreeMap<String, Vec<TileStates>>,
}

impl Assessment {
    pub fn new(scan: &Scan) -> Assessment {
        let (fates, longest_period, gliders, trials) = Default::default();
        Assessment { pilot: Pilot::new(&scan.setting, PILOT_SIZE), fates, longest_period, gliders, trials }
    }

    /// Most seeds have no gliders, and for those the `rule` is not asked for.
    pub fn count(&mut self, world: &World, rule: impl FnOnce() -> Rule, soup: ExampleSoup, run: &SeedRun) {
        self.fates.count(run.fate, soup);
        self.fates.cut_short += u64::from(run.is_cut_short);
        self.longest_period = self.longest_period.max(run.period.unwrap_or(0));
        if run.gliders.is_empty() {
            return;
        }
        for (species, flight) in self.gliders.count(world, &rule(), &run.gliders, soup).into_iter().zip(&run.gliders) {
            let trials = self.trials.entry(species).or_default();
            if trials.len() < TRIALS {
                trials.push(flight.form.clone());
            }
        }
    }

    /// Its figures with only the species that are confirmed, and a glider of each of those.
    pub fn confirmed(mut self, rule: &Rule, confirmer: &mut Confirmer) -> Result<(RuleTally, Vec<TileStates>)> {
        let (mut flown, mut unconfirmed) = (Vec::new(), 0);
        'species: for (species, trials) in self.trials {
            for glider in trials {
                if confirmer.flies(rule, &glider)? {
                    flown.push(glider);
                    continue 'species;
                }
            }
            self.gliders.remove(&species);
            unconfirmed += 1;
        }
        let Assessment { fates, longest_period, gliders, .. } = self;
        Ok((RuleTally { rule: rule.to_string(), fates, longest_period, gliders, unconfirmed }, flown))
    }
}

/// Makes the long flights.
pub(super) struct Confirmer(Flyer);

impl Confirmer {
    pub fn new(scan: &Scan, world: &World, options: &RunOptions) -> Result<Confirmer> {
        let cap = (ROOM_TO_SWELL * scan.flight.cap()).min(FlightLimits::MAX_CAP);
        let flight = scan.flight.with(Some(Confirmer::distance(scan)), Some(cap))?;
        let generations = scan.setting.limits.max_generations();
        let options = RunOptions { engine: Engine::Reference, ..options.clone() };
        Ok(Confirmer(Flyer::new(world, &scan.setting.rule, flight, generations, &options)))
    }

    /// In edges.
    pub fn distance(scan: &Scan) -> u64 {
        (LONG_FLIGHT * scan.flight.distance()).min(FlightLimits::MAX_DISTANCE)
    }

    fn flies(&mut self, rule: &Rule, glider: &TileStates) -> Result<bool> {
        self.0.set_rule(rule);
        Ok(self.0.fly(glider)?.is_some())
    }
}
