//! The flags that move a pattern, and join others to it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use quasilife::{Orientation, Pattern, RunOptions, Site};

use crate::terminal::tell;

#[derive(clap::Args)]
#[command(next_help_heading = "Moving and joining (in this order, before the run)")]
pub struct ArrangingFlags {
    /// Flip the pattern from left to right
    #[arg(long)]
    flip: bool,
    /// Turn it clockwise
    #[arg(long, value_name = "DEGREES", allow_hyphen_values = true, value_parser = degrees)]
    turn: Option<f64>,
    /// Move its middle to the nearest site where it fits and still works [default: where it is]
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true)]
    move_to: Option<Site>,
    /// Add the pattern in a file, where that lies; it must have the same tiling and rule, after --tiling and --rule. Give it once for each file
    #[arg(long, value_name = "FILE")]
    pub join: Vec<PathBuf>,
}

fn degrees(text: &str) -> Result<f64> {
    let degrees: f64 = text.parse().context("give a number of degrees, such as 72")?;
    ensure!(degrees.is_finite(), "give a number of degrees, such as 72");
    Ok(degrees)
}

impl ArrangingFlags {
    fn moves(&self) -> bool {
        self.flip || self.turn.is_some() || self.move_to.is_some()
    }

    pub fn are_given(&self) -> bool {
        self.moves() || !self.join.is_empty()
    }

    /// `load` reads a file that is joined.
    pub fn arrange(&self, mut pattern: Pattern, load: impl Fn(&Path) -> Result<Pattern>) -> Result<Pattern> {
        if self.moves() {
            let flipped = if self.flip { Orientation::default().flipped() } else { Orientation::default() };
            let options = RunOptions::default();
            let moved = pattern.placed(self.move_to, flipped.turned(self.turn.unwrap_or(0.0)), &options)?;
            if let Some(warning) = moved.warning_after_move(&pattern, &options)? {
                tell("warning", &warning)?;
            }
            pattern = moved;
        }
        for file in &self.join {
            pattern = pattern.joined(&load(file)?).map_err(|error| error.in_file(file))?;
        }
        Ok(pattern)
    }
}
