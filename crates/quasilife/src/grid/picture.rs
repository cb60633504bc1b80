//! Rows of live and dead cells as people write them: `.O.`, `0X0`, `- # -`, `0,1,0`, `false true false` or `[[0, 1], [1, 0]]`.
//!
//! A picture uses two *marks*, and the one with more ink is alive. If its only mark is a live one, its gaps are the dead cells.

use crate::Result;
use crate::error::invalid;
use crate::memory::check_room;
use crate::source::Source;

/// The marks of the `.cells` format, whose live ones may be mixed.
const PLAINTEXT_MARKS: &str = ".Oo*Xx";
/// What parts the columns of a spreadsheet.
const DELIMITERS: [char; 3] = [',', ';', '\t'];
const OPENING_BRACKETS: [char; 3] = ['[', '(', '{'];
const CLOSING_BRACKETS: [char; 3] = [']', ')', '}'];

/// How surely a mark means a live cell.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Ink {
    Faint,
    Zero,
    /// The letter O, which is also typed for a zero.
    Ring,
    Heavy,
}

impl Ink {
    pub fn of(mark: char) -> Option<Ink> {
        match mark {
            '.' | '-' | '_' | '·' | '□' | '⬜' | '░' | '○' => Some(Ink::Faint),
            '0' => Some(Ink::Zero),
            'O' | 'o' => Some(Ink::Ring),
            '*' | 'X' | 'x' | '#' | '1' | '@' | '+' | '■' | '⬛' | '█' | '●' => Some(Ink::Heavy),
            _ => None,
        }
    }
}

/// The marks in a row, each with the text from it on. `true`, `false`, `1.0` and `0.0` are the marks 1 and 0.
pub(crate) fn marks(row: &str) -> impl Iterator<Item = (char, &str)> {
    words(row).flat_map(|word| {
        let spelled = spelled_mark(word);
        let letters = if spelled.is_some() { "" } else { word };
        spelled.map(|mark| (mark, word)).into_iter().chain(letters.char_indices().map(|(at, mark)| (mark, &word[at..])))
    })
}

/// What stands between blanks, commas, semicolons and quotes.
pub(crate) fn words(row: &str) -> impl Iterator<Item = &str> {
    let is_separator = |character: char| character.is_whitespace() || matches!(character, ',' | ';' | '"' | '\'');
    row.split(is_separator).filter(|word| !word.is_empty())
}

fn spelled_mark(word: &str) -> Option<char> {
    let number = if word.get(1..2) == Some(".") { word.parse::<f64>().ok() } else { None };
    let is_spelled = |name: &str, value: f64| word.eq_ignore_ascii_case(name) || number == Some(value);
    is_spelled("false", 0.0).then_some('0').or(is_spelled("true", 1.0).then_some('1'))
}

/// Whether a line is blank, or an empty row of a spreadsheet.
pub(crate) fn is_empty(line: &str) -> bool {
    words(line).next().is_none()
}

/// Whether a line holds cells and nothing else.
pub(crate) fn is_row(line: &str) -> bool {
    !is_empty(line) && marks(line).all(|(mark, _)| Ink::of(mark).is_some())
}

/// The line from its first bracket on, if it starts a list as a program has it: `[[0, 1],` or `board = [`.
pub(crate) fn list_start(line: &str) -> Option<&str> {
    let value = line.split_once('=').map_or(line, |(_, value)| value).trim_start();
    value.starts_with(OPENING_BRACKETS).then_some(value)
}

/// The rows in some lines of a text: the lines themselves, or if they hold lists, what is in the innermost brackets.
pub(crate) fn rows<'a>(source: Source<'a>, lines: impl Iterator<Item = &'a str> + Clone) -> Result<Vec<&'a str>> {
    let Some(start) = lines.clone().find(|line| !line.trim().is_empty()).and_then(list_start) else {
        check_room(lines.clone().count(), size_of::<&str>())?;
        return Ok(lines.skip_while(|line| line.trim().is_empty()).collect());
    };
    let mut rows = Vec::new();
    for piece in source.onwards_from(start).split_inclusive(CLOSING_BRACKETS) {
        let (between, row) = match piece.strip_suffix(CLOSING_BRACKETS) {
            Some(closed) => closed.rsplit_once(OPENING_BRACKETS).map_or((closed, None), |(a, b)| (a, Some(b))),
            None if piece.contains(OPENING_BRACKETS) => {
                return Err(source.unexpected(source.end(), "a closing bracket"));
            }
            None => (piece, None),
        };
        if let Some(stray) = between.split(OPENING_BRACKETS).flat_map(words).next() {
            return Err(source.unexpected(stray, "a bracket"));
        }
        if let Some(row) = row.filter(|row| words(row).nth(1).is_none()) {
            return Err(
                source.place(row, invalid!("a pair of brackets should hold a row, with commas between its cells"))
            );
        }
        rows.extend(row);
    }
    Ok(match rows[..] {
        // A list of strings, such as ["010", "001"], has a row in each.
        [only] if only.contains(['"', '\'']) && words(only).all(|word| marks(word).nth(1).is_some()) => {
            words(only).collect()
        }
        _ => rows,
    })
}

/// How a row shows which column a cell is in.
#[derive(Clone, Copy, PartialEq, Eq)]
enum RowLayout {
    /// Every cell has a mark.
    Marked,
    /// A dead cell is an empty field of a spreadsheet.
    Fields(char),
    /// A dead cell is a blank. Every row is indented by so many more.
    Blanks(usize),
}

/// What the marks in some rows mean.
pub(crate) struct TextPicture<'a> {
    /// The marks in use, each with its first place.
    marks: Vec<(char, &'a str)>,
    /// The reading that was chosen, if there was more than one.
    pub guess: Option<String>,
    dead: Option<char>,
    layout: RowLayout,
    /// Whether blanks or commas part the cells of a row.
    is_spaced: bool,
    /// Which bytes are marks in use. A row of only those is read a byte at a time, since a picture may be huge.
    is_mark: [bool; 256],
}

impl<'a> TextPicture<'a> {
    /// The rows are untrimmed, and may be blank.
    pub fn of(source: Source, rows: &[&'a str]) -> Result<TextPicture<'a>> {
        let (layout, is_mark) = (RowLayout::Marked, [false; 256]);
        let mut picture = TextPicture { marks: Vec::new(), guess: None, dead: None, layout, is_spaced: false, is_mark };
        let mut second_word = None;
        for row in rows {
            if picture.as_bytes(row).is_none() {
                second_word = second_word.or_else(|| words(row).nth(1));
                marks(row).try_for_each(|(mark, place)| picture.note_mark(source, mark, place))?;
            }
        }
        picture.is_spaced = second_word.is_some();
        picture.choose_dead_mark(source)?;
        picture.choose_layout(rows);
        if let Some(second) = second_word
            && !matches!(picture.layout, RowLayout::Blanks(_))
            && rows.iter().flat_map(|row| words(row)).any(|word| marks(word).nth(1).is_some())
        {
            let advice = "put one between every two cells or none at all, and write dead cells as .";
            return Err(source.place(second, invalid!("found a blank or a comma before this cell; {advice}")));
        }
        Ok(picture)
    }

    fn note_mark(&mut self, source: Source, mark: char, place: &'a str) -> Result<()> {
        if Ink::of(mark).is_none() {
            return Err(source.unexpected(place, "a dead cell (. or 0) or a live one (O, X or 1)"));
        }
        if !self.uses(mark) {
            self.marks.push((mark, place));
        }
        if mark.is_ascii() {
            self.is_mark[mark as usize] = true;
        }
        Ok(())
    }

    /// The cells of a row that has a byte for each.
    fn as_bytes<'b>(&self, row: &'b str) -> Option<&'b [u8]> {
        Some(row.trim().as_bytes()).filter(|bytes| bytes.iter().all(|&byte| self.is_mark[usize::from(byte)]))
    }

    fn choose_dead_mark(&mut self, source: Source) -> Result<()> {
        let ink = |mark: char| Ink::of(mark).expect("the marks have been checked");
        match self.marks[..] {
            [] => {}
            _ if self.is_plaintext() => self.dead = Some('.'),
            [(only, _)] => self.dead = (ink(only) <= Ink::Zero).then_some(only),
            [(first, _), (second, place)] => {
                let [dead, alive] = if ink(first) < ink(second) { [first, second] } else { [second, first] };
                if ink(dead) == ink(alive) {
                    let cause = invalid!("either of {first:?} and {second:?} could be alive; write dead cells as .");
                    return Err(source.place(place, cause));
                }
                let is_unsure = ink(alive) == Ink::Zero || ink(dead) == Ink::Ring;
                self.guess = is_unsure.then(|| format!("{alive:?} may be alive and {dead:?} dead"));
                self.dead = Some(dead);
            }
            _ => self.refuse_third_mark(source)?,
        }
        Ok(())
    }

    /// Fails if it uses more than two marks.
    pub fn refuse_third_mark(&self, source: Source) -> Result<()> {
        let [(first, _), (second, _), (_, place), ..] = self.marks[..] else { return Ok(()) };
        Err(source.unexpected(place, &format!("{first:?} or {second:?}")))
    }

    fn choose_layout(&mut self, rows: &[&str]) {
        if self.dead.is_some() {
            return;
        }
        let filled = || rows.iter().filter(|row| !row.trim().is_empty());
        let least = filled().map(|row| indentation(row)).min().unwrap_or(0);
        let has_gaps = |row: &&str| indentation(row) > least || row.trim().contains(char::is_whitespace);
        let first = filled().next();
        let is_full = |row: &&str| Some(row) == first && !row.trim().contains("  ");
        let is_table_of_ones = self.uses('1') && filled().all(is_full);
        if let Some(delimiter) =
            DELIMITERS.into_iter().find(|&one| rows.iter().any(|row| row.trim_start().contains(one)))
        {
            self.layout = RowLayout::Fields(delimiter);
        } else if filled().any(has_gaps) && !is_table_of_ones {
            self.layout = RowLayout::Blanks(least);
            self.guess = Some("the blanks may be dead cells".into());
        }
    }

    pub fn uses(&self, mark: char) -> bool {
        self.marks.iter().any(|&(own, _)| own == mark)
    }

    /// Whether it has dots, and only the marks of the `.cells` format.
    pub fn is_plaintext(&self) -> bool {
        self.uses('.') && self.marks.iter().all(|&(mark, _)| PLAINTEXT_MARKS.contains(mark))
    }

    /// Whether a dead cell has a mark, and is not a gap.
    pub fn marks_dead_cells(&self) -> bool {
        self.dead.is_some()
    }

    /// For each cell of a row, whether it is alive.
    pub fn cells(&self, row: &str) -> Vec<bool> {
        match self.layout {
            RowLayout::Marked => match self.as_bytes(row) {
                Some(bytes) => bytes.iter().map(|&mark| Some(char::from(mark)) != self.dead).collect(),
                None => marks(row).map(|(mark, _)| Some(mark) != self.dead).collect(),
            },
            RowLayout::Fields(delimiter) => row.split(delimiter).map(|field| !is_empty(field)).collect(),
            RowLayout::Blanks(indentation) => {
                row.chars().skip(indentation).map(|cell| Ink::of(cell).is_some()).collect()
            }
        }
    }

    /// The number of cells in each row that is not blank. It is an error if they differ.
    pub fn width(&self, source: Source, rows: &[&str]) -> Result<usize> {
        let mut widths = rows.iter().filter(|row| !row.trim().is_empty()).map(|row| (row, self.cells(row).len()));
        let first = widths.next().map_or(0, |(_, width)| width);
        let Some((row, width)) = widths.find(|&(_, width)| width != first) else { return Ok(first) };
        let place = marks(row).nth(first).map_or(Source(row).end(), |(_, place)| place);
        Err(source.place(place, invalid!("this row has {width} cells, and the first has {first}")))
    }

    /// Whether it is a table, of numbers or with its cells apart. Only a drawing leaves out the dead cells that end a row.
    pub fn is_table(&self) -> bool {
        self.dead == Some('0') || (self.dead.is_some() && self.is_spaced)
    }
}

/// How many blanks a row starts with.
pub(crate) fn indentation(row: &str) -> usize {
    row.chars().take_while(|character| character.is_whitespace()).count()
}
