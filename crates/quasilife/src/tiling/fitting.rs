//! Making a description's polygons meet corner to corner, and finding those that overlap.
//!
//! Corners that differ only by rounding are [welded](super::welding). A corner that lies on another polygon's edge, at a
//! T-junction, becomes a straight corner of that polygon too. After that, polygons touch only where they share a corner.

use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};
use rustc_hash::FxHashSet;

use super::MAX_NEIGHBOURS;
use super::mesh::{Lists, edges};
use super::vector::{PlaneVector, bounds, cross, difference, dot, encloses, length};
use super::welding::{TOLERANCE, weld};

/// Corners that are not welded, and yet are within this part of an edge, may have been meant as one.
const NEAR_MISS: f64 = 10.0 * TOLERANCE;

/// Why some polygons, which are named by their numbers, cannot be tiles.
pub(super) enum Misfit {
    Overlap(usize, usize),
    CrossesItself(usize),
    TooManyNeighbours(usize),
}

/// Polygons that meet corner to corner.
pub(super) struct Fitted {
    /// The corners of all the given polygons, in order.
    pub points: Vec<PlaneVector>,
    /// For each of those, the number of the point that stands for its place.
    pub places: Vec<u32>,
    /// Each as the numbers of such points.
    pub polygons: Vec<Vec<u32>>,
    /// For each point that stands for a place, the shortest edge that ends there, before any was parted at a junction.
    shortest_edges: Vec<f64>,
}

type Boxes = RTree<GeomWithData<Rectangle<PlaneVector>, usize>>;

impl Fitted {
    /// The polygons must all wind one way.
    pub fn new(polygons: &[Vec<PlaneVector>]) -> Result<Fitted, Misfit> {
        let mut fitted = Fitted::welded(polygons);
        fitted.check_crowding()?;
        let boxed =
            |(number, corners): (usize, &Vec<PlaneVector>)| GeomWithData::new(box_round(corners).into(), number);
        let boxes: Boxes = RTree::bulk_load(polygons.iter().enumerate().map(boxed).collect());
        let near = |polygon: usize| {
            let found = boxes.locate_in_envelope_intersecting(box_round(&polygons[polygon]));
            let mut others: Vec<_> = found.map(|other| other.data).filter(|&other| other != polygon).collect();
            others.sort_unstable();
            others
        };
        for polygon in 0..polygons.len() {
            fitted.polygons[polygon] = fitted.with_junctions(polygon, &near(polygon));
        }
        for (polygon, corners) in fitted.polygons.iter().enumerate() {
            let has_repeats = FxHashSet::from_iter(corners).len() < corners.len();
            if corners.len() < 3 || has_repeats || fitted.do_cross(corners, corners) {
                return Err(Misfit::CrossesItself(polygon));
            }
            let overlaps = |&other: &usize| other > polygon && fitted.do_overlap(corners, &fitted.polygons[other]);
            if let Some(other) = near(polygon).into_iter().find(overlaps) {
                return Err(Misfit::Overlap(polygon, other));
            }
        }
        Ok(fitted)
    }

    fn welded(polygons: &[Vec<PlaneVector>]) -> Fitted {
        let (points, mut lists) = (polygons.concat(), Lists::default());
        for polygon in polygons {
            let first = lists.items.len() as u32;
            lists.push(first..first + polygon.len() as u32);
        }
        let in_space: Vec<_> = points.iter().map(|&[x, y]| [x, y, 0.0]).collect();
        let places: Vec<_> = weld(&in_space, &lists).into_iter().map(|place| place as u32).collect();
        let welded = |corners: &[u32]| {
            let kept = edges(corners).filter(|&(corner, next)| places[corner] != places[next]);
            kept.map(|(corner, _)| places[corner]).collect()
        };
        let polygons: Vec<Vec<u32>> = lists.iter().map(welded).collect();
        let mut shortest_edges = vec![f64::INFINITY; points.len()];
        for (from, to) in polygons.iter().flat_map(|polygon| edges(polygon)) {
            let own = length(difference(points[from], points[to]));
            [from, to].into_iter().for_each(|end| shortest_edges[end] = shortest_edges[end].min(own));
        }
        Fitted { polygons, points, places, shortest_edges }
    }

    /// The first polygon that a junction has given a tiny edge.
    pub fn near_miss(&self) -> Option<usize> {
        let is_tiny = |(from, to): (usize, usize)| {
            let beside = self.shortest_edges[from].min(self.shortest_edges[to]);
            length(difference(self.points[from], self.points[to])) < NEAR_MISS * beside
        };
        self.polygons.iter().position(|corners| edges(corners).any(is_tiny))
    }

    /// Finds, before any pairs are compared, a heap of polygons on one edge or one corner.
    fn check_crowding(&self) -> Result<(), Misfit> {
        let mut users: Vec<Vec<(usize, usize)>> = vec![Vec::new(); self.points.len()];
        for (polygon, corners) in self.polygons.iter().enumerate() {
            for (from, to) in edges(corners) {
                match users[from].iter().find(|&&(_, end)| end == to) {
                    Some(&(other, _)) if other == polygon => return Err(Misfit::CrossesItself(polygon)),
                    Some(&(other, _)) => return Err(Misfit::Overlap(other, polygon)),
                    None if users[from].len() > MAX_NEIGHBOURS => return Err(Misfit::TooManyNeighbours(polygon)),
                    None => users[from].push((polygon, to)),
                }
            }
        }
        Ok(())
    }

    /// A polygon's corners, and between them those of some others that lie on its edges.
    fn with_junctions(&self, polygon: usize, others: &[usize]) -> Vec<u32> {
        let own = &self.polygons[polygon];
        let mut candidates: Vec<_> = others.iter().flat_map(|&other| &self.polygons[other]).copied().collect();
        candidates.sort_unstable();
        candidates.dedup();
        candidates.retain(|corner| !own.contains(corner));
        let mut corners = Vec::new();
        for (from, to) in edges(own) {
            let edge = difference(self.points[to], self.points[from]);
            let size = length(edge);
            let way_along = |corner: u32| {
                let offset = difference(self.points[corner as usize], self.points[from]);
                let (along, aside) = (dot(edge, offset) / size, cross(edge, offset).abs() / size);
                let is_on_line = aside <= TOLERANCE * size.min(self.shortest_edges[corner as usize]);
                (is_on_line && along > 0.0 && along < size).then_some((along, corner))
            };
            let mut junctions: Vec<_> = candidates.iter().copied().filter_map(way_along).collect();
            junctions.sort_by(|a, b| a.0.total_cmp(&b.0));
            corners.push(from as u32);
            corners.extend(junctions.into_iter().map(|(_, corner)| corner));
        }
        corners
    }

    /// If no edges cross, two polygons that overlap lie on one side of an edge, or one has an edge inside the other.
    fn do_overlap(&self, a: &[u32], b: &[u32]) -> bool {
        self.do_cross(a, b) || self.has_edge_within(a, b) || self.has_edge_within(b, a)
    }

    fn do_cross(&self, a: &[u32], b: &[u32]) -> bool {
        let parts = |(from, to): (usize, usize), (first, second): (usize, usize)| {
            let edge = difference(self.points[to], self.points[from]);
            // A point that is in line with the edge may be rounded to either side of it.
            let margin = 1e-9 * dot(edge, edge);
            let [first, second] =
                [first, second].map(|end| cross(edge, difference(self.points[end], self.points[from])));
            first.min(second) < -margin && first.max(second) > margin
        };
        edges(a).any(|one| edges(b).any(|other| parts(one, other) && parts(other, one)))
    }

    fn has_edge_within(&self, polygon: &[u32], other: &[u32]) -> bool {
        edges(polygon).any(|(from, to)| {
            if edges(other).any(|edge| edge == (to, from)) {
                return false;
            }
            let middle = [0, 1].map(|axis| self.points[from][axis].midpoint(self.points[to][axis]));
            let corners = other.iter().map(|&corner| self.points[corner as usize]);
            edges(other).any(|edge| edge == (from, to)) || encloses(corners, middle)
        })
    }
}

/// Each of some polygons as the numbers of its corners, which are equal where those differ only by rounding.
#[cfg(feature = "print")]
pub(crate) fn welded_polygons(polygons: &[Vec<PlaneVector>]) -> Vec<Vec<u32>> {
    Fitted::welded(polygons).polygons
}

/// It holds the polygon, and all that could be welded to it.
fn box_round(corners: &[PlaneVector]) -> AABB<PlaneVector> {
    let [low, high] = bounds(corners.iter().copied());
    let margin = TOLERANCE * length(difference(high, low));
    AABB::from_corners(low.map(|at| at - margin), high.map(|at| at + margin))
}
