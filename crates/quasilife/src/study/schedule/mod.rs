//! Cutting the work into batches, and handing their results back in order.

#[cfg(feature = "threads")]
mod threaded;

use std::ops::Range;

use super::Batch;
use super::back_end::BackEnds;
use super::batch::{BatchOrder, OPENING_SOUPS, has_audited_soup};
use crate::{Result, RunOptions, Setting};

/// A run's first batches end after so many soups. However slow the rule, some results and any warning then come soon.
const FIRST_ENDS: [u64; 2] = [4, 16];
/// With more tiles than this, those extra batches would cost too much.
const MAX_TILES_FOR_FIRST_ENDS: u64 = 20_000;

/// Runs ranges of soups, each given with an index into `settings`, and passes them to `visit` in batches, in that order.
///
/// Slow soups come in small batches, about one a second, so where batches end may differ from run to run. What they add up to
/// does not. After an interrupt or a failure, what has been visited is whole and has no gap.
///
/// ```
/// use quasilife::{RunOptions, Summary, Sweep, Tally, run_soups};
/// let settings = Sweep::default().settings()?;
/// let mut tallies = [Tally::default(), Tally::default()];
/// run_soups(&settings, [(0, 0..1000), (1, 0..1000)], &RunOptions::default(), |batch| {
///     Ok(tallies[batch.setting].add(&batch.tally))
/// })?;
/// let [kites_and_darts, rhombs] = &Summary::new(settings.iter().zip(&tallies)).settings[..] else { panic!() };
/// assert!(kites_and_darts.lifetime.mean < rhombs.lifetime.mean);
/// # Ok::<(), quasilife::Error>(())
/// ```
///
/// # Panics
/// If an index is not one of `settings`.
pub fn run_soups(
    settings: &[Setting],
    work: impl IntoIterator<Item = (usize, Range<u64>)>,
    options: &RunOptions,
    visit: impl FnMut(Batch) -> Result<()>,
) -> Result<()> {
    #[cfg(feature = "threads")]
    return threaded::run(settings, work, options, visit);
    #[cfg(not(feature = "threads"))]
    return run_on_this_thread(settings, work, options, visit);
}

#[cfg(any(test, not(feature = "threads")))]
pub(super) fn run_on_this_thread(
    settings: &[Setting],
    work: impl IntoIterator<Item = (usize, Range<u64>)>,
    options: &RunOptions,
    mut visit: impl FnMut(Batch) -> Result<()>,
) -> Result<()> {
    let mut worker = super::batch::Worker::new(options);
    for_each_batch(settings, work, options, |order| worker.run(settings, order, &|| false, &mut visit))
}

/// Visits the work in order, cut so that each part lies at one site and suits its back end.
fn for_each_batch(
    settings: &[Setting],
    work: impl IntoIterator<Item = (usize, Range<u64>)>,
    options: &RunOptions,
    mut visit: impl FnMut(BatchOrder) -> Result<()>,
) -> Result<()> {
    let (back_ends, mut done) = (BackEnds::new(options), 0);
    // For each setting, the soups that are still to be audited in whole batches.
    let mut opening = vec![if options.gpu.is_some() { OPENING_SOUPS } else { 0 }; settings.len()];
    for (index, mut soups) in work {
        let setting = &settings[index];
        setting.soup(soups.end.saturating_sub(1))?;
        let size = back_ends.batch_size(setting);
        while !soups.is_empty() {
            let end_of_block = setting.block(soups.start).soups.end;
            let mut end = soups.end.min(end_of_block).min((soups.start + 1).next_multiple_of(size));
            if setting.region.size() <= MAX_TILES_FOR_FIRST_ENDS
                && let Some(first_end) = FIRST_ENDS.iter().find(|&&first_end| first_end > done)
            {
                end = end.min(soups.start + first_end - done);
            }
            let is_opening = opening[index] > 0;
            if is_opening {
                end = end.min(soups.start + opening[index]);
                opening[index] -= end - soups.start;
            }
            let is_audited_in_full = is_opening || has_audited_soup(soups.start..end);
            visit(BatchOrder { setting: index, soups: soups.start..end, is_audited_in_full })?;
            done += end - soups.start;
            soups.start = end;
        }
    }
    Ok(())
}
