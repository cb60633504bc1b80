//! Finding a pattern in a forum post, an e-mail or a page of Markdown.
//!
//! What surrounds the pattern is blanked and not removed, so that errors still give the user's lines and columns.

use super::{qlife, square};
use crate::source::{Source, after};

/// No longer text is searched.
const MAX_LINES: usize = 1_000_000;

/// A text with all but its pattern blanked.
pub(super) struct Excerpt {
    pub text: String,
    /// Whether another block of code follows the pattern's.
    pub has_more: bool,
}

/// The pattern starts at the first line that only a pattern file would have. Failing that, it is the first block of code,
/// or else the first quotation. None if the text has none of these, or nothing besides.
pub(super) fn excerpt(source: Source) -> Option<Excerpt> {
    if source.lines().nth(MAX_LINES).is_some() {
        return None;
    }
    let lines: Vec<_> = source.lines().map(Line::new).collect();
    let signed = lines.iter().position(|line| from_signature(line.content).is_some());
    let opener = lines[..signed.map_or(lines.len(), |line| line + 1)].iter().map(|line| line.opens_block);
    let start = match signed {
        Some(_) => opener.clone().rposition(|opens| opens).unwrap_or(0),
        None => opener.clone().position(|opens| opens).or_else(|| lines.iter().position(|line| line.is_quoted))?,
    };
    let first = signed.unwrap_or(start);
    let is_outside = |number: usize| {
        let line = &lines[number];
        line.opens_block || lines[number - 1].closes_block || (lines[first].is_quoted && !line.is_quoted)
    };
    let end = (first + 1..lines.len()).find(|&number| is_outside(number)).unwrap_or(lines.len());

    let is_plaintext = lines[first].content.trim_start().starts_with('!');
    let comment_marks: &[char] = if is_plaintext { &['#', '!'] } else { &['#'] };
    let mut text = "\n".repeat(start);
    for (number, line) in lines.iter().enumerate().take(end).skip(start) {
        let kept = match from_signature(line.content) {
            Some(signature) if number == first => Some(signature),
            // Comments above the signature may hold the rule or the position.
            _ if number < first && !line.content.trim_start().starts_with(comment_marks) => None,
            _ => Some(line.content),
        };
        if let Some(kept) = kept {
            text += &" ".repeat(Source(line.whole).characters_before(kept));
            text += kept;
        }
        text.push('\n');
    }
    if text.split_whitespace().eq(source.0.split_whitespace()) {
        return None;
    }
    // The first mark after the pattern may be the one that closes its own block.
    let later = if lines[end - 1].closes_block { end } else { end + 1 };
    Some(Excerpt { text, has_more: lines.iter().skip(later).any(|line| line.opens_block) })
}

struct Line<'a> {
    whole: &'a str,
    /// Without the marks of a quotation or a block.
    content: &'a str,
    is_quoted: bool,
    /// A fence of Markdown counts as opening a block, whichever end it is at.
    opens_block: bool,
    closes_block: bool,
}

impl<'a> Line<'a> {
    fn new(whole: &'a str) -> Line<'a> {
        let mut line = Line { whole, content: whole, is_quoted: false, opens_block: false, closes_block: false };
        while let Some(rest) = line.content.trim_start().strip_prefix('>') {
            (line.content, line.is_quoted) = (rest.strip_prefix(' ').unwrap_or(rest), true);
        }
        let trimmed = line.content.trim();
        if trimmed.starts_with(['#', '!']) {
            return line;
        }
        let is_fence = trimmed.starts_with("```") || trimmed.starts_with("~~~");
        if trimmed.starts_with('`') && trimmed.trim_start_matches('`').ends_with('`') {
            (line.content, line.opens_block, line.closes_block) = (trimmed.trim_matches('`'), true, true);
        } else if is_fence {
            (line.content, line.opens_block) = (&trimmed[trimmed.len()..], true);
        }
        if let Some((_, rest)) = split_at_tag(line.content, "[code") {
            (line.content, line.opens_block) = (rest, true);
        }
        if let Some((before, _)) = split_at_tag(line.content, "[/code") {
            (line.content, line.closes_block) = (before, true);
        }
        line
    }
}

/// What stands before and after a forum's tag, such as `[code]` or `[CODE=rle]`.
fn split_at_tag<'a>(text: &'a str, tag_start: &str) -> Option<(&'a str, &'a str)> {
    let (at, _) = text.match_indices('[').find(|&(at, _)| after(tag_start, &text[at..]).is_some())?;
    Some((&text[..at], text[at..].split_once(']')?.1))
}

/// A line from where it shows that a pattern file starts. The header of RLE may follow some words.
fn from_signature(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let starts = ["[M2]", "#Life 1.0", "#MCell", "!Name:", "<?xml", "<VTKFile", "{"];
    let has_version = after(qlife::SIGNATURE, line).is_some_and(|version| version.trim_end().parse::<u32>().is_ok());
    if has_version || square::is_rle_header(line) || starts.iter().any(|start| after(start, line).is_some()) {
        return Some(line);
    }
    if line.starts_with(['#', '!']) {
        return None;
    }
    line.match_indices(['x', 'X']).map(|(at, _)| &line[at..]).find(|rest| square::has_rle_size(rest))
}
