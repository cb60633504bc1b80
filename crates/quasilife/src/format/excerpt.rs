//! Finding a pattern in a forum post, an e-mail or a page of Markdown.
//!
//! What surrounds the pattern is blanked and not removed, so that errors still give the user's lines and columns.

use std::ops::Range;

use super::{qlife, square};
use crate::grid::picture;
use crate::source::{Source, after, first_word};

/// No longer text is searched.
const MAX_LINES: usize = 1_000_000;

/// A text with all but its pattern blanked.
pub(super) struct Excerpt {
    pub text: String,
    /// Why it may not be all that the user meant.
    pub warnings: Vec<String>,
}

/// The pattern starts at its *signature*: the first line that only a pattern file would have. Failing that, it is the first
/// block of code, or else the first quotation, or else what lies between lines of words. None if the text has none of these, or
/// nothing besides.
pub(super) fn excerpt(source: Source) -> Option<Excerpt> {
    if source.lines().nth(MAX_LINES).is_some() {
        return None;
    }
    let lines: Vec<_> = source.lines().map(PostLine::new).collect();
    let start = (lines.iter().position(|line| line.signature().is_some()))
        .or_else(|| lines.iter().position(|line| line.opens_block))
        .or_else(|| lines.iter().position(|line| line.is_quoted));
    let Some(start) = start else { return between_words(&lines) };
    let first_filled =
        lines[start..].iter().map(|line| line.signature().unwrap_or(line.content)).find(|text| is_data(text));
    let is_rle = first_filled.is_some_and(|text| square::is_rle_header(text.trim_start()) || text.contains('$'));
    let pattern = start..end_of_pattern(&lines, start, is_rle);

    let text = blanked(&lines, pattern.clone());
    if text.split_whitespace().eq(source.0.split_whitespace()) {
        return None;
    }
    let mut warnings = Vec::new();
    if is_rle && !lines[pattern.end - 1].ends_rle() {
        warnings.push("the pattern has no final !, so it may be cut short, or run on into the text after it".into());
    }
    if may_hold_more(&lines, pattern.clone(), is_rle) {
        let (first, last) = (pattern.start + 1, pattern.end);
        warnings.push(format!("the text may hold more than one pattern, and only lines {first} to {last} are read"));
    }
    Some(Excerpt { text, warnings })
}

/// The first lines that are not words, such as a board under `Generation 1:`.
fn between_words(lines: &[PostLine]) -> Option<Excerpt> {
    let start = lines.iter().position(|line| is_data(line.content) && !is_words(line.content))?;
    let end = (start..lines.len()).find(|&number| is_words(lines[number].content));
    let title = lines[..start].iter().position(|line| is_words(line.content));
    let skipped = title.map(|title| format!("line {} holds words, so it is skipped with any like it", title + 1));
    let stopped = end.map(|end| format!("line {} holds words, so nothing is read from there on", end + 1));
    let warnings: Vec<_> = skipped.into_iter().chain(stopped).collect();
    (!warnings.is_empty()).then(|| Excerpt { text: blanked(lines, start..end.unwrap_or(lines.len())), warnings })
}

/// Whether a line is a title or a remark, and not cells with a slip among them.
fn is_words(line: &str) -> bool {
    let is_word = |letters: &str| {
        let mut others = letters.chars().filter(|letter| !"boxOX".contains(*letter));
        let first = others.next();
        letters.len() > 2 && !picture::is_row(letters) && others.any(|letter| Some(letter) != first)
    };
    let line = line.trim();
    let starts_as_cells = picture::is_row(first_word(line).0) || line.starts_with(|first: char| first.is_ascii_digit());
    let cells = picture::words(line).filter(|word| picture::is_row(word)).count();
    is_data(line)
        && 2 * cells <= picture::words(line).count()
        && !(starts_as_cells || line.contains('$') || picture::list_start(line).is_some())
        && line.split(|letter: char| !letter.is_alphabetic()).any(is_word)
}

/// A pattern ends with its block. RLE also ends at its `!`, and any other kind with its quotation: a mailer that wraps a
/// long line of RLE leaves the rest unquoted.
fn end_of_pattern(lines: &[PostLine], start: usize, is_rle: bool) -> usize {
    let is_outside = |number: usize| {
        let (before, line) = (&lines[number - 1], &lines[number]);
        let has_ended = if is_rle { before.ends_rle() } else { lines[start].is_quoted && !line.is_quoted };
        has_ended || before.closes_block || line.opens_block
    };
    (start + 1..lines.len()).find(|&number| is_outside(number)).unwrap_or(lines.len())
}

/// The pattern's lines, and the comments above them in the same block, which may hold the rule or the position.
fn blanked(lines: &[PostLine], pattern: Range<usize>) -> String {
    let first = &lines[pattern.start];
    let block_start = lines[..=pattern.start].iter().rposition(|line| line.opens_block).unwrap_or(0);
    let comment_marks: &[char] = if first.content.trim_start().starts_with('!') { &['#', '!'] } else { &['#'] };
    let mut text = String::new();
    for (number, line) in lines[..pattern.end].iter().enumerate() {
        let is_comment = number >= block_start && line.content.trim_start().starts_with(comment_marks);
        if is_comment || pattern.contains(&number) {
            let kept = if number == pattern.start { line.signature().unwrap_or(line.content) } else { line.content };
            // Blanks in place of a block's mark would shift the first row of a picture.
            if !line.opens_block {
                text += &" ".repeat(Source(line.whole).characters_before(kept));
            }
            text += kept;
        }
        text.push('\n');
    }
    text
}

fn may_hold_more(lines: &[PostLine], pattern: Range<usize>, is_rle: bool) -> bool {
    let later = &lines[pattern.end..];
    let blocks = lines.iter().map(PostLine::marks).sum::<usize>().div_ceil(2);
    let is_quotation_broken = !is_rle && lines[pattern.start].is_quoted && later.iter().any(|line| line.is_quoted);
    blocks > 1 || is_quotation_broken || later.iter().any(|line| line.signature().is_some())
}

fn is_data(text: &str) -> bool {
    !text.trim().is_empty() && !text.trim_start().starts_with(['#', '!'])
}

struct PostLine<'a> {
    whole: &'a str,
    /// Without the marks of a quotation or a block.
    content: &'a str,
    is_quoted: bool,
    /// A fence that starts a line counts as opening a block, whichever end of the block it is at.
    opens_block: bool,
    closes_block: bool,
}

impl<'a> PostLine<'a> {
    fn new(whole: &'a str) -> PostLine<'a> {
        let mut line = PostLine { whole, content: whole, is_quoted: false, opens_block: false, closes_block: false };
        while let Some(rest) = line.content.trim_start().strip_prefix('>') {
            (line.content, line.is_quoted) = (rest.strip_prefix(' ').unwrap_or(rest), true);
        }
        if !is_data(line.content) {
            return line;
        }
        let trimmed = line.content.trim();
        if trimmed.starts_with('`') || trimmed.starts_with("~~~") {
            let rest = trimmed.trim_start_matches(['`', '~']);
            (line.content, line.opens_block) =
                (if is_language(rest.trim()) { &rest[rest.len()..] } else { rest }, true);
        }
        if line.content.trim_end().ends_with('`') {
            (line.content, line.closes_block) = (line.content.trim_end().trim_end_matches('`'), true);
        }
        if let Some((_, rest)) = split_at_tag(line.content, "[code") {
            (line.content, line.opens_block) = (rest, true);
        }
        if let Some((before, _)) = split_at_tag(line.content, "[/code") {
            (line.content, line.closes_block) = (before, true);
        }
        line
    }

    fn marks(&self) -> usize {
        usize::from(self.opens_block) + usize::from(self.closes_block)
    }

    fn ends_rle(&self) -> bool {
        let cells = self.signature().unwrap_or(self.content);
        cells.split('#').next().is_some_and(|cells| cells.contains('!'))
    }

    /// Its content from where it shows that a pattern file starts. The header of RLE may follow some words.
    fn signature(&self) -> Option<&'a str> {
        let text = self.content.trim_start();
        let starts = ["[M2]", "#Life 1.0", "#MCell", "!Name:", "<?xml", "<VTKFile", "{"];
        let has_version =
            after(qlife::SIGNATURE, text).is_some_and(|version| version.trim_end().parse::<u32>().is_ok());
        if has_version || square::is_rle_header(text) || starts.iter().any(|start| after(start, text).is_some()) {
            return Some(text);
        }
        let places = text.match_indices(['x', 'X']).map(|(at, _)| &text[at..]);
        places.filter(|_| is_data(text)).find(|rest| square::has_rle_size(rest))
    }
}

/// Whether what follows a fence is a word such as `text` or `rle`, and not the pattern's first cells.
fn is_language(word: &str) -> bool {
    word.chars().all(char::is_alphanumeric)
        && word.contains(|letter: char| letter.is_alphabetic() && !"boOxXA".contains(letter))
}

/// What stands before and after a forum's tag, such as `[code]` or `[CODE=rle]`.
fn split_at_tag<'a>(text: &'a str, tag_start: &str) -> Option<(&'a str, &'a str)> {
    let (at, _) = text.match_indices('[').find(|&(at, _)| after(tag_start, &text[at..]).is_some())?;
    Some((&text[..at], text[at..].split_once(']')?.1))
}
