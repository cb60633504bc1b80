//! Which generations an animation or a strip shows, and the rectangle for each.

use num_bigint::BigUint;
use num_integer::Integer;

use super::view::Extent;
use crate::error::invalid;
use crate::settle::{Advancing, RepeatSearch, RoamingRun};
use crate::{Count, Error, Fate, Frame, Pattern, Result, RunOptions};

/// How long a pattern that is no oscillator is animated, unless the length is given.
const USUAL_GENERATIONS: u64 = 200;
/// A longer animation skips generations, unless its step is given.
const USUAL_MOST_STEPS: u64 = 1000;
const MAX_FRAMES: u64 = 10_000;
const USUAL_PANELS: u64 = 8;
const MAX_PANELS: u64 = 120;
/// The search for an oscillator's period ends at so many generations, or so many changes of tiles.
const MAX_PERIOD: u64 = 100_000;
const MAX_CHANGES: u64 = 10_000_000;
/// A following camera looks at the mean place over so many frames each way.
const STEADYING: usize = 12;

/// Where an animation or a strip looks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Camera {
    /// At one rectangle that holds every generation.
    #[default]
    Fixed,
    /// At the pattern, wherever it goes. If it stays much where it is, so does the camera.
    Following,
}

/// What a still picture shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Panels {
    /// The pattern.
    #[default]
    One,
    /// An oscillator's phases side by side, or eight generations of anything else.
    Phases,
    /// So many generations side by side.
    Generations(u32),
}

/// How a pattern is shown over time: in a GIF, or in panels. Time starts at the pattern that is written.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct FilmOptions {
    /// How many generations a GIF goes on for; None is 200. An oscillator's ends after exactly one period.
    pub generations: Option<Count>,
    /// The generations from one frame or panel to the next. None is 1, or more if there would be too many.
    pub step: Option<Count>,
    /// Where it looks.
    pub camera: Camera,
    /// How long each frame of a GIF lasts. None suits it to the number of frames.
    pub milliseconds: Option<u32>,
    /// What an SVG or a PNG shows.
    pub panels: Panels,
}

pub(super) struct Film<'a> {
    start: &'a Pattern,
    run: &'a RunOptions,
    /// The generations from each frame to the next.
    steps: Vec<Count>,
    /// For each frame. All have one size.
    pub extents: Vec<Extent>,
    pub camera: Camera,
}

/// The period of a pattern that soon comes back to its present state.
fn period(pattern: &Pattern, most: u64, run: &RunOptions) -> Result<Option<u64>> {
    if pattern.population() > (MAX_CHANGES / 100).into() {
        return Ok(None);
    }
    let mut roaming = RoamingRun::new(pattern, run.engine, RepeatSearch::Eventual)?;
    let mut changes = 0;
    let repeated = roaming.until_repeat(&run.interrupt, |run, _| {
        if run.generation() > 0 {
            changes += run.changes().len() as u64;
        }
        Ok(run.generation() < most && changes < MAX_CHANGES)
    })?;
    Ok((repeated == Some(0)).then(|| roaming.run().generation()))
}

impl FilmOptions {
    /// Makes a GIF of `start` go on until it has been once through its final cycle, or has passed a limit.
    pub fn run_through(&mut self, start: &Pattern, fate: &Fate) {
        let generations = match fate.measures {
            Some(measures) => (measures.lifetime + measures.period - 1).into(),
            None => fate.pattern.generation().max(start.generation()).0.clone() - &start.generation().0,
        };
        self.generations = Some(Count(generations));
    }

    fn step_or(&self, usual: BigUint) -> Result<BigUint> {
        match &self.step {
            Some(step) if *step == 0 => Err(invalid!("a step must be at least one generation")),
            Some(step) => Ok(step.0.clone()),
            None => Ok(usual.max(1u8.into())),
        }
    }

    /// The steps that go once through a period, less the one that would come back to the start.
    fn steps_round(&self, period: u64, most_frames: u64) -> Result<Vec<Count>> {
        let step = self.step_or(period.div_ceil(most_frames).into())?;
        repeated(&step, BigUint::from(period - 1) / &step, most_frames)
    }
}

fn repeated(step: &BigUint, steps: BigUint, most_frames: u64) -> Result<Vec<Count>> {
    match u64::try_from(&steps) {
        Ok(steps) if steps < most_frames => Ok(vec![Count(step.clone()); steps as usize]),
        _ => Err(Error::Limit(format!("{} frames are too many; the limit is {most_frames}", steps + 1u8))),
    }
}

impl<'a> Film<'a> {
    pub fn animation(
        start: &'a Pattern,
        frame: &Frame,
        options: &FilmOptions,
        run: &'a RunOptions,
    ) -> Result<Film<'a>> {
        let asked = options.generations.as_ref();
        let longest = asked.and_then(Count::to_u64).map_or(MAX_PERIOD, |asked| asked.min(MAX_PERIOD - 1) + 1);
        let steps = match period(start, longest, run)? {
            Some(period) => options.steps_round(period, MAX_FRAMES)?,
            None => {
                let generations = asked.map_or(USUAL_GENERATIONS.into(), |asked| asked.0.clone());
                let step = options.step_or(generations.div_ceil(&USUAL_MOST_STEPS.into()))?;
                let (whole, rest) = generations.div_rem(&step);
                let mut steps = repeated(&step, whole, MAX_FRAMES)?;
                if rest != BigUint::ZERO {
                    steps.push(Count(rest));
                }
                steps
            }
        };
        Film::new(start, steps, frame, options.camera, run)
    }

    pub fn strip(start: &'a Pattern, frame: &Frame, options: &FilmOptions, run: &'a RunOptions) -> Result<Film<'a>> {
        let panels = |panels: u64| repeated(&options.step_or(1u8.into())?, (panels.max(1) - 1).into(), MAX_PANELS);
        let steps = match options.panels {
            Panels::One => Vec::new(),
            Panels::Generations(count) => panels(count.into())?,
            Panels::Phases => match period(start, MAX_PERIOD, run)? {
                Some(period) => options.steps_round(period, MAX_PANELS)?,
                None => panels(USUAL_PANELS)?,
            },
        };
        Film::new(start, steps, frame, options.camera, run)
    }

    fn new(
        start: &'a Pattern,
        steps: Vec<Count>,
        frame: &Frame,
        camera: Camera,
        run: &'a RunOptions,
    ) -> Result<Film<'a>> {
        let mut film = Film { start, run, steps, extents: Vec::new(), camera: Camera::Fixed };
        let tiling = start.world().tiling();
        let rings = match frame {
            Frame::Margin(rings) => *rings,
            Frame::Rectangle { .. } if camera == Camera::Following => 0,
            Frame::Rectangle { middle, size } => {
                return Ok(Film { extents: vec![Extent::sized(*middle, *size); film.steps.len() + 1], ..film });
            }
            Frame::Tiles(tiles) => {
                let extent = Extent::of_tiles(tiles.iter().filter_map(|&address| tiling.tile(address)));
                return Ok(Film { extents: vec![extent; film.steps.len() + 1], ..film });
            }
        };
        let mut own: Vec<Extent> = Vec::new();
        film.play(|_, pattern| {
            // Where the pattern has died out, the camera stays.
            let last = own.last().copied().filter(|_| pattern.population() == 0);
            own.push(last.map_or_else(|| Extent::around(pattern, rings), Ok)?);
            Ok(())
        })?;
        let whole = own.iter().fold(own[0], |whole, &extent| whole.joined(extent));
        let following = following(&own);
        if let Frame::Rectangle { size, .. } = frame {
            let extents = following.iter().map(|extent| Extent::sized(extent.middle(), *size)).collect();
            return Ok(Film { extents, camera, ..film });
        }
        if camera == Camera::Following && whole.longer_side() > 1.5 * following[0].longer_side() {
            return Ok(Film { extents: following, camera, ..film });
        }
        film.extents = vec![whole; own.len()];
        Ok(film)
    }

    /// Runs the pattern, and visits each frame with its number. Frames are not kept, since they may be large.
    pub fn play(&self, mut visit: impl FnMut(usize, &Pattern) -> Result<()>) -> Result<()> {
        let mut advancing = Advancing::new(self.start, self.run);
        visit(0, self.start)?;
        for (step, number) in self.steps.iter().zip(1..) {
            self.run.interrupt.check()?;
            visit(number, &advancing.by(step)?)?;
        }
        Ok(())
    }
}

/// Rectangles of one size that move smoothly, each holding its own frame's.
fn following(own: &[Extent]) -> Vec<Extent> {
    let steadied = |frame: usize| {
        // The window is even about the frame, so that it does not lag behind a steady flight at either end.
        let reach = STEADYING.min(frame).min(own.len() - 1 - frame);
        let offsets =
            own[frame - reach..=frame + reach].iter().map(|near| near.middle().relative_to(own[frame].middle()));
        let sum = offsets.fold([0.0; 2], |sum, offset| [sum[0] + offset[0], sum[1] + offset[1]]);
        sum.map(|sum| sum / (2 * reach + 1) as f64)
    };
    let shifts: Vec<_> = (0..own.len()).map(steadied).collect();
    let half_size = [0, 1].map(|axis| {
        let needed = own.iter().zip(&shifts).map(|(extent, shift)| extent.size()[axis] / 2.0 + shift[axis].abs());
        needed.fold(0.0, f64::max)
    });
    own.iter().zip(shifts).map(|(extent, shift)| Extent::centred(extent.middle().moved(shift), half_size)).collect()
}
