//! Running the [pilot](crate::study::pilot) of a setting, once for all threads.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use super::judge::SoupJudge;
use crate::settle::gliders::{Cut, Judgement, RunEnd, VERY_LARGE};
use crate::soup::SoupSite;
use crate::study::back_end::SitePatch;
use crate::study::pilot::Pilot;
use crate::{FateKind, Result, RunOptions, Setting};

/// A pilot follows so many fast-growing soups,
pub(in crate::study) const PILOT_SIZE: u64 = 32;
/// if it finds them among about so many. Rarer ones are all followed to their limits.
const PILOT_SOUPS: u64 = 4096;
/// It follows the first so many this many times as far as the rest, in case all soups of the rule stop growing at about one size.
const FOLLOWED_FURTHER: usize = 2;
const FURTHER: u64 = 4;

/// For each setting whose pilot has been run, by the setting's word.
static KNOWN: Mutex<BTreeMap<String, Option<Arc<ShortCut>>>> = Mutex::new(BTreeMap::new());

/// What a pilot that allows a short cut has shown.
pub(super) struct ShortCut {
    /// The fate of the soups that it did not follow.
    fate: FateKind,
    /// The fates of the soups that it followed, by number.
    followed: BTreeMap<u64, FateKind>,
}

impl ShortCut {
    /// None if the setting's fast-growing soups must all be followed.
    pub fn of(setting: &Setting, options: &RunOptions) -> Result<Option<Arc<ShortCut>>> {
        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(short_cut) = known.get(&setting.to_string()) {
            return Ok(short_cut.clone());
        }
        let short_cut = ShortCut::run_pilot(setting, options)?.map(Arc::new);
        known.insert(setting.to_string(), short_cut.clone());
        Ok(short_cut)
    }

    fn run_pilot(setting: &Setting, options: &RunOptions) -> Result<Option<ShortCut>> {
        let (mut pilot, mut followed, mut first) = (Pilot::new(setting, PILOT_SIZE), BTreeMap::new(), 0);
        while first < PILOT_SOUPS && pilot.soups_needed() > 0 {
            let block = setting.block(first);
            let site = SoupSite::new(setting, setting.site(block.number))?;
            let mut patch = SitePatch::new(&site);
            let mut judge = SoupJudge::new(&site, &mut patch, options)?;
            first = block.soups.end;
            for soup in block.soups {
                let (tiles, large) = (judge.place(&site, &mut patch, soup), judge.large);
                let mut run = |cut| judge.judge(&site, &mut patch, &tiles, cut);
                // For a margin of safety, no soup may settle that grows fast to even half the large population.
                if pilot.soups_needed() == 0 || run(Cut::FastGrowthOver(large / 2))?.end != RunEnd::CutShort {
                    continue;
                }
                let further = if followed.len() < FOLLOWED_FURTHER { FURTHER } else { 1 };
                let fate = run(Cut::PopulationOver(further * VERY_LARGE * large))?.fate;
                if fate == FateKind::Settled || run(Cut::FastGrowthOver(large))?.end == RunEnd::CutShort {
                    pilot.note(fate);
                    followed.insert(soup, fate);
                }
            }
        }
        Ok(pilot.short_cut().map(|fate| ShortCut { fate, followed }))
    }

    /// The judgement of a soup whose `hasty` run was cut short. None if the pilot saw it end in gliders: it must then be run again
    /// for its ash.
    pub fn judgement(&self, soup: u64, hasty: &Judgement) -> Option<Judgement> {
        let fate = self.followed.get(&soup).copied().unwrap_or(self.fate);
        (fate != FateKind::Gliders)
            .then(|| Judgement::unsettled(fate, hasty.gliders.clone(), hasty.generation, hasty.end))
    }
}
