//! Rules: reading, printing and evaluating them.
//!
//! Every rule is a function of a tile's state and of one number, its *tally*: the sum of the weights of its neighbours'
//! states. State 0 is dead, weighs nothing and stays dead at a tally of 0, so empty space needs no work.

mod life_like;

use std::fmt;
use std::str::FromStr;

pub(crate) use life_like::{LifeLike, MAX_NEIGHBOURS};

use crate::error::{invalid, quoted};
use crate::{Error, Result};

/// What a tile becomes, given its neighbours. The default is Conway's, B3/S23.
///
/// ```
/// use quasilife::Rule;
/// assert_eq!("23/3".parse::<Rule>()?, Rule::default());
/// assert_eq!("b3s(10)32".parse::<Rule>()?.to_string(), "B3/S23(10)");
/// # Ok::<(), quasilife::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rule(Kind);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Kind {
    LifeLike(LifeLike),
}

impl Rule {
    /// How many states a tile can be in, the dead one included.
    pub fn states(&self) -> usize {
        match self.0 {
            Kind::LifeLike(_) => 2,
        }
    }

    /// The birth and survival sets, if they are the whole rule.
    pub(crate) fn life_like(&self) -> Option<LifeLike> {
        match self.0 {
            Kind::LifeLike(rule) => Some(rule),
        }
    }

    /// What a neighbour in `state` adds to a tile's tally.
    #[inline]
    pub(crate) fn weight(&self, state: u8) -> u64 {
        match self.0 {
            Kind::LifeLike(_) => u64::from(state),
        }
    }

    /// A tile's next state.
    #[inline]
    pub(crate) fn next(&self, state: u8, tally: u64) -> u8 {
        match self.0 {
            Kind::LifeLike(rule) => u8::from(rule.lives(state == 1, tally as u32)),
        }
    }
}

impl Default for Rule {
    fn default() -> Rule {
        LifeLike::CONWAY.into()
    }
}

impl From<LifeLike> for Rule {
    fn from(rule: LifeLike) -> Rule {
        Rule(Kind::LifeLike(rule))
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Kind::LifeLike(rule) => rule.fmt(f),
        }
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Rule> {
        let name: String = text.split_whitespace().collect();
        parse(&name.to_ascii_lowercase())
            .map_err(|cause| invalid!("the rule {} is not supported: {cause}", quoted(text.trim())))
    }
}

fn parse(name: &str) -> Result<Rule> {
    if matches!(name, "life" | "conway") {
        return Ok(Rule::default());
    }
    let halves = |rest, letter| str::split_once(rest, letter).map(|(a, b)| (a.strip_suffix('/').unwrap_or(a), b));
    let counts = if let Some(rest) = name.strip_prefix('b') {
        halves(rest, 's')
    } else if let Some(rest) = name.strip_prefix('s') {
        halves(rest, 'b').map(|(survival, birth)| (birth, survival))
    } else {
        name.split_once('/').map(|(survival, birth)| (birth, survival))
    };
    let (birth, survival) = counts.ok_or_else(|| invalid!("expected birth and survival counts, as in B3/S23"))?;
    Ok(LifeLike::from_counts(birth, survival)?.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_common_spelling_of_life_is_life() {
        for text in ["B3/S23", "b3s23", "23/3", "S23/B3", "s32b3", "Life", " B3 / S23 "] {
            assert_eq!(text.parse::<Rule>().unwrap().to_string(), "B3/S23", "{text}");
        }
    }

    #[test]
    fn a_count_above_nine_stands_in_brackets() {
        let bracketed: Rule = "B3/S23(10)".parse().unwrap();
        let plain: Rule = "B3/S2310".parse().unwrap();
        assert_eq!([0, 1, 2, 10].map(|tally| bracketed.next(1, tally)), [0, 0, 1, 1]);
        assert_eq!([0, 1, 2, 10].map(|tally| plain.next(1, tally)), [1, 1, 1, 0]);
    }

    #[test]
    fn b0_is_refused_with_the_reason() {
        assert!("B03/S23".parse::<Rule>().unwrap_err().to_string().contains("empty space comes alive"));
    }

    #[test]
    fn a_malformed_rule_is_refused_by_name() {
        for text in ["", "B3", "3", "B3/S2x", "B3/S(10", "B3/S(64)", "B3/S()", "B2a/S12", "WireWorld", "B3/Sé"] {
            assert!(text.parse::<Rule>().unwrap_err().to_string().contains(text), "{text}");
        }
    }
}
