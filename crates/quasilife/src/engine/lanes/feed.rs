//! The soups that wait for a lane.

use std::ops::Range;

use super::Fill;
use super::vector::{Deal, Vector, WORDS, bits};

/// Soups come in groups of 64, one word for each tile of the region. Each word of the vectors draws on its own group.
pub(super) struct Feed {
    /// The soups that are in no group yet.
    rest: Range<u64>,
    groups: [Range<u64>; WORDS],
    /// For each tile of the region.
    pub waiting: Vec<Vector>,
    words: Vec<u64>,
}

impl Feed {
    pub fn new(soups: Range<u64>, tiles: usize) -> Feed {
        Feed { rest: soups, groups: Default::default(), waiting: vec![Vector::NONE; tiles], words: vec![0; tiles] }
    }

    /// The soups that have not been dealt.
    pub fn remaining(&self) -> impl Iterator<Item = u64> + use<> {
        self.groups.clone().into_iter().flatten().chain(self.rest.clone())
    }

    /// Chooses soups for free lanes, and tells `start` each lane and its soup.
    pub fn deal(&mut self, free: Vector, fill: Fill, mut start: impl FnMut(usize, u64)) -> Deal {
        let (mut skipped, mut dealt) = ([0; WORDS], Vector::NONE);
        for (word, group) in self.groups.iter_mut().enumerate() {
            if group.is_empty() && !self.rest.is_empty() {
                *group = self.rest.start..self.rest.end.min((self.rest.start | 63) + 1);
                self.rest.start = group.end;
                fill(group.start / 64, &mut self.words);
                self.waiting.iter_mut().zip(&self.words).for_each(|(waiting, &bits)| waiting.0[word] = bits);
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
