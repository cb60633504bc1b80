//! Plaintext (`.cells`): a picture in `.` and `O`, under comments that start with `!`.

use super::canvas::Canvas;
use super::contents::{FileContents, SquareHeader, check_length};
use crate::Result;
use crate::error::invalid;
use crate::pattern::tree::Rectangle;
use crate::source::{Source, after};

pub(super) fn read(source: Source, mut header: SquareHeader) -> Result<FileContents> {
    let is_comment = |line: &str| line.trim_start().starts_with(['!', '#']);
    let mut corner = None;
    for line in source.filled_lines().filter(|line| is_comment(line)) {
        if let Some(name) = after("!Name:", line) {
            header.name = Some(name.into());
        } else if let Some(rule) = after("!Rule:", line) {
            header.read_rule(source, rule)?;
        } else if let Some(position) = after("!Position:", line).filter(|_| header.sides().is_some()) {
            corner = Some(source.coordinates(position)?);
        } else if line.starts_with('#') {
            header.read_remark(source, line)?;
        } else {
            header.add_comment(&line[1..]);
        }
    }

    let rows = source.lines().filter(|line| !is_comment(line)).skip_while(|line| line.trim().is_empty());
    if rows.clone().next().is_none() {
        return Err(source.place(source.end(), invalid!("the file ends before the pattern's cells")));
    }
    let mut canvas = header.canvas();
    read_picture(source, rows, corner.unwrap_or((0, 0)), &mut canvas)?;
    let mut cells = canvas.finish();
    if let (Some(_), None, Some(bounds)) = (header.sides(), corner, cells.bounds()?) {
        cells = cells.moved(-(i128::from(bounds.right) + 1) / 2, -(i128::from(bounds.bottom) + 1) / 2)?;
    }
    Ok(FileContents { header, cells })
}

/// Whether a character is a live cell in a picture.
pub(super) fn is_alive(character: char) -> bool {
    matches!(character, 'O' | 'o' | '*' | 'X' | 'x')
}

/// Reads the rows of a picture, untrimmed, from its top left corner.
///
/// Blanks before a row are indentation if every row has as many. In a picture with dots the first row may lack them, as it
/// does when copied from an indented text. Any others may stand for dead cells, so they are refused.
pub(super) fn read_picture<'a>(
    source: Source,
    rows: impl Iterator<Item = &'a str> + Clone,
    (left, top): (i64, i64),
    canvas: &mut Canvas,
) -> Result<()> {
    for (y, row) in (top.into()..).zip(rows.clone()) {
        read_row(source, row.trim(), (left.into(), y), canvas)?;
    }
    let filled = rows.filter(|row| !row.trim().is_empty());
    let indentation = |row: &str| row.chars().take_while(|character| character.is_whitespace()).count();
    let least = filled.clone().map(indentation).min().unwrap_or(0);
    let Some(indented) = filled.clone().find(|row| indentation(row) > least) else { return Ok(()) };
    let has_dots = filled.clone().any(|row| row.contains('.'));
    let are_rest_alike = filled.skip(1).all(|row| indentation(row) == indentation(indented));
    if has_dots && are_rest_alike && indentation(indented) >= least + 2 {
        return Ok(());
    }
    Err(source.place(indented, invalid!("blanks here may be indentation or dead cells; write dead cells as .")))
}

/// Reads one row of a picture, which starts at (x, y).
fn read_row(source: Source, row: &str, (x, y): (i128, i128), canvas: &mut Canvas) -> Result<()> {
    if let Some(stray) = row.find(|character| character != '.' && !is_alive(character)) {
        if row[stray..].starts_with(char::is_whitespace) {
            return Err(source.place(&row[stray..], invalid!("found a blank among the cells; write dead cells as .")));
        }
        return Err(source.unexpected(&row[stray..], "a dead cell (.) or a live one (O or *)"));
    }
    for (x, cells) in (x..).step_by(64).zip(row.as_bytes().chunks(64)) {
        let bits = cells.iter().rev().fold(0, |bits, &cell| bits << 1 | u64::from(cell != b'.'));
        canvas.add_row(x, y, bits).map_err(|error| source.place(row, error))?;
    }
    Ok(())
}

pub(super) fn write(FileContents { header, cells }: &FileContents) -> Result<String> {
    let Rectangle { left, top, right, bottom } =
        cells.bounds()?.unwrap_or(Rectangle { left: 0, top: 0, right: 0, bottom: 0 });
    let (width, height) = (u128::from(right.abs_diff(left)) + 1, u128::from(bottom.abs_diff(top)) + 1);
    check_length((width + 1).saturating_mul(height))?;
    let mut text = header.remarks("!Name:", "!");
    if let Some(rule) = header.unusual_rule() {
        text += &format!("!Rule: {rule}\n");
    }
    if header.sides().is_some() {
        text += &format!("!Position: {left},{top}\n");
    }
    let mut picture = (".".repeat(width as usize) + "\n").repeat(height as usize).into_bytes();
    cells.for_each_run(|run| {
        let start = (run.y - top) as usize * (width as usize + 1) + (run.x - left) as usize;
        picture[start..][..run.length as usize].fill(b'O');
        Ok(())
    })?;
    Ok(text + &String::from_utf8_lossy(&picture))
}
