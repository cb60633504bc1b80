//! Printing: messages, JSON, tables and progress.

use std::io::{self, Write};
use std::time::Duration;

use anyhow::Result;
use comfy_table::{CellAlignment, Table, presets};
use indicatif::{ProgressBar, ProgressStyle};
use quasilife::printable;

/// Writes one line to standard error. It may hold a file's name or content, so it is made safe for a terminal.
pub fn tell(label: &str, message: &str) -> io::Result<()> {
    writeln!(io::stderr(), "{label}: {}", printable(message))
}

/// Prints one JSON document.
pub fn print_json(document: &impl serde::Serialize) -> Result<()> {
    let mut out = io::BufWriter::with_capacity(1 << 16, io::stdout().lock());
    serde_json::to_writer_pretty(&mut out, document).map_err(io::Error::from)?;
    writeln!(out)?;
    Ok(out.flush()?)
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

/// It counts `things`, and shows only when standard error is a terminal.
pub fn progress_bar(all: Option<u64>, things: &str) -> Result<ProgressBar> {
    let (bar, template) = match all {
        Some(all) => {
            (ProgressBar::new(all), "{wide_bar} {human_pos} of {human_len} THINGS in {elapsed}, {eta} left{msg}")
        }
        None => (ProgressBar::no_length(), "{human_pos} THINGS in {elapsed_precise}{msg}"),
    };
    bar.set_style(ProgressStyle::with_template(&template.replace("THINGS", things))?);
    // The clock shows that it is alive while slow work is under way.
    bar.enable_steady_tick(Duration::from_secs(1));
    Ok(bar)
}

/// A longer word, of an object or a rule, is given only in JSON.
pub const LONGEST_WORD: usize = 200;

pub fn word_if_short(word: &str) -> String {
    if word.len() > LONGEST_WORD { "(see --json)" } else { word }.into()
}
