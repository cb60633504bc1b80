//! The objects of some settings that differ only in density and size: their periods, their gallery and their tables.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::html::Column::{Number, Text, Word};
use super::html::{counted, figure, folded, open_table, table, whole};
use super::{Family, Report};
use crate::draw::gallery::{Card, drawing};
use crate::draw::xml_text;
use crate::study::{Sightings, id, listed};
use crate::{Catalogue, Error, Object, Pattern, Point, Result, RunOptions, Setting};

/// The gallery has so many of the commonest codes, and so many of each period.
const COMMONEST: usize = 12;
const OF_EACH_PERIOD: usize = 3;
/// An object of a longer period is drawn in one phase.
const LONGEST_ANIMATED: u64 = 120;
/// An object with a longer word is left to the JSON: it is slow to place, and too fine to see.
const LONGEST_WORD: usize = 600;

/// Objects that share a code, a class or a form, and the commonest of them.
#[derive(Clone, Copy)]
pub struct Kind<'a> {
    object: &'a Object,
    setting: &'a Setting,
    /// The count is of them all, and the example is of the commonest.
    seen: Sightings,
}

impl Kind<'_> {
    fn soup(&self) -> String {
        id(self.setting, self.seen.example)
    }

    fn word(&self) -> Option<&str> {
        self.object.word().filter(|word| word.len() <= LONGEST_WORD)
    }

    fn code(&self) -> String {
        let code = self.object.code();
        code.get(..40).filter(|_| code.len() > 41).map_or_else(|| code.into(), |start| format!("{start}…"))
    }

    fn remarks(&self) -> String {
        let catalogue = Catalogue::shipped();
        let remark = |is_so: bool, words: &str| if is_so { words.into() } else { String::new() };
        listed(&[
            catalogue.name(self.object).unwrap_or_default(),
            remark(self.object.is_trivial(), "trivial"),
            remark(catalogue.lacks(self.object), "not in the catalogue"),
        ])
    }
}

/// Commonest first.
fn joined<'a>(kinds: &[Kind<'a>], name: fn(&Object) -> &str) -> Vec<Kind<'a>> {
    let mut kinds = kinds.to_vec();
    kinds.sort_by_key(|kind| (name(kind.object), Reverse(kind.seen.count)));
    kinds.dedup_by(|next, kept| {
        let is_same = name(next.object) == name(kept.object);
        kept.seen.count += if is_same { next.seen.count } else { 0 };
        is_same
    });
    kinds.sort_by_key(|kind| Reverse(kind.seen.count));
    kinds
}

pub struct Census<'a> {
    pub name: String,
    settled: u64,
    /// How many soups end in each period.
    endings: BTreeMap<u64, u64>,
    at_edge: u64,
    codes: Vec<Kind<'a>>,
    classes: Vec<Kind<'a>>,
    forms: Vec<Kind<'a>>,
}

impl<'a> Census<'a> {
    pub(super) fn new(report: &'a Report, family: &Family) -> Census<'a> {
        let (mut forms, mut endings, mut at_edge) = (Vec::new(), BTreeMap::new(), 0);
        for pool in family.places.iter().map(|&place| &report.pools[place]) {
            forms.extend(pool.tally.forms.values().map(|(object, seen)| Kind {
                object,
                setting: &pool.setting,
                seen: *seen,
            }));
            pool.tally.periods.iter().for_each(|(&period, soups)| *endings.entry(period).or_default() += soups);
            at_edge += pool.tally.edge.map_or(0, |edge| edge.count);
        }
        let forms = joined(&forms, Object::form);
        Census {
            name: listed(&family.traits),
            settled: family.places.iter().map(|&place| report.settled(place)).sum(),
            endings,
            at_edge,
            codes: joined(&forms, Object::code),
            classes: joined(&forms, Object::class),
            forms,
        }
    }

    fn rate(&self, count: u64) -> String {
        figure(count as f64 / self.settled as f64, 3)
    }

    pub fn periods(&self) -> String {
        let mut periods: BTreeMap<u64, Vec<&Kind>> = self.endings.keys().map(|&period| (period, Vec::new())).collect();
        for class in self.classes.iter().filter(|class| !class.object.is_trivial()) {
            periods.entry(class.object.period()).or_default().push(class);
        }
        let rows = periods.iter().map(|(period, classes)| {
            let soups = self.endings.get(period).copied().unwrap_or(0);
            let objects = whole(classes.iter().map(|class| class.seen.count).sum());
            let commonest = classes.first().map(|class| class.code()).unwrap_or_default();
            vec![period.to_string(), whole(soups), self.rate(soups), objects, whole(classes.len() as u64), commonest]
        });
        let columns = ["period", "soups", "share", "objects", "classes"].map(Number);
        table("The periods", &[&columns[..], &[Word("commonest")]].concat(), rows)
    }

    /// The codes to draw, by period. If there is no room for all, each period has its first before any has its second.
    pub fn exhibits(&self, room: usize) -> Vec<Kind<'a>> {
        let (mut seen, mut chosen) = (BTreeMap::new(), Vec::new());
        for (place, &kind) in self.codes.iter().enumerate() {
            let rivals = seen.entry((kind.object.period(), kind.object.is_trivial())).or_insert(0);
            if place < COMMONEST || (*rivals < OF_EACH_PERIOD && !kind.object.is_trivial()) {
                chosen.push((if place < COMMONEST { 0 } else { *rivals }, kind));
            }
            *rivals += 1;
        }
        chosen.sort_by_key(|&(turn, _)| turn);
        chosen.truncate(room);
        chosen.sort_by_key(|(_, kind)| (kind.object.period(), Reverse(kind.seen.count)));
        chosen.into_iter().map(|(_, kind)| kind).collect()
    }

    pub(in crate::draw) fn card(&self, kind: &Kind, options: &RunOptions) -> Result<Card> {
        let (title, period) = (xml_text(&kind.code()), kind.object.period());
        let drawn = kind.word().map(|word| {
            let pattern = Pattern::from_word(word, None, Point::default(), &options.interrupt)?;
            drawing(&pattern, if period <= LONGEST_ANIMATED { period } else { 1 }, &title, options)
        });
        let Card { html: picture, timelines } = match drawn {
            Some(Ok(card)) => card,
            Some(Err(Error::Interrupted)) => return Err(Error::Interrupted),
            Some(Err(cause)) => undrawn(&cause.to_string()),
            None => undrawn("Too large to draw."),
        };
        let (count, remarks) = (kind.seen.count, xml_text(&kind.remarks()));
        let rate = format!("{} per soup", self.rate(count));
        let mut html =
            format!("<figure>{picture}<figcaption><b>{title}</b> {remarks}<br>{rate}, {} in all<dl>", whole(count));
        html += &format!("<dt>replay<dd>quasilife run --soup {} --until-stable -o ash.svg", xml_text(&kind.soup()));
        html.extend(
            kind.word().map(|word| format!("<dt>alone<dd>quasilife run --object {} -o object.gif", xml_text(word))),
        );
        Ok(Card { html: html + "</dl></figcaption></figure>\n", timelines })
    }

    /// A sentence that says how much it holds.
    pub fn extent(&self) -> String {
        let objects = counted(self.codes.iter().map(|code| code.seen.count).sum(), "object");
        let [codes, classes, forms] = [(&self.codes, "code"), (&self.classes, "class"), (&self.forms, "form")]
            .map(|(kinds, noun)| counted(kinds.len() as u64, noun));
        let edge =
            if self.at_edge > 0 { format!(", and {} more at an edge", whole(self.at_edge)) } else { String::new() };
        format!("{} left {objects} of {codes}, {classes} and {forms}{edge}.", counted(self.settled, "settled soup"))
    }

    pub fn tables(&self) -> String {
        let mut novel: Vec<_> =
            self.classes.iter().copied().filter(|kind| Catalogue::shipped().lacks(kind.object)).collect();
        novel.sort_by_key(|kind| (kind.object.is_trivial(), Reverse(kind.object.period())));
        let list = |what: &str, kinds: &[Kind], names: usize| {
            let mut columns = vec![Number("count"), Number("per soup"), Number("period")];
            columns.extend(["code", "class", "form"].map(Word).into_iter().take(names).chain([Word("soup"), Text("")]));
            let rows = kinds.iter().map(|kind| {
                let Kind { object, seen, .. } = kind;
                let mut row = vec![whole(seen.count), self.rate(seen.count), object.period().to_string()];
                row.extend([kind.code(), object.class().into(), object.form().into()].into_iter().take(names));
                row.extend([kind.soup(), kind.remarks()]);
                row
            });
            let summary = format!("{what} ({})", whole(kinds.len() as u64));
            if kinds.is_empty() { String::new() } else { folded(&summary, &open_table(&columns, rows)) }
        };
        list("Not in the catalogue", &novel, 2)
            + &list("By code", &self.codes, 1)
            + &list("By class", &self.classes, 2)
            + &list("By form", &self.forms, 3)
    }
}

fn undrawn(reason: &str) -> Card {
    Card { html: format!("<p class=note>{}</p>", xml_text(reason)), timelines: Vec::new() }
}
