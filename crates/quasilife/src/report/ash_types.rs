//! The part of a report that says which neighbourhood types the ash prefers.

use maud::{Markup, html};

use super::Report;
use super::card::Drawing;
use super::html::folded;
use super::numbers::{counted, estimate, figure};
use crate::{AshType, Pattern, Result, RunOptions};

const MOST_SETTINGS: usize = 24;
const MOST_SETTINGS_OPEN: usize = 2;
const MOST_TYPES: usize = 40;

const NOTE: &str = "A neighbourhood type is one way in which a tile, drawn alive, and its neighbours can lie. Its preference is \
    its share of the ash's live tiles over its share of the tiles that the soups covered, so one over 1 holds more than its part \
    of the ash. Each has its standard error, and the most preferred come first.";

impl Report<'_> {
    /// None unless they were asked for.
    pub(super) fn ash_types(&self, options: &RunOptions) -> Result<Option<Markup>> {
        let mut parts = Vec::new();
        let settings = self.summary.settings.iter().zip(&self.pools).zip(self.summary.names());
        for ((setting, pool), name) in settings.take(MOST_SETTINGS) {
            let Some(types) = &setting.ash_types else { continue };
            let mut cards = Vec::new();
            for own in types.iter().take(MOST_TYPES) {
                let tile = Pattern::new(pool.setting.open_world(), Default::default(), [(own.example.parse()?, 1)])?;
                cards.push(Drawing::new(&tile, 1, own.kind, options)?.card(caption(own), &[]));
            }
            let cards = html! { section.small { @for card in cards { (card) } } };
            parts.push(if parts.len() < MOST_SETTINGS_OPEN {
                html! { h3 { (name) } (cards) }
            } else {
                folded(&name, cards)
            });
        }
        Ok((!parts.is_empty()).then(|| html! { p.note { (NOTE) } @for part in parts { (part) } }))
    }
}

fn caption(own: &AshType) -> Markup {
    html! {
        @if own.preference.is_some() { b { "preference " (estimate(own.preference, own.preference_se)) } br; }
        (own.kind) ", " (counted(own.neighbours as u64, "neighbour"))
        br;
        (figure(100.0 * own.ash_share.unwrap_or(0.0), 3)) "% of ash, "
        (figure(100.0 * own.covered_share.unwrap_or(0.0), 3)) "% of tiles covered"
    }
}
