//! The thread that watches the clock and makes the commits, so that neither waits for a slow batch, nor a batch for the disk.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::Record;
use crate::{Interrupt, Result, Setting};

/// The time between commits: about the most work that a crash can lose.
const COMMIT_EVERY: Duration = Duration::from_secs(3);
/// The first comes sooner, so that a store which cannot be written is found out at once.
const FIRST_COMMIT: Duration = Duration::from_millis(250);
/// How often the clock and the caller's interrupt are looked at.
const TICK: Duration = Duration::from_millis(20);

/// What a study needs of a store, so that a build without SQLite has studies too. The methods are those of `Store`.
pub(super) trait RecordStorage: Send {
    fn record(&self, setting: &Setting) -> Result<Record>;
    fn missing(&self, setting: &Setting, soups: Range<u64>) -> Result<Vec<Range<u64>>>;
    fn add(&mut self, records: &BTreeMap<usize, Record>) -> Result<()>;
}

/// What has been run and not yet stored, by index of setting.
#[derive(Default)]
pub(super) struct UnsavedRecords(Mutex<BTreeMap<usize, Record>>);

impl UnsavedRecords {
    pub fn lock(&self) -> MutexGuard<'_, BTreeMap<usize, Record>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn take(&self) -> BTreeMap<usize, Record> {
        std::mem::take(&mut self.lock())
    }
}

pub(super) struct Supervisor<'a> {
    pub unsaved: &'a UnsavedRecords,
    pub time_limit: Option<Duration>,
    /// The caller's.
    pub asked: &'a Interrupt,
    /// The one that stops the soups.
    pub stop: &'a Interrupt,
}

impl Supervisor<'_> {
    /// Until `end` is disconnected. If a commit fails, it stops the soups.
    pub fn watch(&self, mut store: Option<&mut (dyn RecordStorage + 'static)>, end: &Receiver<()>) -> Result<()> {
        let (start, mut next_commit) = (Instant::now(), FIRST_COMMIT);
        loop {
            if self.asked.is_raised() || self.time_limit.is_some_and(|limit| start.elapsed() >= limit) {
                self.stop.raise();
            }
            if end.recv_timeout(TICK) != Err(RecvTimeoutError::Timeout) {
                return Ok(());
            }
            if let Some(store) = &mut store
                && start.elapsed() >= next_commit
                && !self.unsaved.lock().is_empty()
            {
                self.commit(*store).inspect_err(|_| self.stop.raise())?;
                next_commit = start.elapsed() + COMMIT_EVERY;
            }
        }
    }

    /// Someone's long query must not end a night's run, so records that find the store busy wait for the next commit.
    fn commit(&self, store: &mut dyn RecordStorage) -> Result<()> {
        let records = self.unsaved.take();
        let added = store.add(&records);
        if !added.as_ref().is_err_and(|error| error.is_busy()) {
            return added;
        }
        let mut unsaved = self.unsaved.lock();
        for (index, record) in records {
            unsaved.entry(index).or_insert_with(|| Record::new(record.setting.clone())).add(&record)?;
        }
        Ok(())
    }
}
