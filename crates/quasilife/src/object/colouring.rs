//! Tiles' histories as colours, and the phases from which an object is described.

use std::collections::BTreeMap;

use smallvec::SmallVec;

use super::labelling::PerVertex;
use crate::{Interrupt, Result};

/// A *necklace* is a tile's states over its own period, started where they are least. At any phase, a tile's *colour* says
/// which necklace it wears and how far along it is.
pub(super) struct Colouring {
    /// In order, each once.
    pub necklaces: Vec<Vec<u8>>,
    /// The tiles that wear each necklace, with how far along it they are at phase 0.
    wearers: Vec<Vec<(usize, u64)>>,
}

impl Colouring {
    pub fn new<'a>(timelines: impl IntoIterator<Item = &'a [u8]>, interrupt: &Interrupt) -> Result<Colouring> {
        let mut wearers: BTreeMap<SmallVec<[u8; 16]>, Vec<_>> = BTreeMap::new();
        for (tile, timeline) in timelines.into_iter().enumerate() {
            interrupt.check()?;
            let (before, after) = timeline.split_at(least_rotation(timeline));
            let necklace = after.iter().chain(before).copied().collect();
            wearers.entry(necklace).or_insert_with(|| Vec::with_capacity(16)).push((tile, after.len() as u64));
        }
        let (necklaces, wearers) =
            wearers.into_iter().map(|(necklace, wearers)| (necklace.into_vec(), wearers)).unzip();
        Ok(Colouring { necklaces, wearers })
    }

    /// Each tile's colour at a phase.
    pub fn colours(&self, phase: u64) -> PerVertex {
        let mut colours = PerVertex::from_elem(0, self.wearers.iter().map(Vec::len).sum());
        let mut first = 0;
        for (necklace, wearers) in self.necklaces.iter().zip(&self.wearers) {
            let length = necklace.len() as u64;
            wearers.iter().for_each(|&(tile, along)| colours[tile] = first + ((along + phase) % length) as u32);
            first += length as u32;
        }
        colours
    }

    /// The phases at which the sorted list of colours is least. There is seldom more than one.
    pub fn leading_phases(&self, period: u64, interrupt: &Interrupt) -> Result<Vec<u64>> {
        let mut phases: Vec<u64> = (0..period).collect();
        for (necklace, wearers) in self.necklaces.iter().zip(&self.wearers) {
            let sorted = |phase: u64| {
                let mut places: Vec<_> = wearers.iter().map(|(_, at)| (at + phase) % necklace.len() as u64).collect();
                places.sort_unstable();
                places
            };
            if phases.len() > 1 && necklace.len() > 1 {
                let least = interrupt.least(phases.iter().map(|&phase| sorted(phase)))?.unwrap_or_default();
                phases.retain(|&phase| !interrupt.is_raised() && sorted(phase) == least);
            }
        }
        interrupt.check().map(|()| phases)
    }
}

/// Where a cyclic sequence should start so as to be least. Two starts race, and the loser skips all that it has matched.
fn least_rotation(states: &[u8]) -> usize {
    let length = states.len();
    let (mut a, mut b, mut matched) = (0, 1, 0);
    while a < length && b < length && matched < length {
        let (at_a, at_b) = (states[(a + matched) % length], states[(b + matched) % length]);
        if at_a == at_b {
            matched += 1;
            continue;
        }
        *(if at_a > at_b { &mut a } else { &mut b }) += matched + 1;
        b += usize::from(a == b);
        matched = 0;
    }
    a.min(b)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_rotation_is_the_least_of_all() {
        for (length, digits) in (1..=7).flat_map(|length| (0..3u32.pow(length)).map(move |digits| (length, digits))) {
            let states: Vec<_> = (0..length).map(|place| (digits / 3u32.pow(place) % 3) as u8).collect();
            let rotated = |start: usize| [&states[start..], &states[..start]].concat();
            assert_eq!(Some(rotated(least_rotation(&states))), (0..states.len()).map(rotated).min());
        }
    }
}
