//! The inner loop: one generation of 256 soups, by bitwise adders over rows of neighbours.
//!
//! A row holds byte offsets, unchecked when they are read: a check would add two instructions to each load.

#![allow(unsafe_code)]

use fearless_simd::{dispatch, prelude::*, u64x4};

use super::band::{self, Band, MAX_WIDTH, SHAPES, SHARED};
use super::vector::Vector;
use crate::VectorLevel;
use crate::rule::LifeLike;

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
            assert!(band.last_slot() < now.len().min(next.len()), "every slot has a vector");
            let mut pass = Pass { simd, band, now, next, changed };
            match self {
                // Unrolling the other circuit too takes minutes to compile.
                Circuit::Conway => {
                    macro_rules! unrolled {
                        ($($shape:literal)*) => {
                            let _: [(); SHAPES.len()] = [$(pass.rows($shape, &ConwayDecision)),*];
                        };
                    }
                    unrolled!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14);
                }
                Circuit::Cases(cases) => {
                    for shape in 0..std::hint::black_box(SHAPES.len()) {
                        pass.rows(shape, &cases[..]);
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
    fn rows(&mut self, shape: usize, rule: &(impl Decision + ?Sized)) {
        let (simd, now, next) = (self.simd, self.now.as_ptr(), self.next.as_mut_ptr());
        let [first, second] = SHAPES[shape];
        for row in self.band.rows(shape).chunks_exact(band::length(SHAPES[shape])) {
            // SAFETY: a band's offsets are multiples of a vector's size, and at most that of its last slot, which lies
            // within `now`.
            let at = |entry: usize| load(simd, unsafe { &*now.byte_add(row[entry] as usize) });
            let mut write = |entry: usize, state: u64x4<S>| {
                // SAFETY: the same holds of `next`, which is borrowed for writing.
                let target = unsafe { &mut *next.byte_add(row[entry] as usize) };
                self.changed |= state ^ load(simd, target);
                target.0 = state.into();
            };
            if second == 0 {
                write(0, rule.next(at(0), first, |neighbour| at(1 + neighbour)));
            } else {
                // Both begin with the shared neighbours, so the compiler does that work once.
                let entry = |neighbour: usize, partner: usize, rest: usize| match neighbour {
                    ..SHARED => 2 + neighbour,
                    SHARED => partner,
                    _ => rest + neighbour - SHARED - 1,
                };
                let one = rule.next(at(0), first, |neighbour| at(entry(neighbour, 1, 2 + SHARED)));
                let other = rule.next(at(1), second, |neighbour| at(entry(neighbour, 0, 1 + first)));
                write(0, one);
                write(1, other);
            }
        }
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, vector: &Vector) -> u64x4<S> {
    u64x4::simd_from(simd, vector.0)
}

trait Decision {
    /// The next state of a tile with `width` neighbours, at least 4, whose vectors `at` gives.
    fn next<S: Simd>(&self, alive: u64x4<S>, width: usize, at: impl Fn(usize) -> u64x4<S>) -> u64x4<S>;
}

/// Adds up the neighbours, and returns the sum's lowest digit. Carries, which are worth 2, are passed on one or two at a
/// time, as whether there is any and whether there is just one.
///
/// Two full adders that give their carries in that form need no more gates than two that do not (Demenkov, Kojevnikov,
/// Kulikov and Yaroslavtsev, 2010), and leave less to do.
#[inline(always)]
fn add<S: Simd>(width: usize, at: impl Fn(usize) -> u64x4<S>, mut carries: impl FnMut(u64x4<S>, u64x4<S>)) -> u64x4<S> {
    let (mut ones, mut added) = (at(0), 1);
    while width - added >= 4 {
        let (a, c) = (at(added), at(added + 2));
        let (first, second) = (a ^ at(added + 1), c ^ at(added + 3));
        let (mixed, sum) = (first | (a ^ ones), first ^ ones);
        let single = mixed ^ ((c ^ sum) & !second);
        carries((mixed ^ sum) | single, single);
        (ones, added) = (sum ^ second, added + 4);
    }
    if width - added >= 2 {
        let (a, b) = (at(added), at(added + 1));
        let carry = a & b | (a ^ b) & ones;
        carries(carry, carry);
        (ones, added) = (a ^ b ^ ones, added + 2);
    }
    if width > added {
        carries(ones & at(added), ones & at(added));
        ones ^= at(added);
    }
    ones
}

struct ConwayDecision;

impl Decision for ConwayDecision {
    #[inline(always)]
    fn next<S: Simd>(&self, alive: u64x4<S>, width: usize, at: impl Fn(usize) -> u64x4<S>) -> u64x4<S> {
        // The count is 2 or 3 when there is exactly one carry.
        let [mut odd, mut some, mut several] = [u64x4::splat(alive.simd, 0); 3];
        let ones = add(
            width,
            at,
            #[inline(always)]
            |any, single| (odd, some, several) = (odd ^ single, some | any, several | some & any),
        );
        odd & !several & (ones | alive)
    }
}

impl Decision for [Case] {
    #[inline(always)]
    fn next<S: Simd>(&self, alive: u64x4<S>, width: usize, at: impl Fn(usize) -> u64x4<S>) -> u64x4<S> {
        let simd = alive.simd;
        let [mut twos, mut fours, mut eights, mut lives] = [u64x4::splat(simd, 0); 4];
        let ones = add(
            width,
            at,
            #[inline(always)]
            |any, single| {
                let carry = any & (twos | !single);
                (twos, fours, eights) = (twos ^ single, fours ^ carry, eights | fours & carry);
            },
        );
        for Case { digits, born, differs } in self {
            let low = (ones ^ load(simd, &digits[0])) | (twos ^ load(simd, &digits[1]));
            let high = (fours ^ load(simd, &digits[2])) | (eights ^ load(simd, &digits[3]));
            lives |= !(low | high) & (load(simd, born) ^ load(simd, differs) & alive);
        }
        lives
    }
}
