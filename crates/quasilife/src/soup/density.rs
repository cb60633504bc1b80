//! The chance that a tile of a soup is alive.

use std::str::FromStr;

use crate::decimal::Decimal;
use crate::error::{invalid, quoted};
use crate::{Error, Result};

/// The most densities in one range.
const MAX_STEPS: i128 = 10_000;

/// An exact decimal from 0 to 1, with at most nine places.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, derive_more::Display)]
pub struct Density(pub(crate) Decimal);

impl Density {
    /// Reads densities and ranges of them, between commas. A range includes both its ends.
    ///
    /// ```
    /// let densities = quasilife::Density::list("0.01,0.1..0.3:0.1")?;
    /// assert_eq!(densities.iter().map(|density| density.to_f64()).collect::<Vec<_>>(), [0.01, 0.1, 0.2, 0.3]);
    /// # Ok::<(), quasilife::Error>(())
    /// ```
    pub fn list(text: &str) -> Result<Vec<Density>> {
        let mut densities = Vec::new();
        for item in text.split(',') {
            let Some((first, rest)) = item.split_once("..") else {
                densities.push(item.parse()?);
                continue;
            };
            let (last, step) =
                rest.split_once(':').ok_or_else(|| invalid!("{} needs a step, as in 0.1..0.9:0.1", quoted(item)))?;
            let (first, last) = (first.parse::<Density>()?.0.0, last.parse::<Density>()?.0.0);
            let step = step.parse::<Decimal>()?.0;
            if step <= 0 || last < first {
                return Err(invalid!("{} must run upwards, by a step above 0", quoted(item)));
            }
            let steps = (last - first) / step;
            if steps >= MAX_STEPS {
                return Err(Error::Limit(format!("{} has more than {MAX_STEPS} densities", quoted(item))));
            }
            densities.extend((0..=steps).map(|taken| Density(Decimal(first + taken * step))));
            if first + steps * step < last {
                densities.push(Density(Decimal(last)));
            }
        }
        Ok(densities)
    }

    /// The nearest float.
    pub fn to_f64(self) -> f64 {
        self.0.to_f64()
    }

    /// Its first 64 binary places, unless it is 1.
    pub(crate) fn threshold(self) -> Option<u64> {
        u64::try_from((self.0.0 << 64) / Decimal::ONE).ok()
    }
}

impl FromStr for Density {
    type Err = Error;

    fn from_str(text: &str) -> Result<Density> {
        match text.parse::<Decimal>()? {
            value if (0..=Decimal::ONE).contains(&value.0) => Ok(Density(value)),
            _ => Err(invalid!("a density is from 0 to 1, not {}", quoted(text))),
        }
    }
}
