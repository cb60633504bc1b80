//! A generation of B3/S23 with AVX-512, where any function of three bits is one instruction.
//!
//! The compiler makes 42 instructions of the portable kernel. These are 26.

use std::arch::x86_64::*;

use crate::engine::avx512vl::{CARRY_FROM_SUM, ODD};

// More truth tables.
const EXACTLY_ONE: i32 = 0b0001_0110;
const DOOMED: i32 = 0b1001_1110;
const EITHER_LATER_BUT_NOT_FIRST: i32 = 0b0000_1110;

fearless_simd::kernel!(
    /// The even and odd rows of a window, a generation later.
    #[inline(always)]
    pub(super) fn next(_avx512: Avx512, even: __m512i, odd: __m512i) -> [__m512i; 2] {
        let add = |a, b, c| {
            let odd = _mm512_ternarylogic_epi32::<ODD>(a, b, c);
            [odd, _mm512_ternarylogic_epi32::<CARRY_FROM_SUM>(b, c, odd)]
        };
        let along = |cells| add(_mm512_slli_epi32::<1>(cells), _mm512_srli_epi32::<1>(cells), cells);
        let moved = |lanes, [ones, twos]: [__m512i; 2]| {
            [_mm512_permutexvar_epi32(lanes, ones), _mm512_permutexvar_epi32(lanes, twos)]
        };
        let outcome = |alive, above: [__m512i; 2], row: [__m512i; 2], below: [__m512i; 2]| {
            let ([ones, carry], [twos, fours]) = (add(above[0], row[0], below[0]), add(above[1], row[1], below[1]));
            // With the cell itself, the count must be 3, or 4 if it is alive. A search found these three gates for that.
            let one = _mm512_ternarylogic_epi32::<EXACTLY_ONE>(fours, carry, ones);
            let doomed = _mm512_ternarylogic_epi32::<DOOMED>(one, fours, twos);
            _mm512_ternarylogic_epi32::<EITHER_LATER_BUT_NOT_FIRST>(doomed, alive, ones)
        };
        let (even_sums, odd_sums) = (along(even), along(odd));
        let above = moved(_mm512_setr_epi32(15, 8, 9, 10, 11, 12, 13, 14, 0, 1, 2, 3, 4, 5, 6, 7), odd_sums);
        let below = moved(_mm512_setr_epi32(8, 9, 10, 11, 12, 13, 14, 15, 1, 2, 3, 4, 5, 6, 7, 0), even_sums);
        [outcome(even, above, even_sums, odd_sums), outcome(odd, even_sums, odd_sums, below)]
    }
);
