//! Numbers and tables, as the page shows them.

use crate::draw::xml_text;

const MOST_ROWS: usize = 1000;
/// A longer table is folded away.
const MOST_ROWS_OPEN: usize = 24;

/// With commas between its thousands.
pub fn whole(number: u64) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", whole(number / 1000), number % 1000) }
}

/// As in `1 soup` and `2,000 soups`.
pub fn counted(number: u64, noun: &str) -> String {
    let ending = if noun.ends_with('s') { "es" } else { "s" };
    format!("{} {noun}{}", whole(number), if number == 1 { "" } else { ending })
}

/// To so many significant digits, but never losing a whole one.
pub fn figure(value: f64, digits: usize) -> String {
    let rounded: f64 = format!("{value:.*e}", digits - 1).parse().unwrap_or(value);
    match rounded.abs() {
        0.0 => "0".into(),
        ..0.001 => format!("{rounded:e}"),
        ..1000.0 => rounded.to_string(),
        _ => format!("{}{}", if value < 0.0 { "-" } else { "" }, whole(value.abs().round() as u64)),
    }
}

pub fn fixed(value: Option<f64>, places: usize) -> String {
    value.map_or_else(|| "–".into(), |value| format!("{value:.places$}"))
}

/// A value and its standard error, to the error's second digit.
pub fn estimate(value: Option<f64>, error: Option<f64>) -> String {
    match (value, error.filter(|&error| error > 0.0)) {
        (Some(value), Some(error)) => {
            let places = (1.0 - error.log10().floor()).clamp(0.0, 9.0) as usize;
            format!("{value:.places$} ± {error:.places$}")
        }
        (Some(value), None) => figure(value, 4),
        (None, _) => fixed(None, 0),
    }
}

#[derive(Clone, Copy)]
pub enum Column<'a> {
    Text(&'a str),
    Number(&'a str),
    /// For copying.
    Word(&'a str),
}

impl Column<'_> {
    /// Its title, and the attribute of its cells.
    fn parts(&self) -> (&str, &str) {
        match *self {
            Column::Text(title) => (title, ""),
            Column::Number(title) => (title, " class=n"),
            Column::Word(title) => (title, " class=w"),
        }
    }
}

/// A table of plain texts. A long one is folded under a line that says what it is.
pub fn table(what: &str, columns: &[Column], rows: impl ExactSizeIterator<Item = Vec<String>>) -> String {
    let count = rows.len();
    let table = open_table(columns, rows);
    if count > MOST_ROWS_OPEN { folded(&format!("{what} ({})", counted(count as u64, "row")), &table) } else { table }
}

pub fn open_table(columns: &[Column], rows: impl ExactSizeIterator<Item = Vec<String>>) -> String {
    let (mut html, count) = (String::from("<div class=table><table><thead><tr>"), rows.len());
    html.extend(columns.iter().map(Column::parts).map(|(title, class)| format!("<th{class}>{}", xml_text(title))));
    html.push_str("<tbody>\n");
    for row in rows.take(MOST_ROWS) {
        html.push_str("<tr>");
        html.extend(
            columns.iter().zip(row).map(|(column, text)| format!("<td{}>{}", column.parts().1, xml_text(&text))),
        );
        html.push('\n');
    }
    html.push_str("</table></div>\n");
    if count > MOST_ROWS {
        html += &format!(
            "<p class=note>These are the first {}; <code>--json</code> has all.</p>\n",
            whole(MOST_ROWS as u64)
        );
    }
    html
}

pub fn folded(summary: &str, html: &str) -> String {
    format!("<details><summary>{}</summary>\n{html}</details>\n", xml_text(summary))
}
