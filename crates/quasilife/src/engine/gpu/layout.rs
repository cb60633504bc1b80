//! Where the jobs of one dispatch lie in the device's buffers. Places and lengths are in 32-bit numbers, or in `tables` in
//! quads of those.
//!
//! | Buffer | Holds | Written by |
//! |---|---|---|
//! | `jobs`, `words` | A header for each | The host |
//! | `tables` | Each job's disc, and the groups that its soups are in | The host |
//! | `scratch` | Each job's starts, and each word's ring and ashes | The kernels |
//! | `slots` | Each job's hash table of objects | The kernels |
//! | `soups` | A row for each lane of each word | The kernels, for the host |
//! | `lists` | Each job's objects | The kernels, for the host |

use bytemuck::{Pod, Zeroable};

use super::job::{ListedObject, Quad, member_length};
use super::{DeviceExit, Job, JobOutput, SoupWord, WORD_LANES};
use crate::{Error, Result};

/// The values of [`SoupRow::exit`]. A row that has not been written has none of them.
pub(super) const UNFINISHED: u32 = 1;
pub(super) const SETTLED: u32 = 2;
pub(super) const TOO_WIDE: u32 = 3;
pub(super) const TOO_LONG: u32 = 4;
pub(super) const REPEATS: u32 = 5;
pub(super) const OUTGROWN: u32 = 6;

/// count.wgsl says what is in a slot, and at the head of a listed object.
pub(super) const SLOT_SIZE: usize = 3;
pub(super) const OBJECT_HEAD: usize = 3;
/// A listed object has about ten numbers, so this leaves a table under half full.
const LIST_NUMBERS_FOR_A_SLOT: usize = 4;

/// The random generator makes so many consecutive soups at once.
const GROUP: u64 = 64;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct JobHeader {
    key: [u32; 4],
    threshold: [u32; 2],
    /// Whether the density is 1.
    is_full: u32,
    pub region: u32,
    tiles: u32,
    max_generations: u32,
    max_reach: u32,
    first_word: u32,
    pub group_count: u32,
    /// These two are in `tables`.
    groups: u32,
    disc: u32,
    /// In `scratch`. Each half of each group has a row, with a number for each rank.
    starts: u32,
    slots: u32,
    pub slot_count: u32,
    /// In `lists`. The room does not count the list's first number, which is its length.
    list: u32,
    list_room: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct WordHeader {
    job: u32,
    depth: u32,
    /// How many soups it has.
    lanes: u32,
    /// These two are in `scratch`.
    ring: u32,
    ashes: u32,
    /// The place of each among all the soups of the job's groups.
    soups: [u32; WORD_LANES],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct SoupRow {
    exit: u32,
    lifetime: u32,
    /// For a soup that exits as `REPEATS`, the depth that it needs.
    period: u32,
    population: u32,
    reach: u32,
    members: u32,
    suspects: u32,
    objects: u32,
}

/// What a dispatch gives for a job.
pub(super) enum JobAnswer {
    Done {
        output: JobOutput,
        list_length: usize,
    },
    /// It must be run again, with a list of at least this length.
    NeedsRoom(usize),
    /// It must be run again in smaller pieces, since the device has refused the memory.
    Refused,
}

#[derive(Default)]
pub(super) struct BufferLayout {
    pub jobs: Vec<JobHeader>,
    pub words: Vec<WordHeader>,
    pub tables: Vec<Quad>,
    pub scratch_length: usize,
    pub slots_length: usize,
    pub lists_length: usize,
}

/// The most of `scratch` that a word needs: for its ring and two more rows, its ashes, and its starts.
pub(super) fn scratch_for(job: &Job, word: &SoupWord, max_members: usize) -> usize {
    let groups = word.soups.chunk_by(|a, b| a / GROUP == b / GROUP).count();
    ring_length(job, word) + ashes_length(word, max_members) + 2 * groups * job.region
}

fn ring_length(job: &Job, word: &SoupWord) -> usize {
    (word.depth as usize + 2) * job.disc.tiles
}

fn ashes_length(word: &SoupWord, max_members: usize) -> usize {
    word.soups.len() * max_members * (1 + member_length(word.depth))
}

fn halves(number: u64) -> [u32; 2] {
    [number as u32, (number >> u32::BITS) as u32]
}

/// Lengthens a buffer, and gives the place of the new part.
fn reserve(length: &mut usize, more: usize) -> u32 {
    *length += more;
    (*length - more) as u32
}

impl BufferLayout {
    pub fn add(&mut self, job: &Job, max_members: usize, list_room: usize) {
        let mut groups: Vec<_> = job.words.iter().flat_map(|word| &word.soups).map(|soup| soup / GROUP).collect();
        groups.dedup();
        groups.sort_unstable();
        groups.dedup();
        let slot_count = list_room / LIST_NUMBERS_FOR_A_SLOT;
        self.jobs.push(JobHeader {
            key: bytemuck::cast(job.key.map(halves)),
            threshold: halves(job.threshold.unwrap_or(0)),
            is_full: job.threshold.is_none().into(),
            region: job.region as u32,
            tiles: job.disc.tiles as u32,
            max_generations: job.max_generations.try_into().unwrap_or(u32::MAX),
            max_reach: job.max_reach.try_into().unwrap_or(u32::MAX),
            first_word: self.words.len() as u32,
            group_count: groups.len() as u32,
            disc: self.tables.len() as u32,
            groups: (self.tables.len() + job.disc.table.len()) as u32,
            starts: reserve(&mut self.scratch_length, 2 * groups.len() * job.region),
            slots: reserve(&mut self.slots_length, SLOT_SIZE * slot_count),
            slot_count: slot_count as u32,
            list: reserve(&mut self.lists_length, 1 + list_room),
            list_room: list_room as u32,
        });
        self.tables.extend(&job.disc.table);
        self.tables.extend(groups.iter().map(|&group| bytemuck::cast::<_, Quad>([group, 0].map(halves))));

        for word in &job.words {
            let (mut soups, mut group) = ([0; WORD_LANES], 0);
            for (place, soup) in soups.iter_mut().zip(&word.soups) {
                if groups[group] != soup / GROUP {
                    group = groups.partition_point(|&earlier| earlier < soup / GROUP);
                }
                *place = (group as u64 * GROUP + soup % GROUP) as u32;
            }
            self.words.push(WordHeader {
                job: self.jobs.len() as u32 - 1,
                depth: word.depth,
                lanes: word.soups.len() as u32,
                ring: reserve(&mut self.scratch_length, ring_length(job, word)),
                ashes: reserve(&mut self.scratch_length, ashes_length(word, max_members)),
                soups,
            });
        }
    }

    /// Reads the results of the job that was added in some place.
    pub fn answer(&self, place: usize, job: &Job, soups: &[SoupRow], lists: &[u32]) -> Result<JobAnswer> {
        let header = &self.jobs[place];
        let list_length = lists[header.list as usize] as usize;
        if list_length > header.list_room as usize {
            return Ok(JobAnswer::NeedsRoom(list_length));
        }
        let words = soups.chunks(WORD_LANES).skip(header.first_word as usize).zip(&job.words);
        let nonsense = || {
            Error::Gpu(
                "the GPU's results make no sense. They have not been stored; distrust all that this GPU has run".into(),
            )
        };
        let mut exits = Vec::with_capacity(job.words.len() * WORD_LANES);
        for row in words.flat_map(|(rows, word)| &rows[..word.soups.len()]) {
            exits.push(exit_of(row).ok_or_else(nonsense)?);
        }
        let list = &lists[header.list as usize + 1..][..list_length];
        let objects = listed_objects(job, list).ok_or_else(nonsense)?;
        Ok(JobAnswer::Done { output: JobOutput { exits, objects, members: list.into() }, list_length })
    }
}

fn exit_of(&SoupRow { exit, lifetime, period, population, reach, objects, .. }: &SoupRow) -> Option<DeviceExit> {
    match exit {
        UNFINISHED => Some(DeviceExit::Unfinished),
        OUTGROWN => Some(DeviceExit::Outgrown),
        SETTLED => Some(DeviceExit::Settled { lifetime, period, ash_population: population, reach, objects }),
        TOO_WIDE => Some(DeviceExit::TooWide),
        TOO_LONG => Some(DeviceExit::TooLong),
        REPEATS => Some(DeviceExit::Repeats(period)),
        _ => None,
    }
}

/// None if the list is not as the kernels write one.
fn listed_objects(job: &Job, list: &[u32]) -> Option<Vec<ListedObject>> {
    let (mut objects, mut next) = (Vec::new(), 0);
    while next < list.len() {
        let &[count, soup, size] = list[next..].first_chunk::<OBJECT_HEAD>()?;
        let word = job.words.get(soup as usize / WORD_LANES)?;
        let first_soup = *word.soups.get(soup as usize % WORD_LANES)?;
        let start = next + OBJECT_HEAD;
        next = start + size as usize * member_length(word.depth);
        let mut tiles = list.get(start..next)?.iter().step_by(member_length(word.depth));
        if size == 0 || tiles.any(|&tile| tile as usize >= job.disc.real_tiles) {
            return None;
        }
        objects.push(ListedObject { count, first_soup, depth: word.depth, members: start..next });
    }
    Some(objects)
}
