//! Engines: each sees a neighbour table and a rule, and all give the same results.

mod reference;
mod sparse;
mod square;
mod stepper;
#[cfg(test)]
mod tests;
mod vector;

use std::fmt;
use std::str::FromStr;

pub(crate) use reference::Reference;
pub(crate) use sparse::Sparse;
pub(crate) use stepper::{Change, Fingerprint, Stepper};
pub use vector::VectorLevel;

use crate::error::{invalid, quoted};
use crate::{Count, Error, Interrupt, Pattern, Result, Rule};

/// A way to run a single pattern.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// Whichever suits the pattern.
    #[default]
    Auto,
    /// The obvious and slow one, against which the others are tested.
    Reference,
    /// Looks only at tiles beside the last changes.
    Sparse,
    /// Remembers the future of every square that it meets. For Life-like rules on the open square plane.
    HashLife,
}

const NAMES: &[(&str, Engine)] = &[
    ("auto", Engine::Auto),
    ("reference", Engine::Reference),
    ("sparse", Engine::Sparse),
    ("hashlife", Engine::HashLife),
];

impl Engine {
    /// The tile-by-tile engine that stands for this one.
    pub(crate) fn stepper(self, rule: &Rule) -> Box<dyn Stepper> {
        match self {
            Engine::Reference => Box::new(Reference::new(rule)),
            _ => Box::new(Sparse::new(rule)),
        }
    }
}

impl FromStr for Engine {
    type Err = Error;

    fn from_str(text: &str) -> Result<Engine> {
        NAMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)).map(|&(_, engine)| engine).ok_or_else(|| {
            let names: Vec<_> = NAMES.iter().map(|&(name, _)| name).collect();
            invalid!("unknown engine {}; choose from {}", quoted(text), names.join(", "))
        })
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        NAMES.iter().filter(|(_, engine)| engine == self).try_for_each(|(name, _)| f.write_str(name))
    }
}

/// How to do a job. None of it changes the result.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RunOptions {
    /// The engine for single patterns.
    pub engine: Engine,
    /// The vector instructions to use.
    pub vector_level: VectorLevel,
    /// The most threads to use; 0 means one for each core.
    pub threads: usize,
    /// The most bytes that the square grid's engines may use for one pattern; by default 4 GiB.
    pub memory: Option<u64>,
    /// Stops the job when it is raised.
    pub interrupt: Interrupt,
}

impl RunOptions {
    pub(crate) fn memory(&self) -> u64 {
        self.memory.unwrap_or(4 << 30)
    }
}

impl Pattern {
    /// This pattern, a number of generations later.
    pub fn advance(&self, generations: &Count, options: &RunOptions) -> Result<Pattern> {
        if options.engine == Engine::HashLife {
            return square::hashlife::advance_pattern(self, generations, options);
        }
        if *generations == 0 {
            return Ok(self.clone());
        }
        stepper::advance(&mut *options.engine.stepper(self.rule()), self, generations, &options.interrupt)
    }
}
