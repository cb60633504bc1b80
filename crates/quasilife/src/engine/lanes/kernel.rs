//! The inner loop: one generation of 256 soups, by bitwise adders over rows of neighbours.
//!
//! Rows of one width lie together, so each loop is unrolled and has no branch. A row holds byte offsets, unchecked when
//! they are read: a check would add two instructions to each of a row's eleven or so loads.

#![allow(unsafe_code)]

use fearless_simd::{dispatch, prelude::*, u64x4};

use super::vector::Vector;
use crate::VectorLevel;
use crate::rule::LifeLike;

/// The numbers of neighbours that have a loop of their own. Shorter rows are padded with slot 0, which is always dead.
const WIDTHS: [usize; 7] = [4, 7, 8, 9, 10, 11, 12];
/// The most neighbours that a tile may have.
pub(crate) const MAX_WIDTH: usize = WIDTHS[WIDTHS.len() - 1];

/// Some tiles to be stepped.
#[derive(Default)]
pub(super) struct Band {
    /// For each width, rows of a tile's own offset and then its neighbours'.
    rows: [Vec<u32>; WIDTHS.len()],
    /// No row names a slot above this.
    last_slot: u32,
}

impl Band {
    pub fn push(&mut self, slot: u32, neighbours: &[u32]) {
        let kind = WIDTHS.iter().position(|&width| width >= neighbours.len()).expect("the tiling was checked");
        let rows = &mut self.rows[kind];
        let end = rows.len() + 1 + WIDTHS[kind];
        rows.push(slot.wrapping_mul(size_of::<Vector>() as u32));
        rows.extend(neighbours.iter().map(|slot| slot.wrapping_mul(size_of::<Vector>() as u32)));
        rows.resize(end, 0);
        self.last_slot = neighbours.iter().fold(self.last_slot.max(slot), |last, &slot| last.max(slot));
    }

    pub fn clear(&mut self) {
        self.rows.iter_mut().for_each(Vec::clear);
    }
}

/// A rule, ready for the inner loop.
pub(super) enum Circuit {
    Conway,
    /// Any other, as the cases in which a tile lives.
    Cases(Vec<Case>),
}

/// Each is all ones or all zeros.
pub(super) struct Case {
    /// The binary digits of a count of neighbours.
    digits: [Vector; 4],
    born: Vector,
    /// Whether birth and survival differ at this count.
    differs: Vector,
}

impl Circuit {
    pub fn new(rule: LifeLike) -> Circuit {
        if rule == LifeLike::CONWAY {
            return Circuit::Conway;
        }
        let all = |set: bool| if set { !Vector::NONE } else { Vector::NONE };
        let case = |count: u32| {
            let (born, survives) = (rule.lives(false, count), rule.lives(true, count));
            let digits = [1, 2, 4, 8].map(|digit| all(count & digit != 0));
            (born || survives).then_some(Case { digits, born: all(born), differs: all(born != survives) })
        };
        Circuit::Cases((0..=MAX_WIDTH as u32).filter_map(case).collect())
    }

    /// Writes the next state of every tile of the bands over `next`. Returns the lanes in which that changed `next`.
    pub fn step(&self, level: VectorLevel, bands: &[Band], now: &[Vector], next: &mut [Vector]) -> Vector {
        dispatch!(level.level, simd => self.step_bands(simd, bands, now, next))
    }

    #[inline(always)]
    fn step_bands<S: Simd>(&self, simd: S, bands: &[Band], now: &[Vector], next: &mut [Vector]) -> Vector {
        let mut changed = u64x4::splat(simd, 0);
        for band in bands {
            assert!((band.last_slot as usize) < now.len().min(next.len()), "every slot has a vector");
            let mut pass = Pass { simd, band, now, next, changed };
            match self {
                // Unrolling the other circuit too takes minutes to compile.
                Circuit::Conway => {
                    pass.rows(0, &Conway);
                    pass.rows(1, &Conway);
                    pass.rows(2, &Conway);
                    pass.rows(3, &Conway);
                    pass.rows(4, &Conway);
                    pass.rows(5, &Conway);
                    pass.rows(6, &Conway);
                }
                Circuit::Cases(cases) => {
                    for kind in 0..std::hint::black_box(WIDTHS.len()) {
                        pass.rows(kind, &cases[..]);
                    }
                }
            }
            changed = pass.changed;
        }
        Vector(changed.into())
    }
}

/// One band's generation. `now` and `next` have a vector for each of its slots.
struct Pass<'a, S: Simd> {
    simd: S,
    band: &'a Band,
    now: &'a [Vector],
    next: &'a mut [Vector],
    changed: u64x4<S>,
}

impl<S: Simd> Pass<'_, S> {
    #[inline(always)]
    fn rows(&mut self, kind: usize, rule: &(impl Decision + ?Sized)) {
        let (simd, now, next) = (self.simd, self.now.as_ptr(), self.next.as_mut_ptr());
        for row in self.band.rows[kind].chunks_exact(1 + WIDTHS[kind]) {
            // SAFETY: it is called only with offsets from `row`. `Band::push` makes each a multiple of a vector's size, and
            // at most that of `last_slot`, which lies within `now`.
            let at = |offset: u32| load(simd, unsafe { &*now.byte_add(offset as usize) });
            let state = rule.next(at(row[0]), &row[1..], at);
            // SAFETY: the same holds of `next`, which is borrowed for writing.
            let target = unsafe { &mut *next.byte_add(row[0] as usize) };
            self.changed |= state ^ load(simd, target);
            target.0 = state.into();
        }
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, vector: &Vector) -> u64x4<S> {
    u64x4::simd_from(simd, vector.0)
}

trait Decision {
    /// A tile's next state. `at` gives the vector for each of `neighbours`.
    fn next<S: Simd>(&self, alive: u64x4<S>, neighbours: &[u32], at: impl Fn(u32) -> u64x4<S>) -> u64x4<S>;
}

/// Adds the neighbours two at a time, passing on each carry, which is worth 2. Returns the sum's lowest digit.
#[inline(always)]
fn add<S: Simd>(neighbours: &[u32], at: impl Fn(u32) -> u64x4<S>, mut carry: impl FnMut(u64x4<S>)) -> u64x4<S> {
    let mut ones = at(neighbours[0]);
    let (pairs, rest) = neighbours[1..].as_chunks();
    for &[a, b] in pairs {
        let (a, b) = (at(a), at(b));
        let either = a ^ b;
        carry(a & b | either & ones);
        ones ^= either;
    }
    if let &[last] = rest {
        let last = at(last);
        carry(ones & last);
        ones ^= last;
    }
    ones
}

struct Conway;

impl Decision for Conway {
    #[inline(always)]
    fn next<S: Simd>(&self, alive: u64x4<S>, neighbours: &[u32], at: impl Fn(u32) -> u64x4<S>) -> u64x4<S> {
        // The count is 2 or 3 when there is exactly one carry.
        let [mut some, mut several] = [u64x4::splat(alive.simd, 0); 2];
        let ones = add(
            neighbours,
            at,
            #[inline(always)]
            |carry| (some, several) = (some | carry, several | some & carry),
        );
        some & !several & (ones | alive)
    }
}

impl Decision for [Case] {
    #[inline(always)]
    fn next<S: Simd>(&self, alive: u64x4<S>, neighbours: &[u32], at: impl Fn(u32) -> u64x4<S>) -> u64x4<S> {
        let simd = alive.simd;
        let [mut twos, mut fours, mut eights, mut lives] = [u64x4::splat(simd, 0); 4];
        let ones = add(
            neighbours,
            at,
            #[inline(always)]
            |carry| (twos, fours, eights) = (twos ^ carry, fours ^ twos & carry, eights | fours & twos & carry),
        );
        for Case { digits, born, differs } in self {
            let low = (ones ^ load(simd, &digits[0])) | (twos ^ load(simd, &digits[1]));
            let high = (fours ^ load(simd, &digits[2])) | (eights ^ load(simd, &digits[3]));
            lives |= !(low | high) & (load(simd, born) ^ load(simd, differs) & alive);
        }
        lives
    }
}
