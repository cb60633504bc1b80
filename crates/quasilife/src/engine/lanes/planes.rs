//! One generation of all the running soups.

use std::ops::{Index, IndexMut};

use super::vector::{Aligned, Vector, aligned};

/// For each plane of the rule's [codes](crate::rule::circuit), a vector for each slot.
#[derive(Clone)]
pub(super) struct Planes<const WORDS: usize>(Vec<Aligned<Vector<WORDS>>>);

impl<const WORDS: usize> Planes<WORDS> {
    pub fn new(planes: usize, slots: usize) -> Planes<WORDS> {
        Planes(vec![aligned(std::iter::repeat_n(Vector::NONE, slots)); planes])
    }

    /// New slots are dead.
    pub fn resize(&mut self, slots: usize) {
        self.0.iter_mut().for_each(|plane| plane.resize(slots, Vector::NONE));
    }

    #[inline(always)]
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &[Vector<WORDS>]> {
        self.0.iter().map(Aligned::as_slice)
    }

    #[inline(always)]
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut [Vector<WORDS>]> {
        self.0.iter_mut().map(Aligned::as_mut_slice)
    }

    /// The lanes in which a tile is not dead.
    #[inline(always)]
    pub fn alive(&self, slot: usize) -> Vector<WORDS> {
        let mut lanes = Vector::NONE;
        for plane in self.iter() {
            lanes |= plane[slot];
        }
        lanes
    }

    /// The code of one tile in one lane.
    pub fn code(&self, slot: usize, lane: usize) -> u32 {
        self.iter().rev().fold(0, |code, plane| 2 * code + u32::from(plane[slot].has(lane)))
    }

    /// The lanes in which one tile differs.
    #[inline(always)]
    pub fn difference_at(&self, other: &Planes<WORDS>, slot: usize) -> Vector<WORDS> {
        let mut lanes = Vector::NONE;
        for (own, other) in self.iter().zip(other.iter()) {
            lanes |= own[slot] ^ other[slot];
        }
        lanes
    }

    /// The lanes in which any of some tiles differs.
    #[inline(always)]
    pub fn difference(&self, other: &Planes<WORDS>, slots: &[u32]) -> Vector<WORDS> {
        let mut lanes = Vector::NONE;
        for (own, other) in self.iter().zip(other.iter()) {
            for &slot in slots {
                lanes |= own[slot as usize] ^ other[slot as usize];
            }
        }
        lanes
    }

    /// Replaces the vectors of some tiles with a function of them and of another generation's.
    #[inline(always)]
    pub fn combine(
        &mut self,
        other: &Planes<WORDS>,
        slots: &[u32],
        combine: impl Fn(Vector<WORDS>, Vector<WORDS>) -> Vector<WORDS>,
    ) {
        for (own, other) in self.iter_mut().zip(other.iter()) {
            for &slot in slots {
                own[slot as usize] = combine(own[slot as usize], other[slot as usize]);
            }
        }
    }

    /// Kills some tiles in all lanes but these.
    #[inline(always)]
    pub fn keep(&mut self, lanes: Vector<WORDS>, slots: &[u32]) {
        for plane in self.iter_mut() {
            for &slot in slots {
                plane[slot as usize] &= lanes;
            }
        }
    }
}

impl<const WORDS: usize> Index<usize> for Planes<WORDS> {
    type Output = [Vector<WORDS>];

    #[inline(always)]
    fn index(&self, plane: usize) -> &[Vector<WORDS>] {
        &self.0[plane]
    }
}

impl<const WORDS: usize> IndexMut<usize> for Planes<WORDS> {
    #[inline(always)]
    fn index_mut(&mut self, plane: usize) -> &mut [Vector<WORDS>] {
        &mut self.0[plane]
    }
}
