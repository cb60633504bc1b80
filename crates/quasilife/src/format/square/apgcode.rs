//! An apgcode as the whole of a file. A rule other than Life follows it after a slash, as in Catagolue's addresses.

use super::contents::{FileContents, SquareHeader};
use crate::error::invalid;
use crate::pattern::apgcode::{self, Motion};
use crate::settle::plane::cells::shape;
use crate::source::Source;
use crate::{Engine, Error, Neighbourhood, Pattern, Result, RunOptions};

/// The longest period that is looked for.
const MAX_PERIOD: usize = 4096;
/// The most cells in all phases together.
const MAX_CELLS: u64 = 1 << 20;
/// The farthest that a cell may be from the first, in x and in y.
const MAX_SPAN: u64 = 40_000_000;

pub(super) fn read(source: Source, mut header: SquareHeader) -> Result<FileContents> {
    let mut lines = source.filled_lines().filter(|line| !line.starts_with('#'));
    let line = lines.next().unwrap_or(source.end());
    if let Some(more) = lines.next() {
        return Err(source.place(more, invalid!("a file holds one apgcode, and here is more")));
    }
    for remark in source.filled_lines().filter(|line| line.starts_with('#')) {
        header.read_remark(source, remark)?;
    }
    let (code, rule) = line.split_once('/').unwrap_or((line, ""));
    if !rule.is_empty() {
        header.read_rule(source, rule)?;
    }
    let mut canvas = header.canvas();
    for (x, y) in apgcode::decode(code).map_err(|error| source.place(line, error))? {
        canvas.add(x.into(), y.into(), 1, 1)?;
    }
    Ok(FileContents { header, cells: canvas.finish() })
}

pub(super) fn write(pattern: &Pattern) -> Result<String> {
    let options = RunOptions { engine: Engine::Sparse, ..RunOptions::default() };
    let (mut phases, mut room) = (Vec::<Vec<(i64, i64)>>::new(), MAX_CELLS);
    let mut current = pattern.clone();
    while phases.len() <= MAX_PERIOD
        && let Some(left) = current.population().to_u64().and_then(|population| room.checked_sub(population))
    {
        let mut cells: Vec<_> = current.tiles()?.map(|(cell, _)| (cell.x, cell.y)).collect();
        cells.sort_unstable();
        check_span(&cells)?;
        if let Some(first) = phases.first().filter(|first| shape(first).eq(shape(&cells))) {
            let code = apgcode::encode(&phases, if *first == cells { Motion::Stationary } else { Motion::Moving });
            let letter = if pattern.world().neighbourhood() == Neighbourhood::Edge { "v" } else { "" };
            let rule = pattern.rule().word() + letter;
            return Ok(if rule == "b3s23" { format!("{code}\n") } else { format!("{code}/{rule}\n") });
        }
        phases.push(cells);
        (current, room) = (current.advance(&1.into(), &options)?, left);
    }
    Err(invalid!(
        "only a still life, oscillator or spaceship has an apgcode, and this pattern does not come back within \
         {MAX_PERIOD} generations and {MAX_CELLS} cells in all"
    ))
}

/// Fails if cells are so far apart that their code would be mostly zeros, and longer than any that is read.
fn check_span(cells: &[(i64, i64)]) -> Result<()> {
    if cells.iter().any(|&(x, y)| x.abs_diff(cells[0].0).max(y.abs_diff(cells[0].1)) > MAX_SPAN) {
        return Err(Error::Limit(format!("the cells of an apgcode may be at most {MAX_SPAN} apart")));
    }
    Ok(())
}
