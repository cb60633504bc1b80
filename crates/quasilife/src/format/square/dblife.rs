//! David Bell's dblife, which is only read: plaintext with counts, as in `2.O`, after a line that moves its cursor.

use super::contents::{FileContents, SquareHeader};
use crate::Result;
use crate::error::invalid;
use crate::source::{Source, after};

/// Whether a file that starts with `!` is dblife. Plaintext's own keywords outweigh a digit, which may be a slip.
pub(super) fn is_dblife(source: Source) -> bool {
    let has_keyword = |line: &str| ["!Name:", "!Rule:"].iter().any(|keyword| after(keyword, line).is_some());
    source.filled_lines().any(has_count_or_command) && !source.filled_lines().any(has_keyword)
}

fn has_count_or_command(line: &str) -> bool {
    let is_count = |character: char| matches!(character, '1'..='9');
    let is_row = line.ends_with(['.', 'O']) && line.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'O'));
    is_command(line) || (is_row && line.contains(is_count))
}

/// Such as `1k-9h@!`. It places the pattern, and as in Golly that is ignored.
pub(super) fn is_command(line: &str) -> bool {
    line.strip_suffix("@!")
        .is_some_and(|moves| moves.bytes().all(|byte| byte.is_ascii_digit() || b"-hjkl".contains(&byte)))
}

pub(super) fn read(source: Source, mut header: SquareHeader) -> Result<FileContents> {
    for line in source.filled_lines() {
        if let Some(comment) = line.strip_prefix('!') {
            header.add_comment(comment);
        } else if line.starts_with('#') {
            header.read_remark(source, line)?;
        }
    }
    let lines = source.lines().map(str::trim).filter(|line| !line.starts_with(['!', '#']));
    let mut canvas = header.canvas();
    for (y, mut row) in (0..).zip(lines.skip_while(|line| line.is_empty() || is_command(line))) {
        let mut x = 0;
        while !row.is_empty() {
            let (digits, rest) = row.split_at(row.find(|digit: char| !digit.is_ascii_digit()).unwrap_or(row.len()));
            let count: u64 = if digits.is_empty() { 1 } else { source.number(digits, "a count")? };
            match rest.chars().next() {
                _ if count == 0 => return Err(source.place(row, invalid!("a count must be at least 1"))),
                Some('.') => {}
                Some('O') => canvas.add(x, y, count, 1).map_err(|error| source.place(row, error))?,
                _ => return Err(source.unexpected(rest, "a dead cell (.) or a live one (O)")),
            }
            (x, row) = (x + i128::from(count), &rest[1..]);
        }
    }
    Ok(FileContents { header, cells: canvas.finish() })
}
