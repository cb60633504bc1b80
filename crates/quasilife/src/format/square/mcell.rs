//! MCell (`.mcl`), which is only read: lines that start with a keyword, and a run-length body in the `#L` lines.

use super::canvas::States;
use super::contents::{FileContents, SquareHeader};
use super::runs::{Decoder, Dialect};
use crate::error::{invalid, quoted};
use crate::source::{Source, after, first_word};
use crate::tiling::Boundary;
use crate::{Error, Result};

/// The families of rules whose `#RULE` means what the same text means to us.
const GAMES: [&str; 2] = ["Life", "Generations"];

pub(super) fn read(source: Source, mut header: SquareHeader) -> Result<FileContents> {
    let values = |keyword: &'static str| source.filled_lines().filter_map(move |line| after(keyword, line));
    if let Some(stray) = source.filled_lines().find(|line| !line.starts_with('#')) {
        return Err(source.unexpected(stray, "a keyword such as #L"));
    }
    let strange_game = values("#GAME").find(|game| !GAMES.iter().any(|known| known.eq_ignore_ascii_case(game)));
    match (values("#GOLLY").next(), values("#RULE").next(), strange_game) {
        (None, rule, Some(game)) if header.imposed.rule.is_none() => {
            let rule = quoted(rule.unwrap_or(game));
            let message = format!("the rule {rule} is not supported: it is of MCell's family {}", quoted(game));
            return Err(source.place(game, Error::Unsupported(message)));
        }
        (Some(rule), ..) | (None, Some(rule), _) => header.read_rule(source, rule)?,
        (None, None, _) => {}
    }
    if let Some(size) = values("#BOARD").next().filter(|_| header.imposed.boundary.is_none()) {
        let (width, height) =
            size.split_once(['x', 'X']).ok_or_else(|| source.unexpected(size, "a size such as 80x60"))?;
        let (width, height) = (source.number(width.trim(), "a width")?, source.number(height.trim(), "a height")?);
        header.boundary = match values("#WRAP").next().map_or(Ok(0u8), |wrap| source.number(wrap, "0 or 1"))? {
            0 => Boundary::Plane { width, height },
            _ => Boundary::Torus { width, height },
        };
    }
    // Other keywords start with a D.
    let comments = source.filled_lines().map(first_word).filter(|(keyword, _)| keyword.eq_ignore_ascii_case("#D"));
    header.comments = comments.map(|(_, comment)| comment.into()).collect();

    if values("#L").next().is_none() {
        return Err(source.place(source.end(), invalid!("the file ends before the pattern's cells")));
    }
    let mut canvas = header.canvas();
    let is_life_game = values("#GAME").any(|game| game.eq_ignore_ascii_case("Life"));
    if canvas.states == States::Two && is_life_game {
        canvas.states = States::Colours;
    }
    let mut decoder = Decoder::new(source, Dialect::MCell, canvas, (0, 0));
    for line in values("#L") {
        decoder.read(line)?;
    }
    let mut cells = decoder.finish()?;
    if let (Some((width, height)), Some(bounds)) = (header.sides(), cells.bounds()?) {
        // As in Golly, an odd cell to spare goes before the pattern.
        let to_middle = |side: i128, first: i128, last: i128| (side - (last - first)) / 2 - side / 2 - first;
        let right = to_middle(width.into(), bounds.left.into(), bounds.right.into());
        cells = cells.moved(right, to_middle(height.into(), bounds.top.into(), bounds.bottom.into()))?;
    }
    Ok(FileContents { header, cells })
}
