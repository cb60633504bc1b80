//! A board's jobs, each on a thread of its own.

use std::sync::mpsc::{self, Receiver, TryRecvError};

use quasilife::{Error, Interrupt, Result};
use quasilife_viewer::{BoardJob, RunningJob};

struct JobThread {
    result: Receiver<Result<Vec<u8>>>,
    interrupt: Interrupt,
}

pub fn start(job: BoardJob) -> Result<Box<dyn RunningJob>> {
    let (interrupt, (sender, result)) = (Interrupt::default(), mpsc::channel());
    let stopping = interrupt.clone();
    // Sending fails only if the job has been dropped, and then nobody wants the result.
    std::thread::Builder::new().spawn(move || drop(sender.send(job.run(stopping))))?;
    Ok(Box::new(JobThread { result, interrupt }))
}

impl RunningJob for JobThread {
    fn result(&mut self) -> Option<Result<Vec<u8>>> {
        match self.result.try_recv() {
            Ok(result) => Some(result),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => Some(Err(Error::Unsupported("the job failed".into()))),
        }
    }
}

impl Drop for JobThread {
    fn drop(&mut self) {
        self.interrupt.raise();
    }
}
