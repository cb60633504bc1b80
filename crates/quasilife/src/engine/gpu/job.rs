//! What a GPU is asked, and what it answers.

use std::ops::Range;
use std::sync::Arc;

use crate::rule::LifeLike;

/// The soups in a word.
pub(crate) const WORD_LANES: usize = 32;
/// So many tiles in a row are stepped or skipped together, so they should lie close together.
pub(crate) const CHUNK: usize = 32;
/// The depth at which every soup is first run.
pub(crate) const FIRST_DEPTH: u32 = 4;
/// The greatest depth. A word needs about four bytes for each tile and each generation of it.
pub(crate) const MAX_DEPTH: u32 = 256;

/// The columns of a disc's table. Each neighbour then takes half a column.
pub(super) const ROLE_COLUMN: usize = 0;
pub(super) const SHAPE_COLUMN: usize = 1;
pub(super) const PLACE_COLUMNS: usize = 2;
pub(super) const DIRECTION_COLUMNS: usize = 4;
pub(super) const NEIGHBOUR_COLUMNS: usize = 6;

/// A tile's role has these flags, above the rank of its source.
pub(super) const HAS_SOURCE: u32 = 1 << 16;
pub(super) const IN_REGION: u32 = 1 << 17;
pub(super) const ON_RIM: u32 = 1 << 18;

/// What a device allows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DeviceLimits {
    pub workgroup_bytes: usize,
    /// In a workgroup that runs a word. It is a multiple of [`CHUNK`].
    pub threads: usize,
    /// The most numbers in a buffer.
    pub buffer_length: usize,
}

impl DeviceLimits {
    /// Workgroup memory that `settle` needs besides its tiles.
    const BOOKKEEPING_BYTES: usize = 1024;
    /// What `separate` needs for each member of an ash, and for each of its few counters.
    const MEMBER_BYTES: usize = 36;

    /// The most tiles in a disc. Each has four bytes of workgroup memory, as does each chunk, and a bit in a thread's mask.
    pub fn max_tiles(self) -> usize {
        let chunks = (self.workgroup_bytes - Self::BOOKKEEPING_BYTES) / (4 * CHUNK + 4);
        (chunks * CHUNK).min(self.threads * u32::BITS as usize)
    }

    /// The most tiles that may be alive at some time in the last cycle of a soup of so many. It is a power of two.
    pub(super) fn max_members(self, region: usize) -> usize {
        let fitting = 1 << (self.workgroup_bytes / Self::MEMBER_BYTES - 1).ilog2();
        (region / 2).next_power_of_two().max(256).min(fitting)
    }
}

/// A tile of a disc. Tiles are numbered by their places in it.
pub(crate) struct DiscTile<'a> {
    /// Its neighbours that are in the disc.
    pub neighbours: &'a [u16],
    /// Whether it has others too. A soup is given up when such a tile comes alive.
    pub is_on_rim: bool,
    pub is_in_region: bool,
    /// The rank whose random bits it takes, unless it starts dead.
    pub source: Option<u16>,
    /// Its centre, in edges.
    pub place: [f32; 2],
    /// A unit vector. Tiles of one shape with the same direction are the same but for their places.
    pub direction: [f32; 2],
    pub shape: u32,
}

/// The tiles on which the soups of a site are run, as a table with a column for each fact.
pub(crate) struct DiscTable {
    pub(super) table: Vec<u32>,
    pub(super) real_tiles: usize,
    /// The number of tiles, made up to whole chunks with tiles that stay dead.
    pub(super) tiles: usize,
    /// The most tiles that its kernels allow for. It is also the number of a tile that is always dead.
    pub(super) capacity: usize,
    /// The most neighbours that a tile has.
    pub(super) width: usize,
}

impl DiscTable {
    /// Of dead tiles with no neighbours. `capacity` is a multiple of [`CHUNK`].
    pub fn new(real_tiles: usize, width: usize, capacity: usize) -> DiscTable {
        let (tiles, width) = (real_tiles.next_multiple_of(CHUNK), width.max(1));
        let mut table = vec![0; NEIGHBOUR_COLUMNS * tiles];
        table.resize((NEIGHBOUR_COLUMNS + width.div_ceil(2)) * tiles, from_halves([capacity as u16; 2]));
        DiscTable { table, real_tiles, tiles, capacity, width }
    }

    pub fn set(&mut self, number: usize, tile: &DiscTile) {
        let flag = |is_set: bool, flag: u32| if is_set { flag } else { 0 };
        let source = tile.source.map_or(0, |rank| HAS_SOURCE | u32::from(rank));
        let mut set = |column: usize, value: u32| self.table[column * self.tiles + number] = value;
        set(ROLE_COLUMN, source | flag(tile.is_in_region, IN_REGION) | flag(tile.is_on_rim, ON_RIM));
        set(SHAPE_COLUMN, tile.shape);
        for axis in 0..2 {
            set(PLACE_COLUMNS + axis, tile.place[axis].to_bits());
            set(DIRECTION_COLUMNS + axis, tile.direction[axis].to_bits());
        }
        for (column, pair) in (NEIGHBOUR_COLUMNS..).zip(tile.neighbours.chunks(2)) {
            set(column, from_halves([pair[0], pair.get(1).copied().unwrap_or(self.capacity as u16)]));
        }
    }
}

fn from_halves([low, high]: [u16; 2]) -> u32 {
    u32::from(high) << u16::BITS | u32::from(low)
}

/// Soups that are run together.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct SoupWord {
    /// How many past generations are kept. It is the least multiple of 4 that the periods of the soups divide, as far as that
    /// is known. Any other soup exits as [`DeviceExit::Repeats`].
    pub depth: u32,
    /// From 1 to [`WORD_LANES`] of them.
    pub soups: Vec<u64>,
}

/// Some soups of one setting, at one site.
#[derive(Clone)]
pub(crate) struct Job {
    /// The setting's word. Jobs of one setting cost much the same.
    pub setting: String,
    pub rule: LifeLike,
    /// The key of the random generator.
    pub key: [u64; 2],
    /// The density, in 64 binary places, unless it is 1.
    pub threshold: Option<u64>,
    /// How many ranks there are.
    pub region: usize,
    pub max_generations: u64,
    pub max_reach: u64,
    pub disc: Arc<DiscTable>,
    /// Words of one depth must have their soups in order.
    pub words: Vec<SoupWord>,
}

/// How a soup leaves the device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DeviceExit {
    /// Within its limits. Its objects have been counted.
    Settled { lifetime: u32, period: u32, ash_population: u32, reach: u32, objects: u32 },
    /// It passed the limit on reach.
    TooWide,
    /// It passed the limit on generations.
    TooLong,
    /// It will settle at this depth.
    Repeats(u32),
    /// It touched the rim, ran too long or left too much ash.
    Unfinished,
}

/// One of some objects that look alike.
#[derive(Clone)]
pub(crate) struct ListedObject {
    pub count: u32,
    pub first_soup: u64,
    pub(super) depth: u32,
    /// Its part of [`JobOutput::members`].
    pub(super) members: Range<usize>,
}

#[derive(Clone, Default)]
pub(crate) struct JobOutput {
    /// For each soup, word by word.
    pub exits: Vec<DeviceExit>,
    /// The objects of the settled soups. One form may come several times.
    pub objects: Vec<ListedObject>,
    /// For each tile of each object, its number and then its states, 32 generations to a number.
    pub(super) members: Vec<u32>,
}

/// How many numbers a member of an object takes.
pub(super) fn member_length(depth: u32) -> usize {
    1 + depth.div_ceil(u32::BITS) as usize
}

impl JobOutput {
    /// The number of each of an object's tiles, with its states over a whole number of periods.
    pub fn members(&self, object: &ListedObject) -> impl Iterator<Item = (usize, impl Iterator<Item = u8>)> {
        self.members[object.members.clone()].chunks(member_length(object.depth)).map(|member| {
            let state = |phase: u32| (member[1 + (phase / u32::BITS) as usize] >> (phase % u32::BITS) & 1) as u8;
            (member[0] as usize, (0..object.depth).map(state))
        })
    }

    /// Takes in that of the next words of its job.
    pub(super) fn append(&mut self, later: JobOutput) {
        let moved = |members: Range<usize>| self.members.len() + members.start..self.members.len() + members.end;
        self.objects
            .extend(later.objects.into_iter().map(|object| ListedObject { members: moved(object.members), ..object }));
        self.exits.extend(later.exits);
        self.members.extend(later.members);
    }
}
