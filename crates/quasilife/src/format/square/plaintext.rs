//! Plaintext (`.cells`): a picture in `.` and `O`, under comments that start with `!`. Any other [picture](crate::grid::picture)
//! is read too, and a programming exercise's may stand under its size.

use super::canvas::Canvas;
use super::contents::{FileContents, SquareHeader, check_length};
use super::size::{self, is_size};
use crate::Result;
use crate::error::{invalid, quoted};
use crate::grid::picture::{self, Ink, TextPicture, indentation};
use crate::pattern::tree::Rectangle;
use crate::source::{Source, after};

pub(super) fn read(source: Source, mut header: SquareHeader) -> Result<FileContents> {
    let is_remark = remark_test(source);
    let is_comment = |line: &str| line.trim_start().starts_with('!') || is_remark(line);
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

    let all_rows = picture::rows(source, source.lines().filter(|line| !is_comment(line)))?;
    let (heading, mut rows) = split_heading(&all_rows);
    let (Some(first), Some(last)) = (rows.first(), rows.last()) else {
        return Err(source.place(source.end(), invalid!("the file ends before the pattern's cells")));
    };
    let starts_with_remark = source.filled_lines().take_while(|line| line.starts_with('#')).any(&is_remark);
    let is_hashes = first.trim().bytes().all(|byte| byte == b'#') && first.trim().len() != last.trim().len();
    if is_hashes && starts_with_remark {
        return Err(source.place(first, invalid!("this may be a comment or live cells; start comments with !")));
    }

    let picture = checked_picture(source, &rows, &mut header)?;
    let width = picture.width(source, &rows).ok();
    if let Some(blank) = rows.iter().find(|row| row.trim().is_empty())
        && width.is_some()
        && picture.marks_dead_cells()
        && !(picture.is_plaintext() && source.0.starts_with('!'))
    {
        let (line, reading) =
            (source.line_number(blank), if picture.is_plaintext() { "read as dead rows" } else { "skipped" });
        header
            .warnings
            .push(format!("blank lines, such as line {line}, are {reading}, and all the rows are one board"));
        rows.retain(|row| picture.is_plaintext() || !row.trim().is_empty());
    }
    let widest = || rows.iter().map(|row| picture.cells(row).len()).max();
    let (columns, height) = (width.or_else(widest).unwrap_or(0), rows.len());
    let stated: Vec<_> = heading.iter().filter_map(|line| size::numbers(line)).flatten().collect();
    let is_as_stated = stated.is_empty() || (stated.contains(&columns) && stated.contains(&height));
    if !is_as_stated {
        if (picture.uses('0') || picture.uses('1')) && heading.iter().all(|line| picture::is_row(line)) {
            // They are more likely rows, with a short one after them.
            picture.width(source, &all_rows)?;
        }
        header.warnings.push(format!(
            "the first numbers, {}, are read as a board's size, though the picture has {height} rows and {columns} columns",
            quoted(heading.join(" ").trim())
        ));
    }

    if header.sides() == Some((columns as u64, height as u64)) {
        corner = corner.or(Some((-(columns as i64 / 2), -(height as i64 / 2))));
    }
    let mut canvas = header.canvas();
    draw(source, &picture, &rows, corner.unwrap_or((0, 0)), &mut canvas)?;
    let mut cells = canvas.finish();
    if let (Some(_), None, Some(bounds)) = (header.sides(), corner, cells.bounds()?) {
        cells = cells.moved(-(i128::from(bounds.right) + 1) / 2, -(i128::from(bounds.bottom) + 1) / 2)?;
    }
    Ok(FileContents { header, cells })
}

/// A test of whether a line of a file is a comment that starts with `#`. In a picture whose live cells are `#`, a row is none.
pub(super) fn remark_test(source: Source) -> impl Fn(&str) -> bool + Clone + use<> {
    fn is_hash_row(line: &str) -> bool {
        picture::marks(line).all(|(mark, _)| mark == '#' || Ink::of(mark).is_some_and(|ink| ink <= Ink::Zero))
    }
    let lines = source.filled_lines().filter(|line| !line.starts_with(['#', '!']) || is_hash_row(line));
    let sizes = lines.clone().take(size::MAX_NUMBERS).take_while(|line| is_size(line)).count();
    let has_inner_hash = |line: &str| !line.starts_with('#') && line.contains('#') && is_hash_row(line);
    let has_hash_cells = lines.clone().skip(sizes).all(is_hash_row) || lines.clone().any(has_inner_hash);
    let last_row = lines.skip(sizes).last();
    let width = last_row.filter(|row| picture::is_row(row)).map(|row| picture::marks(row).count());
    // A spreadsheet's error, such as #DIV/0!, stands in place of a cell.
    let is_as_wide_as_a_row = move |line: &str| {
        let other_cells = line.split_once([',', ';', '\t']).map(|(_, rest)| rest).filter(|rest| picture::is_row(rest));
        let cells = if picture::is_row(line) { Some((0, line)) } else { other_cells.map(|rest| (1, rest)) };
        cells.is_some_and(|(skipped, cells)| Some(skipped + picture::marks(cells).count()) == width)
    };
    let banner_end = banner_end(source);
    move |line| {
        let is_row = (has_hash_cells && is_hash_row(line)) || is_as_wide_as_a_row(line);
        line.trim_start().starts_with('#') && (line.as_ptr().addr() < banner_end || !is_row)
    }
}

/// The address at which a file's opening banner ends, or 0. That is a line like `#####`, some words, and the same line again.
fn banner_end(source: Source) -> usize {
    let mut opening = source.filled_lines().take_while(|line| line.starts_with('#'));
    let Some(top) = opening.next() else { return 0 };
    let bottom = opening.skip_while(|line| picture::is_row(line)).find(|&line| line == top);
    bottom.map_or(0, |line| line.as_ptr().addr() + line.len())
}

/// The lines that give a size, and the picture's rows from the first to the last that is not blank.
fn split_heading<'a, 'b>(lines: &'b [&'a str]) -> (&'b [&'a str], Vec<&'a str>) {
    let lines = &lines[..lines.iter().rposition(|line| !picture::is_empty(line)).map_or(0, |last| last + 1)];
    let last = lines.last().map_or("", |last| last.trim());
    // 101 may be a size or a row.
    let is_like_last = |line: &str| {
        line.len() == last.len() && [line, last].iter().all(|row| row.bytes().all(|byte| matches!(byte, b'0' | b'1')))
    };
    let is_heading = |line: &str| picture::is_empty(line) || (is_size(line) && !is_like_last(line));
    // A count of 1 or 100 among the sizes looks like a row, but is not as long as one.
    let is_count = |line: &str| line.len() != last.len() && line.bytes().all(|byte| byte.is_ascii_digit());
    let numeric = lines.iter().take_while(|line| is_heading(line.trim()) || is_count(line.trim())).count();
    let has_size = lines[..numeric].iter().any(|line| is_size(line) && !picture::is_row(line));
    let plain = lines.iter().take_while(|line| is_heading(line.trim())).count();
    let (heading, rows) = lines.split_at(if has_size && numeric <= size::MAX_NUMBERS + 1 { numeric } else { plain });
    (heading, rows.to_vec())
}

/// What some untrimmed rows show. The header gets a warning if they could show something else.
///
/// Blanks before a drawing's rows are indentation if every row has as many. The first row may lack them, as it does when
/// copied from an indented text. Any others may stand for dead cells, so they are refused.
pub(super) fn checked_picture<'a>(
    source: Source,
    rows: &[&'a str],
    header: &mut SquareHeader,
) -> Result<TextPicture<'a>> {
    let picture = TextPicture::of(source, rows)?;
    let warning = picture.guess.as_ref().map(|guess| format!("{guess}, and that is how the picture is read"));
    header.warnings.extend(warning.filter(|warning| !header.warnings.contains(warning)));
    if picture.is_table() {
        picture.width(source, rows)?;
    } else if picture.marks_dead_cells() {
        let filled = rows.iter().filter(|row| !row.trim().is_empty());
        let least = filled.clone().map(|row| indentation(row)).min().unwrap_or(0);
        if let Some(indented) = filled.clone().find(|row| indentation(row) > least)
            && (indentation(indented) < least + 2
                || filled.skip(1).any(|row| indentation(row) != indentation(indented)))
        {
            let cause = invalid!("blanks here may be indentation or dead cells; write dead cells as .");
            return Err(source.place(indented, cause));
        }
    }
    Ok(picture)
}

/// Puts the rows of a picture on a canvas, from their top left corner.
pub(super) fn draw(
    source: Source,
    picture: &TextPicture,
    rows: &[&str],
    (left, top): (i64, i64),
    canvas: &mut Canvas,
) -> Result<()> {
    for (y, row) in (top.into()..).zip(rows) {
        for (x, cells) in (left.into()..).step_by(64).zip(picture.cells(row).chunks(64)) {
            let bits = cells.iter().rev().fold(0, |bits, &is_alive| bits << 1 | u64::from(is_alive));
            canvas.add_row(x, y, bits).map_err(|error| source.place(row, error))?;
        }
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
