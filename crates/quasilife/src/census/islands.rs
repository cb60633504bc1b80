//! The islands of a cycle of two states and four phases, each with a key that is made as it is walked.
//!
//! The walk is breadth first. For each tile the key holds the shape of its corona, which of its neighbours were found from
//! it, and its states. That fixes the island and every tile beside it, up to translation and rotation. Where tiles have
//! few neighbours, islands are larger and far more varied. There tiles are tried as starts in the order of their coronas' shapes,
//! so that an island has few different keys.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::geometry::{MAX_CORONA, NARROW_CORONA, PatchGeometry};
use super::{Label, MAX_KEY_NUMBERS};
use crate::Rule;
use crate::engine::lanes::Phases;
use crate::object::Cycle;
use crate::tiling::{Index, Patch};

/// The most tiles of a tiny island, and of a small one. The tiny ones are common and few, so their map stays in the cache.
const TINY: usize = 6;
const SMALL: usize = 12;

/// Starts are sorted by their coronas' shapes modulo this.
const START_CLASSES: usize = 32;

/// A tile's note holds its four states, and above them these flags, which are clear between cycles.
const STATES: u8 = 0b1111;
const BESIDE_UNLABELLED: u8 = 1 << 6;
const WAITING: u8 = 1 << 7;

/// A tile's number in a key has, from its lowest bit: its four states, a bit for each neighbour, and its corona's shape.
const FOUND_SHIFT: usize = 4;
const SHAPE_SHIFT: usize = FOUND_SHIFT + MAX_CORONA;
/// It stands for every higher shape too, so a key that holds it is never kept.
const TOO_HIGH: u32 = u32::MAX >> SHAPE_SHIFT;

/// The label of each island that has been met, by its key. None is an island that does not run alone.
#[derive(Default)]
pub(super) struct KnownIslands {
    tiny: FxHashMap<ShortKey<TINY>, Option<Label>>,
    small: FxHashMap<ShortKey<SMALL>, Option<Label>>,
    large: FxHashMap<Box<[u32]>, Option<Label>>,
    /// About how many numbers' worth of memory they take.
    pub numbers: usize,
}

impl KnownIslands {
    /// The key is the first `length` of `numbers`, which must be at least `SMALL` long.
    #[inline]
    fn get(&self, numbers: &[u32], length: usize) -> Option<Option<Label>> {
        if length <= TINY {
            self.tiny.get(&filled_up(numbers, length)).copied()
        } else if length <= SMALL {
            self.small.get(&filled_up(numbers, length)).copied()
        } else {
            self.large.get(&numbers[..length]).copied()
        }
    }

    #[cold]
    fn insert(&mut self, numbers: &[u32], length: usize, label: Option<Label>) {
        let key = &numbers[..length];
        if self.numbers > MAX_KEY_NUMBERS || key.iter().any(|number| number >> SHAPE_SHIFT == TOO_HIGH) {
            return;
        }
        if length <= TINY {
            self.tiny.insert(filled_up(numbers, length), label);
        } else if length <= SMALL {
            self.small.insert(filled_up(numbers, length), label);
        } else {
            self.large.insert(key.into(), label);
        }
        self.numbers += key.len() + SMALL;
    }
}

/// A key that is filled up with 0, which is no tile's number, to an even `SIZE`. It is hashed and compared with no loop or call.
struct ShortKey<const SIZE: usize>([u32; SIZE]);

impl<const SIZE: usize> Hash for ShortKey<SIZE> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        for &[low, high] in self.0.as_chunks().0 {
            hasher.write_u64(u64::from(high) << u32::BITS | u64::from(low));
        }
    }
}

impl<const SIZE: usize> PartialEq for ShortKey<SIZE> {
    fn eq(&self, other: &ShortKey<SIZE>) -> bool {
        (0..SIZE).fold(0, |differences, place| differences | self.0[place] ^ other.0[place]) == 0
    }
}

impl<const SIZE: usize> Eq for ShortKey<SIZE> {}

#[inline]
fn filled_up<const SIZE: usize>(numbers: &[u32], length: usize) -> ShortKey<SIZE> {
    let numbers = &numbers[..SIZE];
    ShortKey(std::array::from_fn(|place| numbers[place] * u32::from(place < length)))
}

/// Working memory for the tiles round an island: by tile, its live neighbours in each phase. All are 0 between calls.
#[derive(Default)]
pub(super) struct DeadNeighbours(Vec<[u8; 4]>);

impl DeadNeighbours {
    /// Whether an island by itself would bring no other tile alive. The rule must not count dead neighbours.
    pub fn stay_dead(&mut self, patch: &Patch, rule: &Rule, island: &[(Index, Phases)]) -> bool {
        let counts = &mut self.0;
        counts.resize(counts.len().max(patch.len()), [0; 4]);
        for &(tile, phases) in island {
            for &neighbour in patch.neighbours(tile) {
                counts[neighbour] = std::array::from_fn(|phase| counts[neighbour][phase] + phases.states()[phase]);
            }
        }
        island.iter().for_each(|&(tile, _)| counts[tile] = [0; 4]);
        // Bit n says whether some tile outside the island has n live neighbours in some phase.
        let mut met = 0u16;
        for &neighbour in island.iter().flat_map(|&(tile, _)| patch.neighbours(tile)) {
            std::mem::take(&mut counts[neighbour]).into_iter().for_each(|count| met |= 1 << count);
        }
        let stays_dead = |count: u64| rule.next(0, count * rule.weight(1), MAX_CORONA) == 0;
        (0..=MAX_CORONA as u64).all(|count| met >> count & 1 == 0 || stays_dead(count))
    }
}

/// Working memory, kept from one cycle to the next.
#[derive(Default)]
pub(super) struct Islands {
    /// By tile.
    notes: Vec<u8>,
    /// The tiles, in the order in which they are tried as starts.
    starts: Vec<Index>,
    /// The tiles that have been walked, island by island.
    tiles: Vec<Index>,
    /// The places of each island's tiles, and its label.
    islands: Vec<(Range<usize>, Option<Label>)>,
    /// For each of those tiles, its number in its island's key.
    numbers: Vec<u32>,
}

impl Islands {
    /// Finds the islands of a cycle, whose coronas have been learnt. None has a label yet.
    pub fn find(&mut self, patch: &Patch, geometry: &PatchGeometry, tiles: &[(Index, Phases)]) {
        self.notes.resize(self.notes.len().max(patch.len()), 0);
        // A spare place lets a tile be listed with no branch, and spare numbers let every key be read at one length.
        self.tiles.resize(tiles.len() + 1, Index(0));
        self.numbers.resize(tiles.len() + SMALL, 0);
        self.islands.clear();
        tiles.iter().for_each(|&(tile, phases)| self.notes[tile] = WAITING | phases.bits());
        self.starts.resize(tiles.len(), Index(0));
        if geometry.corona_width == NARROW_CORONA {
            self.sort_starts(geometry, tiles);
            self.walk::<NARROW_CORONA>(geometry);
        } else {
            self.starts.iter_mut().zip(tiles).for_each(|(start, &(tile, _))| *start = tile);
            self.walk::<MAX_CORONA>(geometry);
        }
    }

    /// A counting sort.
    fn sort_starts(&mut self, geometry: &PatchGeometry, tiles: &[(Index, Phases)]) {
        let mut ends = [0u32; START_CLASSES];
        let class = |tile: Index| geometry.corona_shape(tile) as usize % START_CLASSES;
        tiles.iter().for_each(|&(tile, _)| ends[class(tile)] += 1);
        (1..START_CLASSES).for_each(|class| ends[class] += ends[class - 1]);
        for &(tile, _) in tiles {
            let end = &mut ends[class(tile)];
            *end -= 1;
            self.starts[*end as usize] = tile;
        }
    }

    /// `WIDTH` is that of the coronas.
    fn walk<const WIDTH: usize>(&mut self, geometry: &PatchGeometry) {
        let (notes, listed, numbers) = (&mut self.notes[..], &mut self.tiles[..], &mut self.numbers[..]);
        let (coronas, mut end) = (geometry.coronas::<WIDTH>(), 0);
        for &first in &self.starts {
            if notes[first.0 as usize] < WAITING {
                continue;
            }
            notes[first.0 as usize] &= STATES;
            let (start, mut next) = (end, end);
            listed[end] = first;
            end += 1;
            while next < end {
                let (tile, neighbours) = (listed[next], &coronas[listed[next].0 as usize]);
                // Bit n says whether neighbour n is waiting. That cannot be predicted, so it is gathered with no branch.
                let is_waiting = |tile: &Index| u32::from(notes[tile.0 as usize] >= WAITING);
                let mut found = neighbours.iter().rev().fold(0, |found, tile| 2 * found + is_waiting(tile));
                let states = u32::from(notes[tile.0 as usize]);
                numbers[next] =
                    geometry.corona_shape(tile).min(TOO_HIGH) << SHAPE_SHIFT | found << FOUND_SHIFT | states;
                next += 1;
                while found != 0 {
                    let neighbour = neighbours[found.trailing_zeros() as usize];
                    found &= found - 1;
                    listed[end] = neighbour;
                    // On a small torus, a tile can be a neighbour twice.
                    end += usize::from(notes[neighbour.0 as usize] >= WAITING);
                    notes[neighbour.0 as usize] &= STATES;
                }
            }
            self.islands.push((start..end, None));
        }
    }

    /// Labels each island: as it is known, or else by `learn`. That is given its tiles.
    #[inline]
    pub fn label(&mut self, known: &mut KnownIslands, mut learn: impl FnMut(&[(Index, Phases)]) -> Option<Label>) {
        for (places, label) in &mut self.islands {
            let numbers = &self.numbers[places.start..];
            *label = known.get(numbers, places.len()).unwrap_or_else(|| {
                let label = learn(&Vec::from_iter(with_states(&self.notes, &self.tiles[places.clone()])));
                known.insert(numbers, places.len(), label);
                label
            });
        }
    }

    /// Takes the label from each island that shares a neighbour with an unlabelled one, until none does.
    #[inline]
    pub fn unlabel_those_beside_unlabelled(&mut self, patch: &Patch) {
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
    }

    #[inline]
    pub fn count_unlabelled(&self) -> usize {
        self.islands.iter().filter(|(_, label)| label.is_none()).count()
    }

    /// The tiles of the unlabelled islands, with their states.
    pub fn unlabelled(&self) -> impl Iterator<Item = (Index, Phases)> {
        let unlabelled = self.islands.iter().filter(|(_, label)| label.is_none());
        unlabelled.flat_map(|(places, _)| with_states(&self.notes, &self.tiles[places.clone()]))
    }

    /// Leaves in the cycle that was walked only the tiles of the unlabelled islands.
    pub fn drop_labelled_from(&mut self, cycle: &mut Cycle) {
        let unlabelled = self.islands.iter().filter(|(_, label)| label.is_none());
        let tiles = unlabelled.flat_map(|(places, _)| &self.tiles[places.clone()]);
        tiles.clone().for_each(|&tile| self.notes[tile] |= WAITING);
        cycle.retain(|tile| self.notes[tile] >= WAITING);
        tiles.for_each(|&tile| self.notes[tile] &= STATES);
    }

    pub fn labels(&self) -> impl Iterator<Item = Label> {
        self.islands.iter().filter_map(|&(_, label)| label)
    }
}

fn with_states(notes: &[u8], tiles: &[Index]) -> impl Iterator<Item = (Index, Phases)> {
    tiles.iter().map(|&tile| (tile, Phases::from_bits(notes[tile.0 as usize])))
}
