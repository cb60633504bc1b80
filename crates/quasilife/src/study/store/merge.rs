//! Joining stores. All their ranges are read first, to choose the tallies that count; those are then copied one by one.

use std::collections::BTreeMap;
use std::path::Path;

use rusqlite::Connection;

use super::failure::StoreResult;
use super::{Database, Store, scans, tables, upgrade};
use crate::error::{invalid, printable_path};
use crate::files::is_same_file;
use crate::study::tally::Ranges;
use crate::{Interrupt, Paths, Result, Setting};

/// The soups of one setting in one store.
struct StoredSoups<'a> {
    store: &'a Path,
    setting: Setting,
    ranges: Ranges,
}

fn stored_soups<'a>(path: &'a Path, store: &Connection) -> StoreResult<Vec<StoredSoups<'a>>> {
    let stored = |setting| Ok(StoredSoups { store: path, ranges: tables::checked_ranges(store, &setting)?, setting });
    tables::settings(store)?.into_iter().map(stored).collect()
}

impl Store {
    /// Adds the tallies of some stores to another, which is made if it is missing. A tally whose soups are all among those
    /// of one other is dropped, and the result has a line that says so. Any other overlap is refused. The parts of scans are
    /// joined too.
    ///
    /// The inputs are never changed, and on failure or an interrupt neither is the output.
    pub fn merge(inputs: &[impl AsRef<Path>], output: impl AsRef<Path>, interrupt: &Interrupt) -> Result<Vec<String>> {
        let (output, mut offered) = (output.as_ref(), Vec::new());
        for input in inputs.iter().map(AsRef::as_ref) {
            interrupt.check()?;
            offered.extend(Database::inspect(input, |store| stored_soups(input, store))?);
            if is_same_file(input, output) {
                let advice = "to add the others to it, name it only as the output";
                return Err(invalid!("an input is never changed, so it cannot be the output; {advice}").in_file(output));
            }
        }
        let mut paths = Paths::default();
        inputs.iter().for_each(|input| paths.reads("an input", input));
        paths.writes_store(output)?;
        let is_new = output.symlink_metadata().is_err();
        let (notes, _lock) = match Store::open(output) {
            Ok(store) => (store.take_in(inputs, offered, interrupt), Some(store)),
            Err(error) if error.is_busy() => return Err(error),
            Err(error) => (Err(error), None),
        };
        if is_new && notes.is_err() {
            // The first failure is the one to report.
            let _ = std::fs::remove_file(output);
        }
        notes
    }

    fn take_in(
        &self,
        inputs: &[impl AsRef<Path>],
        offered: Vec<StoredSoups>,
        interrupt: &Interrupt,
    ) -> Result<Vec<String>> {
        let own = self.database.read(|store| stored_soups(&self.database.path, store))?;
        let mut by_setting: BTreeMap<String, Vec<&StoredSoups>> = BTreeMap::new();
        for stored in own.iter().chain(&offered) {
            by_setting.entry(stored.setting.to_string()).or_default().push(stored);
        }
        let (mut chosen, mut notes) = (Vec::new(), Vec::new());
        for tallies in by_setting.into_values() {
            chosen.push(choose(tallies, &mut notes)?);
        }
        self.database.write(|store| {
            upgrade(store)?;
            for kept in &chosen {
                let is_own = |stored: &StoredSoups| stored.store == self.database.path;
                if !kept.iter().any(|stored| is_own(stored)) {
                    tables::forget(store, &kept[0].setting)?;
                }
                for stored in kept.iter().filter(|stored| !is_own(stored)) {
                    interrupt.check()?;
                    let record = Database::inspect(stored.store, |input| tables::record(input, &stored.setting))?;
                    if record.ranges != stored.ranges {
                        return Err(invalid!("it grew during the merge; try again").in_file(stored.store).into());
                    }
                    tables::add(store, &record)?;
                }
            }
            for input in inputs {
                let copy = |scan: &str, part, result: &str| scans::add(store, scan, part, result);
                Database::inspect(input.as_ref(), |input| scans::visit(input, None, copy))?;
                for tiling in Store::own_tilings(input.as_ref())? {
                    tables::write_tiling(store, &tiling)?;
                }
            }
            Ok(notes)
        })
    }
}

/// Keeps each of one setting's tallies that no other contains. They must share no soup.
fn choose<'a>(mut tallies: Vec<&'a StoredSoups<'a>>, notes: &mut Vec<String>) -> Result<Vec<&'a StoredSoups<'a>>> {
    tallies.sort_by_key(|stored| std::cmp::Reverse(stored.ranges.count()));
    let mut kept: Vec<&StoredSoups> = Vec::new();
    for stored in tallies {
        let StoredSoups { store, setting, ranges } = stored;
        let store = printable_path(store);
        match kept.iter().find(|larger| !ranges.intersection(&larger.ranges).is_empty()) {
            None => kept.push(stored),
            Some(larger) if ranges.is_within(&larger.ranges) => {
                let other = printable_path(larger.store);
                notes.push(format!("{store}: soups {ranges} of {setting} are also in {other}, and count once"));
            }
            Some(larger) => {
                let (other, both) = (printable_path(larger.store), ranges.union(&larger.ranges));
                let (first, end) = (both.as_slice()[0].start, both.iter().last().map_or(0, |range| range.end));
                return Err(invalid!(
                    "soups {} of {setting} would be counted twice: {other} holds {}, and {store} holds {ranges}. A tally \
                     cannot be divided, so leave one of the two out, or first extend {other} to hold both, by running \
                     its soup command with --first {first} --soups {}",
                    ranges.intersection(&larger.ranges),
                    larger.ranges,
                    end - first,
                ));
            }
        }
    }
    Ok(kept)
}
