//! What some tiles must do to count as a glider.

use crate::error::in_range;
use crate::{Limits, Result, Tiling};

/// Up to this generation a glider must be further out to be taken off.
pub(crate) const YOUTH: u64 = 256;

/// A glider is a group of tiles that, run alone, gets a *distance* away while its population stays within a *cap*. On a
/// periodic tiling it must recur, shifted, in place of going the distance.
///
/// ```
/// let usual = quasilife::FlightLimits::for_soups(&"rhomb".parse()?);
/// assert_eq!((usual.distance(), usual.with(None, Some(100))?.cap()), (128, 100));
/// # Ok::<(), quasilife::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FlightLimits {
    distance: u64,
    cap: u64,
    purpose: Purpose,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Purpose {
    Soups,
    OnePattern,
}

impl FlightLimits {
    pub(crate) const MAX_DISTANCE: u64 = 1_000_000;
    pub(crate) const MAX_CAP: u64 = 1_000_000;
    /// A soup's glider may be as slow as this, however few generations the soup has.
    const GENERATIONS_FOR_AN_EDGE: u64 = 32;
    const MAX_CLEARANCE: u64 = 512;
    /// In edges. The longest loop that Goucher's glider closes within the usual limits is 1,500 across.
    const LONG_DISTANCE: u64 = 10_000;

    /// The short flight of soups and scans: 128 edges for each edge of a tile's width, with at most 64 tiles.
    pub fn for_soups(tiling: &Tiling) -> FlightLimits {
        let distance = 128 * tiling.tile_width().round() as u64;
        FlightLimits { distance: distance.min(Self::MAX_DISTANCE), cap: 64, purpose: Purpose::Soups }
    }

    /// The long flight by which a pattern of so many tiles is identified: 10,000 edges, with at most 256 tiles and two more
    /// for each of its own.
    pub(crate) fn for_pattern(tiles: u64) -> FlightLimits {
        let cap = tiles.saturating_mul(2).saturating_add(256);
        FlightLimits { distance: Self::LONG_DISTANCE, cap: cap.min(Self::MAX_CAP), purpose: Purpose::OnePattern }
    }

    /// These limits with either or both replaced.
    pub fn with(self, distance: Option<u64>, cap: Option<u64>) -> Result<FlightLimits> {
        Ok(FlightLimits {
            distance: in_range("a glider's distance", distance.unwrap_or(self.distance), [32, Self::MAX_DISTANCE])?,
            cap: in_range("a glider's cap", cap.unwrap_or(self.cap), [8, Self::MAX_CAP])?,
            ..self
        })
    }

    /// In edges.
    pub fn distance(self) -> u64 {
        self.distance
    }

    /// The most tiles that a glider may have.
    pub fn cap(self) -> u64 {
        self.cap
    }

    /// How many edges beyond the start of its pattern a glider must be, to be taken off at a generation. Young soups often
    /// explode, and flying their gliders first would be a waste. Later, slow gliders must not be kept waiting.
    pub(crate) fn clearance(self, generation: u64) -> f64 {
        let divisor = if generation <= YOUTH { 1 } else { 4 };
        (self.distance / divisor).min(Self::MAX_CLEARANCE) as f64
    }

    /// The most generations of a flight, for a pattern that may take so many.
    pub(crate) fn max_generations(self, of_pattern: u64) -> u64 {
        match self.purpose {
            Purpose::Soups => of_pattern.max(Self::GENERATIONS_FOR_AN_EDGE * self.distance),
            Purpose::OnePattern => of_pattern.max(Limits::for_tiles(0).max_generations()),
        }
    }

    /// For how long after the rest has settled the gliders must go on leaving it, and each other, alone.
    pub(super) fn generations_after_settling(self) -> u64 {
        match self.purpose {
            Purpose::Soups => 0,
            Purpose::OnePattern => self.distance,
        }
    }

    /// The population past which a soup on so many tiles may be said to grow fast.
    pub(crate) fn large_population(self, tiles: u64) -> u64 {
        3 * self.cap + 4 * tiles
    }

    /// The most gliders that are taken off a start of so many tiles. Each is flown again to check it, so a rake must be stopped.
    pub(super) fn most_gliders(tiles: u64) -> u64 {
        256 + tiles
    }
}
