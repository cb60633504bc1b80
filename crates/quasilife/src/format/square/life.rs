//! Life 1.05, which is pictures, each under a `#P` line with its position, and Life 1.06, which is a list of cells.

use std::collections::BTreeMap;

use super::contents::{FileContents, SquareHeader, check_length};
use super::plaintext;
use crate::Result;
use crate::error::invalid;
use crate::source::{Source, after, first_word};

const MAX_POPULATION: u64 = 1 << 26;
/// The side of the pictures that are written. The format allows lines of 80 characters.
const PICTURE_SIDE: u64 = 64;

/// Whether a line starts as a pair of coordinates does.
fn is_cell(line: &str) -> bool {
    line.starts_with(|first: char| first.is_ascii_digit() || matches!(first, '-' | '+'))
}

/// Reads either version: a line shows for itself whether it is a row of a picture or a cell.
pub(super) fn read(source: Source, mut header: SquareHeader) -> Result<FileContents> {
    let is_remark = plaintext::remark_test(source);
    for line in source.filled_lines().filter(|line| is_remark(line)) {
        read_remark(source, line, &mut header)?;
    }
    let mut canvas = header.canvas();
    let mut draw = |rows: &[&str], corner, canvas: &mut _| {
        plaintext::draw(source, &plaintext::checked_picture(source, rows, &mut header)?, rows, corner, canvas)
    };
    // The top left corner of the present picture, and its rows so far. As in Golly, a blank line is no row.
    let (mut corner, mut rows) = ((0, 0), Vec::new());
    // An empty list is a list, but a file of pictures has at least one.
    let mut has_body = source.filled_lines().next().and_then(|line| after("#Life", line)) == Some("1.06");
    for whole in source.lines() {
        let line = whole.trim();
        if let Some(text) = position(line) {
            draw(&rows, corner, &mut canvas)?;
            rows.clear();
            corner = if text.is_empty() { (0, 0) } else { source.coordinates(text)? };
        } else if is_cell(line) {
            let (x, y) = source.coordinates(line)?;
            canvas.add(x.into(), y.into(), 1, 1).map_err(|error| source.place(line, error))?;
            has_body = true;
        } else if !line.is_empty() && !is_remark(line) {
            rows.push(whole);
            has_body = true;
        }
    }
    draw(&rows, corner, &mut canvas)?;
    if !has_body {
        return Err(source.place(source.end(), invalid!("the file ends before the pattern's cells")));
    }
    Ok(FileContents { header, cells: canvas.finish() })
}

/// Takes a line that starts with `#`.
pub(super) fn read_remark(source: Source, line: &str, header: &mut SquareHeader) -> Result<()> {
    let is_mark = first_word(line) == ("#N", "") || position(line).is_some() || after("#Life", line).is_some();
    if is_mark { Ok(()) } else { header.read_remark(source, line) }
}

/// What follows `#P`, if the line places a picture.
pub(super) fn position(line: &str) -> Option<&str> {
    after("#P", line).filter(|rest| !rest.starts_with(char::is_alphabetic) || first_word(line).0.len() == 2)
}

/// The rule as these formats have it, with survival first and no letters.
fn rule_line(header: &SquareHeader) -> String {
    let rule = header.rule.to_string();
    let (birth, survival) = rule.trim_start_matches('B').split_once("/S").unwrap_or_default();
    format!("#R {survival}/{birth}{}\n", header.rule_suffix())
}

pub(super) fn write_pictures(contents: &FileContents) -> Result<String> {
    contents.check_population(MAX_POPULATION)?;
    let FileContents { header, cells } = contents;
    let unnamed = SquareHeader {
        name: None,
        comments: header.name.iter().chain(&header.comments).cloned().collect(),
        ..SquareHeader::default()
    };
    let mut text = format!("#Life 1.05\n{}", unnamed.remarks("", "#D"));
    text += &if header.unusual_rule().is_none() { "#N\n".into() } else { rule_line(header) };
    let Some(bounds) = cells.bounds()? else { return Ok(text + "#P 0 0\n.\n") };

    // The pictures of one band, each as the top row's y and the rows, by the x where they start.
    let mut pictures: BTreeMap<i64, (i64, Vec<u64>)> = BTreeMap::new();
    let mut flush = |pictures: &mut BTreeMap<i64, (i64, Vec<u64>)>| {
        for (x, (y, rows)) in std::mem::take(pictures) {
            let margin = rows.iter().map(|row| row.trailing_zeros()).min().unwrap_or(0);
            text += &format!("#P {} {y}\n", x + i64::from(margin));
            for row in rows.iter().map(|row| row >> margin) {
                text.extend((0..=row.checked_ilog2().unwrap_or(0)).map(|i| if row >> i & 1 == 1 { '*' } else { '.' }));
                text.push('\n');
            }
        }
        check_length(text.len() as u128)
    };
    let mut band = 0;
    cells.for_each_run(|run| {
        if run.y.abs_diff(bounds.top) / PICTURE_SIDE != band {
            band = run.y.abs_diff(bounds.top) / PICTURE_SIDE;
            flush(&mut pictures)?;
        }
        for x in (0..run.length as i64).map(|i| run.x + i) {
            let column = (x.abs_diff(bounds.left) % PICTURE_SIDE) as i64;
            let (top, rows) = pictures.entry(x - column).or_insert((run.y, Vec::new()));
            let row = (run.y - *top) as usize;
            rows.resize(row + 1, 0);
            rows[row] |= 1 << column;
        }
        Ok(())
    })?;
    flush(&mut pictures)?;
    Ok(text)
}

pub(super) fn write_list(contents: &FileContents) -> Result<String> {
    contents.check_population(MAX_POPULATION)?;
    let mut text = String::from("#Life 1.06\n");
    if contents.header.unusual_rule().is_some() {
        text += &rule_line(&contents.header);
    }
    contents.cells.for_each_run(|run| {
        text.extend((0..run.length as i64).map(|i| format!("{} {}\n", run.x + i, run.y)));
        check_length(text.len() as u128)
    })?;
    Ok(text)
}
