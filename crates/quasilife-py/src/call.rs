//! Calling the library: off the GIL, within reach of Ctrl-C, and with every failure turned into an ordinary exception.

use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::str::FromStr;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use quasilife::{Count, Error, Result, RunOptions};

/// How often Python's signal handlers run during a long call.
const TICK: Duration = Duration::from_millis(50);
/// How long interrupted work that has nothing to save is waited for.
const GRACE: Duration = Duration::from_millis(500);
/// The stack of a main thread, on which the command does the same work.
const STACK_BYTES: usize = 8 << 20;

pyo3::create_exception!(
    quasilife,
    InternalError,
    PyRuntimeError,
    "A fault in quasilife itself, not in what it was given."
);

/// The first of a chain of panics, which is the one that says why.
static PANIC: Mutex<Option<String>> = Mutex::new(None);

/// The hook belongs to this module's own copy of Rust's runtime, so other extensions keep theirs.
pub fn silence_panics() {
    panic::set_hook(Box::new(|panic| {
        PANIC.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert_with(|| panic.to_string());
    }));
}

/// Does some brief work on this thread.
pub fn guarded<T>(work: impl FnOnce() -> Result<T>) -> PyResult<T> {
    let Ok(outcome) = panic::catch_unwind(AssertUnwindSafe(work)) else {
        let cause = PANIC.lock().unwrap_or_else(PoisonError::into_inner).take().unwrap_or_default();
        return Err(InternalError::new_err(format!("please report this fault in quasilife: {cause}")));
    };
    outcome.map_err(|error| match system_failure(&error) {
        Some(kind) => io::Error::new(kind, error.to_string()).into(),
        None if matches!(error, Error::Gpu(_)) => PyRuntimeError::new_err(error.to_string()),
        None => PyValueError::new_err(error.to_string()),
    })
}

fn system_failure(error: &Error) -> Option<io::ErrorKind> {
    match error {
        Error::Io(cause) => Some(cause.kind()),
        Error::File { cause, .. } => system_failure(cause),
        _ => None,
    }
}

/// What long work shares with the thread that waits for it.
#[derive(Clone, Default)]
pub struct Job {
    pub options: RunOptions,
    done: Arc<AtomicU64>,
}

impl Job {
    pub fn advance(&self, steps: u64) {
        self.done.fetch_add(steps, Ordering::Relaxed);
    }

    /// Its options, with at most so many threads.
    pub fn on(&self, threads: Option<&str>) -> Result<RunOptions> {
        let mut options = self.options.clone();
        options.threads = match optional_count("threads", threads)? {
            None => 0,
            Some(threads @ 1..=1024) => threads as usize,
            Some(_) => return Err(Error::Invalid("threads: give from 1 to 1024".into())),
        };
        Ok(options)
    }
}

/// A Python function that is told, every tick, how far a job has come.
pub type Watch<'py> = Option<Bound<'py, PyAny>>;

/// Does work on a thread of its own, while this one runs signal handlers and `watch`. If either raises an exception, the work
/// is interrupted. One that is slow to notice is left to end by itself, so it must change nothing outside the process.
pub fn long<T: Send + 'static>(
    py: Python<'_>,
    watch: Watch<'_>,
    work: impl FnOnce(&Job) -> Result<T> + Send + 'static,
) -> PyResult<T> {
    supervise(py, watch, GRACE, work)
}

/// Does work that writes files, as [`long`] does. It is waited for, so that it can save or clean up. A second exception ends the wait.
pub fn long_writing<T: Send + 'static>(
    py: Python<'_>,
    watch: Watch<'_>,
    work: impl FnOnce(&Job) -> Result<T> + Send + 'static,
) -> PyResult<T> {
    supervise(py, watch, Duration::MAX, work)
}

fn supervise<T: Send + 'static>(
    py: Python<'_>,
    watch: Watch<'_>,
    patience: Duration,
    work: impl FnOnce(&Job) -> Result<T> + Send + 'static,
) -> PyResult<T> {
    let (job, (reply, mut replies)) = (Job::default(), mpsc::channel());
    let shared = job.clone();
    thread::Builder::new().stack_size(STACK_BYTES).spawn(move || drop(reply.send(guarded(|| work(&shared)))))?;
    let mut raised: Option<(PyErr, Instant)> = None;
    loop {
        if let Some((exception, _)) = raised.take_if(|(_, since)| since.elapsed() > patience) {
            return Err(exception);
        }
        let replies = &mut replies;
        match py.detach(move || replies.recv_timeout(TICK)) {
            Ok(outcome) => return raised.map_or(outcome, |(exception, _)| Err(exception)),
            Err(RecvTimeoutError::Disconnected) => {
                return Err(InternalError::new_err("a thread ended without a result"));
            }
            Err(RecvTimeoutError::Timeout) => {}
        }
        let show = |watch: &Bound<'_, PyAny>| watch.call1((job.done.load(Ordering::Relaxed),)).map(drop);
        match py.check_signals().and_then(|()| watch.as_ref().filter(|_| raised.is_none()).map_or(Ok(()), show)) {
            Err(again) if raised.is_some() => return Err(again),
            Err(exception) => {
                job.options.interrupt.raise();
                raised = Some((exception, Instant::now()));
            }
            Ok(()) => {}
        }
    }
}

/// A value as JSON, which is how lists and records cross into Python.
pub fn json(value: &impl serde::Serialize) -> Result<String> {
    Ok(serde_json::to_string(value).map_err(io::Error::from)?)
}

/// Says which argument a failure is about.
pub fn about<T>(name: &str, outcome: Result<T>) -> Result<T> {
    outcome.map_err(
        |error| if system_failure(&error).is_some() { error } else { Error::Invalid(format!("{name}: {error}")) },
    )
}

pub fn parse<T: FromStr<Err = Error>>(name: &str, text: &str) -> Result<T> {
    about(name, text.parse())
}

pub fn optional<T: FromStr<Err = Error>>(name: &str, text: Option<&str>) -> Result<Option<T>> {
    text.map(|text| parse(name, text)).transpose()
}

pub fn count(name: &str, text: &str) -> Result<u64> {
    about(name, Count::parse_u64(text))
}

pub fn optional_count(name: &str, text: Option<&str>) -> Result<Option<u64>> {
    text.map(|text| count(name, text)).transpose()
}

pub fn within(name: &str, text: &str, least: u32, most: u32) -> Result<u32> {
    let value = u32::try_from(count(name, text)?).ok().filter(|value| (least..=most).contains(value));
    value.ok_or_else(|| Error::Invalid(format!("{name}: give from {least} to {most}")))
}
