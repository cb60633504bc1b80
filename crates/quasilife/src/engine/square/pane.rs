//! The kernel of the sparse bit-parallel engine: up to four generations of a small square, without leaving registers.
//!
//! A *pane* is 24 by 24 cells. With a margin of 4 cells from each neighbour it makes a *window* of 32 by 32, which fills
//! four vectors of eight 32-bit lanes. What is known of the window shrinks by a cell each generation, so after four just
//! the pane is left.
//!
//! Bit x of lane i of vector j is the cell in column x of row 4i + j. With rows interleaved like this, the row below is
//! the same lane of the next vector, but for one rotation from the last vector to the first; and the margins above and
//! below are exactly lanes 0 and 7. A pane is stored in the same form, with its margins zero.

use fearless_simd::prelude::*;
use fearless_simd::u32x8;

use super::gates::{Gates, Row, Sum};

/// The side of a pane.
pub(super) const SIDE: i64 = 24;
/// The width of the margin, and so the most generations in one step.
pub(super) const MARGIN: i64 = 4;

/// The way to each pane of a 3 by 3 group, row by row. Opposite directions add up to 8.
pub(super) const DIRECTIONS: [(i64, i64); 9] =
    [(-1, -1), (0, -1), (1, -1), (-1, 0), (0, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];
/// The pane itself, among `DIRECTIONS`.
pub(super) const CENTRE: usize = 4;

const INNER: u32 = 0x0fff_fff0;

/// The cells of a pane, or a mask over a window.
#[derive(Clone, Copy, Default, PartialEq)]
#[repr(align(64))]
pub(super) struct Pane([[u32; 8]; 4]);

impl Pane {
    /// Every cell of a pane of full size.
    pub const FULL: Pane = Pane([[0, INNER, INNER, INNER, INNER, INNER, INNER, 0]; 4]);

    /// Row `y` of the window. The pane's own rows start at `MARGIN`, and so do its bits.
    #[inline(always)]
    pub fn row(&self, y: i64) -> u32 {
        self.0[y as usize % 4][y as usize / 4]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, y: i64) -> &mut u32 {
        &mut self.0[y as usize % 4][y as usize / 4]
    }

    /// The window's cells in these ranges of columns and rows.
    pub fn rectangle(columns: std::ops::Range<i64>, rows: std::ops::Range<i64>) -> Pane {
        let mut pane = Pane::default();
        rows.for_each(|y| *pane.row_mut(y) = ((1u64 << columns.end) - (1 << columns.start)) as u32);
        pane
    }

    #[inline(always)]
    pub fn population(&self) -> u32 {
        let pairs =
            self.0.iter().flat_map(|lanes| [1, 3, 5].map(|i| u64::from(lanes[i + 1]) << 32 | u64::from(lanes[i])));
        pairs.map(u64::count_ones).sum()
    }

    /// Calls `visit` with each live cell (x, y), counted from the pane's corner.
    #[inline]
    pub fn for_each_cell(&self, mut visit: impl FnMut(i64, i64)) {
        let mut rows = (0..SIDE).fold(0u32, |rows, y| rows | u32::from(self.row(y + MARGIN) != 0) << y);
        while rows != 0 {
            let y = i64::from(rows.trailing_zeros());
            let mut row = self.row(y + MARGIN);
            while row != 0 {
                visit(i64::from(row.trailing_zeros()) - MARGIN, y);
                row &= row - 1;
            }
            rows &= rows - 1;
        }
    }

    /// The window of a group of panes that may be smaller than usual. `widths` and `heights` are those of the west or
    /// north neighbour and of the centre.
    pub fn irregular_window(group: [&Pane; 9], widths: [i64; 2], heights: [i64; 2]) -> Pane {
        let mut window = Pane::default();
        let bands = [(0, heights[0], MARGIN), (MARGIN, MARGIN, heights[1]), (MARGIN + heights[1], MARGIN, MARGIN)];
        for (panes, (to, from, rows)) in group.chunks(3).zip(bands) {
            for y in 0..rows {
                let row = |pane: usize| panes[pane].row(from + y);
                *window.row_mut(to + y) = row(0) >> widths[0] | row(1) | row(2) << widths[1];
            }
        }
        window
    }
}

/// A window in registers.
#[derive(Clone, Copy)]
pub(super) struct Window<S: Simd>([u32x8<S>; 4]);

/// An array of `$body` for each of the four vectors. A closure might be compiled without the vector instructions.
macro_rules! each_vector {
    ($j:ident => $body:expr) => {
        [
            {
                let $j = 0;
                $body
            },
            {
                let $j = 1;
                $body
            },
            {
                let $j = 2;
                $body
            },
            {
                let $j = 3;
                $body
            },
        ]
    };
}

/// `$body` as a small function of its own, which the compiler simplifies before it inlines it. Inlining every vector
/// operation straight into the kernel gives the same code, but takes minutes.
macro_rules! apart {
    ($simd:expr, $body:expr) => {
        $simd.vectorize(
            #[inline(always)]
            move || $body,
        )
    };
}

/// The eight lanes that start at lane `FIRST` of `low` and go on into `high`.
#[inline(always)]
fn slide<S: Simd, const FIRST: usize>(low: u32x8<S>, high: u32x8<S>) -> u32x8<S> {
    apart!(low.simd, low.slide::<FIRST>(high))
}

impl<S: Simd> Window<S> {
    #[inline(always)]
    pub fn load(simd: S, pane: &Pane) -> Self {
        Window(each_vector!(j => u32x8::load_array_ref(simd, &pane.0[j])))
    }

    #[inline(always)]
    pub fn store(self) -> Pane {
        Pane(each_vector!(j => self.0[j].to_array()))
    }

    /// The window of the middle one of nine full panes.
    #[inline(always)]
    pub fn gather(simd: S, group: [&Pane; 9]) -> Self {
        let north = Self::band(simd, group[0], group[1], group[2]);
        let middle = Self::band(simd, group[3], group[4], group[5]);
        let south = Self::band(simd, group[6], group[7], group[8]);
        let zero = u32x8::splat(simd, 0);
        Window(each_vector!(j => slide::<S, 6>(north.0[j], zero) | middle.0[j] | slide::<S, 2>(zero, south.0[j])))
    }

    #[inline(always)]
    fn band(simd: S, west: &Pane, middle: &Pane, east: &Pane) -> Self {
        let (west, middle, east) = (Self::load(simd, west), Self::load(simd, middle), Self::load(simd, east));
        apart!(simd, Window(each_vector!(j => west.0[j] >> SIDE as u32 | middle.0[j] | east.0[j] << SIDE as u32)))
    }

    /// The next generation. Its outermost known cells are no longer known.
    #[inline(always)]
    pub fn next(self, gates: &impl Gates<u32x8<S>>) -> Self {
        let rows = each_vector!(j => Self::row(self.0[j]));
        let (first, last) = (rows[0].sum, rows[3].sum);
        let above = Sum { ones: slide::<S, 7>(last.ones, last.ones), twos: slide::<S, 7>(last.twos, last.twos) };
        let below = Sum { ones: slide::<S, 1>(first.ones, first.ones), twos: slide::<S, 1>(first.twos, first.twos) };
        let sums = [above, first, rows[1].sum, rows[2].sum, last, below];
        Window(each_vector!(j => Self::outcome(self.0[j].simd, gates, sums[j], rows[j], sums[j + 2])))
    }

    #[inline(always)]
    fn outcome<V: Copy>(simd: S, gates: &impl Gates<V>, above: Sum<V>, row: Row<V>, below: Sum<V>) -> V {
        apart!(simd, gates.next(above, row, below))
    }

    #[inline(always)]
    fn row(cells: u32x8<S>) -> Row<u32x8<S>> {
        apart!(cells.simd, Row::new(cells << 1, cells, cells >> 1))
    }

    #[inline(always)]
    pub fn and(self, other: Self) -> Self {
        Window(each_vector!(j => self.0[j] & other.0[j]))
    }

    #[inline(always)]
    pub fn or(self, other: Self) -> Self {
        Window(each_vector!(j => self.0[j] | other.0[j]))
    }

    #[inline(always)]
    pub fn xor(self, other: Self) -> Self {
        Window(each_vector!(j => self.0[j] ^ other.0[j]))
    }

    /// The set of `DIRECTIONS` whose windows hold any of these cells of a full pane.
    #[inline(always)]
    pub fn seen_from(self) -> u32 {
        let lanes = self.0[0] | self.0[1] | self.0[2] | self.0[3];
        Self::column(lanes & 0xf0) | Self::column(lanes) << 1 | Self::column(lanes & 0x0f00_0000) << 2
    }

    /// Bits 0, 3 and 6: whether anything is set in the pane's first four rows, in any, and in its last four.
    #[inline(always)]
    fn column(lanes: u32x8<S>) -> u32 {
        let set = !apart!(lanes.simd, lanes.simd_eq(0).to_bitmask()) as u32 & 0xff;
        (set >> 1 & 1) | u32::from(set != 0) << 3 | (set & 1 << 6)
    }
}
