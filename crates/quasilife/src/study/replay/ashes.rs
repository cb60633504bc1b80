//! Where the ash of some soups lies.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::settle::{Ash, Outcome};
use crate::soup::SoupSite;
use crate::study::back_end::{BackEnds, Finisher, Processors, SitePatch, SoupResult};
use crate::study::tally::GROUPS;
use crate::{Address, Result, RunOptions};

/// The ashes of some soups of one site.
#[derive(Default)]
pub(crate) struct AshTiles {
    /// How many of the soups settled.
    pub soups: u64,
    /// For each tile, how many have it alive in their ash. Cells of the open square plane are not told apart, and all count as
    /// the one at the origin.
    pub counts: BTreeMap<Address, u64>,
}

/// The ashes in each of the groups whose spread gives a standard error. Soups go by their site, unless all have the same one.
pub(crate) fn ash_tiles(site: &SoupSite, soups: Range<u64>, options: &RunOptions) -> Result<[AshTiles; GROUPS]> {
    let (setting, mut groups) = (&site.setting, <[AshTiles; GROUPS]>::default());
    let group =
        |soup| (if setting.has_fixed_site() { soup } else { setting.block(soup).number } % GROUPS as u64) as usize;
    let (mut back_ends, mut patch) = (BackEnds::new(options), SitePatch::new(site));
    let back_end = back_ends.choose(setting, Processors::Cpu);
    back_end.start(site, &mut patch, soups.clone())?;
    let (mut left, mut unfinished) = (soups.end - soups.start, Vec::new());
    while left > 0 {
        for (soup, result) in back_end.run(site, &mut patch)? {
            left -= 1;
            match result {
                SoupResult::Finished(outcome) => groups[group(soup)].count(&outcome, &patch),
                SoupResult::Judged(judgement) => groups[group(soup)].count(&judgement.outcome, &patch),
                SoupResult::Checkpoint(_) | SoupResult::Restart => unfinished.push(soup),
            }
        }
    }
    let mut finisher = Finisher::new(site, options);
    for soup in unfinished {
        groups[group(soup)].count(&finisher.run_from_start(site, &mut patch, soup)?, &patch);
    }
    Ok(groups)
}

impl AshTiles {
    fn count(&mut self, outcome: &Outcome, SitePatch { patch, .. }: &SitePatch) {
        let Outcome::Settled(measures, ash) = outcome else { return };
        self.soups += 1;
        let mut add = |address, more| *self.counts.entry(address).or_default() += more;
        match ash {
            Ash::Tiles { tiles, .. } => {
                for &(tile, _) in tiles.iter().filter(|&&(_, state)| state != 0) {
                    add(patch.address(tile), 1);
                }
            }
            Ash::FourPhases { cycles, places } => {
                for &(tile, _) in
                    cycles[places.clone()].iter().filter(|(_, phases)| phases.state(measures.lifetime) != 0)
                {
                    add(patch.address(tile), 1);
                }
            }
            Ash::Plane(_) => add(Address::cell(0, 0), measures.ash_population),
        }
    }
}
