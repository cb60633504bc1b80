//! A tile's states through a cycle, and going through the phases of several tiles together.
//!
//! A tile of a long loop changes a few times in thousands of generations. So states are held as *spells*, each a state and how long
//! it lasts, and nothing here takes time for a generation in which a tile stays as it is.

use smallvec::SmallVec;

use crate::bits::bits;

/// A state, and for how many generations it lasts.
pub(crate) type Spell = (u8, u64);

/// A stored spell has its length above its state. A longer one is stored in several parts.
const LONGEST_PART: u64 = (u32::MAX >> u8::BITS) as u64;

/// A tile's states over its least period.
#[derive(Clone, Copy)]
pub(crate) struct Timeline<'a> {
    pub period: u64,
    /// Two timelines are equal exactly if these are.
    pub stored: &'a [u32],
}

/// Adds a spell to the stored ones of a timeline. It must not have the state of the one before.
#[inline]
pub(super) fn store_spell(stored: &mut Vec<u32>, (state, mut length): Spell) {
    while length > 0 {
        stored.push((length.min(LONGEST_PART) as u32) << u8::BITS | u32::from(state));
        length = length.saturating_sub(LONGEST_PART);
    }
}

impl Timeline<'_> {
    /// From phase 0. No two in a row have the same state, but the first and the last may.
    #[inline]
    pub fn spells(self) -> impl Iterator<Item = Spell> + Clone {
        let length = |parts: &[u32]| parts.iter().map(|&part| u64::from(part >> u8::BITS)).sum();
        self.stored.chunk_by(|&a, &b| a as u8 == b as u8).map(move |parts| (parts[0] as u8, length(parts)))
    }

    /// From phase 0, one for each generation.
    pub fn states(self) -> impl Iterator<Item = u8> + Clone {
        self.spells().flat_map(|(state, length)| std::iter::repeat_n(state, length as usize))
    }

    #[inline]
    pub fn first_state(self) -> u8 {
        self.stored[0] as u8
    }

    /// How often the state changes in a period.
    pub fn changes(self) -> u64 {
        let ends_as_it_starts = self.stored.last().is_some_and(|&last| last as u8 == self.first_state());
        self.spells().count() as u64 - u64::from(ends_as_it_starts)
    }
}

/// Some tiles, at one phase after another. They are numbered from 0.
pub(crate) struct PhaseWalk<'a> {
    timelines: &'a [Timeline<'a>],
    phase: u64,
    /// The rest are by tile, unless they say otherwise.
    states: SmallVec<[u8; 32]>,
    /// A bit for each that is not dead.
    live: SmallVec<[u64; 2]>,
    /// The place of its next stored spell, and the next tile whose spell ends when its own does.
    places: SmallVec<[(u32, Option<u32>); 32]>,
    /// By phase, modulo its length, the first tile whose spell ends then.
    calendar: SmallVec<[Option<u32>; 16]>,
}

impl<'a> PhaseWalk<'a> {
    /// What `look` makes of each phase of a period.
    pub fn through<T>(
        timelines: &'a [Timeline<'a>],
        period: u64,
        mut look: impl FnMut(&Self) -> T,
    ) -> impl Iterator<Item = T> {
        let mut walk = PhaseWalk::new(timelines);
        (0..period).map(move |phase| {
            if phase > 0 {
                walk.step();
            }
            look(&walk)
        })
    }

    fn new(timelines: &'a [Timeline<'a>]) -> PhaseWalk<'a> {
        let longest = timelines.iter().flat_map(|timeline| timeline.stored).max().map_or(0, |part| part >> u8::BITS);
        let mut walk = PhaseWalk {
            timelines,
            phase: 0,
            states: SmallVec::from_elem(0, timelines.len()),
            live: SmallVec::from_elem(0, timelines.len().div_ceil(u64::BITS as usize)),
            places: SmallVec::from_elem((0, None), timelines.len()),
            calendar: SmallVec::from_elem(None, (longest as usize).next_power_of_two()),
        };
        (0..timelines.len()).for_each(|tile| walk.start_spell(tile));
        walk
    }

    fn step(&mut self) {
        self.phase += 1;
        let today = self.day(self.phase);
        let mut due = self.calendar[today].take();
        while let Some(tile) = due {
            due = self.places[tile as usize].1;
            self.start_spell(tile as usize);
        }
    }

    pub fn state(&self, tile: usize) -> u8 {
        self.states[tile]
    }

    /// How many tiles are not dead.
    pub fn population(&self) -> u64 {
        self.live.iter().map(|word| u64::from(word.count_ones())).sum()
    }

    /// The tiles that are not dead, in order, with their states.
    pub fn live_tiles(&self) -> impl Iterator<Item = (usize, u8)> {
        let in_word = |(place, &word)| bits(word).map(move |bit| place * u64::BITS as usize + bit);
        self.live.iter().enumerate().flat_map(in_word).map(|tile| (tile, self.states[tile]))
    }

    fn day(&self, phase: u64) -> usize {
        phase as usize & (self.calendar.len() - 1)
    }

    #[inline]
    fn start_spell(&mut self, tile: usize) {
        let (Timeline { period, stored }, place) = (self.timelines[tile], self.places[tile].0 as usize);
        let (state, length) = (stored[place] as u8, stored[place] >> u8::BITS);
        let (word, bit) = (&mut self.live[tile / u64::BITS as usize], tile % u64::BITS as usize);
        *word = *word & !(1 << bit) | u64::from(state != 0) << bit;
        self.states[tile] = state;
        if period > 1 {
            let (end, next) =
                (self.day(self.phase + u64::from(length)), if place + 1 == stored.len() { 0 } else { place + 1 });
            self.places[tile] = (next as u32, self.calendar[end].replace(tile as u32));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::object::Cycle;
    use crate::tiling::Index;

    #[test]
    fn a_walk_goes_through_the_states_that_each_tile_was_given() {
        let given: [&[u8]; 5] = [&[1], &[0, 1], &[2, 2, 0, 2], &[0, 0, 0, 0, 0, 1, 3], &[1, 0, 0, 1, 0, 0]];
        let mut cycle = Cycle::default();
        given.iter().for_each(|states| cycle.push(Index(0), states));
        let timelines = Vec::from_iter((0..5).map(|member| cycle.timeline(member)));
        assert_eq!(
            Vec::from_iter(timelines.iter().map(|own| (own.period, own.changes()))),
            [(1, 0), (2, 2), (4, 2), (7, 3), (3, 2)]
        );
        let found = PhaseWalk::through(&timelines, 200, |walk| (walk.population(), Vec::from_iter(walk.live_tiles())));
        for (phase, found) in found.enumerate() {
            let states = given.iter().map(|states| states[phase % states.len()]);
            let live = Vec::from_iter(states.enumerate().filter(|&(_, state)| state != 0));
            assert_eq!(found, (live.len() as u64, live));
        }
    }

    #[test]
    fn a_spell_may_be_longer_than_a_stored_one() {
        let (spells, mut stored) = ([(0, 40_000_000), (2, 1)], Vec::new());
        spells.into_iter().for_each(|spell| store_spell(&mut stored, spell));
        let timeline = Timeline { period: 40_000_001, stored: &stored };
        assert_eq!((Vec::from_iter(timeline.spells()), timeline.changes()), (spells.into(), 2));
    }
}
