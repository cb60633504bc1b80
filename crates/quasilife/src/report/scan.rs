//! The results of a scan as one web page.

use std::fmt::Write as _;
use std::io::{self, Write};

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use maud::{Markup, PreEscaped, html};
use tiny_skia::{ColorU8, Pixmap};

use super::flight::{GLIDERS_NOTE, GliderCard, GunCard, Origin, drawn, drawn_guns, glider_table, gun_gallery};
use super::html::Column::{Number, Word};
use super::html::{table, write_document};
use super::key::{colour_key, flight_key};
use super::numbers::{counted, whole};
use super::terms::{self, explained, tiling_titles, where_to_paste};
use crate::draw::Colour;
use crate::rule::RuleMap;
use crate::scan::{RuleRow, RuleRows};
use crate::{FateKind, Result, RuleResult, RunOptions, ScanResults};

const MOST_DRAWINGS: usize = 24;

/// A larger map is a picture, with a pixel for each rule.
const MOST_SQUARES: u64 = 1 << 13;
/// On the page, each side of such a picture has about so many pixels, and each side of a square from 2 to 24.
const PICTURE_SIDE: u32 = 1024;

const MAP_NOTE: &str =
    "Each square is one rule, with births across and survivals down. With a mouse, point at a square for its name.";

impl ScanResults {
    /// Writes them as one HTML file.
    pub fn write_page(&self, title: &str, options: &RunOptions, out: &mut dyn Write) -> Result<()> {
        let found = self.rules_with_gliders();
        let gliders: Vec<_> =
            found.iter().flat_map(|rule| rule.gliders.iter().map(|glider| (&*rule.rule, glider))).collect();
        // Related rules share their species, and each is drawn under the best rule that has it.
        let mut cards: Vec<GliderCard> = Vec::new();
        for (rule, glider) in found.iter().flat_map(|rule| rule.gliders.iter().map(move |glider| (rule, glider))) {
            if cards.len() < MOST_DRAWINGS && cards.iter().all(|card| card.glider.species != glider.species) {
                cards.push(GliderCard { glider, origin: self.origin(rule) });
            }
        }
        let gallery = drawn(cards, options)?;
        let gun_cards =
            found.iter().flat_map(|rule| rule.guns.iter().map(|gun| GunCard { gun, origin: self.origin(rule) }));
        let guns = drawn_guns(gun_cards, options)?;
        let body = html! {
            p { (self.description()) ": " (self.extent()) "." }
            (tiling_titles([&self.own_tiling]))
            (explained(&[terms::SEED, terms::FATE]))
            @for note in &self.notes { (super::html::note(note)) }
            @if let Some(map) = &self.map {
                h2 #map { "Map" }
                p.note { (MAP_NOTE) }
                (colour_key("Fates", FateKind::all().map(|fate| (vec![colour(fate)], fate.to_string()))))
                @if map.range.count() <= MOST_SQUARES { (map_table(map, &self.rows)) } @else { (map_picture(map, &self.rows)?) }
            }
            @if !gliders.is_empty() {
                h2 #gliders { "Gliders" }
                p.note { (GLIDERS_NOTE) }
                (where_to_paste())
                (flight_key(gallery.iter().map(|(card, _)| card.origin.rule)))
                section { @for (card, drawing) in &gallery { (card.markup(drawing)) } }
                (glider_table(["rule", "seeds"], &gliders))
            }
            @if let Some(gallery) = gun_gallery(&guns) {
                h2 #guns { "Guns" }
                (gallery)
            }
            h2 #rules { "Rules" }
            p.note { "The best first: those with gliders, and then those with the longest periods. Each seed has one fate." }
            (rule_table(&self.rules))
            p.note { "Made by quasilife " (env!("CARGO_PKG_VERSION")) "." }
        };
        write_document(title, gallery.iter().map(|own| &own.1).chain(guns.iter().map(|own| &own.1)), body, out)
    }

    fn origin<'a>(&'a self, rule: &'a RuleResult) -> Origin<'a> {
        Origin { tiling: &self.own_tiling, rule: &rule.rule, starts: counted(rule.seeds, "seed") }
    }
}

fn rule_table(rules: &[RuleResult]) -> Markup {
    let fates: Vec<_> = FateKind::all().map(|fate| fate.to_string()).collect();
    let mut columns = vec![Word("rule"), Number("species")];
    columns.extend(fates.iter().map(|fate| Number(fate)).chain([Number("longest period")]));
    let row = |rule: &RuleResult| {
        let numbers = FateKind::all().map(|fate| rule.fates.of(fate)).chain([rule.longest_period]);
        [rule.rule.clone(), whole(rule.gliders.len() as u64)].into_iter().chain(numbers.map(whole)).collect()
    };
    table("The rules", &columns, rules.iter().map(row))
}

/// From Okabe and Ito's palette for colour-blind readers.
fn colour(fate: FateKind) -> Colour {
    Colour::hex(match fate {
        FateKind::Settled => 0xd0d7de,
        FateKind::Gliders => 0x0072b2,
        FateKind::Linear => 0x009e73,
        FateKind::Explosive => 0xe69f00,
        FateKind::Undecided => 0xcc79a7,
    })
}

/// The style of a square that has a band for each fate, as high as its share of the seeds. A blend would be no colour of the key.
fn bands(row: &RuleRow) -> String {
    let (all, mut below) = (row.fates.map(f64::from).iter().sum::<f64>(), 0.0);
    let mut style = String::from("background:linear-gradient(0deg");
    for (fate, seeds) in FateKind::all().zip(row.fates).filter(|&(_, seeds)| seeds > 0) {
        below += f64::from(seeds);
        let _ = write!(style, ",{} 0 {:.0}%", colour(fate), 100.0 * below / all);
    }
    style + ")"
}

/// The one fate that stands for a rule where there is no room for more.
fn chief_fate(row: &RuleRow) -> FateKind {
    let commonest = FateKind::all().zip(row.fates).max_by_key(|&(_, seeds)| seeds).map(|(fate, _)| fate);
    commonest.filter(|_| row.species == 0).unwrap_or(FateKind::Gliders)
}

fn map_table(map: &RuleMap, rows: &RuleRows) -> Markup {
    let [births, survivals] = map.labels();
    let square = |number| {
        let rule = map.range.rule(number);
        let Some(row) = rows.get(number) else { return html! { td title={ (rule) ": no result" } { "·" } } };
        let fates = Vec::from_iter(FateKind::all().zip(row.fates).map(|(fate, seeds)| format!("{seeds} {fate}")));
        html! {
            td style=(bands(row)) title={ (rule) ". Seeds: " (fates.join(", ")) } { @if row.species > 0 { "★" } }
        }
    };
    html! {
        p.note { "A square is divided among the fates of its seeds. A star marks a rule with a glider, and a dot one with no result." }
        div.table {
            table.map {
                thead { tr { td {} @for label in &births { th scope="col" { span { (label) } } } } }
                tbody {
                    @for (label, row) in survivals.iter().zip(0..) {
                        tr { th scope="row" { (label) } @for column in 0..map.size()[0] { (square(map.number_at([column, row]))) } }
                    }
                }
            }
        }
    }
}

fn map_picture(map: &RuleMap, rows: &RuleRows) -> Result<Markup> {
    let ([width, height], [births, survivals]) = (map.size(), map.labels());
    let mut picture = Pixmap::new(width, height).expect("a range has at most 2^25 rules");
    for (pixel, place) in picture.pixels_mut().iter_mut().zip(0..) {
        if let Some(row) = rows.get(map.number_at([place % width, place / width])) {
            let Colour([red, green, blue]) = colour(chief_fate(row));
            *pixel = ColorU8::from_rgba(red, green, blue, u8::MAX).premultiply();
        }
    }
    let png = BASE64_STANDARD.encode(picture.encode_png().map_err(io::Error::other)?);
    let (first, shown) =
        (map.range.rule(0).to_string(), |squares: u32| squares * (PICTURE_SIDE / squares).clamp(2, 24));
    let span = |labels: &[String]| format!("from {} to {}", labels[0], labels[labels.len() - 1]);
    let states = first.splitn(3, '/').nth(2).map(|states| format!("/{states}")).unwrap_or_default();
    Ok(html! {
        p.note {
            "Columns go " (span(&births)) ", and rows " (span(&survivals)) "; the lowest count changes most slowly. "
            "A rule with a glider has the colour of gliders, and any other that of its seeds' commonest fate. A clear square has no result. "
            "Under the pointer: " b #map-rule { (first) }
        }
        div.table {
            img #map-picture src={ "data:image/png;base64," (png) } width=(shown(width)) height=(shown(height)) alt="The map"
                data-births=(births.join(" ")) data-survivals=(survivals.join(" ")) data-states=(states);
        }
        script type="module" { (PreEscaped(include_str!("map.js"))) }
    })
}
