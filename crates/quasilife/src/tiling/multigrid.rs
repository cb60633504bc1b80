//! De Bruijn's multigrid: a tiling by rhombs, dual to several families of evenly spaced lines.
//!
//! Family j has the unit vector e_j and the offset γ_j, and its line k is x·e_j + γ_j = k. Where line k_r of family r
//! crosses line k_s of family s there is one rhomb. Put K_r = k_r, K_s = k_s, and K_j = ceil(x·e_j + γ_j) for the other
//! families: the rhomb's corners are Σ K_j e_j plus 0, e_r, e_r + e_s and e_s.
//!
//! Each e_j is α e_r + β e_s, with α and β of the form (a + b√n) / 2 for whole a and b. The offsets are rational, so each
//! ceiling is that of (A + B√n) / 2D for whole A, B and D, and is decided exactly. Floats stand in only where they
//! have room to spare.

mod neighbours;

use std::array::from_fn;
use std::sync::OnceLock;

use neighbours::Candidate;

use super::point::{MAX_COORDINATE, UNIT};
use super::vector::{cross, dot, dual, scaled, sum};
use super::{Address, Chunk, Offsets, Point, Ribbons, Side};

/// The largest line number in an address. Every site lies well within it.
const MAX_LINE: i64 = MAX_COORDINATE * 3 / 4;

/// A crossing that floats put this near to a third line is placed exactly. They are out by 0.00001 at the most.
const DOUBT: f64 = 0.0001;

/// The whole number nearest to a small one. Baseline x86-64 has no instruction for it.
#[inline]
fn nearest(number: f64) -> f64 {
    const NO_FRACTION: f64 = (3u64 << 51) as f64;
    number + NO_FRACTION - NO_FRACTION
}

/// The square root of a small whole number that is not a square.
#[derive(Clone, Copy)]
pub(super) struct Surd {
    radicand: i128,
    /// The root times 2^61, rounded down.
    scaled: i64,
}

impl Surd {
    pub const fn new(radicand: u8) -> Surd {
        Surd { radicand: radicand as i128, scaled: ((radicand as u128) << 122).isqrt() as i64 }
    }

    fn to_f64(self) -> f64 {
        (self.radicand as f64).sqrt()
    }

    /// `whole` plus `factor` times the root, when that is below 2^31 in size. It is out by about `factor` / 2^61.
    fn small_sum(self, whole: i64, factor: i64) -> f64 {
        let scaled = (i128::from(whole) << 61) + i128::from(factor) * i128::from(self.scaled);
        (scaled >> 29) as i64 as f64 / (1u64 << 32) as f64
    }

    /// The ceiling of `factor` times the root, for a factor below 2^62 in size.
    fn ceil_times(self, factor: i64) -> i128 {
        let size = u128::from(factor.unsigned_abs());
        // The true product, times 2^61, is at least this, and less than `size` more. That nearly always decides its floor.
        let least = size * u128::from(self.scaled as u64);
        let (mut floor, highest_floor) = (least >> 61, (least + size) >> 61);
        while floor < highest_floor && (floor + 1) * (floor + 1) <= size * size * self.radicand as u128 {
            floor += 1;
        }
        let floor = floor as i128;
        if factor > 0 { floor + 1 } else { -floor }
    }
}

/// One rhomb.
pub(super) struct Crossing<const N: usize> {
    /// r and s, with e_s less than a half turn on from e_r.
    pub families: [usize; 2],
    /// K.
    pub indices: [i64; N],
    /// Σ K_j e_j.
    pub corner: Point,
}

impl<const N: usize> Crossing<N> {
    /// The address of the rhomb, or of the tile numbered `piece` that is cut from it.
    pub fn address(&self, piece: u32) -> Address {
        address(self.families, self.families.map(|family| self.indices[family]), piece)
    }
}

fn address([r, s]: [usize; 2], [x, y]: [i64; 2], piece: u32) -> Address {
    Address { part: piece * 100 + (r * 10 + s) as u32, y, x }
}

fn families(address: Address) -> [usize; 2] {
    [address.part / 10 % 10, address.part % 10].map(|family| family as usize)
}

fn are_within_limit(lines: [i64; 2]) -> bool {
    lines.iter().all(|line| (-MAX_LINE..=MAX_LINE).contains(line))
}

/// The piece number that [`Crossing::address`] was given.
pub(super) fn piece(address: Address) -> u32 {
    address.part / 100
}

/// Two families, and every family in terms of them.
struct Pair<const N: usize> {
    families: [usize; 2],
    /// For each family, a and b of α, then of β.
    exact: [[[i64; 2]; 2]; N],
    /// Every family's α, and every family's β.
    rough: [[f64; N]; 2],
    /// The crossings that may be neighbours of one of its rhombs.
    candidates: OnceLock<Vec<Candidate<N>>>,
}

pub(super) struct Multigrid<const N: usize> {
    pub basis: [Point; N],
    pub offsets: Offsets,
    rough_offsets: [f64; N],
    root: Surd,
    directions: [[f64; 2]; N],
    pairs: Vec<Pair<N>>,
}

impl<const N: usize> Multigrid<N> {
    /// A rhomb's centre lies near N/2 times its crossing.
    const SCALE: f64 = N as f64 / 2.0;
    /// How near: each family but its own two moves it by at most half an edge.
    const WOBBLE: f64 = (N as f64 - 2.0) / 2.0;

    /// `offsets` has one number for each vector of `basis`.
    pub fn new(basis: [Point; N], root: Surd, offsets: Offsets) -> Multigrid<N> {
        let directions = basis.map(|vector| vector.relative_to(Point::default()));
        let recognise = |value: f64| {
            let candidates = (-2..=2).flat_map(|a| (-2..=2).map(move |b| [a, b]));
            let mut matches =
                candidates.filter(|&[a, b]| (a as f64 + b as f64 * root.to_f64() - 2.0 * value).abs() < 1e-9);
            matches.next().expect("the basis lies in the field of its root")
        };
        let pair = |r: usize, s: usize| {
            (cross(directions[r], directions[s]) > 1e-9).then(|| {
                let dual = dual([directions[r], directions[s]]);
                let exact = directions.map(|direction| dual.map(|dual| recognise(dot(direction, dual))));
                let rough = dual.map(|dual| directions.map(|direction| dot(direction, dual)));
                Pair { families: [r, s], exact, rough, candidates: OnceLock::new() }
            })
        };
        let pairs = (0..N * N).filter_map(|both| pair(both / N, both % N)).collect();
        let rough_offsets = from_fn(|j| offsets.numerators[j] as f64 / offsets.denominator as f64);
        Multigrid { basis, offsets, rough_offsets, root, directions, pairs }
    }

    /// The crossing that an address names, whatever its piece.
    pub fn crossing_at(&self, address: Address) -> Option<Crossing<N>> {
        let (pair, lines) = (self.pair_at(address)?, [address.x, address.y]);
        are_within_limit(lines).then(|| self.crossing(pair, self.indices_at(pair, lines)))
    }

    fn pair_at(&self, address: Address) -> Option<&Pair<N>> {
        self.pairs.iter().find(|pair| pair.families == families(address))
    }

    fn crossing(&self, pair: &Pair<N>, indices: [i64; N]) -> Crossing<N> {
        let corner = (0..N).fold(Point::default(), |sum, j| sum + self.basis[j] * indices[j]);
        Crossing { families: pair.families, indices, corner }
    }

    /// K, where two lines cross.
    #[inline]
    fn indices_at(&self, pair: &Pair<N>, lines: [i64; 2]) -> [i64; N] {
        let (numerators, denominator) = (&self.offsets.numerators, self.offsets.denominator);
        // D x·e_r and D x·e_s.
        let [u, v] = [0, 1].map(|i| lines[i] * denominator - numerators[pair.families[i]]);
        let mut indices = [0; N];
        for (j, index) in indices.iter_mut().enumerate() {
            if let Some(own) = pair.families.iter().position(|&family| family == j) {
                *index = lines[own];
                continue;
            }
            let [alpha, beta] = pair.exact[j];
            let rational = alpha[0] * u + beta[0] * v + 2 * numerators[j];
            let above = i128::from(rational) + self.root.ceil_times(alpha[1] * u + beta[1] * v);
            // ceil(above / 2D), halving first so that the division is one of 64 bits.
            *index = -((-above >> 1) as i64).div_euclid(denominator);
        }
        indices
    }

    /// The corners of a crossing's rhomb.
    pub fn rhomb(&self, crossing: &Crossing<N>) -> [Point; 4] {
        let [r, s] = crossing.families.map(|family| self.basis[family]);
        [crossing.corner, crossing.corner + r, crossing.corner + r + s, crossing.corner + s]
    }

    /// Visits at least the crossings whose rhombs have their centres within `margin` of a chunk.
    pub fn crossings_near(&self, chunk: Chunk, margin: f64, mut visit: impl FnMut(Crossing<N>)) {
        let (wholes, rests) = self.lines_at(chunk.middle());
        let most_apart = chunk.side() as f64 / 2.0 + margin + 0.01;
        let half = (most_apart + Self::WOBBLE) / Self::SCALE;
        // From the middle of the chunk to the corner that has the whole parts for its K.
        let base = self.crossing(&self.pairs[0], wholes).corner.relative_to(chunk.middle());
        let lines: [_; N] = from_fn(|j| {
            let spread = half * (self.directions[j][0].abs() + self.directions[j][1].abs());
            nearest(rests[j] - spread + 0.5) as i64..nearest(rests[j] + spread + 0.5) as i64
        });
        for pair @ &Pair { families: [r, s], rough: [alpha, beta], .. } in &self.pairs {
            let centre_of_base = sum(base, scaled(sum(self.directions[r], self.directions[s]), 0.5));
            for line_s in lines[s].clone() {
                for line_r in lines[r].clone() {
                    let (u, v) = (line_r as f64 - rests[r], line_s as f64 - rests[s]);
                    let mut places: [_; N] = from_fn(|j| rests[j] + alpha[j] * u + beta[j] * v);
                    (places[r], places[s]) = (line_r as f64 - 0.5, line_s as f64 - 0.5);
                    let mut steps = places.map(|place| nearest(place + 0.5));
                    if (0..N).fold(false, |any, j| any | ((steps[j] - places[j] - 0.5).abs() > 0.5 - DOUBT)) {
                        let exact = self.indices_at(pair, [wholes[r] + line_r, wholes[s] + line_s]);
                        steps = from_fn(|j| (exact[j] - wholes[j]) as f64);
                    }
                    let centre =
                        (0..N).fold(centre_of_base, |so_far, j| sum(so_far, scaled(self.directions[j], steps[j])));
                    if (centre[0].abs() <= most_apart) & (centre[1].abs() <= most_apart) {
                        visit(self.crossing(pair, from_fn(|j| wholes[j] + steps[j] as i64)));
                    }
                }
            }
        }
    }

    /// Each family's line number at the x whose rhombs lie round a whole point, as a whole part and a small float.
    fn lines_at(&self, point: Point) -> ([i64; N], [f64; N]) {
        // A rhomb's centre is about SCALE x + Σ (γ_j + 1/2) e_j.
        let offsets = &self.rough_offsets;
        let shift = [0, 1].map(|axis| (0..N).map(|j| (offsets[j] + 0.5) * self.directions[j][axis]).sum());
        let [x, y] = point.floor().map(i128::from);
        let along = self.basis.map(|vector| (x * vector.x + y * vector.y) / N as i128 * 2);
        let fraction = |j: usize| Point { x: along[j].rem_euclid(UNIT), y: 0 }.relative_to(Point::default())[0];
        let rests = from_fn(|j| fraction(j) + offsets[j] - dot(shift, self.directions[j]) / Self::SCALE);
        (along.map(|along| along.div_euclid(UNIT) as i64), rests)
    }

    /// The side of one family's vector to which another's points.
    fn side(&self, family: usize, other: usize) -> Side {
        let ([ax, ay], [bx, by]) = (self.directions[family], self.directions[other]);
        if ax * by > ay * bx { Side::Left } else { Side::Right }
    }
}

impl<const N: usize> Ribbons for Multigrid<N> {
    fn family_count(&self) -> usize {
        N
    }

    fn families(&self, tile: Address) -> [usize; 2] {
        families(tile)
    }

    fn across(&self, tile: Address, family: usize, side: Side) -> Option<Address> {
        let Crossing { families: [r, s], indices: mut start, .. } = self.crossing_at(tile)?;
        // The corner at which the edge starts. Of the rhombs that could stand on that edge, the tiling has just one.
        let other = r + s - family;
        start[other] += i64::from(self.side(family, other) == side);
        (0..N).filter(|&other| other != family).find_map(|other| {
            let mut corner = start;
            corner[other] -= i64::from(self.side(family, other) != side);
            let address = self.meeting([family, other], [corner[family], corner[other]]);
            self.crossing_at(address).filter(|found| found.indices == corner).map(|_| address)
        })
    }

    fn meeting(&self, [r, s]: [usize; 2], [x, y]: [i64; 2]) -> Address {
        match self.side(r, s) {
            Side::Left => address([r, s], [x, y], 0),
            Side::Right => address([s, r], [y, x], 0),
        }
    }

    fn indices(&self, tile: Address, families: [usize; 2]) -> Option<[i64; 2]> {
        let crossing = self.crossing_at(tile).filter(|_| piece(tile) == 0)?;
        Some(families.map(|family| crossing.indices[family]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ceilings_are_exact_where_a_product_is_almost_whole() {
        // L² - 5F² = ±4 for the Lucas and Fibonacci numbers, so F√5 is within 2/L of L, on alternate sides.
        let (mut fibonacci, mut lucas, mut below) = (5i128, 11i128, false);
        while fibonacci < 1 << 62 {
            let ceiling = if below { lucas } else { lucas + 1 };
            assert_eq!(Surd::new(5).ceil_times(fibonacci as i64), ceiling);
            assert_eq!(Surd::new(5).ceil_times(-fibonacci as i64), 1 - ceiling);
            (fibonacci, lucas, below) = ((fibonacci + lucas) / 2, (5 * fibonacci + lucas) / 2, !below);
        }
        assert_eq!(Surd::new(5).ceil_times(0), 0);
    }
}
