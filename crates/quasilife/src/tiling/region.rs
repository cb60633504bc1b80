//! The tiles round a site: the nearest so many, or those in a box.

use std::fmt;
use std::str::FromStr;

use super::point::UNIT;
use super::{Address, Chunk, Point, Site, Tiling};
use crate::error::{invalid, quoted};
use crate::{Count, Error, Interrupt, Result};

/// The most tiles in a region, and the largest area of a box.
const MAX_TILES: u64 = 20_000_000;
/// The longest side of a box. With `MAX_TILES`, it keeps [`distance_key`] from overflowing.
const MAX_SIDE: u64 = 30_000;

/// Which tiles round a site are meant. It is written `1000` or `16x16`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Region(RegionShape);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum RegionShape {
    Nearest(u64),
    Box(u64, u64),
}

impl Region {
    /// The tiles whose centres are nearest the site.
    pub fn nearest(tiles: u64) -> Result<Region> {
        match tiles {
            0 => Err(invalid!("a region needs at least one tile")),
            1..=MAX_TILES => Ok(Region(RegionShape::Nearest(tiles))),
            _ => Err(Error::Limit(format!("a region has at most {MAX_TILES} tiles, not {tiles}"))),
        }
    }

    /// The tiles whose centres lie in a box round the site, measured in edges.
    pub fn in_box(width: u64, height: u64) -> Result<Region> {
        if width == 0 || height == 0 {
            Err(invalid!("a box of {width}x{height} is empty"))
        } else if width.max(height) > MAX_SIDE || width * height > MAX_TILES {
            Err(Error::Limit(format!("a box has sides of at most {MAX_SIDE} and an area of at most {MAX_TILES}")))
        } else {
            Ok(Region(RegionShape::Box(width, height)))
        }
    }

    /// The number of tiles, unless this is a box.
    pub fn tiles(self) -> Option<u64> {
        match self.0 {
            RegionShape::Nearest(tiles) => Some(tiles),
            RegionShape::Box(..) => None,
        }
    }

    /// The width and height, if this is a box.
    pub fn sides(self) -> Option<(u64, u64)> {
        match self.0 {
            RegionShape::Nearest(_) => None,
            RegionShape::Box(width, height) => Some((width, height)),
        }
    }

    /// Its width and height, if it is a box on the square grid, where it holds just so many cells wherever it is.
    pub(crate) fn sides_in_cells(self, tiling: &Tiling) -> Option<(u64, u64)> {
        self.sides().filter(|_| tiling.is_square())
    }

    /// The number of tiles, or the area of the box.
    pub fn size(self) -> u64 {
        match self.0 {
            RegionShape::Nearest(tiles) => tiles,
            RegionShape::Box(width, height) => width * height,
        }
    }

    /// The region's tiles, nearest the site first. Ties go by address. A tile's place in this list is its *rank*.
    pub fn addresses(self, tiling: &Tiling, site: Site) -> Vec<Address> {
        self.addresses_unless(tiling, site, &Interrupt::default()).expect("nothing else holds this interrupt")
    }

    /// Its tiles at a site, unless an interrupt is raised. Millions of tiles take seconds.
    pub fn addresses_unless(self, tiling: &Tiling, site: Site, interrupt: &Interrupt) -> Result<Vec<Address>> {
        let mut found = match self.0 {
            RegionShape::Nearest(tiles) => nearest(tiling, site.point(), tiles as usize, interrupt)?,
            RegionShape::Box(width, height) => {
                let within =
                    |offset: i128, side: u64| (1 - side as i128 * UNIT..=side as i128 * UNIT).contains(&(2 * offset));
                let half_size = [width as f64 / 2.0, height as f64 / 2.0];
                let is_inside = |offset: Point| within(offset.x, width) && within(offset.y, height);
                keyed(tiling, site.point(), half_size, interrupt, is_inside)?
            }
        };
        found.sort_unstable();
        let count = self.tiles().map_or(usize::MAX, |tiles| tiles as usize);
        Ok(found.iter().take(count).map(|&(_, tile)| tile).collect())
    }
}

/// The squared length of an offset, to the nearest 2^-24. This rounding is far coarser than that of the coordinates, so
/// that tiles which symmetry puts equally far away get the same key.
fn distance_key(offset: Point) -> u64 {
    let [x, y] = [offset.x, offset.y].map(|coordinate| i128::from((coordinate >> 22) as i64));
    ((x * x + y * y + (1 << 71)) >> 72) as u64
}

/// At least the `count` nearest tiles, or all of a tiling that has fewer.
fn nearest(tiling: &Tiling, site: Point, count: usize, interrupt: &Interrupt) -> Result<Vec<(u64, Address)>> {
    let mut radius = tiling.radius_holding(count) + 0.5 * tiling.tile_width();
    loop {
        let limit = distance_key(Point::default().moved([radius, 0.0]));
        let found = keyed(tiling, site, [radius + 0.01; 2], interrupt, |offset| distance_key(offset) <= limit)?;
        if found.len() >= count || radius > MAX_SIDE as f64 / 4.0 {
            return Ok(found);
        }
        radius *= 1.25;
    }
}

fn keyed(
    tiling: &Tiling,
    site: Point,
    half_size: [f64; 2],
    interrupt: &Interrupt,
    wanted: impl Fn(Point) -> bool,
) -> Result<Vec<(u64, Address)>> {
    let mut found = Vec::new();
    let own = Chunk::centred_on(site, half_size[0].max(half_size[1]));
    let first = if own.side() < Chunk::SIDE { own } else { Chunk::containing(site) };
    for chunk in first.copies_covering(site, half_size) {
        interrupt.check()?;
        tiling.geometry().centres_in(chunk, &mut |tile, centre| {
            if wanted(centre - site) {
                found.push((distance_key(centre - site), tile));
            }
        });
    }
    Ok(found)
}

/// The two numbers of `WxH`.
pub(super) fn parse_sides(text: &str) -> Result<(u64, u64)> {
    let (width, height) = text.split_once(['x', 'X']).ok_or_else(|| invalid!("{} is not WxH", quoted(text)))?;
    Ok((parse_size(width)?, parse_size(height)?))
}

fn parse_size(text: &str) -> Result<u64> {
    text.parse::<Count>()?.to_u64().ok_or_else(|| Error::Limit(format!("{} is too large a size", quoted(text))))
}

impl FromStr for Region {
    type Err = Error;

    fn from_str(text: &str) -> Result<Region> {
        if text.contains(['x', 'X']) {
            parse_sides(text).and_then(|(width, height)| Region::in_box(width, height))
        } else {
            Region::nearest(parse_size(text)?)
        }
    }
}

impl fmt::Display for Region {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            RegionShape::Nearest(tiles) => write!(f, "{tiles}"),
            RegionShape::Box(width, height) => write!(f, "{width}x{height}"),
        }
    }
}
