//! Objects as the commands show them: in JSON, in a table and as files in a folder.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use quasilife::{Catalogue, Format, Object, Paths, Pattern, RunOptions, WholeFile, WriteOptions};
use serde::Serialize;

use crate::soup::tables::{shortened, table};

/// The objects at an edge have a code and a count, and nulls for the rest.
#[derive(Default, Serialize)]
pub struct Row<'a> {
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

impl<'a> Row<'a> {
    pub fn new(object: &'a Object, catalogue: &Catalogue, count: Option<u64>) -> Row<'a> {
        Row {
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

    pub fn at_edge(count: u64) -> Row<'a> {
        Row { code: "edge", count: Some(count), ..Row::default() }
    }
}

/// The word comes last, since it can be very long.
pub fn print_table<'a>(rows: impl IntoIterator<Item = &'a Row<'a>>) -> io::Result<()> {
    let rows: Vec<_> = rows.into_iter().collect();
    let counts = usize::from(rows.iter().any(|row| row.count.is_some()));
    let cells = |row: &&Row| {
        let notes = [row.name.as_deref(), row.trivial.then_some("trivial")].into_iter().flatten();
        let unknown = (!row.known && row.class.is_some()).then_some("not in the catalogue");
        let cells = [
            row.count.map(|count| count.to_string()),
            row.period.map(|period| period.to_string()),
            row.heat.map(|heat| format!("{heat:.1}")),
            row.rotor.map(|rotor| rotor.to_string()),
            Some(shortened(row.code)),
            Some(notes.chain(unknown).collect::<Vec<_>>().join(", ")),
            row.class.map(String::from),
            row.pattern.map(|word| if word.len() > 200 { "(see --json)".into() } else { word.into() }),
        ];
        cells.into_iter().skip(1 - counts).map(Option::unwrap_or_default).collect()
    };
    let header = format!("{}period,heat,rotor,code,name,class,pattern", "count,".repeat(counts));
    let mut out = io::stdout().lock();
    if rows.is_empty() {
        writeln!(out, "There are no objects.")
    } else {
        table(&mut out, &header, 0..3 + counts, rows.iter().map(cells))
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct FolderFlags {
    /// Write each form by itself into this folder, which is made if need be
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// The extension of those files, such as json, svg, png or rle
    #[arg(long, value_name = "F", default_value = "qlife", requires = "output")]
    format: Format,
}

impl FolderFlags {
    /// Makes the folder, and fails if patterns of this world and rule could not be written into it.
    pub fn check(&self, pattern: &Pattern) -> Result<()> {
        let Some(folder) = &self.output else { return Ok(()) };
        self.format.check(pattern)?;
        std::fs::create_dir_all(folder).with_context(|| format!("{} cannot be made a folder", folder.display()))?;
        Ok(WholeFile::create(folder.join("object")).map(drop)?)
    }

    /// Each file is named by its object's code, cut short if it is long, and its form.
    pub fn write<'a>(
        &self,
        objects: impl IntoIterator<Item = (&'a Object, &'a Pattern)>,
        paths: &Paths,
        run: &RunOptions,
    ) -> Result<()> {
        let Some(folder) = &self.output else { return Ok(()) };
        let mut options = WriteOptions::default();
        options.run = run.clone();
        for (object, pattern) in objects {
            let name = Catalogue::shipped().name(object);
            let pattern = pattern.clone().with_notes(Some(name.as_deref().unwrap_or(object.code())), object.word());
            let path = folder.join(format!("{:.40}_{}.{}", object.code(), object.form(), self.format));
            paths.check("an object's file", &path)?;
            pattern.write_file(self.format, &options, WholeFile::create(path)?)?;
        }
        Ok(())
    }
}
