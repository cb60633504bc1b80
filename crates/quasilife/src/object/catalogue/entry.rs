//! One class of a catalogue, with its variants.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use crate::error::invalid;
use crate::object::word::{Word, tiling_and_ending};
use crate::{Neighbourhood, Object, Pattern, Point, Result, Rule, RunOptions};

/// One class of a catalogue, on one kind of tiling and under one rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub(super) object: Object,
    pub(super) tiling: &'static str,
    pub(super) rule: Rule,
    pub(super) neighbourhood: Neighbourhood,
    pub(super) name: Option<String>,
    pub(super) soup: Option<String>,
    /// Whatever its owner has written beside it. It is only kept.
    pub(super) notes: Option<String>,
    /// The title and the cell of each column that its owner has added to the file. They too are only kept.
    pub(super) own_cells: Vec<(String, String)>,
    pub(super) rotor_class: Option<String>,
    /// Entries that came into the catalogue later have higher ones, and never take a code or a class from an earlier entry.
    pub(super) edition: u32,
    /// The word of each known form, its own included, and how many of the `sample` had that form.
    pub(super) counts: BTreeMap<String, u64>,
    /// How many objects of all classes were counted. It is 0 if the rates are unknown.
    pub(super) sample: u64,
}

/// One form of an [`Entry`]'s class.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Variant {
    /// See [`Object::form`].
    pub form: String,
    /// See [`Object::word`].
    pub pattern: String,
    /// How many were counted in one sample of plain soups, which are open and have no symmetry. It is 0 for a form that only
    /// other soups have left.
    pub count: u64,
    /// How many were counted for each million objects of plain soups. None if no such soups were counted.
    pub per_million: Option<f64>,
}

impl Entry {
    /// With no name, soup or counts, and without its rotor.
    pub(super) fn new(object: Object) -> Result<Entry> {
        let word = object.word().ok_or_else(|| invalid!("{} has no pattern word", object.code()))?;
        let Word { world, rule, .. } = word.parse()?;
        Ok(Entry {
            tiling: world.tiling().name(),
            rule,
            neighbourhood: world.neighbourhood(),
            name: None,
            soup: None,
            notes: None,
            own_cells: Vec::new(),
            rotor_class: None,
            edition: 1,
            counts: [(word.to_owned(), 0)].into(),
            sample: 0,
            object,
        })
    }

    /// An entry that has its rotor, which takes building the object.
    pub(crate) fn built(object: Object, soup: Option<String>, options: &RunOptions) -> Result<Entry> {
        let mut entry = Entry { soup, ..Entry::new(object)? };
        if entry.has_rotor() {
            entry.rotor_class = entry.alone(options)?.class_graph(options)?.rotor_class;
        }
        Ok(entry)
    }

    /// Whether its rule is B3/S23, with vertex neighbours.
    pub(super) fn is_life(&self) -> bool {
        self.rule == Rule::default() && self.neighbourhood == Neighbourhood::Vertex
    }

    pub(super) fn has_rotor(&self) -> bool {
        self.object.period() > 1 && !self.object.is_spaceship()
    }

    pub(crate) fn word(&self) -> &str {
        self.object.word().unwrap_or_default()
    }

    /// Its object by itself, near the origin.
    pub(crate) fn alone(&self, options: &RunOptions) -> Result<Pattern> {
        Pattern::from_word(self.word(), None, Point::default(), &options.interrupt)
    }

    /// Its rule and neighbourhood, as its word spells them.
    pub(crate) fn ending(&self) -> &str {
        tiling_and_ending(self.word()).map_or("", |(_, ending)| ending)
    }

    /// The form that stands for its class.
    pub fn object(&self) -> &Object {
        &self.object
    }

    /// The name of its kind of tiling.
    pub fn tiling(&self) -> &'static str {
        self.tiling
    }

    /// The rule under which it lives.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// Which tiles are neighbours there.
    pub fn neighbourhood(&self) -> Neighbourhood {
        self.neighbourhood
    }

    /// Its published name, or the one that its owner has given it.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The id of a soup whose ash holds it. In the shipped catalogue, only some named objects have none.
    pub fn soup(&self) -> Option<&str> {
        self.soup.as_deref()
    }

    /// See [`ClassGraph::rotor_class`](crate::ClassGraph::rotor_class). Oscillators that have the same one share a rotor.
    pub fn rotor_class(&self) -> Option<&str> {
        self.rotor_class.as_deref()
    }

    /// The known forms of its class, the commonest first.
    ///
    /// ```
    /// let variants = quasilife::Catalogue::shipped().find("bat")[0].variants();
    /// assert!(variants[0].per_million > Some(1000.0));
    /// ```
    pub fn variants(&self) -> Vec<Variant> {
        let variant = |(word, &count): (&String, &u64)| Variant {
            form: self.form_of(word).into(),
            pattern: word.clone(),
            count,
            per_million: (self.sample > 0).then(|| 1e6 * count as f64 / self.sample as f64),
        };
        let mut variants: Vec<_> = self.counts.iter().map(variant).collect();
        variants.sort_by_key(|variant| Reverse(variant.count));
        variants
    }

    /// Its object as the variant that has a given form or word, if there is one.
    pub fn variant(&self, text: &str) -> Option<Object> {
        let is_meant = |own: &str| own.eq_ignore_ascii_case(text.trim());
        let word = self.counts.keys().find(|word| is_meant(word) || is_meant(self.form_of(word)))?;
        Some(Object { form: self.form_of(word).into(), word: Some(word.clone()), ..self.object.clone() })
    }

    /// An apgcode does not hold its form, but is the only word of its entry.
    fn form_of<'a>(&'a self, word: &'a str) -> &'a str {
        if word == self.word() { self.object.form() } else { word.split('_').nth(1).unwrap_or_default() }
    }

    /// Adds forms of its class. Their counts replace its own, unless they are from a smaller sample. So counting the same soups
    /// again changes nothing.
    pub(crate) fn count(&mut self, forms: impl IntoIterator<Item = (String, u64)>, sample: u64) {
        let is_better = sample >= self.sample;
        if is_better {
            self.sample = sample;
            self.counts.values_mut().for_each(|count| *count = 0);
        }
        for (word, count) in forms {
            let own = self.counts.entry(word).or_default();
            if is_better {
                *own = count;
            }
        }
    }

    /// Takes what another entry of its class has to add: a name, a soup of its own form, and variants.
    pub(super) fn join(&mut self, other: Entry) {
        self.name = other.name.or(self.name.take());
        self.notes = other.notes.or(self.notes.take());
        for (title, cell) in other.own_cells {
            match self.own_cells.iter_mut().find(|(own, _)| *own == title) {
                Some(_) if cell.is_empty() => {}
                Some((_, own)) => *own = cell,
                None => self.own_cells.push((title, cell)),
            }
        }
        self.rotor_class = self.rotor_class.take().or(other.rotor_class);
        if self.soup.is_none() && self.object == other.object {
            self.soup = other.soup;
        }
        self.count(other.counts, other.sample);
    }
}
