//! The engine for a single pattern: it stores each tile's tally, and looks only at tiles beside the last changes.

use super::{Change, Stepper};
use crate::Rule;
use crate::tiling::{Index, Patch};

#[derive(Clone, Copy, Default)]
struct SparseTile {
    tally: u64,
    state: u8,
    queued: bool,
    /// Whether the tile is in `Sparse::used`.
    used: bool,
}

pub(crate) struct Sparse {
    rule: Rule,
    records: Vec<SparseTile>,
    /// The tiles that have been alive since `load`.
    used: Vec<Index>,
    /// Its first `queued` tiles are those whose state or tally has changed since they were last looked at.
    queue: Vec<Index>,
    queued: usize,
    changes: Vec<Change>,
}

impl Sparse {
    pub fn new(rule: &Rule) -> Sparse {
        let (records, used, queue, changes) = Default::default();
        Sparse { rule: rule.clone(), records, used, queue, queued: 0, changes }
    }

    fn fit(&mut self, patch: &Patch) {
        if self.records.len() < patch.len() {
            self.records.resize(patch.len(), SparseTile::default());
        }
    }

    /// Carries out `self.changes`.
    fn apply(&mut self, patch: &mut Patch) {
        self.fit(patch);
        for at in 0..self.changes.len() {
            let Change { tile, from, to } = self.changes[at];
            if !self.records[tile].used {
                self.records[tile].used = true;
                self.used.push(tile);
                patch.complete(tile);
                self.fit(patch);
            }
            let neighbours = patch.neighbours(tile);
            if self.queue.len() <= self.queued + neighbours.len() {
                self.queue.resize(2 * (self.queued + neighbours.len() + 1), Index(0));
            }
            self.records[tile].state = to;
            let (records, queue, mut queued) = (&mut self.records[..], &mut self.queue[..], self.queued);
            // Whether a tile is queued already cannot be predicted, so it is written either way, with no branch.
            let mut touch = |tile: Index, added: u64| {
                let record = &mut records[tile.0 as usize];
                record.tally = record.tally.wrapping_add(added);
                queue[queued] = tile;
                queued += usize::from(!record.queued);
                record.queued = true;
            };
            touch(tile, 0);
            let added = self.rule.weight(to).wrapping_sub(self.rule.weight(from));
            neighbours.iter().for_each(|&neighbour| touch(neighbour, added));
            self.queued = queued;
        }
    }

    /// Empties the queue into `self.changes`.
    fn decide(&mut self, mut next: impl FnMut(&Rule, Index, u8, u64) -> u8) {
        self.changes.resize(self.queued, Change { tile: Index(0), from: 0, to: 0 });
        let mut changed = 0;
        for &tile in &self.queue[..self.queued] {
            let record = &mut self.records[tile];
            record.queued = false;
            let to = next(&self.rule, tile, record.state, record.tally);
            self.changes[changed] = Change { tile, from: record.state, to };
            changed += usize::from(to != record.state);
        }
        self.changes.truncate(changed);
        self.queued = 0;
    }
}

impl Stepper for Sparse {
    fn load(&mut self, patch: &mut Patch, tiles: &[(Index, u8)]) {
        self.records.clear();
        self.used.clear();
        self.queued = 0;
        self.changes.clear();
        self.changes.extend(tiles.iter().map(|&(tile, to)| Change { tile, from: 0, to }));
        self.apply(patch);
    }

    fn step(&mut self, patch: &mut Patch) {
        match self.rule.as_life_like() {
            Some(rule) => self.decide(|_, _, state, tally| u8::from(rule.lives(state == 1, tally as u32))),
            None if self.rule.counts_dead() => self.decide(|rule, tile, state, tally| {
                patch.complete(tile);
                rule.next(state, tally, patch.neighbours(tile).len())
            }),
            None => self.decide(|rule, _, state, tally| rule.next(state, tally, 0)),
        }
        self.apply(patch);
    }

    fn changes(&self) -> &[Change] {
        &self.changes
    }

    fn tiles(&self) -> Vec<(Index, u8)> {
        let states = self.used.iter().map(|&tile| (tile, self.records[tile].state));
        let mut tiles = Vec::with_capacity(self.used.len());
        tiles.extend(states.filter(|&(_, state)| state != 0));
        tiles.sort_unstable_by_key(|&(tile, _)| tile);
        tiles
    }
}
