//! Printing: messages, JSON and tables.

use std::io::{self, Write};

use anyhow::Result;
use comfy_table::{CellAlignment, Table, presets};
use quasilife::printable;

/// Writes one line to standard error. It may hold a file's name or content, so it is made safe for a terminal.
pub fn tell(label: &str, message: &str) -> io::Result<()> {
    writeln!(io::stderr(), "{label}: {}", printable(message))
}

/// Prints one JSON document.
pub fn print_json(document: &impl serde::Serialize) -> Result<()> {
    Ok(writeln!(io::stdout(), "{}", serde_json::to_string_pretty(document)?)?)
}

/// A large object's apgcode would stretch the table.
pub fn shortened(code: &str) -> String {
    if code.len() > 43 { format!("{code:.40}...") } else { code.into() }
}

/// `header` has commas between its titles.
pub fn table(
    out: &mut dyn Write,
    header: &str,
    numeric: std::ops::Range<usize>,
    rows: impl IntoIterator<Item = Vec<String>>,
) -> io::Result<()> {
    let mut table = Table::new();
    table.load_preset(presets::NOTHING).set_header(header.split(',')).add_rows(rows);
    for (place, column) in table.column_iter_mut().enumerate() {
        column.set_padding((2, 0));
        if numeric.contains(&place) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    writeln!(out, "{}\n", table.trim_fmt())
}
