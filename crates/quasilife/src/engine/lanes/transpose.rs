//! Lists the tiles of a soup that leaves its lane. The engine keeps a vector for each tile's slot, with a bit for each lane,
//! so the bits are transposed to give the slots of each lane.

use super::vector::{Aligned, Vector, aligned};

/// The bits in a word. Slots are taken so many at a time, as one *block*.
const SIDE: usize = u64::BITS as usize;
/// How many slots `slots_of` writes at a time. A lane seldom has more in one block.
const AT_ONCE: usize = 8;

/// The vectors of some slots, with each word's bits standing for slots and not for lanes.
pub(super) struct Transpose<const WORDS: usize> {
    /// The slots in which any lane is set. Padding after them fills the last block.
    slots: Vec<u32>,
    /// 64 rows, with a vector for each block. In row r, word w says which slots of the block have lane 64w + r set.
    rows: Aligned<[u64; WORDS]>,
    /// The slots that `slots_of` last found, with room for it to write past their end.
    found: Vec<u32>,
}

impl<const WORDS: usize> Default for Transpose<WORDS> {
    fn default() -> Transpose<WORDS> {
        Transpose { slots: Vec::new(), rows: aligned([]), found: Vec::new() }
    }
}

impl<const WORDS: usize> Transpose<WORDS> {
    /// Transposes the vectors of these slots, in place of any earlier ones.
    #[inline(always)]
    pub fn set(&mut self, slots: &[u32], vector: impl Fn(usize) -> Vector<WORDS>) {
        self.slots.resize(slots.len(), 0);
        // Which slots have a lane set cannot be predicted, so they are listed with no branch.
        let (kept, mut count) = (&mut self.slots[..], 0);
        for &slot in slots {
            kept[count] = slot;
            count += usize::from(vector(slot as usize).any());
        }
        let blocks = count.div_ceil(SIDE);
        self.slots.resize(SIDE * blocks, 0);
        self.found.resize(self.found.len().max(count + AT_ONCE), 0);
        self.rows.resize(self.rows.len().max(SIDE * blocks), [0; WORDS]);

        let rows = &mut self.rows[..SIDE * blocks];
        for (place, &slot) in self.slots.iter().enumerate() {
            rows[place % SIDE * blocks + place / SIDE] =
                if place < count { vector(slot as usize).0 } else { [0; WORDS] };
        }
        if blocks > 0 {
            transpose(rows.as_flattened_mut());
        }
    }

    /// The slots in which this lane is set, in the order in which they were given.
    #[inline(always)]
    pub fn slots_of(&mut self, lane: usize) -> &[u32] {
        let (blocks, found, mut end) = (self.slots.as_chunks::<SIDE>().0, &mut self.found[..], 0);
        for (vector, slots) in self.rows[lane % SIDE * blocks.len()..].iter().zip(blocks) {
            let (start, mut word) = (end, vector[lane / SIDE]);
            end += word.count_ones() as usize;
            // How many bits are set cannot be predicted, so several places are filled even if there are none.
            for places in found[start..].as_chunks_mut::<AT_ONCE>().0 {
                for place in places {
                    *place = slots[word.trailing_zeros() as usize % SIDE];
                    word &= word.wrapping_sub(1);
                }
                if word == 0 {
                    break;
                }
            }
        }
        &found[..end]
    }
}

/// Takes 64 rows of words, and transposes the square of bits that each column makes: its upper right quarter changes places with
/// its lower left, and then the same is done within every quarter, and so on.
#[inline(always)]
fn transpose(words: &mut [u64]) {
    let row_length = words.len() / SIDE;
    for half in [32, 16, 8, 4, 2, 1] {
        // `half` set bits and `half` clear ones, over and over.
        let low_halves = u64::MAX / ((1 << half) + 1);
        for rows in words.chunks_exact_mut(2 * half * row_length) {
            let (upper, lower) = rows.split_at_mut(half * row_length);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let differences = (*upper >> half ^ *lower) & low_halves;
                *upper ^= differences << half;
                *lower ^= differences;
            }
        }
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
        fn each_lane_has_the_slots_in_which_it_is_set(
            vectors in prop::collection::vec(prop_oneof![Just([0; 4]), any::<[u64; 4]>()], 0..300),
        ) {
            let (slots, mut transpose) = (Vec::from_iter((0..vectors.len() as u32).rev()), Transpose::default());
            transpose.set(&[0; 200], |_| !Vector::NONE);
            transpose.set(&slots, |slot| Vector(vectors[slot]));
            for lane in 0..256 {
                let expected = slots.iter().copied().filter(|&slot| Vector(vectors[slot as usize]).has(lane));
                prop_assert_eq!(transpose.slots_of(lane), Vec::from_iter(expected));
            }
        }
    }
}
