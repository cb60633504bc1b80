//! Counting a tile's live neighbours, in all lanes at once.
//!
//! Everything here is inlined where the number of neighbours is a constant, and so has no loop or branch.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use fearless_simd::{prelude::*, u64x4};

use super::vector::Vector;
use crate::rule::circuit::DIGITS;

/// The arithmetic of the kernel, in the gates that a processor has. `at` gives each of `width` neighbours, at least one.
pub(super) trait Adders: Copy {
    /// A vector in a register.
    type Bits: Copy
        + BitAnd<Output = Self::Bits>
        + BitOr<Output = Self::Bits>
        + BitXor<Output = Self::Bits>
        + Not<Output = Self::Bits>;

    /// Calls `work` in a function of its own, which is compiled for these gates.
    fn call<R>(self, work: impl FnOnce() -> R) -> R;

    /// The vector must be as wide as the register.
    fn load<const WORDS: usize>(self, vector: &Vector<WORDS>) -> Self::Bits;

    fn store<const WORDS: usize>(self, bits: Self::Bits) -> Vector<WORDS>;

    /// The binary digits of their sum, lowest first.
    fn digits(self, width: usize, at: impl Fn(usize) -> Self::Bits) -> [Self::Bits; DIGITS];

    /// The next state under B3/S23.
    fn conway(self, alive: Self::Bits, width: usize, at: impl Fn(usize) -> Self::Bits) -> Self::Bits;

    fn choose(self, choice: Self::Bits, if_set: Self::Bits, if_clear: Self::Bits) -> Self::Bits;
}

#[inline(always)]
fn same_words<const FROM: usize, const TO: usize>(words: &[u64; FROM]) -> [u64; TO] {
    words[..].try_into().expect("the vector is as wide as the register")
}

/// For narrow vectors, by gates with two inputs.
#[derive(Clone, Copy)]
pub(super) struct TwoInputs<S>(pub S);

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

impl<S: Simd> Adders for TwoInputs<S> {
    type Bits = u64x4<S>;

    #[inline(never)]
    fn call<R>(self, work: impl FnOnce() -> R) -> R {
        self.0.vectorize(work)
    }

    #[inline(always)]
    fn load<const WORDS: usize>(self, vector: &Vector<WORDS>) -> u64x4<S> {
        u64x4::simd_from(self.0, same_words::<WORDS, 4>(&vector.0))
    }

    #[inline(always)]
    fn store<const WORDS: usize>(self, bits: u64x4<S>) -> Vector<WORDS> {
        Vector(same_words::<4, WORDS>(&bits.into()))
    }

    #[inline(always)]
    fn digits(self, width: usize, at: impl Fn(usize) -> u64x4<S>) -> [u64x4<S>; DIGITS] {
        let none = u64x4::splat(at(0).simd, 0);
        let [mut twos, mut fours, mut eights, mut sixteens] = [none; 4];
        let ones = add(
            width,
            at,
            #[inline(always)]
            |any, single| {
                let carry = any & (twos | !single);
                sixteens |= if width >= 16 { eights & fours & carry } else { none };
                (twos, fours, eights) = (twos ^ single, fours ^ carry, eights ^ (fours & carry));
            },
        );
        [ones, twos, fours, eights, sixteens]
    }

    #[inline(always)]
    fn conway(self, alive: u64x4<S>, width: usize, at: impl Fn(usize) -> u64x4<S>) -> u64x4<S> {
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

    #[inline(always)]
    fn choose(self, choice: u64x4<S>, if_set: u64x4<S>, if_clear: u64x4<S>) -> u64x4<S> {
        choice & if_set | !choice & if_clear
    }
}

/// For wide vectors. With AVX-512, a full adder is two instructions.
#[cfg(target_arch = "x86_64")]
mod three_inputs {
    use super::{Adders, DIGITS, Vector, same_words};
    use crate::engine::avx512vl::{Avx512Vl, Bits512 as Bits, CARRY_FROM_SUM, ODD, SECOND_IF_FIRST_ELSE_THIRD};
    use crate::engine::lanes::MAX_WIDTH;

    /// Adds up `width` bits. Gives the lowest digit, and `width / 2` carries.
    #[inline(always)]
    fn add(proof: Avx512Vl, width: usize, at: impl Fn(usize) -> Bits) -> (Bits, [Bits; MAX_WIDTH / 2]) {
        let (mut sum, mut carries) = (at(0), [proof.bits([0; 8]); MAX_WIDTH / 2]);
        for (pair, carry) in carries[..width / 2].iter_mut().enumerate() {
            let first = at(2 * pair + 1);
            (sum, *carry) = if 2 * pair + 2 < width {
                let second = at(2 * pair + 2);
                // An instruction overwrites its first input. In this order, nothing has to be copied.
                let odd = sum.gate::<ODD>(first, second);
                (odd, first.gate::<CARRY_FROM_SUM>(second, odd))
            } else {
                (sum ^ first, sum & first)
            };
        }
        (sum, carries)
    }

    impl Adders for Avx512Vl {
        type Bits = Bits;

        #[inline(never)]
        fn call<R>(self, work: impl FnOnce() -> R) -> R {
            self.vectorize(work)
        }

        #[inline(always)]
        fn load<const WORDS: usize>(self, vector: &Vector<WORDS>) -> Bits {
            self.bits(same_words(&vector.0))
        }

        #[inline(always)]
        fn store<const WORDS: usize>(self, bits: Bits) -> Vector<WORDS> {
            Vector(same_words(&bits.words()))
        }

        #[inline(always)]
        fn digits(self, width: usize, at: impl Fn(usize) -> Bits) -> [Bits; DIGITS] {
            let (ones, carries) = add(self, width, at);
            let (twos, carries) = add(self, width / 2, |carry| carries[carry]);
            let (fours, carries) = add(self, width / 4, |carry| carries[carry]);
            let (eights, carries) = add(self, width / 8, |carry| carries[carry]);
            [ones, twos, fours, eights, carries[0]]
        }

        #[inline(always)]
        fn conway(self, alive: Bits, width: usize, at: impl Fn(usize) -> Bits) -> Bits {
            let (ones, carries) = add(self, width, at);
            let (twos, fours) = add(self, width / 2, |carry| carries[carry]);
            let mut lives = twos & (ones | alive);
            for &four in &fours[..width / 4] {
                lives = lives & !four;
            }
            lives
        }

        #[inline(always)]
        fn choose(self, choice: Bits, if_set: Bits, if_clear: Bits) -> Bits {
            choice.gate::<SECOND_IF_FIRST_ELSE_THIRD>(if_set, if_clear)
        }
    }
}
