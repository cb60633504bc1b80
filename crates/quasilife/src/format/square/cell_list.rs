//! A list of live cells that has no `#Life` line, so that its first numbers may be the size of a board.

use super::contents::{FileContents, SquareHeader};
use super::life;
use super::size::{self, is_size};
use crate::Result;
use crate::error::{invalid, quoted};
use crate::grid::picture;
use crate::source::{Source, first_word};

type ListedCell = (i64, i64);

/// What some exercises put after the last cell.
const END_MARK: ListedCell = (-1, -1);

/// The coordinates in a row, which a spreadsheet may have saved.
fn cell(source: Source, row: &str) -> Result<ListedCell> {
    let row = row.trim().trim_end_matches([',', ';']);
    let (x, y) = row.split_once([',', ';']).unwrap_or_else(|| first_word(row));
    let [x, y] = [x, y].map(|word| word.trim().trim_matches('"')).map(|word| word.strip_suffix(".0").unwrap_or(word));
    Ok((source.number(x, "an x coordinate")?, source.number(y, "a y coordinate")?))
}

pub(super) fn is_cell(row: &str) -> bool {
    cell(Source(row), row).is_ok()
}

/// Whether a line is `x,y`, as a spreadsheet names its columns.
pub(super) fn is_column_titles(line: &str) -> bool {
    line.chars().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase).eq("xy".chars())
}

/// Whether some rows, which are not blank, are cells under any sizes and counts.
pub(super) fn is_list(rows: &[&str]) -> bool {
    let is_pictured = |row: &&str| picture::is_row(row) && !is_cell(row) && !is_size(row);
    rows.last().is_some_and(|last| is_cell(last)) && !rows.iter().take(size::MAX_NUMBERS + 1).any(is_pictured)
}

pub(super) fn read(source: Source, mut header: SquareHeader) -> Result<FileContents> {
    for line in source.filled_lines().filter(|line| line.starts_with('#')) {
        life::read_remark(source, line, &mut header)?;
    }
    let lines = source.filled_lines().filter(|line| !line.starts_with('#') && !picture::is_empty(line));
    let rows = picture::rows(source, lines.skip_while(|line| is_column_titles(line)))?;
    let heading_numbers = |row: &&str| size::numbers(row).or_else(|| Some(vec![row.parse().ok()?]));
    // The heading runs at least to the last line that cannot be a cell.
    let numeric = rows.iter().take(size::MAX_NUMBERS).map_while(heading_numbers).count();
    let mut heading = rows[..numeric].iter().rposition(|row| !is_cell(row)).map_or(0, |last| last + 1);
    let all: Vec<ListedCell> = rows[heading..].iter().map(|row| cell(source, row)).collect::<Result<_>>()?;

    let mut cells = &all[..];
    if let [others @ .., END_MARK] = cells
        && !others.is_empty()
        && others.iter().all(|&(x, y)| x >= 0 && y >= 0)
    {
        header
            .warnings
            .push("the last line, -1 -1, is read as the end of the list; if it is a cell, put #Life 1.06 first".into());
        cells = others;
    }
    if let [first, others @ ..] = cells
        && rows[..heading].iter().filter_map(heading_numbers).flatten().count() < 2
        && is_board_of(*first, others)
    {
        (heading, cells) = (heading + 1, others);
    }
    if heading > 0 {
        let numbers = quoted(&rows[..heading].join(" "));
        header.warnings.push(format!(
            "the first numbers, {numbers}, are read as a board's size, and the rest as live cells; if they are all cells, \
             put #Life 1.06 first"
        ));
    } else if cells.len() > 1 && cells.iter().all(|cell| matches!(cell, (0 | 1, 0 | 1))) {
        header
            .warnings
            .push("each line is read as the x and y of a live cell; if it is a row, write it with . and O".into());
    }

    // A board's cells count from its corner, and a grid's from its middle.
    let (width, height) = header.sides().filter(|_| heading > 0).unwrap_or_default();
    let mut canvas = header.canvas();
    for (&(x, y), row) in cells.iter().zip(&rows[heading..]) {
        let (x, y) = (i128::from(x) - i128::from(width / 2), i128::from(y) - i128::from(height / 2));
        canvas.add(x, y, 1, 1).map_err(|error| source.place(row, error))?;
    }
    if cells.is_empty() {
        return Err(source.place(source.end(), invalid!("the file ends before the pattern's cells")));
    }
    Ok(FileContents { header, cells: canvas.finish() })
}

/// Whether a pair is better taken for the sides of a board with some cells than for one more cell. Cells may count from 1,
/// and so reach the sides; but then a pair that has a cell beside it is a part of the pattern.
fn is_board_of((width, height): ListedCell, cells: &[ListedCell]) -> bool {
    let fit = |width: i64, height: i64| cells.iter().all(|&(x, y)| (0..width).contains(&x) && (0..height).contains(&y));
    let fit_either_way = |more: i64| {
        let (width, height) = (width.saturating_add(more), height.saturating_add(more));
        fit(width, height) || fit(height, width)
    };
    let is_beside = |&(x, y): &ListedCell| x.abs_diff(width).max(y.abs_diff(height)) <= 1;
    !cells.is_empty()
        && width.min(height) > 2
        && (fit_either_way(0) || (fit_either_way(1) && !cells.iter().any(is_beside)))
}
