//! Gliders, counted by species. The counts are whole numbers, so they add up to the same in any order.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::Write;

use serde::{Deserialize, Serialize};

use super::ExampleSoup;
use crate::error::invalid;
use crate::flight::{VelocityBounds, write_certificate};
use crate::object::Species;
use crate::settle::gliders::GliderFlight;
use crate::tiling::vector::{PlaneVector, cross, dot};
use crate::{Catalogue, GliderPath, Interrupt, Result, Rule, World};

/// Lengths are counted in so many parts of an edge.
const PARTS: f64 = 1e6;
/// Angles are counted in tenths of a degree.
const WHOLE_TURN: i64 = 3600;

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
    /// How many soups made at least one, if they are from soups. An older store may not say.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub soups: Option<u64>,
    /// How they travel. What quasilife 0.2 stored does not say.
    pub path: Option<GliderPath>,
    /// Whether each is proved to live and stay small for ever, and if it is straight, to be so.
    pub proved: bool,
    /// In edges a generation, unless they wander.
    pub speed: Option<f64>,
    /// If they are proved straight, the least and the greatest that the speed can be in the long run, on any path.
    pub speed_bounds: Option<[f64; 2]>,
    /// The heading of the first of them, in degrees from the x axis towards the y axis, which points down. None if they wander.
    pub heading: Option<f64>,
    /// If they are proved straight, the bounds on that heading. They may pass 0 or 360.
    pub heading_bounds: Option<[f64; 2]>,
    /// The heading of each of them, if they are straight and from one pattern.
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
    // What quasilife 0.2 stored lacks the rest.
    path: Option<GliderPath>,
    #[serde(default)]
    proved: bool,
    speed_bounds: Option<[u64; 2]>,
    // An older store may lack these too.
    /// How many soups made one.
    soups: Option<u64>,
    /// How many soups had one as their first glider. Summed over all species, this counts each soup with a glider once.
    soups_led: Option<u64>,
}

/// The least is the first: that of the lowest soup, and of those the one that was taken off soonest.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Sighting {
    soup: ExampleSoup,
    turn: usize,
    travel: [i64; 2],
    period: Option<u64>,
    word: Option<String>,
    heading_bounds: Option<[i64; 2]>,
}

impl Sightings {
    /// One glider, without its word.
    fn of(flight: &GliderFlight, soup: ExampleSoup, turn: usize) -> Sightings {
        let travel = flight.travel.map(|edges| (edges * PARTS).round() as i64);
        let period = (!flight.phases.is_empty()).then_some(flight.generations);
        let exact = period.map(|_| VelocityBounds::exactly(flight.velocity(), 0.0));
        let bounds = exact.or(flight.cone.map(|cone| cone.bounds));
        let heading_bounds = bounds.map(|bounds| {
            let turn_to = |corner| tenths([dot(flight.travel, corner), cross(flight.travel, corner)]);
            let (heading, turns) = (tenths(flight.travel), bounds.corners().map(turn_to));
            let shift = (heading.round() as i64).div_euclid(WHOLE_TURN) * WHOLE_TURN;
            let ends = [f64::min, f64::max].map(|extreme| heading + turns.into_iter().fold(turns[0], extreme));
            outwards(ends).map(|end| end - shift)
        });
        Sightings {
            count: 1,
            length: travel.map(|parts| i128::from(parts).pow(2).cast_unsigned()).iter().sum::<u128>().isqrt(),
            generations: flight.generations,
            populations: flight.populations,
            first: Sighting { soup, turn, travel, period, word: None, heading_bounds },
            path: Some(flight.path),
            proved: flight.is_proved(),
            speed_bounds: bounds
                .map(|bounds| outwards(bounds.speeds().map(|speed| speed * PARTS)).map(i64::unsigned_abs)),
            soups: Some(1),
            soups_led: Some(u64::from(turn == 0)),
        }
    }

    fn add(&mut self, more: &Sightings) {
        let widest = |[least, most]: [u64; 2], other: [u64; 2]| [least.min(other[0]), most.max(other[1])];
        self.count += more.count;
        self.length += more.length;
        self.generations += more.generations;
        self.populations = widest(self.populations, more.populations);
        self.path = self.path.max(more.path);
        self.proved &= more.proved;
        self.speed_bounds = self.speed_bounds.zip(more.speed_bounds).map(|(own, other)| widest(own, other));
        let sum = |own: Option<u64>, other: Option<u64>| Some(own? + other?);
        (self.soups, self.soups_led) = (sum(self.soups, more.soups), sum(self.soups_led, more.soups_led));
        if more.first < self.first {
            self.first = more.first.clone();
        }
    }

    fn row(&self, species: &str, example: Option<String>) -> Glider {
        let Sighting { travel, period, ref word, heading_bounds, .. } = self.first;
        let (travel, is_straight) = (travel.map(|parts| parts as f64 / PARTS), self.path != Some(GliderPath::Wanders));
        // The bounds are for the long run, and a measured flight can be a little outside them.
        let [slowest, fastest] = self.speed_bounds.unwrap_or([0, u64::MAX]).map(|parts| parts as f64);
        let speed = (self.length as f64 / self.generations.max(1) as f64).round().min(fastest).max(slowest);
        Glider {
            species: species.into(),
            name: word.as_ref().and_then(|word| Catalogue::shipped().glider_name(word)),
            count: self.count,
            soups: self.soups,
            path: self.path,
            proved: self.proved,
            speed: is_straight.then_some(speed / PARTS),
            speed_bounds: self.speed_bounds.map(|bounds| bounds.map(|parts| parts as f64 / PARTS)),
            heading: is_straight.then(|| heading(travel)),
            heading_bounds: self
                .speed_bounds
                .and(heading_bounds)
                .map(|bounds| bounds.map(|tenths| tenths as f64 / 10.0)),
            headings: Vec::new(),
            min_population: self.populations[0],
            max_population: self.populations[1],
            period,
            displacement: period.map(|_| travel),
            pattern: word.clone(),
            example,
        }
    }
}

impl GliderCounts {
    /// Counts the gliders of one soup, in the order in which they were taken off, and gives the species of each.
    pub fn count(&mut self, world: &World, rule: &Rule, flights: &[GliderFlight], soup: ExampleSoup) -> Vec<String> {
        let mut identifiers = Vec::new();
        for (turn, flight) in flights.iter().enumerate() {
            let (species, mut seen) = (Species::of(world, rule, flight), Sightings::of(flight, soup, turn));
            if identifiers.contains(&species.identifier) {
                seen.soups = Some(0);
            }
            let own = self.0.get_mut(&species.identifier);
            if own.as_ref().is_none_or(|own| seen.first < own.first) {
                seen.first.word = species.word();
            }
            match own {
                Some(own) => own.add(&seen),
                None => drop(self.0.insert(species.identifier.clone(), seen)),
            }
            identifiers.push(species.identifier);
        }
        identifiers
    }

    pub fn add(&mut self, more: &GliderCounts) {
        for (species, more) in &more.0 {
            self.0.entry(species.clone()).and_modify(|own| own.add(more)).or_insert_with(|| more.clone());
        }
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// How many gliders, of all species.
    pub fn total(&self) -> u64 {
        self.0.values().map(|sightings| sightings.count).sum()
    }

    /// How many soups made a glider, unless an older quasilife counted some of them.
    pub fn soups(&self) -> Option<u64> {
        self.0.values().map(|sightings| sightings.soups_led).sum()
    }

    /// Its species and words, which are shown in terminals and offered as parts of commands.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.0.iter().flat_map(|(species, sightings)| sightings.first.word.iter().chain([species]))
    }

    /// The commonest first. `example` gives the id of a soup.
    pub fn rows(&self, example: impl Fn(ExampleSoup) -> Option<String>) -> Vec<Glider> {
        let mut rows = Vec::from_iter(self.0.iter().map(|(species, seen)| seen.row(species, example(seen.first.soup))));
        rows.sort_by_key(|row| Reverse(row.count));
        rows
    }
}

impl crate::Fate {
    /// The gliders that had got clear by the end of the run, by species, the commonest first.
    pub fn gliders(&self) -> Vec<Glider> {
        Glider::all_of(self.pattern.world(), self.pattern.rule(), &self.flights)
    }

    /// Writes a certificate, as JSON, of each species of its gliders that is proved by a closed set of situations. It fails if
    /// there is none.
    pub fn write_proof(&self, interrupt: &Interrupt, out: &mut dyn Write) -> Result<()> {
        let (world, rule) = (self.pattern.world(), self.pattern.rule());
        let with_word =
            |flight: &'_ GliderFlight| Some((Species::of(world, rule, flight).word()?, flight.proof.clone()?));
        let proofs = BTreeMap::from_iter(self.flights.iter().filter_map(with_word));
        if proofs.is_empty() {
            if self.flights.iter().any(|flight| !flight.is_proved()) {
                crate::tiling::Atlas::check(world.tiling())?;
            }
            return Err(invalid!(
                "there is no certificate to write: {}",
                match self.flights.first() {
                    None => "the pattern has no glider",
                    Some(flight) if flight.is_proved() =>
                        "on a periodic tiling, a glider is proved by running it for its period",
                    Some(_) => "no proof was found for its gliders",
                }
            ));
        }
        write_certificate(proofs.iter().map(|(word, proof)| (&**word, &**proof)), interrupt, out)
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
        let with_headings = |row: Glider| Glider {
            headings: row.heading.and(headings.remove(&row.species)).unwrap_or_default(),
            soups: None,
            ..row
        };
        counts.rows(|_| None).into_iter().map(with_headings).collect()
    }
}

/// A vector's direction in tenths of a degree, from minus half a turn to plus half.
fn tenths([x, y]: PlaneVector) -> f64 {
    y.atan2(x).to_degrees() * 10.0
}

/// To a tenth of a degree, from 0 up to 360.
fn heading(vector: PlaneVector) -> f64 {
    (tenths(vector).round() as i64).rem_euclid(WHOLE_TURN) as f64 / 10.0
}

/// The whole numbers that enclose a range. An end that is whole but for rounding stays.
fn outwards([low, high]: [f64; 2]) -> [i64; 2] {
    [(low + 1e-6).floor() as i64, (high - 1e-6).ceil() as i64]
}
