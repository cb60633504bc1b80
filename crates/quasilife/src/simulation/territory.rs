//! The room that a pattern needs, if something is to be put down beside it.

use rustc_hash::FxHashSet;

use super::Simulation;
use crate::placement::{Trial, TrialLimits};
use crate::tiling::Patch;
use crate::{Address, Result, RunOptions};

/// Two live tiles so many steps apart share a neighbour, and so can act on each other.
const REACH: usize = 2;
/// Every glider is flown for the whole period, and all this may be done for each generation that is shown, so these are low.
const LIMITS: TrialLimits = TrialLimits { period: 128, tiles: 5000, work: 50_000 };

impl Simulation {
    /// The tiles, in order, at which a live tile could disturb some of this pattern's live tiles, or any phase of the
    /// oscillators that those make. Of an oscillator with a period over 128, only the present phase counts.
    ///
    /// ```
    /// use quasilife::{Address, RunOptions, Simulation};
    /// let blinker = Simulation::new(&"3o!".parse()?)?;
    /// let territory = blinker.territory(&[0, 1, 2].map(|x| Address::cell(x, 0)), &RunOptions::default())?;
    /// assert!(territory.contains(&Address::cell(1, 3)) && !territory.contains(&Address::cell(1, 4)));
    /// # Ok::<(), quasilife::Error>(())
    /// ```
    pub fn territory(&self, live: &[Address], options: &RunOptions) -> Result<Vec<Address>> {
        let tiles: Vec<_> = live.iter().map(|&tile| (tile, self.state(tile))).collect();
        let repeating = Trial::new(self.world(), self.rule(), options).passing_groups(&tiles, |trial, group| {
            Ok(trial.recurrence(group, LIMITS)?.map(|_| trial.reached_addresses()))
        })?;
        let mut patch = Patch::for_pattern(self.world(), live.len());
        let ever_alive = live.iter().chain(repeating.iter().flat_map(|(_, reached)| reached));
        let mut claimed: FxHashSet<_> = ever_alive.map(|&tile| patch.index(tile)).collect();
        for _ in 0..REACH {
            for tile in Vec::from_iter(claimed.iter().copied()) {
                patch.complete(tile);
                claimed.extend(patch.neighbours(tile));
            }
        }
        let mut territory: Vec<_> = claimed.into_iter().map(|tile| patch.address(tile)).collect();
        territory.sort_unstable();
        Ok(territory)
    }
}
