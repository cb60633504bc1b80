//! Work that goes on beside the board.

use std::thread::{self, JoinHandle};

use crate::{Error, Interrupt, Result, RunOptions};

/// The most bytes that the square grid's engines may use for one job of one board.
const MEMORY: u64 = 1 << 30;

pub(super) fn run_options(interrupt: Interrupt) -> RunOptions {
    RunOptions { memory: Some(MEMORY), interrupt, ..RunOptions::default() }
}

/// A job on a thread of its own. Dropping it stops the job.
pub(super) struct Task<T> {
    thread: Option<JoinHandle<Result<T>>>,
    interrupt: Interrupt,
}

impl<T: Send + 'static> Task<T> {
    pub fn start(job: impl FnOnce(RunOptions) -> Result<T> + Send + 'static) -> Result<Task<T>> {
        let interrupt = Interrupt::default();
        let options = run_options(interrupt.clone());
        Ok(Task { thread: Some(thread::Builder::new().spawn(|| job(options))?), interrupt })
    }

    /// The result of a task that has finished, which is then taken out of its slot.
    pub fn collect(slot: &mut Option<Task<T>>) -> Option<Result<T>> {
        let mut task = slot.take_if(|task| task.thread.as_ref().is_some_and(JoinHandle::is_finished))?;
        Some(task.thread.take()?.join().unwrap_or_else(|_| Err(Error::Unsupported("the job failed".into()))))
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.interrupt.raise();
    }
}
