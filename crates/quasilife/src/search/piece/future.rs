//! What becomes of a whole pattern, and whether a move has changed that.
//!
//! On an aperiodic tiling, a few live tiles fit in many places whose surroundings differ. A pattern that settles runs as before
//! only where every tile that it reaches fits too.

use super::Piece;
use crate::settle::{InPlace, Reach};
use crate::tiling::Patch;
use crate::{Address, Boundary, Limits, Measures, Pattern, Result, Rule, RunOptions, World, with_noun};

/// A pattern is followed for so many generations, and to the usual limit on reach.
const MAX_GENERATIONS: u64 = 10_000;

/// The run of some tiles.
pub(super) struct Future {
    pub rule: Rule,
    /// None if they did not settle.
    pub measures: Option<Measures>,
    /// The tiles that were ever alive.
    pub reached: Vec<Address>,
}

impl Future {
    pub fn of(tiles: &[(Address, u8)], world: &World, rule: &Rule, options: &RunOptions) -> Result<Future> {
        let (mut patch, mut reach) = (Patch::new(world), Reach::default());
        let limits = Limits::for_tiles(tiles.len() as u64).with(Some(MAX_GENERATIONS), None)?;
        let tiles: Vec<_> = tiles.iter().map(|&(tile, state)| (patch.index(tile), state)).collect();
        let outcome =
            InPlace::new(rule, options).settle_while(&mut patch, &tiles, &mut reach, limits, |_, _| Ok(true))?;
        let reached = reach.tiles().map(|tile| patch.address(tile)).collect();
        Ok(Future { rule: rule.clone(), measures: outcome.measures(), reached })
    }

    pub fn of_pattern(pattern: &Pattern, options: &RunOptions) -> Result<Future> {
        Future::of(&Vec::from_iter(pattern.tiles()?), pattern.world(), pattern.rule(), options)
    }

    fn in_words(&self) -> String {
        match self.measures {
            Some(Measures { lifetime, ash_population, .. }) => {
                format!(
                    "settles after {} with {}",
                    with_noun(lifetime, "generation"),
                    with_noun(ash_population, "live tile")
                )
            }
            None => "does not soon settle".into(),
        }
    }
}

/// A world's boundary, if it is of squares. They are all alike, so there only a boundary can make a move change a future.
pub(super) fn boundary_of_squares(world: &World) -> Option<Boundary> {
    world.tiling().is_square().then(|| world.boundary())
}

impl Pattern {
    /// What to tell the user if this pattern, which [`placed`](Self::placed) made from an `original`, does not run as that does.
    /// There is a warning if no place was found for all the tiles that the original reaches, or if it does not settle.
    pub fn warning_after_move(&self, original: &Pattern, options: &RunOptions) -> Result<Option<String>> {
        if boundary_of_squares(self.world()) == Some(Boundary::Open) {
            return Ok(None);
        }
        let (before, after) = (Future::of_pattern(original, options)?, Future::of_pattern(self, options)?);
        let runs_alike = match (before.measures, after.measures) {
            // Gliders fly alike, though over other tiles.
            (None, None) => {
                before.reached.len() == after.reached.len()
                    || Piece::new(original, original.world(), options)?.is_all_objects_and_gliders()
            }
            (before, after) => before == after,
        };
        Ok((!runs_alike).then(|| {
            let after = match after.measures.or(before.measures) {
                Some(_) => format!("here it {}", after.in_words()),
                None => "here it takes another course".into(),
            };
            format!(
                "the pattern runs differently after the move, since only its live tiles could be fitted: before, it {}, and {after}",
                before.in_words()
            )
        }))
    }
}
