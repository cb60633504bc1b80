//! Taking what soups have found into a catalogue.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::novelty::{FoundForm, by_class, world_key};
use super::tally::Ranges;
use super::{Record, soup_id};
use crate::error::invalid;
use crate::{Catalogue, Engine, Entry, Error, Object, Result, RunOptions, Setting, Soup, Surroundings};

/// A still life goes into the catalogue when soups have made its class this often.
const COMMON: u64 = 1000;

/// The objects from which rates are taken: those of plain soups, which are open and have no symmetry.
#[derive(Default)]
struct Sample<'a> {
    /// By word.
    forms: FxHashMap<&'a str, u64>,
    /// All of them, by [`world_key`].
    objects: BTreeMap<[&'static str; 3], u64>,
}

impl<'a> Sample<'a> {
    /// No soup counts twice: of two records that share some, only the larger counts.
    fn of(records: impl Iterator<Item = &'a Record>) -> Sample<'a> {
        let is_plain = |setting: &Setting| setting.symmetry.is_none() && setting.surroundings == Surroundings::Open;
        let mut plain: Vec<_> = records.filter(|record| is_plain(&record.setting)).collect();
        plain.sort_by_key(|record| Reverse(record.tally.soups));
        let (mut sample, mut counted) = (Sample::default(), BTreeMap::<_, Ranges>::new());
        for Record { setting, ranges, tally } in plain {
            let counted = counted.entry(setting.to_string()).or_default();
            if !counted.intersection(ranges).is_empty() {
                continue;
            }
            *counted = counted.union(ranges);
            let objects = sample.objects.entry(world_key(setting)).or_default();
            for (object, seen) in tally.forms.sorted() {
                *objects += seen.count;
                *sample.forms.entry(object.word().unwrap_or_default()).or_default() += seen.count;
            }
        }
        sample
    }
}

impl Catalogue {
    /// Takes in the oscillators, spaceships and common still lifes of some records, in any rule, with their variants and rates.
    /// What is here already stays, with its name, and gains a soup if it had none. Of each period on each tiling under each rule
    /// it takes only the `most` commonest classes, and trivial oscillators last.
    ///
    /// Each is first confirmed by the reference engine. One that fails is left out, as are gliders that are no objects and
    /// whatever needs a tiling from a file. The result has a line that says so.
    ///
    /// ```
    /// use quasilife::{Catalogue, RunOptions, Study};
    /// let (settings, options) = (["s1_kite-dart_1000_0.35_1".parse()?], RunOptions::default());
    /// let mut catalogue = Catalogue::default();
    /// catalogue.absorb(&Study::new(&settings, 0..100).run(&options, |_| Ok(()))?.records, usize::MAX, &options)?;
    /// assert!(catalogue.find("kd-p4-14-6")[0].soup().is_some());
    /// # Ok::<(), quasilife::Error>(())
    /// ```
    pub fn absorb(&mut self, records: &[Record], most: usize, options: &RunOptions) -> Result<Vec<String>> {
        let mut notes = what_is_left_out(records);
        let built_in = || records.iter().filter(|record| !record.setting.tiling.is_from_file());
        let sample = Sample::of(built_in());
        let classes = by_class(built_in().map(|record| (&record.setting, &record.tally)), |_| true);
        let wanted = self.wanted(&classes, most);
        let entries = crate::threads::map(options.threads, wanted.clone(), |class| {
            options.interrupt.check()?;
            match self.confirmed_entry(class, &sample, options) {
                Err(Error::Interrupted) => Err(Error::Interrupted),
                entry_or_fault => Ok(entry_or_fault),
            }
        })?;
        for (class, entry) in wanted.into_iter().zip(entries) {
            let object = class[0].object;
            match entry {
                Ok(entry) => self.add(entry),
                Err(_) if object.is_undescribed() => notes.push(format!("{} is too large to describe", object.code())),
                Err(cause) => notes.push(format!("{} of class {} is left out: {cause}", object.code(), object.class())),
            }
        }
        Ok(notes)
    }

    /// The classes that it has, and those that it should gain.
    fn wanted<'a>(&self, classes: &'a [Vec<FoundForm>], most: usize) -> Vec<&'a [FoundForm<'a>]> {
        let count = |class: &[FoundForm]| class.iter().map(|form| form.seen.count).sum::<u64>();
        let group = |class: &Vec<FoundForm>| (world_key(class[0].setting), class[0].object.period());
        let mut wanted = Vec::new();
        for of_one_period in classes.chunk_by(|a, b| group(a) == group(b)) {
            let mut ranked: Vec<_> = of_one_period.iter().map(Vec::as_slice).collect();
            ranked.sort_by_cached_key(|class| (class[0].object.is_trivial(), Reverse(count(class))));
            for (rank, class) in ranked.into_iter().enumerate() {
                let object = class[0].object;
                let is_notable = object.period() > 1 || count(class) >= COMMON;
                if (is_notable && rank < most) || self.entry(object).is_some() {
                    wanted.push(class);
                }
            }
        }
        wanted
    }

    /// The entry for the forms of a class. The reference engine must bear out whatever in it is new.
    fn confirmed_entry(&self, class: &[FoundForm], sample: &Sample, options: &RunOptions) -> Result<Entry> {
        let options = RunOptions { engine: Engine::Reference, threads: 1, ..options.clone() };
        let known = self.entry(class[0].object);
        let mut counts = BTreeMap::new();
        for FoundForm { object, .. } in class {
            let word = object.word().ok_or_else(|| invalid!("it has no pattern word"))?;
            let is_new = known.is_none_or(|entry| entry.variant(word).is_none()) && !counts.contains_key(word);
            if is_new && word.parse::<Object>()? != **object {
                return Err(invalid!("its pattern word builds another object"));
            }
            counts.insert(word, sample.forms.get(word).copied().unwrap_or(0));
        }

        let mut entry = match known {
            Some(entry) if entry.soup().is_some() => entry.clone(),
            _ => {
                let object = known.map_or(class[0].object, Entry::object);
                let form = class.iter().find(|form| form.object == object);
                let soup = form.map(|form| confirmed_soup(form, &options)).transpose()?;
                Entry::built(object.clone(), soup, &options)?
            }
        };
        let objects = sample.objects.get(&world_key(class[0].setting)).copied().unwrap_or(0);
        entry.count(counts.into_iter().map(|(word, count)| (word.to_owned(), count)), objects);
        Ok(entry)
    }
}

/// The id of the first soup of a form, whose ash must hold its object.
fn confirmed_soup(FoundForm { object, setting, seen }: &FoundForm, options: &RunOptions) -> Result<String> {
    let id = soup_id(setting, seen.example);
    let soup: Soup = id.parse()?;
    let finds = soup.start()?.settle(options)?.inventory(options)?.finds;
    if finds.iter().any(|find| find.object == **object) {
        Ok(id)
    } else {
        Err(invalid!("it is not in the ash of {id}"))
    }
}

/// A line for each kind of find that can have no entry.
fn what_is_left_out(records: &[Record]) -> Vec<String> {
    let mut notes = Vec::new();
    for Record { setting, tally, .. } in records {
        if setting.tiling.is_from_file() && !tally.forms.is_empty() {
            notes.push(format!("the objects of {setting} are left out: a catalogue is only for built-in tilings"));
        }
        if !tally.gliders.is_empty() {
            notes.push(format!("the gliders that were taken off {setting} are left out: `report` lists their words"));
        }
    }
    notes
}

#[cfg(test)]
mod tests {
    use rayon::prelude::*;

    use super::*;
    use crate::Pattern;
    use crate::study::novelty::tests::run;

    /// Whether a settled pattern holds an entry's object.
    fn holds(fate: crate::Result<crate::Fate>, entry: &Entry) -> bool {
        let inventory = fate.unwrap().inventory(&RunOptions::default()).unwrap();
        inventory.finds.iter().any(|find| find.object == *entry.object())
    }

    #[test]
    fn every_entry_of_the_catalogue_comes_from_its_soup_and_from_its_word() {
        let options = RunOptions::default();
        Catalogue::shipped().entries().into_par_iter().for_each(|entry| {
            let word = entry.object().word().unwrap();
            let alone = Pattern::from_object(word, None, None, Default::default(), &options).unwrap();
            let limits = crate::Limits::for_start(alone.world(), alone.rule(), 0);
            assert!(holds(alone.settle(limits, &options), entry), "{entry:?}");
            if !entry.object().is_spaceship() {
                assert_eq!(alone.class_graph(&options).unwrap().rotor_class.as_deref(), entry.rotor_class());
            }
            match entry.soup().map(|id| id.parse::<Soup>().unwrap()) {
                Some(soup) => assert!(holds(soup.start().unwrap().settle(&options), entry), "{entry:?}"),
                None => assert!(entry.name().is_some(), "{entry:?}"),
            }
        });
    }

    #[test]
    fn an_object_that_its_soup_does_not_hold_is_left_out() {
        let (mut record, mut catalogue) = (run("s1_kite-dart_200_0.35_1", 200), Catalogue::default());
        // A soup of no tiles holds nothing.
        record.setting = "s1_kite-dart_200_0_1".parse().unwrap();
        let notes = catalogue.absorb(&[record], usize::MAX, &RunOptions::default()).unwrap();
        assert!(notes.len() > 1 && notes.iter().all(|note| note.contains("not in the ash")), "{notes:?}");
        assert!(catalogue.entries().is_empty());
    }

    #[test]
    fn rates_are_of_plain_soups_and_the_same_soups_never_count_twice() {
        let records = ["s1_rhomb_200_0.35_1_rb36s23", "s1_rhomb_200_0.35_1_rb36s23_ymirror"].map(|word| run(word, 100));
        let (mut catalogue, options) = (Catalogue::default(), RunOptions::default());
        assert!(catalogue.absorb(&records, usize::MAX, &options).unwrap().is_empty());
        let once = catalogue.clone();
        catalogue
            .absorb(&[&records[..], &records, &[run("s1_rhomb_200_0.35_1_rb36s23", 10)]].concat(), usize::MAX, &options)
            .unwrap();
        catalogue.absorb(&[run("s1_rhomb_200_0.35_1_rb36s23", 10)], usize::MAX, &options).unwrap();
        assert_eq!(catalogue.entries(), once.entries());

        let plain = || records[0].tally.forms.sorted();
        let all: u64 = plain().map(|(_, seen)| seen.count).sum();
        for (object, seen) in plain().filter(|(object, _)| object.period() > 1) {
            let variants = catalogue.entry(object).unwrap().variants();
            let variant = variants.iter().find(|variant| variant.form == object.form()).unwrap();
            assert_eq!((variant.count, variant.per_million), (seen.count, Some(1e6 * seen.count as f64 / all as f64)));
        }
        assert!(catalogue.entries().iter().all(|entry| entry.rule().to_string() == "B36/S23"));
    }

    #[test]
    fn only_the_commonest_of_each_period_are_taken_on_request() {
        let (records, mut catalogue) = ([run("s1_hat_200_0.35_1", 300)], Catalogue::default());
        catalogue.absorb(&records, 1, &RunOptions::default()).unwrap();
        let summary = crate::Summary::of(&records);
        for entry in catalogue.entries() {
            let is_alike = |row: &&crate::Abundance| row.period == Some(entry.object().period());
            let commonest = summary.settings[0].classes.iter().filter(is_alike).min_by_key(|row| row.trivial).unwrap();
            assert_eq!(entry.variants().iter().map(|variant| variant.count).sum::<u64>(), commonest.count);
        }
        assert!(catalogue.entries().len() > 2);
    }
}
