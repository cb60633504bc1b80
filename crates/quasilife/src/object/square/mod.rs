//! Stabilisation and the census on the open square plane, where spaceships fly away from the ash.

mod cells;
mod census;
mod ending;
mod evolution;
mod settle;
mod ship;
#[cfg(test)]
mod tests;

use cells::Cell;
pub(super) use cells::{shape, sorted};
use evolution::Evolution;
pub(crate) use evolution::Stepped;
pub(crate) use settle::Outcome;

use super::{Fate, Limits};
use crate::engine::square::{Axis, Job, Plane, grid_of};
use crate::pattern::Body;
use crate::pattern::tree::Tree;
use crate::rule::LifeLike;
use crate::{Address, Interrupt, Pattern, Result, Rule, RunOptions, VectorLevel, World};

/// Settles patterns of one rule, and remembers the shapes that it has met.
pub(crate) struct Workshop {
    rule: LifeLike,
    level: VectorLevel,
    memory: u64,
    interrupt: Interrupt,
    ships: ship::KnownShips,
    objects: census::KnownObjects,
}

impl Workshop {
    pub fn new(rule: LifeLike, options: &RunOptions) -> Workshop {
        Workshop {
            rule,
            level: options.vector_level,
            memory: options.memory(),
            interrupt: options.interrupt.clone(),
            ships: Default::default(),
            objects: Default::default(),
        }
    }

    fn plane(&self, cells: &[Cell]) -> Result<Plane> {
        let mut plane = Plane::new(self.rule, [Axis::Open; 2], self.level, self.memory);
        plane.flip(cells.iter().copied())?;
        Ok(plane)
    }

    /// An empty plane that keeps a trail, with a region in it already.
    pub fn site(&self, region: &[Cell]) -> Result<Plane> {
        let mut plane = self.plane(region)?;
        plane.start_trail();
        plane.clear();
        Ok(plane)
    }

    /// The first generations of some cells, run alone.
    fn phases(&self, cells: &[Cell], count: u64) -> Result<Vec<Vec<Cell>>> {
        let mut plane = self.plane(cells)?;
        let phase = |_| {
            let cells = sorted(plane.cells());
            plane.advance(1, &self.interrupt).map(|()| cells)
        };
        (0..count).map(phase).collect()
    }
}

/// The birth and survival sets, if spaceships are seen through in this world and under this rule.
pub(crate) fn open_plane_rule(world: &World, rule: &Rule) -> Option<LifeLike> {
    grid_of(world, rule).filter(|(_, axes)| *axes == [Axis::Open; 2]).map(|(rule, _)| rule)
}

/// Settles a pattern, if it is one of those that have spaceships seen through.
pub(super) fn settle(
    pattern: &Pattern,
    region: &[Address],
    limits: Limits,
    options: &RunOptions,
) -> Result<Option<Fate>> {
    fn fate(pattern: &Pattern, outcome: Outcome<impl Evolution>) -> Result<Fate> {
        let body = Body::Tree(Tree::from_cells(outcome.last.run.cells())?);
        let measures = outcome.settled.map(|(measures, _)| measures);
        Ok(Fate { pattern: pattern.successor(body, &outcome.last.generation.into()), measures })
    }

    let is_bit_parallel = options.engine.square_job(pattern)?.is_some();
    let Some(job) = Job::of(pattern).filter(Job::is_open) else { return Ok(None) };
    job.check_near()?;
    let mut workshop = Workshop::new(job.rule, options);
    Ok(Some(if !is_bit_parallel {
        let run = Stepped::new(pattern, region, options.engine.stepper(pattern.rule()))?;
        fate(pattern, workshop.settle(run, limits)?)?
    } else {
        let mut plane = workshop.site(&region.iter().map(|cell| (cell.x, cell.y)).collect::<Vec<_>>())?;
        plane.flip(pattern.tiles()?.map(|(cell, _)| (cell.x, cell.y)))?;
        fate(pattern, workshop.settle(plane, limits)?)?
    }))
}
