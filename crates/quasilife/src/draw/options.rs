//! What to show of a pattern, and how.

use super::{FilmOptions, PictureOptions};
use crate::{Address, Point, RunOptions};

/// What a snapshot or a picture shows besides the tiles that are not dead.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Frame {
    /// So many rings of neighbours. A picture is the rectangle that holds about as many.
    Margin(u32),
    /// Just these tiles, dead or not.
    Tiles(Vec<Address>),
    /// A rectangle of the plane, whatever of the pattern lies outside it. Only pictures take it.
    Rectangle {
        /// Its middle.
        middle: Point,
        /// Its width and height, in edges.
        size: [f64; 2],
    },
}

impl Default for Frame {
    fn default() -> Frame {
        Frame::Margin(2)
    }
}

/// How to write a pattern. Each format heeds what applies to it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct WriteOptions {
    /// What to show.
    pub frame: Frame,
    /// How a picture looks.
    pub picture: PictureOptions,
    /// Which later generations a picture shows.
    pub film: FilmOptions,
    /// How to run the pattern for them.
    pub run: RunOptions,
    /// The places where the pattern has been, which a picture joins with a line. A GIF carries the line on.
    pub trail: Vec<Point>,
}
