//! The census of a setting as lists: by code, by class and by form.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::Pool;
use crate::census::{ExampleSoup, Occurrences};
use crate::soup::BEFORE_NUMBER;
use crate::{Object, Setting};

/// One row of a census.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Abundance {
    /// The objects' code, or `edge` for all that touch a boundary or wrap a torus. On squares, one class may have several
    /// codes; this is then that of the example.
    pub code: String,
    /// None for `edge`.
    pub period: Option<u64>,
    /// In a census by class or form.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub class: Option<String>,
    /// In a census by form.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub form: Option<String>,
    /// How many there were.
    pub count: u64,
    /// The lowest-numbered soup that holds one.
    pub example: String,
    /// The [word](Object::word) of one in that soup.
    pub pattern: Option<String>,
    /// Whether every one of them is [trivial](Object::is_trivial).
    pub trivial: bool,
}

/// The census by code, by class and by form.
pub(super) fn censuses(Pool { setting, tally, .. }: &Pool) -> [Vec<Abundance>; 3] {
    let mut forms: Vec<_> = tally.forms.sorted().map(|(object, total)| FormGroup::of(object, *total)).collect();
    let mut objects =
        census(setting, grouped(&forms, Object::code), |row| Abundance { class: None, form: None, ..row });
    forms.retain(|form| !form.first.is_undescribed());
    objects.extend(tally.edge.map(|Occurrences { count, example }| Abundance {
        code: "edge".into(),
        period: None,
        class: None,
        form: None,
        count,
        example: soup_id(setting, example),
        pattern: None,
        trivial: false,
    }));
    objects.sort_by_key(|row| Reverse(row.count));
    let classes = census(setting, grouped(&forms, Object::class), |row| Abundance { form: None, ..row });
    [objects, classes, census(setting, forms, |row| row)]
}

pub(crate) fn soup_id(setting: &Setting, ExampleSoup { number, seed }: ExampleSoup) -> String {
    Setting { seed, ..setting.clone() }.soup_id(number)
}

/// Some forms, which are in order, grouped by a name. The groups are in order of name.
fn grouped<'a>(forms: &[FormGroup<'a>], name: fn(&Object) -> &str) -> Vec<FormGroup<'a>> {
    let (mut groups, mut places) = (Vec::<FormGroup>::new(), FxHashMap::default());
    for &own in forms {
        let place = *places.entry(name(own.first)).or_insert(groups.len());
        match groups.get_mut(place) {
            Some(group) => group.add(own),
            None => groups.push(own),
        }
    }
    groups.sort_by_cached_key(|group| name(group.first));
    groups
}

/// A row for each group, commonest first. `shown` takes from a row what its group does not share.
fn census(setting: &Setting, mut groups: Vec<FormGroup>, shown: fn(Abundance) -> Abundance) -> Vec<Abundance> {
    groups.sort_by_key(|group| Reverse(group.total.count));
    // Spelling a setting is slow, and there may be a million rows.
    let mut words = BTreeMap::new();
    let mut id_of = |ExampleSoup { number, seed }| {
        let word: &str = words.entry(seed).or_insert_with(|| Setting { seed, ..setting.clone() }.to_string());
        [word, BEFORE_NUMBER, &number.to_string()].concat()
    };
    let row = |FormGroup { first, total, is_trivial }| Abundance {
        code: first.code().into(),
        period: Some(first.period()),
        class: Some(first.class().into()),
        form: Some(first.form().into()),
        count: total.count,
        example: id_of(total.example),
        pattern: first.word().map(String::from),
        trivial: is_trivial,
    };
    groups.into_iter().map(row).map(shown).collect()
}

/// The forms that share a name.
#[derive(Clone, Copy)]
struct FormGroup<'a> {
    /// The least form in the lowest-numbered soup that holds any.
    first: &'a Object,
    total: Occurrences,
    is_trivial: bool,
}

impl<'a> FormGroup<'a> {
    fn of(first: &'a Object, total: Occurrences) -> FormGroup<'a> {
        FormGroup { first, total, is_trivial: first.is_trivial() }
    }

    /// Takes in greater forms.
    fn add(&mut self, later: FormGroup<'a>) {
        if later.total.example < self.total.example {
            self.first = later.first;
        }
        self.total = self.total.plus(later.total);
        self.is_trivial &= later.is_trivial;
    }
}
