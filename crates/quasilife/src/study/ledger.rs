//! Gathering a study's records. A thread of its own commits them, so that no commit waits for a slow batch, nor a batch for the disk.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::Record;
use crate::{Interrupt, Result, Setting};

/// The time between commits: about the most work that a crash can lose.
const COMMIT_EVERY: Duration = Duration::from_secs(3);
/// The first comes sooner, so that a store which cannot be written is found out at once.
const FIRST_COMMIT: Duration = Duration::from_millis(250);

/// What a study needs of a store, so that a build without SQLite has studies too. The methods are those of `Store`.
pub(super) trait RecordStorage: Send {
    fn record(&self, setting: &Setting) -> Result<Record>;
    fn missing(&self, setting: &Setting, soups: Range<u64>) -> Result<Vec<Range<u64>>>;
    fn add(&mut self, records: &BTreeMap<usize, Record>) -> Result<()>;
}

/// Where the records of a study are [gathered](crate::Study::gather), in any order.
pub struct Ledger<'a> {
    settings: &'a [Setting],
    /// By index of setting, what is not yet stored.
    unsaved: Mutex<BTreeMap<usize, Record>>,
    /// It is raised when a commit has failed.
    failed: Interrupt,
}

impl Ledger<'_> {
    /// Takes in some soups of the setting that has an index. It fails once a commit has.
    ///
    /// # Panics
    /// If the study has no setting of that index.
    pub fn add(&self, setting: usize, record: &Record) -> Result<()> {
        self.update(setting, |own| own.add(record))?
    }

    pub(super) fn update<T>(&self, setting: usize, change: impl FnOnce(&mut Record) -> T) -> Result<T> {
        self.failed.check()?;
        Ok(change(self.unsaved().entry(setting).or_insert_with(|| Record::new(self.settings[setting].clone()))))
    }

    fn unsaved(&self) -> MutexGuard<'_, BTreeMap<usize, Record>> {
        self.unsaved.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Calls `fill`, and stores all that it adds. Gives each setting's whole record, and what `fill` gave.
    pub(super) fn keep<T>(
        settings: &[Setting],
        mut store: Option<&mut (dyn RecordStorage + 'static)>,
        fill: impl FnOnce(&Ledger) -> T,
    ) -> Result<(Vec<Record>, T)> {
        let ledger = &Ledger { settings, unsaved: Mutex::default(), failed: Interrupt::default() };
        let (filled, committed) = std::thread::scope(|scope| {
            let (filling, end) = mpsc::channel();
            let commit = move |store| ledger.commit_until(&end, store).inspect_err(|_| ledger.failed.raise());
            let committer = store.as_deref_mut().map(|store| scope.spawn(move || commit(store)));
            let filled = fill(ledger);
            drop(filling);
            (filled, committer.map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))))
        });
        committed.transpose()?;
        let mut unsaved = ledger.unsaved();
        if let Some(store) = &mut store {
            store.add(&unsaved)?;
        }
        let record = |(index, setting): (usize, &Setting)| match &store {
            Some(store) => store.record(setting),
            None => Ok(unsaved.remove(&index).unwrap_or_else(|| Record::new(setting.clone()))),
        };
        Ok((settings.iter().enumerate().map(record).collect::<Result<_>>()?, filled))
    }

    /// Commits now and then, until `end` is disconnected.
    fn commit_until(&self, end: &Receiver<()>, store: &mut dyn RecordStorage) -> Result<()> {
        let mut pause = FIRST_COMMIT;
        while end.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
            let records = std::mem::take(&mut *self.unsaved());
            pause = if records.is_empty() { FIRST_COMMIT } else { COMMIT_EVERY };
            match if records.is_empty() { Ok(()) } else { store.add(&records) } {
                // Someone's long query must not end a night's run, so these wait for the next commit.
                Err(error) if error.is_busy() => records.iter().try_for_each(|(&index, own)| self.add(index, own))?,
                added => added?,
            }
        }
        Ok(())
    }
}
