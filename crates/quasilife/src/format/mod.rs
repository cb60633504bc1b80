//! Pattern files, one format to a module. A file is known by its content when read, and by its extension when written.

mod header;
pub(crate) mod qlife;
pub(crate) mod snapshot;

use std::io::Read;
use std::path::Path;
use std::str::FromStr;

use crate::error::{invalid, quoted};
use crate::{Error, Pattern, Result};

/// The most bytes in a file that is read.
const MAX_BYTES: u64 = 1 << 30;

/// A kind of file that can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Our own text format, for any tiling.
    Qlife,
    /// JSON, with the corners of each tile.
    Snapshot,
    /// A picture in vectors.
    Svg,
    /// A picture in pixels.
    Png,
}

const EXTENSIONS: &[(&str, Format)] =
    &[("qlife", Format::Qlife), ("json", Format::Snapshot), ("svg", Format::Svg), ("png", Format::Png)];

impl Format {
    /// The format that a file's extension stands for.
    pub fn of(path: &Path) -> Result<Format> {
        path.extension().unwrap_or_default().to_string_lossy().parse().map_err(|error: Error| error.in_file(path))
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(extension: &str) -> Result<Format> {
        let wanted = extension.trim_start_matches('.');
        EXTENSIONS.iter().find(|(known, _)| known.eq_ignore_ascii_case(wanted)).map(|&(_, format)| format).ok_or_else(
            || {
                let known: Vec<_> = EXTENSIONS.iter().map(|&(known, _)| known).collect();
                invalid!("unknown format {}; choose from {}", quoted(extension), known.join(", "))
            },
        )
    }
}

impl Pattern {
    /// Reads a file in any format that quasilife knows.
    pub fn load(path: impl AsRef<Path>) -> Result<Pattern> {
        let path = path.as_ref();
        std::fs::File::open(path).map_err(Error::from).and_then(Pattern::read).map_err(|error| error.in_file(path))
    }

    /// Reads the bytes of a file in any format that quasilife knows.
    pub fn read(source: impl Read) -> Result<Pattern> {
        let mut bytes = Vec::new();
        if source.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES {
            return Err(Error::Limit(format!("the file holds more than {} MiB", MAX_BYTES >> 20)));
        }
        encoding_rs::UTF_8.decode(&bytes).0.parse()
    }
}

impl FromStr for Pattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Pattern> {
        let first = text.split(['\n', '\r']).map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#'));
        match first {
            Some(line) if line.starts_with('{') => snapshot::read(text),
            Some(line) if line.to_ascii_lowercase().starts_with(qlife::SIGNATURE) => qlife::read(text),
            Some(line) => Err(invalid!("found {}, which starts no format that quasilife knows", quoted(line))),
            None => Err(invalid!("there is no pattern in it")),
        }
    }
}
