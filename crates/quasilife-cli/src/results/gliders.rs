//! Gliders, for a person to read.

use std::io::{self, Write};

use quasilife::Glider;

use crate::terminal::{shortened, table};

/// The most species in a table, and the most headings in a row.
const MOST_SPECIES: usize = 20;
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
            ("speed", Some(format!("{:.3}", glider.speed))),
            ("tiles", Some(if least == most { least.to_string() } else { format!("{least} to {most}") })),
            ("period", glider.period.map(|period| period.to_string())),
            ("displacement", glider.displacement.map(|moved| moved.map(short_number).join(","))),
            ("heading", headings(&glider.headings)),
            ("species", Some(species)),
            ("name", glider.name.clone()),
            ("example", glider.example.clone()),
            ("pattern", glider.pattern.clone().map(|word| if word.len() > 200 { "(see --json)".into() } else { word })),
        ]
    };
    let rows: Vec<_> = gliders.iter().take(MOST_SPECIES).map(cells).collect();
    let filled: Vec<_> = (0..rows[0].len()).filter(|&column| rows.iter().any(|row| row[column].1.is_some())).collect();
    let header: Vec<_> = filled.iter().map(|&column| rows[0][column].0).collect();
    let rows = rows.iter().map(|row| filled.iter().map(|&column| row[column].1.clone().unwrap_or_default()).collect());
    table(out, &header.join(","), 0..3, rows)?;
    if gliders.len() > MOST_SPECIES {
        writeln!(out, "  These are {MOST_SPECIES} of {} species; --json has all.\n", gliders.len())?;
    }
    Ok(())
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
