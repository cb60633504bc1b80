//! What soups have found that a catalogue lacks.

use std::cmp::Reverse;

use super::{Tally, soup_id};
use crate::census::Occurrences;
use crate::tiling::interned;
use crate::{Catalogue, Neighbourhood, Object, Rule, Setting, TilingKind};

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

/// One form in the ash of one setting.
#[derive(Clone, Copy)]
pub(super) struct FoundForm<'a> {
    pub object: &'a Object,
    pub setting: &'a Setting,
    pub seen: Occurrences,
}

impl Novelty {
    /// From all the forms of one class, the best first.
    pub(super) fn of(forms: &[FoundForm]) -> Novelty {
        let FoundForm { object, setting, seen } = forms[0];
        let count = forms.iter().map(|form| form.seen.count).sum();
        Novelty { tiling: setting.tiling.name(), object: object.clone(), count, soup: soup_id(setting, seen.example) }
    }
}

impl Catalogue {
    /// Whether it can say which of the objects of a setting are news.
    fn covers_setting(&self, setting: &Setting) -> bool {
        let is_life = setting.rule == Rule::default() && setting.neighbourhood == Neighbourhood::Vertex;
        !setting.tiling.is_from_file() && self.covers(setting.tiling.kind(), is_life)
    }

    /// What a list of [novelties](Self::novelties) leaves unsaid, if anything: that it covers only some of the soups.
    pub fn coverage_note<'a>(&self, results: impl IntoIterator<Item = (&'a Setting, &'a Tally)>) -> Option<String> {
        let (mut checked, mut all, mut at_edge, mut could_be_checked) = (0, 0, 0, false);
        for (setting, tally) in results {
            all += tally.soups;
            if self.covers_setting(setting) {
                checked += tally.settled();
                at_edge += tally.edge.map_or(0, |edge| edge.count);
            } else {
                could_be_checked |= !setting.tiling.is_from_file();
            }
        }
        let covered = if self.has_own_file() {
            "settled soups on the built-in tilings".into()
        } else {
            let names: Vec<_> = TilingKind::all().filter(|kind| kind.is_catalogued).map(TilingKind::name).collect();
            format!("settled soups of B3/S23 with vertex neighbours on {}", names.join(", "))
        };
        let mut sentences = Vec::new();
        if checked == 0 {
            sentences.push(format!("Nothing was checked: the catalogue is only for {covered}, and there are none."));
        } else if checked < all {
            sentences.push(format!("Only {checked} of {all} soups were checked: the {covered}."));
        }
        if could_be_checked {
            sentences.push("A catalogue of your own can cover any other rule or built-in tiling.".into());
        }
        if at_edge > 0 {
            sentences.push(format!("Objects at an edge, of which there are {at_edge}, were not checked."));
        }
        (!sentences.is_empty()).then(|| sentences.join(" "))
    }

    /// The oscillators and spaceships of some tallies that it [lacks](Self::lacks), by tiling and period.
    pub fn novelties<'a>(&self, results: impl IntoIterator<Item = (&'a Setting, &'a Tally)>) -> Vec<Novelty> {
        let covered = results.into_iter().filter(|(setting, _)| self.covers_setting(setting));
        by_class(covered, |object| self.lacks(object)).iter().map(|class| Novelty::of(class)).collect()
    }
}

/// The wanted forms, joined by tiling, rule and class. Each class begins with its commonest form in its plainest setting.
pub(super) fn by_class<'a>(
    results: impl IntoIterator<Item = (&'a Setting, &'a Tally)>,
    is_wanted: impl Fn(&Object) -> bool,
) -> Vec<Vec<FoundForm<'a>>> {
    let mut forms = Vec::new();
    for (setting, tally) in results {
        let world = world_key(setting);
        for (object, seen) in tally.forms.sorted().filter(|(object, _)| is_wanted(object)) {
            let class = (world, object.period(), object.code(), object.class());
            forms.push((class, FoundForm { object, setting, seen: *seen }));
        }
    }
    forms.sort_by_key(|&(class, FoundForm { setting, seen, .. })| {
        (class, !setting.symmetry.is_none(), setting.surroundings, Reverse(seen.count), seen.example)
    });
    let classes = forms.chunk_by(|a, b| a.0 == b.0);
    classes.map(|class| class.iter().map(|&(_, form)| form).collect()).collect()
}

/// The tiling, rule and neighbourhood. Objects are alike only if these are.
pub(super) fn world_key(setting: &Setting) -> [&'static str; 3] {
    [setting.tiling.name(), interned(&setting.rule.word()), interned(&setting.neighbourhood.to_string())]
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use crate::{Record, RunOptions, Study};

    pub fn run(word: &str, soups: u64) -> Record {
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
            let forms = record.tally.forms.sorted().filter(|(object, _)| object.code() == "kd-p4-14-6");
            forms.map(|(_, seen)| seen.count).sum()
        };
        let bat = novelties.iter().find(|novelty| novelty.object.code() == "kd-p4-14-6").unwrap();
        assert!(records.iter().all(|record| bats(record) > 0));
        assert_eq!(bat.count, bats(&records[0]) + bats(&records[1]));
        assert!(bat.soup.starts_with("s1_kite-dart_200_0.35_1_n"), "{}", bat.soup);
        assert!(novelties.iter().all(|novelty| novelty.object.period() > 1));
    }
}
