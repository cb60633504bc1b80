//! The objects of some soups, by form.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::Object;
use crate::census::{FormKey, Occurrences};

/// An object, with how often its form was found.
type FormTotal = (Arc<Object>, Occurrences);

/// Hat soups leave tens of thousands of forms, which are added to far more often than they are listed. So they are sorted
/// only to be listed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Forms(FxHashMap<FormKey, FormTotal>);

impl Forms {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// In order of form.
    pub fn sorted(&self) -> impl Iterator<Item = &FormTotal> {
        let mut forms: Vec<_> = self.0.iter().map(|(&form, object)| (form, object)).collect();
        forms.sort_unstable_by_key(|&(form, _)| form);
        forms.into_iter().map(|(_, object)| object)
    }

    pub fn add(&mut self, other: &Forms) {
        // A small map that is filled in a larger one's order would be crowded at one end.
        self.0.reserve(other.0.len());
        other.0.iter().for_each(|(&form, more)| self.add_form(form, more));
    }

    fn add_form(&mut self, form: FormKey, more: &FormTotal) {
        self.0.entry(form).and_modify(|total| add_object(total, more)).or_insert_with(|| more.clone());
    }
}

/// A form may come more than once.
impl FromIterator<(FormKey, FormTotal)> for Forms {
    fn from_iter<T: IntoIterator<Item = (FormKey, FormTotal)>>(objects: T) -> Forms {
        let objects = objects.into_iter();
        let mut forms = Forms(FxHashMap::with_capacity_and_hasher(objects.size_hint().0, Default::default()));
        objects.for_each(|(form, total)| forms.add_form(form, &total));
        forms
    }
}

/// Adds more of a form to its total. On a tiling from a file, rounding can give one form several classes or words. The least of
/// each stands for it, as in a store, so that the order of the tallies makes no difference.
fn add_object((own, total): &mut FormTotal, (object, more): &FormTotal) {
    *total = total.plus(*more);
    if Arc::ptr_eq(own, object) {
        return;
    }
    if object.class < own.class {
        Arc::make_mut(own).class.clone_from(&object.class);
    }
    if object.word < own.word {
        Arc::make_mut(own).word.clone_from(&object.word);
    }
}
