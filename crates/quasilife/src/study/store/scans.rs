//! The parts of scans, as rows. A part's result is text that only the scan understands.

use rusqlite::Connection;
use sha2::{Digest, Sha256};

use super::failure::StoreResult;
use super::{Store, tables, upgrade};
use crate::error::invalid;
use crate::{Result, Tiling};

fn checksum(scan: &str, part: u64, result: &str) -> i64 {
    let hash = Sha256::new().chain_update(scan).chain_update(part.to_le_bytes()).chain_update(result).finalize();
    i64::from_le_bytes(hash[..8].try_into().expect("a hash has 32 bytes"))
}

/// Visits the parts of one scan, or with None of all, each with the word of its scan and its number.
pub fn visit(
    store: &Connection,
    scan: Option<&str>,
    mut visit: impl FnMut(&str, u64, &str) -> StoreResult<()>,
) -> StoreResult<()> {
    if !store.table_exists(None, "scans")? {
        return Ok(());
    }
    let mut find = store.prepare("SELECT scan, part, result, checksum FROM scans WHERE scan = coalesce(?, scan)")?;
    let mut rows = find.query([scan])?;
    while let Some(row) = rows.next()? {
        let (scan, part, result, sum): (String, u64, String, i64) = row.try_into()?;
        if checksum(&scan, part, &result) != sum {
            return Err(invalid!("the store is damaged: part {part} of a scan does not match its checksum").into());
        }
        visit(&scan, part, &result)?;
    }
    Ok(())
}

/// A part that is there already stays, since it has the same result.
pub fn add(store: &Connection, scan: &str, part: u64, result: &str) -> StoreResult<()> {
    let row = (scan, part, result, checksum(scan, part, result));
    store.prepare_cached("INSERT OR IGNORE INTO scans VALUES (?, ?, ?, ?)")?.execute(row)?;
    Ok(())
}

impl Store {
    pub(crate) fn visit_scan_parts(&self, scan: &str, mut take: impl FnMut(u64, &str) -> Result<()>) -> Result<()> {
        self.database.read(|store| visit(store, Some(scan), |_, part, result| Ok(take(part, result)?)))
    }

    pub(crate) fn add_scan_part(&mut self, scan: &str, tiling: &Tiling, part: u64, result: &str) -> Result<()> {
        self.database.write(|store| {
            upgrade(store)?;
            tables::write_tiling(store, tiling)?;
            add(store, scan, part, result)
        })
    }
}
