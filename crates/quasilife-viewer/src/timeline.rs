//! A run and its past, back to the last edit. A run's *age* is the number of generations since then.

use std::collections::VecDeque;
use std::time::Duration;

use quasilife::{Address, Count, Error, Pattern, Point, Result, RunOptions, Simulation};
use web_time::Instant;

use crate::forecast::Forecast;
use crate::job::JobStarter;

/// The most tiles that are not dead, in a pattern that is run tile by tile.
pub(super) const MAX_POPULATION: u64 = if cfg!(test) { 100_000 } else { 2_000_000 };
/// Going back replays about so much work, from a checkpoint.
const CHECKPOINT_WORK: Duration = Duration::from_millis(40);
const MAX_CHECKPOINTS: usize = 32;
const MAX_CHECKPOINT_MEMORY: usize = 200_000_000;
const MAX_SAMPLES: usize = 400;
const MAX_TRAIL: usize = 8192;
/// A pattern of so few tiles leaves a point of its trail in every generation, and any other one in every frame.
pub(super) const SMALL: u64 = 64;
/// The most generations that the square grid's engines are asked for at once.
const MAX_STRIDE: u64 = 1 << 24;

/// Fails if a pattern has too many tiles to be brought onto a board. One that has grown past the limit there can still be shown,
/// edited and undone, though not run.
pub(super) fn check_size(pattern: &Pattern) -> Result<()> {
    check_population(pattern, pattern.population())
}

fn check_population(heading: &Pattern, population: Count) -> Result<()> {
    if population > MAX_POPULATION.into() && Simulation::goes_tile_by_tile(heading) {
        let limit = format!("the viewer runs at most {MAX_POPULATION} live tiles in this world");
        return Err(Error::Limit(format!("{limit}; `quasilife run` takes more")));
    }
    Ok(())
}

/// All that it takes to come back to a timeline.
pub(super) struct SavedTimeline {
    pub start: Pattern,
    pub age: u64,
    pub now: Pattern,
    /// The word or name from which the start can be made again.
    pub word: Option<String>,
}

pub(super) struct Timeline {
    pub run: Simulation,
    pub age: u64,
    /// The word or name from which the start can be made again.
    pub word: Option<String>,
    /// The pattern at age 0. None until it is needed, since a stroke makes a new one with each tile.
    start: Option<Pattern>,
    checkpoints: Vec<(u64, Pattern)>,
    /// The work that is left before the next checkpoint.
    work_to_checkpoint: Duration,
    /// Ages and populations, at least `spacing` apart.
    samples: Vec<(u64, f64)>,
    spacing: u64,
    /// Ages and places.
    trail: VecDeque<(u64, Point)>,
    /// How many generations the engine is asked for at once.
    stride: u64,
    forecast: Forecast,
}

impl Timeline {
    pub fn new(pattern: Pattern) -> Result<Timeline> {
        Timeline::resume(&SavedTimeline { start: pattern.clone(), age: 0, now: pattern, word: None })
    }

    pub fn resume(saved: &SavedTimeline) -> Result<Timeline> {
        Ok(Timeline {
            run: Simulation::new(&saved.now)?,
            age: saved.age,
            word: saved.word.clone(),
            start: Some(saved.start.clone()),
            checkpoints: Vec::new(),
            work_to_checkpoint: CHECKPOINT_WORK,
            samples: Vec::new(),
            spacing: 1,
            trail: VecDeque::new(),
            stride: 1,
            forecast: Forecast::default(),
        })
    }

    pub fn saved(&mut self) -> Result<SavedTimeline> {
        Ok(SavedTimeline {
            start: self.start()?.clone(),
            age: self.age,
            now: self.run.pattern()?,
            word: self.word.clone(),
        })
    }

    pub fn start(&mut self) -> Result<&Pattern> {
        let start = match self.start.take() {
            Some(start) => start,
            None => self.run.pattern()?,
        };
        Ok(self.start.insert(start))
    }

    /// Changes some tiles. The past is then another pattern's, and is forgotten.
    pub fn edit(&mut self, changes: &[(Address, u8)]) -> Result<()> {
        self.run.edit(changes)?;
        self.start = None;
        self.word = None;
        self.age = 0;
        self.spacing = 1;
        self.stride = 1;
        self.forecast = Forecast::default();
        self.checkpoints.clear();
        self.samples.clear();
        self.trail.clear();
        Ok(())
    }

    /// Goes on for at least one generation and at most `most`, until about `time` has passed.
    pub fn advance(&mut self, most: u64, time: Duration, options: &RunOptions) -> Result<()> {
        self.start()?;
        let (began, end) = (Instant::now(), self.age.saturating_add(most));
        let mut lap = began;
        while self.age < end && lap - began < time {
            check_population(self.run.heading(), self.run.population())?;
            self.sample();
            if self.run.population() <= SMALL.into() {
                self.mark_trail();
            }
            self.age += self.run.advance(self.stride.min(end - self.age), options)?;
            let taken = lap.elapsed();
            lap += taken;
            if taken > 2 * time {
                self.stride = self.stride.div_ceil(2);
            } else if taken < time / 2 {
                self.stride = (2 * self.stride).min(most).min(MAX_STRIDE);
            }
        }
        self.work_to_checkpoint = self.work_to_checkpoint.saturating_sub(lap - began);
        if self.work_to_checkpoint.is_zero() {
            self.checkpoint(self.run.pattern()?);
            self.work_to_checkpoint = CHECKPOINT_WORK.max(10 * lap.elapsed());
        }
        Ok(())
    }

    /// Keeps the present. Older checkpoints are thinned, since users mostly go back a little way.
    pub fn checkpoint(&mut self, pattern: Pattern) {
        self.checkpoints.push((self.age, pattern));
        while self.checkpoints.len() > MAX_CHECKPOINTS
            || self.checkpoints.iter().map(|(_, pattern)| pattern.memory()).sum::<usize>() > MAX_CHECKPOINT_MEMORY
        {
            let ages = |at: usize| [at - 1, at + 1].map(|at| (self.age - self.checkpoints[at].0 + 1) as f64);
            let gap = |&at: &usize| ages(at)[0] / ages(at)[1];
            let least_missed = (1..self.checkpoints.len() - 1).min_by(|a, b| gap(a).total_cmp(&gap(b)));
            self.checkpoints.remove(least_missed.unwrap_or(0));
        }
    }

    /// Goes to any age, by way of the last checkpoint before it.
    pub fn seek(&mut self, age: u64, options: &RunOptions) -> Result<()> {
        self.start()?;
        self.checkpoints.retain(|&(own, _)| own <= age);
        let (earlier, pattern) = match self.checkpoints.last() {
            Some((earlier, pattern)) => (*earlier, pattern),
            None => (0, self.start()?),
        };
        self.run = Simulation::new(&pattern.advance(&(age - earlier).into(), options)?)?;
        self.age = age;
        self.stride = 1;
        self.samples.retain(|&(own, _)| own < age);
        self.trail.retain(|&(own, _)| own < age);
        self.spacing = self.spacing.min(age / MAX_SAMPLES as u64 + 1);
        Ok(())
    }

    fn reading(&self) -> (u64, f64) {
        (self.age, self.run.population().to_u64().unwrap_or(u64::MAX) as f64)
    }

    fn sample(&mut self) {
        if self.samples.last().is_some_and(|&(last, _)| self.age - last < self.spacing) {
            return;
        }
        self.samples.push(self.reading());
        if self.samples.len() >= MAX_SAMPLES {
            self.samples = self.samples.iter().copied().step_by(2).collect();
            self.spacing = ((self.age - self.samples[0].0) / self.samples.len() as u64 + 1).max(self.spacing);
        }
    }

    /// Ages and populations, up to the present.
    pub fn plot(&self) -> Vec<(u64, f64)> {
        self.samples.iter().copied().chain([self.reading()]).collect()
    }

    fn mark_trail(&mut self) {
        let Some(place) = self.run.place() else { return };
        if self.trail.back().is_none_or(|&(_, last)| last != place) {
            self.trail.push_back((self.age, place));
            self.trail.drain(..self.trail.len().saturating_sub(MAX_TRAIL));
        }
    }

    /// The places where it has lately been, up to the present.
    pub fn trail(&mut self) -> impl Iterator<Item = Point> {
        self.mark_trail();
        self.trail.iter().map(|&(_, place)| place)
    }

    /// Keeps the forecast ahead of the run, and says whether it has news.
    pub fn update_forecast(&mut self, start_job: JobStarter) -> Result<bool> {
        let has_news = self.forecast.collect();
        if let Some(start) = self.start.as_ref().filter(|_| self.age > 0 && self.run.may_have_settled()) {
            self.forecast.keep_ahead(start, self.age, start_job)?;
        }
        Ok(has_news)
    }

    pub fn forecast(&self) -> &Forecast {
        &self.forecast
    }
}
