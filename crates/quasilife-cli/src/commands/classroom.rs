//! `quasilife classroom`.

use std::io::{self, BufRead, Read, Write};
use std::ops::RangeInclusive;

use anyhow::{Result, bail};
use quasilife::Count;
use quasilife::grid::{Grid, n_gens};

const MAX_ITERATIONS: usize = 1_000_000;
const MAX_ANSWER_BYTES: u64 = 4096;

/// Ask for a small board and its live cells, then print it generation by generation
#[derive(clap::Args)]
#[command(after_help = "Examples:
  quasilife classroom
  quasilife classroom < answers.txt > expected.txt")]
pub struct Arguments {}

impl Arguments {
    pub fn execute(self) -> Result<()> {
        let mut dialogue = Dialogue { input: io::stdin().lock(), output: io::BufWriter::new(io::stdout().lock()) };
        let board = dialogue.ask_board()?;
        let iterations =
            dialogue.ask("\nHow many iterations should I run? ", |answer| number(answer, 0..=MAX_ITERATIONS))?;
        for (iteration, board) in n_gens(&board, iterations + 1).enumerate() {
            let title = if iteration == 0 { "Starting Board".into() } else { format!("Iteration {iteration}") };
            writeln!(dialogue.output, "\n{title}:\n\n{}", board.text('X', '0'))?;
        }
        Ok(dialogue.output.flush()?)
    }
}

struct Dialogue<I, O> {
    input: I,
    output: O,
}

impl<I: BufRead, O: Write> Dialogue<I, O> {
    fn ask_board(&mut self) -> Result<Grid> {
        let rows = self.ask("Please enter number of rows: ", |answer| number(answer, 1..=Grid::MAX_SIDE))?;
        let columns = self.ask("Please enter number of columns: ", |answer| number(answer, 1..=Grid::MAX_SIDE))?;
        let mut board = Grid::new(rows, columns)?;
        let row_or_stop = |answer: &str| match answer {
            "q" | "Q" => Ok(None),
            _ => number(answer, 0..=rows - 1).map(Some),
        };
        // The doubled word is in the exercise's text, with which markers compare the output.
        while let Some(row) =
            self.ask("\nPlease enter enter the row of a cell to turn on (or q to exit): ", row_or_stop)?
        {
            let column = self.ask("Please enter a column for that cell: ", |answer| number(answer, 0..=columns - 1))?;
            board.turn_on(row, column)?;
        }
        Ok(board)
    }

    /// Asks until `understand` takes the answer, and passes on its reason each time that it does not.
    fn ask<T>(&mut self, mut question: &str, understand: impl Fn(&str) -> Result<T, String>) -> Result<T> {
        loop {
            write!(self.output, "{question}")?;
            self.output.flush()?;
            let mut line = Vec::new();
            match self.input.by_ref().take(MAX_ANSWER_BYTES).read_until(b'\n', &mut line)? as u64 {
                0 => {
                    writeln!(self.output)?;
                    bail!("the input ended before the last question was answered");
                }
                MAX_ANSWER_BYTES => bail!("an answer must be shorter than {MAX_ANSWER_BYTES} bytes"),
                _ => {}
            }
            match understand(String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').trim()) {
                Ok(answer) => return Ok(answer),
                Err(reason) => writeln!(self.output, "{reason}")?,
            }
            question = question.trim_start();
        }
    }
}

fn number(answer: &str, range: RangeInclusive<usize>) -> Result<usize, String> {
    let wanted = format!("a whole number from {} to {}", range.start(), range.end());
    let Ok(size) = answer.strip_prefix(['-', '+']).unwrap_or(answer).parse::<Count>() else {
        return Err(format!("{answer:?} is not {wanted}."));
    };
    let value = size.to_u64().and_then(|value| usize::try_from(value).ok());
    let value = value.filter(|value| range.contains(value) && !answer.starts_with('-'));
    value.ok_or_else(|| format!("{answer} is out of range: it must be {wanted}."))
}
