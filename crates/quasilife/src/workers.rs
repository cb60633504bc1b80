//! Spreading long jobs over threads: the batches of a study, and the parts of a scan.
//!
//! The caller's thread hands out the jobs and takes in their results. It alone looks at the caller's interrupt, so it can stop
//! without waiting for a thread that is slow to notice.

use std::collections::{BTreeMap, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use crate::{Error, Interrupt, Result};

/// How many jobs may be open for each thread. A job is open until all its results have been taken in.
const OPEN_JOBS: usize = 4;
/// How often the caller's interrupt is looked at.
const TICK: Duration = Duration::from_millis(20);
/// How long interrupted threads are waited for. One that is making a patch of millions of tiles is left to end by itself.
const GRACE: Duration = Duration::from_millis(300);

/// The order in which the results of different jobs are taken in.
#[derive(Clone, Copy)]
pub(crate) enum Delivery {
    InOrder,
    AsDone,
}

/// What a thread says of a job.
enum JobNews<T> {
    Result(T),
    /// The outer error is a panic.
    End(thread::Result<Result<()>>),
}

/// A thread's end of the pool. Jobs go by their numbers.
pub(crate) struct WorkQueue<J, T> {
    jobs: Arc<Mutex<Receiver<(usize, J)>>>,
    news: Sender<(usize, JobNews<T>)>,
    /// It is raised when the pool stops, for whatever reason.
    pub stop: Interrupt,
}

impl<J, T> WorkQueue<J, T> {
    /// Does jobs until the pool stops. `work` is given a job, and a function to call with each of its results.
    pub fn serve(&self, mut work: impl FnMut(J, &mut dyn FnMut(T) -> Result<()>) -> Result<()>) {
        while let Some((number, job)) = self.jobs.lock().ok().and_then(|jobs| jobs.recv().ok()) {
            let tell = |news| self.news.send((number, news)).map_err(|_| Error::Interrupted);
            let end = catch_unwind(AssertUnwindSafe(|| work(job, &mut |result| tell(JobNews::Result(result)))));
            if tell(JobNews::End(end)).is_err() || self.stop.is_raised() {
                return;
            }
        }
    }
}

/// Has up to so many threads each call `serve`, and passes the results of the jobs to `receive`. It ends at the first failure.
pub(crate) fn spread<J: Send + 'static, T: Send + 'static>(
    jobs: impl Iterator<Item = Result<J>>,
    threads: usize,
    delivery: Delivery,
    interrupt: &Interrupt,
    serve: impl Fn(&WorkQueue<J, T>) + Clone + Send + 'static,
    mut receive: impl FnMut(T) -> Result<()>,
) -> Result<()> {
    let ((job_sender, queue), (news, arrivals)) = (mpsc::channel(), mpsc::channel());
    let ran = (|| {
        // All these are dropped at the end, which stops the threads.
        let (job_sender, queue, news, stop) = (job_sender, Arc::new(Mutex::new(queue)), news, Interrupt::default());
        let _stop = stop.raise_on_drop();
        // For each open job, its news that has not been taken in.
        let (mut open, mut jobs) = (BTreeMap::new(), jobs.fuse().enumerate());
        loop {
            for (number, job) in jobs.by_ref().take(OPEN_JOBS * threads - open.len()) {
                job_sender.send((number, job?)).expect("the queue outlives the jobs");
                open.insert(number, VecDeque::new());
                if number < threads {
                    let (serve, jobs, news, stop) = (serve.clone(), queue.clone(), news.clone(), stop.clone());
                    thread::Builder::new().spawn(move || serve(&WorkQueue { jobs, news, stop }))?;
                }
            }
            let Some((&oldest, waiting)) = open.first_key_value() else { return Ok(()) };
            interrupt.check()?;
            let mut due = oldest;
            if waiting.is_empty() {
                let Ok((number, news)) = arrivals.recv_timeout(TICK) else { continue };
                open.entry(number).or_default().push_back(news);
                due = if let Delivery::AsDone = delivery { number } else { oldest };
            }
            match open.entry(due).or_default().pop_front() {
                Some(JobNews::Result(result)) => receive(result)?,
                Some(JobNews::End(end)) => {
                    end.unwrap_or_else(|panic| resume_unwind(panic)).map(|()| drop(open.remove(&due)))?
                }
                None => {}
            }
        }
    })();
    // The channel is disconnected when the last thread has ended.
    let (patience, start) =
        (if matches!(ran, Err(Error::Interrupted)) { GRACE } else { Duration::MAX }, Instant::now());
    while let Ok((_, news)) = arrivals.recv_timeout(patience.saturating_sub(start.elapsed())) {
        // What was finished before an interrupt is kept, unless it would leave a gap.
        if let (JobNews::Result(result), Delivery::AsDone, Err(Error::Interrupted)) = (news, delivery, &ran) {
            receive(result)?;
        }
    }
    ran
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Job n gives n and then n + 100. Job 0 waits until `hold_first` is raised, and job 7 fails.
    fn run(jobs: u64, delivery: Delivery, hold_first: &Interrupt, mut receive: impl FnMut(u64)) -> Result<()> {
        let hold_first = hold_first.clone();
        let serve = move |queue: &WorkQueue<u64, u64>| {
            queue.serve(|job, give| {
                while job == 0 && !hold_first.is_raised() {
                    thread::yield_now();
                }
                if job == 7 { Err(Error::Invalid("seven".into())) } else { give(job).and_then(|()| give(job + 100)) }
            })
        };
        let receive = |result| {
            receive(result);
            Ok(())
        };
        spread((0..jobs).map(Ok), 2, delivery, &Interrupt::default(), serve, receive)
    }

    #[test]
    fn results_in_order_have_no_gap_up_to_a_failure() {
        let (released, mut results) = (Interrupt::default(), Vec::new());
        released.raise();
        let failure = run(50, Delivery::InOrder, &released, |result| results.push(result)).unwrap_err();
        assert_eq!(failure.to_string(), "seven");
        assert_eq!(results, Vec::from_iter((0..7).flat_map(|job| [job, job + 100])));
    }

    #[test]
    fn results_as_done_do_not_wait_for_a_slow_job() {
        let (released, mut results) = (Interrupt::default(), Vec::new());
        let receive = |result| {
            results.push(result);
            if result == 102 {
                released.raise();
            }
        };
        run(3, Delivery::AsDone, &released, receive).unwrap();
        assert_eq!(results, [1, 101, 2, 102, 0, 100]);
    }

    #[test]
    fn a_result_that_was_done_before_an_interrupt_is_kept_unless_order_matters() {
        for (delivery, expected) in [(Delivery::AsDone, &[1, 2][..]), (Delivery::InOrder, &[1])] {
            let (interrupt, sent, mut results) = (Interrupt::default(), Interrupt::default(), Vec::new());
            let both_sent = sent.clone();
            let serve =
                move |queue: &WorkQueue<(), u64>| queue.serve(|(), give| give(1).and(give(2)).map(|()| sent.raise()));
            let receive = |result| {
                while !both_sent.is_raised() {
                    thread::yield_now();
                }
                interrupt.raise();
                results.push(result);
                Ok(())
            };
            let ended = spread([Ok(())].into_iter(), 1, delivery, &interrupt, serve, receive);
            assert!(matches!(ended, Err(Error::Interrupted)));
            assert_eq!(results, expected);
        }
    }

    #[test]
    #[should_panic = "in a job"]
    fn a_panic_in_a_job_reaches_the_caller() {
        let serve = |queue: &WorkQueue<(), ()>| queue.serve(|(), _| panic!("in a job"));
        let _ = spread([Ok(())].into_iter(), 2, Delivery::AsDone, &Interrupt::default(), serve, Ok);
    }
}
