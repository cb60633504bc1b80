//! What pages are made of: the whole document, tables and folds.

use std::io::Write;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::card::{Drawing, animations};
use super::numbers::{counted, whole};
use crate::draw::is_xml;
use crate::{Palette, Result};

const MOST_ROWS: usize = 1000;
/// A longer table is folded away.
const MOST_ROWS_OPEN: usize = 24;

/// Writes a whole page, which fetches nothing. Whatever animates its drawings is added to its CSS.
pub fn write_document<'a>(
    title: &str,
    drawings: impl IntoIterator<Item = &'a Drawing>,
    body: Markup,
    out: &mut dyn Write,
) -> Result<()> {
    let animations = animations(drawings);
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width,initial-scale=1";
                title { (title) }
                style { (PreEscaped(include_str!("page.css"))) (dark_drawings()) (animations) }
            }
            body {
                h1 { (title) }
                @if !animations.0.is_empty() { (pause_box()) }
                (body)
            }
        }
    };
    // HTML has no way to write a control character.
    let text = page.into_string().replace(|letter| letter != '\n' && !is_xml(letter), " ");
    Ok(writeln!(out, "{text}")?)
}

pub fn pause_box() -> Markup {
    html! { label.pause { input #pause type="checkbox"; " Pause" } }
}

/// A note that a terminal shows too, with its commands between backticks.
pub fn note(text: &str) -> Markup {
    html! { p { @for (place, part) in text.split('`').enumerate() { @if place % 2 == 1 { code { (part) } } @else { (part) } } } }
}

/// An id or a word, which a line may break after any underscore. The style sheet breaks a part only if it is too long for a line.
pub fn breakable(text: &str) -> Markup {
    html! { @for part in text.split_inclusive('_') { (part) @if part.ends_with('_') { wbr; } } }
}

/// Drawings and plots are made in the light palette. These rules give them the dark one, if the reader has chosen that theme.
fn dark_drawings() -> Markup {
    let (light, dark) = (Palette::Light.colours(), Palette::Dark.colours());
    let rule = |(from, to)| format!(r#"[fill="{from}" i]{{fill:{to}}}[stroke="{from}" i]{{stroke:{to}}}"#);
    let rules: String = light.all().zip(dark.all()).map(rule).collect();
    PreEscaped(format!("@media screen and (prefers-color-scheme:dark){{{rules}}}\n"))
}

#[derive(Clone, Copy)]
pub enum Column<'a> {
    Text(&'a str),
    Number(&'a str),
    /// For copying.
    Word(&'a str),
}

impl Column<'_> {
    fn title(&self) -> &str {
        let (Column::Text(title) | Column::Number(title) | Column::Word(title)) = self;
        title
    }

    /// Its cells' class, in the style sheet.
    fn class(&self) -> Option<&'static str> {
        match self {
            Column::Text(_) => None,
            Column::Number(_) => Some("n"),
            Column::Word(_) => Some("w"),
        }
    }
}

/// A table of plain texts. A long one is folded under a line that says what it is.
pub fn table(what: &str, columns: &[Column], rows: impl ExactSizeIterator<Item = Vec<String>>) -> Markup {
    let count = rows.len();
    let table = open_table(columns, rows);
    if count > MOST_ROWS_OPEN { folded(&format!("{what} ({})", counted(count as u64, "row")), table) } else { table }
}

pub fn open_table(columns: &[Column], rows: impl ExactSizeIterator<Item = Vec<String>>) -> Markup {
    let is_cut = rows.len() > MOST_ROWS;
    html! {
        table.rows {
            thead {
                tr { @for column in columns { th class=[column.class()] { (column.title()) } } }
            }
            tbody {
                @for row in rows.take(MOST_ROWS) {
                    tr {
                        @for (column, text) in columns.iter().zip(row) {
                            td class=[column.class()] data-title=(column.title()) { (breakable(&text)) }
                        }
                    }
                }
            }
        }
        @if is_cut {
            p.note { "These are the first " (whole(MOST_ROWS as u64)) "; " code { "--json" } " has all." }
        }
    }
}

pub fn folded(summary: &str, content: Markup) -> Markup {
    html! { details { summary { (summary) } (content) } }
}
