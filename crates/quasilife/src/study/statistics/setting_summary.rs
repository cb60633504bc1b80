//! One setting and its figures. All that is said of a setting, in JSON, in CSV and in words, is said here.

use std::collections::BTreeMap;

use serde::Serialize;
use strum::VariantArray;

use super::abundance::censuses;
use super::{Abundance, Pool, soup_id};
use crate::count::with_noun;
use crate::study::tally::{DENSITY_PARTS, Distribution};
use crate::{FateCounts, FateKind, FlightLimits, Glider, Gun, Measure, Neighbourhood, Statistics, Surroundings};

/// One setting and its results. Soups are named by their ids.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SettingSummary {
    /// How its soups' ids begin; if seeds are pooled, those of the lowest.
    pub setting: String,
    /// The name of its tiling, or its [word](crate::Tiling::word) if another here has the same name.
    pub tiling: &'static str,
    /// The offsets of a multigrid tiling.
    pub offsets: Option<String>,
    /// `vertex` or `edge`.
    pub neighbourhood: String,
    /// Its rule.
    pub rule: String,
    /// Live tiles start in the states from 1 to this.
    pub start_states: u8,
    /// The size of its region, unless that is a box on a tiling other than the square grid.
    pub tiles: Option<u64>,
    /// Its region as `WxH`, if that is a box.
    #[serde(rename = "box")]
    pub sides: Option<String>,
    /// Its symmetry.
    pub symmetry: String,
    /// `open`, `bounded` or `torus`.
    pub boundary: String,
    /// Whether the boundary is other than `open`.
    pub bounded: bool,
    /// Its density.
    pub density: f64,
    /// Its seed, or None if several are pooled.
    pub seed: Option<u64>,
    /// Every seed whose soups it holds, in order.
    pub seeds: Vec<u64>,
    /// The fewest sites that its soups are spread over, if that was asked for.
    pub sites: Option<u64>,
    /// The most that lifetime + period may be.
    pub max_generations: u64,
    /// The most that reach may be.
    pub max_reach: u64,
    /// If gliders are taken off, the edges that one must fly.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub glider_distance: Option<u64>,
    /// If gliders are taken off, the most tiles that one may have.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub glider_cap: Option<u64>,
    /// How many soups were run, the unsettled included.
    pub soups: u64,
    /// How many passed a limit, or were cut short as they grew. They are in no other figure but the late ones, `fates` and `gliders`.
    pub unsettled: u64,
    /// The first 1,000 unsettled soups.
    pub unsettled_examples: Vec<String>,
    /// The ten longest-lived soups, longest first.
    pub longest_lived: Vec<String>,
    /// In generations.
    pub lifetime: Statistics,
    /// In tiles.
    pub ash_population: Statistics,
    /// In tiles.
    pub reach: Statistics,
    /// Ash population over reach, soup by soup.
    pub ash_density: Statistics,
    /// The share of an unsettled soup's region that is alive, late in its run. None if there is no such soup, or the figure was not
    /// [asked for](crate::Report::with_late_figures).
    pub late_density: Option<LateMean>,
    /// The share of that region that then changes in a generation.
    pub late_activity: Option<LateMean>,
    /// For each period, how many soups have a whole ash that repeats with it. That is a multiple of its oscillators' periods.
    pub periods: BTreeMap<u64, u64>,
    /// The census by code, commonest first.
    pub objects: Vec<Abundance>,
    /// The census by class.
    pub classes: Vec<Abundance>,
    /// The census by form.
    pub forms: Vec<Abundance>,
    /// If gliders are taken off, how many soups met each fate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fates: Option<FateCounts>,
    /// If gliders are taken off, the first soup of each fate that has any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fate_examples: Option<BTreeMap<FateKind, String>>,
    /// If gliders are taken off, how many soups were stopped for growing fast, short of their limits.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cut_short: Option<u64>,
    /// If gliders are taken off, how many soups made one, whatever their fate. An older store may not say.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub soups_with_gliders: Option<u64>,
    /// If gliders are taken off, their census by species, commonest first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gliders: Option<Vec<Glider>>,
    /// If gliders are taken off, the guns that soups became, commonest first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub guns: Option<Vec<Gun>>,
    /// [On request](crate::Report::with_histograms), for each measure: each value that occurs, in order, with its number of
    /// soups.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub histograms: Option<BTreeMap<Measure, Vec<(f64, u64)>>>,
    /// [On request](crate::Report::with_ash_types), how much of the ash lies on each neighbourhood type, the most preferred
    /// first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ash_types: Option<Vec<AshType>>,
    /// One for each [`SettingPart`].
    #[serde(skip)]
    texts: Vec<PartText>,
}

/// A share, over a sample of a setting's unsettled soups.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LateMean {
    /// From 0 to 1.
    pub mean: f64,
    /// Its standard error, as [for a measure](Statistics::se).
    pub se: Option<f64>,
    /// How many are in the sample.
    pub soups: u64,
    /// Half the width of the mean's 95% confidence interval.
    #[serde(skip)]
    pub(crate) margin: Option<f64>,
}

impl LateMean {
    /// None if there are no shares.
    pub(crate) fn new(shares: &Distribution, pool: &Pool) -> Option<LateMean> {
        let (scale, site_choice) = (DENSITY_PARTS as f64, pool.site_choice());
        let Statistics { mean, se, .. } = shares.statistics(scale, site_choice);
        Some(LateMean { mean: mean?, se, soups: shares.count(), margin: shares.margin(scale, site_choice) })
    }
}

/// One [neighbourhood type](crate::NeighbourhoodType), in the tiling and in the ash of a setting.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct AshType {
    /// The kind of the tile in the middle.
    pub kind: &'static str,
    /// How many neighbours it has.
    pub neighbours: usize,
    /// The address of a tile of this type.
    pub example: String,
    /// Of the tiling's tiles, from 0 to 1.
    pub share: f64,
    /// Of the tiles that the settled soups covered at their start. None if none settled.
    pub covered_share: Option<f64>,
    /// How many of the live tiles in the ashes are of this type.
    pub ash_count: u64,
    /// The share of all the ashes' live tiles that are of this type. None if there is no ash.
    pub ash_share: Option<f64>,
    /// `ash_share` over `covered_share`, unless that is 0. It is over 1 for a type that the ash prefers.
    pub preference: Option<f64>,
    /// The standard error of the preference, from the spread between groups of sites. One site gives none.
    pub preference_se: Option<f64>,
}

/// A part of a setting's description. It prints as the title of its column in a CSV file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum SettingPart {
    Tiling,
    Offsets,
    Neighbourhood,
    Rule,
    StartStates,
    Region,
    Boundary,
    Symmetry,
    Density,
    Seeds,
    MaxGenerations,
    MaxReach,
    Sites,
    Gliders,
}

/// What is said of one [`SettingPart`].
#[derive(Clone, Debug, PartialEq)]
struct PartText {
    cell: String,
    /// They are empty if it goes without saying.
    words: String,
}

impl SettingPart {
    pub const TILING: &[SettingPart] = &[SettingPart::Tiling, SettingPart::Offsets];

    fn text(self, Pool { setting, seeds, .. }: &Pool, tiling: &str) -> PartText {
        // The words have the cell in place of `{}`.
        let text = |cell: &dyn ToString, is_worth_saying: bool, words: &str| {
            let cell = cell.to_string();
            PartText { words: if is_worth_saying { words.replace("{}", &cell) } else { String::new() }, cell }
        };
        let (limits, usual, nothing) = (setting.limits, setting.usual_limits(), text(&"", false, ""));
        match self {
            SettingPart::Tiling => {
                text(&tiling, true, if setting.samples_one_part_of_mesh() { "middle of {}" } else { "{}" })
            }
            // The cell is in brackets, so that a spreadsheet takes it for no formula or date.
            SettingPart::Offsets => setting.tiling.offsets().map_or(nothing, |offsets| {
                text(&format!("({offsets})"), setting.has_own_offsets(), &format!("offsets {offsets}"))
            }),
            SettingPart::Neighbourhood => {
                text(&setting.neighbourhood, setting.neighbourhood != Neighbourhood::default(), "{} neighbours")
            }
            SettingPart::Rule => text(&setting.rule, true, "{}"),
            SettingPart::StartStates => text(&setting.start_states, setting.start_states > 1, "{} start states"),
            SettingPart::Region if setting.region.sides().is_some() => text(&setting.region, true, "{}"),
            SettingPart::Region => {
                let tiles = setting.tiles().unwrap_or_default();
                text(&tiles, true, &with_noun(tiles, "tile"))
            }
            SettingPart::Boundary => text(&setting.surroundings, setting.surroundings != Surroundings::Open, "{}"),
            SettingPart::Symmetry => text(&setting.symmetry, !setting.symmetry.is_none(), "{}"),
            SettingPart::Density => text(&setting.density.to_f64(), true, "density {}"),
            SettingPart::Seeds if seeds.len() == 1 => text(&setting.seed, true, "seed {}"),
            SettingPart::Seeds => text(&Vec::from_iter(seeds.iter().map(u64::to_string)).join("+"), true, "seeds {}"),
            SettingPart::MaxGenerations => text(
                &limits.max_generations(),
                limits.max_generations() != usual.max_generations(),
                &format!("at most {}", with_noun(limits.max_generations(), "generation")),
            ),
            SettingPart::MaxReach => {
                text(&limits.max_reach(), limits.max_reach() != usual.max_reach(), "a reach of at most {}")
            }
            SettingPart::Sites => setting.sites.map_or(nothing, |sites| text(&sites, true, "sites {}")),
            SettingPart::Gliders => setting.flight.map_or(nothing, |flight| {
                let (distance, cap, method) =
                    (flight.distance(), flight.cap(), if setting.has_retired_fates { " as in 0.2" } else { "" });
                let is_usual = flight == FlightLimits::for_soups(&setting.tiling);
                let which =
                    if is_usual { "counted".into() } else { format!("of up to {cap} tiles that fly {distance} edges") };
                text(&format!("{distance}x{cap}"), true, &format!("gliders {which}{method}"))
            }),
        }
    }
}

impl SettingSummary {
    pub(super) fn new(pool: &Pool, tiling: &'static str) -> SettingSummary {
        let Pool { setting, seeds, tally } = pool;
        let statistics = |measure: Measure| pool.statistics(measure);
        let region = setting.region;
        let [objects, classes, forms] = censuses(pool);
        SettingSummary {
            setting: setting.to_string(),
            tiling,
            offsets: setting.tiling.offsets().map(ToString::to_string),
            neighbourhood: setting.neighbourhood.to_string(),
            rule: setting.rule.to_string(),
            start_states: setting.start_states,
            tiles: setting.tiles(),
            sides: region.sides().map(|_| region.to_string()),
            symmetry: setting.symmetry.to_string(),
            boundary: setting.surroundings.to_string(),
            bounded: setting.surroundings != Surroundings::Open,
            density: setting.density.to_f64(),
            seed: (seeds.len() == 1).then_some(setting.seed),
            seeds: seeds.clone(),
            sites: setting.sites,
            max_generations: setting.limits.max_generations(),
            max_reach: setting.limits.max_reach(),
            glider_distance: setting.flight.map(FlightLimits::distance),
            glider_cap: setting.flight.map(FlightLimits::cap),
            soups: tally.soups,
            unsettled: tally.unsettled,
            unsettled_examples: tally.unsettled_examples.iter().map(|&soup| soup_id(setting, soup)).collect(),
            longest_lived: tally.longest_lived.iter().map(|&(_, soup)| soup_id(setting, soup)).collect(),
            lifetime: statistics(Measure::Lifetime),
            ash_population: statistics(Measure::AshPopulation),
            reach: statistics(Measure::Reach),
            ash_density: statistics(Measure::AshDensity),
            late_density: None,
            late_activity: None,
            periods: tally.periods.clone(),
            objects,
            classes,
            forms,
            fates: setting.flight.map(|_| tally.fates.counts),
            fate_examples: setting.flight.map(|_| tally.fates.example_ids(|soup| soup_id(setting, soup))),
            cut_short: setting.flight.map(|_| tally.fates.cut_short),
            soups_with_gliders: setting.flight.and_then(|_| tally.gliders.soups()),
            gliders: setting.flight.map(|_| tally.gliders.rows(|soup| Some(soup_id(setting, soup)))),
            guns: setting.flight.map(|_| tally.fates.guns.rows(|soup| Some(soup_id(setting, soup)))),
            histograms: None,
            ash_types: None,
            texts: SettingPart::VARIANTS.iter().map(|part| part.text(pool, tiling)).collect(),
        }
    }

    /// The setting in words, such as `rhomb, B3/S23, 1000 tiles, density 0.35, seed 1`.
    pub fn description(&self) -> String {
        listed(&self.parts())
    }

    /// The parts of its description. One that goes without saying is empty.
    pub(crate) fn parts(&self) -> Vec<String> {
        self.texts.iter().map(|text| text.words.clone()).collect()
    }

    /// The parts of its description, with its seeds and some others left empty.
    pub(crate) fn parts_without(&self, ignored: &[SettingPart]) -> Vec<String> {
        let mut parts = self.parts();
        ignored.iter().chain([&SettingPart::Seeds]).for_each(|&part| parts[part as usize].clear());
        parts
    }

    /// A cell of CSV for each [`SettingPart`].
    pub(crate) fn cells(&self) -> Vec<String> {
        self.texts.iter().map(|text| text.cell.clone()).collect()
    }

    /// The usual limits differ between tilings, and count as the same.
    pub(super) fn has_the_limits_of(&self, other: &SettingSummary) -> bool {
        let limits = [SettingPart::MaxGenerations, SettingPart::MaxReach];
        let mut pairs = limits.into_iter().map(|part| (&self.texts[part as usize], &other.texts[part as usize]));
        pairs.all(|(own, others)| own.cell == others.cell || own.words == others.words)
    }

    /// The figures for one measure.
    pub fn statistics(&self, measure: Measure) -> &Statistics {
        match measure {
            Measure::Lifetime => &self.lifetime,
            Measure::AshPopulation => &self.ash_population,
            Measure::Reach => &self.reach,
            Measure::AshDensity => &self.ash_density,
        }
    }
}

/// Some parts of a description, with commas between those that are not empty.
pub(crate) fn listed<'a>(parts: impl IntoIterator<Item = &'a String>) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).cloned().collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    impl super::SettingSummary {
        /// Puts a text before its rule, wherever that is shown.
        pub(crate) fn prefix_rule(&mut self, text: &str) {
            let super::PartText { cell, words } = &mut self.texts[super::SettingPart::Rule as usize];
            [cell, words, &mut self.rule].into_iter().for_each(|own| own.insert_str(0, text));
        }
    }
}
