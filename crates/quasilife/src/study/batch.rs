//! Running one batch, which is consecutive soups at one site: first a back end, then the census.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Tally;
use super::back_end::{BackEnd, BackEnds, Finisher, SitePatch, SoupResult};
use crate::census::cache::{self, CensusKey};
use crate::census::{AshPlace, Census, ExampleSoup, PatchGeometry};
use crate::settle::Outcome;
use crate::soup::SoupSite;
use crate::{Measures, Result, RunOptions, Setting, Site};

/// The outcomes of consecutive soups of one setting, at one site.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Batch {
    /// An index into the settings that were given.
    pub setting: usize,
    /// The soups' numbers.
    pub soups: Range<u64>,
    /// Where they were put.
    pub site: Site,
    /// For each soup in order, how it settled, or None.
    pub outcomes: Vec<Option<Measures>>,
    /// All of them together, with their objects.
    pub tally: Tally,
}

/// What one thread keeps from batch to batch.
pub(super) struct Worker<'a> {
    options: &'a RunOptions,
    back_ends: BackEnds<'a>,
    censuses: FxHashMap<CensusKey, Census>,
    /// Large soups come in small batches, and their site is slow to make.
    last_site: Option<PreparedSite>,
}

/// A site, with what back ends and the census have worked out there.
struct PreparedSite {
    site: SoupSite,
    patch: SitePatch,
    geometry: PatchGeometry,
    /// The edition of the patch that `geometry` is of.
    geometry_edition: u64,
}

impl Worker<'_> {
    pub fn new(options: &RunOptions) -> Worker<'_> {
        Worker { options, back_ends: BackEnds::new(options), censuses: FxHashMap::default(), last_site: None }
    }

    /// `soups` must lie within one block. `index` is only passed on.
    pub fn run(&mut self, index: usize, setting: &Setting, soups: Range<u64>) -> Result<Batch> {
        self.options.interrupt.check()?;
        let block = setting.block(soups.start).number;
        let site = setting.site(block);
        // If the batch fails, its site and its census are dropped, with whatever was half done in them.
        let mut prepared =
            match self.last_site.take().filter(|last| last.site.setting == *setting && last.site.site == site) {
                Some(last) => last,
                None => PreparedSite::new(SoupSite::new(setting, site)?),
            };
        let key = CensusKey::of(setting);
        let mut census = self.censuses.remove(&key).unwrap_or_else(|| cache::take(&key));

        let mut outcomes = vec![None; (soups.end - soups.start) as usize];
        let back_end = self.back_ends.choose(setting);
        prepared.run_soups(back_end, soups.clone(), self.options, |place, number, outcome| {
            let Outcome::Settled(measures, ash) = outcome else { return Ok(()) };
            outcomes[(number - soups.start) as usize] = Some(measures);
            census.count(&ash, place, ExampleSoup { number, seed: setting.seed }, self.options)
        })?;
        back_end.learn(setting, &outcomes);

        let first = ExampleSoup { number: soups.start, seed: setting.seed };
        let tally = Tally::new(block, first, &outcomes, census.take_counts());
        self.censuses.insert(key, census);
        self.last_site = Some(prepared);
        Ok(Batch { setting: index, soups, site, outcomes, tally })
    }
}

impl Drop for Worker<'_> {
    fn drop(&mut self) {
        cache::put(self.censuses.drain());
    }
}

impl PreparedSite {
    fn new(site: SoupSite) -> PreparedSite {
        let patch = SitePatch::new(&site);
        PreparedSite { geometry: PatchGeometry::new(&site), geometry_edition: patch.edition(), patch, site }
    }

    /// Takes every soup to its end, and passes each outcome to the next stage, in no set order.
    fn run_soups(
        &mut self,
        back_end: &mut dyn BackEnd,
        soups: Range<u64>,
        options: &RunOptions,
        mut next_stage: impl FnMut(&mut AshPlace, u64, Outcome) -> Result<()>,
    ) -> Result<()> {
        let mut finisher = Finisher::new(&self.site, options);
        let mut restarts = Vec::new();
        back_end.start(&self.site, &mut self.patch, soups)?;
        loop {
            let results = back_end.run(&self.site, &mut self.patch)?;
            if results.is_empty() {
                break;
            }
            for (soup, result) in results {
                let outcome = match result {
                    SoupResult::Finished(outcome) => Some(outcome),
                    SoupResult::Checkpoint(start) => finisher.run_from(&self.site, &mut self.patch, start)?,
                    SoupResult::Restart => None,
                };
                match outcome {
                    Some(outcome) => next_stage(&mut self.place(), soup, outcome)?,
                    None => restarts.push(soup),
                }
            }
        }
        // These wait until the back end has done with the patch, since they may need a fresh one.
        restarts.sort_unstable();
        for soup in restarts {
            let outcome = finisher.run_from_start(&self.site, &mut self.patch, soup)?;
            next_stage(&mut self.place(), soup, outcome)?;
        }
        Ok(())
    }

    fn place(&mut self) -> AshPlace<'_> {
        if self.geometry_edition != self.patch.edition() {
            self.geometry = PatchGeometry::new(&self.site);
            self.geometry_edition = self.patch.edition();
        }
        AshPlace { site: &self.site, patch: &mut self.patch.patch, geometry: &mut self.geometry }
    }
}
