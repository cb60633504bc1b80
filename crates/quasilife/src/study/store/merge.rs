//! Joining stores. All their ranges are read first, to choose the tallies that count; those are then copied one by one.

use std::collections::BTreeMap;
use std::path::Path;

use rusqlite::Connection;

use super::failure::{Outcome, is_busy};
use super::{Database, Store, tables, upgrade};
use crate::error::{invalid, printable_path};
use crate::paths::is_same_file;
use crate::study::Setting;
use crate::study::ranges::Ranges;
use crate::{Interrupt, Paths, Result};

/// The soups of one setting in one store.
struct Holding<'a> {
    store: &'a Path,
    setting: Setting,
    ranges: Ranges,
}

fn holdings<'a>(path: &'a Path, store: &Connection) -> Outcome<Vec<Holding<'a>>> {
    let holding = |setting| Ok(Holding { store: path, ranges: tables::checked_ranges(store, &setting)?, setting });
    tables::settings(store)?.into_iter().map(holding).collect()
}

impl Store {
    /// Adds the tallies of some stores to another, which is made if it is missing. A tally whose soups are all among those
    /// of one other is dropped, and the result has a line that says so. Any other overlap is refused.
    ///
    /// The inputs are never changed, and on failure neither is the output.
    pub fn merge(inputs: &[impl AsRef<Path>], output: impl AsRef<Path>) -> Result<Vec<String>> {
        Store::merge_unless(inputs, output, &Interrupt::default())
    }

    /// The same, unless an interrupt is raised, which counts as a failure.
    pub fn merge_unless(
        inputs: &[impl AsRef<Path>],
        output: impl AsRef<Path>,
        interrupt: &Interrupt,
    ) -> Result<Vec<String>> {
        let (output, mut offered) = (output.as_ref(), Vec::new());
        for input in inputs.iter().map(AsRef::as_ref) {
            interrupt.check()?;
            offered.extend(Database::inspect(input, |store| holdings(input, store))?);
            if is_same_file(input, output) {
                let advice = "to add the others to it, name it only as the output";
                return Err(invalid!("an input is never changed, so it cannot be the output; {advice}").in_file(output));
            }
        }
        let mut paths = Paths::default();
        inputs.iter().for_each(|input| paths.reads("an input", input));
        paths.writes_store(output)?;
        let is_new = output.symlink_metadata().is_err();
        let (notes, _claim) = match Store::open(output) {
            Ok(store) => (store.take_in(offered, interrupt), Some(store)),
            Err(error) if is_busy(&error) => return Err(error),
            Err(error) => (Err(error), None),
        };
        if is_new && notes.is_err() {
            // The first failure is the one to report.
            let _ = std::fs::remove_file(output);
        }
        notes
    }

    fn take_in(&self, offered: Vec<Holding>, interrupt: &Interrupt) -> Result<Vec<String>> {
        let own = self.database.read(|store| holdings(&self.database.path, store))?;
        let mut by_setting: BTreeMap<String, Vec<&Holding>> = BTreeMap::new();
        for holding in own.iter().chain(&offered) {
            by_setting.entry(holding.setting.to_string()).or_default().push(holding);
        }
        let (mut chosen, mut notes) = (Vec::new(), Vec::new());
        for rivals in by_setting.into_values() {
            chosen.push(choose(rivals, &mut notes)?);
        }
        self.database.write(|store| {
            upgrade(store)?;
            for kept in &chosen {
                let is_own = |holding: &Holding| holding.store == self.database.path;
                if !kept.iter().any(|holding| is_own(holding)) {
                    tables::forget(store, &kept[0].setting)?;
                }
                for holding in kept.iter().filter(|holding| !is_own(holding)) {
                    interrupt.check()?;
                    let record = Database::inspect(holding.store, |input| tables::record(input, &holding.setting))?;
                    if record.ranges != holding.ranges {
                        return Err(invalid!("it grew during the merge; try again").in_file(holding.store).into());
                    }
                    tables::add(store, &record)?;
                }
            }
            Ok(notes)
        })
    }
}

/// Those of one setting's tallies that no other contains. They must share no soup.
fn choose<'a>(mut rivals: Vec<&'a Holding<'a>>, notes: &mut Vec<String>) -> Result<Vec<&'a Holding<'a>>> {
    rivals.sort_by_key(|holding| std::cmp::Reverse(holding.ranges.count()));
    let mut kept: Vec<&Holding> = Vec::new();
    for holding in rivals {
        let Holding { store, setting, ranges } = holding;
        let store = printable_path(store);
        match kept.iter().find(|larger| !ranges.intersection(&larger.ranges).is_empty()) {
            None => kept.push(holding),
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
