//! Objects as the commands show them: in JSON and in a table.

use std::io::{self, Write};

use quasilife::{Catalogue, Find, Inventory, LargeOscillator, Object};
use serde::Serialize;

use crate::terminal::{shortened, table};

/// The objects at an edge have a code and a count, and nulls for the rest. A large oscillator has its period too.
#[derive(Default, Serialize)]
pub struct ObjectRow<'a> {
    pub code: &'a str,
    period: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<u64>,
    class: Option<&'a str>,
    form: Option<&'a str>,
    pattern: Option<&'a str>,
    known: bool,
    name: Option<String>,
    trivial: bool,
    heat: Option<f64>,
    rotor: Option<u64>,
}

impl<'a> ObjectRow<'a> {
    pub fn new(object: &'a Object, catalogue: &Catalogue, count: Option<u64>) -> ObjectRow<'a> {
        ObjectRow {
            code: object.code(),
            period: Some(object.period()),
            count,
            class: Some(object.class()),
            form: Some(object.form()),
            pattern: object.word(),
            known: catalogue.knows(object),
            name: catalogue.name(object),
            trivial: object.is_trivial(),
            heat: Some(object.heat()),
            rotor: Some(object.rotor()),
        }
    }

    pub fn all_of(inventory: &'a Inventory, catalogue: &Catalogue) -> Vec<ObjectRow<'a>> {
        let found = |find: &'a Find| ObjectRow::new(&find.object, catalogue, Some(find.count));
        let mut rows: Vec<_> = inventory.finds.iter().map(found).collect();
        for LargeOscillator { code, period, .. } in &inventory.large {
            rows.push(ObjectRow { code, period: Some(*period), count: Some(1), ..ObjectRow::default() });
        }
        if inventory.at_edge > 0 {
            rows.push(ObjectRow { code: "edge", count: Some(inventory.at_edge), ..ObjectRow::default() });
        }
        rows
    }
}

/// The word comes last, since it can be very long.
pub fn print_table<'a>(rows: impl IntoIterator<Item = &'a ObjectRow<'a>>) -> io::Result<()> {
    let rows: Vec<_> = rows.into_iter().collect();
    // The first column is left out if it would be empty.
    let first_column = if rows.iter().any(|row| row.count.is_some()) { 0 } else { 1 };
    let cells = |row: &&ObjectRow| {
        let notes = [row.name.as_deref(), row.trivial.then_some("trivial")].into_iter().flatten();
        let unknown = (!row.known && row.class.is_some()).then_some("not in the catalogue");
        let large = (row.period.is_some() && row.class.is_none()).then_some("an oscillator too large to describe");
        let cells = [
            row.count.map(|count| count.to_string()),
            row.period.map(|period| period.to_string()),
            row.heat.map(|heat| format!("{heat:.1}")),
            row.rotor.map(|rotor| rotor.to_string()),
            Some(shortened(row.code)),
            Some(notes.chain(unknown).chain(large).collect::<Vec<_>>().join(", ")),
            row.class.map(String::from),
            row.pattern.map(|word| if word.len() > 200 { "(see --json)".into() } else { word.into() }),
        ];
        cells.into_iter().skip(first_column).map(Option::unwrap_or_default).collect()
    };
    let header = ["count", "period", "heat", "rotor", "code", "name", "class", "pattern"][first_column..].join(",");
    let mut out = io::stdout().lock();
    if rows.is_empty() {
        writeln!(out, "There are no objects.")
    } else {
        table(&mut out, &header, 0..4 - first_column, rows.iter().map(cells))
    }
}

/// Objects of the catalogue, or for it.
#[derive(Serialize)]
pub struct Listing<'a> {
    pub objects: Vec<ListedObject<'a>>,
}

#[derive(Serialize)]
pub struct ListedObject<'a> {
    pub tiling: &'a str,
    #[serde(flatten)]
    pub row: ObjectRow<'a>,
    pub soup: Option<&'a str>,
}
