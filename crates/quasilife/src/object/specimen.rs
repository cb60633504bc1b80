//! One occurrence of an object, and its class and form.
//!
//! Both identifiers are a letter, the scheme's version, and 60 bits of the SHA-256 of a list of numbers that is the same
//! for every occurrence. They are stored and shared, so whatever changes one of them needs a new version.

use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use super::colouring::Colouring;
use super::labelling::{Graph, Vertices, inverse};
use super::pose::{OUTLINE_STEPS, Outline, Pose};
use super::{ClassGraph, Cycle, GraphVertex};
use crate::tiling::Patch;
use crate::{Point, Tile};

pub(super) const CLASS_SCHEME: &str = "c1";
pub(super) const FORM_SCHEME: &str = "f1";
/// How many characters follow the scheme.
const DIGEST_LENGTH: usize = 12;

/// The tiles that are ever alive in an object, each with its states over its own period.
pub(crate) struct Specimen<'a> {
    pub tiles: Vec<Tile>,
    pub centres: Vec<Point>,
    pub timelines: Vec<&'a [u8]>,
    pub period: u64,
    neighbours: Vec<Vertices>,
    colouring: Colouring,
    leading_phases: Vec<u64>,
}

impl<'a> Specimen<'a> {
    pub fn new(patch: &Patch, cycle: &'a Cycle, members: &[u32]) -> Specimen<'a> {
        let indices = || members.iter().map(|&member| cycle.tile(member));
        let mut places = FxHashMap::with_capacity_and_hasher(members.len(), Default::default());
        places.extend(indices().zip(0u32..));
        let mut neighbours = vec![Vertices::new(); members.len()];
        for (tile, within) in indices().zip(&mut neighbours) {
            patch.neighbours(tile).iter().filter_map(|other| places.get(other)).for_each(|&place| within.push(place));
        }
        let tiling = patch.world().tiling();
        let timelines: Vec<_> = members.iter().map(|&member| cycle.timeline(member)).collect();
        let period = cycle.period(members.iter().copied());
        let colouring = Colouring::new(timelines.iter().copied());
        let tiles: Vec<_> =
            indices().map(|tile| tiling.tile(patch.address(tile)).expect("a patch holds real tiles")).collect();
        Specimen {
            centres: tiles.iter().map(Tile::centre).collect(),
            tiles,
            neighbours,
            leading_phases: colouring.leading_phases(period),
            timelines,
            period,
            colouring,
        }
    }

    /// The places of the tiles that are not dead at a phase, with their states.
    pub fn phase(&self, phase: u64) -> impl Iterator<Item = (usize, u8)> {
        let states = self.timelines.iter().map(move |timeline| timeline[(phase % timeline.len() as u64) as usize]);
        states.enumerate().filter(|&(_, state)| state != 0)
    }

    /// The distances of all corners from the middle, sorted.
    pub fn profile(&self) -> Vec<f64> {
        let corners: Vec<_> = self.tiles.iter().flat_map(Tile::corners).copied().collect();
        let middle = Point::mean(&corners);
        let mut distances: Vec<_> = corners.into_iter().map(|corner| corner.distance_to(middle)).collect();
        distances.sort_unstable_by(f64::total_cmp);
        distances
    }

    fn graph_at(&self, phase: u64) -> Graph<'_> {
        Graph { colours: self.colouring.colours(phase), neighbours: &self.neighbours }
    }

    pub fn class(&self) -> String {
        let certificates = self.leading_phases.iter().map(|&phase| self.graph_at(phase).certificate());
        self.identifier(CLASS_SCHEME, &certificates.min().unwrap_or_default())
    }

    /// At the phase and in the order that name its class.
    pub fn class_graph(&self, rotor_class: Option<String>) -> ClassGraph {
        let phases = self.leading_phases.iter().copied();
        let phase = phases.min_by_key(|&phase| self.graph_at(phase).certificate()).unwrap_or_default();
        let (order, middle) = (self.graph_at(phase).canonical_order(), Point::mean(&self.centres));
        let (numbers, mut vertices, mut edges) = (inverse(&order), Vec::new(), Vec::new());
        for (number, tile) in order.into_iter().map(|tile| tile as usize).enumerate() {
            let mut states = self.timelines[tile].to_vec();
            states.rotate_left(phase as usize % self.timelines[tile].len());
            vertices.push(GraphVertex { states, place: self.centres[tile].relative_to(middle) });
            let others = self.neighbours[tile].iter().map(|&other| numbers[other as usize] as usize);
            edges.extend(others.filter(|&other| other > number).map(|other| [number, other]));
        }
        edges.sort_unstable();
        ClassGraph { class: self.class(), rotor_class, period: self.period, vertices, edges }
    }

    pub fn form(&self) -> String {
        let mut poses = Pose::outermost(&Vec::from_iter(&self.tiles), &self.centres);
        let origin = self.centres[0];
        let mut corners = Vec::with_capacity(self.tiles.len() * self.tiles[0].corners().len());
        for tile in &self.tiles {
            corners.extend(tile.corners().iter().map(|corner| corner.relative_to(origin)));
        }
        Pose::keep_leading(&mut poses, origin, &corners, OUTLINE_STEPS);
        let mut least: Option<Vec<(Outline, u32)>> = None;
        for colours in self.leading_phases.iter().map(|&phase| self.colouring.colours(phase)) {
            for pose in &poses {
                let mut rest = &corners[..];
                let outline = |tile: &Tile| {
                    pose.outline_of(origin, rest.split_off(..tile.corners().len()).expect("all corners are listed"))
                };
                let mut tiles: Vec<_> = self.tiles.iter().map(outline).zip(colours.iter().copied()).collect();
                tiles.sort_unstable();
                if least.as_ref().is_none_or(|least| tiles < *least) {
                    least = Some(tiles);
                }
            }
        }
        let mut numbers = Vec::with_capacity(2 * (self.tiles.len() + corners.len()));
        for (corners, colour) in least.iter().flatten() {
            numbers.extend([*colour, corners.len() as u32]);
            numbers.extend(corners.as_flattened().iter().map(|at| at.cast_unsigned()));
        }
        self.identifier(FORM_SCHEME, &numbers)
    }

    /// The identifier for a description in colours, together with what the colours mean.
    fn identifier(&self, scheme: &str, numbers: &[u32]) -> String {
        let mut bytes = Vec::with_capacity(4 * numbers.len() + 64);
        bytes.extend((self.colouring.necklaces.len() as u32).to_le_bytes());
        for necklace in &self.colouring.necklaces {
            bytes.extend((necklace.len() as u32).to_le_bytes());
            bytes.extend(necklace);
        }
        bytes.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
        identifier(scheme, &bytes)
    }
}

/// Whether a text has the shape of an identifier of some scheme.
pub(super) fn is_identifier(scheme: &str, text: &str) -> bool {
    let is_digest = |digest: &str| digest.len() == DIGEST_LENGTH && digest.bytes().all(|b| b.is_ascii_alphanumeric());
    text.strip_prefix(scheme).is_some_and(is_digest)
}

pub(super) fn identifier(scheme: &str, description: &[u8]) -> String {
    // Crockford's alphabet, which has no two characters that look alike.
    const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
    let digest = Sha256::new().chain_update(scheme).chain_update(description).finalize();
    let digits = digest[..DIGEST_LENGTH].iter().map(|byte| char::from(ALPHABET[usize::from(byte % 32)]));
    let mut identifier = String::with_capacity(scheme.len() + DIGEST_LENGTH);
    identifier.push_str(scheme);
    identifier.extend(digits);
    identifier
}
