//! RLE, with Golly's `#CXRLE` line for the position and the generation.

use std::fmt::Write;

use super::board::{Board, Header, check_length};
use super::canvas::Cells;
use super::runs::{Decoder, Dialect};
use crate::Result;
use crate::error::invalid;
use crate::pattern::tree::Rectangle;
use crate::source::{Source, after, first_word};

const LINE_LENGTH: usize = 70;
const MAX_POPULATION: u64 = 1 << 30;

/// Whether a line starts as the header `x = 3, y = 3` does.
pub(super) fn is_header(line: &str) -> bool {
    ["x", "y", "rule"].iter().any(|key| value_of(key, line).is_some())
}

fn value_of<'a>(key: &str, text: &'a str) -> Option<&'a str> {
    after("=", after(key, text)?)
}

pub(super) fn read(source: Source, mut header: Header) -> Result<Board> {
    let (mut corner, mut size) = (None, (0, 0));
    let (mut body, mut has_header) = (source.end(), false);
    for line in source.filled_lines() {
        if let Some(fields) = after("#CXRLE", line) {
            for field in fields.split_whitespace() {
                if let Some(position) = value_of("Pos", field) {
                    corner = Some(source.coordinates(position)?);
                } else if let Some(generation) = value_of("Gen", field) {
                    header.read_generation(source, generation)?;
                }
            }
        } else if line.starts_with('#') {
            let (mark, rest) = first_word(line);
            // The error is dropped, so it need not be placed in the whole file.
            match (mark, Source(rest).coordinates(rest)) {
                ("#P" | "#R", Ok(position)) => corner = corner.or(Some(position)),
                ("#r" | "#R", _) => header.read_rule(source, rest)?,
                _ => header.read_remark(line),
            }
        } else {
            has_header |= is_header(line);
            let rest = read_header_line(source, line, &mut header, &mut size)?;
            if !rest.is_empty() && !rest.starts_with('#') {
                body = source.onwards_from(rest);
                break;
            }
        }
    }
    if body.trim().is_empty() {
        return Err(source.place(body, invalid!("the file ends before the pattern's cells")));
    }

    let centred_in = header.sides().filter(|_| corner.is_none());
    let (left, top) = match corner {
        Some((x, y)) => (x.into(), y.into()),
        None if centred_in.is_some() => (centring(size.0.into()), centring(size.1.into())),
        None => (0, 0),
    };
    let mut decoder = Decoder::new(source, Dialect::Rle, header.canvas(), (left, top));
    decoder.read(body)?;
    let mut cells = decoder.finish()?;
    if !has_header && cells.bounds()?.is_none() {
        return Err(source.place(body, invalid!("there is neither a header nor a live cell, so this is no pattern")));
    }
    if let Some(grid) = centred_in
        && let Some(bounds) = cells.bounds()?
    {
        let right = correction(size.0, grid.0, i128::from(bounds.right) - left + 1);
        cells = cells.moved(right, correction(size.1, grid.1, i128::from(bounds.bottom) - top + 1))?;
    }
    Ok(Board { header, cells })
}

/// Where a pattern of this width starts on a bounded grid, when the file does not say.
fn centring(width: i128) -> i128 {
    -(width / 2)
}

/// How far to move a pattern that was centred by its `stated` width, which may prove impossible.
fn correction(stated: u32, grid: u64, actual: i128) -> i128 {
    let is_possible = actual <= stated.into() && (grid == 0 || u64::from(stated) <= grid);
    if is_possible { 0 } else { centring(actual) - centring(stated.into()) }
}

/// Takes the fields `x`, `y` and `rule` from the start of a line, and gives the rest.
fn read_header_line<'a>(
    source: Source,
    mut line: &'a str,
    header: &mut Header,
    size: &mut (u32, u32),
) -> Result<&'a str> {
    let read_side = |text: &'a str, side: &mut u32| {
        let rest = text.strip_prefix('-').unwrap_or(text).trim_start_matches(|digit: char| digit.is_ascii_digit());
        // A size is only a hint for centring, and one that no grid could hold is no hint.
        *side = text[..text.len() - rest.len()].parse().unwrap_or(0);
        if rest.len() == text.len() { Err(source.unexpected(text, "a size")) } else { Ok(rest) }
    };
    loop {
        let rest = if let Some(width) = value_of("x", line) {
            read_side(width, &mut size.0)?
        } else if let Some(height) = value_of("y", line) {
            read_side(height, &mut size.1)?
        } else if let Some(text) = value_of("rule", line) {
            let (rule, rest) = split_rule(text);
            header.read_rule(source, rule.trim_end_matches(','))?;
            rest
        } else {
            return Ok(line);
        };
        line = rest.trim_start_matches(|character: char| character == ',' || character.is_whitespace());
    }
}

/// A rule and what follows it. A blank ends the rule, unless it stands beside the rule's punctuation.
fn split_rule(text: &str) -> (&str, &str) {
    let mut rest = first_word(text).1;
    loop {
        let rule = text[..text.len() - rest.len()].trim_end();
        let between_sides = rule.ends_with(',') && rest.starts_with(|digit: char| digit.is_ascii_digit());
        if rest.is_empty() || !(between_sides || rule.ends_with(['/', ':']) || rest.starts_with(['/', ':'])) {
            return (rule, rest);
        }
        rest = first_word(rest).1;
    }
}

pub(super) fn write(board: &Board) -> Result<String> {
    board.check_population(MAX_POPULATION)?;
    let Board { header, cells } = board;
    let Rectangle { left, top, right, bottom } =
        cells.bounds()?.unwrap_or(Rectangle { left: 0, top: 0, right: -1, bottom: -1 });
    let mut text = String::new();
    if (left, top) != (0, 0) || header.generation != 0 || header.sides().is_some() {
        let generation = if header.generation == 0 { String::new() } else { format!(" Gen={}", header.generation) };
        text = format!("#CXRLE Pos={left},{top}{generation}\n");
    }
    let side = |first: i64, last: i64| i128::from(last) - i128::from(first) + 1;
    text += &header.remarks("#N", "#C");
    text += &format!(
        "x = {}, y = {}, rule = {}{}\n",
        side(left, right),
        side(top, bottom),
        header.rule.golly_name(),
        header.grid_suffix()
    );
    with_body(text, cells, (left, top), header.rule.states())
}

/// `text`, followed by the cells from a corner on.
pub(super) fn with_body(text: String, cells: &Cells, (left, top): (i64, i64), states: usize) -> Result<String> {
    let symbols: Vec<_> = (0..states).map(|state| symbol(state, states)).collect();
    let mut body = Body { line_start: text.len(), text };
    let (mut x, mut y) = (left, top);
    cells.for_each_run(|run| {
        if run.y != y {
            body.add(run.y.abs_diff(y), "$");
            (x, y) = (left, run.y);
        }
        body.add(run.x.abs_diff(x), &symbols[0]);
        body.add(run.length, &symbols[usize::from(run.state)]);
        x = run.x.wrapping_add_unsigned(run.length);
        check_length(body.text.len() as u128)
    })?;
    body.add(1, "!");
    Ok(body.text + "\n")
}

struct Body {
    text: String,
    line_start: usize,
}

impl Body {
    fn add(&mut self, count: u64, symbol: &str) {
        let start = self.text.len();
        match count {
            0 => return,
            1 => {}
            2..10 => self.text.push(char::from(b'0' + count as u8)),
            _ => write!(self.text, "{count}").expect("a string takes any text"),
        }
        self.text += symbol;
        if self.text.len() - self.line_start > LINE_LENGTH {
            self.text.insert(start, '\n');
            self.line_start = start + 1;
        }
    }
}

fn symbol(state: usize, states: usize) -> String {
    let letter = |first: u8, index: usize| char::from(first + index as u8);
    match state {
        _ if states == 2 => ["b", "o"][state].into(),
        0 => ".".into(),
        1..=24 => letter(b'A', state - 1).into(),
        _ => [letter(b'p', (state - 25) / 24), letter(b'A', (state - 1) % 24)].iter().collect(),
    }
}
