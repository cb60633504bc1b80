//! How far the grid goes in one direction, and how that length is cut into panes.

use super::pane::{MARGIN, SIDE};

/// The grid along x or along y. A size is at least 1, and its cells start at -(size / 2), as in Golly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Axis {
    Open,
    /// Cells beyond the ends are dead.
    Walled(i64),
    /// The ends are joined.
    Wrapped(i64),
}

impl Axis {
    pub(super) fn size(self) -> Option<i64> {
        match self {
            Axis::Open => None,
            Axis::Walled(size) | Axis::Wrapped(size) => Some(size),
        }
    }

    /// The first and last coordinates.
    pub(super) fn ends(self) -> (i64, i64) {
        self.size().map_or((i64::MIN, i64::MAX), |size| (-(size / 2), size - size / 2 - 1))
    }
}

/// An axis cut into spans of `SIDE` cells, one for each pane.
///
/// No span between two others is shorter than `MARGIN`, so that a pane's window reaches only the panes next to it. For
/// that, the last span may take cells from the one before, and a very short ring is laid out several times over.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spans {
    pub axis: Axis,
    /// The coordinate at which span 0 starts.
    origin: i64,
    /// The cells laid out, or 0 on an open axis.
    length: i64,
}

impl Spans {
    pub fn new(axis: Axis) -> Spans {
        let length = match axis {
            Axis::Wrapped(size) if size < MARGIN => size * MARGIN,
            _ => axis.size().unwrap_or(0),
        };
        Spans { axis, origin: axis.size().map_or(0, |_| axis.ends().0), length }
    }

    /// How far each copy of the axis is from the first.
    pub fn copies(self) -> impl Iterator<Item = i64> {
        let size = self.axis.size().unwrap_or(1);
        (0..self.length.max(1) / size).map(move |copy| copy * size)
    }

    fn last(self) -> i64 {
        (self.length - 1) / SIDE
    }

    /// The coordinate of a span's first cell.
    #[inline]
    pub fn start(self, span: i64) -> i64 {
        match self.axis {
            Axis::Open => span * SIDE,
            _ if span > self.last() => self.origin + self.length,
            _ => self.origin + (span * SIDE).min(self.length - MARGIN).max(0),
        }
    }

    pub fn width(self, span: i64) -> i64 {
        self.start(span + 1) - self.start(span)
    }

    /// The span that holds a coordinate.
    #[inline]
    pub fn span(self, coordinate: i64) -> i64 {
        match self.axis {
            Axis::Open => coordinate.div_euclid(SIDE),
            _ if coordinate >= self.start(self.last()) => self.last(),
            _ => (coordinate - self.origin) / SIDE,
        }
    }

    /// The span before (-1), the same (0) or the one after (1), unless a wall is in the way.
    #[inline]
    pub fn beside(self, span: i64, side: i64) -> Option<i64> {
        match self.axis {
            Axis::Open => Some(span + side),
            Axis::Walled(_) => Some(span + side).filter(|next| (0..=self.last()).contains(next)),
            Axis::Wrapped(_) => Some((span + side).rem_euclid(self.last() + 1)),
        }
    }

    /// Whether a span's window is laid out as on an open axis.
    pub fn is_regular(self, span: i64) -> bool {
        let is_full = |side| self.beside(span, side).is_some_and(|span| self.width(span) == SIDE);
        self.axis == Axis::Open || (is_full(-1) && is_full(0) && self.beside(span, 1).is_some())
    }
}
