//! A tally's checksum: the wrapping sum of a hash of each of its rows.
//!
//! Being a sum, it is brought up to date from just the rows that a commit changes. A row that was damaged beforehand leaves
//! it as wrong as it was, so no commit can hide damage.

use std::num::Wrapping;

use rusqlite::types::ValueRef;
use rusqlite::{Connection, OptionalExtension, Params};
use sha2::{Digest, Sha256};

use super::failure::StoreResult;
use crate::Setting;
use crate::error::invalid;

pub type Checksum = Wrapping<i64>;

/// The sum for the rows that a query gives.
fn of_rows(store: &Connection, query: &str, parameters: impl Params) -> StoreResult<Checksum> {
    let mut statement = store.prepare_cached(query)?;
    let (mut rows, mut sum) = (statement.query(parameters)?, Checksum::default());
    while let Some(row) = rows.next()? {
        let mut hash = Sha256::new();
        // A cached statement learns of columns that an upgrade added only when it runs.
        for column in 0..row.as_ref().column_count() {
            let mut add = |kind: u8, bytes: &[u8]| {
                hash.update([kind]);
                hash.update((bytes.len() as u64).to_le_bytes());
                hash.update(bytes);
            };
            match row.get_ref(column)? {
                ValueRef::Null => add(b'n', &[]),
                ValueRef::Integer(number) => add(b'i', &number.to_le_bytes()),
                ValueRef::Real(number) => add(b'r', &number.to_le_bytes()),
                ValueRef::Text(bytes) | ValueRef::Blob(bytes) => add(b't', bytes),
            }
        }
        sum += i64::from_le_bytes(hash.finalize()[..8].try_into().expect("a hash has 32 bytes"));
    }
    Ok(sum)
}

/// The part for everything but the objects.
pub fn of_figures(store: &Connection, id: i64, setting: &Setting) -> StoreResult<Checksum> {
    // A setting is found through an index, which holds a copy of its word.
    let mut sum = of_rows(store, "SELECT ?, * FROM settings WHERE id = ?", (setting.to_string(), id))?;
    for table in ["ranges", "tallies", "distributions"] {
        sum += of_rows(store, &format!("SELECT * FROM {table} WHERE setting = ?"), [id])?;
    }
    if setting.flight.is_some() {
        sum += of_rows(store, "SELECT * FROM flights WHERE setting = ?", [id])?;
    }
    Ok(sum)
}

/// The part for one form, which is 0 if the tally does not have it.
pub fn of_form(store: &Connection, id: i64, form: &str) -> StoreResult<Checksum> {
    of_rows(store, "SELECT * FROM objects WHERE setting = ? AND form = ?", (id, form))
}

pub fn of_tally(store: &Connection, id: i64, setting: &Setting) -> StoreResult<Checksum> {
    Ok(of_figures(store, id, setting)? + of_rows(store, "SELECT * FROM objects WHERE setting = ?", [id])?)
}

pub fn stored(store: &Connection, id: i64) -> StoreResult<Checksum> {
    let mut find = store.prepare_cached("SELECT checksum FROM checksums WHERE setting = ?")?;
    Ok(Wrapping(find.query_row([id], |row| row.get(0)).optional()?.unwrap_or(0)))
}

pub fn store(store: &Connection, id: i64, checksum: Checksum) -> StoreResult<()> {
    store.prepare_cached("REPLACE INTO checksums VALUES (?, ?)")?.execute((id, checksum.0))?;
    Ok(())
}

/// Fails if a tally is not as it was written.
pub fn check(store: &Connection, id: i64, setting: &Setting) -> StoreResult<()> {
    if super::version(store)? > super::FIRST_VERSION && of_tally(store, id, setting)? != stored(store, id)? {
        return Err(invalid!(
            "the store is damaged: the tally of {setting} does not match its checksum; go back to a copy, or run those \
             soups again in a new store"
        )
        .into());
    }
    Ok(())
}
