//! Work that goes on beside the board, if there are threads.

use std::sync::mpsc::{self, Receiver, TryRecvError};

use quasilife::{Error, Interrupt, Result, RunOptions};

/// The most bytes that the square grid's engines may use for one job of one board.
const MEMORY: u64 = 1 << 30;

pub(super) fn run_options(interrupt: Interrupt) -> RunOptions {
    let mut options = RunOptions::default();
    options.memory = Some(MEMORY);
    options.interrupt = interrupt;
    options
}

/// A job on a thread of its own. Dropping it stops the job. Without threads, the job is done as it is started.
pub(super) struct Task<T> {
    result: Receiver<Result<T>>,
    interrupt: Interrupt,
}

impl<T: Send + 'static> Task<T> {
    pub fn start(job: impl FnOnce(RunOptions) -> Result<T> + Send + 'static) -> Result<Task<T>> {
        let interrupt = Interrupt::default();
        let options = run_options(interrupt.clone());
        let (sender, result) = mpsc::channel();
        let work = move || {
            // It fails only if the task has been dropped, and then nobody wants the result.
            let _ = sender.send(job(options));
        };
        if cfg!(feature = "threads") {
            std::thread::Builder::new().spawn(work)?;
        } else {
            work();
        }
        Ok(Task { result, interrupt })
    }

    /// The result of a task that has finished, which is then taken out of its slot.
    pub fn collect(slot: &mut Option<Task<T>>) -> Option<Result<T>> {
        let result = match slot.as_ref()?.result.try_recv() {
            Ok(result) => result,
            Err(TryRecvError::Empty) => return None,
            Err(TryRecvError::Disconnected) => Err(Error::Unsupported("the job failed".into())),
        };
        *slot = None;
        Some(result)
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.interrupt.raise();
    }
}
