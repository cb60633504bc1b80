//! The final cycle of a pattern, tile by tile.

use rustc_hash::FxHashMap;

use crate::engine::lanes::Phases;
use crate::tiling::{Index, Patch};
use crate::{Error, Result, Rule};

/// The most states that are recorded for one cycle.
const MAX_STATES: usize = 1 << 30;

/// Every tile that is alive at some time in a cycle, with its states over its own least period. All start at one phase.
/// The tiles are *members*, numbered from 0, and are complete in their patch.
#[derive(Default)]
pub(crate) struct Cycle {
    members: Vec<Member>,
    states: Vec<u8>,
}

struct Member {
    tile: Index,
    start: u32,
    period: u32,
}

impl Cycle {
    /// Replaces this cycle with the one that these tiles go through, from these states. They must be all its tiles.
    ///
    /// Dead tiles weigh nothing, so an island takes its course whatever happens elsewhere. Each is run by itself for its
    /// own period, which in a large pattern is far shorter than the period of the whole.
    pub fn trace(&mut self, patch: &Patch, rule: &Rule, tiles: &[(Index, u8)]) -> Result<()> {
        self.clear();
        let mut waiting: FxHashMap<Index, u8> = tiles.iter().copied().collect();
        let (mut places, mut island, mut links, mut phases) =
            (FxHashMap::default(), Vec::new(), Vec::new(), Vec::new());
        let (mut tallies, mut timeline) = (Vec::new(), Vec::new());
        for &(first, _) in tiles {
            let Some(state) = waiting.remove(&first) else { continue };
            places.insert(first, 0);
            island.splice(.., [first]);
            phases.splice(.., [state]);
            links.clear();
            let mut place = 0;
            while let Some(&tile) = island.get(place) {
                for neighbour in patch.neighbours(tile) {
                    if let Some(state) = waiting.remove(neighbour) {
                        places.insert(*neighbour, island.len());
                        island.push(*neighbour);
                        phases.push(state);
                    }
                    links.extend(places.get(neighbour).map(|&other| (place, other)));
                }
                place += 1;
            }

            let size = island.len();
            while phases.len() == size || phases[..size] != phases[phases.len() - size..] {
                if phases.len() + self.states.len() > MAX_STATES {
                    return Err(Error::Limit(format!("the final cycle has more than {MAX_STATES} states of tiles")));
                }
                let now = phases.len() - size;
                tallies.splice(.., std::iter::repeat_n(0, size));
                links.iter().for_each(|&(tile, neighbour)| tallies[tile] += rule.weight(phases[now + neighbour]));
                (0..size).for_each(|tile| phases.push(rule.next(phases[now + tile], tallies[tile])));
            }
            for (place, &tile) in island.iter().enumerate() {
                timeline.splice(.., phases[..phases.len() - size].iter().skip(place).step_by(size).copied());
                self.push(tile, &timeline);
            }
        }
        Ok(())
    }

    fn clear(&mut self) {
        self.members.clear();
        self.states.clear();
    }

    /// Adds a tile with its states over some whole number of its periods.
    #[inline]
    pub fn push(&mut self, tile: Index, states: &[u8]) {
        let repeats = |&period: &usize| {
            states.len().is_multiple_of(period) && states[period..].iter().eq(&states[..states.len() - period])
        };
        let period = (1..=states.len() / 2).find(repeats).unwrap_or(states.len());
        self.members.push(Member { tile, start: self.states.len() as u32, period: period as u32 });
        self.states.extend_from_slice(&states[..period]);
    }

    /// Replaces this cycle with one of four phases.
    pub fn set_phases(&mut self, tiles: impl Iterator<Item = (Index, Phases)>) {
        self.clear();
        for (tile, phases) in tiles {
            self.members.push(Member { tile, start: self.states.len() as u32, period: phases.period() });
            self.states.extend_from_slice(&phases.states());
        }
    }

    pub fn len(&self) -> usize {
        self.members.len()
    }

    #[inline]
    pub fn tile(&self, member: u32) -> Index {
        self.members[member as usize].tile
    }

    /// A member's states over its least period.
    #[inline]
    pub fn timeline(&self, member: u32) -> &[u8] {
        let member = &self.members[member as usize];
        &self.states[member.start as usize..][..member.period as usize]
    }

    #[inline]
    pub fn state(&self, member: u32, phase: u64) -> u8 {
        let timeline = self.timeline(member);
        timeline[if timeline.len().is_power_of_two() {
            phase as usize & (timeline.len() - 1)
        } else {
            phase as usize % timeline.len()
        }]
    }

    /// The least period of some members together.
    #[inline]
    pub fn period(&self, members: impl IntoIterator<Item = u32>) -> u64 {
        members.into_iter().fold(1, |period, member| match u64::from(self.members[member as usize].period) {
            own if own == 1 || own == period => period,
            own => num_integer::lcm(period, own),
        })
    }
}
