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
    /// The next state of a dead tile with an even sum, and whether an odd sum changes it. Then the same for whether being
    /// alive changes it.
    next: [V; 4],
}

impl<const WORDS: usize> Clause<Vector<WORDS>> {
    /// The first is for sums of 2 and 3, and the second for sums below 16. In those two, nothing need live.
    pub fn all_of(rule: LifeLike) -> Vec<Self> {
        let vector = |is_set| if is_set { !Vector::NONE } else { Vector::NONE };
        let clause = |half: u32| {
            let born = [0, 1].map(|odd| rule.lives(false, 2 * half + odd));
            let differs = [0, 1].map(|odd| rule.lives(true, 2 * half + odd) != born[odd as usize]);
            Clause {
                digits: std::array::from_fn(|digit| vector(half >> digit & 1 == 1)),
                next: [born[0], born[0] != born[1], differs[0], differs[0] != differs[1]].map(vector),
            }
        };
        let is_needed = |&half: &u32| half != 1 && clause(half).next.iter().any(|next| next.any());
        let second = (0..8).find(is_needed).unwrap_or(0);
        let rest = (0..1 << (DIGITS - 1)).filter(is_needed).filter(|&half| half != second);
        [1, second].into_iter().chain(rest).map(clause).collect()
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

impl<Bits: Copy + BitAnd<Output = Bits> + BitXor<Output = Bits> + Not<Output = Bits>> Clause<Bits> {
    /// The lanes in which it makes a tile live.
    #[inline(always)]
    pub fn lives(&self, alive: Bits, sum: [Bits; DIGITS]) -> Bits {
        self.by_low_digits(alive, sum) & !(sum[4] ^ self.digits[3])
    }

    /// The lanes in which either of the first two clauses holds. It is shorter than asking each.
    #[inline(always)]
    pub fn lives_by_either([first, second]: &[Self; 2], alive: Bits, sum: [Bits; DIGITS]) -> Bits {
        let [ones, twos, fours, eights, sixteens] = sum;
        ((first.next_state(alive, ones) & twos & !fours & !eights) ^ second.by_low_digits(alive, sum)) & !sixteens
    }

    #[inline(always)]
    fn by_low_digits(&self, alive: Bits, [ones, twos, fours, eights, _]: [Bits; DIGITS]) -> Bits {
        let wanted = self.digits;
        self.next_state(alive, ones) & !(twos ^ wanted[0]) & !(fours ^ wanted[1]) & !(eights ^ wanted[2])
    }

    #[inline(always)]
    fn next_state(&self, alive: Bits, is_odd: Bits) -> Bits {
        let [born, born_if_odd, differs, differs_if_odd] = self.next;
        (born ^ (born_if_odd & is_odd)) ^ (alive & (differs ^ (differs_if_odd & is_odd)))
    }
}
