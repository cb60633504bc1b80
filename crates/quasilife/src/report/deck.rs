//! The cards of the catalogue's page, and the means to find one.
//!
//! Each card has a *slot* on the page. A few cards are written in their slots. Thousands would be tens of megabytes, and would hold up
//! a browser for many seconds, so they are gzipped in *packs*, and `catalogue.js` fills each slot when it comes into view.

use std::collections::BTreeSet;
use std::io::{self, Write};

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use flate2::Compression;
use flate2::write::GzEncoder;
use maud::{Markup, PreEscaped, html};
use serde::Serialize;

use super::card::{Drawing, animations};
use super::html::{pause_box, write_document};
use crate::{Result, RunOptions, TilingKind};

const MOST_UNPACKED: usize = 200;
/// Smaller packs compress less well, and larger ones are slower to show their first card.
const CARDS_IN_A_PACK: usize = 64;

/// What Find knows of a card.
#[derive(Serialize)]
pub struct CardListing {
    pub tiling: String,
    pub period: Option<u64>,
    pub heat: Option<f64>,
    pub rotor: Option<u64>,
    /// Its names and identifiers, and whatever else describes it.
    pub words: String,
}

pub struct Card {
    pub listing: CardListing,
    /// One `<figure>`.
    pub markup: Markup,
    /// Those in its markup.
    pub drawings: Vec<Drawing>,
}

pub struct Deck(pub Vec<Card>);

impl Deck {
    fn is_packed(&self) -> bool {
        self.0.len() > MOST_UNPACKED
    }

    /// One for each card. A slot may be on the page twice.
    pub fn slots(&self) -> Vec<Markup> {
        let slot = |(number, card): (usize, &Card)| {
            html! { div.slot data-card=(number) { @if !self.is_packed() { (card.markup) } } }
        };
        self.0.iter().enumerate().map(slot).collect()
    }

    /// The controls that choose among the cards.
    pub fn controls(&self) -> Markup {
        let has_cards = |kind: &&TilingKind| self.0.iter().any(|card| card.listing.tiling == kind.name());
        let periods = BTreeSet::from_iter(self.0.iter().filter_map(|card| card.listing.period));
        html! {
            p #find {
                label { "Find " input #phrase type="search" placeholder="the bat, hats of period 6, an identifier"; }
                span {
                    label for="tiling" { "Tiling " }
                    select #tiling {
                        option value="" { "any" }
                        @for kind in TilingKind::all().filter(has_cards) { option value=(kind.name()) { (kind.title()) } }
                    }
                }
                span {
                    label for="period" { "Period " }
                    select #period { option value="" { "any" } @for period in periods { option { (period) } } }
                    " " label { input #or-more type="checkbox"; " or more" }
                }
                output #matches {}
            }
            @if self.is_packed() { noscript { p { "So large a page needs JavaScript to show its entries." } } }
        }
    }

    /// Writes a whole page, whose body has the controls and the slots.
    pub fn write_page(&self, title: &str, body: Markup, options: &RunOptions, out: &mut dyn Write) -> Result<()> {
        let (in_slots, in_packs) = self.0.split_at(if self.is_packed() { 0 } else { self.0.len() });
        let packs = crate::threads::map(options.threads, in_packs.chunks(CARDS_IN_A_PACK).collect(), |cards| {
            options.interrupt.check()?;
            packed(&html! { (animations(drawings(cards))) @for card in cards { (card.markup) } }.0)
        })?;
        let listings = Vec::from_iter(self.0.iter().map(|card| &card.listing));
        let script =
            include_str!("catalogue.js").replace(r#"import { finder } from "./query.js";"#, super::FINDER_SCRIPT);
        let body = html! {
            @if self.is_packed() { (pause_box()) }
            (body)
            script #listings type="text/plain" { (packed(&serde_json::to_string(&listings).map_err(io::Error::other)?)?) }
            @for (number, pack) in packs.iter().enumerate() {
                script.pack type="text/plain" data-card=(number * CARDS_IN_A_PACK) { (pack) }
            }
            script type="module" { (PreEscaped(script)) }
        };
        write_document(title, drawings(in_slots), body, out)
    }
}

fn drawings(cards: &[Card]) -> impl Iterator<Item = &Drawing> {
    cards.iter().flat_map(|card| &card.drawings)
}

/// As gzip in Base64.
fn packed(text: &str) -> Result<String> {
    let mut gzip = GzEncoder::new(Vec::new(), Compression::best());
    gzip.write_all(text.as_bytes())?;
    Ok(BASE64_STANDARD.encode(gzip.finish()?))
}
