//! A run that may go any distance, in memory that follows the size of the pattern.

use super::{RepeatSearch, Run};
use crate::tiling::Patch;
use crate::{Address, Count, Engine, Interrupt, Pattern, Result};

/// A patch of fewer tiles than this is never worth making afresh.
const SMALL_PATCH: usize = 3000;
/// A patch that makes whole chunks takes longer to start, so it is kept up to this size.
const SMALL_PATCH_OF_CHUNKS: usize = 50_000;

/// A run with a patch of its own, which lets go of the tiles that the pattern has left behind.
pub(crate) struct RoamingRun {
    run: Run,
    patch: Patch,
    /// The size of the patch when it first held a pattern.
    fresh_size: usize,
}

impl RoamingRun {
    /// At generation 0, whatever the pattern's own.
    pub fn new(pattern: &Pattern, engine: Engine, search: RepeatSearch) -> Result<RoamingRun> {
        let live_tiles = pattern.population().to_u64().and_then(|count| count.try_into().ok());
        let mut patch = Patch::for_pattern(pattern.world(), live_tiles.unwrap_or(usize::MAX));
        let tiles = pattern.indexed(&mut patch)?;
        let mut run = Run::new(engine.stepper(pattern.rule()), search);
        run.load(&mut patch, &tiles);
        Ok(RoamingRun { run, fresh_size: patch.len(), patch })
    }

    /// Starts again at generation 0, from tiles of the same world, none of them dead or repeated.
    pub fn restart(&mut self, tiles: impl IntoIterator<Item = (Address, u8)>) -> Result<()> {
        let mut indexed = Vec::new();
        for (address, state) in tiles {
            self.patch.check_size()?;
            indexed.push((self.patch.index(address), state));
        }
        self.run.load(&mut self.patch, &indexed);
        if self.fresh_size == 0 {
            self.fresh_size = self.patch.len();
        }
        Ok(())
    }

    /// Takes a step, and may give an earlier generation with the same state.
    pub fn step(&mut self, interrupt: &Interrupt) -> Result<Option<u64>> {
        renew_if_overgrown(&mut self.run, &mut self.patch, &mut self.fresh_size);
        self.run.step(&mut self.patch, interrupt)
    }

    /// The tiles that the last step changed, with their new states.
    pub fn changes(&self) -> impl Iterator<Item = (Address, u8)> {
        self.run.changes().iter().map(|change| (self.patch.address(change.tile), change.to))
    }

    /// Steps as [`Run::until_repeat`] does. The patch may be another one each time that `goes_on` is asked.
    pub(crate) fn until_repeat(
        &mut self,
        interrupt: &Interrupt,
        mut goes_on: impl FnMut(&Run, &Patch) -> Result<bool>,
    ) -> Result<Option<u64>> {
        self.run.until_repeat(&mut self.patch, interrupt, |run, patch| {
            if !goes_on(run, patch)? {
                return Ok(false);
            }
            renew_if_overgrown(run, patch, &mut self.fresh_size);
            Ok(true)
        })
    }

    pub(crate) fn run(&self) -> &Run {
        &self.run
    }

    pub(super) fn patch(&self) -> &Patch {
        &self.patch
    }

    /// Its present tiles, as the pattern that comes so many generations after `start`.
    pub(super) fn as_successor_of(&self, start: &Pattern, generations: &Count) -> Result<Pattern> {
        start.successor_in(&self.patch, &self.run.tiles(), generations)
    }
}

fn renew_if_overgrown(run: &mut Run, patch: &mut Patch, fresh_size: &mut usize) {
    let small = if patch.makes_chunks() { SMALL_PATCH_OF_CHUNKS } else { SMALL_PATCH };
    if patch.len() > small + 4 * *fresh_size {
        run.renew_patch(patch);
        *fresh_size = patch.len();
    }
}
