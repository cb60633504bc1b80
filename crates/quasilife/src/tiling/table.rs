//! Dense tile numbers and the neighbour table over them.

use std::ops;

use super::Address;

/// A tile's number within one [`Patch`](super::Patch). It indexes any vector that has an entry for each tile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Index(pub u32);

impl<T> ops::Index<Index> for Vec<T> {
    type Output = T;

    #[inline]
    fn index(&self, tile: Index) -> &T {
        &self[tile.0 as usize]
    }
}

impl<T> ops::IndexMut<Index> for Vec<T> {
    #[inline]
    fn index_mut(&mut self, tile: Index) -> &mut T {
        &mut self[tile.0 as usize]
    }
}

/// A row of neighbours for each tile, all of one capacity, so that a row can fill up after later ones.
pub(super) struct NeighbourTable {
    pub addresses: Vec<Address>,
    stride: usize,
    lengths: Vec<u8>,
    rows: Vec<Index>,
}

impl NeighbourTable {
    pub fn new(max_neighbours: usize) -> NeighbourTable {
        NeighbourTable { addresses: Vec::new(), stride: max_neighbours, lengths: Vec::new(), rows: Vec::new() }
    }

    /// Numbers a tile that has no number yet.
    pub fn add(&mut self, address: Address) -> Index {
        let tile = Index(self.addresses.len() as u32);
        self.addresses.push(address);
        self.lengths.push(0);
        self.rows.resize(self.rows.len() + self.stride, tile);
        tile
    }

    #[inline]
    pub fn row(&self, tile: Index) -> &[Index] {
        &self.rows[tile.0 as usize * self.stride..][..usize::from(self.lengths[tile])]
    }

    /// The row at its full capacity. The tile itself fills the places that no neighbour has.
    #[inline]
    pub fn padded_row(&self, tile: Index) -> &[Index] {
        &self.rows[tile.0 as usize * self.stride..][..self.stride]
    }

    pub fn append(&mut self, tile: Index, neighbour: Index) {
        self.rows[tile.0 as usize * self.stride..][..self.stride][usize::from(self.lengths[tile])] = neighbour;
        self.lengths[tile] += 1;
    }
}
