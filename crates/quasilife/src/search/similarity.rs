//! Laying one tile on another.

use crate::{Point, Tile};

/// How far a corner may lie from its place, as a part of its tile's longest edge. Files often hold only a few digits.
const TOLERANCE: f64 = 0.05;

/// A map that keeps shapes: it takes `from` to `to`, and the unit vectors along x and y to `axes`.
pub(super) struct Similarity {
    pub from: Point,
    pub to: Point,
    pub axes: [[f64; 2]; 2],
}

impl Similarity {
    pub fn identity(near: Point) -> Similarity {
        Similarity { from: near, to: near, axes: [[1.0, 0.0], [0.0, 1.0]] }
    }

    /// The similarities that take the first edge of one tile to an edge of another. The mirror images come last.
    pub fn all_between(tile: &Tile, image: &Tile) -> impl Iterator<Item = Similarity> {
        let from = tile.corners()[0];
        let [x, y] = tile.corners()[1].relative_to(from);
        let direct = image.edges().map(|(start, end)| (start, end, 1.0));
        direct.chain(image.edges().map(|(start, end)| (end, start, -1.0))).map(move |(to, end, side)| {
            let [u, v] = end.relative_to(to).map(|at| at / (x * x + y * y));
            let [along, across] = [u * x + v * side * y, v * x - u * side * y];
            Similarity { from, to, axes: [[along, across], [-side * across, side * along]] }
        })
    }

    pub fn apply(&self, point: Point) -> Point {
        self.to.moved(self.turn(point.relative_to(self.from)))
    }

    /// What it makes of a vector.
    pub fn turn(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|axis| x * self.axes[0][axis] + y * self.axes[1][axis])
    }

    pub fn keeps_size(&self) -> bool {
        (self.axes[0][0].hypot(self.axes[0][1]) - 1.0).abs() < TOLERANCE
    }

    pub fn takes(&self, tile: &Tile, image: &Tile) -> bool {
        self.takes_within(tile, image, TOLERANCE * longest_edge(image))
    }

    /// Whether it takes each of some tiles to one of as many others. It was found from one edge, whose rounding tells more on
    /// tiles that lie further from it.
    pub fn takes_all(&self, tiles: &[Tile], images: &[Tile]) -> bool {
        let has_image = |tile: &Tile| {
            let slack = TOLERANCE * (longest_edge(tile) + tile.centre().distance_to(self.from) / 2.0);
            images.iter().any(|image| self.takes_within(tile, image, slack))
        };
        tiles.len() == images.len() && tiles.iter().all(has_image)
    }

    fn takes_within(&self, tile: &Tile, image: &Tile, slack: f64) -> bool {
        let is_on_a_corner = |point: Point| image.corners().iter().any(|&corner| corner.distance_to(point) < slack);
        tile.corners().len() == image.corners().len()
            && tile.corners().iter().all(|&corner| is_on_a_corner(self.apply(corner)))
    }
}

fn longest_edge(tile: &Tile) -> f64 {
    tile.edges().map(|(from, to)| from.distance_to(to)).fold(0.0, f64::max)
}
