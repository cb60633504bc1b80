//! The objects in an ash of the open square plane, by apgcode.
//!
//! Clusters that are out of contact are separate objects, and a few hundred shapes make up nearly all ash. So each shape
//! is separated and named once, and then remembered.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Cycle, Separator};
use crate::pattern::apgcode::{self, Motion};
use crate::rule::LifeLike;
use crate::settle::plane::cells::{Cell, Clusters, add, joined_by_contact, shape, sorted};
use crate::settle::plane::{OpenPlane, PlaneAsh, REMEMBERED_CELLS, REMEMBERED_SHAPES, Ship};
use crate::tiling::Patch;
use crate::union_find::UnionFind;
use crate::{Address, Interrupt, Result, Rule, RunOptions, Tiling, World};

/// The apgcodes of the objects in each shape that has been met, under one rule.
#[derive(Default)]
pub(crate) struct Apgcodes(FxHashMap<Vec<Cell>, Arc<[String]>>);

impl Apgcodes {
    /// Visits the apgcode of each object of an ash.
    pub fn visit(
        &mut self,
        ash: &PlaneAsh,
        options: &RunOptions,
        mut visit: impl FnMut(&str) -> Result<()>,
    ) -> Result<()> {
        for ship in &ash.ships {
            let codes = self.remembered(&ship.phases[0], || of_ships(ash.rule, ship, options))?;
            codes.iter().try_for_each(|code| visit(code))?;
        }
        let mut key = Vec::new();
        for cluster in clusters(ash).iter() {
            key.clear();
            key.extend(shape(cluster));
            let codes = self.remembered(&key, || of_stationary(ash.rule, &key, options))?;
            codes.iter().try_for_each(|code| visit(code))?;
        }
        Ok(())
    }

    fn remembered(&mut self, shape: &[Cell], find: impl FnOnce() -> Result<Vec<String>>) -> Result<Arc<[String]>> {
        if let Some(codes) = self.0.get(shape) {
            return Ok(codes.clone());
        }
        let codes: Arc<[String]> = find()?.into();
        if self.0.len() == REMEMBERED_SHAPES {
            self.0.clear();
        }
        if shape.len() <= REMEMBERED_CELLS {
            self.0.insert(shape.to_vec(), codes.clone());
        }
        Ok(codes)
    }
}

/// The stationary cells, divided into parts that are never in contact.
fn clusters(ash: &PlaneAsh) -> Clusters {
    let mut groups = joined_by_contact(&ash.envelope);
    let mut labels = Vec::with_capacity(ash.cells.len());
    // Both lists are sorted, and the envelope holds every cell.
    let mut place = 0;
    for cell in &ash.cells {
        while ash.envelope[place] < *cell {
            place += 1;
        }
        labels.push(groups.find(place));
    }
    Clusters::by_label(&ash.cells, &labels)
}

/// Separates cells that repeat in place, as on any other tiling.
fn of_stationary(rule: LifeLike, cells: &[Cell], options: &RunOptions) -> Result<Vec<String>> {
    let mut plane = OpenPlane::new(rule, options).plane(cells)?;
    let start = plane.clone();
    plane.start_trail();
    loop {
        plane.advance(1, &options.interrupt)?;
        if plane.has_same_cells(&start) {
            break;
        }
    }
    let mut patch = Patch::new(&World::new(Tiling::square()));
    let member = |cell: Cell| {
        let tile = patch.index(Address::cell(cell.0, cell.1));
        patch.complete(tile);
        (tile, u8::from(cells.binary_search(&cell).is_ok()))
    };
    let tiles: Vec<_> = plane.trail_cells().into_iter().map(member).collect();
    let (rule, mut cycle) = (Rule::from(rule), Cycle::default());
    cycle.trace(&patch, &rule, &tiles, &options.interrupt)?;
    let mut separator = Separator::default();
    let objects: Vec<_> = separator.objects(&mut patch, &rule, &cycle).collect();
    let object = |members: &[u32]| {
        let phase = |phase| -> Vec<Cell> {
            let alive = members.iter().filter(|&&member| cycle.state(member, phase) == 1);
            alive.map(|&member| patch.address(cycle.tile(member))).map(|cell| (cell.x, cell.y)).collect()
        };
        stationary_apgcode(cycle.period(members.iter().copied()), phase, &options.interrupt)
    };
    objects.into_iter().map(object).collect()
}

/// The apgcode of a still life or an oscillator, from its cells at each phase.
pub(super) fn stationary_apgcode(
    period: u64,
    cells: impl Fn(u64) -> Vec<Cell>,
    interrupt: &Interrupt,
) -> Result<String> {
    interrupt.consume((0..period).map(cells), |phases| apgcode::encode(phases, Motion::Stationary))
}

fn of_ships(rule: LifeLike, convoy: &Ship, options: &RunOptions) -> Result<Vec<String>> {
    Ok(ships_in(rule, convoy, options)?.iter().map(|ship| apgcode::encode(&ship.phases, Motion::Moving)).collect())
}

/// Separates ships that fly side by side.
pub(crate) fn ships_in(rule: LifeLike, convoy: &Ship, options: &RunOptions) -> Result<Vec<Ship>> {
    let Ship { phases, step, .. } = convoy;
    let mut ships = Vec::new();
    for cells in convoy_parts(rule, phases, *step).iter() {
        let ship = OpenPlane::new(rule, options).ship(&shape(cells).collect::<Vec<_>>(), phases.len() as u64)?;
        ships.push(ship.unwrap_or_else(|| convoy.clone()));
    }
    Ok(ships)
}

/// The first phase of each part of a spaceship that flies alone as it does in company.
///
/// Moving cells have no islands, so the groups start as cells that touch in one phase or in two that follow each other.
/// Then, as with ash, a dead cell that one group alone would bring alive joins all the groups beside it.
fn convoy_parts(rule: LifeLike, phases: &[Vec<Cell>], step: Cell) -> Clusters {
    let mut groups = UnionFind::new(phases.iter().map(Vec::len).sum());
    let arrival = sorted(phases[0].iter().map(|&cell| add(cell, step)).collect());
    // The live cells round each cell that stays dead. Cells are numbered through the phases in order.
    let mut contested = Vec::new();
    let mut first = 0;
    for (phase, cells) in phases.iter().enumerate() {
        let (next, next_first) = phases.get(phase + 1).map_or((&arrival, 0), |next| (next, first + cells.len()));
        let mut surroundings: BTreeMap<Cell, Vec<usize>> = BTreeMap::new();
        for (&cell, number) in cells.iter().zip(first..) {
            for right in -1..=1 {
                for down in -1..=1 {
                    surroundings.entry(add(cell, (right, down))).or_default().push(number);
                }
            }
        }
        for (cell, around) in surroundings {
            let number = |cells: &[Cell], first| cells.binary_search(&cell).ok().map(|index| first + index);
            match number(next, next_first).or(number(cells, first)) {
                Some(number) => around.iter().for_each(|&other| groups.join(number, other)),
                None => contested.push(around),
            }
        }
        first += cells.len();
    }
    loop {
        let mut joins = Vec::new();
        for around in &contested {
            let mut beside: Vec<_> = around.iter().map(|&number| groups.find(number)).collect();
            beside.sort_unstable();
            if beside.chunk_by(|a, b| a == b).any(|group| rule.lives(false, group.len() as u32)) {
                joins.extend(beside.iter().map(|&group| (beside[0], group)));
            }
        }
        if joins.is_empty() {
            let labels: Vec<_> = (0..phases[0].len()).map(|number| groups.find(number)).collect();
            return Clusters::by_label(&phases[0], &labels);
        }
        joins.into_iter().for_each(|(a, b)| groups.join(a, b));
    }
}
