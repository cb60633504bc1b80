//! Any Life-like rule, from the digits of a sum to the next state, in registers.
//!
//! Sums are taken in twos: 0 and 1, 2 and 3, and so on. The rule is a *clause* for each two in which a tile can live.

use std::ops::{BitAnd, BitXor, Not};

use super::adders::Adders;
use super::vector::Vector;
use crate::rule::LifeLike;
use crate::rule::circuit::DIGITS;

/// Each of its vectors has all lanes set, or none.
pub(super) struct Clause<V> {
    /// The digits of its sums, but for the lowest.
    digits: [V; DIGITS - 1],
    /// The next state: of a dead tile with an even sum and with an odd one, and then of a live tile.
    next: [V; 4],
}

impl<const WORDS: usize> Clause<Vector<WORDS>> {
    /// There are at least two, which may be ones in which nothing lives.
    pub fn all_of(rule: LifeLike) -> Vec<Self> {
        let vector = |is_set| if is_set { !Vector::NONE } else { Vector::NONE };
        let clause = |half: u32| Clause {
            digits: std::array::from_fn(|digit| vector(half >> digit & 1 == 1)),
            next: [0, 1, 2, 3].map(|case| vector(rule.lives(case >= 2, 2 * half + case % 2))),
        };
        let (mut clauses, barren): (Vec<_>, Vec<_>) =
            (0..1 << (DIGITS - 1)).map(clause).partition(|clause| clause.next.iter().any(|next| next.any()));
        clauses.extend(barren.into_iter().take(2usize.saturating_sub(clauses.len())));
        clauses
    }

    #[inline(always)]
    pub fn load<A: Adders>(&self, adders: A) -> Clause<A::Bits> {
        let [digits, next] = [&self.digits, &self.next];
        Clause {
            digits: [
                adders.load(&digits[0]),
                adders.load(&digits[1]),
                adders.load(&digits[2]),
                adders.load(&digits[3]),
            ],
            next: [adders.load(&next[0]), adders.load(&next[1]), adders.load(&next[2]), adders.load(&next[3])],
        }
    }
}

impl<Bits: Copy> Clause<Bits> {
    /// The lanes in which it makes a tile live.
    #[inline(always)]
    pub fn lives(&self, adders: impl Adders<Bits = Bits>, alive: Bits, [lowest, higher @ ..]: [Bits; DIGITS]) -> Bits
    where
        Bits: BitAnd<Output = Bits> + BitXor<Output = Bits> + Not<Output = Bits>,
    {
        let [dead_even, dead_odd, alive_even, alive_odd] = self.next;
        let (if_dead, if_alive) =
            (adders.choose(lowest, dead_odd, dead_even), adders.choose(lowest, alive_odd, alive_even));
        let mut lives = adders.choose(alive, if_alive, if_dead);
        for (digit, wanted) in higher.into_iter().zip(self.digits) {
            lives = lives & !(digit ^ wanted);
        }
        lives
    }
}
