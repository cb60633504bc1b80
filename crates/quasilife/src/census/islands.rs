//! The islands of a cycle of two states and four phases, each with a key that is made as it is walked.
//!
//! The walk is breadth first. For each tile the key holds the shape of its corona, which of its neighbours were found from
//! it, and its states. That fixes the island and every tile beside it, up to translation.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Label;
use super::geometry::{Corona, MAX_CORONA};
use crate::engine::lanes::Phases;
use crate::tiling::{Index, Patch};

/// The most tiles of a small island. Nearly all are small.
const SMALL: usize = 6;

/// A tile's note holds its four states, and above them these flags, which are clear between cycles.
const STATES: u8 = 0b1111;
const BESIDE_UNLABELLED: u8 = 1 << 6;
const WAITING: u8 = 1 << 7;

/// A tile's number in a key has, from its lowest bit: its four states, a bit for each neighbour, and its corona's shape.
const FOUND_SHIFT: usize = 4;
const SHAPE_SHIFT: usize = FOUND_SHIFT + MAX_CORONA;
const MAX_SHAPE: u32 = u32::MAX >> SHAPE_SHIFT;

/// The label of each island that has been met, by its key. None is an island that does not run alone.
#[derive(Default)]
pub(super) struct KnownIslands {
    /// Keys of one length are quicker to hash and compare. They are filled up with 0, which is no tile's number.
    small: FxHashMap<[u32; SMALL], Option<Label>>,
    large: FxHashMap<Box<[u32]>, Option<Label>>,
}

impl KnownIslands {
    #[inline]
    pub fn get(&self, key: &[u32]) -> Option<&Option<Label>> {
        if key.len() <= SMALL { self.small.get(&filled_up(key)) } else { self.large.get(key) }
    }

    /// Returns about how many numbers' worth of memory that took.
    pub fn insert(&mut self, key: &[u32], label: Option<Label>) -> usize {
        if key.len() <= SMALL {
            self.small.insert(filled_up(key), label);
        } else {
            self.large.insert(key.into(), label);
        }
        key.len() + SMALL
    }
}

#[inline]
fn filled_up(key: &[u32]) -> [u32; SMALL] {
    std::array::from_fn(|place| key.get(place).copied().unwrap_or(0))
}

/// Working memory, kept from one cycle to the next.
#[derive(Default)]
pub(super) struct Islands {
    /// By tile.
    notes: Vec<u8>,
    /// The tiles that have been walked, island by island.
    tiles: Vec<Index>,
    /// The places of each island's tiles, and its label.
    islands: Vec<(Range<usize>, Option<Label>)>,
    key: Vec<u32>,
    /// The highest shape in the key.
    highest_shape: u32,
}

impl Islands {
    /// Starts on a cycle, every island of which must then be walked and labelled.
    pub fn load(&mut self, patch: &Patch, tiles: &[(Index, Phases)]) {
        self.notes.resize(self.notes.len().max(patch.len()), 0);
        tiles.iter().for_each(|&(tile, phases)| self.notes[tile] = WAITING | phases.bits());
        self.tiles.clear();
        self.islands.clear();
    }

    #[inline]
    pub fn is_waiting(&self, tile: Index) -> bool {
        self.notes[tile] >= WAITING
    }

    /// Finds the island of a waiting tile.
    #[inline]
    pub fn walk(&mut self, first: Index, mut corona: impl FnMut(Index) -> Corona) {
        let (notes, mut next) = (&mut self.notes[..], self.tiles.len());
        self.key.clear();
        self.highest_shape = 0;
        notes[first.0 as usize] &= STATES;
        self.tiles.push(first);
        while let Some(&tile) = self.tiles.get(next) {
            next += 1;
            let Corona { shape, neighbours } = corona(tile);
            // Bit n says whether neighbour n is waiting. That cannot be predicted, so it is gathered with no branch.
            let is_waiting = |tile: &Index| u32::from(notes[tile.0 as usize] >= WAITING);
            let mut found = neighbours.iter().rev().fold(0, |found, tile| 2 * found + is_waiting(tile));
            self.key.push(shape << SHAPE_SHIFT | found << FOUND_SHIFT | u32::from(notes[tile.0 as usize]));
            self.highest_shape = self.highest_shape.max(shape);
            while found != 0 {
                let neighbour = neighbours[found.trailing_zeros() as usize];
                found &= found - 1;
                // On a small torus, a tile can be a neighbour twice.
                if notes[neighbour.0 as usize] >= WAITING {
                    notes[neighbour.0 as usize] &= STATES;
                    self.tiles.push(neighbour);
                }
            }
        }
    }

    /// The key of the last island, unless a shape's number is too large for one.
    #[inline]
    pub fn key(&self) -> Option<&[u32]> {
        (self.highest_shape <= MAX_SHAPE).then_some(&self.key)
    }

    fn with_states(&self, places: Range<usize>) -> impl Iterator<Item = (Index, Phases)> {
        self.tiles[places].iter().map(|&tile| (tile, Phases::from_bits(self.notes[tile])))
    }

    fn last_places(&self) -> Range<usize> {
        self.tiles.len() - self.key.len()..self.tiles.len()
    }

    /// The tiles of the last island, with their states.
    pub fn last(&self) -> impl Iterator<Item = (Index, Phases)> {
        self.with_states(self.last_places())
    }

    /// Labels the last island, or leaves it unlabelled.
    #[inline]
    pub fn label(&mut self, label: Option<Label>) {
        self.islands.push((self.last_places(), label));
    }

    /// Takes the label from each island that shares a neighbour with an unlabelled one, until none does. Says whether any
    /// is unlabelled.
    #[inline]
    pub fn unlabel_those_beside_unlabelled(&mut self, patch: &Patch) -> bool {
        if self.islands.iter().all(|(_, label)| label.is_some()) {
            return false;
        }
        let beside = |places: &Range<usize>| self.tiles[places.clone()].iter().flat_map(|&tile| patch.neighbours(tile));
        let mut fresh: SmallVec<[_; 8]> = self.islands.iter().filter(|(_, label)| label.is_none()).cloned().collect();
        while !fresh.is_empty() {
            for (places, _) in fresh.drain(..) {
                beside(&places).for_each(|&tile| self.notes[tile] |= BESIDE_UNLABELLED);
            }
            for (places, label) in self.islands.iter_mut().filter(|(_, label)| label.is_some()) {
                if beside(places).fold(0, |notes, &tile| notes | self.notes[tile]) & BESIDE_UNLABELLED != 0 {
                    fresh.push((places.clone(), label.take()));
                }
            }
        }
        for (places, _) in self.islands.iter().filter(|(_, label)| label.is_none()) {
            beside(places).for_each(|&tile| self.notes[tile] &= STATES);
        }
        true
    }

    /// The tiles of the unlabelled islands, with their states.
    pub fn unlabelled(&self) -> impl Iterator<Item = (Index, Phases)> {
        let unlabelled = self.islands.iter().filter(|(_, label)| label.is_none());
        unlabelled.flat_map(|(places, _)| self.with_states(places.clone()))
    }

    pub fn labels(&self) -> impl Iterator<Item = Label> {
        self.islands.iter().filter_map(|&(_, label)| label)
    }
}
