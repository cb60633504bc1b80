//! What soups have found that the catalogue lacks.

use std::cmp::Reverse;

use super::summary::id;
use super::{Setting, Tally};
use crate::{Catalogue, Object};

/// A still life goes into the catalogue when the soups of one setting have made its class this often.
const COMMON: u64 = 1000;

/// One class of objects in the ash of one setting.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Novelty {
    /// Its commonest form.
    pub object: Object,
    /// How many there were, in all its forms.
    pub count: u64,
    /// The id of the lowest-numbered soup that holds that form.
    pub soup: String,
}

fn classes(setting: &Setting, tally: &Tally, is_wanted: impl Fn(&Object) -> bool) -> Vec<Novelty> {
    let mut forms: Vec<_> = tally.forms.values().filter(|(object, _)| is_wanted(object)).collect();
    forms.sort_by_key(|(object, seen)| (object.period(), object.code(), object.class(), Reverse(seen.count)));
    let classes = forms.chunk_by(|(a, _), (b, _)| (a.code(), a.class()) == (b.code(), b.class()));
    let novelty = |forms: &[&(std::sync::Arc<Object>, super::tally::Sightings)]| Novelty {
        object: Object::clone(&forms[0].0),
        count: forms.iter().map(|(_, seen)| seen.count).sum(),
        soup: id(setting, forms[0].1.example),
    };
    classes.map(novelty).collect()
}

impl Catalogue {
    /// The oscillators and spaceships of a tally that it [lacks](Self::lacks), in order of period.
    pub fn novelties(&self, setting: &Setting, tally: &Tally) -> Vec<Novelty> {
        classes(setting, tally, |object| self.lacks(object))
    }

    /// Takes in a tally's oscillators and spaceships, and its common still lifes. What is here already stays.
    pub fn absorb(&mut self, setting: &Setting, tally: &Tally) {
        for Novelty { object, count, soup } in classes(setting, tally, |_| true) {
            if object.period() > 1 || count >= COMMON || self.entry(&object).is_some() {
                self.add(&object, Some(soup), None);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rayon::prelude::*;

    use super::*;
    use crate::{Entry, Pattern, RunOptions, Soup};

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
}
