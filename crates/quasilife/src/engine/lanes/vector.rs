//! One bit for each lane, and the arithmetic that works across many such vectors.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, Not};

use aligned_vec::{AVec, ConstAlign};

use crate::bits::bits;

/// The words in a vector of 256 lanes, which suits every processor.
pub(super) const NARROW: usize = 4;
/// The words in a vector of 512 lanes, which needs AVX-512.
pub(super) const WIDE: usize = 8;

/// A list that starts where a line of the cache does, so that no wide vector lies across two.
pub(super) type Aligned<T> = AVec<T, ConstAlign<64>>;

pub(super) fn aligned<T>(items: impl IntoIterator<Item = T>) -> Aligned<T> {
    AVec::from_iter(64, items)
}

/// Lane n is bit n mod 64 of word n div 64.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, align(32))]
pub(super) struct Vector<const WORDS: usize>(pub [u64; WORDS]);

impl<const WORDS: usize> Vector<WORDS> {
    pub const NONE: Vector<WORDS> = Vector([0; WORDS]);

    #[inline(always)]
    fn zip(self, other: Vector<WORDS>, combine: impl Fn(u64, u64) -> u64) -> Vector<WORDS> {
        let mut words = self.0;
        for (word, other) in words.iter_mut().zip(other.0) {
            *word = combine(*word, other);
        }
        Vector(words)
    }

    #[inline(always)]
    pub fn any(self) -> bool {
        self.0.into_iter().fold(0, u64::bitor) != 0
    }

    #[inline(always)]
    pub fn has(self, lane: usize) -> bool {
        self.0[lane / 64] >> (lane % 64) & 1 == 1
    }

    pub fn insert(&mut self, lane: usize) {
        self.0[lane / 64] |= 1 << (lane % 64);
    }

    /// The lanes that are set, in order.
    pub fn lanes(self) -> impl Iterator<Item = usize> {
        (0..WORDS).flat_map(move |word| bits(self.0[word]).map(move |bit| 64 * word + bit))
    }

    /// The lanes that are set and pass a test.
    pub fn filter(self, mut wanted: impl FnMut(usize) -> bool) -> Vector<WORDS> {
        let mut kept = Vector::NONE;
        self.lanes().filter(|&lane| wanted(lane)).for_each(|lane| kept.insert(lane));
        kept
    }
}

macro_rules! operator {
    ($name:ident $method:ident $(, $assign:ident $assign_method:ident)?) => {
        impl<const WORDS: usize> $name for Vector<WORDS> {
            type Output = Vector<WORDS>;

            #[inline(always)]
            fn $method(self, other: Vector<WORDS>) -> Vector<WORDS> {
                self.zip(other, u64::$method)
            }
        }
        $(impl<const WORDS: usize> $assign for Vector<WORDS> {
            #[inline(always)]
            fn $assign_method(&mut self, other: Vector<WORDS>) {
                *self = self.$method(other);
            }
        })?
    };
}
operator!(BitAnd bitand, BitAndAssign bitand_assign);
operator!(BitOr bitor, BitOrAssign bitor_assign);
operator!(BitXor bitxor);

impl<const WORDS: usize> Not for Vector<WORDS> {
    type Output = Vector<WORDS>;

    #[inline(always)]
    fn not(self) -> Vector<WORDS> {
        self ^ Vector([u64::MAX; WORDS])
    }
}

/// A count for each lane, as one vector for each binary digit.
pub(super) struct Counts<const WORDS: usize>([Vector<WORDS>; 32]);

impl<const WORDS: usize> Counts<WORDS> {
    /// How many of some slots have each lane set in their vector.
    #[inline(always)]
    pub fn of(slots: &[u32], vector: impl Fn(usize) -> Vector<WORDS>) -> Counts<WORDS> {
        let mut total = [Vector::NONE; 32];
        // Fifteen fit four digits, which stay in registers.
        for few in slots.chunks(15) {
            let mut digits = [Vector::NONE; 4];
            for &slot in few {
                let mut carry = vector(slot as usize);
                for digit in &mut digits {
                    (*digit, carry) = (*digit ^ carry, *digit & carry);
                }
            }
            let mut carry = Vector::NONE;
            for (place, digit) in total.iter_mut().enumerate() {
                let added = digits.get(place).copied().unwrap_or(Vector::NONE);
                (*digit, carry) = (*digit ^ added ^ carry, *digit & added | carry & (*digit ^ added));
                if place >= 3 && !carry.any() {
                    break;
                }
            }
        }
        Counts(total)
    }

    pub fn get(&self, lane: usize) -> u64 {
        self.0.iter().rev().fold(0, |count, digit| 2 * count + u64::from(digit.has(lane)))
    }

    /// The lanes whose counts are over a limit.
    pub fn over(&self, limit: u64) -> Vector<WORDS> {
        let limit = limit.min(u32::MAX.into());
        let compare = |over, (place, &digit)| if limit >> place & 1 == 1 { over & digit } else { over | digit };
        self.0.iter().enumerate().fold(Vector::NONE, compare)
    }
}

/// Deals a run of bits from each word into chosen lanes of that word, in order.
///
/// The bits move up by 32 places or not, then by 16, and so on. Their distances never decrease along the run, so no two
/// ever meet. (One instruction does this on x86, but for one word only, and on some processors very slowly.)
pub(super) struct Deal<const WORDS: usize> {
    skipped: Vector<WORDS>,
    /// For each power of two, where the bits that move by it land.
    landings: [Vector<WORDS>; 6],
    lanes: Vector<WORDS>,
}

impl<const WORDS: usize> Deal<WORDS> {
    /// The run in each word starts at the bit that `skipped` gives, which is below 64.
    pub fn new(skipped: [u64; WORDS], lanes: Vector<WORDS>) -> Deal<WORDS> {
        let mut landings = [Vector::NONE; 6];
        for word in 0..WORDS {
            for (from, to) in bits(lanes.0[word]).enumerate() {
                for (power, landing) in landings.iter_mut().enumerate() {
                    let moved = (to - from) >> power;
                    landing.0[word] |= (moved as u64 & 1) << (from + (moved << power));
                }
            }
        }
        Deal { skipped: Vector(skipped), landings, lanes }
    }

    #[inline(always)]
    pub fn apply(&self, source: Vector<WORDS>) -> Vector<WORDS> {
        let mut dealt = source.zip(self.skipped, |word, skipped| word >> (skipped % 64));
        for (power, &landing) in self.landings.iter().enumerate().rev() {
            dealt = dealt & !landing | dealt.zip(landing, |word, landing| word << (1 << power) & landing);
        }
        dealt & self.lanes
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn dealing_puts_each_bit_in_its_lane(source: [u64; 4], lanes: [u64; 4], skipped in [0..64u64, 0..64, 0..9, 0..1]) {
            let dealt = Deal::new(skipped, Vector(lanes)).apply(Vector(source));
            for word in 0..NARROW {
                let run = source[word] >> skipped[word];
                let expected: u64 = bits(lanes[word]).enumerate().map(|(from, to)| (run >> from & 1) << to).sum();
                prop_assert_eq!(dealt.0[word], expected);
            }
        }

        #[test]
        fn counts_are_those_of_each_lane(vectors: Vec<[u64; 4]>, limit in 0..60u64) {
            let slots: Vec<_> = (0..vectors.len() as u32).collect();
            let counts = Counts::of(&slots, |slot| Vector(vectors[slot]));
            for lane in 0..64 * NARROW {
                let expected = vectors.iter().filter(|&&vector| Vector(vector).has(lane)).count() as u64;
                prop_assert_eq!((counts.get(lane), counts.over(limit).has(lane)), (expected, expected > limit));
            }
        }
    }
}
