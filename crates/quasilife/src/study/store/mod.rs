//! A file that keeps records: an SQLite database with one tally for each setting.
//!
//! A tally and its ranges change in one transaction, so whenever a run is killed the store says exactly which soups it
//! holds. It uses SQLite's rollback journal, with which a store at rest is one file that can be copied or write-protected.

mod checksum;
mod failure;
mod merge;
mod tables;
#[cfg(test)]
mod tests;

use std::fs::{File, TryLockError};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::{Connection, ErrorCode, OpenFlags, Transaction, TransactionBehavior};

use super::ranges::Ranges;
use super::{Record, Setting};
use crate::error::invalid;
use crate::{Error, Result};
pub(super) use failure::is_busy;
use failure::{Outcome, busy, no_locks, not_a_store};

/// SQLite's `application_id` and `user_version`.
const APPLICATION: i32 = i32::from_be_bytes(*b"QLif");
const VERSION: i32 = 2;
/// A store of this version has no checksums. It is read as it is, and upgraded when it is first added to.
const FIRST_VERSION: i32 = 1;

/// How long to wait for another program's transaction.
const PATIENCE: Duration = Duration::from_secs(10);

/// A store that is open for writing. While it is, others may read the file but not write to it.
///
/// ```
/// use quasilife::{RunOptions, Store, Study};
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("study.db");
/// let settings = ["s1_kite-dart_100_0.35_1".parse()?];
/// let mut store = Store::open(&path)?;
/// Study::new(&settings, 0..300).with_store(&mut store).run(&RunOptions::default(), |_| Ok(()))?;
/// assert_eq!(store.missing(&settings[0], 0..1000)?[0], 300..1000);
/// assert_eq!(Store::read(&path)?[0].tally().soups(), 300);
/// # Ok::<(), quasilife::Error>(())
/// ```
#[derive(Debug)]
pub struct Store {
    database: Database,
    _claim: Claim,
}

impl Store {
    /// Opens a store, or makes one if the file is missing or empty.
    pub fn open(path: impl AsRef<Path>) -> Result<Store> {
        let path = path.as_ref();
        let claim = Claim::new(path).map_err(|error| error.in_file(path))?;
        let database = Database::open(path, OpenFlags::SQLITE_OPEN_CREATE)?;
        database.write(|store| match database.is_blank(store)? {
            true => {
                store.pragma_update(None, "application_id", APPLICATION)?;
                store.pragma_update(None, "user_version", FIRST_VERSION)?;
                store.execute_batch(include_str!("schema.sql"))?;
                upgrade(store)
            }
            // A write now shows whether there can be any later.
            false => Ok(store.execute("DELETE FROM settings WHERE 0", []).map(drop)?),
        })?;
        Ok(Store { database, _claim: claim })
    }

    /// All that a store holds, in an order that does not depend on how it got there.
    pub fn read(path: impl AsRef<Path>) -> Result<Vec<Record>> {
        Database::inspect(path.as_ref(), |store| {
            tables::settings(store)?.iter().map(|setting| tables::record(store, setting)).collect()
        })
    }

    /// What it holds of a setting, which may be nothing.
    pub fn record(&self, setting: &Setting) -> Result<Record> {
        self.database.read(|store| tables::record(store, setting))
    }

    /// Those of some soups that it does not hold, in order.
    pub fn missing(&self, setting: &Setting, soups: Range<u64>) -> Result<Vec<Range<u64>>> {
        let held = self.database.read(|store| tables::checked_ranges(store, setting))?;
        Ok(Ranges::from(soups).without(&held).iter().collect())
    }

    /// Adds records as [`Record::add`] does, and commits them: all, or on failure none.
    pub fn add<'a>(&mut self, records: impl IntoIterator<Item = &'a Record>) -> Result<()> {
        self.database.write(|store| {
            records.into_iter().try_for_each(|record| upgrade(store).and_then(|()| tables::add(store, record)))
        })
    }
}

fn version(store: &Connection) -> Outcome<i32> {
    Ok(store.pragma_query_value(None, "user_version", |row| row.get(0))?)
}

/// Brings a store to the present version, within the caller's transaction.
fn upgrade(store: &Connection) -> Outcome<()> {
    if version(store)? == FIRST_VERSION {
        store.execute_batch(include_str!("upgrade-to-2.sql"))?;
        store.pragma_update(None, "user_version", VERSION)?;
        tables::seal_all(store)?;
    }
    Ok(())
}

/// A connection whose failures name its file.
#[derive(Debug)]
struct Database {
    path: PathBuf,
    connection: Connection,
}

impl Database {
    /// Even a reader asks to write, so that SQLite can undo a commit that a crash cut short. It does without if it must.
    fn open(path: &Path, flags: OpenFlags) -> Result<Database> {
        let connect = || -> Outcome<_> {
            // To SQLite, some relative paths are not files.
            let absolute = std::path::absolute(path)?;
            let connection = Connection::open_with_flags(absolute, flags | OpenFlags::SQLITE_OPEN_READ_WRITE)?;
            connection.busy_timeout(PATIENCE)?;
            connection.pragma_update(None, "foreign_keys", true)?;
            Ok(connection)
        };
        Ok(Database { path: path.into(), connection: connect().map_err(|failure| failure.0.in_file(path))? })
    }

    /// Reads a store as it is at one moment.
    fn inspect<T>(path: &Path, job: impl FnOnce(&Connection) -> Outcome<T>) -> Result<T> {
        if !path.metadata().map_err(|error| Error::from(error).in_file(path))?.is_file() {
            return Err(not_a_store().in_file(path));
        }
        let database = Database::open(path, OpenFlags::empty())?;
        database.read(|store| match database.is_blank(store)? {
            true => Err(invalid!("this is an empty file, not a quasilife store").into()),
            false => job(store),
        })
    }

    /// Whether the file is empty. Otherwise it must be a store that this version can read.
    fn is_blank(&self, store: &Connection) -> Outcome<bool> {
        let number = |name| store.pragma_query_value(None, name, |row| row.get::<_, i32>(0));
        match (number("application_id")?, number("user_version")?) {
            (APPLICATION, FIRST_VERSION..=VERSION) => Ok(false),
            (APPLICATION, version) if version > VERSION => Err(Error::Unsupported(format!(
                "this store has version {version}, and needs a newer quasilife: this one reads up to {VERSION}"
            ))
            .into()),
            _ if self.path.metadata()?.len() == 0 => Ok(true),
            _ => Err(not_a_store().into()),
        }
    }

    fn read<T>(&self, job: impl FnOnce(&Connection) -> Outcome<T>) -> Result<T> {
        self.transact(TransactionBehavior::Deferred, job)
    }

    fn write<T>(&self, job: impl FnOnce(&Connection) -> Outcome<T>) -> Result<T> {
        self.transact(TransactionBehavior::Immediate, job)
    }

    fn transact<T>(&self, kind: TransactionBehavior, job: impl FnOnce(&Connection) -> Outcome<T>) -> Result<T> {
        let run = || -> Outcome<T> {
            let transaction = Transaction::new_unchecked(&self.connection, kind)?;
            let result = job(&transaction)?;
            transaction.commit()?;
            Ok(result)
        };
        // A failure in another file has its name already, and an interrupt needs none.
        run().map_err(|failure| match failure.0 {
            own @ (Error::File { .. } | Error::Interrupted) => own,
            error if is_busy(&error) && lacks_locks(&self.path) => no_locks().in_file(&self.path),
            error => error.in_file(&self.path),
        })
    }
}

/// Whether the file system of a store refuses locks. SQLite reports some such refusals as a busy store, so this tries to lock
/// a new file beside it, which no other program can be using.
fn lacks_locks(store: &Path) -> bool {
    let refusal = || {
        let folder = store.canonicalize().ok()?.parent()?.to_owned();
        let file = tempfile::Builder::new().prefix(".quasilife-").tempfile_in(folder).ok()?;
        let connection = Connection::open(file.path()).ok()?;
        connection.busy_timeout(Duration::ZERO).ok()?;
        connection.execute_batch("BEGIN IMMEDIATE").err()?.sqlite_error_code()
    };
    refusal() == Some(ErrorCode::DatabaseBusy)
}

/// The right to write to a store: a lock on a file beside it, which ends when the process does. It keeps two runs from
/// doing the same soups. That none is counted twice rests on the transactions alone.
#[derive(Debug)]
struct Claim {
    path: PathBuf,
    _file: File,
}

impl Claim {
    fn new(store: &Path) -> Result<Claim> {
        let store = store.canonicalize().or_else(|_| std::path::absolute(store))?;
        if store.exists() && !store.is_file() {
            return Err(not_a_store());
        }
        store.parent().filter(|folder| folder.is_dir()).ok_or_else(|| invalid!("there is no such folder"))?;
        let mut path = store.into_os_string();
        path.push("-lock");
        let file = File::options().append(true).create(true).open(&path)?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => Err(busy()),
            // Some clusters' file systems have no such locks.
            Ok(()) | Err(TryLockError::Error(_)) => Ok(Claim { path: path.into(), _file: file }),
        }
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        // One that is left behind does no harm.
        let _ = std::fs::remove_file(&self.path);
    }
}
