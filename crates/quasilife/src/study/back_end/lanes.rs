//! Soups of any rule, hundreds at a time, by the [lanes engine](crate::engine::lanes).

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{BackEnd, SitePatch, SoupResult, soups_with_tiles};
use crate::engine::lanes::{CommonPeriods, LaneExit, LaneSetup, Lanes, MAX_SLOTS, MAX_WIDTH, NARROW_LANES, Phases};
use crate::rule::circuit::Circuit;
use crate::settle::{Ash, Limit, Outcome, SettlingMethod};
use crate::soup::SoupSite;
use crate::tiling::Index;
use crate::{Engine, Limits, Measures, Result, RunOptions, Setting};

/// About how many tiles the soups of a batch have between them.
const BATCH_TILES: u64 = 1 << 26;
/// The largest region. The engine needs about 300 bytes for each tile and plane.
const MAX_TILES: u64 = 1_100_000;
/// Fewer soups than this are quicker one by one.
const MIN_SOUPS: u64 = 4;

pub(super) struct LanesBackEnd<'a> {
    options: &'a RunOptions,
    /// For each setting, the periods that were common in its last batch.
    common: FxHashMap<String, CommonPeriods>,
    lanes: Option<Lanes>,
    /// The soups of a batch that is not worth starting.
    declined: Range<u64>,
}

impl LanesBackEnd<'_> {
    pub fn new(options: &RunOptions) -> LanesBackEnd<'_> {
        LanesBackEnd { options, common: FxHashMap::default(), lanes: None, declined: 0..0 }
    }
}

fn is_able(setting: &Setting, options: &RunOptions) -> bool {
    let fits = setting.region.size() <= MAX_TILES && setting.tiling.geometry().sizes().max_neighbours <= MAX_WIDTH;
    fits && options.engine == Engine::Auto
}

/// The rule of a site's soups, if they can be run in lanes.
pub(in crate::study) fn circuit_for(site: &SoupSite, options: &RunOptions) -> Option<Circuit> {
    // A small box may hold no tile's centre.
    if !is_able(&site.setting, options) || site.region.is_empty() {
        return None;
    }
    let circuit = Circuit::new(&site.setting.rule, site.setting.tiling.geometry().sizes().max_neighbours)?;
    (circuit.planes * site.region.len() < MAX_SLOTS).then_some(circuit)
}

impl BackEnd for LanesBackEnd<'_> {
    fn batch_size(&self, setting: &Setting) -> Option<u64> {
        let repeats_in_place = setting.flight.is_none() && setting.settling_method() == SettlingMethod::InPlace;
        (repeats_in_place && is_able(setting, self.options))
            .then(|| soups_with_tiles(BATCH_TILES, setting).max(NARROW_LANES as u64))
    }

    fn start(&mut self, site: &SoupSite, patch: &mut SitePatch, soups: Range<u64>) -> Result<()> {
        let setting = &site.setting;
        self.lanes = None;
        let Some(circuit) = circuit_for(site, self.options).filter(|_| soups.end - soups.start >= MIN_SOUPS) else {
            self.declined = soups;
            return Ok(());
        };
        let setup = LaneSetup {
            soups,
            max_generations: setting.limits.max_generations(),
            max_reach: setting.limits.max_reach(),
            level: self.options.vector_level,
            common: self.common.get(&setting.to_string()).copied().unwrap_or(CommonPeriods::ALL),
        };
        patch.prepare(site);
        self.lanes = Some(Lanes::new(&mut patch.patch, &patch.region, circuit, setup));
        Ok(())
    }

    fn run(&mut self, site: &SoupSite, patch: &mut SitePatch) -> Result<Vec<(u64, SoupResult)>> {
        let Some(lanes) = &mut self.lanes else {
            return Ok(self.declined.by_ref().map(|soup| (soup, SoupResult::Restart)).collect());
        };
        let exits = lanes.run(
            &mut patch.patch,
            &|group, code, planes| site.fill(group, code, planes),
            &self.options.interrupt,
        )?;

        let cycles = Rc::new(exits.cycles);
        Ok(exits.soups.into_iter().map(|(soup, exit)| (soup, result(exit, &cycles, site.setting.limits))).collect())
    }

    fn end(&mut self, setting: &Setting, measures: &[Option<Measures>]) {
        self.lanes = None;
        let soups: Vec<_> =
            measures.iter().map(|soup| soup.map_or((1, u64::MAX), |soup| (soup.period, soup.lifetime))).collect();
        self.common.insert(setting.to_string(), CommonPeriods::among(&soups));
    }
}

fn result(exit: LaneExit, cycles: &Rc<Vec<(Index, Phases)>>, limits: Limits) -> SoupResult {
    match exit {
        LaneExit::Settled { lifetime, reach, cycle: places } => {
            let cycle = &cycles[places.clone()];
            let period = Phases::period_of_all(cycle.iter().map(|&(_, phases)| phases)).into();
            let ash_population = cycle.iter().map(|(_, phases)| u64::from(phases.state(lifetime) != 0)).sum();
            let measures = Measures { lifetime, period, ash_population, reach };
            SoupResult::Finished(Outcome::within(limits, measures, Ash::FourPhases { cycles: cycles.clone(), places }))
        }
        LaneExit::TooWide => SoupResult::Finished(Outcome::Unsettled(Limit::Reach)),
        LaneExit::TooLong => SoupResult::Finished(Outcome::Unsettled(Limit::Generations)),
        LaneExit::Checkpoint(checkpoint) => SoupResult::Checkpoint(checkpoint),
        LaneExit::Restart => SoupResult::Restart,
    }
}
