//! A file's text, and the places in it that errors name.

use crate::error::{invalid, quoted};
use crate::{Error, Result};

/// A file's text. Readers work on slices of it, and a slice is all that it takes to name a place.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a>(pub &'a str);

impl<'a> Source<'a> {
    /// The lines, without their ends: LF, CR LF, CR, or the CR CR LF of a file that was converted twice.
    pub fn lines(self) -> impl Iterator<Item = &'a str> + Clone {
        self.0.split('\n').flat_map(|line| line.trim_end_matches('\r').split('\r'))
    }

    /// The lines that are not blank, trimmed.
    pub fn filled_lines(self) -> impl Iterator<Item = &'a str> + Clone {
        self.lines().map(str::trim).filter(|line| !line.is_empty())
    }

    /// The text from the start of `part` on.
    pub fn onwards_from(self, part: &str) -> &'a str {
        &self.0[self.offset(part)..]
    }

    /// The place after the last character that is not blank.
    pub fn end(self) -> &'a str {
        &self.0[self.0.trim_end().len()..][..0]
    }

    /// An error, said of the start of `part`.
    pub fn place(self, part: &str, error: Error) -> Error {
        let line = self.0[..self.offset(part)].rsplit(['\n', '\r']).next().unwrap_or_default();
        error.at(self.line_number(part), line.chars().count() + 1)
    }

    /// The line on which `part` starts, counted from 1.
    pub fn line_number(self, part: &str) -> usize {
        let before = Source(&self.0[..self.offset(part)]);
        before.lines().count() + usize::from(before.0.ends_with('\r'))
    }

    /// The error for something other than what should be at the start of `part`.
    pub fn unexpected(self, part: &str, expected: &str) -> Error {
        let found = match self.onwards_from(part).chars().next() {
            None | Some('\n' | '\r') => "the end of the line".into(),
            Some(character) => format!("{character:?}"),
        };
        self.place(part, invalid!("found {found} where {expected} should be"))
    }

    /// The number that `word` spells.
    pub fn number<T: std::str::FromStr>(self, word: &str, expected: &str) -> Result<T> {
        word.parse().map_err(|_| match word {
            "" => self.unexpected(word, expected),
            _ => self.place(word, invalid!("found {} where {expected} should be", quoted(word))),
        })
    }

    /// The two coordinates that `text` holds, with a comma or blanks between them.
    pub fn coordinates(self, text: &str) -> Result<(i64, i64)> {
        let text = text.trim();
        let (x, y) = text.split_once(',').unwrap_or_else(|| first_word(text));
        Ok((self.number(x.trim(), "an x coordinate")?, self.number(y.trim(), "a y coordinate")?))
    }

    /// How many characters come before `part`.
    pub fn characters_before(self, part: &str) -> usize {
        self.0[..self.offset(part)].chars().count()
    }

    fn offset(self, part: &str) -> usize {
        part.as_ptr().addr() - self.0.as_ptr().addr()
    }
}

/// The first word of a trimmed text, and the words after it.
pub(crate) fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()));
    (word, rest.trim_start())
}

/// What follows `prefix`, which may be in either case.
pub(crate) fn after<'a>(prefix: &str, text: &'a str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then(|| rest.trim_start())
}
