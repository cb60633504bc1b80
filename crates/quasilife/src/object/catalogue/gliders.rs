//! The known gliders of other rules and tilings than square Life's. They are shipped as `gliders.csv`.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::{Catalogue, bare};
use crate::object::word::Word;

/// One species of glider under one rule.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GliderEntry {
    /// [`Pattern::from_object`](crate::Pattern::from_object) takes it.
    pub name: String,
    /// The name of its kind of tiling.
    #[serde(skip_deserializing)]
    pub tiling: String,
    /// `vertex` or `edge`.
    #[serde(skip_deserializing)]
    pub neighbourhood: String,
    /// It parses as a [`Rule`](crate::Rule).
    #[serde(skip_deserializing)]
    pub rule: String,
    /// See [`Glider::species`](crate::Glider::species).
    #[serde(skip_deserializing)]
    pub species: String,
    /// In edges a generation, from the site nearest the origin.
    pub speed: f64,
    /// On a periodic tiling, the generations after which it recurs.
    pub period: Option<u64>,
    /// Who found it, where that is published, and any caution.
    pub credit: String,
    /// Its word.
    pub pattern: String,
}

fn read(text: &str) -> Option<Vec<GliderEntry>> {
    let completed = |row: csv::Result<GliderEntry>| {
        let entry = row.ok()?;
        let Word { world, rule, .. } = entry.pattern.parse().ok()?;
        Some(GliderEntry {
            tiling: world.tiling().name().into(),
            neighbourhood: world.neighbourhood().to_string(),
            rule: rule.to_string(),
            species: entry.pattern.split('_').nth(1)?.into(),
            ..entry
        })
    };
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(completed).collect()
}

fn bare_glider_name(text: &str) -> String {
    bare(&text.to_lowercase().replace("'s", "").replace("’s", "")).replace("sglider", "glider")
}

/// Goucher's glider has a name but no entry, since what it does depends on where it starts.
pub(super) fn is_goucher_glider(text: &str) -> bool {
    bare_glider_name(text) == "goucherglider"
}

impl Catalogue {
    /// The known gliders, each with its rule. Every catalogue has the same. The spaceships of square Life are
    /// [entries](Self::entries).
    ///
    /// ```
    /// let imai = quasilife::Catalogue::shipped().find_gliders("Imai glider")[0];
    /// assert_eq!((&*imai.tiling, &*imai.rule), ("rhomb", "B2/S/C4"));
    /// ```
    pub fn gliders(&self) -> &'static [GliderEntry] {
        static GLIDERS: LazyLock<Vec<GliderEntry>> =
            LazyLock::new(|| read(include_str!("../gliders.csv")).expect("a test reads the gliders"));
        &GLIDERS
    }

    /// The gliders that have a given name or species. Case, spaces, hyphens, `'s` and a first `the` count for nothing.
    pub fn find_gliders(&self, text: &str) -> Vec<&'static GliderEntry> {
        let wanted = bare_glider_name(text);
        self.gliders()
            .iter()
            .filter(|glider| bare_glider_name(&glider.name) == wanted || glider.species == wanted)
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use rayon::prelude::*;

    use super::*;
    use crate::object::Species;
    use crate::settle::gliders::Flyer;
    use crate::{Engine, FlightLimits, Pattern, RunOptions};

    #[test]
    fn every_glider_of_the_catalogue_flies_as_it_says_near_the_origin_and_far_from_it() {
        let options = RunOptions::default();
        Catalogue::shipped().gliders().par_iter().for_each(|entry| {
            assert_eq!(Catalogue::shipped().find_gliders(&entry.name), [entry]);
            let speed = |site: &str, engine| {
                let pattern = Pattern::from_object(&entry.name, None, None, site.parse().unwrap(), &options).unwrap();
                let (world, rule, limits) = (pattern.world(), pattern.rule(), FlightLimits::for_pattern(0));
                let mut flyer = Flyer::new(world, rule, limits, 100_000, &RunOptions { engine, ..options.clone() });
                let flight = flyer.fly(&Vec::from_iter(pattern.tiles().unwrap())).unwrap().expect(&entry.name);
                assert_eq!(entry.period.unwrap_or(0), flight.phases.len() as u64, "{entry:?}");
                assert_eq!(Species::of(world, rule, &flight).word.as_ref(), Some(&entry.pattern));
                flight.travel[0].hypot(flight.travel[1]) / flight.generations as f64
            };
            // A fragile glider's flight is uneven, and from the far site there is none.
            if entry.credit.ends_with("dies at many sites") {
                return assert!((speed("0,0", Engine::Reference) - entry.speed).abs() < 0.02, "{entry:?}");
            }
            assert!((speed("0,0", Engine::Reference) - entry.speed).abs() < 0.001, "{entry:?}");
            // On Ammann-Beenker's tiling, some ribbons are slower than others.
            assert!((speed("-1e12,7e11", Engine::Auto) / entry.speed - 1.0).abs() < 0.1, "{entry:?}");
        });
    }
}
