//! Work that goes on beside a board: looking ahead, and writing files.
//!
//! The board's host decides where. The server gives each job a thread, and the static site a worker, to which it goes as bytes.

use quasilife::{Camera, Error, Fate, Format, Frame, Interrupt, Pattern, Result, RunOptions, Start, WriteOptions};
use serde::{Deserialize, Serialize};

use crate::order::Spot;

/// The most bytes that the square grid's engines may use for one job of one board.
const MEMORY: u64 = 1 << 30;

pub(super) fn run_options(interrupt: Interrupt) -> RunOptions {
    let mut options = RunOptions::default();
    options.memory = Some(MEMORY);
    options.interrupt = interrupt;
    options
}

/// How a host starts a job.
pub type JobStarter = fn(BoardJob) -> Result<Box<dyn RunningJob>>;

/// A job that has been started. Dropping it stops the job.
pub trait RunningJob {
    /// What [`BoardJob::run`] gave, if it has finished. After that it is not asked again.
    fn result(&mut self) -> Option<Result<Vec<u8>>>;
}

/// Some work on a pattern.
pub struct BoardJob {
    pattern: Pattern,
    work: Work,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Work {
    /// Gives the JSON of a [`Settling`], or null past so many generations.
    Settle { generations: u64 },
    /// Gives a file.
    Write(Export),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Settling {
    pub lifetime: u64,
    pub period: u64,
    pub has_ships: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Export {
    pub format: String,
    pub palette: String,
    /// The longer side of a picture, in pixels.
    pub size: Option<u32>,
    /// The middle of a picture and its size in edges. None fits the pattern.
    pub rectangle: Option<(Spot, [f64; 2])>,
    pub trail: Vec<Spot>,
    pub is_following: bool,
}

impl BoardJob {
    pub(super) fn new(pattern: Pattern, work: Work) -> BoardJob {
        BoardJob { pattern, work }
    }

    /// Does the work, here and now.
    pub fn run(self, interrupt: Interrupt) -> Result<Vec<u8>> {
        match self.work {
            Work::Settle { generations } => {
                let start = Start::from(self.pattern).with_limits(Some(generations), None)?;
                let settling = Settling::of(&start, &run_options(interrupt))?;
                Ok(serde_json::to_vec(&settling).map_err(std::io::Error::from)?)
            }
            Work::Write(export) => export.write(&self.pattern, run_options(interrupt)),
        }
    }

    /// The work as a line of JSON, and then the pattern as a file.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let line = serde_json::to_vec(&self.work).map_err(std::io::Error::from)?;
        Ok([line, self.pattern.to_bytes()?.1].join(&b'\n'))
    }

    /// The job that [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<BoardJob> {
        let end = bytes
            .iter()
            .position(|&byte| byte == b'\n')
            .ok_or_else(|| Error::Invalid("the job is cut short".into()))?;
        let work = serde_json::from_slice(&bytes[..end]).map_err(std::io::Error::from)?;
        Ok(BoardJob { pattern: Pattern::read(&bytes[end + 1..])?, work })
    }
}

impl Settling {
    fn of(start: &Start, options: &RunOptions) -> Result<Option<Settling>> {
        let Fate { pattern: ash, measures: Some(measures), .. } = start.settle(options)? else {
            return Ok(None);
        };
        let has_ships = !ash.advance(&measures.period.into(), options)?.is_same_as(&ash);
        Ok(Some(Settling { lifetime: measures.lifetime, period: measures.period, has_ships }))
    }
}

impl Export {
    fn write(&self, pattern: &Pattern, run: RunOptions) -> Result<Vec<u8>> {
        let (mut options, mut bytes) = (WriteOptions::default(), Vec::new());
        options.run = run;
        options.picture.palette = self.palette.parse()?;
        options.picture.size = self.size;
        if let Some((middle, size)) = self.rectangle {
            options.frame = Frame::Rectangle { middle: middle.point(), size };
        }
        options.trail = self.trail.iter().map(|place| place.point()).collect();
        options.film.camera = if self.is_following { Camera::Following } else { Camera::Fixed };
        pattern.write(self.format.parse::<Format>()?, &options, &mut bytes)?;
        Ok(bytes)
    }
}
