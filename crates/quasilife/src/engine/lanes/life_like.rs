//! Any Life-like rule, from the digits of a sum to the next state, in registers.
//!
//! Sums are taken in twos: 0 and 1, 2 and 3, and so on. The rule is a *clause* for each two in which a tile can live.

use super::adders::Adders;
use super::vector::Vector;
use crate::rule::LifeLike;
use crate::rule::circuit::DIGITS;

/// Each of its vectors has all lanes set, or none.
#[derive(Clone)]
pub(super) struct Clause<const WORDS: usize> {
    /// The digits of its sums, but for the lowest.
    digits: [Vector<WORDS>; DIGITS - 1],
    /// The next state, by the present one and then by the lowest digit.
    next: [[Vector<WORDS>; 2]; 2],
}

impl<const WORDS: usize> Clause<WORDS> {
    pub fn all_of(rule: LifeLike) -> impl Iterator<Item = Clause<WORDS>> {
        let vector = |is_set| if is_set { !Vector::NONE } else { Vector::NONE };
        let clause = move |half: u32| Clause {
            digits: std::array::from_fn(|digit| vector(half >> digit & 1 == 1)),
            next: [false, true].map(|is_alive| [0, 1].map(|lowest| vector(rule.lives(is_alive, 2 * half + lowest)))),
        };
        (0..1 << (DIGITS - 1)).map(clause).filter(|clause| clause.next.as_flattened().iter().any(|next| next.any()))
    }

    /// The lanes in which it makes a tile live.
    #[inline(always)]
    pub fn lives<A: Adders>(&self, adders: A, alive: A::Bits, [lowest, higher @ ..]: [A::Bits; DIGITS]) -> A::Bits {
        let [[dead_even, dead_odd], [alive_even, alive_odd]] = &self.next;
        let if_dead = adders.choose(lowest, adders.load(dead_odd), adders.load(dead_even));
        let if_alive = adders.choose(lowest, adders.load(alive_odd), adders.load(alive_even));
        let mut lives = adders.choose(alive, if_alive, if_dead);
        for (digit, wanted) in higher.into_iter().zip(&self.digits) {
            lives = lives & !(digit ^ adders.load(wanted));
        }
        lives
    }
}
