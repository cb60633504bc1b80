//! Which tiles are stepped, and where their vectors lie.
//!
//! A *slot* is a tile's place in the arrays of vectors. Slot 0 is no tile. The region comes next, from its middle outwards,
//! which keeps a tile's neighbours near it in memory; tiles outside get slots as they are met.
//!
//! A tile is *open* when it and all its neighbours are stepped. The region always is. A tile outside it must be opened as
//! soon as it comes alive, and can be closed when no running soup has been there. Stepped tiles that are not open are the
//! *rim*. So only open tiles are ever alive between generations.

use super::kernel::{Band, MAX_WIDTH};
use crate::tiling::{Index, Patch};

/// Tiles are sorted by their number of neighbours only within bands of this many, whose vectors fit the fastest cache.
const BAND: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Idle,
    Rim,
    Open,
}

#[derive(Default)]
pub(super) struct Layout {
    /// By slot.
    pub tiles: Vec<Index>,
    statuses: Vec<Status>,
    /// By tile, or 0.
    slots: Vec<u32>,
    /// The slot of each tile of the region, in the order given.
    pub region: Vec<u32>,
    /// The region's slots in order, then the other open ones.
    pub open: Vec<u32>,
    rim: Vec<u32>,
    /// The first slot after the region and its neighbours, which are always stepped.
    first_loose: u32,
    /// All but the last, which holds the loose tiles, never change.
    pub bands: Vec<Band>,
}

impl Layout {
    pub fn new(patch: &mut Patch, region: &[Index]) -> Layout {
        let mut layout = Layout { tiles: vec![Index(0)], statuses: vec![Status::Idle], ..Layout::default() };
        layout.place(patch, region.to_vec());
        layout.region = region.iter().map(|&tile| layout.slot(tile)).collect();
        layout.open = (1..=region.len() as u32).collect();
        layout.statuses[1..].fill(Status::Open);

        let mut border: Vec<_> = region.iter().flat_map(|&tile| patch.neighbours(tile)).copied().collect();
        border.retain(|tile| layout.slots.get(tile.0 as usize).is_none_or(|&slot| slot == 0));
        border.sort_unstable();
        border.dedup();
        layout.place(patch, border);
        layout.first_loose = layout.tiles.len() as u32;
        for slot in 1..layout.first_loose {
            if (slot as usize - 1).is_multiple_of(BAND) {
                layout.bands.push(Band::default());
            }
            layout.add_row(patch, slot);
        }
        layout.bands.push(Band::default());
        layout.close_unless(patch, |_| false);
        layout
    }

    /// Gives slots to tiles, in the order in which they will be stepped.
    fn place(&mut self, patch: &mut Patch, mut tiles: Vec<Index>) {
        tiles.iter().for_each(|&tile| patch.complete(tile));
        tiles.chunks_mut(BAND).for_each(|band| band.sort_by_key(|&tile| patch.neighbours(tile).len()));
        for tile in tiles {
            self.slot(tile);
        }
    }

    #[inline]
    fn slot(&mut self, tile: Index) -> u32 {
        if self.slots.len() <= tile.0 as usize {
            self.slots.resize(2 * tile.0 as usize + 1, 0);
        }
        if self.slots[tile] == 0 {
            self.slots[tile] = self.tiles.len() as u32;
            self.tiles.push(tile);
            self.statuses.push(Status::Idle);
        }
        self.slots[tile]
    }

    /// Has a tile stepped with the last band.
    fn add_row(&mut self, patch: &mut Patch, slot: u32) {
        let tile = self.tiles[slot as usize];
        patch.complete(tile);
        let neighbours = patch.neighbours(tile);
        let mut row = [0; MAX_WIDTH];
        row.iter_mut().zip(neighbours).for_each(|(place, &neighbour)| *place = self.slot(neighbour));
        self.bands.last_mut().expect("a band has been begun").push(slot, &row[..neighbours.len()]);
    }

    /// The open slots outside the region.
    pub fn outside(&self) -> &[u32] {
        &self.open[self.region.len()..]
    }

    /// How many tiles are stepped.
    pub fn stepped(&self) -> usize {
        self.open.len() + self.rim.len()
    }

    /// Opens the tiles of the rim that are alive.
    #[inline(always)]
    pub fn open_rim(&mut self, patch: &mut Patch, is_alive: impl Fn(usize) -> bool) {
        // Going backwards leaves out the new rim, which has no vectors yet.
        for place in (0..self.rim.len()).rev() {
            if is_alive(self.rim[place] as usize) {
                let slot = self.rim.swap_remove(place);
                self.statuses[slot as usize] = Status::Open;
                self.open.push(slot);
                self.step_neighbours(patch, slot);
            }
        }
    }

    fn step_neighbours(&mut self, patch: &mut Patch, slot: u32) {
        let tile = self.tiles[slot as usize];
        for place in 0..patch.neighbours(tile).len() {
            let neighbour = self.slots[patch.neighbours(tile)[place]];
            if self.statuses[neighbour as usize] == Status::Idle {
                self.statuses[neighbour as usize] = Status::Rim;
                self.rim.push(neighbour);
                self.add_row(patch, neighbour);
            }
        }
    }

    /// Closes every tile outside the region that is not needed.
    pub fn close_unless(&mut self, patch: &mut Patch, mut is_needed: impl FnMut(usize) -> bool) {
        let first_outside = self.region.len() + 1;
        let mut kept = self.open.split_off(self.region.len());
        kept.retain(|&slot| is_needed(slot as usize));
        kept.sort_unstable();
        self.statuses[first_outside..].fill(Status::Idle);
        self.statuses[first_outside..self.first_loose as usize].fill(Status::Rim);
        kept.iter().for_each(|&slot| self.statuses[slot as usize] = Status::Open);
        self.rim.clear();
        self.rim.extend((1..self.first_loose).filter(|&slot| self.statuses[slot as usize] == Status::Rim));
        self.bands.last_mut().expect("the loose tiles have a band").clear();
        for &slot in &kept {
            if slot >= self.first_loose {
                self.add_row(patch, slot);
            }
            self.step_neighbours(patch, slot);
        }
        self.open.extend(kept);
    }
}
