//! Cutting the work into batches, and handing their results back in order.

use std::ops::Range;

use super::Batch;
use super::back_end::BackEnds;
use super::batch::{BatchOrder, OPENING_SOUPS, Worker, has_audited_soup};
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
    return run_on_threads(settings, work, options, visit);
    #[cfg(not(feature = "threads"))]
    return run_on_this_thread(settings, work, options, visit);
}

#[cfg(feature = "threads")]
fn run_on_threads(
    settings: &[Setting],
    work: impl IntoIterator<Item = (usize, Range<u64>)>,
    options: &RunOptions,
    visit: impl FnMut(Batch) -> Result<()>,
) -> Result<()> {
    use crate::workers::{Delivery, WorkQueue, spread};
    /// A thread spends much of its time waiting for the device.
    const THREADS_FOR_A_CORE_WITH_GPU: usize = 2;
    /// How often a slow batch reports the soups that it has done.
    const REPORT_EVERY: std::time::Duration = std::time::Duration::from_secs(1);

    let threads = match options.threads {
        0 if options.gpu.is_some() => THREADS_FOR_A_CORE_WITH_GPU * crate::threads::count(0),
        wanted => crate::threads::count(wanted),
    };
    let (shared, own) = (std::sync::Arc::<[_]>::from(settings), options.clone());
    let serve = move |queue: &WorkQueue<_, _>| {
        let options = own.for_one_thread(&queue.stop);
        let mut worker = Worker::new(&options);
        queue.serve(|order, report| worker.run(&shared, order, Some(REPORT_EVERY), report));
    };
    spread(batches(settings, work, options), threads, Delivery::InOrder, &options.interrupt, serve, visit)
}

#[cfg(any(test, not(feature = "threads")))]
pub(super) fn run_on_this_thread(
    settings: &[Setting],
    work: impl IntoIterator<Item = (usize, Range<u64>)>,
    options: &RunOptions,
    mut visit: impl FnMut(Batch) -> Result<()>,
) -> Result<()> {
    let mut worker = Worker::new(options);
    batches(settings, work, options).try_for_each(|order| worker.run(settings, order?, None, &mut visit))
}

/// The work in order, cut so that each batch lies at one site and suits its back end.
fn batches(
    settings: &[Setting],
    work: impl IntoIterator<Item = (usize, Range<u64>)>,
    options: &RunOptions,
) -> impl Iterator<Item = Result<BatchOrder>> {
    let (back_ends, mut work, mut done) = (BackEnds::new(options), work.into_iter(), 0);
    // For each setting, the soups that are still to be audited in whole batches.
    let mut opening = vec![if options.gpu.is_some() { OPENING_SOUPS } else { 0 }; settings.len()];
    let (mut index, mut soups) = (0, 0..0);
    std::iter::from_fn(move || {
        while soups.is_empty() {
            (index, soups) = work.next()?;
        }
        let setting = &settings[index];
        if let Err(too_high) = setting.soup(soups.end - 1) {
            return Some(Err(too_high));
        }
        let (start, end_of_block) = (soups.start, setting.block(soups.start).soups.end);
        let mut end = soups.end.min(end_of_block).min((start + 1).next_multiple_of(back_ends.batch_size(setting)));
        if setting.region.size() <= MAX_TILES_FOR_FIRST_ENDS
            && let Some(first_end) = FIRST_ENDS.iter().find(|&&first_end| first_end > done)
        {
            end = end.min(start + first_end - done);
        }
        let is_opening = opening[index] > 0;
        if is_opening {
            end = end.min(start + opening[index]);
            opening[index] -= end - start;
        }
        (done, soups.start) = (done + end - start, end);
        let is_audited_in_full = is_opening || has_audited_soup(start..end);
        Some(Ok(BatchOrder { setting: index, soups: start..end, is_audited_in_full }))
    })
}
