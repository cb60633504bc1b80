//! Finding neighbours from corners alone, so that a tiling need only say where its tiles are.
//!
//! A *joint* is a corner, or for the edge neighbourhood the middle of an edge. Tiles are neighbours when they share a joint.
//! Tiles arrive a chunk at a time, and each is linked with those that came to its joints before it. A chunk keeps the joints
//! that lie in it until all nine chunks of its *group* have been made, so only those at the rim of a patch take memory.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::table::NeighbourTable;
use super::{Address, Chunk, Index, Neighbourhood, Point, Tile, World};
use crate::bits::bits;

/// Places are in so many parts of an edge. Distinct joints are much further apart than one.
const PARTS: i32 = 1024;
/// The chunks of a group go row by row.
const GROUP: usize = 9;

/// A point, from the corner of a chunk.
type ChunkPlace = [i32; 2];

/// The tiles that have come to the joints in one chunk.
#[derive(Default)]
struct Meetings {
    /// For each joint, the place in `arrivals` of the last tile to come.
    latest: FxHashMap<u32, u32>,
    /// Each tile at each joint, with the place of the one that came there before it.
    arrivals: Vec<(Index, Option<u32>)>,
}

impl Meetings {
    /// Adds a tile to a joint, and gives those that were there, the latest first.
    #[inline]
    fn arrive(&mut self, [x, y]: ChunkPlace, tile: Index) -> impl Iterator<Item = Index> {
        let before = self.latest.insert((x << u16::BITS | y) as u32, self.arrivals.len() as u32);
        self.arrivals.push((tile, before));
        let arrival = |place: Option<u32>| place.map(|place| self.arrivals[place as usize]);
        std::iter::successors(arrival(before), move |&(_, before)| arrival(before)).map(|(tile, _)| tile)
    }
}

/// A chunk that has been made, or is in the group of one.
struct KnownChunk {
    chunk: Chunk,
    /// The indices of its tiles, once it has been made. Tiles that lie close together mostly have close indices, which suits the cache.
    tiles: Option<Range<u32>>,
    /// The chunks of its group that have been made, as bits.
    made: u16,
    /// A place in [`Joints::meetings`].
    meetings: Option<u32>,
}

pub(super) struct Joints {
    /// The others are copies of it.
    first_chunk: Chunk,
    chunks: Vec<KnownChunk>,
    /// The place of each in `chunks`.
    numbers: FxHashMap<Chunk, u32>,
    /// The indices of each chunk's tiles, in order of address.
    by_address: Vec<Index>,
    /// For each tile, the number of its chunk, and the chunks of that group which could hold a neighbour.
    needs: Vec<(u32, u16)>,
    meetings: Vec<Meetings>,
    /// The places of those that are empty, and belong to no chunk.
    free_meetings: Vec<u32>,
    /// Working memory.
    tiles: Vec<Tile>,
}

impl Joints {
    /// The chunk must be wider than any tile.
    pub fn new(first_chunk: Chunk) -> Joints {
        let (chunks, numbers, by_address, needs, meetings, free_meetings, tiles) = Default::default();
        Joints { first_chunk, chunks, numbers, by_address, needs, meetings, free_meetings, tiles }
    }

    /// The index of a tile of the world.
    pub fn index(&mut self, world: &World, table: &mut NeighbourTable, address: Address) -> Index {
        let centre = world.tiling().geometry().centre(address).expect("a patch is given only its world's addresses");
        let range = self.make(world, table, self.first_chunk.copy_at(self.first_chunk.steps_to(centre)));
        let tiles = &self.by_address[range.start as usize..range.end as usize];
        let place = tiles.binary_search_by_key(&address, |&tile| table.addresses[tile]);
        tiles[place.expect("a chunk holds all of its tiles")]
    }

    /// Makes every chunk that could hold a neighbour of a tile.
    pub fn surround(&mut self, world: &World, table: &mut NeighbourTable, tile: Index) {
        let (number, needed) = self.needs[tile];
        let KnownChunk { chunk, made, .. } = self.chunks[number as usize];
        for member in bits((needed & !made).into()) {
            self.make(world, table, member_of_group(chunk, member));
        }
    }

    fn number(&mut self, chunk: Chunk) -> usize {
        *self.numbers.entry(chunk).or_insert_with(|| {
            self.chunks.push(KnownChunk { chunk, tiles: None, made: 0, meetings: None });
            self.chunks.len() as u32 - 1
        }) as usize
    }

    /// Gives the indices of a chunk's tiles, which it makes if it has not yet.
    fn make(&mut self, world: &World, table: &mut NeighbourTable, chunk: Chunk) -> Range<u32> {
        let number = self.number(chunk);
        if let Some(range) = &self.chunks[number].tiles {
            return range.clone();
        }
        let group: [_; GROUP] = std::array::from_fn(|member| self.number(member_of_group(chunk, member)));
        let range = self.add_tiles(world, table, chunk, group);
        self.chunks[number].tiles = Some(range.clone());
        self.by_address.extend(range.clone().map(Index));
        self.by_address[range.start as usize..].sort_unstable_by_key(|&tile| table.addresses[tile]);

        for (member, number) in group.into_iter().enumerate() {
            let KnownChunk { made, meetings, .. } = &mut self.chunks[number];
            *made |= 1 << (GROUP - 1 - member);
            if let Some(place) = meetings.take_if(|_| made.count_ones() == GROUP as u32) {
                self.meetings[place as usize].latest.clear();
                self.meetings[place as usize].arrivals.clear();
                self.free_meetings.push(place);
            }
        }
        range
    }

    fn add_tiles(
        &mut self,
        world: &World,
        table: &mut NeighbourTable,
        chunk: Chunk,
        group: [usize; GROUP],
    ) -> Range<u32> {
        let (origin, side) = (Point::whole(chunk.corner()[0], chunk.corner()[1]), chunk.side() as i32 * PARTS);
        let place = |point: Point| (point - origin).in_parts(PARTS);
        let (mut tiles, mut order) = (std::mem::take(&mut self.tiles), Vec::new());
        world.tiling().tiles_in(chunk, |tile, centre| {
            if world.encloses(tile.address()) {
                order.push((z_order(place(centre)), tiles.len() as u32));
                tiles.push(tile);
            }
        });
        order.sort_unstable_by_key(|&(near, place)| u64::from(near) << u32::BITS | u64::from(place));

        // Which column or row of the group a coordinate is in.
        let third = |at: i32| usize::from(at >= 0) + usize::from(at >= side);
        let radius = (world.tiling().tile_radius() * f64::from(PARTS)) as i32 + 2;
        let first = table.addresses.len() as u32;
        for tile in order.into_iter().map(|(_, place)| &tiles[place as usize]) {
            let (index, mut needed) = (table.add(tile.address()), 0);
            for (from, to) in tile.edges() {
                let [x, y] = place(match world.neighbourhood() {
                    Neighbourhood::Vertex => from,
                    Neighbourhood::Edge => Point { x: (from.x + to.x) >> 1, y: (from.y + to.y) >> 1 },
                });
                let columns = 1 << third(x - radius) | 1 << third(x + radius);
                needed |= columns << (3 * third(y - radius)) | columns << (3 * third(y + radius));
                let meetings = self.meetings_in(group[3 * third(y) + third(x)], tiles.len());
                for other in meetings.arrive([x, y].map(|at| at + side - third(at) as i32 * side), index) {
                    // Whatever this tile has already been linked with ends its row with this tile.
                    if table.row(other).last() != Some(&index) {
                        table.append(index, other);
                        table.append(other, index);
                    }
                }
            }
            self.needs.push((group[GROUP / 2] as u32, needed));
        }
        tiles.clear();
        self.tiles = tiles;
        first..table.addresses.len() as u32
    }

    /// The meetings in a chunk. If it has none yet, room is made for those of about so many tiles.
    #[inline]
    fn meetings_in(&mut self, chunk: usize, tiles: usize) -> &mut Meetings {
        let place = self.chunks[chunk].meetings.get_or_insert_with(|| {
            self.free_meetings.pop().unwrap_or_else(|| {
                let latest = FxHashMap::with_capacity_and_hasher(tiles, Default::default());
                self.meetings.push(Meetings { latest, arrivals: Vec::with_capacity(5 * tiles) });
                self.meetings.len() as u32 - 1
            })
        });
        &mut self.meetings[*place as usize]
    }
}

fn member_of_group(middle: Chunk, member: usize) -> Chunk {
    middle.copy_at([member % 3, member / 3].map(|third| third as i64 - 1))
}

/// Numbers the unit squares of a chunk quarter by quarter, each of those in the same way, and so on.
fn z_order(place: ChunkPlace) -> u32 {
    let [x, y] = place.map(|at| (at / PARTS) as u32);
    (0..Chunk::SIDE.ilog2()).map(|bit| (x >> bit & 1 | (y >> bit & 1) << 1) << (2 * bit)).sum()
}
