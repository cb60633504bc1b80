//! Soups whose gliders are counted and whose fates are judged, one at a time.

mod judge;
mod short_cut;

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use judge::SoupJudge;
pub(in crate::study) use short_cut::PILOT_SIZE;
use short_cut::ShortCut;

use super::one_by_one::BATCH_TILES;
use super::{BackEnd, SitePatch, SoupResult, soups_with_tiles};
use crate::error::invalid;
use crate::settle::gliders::{Cut, Judgement, RunEnd};
use crate::soup::SoupSite;
use crate::tiling::Index;
use crate::{Result, RunOptions, Setting};

/// However small they start, soups that may explode take a while.
const MAX_BATCH: u64 = 4096;
/// In a region of no more tiles, the same soup often comes twice in a batch.
const MAX_REPEATING_TILES: usize = 16;

pub(super) struct GliderBackEnd<'a> {
    options: &'a RunOptions,
    batch: Option<GliderBatch<'a>>,
}

struct GliderBatch<'a> {
    judge: SoupJudge<'a>,
    /// The soups that are left.
    soups: Range<u64>,
    /// None until a soup has grown fast.
    short_cut: Option<Option<Arc<ShortCut>>>,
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
        if site.setting.has_retired_fates {
            return Err(invalid!(
                "the soups of {} were judged by quasilife 0.2, whose method is gone, so they cannot be run again as a \
                 study; start a new one",
                site.setting
            ));
        }
        let judge = SoupJudge::new(site, patch, self.options)?;
        self.batch = Some(GliderBatch { judge, soups, short_cut: None, known: FxHashMap::default() });
        Ok(())
    }

    fn run(&mut self, site: &SoupSite, patch: &mut SitePatch) -> Result<Vec<(u64, SoupResult)>> {
        let Some(batch) = &mut self.batch else { return Ok(Vec::new()) };
        let Some(soup) = batch.soups.next() else { return Ok(Vec::new()) };
        let tiles = batch.judge.place(site, patch, soup);
        let mut judgement = batch.first_judgement(site, patch, &tiles)?;
        if judgement.end == RunEnd::CutShort {
            if batch.short_cut.is_none() {
                batch.short_cut = Some(ShortCut::of(&site.setting, self.options)?);
            }
            judgement =
                Rc::new(match batch.short_cut.iter().flatten().find_map(|own| own.judgement(soup, &judgement)) {
                    Some(judgement) => judgement,
                    None => batch.judge.judge(site, patch, &tiles, Cut::Never)?,
                });
        }
        Ok(vec![(soup, SoupResult::Judged(judgement))])
    }
}

impl GliderBatch<'_> {
    /// Gives the soup with some tiles up as soon as it grows fast, unless it is known that there is no short cut.
    fn first_judgement(
        &mut self,
        site: &SoupSite,
        patch: &mut SitePatch,
        tiles: &[(Index, u8)],
    ) -> Result<Rc<Judgement>> {
        let key = (patch.edition(), tiles.to_vec());
        if let Some(judgement) = self.known.get(&key) {
            return Ok(judgement.clone());
        }
        let cut = if matches!(self.short_cut, Some(None)) { Cut::Never } else { Cut::FastGrowthOver(self.judge.large) };
        let judgement = Rc::new(self.judge.judge(site, patch, tiles, cut)?);
        if site.region.len() <= MAX_REPEATING_TILES {
            self.known.insert(key, judgement.clone());
        }
        Ok(judgement)
    }
}
