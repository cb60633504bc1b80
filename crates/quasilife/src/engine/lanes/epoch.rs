//! The running soups, taken from one epoch to the next.

use fearless_simd::dispatch;

use super::feed::Feed;
use super::kernel::Circuit;
use super::layout::Layout;
use super::vector::{Counts, Vector, WORDS, bits};
use super::{Checkpoint, Fill, LANES, LaneExit, LaneExits, LaneSetup, MAX_WIDTH, Phases};
use crate::tiling::{Index, Patch};
use crate::{Interrupt, Result};

const EPOCH: u64 = 12;
const MARK_INTERVAL: u64 = 7 * EPOCH;
const FIRST_COMPARISON: u64 = 5 * EPOCH;
/// How often tiles are closed. Closing sooner steps fewer tiles, but more of them have to be opened again.
const CLOSING_INTERVAL: u64 = 2 * EPOCH;
/// The age at which a soup gets its first anchor.
const FIRST_ANCHOR: u64 = 1000;
/// The cost of one changed tile in the sparse engine, in units of one tile stepped in this engine.
const CHANGE_COST: u64 = 12;
/// A soup is wandering when it has reached so many more tiles outside the region than there are in it.
const WANDERING_REACH: u64 = 2000;
/// The most slots, at 224 bytes each. Past this, every soup is left to be run alone.
const MAX_SLOTS: usize = 2_000_000;
/// Soups that have left are handed out when they list this many tiles. Sooner, the work on them and the lanes would drive each
/// other from the cache.
const MAX_EXIT_TILES: usize = 500_000;
/// The most tiles that a lane keeps room for, from one soup's cycle to the next.
const MAX_KEPT_CYCLE: usize = 4096;

#[derive(Clone, Default)]
struct Lane {
    soup: u64,
    /// The time of its generation 0.
    start: u64,
    lifetime: u64,
    /// The generation of its anchor, or 0.
    anchor: u64,
    cycle: Vec<(Index, Phases)>,
}

pub(super) struct LaneState<const RING: usize> {
    setup: LaneSetup,
    circuit: Circuit,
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
    /// The soups that have left, and have not been handed out.
    exits: LaneExits,
    /// How many tiles those list.
    exit_tiles: usize,
}

#[inline(always)]
fn ever_alive<const RING: usize>(ring: [&[Vector]; RING], slot: u32) -> Vector {
    let mut alive = Vector::NONE;
    for phase in ring {
        alive |= phase[slot as usize];
    }
    alive
}

impl<const RING: usize> LaneState<RING> {
    pub fn new(patch: &mut Patch, region: &[Index], setup: LaneSetup) -> LaneState<RING> {
        let threshold = (1..=MAX_WIDTH as u8).find(|&count| setup.rule.lives(false, count.into()));
        let mut state = LaneState {
            layout: Layout::new(patch, region, threshold.unwrap_or(MAX_WIDTH as u8 + 1)),
            feed: Feed::new(setup.soups.clone(), region.len()),
            circuit: Circuit::new(setup.rule),
            setup,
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
            exits: LaneExits::default(),
            exit_tiles: 0,
        };
        state.fit();
        state
    }

    /// See [`Lanes::run`](super::Lanes::run).
    pub fn run(&mut self, patch: &mut Patch, fill: Fill, interrupt: &Interrupt) -> Result<LaneExits> {
        while self.exit_tiles <= MAX_EXIT_TILES && (self.running.any() || self.feed.remaining().next().is_some()) {
            interrupt.check()?;
            if self.layout.tiles.len() > MAX_SLOTS {
                self.give_up();
                break;
            }
            // Everything that goes through vectors is inlined here, so that it too gets the chosen instructions.
            dispatch!(self.setup.level.level, _simd => self.epoch(patch, fill));
        }
        self.exit_tiles = 0;
        Ok(std::mem::take(&mut self.exits))
    }

    /// Lets go of every soup, started or not.
    fn give_up(&mut self) {
        self.release(self.running, || LaneExit::Restart);
        self.exits.soups.extend(self.feed.remaining().map(|soup| (soup, LaneExit::Restart)));
        self.feed = Feed::new(0..0, 0);
    }

    #[inline(always)]
    fn epoch(&mut self, patch: &mut Patch, fill: Fill) {
        if self.time.is_multiple_of(CLOSING_INTERVAL) {
            self.close(patch);
        }
        let young = self.refill(fill);
        if self.time.is_multiple_of(MARK_INTERVAL) {
            self.mark();
        }
        for generation in 1..=EPOCH {
            self.step(patch, if generation < RING as u64 { young } else { Vector::NONE });
        }

        let reaches = Counts::of(self.layout.outside(), |slot| self.reached[slot]);
        let too_wide = match self.setup.max_reach.checked_sub(self.layout.region as u64) {
            Some(most_outside) => reaches.over(most_outside),
            None => !Vector::NONE,
        };
        let occupied = self.running;
        self.release(too_wide, || LaneExit::Unsettled);
        self.gather_settled();
        self.release_settled(&reaches);
        self.release(self.returned, || LaneExit::Restart);
        self.release_marked();
        if self.time.is_multiple_of(MARK_INTERVAL) {
            self.review_anchors();
        }
        self.release_cheap(&reaches);
        if self.running != occupied {
            self.sweep();
        }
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
    fn refill(&mut self, fill: Fill) -> Vector {
        let mut started = Vector::NONE;
        let deal = self.feed.deal(!self.running, fill, |lane, soup| {
            started.insert(lane);
            let lane = &mut self.lanes[lane];
            lane.soup = soup;
            lane.start = self.time;
            lane.anchor = 0;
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
    fn close(&mut self, patch: &Patch) {
        let closed = self.layout.close_unless(patch, |slot| self.reached[slot].any());
        for vectors in self.ring[1..].iter_mut().chain(&mut self.marks).chain([&mut self.anchors]) {
            if !vectors.is_empty() {
                closed.iter().for_each(|&slot| vectors[slot as usize] = Vector::NONE);
            }
        }
    }

    /// `young` lanes have not yet been round the ring.
    #[inline(always)]
    fn step(&mut self, patch: &mut Patch, young: Vector) {
        let phases = [self.time as usize % RING, (self.time as usize + 1) % RING];
        let [now, next] = self.ring.get_disjoint_mut(phases).expect("the phases differ");
        let changed = self.circuit.step(self.setup.level, &self.layout.bands, now, next);
        self.time += 1;
        let next = &next[..];
        self.layout.open_rim(patch, |slot| next[slot].any());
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
            let phases: [u64; 4] = std::array::from_fn(|phase| ring[phase % RING][slot].0[word]);
            let [a, b, c, d] = phases;
            for bit in bits((a | b | c | d) & wanted.0[word]) {
                self.lanes[64 * word + bit].cycle.push((self.layout.tiles[slot], Phases::from_words(phases, bit)));
            }
        }
    }

    /// Lets go of the settled lanes, with their cycles. `reaches` counts the tiles outside the region.
    #[inline(always)]
    fn release_settled(&mut self, reaches: &Counts) {
        for lane in (self.settled & self.running).lanes() {
            let Lane { soup, lifetime, cycle, .. } = &mut self.lanes[lane];
            let reach = self.layout.region as u64 + reaches.get(lane);
            let start = self.exits.cycles.len();
            self.exit_tiles += cycle.len();
            self.exits.cycles.append(cycle);
            let exit = LaneExit::Settled { lifetime: *lifetime, reach, cycle: start..self.exits.cycles.len() };
            self.exits.soups.push((*soup, exit));
            cycle.shrink_to(MAX_KEPT_CYCLE);
        }
        self.running &= !self.settled;
    }

    /// Lets go of those of some lanes that are running.
    fn release(&mut self, lanes: Vector, exit: impl Fn() -> LaneExit) {
        for lane in (lanes & self.running).lanes() {
            self.exits.soups.push((self.lanes[lane].soup, exit()));
        }
        self.running &= !lanes;
    }

    /// Lets go of lanes with their states as they were `back` generations ago: now, or at the mark before the last.
    fn release_from(&mut self, lanes: Vector, back: u64) {
        if !lanes.any() {
            return;
        }
        self.release(lanes.filter(|lane| self.age(lane) <= back), || LaneExit::Restart);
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
            let checkpoint = Checkpoint { generation, alive: tiles(&alive), reached: tiles(&reached) };
            self.exit_tiles += checkpoint.alive.len() + checkpoint.reached.len();
            self.exits.soups.push((self.lanes[lane].soup, LaneExit::Checkpoint(checkpoint)));
        }
        self.running &= !lanes;
    }

    /// Lets go of the lanes that are as they were at the last mark.
    #[inline(always)]
    fn release_marked(&mut self) {
        let since = (self.time - 1) % MARK_INTERVAL + 1;
        if since < FIRST_COMPARISON {
            return;
        }
        let same = self.running & !self.differences(&self.ring[0], &self.marks[0]);
        self.release_from(same.filter(|lane| self.age(lane) >= since), since + MARK_INTERVAL);
    }

    /// A soup within the limit is in its cycle by generation `max_generations`, and goes round it in no more than that.
    fn review_anchors(&mut self) {
        let limit = self.setup.max_generations;
        let anchor = |engine: &Self, lane: usize| engine.lanes[lane].anchor;
        let past =
            self.running.filter(|lane| anchor(self, lane) >= limit && self.age(lane) - anchor(self, lane) >= limit);
        self.release(past, || LaneExit::Unsettled);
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
    }

    /// Lets go of lanes that change too little to be worth the tiles that are stepped for them.
    #[inline(always)]
    fn release_cheap(&mut self, reaches: &Counts) {
        let wandering = self.running & reaches.over(WANDERING_REACH + self.layout.region as u64);
        let is_ending = self.feed.remaining().next().is_none();
        if !is_ending && !wandering.any() {
            return;
        }
        let changes = Counts::of(&self.layout.open, |slot| self.ring[0][slot] ^ self.ring[RING - 1][slot]);
        let cost = |lane| CHANGE_COST * changes.get(lane);
        if is_ending && self.running.lanes().map(cost).sum::<u64>() < self.layout.stepped() as u64 {
            self.release_from(self.running, 0);
        } else {
            self.release_from(wandering.filter(|lane| 8 * cost(lane) < reaches.get(lane)), 0);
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
