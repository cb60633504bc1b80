//! HashLife's least squares, 16 by 16, and the vector kernel that steps four of them.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u32x8};

use super::table::{Interned, mix};
use crate::VectorLevel;
use crate::engine::square::gates::{AnyRule, ConwayGates, Gates, RowSums};
use crate::rule::LifeLike;

/// Bit x of `rows[y % 4][y / 4]` is the cell (x, y). With rows dealt out so, a row's neighbours lie in the same lane of
/// the next vectors, and a generation needs only two moves between lanes.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(align(32))]
pub(super) struct Leaf {
    rows: [[u16; 4]; 4],
}

impl Leaf {
    /// From the four leaves of a tree's branch.
    pub fn from_blocks(blocks: [u64; 4]) -> Leaf {
        let bytes = blocks.map(u64::to_le_bytes);
        let row = |y: usize| u16::from_le_bytes([bytes[y / 8 * 2][y % 8], bytes[y / 8 * 2 + 1][y % 8]]);
        Leaf { rows: std::array::from_fn(|k| std::array::from_fn(|i| row(4 * i + k))) }
    }

    pub fn blocks(&self) -> [u64; 4] {
        let byte = |q: usize, y: usize| self.rows[y % 4][q / 2 * 2 + y / 4].to_le_bytes()[q % 2];
        std::array::from_fn(|q| u64::from_le_bytes(std::array::from_fn(|y| byte(q, y))))
    }
}

impl Interned for Leaf {
    #[inline(always)]
    fn hash(&self) -> u64 {
        let [a, b, c, d] = self.rows.map(|rows| rows.iter().rev().fold(0, |word, &row| word << 16 | u64::from(row)));
        mix(mix(a, b) ^ c, d)
    }

    #[inline(always)]
    fn is_twin_of(&self, other: &Leaf) -> bool {
        self == other
    }
}

/// The middle of four leaves, at most 8 generations later.
pub(super) fn advance(leaves: [&Leaf; 4], generations: u32, rule: LifeLike, vectors: VectorLevel) -> Leaf {
    if rule == LifeLike::CONWAY {
        dispatch!(vectors.level, simd => kernel(simd, leaves, generations, &ConwayGates))
    } else {
        dispatch!(vectors.level, simd => kernel(simd, leaves, generations, &AnyRule::new(rule, u32x8::splat(simd, 0))))
    }
}

/// What lies beyond the 32 by 32 square is wrong, but the error spreads one cell a generation and spares the middle.
#[inline(always)]
fn kernel<S: Simd>(simd: S, leaves: [&Leaf; 4], generations: u32, gates: &impl Gates<u32x8<S>>) -> Leaf {
    let mut rows = [u32x8::splat(simd, 0); 4];
    for (k, vector) in rows.iter_mut().enumerate() {
        let mut lanes = [0; 8];
        for (i, lane) in lanes.iter_mut().enumerate() {
            *lane = u32::from(leaves[i / 4 * 2].rows[k][i % 4]) | u32::from(leaves[i / 4 * 2 + 1].rows[k][i % 4]) << 16;
        }
        *vector = lanes.simd_into(simd);
    }
    for _ in 0..generations {
        let (above, below) = (row(rows[3].rotate_elements_right::<1>()), row(rows[0].rotate_elements_left::<1>()));
        let [a, b, c, d] = [row(rows[0]), row(rows[1]), row(rows[2]), row(rows[3])];
        rows = [
            gates.next(above.sum, a, b.sum),
            gates.next(a.sum, b, c.sum),
            gates.next(b.sum, c, d.sum),
            gates.next(c.sum, d, below.sum),
        ];
    }
    let mut middle = Leaf::default();
    for (out, vector) in middle.rows.iter_mut().zip(rows) {
        for (i, row) in out.iter_mut().enumerate() {
            *row = (vector[i + 2] >> 8) as u16;
        }
    }
    middle
}

#[inline(always)]
fn row<S: Simd>(cells: u32x8<S>) -> RowSums<u32x8<S>> {
    RowSums::new(cells << 1, cells, cells >> 1)
}
