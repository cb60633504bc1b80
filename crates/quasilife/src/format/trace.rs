//! A trace as data: a row for its start, and one for each move.

use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;
use serde_json::json;

use crate::settle::Waypoint;
use crate::{Count, Error, Result, RunOptions, Trace};

const VERSION: u32 = 1;
/// Each takes about 50 bytes in CSV.
const MAX_MOVES: u64 = 20_000_000;

/// A kind of file that holds a [`Trace`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumMessage, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum TraceFormat {
    /// A table of moves.
    Csv,
    /// The journey and its moves.
    Json,
    /// A picture in vectors.
    Svg,
    /// A picture in pixels.
    Png,
}

crate::names::parses_by_name!(TraceFormat, "trace format");

impl TraceFormat {
    /// The format that a file's extension stands for.
    pub fn of(path: &Path) -> Result<TraceFormat> {
        path.extension().unwrap_or_default().to_string_lossy().parse().map_err(|error: Error| error.in_file(path))
    }
}

#[derive(Serialize)]
struct TraceRow {
    generation: Count,
    x: f64,
    y: f64,
    tile: Option<String>,
}

fn rows(trace: &Trace, options: &RunOptions, mut write: impl FnMut(TraceRow) -> io::Result<()>) -> Result<()> {
    trace.replay(options, |Waypoint { generation, offset, tile }| {
        let [x, y] = offset.map(|at| (at * 1e6).round() / 1e6 + 0.0);
        let generation = trace.start().generation() + &generation.into();
        Ok(write(TraceRow { generation, x, y, tile: tile.map(|tile| tile.to_string()) })?)
    })
}

fn check_size(trace: &Trace) -> Result<()> {
    if trace.journey().length > MAX_MOVES {
        return Err(Error::Limit(format!("a trace is written as data for at most {MAX_MOVES} moves")));
    }
    Ok(())
}

pub(super) fn write_csv(trace: &Trace, options: &RunOptions, out: &mut dyn Write) -> Result<()> {
    check_size(trace)?;
    let mut writer = csv::Writer::from_writer(out);
    writer.write_record(["generation", "x", "y", "tile"]).map_err(io::Error::from)?;
    rows(trace, options, |TraceRow { generation, x, y, tile }| {
        Ok(writer.write_record([generation.to_string(), x.to_string(), y.to_string(), tile.unwrap_or_default()])?)
    })?;
    Ok(writer.flush()?)
}

pub(super) fn write_json(trace: &Trace, options: &RunOptions, out: &mut dyn Write) -> Result<()> {
    check_size(trace)?;
    let (tiling, rule) = (trace.start().world().tiling(), trace.start().rule());
    writeln!(out, "{{\n \"format\": \"quasilife-trace\",\n \"version\": {VERSION},")?;
    writeln!(out, " \"tiling\": {},\n \"rule\": {},", json!(tiling.name()), json!(rule.to_string()))?;
    write!(out, " \"trace\": {},\n \"path\": [", json!(trace.journey()))?;
    let mut separator = "";
    rows(trace, options, |row| {
        write!(out, "{}\n  ", std::mem::replace(&mut separator, ","))?;
        Ok(serde_json::to_writer(&mut *out, &row)?)
    })?;
    Ok(writeln!(out, "\n ]\n}}")?)
}
