//! A quick way to settle a small pattern of a Life-like rule that has not long to go, as most have that leave their lanes
//! unfinished.
//!
//! It is the sparse engine's method with one byte for each tile, and it keeps every change. So a repeat is proved, and the
//! cycle is listed, without going round it again. A run that is not short is given up, and left to [`InPlace`](super::InPlace).
//! It saves up to a tenth of a study's time: most on hats, and with soups of 10,000 tiles.

use std::ops::Range;

use super::{Ash, Limits, Measures, Outcome, Reach};
use crate::Rule;
use crate::tiling::{Index, Patch};

/// A run is short while it has had no more generations and changes than these.
const MAX_GENERATIONS: usize = 512;
const MAX_CHANGES: usize = 100_000;
/// Every tile costs as much as if it had the most neighbours, which is a waste on a mesh with more than these.
const MAX_NEIGHBOURS: usize = 16;

/// A tile's *status* is its number of live neighbours, plus these flags. A listed tile is in a list that is being made.
const ALIVE: u8 = 1 << 5;
const LISTED: u8 = 1 << 6;

/// Settles patterns of one rule, one after another.
pub(crate) struct ShortRun {
    /// By status, whether a tile is to change and is not listed yet.
    is_due: [bool; 256],
    /// By tile.
    statuses: Vec<u8>,
    /// The tiles that change, generation after generation. Beyond the last generation's is spare room.
    changes: Vec<Index>,
    /// For each generation, the places of the changes that lead to it. Generation 0 comes from empty space.
    generations: Vec<Range<usize>>,
    /// For each generation, a hash of its live tiles.
    fingerprints: Vec<u64>,
}

impl ShortRun {
    /// None if it cannot run this rule, or tiles with so many neighbours.
    pub fn new(rule: &Rule, max_neighbours: usize) -> Option<ShortRun> {
        let rule = rule.equivalent_life_like().filter(|_| max_neighbours <= MAX_NEIGHBOURS)?;
        let is_due = std::array::from_fn(|status| {
            let (is_alive, neighbours) = (status as u8 & ALIVE != 0, status as u8 % ALIVE);
            (status as u8) < LISTED && rule.lives(is_alive, neighbours.into()) != is_alive
        });
        let (statuses, changes, generations, fingerprints) = Default::default();
        Some(ShortRun { is_due, statuses, changes, generations, fingerprints })
    }

    /// As [`InPlace::settle`](super::InPlace::settle), but it gives None if the run is not short.
    pub fn settle(
        &mut self,
        patch: &mut Patch,
        tiles: &[(Index, u8)],
        reach: &mut Reach,
        limits: Limits,
    ) -> Option<Outcome> {
        let lifetime = self.run_until_repeat(patch, tiles, limits)?;
        let period = self.generations.len() - 1 - lifetime;
        let cycle = self.generations[lifetime].end..self.generations[lifetime + period].end;
        let changing = self.list_once(cycle.clone(), cycle.end);
        let others = self.list_once(0..cycle.start, changing.end);
        let changing_count = changing.len();
        let with_state = |&tile: &Index| (tile, u8::from(self.statuses[tile] & ALIVE != 0));
        let mut ash = Vec::with_capacity(tiles.len());
        ash.extend(self.changes[changing.clone()].iter().map(with_state));
        ash.extend(self.changes[others.clone()].iter().map(with_state).filter(|&(_, state)| state != 0));
        let timelines = Some(self.replay(lifetime, &ash[..changing_count])?);
        reach.extend(self.changes[changing.start..others.end].iter().copied());

        let measures = Measures {
            lifetime: lifetime as u64,
            period: period as u64,
            ash_population: ash.iter().map(|&(_, state)| u64::from(state)).sum(),
            reach: reach.count(),
        };
        Some(Outcome::within(limits, measures, Ash::Tiles { tiles: ash, changing_count, timelines }))
    }

    /// Stops at the first generation that has the fingerprint of an earlier one, and gives the earlier.
    fn run_until_repeat(&mut self, patch: &mut Patch, tiles: &[(Index, u8)], limits: Limits) -> Option<usize> {
        self.statuses.clear();
        self.generations.clear();
        self.fingerprints.clear();
        self.changes.resize(self.changes.len().max(tiles.len()), Index(0));
        self.changes.iter_mut().zip(tiles).for_each(|(change, &(tile, _))| *change = tile);
        let (mut latest, mut fingerprint) = (0..tiles.len(), 0);
        let last_generation = limits.max_generations().min(MAX_GENERATIONS as u64) as usize;
        // Reach is counted only at the end, but it cannot be more than the changes.
        let most_changes = limits.max_reach().min(MAX_CHANGES as u64) as usize;
        while self.generations.len() <= last_generation && latest.end <= most_changes {
            for &tile in &self.changes[latest.clone()] {
                patch.complete(tile);
                fingerprint ^= hash(tile);
            }
            let candidates = self.make_changes(patch, latest.clone());
            self.generations.push(latest);
            if let Some(earlier) = self.fingerprints.iter().position(|&earlier| earlier == fingerprint) {
                return Some(earlier);
            }
            self.fingerprints.push(fingerprint);
            latest = self.keep_due(candidates);
        }
        None
    }

    /// After the changes it lists candidates for the next generation's, and gives their places. They are the tiles that have
    /// been due at some time on the way, so they include all that are due at the end.
    fn make_changes(&mut self, patch: &Patch, places: Range<usize>) -> Range<usize> {
        self.statuses.resize(patch.len(), 0);
        self.changes.resize(self.changes.len().max(places.end + places.len() * (MAX_NEIGHBOURS + 1)), Index(0));
        let (changes, candidates) = self.changes.split_at_mut(places.end);
        let (statuses, mut count) = (&mut self.statuses[..], 0);
        // Whether a tile is due cannot be predicted, so it is written either way, with no branch.
        let mut note = |tile: Index, status: u8| {
            candidates[count] = tile;
            count += usize::from(self.is_due[usize::from(status)]);
        };
        for &tile in &changes[places.start..] {
            let gain: i8 = if statuses[tile.0 as usize] & ALIVE == 0 { 1 } else { -1 };
            let row = patch.padded_neighbours(tile);
            for &other in row {
                let status = &mut statuses[other.0 as usize];
                *status = status.wrapping_add_signed(gain);
                note(other, *status);
            }
            // The padding has counted the tile as its own neighbour.
            let padding = (row.len() - patch.neighbours(tile).len()) as i8;
            let status = &mut statuses[tile.0 as usize];
            *status = (status.wrapping_add_signed(-gain * padding) ^ ALIVE) & !LISTED;
            note(tile, *status);
        }
        places.end..places.end + count
    }

    /// Of some candidates, keeps each that is due, once. Gives their places.
    fn keep_due(&mut self, places: Range<usize>) -> Range<usize> {
        let (candidates, statuses, mut count) = (&mut self.changes[places.clone()], &mut self.statuses[..], 0);
        for place in 0..candidates.len() {
            let tile = candidates[place];
            let status = &mut statuses[tile.0 as usize];
            let is_due = self.is_due[usize::from(*status)];
            *status |= LISTED * u8::from(is_due);
            candidates[count] = tile;
            count += usize::from(is_due);
        }
        places.start..places.start + count
    }

    /// Lists, in the spare room from `start` on, the tiles of some changes that are not listed yet. Gives their places.
    fn list_once(&mut self, places: Range<usize>, start: usize) -> Range<usize> {
        self.changes.resize(self.changes.len().max(start + places.len()), Index(0));
        let ((changes, list), statuses, mut count) = (self.changes.split_at_mut(start), &mut self.statuses[..], 0);
        for &tile in &changes[places] {
            let status = &mut statuses[tile.0 as usize];
            list[count] = tile;
            count += usize::from(*status & LISTED == 0);
            *status |= LISTED;
        }
        start..start + count
    }

    /// The timelines of the tiles that have changed since an earlier generation. Fingerprints only propose that it was as the
    /// present is, so this gives None unless those changes lead from the present back to it.
    fn replay(&mut self, earlier: usize, changing: &[(Index, u8)]) -> Option<Vec<u8>> {
        let state = |statuses: &Vec<u8>, tile: Index| u8::from(statuses[tile] & ALIVE != 0);
        let cycle = &self.generations[earlier + 1..];
        let mut timelines = vec![0; changing.len() * cycle.len()];
        for (phase, places) in cycle.iter().enumerate() {
            for (place, &(tile, _)) in changing.iter().enumerate() {
                timelines[place * cycle.len() + phase] = state(&self.statuses, tile);
            }
            self.changes[places.clone()].iter().for_each(|&tile| self.statuses[tile] ^= ALIVE);
        }
        changing.iter().all(|&(tile, first)| state(&self.statuses, tile) == first).then_some(timelines)
    }
}

fn hash(tile: Index) -> u64 {
    let spread = (u64::from(tile.0) + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (spread ^ spread >> 32).wrapping_mul(0xbf58_476d_1ce4_e5b9)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::RngSeed;

    use super::super::InPlace;
    use super::*;
    use crate::object::Cycle;
    use crate::rule::life_like_rule;
    use crate::{Address, Engine, Region, RunOptions, Site, Tiling, World};

    const BLINKER: [(i64, i64); 3] = [(0, 0), (1, 0), (2, 0)];

    fn limits(generations: u64, reach: u64) -> Limits {
        Limits::WIDEST.with(Some(generations), Some(reach)).unwrap()
    }

    fn on_squares(cells: &[(i64, i64)]) -> (Patch, Vec<(Index, u8)>) {
        let mut patch = Patch::new(&World::new(Tiling::square()));
        let tiles = cells.iter().map(|&(x, y)| (patch.index(Address::cell(x, y)), 1)).collect();
        (patch, tiles)
    }

    fn life() -> ShortRun {
        ShortRun::new(&Rule::default(), 8).unwrap()
    }

    /// The measures, and the timeline of each tile of the cycle.
    fn in_full(outcome: Outcome, patch: &mut Patch, rule: &Rule) -> Option<(Measures, BTreeMap<Index, Vec<u8>>)> {
        let Outcome::Settled(measures, Ash::Tiles { tiles, changing_count, timelines }) = outcome else { return None };
        let mut cycle = Cycle::default();
        match timelines {
            Some(timelines) => cycle.set_timelines(&tiles, changing_count, &timelines),
            None => cycle.trace(patch, rule, &tiles, &Default::default()).unwrap(),
        }
        let members =
            (0..cycle.len() as u32).map(|member| (cycle.tile(member), Vec::from_iter(cycle.timeline(member).states())));
        Some((measures, members.collect()))
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 400, ..Default::default() })]

        /// On the narrowest tori, a tile is its own neighbour.
        #[test]
        fn it_gives_what_the_reference_does_unless_the_run_is_long(
            rule in prop_oneof![Just(Rule::default()), life_like_rule(8)],
            (tiling, boundary) in select(&[
                ("hat", "open"),
                ("rhomb", "open"),
                ("kite-dart", "region:30@0,0"),
                ("hexagonal", "torus:2x5"),
                ("square", "torus:1x6"),
                ("square", "torus:5x4"),
            ][..]),
            starts in prop::collection::vec(prop::collection::vec(any::<bool>(), 30), 2),
            generations in 1..40u64,
        ) {
            let world = World::new(tiling.parse().unwrap()).with_boundary(boundary.parse().unwrap()).unwrap();
            let mut patch = Patch::new(&world);
            let region = "30".parse::<Region>().unwrap();
            let near = region.addresses(world.tiling(), Site::default());
            let near: Vec<_> = near.into_iter().filter(|&tile| world.encloses(tile)).map(|at| patch.index(at)).collect();
            let mut short_run = ShortRun::new(&rule, world.tiling().geometry().sizes().max_neighbours).unwrap();
            let mut reference = InPlace::new(&rule, &RunOptions { engine: Engine::Reference, ..RunOptions::default() });
            for start in starts {
                let tiles: Vec<_> = near.iter().zip(start).filter(|(_, is_alive)| *is_alive).map(|(&at, _)| (at, 1)).collect();
                let limits = limits(generations, 3000);
                let expected = reference.settle(&mut patch, &tiles, &mut Reach::default(), limits).unwrap();
                let expected = in_full(expected, &mut patch, &rule);
                match short_run.settle(&mut patch, &tiles, &mut Reach::default(), limits) {
                    Some(found) => prop_assert_eq!(in_full(found, &mut patch, &rule), expected),
                    None => {
                        let most_changes = |Measures { lifetime, period, reach, .. }| (lifetime + period + 1) * reach;
                        prop_assert!(expected.is_none_or(|(measures, _)| most_changes(measures) > 3000));
                    }
                }
            }
        }
    }

    #[test]
    fn it_keeps_to_the_limit_on_generations() {
        let (mut patch, tiles) = on_squares(&BLINKER);
        let mut settle = |limits| life().settle(&mut patch, &tiles, &mut Reach::default(), limits)?.measures();
        assert_eq!(settle(limits(2, 100)), Some(Measures { lifetime: 0, period: 2, ash_population: 3, reach: 5 }));
        assert_eq!(settle(limits(1, 100)), None);
    }

    #[test]
    fn an_explosion_is_given_up_before_it_is_far_past_the_limit_on_reach() {
        let (mut patch, tiles) = on_squares(&BLINKER);
        let mut short_run = ShortRun::new(&"B2/S".parse().unwrap(), 8).unwrap();
        assert!(short_run.settle(&mut patch, &tiles[..2], &mut Reach::default(), limits(1000, 200)).is_none());
        assert!((5..30).contains(&short_run.generations.len()));
    }

    #[test]
    fn generations_that_only_share_a_fingerprint_are_no_cycle() {
        let ((mut patch, tiles), mut short_run) = (on_squares(&BLINKER), life());
        assert_eq!(short_run.run_until_repeat(&mut patch, &tiles, limits(10, 100)), Some(0));
        // Generation 2 is as generation 0 is, and not as generation 1.
        let changing = [tiles[0], tiles[2]];
        assert_eq!(short_run.replay(0, &changing), Some(vec![1, 0, 1, 0]));
        assert_eq!(short_run.replay(1, &changing), None);
    }
}
