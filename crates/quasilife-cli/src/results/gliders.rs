//! Gliders and guns, for a person to read.

use std::io::{self, Write};

use quasilife::{Glider, Gun};

use crate::terminal::{shortened, table, word_if_short};

/// The most rows in a table, and the most headings in a row.
const MOST_ROWS: usize = 20;
const MOST_HEADINGS: usize = 6;

/// The word comes last, since it can be very long.
pub fn print_gliders(out: &mut dyn Write, gliders: &[Glider]) -> io::Result<()> {
    if gliders.is_empty() {
        return writeln!(out, "  There are no gliders.\n");
    }
    let cells = |glider: &Glider| {
        let species = shortened(&glider.species);
        let (least, most) = (glider.min_population, glider.max_population);
        [
            ("count", Some(glider.count.to_string())),
            ("speed", glider.speed.map(|speed| format!("{speed:.3}"))),
            ("tiles", Some(if least == most { least.to_string() } else { format!("{least} to {most}") })),
            ("period", glider.period.map(|period| period.to_string())),
            ("displacement", glider.displacement.map(|moved| moved.map(short_number).join(","))),
            ("heading", headings(&glider.headings)),
            ("path", glider.path.map(|path| path.to_string())),
            ("proved", glider.path.map(|_| yes_or_no(glider.proved))),
            ("species", Some(species)),
            ("name", glider.name.clone()),
            ("example", glider.example.clone()),
            ("pattern", glider.pattern.as_deref().map(word_if_short)),
        ]
    };
    print_rows(out, gliders.iter().map(cells), "species")
}

/// What is proved of the straight gliders that have no period.
pub fn print_bounds(out: &mut dyn Write, gliders: &[Glider]) -> io::Result<()> {
    for glider in gliders.iter().take(MOST_ROWS).filter(|glider| glider.period.is_none()) {
        if let Some(([slow, fast], [left, right])) = glider.speed_bounds.zip(glider.heading_bounds) {
            let (slow, fast) = ((slow * 1e4).floor() / 1e4, (fast * 1e4).ceil() / 1e4);
            let (name, whose) = (
                glider.name.as_ref().unwrap_or(&glider.species),
                if glider.count > 1 { "The first one's" } else { "Its" },
            );
            writeln!(
                out,
                "  {name} flies for ever, at a speed from {slow} to {fast}. {whose} heading is from {left}° to {right}°.\n"
            )?;
        }
    }
    Ok(())
}

/// Prints nothing if there are none.
pub fn print_guns(out: &mut dyn Write, guns: &[Gun]) -> io::Result<()> {
    let cells = |gun: &Gun| {
        [
            ("count", Some(gun.count.to_string())),
            ("period", Some(gun.period.to_string())),
            ("gliders", Some(gun.gliders.to_string())),
            ("directions", Some(gun.directions.to_string())),
            ("proved", Some(yes_or_no(gun.proved))),
            ("gun", Some(gun.code.clone())),
            ("name", gun.name.clone()),
            ("example", gun.example.clone()),
            ("pattern", Some(word_if_short(&gun.pattern))),
        ]
    };
    if guns.is_empty() { Ok(()) } else { print_rows(out, guns.iter().map(cells), "kinds of gun") }
}

/// A table of one or more rows, without the columns that are empty. Each cell comes with its column's title.
fn print_rows<const COLUMNS: usize>(
    out: &mut dyn Write,
    all: impl ExactSizeIterator<Item = [(&'static str, Option<String>); COLUMNS]>,
    plural: &str,
) -> io::Result<()> {
    let (count, rows) = (all.len(), Vec::from_iter(all.take(MOST_ROWS)));
    let filled: Vec<_> = (0..COLUMNS).filter(|&column| rows.iter().any(|row| row[column].1.is_some())).collect();
    let header: Vec<_> = filled.iter().map(|&column| rows[0][column].0).collect();
    let rows = rows.iter().map(|row| filled.iter().map(|&column| row[column].1.clone().unwrap_or_default()).collect());
    table(out, &header.join(","), 0..filled.partition_point(|&column| column < 3), rows)?;
    if count > MOST_ROWS {
        writeln!(out, "  These are {MOST_ROWS} of {count} {plural}; --json has all.\n")?;
    }
    Ok(())
}

pub fn yes_or_no(answer: bool) -> String {
    if answer { "yes" } else { "no" }.into()
}

fn short_number(number: f64) -> String {
    // Adding 0 turns -0 into 0.
    ((number * 1000.0).round() / 1000.0 + 0.0).to_string()
}

/// Each different one, to the nearest degree.
fn headings(headings: &[f64]) -> Option<String> {
    let mut degrees: Vec<_> = headings.iter().map(|heading| heading.round() as u32 % 360).collect();
    degrees.sort_unstable();
    degrees.dedup();
    let shown: Vec<_> = degrees.iter().take(MOST_HEADINGS).map(|degrees| format!("{degrees}°")).collect();
    (!shown.is_empty()).then(|| shown.join(" ") + if degrees.len() > MOST_HEADINGS { " ..." } else { "" })
}
