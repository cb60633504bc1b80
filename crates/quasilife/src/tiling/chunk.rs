//! The squares of the plane in which tiles are made.

use super::Point;

/// A square of the plane. It holds the tiles whose centres lie in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Chunk {
    corner: [i64; 2],
    /// It is even, and at most [`Chunk::SIDE`].
    side: i64,
}

impl Chunk {
    /// The usual side, in edges. A smaller chunk wastes more work on its margin, a larger one on tiles that nothing reaches.
    pub const SIDE: i64 = 16;

    /// The usual chunk that holds a point. The usual ones have their corners at multiples of their side.
    pub(crate) fn containing(point: Point) -> Chunk {
        Chunk { corner: point.floor().map(|at| at.div_euclid(Self::SIDE) * Self::SIDE), side: Self::SIDE }
    }

    /// The least chunk that holds all within some edges of a point, or else the largest with its middle there. A small job makes
    /// far fewer tiles in that than in the usual chunks that it meets.
    pub(crate) fn centred_on(point: Point, radius: f64) -> Chunk {
        let half_side = ((radius + 0.5).ceil() as i64).min(Self::SIDE / 2);
        Chunk { corner: point.moved([0.5; 2]).floor().map(|at| at - half_side), side: 2 * half_side }
    }

    /// The chunks that meet the box which reaches `half_size` each way from `centre`, row by row.
    pub fn covering(centre: Point, half_size: [f64; 2]) -> impl Iterator<Item = Chunk> {
        Chunk::containing(centre).copies_covering(centre, half_size)
    }

    /// Copies of a chunk fill the plane. These are those that meet a box.
    pub(crate) fn copies_covering(self, centre: Point, half_size: [f64; 2]) -> impl Iterator<Item = Chunk> {
        let [first, last] = [half_size.map(|half| -half), half_size].map(|by| self.steps_to(centre.moved(by)));
        (first[1]..=last[1]).flat_map(move |y| (first[0]..=last[0]).map(move |x| self.copy_at([x, y])))
    }

    /// The usual chunks that it meets.
    pub(crate) fn usual_chunks_met(self) -> impl Iterator<Item = Chunk> {
        let starts = move |at: i64| at.div_euclid(Self::SIDE)..=(at + self.side - 1).div_euclid(Self::SIDE);
        let first = Chunk { corner: [0; 2], side: Self::SIDE };
        starts(self.corner[1]).flat_map(move |y| starts(self.corner[0]).map(move |x| first.copy_at([x, y])))
    }

    /// How many sides away in x and in y is the copy that holds a point.
    pub(crate) fn steps_to(self, point: Point) -> [i64; 2] {
        let square = point.floor();
        [0, 1].map(|axis| (square[axis] - self.corner[axis]).div_euclid(self.side))
    }

    /// Its copy that is so many sides away in x and in y.
    pub(crate) fn copy_at(self, steps: [i64; 2]) -> Chunk {
        Chunk { corner: [0, 1].map(|axis| self.corner[axis] + steps[axis] * self.side), ..self }
    }

    pub(crate) fn holds(self, point: Point) -> bool {
        point.floor().into_iter().zip(self.corner).all(|(at, first)| (first..first + self.side).contains(&at))
    }

    pub(crate) fn side(self) -> i64 {
        self.side
    }

    /// The corner with the least coordinates.
    pub fn corner(self) -> [i64; 2] {
        self.corner
    }

    /// Its middle.
    pub fn middle(self) -> Point {
        let [x, y] = self.corner.map(|at| at + self.side / 2);
        Point::whole(x, y)
    }
}
