//! One step of the panes that are awake.
//!
//! The step is a row of short loops: gather every window, take the windows through one generation after another, store
//! them, and wake the panes that see a change. The turns of such a loop do not wait for each other, and take no branch
//! that depends on the cells.

use std::cell::Cell;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u32x16};

use super::{Place, Plane};
use crate::engine::square::axis::Spans;
use crate::engine::square::gates::{AnyRule, ConwayGates, Gates};
use crate::engine::square::pane::{ALL_DIRECTIONS, DIRECTION_BITS, MARGIN, Pane, SIDE, Window};
use crate::rule::LifeLike;
use crate::{Interrupt, Result};

/// So many windows go through their generations together, in the nearest cache.
const BATCH: usize = 64;
/// Working memory for more panes than this is given back after a run.
const KEPT_WINDOWS: usize = 4096;

/// What a step works in.
#[derive(Default)]
struct Scratch {
    /// The panes being stepped, and the window of each.
    stepping: Vec<u32>,
    windows: Vec<Pane>,
    irregular: Vec<Irregular>,
    alarms: Alarms,
}

thread_local! {
    /// A soup is many short runs of many copies of a plane, which would each allocate their own.
    static SCRATCH: Cell<Option<Box<Scratch>>> = const { Cell::new(None) };
}

/// A window with a wall or a narrow pane in it.
struct Irregular {
    /// Its place among the windows.
    slot: usize,
    on_grid: Pane,
    own: Pane,
}

/// The panes that are to wake.
#[derive(Default)]
struct Alarms {
    /// Those that exist, some more than once, and then room for more.
    existing: Vec<u32>,
    count: usize,
    /// A pane, and the directions from it in which one must be made.
    missing: Vec<(u32, u64)>,
}

impl Alarms {
    /// Makes room for the alarms of so many panes.
    fn reserve(&mut self, panes: usize) {
        let length = self.count + 9 * panes + 16;
        if self.existing.len() < length {
            self.existing.resize(length, 0);
        }
    }

    #[inline(always)]
    fn raise(&mut self, index: u32, place: &Place, seen_from: u64) {
        let directions = if place.is_irregular && seen_from != 0 { ALL_DIRECTIONS } else { seen_from };
        let (room, mut count) = (&mut self.existing[self.count..][..16], 0);
        for (&other, bit) in place.group.iter().zip(&DIRECTION_BITS) {
            room[count % 16] = other;
            count += (directions >> bit & 1) as usize;
        }
        self.count += count;
        if directions & place.missing != 0 {
            self.missing.push((index, directions & place.missing));
        }
    }
}

impl Plane {
    pub fn advance(&mut self, generations: u64, interrupt: &Interrupt) -> Result<()> {
        let mut scratch = SCRATCH.take().unwrap_or_default();
        if self.rule == LifeLike::CONWAY {
            dispatch!(self.level.level, simd => self.run(simd, &ConwayGates, generations, interrupt, &mut scratch))
        } else {
            dispatch!(self.level.level, simd => {
                self.run(simd, &AnyRule::new(self.rule, u32x16::splat(simd, 0)), generations, interrupt, &mut scratch)
            })
        }?;
        SCRATCH.set(Some(scratch).filter(|scratch| scratch.windows.len() <= KEPT_WINDOWS));
        Ok(())
    }

    #[inline(always)]
    fn run<S: Simd>(
        &mut self,
        simd: S,
        gates: &impl Gates<u32x16<S>>,
        mut generations: u64,
        interrupt: &Interrupt,
        scratch: &mut Scratch,
    ) -> Result<()> {
        while generations > 0 {
            interrupt.check()?;
            let stride = generations.min(MARGIN as u64);
            if stride != self.stride {
                self.stride = stride;
                for (index, (pane, place)) in (0..).zip(self.panes.iter().zip(&self.places)) {
                    if place.population > 0 {
                        scratch.alarms.reserve(1);
                        scratch.alarms.raise(index, place, Window::load(simd, pane).seen_from());
                    }
                }
                self.wake(&mut scratch.alarms)?;
            }
            if self.awake.is_empty() {
                generations %= stride;
                continue;
            }
            if self.panes.len() > self.tidy_at && self.trail.is_empty() {
                self.tidy();
            }
            self.gather(simd, scratch);
            self.step(simd, gates, scratch);
            self.wake(&mut scratch.alarms)?;
            generations -= stride;
        }
        Ok(())
    }

    /// Takes the window of each pane that is awake, and puts it to sleep.
    #[inline(always)]
    fn gather<S: Simd>(&mut self, simd: S, scratch: &mut Scratch) {
        std::mem::swap(&mut self.awake, &mut scratch.stepping);
        self.awake.clear();
        if scratch.windows.len() < scratch.stepping.len() {
            scratch.windows.resize(scratch.stepping.len(), Pane::default());
        }
        scratch.irregular.clear();
        let (panes, places) = (&self.panes[..], &mut self.places[..]);
        for (slot, (&index, window)) in scratch.stepping.iter().zip(&mut scratch.windows).enumerate() {
            let place = &mut places[index as usize];
            place.is_awake = false;
            let mut group = [&panes[0]; 9];
            for (pane, &index) in group.iter_mut().zip(&place.group) {
                *pane = &panes[index as usize];
            }
            *window = Window::gather(simd, group).store();
            if place.is_irregular {
                scratch.irregular.push(Irregular::new(self.spans, place, panes, slot, window));
            }
        }
    }

    /// Steps the windows, and stores the panes that come of them.
    #[inline(always)]
    fn step<S: Simd>(&mut self, simd: S, gates: &impl Gates<u32x16<S>>, scratch: &mut Scratch) {
        let (panes, places, trail) = (&mut self.panes[..], &mut self.places[..], &mut self.trail[..]);
        let (mut population, mut later) = (self.population, &scratch.irregular[..]);
        for (batch, indices) in scratch.stepping.chunks(BATCH).enumerate() {
            let (windows, irregular);
            windows = &mut scratch.windows[batch * BATCH..][..indices.len()];
            (irregular, later) = later.split_at(later.iter().take_while(|window| window.slot / BATCH == batch).count());
            for generation in 1..=self.stride {
                for (window, &index) in windows.iter_mut().zip(indices) {
                    let next = Window::load(simd, window).next(gates);
                    *window = next.store();
                    if let Some(trail) = trail.get_mut(index as usize) {
                        *trail = next.and(&Pane::FULL).or(trail).store();
                    }
                }
                for Irregular { slot, on_grid, own } in irregular {
                    let mask = if generation < self.stride { on_grid } else { own };
                    windows[slot % BATCH] = Window::load(simd, &windows[slot % BATCH]).and(mask).store();
                }
            }
            scratch.alarms.reserve(indices.len());
            for (window, &index) in windows.iter().zip(indices) {
                let (pane, place) = (&mut panes[index as usize], &mut places[index as usize]);
                let next = Window::load(simd, window).and(&Pane::FULL);
                let seen_from = next.xor(pane).seen_from();
                *pane = next.store();
                population -= u64::from(place.population);
                place.population = next.population() as u16;
                population += u64::from(place.population);
                scratch.alarms.raise(index, place, seen_from);
            }
        }
        self.population = population;
    }

    #[inline(always)]
    fn wake(&mut self, alarms: &mut Alarms) -> Result<()> {
        if !alarms.missing.is_empty() {
            self.add_missing(alarms)?;
        }
        let (existing, places, mut woken) = (&mut alarms.existing[..alarms.count], &mut self.places[..], 0);
        for alarm in 0..existing.len() {
            let index = existing[alarm];
            existing[woken] = index;
            woken += usize::from(!std::mem::replace(&mut places[index as usize].is_awake, true));
        }
        self.awake.extend_from_slice(&existing[..woken]);
        alarms.count = 0;
        Ok(())
    }

    #[inline(never)]
    fn add_missing(&mut self, alarms: &mut Alarms) -> Result<()> {
        while let Some((index, directions)) = alarms.missing.pop() {
            alarms.reserve(1);
            for direction in (0..9).filter(|&direction| directions >> DIRECTION_BITS[direction] & 1 == 1) {
                if let Some(position) = self.beside(self.places[index as usize].position, direction) {
                    alarms.existing[alarms.count] = self.pane_at(position)?;
                    alarms.count += 1;
                }
            }
        }
        Ok(())
    }
}

impl Irregular {
    /// The masks for a pane at a wall or seam. Its window is gathered afresh.
    #[inline(never)]
    fn new(spans: [Spans; 2], place: &Place, panes: &[Pane], slot: usize, window: &mut Pane) -> Irregular {
        let measure = |spans: Spans, span: i64| {
            let (before, width) = (spans.beside(span, -1), spans.width(span));
            let on_grid = before.map_or(MARGIN, |_| 0)..spans.beside(span, 1).map_or(MARGIN + width, |_| 32);
            ([before.map_or(SIDE, |span| spans.width(span)), width], on_grid, MARGIN..MARGIN + width)
        };
        let (widths, columns, own_columns) = measure(spans[0], place.position.0);
        let (heights, rows, own_rows) = measure(spans[1], place.position.1);
        *window = Pane::irregular_window(place.group.map(|index| &panes[index as usize]), widths, heights);
        Irregular { slot, on_grid: Pane::rectangle(columns, rows), own: Pane::rectangle(own_columns, own_rows) }
    }
}
