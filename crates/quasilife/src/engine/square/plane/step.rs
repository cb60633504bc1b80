//! One step of the panes that are awake.
//!
//! The step is three short loops: take each window through its generations in registers, store the panes that come of them, and
//! wake those that see a change. The turns of such a loop do not wait for each other, and take no branch that depends on the
//! cells.

use std::cell::Cell;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u32x16};

use super::{Place, Plane, STRIDE};
use crate::engine::square::axis::Spans;
use crate::engine::square::gates::{AnyRule, ConwayGates, Gates};
use crate::engine::square::pane::{ALL_DIRECTIONS, DIRECTION_BITS, MARGIN, Pane, SIDE, Window};
use crate::rule::LifeLike;
use crate::{Interrupt, Result};

/// Working memory for more panes than this is given back after a run.
const KEPT_WINDOWS: usize = 4096;

/// What a step works in.
#[derive(Default)]
struct Scratch {
    /// The panes being stepped, and what each becomes.
    stepping: Vec<u32>,
    windows: Vec<Pane>,

    alarms: Alarms,
}

thread_local! {
    /// A soup is many short runs of many copies of a plane, which would each allocate their own.
    static SCRATCH: Cell<Option<Box<Scratch>>> = const { Cell::new(None) };
}

/// A window with a wall or a narrow pane in it.
struct Irregular {
    window: Pane,
    on_grid: Pane,
    own: Pane,
}

/// The panes that are to wake.
#[derive(Default)]
struct Alarms {
    /// The panes that exist, some more than once, and then room for more.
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
            let stride = generations.min(STRIDE);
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
            self.work += self.awake.len() as u64;
            self.step(simd, gates, scratch);
            self.store(simd, scratch);
            self.wake(&mut scratch.alarms)?;
            generations -= stride;
        }
        Ok(())
    }

    /// Works out what becomes of each pane that is awake, and puts it to sleep.
    #[inline(always)]
    fn step<S: Simd>(&mut self, simd: S, gates: &impl Gates<u32x16<S>>, scratch: &mut Scratch) {
        std::mem::swap(&mut self.awake, &mut scratch.stepping);
        self.awake.clear();
        if scratch.windows.len() <= scratch.stepping.len() {
            scratch.windows.resize(scratch.stepping.len() + 1, Pane::default());
        }
        let (panes, places, trail, stride) = (&self.panes[..], &mut self.places[..], &mut self.trail[..], self.stride);
        // A window's generations wait for each other, so two go together. The last may be its own partner.
        for (pair, next) in scratch.stepping.chunks(2).zip(scratch.windows.as_chunks_mut::<2>().0) {
            let indices = [pair[0] as usize, pair[pair.len() - 1] as usize];
            let mut windows = [gather(simd, panes, &places[indices[0]]), gather(simd, panes, &places[indices[1]])];
            let mut ever_alive = windows;
            for _ in 0..stride {
                for (window, ever_alive) in windows.iter_mut().zip(&mut ever_alive) {
                    *window = window.next(gates);
                    if !trail.is_empty() {
                        *ever_alive = ever_alive.or(&window.store());
                    }
                }
            }
            for which in 0..2 {
                next[which] = windows[which].and(&Pane::FULL).store();
                if let Some(trail) = trail.get_mut(indices[which]).filter(|_| !places[indices[which]].is_irregular) {
                    *trail = ever_alive[which].and(&Pane::FULL).or(trail).store();
                }
            }
        }
        for (&index, next) in scratch.stepping.iter().zip(&mut scratch.windows) {
            let place = &mut places[index as usize];
            place.is_awake = false;
            if place.is_irregular {
                let Irregular { mut window, on_grid, own } = Irregular::new(self.spans, place, panes);
                for _ in 0..stride {
                    window = Window::load(simd, &window).next(gates).and(&on_grid).store();
                    if let Some(trail) = trail.get_mut(index as usize) {
                        *trail = Window::load(simd, &window).and(&own).or(trail).store();
                    }
                }
                *next = Window::load(simd, &window).and(&own).store();
            }
        }
    }

    /// Replaces the panes that have been stepped.
    #[inline(always)]
    fn store<S: Simd>(&mut self, simd: S, scratch: &mut Scratch) {
        let (panes, places, mut population) = (&mut self.panes[..], &mut self.places[..], self.population);
        scratch.alarms.reserve(scratch.stepping.len());
        for (next, &index) in scratch.windows.iter().zip(&scratch.stepping) {
            let (pane, place) = (&mut panes[index as usize], &mut places[index as usize]);
            let next = Window::load(simd, next);
            let seen_from = next.xor(pane).seen_from();
            *pane = next.store();
            population -= u64::from(place.population);
            place.population = next.population() as u16;
            population += u64::from(place.population);
            scratch.alarms.raise(index, place, seen_from);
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

#[inline(always)]
fn gather<S: Simd>(simd: S, panes: &[Pane], place: &Place) -> Window<S> {
    let mut group = [&panes[0]; 9];
    for (pane, &index) in group.iter_mut().zip(&place.group) {
        *pane = &panes[index as usize];
    }
    Window::gather(simd, group)
}

impl Irregular {
    /// The window and masks of a pane at a wall or seam.
    #[inline(never)]
    fn new(spans: [Spans; 2], place: &Place, panes: &[Pane]) -> Irregular {
        let measure = |spans: Spans, span: i64| {
            let (before, width) = (spans.beside(span, -1), spans.width(span));
            let on_grid = before.map_or(MARGIN, |_| 0)..spans.beside(span, 1).map_or(MARGIN + width, |_| 32);
            ([before.map_or(SIDE, |span| spans.width(span)), width], on_grid, MARGIN..MARGIN + width)
        };
        let (widths, columns, own_columns) = measure(spans[0], place.position.0);
        let (heights, rows, own_rows) = measure(spans[1], place.position.1);
        let window = Pane::irregular_window(place.group.map(|index| &panes[index as usize]), widths, heights);
        Irregular { window, on_grid: Pane::rectangle(columns, rows), own: Pane::rectangle(own_columns, own_rows) }
    }
}
