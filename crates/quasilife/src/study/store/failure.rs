//! SQLite's failures in the user's words. They pass through a type of their own, so that ours need not name SQLite's.

use std::io;

use rusqlite::{ErrorCode, ffi};

use crate::Error;
use crate::error::{invalid, printable};

const LOCK_FAILURES: [i32; 4] =
    [ffi::SQLITE_IOERR_LOCK, ffi::SQLITE_IOERR_RDLOCK, ffi::SQLITE_IOERR_UNLOCK, ffi::SQLITE_IOERR_CHECKRESERVEDLOCK];

pub type StoreResult<T> = Result<T, StoreFailure>;

#[derive(derive_more::From)]
#[from(Error, io::Error)]
pub struct StoreFailure(pub Error);

pub fn busy() -> Error {
    io::Error::new(io::ErrorKind::ResourceBusy, "the store is busy: another program is using it").into()
}

pub fn no_locks() -> Error {
    let message = "this file system has no file locks, which a store needs; keep the store on a local disk, and copy it \
                   when the run has ended";
    io::Error::new(io::ErrorKind::Unsupported, message).into()
}

pub fn not_a_store() -> Error {
    invalid!("this is not a quasilife store")
}

impl From<rusqlite::Error> for StoreFailure {
    fn from(error: rusqlite::Error) -> StoreFailure {
        use io::ErrorKind::{Other, PermissionDenied, StorageFull};
        let refusal = |kind, cause: &str| io::Error::new(kind, format!("{cause}; what was stored is safe")).into();
        let is_of_locks = error.sqlite_error().is_some_and(|error| LOCK_FAILURES.contains(&error.extended_code.get()));
        StoreFailure(match error.sqlite_error_code() {
            _ if is_of_locks => no_locks(),
            Some(ErrorCode::DatabaseBusy) => busy(),
            Some(ErrorCode::NotADatabase) => not_a_store(),
            Some(ErrorCode::DiskFull) => refusal(StorageFull, "the disk is full"),
            Some(ErrorCode::SystemIoFailure) => refusal(Other, "the disk failed, or has no room for the store to grow"),
            Some(ErrorCode::ReadOnly) => refusal(PermissionDenied, "the store or its folder is read-only"),
            Some(ErrorCode::CannotOpen) => refusal(Other, "the store or its journal cannot be opened"),
            _ => invalid!("the store is damaged: {}", printable(&error.to_string())),
        })
    }
}
