//! Where the ash of some soups lies.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::settle::{Ash, Outcome};
use crate::soup::SoupSite;
use crate::study::back_end::{BackEnds, Finisher, Processors, SitePatch, SoupResult};
use crate::{Address, Result, RunOptions};

/// For each tile, how many of some soups have it alive in their ash. Cells of the open square plane are not told apart, and
/// all count as the one at the origin.
pub(crate) fn ash_tiles(site: &SoupSite, soups: Range<u64>, options: &RunOptions) -> Result<BTreeMap<Address, u64>> {
    let (mut back_ends, mut patch) = (BackEnds::new(options), SitePatch::new(site));
    let back_end = back_ends.choose(&site.setting, Processors::Cpu);
    back_end.start(site, &mut patch, soups.clone())?;
    let (mut counts, mut left, mut unfinished) = (BTreeMap::new(), soups.end - soups.start, Vec::new());
    while left > 0 {
        for (soup, result) in back_end.run(site, &mut patch)? {
            left -= 1;
            match result {
                SoupResult::Finished(outcome) => count(&outcome, &patch, &mut counts),
                SoupResult::Judged(judgement) => count(&judgement.outcome, &patch, &mut counts),
                SoupResult::Checkpoint(_) | SoupResult::Restart => unfinished.push(soup),
            }
        }
    }
    let mut finisher = Finisher::new(site, options);
    for soup in unfinished {
        count(&finisher.run_from_start(site, &mut patch, soup)?, &patch, &mut counts);
    }
    Ok(counts)
}

fn count(outcome: &Outcome, SitePatch { patch, .. }: &SitePatch, counts: &mut BTreeMap<Address, u64>) {
    let Outcome::Settled(measures, ash) = outcome else { return };
    let mut add = |address, more| *counts.entry(address).or_default() += more;
    match ash {
        Ash::Tiles { tiles, .. } => {
            for &(tile, _) in tiles.iter().filter(|&&(_, state)| state != 0) {
                add(patch.address(tile), 1);
            }
        }
        Ash::FourPhases { cycles, places } => {
            for &(tile, _) in cycles[places.clone()].iter().filter(|(_, phases)| phases.state(measures.lifetime) != 0) {
                add(patch.address(tile), 1);
            }
        }
        Ash::Plane(_) => add(Address::cell(0, 0), measures.ash_population),
    }
}
