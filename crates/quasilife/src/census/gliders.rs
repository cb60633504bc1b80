//! Gliders, counted by species. The counts are whole numbers, so they add up to the same in any order.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::ExampleSoup;
use crate::object::Species;
use crate::settle::gliders::GliderFlight;
use crate::{Catalogue, Rule, World};

/// Lengths are counted in so many parts of an edge.
const PARTS: f64 = 1e6;

/// The gliders of one species that were seen.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Glider {
    /// The identifier of the least phase that they pass through, up to translation, rotation and reflection. A spaceship of
    /// two states on squares has its apgcode.
    pub species: String,
    /// Its name in the catalogue.
    pub name: Option<String>,
    /// How many there were.
    pub count: u64,
    /// In edges a generation, over all their flights.
    pub speed: f64,
    /// The heading of the first of them, in degrees from the x axis towards the y axis, which points down.
    pub heading: f64,
    /// The heading of each of them, if they are from one pattern.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub headings: Vec<f64>,
    /// The fewest tiles that any had in flight.
    pub min_population: u64,
    /// The most.
    pub max_population: u64,
    /// On a periodic tiling, the generations after which it recurs.
    pub period: Option<u64>,
    /// On a periodic tiling, how far the first moves in that time, in edges.
    pub displacement: Option<[f64; 2]>,
    /// A word from which [`Pattern::from_object`](crate::Pattern::from_object) makes one that flies. On a tiling from a file
    /// whose tiles are very unequal there is none.
    pub pattern: Option<String>,
    /// The id of the lowest-numbered soup that made one, if they are from soups.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub example: Option<String>,
}

/// By species, under one rule.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct GliderCounts(BTreeMap<String, Sightings>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Sightings {
    count: u64,
    /// The sum of the lengths of their flights, and of their times.
    length: u128,
    generations: u64,
    populations: [u64; 2],
    first: Sighting,
}

/// The least is the first: that of the lowest soup, and of those the one that was taken off soonest.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Sighting {
    soup: ExampleSoup,
    turn: usize,
    travel: [i64; 2],
    period: Option<u64>,
    word: Option<String>,
}

impl GliderCounts {
    /// Counts the gliders of one soup, in the order in which they were taken off, and gives the species of each.
    pub fn count(&mut self, world: &World, rule: &Rule, flights: &[GliderFlight], soup: ExampleSoup) -> Vec<String> {
        let mut species = Vec::new();
        for (turn, flight) in flights.iter().enumerate() {
            let Species { identifier, word } = Species::of(world, rule, flight);
            let travel = flight.travel.map(|edges| (edges * PARTS).round() as i64);
            let period = (!flight.phases.is_empty()).then_some(flight.generations);
            let sightings = Sightings {
                count: 1,
                length: travel.map(|parts| i128::from(parts).pow(2).cast_unsigned()).iter().sum::<u128>().isqrt(),
                generations: flight.generations,
                populations: flight.populations,
                first: Sighting { soup, turn, travel, period, word },
            };
            self.add_species(&identifier, &sightings);
            species.push(identifier);
        }
        species
    }

    pub fn remove(&mut self, species: &str) {
        self.0.remove(species);
    }

    pub fn add(&mut self, more: &GliderCounts) {
        more.0.iter().for_each(|(species, sightings)| self.add_species(species, sightings));
    }

    fn add_species(&mut self, species: &str, more: &Sightings) {
        let Some(own) = self.0.get_mut(species) else {
            self.0.insert(species.into(), more.clone());
            return;
        };
        own.count += more.count;
        own.length += more.length;
        own.generations += more.generations;
        own.populations = [own.populations[0].min(more.populations[0]), own.populations[1].max(more.populations[1])];
        if more.first < own.first {
            own.first = more.first.clone();
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// How many gliders, of all species.
    pub fn total(&self) -> u64 {
        self.0.values().map(|sightings| sightings.count).sum()
    }

    /// Its species and words, which are shown in terminals and offered as parts of commands.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.0.iter().flat_map(|(species, sightings)| sightings.first.word.iter().chain([species]))
    }

    /// The commonest first. `example` gives the id of a soup.
    pub fn rows(&self, example: impl Fn(ExampleSoup) -> Option<String>) -> Vec<Glider> {
        let row = |(species, sightings): (&String, &Sightings)| {
            let Sighting { soup, travel, period, ref word, .. } = sightings.first;
            let travel = travel.map(|parts| parts as f64 / PARTS);
            Glider {
                species: species.clone(),
                name: word.as_ref().and_then(|word| Catalogue::shipped().glider_name(word)),
                count: sightings.count,
                speed: (sightings.length as f64 / sightings.generations.max(1) as f64).round() / PARTS,
                heading: heading(travel),
                headings: Vec::new(),
                min_population: sightings.populations[0],
                max_population: sightings.populations[1],
                period,
                displacement: period.map(|_| travel),
                pattern: word.clone(),
                example: example(soup),
            }
        };
        let mut rows: Vec<_> = self.0.iter().map(row).collect();
        rows.sort_by_key(|row| Reverse(row.count));
        rows
    }
}

impl crate::Fate {
    /// The gliders that had got clear by the end of the run, by species, the commonest first.
    pub fn gliders(&self) -> Vec<Glider> {
        Glider::all_of(self.pattern.world(), self.pattern.rule(), &self.flights)
    }
}

impl Glider {
    /// The species among the gliders of one pattern.
    pub(crate) fn all_of(world: &World, rule: &Rule, flights: &[GliderFlight]) -> Vec<Glider> {
        let mut counts = GliderCounts::default();
        let species = counts.count(world, rule, flights, ExampleSoup { number: 0, seed: 0 });
        let mut headings: BTreeMap<String, Vec<f64>> = BTreeMap::new();
        for (species, flight) in species.into_iter().zip(flights) {
            headings.entry(species).or_default().push(heading(flight.travel));
        }
        let with_headings = |row: Glider| Glider { headings: headings.remove(&row.species).unwrap_or_default(), ..row };
        counts.rows(|_| None).into_iter().map(with_headings).collect()
    }
}

/// To a tenth of a degree, from 0 up to 360.
fn heading([x, y]: [f64; 2]) -> f64 {
    ((y.atan2(x).to_degrees() * 10.0).round() as i64).rem_euclid(3600) as f64 / 10.0
}
