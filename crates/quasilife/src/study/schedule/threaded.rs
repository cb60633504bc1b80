//! Spreading batches over threads.

use std::cell::Cell;
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use super::for_each_batch;
use crate::study::batch::{BatchOrder, Worker};
use crate::{Batch, Error, Interrupt, Result, RunOptions, Setting};

/// How many batches each thread may be ahead of the oldest unfinished one.
const LEAD: usize = 4;
/// A thread spends much of its time waiting for the device.
const THREADS_FOR_A_CORE_WITH_GPU: usize = 2;
/// How often a slow batch reports the soups that it has done.
const REPORT_EVERY: Duration = Duration::from_secs(1);
/// How long interrupted threads are waited for. One that is making a patch of millions of tiles is left to end by itself.
const GRACE: Duration = Duration::from_millis(300);

/// See [`run_soups`](super::run_soups).
pub(super) fn run(
    settings: &[Setting],
    work: impl IntoIterator<Item = (usize, Range<u64>)>,
    options: &RunOptions,
    mut visit: impl FnMut(Batch) -> Result<()>,
) -> Result<()> {
    let threads = match options.threads {
        0 if options.gpu.is_some() => THREADS_FOR_A_CORE_WITH_GPU * crate::threads::count(0),
        wanted => crate::threads::count(wanted),
    };
    // The workers have a flag of their own, which a failure raises too.
    let own = RunOptions { interrupt: Interrupt::default(), threads: 1, ..options.clone() };
    let (orders, queue) = mpsc::channel::<(BatchOrder, mpsc::Sender<Result<Batch>>)>();
    let (queue, shared, stop) = (Arc::new(Mutex::new(queue)), Arc::<[_]>::from(settings), own.interrupt.clone());
    // Nothing is sent. It is disconnected when the last thread has ended.
    let (serving, all_ended) = mpsc::channel::<()>();
    let serve = move || {
        let _serving = &serving;
        let mut worker = Worker::new(&own);
        while let Some((order, reply)) = queue.lock().ok().and_then(|queue| queue.recv().ok()) {
            let since = Cell::new(Instant::now());
            let mut report = |part| {
                since.set(Instant::now());
                reply.send(Ok(part)).map_err(|_| Error::Interrupted)
            };
            let is_due = || since.get().elapsed() >= REPORT_EVERY;
            if let Err(error) = worker.run(&shared, order, &is_due, &mut report)
                && reply.send(Err(error)).is_err()
            {
                break;
            }
        }
    };
    let mut receive = |(end, reply): &(u64, mpsc::Receiver<Result<Batch>>)| loop {
        let part = wait(reply, &options.interrupt)?;
        let is_last = part.soups.end == *end;
        visit(part)?;
        if is_last {
            return Ok(());
        }
    };
    let ran = (move || {
        let (orders, _stop) = (orders, stop.raise_on_drop());
        let (mut replies, mut started) = (VecDeque::new(), 0);
        for_each_batch(settings, work, options, |order| {
            let (reply, receiver) = mpsc::channel();
            replies.push_back((order.soups.end, receiver));
            orders.send((order, reply)).expect("the queue outlives the orders");
            if started < threads {
                thread::Builder::new().spawn(serve.clone())?;
                started += 1;
            }
            if replies.len() > LEAD * threads
                && let Some(oldest) = replies.pop_front()
            {
                receive(&oldest)?;
            }
            Ok(())
        })?;
        replies.iter().try_for_each(receive)
    })();
    let _ = all_ended.recv_timeout(if matches!(ran, Err(Error::Interrupted)) { GRACE } else { Duration::MAX });
    ran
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
