//! The end of an epoch: which soups leave their lanes, and what they take with them.

use super::{CLOSING_INTERVAL, EPOCH, Lane, LaneState, REVIEW_INTERVAL, ever_set};
use crate::engine::lanes::planes::Planes;
use crate::engine::lanes::vector::{Counts, Vector};
use crate::engine::lanes::{Checkpoint, LaneExit, Phases, Stragglers};
use crate::tiling::Patch;

/// The age at which a soup gets its first anchor.
const FIRST_ANCHOR: u64 = 1000;
/// The cost of one changed tile in the sparse engine, in units of one tile of a Life-like rule stepped in this engine.
const CHANGE_COST: u64 = 24;
/// A soup is wandering when it has reached so many more tiles outside the region than there are in it.
const WANDERING_REACH: u64 = 2000;
/// A tile of a rule that is followed gate by gate costs so many of those units for each plane.
const PLANE_COST: u64 = 3;
/// Soups are exploding when the tiles stepped outside the region are twice those in it, and so many more.
const EXPLODING_TILES: usize = 50_000;

/// The lanes in which a tile has its bit set in every phase of one plane.
#[inline(always)]
fn always_set<const RING: usize, const WORDS: usize>(ring: [&[Vector<WORDS>]; RING], slot: usize) -> Vector<WORDS> {
    let mut lanes = !Vector::NONE;
    for phase in ring {
        lanes &= phase[slot];
    }
    lanes
}

impl<const RING: usize, const WORDS: usize> LaneState<RING, WORDS> {
    #[inline(always)]
    pub(super) fn release_all_that_are_done(&mut self) {
        let reaches = Counts::of(self.layout.outside(), |slot| self.reached[slot]);
        let too_wide = match self.setup.max_reach.checked_sub(self.layout.region.len() as u64) {
            Some(most_outside) => reaches.over(most_outside),
            None => !Vector::NONE,
        };
        self.release(too_wide, || LaneExit::TooWide);
        self.release_settled(&reaches);
        self.release(self.returned, || LaneExit::Restart);
        for which in 0..self.marks.len() {
            self.release_marked(which);
        }
        if let Some(Stragglers { kept_at, leave_at }) = self.setup.common.stragglers {
            let stragglers = self.running.filter(|lane| self.age(lane) == leave_at);
            self.release_from(stragglers, leave_at - kept_at, |engine| engine.early.as_ref().expect("they are kept"));
        }
        if self.time.is_multiple_of(REVIEW_INTERVAL) {
            self.review_anchors();
        }
        self.release_cheap(&reaches);
        if self.is_scattered(&reaches) {
            self.give_up();
        }
    }

    /// Lets go of the lanes that have crossed the fence.
    #[inline(always)]
    pub(super) fn release_strays(&mut self, patch: &mut Patch) {
        let Some(fence) = &mut self.setup.fence else { return };
        let mut strays = Vector::NONE;
        for &slot in self.layout.outside() {
            if fence.excludes(patch, self.layout.tiles[slot as usize]) {
                strays |= self.reached[slot as usize];
            }
        }
        self.release(strays, || LaneExit::TooWide);
    }

    /// Whether the soups are exploding in such different directions that none has reached half of the tiles stepped for them.
    /// Lanes would then gain little, fill the memory, and give nothing for a long time.
    #[inline(always)]
    fn is_scattered(&self, reaches: &Counts<WORDS>) -> bool {
        // At other times, tiles may still be open for soups that have left.
        let is_just_closed = (self.time - EPOCH).is_multiple_of(CLOSING_INTERVAL);
        let outside = self.layout.outside().len();
        is_just_closed
            && outside > EXPLODING_TILES + 2 * self.layout.region.len()
            && !reaches.over(outside as u64 / 2).any()
    }

    /// Lets go of the settled lanes, with their cycles. `reaches` counts the tiles outside the region.
    #[inline(always)]
    fn release_settled(&mut self, reaches: &Counts<WORDS>) {
        let leaving = self.settled & self.running;
        if !leaving.any() {
            return;
        }
        self.transpose_cycles(leaving);
        let ([still, others], tiles) = (&mut self.transposes, &self.layout.tiles[..]);
        let (circuit, cycles) = (&self.kernel.circuit, &mut self.exits.cycles);
        let first_planes = self.ring.each_ref().map(|phase| &phase[0]);
        for lane in leaving.lanes() {
            let start = cycles.len();
            cycles.extend(still.slots_of(lane).iter().map(|&slot| (tiles[slot as usize], Phases::new([1; 4]))));
            for slot in others.slots_of(lane).iter().map(|&slot| slot as usize) {
                let states = match circuit.planes {
                    1 => first_planes.map(|plane| u8::from(plane[slot].has(lane))),
                    _ => self.ring.each_ref().map(|phase| circuit.state(phase.code(slot, lane))),
                };
                cycles.push((tiles[slot], Phases::new(std::array::from_fn(|phase| states[phase % RING]))));
            }
            self.exit_tiles += cycles.len() - start;
            let Lane { soup, lifetime, .. } = self.lanes[lane];
            let reach = self.layout.region.len() as u64 + reaches.get(lane);
            self.exits.soups.push((soup, LaneExit::Settled { lifetime, reach, cycle: start..cycles.len() }));
        }
        self.running &= !leaving;
    }

    /// Puts the tiles of some lanes' cycles in the two transposes. If there is one plane, those that are always alive go in the
    /// first, and their states need not be read. All others go in the second.
    #[inline(always)]
    fn transpose_cycles(&mut self, lanes: Vector<WORDS>) {
        let [still, others] = &mut self.transposes;
        if self.kernel.circuit.planes == 1 {
            let ring = self.ring.each_ref().map(|phase| &phase[0][..self.reached.len()]);
            still.set(
                &self.layout.open,
                #[inline(always)]
                |slot| always_set(ring, slot) & lanes,
            );
            others.set(
                &self.layout.open,
                #[inline(always)]
                |slot| ever_set(ring, slot as u32) & !always_set(ring, slot) & lanes,
            );
        } else {
            let ever_alive = |slot| self.ring.iter().fold(Vector::NONE, |alive, phase| alive | phase.alive(slot));
            still.set(&[], |_| Vector::NONE);
            others.set(&self.layout.open, |slot| ever_alive(slot) & lanes);
        }
    }

    /// Lets go of those of some lanes that are running.
    pub(super) fn release(&mut self, lanes: Vector<WORDS>, exit: impl Fn() -> LaneExit) {
        for lane in (lanes & self.running).lanes() {
            self.exits.soups.push((self.lanes[lane].soup, exit()));
        }
        self.running &= !lanes;
    }

    /// Lets go of lanes with the states that they had `back` generations ago.
    #[inline(always)]
    fn release_from(&mut self, lanes: Vector<WORDS>, back: u64, states: impl Fn(&Self) -> &Planes<WORDS>) {
        if !lanes.any() {
            return;
        }
        self.release(lanes.filter(|lane| self.age(lane) <= back), || LaneExit::Restart);
        let (lanes, [mut alive, mut reached]) = (lanes & self.running, std::mem::take(&mut self.transposes));
        let (states, tiles) = (states(self), &self.layout.tiles);
        alive.set(
            &self.layout.open,
            #[inline(always)]
            |slot| states.alive(slot) & lanes,
        );
        reached.set(self.layout.outside(), |slot| self.reached[slot] & lanes);
        let mut checkpoints = Vec::new();
        for lane in lanes.lanes() {
            let state = |slot| if self.planes() == 1 { 1 } else { self.kernel.circuit.state(states.code(slot, lane)) };
            checkpoints.push(Checkpoint {
                generation: self.age(lane) - back,
                alive: alive.slots_of(lane).iter().map(|&slot| (tiles[slot as usize], state(slot as usize))).collect(),
                reached: reached.slots_of(lane).iter().map(|&slot| tiles[slot as usize]).collect(),
            });
        }
        for (lane, checkpoint) in lanes.lanes().zip(checkpoints) {
            self.exit_tiles += checkpoint.tiles();
            self.exits.soups.push((self.lanes[lane].soup, LaneExit::Checkpoint(checkpoint)));
        }
        self.transposes = [alive, reached];
        self.running &= !lanes;
    }

    /// Lets go of the lanes that are as they were at the last of some marks.
    #[inline(always)]
    fn release_marked(&mut self, which: usize) {
        let marks = &self.marks[which];
        let since = (self.time - 1) % marks.interval + 1;
        if since < marks.first_comparison {
            return;
        }
        let same = self.running & !self.ring[0].difference(&marks.states[0], &self.layout.open);
        let same = same.filter(|lane| self.age(lane) >= since);
        self.release_from(same, since + marks.interval, |engine| &engine.marks[which].states[1]);
    }

    /// A soup within the limit is in its cycle by generation `max_generations`, and goes round it in no more than that.
    fn review_anchors(&mut self) {
        let limit = self.setup.max_generations;
        let anchor = |engine: &Self, lane: usize| engine.lanes[lane].anchor;
        let past =
            self.running.filter(|lane| anchor(self, lane) >= limit && self.age(lane) - anchor(self, lane) >= limit);
        self.release(past, || LaneExit::TooLong);
        let due = self.running.filter(|lane| {
            anchor(self, lane) < limit && self.age(lane) >= (2 * anchor(self, lane)).max(FIRST_ANCHOR).min(limit)
        });
        if due.any() {
            let anchors =
                self.anchors.get_or_insert_with(|| Planes::new(self.kernel.circuit.planes, self.reached.len()));
            anchors.combine(&self.ring[0], &self.layout.open, |anchor, now| anchor & !due | now & due);
            due.lanes().for_each(|lane| self.lanes[lane].anchor = self.age(lane));
            self.anchored |= due;
        }
    }

    /// Lets go of lanes that change too little to be worth the tiles that are stepped for them.
    #[inline(always)]
    fn release_cheap(&mut self, reaches: &Counts<WORDS>) {
        let wandering = self.running & reaches.over(WANDERING_REACH + self.layout.region.len() as u64);
        // A soup that is in its cycle already would have to be restarted, where as a straggler it soon leaves with a checkpoint.
        let is_ending = self.feed.remaining().next().is_none() && !self.setup.common.has_young_stragglers();
        if !is_ending && !wandering.any() {
            return;
        }
        let changes = Counts::of(&self.layout.open, |slot| self.ring[0].difference_at(&self.ring[RING - 1], slot));
        let cost = |lane| CHANGE_COST * changes.get(lane);
        let tile_cost = if self.kernel.circuit.life_like.is_some() { 1 } else { PLANE_COST * self.planes() as u64 };
        if is_ending && self.running.lanes().map(cost).sum::<u64>() < tile_cost * self.layout.stepped() as u64 {
            self.release_from(self.running, 0, |engine| &engine.ring[0]);
        } else {
            self.release_from(wandering.filter(|lane| 8 * cost(lane) < tile_cost * reaches.get(lane)), 0, |engine| {
                &engine.ring[0]
            });
        }
    }
}
