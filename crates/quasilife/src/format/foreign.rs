//! Saying what a file is, when it is not a pattern.

use crate::Error;
use crate::rule::is_golly_rule_file;

/// How many characters are looked at, to tell binary data from text.
const SAMPLE: usize = 512;

/// The refusal for a file that could not be read, if it is plainly of another kind. `text` is what `bytes` decode to.
pub(super) fn refusal(text: &str, bytes: &[u8]) -> Option<Error> {
    let start = text.trim_start();
    let is_markup = start.starts_with('<');
    let is_binary = !is_markup && start.chars().take(SAMPLE).any(|character| character < '\t');
    let message = match infer::get(bytes).map(|kind| (kind.extension(), kind.matcher_type())) {
        Some(("zip", _)) => "a zip archive is not supported; unpack it and give the pattern in it".into(),
        Some(("sqlite", _)) => {
            "this is a database, not a pattern; if it is a store, `quasilife report` shows it".into()
        }
        Some((extension, infer::MatcherType::Image)) if is_binary => picture(&extension.to_uppercase()),
        Some(("pdf", _)) => "this is a PDF file, not a pattern".into(),
        Some((extension, _)) if is_binary => format!("this is a .{extension} file, not a pattern"),
        _ if is_binary => {
            "this is binary data, not a pattern; text must be UTF-8, or UTF-16 with its byte-order mark".into()
        }
        _ if is_markup && start.contains("<svg") => picture("SVG"),
        _ if is_golly_rule_file(text) => {
            "this is one of Golly's rule files, not a pattern, and they are not read".into()
        }
        _ => return None,
    };
    Some(Error::Unsupported(message))
}

fn picture(format: &str) -> String {
    format!("this is a picture ({format}), and a pattern cannot be read from one")
}
