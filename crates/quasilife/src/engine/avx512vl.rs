//! The part of AVX-512 that every processor with it has: above all, any function of three bits in one instruction.
//!
//! The vector library uses AVX-512 only from Ice Lake on, which leaves out many servers.

#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::mem::transmute;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use fearless_simd::{Avx2, Level};

// A truth table's bit 4a + 2b + c is its value for the inputs a, b and c.
pub(crate) const ODD: i32 = 0b1001_0110;
/// The carry of three bits, given two of them and whether their sum is odd.
pub(crate) const CARRY_FROM_SUM: i32 = 0b1101_0100;
pub(crate) const SECOND_IF_FIRST_ELSE_THIRD: i32 = 0b1100_1010;

/// Proof that this processor has these instructions.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx512Vl {
    avx2: Avx2,
}

impl Avx512Vl {
    pub fn detect() -> Option<Avx512Vl> {
        let is_there = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512dq");
        Level::new().as_avx2().filter(|_| is_there).map(|avx2| Avx512Vl { avx2 })
    }

    #[inline(always)]
    pub fn avx2(self) -> Avx2 {
        self.avx2
    }

    /// Calls `work`, which is compiled with these instructions if it is inlined.
    #[inline(always)]
    pub fn vectorize<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx512f,avx512vl,avx512bw,avx512dq")]
        #[target_feature(enable = "avx2,bmi1,bmi2,cmpxchg16b,f16c,fma,fxsr,lzcnt,movbe,popcnt,xsave")]
        fn with_instructions<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` proves the first list of features, and its `Avx2` the second.
        unsafe { with_instructions(work) }
    }

    #[inline(always)]
    pub fn bits(self, words: [u64; 8]) -> Bits512 {
        // SAFETY: both are 64 bytes that may hold anything.
        Bits512(unsafe { transmute::<[u64; 8], __m512i>(words) })
    }
}

/// A whole register. It can be made only from the proof, and so is a proof too.
#[derive(Clone, Copy)]
pub(crate) struct Bits512(__m512i);

impl Bits512 {
    #[inline(always)]
    pub fn words(self) -> [u64; 8] {
        // SAFETY: both are 64 bytes that may hold anything.
        unsafe { transmute::<__m512i, [u64; 8]>(self.0) }
    }

    /// The high and the low half of the product of each word with a factor. The processor multiplies only half words.
    #[inline(always)]
    pub fn times(self, factor: u64) -> [Bits512; 2] {
        // SAFETY: `self` proves that the processor has the instructions.
        unsafe {
            let (factor_low, factor_high) =
                (_mm512_set1_epi64(factor as i64), _mm512_set1_epi64((factor >> 32) as i64));
            let (low, high) = (self.0, _mm512_srli_epi64::<32>(self.0));
            let lowest = _mm512_mul_epu32(low, factor_low);
            let first = _mm512_add_epi64(_mm512_mul_epu32(high, factor_low), _mm512_srli_epi64::<32>(lowest));
            let second = _mm512_add_epi64(_mm512_mul_epu32(low, factor_high), _mm512_maskz_mov_epi32(0x5555, first));
            let carried = _mm512_add_epi64(_mm512_srli_epi64::<32>(first), _mm512_srli_epi64::<32>(second));
            [
                Bits512(_mm512_add_epi64(_mm512_mul_epu32(high, factor_high), carried)),
                Bits512(_mm512_mask_shuffle_epi32::<_MM_PERM_CCAA>(lowest, 0xaaaa, second)),
            ]
        }
    }

    /// The function with this truth table, of each three bits.
    #[inline(always)]
    pub fn gate<const TABLE: i32>(self, second: Bits512, third: Bits512) -> Bits512 {
        // SAFETY: `self` proves that the processor has the instruction.
        Bits512(unsafe { _mm512_ternarylogic_epi64::<TABLE>(self.0, second.0, third.0) })
    }
}

macro_rules! operator {
    ($name:ident $method:ident $instruction:ident) => {
        impl $name for Bits512 {
            type Output = Bits512;

            #[inline(always)]
            fn $method(self, other: Bits512) -> Bits512 {
                // SAFETY: `self` proves that the processor has the instruction.
                Bits512(unsafe { $instruction(self.0, other.0) })
            }
        }
    };
}
operator!(BitAnd bitand _mm512_and_si512);
operator!(BitOr bitor _mm512_or_si512);
operator!(BitXor bitxor _mm512_xor_si512);

impl Not for Bits512 {
    type Output = Bits512;

    #[inline(always)]
    fn not(self) -> Bits512 {
        // SAFETY: `self` proves that the processor has the instruction.
        self ^ Bits512(unsafe { _mm512_set1_epi64(-1) })
    }
}
