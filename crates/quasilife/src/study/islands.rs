//! The islands of a cycle of four phases, each with a key that is made as it is walked.
//!
//! The walk is breadth first. For each tile the key holds the shape of its corona, which of its neighbours were found from
//! it, and its states. That fixes the island and every tile beside it, up to translation.

use std::ops::Range;

use smallvec::SmallVec;

use super::survey::Corona;
use crate::engine::lanes::MAX_WIDTH;
use crate::tiling::{Index, Patch};

pub(super) type Key = SmallVec<[u32; 6]>;

/// A tile's note holds its four states, and above them these flags, which are clear between cycles.
const STATES: u8 = 0b1111;
const BESIDE_UNLABELLED: u8 = 1 << 6;
const WAITING: u8 = 1 << 7;

/// Working memory, kept from one cycle to the next.
#[derive(Default)]
pub(super) struct Islands {
    /// By tile.
    notes: Vec<u8>,
    /// The tiles that have been walked, island by island.
    tiles: Vec<Index>,
    /// The places of each island's tiles, and its label.
    islands: Vec<(Range<usize>, Option<u32>)>,
    key: Vec<u32>,
    /// The highest shape in the key.
    last_shape: u32,
}

impl Islands {
    /// Starts on a cycle, every island of which must then be walked and labelled.
    pub fn load(&mut self, patch: &Patch, tiles: &[(Index, u8)]) {
        self.notes.resize(self.notes.len().max(patch.len()), 0);
        tiles.iter().for_each(|&(tile, states)| self.notes[tile] = WAITING | states);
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
        self.last_shape = 0;
        notes[first.0 as usize] &= STATES;
        self.tiles.push(first);
        while let Some(&tile) = self.tiles.get(next) {
            next += 1;
            let Corona { shape, neighbours } = corona(tile);
            let is_waiting = |tile: &Index| u32::from(notes[tile.0 as usize] / WAITING);
            let mut found = neighbours.iter().rev().fold(0, |found, tile| 2 * found + is_waiting(tile));
            self.key.push((shape << MAX_WIDTH | found) << 4 | u32::from(notes[tile.0 as usize]));
            self.last_shape = self.last_shape.max(shape);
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
        (self.last_shape >> (28 - MAX_WIDTH) == 0).then_some(&self.key)
    }

    fn with_states(&self, places: Range<usize>) -> impl Iterator<Item = (Index, u8)> {
        self.tiles[places].iter().map(|&tile| (tile, self.notes[tile]))
    }

    fn last_places(&self) -> Range<usize> {
        self.tiles.len() - self.key.len()..self.tiles.len()
    }

    /// The tiles of the last island, with their states.
    pub fn last(&self) -> impl Iterator<Item = (Index, u8)> {
        self.with_states(self.last_places())
    }

    /// Labels the last island, or leaves it unlabelled.
    #[inline]
    pub fn label(&mut self, label: Option<u32>) {
        self.islands.push((self.last_places(), label));
    }

    /// Takes the label from each island that shares a neighbour with an unlabelled one, until none does. Says whether any
    /// is unlabelled.
    #[inline]
    pub fn entangle(&mut self, patch: &Patch) -> bool {
        if self.islands.iter().all(|(_, label)| label.is_some()) {
            return false;
        }
        let beside = |places: &Range<usize>| self.tiles[places.clone()].iter().flat_map(|&tile| patch.neighbours(tile));
        let mut fresh: SmallVec<[_; 8]> = self.islands.iter().filter(|(_, label)| label.is_none()).cloned().collect();
        while !fresh.is_empty() {
            fresh
                .drain(..)
                .for_each(|(places, _)| beside(&places).for_each(|&tile| self.notes[tile] |= BESIDE_UNLABELLED));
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
    pub fn unlabelled(&self) -> impl Iterator<Item = (Index, u8)> {
        let unlabelled = self.islands.iter().filter(|(_, label)| label.is_none());
        unlabelled.flat_map(|(places, _)| self.with_states(places.clone()))
    }

    pub fn labels(&self) -> impl Iterator<Item = u32> {
        self.islands.iter().filter_map(|&(_, label)| label)
    }
}
