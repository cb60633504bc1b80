//! Where a soup's site and tiles come from. Soup ids depend on every detail here, so none may change.
//!
//! The generator is Philox4x64-10 (Salmon, Moraes, Dror and Shaw, 2011), which turns a key and a counter into four words.
//! Its key is the seed and the first eight bytes of the tiling's name.

use std::ops::Range;

use super::Density;
use crate::decimal::Decimal;
use crate::{Site, Tiling};

/// Philox's own constants: the two multipliers of a round, and what each round adds to the key.
const MULTIPLIERS: [u128; 2] = [0xd2e7_470e_e14c_6c93, 0xca5a_8263_9512_1157];
const KEY_STEPS: [u64; 2] = [0x9e37_79b9_7f4a_7c15, 0xbb67_ae85_84ca_a73b];
/// The last word of a counter says what the bits are for.
const TILES: u64 = 0;
const SITES: u64 = 1;
/// For state 1. The other states follow.
const STATES: u64 = 2;

/// Sites lie within this many millionths of an edge of the origin, in x and in y.
const SPREAD: u64 = 1_000_000_000_000;

/// There are 32 blocks of each of these sizes, and then blocks of `LAST_SIZE` for ever.
const USUAL_SIZES: &[u64] = &[256, 1024, 4096];
/// The same for a setting that asks for more sites. It has a block of each size for each of them.
const SPREAD_SIZES: &[u64] = &[1, 1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192];
const LAST_SIZE: u64 = 16_384;
const LEAST_OF_EACH_SIZE: u64 = 32;

/// Soups that share a site.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SoupBlock {
    pub number: u64,
    pub soups: Range<u64>,
}

impl SoupBlock {
    /// `sites` is the setting's, if it has any.
    pub fn containing(soup: u64, sites: Option<u64>) -> SoupBlock {
        let sizes = if sites.is_some() { SPREAD_SIZES } else { USUAL_SIZES };
        let of_each_size = sites.unwrap_or(0).max(LEAST_OF_EACH_SIZE);
        let (mut number, mut first, mut size) = (0, 0, LAST_SIZE);
        for &early in sizes {
            if soup < first + of_each_size * early {
                size = early;
                break;
            }
            (number, first) = (number + of_each_size, first + of_each_size * early);
        }
        let passed = (soup - first) / size;
        SoupBlock { number: number + passed, soups: first + passed * size..first + (passed + 1) * size }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Generator([u64; 2]);

impl Generator {
    pub fn new(seed: u64, tiling: &Tiling) -> Generator {
        let mut start_of_name = [0; 8];
        for (place, byte) in start_of_name.iter_mut().zip(tiling.name().bytes()) {
            *place = byte;
        }
        Generator([seed, u64::from_le_bytes(start_of_name)])
    }

    #[inline(always)]
    fn words(self, mut counter: [u64; 4]) -> [u64; 4] {
        let mut key = self.0;
        for _ in 0..10 {
            let first = u128::from(counter[0]) * MULTIPLIERS[0];
            let second = u128::from(counter[2]) * MULTIPLIERS[1];
            let mixed = [(second >> 64) as u64 ^ counter[1] ^ key[0], (first >> 64) as u64 ^ counter[3] ^ key[1]];
            counter = [mixed[0], second as u64, mixed[1], first as u64];
            key = [key[0].wrapping_add(KEY_STEPS[0]), key[1].wrapping_add(KEY_STEPS[1])];
        }
        counter
    }

    pub fn site(self, block: u64) -> Site {
        let [x, y, ..] = self.words([block, 0, 0, SITES]);
        let [x, y] = [x, y].map(|word| Decimal((i128::from(word % (2 * SPREAD)) - i128::from(SPREAD)) * 1000));
        Site { x, y }
    }

    /// Fills a word for each rank, whose bit b says whether that tile is alive in soup 64 × `group` + b.
    pub fn fill(self, group: u64, density: Density, tiles: &mut [u64]) {
        tiles.fill(u64::MAX);
        if let Some(threshold) = density.threshold() {
            self.keep_below(threshold, group, TILES, tiles);
        }
    }

    /// Of the live tiles that have taken no lower state, takes out those that start in this one, and returns them.
    pub fn take_state(self, group: u64, state: u8, last: u8, stateless: &mut [u64]) -> Vec<u64> {
        let mut taking = stateless.to_vec();
        if state < last {
            let fair_share = (1u128 << 64) / u128::from(last - state + 1);
            self.keep_below(fair_share as u64, group, STATES + u64::from(state - 1), &mut taking);
        }
        stateless.iter_mut().zip(&taking).for_each(|(stateless, taking)| *stateless &= !taking);
        taking
    }

    /// Each set bit draws a binary fraction, one digit from each word, and stays set if that is below the threshold.
    /// About eight digits decide all 64 of a tile.
    fn keep_below(self, threshold: u64, group: u64, purpose: u64, tiles: &mut [u64]) {
        // How many a tile needs cannot be predicted, so all take four at a time, and the undecided are listed with no branch.
        const AT_ONCE: usize = 256;
        for (first, tiles) in (0..).step_by(AT_ONCE).zip(tiles.chunks_mut(AT_ONCE)) {
            let (mut open, mut count) = ([(0, 0); AT_ONCE], tiles.len());
            for (place, (open, tile)) in open.iter_mut().zip(&mut *tiles).enumerate() {
                *open = (place, std::mem::take(tile));
            }
            let (mut digits, mut depth) = (threshold, 0);
            while count > 0 && digits != 0 {
                // The threshold's next digits, for all 64 soups.
                let next = [63, 62, 61, 60].map(|place| 0u64.wrapping_sub(digits >> place & 1));
                for turn in 0..std::mem::take(&mut count) {
                    let (place, mut undecided) = open[turn];
                    for (word, digit) in self.words([first + place as u64, group, depth, purpose]).into_iter().zip(next) {
                        tiles[place] |= undecided & digit & !word;
                        undecided &= !(digit ^ word);
                    }
                    open[count] = (place, undecided);
                    count += usize::from(undecided != 0);
                }
                (digits, depth) = (digits << 4, depth + 1);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_generator_gives_numpys_philox_words() {
        // numpy.random.Philox(counter=[4, 2, 3, 0], key=[1, 0]).random_raw(4), which adds 1 to the counter first.
        let expected = [0xdd43a0925176bc42, 0x0cd2a2d96a59ec06, 0x16eb35e4987c05ff, 0x658ad57791f53d57];
        assert_eq!(Generator([1, 0]).words([5, 2, 3, 0]), expected);
    }

    #[test]
    fn a_tile_is_alive_when_its_fraction_is_below_the_density() {
        let generator = Generator([7, 9]);
        for (density, billionths) in [("0", 0), ("0.35", 350_000_000), ("0.5", 500_000_000), ("1", 1_000_000_000)] {
            let mut tiles = [0; 200];
            generator.fill(3, density.parse().unwrap(), &mut tiles);
            for (rank, bit) in (0..200).flat_map(|rank| (0..64).map(move |bit| (rank, bit))) {
                let words = (0..16).flat_map(|depth| generator.words([rank, 3, depth, TILES]));
                let fraction = words.fold(0, |fraction, word| fraction << 1 | u128::from(word >> bit & 1));
                assert_eq!(tiles[rank as usize] >> bit & 1 == 1, fraction < (billionths << 64) / 1_000_000_000);
            }
        }
    }

    #[test]
    fn blocks_follow_one_another_and_the_first_ten_thousand_soups_have_over_32() {
        for sites in [None, Some(1), Some(45)] {
            let mut next = 0;
            for number in 0..800 {
                let block = SoupBlock::containing(next, sites);
                assert_eq!((block.number, block.soups.start), (number, next));
                assert_eq!(SoupBlock::containing(block.soups.end - 1, sites), block);
                next = block.soups.end;
            }
        }
        assert_eq!(SoupBlock::containing(9_999, None).number, 33);
    }

    #[test]
    fn a_study_of_at_least_as_many_soups_has_the_sites_that_it_asks_for() {
        for (sites, soups) in [(1, 1), (32, 32), (100, 100), (100, 500), (5000, 1_000_000_000)] {
            assert!(SoupBlock::containing(soups - 1, Some(sites)).number + 1 >= sites);
        }
    }
}
