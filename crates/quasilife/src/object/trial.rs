//! Running some tiles by themselves, to see whether they are an object.

use rustc_hash::FxHashSet;

use super::word::Code;
use super::{ClassGraph, Cycle, Object, Separator, Specimen};
use crate::settle::{RepeatSearch, Run};
use crate::tiling::{Index, Patch};
use crate::{Address, Engine, Interrupt, Point, Result, Rule, World};

/// A search for a site gives up after so much [work](Trial::work) in one trial, as when the tiles explode.
pub(super) const MAX_TRIAL_WORK: u64 = 10_000_000;
/// A larger patch is made afresh for the next trial.
const MAX_PATCH: usize = 1_000_000;

/// What is kept from one trial to the next, in one world and under one rule.
pub(crate) struct Trial<'a> {
    patch: Patch,
    run: Run,
    cycle: Cycle,
    rule: &'a Rule,
    separator: Separator,
    pub(super) interrupt: &'a Interrupt,
    /// The tiles that the last run reached, each with its state at the start.
    reached: Vec<(Index, u8)>,
    /// The tiles that were not dead, summed over the generations of all trials.
    pub(super) work: u64,
}

impl<'a> Trial<'a> {
    pub fn new(world: &World, rule: &'a Rule, interrupt: &'a Interrupt) -> Trial<'a> {
        let (cycle, separator) = Default::default();
        let run = Run::new(Engine::Reference.stepper(rule), RepeatSearch::Eventual);
        Trial { patch: Patch::new(world), run, cycle, rule, separator, interrupt, reached: Vec::new(), work: 0 }
    }

    /// Whether tiles come back within a period, with no more than so many ever alive.
    fn repeats(&mut self, tiles: &[(Address, u8)], period: u64, most_tiles: u64, most_work: u64) -> Result<bool> {
        if self.patch.len() > MAX_PATCH {
            self.patch = Patch::new(self.patch.world());
        }
        let mut start: Vec<_> = tiles.iter().map(|&(address, state)| (self.patch.index(address), state)).collect();
        start.sort_unstable();
        let mut seen: FxHashSet<Index> = start.iter().map(|&(tile, _)| tile).collect();
        self.reached.clone_from(&start);
        self.run.load(&mut self.patch, &start);
        let repeated = self.run.until_repeat(&mut self.patch, self.interrupt, |run, _| {
            if run.generation() > 0 {
                let new = run.changes().iter().filter(|change| seen.insert(change.tile));
                self.reached.extend(new.map(|change| (change.tile, 0)));
                self.work += run.tiles().len() as u64;
            }
            let is_past_a_limit = self.reached.len() as u64 > most_tiles || self.work > most_work;
            Ok(run.generation() < period && !is_past_a_limit && !run.changes().is_empty())
        })?;
        Ok(repeated == Some(0))
    }

    /// The farthest from a point that the last run reached.
    pub(super) fn spread_from(&self, point: Point) -> f64 {
        let tiles =
            self.reached.iter().filter_map(|&(tile, _)| self.patch.world().tiling().tile(self.patch.address(tile)));
        tiles.map(|tile| tile.centre().distance_to(point)).fold(0.0, f64::max)
    }

    /// Tiles described as one object, if they come back within a period.
    pub fn object(&mut self, tiles: &[(Address, u8)], period: u64) -> Result<Option<Object>> {
        if tiles.is_empty() || !self.repeats(tiles, period, u64::MAX, u64::MAX)? {
            return Ok(None);
        }
        self.cycle.trace(&self.patch, self.rule, &self.reached, self.interrupt)?;
        let members: Vec<_> = (0..self.cycle.len() as u32).collect();
        Object::new(&self.patch, self.rule, &self.cycle, &members, self.interrupt).map(Some)
    }

    /// The graph of some tiles, if they come back within a period.
    pub(super) fn graph(&mut self, tiles: &[(Address, u8)], period: u64) -> Result<Option<ClassGraph>> {
        if tiles.is_empty() || !self.repeats(tiles, period, MAX_PATCH as u64, self.work + 10 * MAX_TRIAL_WORK)? {
            return Ok(None);
        }
        self.cycle.trace(&self.patch, self.rule, &self.reached, self.interrupt)?;
        let members: Vec<_> = (0..self.cycle.len() as u32).collect();
        let rotor: Vec<_> = members.iter().copied().filter(|&member| self.cycle.timeline(member).len() > 1).collect();
        let specimen = |members| Specimen::new(&self.patch, &self.cycle, members, self.interrupt);
        let rotor_class = (!rotor.is_empty()).then(|| specimen(&rotor)?.class()).transpose()?;
        specimen(&members)?.class_graph(rotor_class).map(Some)
    }

    /// The object that tiles make, if they make just one and it has the period and size of a code.
    pub(super) fn specimen(&mut self, tiles: &[(Address, u8)], code: &Code) -> Result<Option<Specimen<'_>>> {
        if !self.repeats(tiles, code.period, code.tiles, self.work + MAX_TRIAL_WORK)?
            || self.reached.len() as u64 != code.tiles
        {
            return Ok(None);
        }
        self.cycle.trace(&self.patch, self.rule, &self.reached, self.interrupt)?;
        let first = self.separator.objects(&mut self.patch, self.rule, &self.cycle).next();
        let whole = first.filter(|members| members.len() == self.cycle.len());
        whole.map(|members| Specimen::new(&self.patch, &self.cycle, members, self.interrupt)).transpose()
    }
}
