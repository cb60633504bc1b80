//! Which points of a mesh are one corner, though rounding has left them a little apart.
//!
//! Two points are welded when they are within a thousandth of the shortest edge that ends at either. So the tolerance
//! follows the size of the polygons from place to place, and no true edge is closed up, however short.

use rustc_hash::FxHashMap;

use super::mesh::{Lists, distance, edges};

/// As a share of the shortest edge at a point.
pub(super) const TOLERANCE: f64 = 1e-3;
/// An edge shorter than this share of its polygon's longest is itself only rounding, as at the pole of a sphere.
const NEGLIGIBLE: f64 = 1e-6;
/// A unit vector along which few points of a regular mesh are level with each other.
const DIRECTION: [f64; 3] = [0.737_144_7, 0.561_231_4, 0.376_373_2];

/// For each point, the number of the point that stands for its corner.
pub(super) fn weld(points: &[[f64; 3]], polygons: &Lists) -> Vec<u64> {
    let mut by_place = FxHashMap::default();
    // Adding zero makes -0 into 0.
    let first_like =
        |(number, point): (usize, &[f64; 3])| *by_place.entry(point.map(|at| (at + 0.0).to_bits())).or_insert(number);
    let firsts: Vec<usize> = points.iter().enumerate().map(first_like).collect();

    // A point that repeats another, or that no polygon uses, stays infinite.
    let mut tolerances = vec![f64::INFINITY; points.len()];
    for polygon in polygons.iter() {
        let length = |(from, to): (usize, usize)| distance(points[from], points[to]);
        let longest = edges(polygon).map(length).fold(0.0, f64::max);
        for (from, to) in edges(polygon) {
            let own = length((from, to));
            let tolerance = TOLERANCE * if own > NEGLIGIBLE * longest { own } else { longest };
            for end in [firsts[from], firsts[to]] {
                tolerances[end] = tolerances[end].min(tolerance);
            }
        }
    }
    let height = |point: usize| (0..3).map(|axis| points[point][axis] * DIRECTION[axis]).sum::<f64>();
    let used = (0..points.len()).filter(|&point| tolerances[point].is_finite());
    let mut sorted: Vec<_> = used.map(|point| (height(point), point)).collect();
    sorted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));

    // Points that are close together are close in height, so each needs comparing only with the next few.
    let mut corners: Vec<_> = (0..points.len()).collect();
    for (place, &(height, point)) in sorted.iter().enumerate() {
        if corners[point] != point {
            continue;
        }
        let level = sorted[place + 1..].iter().take_while(|(other, _)| other - height <= tolerances[point]);
        for &(_, other) in level {
            let is_close = distance(points[point], points[other]) <= tolerances[point].min(tolerances[other]);
            if is_close && corners[other] == other {
                corners[other] = point;
            }
        }
    }
    firsts.into_iter().map(|first| corners[first] as u64).collect()
}
