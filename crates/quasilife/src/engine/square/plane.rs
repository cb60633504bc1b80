//! The sparse bit-parallel engine: the grid as [panes](super::pane), made as they are needed.
//!
//! A step advances every pane that is *awake* by the same number of generations, usually four. If no cell of a pane's
//! window differs from what it was before the last step, the next step would only repeat that one, so the pane sleeps.
//! Empty space, still lifes and oscillators of period 2 and 4 therefore cost nothing. Memory follows the live cells,
//! whatever the size of the grid.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u32x8};
use rustc_hash::FxHashMap;

use super::axis::{Axis, Spans};
use super::gates::{AnyRule, Conway, Gates};
use super::pane::{CENTRE, DIRECTIONS, MARGIN, Pane, SIDE, Window};
use crate::engine::VectorLevel;
use crate::pattern::tree::{Block, Builder, Rectangle, Tree};
use crate::rule::LifeLike;
use crate::{Error, Interrupt, Result};

/// A pane's cells, its next cells, its place, and its share of the index, with room for the vectors to grow.
const BYTES_PER_PANE: u64 = 512;
/// The pane that is always empty, which stands for all that have not been made.
const ABSENT: u32 = 0;
const ALL_DIRECTIONS: u32 = (1 << 9) - 1;

/// A pane's spans along x and y.
type Position = (i64, i64);

#[derive(Clone, Copy, Default)]
struct Place {
    position: Position,
    /// The pane in each of the `DIRECTIONS`.
    group: [u32; 9],
    population: u32,
    is_awake: bool,
    /// Whether a wall or a narrow pane is in its window.
    is_irregular: bool,
}

/// A two-state pattern on the square grid, being run. After an error other than an interrupt its cells mean nothing.
#[derive(Clone)]
pub(crate) struct Plane {
    rule: LifeLike,
    spans: [Spans; 2],
    level: VectorLevel,
    max_panes: usize,
    panes: Vec<Pane>,
    places: Vec<Place>,
    /// For each pane, the cells that have ever been alive. Empty unless asked for.
    trail: Vec<Pane>,
    index: FxHashMap<Position, u32>,
    awake: Vec<u32>,
    /// The generations in the last step, or 0 before the first. Sleep says nothing about a step of another length.
    stride: u64,
    population: u64,
    /// How many panes there may be before the empty ones are let go.
    tidy_at: usize,
    scratch: Scratch,
}

/// What a step works in. A clone has no need of it.
#[derive(Default)]
struct Scratch {
    stepping: Vec<u32>,
    results: Vec<Pane>,
    seen_from: Vec<u32>,
}

impl Clone for Scratch {
    fn clone(&self) -> Scratch {
        Scratch::default()
    }
}

impl Plane {
    /// An empty grid that may grow to `memory` bytes.
    pub fn new(rule: LifeLike, axes: [Axis; 2], level: VectorLevel, memory: u64) -> Plane {
        Plane {
            rule,
            spans: axes.map(Spans::new),
            level,
            max_panes: (memory / BYTES_PER_PANE).min(u32::MAX.into()) as usize,
            panes: vec![Pane::default()],
            places: vec![Place::default()],
            trail: Vec::new(),
            index: FxHashMap::default(),
            awake: Vec::new(),
            stride: 0,
            population: 0,
            tidy_at: 0,
            scratch: Scratch::default(),
        }
    }

    /// Brings to life those of a tree's cells that are on the grid.
    pub fn add_tree(&mut self, tree: &Tree, interrupt: &Interrupt) -> Result<()> {
        for block in tree.blocks_in(self.extent()) {
            interrupt.check()?;
            for dy in self.spans[1].copies() {
                for dx in self.spans[0].copies() {
                    self.add_block(Block { x: block.x + dx, y: block.y + dy, ..block })?;
                }
            }
        }
        Ok(())
    }

    /// The block need not be aligned, and may overhang the grid with dead cells.
    fn add_block(&mut self, Block { x, y, mut bits }: Block) -> Result<()> {
        let [across, down] = self.spans;
        while bits != 0 {
            let first = i64::from(bits.trailing_zeros());
            let position = (across.span(x + first % 8), down.span(y + first / 8));
            let (left, top) = (across.start(position.0), down.start(position.1));
            let columns = ((1u64 << across.width(position.0)) - 1) << 8 << (left - x).max(0) >> (x - left).max(0) >> 8;
            let index = self.pane_at(position)? as usize;
            for row in first / 8..(down.start(position.1 + 1) - y).min(8) {
                let taken = bits >> (8 * row) & 0xff & columns;
                bits ^= taken << (8 * row);
                self.add_to_row(index, y + row - top, (taken << 8 << (x - left + 8) >> 16) as u32);
            }
        }
        Ok(())
    }

    /// Brings cells to life on an open plane.
    pub fn add_cells(&mut self, cells: &[(i64, i64)]) -> Result<()> {
        let mut recent = (None, 0);
        for &(x, y) in cells {
            let position = (x.div_euclid(SIDE), y.div_euclid(SIDE));
            if recent.0 != Some(position) {
                recent = (Some(position), self.pane_at(position)? as usize);
            }
            self.add_to_row(recent.1, y.rem_euclid(SIDE), 1 << x.rem_euclid(SIDE));
        }
        Ok(())
    }

    fn add_to_row(&mut self, index: usize, y: i64, bits: u32) {
        let row = self.panes[index].row_mut(y + MARGIN);
        let born = (bits << MARGIN & !*row).count_ones();
        *row |= bits << MARGIN;
        if let Some(trail) = self.trail.get_mut(index) {
            *trail.row_mut(y + MARGIN) |= bits << MARGIN;
        }
        self.places[index].population += born;
        self.population += u64::from(born);
        self.stride = 0;
    }

    /// From now on, remembers every cell that is ever alive.
    pub fn start_trail(&mut self) {
        self.trail = self.panes.clone();
    }

    /// Kills every cell. The trail stays.
    pub fn clear(&mut self) {
        self.panes.fill(Pane::default());
        self.places.iter_mut().for_each(|place| place.population = 0);
        self.population = 0;
    }

    /// How many cells are alive. Not for a ring shorter than four cells, which is held several times.
    pub fn population(&self) -> u64 {
        self.population
    }

    /// How many cells have been alive since [`start_trail`](Self::start_trail).
    pub fn trail_size(&self) -> u64 {
        self.trail.iter().map(|pane| u64::from(pane.population())).sum()
    }

    /// The memory that it counts against its limit.
    pub fn bytes(&self) -> u64 {
        self.panes.len() as u64 * BYTES_PER_PANE
    }

    /// How many cells the next step will compute.
    pub fn awake_area(&self) -> u64 {
        self.awake.len() as u64 * (SIDE * SIDE) as u64
    }

    /// Whether the pattern is known to repeat every four generations.
    pub fn is_asleep(&self) -> bool {
        (MARGIN as u64).is_multiple_of(self.stride) && self.awake.is_empty()
    }

    pub fn has_same_cells(&self, other: &Plane) -> bool {
        let is_shared = |(pane, place): (&Pane, &Place)| {
            place.population == 0 || other.index.get(&place.position).is_some_and(|&i| other.panes[i as usize] == *pane)
        };
        self.population == other.population && self.panes.iter().zip(&self.places).all(is_shared)
    }

    /// The live cells of an open plane, in no particular order.
    pub fn cells(&self) -> Vec<(i64, i64)> {
        self.list(self.panes.iter().zip(&self.places).filter(|(_, place)| place.population > 0))
    }

    /// Likewise the cells that have been alive since [`start_trail`](Self::start_trail).
    pub fn trail_cells(&self) -> Vec<(i64, i64)> {
        self.list(self.trail.iter().zip(&self.places).filter(|&(pane, _)| *pane != Pane::default()))
    }

    fn list<'a>(&self, panes: impl Iterator<Item = (&'a Pane, &'a Place)>) -> Vec<(i64, i64)> {
        let mut cells = Vec::with_capacity(2 * self.population as usize);
        for (pane, place) in panes {
            let (left, top) = (place.position.0 * SIDE, place.position.1 * SIDE);
            pane.for_each_cell(|x, y| cells.push((left + x, top + y)));
        }
        cells
    }

    pub fn to_tree(&self) -> Result<Tree> {
        let extent = self.extent();
        let mut builder = Builder::default();
        for (pane, place) in self.panes.iter().zip(&self.places).filter(|(_, place)| place.population > 0) {
            let (left, top) = (self.spans[0].start(place.position.0), self.spans[1].start(place.position.1));
            let columns = !(!1u64 << extent.right.saturating_sub(left).min(SIDE));
            for y in 0..=extent.bottom.saturating_sub(top).min(SIDE - 1) {
                builder.add_row(left, top + y, u64::from(pane.row(y + MARGIN) >> MARGIN) & columns)?;
            }
        }
        Ok(builder.finish())
    }

    fn extent(&self) -> Rectangle {
        let [(left, right), (top, bottom)] = self.spans.map(|spans| spans.axis.ends());
        Rectangle { left, top, right, bottom }
    }

    pub fn advance(&mut self, generations: u64, interrupt: &Interrupt) -> Result<()> {
        if self.rule == LifeLike::CONWAY {
            dispatch!(self.level.level, simd => self.advance_with(simd, &Conway, generations, interrupt))
        } else {
            dispatch!(self.level.level, simd => {
                self.advance_with(simd, &AnyRule::new(self.rule, u32x8::splat(simd, 0)), generations, interrupt)
            })
        }
    }

    #[inline(always)]
    fn advance_with<S: Simd>(
        &mut self,
        simd: S,
        gates: &impl Gates<u32x8<S>>,
        mut generations: u64,
        interrupt: &Interrupt,
    ) -> Result<()> {
        let mut scratch = std::mem::take(&mut self.scratch);
        while generations > 0 {
            interrupt.check()?;
            let stride = generations.min(MARGIN as u64);
            if stride != self.stride {
                self.stride = stride;
                for index in 1..self.panes.len() {
                    if self.places[index].population > 0 {
                        self.wake(index, Window::load(simd, &self.panes[index]).seen_from())?;
                    }
                }
            }
            if self.awake.is_empty() {
                generations %= stride;
                continue;
            }
            if self.panes.len() > self.tidy_at && self.trail.is_empty() {
                self.tidy();
            }
            self.compute(simd, gates, &mut scratch);
            self.commit(&scratch)?;
            generations -= stride;
        }
        self.scratch = scratch;
        Ok(())
    }

    /// Finds what each pane that is awake becomes, and puts it to sleep.
    #[inline(always)]
    fn compute<S: Simd>(&mut self, simd: S, gates: &impl Gates<u32x8<S>>, scratch: &mut Scratch) {
        std::mem::swap(&mut self.awake, &mut scratch.stepping);
        self.awake.clear();
        let count = scratch.stepping.len();
        if scratch.results.len() < count {
            scratch.results.resize(count, Pane::default());
            scratch.seen_from.resize(count, 0);
        }
        for ((&index, result), seen_from) in
            scratch.stepping.iter().zip(&mut scratch.results).zip(&mut scratch.seen_from)
        {
            let index = index as usize;
            self.places[index].is_awake = false;
            let place = &self.places[index];
            let mut group = [&self.panes[0]; 9];
            for (pane, &index) in group.iter_mut().zip(&place.group) {
                *pane = &self.panes[index as usize];
            }
            let (mut window, mut own, mut on_grid) = (Window::gather(simd, group), &Pane::FULL, None);
            let irregular;
            if place.is_irregular {
                irregular = self.irregular(place.position, group);
                (window, own, on_grid) = (Window::load(simd, &irregular[0]), &irregular[2], Some(&irregular[1]));
            }
            let mut lived = Window::load(simd, &Pane::default());
            for _ in 0..self.stride {
                window = window.next(gates);
                if let Some(on_grid) = on_grid {
                    window = window.and(Window::load(simd, on_grid));
                }
                lived = lived.or(window);
            }
            let own = Window::load(simd, own);
            if let Some(trail) = self.trail.get_mut(index) {
                *trail = lived.and(own).or(Window::load(simd, trail)).store();
            }
            let next = window.and(own);
            *result = next.store();
            *seen_from = next.xor(Window::load(simd, &self.panes[index])).seen_from();
        }
    }

    /// For a pane at a wall or seam: its window, the part of that which is on the grid, and the part that is its own.
    #[inline(never)]
    fn irregular(&self, (i, j): Position, group: [&Pane; 9]) -> [Pane; 3] {
        let measure = |spans: Spans, span: i64| {
            let (before, width) = (spans.beside(span, -1), spans.width(span));
            let on_grid = before.map_or(MARGIN, |_| 0)..spans.beside(span, 1).map_or(MARGIN + width, |_| 32);
            ([before.map_or(SIDE, |span| spans.width(span)), width], on_grid, MARGIN..MARGIN + width)
        };
        let ((widths, columns, own_columns), (heights, rows, own_rows)) =
            (measure(self.spans[0], i), measure(self.spans[1], j));
        [
            Pane::irregular_window(group, widths, heights),
            Pane::rectangle(columns, rows),
            Pane::rectangle(own_columns, own_rows),
        ]
    }

    /// Stores the panes that changed, and wakes those that can see the change.
    #[inline(always)]
    fn commit(&mut self, scratch: &Scratch) -> Result<()> {
        for ((&index, result), &seen_from) in scratch.stepping.iter().zip(&scratch.results).zip(&scratch.seen_from) {
            if seen_from != 0 {
                let (index, population) = (index as usize, result.population());
                self.panes[index] = *result;
                self.population += u64::from(population);
                self.population -= u64::from(std::mem::replace(&mut self.places[index].population, population));
                self.wake(index, seen_from)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn wake(&mut self, index: usize, seen_from: u32) -> Result<()> {
        let mut directions = if self.places[index].is_irregular { ALL_DIRECTIONS } else { seen_from };
        while directions != 0 {
            let direction = directions.trailing_zeros() as usize;
            directions &= directions - 1;
            let mut other = self.places[index].group[direction];
            if other == ABSENT {
                let Some(position) = self.beside(self.places[index].position, direction) else { continue };
                other = self.add_pane(position)?;
            }
            // Whether it was awake already is as good as random, so this does not branch on it.
            let was_awake = std::mem::replace(&mut self.places[other as usize].is_awake, true);
            self.awake.push(other);
            self.awake.truncate(self.awake.len() - usize::from(was_awake));
        }
        Ok(())
    }

    #[inline]
    fn beside(&self, (i, j): Position, direction: usize) -> Option<Position> {
        let (di, dj) = DIRECTIONS[direction];
        self.spans[0].beside(i, di).zip(self.spans[1].beside(j, dj))
    }

    fn pane_at(&mut self, position: Position) -> Result<u32> {
        self.index.get(&position).copied().map_or_else(|| self.add_pane(position), Ok)
    }

    #[inline(never)]
    fn add_pane(&mut self, position: Position) -> Result<u32> {
        if self.panes.len() >= self.max_panes {
            return Err(Error::Limit(format!(
                "the pattern needs more than the {} MiB that the bit-parallel engine may use; raise the memory limit, \
                 or try HashLife",
                (self.max_panes as u64 * BYTES_PER_PANE) >> 20
            )));
        }
        let index = self.panes.len() as u32;
        self.index.insert(position, index);
        self.panes.push(Pane::default());
        if !self.trail.is_empty() {
            self.trail.push(Pane::default());
        }
        let is_irregular = !(self.spans[0].is_regular(position.0) && self.spans[1].is_regular(position.1));
        self.places.push(Place { position, is_irregular, ..Place::default() });
        for direction in 0..9 {
            if let Some(&other) = self.beside(position, direction).and_then(|position| self.index.get(&position)) {
                self.places[index as usize].group[direction] = other;
                self.places[other as usize].group[2 * CENTRE - direction] = index;
            }
        }
        Ok(index)
    }

    /// Lets go of the panes that are empty and asleep.
    #[inline(never)]
    fn tidy(&mut self) {
        let mut moved_to = vec![ABSENT; self.panes.len()];
        let mut kept = 1;
        for (index, moved_to) in moved_to.iter_mut().enumerate().skip(1) {
            if self.places[index].population > 0 || self.places[index].is_awake {
                (self.panes[kept], self.places[kept], *moved_to) = (self.panes[index], self.places[index], kept as u32);
                kept += 1;
            }
        }
        self.panes.truncate(kept);
        self.places.truncate(kept);
        let links = self.places.iter_mut().flat_map(|place| &mut place.group);
        links
            .chain(&mut self.awake)
            .chain(self.index.values_mut())
            .for_each(|index| *index = moved_to[*index as usize]);
        self.index.retain(|_, index| *index != ABSENT);
        self.tidy_at = kept + ((kept / 2).max(1024)).min((self.max_panes - kept) / 2);
    }
}
