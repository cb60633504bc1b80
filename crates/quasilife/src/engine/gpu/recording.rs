//! Replaying what a device has answered, so that the host's share of the work can be timed by itself.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use super::device::OpenDevice;
use super::queue::JobQueue;
use super::{Gpu, Job, JobOutput, JobRunner, SoupWord, adapters};
use crate::{Interrupt, Result};

struct Recording {
    queue: JobQueue,
    /// By setting, size of disc, first word and number of words.
    answers: Mutex<HashMap<(String, usize, SoupWord, usize), JobOutput>>,
}

impl JobRunner for Recording {
    fn run(&self, job: &Job, interrupt: &Interrupt) -> Result<JobOutput> {
        let key = (job.setting.clone(), job.disc.tiles, job.words[0].clone(), job.words.len());
        let answers = || self.answers.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(answer) = answers().get(&key) {
            return Ok(answer.clone());
        }
        let answer = self.queue.run(job, interrupt)?;
        answers().insert(key, answer.clone());
        Ok(answer)
    }
}

impl Gpu {
    /// Any GPU, even an emulated one. It keeps its answers, and gives them at once when the same soups are run again on one
    /// thread.
    #[doc(hidden)]
    pub fn recording() -> Result<Gpu> {
        let (described, adapter) = adapters::chosen("software")?;
        let device = Arc::new(OpenDevice::new(&adapter, adapter.limits())?);
        let recording = Recording { queue: JobQueue::new(&device)?.ignoring_clock(), answers: Mutex::default() };
        Ok(Gpu { adapter: described, limits: device.limits, runner: Arc::new(recording) })
    }
}
