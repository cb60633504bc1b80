//! The labels of [islands](super::islands), by their keys.

use std::collections::hash_map::Entry;
use std::hash::{Hash, Hasher};

use rustc_hash::FxHashMap;

use super::{Label, MAX_KEY_NUMBERS};

/// The most tiles of a tiny island, and of a small one. The tiny ones are common and few, so their map stays in the cache.
const TINY: usize = 6;
pub(super) const SMALL: usize = 12;

/// Islands are tiny, small or large.
pub(super) const SIZE_CLASSES: usize = 3;

#[inline]
pub(super) fn size_class(tiles: usize) -> usize {
    usize::from(tiles > TINY) + usize::from(tiles > SMALL)
}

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
    #[inline(always)]
    pub fn get(&self, numbers: &[u32], length: usize) -> Option<Option<Label>> {
        if length <= TINY {
            self.tiny.get(&filled_up(numbers, length)).copied()
        } else if length <= SMALL {
            self.small.get(&filled_up(numbers, length)).copied()
        } else {
            self.large.get(&numbers[..length]).copied()
        }
    }

    /// Looks an island up. A new one is labelled by `learn`, and is remembered unless too many are.
    pub fn get_or_learn(
        &mut self,
        numbers: &[u32],
        length: usize,
        learn: impl FnOnce() -> Option<Label>,
    ) -> Option<Label> {
        let has_room = self.numbers <= MAX_KEY_NUMBERS;
        let learn = || {
            self.numbers += length + SMALL;
            learn()
        };
        if length <= TINY {
            label_of(self.tiny.entry(filled_up(numbers, length)), has_room, learn)
        } else if length <= SMALL {
            label_of(self.small.entry(filled_up(numbers, length)), has_room, learn)
        } else {
            label_of(self.large.entry(numbers[..length].into()), has_room, learn)
        }
    }
}

fn label_of<K>(entry: Entry<K, Option<Label>>, has_room: bool, learn: impl FnOnce() -> Option<Label>) -> Option<Label> {
    match entry {
        Entry::Vacant(_) if !has_room => learn(),
        _ => *entry.or_insert_with(learn),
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
    const MASKS: [[u32; SMALL]; 2] = [[u32::MAX; SMALL], [0; SMALL]];
    let (numbers, masks) = (&numbers[..SIZE], &MASKS.as_flattened()[SMALL - length..][..SIZE]);
    ShortKey(std::array::from_fn(|place| numbers[place] & masks[place]))
}
