//! Spreading batches over threads.

use std::collections::VecDeque;

use std::ops::Range;
use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use super::for_each_batch;
use crate::study::batch::Worker;
use crate::{Batch, Interrupt, Result, RunOptions, Setting};

/// How many batches each thread may be ahead of the oldest unfinished one.
const LEAD: usize = 4;

/// See [`run_soups`](super::run_soups).
pub(super) fn run(
    settings: &[Setting],
    work: impl IntoIterator<Item = (usize, Range<u64>)>,
    options: &RunOptions,
    mut visit: impl FnMut(Batch) -> Result<()>,
) -> Result<()> {
    let threads = crate::threads::count(options.threads);
    // The workers have a flag of their own, which a failure raises too.
    let own = RunOptions { interrupt: Interrupt::default(), threads: 1, ..options.clone() };
    let (orders, queue) = mpsc::channel::<(usize, Range<u64>, mpsc::Sender<Result<Batch>>)>();
    let queue = Mutex::new(queue);
    let serve = || {
        let mut worker = Worker::new(&own);
        while let Some((index, soups, reply)) = queue.lock().ok().and_then(|queue| queue.recv().ok()) {
            if reply.send(worker.run(index, &settings[index], soups)).is_err() {
                break;
            }
        }
    };
    thread::scope(|scope| {
        let (orders, _stop) = (orders, RaiseOnDrop(&own.interrupt));
        let (mut replies, mut started) = (VecDeque::new(), 0);
        for_each_batch(settings, work, options, |index, soups| {
            let (reply, receiver) = mpsc::channel();
            orders.send((index, soups, reply)).expect("the queue outlives the orders");
            replies.push_back(receiver);
            if started < threads {
                thread::Builder::new().spawn_scoped(scope, serve)?;
                started += 1;
            }
            if replies.len() > LEAD * threads
                && let Some(oldest) = replies.pop_front()
            {
                visit(wait(&oldest, &options.interrupt)?)?;
            }
            Ok(())
        })?;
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
