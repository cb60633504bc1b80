//! Where a mesh ends. `vertices` gives the corner that each point stands for, as [welding](super::welding) finds it.

use rstar::RTree;
use rstar::primitives::Line;

use super::mesh::{Lists, distance, edge_key, edges};

/// How far apart two edges may be and yet lie along each other, as a part of the length of one.
const TOLERANCE: f64 = 0.02;

/// The ends of the edges that only one polygon has.
pub(super) fn lone_edges(polygons: &Lists, vertices: &[u64]) -> Vec<[usize; 2]> {
    let ends = polygons.iter().flat_map(edges).map(|(from, to)| (vertices[from], vertices[to]));
    let mut keys: Vec<_> = ends.filter(|(from, to)| from != to).map(|(from, to)| edge_key(from, to)).collect();
    keys.sort_unstable();
    let lone = keys.chunk_by(|a, b| a == b).filter(|alike| alike.len() == 1);
    lone.map(|key| [key[0] >> 32, key[0] & u64::from(u32::MAX)].map(|end| end as usize)).collect()
}

/// The lone edges that have no others along them, as those at a T-junction do.
pub(super) fn outer_edges(mut lone: Vec<[usize; 2]>, points: &[[f64; 3]]) -> Vec<[usize; 2]> {
    let lines = RTree::bulk_load(lone.iter().map(|&[from, to]| Line::new(points[from], points[to])).collect());
    lone.retain(|ends| {
        let [from, to] = ends.map(|end| points[end]);
        let is_bare = |way: f64| {
            let point = [0, 1, 2].map(|axis| from[axis] + way * (to[axis] - from[axis]));
            lines.locate_within_distance(point, (TOLERANCE * distance(from, to)).powi(2)).nth(1).is_none()
        };
        is_bare(0.25) || is_bare(0.75)
    });
    lone
}

/// For each polygon, whether one of its corners is an end of one of some edges.
pub(super) fn touching(polygons: &Lists, vertices: &[u64], edges: &[[usize; 2]]) -> Vec<bool> {
    let mut is_end = vec![false; vertices.len()];
    edges.as_flattened().iter().for_each(|&end| is_end[end] = true);
    polygons.iter().map(|corners| corners.iter().any(|&point| is_end[vertices[point as usize] as usize])).collect()
}
