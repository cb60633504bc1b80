//! The final cycle of a pattern, tile by tile.

use smallvec::SmallVec;

use super::timeline::{Spell, Timeline, store_spell};
use crate::engine::lanes::Phases;
use crate::engine::{Sparse, Stepper};
use crate::tiling::{Index, Patch};
use crate::{Error, Interrupt, Result, Rule};

/// The most changes that are recorded for one cycle.
const MAX_CHANGES: usize = 1 << 27;

/// Every tile that is alive at some time in a cycle, with its states over its own least period. All start at one phase.
/// The tiles are *members*, numbered from 0, and are complete in their patch.
#[derive(Default)]
pub(crate) struct Cycle {
    members: Vec<Member>,
    /// The stored spells of all their timelines.
    spells: Vec<u32>,
    /// Working memory: an engine with no pattern, and by tile, its place in a trace. All are None between traces.
    stepper: Option<Sparse>,
    places: Vec<Option<u32>>,
}

struct Member {
    tile: Index,
    spells: std::ops::Range<u32>,
    period: u32,
}

/// A tile while its cycle is being traced.
#[derive(Clone)]
struct TracedTile {
    tile: Index,
    first_state: u8,
    island: Option<u32>,
    /// Each generation at which it has changed, with its new state.
    changes: SmallVec<[(u32, u8); 2]>,
}

/// An island while it is being traced.
#[derive(Default)]
struct TracedIsland {
    /// How many of its tiles are not as they started.
    differing: usize,
    has_changed: bool,
    /// Once it has come back to its start.
    period: Option<u32>,
}

impl Cycle {
    /// Replaces this cycle with the one that these tiles go through, from these states. They must be all its tiles.
    ///
    /// Dead tiles weigh nothing, so an island takes its course whatever happens elsewhere. Each is followed for its own period,
    /// which in a large pattern is far shorter than the period of the whole.
    pub fn trace(
        &mut self,
        patch: &mut Patch,
        rule: &Rule,
        tiles: &[(Index, u8)],
        interrupt: &Interrupt,
    ) -> Result<()> {
        self.clear();
        let new = |&(tile, first_state): &_| TracedTile { tile, first_state, island: None, changes: SmallVec::new() };
        let mut traced: Vec<_> = tiles.iter().map(new).collect();
        self.places.resize(self.places.len().max(patch.len()), None);
        (0..).zip(tiles).for_each(|(place, &(tile, _))| self.places[tile] = Some(place));
        let (order, mut islands) = self.find_islands(patch, &mut traced);

        let mut stepper = self.stepper.take().unwrap_or_else(|| Sparse::new(rule));
        stepper.set_rule(rule);
        stepper.load(patch, &Vec::from_iter(tiles.iter().copied().filter(|&(_, state)| state != 0)));
        let recorded = self.record(&mut stepper, patch, &mut traced, &mut islands, interrupt);
        stepper.unload(patch);
        self.stepper = Some(stepper);
        tiles.iter().for_each(|&(tile, _)| self.places[tile] = None);
        recorded?;

        for own in order.into_iter().map(|place| &traced[place as usize]) {
            let period = own.island.and_then(|island| islands[island as usize].period);
            self.push_changes(own, period.unwrap_or(1));
        }
        Ok(())
    }

    /// Gives each tile its island. Also gives the tiles' places, island by island.
    fn find_islands(&self, patch: &Patch, traced: &mut [TracedTile]) -> (Vec<u32>, Vec<TracedIsland>) {
        let (mut order, mut islands) = (Vec::with_capacity(traced.len()), Vec::new());
        for first in 0..traced.len() {
            if traced[first].island.is_some() {
                continue;
            }
            let (island, mut next) = (Some(islands.len() as u32), order.len());
            traced[first].island = island;
            order.push(first as u32);
            while let Some(&place) = order.get(next) {
                let beside =
                    patch.neighbours(traced[place as usize].tile).iter().filter_map(|&other| self.places[other]);
                order.extend(
                    beside.filter(|&other| std::mem::replace(&mut traced[other as usize].island, island).is_none()),
                );
                next += 1;
            }
            islands.push(TracedIsland::default());
        }
        (order, islands)
    }

    /// Notes the changes of each island until it has come back to its start.
    fn record(
        &self,
        stepper: &mut Sparse,
        patch: &mut Patch,
        traced: &mut [TracedTile],
        islands: &mut [TracedIsland],
        interrupt: &Interrupt,
    ) -> Result<()> {
        let (mut away, mut changes) = (Vec::new(), 0);
        for generation in 1.. {
            interrupt.check()?;
            stepper.step(patch);
            for change in stepper.changes() {
                let own = &mut traced[self.places[change.tile].expect("a cycle has all its tiles") as usize];
                let number = own.island.expect("each tile has one") as usize;
                let island = &mut islands[number];
                if island.period.is_none() {
                    if !std::mem::replace(&mut island.has_changed, true) {
                        away.push(number);
                    }
                    island.differing += usize::from(change.from == own.first_state);
                    island.differing -= usize::from(change.to == own.first_state);
                    own.changes.push((generation, change.to));
                    changes += 1;
                }
            }
            away.retain(|&number| {
                let island = &mut islands[number];
                island.period = (island.differing == 0).then_some(generation);
                island.period.is_none()
            });
            if away.is_empty() {
                break;
            } else if changes > MAX_CHANGES {
                return Err(Error::Limit(format!("the final cycle has more than {MAX_CHANGES} changes of tiles")));
            }
        }
        Ok(())
    }

    fn clear(&mut self) {
        self.members.clear();
        self.spells.clear();
    }

    #[inline]
    fn push_spells(&mut self, tile: Index, period: u32, spells: impl Iterator<Item = Spell>) {
        let start = self.spells.len() as u32;
        spells.for_each(|spell| store_spell(&mut self.spells, spell));
        self.members.push(Member { tile, spells: start..self.spells.len() as u32, period });
    }

    /// Adds a tile that has been traced for some whole number of its periods, which are so many generations.
    fn push_changes(&mut self, TracedTile { tile, first_state, changes, .. }: &TracedTile, generations: u32) {
        let period_with = |count: usize| {
            let (laps, period) = (changes.len() / count, generations / (changes.len() / count) as u32);
            let repeats =
                changes.iter().zip(&changes[count..]).all(|(&(at, state), &later)| (at + period, state) == later);
            (laps * count == changes.len() && laps as u32 * period == generations && repeats).then_some(period)
        };
        let period = (1..=changes.len()).find_map(period_with).unwrap_or(1);
        let starts = [(0, *first_state)].into_iter().chain(changes.iter().copied().take_while(|&(at, _)| at < period));
        let ends = changes.iter().map(|&(at, _)| at.min(period)).chain([period]);
        self.push_spells(*tile, period, starts.zip(ends).map(|((start, state), end)| (state, u64::from(end - start))));
    }

    /// Adds a tile with its states over some whole number of its periods.
    #[inline]
    pub fn push(&mut self, tile: Index, states: &[u8]) {
        let repeats = |&period: &usize| {
            states.len().is_multiple_of(period) && states[period..].iter().eq(&states[..states.len() - period])
        };
        self.push_period(tile, &states[..(1..=states.len() / 2).find(repeats).unwrap_or(states.len())]);
    }

    /// Adds a tile with its states over its least period.
    #[inline]
    fn push_period(&mut self, tile: Index, states: &[u8]) {
        let spells = states.chunk_by(|a, b| a == b).map(|same| (same[0], same.len() as u64));
        self.push_spells(tile, states.len() as u32, spells);
    }

    /// Adds a tile with a timeline from another cycle.
    pub fn push_timeline(&mut self, tile: Index, timeline: Timeline) {
        self.push_spells(tile, timeline.period as u32, timeline.spells());
    }

    /// Replaces this cycle with one of four phases.
    pub fn set_phases(&mut self, tiles: impl Iterator<Item = (Index, Phases)>) {
        self.clear();
        tiles.for_each(|(tile, phases)| self.push_period(tile, &phases.states()[..phases.period() as usize]));
    }

    /// Replaces this cycle with one of these tiles, of which only the first `count` change. `timelines` has their states through
    /// one period of the whole, tile after tile.
    pub fn set_timelines(&mut self, tiles: &[(Index, u8)], count: usize, timelines: &[u8]) {
        self.clear();
        let (changing, still) = tiles.split_at(count);
        let period = (timelines.len() / count.max(1)).max(1);
        changing.iter().zip(timelines.chunks(period)).for_each(|(&(tile, _), states)| self.push(tile, states));
        still.iter().for_each(|&(tile, state)| self.push_period(tile, &[state]));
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

    #[inline]
    pub fn timeline(&self, member: u32) -> Timeline<'_> {
        let Member { spells, period, .. } = &self.members[member as usize];
        Timeline { period: u64::from(*period), stored: &self.spells[spells.start as usize..spells.end as usize] }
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
