//! Ways of holding a set of tiles that do not depend on where it lies or how it is turned.

use smallvec::SmallVec;

use crate::{Point, Tile};

/// A tile's rounded corners, sorted.
pub(crate) type Outline = SmallVec<[[i32; 2]; 14]>;

/// Corners are compared in 64ths of an edge. In the tilings here, two different offsets between corners are further apart.
pub(super) const OUTLINE_STEPS: f64 = 64.0;

/// A frame of reference that is fixed to a tile: the origin is a corner, x runs along an edge, and y points into the tile.
#[derive(Clone, Copy)]
pub(crate) struct Pose {
    origin: Point,
    axes: [[f64; 2]; 2],
}

impl Pose {
    /// The two poses on each edge of a tile.
    pub fn all_on(tile: &Tile) -> impl Iterator<Item = Pose> {
        tile.edges().flat_map(|(from, to)| {
            let [x, y] = to.relative_to(from);
            let length = (x * x + y * y).sqrt();
            let [x, y] = [x / length, y / length];
            // All tiles wind the same way.
            let inwards = [-y, x];
            [Pose { origin: from, axes: [[x, y], inwards] }, Pose { origin: to, axes: [[-x, -y], inwards] }]
        })
    }

    /// The poses on the tiles that lie farthest from the middle of a set, which has these centres. Congruent sets get
    /// corresponding poses.
    pub fn outermost(tiles: &[&Tile], centres: &[Point]) -> Vec<Pose> {
        let middle = Point::mean(centres);
        let distances: Vec<_> = centres.iter().map(|centre| centre.distance_to(middle)).collect();
        let threshold = distances.iter().copied().fold(0.0, f64::max) - 1e-3;
        let mut poses = Vec::with_capacity(2 * tiles[0].corners().len());
        for (tile, _) in tiles.iter().zip(distances).filter(|&(_, distance)| distance > threshold) {
            Pose::all_on(tile).for_each(|pose| poses.push(pose));
        }
        poses
    }

    /// Drops the poses in which a sorted list of some points, [rounded](Self::rounded) to `steps`, cannot be least: those in
    /// which the least x is over a step more than it is in another. That seldom leaves more than two.
    /// The points are given by their offsets from `origin`.
    pub fn keep_leading(poses: &mut Vec<Pose>, origin: Point, offsets: &[[f64; 2]], steps: f64) {
        // Many poses have their x along the same few lines.
        let mut spans: SmallVec<[LineSpan; 8]> = SmallVec::new();
        let mut least_xs: SmallVec<[f64; 32]> = SmallVec::new();
        for pose in poses.iter() {
            let axis = pose.axes[0];
            let place = spans.iter().position(|span| span.is_parallel_to(axis)).unwrap_or(spans.len());
            if place == spans.len() {
                spans.push(LineSpan::new(offsets, axis));
            }
            least_xs.push(spans[place].least_along(axis) - along(pose.origin.relative_to(origin), axis));
        }
        let threshold = least_xs.iter().copied().fold(f64::INFINITY, f64::min) + 1.01 / steps;
        // An edge that is seen end on has no direction, and its poses are kept.
        let mut are_kept = least_xs.into_iter().map(|x| x <= threshold || x.is_nan());
        poses.retain(|_| are_kept.next() == Some(true));
    }

    /// A point's coordinates, rounded to `steps` to an edge.
    #[inline]
    pub fn rounded(&self, point: Point, steps: f64) -> [i32; 2] {
        self.rounded_offset(point.relative_to(self.origin), steps)
    }

    #[inline]
    fn rounded_offset(&self, [x, y]: [f64; 2], steps: f64) -> [i32; 2] {
        // Not quite a half, so that no simple fraction lies on the line between two results.
        const HALF: f64 = 0.4937;
        // Baseline x86-64 has no instruction for `f64::floor`.
        let floor = |value: f64| (value as i32).saturating_sub(i32::from(value < f64::from(value as i32)));
        self.axes.map(|axis| floor((x * axis[0] + y * axis[1]) * steps + HALF))
    }

    pub fn outline(&self, tile: &Tile) -> Outline {
        let offsets: SmallVec<[_; 14]> = tile.corners().iter().map(|corner| corner.relative_to(self.origin)).collect();
        self.outline_of(self.origin, &offsets)
    }

    /// That of a tile whose corners have some offsets from a point.
    pub fn outline_of(&self, origin: Point, offsets: &[[f64; 2]]) -> Outline {
        let [shift_x, shift_y] = origin.relative_to(self.origin);
        let mut corners = Outline::from_elem([0; 2], offsets.len());
        for (rounded, &[x, y]) in corners.iter_mut().zip(offsets) {
            *rounded = self.rounded_offset([x + shift_x, y + shift_y], OUTLINE_STEPS);
        }
        // By x and then y. One wide number is compared without a branch.
        corners.sort_unstable_by_key(|&[x, y]| (i64::from(x) << 32) + i64::from(y));
        corners
    }

    /// The point that has some coordinates, in `steps` to an edge.
    pub fn point(&self, coordinates: [i32; 2], steps: f64) -> Point {
        let [x, y] = coordinates.map(|coordinate| f64::from(coordinate) / steps);
        self.origin.moved([0, 1].map(|i| x * self.axes[0][i] + y * self.axes[1][i]))
    }
}

/// How far some offsets reach either way along a line.
struct LineSpan {
    axis: [f64; 2],
    least: f64,
    most: f64,
}

impl LineSpan {
    fn new(offsets: &[[f64; 2]], axis: [f64; 2]) -> LineSpan {
        let (mut least, mut most) = (f64::INFINITY, f64::NEG_INFINITY);
        for x in offsets.iter().map(|&offset| along(offset, axis)) {
            // `f64::min` and `f64::max` are slower, since they must look out for NaN.
            (least, most) = (if x < least { x } else { least }, if x > most { x } else { most });
        }
        LineSpan { axis, least, most }
    }

    fn is_parallel_to(&self, [x, y]: [f64; 2]) -> bool {
        along(self.axis, [y, -x]).abs() < 1e-12
    }

    /// The axis must be parallel to its own.
    fn least_along(&self, axis: [f64; 2]) -> f64 {
        if along(self.axis, axis) > 0.0 { self.least } else { -self.most }
    }
}

fn along([x, y]: [f64; 2], axis: [f64; 2]) -> f64 {
    x * axis[0] + y * axis[1]
}
