//! Tiles' histories as colours, and the phases from which an object is described.

use std::collections::BTreeMap;

use smallvec::SmallVec;

use super::labelling::PerVertex;
use super::timeline::{Spell, Timeline};
use crate::{Interrupt, Result};

/// A *necklace* is a tile's states over its own period, started where they are least. At any phase, a tile's *colour* says
/// which necklace it wears and how far along it is.
pub(super) struct Colouring {
    /// In order of their states, each once.
    pub necklaces: Vec<Necklace>,
}

pub(super) struct Necklace {
    pub length: u64,
    beads: Beads,
    /// The tiles that wear it, with how far along it they are at phase 0, in order of that.
    wearers: Vec<(u64, usize)>,
}

type Beads = SmallVec<[Bead; 4]>;

/// A spell of a necklace. Lists of beads are in the same order as the states that they spell out: of two spells of one state, the
/// shorter comes first if a lower state follows it, and last if a higher one does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Bead {
    state: u8,
    is_before_higher: bool,
    /// It is negative before a higher state.
    length: i32,
}

impl Necklace {
    pub fn spells(&self) -> impl Iterator<Item = Spell> {
        self.beads.iter().map(|bead| (bead.state, bead.length.unsigned_abs().into()))
    }

    /// How far along it its wearers are at a phase, sorted.
    fn places(&self, phase: u64) -> impl Iterator<Item = u64> {
        let (length, phase) = (self.length, phase % self.length);
        let (unwrapped, wrapped) = self.wearers.split_at(self.wearers.partition_point(|&(at, _)| at + phase < length));
        let wrapped = wrapped.iter().map(move |&(at, _)| at + phase - length);
        wrapped.chain(unwrapped.iter().map(move |&(at, _)| at + phase))
    }
}

/// The necklace that a timeline wears, and how far along it that starts.
fn necklace_of(timeline: Timeline) -> (Beads, u64) {
    let (mut spells, mut along) = (SmallVec::<[_; 4]>::from_iter(timeline.spells()), 0);
    if let [(first, length), .., (last, before)] = &mut spells[..]
        && first == last
    {
        (*length, along) = (*length + *before, *before);
        spells.pop();
    }
    let bead = |(&(state, length), &(next, _)): (&Spell, &Spell)| Bead {
        state,
        is_before_higher: next > state,
        length: if next > state { -(length as i32) } else { length as i32 },
    };
    let mut beads: Beads = spells.iter().zip(spells[1..].iter().chain(&spells[..1])).map(bead).collect();
    let start = least_rotation(&beads);
    beads.rotate_left(start);
    (beads, (along + spells[start..].iter().map(|&(_, length)| length).sum::<u64>()) % timeline.period)
}

impl Colouring {
    pub fn new(timelines: &[Timeline], interrupt: &Interrupt) -> Result<Colouring> {
        let mut worn: BTreeMap<Beads, Vec<_>> = BTreeMap::new();
        for (tile, &timeline) in timelines.iter().enumerate() {
            interrupt.check()?;
            let (beads, along) = necklace_of(timeline);
            worn.entry(beads).or_insert_with(|| Vec::with_capacity(16)).push((along, tile));
        }
        let necklace = |(beads, mut wearers): (Beads, Vec<(u64, usize)>)| {
            wearers.sort_unstable();
            Necklace { length: timelines[wearers[0].1].period, beads, wearers }
        };
        Ok(Colouring { necklaces: worn.into_iter().map(necklace).collect() })
    }

    /// Each tile's colour at a phase.
    pub fn colours(&self, phase: u64) -> PerVertex {
        let mut colours = PerVertex::from_elem(0, self.necklaces.iter().map(|own| own.wearers.len()).sum());
        let mut first = 0;
        for Necklace { length, wearers, .. } in &self.necklaces {
            wearers.iter().for_each(|&(along, tile)| colours[tile] = first + ((along + phase) % length) as u32);
            first += *length as u32;
        }
        colours
    }

    /// The phases at which the sorted list of colours is least. There is seldom more than one.
    pub fn leading_phases(&self, period: u64, interrupt: &Interrupt) -> Result<Vec<u64>> {
        let mut phases: Vec<u64> = (0..period).collect();
        for necklace in self.necklaces.iter().filter(|necklace| necklace.length > 1) {
            if phases.len() == 1 {
                break;
            }
            let mut turns = Vec::from_iter(phases.iter().map(|phase| phase % necklace.length));
            turns.sort_unstable();
            turns.dedup();
            let by_places = |a: &u64, b: &u64| necklace.places(*a).cmp(necklace.places(*b));
            let least = interrupt.consume(turns.iter().copied(), |turns| turns.min_by(by_places))?.unwrap_or(0);
            turns.retain(|turn| !interrupt.is_raised() && by_places(turn, &least).is_eq());
            phases.retain(|phase| turns.binary_search(&(phase % necklace.length)).is_ok());
        }
        interrupt.check().map(|()| phases)
    }
}

/// Where a cyclic sequence should start so as to be least. Two starts race, and the loser skips all that it has matched.
fn least_rotation(beads: &[Bead]) -> usize {
    let length = beads.len();
    let (mut a, mut b, mut matched) = (0, 1, 0);
    while a < length && b < length && matched < length {
        let (at_a, at_b) = (beads[(a + matched) % length], beads[(b + matched) % length]);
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

    use crate::object::Cycle;
    use crate::tiling::Index;

    #[test]
    fn necklaces_are_the_least_rotations_of_their_timelines_in_order() {
        let mut cycle = Cycle::default();
        for (length, digits) in (1..=7).flat_map(|length| (0..3u32.pow(length)).map(move |digits| (length, digits))) {
            cycle.push(Index(0), &Vec::from_iter((0..length).map(|place| (digits / 3u32.pow(place) % 3) as u8)));
        }
        let timelines = Vec::from_iter((0..cycle.len() as u32).map(|member| cycle.timeline(member)));
        let necklaces = Colouring::new(&timelines, &Interrupt::default()).unwrap().necklaces;
        let spelled =
            |own: &Necklace| own.spells().flat_map(|(state, length)| vec![state; length as usize]).collect::<Vec<_>>();
        assert!(necklaces.is_sorted_by(|a, b| spelled(a) < spelled(b)));
        for necklace in &necklaces {
            let states = spelled(necklace);
            let rotated = |start: usize| [&states[start..], &states[..start]].concat();
            assert_eq!(Some(&states), (0..states.len()).map(rotated).min().as_ref());
            for &(along, tile) in &necklace.wearers {
                assert_eq!(rotated(along as usize), Vec::from_iter(timelines[tile].states()));
            }
        }
    }
}
