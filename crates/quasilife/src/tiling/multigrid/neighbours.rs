//! The neighbours of one rhomb, without making any other tile.
//!
//! A rhomb's corners are the four spaces between lines that meet at its crossing. Together those make a convex polygon, which
//! is where one *strip* of each family overlaps the rest: the strip from line K_j - 1 to line K_j, or in the rhomb's own two
//! families, to line K_j + 1. The neighbours are the other crossings in that polygon. Those on the rhomb's own two lines
//! share an edge with it.
//!
//! So the *candidates* are the crossings of the two or three lines of each strip. Floats decide which are in the polygon,
//! unless they put one close to its side. That one is placed exactly.

use std::array::from_fn;

use super::{Multigrid, Pair, address, are_within_limit};
use crate::{Address, Neighbourhood};

/// How close to the side of a strip is too close, if the lines are 1 apart. The floats are out by 0.006 at the most.
const DOUBT: f32 = 0.01;
/// The most pairs of families in a multigrid.
const MAX_PAIRS: usize = 10;

/// A crossing that may be a neighbour of a rhomb.
pub(super) struct Candidate<const N: usize> {
    /// A place in [`Multigrid::pairs`].
    pair: usize,
    /// Counted from the rhomb's K.
    lines: [i64; 2],
    shares_edge: bool,
    /// For each family, how far it is from the middle of the strip, when the crossing of lines 0 and 0 of its pair is on
    /// line 0 of that family.
    from_middle: [f32; N],
    /// For each family, half the width of the strip. It is endless in the candidate's own two, where it is known to be inside.
    room: [f32; N],
}

impl<const N: usize> Candidate<N> {
    /// Whether it is in the polygon, if each strip is widened on both sides. `start` says where the crossing of lines 0 and 0 of
    /// its pair is, among the lines of each family.
    #[inline]
    fn is_inside(&self, start: &[f32; N], widening: f32) -> bool {
        // The answer cannot be predicted, so every strip is tried, with no branch.
        (0..N).fold(true, |inside, j| inside & ((start[j] + self.from_middle[j]).abs() < self.room[j] + widening))
    }
}

impl<const N: usize> Pair<N> {
    /// The last line of a family's strip round a rhomb of this pair, counted from K. The first is always -1.
    fn last_line(&self, family: usize) -> i64 {
        i64::from(self.families.contains(&family))
    }
}

impl<const N: usize> Multigrid<N> {
    /// Visits the neighbours of a rhomb.
    pub fn list_neighbours(&self, rhomb: Address, neighbourhood: Neighbourhood, visit: &mut dyn FnMut(Address)) {
        let own = self.pair_at(rhomb).expect("a patch is given only its world's addresses");
        let indices = self.indices_at(own, [rhomb.x, rhomb.y]);
        let place = self.place_among_lines(own, &indices);
        let mut starts = [[0.0; N]; MAX_PAIRS];
        for (start, &Pair { families: [r, s], rough: [alpha, beta], .. }) in starts.iter_mut().zip(&self.pairs) {
            *start = from_fn(|j| (place[j] - alpha[j] * place[r] - beta[j] * place[s]) as f32);
        }

        // A bit for each candidate that may be inside.
        let candidates = own.candidates.get_or_init(|| self.candidates_round(own));
        let may_be_inside = |candidate: &Candidate<N>| candidate.is_inside(&starts[candidate.pair], DOUBT);
        let mut likely =
            candidates.iter().rev().fold(0, |bits, candidate| 2 * bits + u64::from(may_be_inside(candidate)));
        while likely != 0 {
            let candidate = &candidates[likely.trailing_zeros() as usize];
            likely &= likely - 1;
            let pair = &self.pairs[candidate.pair];
            let lines = from_fn(|i| indices[pair.families[i]] + candidate.lines[i]);
            let is_exactly_inside = || {
                let found = self.indices_at(pair, lines);
                (0..N).all(|j| pair.families.contains(&j) || (0..=own.last_line(j)).contains(&(found[j] - indices[j])))
            };
            if (neighbourhood == Neighbourhood::Vertex || candidate.shares_edge)
                && are_within_limit(lines)
                && (candidate.is_inside(&starts[candidate.pair], -DOUBT) || is_exactly_inside())
            {
                visit(address(pair.families, lines, 0));
            }
        }
    }

    /// For each family, x·e_j + γ_j - K_j at a crossing. It is from -1 to 0, and is out by 0.0014 at the most.
    fn place_among_lines(&self, pair: &Pair<N>, indices: &[i64; N]) -> [f64; N] {
        let ([r, s], offsets) = (pair.families, &self.rough_offsets);
        from_fn(|j| {
            let [alpha, beta] = pair.exact[j];
            let whole = alpha[0] * indices[r] + beta[0] * indices[s] - 2 * indices[j];
            let without_offsets = self.root.small_sum(whole, alpha[1] * indices[r] + beta[1] * indices[s]) / 2.0;
            without_offsets + offsets[j] - pair.rough[0][j] * offsets[r] - pair.rough[1][j] * offsets[s]
        })
    }

    /// The possible neighbours of any rhomb of one pair. With five families there are 56.
    fn candidates_round(&self, own: &Pair<N>) -> Vec<Candidate<N>> {
        let half_width = |family| (own.last_line(family) + 1) as f64 / 2.0;
        let mut candidates = Vec::new();
        for (pair, &Pair { families: [r, s], rough: [alpha, beta], .. }) in self.pairs.iter().enumerate() {
            for line_r in -1..=own.last_line(r) {
                for line_s in -1..=own.last_line(s) {
                    let is_own = |family, line| own.families.contains(&family) && line == 0;
                    if is_own(r, line_r) && is_own(s, line_s) {
                        continue;
                    }
                    let along = |j: usize| alpha[j] * line_r as f64 + beta[j] * line_s as f64;
                    candidates.push(Candidate {
                        pair,
                        lines: [line_r, line_s],
                        shares_edge: is_own(r, line_r) || is_own(s, line_s),
                        from_middle: from_fn(|j| (along(j) + 1.0 - half_width(j)) as f32),
                        room: from_fn(|j| if j == r || j == s { f32::INFINITY } else { half_width(j) as f32 }),
                    });
                }
            }
        }
        assert!(self.pairs.len() <= MAX_PAIRS && candidates.len() <= u64::BITS as usize, "too many families");
        candidates
    }
}
