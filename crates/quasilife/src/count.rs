//! Whole numbers that can pass 2^64, and counts in words.

use std::ops::Add;
use std::str::FromStr;

use num_bigint::BigUint;
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use crate::error::{invalid, quoted};
use crate::{Error, Result};

/// A generation or a population.
///
/// ```
/// use quasilife::Count;
/// assert_eq!("1e6".parse::<Count>()?, 1_000_000);
/// assert_eq!("2^70".parse::<Count>()?.to_string(), "1180591620717411303424");
/// # Ok::<(), quasilife::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, derive_more::Display, derive_more::From)]
#[from(u64)]
pub struct Count(pub(crate) BigUint);

/// The most binary digits in a count that is read from text.
const MAX_BITS: u64 = 4096;

/// As in `1 tile`, `2 classes` and `1,000 branches`.
pub fn with_noun(number: impl ToString, noun: &str) -> String {
    let number = number.to_string();
    let ending = if noun.ends_with('s') || noun.ends_with("ch") { "es" } else { "s" };
    format!("{number} {noun}{}", if number == "1" { "" } else { ending })
}

impl Count {
    /// A count that fits 64 bits, in any of the ways that counts are written.
    pub fn parse_u64(text: &str) -> Result<u64> {
        text.parse::<Count>()?.to_u64().ok_or_else(|| invalid!("the number is too large"))
    }

    /// This count less another, which must be no greater.
    pub fn since(&self, earlier: &Count) -> Count {
        Count(&self.0 - &earlier.0)
    }

    /// The value, if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        u64::try_from(&self.0).ok()
    }
}

impl PartialEq<u64> for Count {
    fn eq(&self, other: &u64) -> bool {
        self.to_u64() == Some(*other)
    }
}

impl Add for &Count {
    type Output = Count;

    fn add(self, other: &Count) -> Count {
        Count(&self.0 + &other.0)
    }
}

impl FromStr for Count {
    type Err = Error;

    fn from_str(text: &str) -> Result<Count> {
        let malformed = || invalid!("{} is not a count; write a whole number such as 1000, 1e6 or 2^36", quoted(text));
        let too_large = || Error::Limit(format!("{} is too large; counts stop below 2^{MAX_BITS}", quoted(text)));
        let whole = |digits: &str| match digits {
            _ if digits.len() as u64 > MAX_BITS => Err(too_large()),
            _ if !digits.bytes().all(|byte| byte.is_ascii_digit()) => Err(malformed()),
            _ => digits.parse::<BigUint>().map_err(|_| malformed()),
        };
        let power = |base: BigUint, exponent: &str| match u32::try_from(whole(exponent)?) {
            Ok(exponent) if base.bits().saturating_sub(1) * u64::from(exponent) <= MAX_BITS => Ok(base.pow(exponent)),
            _ => Err(too_large()),
        };
        let plain = text.trim().replace('_', "");
        let value = if let Some((base, exponent)) = plain.split_once('^') {
            power(whole(base)?, exponent)?
        } else if let Some((mantissa, exponent)) = plain.split_once(['e', 'E']) {
            let (units, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
            let exponent = exponent.strip_prefix('+').unwrap_or(exponent);
            let scaled = whole(&format!("{units}{fraction}"))? * power(10u32.into(), exponent)?;
            let divisor = BigUint::from(10u32).pow(fraction.len() as u32);
            if &scaled % &divisor != BigUint::ZERO {
                return Err(malformed());
            }
            scaled / divisor
        } else {
            whole(&plain)?
        };
        if value.bits() > MAX_BITS { Err(too_large()) } else { Ok(Count(value)) }
    }
}

/// A count is a JSON number, however long.
impl Serialize for Count {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.to_u64() {
            Some(small) => serializer.serialize_u64(small),
            None => RawValue::from_string(self.to_string()).map_err(serde::ser::Error::custom)?.serialize(serializer),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_read_as_people_write_them() {
        for (text, value) in [("0", 0), (" 1_000 ", 1000), ("1e6", 1_000_000), ("2.5E+3", 2500), ("2^36", 1 << 36)] {
            assert_eq!(text.parse::<Count>().unwrap(), value, "{text}");
        }
    }

    #[test]
    fn fractions_signs_and_absurd_sizes_are_refused() {
        for text in ["", "-1", "+1", "1.5", "1.25e1", "e3", "1e", "NaN", "2^", "2^4096", "1e999999999", "9^9^9"] {
            assert!(text.parse::<Count>().is_err(), "{text}");
        }
    }

    #[test]
    fn a_large_count_is_a_json_number_with_every_digit() {
        let count: Count = "2^130".parse().unwrap();
        assert_eq!(serde_json::to_string(&count).unwrap(), "1361129467683753853853498429727072845824");
    }
}
