//! Finding neighbours from corners alone, so that a tiling need only say where its tiles are.
//!
//! A *joint* is a corner, or for the edge neighbourhood the middle of an edge. Tiles are neighbours when they share a joint.
//! Tiles arrive a chunk at a time, and each is linked with those that came to its joints before it.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::table::NeighbourTable;
use super::{Address, Chunk, Index, Neighbourhood, Point, World};

/// A joint's coordinates in 1024ths of an edge. Distinct joints are much further apart than that.
type JointKey = (i64, i64);

/// The tiles that have come to some joints.
#[derive(Default)]
struct Meetings {
    /// For each joint, the place in `arrivals` of the last tile to come.
    latest: FxHashMap<JointKey, u32>,
    /// Each tile at each joint, with the place of the one that came there before it.
    arrivals: Vec<(Index, Option<u32>)>,
}

impl Meetings {
    /// Adds a tile to a joint, and gives those that were there, the latest first.
    fn arrive(&mut self, joint: JointKey, tile: Index) -> impl Iterator<Item = Index> {
        let before = self.latest.insert(joint, self.arrivals.len() as u32);
        self.arrivals.push((tile, before));
        let arrival = |place: Option<u32>| place.map(|place| self.arrivals[place as usize]);
        std::iter::successors(arrival(before), move |&(_, before)| arrival(before)).map(|(tile, _)| tile)
    }

    fn clear(&mut self) {
        self.latest.clear();
        self.arrivals.clear();
    }
}

#[derive(Default)]
pub(super) struct Joints {
    /// The indices of each chunk's tiles. Tiles that lie close together mostly have close indices, which suits the cache.
    chunks: FxHashMap<Chunk, Range<usize>>,
    /// Each of those ranges, in order of address.
    by_address: Vec<Index>,
    /// The joints that tiles of another chunk could share.
    borders: Meetings,
    /// The other joints of the chunk that is being made.
    inner: Meetings,
    /// For each tile, whether it is so deep in its chunk that all its neighbours came with it.
    deep: Vec<bool>,
}

impl Joints {
    /// The index of a tile of the world.
    pub fn index(&mut self, world: &World, table: &mut NeighbourTable, address: Address) -> Index {
        let range = self.chunk(world, table, Chunk::containing(centre(world, address)));
        let tiles = &self.by_address[range];
        tiles[tiles
            .binary_search_by_key(&address, |&tile| table.addresses[tile])
            .expect("a chunk holds all of its tiles")]
    }

    /// Makes every chunk that could hold a neighbour of a tile.
    pub fn surround(&mut self, world: &World, table: &mut NeighbourTable, tile: Index) {
        if !self.deep[tile] {
            let span = 2.0 * world.tiling().tile_radius();
            for chunk in Chunk::covering(centre(world, table.addresses[tile]), [span; 2]) {
                self.chunk(world, table, chunk);
            }
        }
    }

    fn chunk(&mut self, world: &World, table: &mut NeighbourTable, chunk: Chunk) -> Range<usize> {
        if let Some(range) = self.chunks.get(&chunk) {
            return range.clone();
        }
        let middle = key(chunk.middle());
        let (mut tiles, mut order) = (Vec::new(), Vec::new());
        world.tiling().tiles_in(chunk, |tile, centre| {
            if world.encloses(tile.address()) {
                order.push((z_order(key(centre), middle), tiles.len() as u32));
                tiles.push(tile);
            }
        });
        order.sort_unstable_by_key(|&(near, place)| u64::from(near) << 32 | u64::from(place));
        let range = table.addresses.len()..table.addresses.len() + tiles.len();

        let inner_half = ((Chunk::SIDE as f64 / 2.0 - world.tiling().tile_radius()) * 1024.0) as i64 - 2;
        for tile in order.into_iter().map(|(_, place)| &tiles[place as usize]) {
            let index = table.add(tile.address());
            let mut deep = true;
            for (from, to) in tile.edges() {
                let joint = key(match world.neighbourhood() {
                    Neighbourhood::Vertex => from,
                    Neighbourhood::Edge => Point { x: (from.x + to.x) >> 1, y: (from.y + to.y) >> 1 },
                });
                let inner = (joint.0 - middle.0).abs().max((joint.1 - middle.1).abs()) < inner_half;
                deep &= inner;
                for other in if inner { &mut self.inner } else { &mut self.borders }.arrive(joint, index) {
                    // Whatever this tile has already been linked with ends its row with this tile.
                    if table.row(other).last() != Some(&index) {
                        table.append(index, other);
                        table.append(other, index);
                    }
                }
            }
            self.deep.push(deep);
        }
        self.inner.clear();
        self.by_address.extend(range.clone().map(|index| Index(index as u32)));
        self.by_address[range.clone()].sort_unstable_by_key(|&tile| table.addresses[tile]);
        self.chunks.insert(chunk, range.clone());
        range
    }
}

fn key(point: Point) -> JointKey {
    ((point.x >> 60) as i64, (point.y >> 60) as i64)
}

/// Numbers the unit squares of a chunk quarter by quarter, each of those in the same way, and so on.
fn z_order(point: JointKey, middle: JointKey) -> u32 {
    let [x, y] = [point.0 - middle.0, point.1 - middle.1].map(|offset| ((offset >> 10) + Chunk::SIDE / 2) as u32);
    (0..Chunk::SIDE.ilog2()).map(|bit| (x >> bit & 1 | (y >> bit & 1) << 1) << (2 * bit)).sum()
}

fn centre(world: &World, address: Address) -> Point {
    world.tiling().geometry().centre(address).expect("a patch is given only its world's addresses")
}
