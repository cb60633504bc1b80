//! Spreading the parts of a scan over threads.

use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use crate::{Error, Interrupt, Result, RunOptions};

/// How often the clock and the caller's interrupt are looked at.
const TICK: Duration = Duration::from_millis(20);

/// Does some work on each part, and passes the results to `receive` as they come. A time limit or an interrupt is no failure:
/// the parts that are under way are dropped.
pub(super) fn run<T: Send>(
    parts: impl Iterator<Item = u64> + Send,
    time_limit: Option<Duration>,
    options: &RunOptions,
    work: impl Fn(u64, &RunOptions) -> Result<T> + Sync,
    mut receive: impl FnMut(u64, T) -> Result<()>,
) -> Result<()> {
    // The workers have a flag of their own, which a failure raises too.
    let own = RunOptions { interrupt: Interrupt::default(), threads: 1, ..options.clone() };
    let (parts, start) = (Mutex::new(parts), Instant::now());
    thread::scope(|scope| {
        let _stop = own.interrupt.raise_on_drop();
        let (sender, results) = mpsc::channel();
        for sender in vec![sender; crate::threads::count(options.threads)] {
            let (parts, work, own) = (&parts, &work, &own);
            thread::Builder::new().spawn_scoped(scope, move || {
                while let Some(part) = parts.lock().ok().and_then(|mut parts| parts.next()) {
                    if own.interrupt.is_raised() || sender.send((part, work(part, own))).is_err() {
                        break;
                    }
                }
            })?;
        }
        loop {
            if options.interrupt.is_raised() || time_limit.is_some_and(|limit| start.elapsed() >= limit) {
                own.interrupt.raise();
            }
            match results.recv_timeout(TICK) {
                Ok((_, Err(Error::Interrupted))) | Err(RecvTimeoutError::Timeout) => {}
                Ok((part, result)) => receive(part, result?)?,
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
            }
        }
    })
}
