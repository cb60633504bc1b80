//! Announcing, as they are found, the oscillators that the catalogue lacks.

use std::collections::HashSet;
use std::io::{self, Write};

use indicatif::ProgressBar;
use quasilife::{Catalogue, Novelty, Setting, Tally};

use crate::terminal::shortened;

/// How many a terminal is told of, before it hears only of further periods; and how many in all.
const MOST_IN_FULL: usize = 10;
const MOST_SHOWN: usize = 40;

pub struct NoveltyPrinter<'a> {
    catalogue: &'a Catalogue,
    is_terminal: bool,
    /// By rule, code and class.
    found: HashSet<(String, String, String)>,
    /// The periods, other than trivial ones, that have been announced on each tiling.
    periods: HashSet<(&'static str, u64)>,
    shown: usize,
}

impl NoveltyPrinter<'_> {
    /// A file or a pipe is told of every one.
    pub fn new(catalogue: &Catalogue, is_terminal: bool) -> NoveltyPrinter<'_> {
        NoveltyPrinter { catalogue, is_terminal, found: HashSet::new(), periods: HashSet::new(), shown: 0 }
    }

    /// A failure to write must not end a night's run, so none is reported.
    pub fn watch(&mut self, setting: &Setting, tally: &Tally, progress: &ProgressBar) {
        let before = self.found.len();
        for Novelty { tiling, object, soup, .. } in self.catalogue.novelties([(setting, tally)]) {
            if !self.found.insert((setting.rule().to_string(), object.code().into(), object.class().into())) {
                continue;
            }
            let has_new_period = !object.is_trivial() && self.periods.insert((tiling, object.period()));
            let most = if has_new_period { MOST_SHOWN } else { MOST_IN_FULL };
            if !self.is_terminal || self.shown < most {
                self.shown += 1;
                let (code, trivial) = (shortened(object.code()), if object.is_trivial() { " (trivial)" } else { "" });
                let line = format!("Not in the catalogue: {code}{trivial}, class {}, in {soup}\n", object.class());
                let _ = progress.suspend(|| io::stderr().write_all(line.as_bytes()));
            }
        }
        if self.found.len() > before {
            progress.set_message(format!(", {} not in the catalogue", self.found.len()));
        }
    }

    /// Says how many were not announced, if any.
    pub fn finish(&self) -> io::Result<()> {
        let advice = "With --db, `report --new` lists them all; so does standard error, when it is sent to a file.";
        match self.found.len() - self.shown {
            0 => Ok(()),
            more => writeln!(io::stderr(), "Not in the catalogue: {more} more. {advice}"),
        }
    }
}
