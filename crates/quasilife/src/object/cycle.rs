//! The final cycle of a pattern, tile by tile.

use crate::engine::lanes::Phases;
use crate::tiling::{Index, Patch};
use crate::{Error, Interrupt, Result, Rule};

/// The most states that are recorded for one cycle.
pub(super) const MAX_STATES: usize = 1 << 30;

/// Every tile that is alive at some time in a cycle, with its states over its own least period. All start at one phase.
/// The tiles are *members*, numbered from 0, and are complete in their patch.
#[derive(Default)]
pub(crate) struct Cycle {
    members: Vec<Member>,
    states: Vec<u8>,
    /// Working memory, by tile: whether it is still to be traced, and its state. All are false and 0 between traces.
    is_waiting: Vec<bool>,
    present: Vec<u8>,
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
    pub fn trace(&mut self, patch: &Patch, rule: &Rule, tiles: &[(Index, u8)], interrupt: &Interrupt) -> Result<()> {
        self.trace_changing(patch, rule, tiles, tiles.len(), interrupt)
    }

    /// Traces a cycle in which only the first so many tiles change. Islands with none of those need not be run.
    pub fn trace_changing(
        &mut self,
        patch: &Patch,
        rule: &Rule,
        tiles: &[(Index, u8)],
        count: usize,
        interrupt: &Interrupt,
    ) -> Result<()> {
        self.clear();
        self.is_waiting.resize(self.is_waiting.len().max(patch.len()), false);
        self.present.resize(self.is_waiting.len(), 0);
        tiles.iter().for_each(|&(tile, state)| (self.is_waiting[tile], self.present[tile]) = (true, state));
        let traced = self.trace_islands(patch, rule, &tiles[..count], interrupt);
        for &(tile, state) in tiles {
            self.present[tile] = 0;
            if std::mem::take(&mut self.is_waiting[tile]) {
                self.push(tile, &[state]);
            }
        }
        traced
    }

    /// Adds the islands that hold some tiles.
    fn trace_islands(
        &mut self,
        patch: &Patch,
        rule: &Rule,
        tiles: &[(Index, u8)],
        interrupt: &Interrupt,
    ) -> Result<()> {
        let (mut island, mut phases, mut timeline) =
            (Vec::with_capacity(32), Vec::with_capacity(512), Vec::with_capacity(32));
        for &(first, _) in tiles {
            if !std::mem::take(&mut self.is_waiting[first]) {
                continue;
            }
            island.clear();
            island.push(first);
            let mut place = 0;
            while let Some(&tile) = island.get(place) {
                island.extend(
                    patch.neighbours(tile).iter().filter(|&&other| std::mem::take(&mut self.is_waiting[other])),
                );
                place += 1;
            }
            phases.clear();
            phases.extend(island.iter().map(|&tile| self.present[tile]));

            let size = island.len();
            while phases.len() == size || phases[..size] != phases[phases.len() - size..] {
                if phases.len() + self.states.len() > MAX_STATES {
                    return Err(Error::Limit(format!("the final cycle has more than {MAX_STATES} states of tiles")));
                }
                interrupt.check()?;
                island
                    .iter()
                    .zip(&phases[phases.len() - size..])
                    .for_each(|(&tile, &state)| self.present[tile] = state);
                for &tile in &island {
                    phases.push(rule.next_state(patch, tile, |tile| self.present[tile]));
                }
            }
            for (place, &tile) in island.iter().enumerate() {
                if phases.len() == 2 * size {
                    self.push(tile, &phases[place..=place]);
                    continue;
                }
                interrupt.check()?;
                timeline.clear();
                timeline.extend(phases[place..phases.len() - size].iter().step_by(size));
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

    /// Replaces this cycle with one of these tiles, of which only the first `count` change. `timelines` has their states through
    /// one period of the whole, tile after tile.
    pub fn set_timelines(&mut self, tiles: &[(Index, u8)], count: usize, timelines: &[u8]) {
        self.clear();
        let (changing, still) = tiles.split_at(count);
        let period = (timelines.len() / count.max(1)).max(1);
        changing.iter().zip(timelines.chunks(period)).for_each(|(&(tile, _), states)| self.push(tile, states));
        still.iter().for_each(|&(tile, state)| self.push(tile, &[state]));
    }

    /// Keeps only the members whose tiles are wanted, and numbers them afresh.
    pub fn retain(&mut self, is_wanted: impl Fn(Index) -> bool) {
        self.members.retain(|member| is_wanted(member.tile));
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
