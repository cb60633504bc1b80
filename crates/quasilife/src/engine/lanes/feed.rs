//! The soups that wait for a lane.

use std::ops::Range;

use super::Fill;
use super::planes::Planes;
use super::vector::{Deal, Vector};
use crate::bits::bits;
use crate::rule::circuit::Circuit;

/// Soups come in groups of 64, one word for each tile of the region. Each word of the vectors draws on its own group.
pub(super) struct Feed<const WORDS: usize> {
    /// The soups that are in no group yet.
    rest: Range<u64>,
    groups: [Range<u64>; WORDS],
    /// For each tile of the region.
    pub waiting: Planes<WORDS>,
    words: Vec<Vec<u64>>,
}

impl<const WORDS: usize> Feed<WORDS> {
    pub fn new(soups: Range<u64>, planes: usize, tiles: usize) -> Feed<WORDS> {
        let (waiting, words) = (Planes::new(planes, tiles), vec![vec![0; tiles]; planes]);
        Feed { rest: soups, groups: [const { 0..0 }; WORDS], waiting, words }
    }

    /// The soups that have not been dealt.
    pub fn remaining(&self) -> impl Iterator<Item = u64> + use<WORDS> {
        self.groups.clone().into_iter().flatten().chain(self.rest.clone())
    }

    /// Chooses soups for free lanes, and tells `start` each lane and its soup.
    pub fn deal(
        &mut self,
        free: Vector<WORDS>,
        fill: Fill,
        circuit: &Circuit,
        mut start: impl FnMut(usize, u64),
    ) -> Deal<WORDS> {
        let (mut skipped, mut dealt) = ([0; WORDS], Vector::NONE);
        for (word, group) in self.groups.iter_mut().enumerate() {
            if group.is_empty() && !self.rest.is_empty() {
                *group = self.rest.start..self.rest.end.min((self.rest.start | 63) + 1);
                self.rest.start = group.end;
                fill(group.start / 64, &|state| circuit.code(state), &mut self.words);
                for (plane, words) in self.waiting.iter_mut().zip(&self.words) {
                    plane.iter_mut().zip(words).for_each(|(waiting, &bits)| waiting.0[word] = bits);
                }
            }
            skipped[word] = group.start % 64;
            for (bit, soup) in bits(free.0[word]).zip(group) {
                dealt.insert(64 * word + bit);
                start(64 * word + bit, soup);
            }
        }
        Deal::new(skipped, dealt)
    }
}
