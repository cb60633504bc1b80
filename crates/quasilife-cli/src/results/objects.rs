//! Objects in a table.

use std::io::{self, Write};

use quasilife::ObjectRow;

use crate::terminal::{shortened, table, word_if_short};

/// The word comes last, since it can be very long.
pub fn print_table(rows: &[ObjectRow]) -> io::Result<()> {
    // The first column is left out if it would be empty.
    let first_column = if rows.iter().any(|row| row.count.is_some()) { 0 } else { 1 };
    let has_limits = rows.iter().any(|row| row.rules.flatten().is_some());
    let cells = |row: &ObjectRow| {
        let notes = [row.name.as_deref(), row.trivial.then_some("trivial")].into_iter().flatten();
        let unknown = (!row.known && row.class.is_some()).then_some("not in the catalogue");
        let large = (row.period.is_some() && row.class.is_none()).then_some("an oscillator too large to describe");
        let limits = row.rules.flatten().map(|rules| [&rules.needs, &rules.forbids].map(|counts| Some(counts.clone())));
        let cells = [
            row.count.map(|count| count.to_string()),
            row.period.map(|period| period.to_string()),
            row.heat.map(|heat| format!("{heat:.1}")),
            row.rotor.map(|rotor| rotor.to_string()),
            Some(shortened(row.code)),
            Some(notes.chain(unknown).chain(large).collect::<Vec<_>>().join(", ")),
        ];
        let names = [row.class.map(String::from), row.pattern.map(word_if_short)];
        let limits = limits.unwrap_or_default().into_iter().filter(|_| has_limits);
        cells.into_iter().skip(first_column).chain(limits).chain(names).map(Option::unwrap_or_default).collect()
    };
    let header = ["count", "period", "heat", "rotor", "code", "name"][first_column..].join(",");
    let header = format!("{header}{},class,pattern", if has_limits { ",needs,forbids" } else { "" });
    let mut out = io::stdout().lock();
    if rows.is_empty() {
        writeln!(out, "There are no objects.")
    } else {
        table(&mut out, &header, 0..4 - first_column, rows.iter().map(cells))
    }
}
