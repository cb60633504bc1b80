//! The squares of the plane in which tiles are made.

use super::Point;

/// A square of the plane. It holds the tiles whose centres lie in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Chunk {
    x: i64,
    y: i64,
}

impl Chunk {
    /// The side of each, in edges. A smaller chunk wastes more work on its margin, a larger one on tiles that nothing reaches.
    pub const SIDE: i64 = 16;

    pub(crate) fn containing(point: Point) -> Chunk {
        let [x, y] = point.floor().map(|coordinate| coordinate.div_euclid(Self::SIDE));
        Chunk { x, y }
    }

    /// The chunks that meet the box which reaches `half_size` each way from `centre`, row by row.
    pub fn covering(centre: Point, half_size: [f64; 2]) -> impl Iterator<Item = Chunk> {
        let first = Chunk::containing(centre.moved(half_size.map(|half| -half)));
        let last = Chunk::containing(centre.moved(half_size));
        (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| Chunk { x, y }))
    }

    /// The corner with the least coordinates.
    pub fn corner(self) -> [i64; 2] {
        [self.x * Self::SIDE, self.y * Self::SIDE]
    }

    /// Its middle.
    pub fn middle(self) -> Point {
        let [x, y] = self.corner();
        Point::whole(x + Self::SIDE / 2, y + Self::SIDE / 2)
    }
}
