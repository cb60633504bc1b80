//! The engine for soups: each tile has one vector, and each soup one bit of it, its *lane*.
//!
//! Two or four generations are kept, in a ring. Each new one is compared with the one that it overwrites, which gives the
//! exact lifetime of every soup whose period divides that number: nearly all. Every twelve generations, an *epoch*,
//! the soups that are done leave and new ones take their lanes. Other periods are caught in two ways:
//!
//! - Every 84 generations the state is kept as a *mark*, to be compared with those 60, 72 and 84 later. That finds the
//!   periods up to 10, and 12, 14 and 15. A soup that matches began to repeat after the mark before, and leaves with that
//!   state, to be finished tile by tile.
//! - An old soup is compared in every generation with its *anchor*, a state that is renewed each time its age doubles
//!   (Brent's method). That finds any period, or proves that the soup is past the limit.
//!
//! Soups also leave when they would be cheaper to run alone: the last few, and those that wander far.

mod band;
mod feed;
mod kernel;
mod layout;
mod vector;

use std::ops::Range;

pub(crate) use band::MAX_WIDTH;
use fearless_simd::dispatch;
use feed::Feed;
use kernel::Circuit;
use layout::Layout;
pub(crate) use vector::LANES;
use vector::{Counts, Vector, WORDS, bits};

use crate::rule::LifeLike;
use crate::tiling::{Index, Patch};
use crate::{Result, RunOptions, VectorLevel};

const EPOCH: u64 = 12;
const MARK_INTERVAL: u64 = 7 * EPOCH;
const FIRST_COMPARISON: u64 = 5 * EPOCH;
/// How often tiles are closed. Closing sooner steps fewer tiles, but more of them have to be opened again.
const CLOSING_INTERVAL: u64 = 2 * EPOCH;
/// The age at which a soup gets its first anchor.
const FIRST_ANCHOR: u64 = 1000;
/// A change costs the sparse engine about as much as this many tiles cost here.
const CHANGE_COST: u64 = 12;
/// The most slots, at 224 bytes each. Past this, every soup is left to be run alone.
const MAX_SLOTS: usize = 2_000_000;

/// How a soup leaves its lane.
pub(crate) enum Exit<'a> {
    /// It has a period that divides 4. Bit p of a tile's number is its state at generations that are p mod 4.
    Settled { lifetime: u64, reach: u64, cycle: &'a [(Index, u8)] },
    /// It is known to be past a limit.
    Unsettled,
    /// It should be run alone from here.
    Checkpoint(Checkpoint),
    /// It should be run alone from its start.
    Restart,
}

/// A soup at some generation.
pub(crate) struct Checkpoint {
    pub generation: u64,
    pub alive: Vec<Index>,
    /// Tiles outside the region that it reaches, then or later.
    pub reached: Vec<Index>,
}

/// How many generations are kept. The short ring fits the cache better, but is slow to see a period of 4.
#[derive(Clone, Copy, Default)]
pub(crate) enum Ring {
    Two,
    #[default]
    Four,
}

/// The soups to run, and what is to be done with them.
pub(crate) struct Job<'a> {
    pub soups: Range<u64>,
    pub ring: Ring,
    pub max_generations: u64,
    pub max_reach: u64,
    /// Fills a word for each tile of the region, with bit b from soup 64 × group + b.
    pub make: &'a mut dyn FnMut(u64, &mut [u64]),
    /// Is called once for each soup, in no set order.
    pub finish: &'a mut dyn FnMut(&mut Patch, u64, Exit) -> Result<()>,
}

#[derive(Clone, Default)]
struct Lane {
    soup: u64,
    /// The time of its generation 0.
    start: u64,
    lifetime: u64,
    /// The generation of its anchor, or 0.
    anchor: u64,
    cycle: Vec<(Index, u8)>,
}

struct Engine<'a, const RING: usize> {
    patch: &'a mut Patch,
    job: Job<'a>,
    circuit: Circuit,
    level: VectorLevel,
    layout: Layout,
    feed: Feed,
    /// Between epochs it is a multiple of `RING`, so the present is `ring[0]`.
    time: u64,
    ring: [Vec<Vector>; RING],
    /// Where each soup has been alive. Kept only outside the region.
    reached: Vec<Vector>,
    /// The last mark, and the one before.
    marks: [Vec<Vector>; 2],
    /// Empty until it is needed.
    anchors: Vec<Vector>,
    lanes: Vec<Lane>,
    running: Vector,
    /// Running lanes whose lifetimes are known.
    settled: Vector,
    /// Running lanes that have an anchor.
    anchored: Vector,
    /// Running lanes that have come back to their anchor.
    returned: Vector,
    /// Room for the slots that hold settled tiles, and for their words.
    found: [Vec<u32>; 2],
}

/// Runs soups on a region, whose tiles are best given from the middle outwards.
pub(crate) fn run<'a>(
    patch: &'a mut Patch,
    region: &[Index],
    rule: LifeLike,
    job: Job<'a>,
    options: &RunOptions,
) -> Result<()> {
    match job.ring {
        Ring::Two => run_in_ring::<2>(patch, region, rule, job, options),
        Ring::Four => run_in_ring::<4>(patch, region, rule, job, options),
    }
}

fn run_in_ring<'a, const RING: usize>(
    patch: &'a mut Patch,
    region: &[Index],
    rule: LifeLike,
    job: Job<'a>,
    options: &RunOptions,
) -> Result<()> {
    let threshold = (1..=MAX_WIDTH as u8).find(|&count| rule.lives(false, count.into()));
    let mut engine = Engine::<RING> {
        layout: Layout::new(patch, region, threshold.unwrap_or(MAX_WIDTH as u8 + 1)),
        feed: Feed::new(job.soups.clone(), region.len()),
        patch,
        job,
        circuit: Circuit::new(rule),
        level: options.vector_level,
        time: 0,
        ring: std::array::from_fn(|_| Vec::new()),
        reached: Vec::new(),
        marks: Default::default(),
        anchors: Vec::new(),
        lanes: vec![Lane::default(); LANES],
        running: Vector::NONE,
        settled: Vector::NONE,
        anchored: Vector::NONE,
        returned: Vector::NONE,
        found: Default::default(),
    };
    engine.fit();
    while engine.running.any() || engine.feed.remaining().next().is_some() {
        options.interrupt.check()?;
        if engine.layout.tiles.len() > MAX_SLOTS {
            let mut left = engine.running.lanes().map(|lane| engine.lanes[lane].soup).chain(engine.feed.remaining());
            return left.try_for_each(|soup| (engine.job.finish)(engine.patch, soup, Exit::Restart));
        }
        // Everything that goes through vectors is inlined here, so that it too gets the chosen instructions.
        dispatch!(engine.level.level, _simd => engine.epoch())?;
    }
    Ok(())
}

#[inline(always)]
fn ever_alive<const RING: usize>(ring: [&[Vector]; RING], slot: u32) -> Vector {
    let mut alive = Vector::NONE;
    for phase in ring {
        alive |= phase[slot as usize];
    }
    alive
}

impl<const RING: usize> Engine<'_, RING> {
    #[inline(always)]
    fn epoch(&mut self) -> Result<()> {
        if self.time.is_multiple_of(CLOSING_INTERVAL) {
            self.close();
        }
        let young = self.refill();
        if self.time.is_multiple_of(MARK_INTERVAL) {
            self.mark();
        }
        for generation in 1..=EPOCH {
            self.step(if generation < RING as u64 { young } else { Vector::NONE });
        }

        let reaches = Counts::of(self.layout.outside(), |slot| self.reached[slot]);
        let region = self.layout.region as u64;
        let too_wide = self.job.max_reach.checked_sub(region).map_or(!Vector::NONE, |spare| reaches.over(spare));
        let occupied = self.running;
        self.release(too_wide, |_| Exit::Unsettled)?;
        self.gather_settled();
        for lane in (self.settled & self.running).lanes() {
            let Lane { soup, lifetime, cycle, .. } = &mut self.lanes[lane];
            let exit = Exit::Settled { lifetime: *lifetime, reach: region + reaches.get(lane), cycle };
            (self.job.finish)(self.patch, *soup, exit)?;
            cycle.clear();
        }
        self.running &= !self.settled;
        self.release(self.returned, |_| Exit::Restart)?;
        self.release_marked()?;
        if self.time.is_multiple_of(MARK_INTERVAL) {
            self.review_anchors()?;
        }
        self.release_cheap(&reaches)?;
        if self.running != occupied {
            self.sweep();
        }
        Ok(())
    }

    /// Gives every slot its vectors.
    fn fit(&mut self) {
        let anchors = Some(&mut self.anchors).filter(|anchors| !anchors.is_empty());
        for vectors in self.ring.iter_mut().chain(&mut self.marks).chain([&mut self.reached]).chain(anchors) {
            vectors.resize(self.layout.tiles.len(), Vector::NONE);
        }
    }

    /// Starts soups in free lanes, and returns those lanes.
    #[inline(always)]
    fn refill(&mut self) -> Vector {
        let mut started = Vector::NONE;
        let deal = self.feed.deal(!self.running, self.job.make, |lane, soup| {
            started.insert(lane);
            (self.lanes[lane].soup, self.lanes[lane].start, self.lanes[lane].anchor) = (soup, self.time, 0);
        });
        if started.any() {
            for (state, &waiting) in self.ring[0][1..].iter_mut().zip(&self.feed.waiting) {
                *state |= deal.apply(waiting);
            }
        }
        self.running |= started;
        started
    }

    #[inline(always)]
    fn mark(&mut self) {
        self.layout.sort();
        self.marks.swap(0, 1);
        let (mark, states) = (&mut self.marks[0][..], &self.ring[0][..]);
        for &slot in &self.layout.open {
            mark[slot as usize] = states[slot as usize];
        }
    }

    /// Stops stepping where no running soup has been.
    #[inline(always)]
    fn close(&mut self) {
        let closed = self.layout.close_unless(self.patch, |slot| self.reached[slot].any());
        for vectors in self.ring[1..].iter_mut().chain(&mut self.marks).chain([&mut self.anchors]) {
            if !vectors.is_empty() {
                closed.iter().for_each(|&slot| vectors[slot as usize] = Vector::NONE);
            }
        }
    }

    /// `young` lanes have not yet been round the ring.
    #[inline(always)]
    fn step(&mut self, young: Vector) {
        let phases = [self.time as usize % RING, (self.time as usize + 1) % RING];
        let [now, next] = self.ring.get_disjoint_mut(phases).expect("the phases differ");
        let changed = self.circuit.step(self.level, &self.layout.bands, now, next);
        self.time += 1;
        let next = &next[..];
        self.layout.open_rim(self.patch, |slot| next[slot].any());
        if self.layout.tiles.len() > self.reached.len() {
            self.fit();
        }

        let settling = self.running & !(self.settled | changed | young);
        settling.lanes().for_each(|lane| self.lanes[lane].lifetime = self.age(lane) - RING as u64);
        self.settled |= settling;
        if self.anchored.any() {
            self.returned |= self.anchored & !self.differences(&self.ring[phases[1]], &self.anchors);
        }
        if self.time.is_multiple_of(RING as u64) {
            let length = self.reached.len();
            let (ring, reached) = (self.ring.each_ref().map(|phase| &phase[..length]), &mut self.reached[..]);
            for &slot in self.layout.outside() {
                reached[slot as usize] |= ever_alive(ring, slot);
            }
        }
    }

    fn age(&self, lane: usize) -> u64 {
        self.time - self.lanes[lane].start
    }

    /// The lanes in which two states differ.
    #[inline(always)]
    fn differences(&self, a: &[Vector], b: &[Vector]) -> Vector {
        let mut lanes = Vector::NONE;
        for &slot in &self.layout.open {
            lanes |= a[slot as usize] ^ b[slot as usize];
        }
        lanes
    }

    /// Fills in the cycles of the settled lanes.
    #[inline(always)]
    fn gather_settled(&mut self) {
        let wanted = self.settled & self.running;
        if !wanted.any() {
            return;
        }
        let length = self.reached.len();
        let ring = self.ring.each_ref().map(|phase| &phase[..length]);
        // Which slots hold a tile cannot be predicted, nor which of their words, so both are listed with no branch.
        let [slots, words] = &mut self.found;
        slots.resize(slots.len().max(self.layout.open.len()), 0);
        let (slots, mut found) = (&mut slots[..], 0);
        for &slot in &self.layout.open {
            slots[found] = slot;
            found += usize::from((ever_alive(ring, slot) & wanted).any());
        }
        words.resize(words.len().max(WORDS * found), 0);
        let (words, mut count) = (&mut words[..], 0);
        for &slot in &slots[..found] {
            for (word, lanes) in (0..).zip((ever_alive(ring, slot) & wanted).0) {
                words[count] = WORDS as u32 * slot + word;
                count += usize::from(lanes != 0);
            }
        }
        for &place in &words[..count] {
            let (slot, word) = (place as usize / WORDS, place as usize % WORDS);
            let [a, b, c, d] = std::array::from_fn(|phase| ring[phase % RING][slot].0[word]);
            for bit in bits((a | b | c | d) & wanted.0[word]) {
                let states = a >> bit & 1 | (b >> bit & 1) << 1 | (c >> bit & 1) << 2 | (d >> bit & 1) << 3;
                self.lanes[64 * word + bit].cycle.push((self.layout.tiles[slot], states as u8));
            }
        }
    }

    /// Lets go of those of some lanes that are running.
    fn release(&mut self, lanes: Vector, exit: impl Fn(usize) -> Exit<'static>) -> Result<()> {
        for lane in (lanes & self.running).lanes() {
            (self.job.finish)(self.patch, self.lanes[lane].soup, exit(lane))?;
        }
        self.running &= !lanes;
        Ok(())
    }

    /// Lets go of lanes with their states as they were `back` generations ago: now, or at the mark before the last.
    fn release_from(&mut self, lanes: Vector, back: u64) -> Result<()> {
        if !lanes.any() {
            return Ok(());
        }
        self.release(lanes.filter(|lane| self.age(lane) <= back), |_| Exit::Restart)?;
        let states = if back == 0 { &self.ring[0] } else { &self.marks[1] };
        let holding = |slots: &[u32], vectors: &[Vector]| -> Vec<_> {
            let vectors = slots.iter().map(|&slot| (slot, vectors[slot as usize] & lanes));
            vectors.filter(|(_, lanes)| lanes.any()).collect()
        };
        let (alive, reached) = (holding(&self.layout.open, states), holding(self.layout.outside(), &self.reached));
        for lane in (lanes & self.running).lanes() {
            let tiles = |slots: &[(u32, Vector)]| {
                let slots = slots.iter().filter(|(_, lanes)| lanes.has(lane));
                slots.map(|&(slot, _)| self.layout.tiles[slot as usize]).collect()
            };
            let generation = self.age(lane) - back;
            let exit = Exit::Checkpoint(Checkpoint { generation, alive: tiles(&alive), reached: tiles(&reached) });
            (self.job.finish)(self.patch, self.lanes[lane].soup, exit)?;
        }
        self.running &= !lanes;
        Ok(())
    }

    /// Lets go of the lanes that are as they were at the last mark.
    #[inline(always)]
    fn release_marked(&mut self) -> Result<()> {
        let since = (self.time - 1) % MARK_INTERVAL + 1;
        if since < FIRST_COMPARISON {
            return Ok(());
        }
        let same = self.running & !self.differences(&self.ring[0], &self.marks[0]);
        self.release_from(same.filter(|lane| self.age(lane) >= since), since + MARK_INTERVAL)
    }

    /// A soup within the limit is in its cycle by generation `max_generations`, and goes round it in no more than that.
    fn review_anchors(&mut self) -> Result<()> {
        let limit = self.job.max_generations;
        let anchor = |engine: &Self, lane: usize| engine.lanes[lane].anchor;
        let past =
            self.running.filter(|lane| anchor(self, lane) >= limit && self.age(lane) - anchor(self, lane) >= limit);
        self.release(past, |_| Exit::Unsettled)?;
        let due = self.running.filter(|lane| {
            anchor(self, lane) < limit && self.age(lane) >= (2 * anchor(self, lane)).max(FIRST_ANCHOR).min(limit)
        });
        if due.any() {
            self.anchors.resize(self.reached.len(), Vector::NONE);
            for slot in self.layout.open.iter().map(|&slot| slot as usize) {
                self.anchors[slot] = self.anchors[slot] & !due | self.ring[0][slot] & due;
            }
            due.lanes().for_each(|lane| self.lanes[lane].anchor = self.age(lane));
            self.anchored |= due;
        }
        Ok(())
    }

    /// Lets go of lanes that change too little to be worth the tiles that are stepped for them.
    #[inline(always)]
    fn release_cheap(&mut self, reaches: &Counts) -> Result<()> {
        let wandering = self.running & reaches.over(2000 + self.layout.region as u64);
        let is_ending = self.feed.remaining().next().is_none();
        if !is_ending && !wandering.any() {
            return Ok(());
        }
        let changes = Counts::of(&self.layout.open, |slot| self.ring[0][slot] ^ self.ring[RING - 1][slot]);
        let cost = |lane| CHANGE_COST * changes.get(lane);
        if is_ending && self.running.lanes().map(cost).sum::<u64>() < self.layout.stepped() as u64 {
            self.release_from(self.running, 0)
        } else {
            self.release_from(wandering.filter(|lane| 8 * cost(lane) < reaches.get(lane)), 0)
        }
    }

    /// Empties the lanes that are not running.
    #[inline(always)]
    fn sweep(&mut self) {
        let running = self.running;
        // The other phases are overwritten before they are read.
        for state in &mut self.ring[0][..=self.layout.region] {
            *state &= running;
        }
        let (states, reached) = (&mut self.ring[0][..], &mut self.reached[..]);
        for &slot in self.layout.outside() {
            states[slot as usize] &= running;
            reached[slot as usize] &= running;
        }
        for lanes in [&mut self.settled, &mut self.anchored, &mut self.returned] {
            *lanes &= running;
        }
    }
}
