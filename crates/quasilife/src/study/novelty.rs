//! What soups have found that the catalogue lacks, and how it gets there.

use std::cmp::Reverse;

use super::{Record, Tally, soup_id};
use crate::error::invalid;
use crate::{Catalogue, Engine, Error, Neighbourhood, Object, Result, Rule, RunOptions, Setting, Soup, TilingKind};

/// A still life goes into the catalogue when soups have made its class this often.
const COMMON: u64 = 1000;

/// One class of objects in the ash of some soups.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Novelty {
    /// The name of its kind of tiling.
    pub tiling: &'static str,
    /// Its commonest form in the plainest setting that made it: open and without symmetry, if there is one such.
    pub object: Object,
    /// How many there were, in all its forms and in all settings.
    pub count: u64,
    /// The id of the first soup of that setting that holds that form.
    pub soup: String,
}

impl Novelty {
    /// Runs its soup and its word with the reference engine. Both must give its object.
    fn confirm(&self, options: &RunOptions) -> Result<()> {
        let options = RunOptions { engine: Engine::Reference, threads: 1, ..options.clone() };
        let soup: Soup = self.soup.parse()?;
        let finds = soup.settle(soup.setting().limits(), &options)?.inventory(&options)?.finds;
        if !finds.iter().any(|find| find.object == self.object) {
            return Err(invalid!("it is not in the ash of {soup}"));
        }
        if self.object.word().unwrap_or_default().parse::<Object>()? != self.object {
            return Err(invalid!("its pattern word builds another object"));
        }
        Ok(())
    }
}

impl Catalogue {
    /// What a list of [novelties](Self::novelties) leaves unsaid, if anything: that it speaks for only some of the soups.
    pub fn coverage_note<'a>(&self, results: impl IntoIterator<Item = (&'a Setting, &'a Tally)>) -> Option<String> {
        let (mut checked, mut all, mut at_edge) = (0, 0, 0);
        let mut has_other_tilings = false;
        for (setting, tally) in results {
            all += tally.soups;
            let is_catalogued = setting.tiling.kind().is_catalogued;
            has_other_tilings |= !is_catalogued;
            if is_catalogued && setting.rule == Rule::default() && setting.neighbourhood == Neighbourhood::Vertex {
                checked += tally.settled();
                at_edge += tally.edge.map_or(0, |edge| edge.count);
            }
        }
        let mut covered = String::from("settled soups of B3/S23 with vertex neighbours");
        if has_other_tilings {
            let names: Vec<_> = TilingKind::all().filter(|kind| kind.is_catalogued).map(TilingKind::name).collect();
            covered += &format!(" on {}", names.join(", "));
        }
        let mut sentences = Vec::new();
        if checked == 0 {
            sentences.push(format!("Nothing was checked: the catalogue is only for {covered}, and there are none."));
        } else if checked < all {
            sentences.push(format!("Only {checked} of {all} soups were checked: the {covered}."));
        }
        if at_edge > 0 {
            sentences.push(format!("Objects at an edge, of which there are {at_edge}, were not checked."));
        }
        (!sentences.is_empty()).then(|| sentences.join(" "))
    }

    /// The oscillators and spaceships of some tallies that it [lacks](Self::lacks), by tiling and period.
    pub fn novelties<'a>(&self, results: impl IntoIterator<Item = (&'a Setting, &'a Tally)>) -> Vec<Novelty> {
        let catalogued = results.into_iter().filter(|(setting, _)| setting.tiling.kind().is_catalogued);
        classes(catalogued, |object| self.lacks(object))
    }

    /// Takes in the oscillators, spaceships and common still lifes of some records. What is here already stays, with its
    /// name, and gains a soup if it had none.
    ///
    /// Each is first confirmed by the reference engine. One that fails is left out, and the result has a line that says so.
    ///
    /// ```
    /// use quasilife::{Catalogue, RunOptions, Study};
    /// let (settings, options) = (["s1_kite-dart_1000_0.35_1".parse()?], RunOptions::default());
    /// let mut catalogue = Catalogue::default();
    /// catalogue.absorb(&Study::new(&settings, 0..100).run(&options, |_| Ok(()))?.records, &options)?;
    /// assert!(catalogue.find("kd-p4-14-6")[0].soup().is_some());
    /// # Ok::<(), quasilife::Error>(())
    /// ```
    pub fn absorb(&mut self, records: &[Record], options: &RunOptions) -> Result<Vec<String>> {
        let is_wanted = |object: &Object| match self.entry(object) {
            Some(entry) => entry.soup().is_none() && entry.object() == object,
            None => Catalogue::covers(object),
        };
        let mut classes = classes(records.iter().map(|record| (record.setting(), record.tally())), is_wanted);
        classes.retain(|class| class.object.period() > 1 || class.count >= COMMON || self.knows(&class.object));
        // Each gives the reason why it fails, if it does.
        let faults = crate::threads::map(options.threads, classes.iter().collect(), |class| {
            options.interrupt.check()?;
            match class.confirm(options) {
                Err(Error::Interrupted) => Err(Error::Interrupted),
                confirmed => Ok(confirmed.err()),
            }
        })?;
        let mut notes = Vec::new();
        for (Novelty { object, soup, .. }, fault) in classes.into_iter().zip(faults) {
            match fault {
                None => self.add(&object, Some(soup), None),
                Some(cause) => {
                    notes.push(format!("{} of class {} is left out: {cause}", object.code(), object.class()))
                }
            }
        }
        Ok(notes)
    }
}

/// The wanted forms, joined by class.
fn classes<'a>(
    results: impl IntoIterator<Item = (&'a Setting, &'a Tally)>,
    is_wanted: impl Fn(&Object) -> bool,
) -> Vec<Novelty> {
    let mut forms = Vec::new();
    for (setting, tally) in results {
        let wanted = tally.forms.values().filter(|(object, _)| is_wanted(object));
        forms.extend(wanted.map(|(object, seen)| (&**object, setting, *seen)));
    }
    let class = |object: &'a Object| (object.period(), object.code(), object.class());
    forms.sort_by_key(|&(object, setting, seen)| {
        let plainness = (!setting.symmetry.is_none(), setting.surroundings);
        (setting.tiling.name(), class(object), plainness, Reverse(seen.count), seen.example)
    });
    let classes = forms.chunk_by(|a, b| class(a.0) == class(b.0)).map(|forms| {
        let (object, setting, seen) = forms[0];
        let count = forms.iter().map(|(.., seen)| seen.count).sum();
        Novelty { tiling: setting.tiling.name(), object: object.clone(), count, soup: soup_id(setting, seen.example) }
    });
    classes.collect()
}

#[cfg(test)]
mod tests {
    use rayon::prelude::*;

    use super::*;
    use crate::{Entry, Pattern, Study};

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
            match entry.soup().map(|id| id.parse::<Soup>().unwrap()) {
                Some(soup) => assert!(holds(soup.settle(soup.setting().limits(), &options), entry), "{entry:?}"),
                None => assert!(entry.name().is_some(), "{entry:?}"),
            }
        });
    }

    fn run(word: &str, soups: u64) -> Record {
        Study::new(&[word.parse().unwrap()], 0..soups)
            .run(&RunOptions::default(), |_| Ok(()))
            .unwrap()
            .records
            .remove(0)
    }

    #[test]
    fn a_class_is_counted_over_all_settings_of_life_and_credited_to_the_plainest() {
        let words = ["s1_kite-dart_200_0.35_1_ymirror", "s1_kite-dart_200_0.35_1", "s1_kite-dart_200_0.35_1_rb3s238"];
        let records = words.map(|word| run(word, 200));
        let novelties = Catalogue::default().novelties(records.iter().map(|own| (own.setting(), own.tally())));
        let bats = |record: &Record| -> u64 {
            let forms = record.tally.forms.values().filter(|(object, _)| object.code() == "kd-p4-14-6");
            forms.map(|(_, seen)| seen.count).sum()
        };
        let bat = novelties.iter().find(|novelty| novelty.object.code() == "kd-p4-14-6").unwrap();
        assert!(records.iter().all(|record| bats(record) > 0));
        assert_eq!(bat.count, bats(&records[0]) + bats(&records[1]));
        assert!(bat.soup.starts_with("s1_kite-dart_200_0.35_1_n"), "{}", bat.soup);
        assert!(novelties.iter().all(|novelty| novelty.object.period() > 1));
    }

    #[test]
    fn an_object_that_its_soup_does_not_hold_is_left_out() {
        let (mut record, mut catalogue) = (run("s1_kite-dart_200_0.35_1", 200), Catalogue::default());
        // A soup of no tiles holds nothing.
        record.setting = "s1_kite-dart_200_0_1".parse().unwrap();
        let notes = catalogue.absorb(&[record], &RunOptions::default()).unwrap();
        assert!(notes.len() > 1 && notes.iter().all(|note| note.contains("not in the ash")), "{notes:?}");
        assert!(catalogue.entries().is_empty());
    }
}
