//! Flags and values that several subcommands share.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};
use quasilife::{Count, Limits, Neighbourhood, Paths, Pattern, ReadOptions, RunOptions, VectorLevel, printable};

use crate::signals;

/// A count that fits 64 bits, in any of the ways that counts are written.
pub fn count(text: &str) -> Result<u64> {
    text.parse::<Count>()?.to_u64().context("the number is too large")
}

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

/// Writes one line to standard error. It may hold a file's name or content, so it is made safe for a terminal.
pub fn tell(label: &str, message: &str) -> io::Result<()> {
    writeln!(io::stderr(), "{label}: {}", printable(message))
}

/// Prints one JSON document.
pub fn print_json(document: &impl serde::Serialize) -> Result<()> {
    Ok(writeln!(io::stdout(), "{}", serde_json::to_string_pretty(document)?)?)
}

#[derive(clap::Args)]
#[command(next_help_heading = "Limits")]
pub struct LimitFlags {
    /// Give up as unsettled when lifetime + period would pass this [default: 100000]
    #[arg(long, value_name = "N", value_parser = count)]
    pub max_generations: Option<u64>,
    /// Give up as unsettled when reach passes this [default: 100000 + 10 for each starting tile]
    #[arg(long, value_name = "N", value_parser = count)]
    pub max_reach: Option<u64>,
}

impl LimitFlags {
    pub fn applied_to(&self, usual: Limits) -> Result<Limits> {
        Ok(usual.with(self.max_generations, self.max_reach)?)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Speed (never changes a result)")]
pub struct SpeedFlags {
    /// The most threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// The vector instructions to use: baseline (SSE2 or NEON), sse4.2, avx2 or avx512 [default: the processor's best]
    #[arg(long, value_name = "LEVEL", env = "QUASILIFE_VECTOR_LEVEL")]
    vector_level: Option<VectorLevel>,
}

impl SpeedFlags {
    /// The options for a job. From now on [signals](signals::catch) interrupt it.
    pub fn start(&self) -> Result<RunOptions> {
        let mut options = RunOptions::default();
        options.threads = self.threads.map_or(0, usize::from);
        options.vector_level = self.vector_level.unwrap_or_default();
        signals::catch(options.interrupt.clone())?;
        Ok(options)
    }
}
