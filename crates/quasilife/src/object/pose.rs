//! Ways of holding a set of tiles that do not depend on where it lies or how it is turned.

use smallvec::SmallVec;

use crate::{Point, Tile};

/// A tile's rounded corners, sorted.
pub(crate) type Outline = SmallVec<[[i32; 2]; 4]>;

/// Corners are compared in 64ths of an edge. In the tilings here, two different offsets between corners are further apart.
const OUTLINE_STEPS: f64 = 64.0;

/// A frame of reference that is fixed to a tile: the origin is a corner, x runs along an edge, and y points into the tile.
#[derive(Clone, Copy)]
pub(crate) struct Pose {
    origin: Point,
    axes: [[f64; 2]; 2],
}

impl Pose {
    /// The two poses on each edge of a tile.
    pub fn all_on(tile: &Tile) -> impl Iterator<Item = Pose> {
        let seen = |corner: Point| corner.relative_to(tile.corners()[0]);
        let area: f64 = tile.edges().map(|(from, to)| seen(from)[0] * seen(to)[1] - seen(from)[1] * seen(to)[0]).sum();
        tile.edges().flat_map(move |(from, to)| {
            let [x, y] = to.relative_to(from);
            let length = (x * x + y * y).sqrt();
            let [x, y] = [x / length, y / length];
            let inwards = [-y * area.signum(), x * area.signum()];
            [Pose { origin: from, axes: [[x, y], inwards] }, Pose { origin: to, axes: [[-x, -y], inwards] }]
        })
    }

    /// The poses on the tiles that lie farthest from the middle of a set. Congruent sets get corresponding poses.
    pub fn outermost<'a>(tiles: &[&'a Tile]) -> impl Iterator<Item = Pose> + use<'a> {
        let centres: Vec<_> = tiles.iter().map(|tile| tile.centre()).collect();
        let middle = Point::mean(&centres);
        let distances: Vec<_> = centres.iter().map(|&centre| centre.distance_to(middle)).collect();
        let threshold = distances.iter().copied().fold(0.0, f64::max) - 1e-3;
        let farthest = tiles.iter().zip(distances).filter(|&(_, distance)| distance > threshold);
        farthest.map(|(&tile, _)| tile).collect::<Vec<_>>().into_iter().flat_map(Pose::all_on)
    }

    /// A point's coordinates, rounded to `steps` to an edge.
    #[inline]
    pub fn rounded(&self, point: Point, steps: f64) -> [i32; 2] {
        // Not quite a half, so that no simple fraction lies on the line between two results.
        const HALF: f64 = 0.4937;
        let [x, y] = point.relative_to(self.origin);
        // Baseline x86-64 has no instruction for `f64::floor`.
        let floor = |value: f64| (value as i32).saturating_sub(i32::from(value < f64::from(value as i32)));
        self.axes.map(|axis| floor((x * axis[0] + y * axis[1]) * steps + HALF))
    }

    pub fn outline(&self, tile: &Tile) -> Outline {
        let mut corners: Outline = tile.corners().iter().map(|&corner| self.rounded(corner, OUTLINE_STEPS)).collect();
        corners.sort_unstable();
        corners
    }

    /// The point that has some coordinates, in `steps` to an edge.
    pub fn point(&self, coordinates: [i32; 2], steps: f64) -> Point {
        let [x, y] = coordinates.map(|coordinate| f64::from(coordinate) / steps);
        self.origin.moved([0, 1].map(|i| x * self.axes[0][i] + y * self.axes[1][i]))
    }
}
