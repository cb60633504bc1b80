//! Lanes that each run a small seed under a rule of their own, for a scan.
//!
//! A rule's entries are vectors, as tiles are. The seeds share a disc of tiles, in rings from the middle, and only the rings
//! that something has come near are stepped. No lane is refilled: most seeds die or explode at about the same age.

use std::ops::Range;

use fearless_simd::dispatch;
use rustc_hash::FxHashMap;

use super::adders::{Adders, TwoInputs};
use super::vector::{Counts, NARROW, Vector};
use crate::VectorLevel;
use crate::bits::bits;
use crate::rule::LifeLike;
use crate::rule::circuit::DIGITS;
use crate::tiling::{Index, Patch};

/// A bit for each lane.
type LaneSet = Vector<NARROW>;

/// Some tiles and the rings round them. A tile's *slot* is its place here, and those in the middle keep their order.
pub(crate) struct Disc {
    /// For each slot, those of its neighbours that are in the disc.
    neighbours: Vec<Vec<u32>>,
    /// The middle comes first. The last is the rim.
    rings: Vec<Range<usize>>,
    /// Every slot, in order.
    slots: Vec<u32>,
}

impl Disc {
    /// It has no more rings than pass a test, tile by tile, and no more once it has `most_tiles`.
    pub fn new(
        patch: &mut Patch,
        middle: &[Index],
        most_tiles: usize,
        mut may_hold: impl FnMut(&mut Patch, Index) -> bool,
    ) -> Disc {
        let mut slots: FxHashMap<Index, u32> = middle.iter().copied().zip(0..).collect();
        let (mut tiles, mut rings) = (middle.to_vec(), Vec::from_iter(Some(0..middle.len())));
        loop {
            let mut next = Vec::new();
            for &tile in &tiles[rings[rings.len() - 1].clone()] {
                patch.complete(tile);
                next.extend(patch.neighbours(tile).iter().filter(|other| !slots.contains_key(other)));
            }
            next.sort_unstable();
            next.dedup();
            if next.is_empty() || tiles.len() >= most_tiles || !next.iter().all(|&tile| may_hold(patch, tile)) {
                break;
            }
            slots.extend(next.iter().copied().zip(tiles.len() as u32..));
            rings.push(tiles.len()..tiles.len() + next.len());
            tiles.extend(next);
        }
        let within =
            |&tile: &Index| patch.neighbours(tile).iter().filter_map(|other| slots.get(other).copied()).collect();
        Disc { neighbours: tiles.iter().map(within).collect(), rings, slots: (0..tiles.len() as u32).collect() }
    }

    pub fn len(&self) -> usize {
        self.neighbours.len()
    }
}

/// A rule, and the slots that start alive with their states.
pub(crate) type LaneSeed<'a> = (LifeLike, &'a [(usize, u8)]);

/// When lanes are stopped.
#[derive(Clone, Copy)]
pub(crate) struct SeedLimits {
    /// Of every rule. With more than two, they are Generations rules.
    pub states: usize,
    pub max_population: u64,
    /// One state that later ones are compared with is that of this generation. The others are those of the powers of two
    /// before it.
    pub last_anchor: u64,
    pub generations: u64,
    /// It stops when fewer lanes than this are running.
    pub fewest_lanes: usize,
}

/// How a seed's run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SeedExit {
    /// At this generation it was as it had been a least period before.
    Repeats { generation: u64, period: u64 },
    /// At this generation its population was over the limit for the first time.
    Large { generation: u64 },
    /// It touched the rim, or was left with too few others.
    GivenUp,
    /// It did none of those in the generations that it had.
    Running,
}

/// Runs some seeds, at most a vector's worth.
pub(crate) fn run_seeds(disc: &Disc, seeds: &[LaneSeed], limits: SeedLimits, level: VectorLevel) -> EndedSeeds {
    let mut lanes = SeedLanes::new(disc, seeds, limits.states);
    dispatch!(level.level, simd => lanes.run(TwoInputs(simd), limits));
    EndedSeeds { exits: lanes.exits, populations: lanes.populations }
}

/// What came of some seeds.
pub(crate) struct EndedSeeds {
    pub exits: Vec<SeedExit>,
    populations: Vec<Counts<NARROW>>,
}

impl EndedSeeds {
    /// A seed's population in each generation from 1. After its exit they mean nothing.
    pub fn populations(&self, lane: usize) -> impl Iterator<Item = u64> {
        self.populations.iter().map(move |counts| counts.get(lane))
    }
}

/// One generation of every lane.
#[derive(Clone)]
struct SeedStates {
    /// For each slot, the lanes in which it is in state 1.
    alive: Vec<LaneSet>,
    /// For each slot, the binary digits of its state less 1, lowest first, or 0 if it is dead.
    ages: Vec<LaneSet>,
}

struct SeedLanes<'a> {
    disc: &'a Disc,
    /// For each count, the lanes whose rules have it.
    births: [LaneSet; 1 << DIGITS],
    survivals: [LaneSet; 1 << DIGITS],
    /// The age of the last state, and how many digits an age has.
    last_age: usize,
    age_digits: usize,
    now: SeedStates,
    next_alive: Vec<LaneSet>,
    /// For each slot, the lanes in which it is not dead.
    occupied: Vec<LaneSet>,
    /// How many rings have had a tile that is not dead.
    rings_reached: usize,
    running: LaneSet,
    exits: Vec<SeedExit>,
    /// For each generation from 1.
    populations: Vec<Counts<NARROW>>,
}

impl<'a> SeedLanes<'a> {
    fn new(disc: &'a Disc, seeds: &[LaneSeed], states: usize) -> SeedLanes<'a> {
        let last_age = states - 2;
        let age_digits = (usize::BITS - last_age.leading_zeros()) as usize;
        let blank = |count: usize| vec![LaneSet::NONE; count * disc.len()];
        let mut lanes = SeedLanes {
            disc,
            births: [LaneSet::NONE; 1 << DIGITS],
            survivals: [LaneSet::NONE; 1 << DIGITS],
            last_age,
            age_digits,
            now: SeedStates { alive: blank(1), ages: blank(age_digits) },
            next_alive: blank(1),
            occupied: blank(1),
            rings_reached: 1,
            running: LaneSet::NONE,
            exits: vec![SeedExit::Running; seeds.len()],
            populations: Vec::new(),
        };
        for (lane, &(rule, tiles)) in seeds.iter().enumerate() {
            lanes.running.insert(lane);
            for (entries, counts) in [(&mut lanes.births, rule.birth), (&mut lanes.survivals, rule.survival)] {
                bits(counts).take_while(|&count| count < 1 << DIGITS).for_each(|count| entries[count].insert(lane));
            }
            for &(slot, state) in tiles {
                if state == 1 {
                    lanes.now.alive[slot].insert(lane);
                }
                for digit in bits(u64::from(state) - 1) {
                    lanes.now.ages[slot * age_digits + digit].insert(lane);
                }
            }
        }
        lanes
    }

    #[inline(always)]
    fn run(&mut self, adders: impl Adders, limits: SeedLimits) {
        let (mut anchor, mut anchored_at) = (self.now.clone(), 0);
        for generation in 1..=limits.generations {
            let running = self.running.lanes().count();
            if running < limits.fewest_lanes || self.rings_reached == self.disc.rings.len() {
                return self.stop(self.running, SeedExit::GivenUp);
            }
            let slots = self.step(adders);
            let period = generation - anchored_at;
            self.stop(!self.differences(&anchor, slots), SeedExit::Repeats { generation, period });
            let populations = Counts::of(&self.disc.slots[..slots], |slot| self.occupied[slot]);
            self.stop(!populations.over(0), SeedExit::Repeats { generation: generation + 1, period: 1 });
            self.stop(populations.over(limits.max_population), SeedExit::Large { generation });
            self.populations.push(populations);

            let outermost = self.disc.rings[self.rings_reached].clone();
            let arrivals = self.occupied[outermost].iter().fold(LaneSet::NONE, |lanes, &more| lanes | more);
            if self.rings_reached + 1 == self.disc.rings.len() {
                self.stop(arrivals, SeedExit::GivenUp);
            } else if (arrivals & self.running).any() {
                self.rings_reached += 1;
            }
            if generation == limits.last_anchor || (generation.is_power_of_two() && generation < limits.last_anchor) {
                anchor.alive[..slots].copy_from_slice(&self.now.alive[..slots]);
                anchor.ages[..slots * self.age_digits].copy_from_slice(&self.now.ages[..slots * self.age_digits]);
                anchored_at = generation;
            }
        }
    }

    fn stop(&mut self, lanes: LaneSet, exit: SeedExit) {
        (lanes & self.running).lanes().for_each(|lane| self.exits[lane] = exit);
        self.running &= !lanes;
    }

    /// Steps the rings that have been reached and the next, and gives how many slots they have. Lanes that have stopped are
    /// left to fill with nonsense.
    #[inline(always)]
    fn step(&mut self, adders: impl Adders) -> usize {
        let slots = self.disc.rings[self.rings_reached].end;
        for (slot, neighbours) in self.disc.neighbours[..slots].iter().enumerate() {
            let alive = self.now.alive[slot];
            let lives = self.lives(adders, alive, neighbours);
            let ages = &mut self.now.ages[slot * self.age_digits..][..self.age_digits];
            let (mut dying, mut is_last) = (LaneSet::NONE, !LaneSet::NONE);
            for (digit, &bits) in ages.iter().enumerate() {
                dying |= bits;
                is_last &= if self.last_age >> digit & 1 == 1 { bits } else { !bits };
            }
            let (mut carry, mut occupied) = (dying | alive & !lives, lives & !dying);
            self.next_alive[slot] = occupied;
            for bits in ages {
                (*bits, carry) = ((*bits ^ carry) & !(is_last & dying), *bits & carry);
                occupied |= *bits;
            }
            self.occupied[slot] = occupied;
        }
        std::mem::swap(&mut self.now.alive, &mut self.next_alive);
        slots
    }

    /// The lanes in which a tile has a count of live neighbours for birth, or if it is alive, for survival.
    #[inline(always)]
    fn lives<A: Adders>(&self, adders: A, alive: LaneSet, neighbours: &[u32]) -> LaneSet {
        let (alive, none) = (adders.load(&alive), adders.load(&LaneSet::NONE));
        let sum = match neighbours.len() {
            0 => [none; DIGITS],
            count => adders.digits(
                count,
                #[inline(always)]
                |place| adders.load(&self.now.alive[neighbours[place] as usize]),
            ),
        };
        // The two low digits choose within each four entries, and the others choose the four.
        let mut lives = none;
        for four in 0..=neighbours.len() / 4 {
            let [a, b, c, d] = std::array::from_fn(
                #[inline(always)]
                |place| {
                    let count = 4 * four + place;
                    adders.choose(alive, adders.load(&self.survivals[count]), adders.load(&self.births[count]))
                },
            );
            let mut entry = adders.choose(sum[1], adders.choose(sum[0], d, c), adders.choose(sum[0], b, a));
            for (place, &digit) in sum[2..].iter().enumerate() {
                entry = entry & if four >> place & 1 == 1 { digit } else { !digit };
            }
            lives = lives | entry;
        }
        adders.store(lives)
    }

    /// The lanes in which any of the first so many slots differs from how it was.
    #[inline(always)]
    fn differences(&self, earlier: &SeedStates, slots: usize) -> LaneSet {
        let mut lanes = LaneSet::NONE;
        for (now, then, count) in
            [(&self.now.alive, &earlier.alive, slots), (&self.now.ages, &earlier.ages, slots * self.age_digits)]
        {
            for (&now, &then) in now[..count].iter().zip(then) {
                lanes |= now ^ then;
            }
        }
        lanes
    }
}
