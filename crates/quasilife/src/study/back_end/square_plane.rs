//! Soups on the open square plane, one at a time, with a [proof](crate::settle::plane) that their spaceships escape.

use std::ops::Range;

use super::one_by_one::BATCH_TILES;
use super::{BackEnd, SitePatch, SoupResult, soups_with_tiles};
use crate::engine::square::Plane;
use crate::settle::SettlingMethod;
use crate::settle::plane::OpenPlane;
use crate::soup::{SoupSite, SoupTiles};
use crate::{Result, RunOptions, Setting};

pub(super) struct SquarePlaneBackEnd<'a> {
    options: &'a RunOptions,
    /// It remembers spaceships, so it is kept for as long as the rule stays the same.
    settler: Option<OpenPlane>,
    batch: Option<PlaneBatch>,
}

struct PlaneBatch {
    /// Those that are left.
    soups: Range<u64>,
    /// What each soup is put on.
    empty: Plane,
    soup_tiles: SoupTiles,
}

impl SquarePlaneBackEnd<'_> {
    pub fn new(options: &RunOptions) -> SquarePlaneBackEnd<'_> {
        SquarePlaneBackEnd { options, settler: None, batch: None }
    }
}

impl BackEnd for SquarePlaneBackEnd<'_> {
    fn batch_size(&self, setting: &Setting) -> Option<u64> {
        match setting.settling_method() {
            SettlingMethod::OpenPlane(_) => Some(soups_with_tiles(BATCH_TILES, setting)),
            SettlingMethod::InPlace => None,
        }
    }

    fn start(&mut self, site: &SoupSite, _: &mut SitePatch, soups: Range<u64>) -> Result<()> {
        let rule = site.setting.rule.life_like().expect("no other rule has a batch size");
        self.settler.take_if(|settler| settler.rule != rule);
        let settler = self.settler.get_or_insert_with(|| OpenPlane::new(rule, self.options));
        let empty = settler.empty_plane(&site.region)?;
        self.batch = Some(PlaneBatch { soups, empty, soup_tiles: SoupTiles::default() });
        Ok(())
    }

    fn run(&mut self, site: &SoupSite, _: &mut SitePatch) -> Result<Vec<(u64, SoupResult)>> {
        let (Some(settler), Some(batch)) = (&mut self.settler, &mut self.batch) else { return Ok(Vec::new()) };
        let Some(soup) = batch.soups.next() else { return Ok(Vec::new()) };
        let mut plane = batch.empty.clone();
        plane.flip(batch.soup_tiles.alive(site, &site.region, soup).map(|(cell, _)| cell.column_and_row()))?;
        Ok(vec![(soup, SoupResult::Finished(settler.settle(plane, site.setting.limits)?))])
    }
}
