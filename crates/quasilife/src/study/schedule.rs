//! Spreading batches over threads, and handing them back in order.

use std::collections::VecDeque;
use std::num::NonZero;
use std::ops::Range;
use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use super::worker::{Worker, batch_size};
use super::{Batch, Setting};
use crate::{Interrupt, Result, RunOptions};

/// How many batches each thread may be ahead of the oldest unfinished one.
const LEAD: usize = 4;

/// Runs ranges of soups, each given with an index into `settings`, and passes them to `visit` in batches, in that order.
///
/// After an interrupt or a failure, what has been visited is whole and has no gap.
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
    mut visit: impl FnMut(Batch) -> Result<()>,
) -> Result<()> {
    let threads =
        NonZero::new(options.threads).or_else(|| thread::available_parallelism().ok()).map_or(1, NonZero::get);
    // The workers have a flag of their own, which a failure raises too.
    let own = RunOptions { interrupt: Interrupt::default(), threads: 1, ..options.clone() };
    let (orders, queue) = mpsc::channel::<(usize, Range<u64>, mpsc::Sender<Result<Batch>>)>();
    let queue = Mutex::new(queue);
    let serve = || {
        let mut worker = Worker::new(&own);
        while let Some((index, soups, reply)) = queue.lock().ok().and_then(|queue| queue.recv().ok()) {
            if reply.send(own.interrupt.check().and_then(|()| worker.run(index, &settings[index], soups))).is_err() {
                break;
            }
        }
    };
    thread::scope(|scope| {
        let (orders, _stop) = (orders, RaiseOnDrop(&own.interrupt));
        let (mut replies, mut started) = (VecDeque::new(), 0);
        for (index, mut soups) in work {
            let setting = &settings[index];
            setting.soup(soups.end.saturating_sub(1))?;
            let size = batch_size(setting, options);
            while !soups.is_empty() {
                let end = soups.end.min(setting.block(soups.start).soups.end).min((soups.start / size + 1) * size);
                let (reply, receiver) = mpsc::channel();
                orders.send((index, soups.start..end, reply)).expect("the queue outlives the orders");
                soups.start = end;
                replies.push_back(receiver);
                if started < threads {
                    thread::Builder::new().spawn_scoped(scope, serve)?;
                    started += 1;
                }
                if replies.len() > LEAD * threads {
                    replies.pop_front().map_or(Ok(()), |reply| visit(wait(&reply, &options.interrupt)?))?;
                }
            }
        }
        replies.iter().try_for_each(|reply| visit(wait(reply, &options.interrupt)?))
    })
}

struct RaiseOnDrop<'a>(&'a Interrupt);

impl Drop for RaiseOnDrop<'_> {
    fn drop(&mut self) {
        self.0.raise();
    }
}

fn wait(reply: &mpsc::Receiver<Result<Batch>>, interrupt: &Interrupt) -> Result<Batch> {
    loop {
        interrupt.check()?;
        match reply.recv_timeout(Duration::from_millis(50)) {
            Ok(batch) => return batch,
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => panic!("a thread that ran soups has panicked"),
        }
    }
}
