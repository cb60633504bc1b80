//! Which of the processor's vector instructions the engines use.

use std::str::FromStr;

use fearless_simd::Level;

#[cfg(target_arch = "x86_64")]
use super::avx512vl::Avx512Vl;
use crate::error::{invalid, quoted};
use crate::{Error, Result};

/// A set of vector instructions that this processor has. The default is its best. Results never depend on it.
#[derive(Clone, Copy, Debug, derive_more::Display)]
#[display("{name}")]
pub struct VectorLevel {
    name: &'static str,
    pub(crate) level: Level,
    #[cfg(target_arch = "x86_64")]
    pub(crate) avx512vl: Option<Avx512Vl>,
}

impl VectorLevel {
    /// The levels that this processor can run, from the plainest to the best.
    pub fn available() -> Vec<VectorLevel> {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let best = Level::new();
        [
            // What every processor of this kind has: SSE2 on x86-64, NEON on 64-bit Arm, otherwise plain words.
            ("baseline", Some(Level::baseline())),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            ("sse4.2", best.as_sse4_2().map(Level::Sse4_2)),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            ("avx2", best.as_avx2().map(Level::Avx2)),
            #[cfg(target_arch = "x86_64")]
            ("avx512vl", Avx512Vl::detect().map(|proof| Level::Avx2(proof.avx2()))),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            ("avx512", best.as_avx512().map(Level::Avx512)),
        ]
        .into_iter()
        .filter_map(|(name, level)| {
            Some(VectorLevel {
                name,
                level: level?,
                #[cfg(target_arch = "x86_64")]
                avx512vl: Avx512Vl::detect().filter(|_| name.starts_with("avx512")),
            })
        })
        .collect()
    }
}

impl Default for VectorLevel {
    fn default() -> VectorLevel {
        VectorLevel::available().pop().expect("the baseline is always available")
    }
}

impl FromStr for VectorLevel {
    type Err = Error;

    fn from_str(text: &str) -> Result<VectorLevel> {
        let levels = VectorLevel::available();
        levels.iter().copied().find(|level| level.name.eq_ignore_ascii_case(text)).ok_or_else(|| {
            let names: Vec<_> = levels.iter().map(|level| level.name).collect();
            invalid!("this processor has no vector level {}; it has {}", quoted(text), names.join(", "))
        })
    }
}
