//! The strict still lifes that hold one given tile. The search sees a neighbour table, never geometry.
//!
//! A tile is *wanting* if it would change were all the undecided tiles dead. Only another live neighbour can mend that, or
//! its own coming alive. The search takes the wanting tile with the fewest such remedies and tries each, with the earlier
//! ones dead. If no tile is wanting, it tries each tile within two steps in the same way.

use smallvec::SmallVec;

use crate::object::components;
use crate::rule::LifeLike;
use crate::{Interrupt, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Decision {
    Undecided,
    Alive,
    Dead,
}

#[derive(Clone, Copy)]
struct SearchTile {
    state: Decision,
    live_neighbours: u8,
    /// The last step at which the tile was counted as a remedy.
    claimed: u64,
}

type TileNumbers = SmallVec<[usize; 16]>;

pub(super) struct StillLifeSearch {
    rule: LifeLike,
    neighbours: Vec<TileNumbers>,
    records: Vec<SearchTile>,
    live: Vec<usize>,
    /// The tiles that have been decided, so that this can be undone.
    trail: Vec<usize>,
    step: u64,
    found: Vec<Vec<usize>>,
}

enum Prospect {
    Hopeless,
    Still,
    /// The tile with the fewest remedies.
    Wanting(usize),
}

impl StillLifeSearch {
    /// Tile 0 is alive. The tiles that are not `free` are dead, and the others have all their neighbours listed.
    pub fn new(rule: LifeLike, neighbours: Vec<TileNumbers>, free: &[bool]) -> StillLifeSearch {
        let state = |&free| if free { Decision::Undecided } else { Decision::Dead };
        let records =
            free.iter().map(|free| SearchTile { state: state(free), live_neighbours: 0, claimed: 0 }).collect();
        StillLifeSearch { rule, neighbours, records, live: Vec::new(), trail: Vec::new(), step: 0, found: Vec::new() }
    }

    pub fn run(mut self, cells: usize, interrupt: &Interrupt) -> Result<Vec<Vec<usize>>> {
        self.try_each(&[0], cells as u32, interrupt)?;
        Ok(self.found)
    }

    /// Brings each of some tiles alive in turn, with `budget` tiles left to place.
    fn try_each(&mut self, candidates: &[usize], budget: u32, interrupt: &Interrupt) -> Result<()> {
        interrupt.check()?;
        let start = self.trail.len();
        for &tile in candidates {
            self.trail.push(tile);
            let before = self.trail.len();
            self.bring_alive(tile);
            match self.prospect(budget - 1) {
                Prospect::Hopeless => {}
                Prospect::Still if budget == 1 => {
                    if self.is_strict() {
                        self.found.push(self.live.clone());
                    }
                }
                Prospect::Still => self.try_each(&self.within_two_steps(), budget - 1, interrupt)?,
                Prospect::Wanting(tile) => {
                    self.try_each(&self.remedies(tile).collect::<TileNumbers>(), budget - 1, interrupt)?
                }
            }
            self.undecide(before);
            self.live.pop();
            self.neighbours[tile].iter().for_each(|&other| self.records[other].live_neighbours -= 1);
            self.records[tile].state = Decision::Dead;
        }
        self.undecide(start);
        Ok(())
    }

    fn undecide(&mut self, kept: usize) {
        self.trail.drain(kept..).for_each(|tile| self.records[tile].state = Decision::Undecided);
    }

    /// It also makes dead whatever would now be overcrowded, or would overcrowd a live tile.
    fn bring_alive(&mut self, tile: usize) {
        self.live.push(tile);
        self.records[tile].state = Decision::Alive;
        self.neighbours[tile].iter().for_each(|&other| self.records[other].live_neighbours += 1);
        for &near in self.neighbours[tile].iter().chain([&tile]) {
            let SearchTile { state, live_neighbours, .. } = self.records[near];
            // Bit n says whether the tile would survive with n more live neighbours.
            let survival = self.rule.survival >> live_neighbours;
            let doomed = match state {
                Decision::Alive if survival == 1 => &self.neighbours[near][..],
                Decision::Undecided if survival == 0 => &[near],
                _ => continue,
            };
            for &other in doomed {
                if self.records[other].state == Decision::Undecided {
                    self.records[other].state = Decision::Dead;
                    self.trail.push(other);
                }
            }
        }
    }

    /// The fewest live tiles that must be added for a tile's sake.
    fn want(&self, tile: usize) -> u32 {
        let SearchTile { state, live_neighbours, .. } = self.records[tile];
        match state {
            Decision::Alive => (self.rule.survival >> live_neighbours).trailing_zeros(),
            Decision::Dead => (self.rule.birth >> live_neighbours).trailing_ones(),
            Decision::Undecided => (self.rule.birth >> live_neighbours) as u32 & 1,
        }
    }

    fn remedies(&self, tile: usize) -> impl Iterator<Item = usize> {
        let near = self.neighbours[tile].iter().copied().chain([tile]);
        near.filter(|&tile| self.records[tile].state == Decision::Undecided)
    }

    /// The wants of tiles that have no remedy in common add up, and together must be within the budget.
    fn prospect(&mut self, budget: u32) -> Prospect {
        self.step += 1;
        let (mut total, mut fewest) = (0, None);
        let around = self.live.iter().flat_map(|&tile| &self.neighbours[tile]);
        for &tile in self.live.iter().rev().chain(around) {
            let want = self.want(tile);
            if want == 0 {
                continue;
            }
            let remedies: TileNumbers = self.remedies(tile).collect();
            if remedies.iter().all(|&remedy| self.records[remedy].claimed != self.step) {
                remedies.iter().for_each(|&remedy| self.records[remedy].claimed = self.step);
                total += want;
            }
            if want.max(total) > budget || want as usize > remedies.len() {
                return Prospect::Hopeless;
            }
            if fewest.is_none_or(|(count, _)| remedies.len() < count) {
                fewest = Some((remedies.len(), tile));
            }
        }
        fewest.map_or(Prospect::Still, |(_, tile)| Prospect::Wanting(tile))
    }

    fn within_two_steps(&self) -> Vec<usize> {
        let around = self.live.iter().flat_map(|&tile| &self.neighbours[tile]);
        let mut tiles: Vec<_> = around.flat_map(|&tile| self.remedies(tile)).collect();
        tiles.sort_unstable();
        tiles.dedup();
        tiles
    }

    fn is_strict(&self) -> bool {
        let place = |tile: &usize| self.live.iter().position(|live| live == tile).map(|place| place as u32);
        let beside = |&tile: &usize| self.neighbours[tile].iter().filter_map(place).collect::<Vec<_>>();
        let islands = components(&self.live.iter().map(beside).collect::<Vec<_>>());
        if islands.len() == 1 {
            return true;
        }
        // For each dead tile nearby, the island of each of its live neighbours, as a bit.
        let island = |place: u32| islands.iter().position(|island| island.contains(&place)).map(|island| 1 << island);
        let dead = self.live.iter().flat_map(|&tile| &self.neighbours[tile]).filter(|tile| place(tile).is_none());
        let dead: Vec<Vec<u32>> = dead.map(|tile| beside(tile).into_iter().filter_map(island).collect()).collect();
        let is_still = |group: u32| {
            let count = |islands: &Vec<u32>| islands.iter().filter(|&island| island & group != 0).count() as u32;
            dead.iter().all(|islands| !self.rule.lives(false, count(islands)))
        };
        !divides((1 << islands.len()) - 1, &is_still)
    }
}

/// Whether a set of islands, with a bit for each, can be divided into two or more groups that are each still.
fn divides(set: u32, is_still: &impl Fn(u32) -> bool) -> bool {
    // The lowest island is in the first group. `rest` goes down through every set of the others.
    let others = set & (set - 1);
    let mut rest = others;
    while rest != 0 {
        if is_still(set & !rest) && (is_still(rest) || divides(rest, is_still)) {
            return true;
        }
        rest = (rest - 1) & others;
    }
    false
}
