//! Proofs as a file that another program can check. docs/spec/proofs.md gives the format.

use std::collections::BTreeMap;
use std::f64::consts::TAU;
use std::io::Write;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::Proof;
use crate::tiling::vector::{PlaneVector, difference, length, scaled, sum};
use crate::tiling::{Atlas, Axes};
use crate::{Interrupt, Result, Tile};

/// The point a + bζ + cζ² + dζ³, where ζ is the unit vector of the least turn between two edges.
type ExactPoint = [i64; 4];

#[derive(Serialize)]
struct Certificate<'a> {
    format: &'static str,
    version: u32,
    proofs: Vec<WrittenProof<'a>>,
}

#[derive(Serialize)]
struct WrittenProof<'a> {
    pattern: &'a str,
    tiling: &'static str,
    neighbourhood: String,
    rule: Vec<String>,
    rings: usize,
    straight: Option<WrittenBounds>,
    lane: Option<WrittenLane>,
    tiles: Vec<ExactTile>,
    /// Each is a list of places in `tiles`, with their states.
    situations: Vec<Vec<(usize, u8)>>,
}

#[derive(Serialize)]
struct WrittenBounds {
    heading: PlaneVector,
    along: [f64; 2],
    across: [f64; 2],
}

#[derive(Serialize)]
struct WrittenLane {
    across: ExactPoint,
    track: [i64; 2],
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
struct ExactTile {
    kind: &'static str,
    corners: Vec<ExactPoint>,
}

/// Each proof comes with the word of its glider.
pub(crate) fn write_certificate<'a>(
    proofs: impl Iterator<Item = (&'a str, &'a Proof)>,
    interrupt: &Interrupt,
    out: &mut dyn Write,
) -> Result<()> {
    let proofs = proofs.map(|(word, proof)| WrittenProof::of(word, proof, interrupt)).collect::<Result<_>>()?;
    let certificate = Certificate { format: "quasilife-proof", version: 1, proofs };
    serde_json::to_writer(&mut *out, &certificate).map_err(std::io::Error::from)?;
    Ok(writeln!(out)?)
}

impl<'a> WrittenProof<'a> {
    fn of(pattern: &'a str, proof: &Proof, interrupt: &Interrupt) -> Result<WrittenProof<'a>> {
        let (world, mut seen) = (&proof.rule.world, vec![Vec::<Axes>::new(); proof.set.situations.len()]);
        let mut exact = ExactPoints::new(world.tiling().geometry().edge_directions().expect("a proof has an atlas"));
        let (mut tiles, mut numbers, mut situations) = (Vec::new(), FxHashMap::default(), Vec::new());
        for &(number, axes) in &proof.set.turned {
            // In a lane it can lie in one way on several tracks.
            if seen[number].iter().any(|other| other.is_like(axes)) {
                continue;
            }
            seen[number].push(axes);
            let situation = &proof.set.situations[number];
            let atlas = Atlas::of(world.tiling(), situation.atlas_rings, interrupt)?;
            let (terrain, (footing, laid)) = (&atlas.terrain, situation.first_fit(&atlas));
            let (turn, origin) =
                (axes.then(terrain.pose(footing).axes().inverse()), terrain.tile(footing.tile).corners()[0]);
            let mut written = |tile: Tile| {
                let corners =
                    Vec::from_iter(tile.corners().iter().map(|corner| turn.outwards(corner.relative_to(origin))));
                let tile = ExactTile { kind: tile.kind().name(), corners: exact.polygon(&corners) };
                *numbers.entry(tile).or_insert_with_key(|tile| {
                    tiles.push(tile.clone());
                    tiles.len() - 1
                })
            };
            situations.push(laid.into_iter().map(|(tile, state)| (written(terrain.tile(tile)), state)).collect());
        }
        let decimal = |rates: [f64; 2]| rates.map(|rate| (rate * 1e9).round() / 1e9);
        Ok(WrittenProof {
            pattern,
            tiling: world.tiling().name(),
            neighbourhood: world.neighbourhood().to_string(),
            rule: proof.rule.rule.table().lines().skip(1).map(String::from).collect(),
            rings: proof.rings,
            straight: proof.straight.map(|(_, bounds)| WrittenBounds {
                heading: bounds.axes.0[0],
                along: decimal(bounds.rates[0]),
                across: decimal(bounds.rates[1]),
            }),
            lane: proof
                .lane
                .map(|lane| WrittenLane { across: exact.edge(sum(lane.across[0], lane.across[1])), track: lane.track }),
            tiles,
            situations,
        })
    }
}

/// Finds the exact corners of polygons by following their edges, from the origin.
struct ExactPoints {
    /// All that an edge could be.
    edges: Vec<(PlaneVector, ExactPoint)>,
    /// By their coordinates, in millionths of an edge.
    known: BTreeMap<[i64; 2], ExactPoint>,
}

impl ExactPoints {
    fn new(directions: u32) -> ExactPoints {
        let edge = |number: i64| {
            let exact = [1, 5, 25, 125].map(|unit| number / unit % 5 - 2);
            let term = |(power, count): (u32, i64)| {
                let (sine, cosine) = (TAU * f64::from(power) / f64::from(directions)).sin_cos();
                scaled([cosine, sine], count as f64)
            };
            ((0..).zip(exact).map(term).fold([0.0; 2], sum), exact)
        };
        ExactPoints { edges: (0..625).map(edge).collect(), known: [([0; 2], [0; 4])].into() }
    }

    fn edge(&self, vector: PlaneVector) -> ExactPoint {
        let found = self.edges.iter().find(|(edge, _)| length(difference(*edge, vector)) < 1e-6);
        found.expect("an edge is a short sum").1
    }

    /// One of its corners must be the origin, or a corner of an earlier polygon.
    fn polygon(&mut self, corners: &[PlaneVector]) -> Vec<ExactPoint> {
        let key = |place: usize| corners[place % corners.len()].map(|at| (at * 1e6).round() as i64);
        let first = (0..corners.len()).find(|&place| self.known.contains_key(&key(place)));
        let first = first.expect("a route goes from tile to tile");
        for place in first + 1..first + corners.len() {
            if !self.known.contains_key(&key(place)) {
                let step = difference(corners[place % corners.len()], corners[(place - 1) % corners.len()]);
                let (before, edge) = (self.known[&key(place - 1)], self.edge(step));
                self.known.insert(key(place), std::array::from_fn(|power| before[power] + edge[power]));
            }
        }
        (0..corners.len()).map(|place| self.known[&key(place)]).collect()
    }
}
