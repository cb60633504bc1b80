//! What some tiles make when they are run alone: an object, a graph or a specimen.

use super::word::Code;
use super::{ClassGraph, Cycle, Object, Separator, Specimen};
use crate::placement::{Trial, TrialLimits};
use crate::{Address, Engine, Interrupt, Result, Rule, RunOptions, World};

/// A search for a site gives up after so much [work](Trial::work) in one trial, as when the tiles explode.
pub(super) const MAX_TRIAL_WORK: u64 = 10_000_000;
/// The most tiles in a graph.
const MAX_VERTICES: u64 = 1_000_000;

/// A trial that records the cycle of any tiles that repeat.
pub(crate) struct ObjectTrial {
    pub(super) trial: Trial,
    cycle: Cycle,
    separator: Separator,
}

impl ObjectTrial {
    pub fn new(world: &World, rule: &Rule, engine: Engine, interrupt: &Interrupt) -> ObjectTrial {
        let options = RunOptions { engine, interrupt: interrupt.clone(), ..RunOptions::default() };
        let (cycle, separator) = Default::default();
        ObjectTrial { trial: Trial::new(world, rule, &options), cycle, separator }
    }

    /// The members of the cycle of some tiles, if they come back to their start.
    fn members(&mut self, tiles: &[(Address, u8)], limits: TrialLimits) -> Result<Option<Vec<u32>>> {
        if self.trial.recurrence(tiles, limits)?.is_none() {
            return Ok(None);
        }
        let Trial { patch, rule, reached, options, .. } = &mut self.trial;
        // Indices depend on the order in which the patch has grown.
        reached.sort_unstable_by_key(|&(tile, _)| patch.address(tile));
        self.cycle.trace(patch, rule, reached, &options.interrupt)?;
        Ok(Some((0..self.cycle.len() as u32).collect()))
    }

    fn specimen_of(&self, members: &[u32]) -> Result<Specimen<'_>> {
        Specimen::new(&self.trial.patch, &self.cycle, members, &self.trial.options.interrupt)
    }

    /// Tiles described as one object, if they come back within a period.
    pub fn object(&mut self, tiles: &[(Address, u8)], period: u64) -> Result<Option<Object>> {
        let Some(members) = self.members(tiles, TrialLimits::period(period))? else { return Ok(None) };
        Object::from_specimen(self.trial.patch.world(), &self.trial.rule, &self.specimen_of(&members)?).map(Some)
    }

    /// The graph of some tiles, if they come back within a period.
    pub(super) fn graph(&mut self, tiles: &[(Address, u8)], period: u64) -> Result<Option<ClassGraph>> {
        let limits = TrialLimits { period, tiles: MAX_VERTICES, work: 10 * MAX_TRIAL_WORK };
        let Some(members) = self.members(tiles, limits)? else { return Ok(None) };
        let rotor: Vec<_> = members.iter().copied().filter(|&member| self.cycle.timeline(member).period > 1).collect();
        let rotor_class = (!rotor.is_empty()).then(|| self.specimen_of(&rotor)?.class()).transpose()?;
        self.specimen_of(&members)?.class_graph(rotor_class).map(Some)
    }

    /// The object that tiles make, if they make just one and it has the period and size of a code.
    pub(super) fn specimen(&mut self, tiles: &[(Address, u8)], code: &Code) -> Result<Option<Specimen<'_>>> {
        let members =
            self.members(tiles, TrialLimits { period: code.period, tiles: code.tiles, work: MAX_TRIAL_WORK })?;
        if members.is_none_or(|members| members.len() as u64 != code.tiles) {
            return Ok(None);
        }
        let first = self.separator.objects(&mut self.trial.patch, &self.trial.rule, &self.cycle).next();
        let whole = first.filter(|members| members.len() == self.cycle.len()).map(Vec::from);
        whole.map(|members| self.specimen_of(&members)).transpose()
    }

    /// If some tiles repeat, the object that holds the first of them: its tiles that are ever alive, with their states now.
    pub fn object_of_first(
        &mut self,
        tiles: &[(Address, u8)],
        limits: TrialLimits,
    ) -> Result<Option<Vec<(Address, u8)>>> {
        if self.members(tiles, limits)?.is_none() {
            return Ok(None);
        }
        let (Trial { patch, rule, .. }, cycle) = (&mut self.trial, &self.cycle);
        let objects = self.separator.objects(patch, rule, cycle);
        let tile = |&member: &u32| (patch.address(cycle.tile(member)), cycle.timeline(member).first_state());
        Ok(objects.map(|members| Vec::from_iter(members.iter().map(tile))).find(|object| object.contains(&tiles[0])))
    }
}
