//! Philox4x64-10 (Salmon, Moraes, Dror and Shaw, 2011), which turns a key and a counter into four random words.

use std::ops::BitXor;

#[cfg(target_arch = "x86_64")]
use crate::engine::avx512vl::Avx512Vl;

/// Philox's own constants: the two multipliers of a round, and what each round adds to the key.
const MULTIPLIERS: [u64; 2] = [0xd2e7_470e_e14c_6c93, 0xca5a_8263_9512_1157];
const KEY_STEPS: [u64; 2] = [0x9e37_79b9_7f4a_7c15, 0xbb67_ae85_84ca_a73b];

/// The most counters that [`many_words`] takes.
pub(super) const AT_ONCE: usize = 24;

/// Several counters go through each round together, since one alone would mostly wait for its products. A word may be a vector
/// of words: `splat` makes one, and `multiply` gives the high and low halves of its product.
#[inline(always)]
fn rounds<W: Copy + BitXor<Output = W>>(
    mut key: [u64; 2],
    counters: &mut [[W; 4]],
    splat: impl Fn(u64) -> W,
    multiply: impl Fn(W, u64) -> [W; 2],
) {
    for _ in 0..10 {
        for counter in &mut *counters {
            let (first, second) = (multiply(counter[0], MULTIPLIERS[0]), multiply(counter[2], MULTIPLIERS[1]));
            *counter =
                [second[0] ^ counter[1] ^ splat(key[0]), second[1], first[0] ^ counter[3] ^ splat(key[1]), first[1]];
        }
        key = [key[0].wrapping_add(KEY_STEPS[0]), key[1].wrapping_add(KEY_STEPS[1])];
    }
}

#[inline(always)]
pub(super) fn words(key: [u64; 2], counter: [u64; 4]) -> [u64; 4] {
    let multiply = |word, factor| {
        let product = u128::from(word) * u128::from(factor);
        [(product >> 64) as u64, product as u64]
    };
    let mut counters = [counter];
    rounds(key, &mut counters, |word| word, multiply);
    counters[0]
}

/// For counters that differ only in their first words: the first word that each gives, then the second, and so on.
pub(super) fn many_words(key: [u64; 2], firsts: &[u64], rest: [u64; 3]) -> [[u64; AT_ONCE]; 4] {
    let mut all = [[0; AT_ONCE]; 4];
    #[cfg(target_arch = "x86_64")]
    if let Some(proof) = Avx512Vl::detect() {
        all[0][..firsts.len()].copy_from_slice(firsts);
        proof.vectorize(
            #[inline(always)]
            || eight_to_a_register(proof, key, rest, &mut all),
        );
        return all;
    }
    for (place, &first) in firsts.iter().enumerate() {
        let words = words(key, [first, rest[0], rest[1], rest[2]]);
        all.iter_mut().zip(words).for_each(|(all, word)| all[place] = word);
    }
    all
}

/// `all` starts with the counters' first words.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn eight_to_a_register(proof: Avx512Vl, key: [u64; 2], rest: [u64; 3], all: &mut [[u64; AT_ONCE]; 4]) {
    let splat = |word| proof.bits([word; 8]);
    let mut counters = [[splat(0), splat(rest[0]), splat(rest[1]), splat(rest[2])]; AT_ONCE / 8];
    for (counter, &firsts) in counters.iter_mut().zip(all[0].as_chunks().0) {
        counter[0] = proof.bits(firsts);
    }
    rounds(
        key,
        &mut counters,
        splat,
        #[inline(always)]
        |word, factor| word.times(factor),
    );
    for (word, all) in all.iter_mut().enumerate() {
        for (eight, counter) in all.as_chunks_mut().0.iter_mut().zip(counters) {
            *eight = counter[word].words();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_counters_give_what_each_gives_alone() {
        let firsts: [u64; AT_ONCE] = std::array::from_fn(|place| u64::MAX / 23 * place as u64);
        let all = many_words([7, u64::MAX], &firsts, [1 << 63, 5, 0]);
        for (place, first) in firsts.into_iter().enumerate() {
            assert_eq!(all.map(|words| words[place]), words([7, u64::MAX], [first, 1 << 63, 5, 0]));
        }
    }
}
