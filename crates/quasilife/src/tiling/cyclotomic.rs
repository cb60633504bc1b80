//! Exact points for tilings whose edges run at multiples of 30°, and the motions that keep them so.

use std::ops::{Add, Sub};

use super::Point;
use super::point::UNIT;

/// Rounded to the nearest 2^-70.
const COS_30: i128 = 1_022_422_335_036_320_966_501;

/// The point a + bζ + cζ² + dζ³ for whole a, b, c and d, where ζ is the unit vector at 30°. Since ζ⁴ = ζ² - 1, turning one by
/// 30° gives another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Cyclotomic([i64; 4]);

impl Cyclotomic {
    pub const ONE: Cyclotomic = Cyclotomic([1, 0, 0, 0]);
    /// 2ζ - ζ³.
    pub const ROOT_3: Cyclotomic = Cyclotomic([0, 2, 0, -1]);

    /// By so many times 30°, from x towards y.
    pub fn turned(self, twelfths: u8) -> Cyclotomic {
        (0..twelfths).fold(self, |Cyclotomic([a, b, c, d]), _| Cyclotomic([-d, a, b + d, c]))
    }

    /// In the x axis.
    fn mirrored(self) -> Cyclotomic {
        let [a, b, c, d] = self.0;
        Cyclotomic([a + c, b, -c, -b - d])
    }

    pub fn point(self) -> Point {
        let [a, b, c, d] = self.0;
        let along_axes = Point::whole(a, d);
        along_axes + Point { x: COS_30, y: UNIT / 2 } * b + Point { x: UNIT / 2, y: COS_30 } * c
    }
}

impl Add for Cyclotomic {
    type Output = Cyclotomic;

    fn add(self, other: Cyclotomic) -> Cyclotomic {
        Cyclotomic(std::array::from_fn(|power| self.0[power] + other.0[power]))
    }
}

impl Sub for Cyclotomic {
    type Output = Cyclotomic;

    fn sub(self, other: Cyclotomic) -> Cyclotomic {
        Cyclotomic(std::array::from_fn(|power| self.0[power] - other.0[power]))
    }
}

/// Perhaps a reflection in the x axis, and then a turn about the origin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct ExactOrientation {
    pub is_mirrored: bool,
    /// Of a whole turn, below 12.
    pub twelfths: u8,
}

impl ExactOrientation {
    pub const fn turn(twelfths: u8) -> ExactOrientation {
        ExactOrientation { is_mirrored: false, twelfths }
    }

    pub const MIRROR: ExactOrientation = ExactOrientation { is_mirrored: true, twelfths: 0 };

    pub fn apply(self, point: Cyclotomic) -> Cyclotomic {
        if self.is_mirrored { point.mirrored() } else { point }.turned(self.twelfths)
    }

    /// `first`, and then this.
    pub fn after(self, first: ExactOrientation) -> ExactOrientation {
        let turn = if self.is_mirrored { 12 - first.twelfths } else { first.twelfths };
        ExactOrientation { is_mirrored: self.is_mirrored != first.is_mirrored, twelfths: (self.twelfths + turn) % 12 }
    }

    fn inverse(self) -> ExactOrientation {
        if self.is_mirrored { self } else { ExactOrientation::turn((12 - self.twelfths) % 12) }
    }
}

/// An orientation, and then a shift.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Isometry {
    pub orientation: ExactOrientation,
    pub shift: Cyclotomic,
}

impl Isometry {
    /// The one with an orientation that takes one point to another.
    pub fn taking(orientation: ExactOrientation, from: Cyclotomic, to: Cyclotomic) -> Isometry {
        Isometry { orientation, shift: to - orientation.apply(from) }
    }

    pub fn apply(self, point: Cyclotomic) -> Cyclotomic {
        self.orientation.apply(point) + self.shift
    }

    /// `first`, and then this.
    pub fn after(self, first: Isometry) -> Isometry {
        Isometry { orientation: self.orientation.after(first.orientation), shift: self.apply(first.shift) }
    }

    pub fn inverse(self) -> Isometry {
        Isometry::taking(self.orientation.inverse(), self.shift, Cyclotomic::default())
    }
}

impl From<ExactOrientation> for Isometry {
    fn from(orientation: ExactOrientation) -> Isometry {
        Isometry { orientation, shift: Cyclotomic::default() }
    }
}
