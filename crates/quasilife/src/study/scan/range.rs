//! One block of a range of rules.
//!
//! Nearly all seeds soon settle or explode, and the [lanes](crate::engine::lanes::own_rules) see that. Those that travel are
//! run again one by one. A seed has the same fate either way.

use super::assessment::{Assessment, Confirmer};
use super::map::RangeMap;
use super::seeds::{SeedSite, soups_by_site};
use super::{Scan, ScanTally};
use crate::census::ExampleSoup;
use crate::engine::lanes::own_rules::{Disc, SeedExit, SeedLimits, run_seeds};
use crate::engine::lanes::{MAX_WIDTH, NARROW_LANES};
use crate::rule::LifeLike;
use crate::settle::gliders::EXPLOSIVE_IF_LARGE_BY;
use crate::tiling::Patch;
use crate::{Engine, FateKind, Result, RuleRange, RunOptions};

/// About how many seeds a part has, over all its rules: at most, and at least if the range has them.
const MOST_SEEDS: u64 = 1 << 18;
const FEWEST_SEEDS: u64 = 1 << 13;
/// A range is cut into so many parts, if that leaves them large enough.
const FEWEST_PARTS: u64 = 16;
const MOST_RULES: u64 = 1 << 14;
/// About the most tiles that lanes step.
const DISC_TILES: usize = 2000;
/// With a higher limit on generations, seeds that last are run one by one.
const MAX_LANE_GENERATIONS: u64 = 10_000;
/// Fewer seeds than this are quicker one by one.
const FEWEST_LANES: usize = 4;

pub(super) fn rules_in_a_part(scan: &Scan, range: &RuleRange) -> u64 {
    let seeds = (range.count() * scan.seeds / FEWEST_PARTS).clamp(FEWEST_SEEDS, MOST_SEEDS);
    (seeds / scan.seeds).clamp(1, MOST_RULES)
}

/// A rule of a part and a seed of a site, by their places.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct SeedTrial {
    rule: usize,
    seed: usize,
}

pub(super) fn scan_part(scan: &Scan, range: &RuleRange, part: u64, options: &RunOptions) -> Result<ScanTally> {
    let size = rules_in_a_part(scan, range);
    let numbers = part * size..range.count().min((part + 1) * size);
    let counts: Vec<_> = numbers.clone().map(|number| range.counts(number)).collect();
    let mut assessments: Vec<_> = counts.iter().map(|_| Assessment::default()).collect();
    let world = scan.setting.open_world();
    for soups in soups_by_site(scan) {
        let mut site = SeedSite::new(scan, &soups, options)?;
        let trials = (0..counts.len()).flat_map(|rule| (0..soups.len()).map(move |seed| SeedTrial { rule, seed }));
        let mut lanes = SiteLanes { scan, counts: &counts, assessments: &mut assessments, options };
        for SeedTrial { rule: place, seed } in lanes.decide(&mut site, trials.collect())? {
            let (rule, soup) = (range.rule(numbers.start + place as u64), site.seeds[seed].soup);
            let soup = ExampleSoup { number: soup, seed: scan.setting.seed };
            // Any other engine is for checking, and takes no short cut.
            let judgement = match options.engine {
                Engine::Auto => site.recall_or_run(&rule, counts[place], seed)?,
                _ => &site.run(&rule, seed)?,
            };
            assessments[place].count_judgement(&world, &rule, soup, judgement);
        }
    }

    let (mut tally, map) = (ScanTally::default(), RangeMap::new(range));
    let mut confirmer = Confirmer::new(scan, &world, options)?;
    for (number, assessment) in numbers.zip(assessments) {
        let (rule, _) = assessment.confirmed(&range.rule(number), &mut confirmer)?;
        tally.map.entry(map.cell_of(number)).or_default().count(&rule);
        tally.count(rule);
    }
    tally.trim();
    Ok(tally)
}

struct SiteLanes<'a> {
    scan: &'a Scan,
    counts: &'a [LifeLike],
    assessments: &'a mut [Assessment],
    options: &'a RunOptions,
}

impl SiteLanes<'_> {
    /// Counts the trials that the lanes can decide, and gives the rest in order.
    fn decide(&mut self, site: &mut SeedSite, trials: Vec<SeedTrial>) -> Result<Vec<SeedTrial>> {
        let (setting, flight) = (&self.scan.setting, self.scan.flight);
        let max_generations = setting.limits.max_generations();
        let fits =
            setting.tiling.geometry().max_neighbours() <= MAX_WIDTH && max_generations > EXPLOSIVE_IF_LARGE_BY + 1;
        if !fits || self.options.engine != Engine::Auto {
            return Ok(trials);
        }
        // Within this disc no glider is taken off.
        let (middle, radius) = (site.start.middle, site.start.clear_radius(flight, max_generations));
        let is_near = |patch: &mut Patch, tile| patch.centre(tile).distance_to(middle) <= radius;
        let disc = Disc::new(&mut site.patch.patch, &site.patch.region, DISC_TILES, is_near);
        if disc.len() as u64 > setting.limits.max_reach() {
            return Ok(trials);
        }
        let young = SeedLimits {
            states: setting.rule.states(),
            max_population: flight.large_population(site.start.tiles),
            last_anchor: max_generations,
            generations: EXPLOSIVE_IF_LARGE_BY,
            fewest_lanes: FEWEST_LANES,
        };
        let (mut undecided, lasting) = self.run(site, &disc, &trials, young)?;
        if max_generations > MAX_LANE_GENERATIONS {
            undecided.extend(lasting);
        } else {
            // A seed that settles within the limit is in its cycle by the limit, and has been round it by twice that.
            let old = SeedLimits { generations: 2 * max_generations, ..young };
            let (given_up, endless) = self.run(site, &disc, &lasting, old)?;
            undecided.extend(given_up);
            endless.iter().for_each(|trial| self.assessments[trial.rule].count(FateKind::Undecided, None));
        }
        undecided.sort_unstable();
        Ok(undecided)
    }

    /// Gives the trials whose fates the lanes cannot tell, and those that were still running at the end.
    fn run(
        &mut self,
        site: &SeedSite,
        disc: &Disc,
        trials: &[SeedTrial],
        limits: SeedLimits,
    ) -> Result<(Vec<SeedTrial>, Vec<SeedTrial>)> {
        let (mut given_up, mut running) = (Vec::new(), Vec::new());
        for trials in trials.chunks(NARROW_LANES) {
            self.options.interrupt.check()?;
            let seed = |trial: &SeedTrial| (self.counts[trial.rule], &site.seeds[trial.seed].tiles[..]);
            let exits = run_seeds(disc, &Vec::from_iter(trials.iter().map(seed)), limits, self.options.vector_level);
            for (&trial, exit) in trials.iter().zip(exits) {
                let assessment = &mut self.assessments[trial.rule];
                match exit {
                    SeedExit::Repeats { generation, period } if generation <= limits.last_anchor => {
                        assessment.count(FateKind::Settled, Some(period));
                    }
                    SeedExit::Large { generation } if generation <= EXPLOSIVE_IF_LARGE_BY => {
                        assessment.count(FateKind::Explosive, None)
                    }
                    SeedExit::Running => running.push(trial),
                    _ => given_up.push(trial),
                }
            }
        }
        Ok((given_up, running))
    }
}
