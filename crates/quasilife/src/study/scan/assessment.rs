//! What the seeds of a scan show of one rule, and confirming its gliders.

use std::collections::BTreeMap;

use super::Scan;
use super::tally::RuleTally;
use crate::census::{ExampleSoup, GliderCounts};
use crate::settle::gliders::{Flyer, Judgement, TileStates};
use crate::{Engine, FateCounts, FateKind, FlightLimits, Result, Rule, RunOptions, World};

/// A find must fly so many times the scan's distance, on the reference engine.
const LONG_FLIGHT: u64 = 16;
/// It may then have so many times the cap, since a long flight meets rare surroundings.
const ROOM_TO_SWELL: u64 = 4;
/// A species is dropped if none of its first so many gliders does.
const TRIALS: usize = 3;

/// The seeds of one rule that have been run so far. They must come in order of soup, if they have gliders.
#[derive(Default)]
pub(super) struct Assessment {
    fates: FateCounts,
    longest_period: u64,
    gliders: GliderCounts,
    /// For each species, the first few of its gliders.
    trials: BTreeMap<String, Vec<TileStates>>,
}

impl Assessment {
    /// Counts a seed that has no gliders. Only one that has settled has a period.
    pub fn count(&mut self, fate: FateKind, period: Option<u64>) {
        self.fates.count(fate);
        self.longest_period = self.longest_period.max(period.unwrap_or(0));
    }

    pub fn count_judgement(&mut self, world: &World, rule: &Rule, soup: ExampleSoup, judgement: &Judgement) {
        self.count(judgement.fate, judgement.outcome.measures().map(|measures| measures.period));
        let species = self.gliders.count(world, rule, &judgement.gliders, soup);
        for (species, flight) in species.into_iter().zip(&judgement.gliders) {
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
