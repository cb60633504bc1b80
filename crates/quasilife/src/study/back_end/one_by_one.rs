//! Soups one at a time, by an engine for single patterns. It runs any that settle in place, and finishes for other back ends.

use std::ops::Range;

use super::{BackEnd, SitePatch, SoupResult, soups_with_tiles};
use crate::engine::lanes::Checkpoint;
use crate::settle::{InPlace, Outcome};
use crate::soup::{SoupSite, SoupTiles};
use crate::{Measures, Result, RunOptions, Setting};

/// About how many tiles the soups of a batch have between them.
pub(super) const BATCH_TILES: u64 = 1 << 19;

pub(super) struct OneByOneBackEnd<'a> {
    options: &'a RunOptions,
    /// With the soups that are left.
    batch: Option<(Finisher, Range<u64>)>,
}

impl OneByOneBackEnd<'_> {
    pub fn new(options: &RunOptions) -> OneByOneBackEnd<'_> {
        OneByOneBackEnd { options, batch: None }
    }
}

impl BackEnd for OneByOneBackEnd<'_> {
    fn batch_size(&self, setting: &Setting) -> Option<u64> {
        Some(soups_with_tiles(BATCH_TILES, setting))
    }

    fn start(&mut self, site: &SoupSite, _: &mut SitePatch, soups: Range<u64>) -> Result<()> {
        self.batch = Some((Finisher::new(site, self.options), soups));
        Ok(())
    }

    fn run(&mut self, site: &SoupSite, patch: &mut SitePatch) -> Result<Vec<(u64, SoupResult)>> {
        let Some((finisher, soups)) = &mut self.batch else { return Ok(Vec::new()) };
        let Some(soup) = soups.next() else { return Ok(Vec::new()) };
        Ok(vec![(soup, SoupResult::Finished(finisher.run_from_start(site, patch, soup)?))])
    }
}

/// Runs single soups of one site to their ends.
pub(in crate::study) struct Finisher {
    settler: InPlace,
    soup_tiles: SoupTiles,
}

impl Finisher {
    pub fn new(site: &SoupSite, options: &RunOptions) -> Finisher {
        Finisher { settler: InPlace::new(&site.setting.rule, options), soup_tiles: SoupTiles::default() }
    }

    /// It may make the patch afresh.
    pub fn run_from_start(&mut self, site: &SoupSite, patch: &mut SitePatch, soup: u64) -> Result<Outcome> {
        patch.prepare(site);
        let tiles: Vec<_> = self.soup_tiles.alive(site, &patch.region, soup).collect();
        self.settler.settle(&mut patch.patch, &tiles, patch.reach.clone(), site.setting.limits)
    }

    /// Gives None if the soup must be run from its start after all.
    pub fn run_from(&mut self, site: &SoupSite, patch: &mut SitePatch, start: Checkpoint) -> Result<Option<Outcome>> {
        if patch.is_overgrown() {
            return Ok(None);
        }
        let mut reach = patch.reach.clone();
        reach.extend(start.reached);

        let limits = site.setting.limits;
        Ok(match self.settler.settle(&mut patch.patch, &start.alive, reach, limits)? {
            // It was in its cycle already, so its lifetime is unknown.
            Outcome::Settled(Measures { lifetime: 0, .. }, _) if start.generation > 0 => None,
            // Counting from the checkpoint gave it more time than its limit.
            Outcome::Settled(measures, ash) => {
                let lifetime = start.generation + measures.lifetime;
                Some(Outcome::within(limits, Measures { lifetime, ..measures }, ash))
            }
            unsettled => Some(unsettled),
        })
    }
}
