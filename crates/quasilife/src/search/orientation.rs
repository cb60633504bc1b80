//! Which way round a pattern is put down.

use std::fmt;

/// Turns are counted in so many parts of a degree.
const PARTS: f64 = 10.0;
const WHOLE_TURN: i32 = 3600;

/// A way round, as seen from the way that a pattern lies. The default leaves it so.
///
/// ```
/// use quasilife::Orientation;
/// let upright = Orientation::default();
/// assert_eq!(upright.turned(72.0).flipped(), upright.flipped().turned(-72.0));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Orientation {
    /// Left to right, before the turn.
    is_flipped: bool,
    /// Clockwise, since y runs downwards.
    turn: i32,
}

impl Orientation {
    /// This, and then a clockwise turn. It is rounded to a tenth of a degree.
    pub fn turned(self, degrees: f64) -> Orientation {
        Orientation { turn: (self.turn + (degrees % 360.0 * PARTS).round() as i32).rem_euclid(WHOLE_TURN), ..self }
    }

    /// This, and then a flip from left to right.
    pub fn flipped(self) -> Orientation {
        Orientation { is_flipped: !self.is_flipped, turn: (-self.turn).rem_euclid(WHOLE_TURN) }
    }

    /// The clockwise turn from this to another, from 0 up to 360 degrees. None if just one of them is flipped.
    pub fn degrees_to(self, other: Orientation) -> Option<f64> {
        (self.is_flipped == other.is_flipped)
            .then(|| f64::from((other.turn - self.turn).rem_euclid(WHOLE_TURN)) / PARTS)
    }

    /// The orientation that takes the unit vectors along x and y to some axes.
    pub(super) fn of_axes([x, y]: [[f64; 2]; 2]) -> Orientation {
        let is_flipped = x[0] * y[1] - x[1] * y[0] < 0.0;
        Orientation { is_flipped, turn: 0 }.turned((-y[0]).atan2(y[1]).to_degrees())
    }
}

impl fmt::Display for Orientation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let degrees = f64::from(self.turn) / PARTS;
        match (self.is_flipped, self.turn) {
            (false, 0) => write!(f, "this way round"),
            (true, 0) => write!(f, "flipped"),
            (false, _) => write!(f, "turned by {degrees}°"),
            (true, _) => write!(f, "flipped and turned by {degrees}°"),
        }
    }
}
