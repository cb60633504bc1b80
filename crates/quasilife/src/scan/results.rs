//! A scan's tally as figures: what `scan --json` prints.

use std::collections::BTreeMap;

use serde::Serialize;

use super::assessment::PILOT_SIZE;
use super::tally::RuleTally;
use super::{RuleRow, RuleRows, Scan, ScanMethod, ScanTally};
use crate::count::with_noun;
use crate::rule::RuleMap;
use crate::study::soup_id;
use crate::{FateCounts, FateKind, Glider, Gun, Setting, Tiling};

/// What a [`Scan`] found.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ScanResults {
    /// The name of its tiling.
    pub tiling: &'static str,
    /// `vertex` or `edge`.
    pub neighbourhood: String,
    /// Its range of rules, or None if it searches tables.
    pub range: Option<String>,
    /// Its rules in words, such as `tables of 2 states that see kind`. For a range, that range.
    pub family: String,
    /// What they see besides the states of a tile and its neighbours.
    pub sees: Vec<&'static str>,
    /// What the branching search has covered, or None if it hunted or was not used.
    pub covered: Option<Coverage>,
    /// The number of states of every rule.
    pub states: usize,
    /// For each rule.
    pub seeds: u64,
    /// The tiles that may be alive in a seed.
    pub region: String,
    /// The chance that each tile of the region is alive.
    pub density: f64,
    /// The seed of the random choices.
    pub seed: u64,
    /// The most that a seed's lifetime + period may be.
    pub max_generations: u64,
    /// The edges that a glider must fly, to be taken off its seed.
    pub glider_distance: u64,
    /// The most tiles that it may have.
    pub glider_cap: u64,
    /// The edges that it must fly in all, if it is not proved.
    pub confirmed_distance: u64,
    /// How many rules its range has.
    pub rules_in_range: Option<u64>,
    /// How many lineages a hunt has followed.
    pub lineages: Option<u64>,
    /// How many rules have been tried. Each branch counts as one, unless a range is covered.
    pub rules_tried: u64,
    /// How many branches a branching search has followed.
    pub branches: Option<u64>,
    /// False if a time limit or an interrupt stopped it.
    pub finished: bool,
    /// Of the seeds of every rule of a range, or of the last rule of each lineage; or of the branches of a cover.
    pub fates: FateCounts,
    /// How many of those seeds were stopped for their growth, short of `max_generations`.
    pub cut_short: u64,
    /// Whether it was stored by quasilife 0.2, and so is shown as it is and not added to.
    pub retired: bool,
    /// What a reader must know not to be misled by the figures.
    pub notes: Vec<String>,
    /// The best first: every rule with a glider, and the best 1,000 of the rest. [`write_csv`](Self::write_csv) has them all.
    pub rules: Vec<RuleResult>,
    #[serde(skip)]
    pub(crate) own_tiling: Tiling,
    /// Of its range, if that was tried rule by rule.
    #[serde(skip)]
    pub(crate) map: Option<RuleMap>,
    /// By a rule's number in that map, or else by its place in `rules`.
    #[serde(skip)]
    pub(crate) rows: RuleRows,
}

/// The seeds that have been run in every rule of a family, for as long as they kept within the cap.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Coverage {
    /// How many. Those that start with more tiles than the cap are not among them.
    pub seeds: u64,
    /// If they are all the seeds of up to so many touching tiles, in all their surroundings.
    pub all_seeds: Option<u64>,
    /// How many branches neither settled, nor passed the cap, nor were found to be gliders.
    pub open: u64,
    /// No branch that settled or passed the cap had a live tile more than so many edges from the middle of its start.
    pub reach: u64,
}

/// What the seeds of a scan showed of one rule.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RuleResult {
    /// It parses as a [`Rule`](crate::Rule).
    pub rule: String,
    /// If a range was covered, all the rules in which these seeds do just the same.
    pub range: Option<String>,
    /// How many were run.
    pub seeds: u64,
    /// What became of them.
    pub fates: FateCounts,
    /// The id of the first seed of each fate that has any.
    pub fate_examples: BTreeMap<FateKind, String>,
    /// The longest period of a seed that settled, or 0 if none did.
    pub longest_period: u64,
    /// The commonest first.
    pub gliders: Vec<Glider>,
    /// The commonest first.
    pub guns: Vec<Gun>,
    /// How many more species made only a short flight.
    pub unconfirmed_species: u64,
}

fn note(scan: &Scan, tally: &ScanTally) -> Option<String> {
    if scan.setting.has_retired_fates {
        return Some(
            "This scan was stored by quasilife 0.2, which called some seeds explosive or linear that would have settled. It is \
             shown as it was stored, and is not added to. To run it afresh, give another store."
                .into(),
        );
    }
    let (large, most) = (scan.large_population(), scan.max_population());
    if let ScanMethod::Cover(_) = scan.method {
        return (tally.cut_short > 0).then(|| format!("The branches that passed {most} tiles count as undecided."));
    } else if !matches!(scan.method, ScanMethod::EachRule(_)) || scan.keeps_within_cap {
        return (tally.cut_short > 0).then(|| {
            format!("No seed was followed past {most} tiles. Those that passed that are undecided, unless they had grown steadily.")
        });
    }
    (tally.cut_short > 0).then(|| {
        format!(
            "{} cut short as they grew: at {most} tiles, or at {large} under a rule whose first {PILOT_SIZE} \
             fast-growing seeds had been followed and had not settled. `identify --soup` follows a seed to its end.",
            if tally.cut_short == 1 { "1 seed was".into() } else { format!("{} seeds were", tally.cut_short) }
        )
    })
}

impl ScanResults {
    pub(super) fn new(scan: &Scan, tally: ScanTally, parts: u64) -> ScanResults {
        let setting = &scan.setting;
        let (family, range) = match &scan.method {
            ScanMethod::EachRule(range) => (range.clone().into(), Some(range)),
            ScanMethod::Cover(family) | ScanMethod::Hunt(family) => (family.clone(), None),
        };
        let (is_cover, is_hunt) =
            (matches!(scan.method, ScanMethod::Cover(_)), matches!(scan.method, ScanMethod::Hunt(_)));
        let has_branches = range.is_none() && !setting.has_retired_fates;
        let rules_in_range = family.count().filter(|_| !is_hunt);
        let result = |RuleTally { rule, range, fates, longest_period, gliders, unconfirmed }: &RuleTally| {
            let own = Setting { rule: rule.parse().expect("a tally's rules have been checked"), ..setting.clone() };
            let example = |soup| scan.small_seeds.is_none().then(|| soup_id(&own, soup));
            RuleResult {
                rule: rule.clone(),
                range: range.clone(),
                seeds: fates.counts.total(),
                fates: fates.counts,
                fate_examples: fates
                    .examples
                    .iter()
                    .filter_map(|(&fate, &soup)| Some((fate, example(soup)?)))
                    .collect(),
                longest_period: *longest_period,
                gliders: gliders.rows(example),
                guns: fates.guns.rows(example),
                unconfirmed_species: *unconfirmed,
            }
        };
        let ScanTally { seeds_covered, open, reach, .. } = tally;
        ScanResults {
            tiling: setting.tiling.name(),
            neighbourhood: setting.neighbourhood.to_string(),
            range: (family.is_range() && !is_hunt).then(|| family.to_string()),
            family: match is_hunt && setting.has_retired_fates {
                true => format!("evolved tables of {} states", family.states),
                false => family.to_string(),
            },
            sees: family.sees.names(),
            covered: is_cover.then_some(Coverage { seeds: seeds_covered, all_seeds: scan.small_seeds, open, reach }),
            states: setting.rule.states(),
            seeds: scan.seeds,
            region: setting.region.to_string(),
            density: setting.density.to_f64(),
            seed: setting.seed,
            max_generations: setting.limits.max_generations(),
            glider_distance: scan.flight.distance(),
            glider_cap: scan.flight.cap(),
            confirmed_distance: if has_branches { scan.flight.find_distance() } else { scan.flight.long_distance() },
            rules_in_range,
            lineages: is_hunt.then_some(tally.parts.len() as u64),
            rules_tried: rules_in_range.filter(|_| seeds_covered > 0).unwrap_or(tally.rules_tried),
            branches: has_branches.then_some(tally.rules_tried),
            finished: tally.parts.len() as u64 == parts,
            fates: tally.fates,
            cut_short: tally.cut_short,
            retired: setting.has_retired_fates,
            notes: note(scan, &tally).into_iter().collect(),
            rules: tally.best.iter().map(result).collect(),
            own_tiling: setting.tiling.clone(),
            map: range.cloned().map(RuleMap::new),
            rows: match range {
                Some(_) => tally.rows,
                None => RuleRows([(0, tally.best.iter().map(RuleRow::of).collect())].into()),
            },
        }
    }

    /// What was scanned, such as `rhomb, B2/S/C4..B23/S/C4, 256 seeds of 12 tiles at density 0.3, seed 1`.
    pub fn description(&self) -> String {
        let ScanResults { tiling, family, seeds, region, density, seed, .. } = self;
        let neighbours = if self.neighbourhood == "edge" { ", edge neighbours" } else { "" };
        let seeds = match self.covered.as_ref().and_then(|covered| covered.all_seeds) {
            Some(tiles) => format!("all seeds of touching tiles, up to {tiles}"),
            None => format!(
                "{} of {} at density {density}, seed {seed}",
                with_noun(seeds, "seed"),
                with_noun(region, "tile")
            ),
        };
        format!("{tiling}{neighbours}, {family}, {seeds}")
    }

    /// How far it got, such as `4 rules tried, 1 with gliders`. For a branching search it says what was covered.
    pub fn extent(&self) -> String {
        let (found, cap) = (self.rules_with_gliders().len() as u64, self.glider_cap);
        let (Some(branches), finds) =
            (self.branches.map(|branches| with_noun(branches, "branch")), with_noun(found, "find"))
        else {
            let tried = match self.rules_in_range {
                Some(all) if all != self.rules_tried => format!("{} of {all} rules", self.rules_tried),
                _ => with_noun(self.rules_tried, "rule"),
            };
            return format!("{tried} tried, {found} with gliders");
        };
        let Some(Coverage { seeds, all_seeds, open, reach }) = self.covered else {
            let lineages = with_noun(self.lineages.unwrap_or(0), "lineage");
            return format!("{branches} in {lineages}, {finds}.\nThis was a hunt, which does not cover the family");
        };
        if seeds == 0 {
            let reason =
                if self.finished { format!(": every seed starts with over {cap} tiles") } else { String::new() };
            return format!("nothing was covered{reason}");
        }
        let rules = self.rules_in_range.map_or("every rule".into(), |rules| with_noun(rules, "rule"));
        let mut text = format!(
            "{branches}, {finds}.\nCovered: {rules} on {}, for as long as they had at most {cap} tiles. ",
            with_noun(seeds, "seed")
        );
        text += &match (found, open) {
            (0, 0) => format!("Each died, repeated or passed that, within {}", with_noun(reach, "edge")),
            (_, 0) => "Each died, repeated, passed that or made a glider".into(),
            _ => format!("{} ended in no known way", with_noun(open, "branch")),
        };
        match all_seeds {
            Some(tiles) if self.finished && found + open == 0 => format!(
                "{text}.\nSo nowhere on this tiling has any of these rules a glider that keeps within {cap} tiles, and is at some \
                 time {} or fewer",
                with_noun(tiles, "touching tile")
            ),
            _ => text,
        }
    }

    /// The rules that have a glider.
    pub fn rules_with_gliders(&self) -> &[RuleResult] {
        &self.rules[..self.rules.partition_point(|rule| !rule.gliders.is_empty())]
    }
}
