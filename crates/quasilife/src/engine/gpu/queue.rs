//! From the jobs of many threads to dispatches.
//!
//! A large device is idle while the last words of a dispatch end, so a dispatch should have many. A desktop resets a device
//! that spends about two seconds on one, so it should have few. Each setting therefore has a [`DispatchPace`], which
//! starts low and follows the clock. Jobs are cut into pieces of that size, and smaller pieces are put together.

use std::collections::{HashMap, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, mpsc};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::device::{Buffers, OpenDevice};
use super::layout::{self, BufferLayout, JobAnswer};
use super::shader::ShaderChoices;
use super::{DeviceLimits, Job, JobOutput, JobRunner, SoupWord, gpu_failure};
use crate::{Interrupt, Result};

/// One prepares a dispatch while the device runs that of the other.
const DISPATCHERS: usize = 2;
/// Dispatches grow while they take less than the first time, and shrink when they take more than the second. Even the smallest
/// lasts as long as its slowest word, and may wait as long again for the other dispatcher's.
const SHORT: Duration = Duration::from_millis(100);
const LONG: Duration = Duration::from_millis(300);
const MIN_WORDS: usize = 4;
const MAX_WORDS: usize = 16_384;
const MAX_PIECES: usize = 64;
/// The room for a list of objects. With more, its table could need more workgroups than a device allows.
const MIN_LIST_ROOM: usize = 4096;
const MAX_LIST_ROOM: usize = 1 << 22;

/// What has been learnt of a setting's jobs.
#[derive(Clone, Copy)]
struct DispatchPace {
    /// The most in a dispatch.
    words: usize,
    /// For each piece.
    list_room: usize,
}

impl DispatchPace {
    const FIRST: DispatchPace = DispatchPace { words: MIN_WORDS, list_room: MIN_LIST_ROOM };

    /// Takes in that so many words took some time.
    fn follow_clock(&mut self, words: usize, time: Duration) {
        if time > LONG {
            self.words = self.words.min((words as f64 * SHORT.div_duration_f64(time)) as usize).max(MIN_WORDS);
        } else if time < SHORT {
            self.words = self.words.max(2 * words).min(MAX_WORDS);
        }
    }
}

/// A job that fits a dispatch.
struct JobPiece {
    job: Job,
    choices: ShaderChoices,
    scratch_length: usize,
    reply: mpsc::Sender<Result<JobAnswer, String>>,
}

#[derive(Default)]
struct Waiting {
    pieces: VecDeque<JobPiece>,
    /// By setting.
    paces: HashMap<String, DispatchPace>,
    is_closed: bool,
}

impl Waiting {
    fn pace(&mut self, job: &Job) -> &mut DispatchPace {
        self.paces.entry(job.setting.clone()).or_insert(DispatchPace::FIRST)
    }

    /// The oldest piece, and as many others of its kind as fit a dispatch with it.
    fn take_pieces(&mut self, limits: DeviceLimits) -> Option<(Vec<JobPiece>, DispatchPace)> {
        let first = self.pieces.pop_front()?;
        let pace = *self.pace(&first.job);
        let (mut words, mut scratch_length) = (first.job.words.len(), first.scratch_length);
        let mut taken = vec![first];
        for piece in std::mem::take(&mut self.pieces) {
            let is_alike = piece.job.setting == taken[0].job.setting && piece.choices == taken[0].choices;
            let fits = words + piece.job.words.len() <= pace.words
                && scratch_length + piece.scratch_length <= limits.buffer_length
                && taken.len() < MAX_PIECES.min(limits.buffer_length / (2 * pace.list_room));
            if is_alike && fits {
                words += piece.job.words.len();
                scratch_length += piece.scratch_length;
                taken.push(piece);
            } else {
                self.pieces.push_back(piece);
            }
        }
        Some((taken, pace))
    }
}

#[derive(Default)]
struct SharedQueue {
    waiting: Mutex<Waiting>,
    has_news: Condvar,
}

impl SharedQueue {
    fn lock(&self) -> MutexGuard<'_, Waiting> {
        self.waiting.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs dispatches until the queue is closed.
    fn serve(&self, device: &OpenDevice) {
        let mut buffers = Buffers::default();
        loop {
            let is_idle = |waiting: &mut Waiting| waiting.pieces.is_empty() && !waiting.is_closed;
            let mut waiting = self.has_news.wait_while(self.lock(), is_idle).unwrap_or_else(PoisonError::into_inner);
            let Some((pieces, pace)) = waiting.take_pieces(device.limits) else { return };
            drop(waiting);

            let mut layout = BufferLayout::default();
            pieces.iter().for_each(|piece| layout.add(&piece.job, piece.choices.max_members, pace.list_room));
            // If wgpu's panic ended this thread, the other pieces would wait for ever.
            let results = catch_unwind(AssertUnwindSafe(|| device.dispatch(pieces[0].choices, &layout, &mut buffers)))
                .unwrap_or_else(|_| Err(gpu_failure("the GPU could not be driven")));
            if let Ok(results) = &results {
                self.lock().pace(&pieces[0].job).follow_clock(layout.words.len(), results.time);
            }
            for (place, piece) in pieces.iter().enumerate() {
                let answer = match &results {
                    Ok(results) => layout
                        .answer(place, &piece.job, &results.soups, &results.lists)
                        .map_err(|error| error.to_string()),
                    Err(error) => Err(error.to_string()),
                };
                // Its thread may have panicked.
                let _ = piece.reply.send(answer);
            }
        }
    }
}

pub(super) struct JobQueue {
    shared: Arc<SharedQueue>,
    limits: DeviceLimits,
    /// Without it a job is cut only to fit the buffers.
    follows_clock: bool,
    /// They are only joined, when it is dropped.
    dispatchers: AssertUnwindSafe<Vec<JoinHandle<()>>>,
}

impl JobQueue {
    pub fn new(device: &Arc<OpenDevice>) -> Result<JobQueue> {
        let (shared, dispatchers) = (Arc::default(), AssertUnwindSafe(Vec::new()));
        let mut queue = JobQueue { shared, limits: device.limits, follows_clock: true, dispatchers };
        for _ in 0..DISPATCHERS {
            let (shared, device) = (queue.shared.clone(), device.clone());
            queue.dispatchers.push(thread::Builder::new().spawn(move || shared.serve(&device))?);
        }
        Ok(queue)
    }

    /// For an emulator that should answer as a fast device does. Each piece has a list of objects of its own.
    #[cfg(test)]
    pub fn ignoring_clock(mut self) -> JobQueue {
        self.follows_clock = false;
        self
    }

    /// Runs as many of some words as fit a dispatch, from the first.
    fn run_piece(&self, job: &Job, words: &[SoupWord]) -> Result<(usize, JobAnswer)> {
        let choices = ShaderChoices::of(job, self.limits);
        let most = if self.follows_clock { self.shared.lock().pace(job).words } else { MAX_WORDS };
        let (mut count, mut scratch_length) = (0, 0);
        for word in words.iter().take(most) {
            let more = layout::scratch_for(job, word, choices.max_members);
            if count > 0 && scratch_length + more > self.limits.buffer_length {
                break;
            }
            (count, scratch_length) = (count + 1, scratch_length + more);
        }
        let (reply, answer) = mpsc::channel();
        let job = Job { words: words[..count].into(), setting: job.setting.clone(), disc: job.disc.clone(), ..*job };
        self.shared.lock().pieces.push_back(JobPiece { job, choices, scratch_length, reply });
        self.shared.has_news.notify_one();
        let answer = answer.recv().map_err(|_| gpu_failure("the thread that drives the GPU has stopped"))?;
        Ok((count, answer.map_err(crate::Error::Gpu)?))
    }
}

impl JobRunner for JobQueue {
    fn run(&self, job: &Job, interrupt: &Interrupt) -> Result<JobOutput> {
        let (mut whole, mut words) = (JobOutput::default(), &job.words[..]);
        let (mut most_words, most_room) = (words.len(), MAX_LIST_ROOM.min(self.limits.buffer_length / 2));
        while !words.is_empty() {
            interrupt.check()?;
            let (count, answer) = self.run_piece(job, &words[..most_words.min(words.len())])?;
            let wanted_room = match answer {
                JobAnswer::NeedsRoom(length) if length <= most_room => 2 * length,
                JobAnswer::NeedsRoom(_) if count > 1 => {
                    most_words = count / 2;
                    most_room
                }
                JobAnswer::NeedsRoom(_) => return Err(gpu_failure("the GPU's buffers are too small for the objects")),
                JobAnswer::Done { output, list_length } => {
                    whole.append(output);
                    words = &words[count..];
                    list_length + list_length / 2
                }
            };
            let mut waiting = self.shared.lock();
            let pace = waiting.pace(job);
            pace.list_room = pace.list_room.max(wanted_room.min(most_room));
        }
        Ok(whole)
    }
}

impl Drop for JobQueue {
    /// The device is closed when the last dispatcher ends.
    fn drop(&mut self) {
        self.shared.lock().is_closed = true;
        self.shared.has_news.notify_all();
        for dispatcher in self.dispatchers.drain(..) {
            // Its panic has been reported to the job that it was running.
            let _ = dispatcher.join();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dispatches_stay_short_on_a_slow_device_and_grow_on_a_fast_one() {
        for (microseconds_for_a_word, expected) in [(2, MAX_WORDS), (1000, 128), (100_000, MIN_WORDS)] {
            let mut pace = DispatchPace::FIRST;
            for _ in 0..30 {
                pace.follow_clock(pace.words, Duration::from_micros(microseconds_for_a_word * pace.words as u64));
            }
            assert_eq!(pace.words, expected);
            // Something else takes most of the device.
            pace.follow_clock(pace.words, 10 * SHORT);
            assert_eq!(pace.words, (expected / 10).max(MIN_WORDS));
        }
    }
}
