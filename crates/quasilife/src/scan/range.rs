//! One block of a range of rules.
//!
//! Nearly all seeds soon settle or grow fast, and the [lanes](super::lanes) see that. Those that travel are run again one by one.
//! A seed has the same fate either way.

use super::assessment::{Assessment, Confirmer, SeedRun};
use super::lanes::{SeedTrial, SiteLanes};
use super::map::RangeMap;
use super::seeds::{SeedSite, soups_by_site};
use super::{Scan, ScanTally};
use crate::census::ExampleSoup;
use crate::rule::LifeLike;
use crate::settle::gliders::Cut;
use crate::{Engine, Result, RuleRange, RunOptions};

/// About how many seeds a part has, over all its rules: at most, and at least if the range has them.
const MOST_SEEDS: u64 = 1 << 18;
const FEWEST_SEEDS: u64 = 1 << 13;
/// A range is cut into so many parts, if that leaves them large enough.
const FEWEST_PARTS: u64 = 16;
const MOST_RULES: u64 = 1 << 14;

pub(super) fn rules_in_a_part(scan: &Scan, range: &RuleRange) -> u64 {
    let seeds = (range.count() * scan.seeds / FEWEST_PARTS).clamp(FEWEST_SEEDS, MOST_SEEDS);
    (seeds / scan.seeds).clamp(1, MOST_RULES)
}

pub(super) fn scan_part(scan: &Scan, range: &RuleRange, part: u64, options: &RunOptions) -> Result<ScanTally> {
    let size = rules_in_a_part(scan, range);
    let numbers = part * size..range.count().min((part + 1) * size);
    let counts: Vec<_> = numbers.clone().map(|number| range.counts(number)).collect();
    let mut assessments: Vec<_> = counts.iter().map(|_| Assessment::new(scan)).collect();
    let block = RuleBlock { scan, range, first: numbers.start, counts: &counts, options };
    for soups in soups_by_site(scan) {
        block.assess(&mut SeedSite::new(scan, &soups, options)?, &mut assessments)?;
    }

    let (mut tally, map) = (ScanTally::default(), RangeMap::new(range));
    let mut confirmer = Confirmer::new(scan, &scan.setting.open_world(), options)?;
    for (number, assessment) in numbers.zip(assessments) {
        let (rule, _) = assessment.confirmed(&range.rule(number), &mut confirmer)?;
        tally.map.entry(map.cell_of(number)).or_default().count(&rule);
        tally.count(rule);
    }
    tally.trim();
    Ok(tally)
}

/// The rules of one part.
struct RuleBlock<'a> {
    scan: &'a Scan,
    range: &'a RuleRange,
    /// The number of its first rule.
    first: u64,
    counts: &'a [LifeLike],
    options: &'a RunOptions,
}

impl RuleBlock<'_> {
    /// Does what [`SeedSite::assess`] does for each rule, but runs many rules' seeds together.
    fn assess(&self, site: &mut SeedSite, assessments: &mut [Assessment]) -> Result<()> {
        let seeds = site.seeds.len();
        let trials: Vec<_> =
            (0..self.counts.len()).flat_map(|rule| (0..seeds).map(move |seed| SeedTrial { rule, seed })).collect();
        let mut runs = self.run(site, &trials, self.scan.fast_growth())?;

        // First come the seeds that the rules' pilots need, since they decide whether the others must be followed.
        let mut fast: Vec<_> = (0..trials.len()).filter(|&place| runs[place].is_cut_short).collect();
        let mut needed: Vec<_> = assessments.iter().map(|assessment| assessment.pilot.soups_needed()).collect();
        let is_needed = |place: &mut usize| {
            let needed = &mut needed[trials[*place].rule];
            std::mem::replace(needed, needed.saturating_sub(1)) > 0
        };
        let for_pilots: Vec<_> = fast.extract_if(.., is_needed).collect();
        self.follow(site, &trials, &for_pilots, &mut runs)?;
        for place in for_pilots {
            assessments[trials[place].rule].pilot.note(runs[place].fate);
        }
        let mut to_follow = Vec::new();
        for place in fast {
            match assessments[trials[place].rule].pilot.short_cut() {
                Some(fate) => runs[place].fate = fate,
                None => to_follow.push(place),
            }
        }
        self.follow(site, &trials, &to_follow, &mut runs)?;

        for (SeedTrial { rule, seed }, run) in trials.into_iter().zip(runs) {
            let soup = ExampleSoup { number: site.seeds[seed].soup, seed: self.scan.setting.seed };
            assessments[rule].count(&site.site.world, || self.range.rule(self.first + rule as u64), soup, &run);
        }
        Ok(())
    }

    /// Follows the runs at some places to the scan's limits.
    fn follow(&self, site: &mut SeedSite, trials: &[SeedTrial], places: &[usize], runs: &mut [SeedRun]) -> Result<()> {
        let chosen: Vec<_> = places.iter().map(|&place| trials[place]).collect();
        for (&place, run) in places.iter().zip(self.run(site, &chosen, self.scan.full_growth())?) {
            runs[place].follow_with(run);
        }
        Ok(())
    }

    fn run(&self, site: &mut SeedSite, trials: &[SeedTrial], cut: Cut) -> Result<Vec<SeedRun>> {
        let lanes = SiteLanes { scan: self.scan, counts: self.counts, options: self.options };
        let decided = lanes.decide(site, trials, cut)?;
        let run = |(&SeedTrial { rule: place, seed }, decided): (&SeedTrial, Option<SeedRun>)| {
            if let Some(run) = decided {
                return Ok(run);
            }
            let rule = self.range.rule(self.first + place as u64);
            // Any other engine is for checking, and recalls nothing.
            match self.options.engine {
                Engine::Auto => site.recall_or_run(&rule, self.counts[place], seed, cut),
                _ => site.run(&rule, seed, cut),
            }
        };
        trials.iter().zip(decided).map(run).collect()
    }
}
