//! Exact decimal fractions, for densities and places.

use std::fmt;
use std::str::FromStr;

use crate::error::{invalid, quoted};
use crate::{Error, Result};

/// A whole number of billionths.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Decimal(pub i128);

impl Decimal {
    const PLACES: usize = 9;
    /// The number 1, in billionths.
    pub const ONE: i128 = 1_000_000_000;

    pub fn to_f64(self) -> f64 {
        self.0 as f64 / Self::ONE as f64
    }
}

impl FromStr for Decimal {
    type Err = Error;

    fn from_str(text: &str) -> Result<Decimal> {
        let malformed = || invalid!("{} is not a decimal number", quoted(text));
        let (mantissa, exponent) = text.trim().split_once(['e', 'E']).unwrap_or((text.trim(), "0"));
        let (units, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        if !fraction.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(malformed());
        }
        let digits: i128 = format!("{units}{fraction}").parse().map_err(|_| malformed())?;
        let exponent: i16 = exponent.parse().map_err(|_| malformed())?;
        let shift = Self::PLACES as i64 + i64::from(exponent) - fraction.len() as i64;
        let scale = u32::try_from(shift.abs()).ok().and_then(|shift| 10i128.checked_pow(shift));
        if shift >= 0 {
            let value = scale.and_then(|scale| digits.checked_mul(scale));
            value.map(Decimal).ok_or_else(|| invalid!("{} is too large", quoted(text)))
        } else {
            let value = scale.filter(|scale| digits % scale == 0).map(|scale| Decimal(digits / scale));
            value.ok_or_else(|| invalid!("{} has more than {} decimal places", quoted(text), Self::PLACES))
        }
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.0 < 0 { "-" } else { "" };
        let (size, one) = (self.0.unsigned_abs(), Self::ONE as u128);
        let text = format!("{sign}{}.{:09}", size / one, size % one);
        f.write_str(text.trim_end_matches('0').trim_end_matches('.'))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_decimal_prints_in_its_shortest_exact_form() {
        let cases = [(".350", "0.35"), ("-0.5", "-0.5"), ("1e15", "1000000000000000"), ("25e-3", "0.025"), ("0", "0")];
        for (text, printed) in cases {
            assert_eq!(text.parse::<Decimal>().unwrap().to_string(), printed);
        }
    }

    #[test]
    fn what_cannot_be_held_exactly_is_refused() {
        for text in ["", ".", ".-5", "NaN", "inf", "0.0000000001", "1e99", "1e-99", "0,5", "1.2.3"] {
            assert!(text.parse::<Decimal>().is_err(), "{text}");
        }
    }
}
