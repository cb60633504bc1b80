//! Pattern files, one format to a module. A file is known by its content when read, and by its extension when written.

mod catalogue_file;
mod excerpt;
#[cfg(feature = "files")]
mod file;
mod graph;
mod header;
mod qlife;
mod reading;
mod series;
mod snapshot;
mod square;
mod tiling_file;
mod trace;
mod vtu;
mod writing;

use std::fmt;
use std::path::Path;
use std::str::FromStr;

pub use graph::GraphFormat;
pub use qlife::read as read_qlife;
pub use reading::{Loaded, ReadOptions};
pub use trace::TraceFormat;

use crate::error::{invalid, quoted};
use crate::{Error, Pattern, Result};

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
    /// An animation.
    Gif,
    /// A mesh of polygons, for VTK.
    Vtu,
    /// Run-length encoding, for the square grid, as are all that follow.
    Rle,
    /// Golly's shared tree, for patterns of any size.
    Macrocell,
    /// A picture in `.` and `O`.
    Plaintext,
    /// Pictures, each with its position.
    Life105,
    /// A list of coordinates.
    Life106,
    /// Catagolue's name for a still life, oscillator or spaceship.
    Apgcode,
}

/// A format's first extension is its name.
const EXTENSIONS: &[(&str, Format)] = &[
    ("qlife", Format::Qlife),
    ("json", Format::Snapshot),
    ("svg", Format::Svg),
    ("png", Format::Png),
    ("gif", Format::Gif),
    ("vtu", Format::Vtu),
    ("rle", Format::Rle),
    ("mc", Format::Macrocell),
    ("cells", Format::Plaintext),
    ("lif", Format::Life105),
    ("life", Format::Life105),
    ("life105", Format::Life105),
    ("life106", Format::Life106),
    ("apgcode", Format::Apgcode),
];

impl Format {
    /// The format that a file's extension stands for, not counting a last `.gz`.
    pub fn of(path: &Path) -> Result<Format> {
        let extension = if is_gzip(path) {
            path.file_stem().and_then(|stem| Path::new(stem).extension())
        } else {
            path.extension()
        };
        extension.unwrap_or_default().to_string_lossy().parse().map_err(|error: Error| error.in_file(path))
    }

    /// Fails if this format has no room for the world or the rule of a pattern, whatever its tiles.
    pub fn check(self, pattern: &Pattern) -> Result<()> {
        match self {
            Format::Qlife | Format::Snapshot | Format::Svg | Format::Png | Format::Gif | Format::Vtu => Ok(()),
            Format::Rle
            | Format::Macrocell
            | Format::Plaintext
            | Format::Life105
            | Format::Life106
            | Format::Apgcode => square::check(self, &pattern.projected()?),
        }
    }
}

/// Whether a file's name says that it is gzipped.
fn is_gzip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        EXTENSIONS.iter().find(|(_, format)| format == self).map_or(Ok(()), |(name, _)| f.write_str(name))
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
