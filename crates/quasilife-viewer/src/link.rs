//! The pattern in the page's address: a soup's id, an object's word, or its tiles, packed.
//!
//! Anyone can send a link, so it is held to tighter limits than a file that the user chose, and can name no file.

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use flate2::read::GzDecoder;
use quasilife::{Boundary, Error, Pattern, Region, Result, RunOptions, Site, Soup};

use crate::board::Board;
use crate::history::History;
use crate::order::LinkKind;

/// The most characters in a link's pattern, and the most bytes that they may unpack to.
const MAX_LENGTH: usize = 100_000;
const MAX_UNPACKED_BYTES: u64 = 8 << 20;
/// The most tiles in a link's soup, or within its boundary.
const MAX_REGION: u64 = 1_000_000;

/// The shortest way to give a pattern. `word` makes it, and `packed` is its `.qlife` file.
pub(super) fn link_to(pattern: &Pattern, word: Option<String>, packed: Option<&String>) -> Option<(LinkKind, String)> {
    let link = match (word, pattern.name()) {
        (Some(word), _) => (LinkKind::Object, word),
        (_, Some(name)) if is_soup(pattern, name) => (LinkKind::Soup, name.into()),
        _ => (LinkKind::Tiles, packed?.clone()),
    };
    let is_too_wide =
        matches!(pattern.world().boundary(), Boundary::Region { region, .. } if check_region(region).is_err());
    ((1..=MAX_LENGTH).contains(&link.1.len()) && !is_too_wide).then_some(link)
}

/// A file may bear a soup's id as its name, and hold anything.
fn is_soup(pattern: &Pattern, id: &str) -> bool {
    *pattern.generation() == 0 && soup_named(id).is_ok_and(|soup| soup.is_same_as(pattern))
}

fn soup_named(id: &str) -> Result<Pattern> {
    if id.contains(char::is_whitespace) {
        return Err(Error::Invalid("a soup's id has no blanks".into()));
    }
    let soup: Soup = id.parse()?;
    check_region(soup.setting().region())?;
    soup.pattern()
}

fn check_region(region: Region) -> Result<()> {
    if region.size() > MAX_REGION {
        return Err(Error::Limit(format!("its soup or its boundary may hold at most {MAX_REGION} tiles")));
    }
    Ok(())
}

/// The gzipped file in a packed pattern.
pub(super) fn gzip_in(packed: &[u8]) -> Result<Vec<u8>> {
    URL_SAFE_NO_PAD.decode(packed).map_err(|_| Error::Invalid("its tiles are damaged or cut short".into()))
}

fn unpack(packed: &str) -> Result<Pattern> {
    let (gzip, mut text) = (gzip_in(packed.as_bytes())?, String::new());
    let read = GzDecoder::new(&gzip[..]).take(MAX_UNPACKED_BYTES + 1).read_to_string(&mut text);
    if read.map_err(|_| Error::Invalid("its tiles are damaged or cut short".into()))? as u64 > MAX_UNPACKED_BYTES {
        return Err(Error::Limit(format!("its tiles may unpack to at most {} MiB", MAX_UNPACKED_BYTES >> 20)));
    }
    // Reading the file would list the boundary's tiles.
    for (key, value) in text.split(['\n', '\r']).filter_map(|line| line.trim().split_once(char::is_whitespace)) {
        if let (true, Ok(Boundary::Region { region, .. })) = (key.eq_ignore_ascii_case("boundary"), value.parse()) {
            check_region(region)?;
        }
    }
    Pattern::from_qlife(&text)
}

fn pattern_in(kind: LinkKind, text: &str, options: &RunOptions) -> Result<Pattern> {
    if text.len() > MAX_LENGTH {
        return Err(Error::Limit(format!("its pattern may have at most {MAX_LENGTH} characters")));
    }
    match kind {
        LinkKind::Soup => soup_named(text),
        LinkKind::Object => Pattern::from_object(text, None, None, Site::default(), options),
        LinkKind::Tiles => unpack(text),
    }
}

impl Board {
    /// A link that fails leaves the board as it was, or in a new tab shows what that begins with.
    pub(super) fn open_link(&mut self, kind: LinkKind, text: &str, options: &RunOptions) -> Result<()> {
        let is_new_tab = self.edition == 0;
        if let Err(error) = pattern_in(kind, text, options).and_then(|pattern| self.show(pattern)) {
            if is_new_tab {
                self.begin()?;
            }
            return Err(Error::Invalid(format!("the link cannot be opened: {error}")));
        }
        if let LinkKind::Object = kind {
            self.timeline.word = Some(text.into());
        }
        if is_new_tab {
            self.history = History::default();
        } else {
            self.news.offer_undo("The link has opened a new board.");
        }
        Ok(())
    }
}
