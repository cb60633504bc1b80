//! The catalogue as one web page, with a drawing of each entry.

use std::io::Write;

use maud::{Markup, html};

use super::card::Drawing;
use super::flight::in_flight;
use super::html::write_document;
use crate::{Entry, GliderEntry, Pattern, Point, Result, RunOptions};

/// Entries of one tiling and one period, or its spaceships.
struct Section<'a> {
    tiling: &'static str,
    heading: String,
    entries: &'a [(&'a Entry, Drawing)],
}

impl Section<'_> {
    fn anchor(&self) -> String {
        format!("{}-{}", self.tiling, self.heading.replace(' ', "-"))
    }
}

/// Writes an illustrated page of some entries, which come in order of tiling and period.
pub fn write_catalogue_page(entries: &[&Entry], options: &RunOptions, out: &mut dyn Write) -> Result<()> {
    write_catalogue_page_with_gliders(entries, &[], options, out)
}

/// The same, with some gliders in flight before the entries.
pub fn write_catalogue_page_with_gliders(
    entries: &[&Entry],
    gliders: &[&GliderEntry],
    options: &RunOptions,
    out: &mut dyn Write,
) -> Result<()> {
    let flights = crate::threads::map(options.threads, gliders.to_vec(), |glider| {
        let pattern = Pattern::from_word(&glider.pattern, None, Point::default(), &options.interrupt)?;
        Ok((glider, in_flight(&pattern, glider.period, &glider.name, options)?))
    })?;
    let drawn = crate::threads::map(options.threads, entries.to_vec(), |entry| {
        let object = entry.object();
        Ok((entry, Drawing::of_word(object.word().unwrap_or_default(), object.period(), &title(entry), options)?))
    })?;
    let sections: Vec<_> = drawn
        .chunk_by(|(a, _), (b, _)| a.tiling() == b.tiling() && heading(a) == heading(b))
        .map(|entries| Section { tiling: entries[0].0.tiling(), heading: heading(entries[0].0), entries })
        .collect();
    let body = html! {
        p {
            @if !entries.is_empty() || gliders.is_empty() {
                (entries.len()) " objects under Conway's Life, B3/S23. Each stands for its class. "
                "Tiles that change are orange. "
            }
            code { "quasilife run --object PATTERN" } " builds one."
        }
        nav {
            @if !gliders.is_empty() { p { b { "other rules" } " " a href="#gliders" { "gliders (" (gliders.len()) ")" } } }
            @for of_one_tiling in sections.chunk_by(|a, b| a.tiling == b.tiling) {
                p {
                    b { (of_one_tiling[0].tiling) }
                    @for section in of_one_tiling {
                        " " a href={ "#" (section.anchor()) } { (section.heading) " (" (section.entries.len()) ")" }
                    }
                }
            }
        }
        @if !gliders.is_empty() {
            h2 #gliders { "Gliders, each with its rule" }
            section { @for (glider, drawing) in &flights { (glider_card(glider, drawing)) } }
        }
        @for section in &sections {
            h2 id=(section.anchor()) { (section.tiling) ": " (section.heading) }
            section { @for (entry, drawing) in section.entries { (card(entry, drawing)) } }
        }
    };
    let drawings = drawn.iter().map(|(_, drawing)| drawing).chain(flights.iter().map(|(_, drawing)| drawing));
    write_document("The quasilife catalogue", "", drawings, body, out)
}

fn glider_card(glider: &GliderEntry, drawing: &Drawing) -> Markup {
    let caption = html! {
        b { (glider.name) }
        br;
        (glider.tiling) " with " (glider.neighbourhood) " neighbours; speed " (glider.speed)
        @if let Some(period) = glider.period { "; period " (period) }
        br;
        (glider.credit)
    };
    drawing.card(caption, &[("rule", Some(&glider.rule)), ("pattern", Some(&glider.pattern))])
}

fn heading(entry: &Entry) -> String {
    match entry.object().period() {
        _ if entry.object().is_spaceship() => "spaceships".into(),
        1 => "still lifes".into(),
        period => format!("period {period}"),
    }
}

fn title(entry: &Entry) -> String {
    match entry.name() {
        Some(name) => format!("{name}, {}", entry.object().code()),
        None => entry.object().code().into(),
    }
}

fn card(entry: &Entry, drawing: &Drawing) -> Markup {
    let object = entry.object();
    let caption = html! {
        b { (title(entry)) }
        @if object.period() > 1 {
            br;
            (format!("heat {:.1}, rotor {}", object.heat(), object.rotor()))
            @if object.is_trivial() { ", trivial" }
        }
    };
    drawing.card(caption, &[("class", Some(object.class())), ("pattern", object.word()), ("soup", entry.soup())])
}
