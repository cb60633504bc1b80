//! GPUs for tests.

use std::collections::hash_map::{Entry, HashMap};
use std::convert::identity;
use std::sync::{Arc, LazyLock, Mutex};

use super::device::OpenDevice;
use super::queue::JobQueue;
use super::{DeviceLimits, Gpu, Job, JobOutput, JobRunner, SoupWord, adapters};
use crate::{Interrupt, Result};

/// A machine may have no adapter, and then these tests are skipped. Continuous integration must have one.
fn open(limited: impl FnOnce(&mut wgpu::Limits), adjusted: fn(JobQueue) -> JobQueue) -> Option<(Gpu, Arc<OpenDevice>)> {
    open_with(limited, |_| {}, adjusted)
}

fn open_with(
    limited: impl FnOnce(&mut wgpu::Limits),
    claimed: fn(&mut DeviceLimits),
    adjusted: fn(JobQueue) -> JobQueue,
) -> Option<(Gpu, Arc<OpenDevice>)> {
    let (described, adapter) = match adapters::chosen("software") {
        Ok(chosen) => chosen,
        Err(error) if std::env::var_os("CI").is_some() => panic!("{error}"),
        Err(_) => return None,
    };
    let mut allowed = adapter.limits();
    limited(&mut allowed);
    let mut device = OpenDevice::new(&adapter, allowed).unwrap();
    claimed(&mut device.limits);
    let device = Arc::new(device);
    let runner = Arc::new(adjusted(JobQueue::new(&device).unwrap()));
    Some((Gpu { adapter: described, limits: device.limits, runner }, device))
}

/// It has 32 KiB of workgroup memory, so the same soups leave its discs on every machine.
pub(crate) fn shared() -> Option<Gpu> {
    static SHARED: LazyLock<Option<Gpu>> = LazyLock::new(|| {
        open(|limits| limits.max_compute_workgroup_storage_size = 32 << 10, identity).map(|(gpu, _)| gpu)
    });
    SHARED.clone()
}

/// One with the least workgroups that WebGPU allows, and buffers of so many bytes, which it fills however slow it is.
pub(crate) fn small(buffer_bytes: u64) -> Option<Gpu> {
    let limited = |limits: &mut wgpu::Limits| {
        (limits.max_compute_workgroup_storage_size, limits.max_compute_invocations_per_workgroup) = (16 << 10, 128);
        (limits.max_buffer_size, limits.max_storage_buffer_binding_size) = (buffer_bytes, buffer_bytes);
    };
    open(limited, JobQueue::ignoring_clock).map(|(gpu, _)| gpu)
}

/// One that claims to have far more memory, but refuses any buffer of over so many bytes.
pub(crate) fn short_of_memory(buffer_bytes: u64) -> Option<Gpu> {
    let claimed = |limits: &mut DeviceLimits| limits.buffer_length = 1 << 26;
    open_with(|limits| limits.max_buffer_size = buffer_bytes, claimed, JobQueue::ignoring_clock).map(|(gpu, _)| gpu)
}

/// With a function that makes it go.
pub(crate) fn losable() -> Option<(Gpu, impl Fn())> {
    open(|_| {}, identity).map(|(gpu, device)| (gpu, move || device.device.destroy()))
}

/// A GPU whose answers are changed by `fault`.
pub(crate) fn faulty(gpu: Gpu, fault: fn(&Job, &mut JobOutput)) -> Gpu {
    struct Faulty(Arc<dyn JobRunner>, fn(&Job, &mut JobOutput));
    impl JobRunner for Faulty {
        fn run(&self, job: &Job, interrupt: &Interrupt) -> Result<JobOutput> {
            let mut output = self.0.run(job, interrupt)?;
            self.1(job, &mut output);
            Ok(output)
        }
    }
    Gpu { runner: Arc::new(Faulty(gpu.runner, fault)), ..gpu }
}

/// One that keeps its answers, and gives them at once when the same soups are run again on one thread.
pub(crate) fn recording() -> Option<Gpu> {
    /// The answers go by setting, size of disc, first word and number of words.
    struct Recording(Arc<dyn JobRunner>, Mutex<HashMap<(String, usize, SoupWord, usize), JobOutput>>);
    impl JobRunner for Recording {
        fn run(&self, job: &Job, interrupt: &Interrupt) -> Result<JobOutput> {
            let key = (job.setting.clone(), job.disc.tiles, job.words[0].clone(), job.words.len());
            match self.1.lock().unwrap().entry(key) {
                Entry::Occupied(answer) => Ok(answer.get().clone()),
                Entry::Vacant(place) => Ok(place.insert(self.0.run(job, interrupt)?).clone()),
            }
        }
    }
    let (gpu, _) = open(|_| {}, JobQueue::ignoring_clock)?;
    Some(Gpu { runner: Arc::new(Recording(gpu.runner, Mutex::default())), ..gpu })
}
