//! The part of AVX-512 that every processor with it has: above all, any function of three bits in one instruction.
//!
//! The vector library uses AVX-512 only from Ice Lake on, which leaves out many servers.

#![allow(unsafe_code)]

use std::arch::x86_64::_mm256_ternarylogic_epi64;

use fearless_simd::prelude::*;
use fearless_simd::{Avx2, Level, u64x4};

// A truth table's bit 4a + 2b + c is its value for the inputs a, b and c.
pub(crate) const ODD: i32 = 0b1001_0110;
pub(crate) const MAJORITY: i32 = 0b1110_1000;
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

    /// The function with this truth table, of each three bits.
    #[inline(always)]
    pub fn gate<const TABLE: i32>(self, a: u64x4<Avx2>, b: u64x4<Avx2>, c: u64x4<Avx2>) -> u64x4<Avx2> {
        // SAFETY: `self` proves that the processor has the instruction.
        unsafe { _mm256_ternarylogic_epi64::<TABLE>(a.into(), b.into(), c.into()) }.simd_into(self.avx2)
    }
}
