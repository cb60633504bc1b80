//! Running one batch: consecutive soups at one site.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::census::Census;
use super::shelf::{self, Subject};
use super::soup::{Ground, alive};
use super::survey::Survey;
use super::tally::Example;
use super::{Setting, Surroundings, Tally};
use crate::engine::Stepper;
use crate::engine::lanes::{self, Checkpoint, Exit, LANES, MAX_WIDTH, Ring};
use crate::object::square::{Stepped, Workshop, open_plane_rule};
use crate::object::{Cycle, Ending, Reach, find_cycle};
use crate::rule::LifeLike;
use crate::tiling::{Index, Patch};
use crate::{Engine, Measures, Pattern, Result, RunOptions, Site};

/// The largest region for the lanes engine, which needs about 300 bytes for each tile.
const MAX_LANE_TILES: u64 = 1_100_000;
/// Fewer soups than this are quicker one by one.
const MIN_LANE_SOUPS: u64 = 4;
/// A patch that soups have grown by more tiles than this is not used again.
const MAX_GROWTH: usize = 500_000;
/// The most tiles that wait in a backlog.
const MAX_BACKLOG: usize = 500_000;

/// The outcomes of consecutive soups of one setting, at one site.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Batch {
    /// An index into the settings that were given.
    pub setting: usize,
    /// The soups' numbers.
    pub soups: Range<u64>,
    /// Where they were put.
    pub site: Site,
    /// For each soup in order, how it settled, or None.
    pub outcomes: Vec<Option<Measures>>,
    /// All of them together, with their objects.
    pub tally: Tally,
}

/// The rule, if the lanes engine can run a setting.
fn lanes_rule(setting: &Setting, options: &RunOptions) -> Option<LifeLike> {
    let fits = setting.region.size() <= MAX_LANE_TILES && setting.tiling.geometry().max_neighbours() <= MAX_WIDTH;
    setting.rule.life_like().filter(|_| fits && options.engine == Engine::Auto && plane_rule(setting).is_none())
}

/// The rule, if a setting is on the open square plane, where spaceships escape.
fn plane_rule(setting: &Setting) -> Option<LifeLike> {
    open_plane_rule(&setting.open_world(), &setting.rule).filter(|_| setting.surroundings == Surroundings::Open)
}

/// The most soups in a batch: for a usual rule, no more than a few seconds' work.
pub(super) fn batch_size(setting: &Setting, options: &RunOptions) -> u64 {
    match lanes_rule(setting, options) {
        Some(_) => ((1 << 26) / setting.region.size()).next_power_of_two().max(LANES as u64),
        None => ((1 << 19) / setting.region.size()).next_power_of_two(),
    }
}

/// What one thread keeps from batch to batch.
pub(super) struct Worker<'a> {
    options: &'a RunOptions,
    censuses: FxHashMap<Subject, Census>,
    /// For each setting, the ring that would have suited its last batch.
    rings: FxHashMap<usize, Ring>,
    workshop: Option<(LifeLike, Workshop)>,
    /// Large soups come in small batches, and their ground is slow to make.
    last: Option<(Ground, Option<Plot>)>,
}

/// A patch round a ground's region.
struct Plot {
    patch: Patch,
    fresh_size: usize,
    notes: Notes,
}

/// What goes with a patch.
struct Notes {
    /// In order of rank.
    region: Vec<Index>,
    reach: Reach,
    survey: Survey,
    stepper: Box<dyn Stepper>,
    cycle: Cycle,
}

impl Plot {
    fn new(ground: &Ground, options: &RunOptions) -> Plot {
        let mut patch = Patch::new(&ground.world);
        let region: Vec<_> = ground.region.iter().map(|&address| patch.index(address)).collect();
        let mut reach = Reach::default();
        reach.extend(region.iter().copied());
        let stepper = options.engine.stepper(&ground.setting.rule);
        let notes = Notes { region, reach, survey: Survey::new(ground), stepper, cycle: Cycle::default() };
        Plot { fresh_size: patch.len(), patch, notes }
    }

    /// The plot that is kept, or a fresh one.
    fn reuse<'a>(kept: &'a mut Option<Plot>, ground: &Ground, options: &RunOptions) -> &'a mut Plot {
        kept.take_if(|plot| plot.patch.len() > 2 * plot.fresh_size + MAX_GROWTH);
        kept.get_or_insert_with(|| Plot::new(ground, options))
    }
}

impl Worker<'_> {
    pub fn new(options: &RunOptions) -> Worker<'_> {
        Worker { options, censuses: FxHashMap::default(), rings: FxHashMap::default(), workshop: None, last: None }
    }

    /// `soups` must lie within one block.
    pub fn run(&mut self, index: usize, setting: &Setting, soups: Range<u64>) -> Result<Batch> {
        let block = setting.block(soups.start).number;
        let site = setting.site(block);
        self.last.take_if(|(ground, _)| (&ground.setting, ground.site) != (setting, site));
        let (ground, plot) = match &mut self.last {
            Some(last) => last,
            none => none.insert((Ground::new(setting, site)?, None)),
        };
        // If the batch fails, its census is dropped with the counts in it.
        let subject = Subject::of(setting);
        let mut census = self.censuses.remove(&subject).unwrap_or_else(|| shelf::take(&subject));
        // A small box may hold no tile's centre.
        let suits_lanes = soups.end - soups.start >= MIN_LANE_SOUPS && !ground.region.is_empty();
        let mut run = Run {
            ground,
            options: self.options,
            census: &mut census,
            first: soups.start,
            outcomes: vec![None; (soups.end - soups.start) as usize],
            words: Vec::new(),
            group: None,
        };
        if let Some(rule) = plane_rule(setting) {
            self.workshop.take_if(|(kept, _)| *kept != rule);
            let (_, workshop) = self.workshop.get_or_insert_with(|| (rule, Workshop::new(rule, self.options)));
            run.on_plane(workshop, soups.clone())?;
        } else if let Some(rule) = lanes_rule(setting, self.options).filter(|_| suits_lanes) {
            let ring = self.rings.entry(index).or_default();
            run.in_lanes(plot, rule, *ring, soups.clone())?;
            let fours = run.outcomes.iter().flatten().filter(|measures| measures.period == 4).count();
            *ring = if 200 * fours < run.outcomes.len() { Ring::Two } else { Ring::Four };
        } else {
            run.one_by_one(plot, soups.clone())?;
        }
        let mut tally = Tally::new(block, Example { number: soups.start, seed: setting.seed }, &run.outcomes);
        run.census.report(&mut tally);
        let outcomes = run.outcomes;
        self.censuses.insert(subject, census);
        Ok(Batch { setting: index, soups, site, outcomes, tally })
    }
}

impl Drop for Worker<'_> {
    fn drop(&mut self) {
        shelf::put(self.censuses.drain());
    }
}

/// Work on soups that have left their lanes. It is put off, since it and the lanes would drive each other from the cache.
#[derive(Default)]
struct Backlog {
    /// For the census, as places in `tiles`.
    cycles: Vec<(Example, Range<usize>)>,
    tiles: Vec<(Index, u8)>,
    checkpoints: Vec<(u64, Checkpoint)>,
    restarts: Vec<u64>,
    size: usize,
    /// Once the patch is this large, soups restart on a fresh one.
    most_tiles: usize,
}

/// A batch in progress.
struct Run<'a> {
    ground: &'a Ground,
    options: &'a RunOptions,
    census: &'a mut Census,
    first: u64,
    outcomes: Vec<Option<Measures>>,
    /// The starting tiles of the 64 soups of `group`.
    words: Vec<u64>,
    group: Option<u64>,
}

impl Run<'_> {
    fn in_lanes(&mut self, kept: &mut Option<Plot>, rule: LifeLike, ring: Ring, soups: Range<u64>) -> Result<()> {
        let (ground, options, limits) = (self.ground, self.options, self.ground.setting.limits);
        let Plot { patch, notes, .. } = Plot::reuse(kept, ground, options);
        let region = notes.region.clone();
        let mut backlog = Backlog { most_tiles: 2 * patch.len() + 4 * MAX_GROWTH, ..Backlog::default() };
        let job = lanes::Job {
            soups,
            ring,
            max_generations: limits.max_generations(),
            max_reach: limits.max_reach(),
            make: &mut |group, words| ground.fill(group, words),
            finish: &mut |patch, soup, exit| {
                match exit {
                    Exit::Settled { lifetime, reach, cycle } => {
                        let period = cycle.iter().map(|&(_, phases)| Cycle::period_of(phases)).fold(1, u32::max).into();
                        let ash_population =
                            cycle.iter().map(|&(_, phases)| u64::from(phases >> (lifetime % 4) & 1)).sum();
                        if let Some(example) = self.record(soup, Measures { lifetime, period, ash_population, reach }) {
                            backlog.tiles.extend_from_slice(cycle);
                            backlog.cycles.push((example, backlog.tiles.len() - cycle.len()..backlog.tiles.len()));
                            backlog.size += cycle.len();
                        }
                    }
                    Exit::Unsettled => {}
                    Exit::Checkpoint(checkpoint) => {
                        backlog.size += checkpoint.alive.len() + checkpoint.reached.len();
                        backlog.checkpoints.push((soup, checkpoint));
                    }
                    Exit::Restart => backlog.restarts.push(soup),
                }
                if backlog.size > MAX_BACKLOG { self.catch_up(patch, notes, &mut backlog) } else { Ok(()) }
            },
        };
        lanes::run(patch, &region, rule, job, options)?;
        self.catch_up(patch, notes, &mut backlog)?;
        backlog.restarts.sort_unstable();
        self.one_by_one(kept, backlog.restarts)
    }

    /// Does all of a backlog but its restarts.
    fn catch_up(&mut self, patch: &mut Patch, notes: &mut Notes, backlog: &mut Backlog) -> Result<()> {
        for (example, places) in backlog.cycles.drain(..) {
            self.census.count_phases(self.ground, &mut notes.survey, patch, &backlog.tiles[places], example);
        }
        for (soup, checkpoint) in backlog.checkpoints.drain(..) {
            let is_done = patch.len() < backlog.most_tiles && self.alone(patch, notes, soup, checkpoint)?;
            backlog.restarts.extend((!is_done).then_some(soup));
        }
        backlog.tiles.clear();
        backlog.size = 0;
        Ok(())
    }

    fn on_plane(&mut self, workshop: &mut Workshop, soups: Range<u64>) -> Result<()> {
        let (ground, setting, engine) = (self.ground, &self.ground.setting, self.options.engine);
        let region: Vec<_> = ground.region.iter().map(|cell| (cell.x, cell.y)).collect();
        let site = workshop.site(&region)?;
        for soup in soups {
            self.draw(soup);
            let settled = if matches!(engine, Engine::Reference | Engine::Sparse) {
                let tiles = alive(&ground.region, &self.words, soup).map(|cell| (cell, 1));
                let pattern = Pattern::new(ground.world.clone(), setting.rule.clone(), tiles)?;
                let run = Stepped::new(&pattern, &ground.region, engine.stepper(&setting.rule))?;
                workshop.settle(run, setting.limits)?.settled
            } else {
                let mut plane = site.clone();
                plane.flip(alive(&region, &self.words, soup))?;
                workshop.settle(plane, setting.limits)?.settled
            };
            if let Some((measures, ending)) = settled
                && let Some(example) = self.record(soup, measures)
            {
                let mut counted = Ok(());
                workshop.census(&ending, |object| {
                    if counted.is_ok() {
                        counted = self.census.count_code(ground, &object.code, example);
                    }
                })?;
                counted?;
            }
        }
        Ok(())
    }

    /// Makes `words` those of a soup's group.
    fn draw(&mut self, soup: u64) {
        if self.group.replace(soup / 64) != Some(soup / 64) {
            self.words.resize(self.ground.region.len(), 0);
            self.ground.fill(soup / 64, &mut self.words);
        }
    }

    fn one_by_one(&mut self, kept: &mut Option<Plot>, soups: impl IntoIterator<Item = u64>) -> Result<()> {
        for soup in soups {
            let Plot { patch, notes, .. } = Plot::reuse(kept, self.ground, self.options);
            self.draw(soup);
            let alive = alive(&notes.region, &self.words, soup).collect();
            self.alone(patch, notes, soup, Checkpoint { generation: 0, alive, reached: Vec::new() })?;
        }
        Ok(())
    }

    /// Runs a soup on from a generation. Returns false if it was in its cycle by then, so that its lifetime is unknown.
    fn alone(&mut self, patch: &mut Patch, notes: &mut Notes, soup: u64, start: Checkpoint) -> Result<bool> {
        let Checkpoint { generation, alive, reached } = start;
        let mut reach = notes.reach.clone();
        reach.extend(reached);
        notes.stepper.load(patch, &Vec::from_iter(alive.into_iter().map(|tile| (tile, 1))));
        // Counting from here gives the soup more time than its limit, which `record` then applies.
        let (setting, interrupt) = (&self.ground.setting, &self.options.interrupt);
        let ending = find_cycle(&mut *notes.stepper, patch, 0, reach, setting.limits, interrupt)?;
        let Ending::Settled(measures, cycle) = ending else { return Ok(true) };
        if measures.lifetime == 0 && generation > 0 {
            return Ok(false);
        }
        if let Some(example) = self.record(soup, Measures { lifetime: generation + measures.lifetime, ..measures }) {
            notes.cycle.trace(patch, &setting.rule, &cycle)?;
            self.census.count_cycle(self.ground, &mut notes.survey, patch, &notes.cycle, example);
        }
        Ok(true)
    }

    /// Takes in a soup's measures, unless it is past a limit. Its objects are then to be counted.
    fn record(&mut self, soup: u64, measures: Measures) -> Option<Example> {
        self.ground.setting.limits.admit(&measures).then(|| {
            self.outcomes[(soup - self.first) as usize] = Some(measures);
            Example { number: soup, seed: self.ground.setting.seed }
        })
    }
}
