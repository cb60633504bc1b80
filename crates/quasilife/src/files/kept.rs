//! The files that no output may replace: stores and catalogues, which can hold months of work.
//!
//! They are known by their content, so one is safe under any name, and whether or not a job knows of it.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::error::invalid;
use crate::{Error, Result};

/// So many bytes of a file are looked at.
const SAMPLE: u64 = 1 << 16;
/// What is added to a store's name for the files that stand beside it while it is written to.
pub(super) const JOURNAL_SUFFIX: &str = "-journal";
pub(super) const LOCK_SUFFIX: &str = "-lock";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum KeptFile {
    /// Any SQLite database counts as one.
    Store,
    /// A store's journal or lock, which need not exist yet.
    PartOfStore,
    Catalogue,
}

impl KeptFile {
    /// What a path leads to, if it is one of these.
    pub fn at(path: &Path) -> Result<Option<KeptFile>> {
        let name = path.to_str().unwrap_or_default();
        if let Some(store) = name.strip_suffix(JOURNAL_SUFFIX).or(name.strip_suffix(LOCK_SUFFIX))
            && KeptFile::by_content(store.as_ref())? == Some(KeptFile::Store)
        {
            return Ok(Some(KeptFile::PartOfStore));
        }
        KeptFile::by_content(path)
    }

    /// Whether a path leads to a store or a catalogue.
    pub fn by_content(path: &Path) -> Result<Option<KeptFile>> {
        if !path.is_file() {
            return Ok(None);
        }
        let start = start_of(path)?;
        Ok(if infer::archive::is_sqlite(&start) {
            Some(KeptFile::Store)
        } else {
            has_catalogue_header(&encoding_rs::UTF_8.decode(&start).0).then_some(KeptFile::Catalogue)
        })
    }

    pub fn refusal(self) -> Error {
        let what = match self {
            KeptFile::Store => "the store of a study, or another database",
            KeptFile::PartOfStore => return invalid!("the store beside it needs that name; name another file"),
            KeptFile::Catalogue => "a catalogue",
        };
        invalid!("that is {what}, and would be lost; name another file, or delete it first")
    }
}

/// The first bytes of a file, unpacked if it is gzipped.
fn start_of(path: &Path) -> Result<Vec<u8>> {
    let (mut start, mut unpacked) = (Vec::new(), Vec::new());
    File::open(path)?.take(SAMPLE).read_to_end(&mut start)?;
    // It fails where the sample ends, and at once if the file is not gzipped.
    let _ = flate2::read::GzDecoder::new(&start[..]).take(SAMPLE).read_to_end(&mut unpacked);
    Ok(if unpacked.is_empty() { start } else { unpacked })
}

/// Whether the first row with any cells has the title `pattern`, and is not a comment in a pattern's file.
fn has_catalogue_header(text: &str) -> bool {
    let is_separator = |letter| matches!(letter, ',' | ';' | '\t');
    let is_padding = |letter: char| letter == '"' || letter.is_whitespace();
    let is_filled = |line: &&str| !line.chars().all(|letter| is_separator(letter) || is_padding(letter));
    let Some(header) = text.split(['\r', '\n']).find(is_filled) else { return false };
    let titles: Vec<_> = header.split(is_separator).map(|title| title.trim_matches(is_padding)).collect();
    let is_comment = titles[0].len() > 1 && titles[0].starts_with(['#', '!']);
    !is_comment && titles.iter().any(|title| title.eq_ignore_ascii_case("pattern"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_catalogue_is_known_as_any_spreadsheet_saves_it() {
        for text in ["pattern", "name,pattern\r\n", "\n;;\n\"Name\"; \"Pattern\"\r", "#\tPATTERN\tnotes\n"] {
            assert!(has_catalogue_header(text), "{text:?}");
        }
        for text in ["", "id,tiling\npattern,name", "#C A fine, pattern\n3o!", "!Name: a, pattern", "patterns,name"] {
            assert!(!has_catalogue_header(text), "{text:?}");
        }
    }
}
