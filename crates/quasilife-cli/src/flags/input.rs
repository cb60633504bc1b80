//! Reading a pattern or a tiling from a file.

use std::io;
use std::path::Path;

use anyhow::{Context, Result};
use quasilife::{Interrupt, Offsets, Paths, Pattern, ReadOptions, Tiling};

use crate::terminal::tell;

/// A pattern from a file, or for `-` from standard input.
pub fn load(path: &Path, options: &ReadOptions) -> Result<Pattern> {
    let (name, loaded) = if path == Path::new("-") {
        let name = Path::new("standard input");
        (name, options.read(io::stdin().lock()).map_err(|error| error.in_file(name))?)
    } else {
        (path, options.load(path)?)
    };
    for warning in loaded.warnings {
        tell("warning", &format!("{}: {warning}", name.display()))?;
    }
    Ok(loaded.pattern)
}

/// Notes a pattern file as an input. Standard input may be a file too.
pub fn note_pattern(paths: &mut Paths, path: &Path) {
    paths.reads("the pattern", if path == Path::new("-") { Path::new("/dev/stdin") } else { path });
}

/// The value of `--tiling`: a name, or a file. Only a store can give more tilings than one, or none.
#[derive(Clone)]
pub struct TilingArgument {
    pub(super) tilings: Vec<Tiling>,
    text: String,
}

impl std::str::FromStr for TilingArgument {
    type Err = quasilife::Error;

    fn from_str(text: &str) -> quasilife::Result<TilingArgument> {
        Ok(TilingArgument { tilings: Tiling::all_named_or_loaded(text)?, text: text.into() })
    }
}

impl TilingArgument {
    pub fn tiling(&self) -> Result<Tiling> {
        Tiling::only_one(self.tilings.clone(), &self.text).context("--tiling")
    }

    /// Notes its file as an input, if it has one.
    pub fn note(&self, paths: &mut Paths) {
        paths.reads_tiling(&self.text);
    }

    /// A pattern on this tiling. One that is on a tiling of this name already keeps its offsets, unless others are given.
    pub fn receive(&self, pattern: Pattern, offsets: Option<&Offsets>) -> Result<Pattern> {
        let own = pattern.world().tiling();
        let is_named = self.text.parse::<Tiling>().is_ok_and(|named| named.name() == own.name());
        let tiling = if is_named { own.clone() } else { self.tiling()? };
        Ok(pattern.moved_to(&tiling.with_offsets(offsets)?, &Interrupt::default())?)
    }
}
