//! Soups whose gliders are taken off, one at a time.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::one_by_one::BATCH_TILES;
use super::{BackEnd, SitePatch, SoupResult, soups_with_tiles};
use crate::settle::gliders::{FateFinder, Judgement, StartDisc};
use crate::soup::{SoupSite, SoupTiles};
use crate::tiling::Index;
use crate::{Result, RunOptions, Setting};

/// However small they start, soups that may explode take a while.
const MAX_BATCH: u64 = 4096;
/// In a region of no more tiles, the same soup often comes twice in a batch.
const MAX_REPEATING_TILES: usize = 16;

pub(super) struct GliderBackEnd<'a> {
    options: &'a RunOptions,
    batch: Option<GliderBatch>,
}

struct GliderBatch {
    finder: FateFinder,
    start: StartDisc,
    soup_tiles: SoupTiles,
    /// Those that are left.
    soups: Range<u64>,
    known: FxHashMap<PlacedSoup, Rc<Judgement>>,
}

/// The edition of a patch, and a soup's live tiles on it.
type PlacedSoup = (u64, Vec<(Index, u8)>);

impl GliderBackEnd<'_> {
    pub fn new(options: &RunOptions) -> GliderBackEnd<'_> {
        GliderBackEnd { options, batch: None }
    }
}

impl BackEnd for GliderBackEnd<'_> {
    fn batch_size(&self, setting: &Setting) -> Option<u64> {
        setting.flight.map(|_| soups_with_tiles(BATCH_TILES, setting).min(MAX_BATCH))
    }

    fn start(&mut self, site: &SoupSite, patch: &mut SitePatch, soups: Range<u64>) -> Result<()> {
        let Setting { rule, limits, flight, .. } = &site.setting;
        let flight = flight.expect("it takes no other setting");
        patch.prepare(site);
        self.batch = Some(GliderBatch {
            finder: FateFinder::new(&site.world, rule, *limits, flight, self.options),
            start: StartDisc::of(&mut patch.patch, patch.region.iter().copied()),
            soup_tiles: SoupTiles::default(),
            soups,
            known: FxHashMap::default(),
        });
        Ok(())
    }

    fn run(&mut self, site: &SoupSite, patch: &mut SitePatch) -> Result<Vec<(u64, SoupResult)>> {
        let Some(batch) = &mut self.batch else { return Ok(Vec::new()) };
        let Some(soup) = batch.soups.next() else { return Ok(Vec::new()) };
        patch.prepare(site);
        let tiles: Vec<_> = batch.soup_tiles.alive(site, &patch.region, soup).collect();
        let key = (patch.edition(), tiles);
        if let Some(judgement) = batch.known.get(&key) {
            return Ok(vec![(soup, SoupResult::Judged(judgement.clone()))]);
        }
        let judgement = Rc::new(batch.finder.find(&mut patch.patch, &key.1, batch.start, patch.reach.clone())?);
        if site.region.len() <= MAX_REPEATING_TILES {
            batch.known.insert(key, judgement.clone());
        }
        Ok(vec![(soup, SoupResult::Judged(judgement))])
    }
}
