//! Soups of a Life-like rule, hundreds at a time, by the [lanes engine](crate::engine::lanes).

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{BackEnd, SitePatch, SoupResult, soups_with_tiles};
use crate::engine::lanes::{LANES, LaneExit, LaneSetup, Lanes, MAX_WIDTH, Phases, Ring};
use crate::settle::{Ash, Outcome};
use crate::soup::SoupSite;
use crate::tiling::Index;
use crate::{Engine, Limits, Measures, Result, RunOptions, Setting};

/// About how many tiles the soups of a batch have between them.
const BATCH_TILES: u64 = 1 << 26;
/// The largest region. The engine needs about 300 bytes for each tile.
const MAX_TILES: u64 = 1_100_000;
/// Fewer soups than this are quicker one by one.
const MIN_SOUPS: u64 = 4;
/// The short ring is the faster when fewer than one soup in this many has period 4.
const RARE_PERIOD_FOUR: usize = 200;

pub(super) struct LanesBackEnd<'a> {
    options: &'a RunOptions,
    /// For each setting, the ring that would have suited its last batch.
    rings: FxHashMap<String, Ring>,
    lanes: Option<Lanes>,
    /// The soups of a batch that is not worth starting.
    declined: Range<u64>,
}

impl LanesBackEnd<'_> {
    pub fn new(options: &RunOptions) -> LanesBackEnd<'_> {
        LanesBackEnd { options, rings: FxHashMap::default(), lanes: None, declined: 0..0 }
    }
}

impl BackEnd for LanesBackEnd<'_> {
    fn batch_size(&self, setting: &Setting) -> Option<u64> {
        let fits = setting.region.size() <= MAX_TILES && setting.tiling.geometry().max_neighbours() <= MAX_WIDTH;
        let is_able = fits && setting.rule.life_like().is_some() && self.options.engine == Engine::Auto;
        is_able.then(|| soups_with_tiles(BATCH_TILES, setting).max(LANES as u64))
    }

    fn start(&mut self, site: &SoupSite, patch: &mut SitePatch, soups: Range<u64>) -> Result<()> {
        let setting = &site.setting;
        self.lanes = None;
        // A small box may hold no tile's centre.
        if soups.end - soups.start < MIN_SOUPS || site.region.is_empty() {
            self.declined = soups;
            return Ok(());
        }
        let setup = LaneSetup {
            soups,
            rule: setting.rule.life_like().expect("no other rule has a batch size"),
            max_generations: setting.limits.max_generations(),
            max_reach: setting.limits.max_reach(),
            level: self.options.vector_level,
        };
        let ring = self.rings.get(&setting.to_string()).copied().unwrap_or_default();
        patch.prepare(site);
        self.lanes = Some(Lanes::new(&mut patch.patch, &patch.region, ring, setup));
        Ok(())
    }

    fn run(&mut self, site: &SoupSite, patch: &mut SitePatch) -> Result<Vec<(u64, SoupResult)>> {
        let Some(lanes) = &mut self.lanes else {
            return Ok(self.declined.by_ref().map(|soup| (soup, SoupResult::Restart)).collect());
        };
        let exits = lanes.run(&mut patch.patch, &|group, words| site.fill(group, words), &self.options.interrupt)?;
        if exits.soups.is_empty() {
            self.lanes = None;
        }
        let cycles = Rc::new(exits.cycles);
        Ok(exits.soups.into_iter().map(|(soup, exit)| (soup, result(exit, &cycles, site.setting.limits))).collect())
    }

    fn learn(&mut self, setting: &Setting, measures: &[Option<Measures>]) {
        let fours = measures.iter().flatten().filter(|soup| soup.period == 4).count();
        let ring = if RARE_PERIOD_FOUR * fours < measures.len() { Ring::Two } else { Ring::Four };
        self.rings.insert(setting.to_string(), ring);
    }
}

fn result(exit: LaneExit, cycles: &Rc<Vec<(Index, Phases)>>, limits: Limits) -> SoupResult {
    match exit {
        LaneExit::Settled { lifetime, reach, cycle: places } => {
            let cycle = &cycles[places.clone()];
            let period = cycle.iter().map(|(_, phases)| phases.period()).fold(1, u32::max).into();
            let ash_population = cycle.iter().map(|(_, phases)| u64::from(phases.state(lifetime))).sum();
            let measures = Measures { lifetime, period, ash_population, reach };
            SoupResult::Finished(Outcome::within(limits, measures, Ash::FourPhases { cycles: cycles.clone(), places }))
        }
        LaneExit::Unsettled => SoupResult::Finished(Outcome::Unsettled),
        LaneExit::Checkpoint(checkpoint) => SoupResult::Checkpoint(checkpoint),
        LaneExit::Restart => SoupResult::Restart,
    }
}
