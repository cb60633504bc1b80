//! Tallies turned into figures: what `soup --json` prints.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::Comparison;
use super::notes::notes;
use super::parts::{SettingPart, listed};
use super::pool::{Pool, groups, pools};
use crate::census::{ExampleSoup, Occurrences};
use crate::soup::BEFORE_NUMBER;
use crate::study::{Measure, Record, Statistics, Tally};
use crate::tiling::interned;
use crate::{FateCounts, FateKind, FlightLimits, Glider, Object, Setting, Surroundings};

/// The results of a study.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// In the order given.
    pub settings: Vec<SettingSummary>,
    /// Each measure, for each pair of settings that differ only in tiling.
    pub comparisons: Vec<Comparison>,
    /// What a reader must know not to be misled by the figures, a few sentences each: few sites, unsettled soups, and
    /// soups that never change.
    pub notes: Vec<String>,
}

/// One setting and its results. Soups are named by their ids.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SettingSummary {
    /// How its soups' ids begin; if seeds are pooled, those of the lowest.
    pub setting: String,
    /// The name of its tiling, or its [word](crate::Tiling::word) if another here has the same name.
    pub tiling: &'static str,
    /// Those of a multigrid tiling.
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
    /// How many passed a limit, or were cut short as they grew. They are in no other figure but `fates` and `gliders`.
    pub unsettled: u64,
    /// The first 1,000 of them.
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
    /// If gliders are taken off, their census by species, commonest first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gliders: Option<Vec<Glider>>,
    /// [On request](crate::Report::with_histograms), for each measure: each value that occurs, in order, with its number of
    /// soups.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub histograms: Option<BTreeMap<Measure, Vec<(f64, u64)>>>,
    /// [On request](crate::Report::with_ash_types), how much of the ash lies on each neighbourhood type, the most preferred
    /// first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ash_types: Option<Vec<AshType>>,
    /// The parts of the setting that are other than the default, among those that otherwise go without saying.
    #[serde(skip)]
    unusual: Vec<SettingPart>,
    #[serde(skip)]
    has_retired_fates: bool,
}

/// One [neighbourhood type](crate::NeighbourhoodType), in the tiling and in the ash of a setting.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct AshType {
    /// That of the tile in the middle.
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
    /// The same as a share of them all. None if there is no ash.
    pub ash_share: Option<f64>,
    /// `ash_share` over `covered_share`, unless that is 0. It is over 1 for a type that the ash prefers.
    pub preference: Option<f64>,
    /// The standard error of the preference, from the spread between groups of sites. One site gives none.
    pub preference_se: Option<f64>,
}

/// One row of a census.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Abundance {
    /// The objects' code, or `edge` for all that touch a boundary or wrap a torus. On squares, one class may have several
    /// codes; this is then that of the example.
    pub code: String,
    /// None for `edge`.
    pub period: Option<u64>,
    /// In a census by class or form.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub class: Option<String>,
    /// In a census by form.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub form: Option<String>,
    /// How many there were.
    pub count: u64,
    /// The lowest-numbered soup that holds one.
    pub example: String,
    /// The [word](Object::word) of one in that soup.
    pub pattern: Option<String>,
    /// Whether every one of them is [trivial](Object::is_trivial).
    pub trivial: bool,
}

impl Summary {
    /// From settings and their tallies. Settings that differ only in their seeds are pooled.
    pub fn new<'a>(results: impl IntoIterator<Item = (&'a Setting, &'a Tally)>) -> Summary {
        Summary::of_pools(&pools(results))
    }

    /// The same, from records.
    pub fn of(records: &[Record]) -> Summary {
        Summary::new(records.iter().map(|record| (record.setting(), record.tally())))
    }

    pub(crate) fn of_pools(pools: &[Pool]) -> Summary {
        let mut settings: Vec<_> = pools.iter().map(SettingSummary::new).collect();
        for namesakes in groups(settings.iter().map(|setting| setting.tiling)) {
            let word = |place: usize| pools[place].setting.tiling.word();
            if namesakes.iter().any(|&place| word(place) != word(namesakes[0])) {
                namesakes.iter().for_each(|&place| settings[place].tiling = interned(&word(place)));
            }
        }
        let ignored = [SettingPart::TILING, &[SettingPart::MaxGenerations, SettingPart::MaxReach]].concat();
        let mut comparisons = Vec::new();
        for alike in groups(settings.iter().map(|setting| setting.parts_without(&ignored))) {
            for (a, b) in (1..).zip(&alike).flat_map(|(next, &a)| alike[next..].iter().map(move |&b| (a, b))) {
                if pools[a].setting.tiling != pools[b].setting.tiling && settings[a].has_the_limits_of(&settings[b]) {
                    let compared = |measure| Comparison::new([a, b], measure, [&pools[a], &pools[b]]);
                    comparisons.extend(Measure::ALL.map(compared));
                }
            }
        }
        comparisons.sort_by_key(|comparison| (comparison.a, comparison.b));
        Summary { settings, comparisons, notes: notes(pools) }
    }

    /// A short name for each setting: its tiling, and whatever else sets it apart from the others.
    pub fn names(&self) -> Vec<String> {
        let parts: Vec<_> = self.settings.iter().map(SettingSummary::parts).collect();
        let varies = |place: usize| place == 0 || parts.iter().any(|own| own[place] != parts[0][place]);
        let shown: Vec<_> = (0..parts.first().map_or(0, |first| first.len())).filter(|&place| varies(place)).collect();
        parts.iter().map(|own| listed(shown.iter().map(|&place| &own[place]))).collect()
    }
}

impl SettingSummary {
    fn new(pool: &Pool) -> SettingSummary {
        let Pool { setting, seeds, tally } = pool;
        let statistics = |measure: Measure| pool.statistics(measure);
        let region = setting.region;
        let mut forms: Vec<_> = tally.forms.sorted().map(|(object, total)| FormGroup::of(object, *total)).collect();
        let mut objects =
            census(setting, grouped(&forms, Object::code), |row| Abundance { class: None, form: None, ..row });
        forms.retain(|form| !form.first.is_undescribed());
        objects.extend(tally.edge.map(|Occurrences { count, example }| Abundance {
            code: "edge".into(),
            period: None,
            class: None,
            form: None,
            count,
            example: soup_id(setting, example),
            pattern: None,
            trivial: false,
        }));
        objects.sort_by_key(|row| Reverse(row.count));
        SettingSummary {
            setting: setting.to_string(),
            tiling: setting.tiling.name(),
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
            periods: tally.periods.clone(),
            objects,
            classes: census(setting, grouped(&forms, Object::class), |row| Abundance { form: None, ..row }),
            forms: census(setting, forms, |row| row),
            fates: setting.flight.map(|_| tally.fates.counts),
            fate_examples: setting.flight.map(|_| tally.fates.example_ids(|soup| soup_id(setting, soup))),
            cut_short: setting.flight.map(|_| tally.fates.cut_short),
            gliders: setting.flight.map(|_| tally.gliders.rows(|soup| Some(soup_id(setting, soup)))),
            histograms: None,
            ash_types: None,
            unusual: SettingPart::unusual_in(setting),
            has_retired_fates: setting.has_retired_fates,
        }
    }

    /// The setting in words, such as `rhomb, B3/S23, 1000 tiles, density 0.35, seed 1`.
    pub fn description(&self) -> String {
        listed(&self.parts())
    }

    /// The parts of its description. One that goes without saying is empty.
    pub(crate) fn parts(&self) -> Vec<String> {
        SettingPart::ALL.map(|part| self.words(part)).into()
    }

    /// The same, with its seeds and some other parts left empty.
    pub(crate) fn parts_without(&self, ignored: &[SettingPart]) -> Vec<String> {
        let is_kept = |part: SettingPart| part != SettingPart::Seeds && !ignored.contains(&part);
        SettingPart::ALL.map(|part| if is_kept(part) { self.words(part) } else { String::new() }).into()
    }

    fn words(&self, part: SettingPart) -> String {
        let is_unusual = self.unusual.contains(&part);
        match part {
            SettingPart::Tiling if is_unusual => format!("middle of {}", self.tiling),
            SettingPart::Tiling => self.tiling.into(),
            SettingPart::Offsets if is_unusual => format!("offsets {}", self.offsets.as_deref().unwrap_or_default()),
            SettingPart::Neighbourhood if is_unusual => format!("{} neighbours", self.neighbourhood),
            SettingPart::Rule => self.rule.clone(),
            SettingPart::StartStates if is_unusual => format!("{} start states", self.start_states),
            SettingPart::Region => {
                self.sides.clone().unwrap_or_else(|| format!("{} tiles", self.tiles.unwrap_or_default()))
            }
            SettingPart::Boundary if self.bounded => self.boundary.clone(),
            SettingPart::Symmetry if is_unusual => self.symmetry.clone(),
            SettingPart::Density => format!("density {}", self.density),
            SettingPart::Seeds => format!("seed{} {}", if self.seed.is_some() { "" } else { "s" }, part.cell(self)),
            SettingPart::MaxGenerations if is_unusual => format!("at most {} generations", self.max_generations),
            SettingPart::MaxReach if is_unusual => format!("a reach of at most {}", self.max_reach),
            SettingPart::Sites => self.sites.map(|sites| format!("sites {sites}")).unwrap_or_default(),
            SettingPart::Gliders => {
                let method = if self.has_retired_fates { " as in 0.2" } else { "" };
                match self.glider_distance.zip(self.glider_cap) {
                    Some((distance, cap)) if is_unusual => {
                        format!("gliders of up to {cap} tiles that fly {distance} edges{method}")
                    }
                    Some(_) => format!("gliders counted{method}"),
                    None => String::new(),
                }
            }
            _ => String::new(),
        }
    }

    /// The usual limits differ between tilings, and count as the same.
    fn has_the_limits_of(&self, other: &SettingSummary) -> bool {
        let are_alike = |part| self.words(part) == other.words(part);
        (self.max_generations == other.max_generations || are_alike(SettingPart::MaxGenerations))
            && (self.max_reach == other.max_reach || are_alike(SettingPart::MaxReach))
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

pub(crate) fn soup_id(setting: &Setting, ExampleSoup { number, seed }: ExampleSoup) -> String {
    Setting { seed, ..setting.clone() }.soup_id(number)
}

/// Some forms, which are in order, grouped by a name. The groups are in order of name.
fn grouped<'a>(forms: &[FormGroup<'a>], name: fn(&Object) -> &str) -> Vec<FormGroup<'a>> {
    let (mut groups, mut places) = (Vec::<FormGroup>::new(), FxHashMap::default());
    for &own in forms {
        let place = *places.entry(name(own.first)).or_insert(groups.len());
        match groups.get_mut(place) {
            Some(group) => group.add(own),
            None => groups.push(own),
        }
    }
    groups.sort_by_cached_key(|group| name(group.first));
    groups
}

/// A row for each group, commonest first. `shown` takes from a row what its group does not share.
fn census(setting: &Setting, mut groups: Vec<FormGroup>, shown: fn(Abundance) -> Abundance) -> Vec<Abundance> {
    groups.sort_by_key(|group| Reverse(group.total.count));
    // Spelling a setting is slow, and there may be a million rows.
    let mut words = BTreeMap::new();
    let mut id_of = |ExampleSoup { number, seed }| {
        let word: &str = words.entry(seed).or_insert_with(|| Setting { seed, ..setting.clone() }.to_string());
        [word, BEFORE_NUMBER, &number.to_string()].concat()
    };
    let row = |FormGroup { first, total, is_trivial }| Abundance {
        code: first.code().into(),
        period: Some(first.period()),
        class: Some(first.class().into()),
        form: Some(first.form().into()),
        count: total.count,
        example: id_of(total.example),
        pattern: first.word().map(String::from),
        trivial: is_trivial,
    };
    groups.into_iter().map(row).map(shown).collect()
}

/// The forms that share a name.
#[derive(Clone, Copy)]
struct FormGroup<'a> {
    /// The least of those in the lowest-numbered soup that holds any.
    first: &'a Object,
    total: Occurrences,
    is_trivial: bool,
}

impl<'a> FormGroup<'a> {
    fn of(first: &'a Object, total: Occurrences) -> FormGroup<'a> {
        FormGroup { first, total, is_trivial: first.is_trivial() }
    }

    /// Takes in greater forms.
    fn add(&mut self, later: FormGroup<'a>) {
        if later.total.example < self.total.example {
            self.first = later.first;
        }
        self.total = self.total.plus(later.total);
        self.is_trivial &= later.is_trivial;
    }
}
