//! What is kept of many soups. It is all whole numbers, so tallies add up to the same whatever the order.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::distribution::{Distribution, add_counts};
use crate::{Measures, Object};

/// How many of the unsettled soups are remembered, and of the longest-lived.
const UNSETTLED_KEPT: usize = 1000;
const LONGEST_KEPT: usize = 10;

/// A number that every settled soup has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Measure {
    /// See [`Measures::lifetime`].
    Lifetime,
    /// See [`Measures::ash_population`].
    AshPopulation,
    /// See [`Measures::reach`].
    Reach,
    /// Ash population over reach.
    AshDensity,
}

/// Ash density is tallied in whole parts of this many.
const DENSITY_PARTS: u64 = 100_000;

impl Measure {
    /// The four that every study reports.
    pub const ALL: [Measure; 4] = [Measure::Lifetime, Measure::AshPopulation, Measure::Reach, Measure::AshDensity];

    /// Its value for a soup, times its [`scale`](Self::scale). Halves round up.
    fn of(self, soup: &Measures) -> u64 {
        match self {
            Measure::Lifetime => soup.lifetime,
            Measure::AshPopulation => soup.ash_population,
            Measure::Reach => soup.reach,
            Measure::AshDensity => (soup.ash_population * DENSITY_PARTS + soup.reach / 2) / soup.reach.max(1),
        }
    }

    /// As JSON and the store spell it.
    pub(crate) fn name(self) -> String {
        self.to_string().replace(' ', "_")
    }

    pub(crate) fn scale(self) -> f64 {
        if self == Measure::AshDensity { DENSITY_PARTS as f64 } else { 1.0 }
    }
}

impl fmt::Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Measure::Lifetime => "lifetime",
            Measure::AshPopulation => "ash population",
            Measure::Reach => "reach",
            Measure::AshDensity => "ash density",
        })
    }
}

/// A soup, among those of settings that differ at most in their seeds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Example {
    pub number: u64,
    pub seed: u64,
}

/// How often something was found, and the first soup that holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Sightings {
    pub count: u64,
    pub example: Example,
}

impl Sightings {
    pub fn plus(self, other: Sightings) -> Sightings {
        Sightings { count: self.count + other.count, example: self.example.min(other.example) }
    }
}

/// The outcomes of some soups of one setting. Its size follows the number of distinct outcomes, not of soups.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub(crate) soups: u64,
    pub(crate) unsettled: u64,
    /// The lowest few, in order.
    pub(crate) unsettled_examples: Vec<Example>,
    /// The first few, with their lifetimes.
    pub(crate) longest_lived: Vec<(Reverse<u64>, Example)>,
    /// In the order of [`Measure::ALL`].
    pub(crate) distributions: [Distribution; 4],
    pub(crate) periods: BTreeMap<u64, u64>,
    /// The objects, by form.
    pub(crate) forms: BTreeMap<String, (Arc<Object>, Sightings)>,
    /// The objects that touch a boundary or wrap a torus.
    pub(crate) edge: Option<Sightings>,
}

impl Tally {
    /// Of consecutive soups from one block, with no objects yet. None is an unsettled soup.
    pub(super) fn new(block: u64, first: Example, outcomes: &[Option<Measures>]) -> Tally {
        let numbered = || (first.number..).map(|number| Example { number, ..first }).zip(outcomes);
        let mut tally = Tally {
            soups: outcomes.len() as u64,
            unsettled: outcomes.iter().filter(|outcome| outcome.is_none()).count() as u64,
            unsettled_examples: numbered().filter(|(_, outcome)| outcome.is_none()).map(|(soup, _)| soup).collect(),
            distributions: Measure::ALL.map(|measure| {
                Distribution::new(block, outcomes.iter().flatten().map(|soup| measure.of(soup)).collect())
            }),
            ..Tally::default()
        };
        let lifetimes = tally.distribution(Measure::Lifetime).histogram.keys();
        let long = lifetimes.rev().nth(LONGEST_KEPT).copied().unwrap_or(0);
        for (soup, measures) in numbered().filter_map(|(soup, outcome)| Some((soup, outcome.as_ref()?))) {
            *tally.periods.entry(measures.period).or_default() += 1;
            tally.longest_lived.extend((measures.lifetime >= long).then_some((Reverse(measures.lifetime), soup)));
        }
        tally.trim();
        tally
    }

    /// How many soups it holds, the unsettled included.
    pub fn soups(&self) -> u64 {
        self.soups
    }

    /// Each form that was found, once.
    pub fn objects(&self) -> impl Iterator<Item = &Object> {
        self.forms.values().map(|(object, _)| &**object)
    }

    /// Takes in a tally of other soups, whose setting differs at most in its seed.
    pub fn add(&mut self, other: &Tally) {
        self.soups += other.soups;
        self.unsettled += other.unsettled;
        self.unsettled_examples.extend(&other.unsettled_examples);
        self.longest_lived.extend(&other.longest_lived);
        self.trim();
        self.distributions.iter_mut().zip(&other.distributions).for_each(|(own, more)| own.add(more));
        add_counts(&mut self.periods, &other.periods);
        other.forms.values().for_each(|(object, sightings)| self.sight(Some(object), *sightings));
        other.edge.into_iter().for_each(|sightings| self.sight(None, sightings));
    }

    /// Counts occurrences of an object, or for None of objects at an edge.
    pub(crate) fn sight(&mut self, object: Option<&Arc<Object>>, more: Sightings) {
        let Some(object) = object else { return self.edge = Some(self.edge.map_or(more, |edge| edge.plus(more))) };
        match self.forms.get_mut(object.form()) {
            Some((_, sightings)) => *sightings = sightings.plus(more),
            None => self.forms.extend([(object.form().to_owned(), (object.clone(), more))]),
        }
    }

    pub(crate) fn distribution(&self, measure: Measure) -> &Distribution {
        &self.distributions[measure as usize]
    }

    fn trim(&mut self) {
        self.unsettled_examples.sort();
        self.unsettled_examples.truncate(UNSETTLED_KEPT);
        self.longest_lived.sort();
        self.longest_lived.truncate(LONGEST_KEPT);
    }
}
