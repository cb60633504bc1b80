//! The part of a report that says what became of soups whose gliders were counted.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use maud::{Markup, html};

use super::Report;
use super::card::Drawing;
use super::flight::{GLIDERS_NOTE, GliderCard, GunCard, Origin, glider_table};
use super::html::Column::{Number, Text, Word};
use super::html::table;
use super::key::flight_key;
use super::numbers::{counted, whole};
use super::terms::{self, explained, where_to_paste};
use crate::{FateKind, SettingSummary};

const MOST_GLIDERS_DRAWN: usize = 24;

impl Report<'_> {
    /// The commonest species, each once for its rule.
    pub(super) fn glider_cards(&self) -> Vec<GliderCard<'_>> {
        let mut cards = Vec::new();
        for (setting, origin) in self.origins() {
            cards.extend(setting.gliders.iter().flatten().map(|glider| GliderCard { glider, origin: origin.clone() }));
        }
        cards.sort_by_key(|card| Reverse(card.glider.count));
        let mut seen = BTreeSet::new();
        cards.retain(|card| seen.insert((card.origin.rule, &card.glider.species)));
        cards.truncate(MOST_GLIDERS_DRAWN);
        cards
    }

    pub(super) fn gun_cards(&self) -> impl Iterator<Item = GunCard<'_>> {
        self.origins().flat_map(|(setting, origin)| {
            setting.guns.iter().flatten().map(move |gun| GunCard { gun, origin: origin.clone() })
        })
    }

    /// A card's counts are of one setting, which it names if there are others.
    fn origins(&self) -> impl Iterator<Item = (&SettingSummary, Origin<'_>)> {
        self.summary.settings.iter().zip(&self.pools).zip(self.names().1).map(|((setting, pool), name)| {
            let soups = counted(setting.soups, "soup");
            let starts = if self.pools.len() > 1 { format!("{soups} ({name})") } else { soups };
            (setting, Origin { tiling: &pool.setting.tiling, rule: &setting.rule, starts })
        })
    }

    /// None if no setting takes off gliders.
    pub(super) fn gliders(&self, flights: &[(GliderCard, Drawing)]) -> Option<Markup> {
        let (names, mut makers, mut rows, mut species) = (self.names().1, Vec::new(), Vec::new(), Vec::new());
        for (setting, name) in self.summary.settings.iter().zip(&names) {
            let (Some(fates), Some(examples)) = (setting.fates, &setting.fate_examples) else { continue };
            rows.extend(FateKind::all().filter(|&fate| fates.of(fate) > 0).map(|fate| {
                let example = examples.get(&fate).cloned().unwrap_or_default();
                vec![name.clone(), fate.to_string(), whole(fates.of(fate)), example]
            }));
            let [soups, with_gliders, gliders] = glider_totals([setting]);
            makers.push(vec![name.clone(), soups, with_gliders, gliders]);
            species.extend(setting.gliders.iter().flatten().map(|glider| (&**name, glider)));
        }
        let columns = [Text("setting"), Text("fate"), Number("soups"), Word("example")];
        let settings = self.summary.settings.iter().filter(|setting| setting.fates.is_some());
        let unsettled: u64 = settings.clone().map(|setting| setting.unsettled).sum();
        let [soups, with_gliders, gliders] = glider_totals(settings);
        let totals = [Text("setting"), Number("soups"), Number("made a glider"), Number("gliders")];
        (!rows.is_empty()).then(|| {
            html! {
                p {
                    b { "Soups that made a glider: " (with_gliders) " of " (soups) "." } " Gliders in all: " (gliders) ". "
                    "One soup may make several. One that makes a glider and never settles has another fate than “gliders”."
                    @if unsettled > 0 { " Unsettled soups (" (whole(unsettled)) ") might have made more, had they been run further." }
                }
                @if makers.len() > 1 { (table("The settings", &totals, makers.into_iter())) }
                (explained(&[terms::FATE]))
                (table("The fates", &columns, rows.into_iter()))
                @if !species.is_empty() {
                    p.note { (GLIDERS_NOTE) }
                    (where_to_paste())
                    (flight_key(flights.iter().map(|(card, _)| card.origin.rule)))
                    section { @for (card, drawing) in flights { (card.markup(drawing)) } }
                    (glider_table(["setting", "soups"], &species))
                }
            }
        })
    }
}

/// The soups of some settings, those of them that made a glider, and their gliders. Where an older quasilife did not count the second,
/// it is at least those that ended in gliders.
fn glider_totals<'a>(settings: impl IntoIterator<Item = &'a SettingSummary>) -> [String; 3] {
    let (mut soups, mut with_gliders, mut gliders, mut bound) = (0, 0, 0, "");
    for setting in settings {
        soups += setting.soups;
        with_gliders += setting.soups_with_gliders.unwrap_or_else(|| {
            bound = "at least ";
            setting.fates.unwrap_or_default().of(FateKind::Gliders).max(1)
        });
        gliders += setting.gliders.iter().flatten().map(|glider| glider.count).sum::<u64>();
    }
    [whole(soups), format!("{bound}{}", whole(with_gliders)), whole(gliders)]
}
