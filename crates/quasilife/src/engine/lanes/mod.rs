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
mod epoch;
mod feed;
mod kernel;
mod layout;
mod vector;

use std::ops::Range;

pub(crate) use band::MAX_WIDTH;
use epoch::LaneState;
pub(crate) use vector::LANES;

use crate::rule::LifeLike;
use crate::tiling::{Index, Patch};
use crate::{Interrupt, Result, VectorLevel};

/// The soups to run, and how.
pub(crate) struct LaneSetup {
    pub soups: Range<u64>,
    pub rule: LifeLike,
    pub max_generations: u64,
    pub max_reach: u64,
    pub level: VectorLevel,
}

/// How many generations are kept. The short ring fits the cache better, but is slow to see a period of 4.
#[derive(Clone, Copy, Default)]
pub(crate) enum Ring {
    Two,
    #[default]
    Four,
}

/// Given a group's number, fills a word for each tile of the region, with bit b from soup 64 × group + b.
pub(crate) type Fill<'a> = &'a dyn Fn(u64, &mut [u64]);

/// Soups that have left their lanes.
#[derive(Default)]
pub(crate) struct LaneExits {
    /// With their numbers.
    pub soups: Vec<(u64, LaneExit)>,
    /// The tiles of their cycles, one cycle after another. A list for each soup would slow small soups by a twentieth.
    pub cycles: Vec<(Index, Phases)>,
}

/// How a soup leaves its lane.
pub(crate) enum LaneExit {
    /// It has a period that divides 4. It may be past a limit all the same. `cycle` is a part of [`LaneExits::cycles`].
    Settled { lifetime: u64, reach: u64, cycle: Range<usize> },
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

/// Whether a tile is alive in each of four phases. Bit p is for the generations that are p mod 4.
#[derive(Clone, Copy)]
pub(crate) struct Phases(pub u8);

impl Phases {
    pub const ALWAYS_ALIVE: Phases = Phases(0b1111);

    /// From one bit of a word for each phase.
    #[inline(always)]
    fn from_words(words: [u64; 4], bit: usize) -> Phases {
        let state = |phase: usize| (words[phase] >> bit & 1) as u8;
        Phases(state(0) | state(1) << 1 | state(2) << 2 | state(3) << 3)
    }

    #[inline]
    pub fn state(self, generation: u64) -> u8 {
        self.0 >> (generation % 4) & 1
    }

    /// The least period of a tile that is alive at some time.
    #[inline]
    pub fn period(self) -> u32 {
        let (first_half, second_half) = (self.0 & 0b11, self.0 >> 2);
        // Which it is cannot be predicted, so there is no branch.
        let doublings = u8::from(self.0 != Phases::ALWAYS_ALIVE.0) + u8::from(first_half != second_half);
        1 << doublings
    }
}

/// Some soups on one region, being run.
pub(crate) struct Lanes(StateForRing);

enum StateForRing {
    Two(Box<LaneState<2>>),
    Four(Box<LaneState<4>>),
}

impl Lanes {
    /// The region must have a tile. Its tiles are best given from the middle outwards.
    pub fn new(patch: &mut Patch, region: &[Index], ring: Ring, setup: LaneSetup) -> Lanes {
        Lanes(match ring {
            Ring::Two => StateForRing::Two(Box::new(LaneState::new(patch, region, setup))),
            Ring::Four => StateForRing::Four(Box::new(LaneState::new(patch, region, setup))),
        })
    }

    /// Runs on until many soups have left their lanes, and gives them. Each leaves once, in no set order,
    /// and none is given when all have. The patch must be the same each time, though it may have grown.
    pub fn run(&mut self, patch: &mut Patch, fill: Fill, interrupt: &Interrupt) -> Result<LaneExits> {
        match &mut self.0 {
            StateForRing::Two(state) => state.run(patch, fill, interrupt),
            StateForRing::Four(state) => state.run(patch, fill, interrupt),
        }
    }
}
