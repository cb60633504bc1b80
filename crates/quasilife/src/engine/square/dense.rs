//! The dense bit-parallel engine: every cell of a bounded grid in every generation, with no bookkeeping.
//!
//! Rows are arrays of words, lowest bit leftmost. Round the grid lie *ghost* cells, which are dead behind a wall and
//! copies across a seam: one column each side, and `DEPTH` rows above and below. A pass goes down the grid once, a band
//! at a time, and takes each band through `DEPTH` generations while it is in the cache. Each generation's band lies one
//! row higher than the one before, so its inputs are ready, and two buffers are enough.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u64x4};

use super::axis::Axis;
use super::gates::{AnyRule, ConwayGates, Gates, RowSums};
use crate::engine::VectorLevel;
use crate::pattern::tree::{Builder, Rectangle, Tree};
use crate::rule::LifeLike;
use crate::{Interrupt, Result};

/// The generations in a pass.
const DEPTH: usize = 8;
/// The rows in a band.
const BAND: usize = 16;
/// The words in a vector.
const LANES: usize = 4;

/// A two-state pattern on a bounded square grid, being run.
#[derive(Clone)]
pub(super) struct Dense {
    rule: LifeLike,
    level: VectorLevel,
    shape: DenseSize,
    cells: Vec<u64>,
    spare: Vec<u64>,
}

#[derive(Clone, Copy)]
pub(super) struct DenseSize {
    axes: [Axis; 2],
    width: usize,
    height: usize,
    /// The words in a row: one for the west ghost, whole vectors for the cells, and one more for the east ghost.
    pitch: usize,
}

impl DenseSize {
    /// The layout of a grid, if it is bounded both ways and two copies of the engine fit in `memory` bytes.
    pub fn new(axes: [Axis; 2], memory: u64) -> Option<DenseSize> {
        let (width, height) = (usize::try_from(axes[0].size()?).ok()?, usize::try_from(axes[1].size()?).ok()?);
        let pitch = width.div_ceil(64 * LANES) * LANES + 2;
        let bytes = (pitch as u64).checked_mul(height as u64 + 2 * DEPTH as u64)?.checked_mul(4 * 8)?;
        (bytes <= memory).then_some(DenseSize { axes, width, height, pitch })
    }

    /// How many cells are computed in a generation, padding included.
    pub fn area(self) -> u64 {
        (self.pitch as u64 - 2) * 64 * self.height as u64
    }

    /// Clears what lies beyond a row's cells, and sets its ghosts.
    #[inline(always)]
    fn close(self, row: &mut [u64]) {
        let (word, bit) = (1 + self.width / 64, self.width % 64);
        row[word] &= (1 << bit) - 1;
        if let Axis::Wrapped(_) = self.axes[0] {
            row[0] = row[1 + (self.width - 1) / 64] >> ((self.width - 1) % 64) << 63;
            row[word] |= (row[1] & 1) << bit;
        }
    }
}

impl Dense {
    /// The grid with those of a tree's cells that are on it.
    pub fn new(tree: &Tree, rule: LifeLike, shape: DenseSize, level: VectorLevel) -> Dense {
        let mut cells = vec![0; shape.pitch * (shape.height + 2 * DEPTH)];
        let [(left, right), (top, bottom)] = shape.axes.map(Axis::ends);
        for block in tree.blocks_in(Rectangle { left, top, right, bottom }) {
            let column = (block.x - left + 64) as usize;
            for (bits, y) in block.bits.to_le_bytes().into_iter().zip(block.y..).filter(|&(bits, _)| bits != 0) {
                let word = ((y - top) as usize + DEPTH) * shape.pitch + column / 64;
                let bits = u128::from(bits) << (column % 64);
                cells[word] |= bits as u64;
                cells[word + 1] |= (bits >> 64) as u64;
            }
        }
        cells.chunks_mut(shape.pitch).for_each(|row| shape.close(row));
        Dense { rule, level, shape, spare: vec![0; cells.len()], cells }
    }

    /// The words of each row that hold cells, with the ghost and the padding cleared.
    fn words(&self) -> impl Iterator<Item = impl Iterator<Item = u64>> {
        let DenseSize { width, height, pitch, .. } = self.shape;
        let clip = move |(&word, x): (&u64, usize)| word & !0 >> (x + 64).saturating_sub(width);
        self.cells
            .chunks(pitch)
            .skip(DEPTH)
            .take(height)
            .map(move |row| row[1..].iter().zip((0..width).step_by(64)).map(clip))
    }

    pub fn to_tree(&self) -> Result<Tree> {
        let [(left, _), (top, _)] = self.shape.axes.map(Axis::ends);
        let mut builder = Builder::default();
        for (words, y) in self.words().zip(top..) {
            words.zip((left..).step_by(64)).try_for_each(|(word, x)| builder.add_row(x, y, word))?;
        }
        Ok(builder.finish())
    }

    pub fn has_same_cells(&self, other: &Dense) -> bool {
        self.words().flatten().eq(other.words().flatten())
    }

    /// How many cells lie in squares of 32 by 32 where two grids differ.
    pub fn differing_area(&self, other: &Dense) -> u64 {
        let mut differences = vec![0; self.shape.pitch];
        let mut squares = 0;
        for ((ours, theirs), y) in self.words().zip(other.words()).zip(1..) {
            differences.iter_mut().zip(ours.zip(theirs)).for_each(|(difference, (a, b))| *difference |= a ^ b);
            if y % 32 == 0 || y == self.shape.height {
                let halves = |word: u64| u64::from(word as u32 != 0) + u64::from(word >> 32 != 0);
                squares += differences.iter_mut().map(std::mem::take).map(halves).sum::<u64>();
            }
        }
        squares * 32 * 32
    }

    pub fn advance(&mut self, mut generations: u64, interrupt: &Interrupt) -> Result<()> {
        while generations > 0 {
            interrupt.check()?;
            let depth = generations.min(DEPTH as u64) as usize;
            if self.rule == LifeLike::CONWAY {
                dispatch!(self.level.level, simd => self.pass(simd, &ConwayGates, depth));
            } else {
                dispatch!(self.level.level, simd => self.pass(simd, &AnyRule::new(self.rule, u64x4::splat(simd, 0)), depth));
            }
            generations -= depth as u64;
        }
        Ok(())
    }

    #[inline(always)]
    fn pass<S: Simd>(&mut self, simd: S, gates: &impl Gates<u64x4<S>>, depth: usize) {
        let shape @ DenseSize { height, pitch, .. } = self.shape;
        let is_wrapped = matches!(shape.axes[1], Axis::Wrapped(_));
        if is_wrapped {
            for distance in 0..depth {
                let (above, below) = (DEPTH - 1 - distance, DEPTH + height + distance);
                self.cells.copy_within((above + height) * pitch..(above + height + 1) * pitch, above * pitch);
                self.cells.copy_within((below - height) * pitch..(below - height + 1) * pitch, below * pitch);
            }
        }
        for start in (0..height + 2 * DEPTH + depth).step_by(BAND) {
            let (mut from, mut to) = (&mut self.cells[..], &mut self.spare[..]);
            for generation in 0..depth {
                let ghosts = if is_wrapped { depth - 1 - generation } else { 0 };
                let first = start.saturating_sub(generation).max(DEPTH - ghosts);
                let end = (start + BAND - generation).min(DEPTH + height + ghosts);
                if first < end {
                    let band = &mut to[first * pitch..end * pitch];
                    step_band(simd, gates, &from[(first - 1) * pitch..(end + 1) * pitch], band, pitch);
                    for row in band.chunks_exact_mut(pitch) {
                        shape.close(row);
                    }
                }
                (from, to) = (to, from);
            }
        }
        if depth % 2 == 1 {
            std::mem::swap(&mut self.cells, &mut self.spare);
        }
    }
}

/// Steps rows one column of vectors at a time, so that the sums stay in registers. `from` has a row more at each end.
#[inline(always)]
fn step_band<S: Simd>(simd: S, gates: &impl Gates<u64x4<S>>, from: &[u64], to: &mut [u64], pitch: usize) {
    for column in (0..pitch - 2).step_by(LANES) {
        let mut above = read(simd, &from[column..]).sum;
        let mut row = read(simd, &from[pitch + column..]);
        let mut offset = column;
        while offset < to.len() {
            let below = read(simd, &from[offset + 2 * pitch..][..LANES + 2]);
            gates.next(above, row, below.sum).store_slice(&mut to[offset + 1..][..LANES]);
            (above, row, offset) = (row.sum, below, offset + pitch);
        }
    }
}

/// The vector that starts at the second word.
#[inline(always)]
fn read<S: Simd>(simd: S, words: &[u64]) -> RowSums<u64x4<S>> {
    let west = u64x4::from_slice(simd, &words[..LANES]);
    let cells = u64x4::from_slice(simd, &words[1..LANES + 1]);
    let east = u64x4::from_slice(simd, &words[2..LANES + 2]);
    RowSums::new(cells << 1 | west >> 63, cells, cells >> 1 | east << 63)
}
