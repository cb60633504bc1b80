//! The objects of an ending, by apgcode.
//!
//! Clusters that are out of contact are separate objects, and a few hundred shapes make up nearly all ash. So each shape
//! is separated and named once, and then remembered.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Workshop;
use super::cells::{Cell, Clusters, Groups, add, shape, sorted};
use super::ending::Ending;
use super::ship::{REMEMBERED_CELLS, REMEMBERED_SHAPES, Ship};
use crate::object::{Cycle, Separator};
use crate::pattern::apgcode::{self, Motion};
use crate::rule::LifeLike;
use crate::tiling::Patch;
use crate::{Address, Result, Rule, Tiling, World};

/// A still life, oscillator or spaceship.
pub(crate) struct Object {
    pub code: String,
}

impl Object {
    fn new(phases: &[Vec<Cell>], motion: Motion) -> Object {
        Object { code: apgcode::encode(phases, motion) }
    }
}

/// The objects in each shape that has been met.
pub(super) type KnownObjects = FxHashMap<Vec<Cell>, Rc<[Object]>>;

impl Workshop {
    /// Visits each object of an ending.
    pub(crate) fn census(&mut self, ending: &Ending, mut visit: impl FnMut(&Object)) -> Result<()> {
        for Ship { phases, step, .. } in ending.flights.iter().map(|flight| &*flight.ship) {
            self.objects(&phases[0], |workshop| workshop.ships_in(phases, *step))?.iter().for_each(&mut visit);
        }

        let (envelope, cells) = (&sorted(ending.ash.start.trail_cells()), &sorted(ending.ash.start.cells()));
        let mut groups = Groups::in_contact(envelope);
        let mut place = 0;
        let label = |cell: &Cell| {
            place += envelope[place..].iter().take_while(|&other| other < cell).count();
            groups.find(place)
        };
        let mut key = Vec::new();
        for cluster in Clusters::by_label(cells, &cells.iter().map(label).collect::<Vec<_>>()).iter() {
            key.clear();
            key.extend(shape(cluster));
            self.objects(&key, |workshop| workshop.ash_in(&key))?.iter().for_each(&mut visit);
        }
        Ok(())
    }

    fn objects(&mut self, shape: &[Cell], find: impl FnOnce(&Self) -> Result<Vec<Object>>) -> Result<Rc<[Object]>> {
        if let Some(objects) = self.objects.get(shape) {
            return Ok(objects.clone());
        }
        let objects: Rc<[Object]> = find(self)?.into();
        if self.objects.len() == REMEMBERED_SHAPES {
            self.objects.clear();
        }
        if shape.len() <= REMEMBERED_CELLS {
            self.objects.insert(shape.to_vec(), objects.clone());
        }
        Ok(objects)
    }

    /// Separates cells that repeat in place, as on any other tiling.
    fn ash_in(&self, cells: &[Cell]) -> Result<Vec<Object>> {
        let mut plane = self.plane(cells)?;
        let start = plane.clone();
        plane.start_trail();
        loop {
            plane.advance(1, &self.interrupt)?;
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
        let (rule, mut cycle) = (Rule::from(self.rule), Cycle::default());
        cycle.trace(&patch, &rule, &tiles)?;
        let mut separator = Separator::default();
        let objects: Vec<_> = separator.objects(&mut patch, &rule, &cycle).collect();
        let object = |members: &[u32]| {
            let phase = |phase| {
                let alive = members.iter().filter(|&&member| cycle.state(member, phase) == 1);
                alive.map(|&member| patch.address(cycle.tile(member))).map(|cell| (cell.x, cell.y)).collect()
            };
            Object::new(&(0..cycle.period(members.iter().copied())).map(phase).collect::<Vec<_>>(), Motion::Stationary)
        };
        Ok(objects.into_iter().map(object).collect())
    }

    /// Separates ships that fly side by side.
    fn ships_in(&self, phases: &[Vec<Cell>], step: Cell) -> Result<Vec<Object>> {
        let mut ships = Vec::new();
        for cells in convoy_parts(self.rule, phases, step).iter() {
            let ship = self.ship(&shape(cells).collect::<Vec<_>>(), phases.len() as u64)?;
            ships.push(Object::new(ship.as_ref().map_or(phases, |ship| &ship.phases), Motion::Moving));
        }
        Ok(ships)
    }
}

/// The first phase of each part of a spaceship that flies alone as it does in company.
///
/// Moving cells have no islands, so the groups start as cells that touch in one phase or in two that follow each other.
/// Then, as with ash, a dead cell that one group alone would bring alive joins all the groups beside it.
fn convoy_parts(rule: LifeLike, phases: &[Vec<Cell>], step: Cell) -> Clusters {
    let mut groups = Groups::new(phases.iter().map(Vec::len).sum());
    let arrival = sorted(phases[0].iter().map(|&cell| add(cell, step)).collect());
    // The live cells round each cell that stays dead. Cells are numbered through the phases in order.
    let mut contested = Vec::new();
    let mut first = 0;
    for (phase, cells) in phases.iter().enumerate() {
        let (next, next_first) = phases.get(phase + 1).map_or((&arrival, 0), |next| (next, first + cells.len()));
        let mut surroundings: BTreeMap<Cell, Vec<usize>> = BTreeMap::new();
        for (&cell, number) in cells.iter().zip(first..) {
            (0..9).for_each(|way| surroundings.entry(add(cell, (way / 3 - 1, way % 3 - 1))).or_default().push(number));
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
