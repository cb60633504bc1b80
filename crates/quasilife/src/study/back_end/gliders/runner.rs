//! Judging soups one at a time, with the short cut for those that grow fast.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::judge::SoupJudge;
use super::short_cut::ShortCut;
use crate::error::invalid;
use crate::settle::gliders::{Cut, Judgement, RunEnd};
use crate::soup::SoupSite;
use crate::study::back_end::SitePatch;
use crate::tiling::Index;
use crate::{Result, RunOptions};

/// In a region of no more tiles, the same soup often comes twice in a batch.
const MAX_REPEATING_TILES: usize = 16;

/// Runs the soups of one batch.
pub(super) struct GliderRunner<'a> {
    options: &'a RunOptions,
    pub judge: SoupJudge<'a>,
    /// None until a soup has grown fast.
    short_cut: Option<Option<Arc<ShortCut>>>,
    known: FxHashMap<PlacedSoup, Rc<Judgement>>,
}

/// The edition of a patch, and a soup's live tiles on it.
type PlacedSoup = (u64, Vec<(Index, u8)>);

impl<'a> GliderRunner<'a> {
    pub fn new(site: &SoupSite, patch: &mut SitePatch, options: &'a RunOptions) -> Result<GliderRunner<'a>> {
        if site.setting.has_retired_fates {
            return Err(invalid!(
                "the soups of {} were judged by quasilife 0.2, whose method is gone, so they cannot be run again as a \
                 study; start a new one",
                site.setting
            ));
        }
        let judge = SoupJudge::new(site, patch, options)?;
        Ok(GliderRunner { options, judge, short_cut: None, known: FxHashMap::default() })
    }

    pub fn run(&mut self, site: &SoupSite, patch: &mut SitePatch, soup: u64) -> Result<Rc<Judgement>> {
        let tiles = self.judge.place(site, patch, soup);
        // It is given up as soon as it grows fast, unless it is known that there is no short cut.
        let cut = if matches!(self.short_cut, Some(None)) { Cut::Never } else { Cut::FastGrowthOver(self.judge.large) };
        let key = (patch.edition(), tiles.clone());
        let first = match self.known.get(&key) {
            Some(known) => known.clone(),
            None => Rc::new(self.judge.judge(site, patch, &tiles, cut)?),
        };
        if site.region.len() <= MAX_REPEATING_TILES {
            self.known.insert(key, first.clone());
        }
        if first.end != RunEnd::CutShort {
            return Ok(first);
        }
        if self.short_cut.is_none() {
            self.short_cut = Some(ShortCut::of(&site.setting, self.options)?);
        }
        let by_short_cut = self.short_cut.iter().flatten().find_map(|own| own.judgement(soup, &first));
        by_short_cut.map_or_else(|| self.judge.judge(site, patch, &tiles, Cut::Never), Ok).map(Rc::new)
    }
}
