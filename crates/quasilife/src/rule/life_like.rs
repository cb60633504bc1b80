//! Rules that depend only on whether a tile is alive and on how many of its neighbours are.

use std::fmt;

use crate::Result;
use crate::error::invalid;
use crate::tiling::MAX_NEIGHBOURS;

/// Bit n of each set says what happens with n live neighbours. Bit 0 of `birth` is never set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct LifeLike {
    pub birth: u64,
    pub survival: u64,
}

impl LifeLike {
    /// B3/S23.
    pub const CONWAY: LifeLike = LifeLike { birth: 1 << 3, survival: 1 << 2 | 1 << 3 };

    /// From the two halves of a rule's name, without their letters.
    pub(super) fn from_counts(birth: &str, survival: &str) -> Result<LifeLike> {
        let rule = LifeLike { birth: parse_counts(birth)?, survival: parse_counts(survival)? };
        if rule.birth & 1 == 1 {
            return Err(invalid!("with B0 empty space comes alive, so the whole endless plane would fill at once"));
        }
        Ok(rule)
    }

    /// The birth and survival counts, each one above 9 between two marks.
    pub(super) fn spelled(self, [before, after]: [&str; 2]) -> [String; 2] {
        let spell = |count| if count < 10 { format!("{count}") } else { format!("{before}{count}{after}") };
        [self.birth, self.survival]
            .map(|counts| (0..=MAX_NEIGHBOURS).filter(|count| counts >> count & 1 == 1).map(spell).collect())
    }

    pub fn union(self, other: LifeLike) -> LifeLike {
        LifeLike { birth: self.birth | other.birth, survival: self.survival | other.survival }
    }

    /// Whether two rules are the same at the counts that `entries` has.
    pub fn agrees_with(self, other: LifeLike, entries: LifeLike) -> bool {
        (self.birth ^ other.birth) & entries.birth == 0 && (self.survival ^ other.survival) & entries.survival == 0
    }

    /// Whether a tile is alive in the next generation.
    #[inline]
    pub fn lives(self, alive: bool, neighbours: u32) -> bool {
        (if alive { self.survival } else { self.birth }) >> neighbours & 1 == 1
    }
}

fn parse_counts(mut text: &str) -> Result<u64> {
    let mut counts = 0;
    while let Some(first) = text.chars().next() {
        let (digits, rest) = match first {
            '0'..='9' => text.split_at(1),
            '.' => text[1..].split_at(text[1..].find('.').unwrap_or(text.len() - 1)),
            '(' => text[1..].split_once(')').ok_or_else(|| invalid!("a bracket is not closed"))?,
            _ => return Err(invalid!("found {first:?} where a neighbour count should be")),
        };
        let count = digits.parse::<usize>().ok().filter(|&count| count <= MAX_NEIGHBOURS);
        counts |= 1 << count.ok_or_else(|| invalid!("a neighbour count must be from 0 to {MAX_NEIGHBOURS}"))?;
        text = rest;
    }
    Ok(counts)
}

impl fmt::Display for LifeLike {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [birth, survival] = self.spelled(["(", ")"]);
        write!(f, "B{birth}/S{survival}")
    }
}
