//! A set whose members are numbered in the order of their arrival.
//!
//! The members lie in one array, so those made together share cache lines. They are found through an open-addressed
//! array of 32-bit slots, at most half full. A slot's low bits are a member's index and the bits to spare come from its
//! hash, so a search seldom touches a member that it does not want. Member 0 is the default value; it has no slot, and
//! a slot of 0 is vacant.

use super::memory::{prefer_huge_pages, prefetch};

const LEAST_SLOTS: usize = 1 << 10;

/// What a table holds.
pub(super) trait Interned: Copy + Default {
    fn hash(&self) -> u64;
    fn is_twin_of(&self, other: &Self) -> bool;
}

pub(super) struct InternTable<T> {
    pub members: Vec<T>,
    slots: Vec<u32>,
    /// The most members for which address space is set aside, so that they need never be moved.
    reserved: usize,
}

impl<T: Interned> InternTable<T> {
    /// The most that a member costs: itself, and four slots when they have just been doubled.
    pub const BYTES_PER_MEMBER: usize = size_of::<T>() + 4 * size_of::<u32>();

    /// A table that is expected to stay within `bytes`.
    pub fn new(bytes: usize) -> InternTable<T> {
        let mut table =
            InternTable { members: vec![T::default()], slots: Vec::new(), reserved: bytes / Self::BYTES_PER_MEMBER };
        table.reindex();
        table
    }

    /// The slot where the search for a hash starts, and the bits that mark the hash's slot.
    #[inline(always)]
    fn home(&self, hash: u64) -> (usize, u32) {
        let mask = self.slots.len() - 1;
        ((hash >> 32) as usize & mask, hash as u32 & !(mask as u32))
    }

    #[inline(always)]
    pub fn prefetch_slot(&self, hash: u64) {
        prefetch(&self.slots, self.home(hash).0);
    }

    /// The index of the twin of `member`, which is added if it has none. It must not be the default.
    #[inline(always)]
    pub fn intern(&mut self, member: T, hash: u64) -> u32 {
        let (mut place, mark) = self.home(hash);
        let mask = self.slots.len() - 1;
        while self.slots[place] != 0 {
            let index = self.slots[place] ^ mark;
            if self.members.get(index as usize).is_some_and(|found| found.is_twin_of(&member)) {
                return index;
            }
            place = (place + 1) & mask;
        }
        let index = self.members.len() as u32;
        self.slots[place] = mark | index;
        self.members.push(member);
        if 2 * self.members.len() > self.slots.len() {
            self.reindex();
        }
        index
    }

    /// Prefetches the member that a search for `hash` will most likely find.
    #[inline(always)]
    pub fn prefetch_member(&self, hash: u64) {
        let (place, mark) = self.home(hash);
        let likely = (self.slots[place] ^ mark).min(self.slots[(place + 1) & (self.slots.len() - 1)] ^ mark);
        prefetch(&self.members, (likely as usize).min(self.members.len()));
    }

    /// Keeps what `survivor` makes of each member and its index, in order, and gives back the memory of the rest.
    pub fn compact(&mut self, survivor: impl Fn(usize, T) -> Option<T>) {
        let mut index = 0;
        self.members.retain_mut(|member| {
            index += 1;
            survivor(index - 1, *member).map(|kept| *member = kept).is_some()
        });
        self.members.shrink_to_fit();
        self.reindex();
    }

    #[cold]
    fn reindex(&mut self) {
        const LOOKAHEAD: usize = 16;
        // Without the reservation the array just grows as any other does.
        if self.members.try_reserve_exact(self.reserved.saturating_sub(self.members.len())).is_ok() {
            prefer_huge_pages(&mut self.members);
        }
        let length = (2 * self.members.len()).next_power_of_two().max(LEAST_SLOTS);
        // The old slots go first, so that both are never held at once.
        self.slots = Vec::new();
        self.slots.reserve_exact(length);
        prefer_huge_pages(&mut self.slots);
        self.slots.resize(length, 0);
        for index in 1..self.members.len() {
            if let Some(ahead) = self.members.get(index + LOOKAHEAD) {
                self.prefetch_slot(ahead.hash());
            }
            let (mut place, mark) = self.home(self.members[index].hash());
            while self.slots[place] != 0 {
                place = (place + 1) & (length - 1);
            }
            self.slots[place] = mark | index as u32;
        }
    }
}

/// Folds 128 bits into a hash.
#[inline(always)]
pub(super) fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x9e37_79b9_7f4a_7c15) * u128::from(b ^ 0xd1b5_4a32_d192_ed03);
    (product as u64 ^ (product >> 64) as u64).wrapping_mul(0xbf58_476d_1ce4_e5b9)
}
