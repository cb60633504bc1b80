//! Where a pattern and its rule come from.

use std::io;
use std::path::Path;

use anyhow::Result;
use quasilife::{Neighbourhood, Paths, Pattern, ReadOptions};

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

/// The value of `--rule`, with the text that gave it, which may be a file's name.
#[derive(Clone)]
pub struct RuleArgument<T> {
    pub rule: T,
    text: String,
}

impl<T> RuleArgument<T> {
    /// A parser of the flag, from one of its value.
    pub fn parser(parse: fn(&str) -> quasilife::Result<T>) -> impl Fn(&str) -> Result<Self> + Clone {
        move |text| Ok(RuleArgument { rule: parse(text)?, text: text.into() })
    }

    /// Notes its file as an input, if it has one.
    pub fn note(&self, paths: &mut Paths) {
        paths.reads_rule(&self.text);
    }
}

/// What `--rule` and `--neighbourhood` put in place of a pattern's own.
pub fn imposed(rule: Option<&RuleArgument<ReadOptions>>, neighbourhood: Option<Neighbourhood>) -> ReadOptions {
    let mut options = rule.map(|given| given.rule.clone()).unwrap_or_default();
    options.neighbourhood = neighbourhood.or(options.neighbourhood);
    options
}
