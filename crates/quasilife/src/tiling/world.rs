//! A tiling together with what makes it a graph: who counts as a neighbour, and where it ends.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::region::parse_sides;
use super::{Address, Embedding, Patch, Region, Ribbons, Site, TileKind, Tiling};
use crate::error::{invalid, quoted};
use crate::{Error, Interrupt, Result};

/// The longest side of a bounded square grid.
const MAX_SIDE: u64 = 2_000_000_000;

/// Which tiles are a tile's neighbours.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    strum::Display,
    strum::EnumMessage,
    strum::VariantArray,
)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Neighbourhood {
    /// The tiles that share at least a vertex with it.
    #[default]
    Vertex,
    /// The tiles that share an edge with it.
    Edge,
}

crate::names::parses_by_name!(Neighbourhood, "neighbourhood");

/// Where a world ends. It is written `open`, `plane:WxH`, `torus:WxH` or `region:REGION@X,Y`.
///
/// The planes and tori are those of Golly: columns start at -(width / 2) and rows at -(height / 2), and a side of 0 is
/// endless. The hexagonal tiling has them too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Boundary {
    /// Nowhere.
    #[default]
    Open,
    /// A box of the square grid, with every cell outside it dead.
    Plane {
        /// In cells.
        width: u64,
        /// In cells.
        height: u64,
    },
    /// A box of the square grid whose opposite sides are joined.
    Torus {
        /// In cells.
        width: u64,
        /// In cells.
        height: u64,
    },
    /// A region of any tiling, with every tile outside it dead.
    Region {
        /// Which tiles.
        region: Region,
        /// Round where.
        site: Site,
    },
}

impl FromStr for Boundary {
    type Err = Error;

    fn from_str(text: &str) -> Result<Boundary> {
        let (kind, size) = text.trim().split_once(':').unwrap_or((text.trim(), ""));
        match (kind, size.split_once('@')) {
            ("open", _) if size.is_empty() => Ok(Boundary::Open),
            ("plane", _) => parse_sides(size).map(|(width, height)| Boundary::Plane { width, height }),
            ("torus", _) => parse_sides(size).map(|(width, height)| Boundary::Torus { width, height }),
            ("region", Some((region, site))) => Ok(Boundary::Region { region: region.parse()?, site: site.parse()? }),
            _ => Err(invalid!("{} is not open, plane:WxH, torus:WxH or region:TILES@X,Y", quoted(text))),
        }
    }
}

impl fmt::Display for Boundary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Boundary::Open => f.write_str("open"),
            Boundary::Plane { width, height } => write!(f, "plane:{width}x{height}"),
            Boundary::Torus { width, height } => write!(f, "torus:{width}x{height}"),
            Boundary::Region { region, site } => write!(f, "region:{region}@{site}"),
        }
    }
}

/// The graph on which a pattern lives: a tiling, a neighbourhood and a boundary.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct World {
    tiling: Tiling,
    neighbourhood: Neighbourhood,
    boundary: Boundary,
    embedding: Option<Embedding>,
    /// The tiles within a [`Boundary::Region`].
    members: Option<Arc<FxHashSet<Address>>>,
}

impl World {
    /// The whole of a tiling, with the vertex neighbourhood.
    pub fn new(tiling: Tiling) -> World {
        World { tiling, neighbourhood: Neighbourhood::Vertex, boundary: Boundary::Open, embedding: None, members: None }
    }

    /// This world with another neighbourhood.
    pub fn with_neighbourhood(self, neighbourhood: Neighbourhood) -> World {
        World { neighbourhood, ..self }
    }

    /// This world with another boundary.
    pub fn with_boundary(self, boundary: Boundary) -> Result<World> {
        let (boundary, members) = match boundary {
            Boundary::Open => (boundary, None),
            _ if self.embedding.is_some() => return Err(invalid!("an embedded pattern cannot have a boundary")),
            Boundary::Region { region, site } => {
                (boundary, Some(Arc::new(region.addresses(&self.tiling, site).into_iter().collect())))
            }
            _ if !self.tiling.has_gollys_addresses() => {
                return Err(invalid!("only the square grid or hexagons can be a {boundary}"));
            }
            Boundary::Plane { width, height } | Boundary::Torus { width, height } => match width.max(height) {
                0 => (Boundary::Open, None),
                1..=MAX_SIDE => (boundary, None),
                _ => return Err(Error::Limit(format!("a bounded grid has sides of at most {MAX_SIDE}"))),
            },
        };
        Ok(World { boundary, members, ..self })
    }

    /// This world with no boundary.
    pub(crate) fn unbounded(&self) -> World {
        World { boundary: Boundary::Open, members: None, ..self.clone() }
    }

    /// This world with only the crossings of two families of ribbons in play, linked as the cells of the square grid are.
    pub fn with_embedding(self, embedding: Embedding) -> Result<World> {
        embedding.check(self.tiling.ribbons()?)?;
        let boundary = self.boundary;
        World { embedding: Some(embedding), ..self }.with_boundary(boundary)
    }

    /// The families whose crossings are in play, if not every tile is.
    pub fn embedding(&self) -> Option<Embedding> {
        self.embedding
    }

    /// The world that an embedding plays, which is the square grid. Any other world is its own.
    pub fn projected(&self) -> World {
        let square = |_| World::new(Tiling::square()).with_neighbourhood(self.neighbourhood);
        self.embedding.map_or_else(|| self.clone(), square)
    }

    pub(crate) fn embedded_in(&self) -> Option<(Embedding, &dyn Ribbons)> {
        Some((self.embedding?, self.tiling.geometry().ribbons()?))
    }

    /// The tile whose state a tile has: itself, or in an embedding its crossing.
    pub fn tile_in_play(&self, tile: Address) -> Address {
        self.cell_shown_by(tile).map_or(tile, |cell| self.crossing_of_cell(cell))
    }

    /// In an embedding, the cell of the square grid whose state a tile has. In any other world, the tile itself.
    pub fn cell_shown_by(&self, tile: Address) -> Option<Address> {
        match self.embedded_in() {
            Some((embedding, ribbons)) => embedding.cell(ribbons, tile),
            None => Some(tile),
        }
    }

    /// In an embedding, the crossing that plays a cell of the square grid. In any other world, the cell itself.
    pub fn crossing_of_cell(&self, cell: Address) -> Address {
        match self.embedded_in() {
            Some((embedding, ribbons)) => embedding.crossing(ribbons, cell),
            None => cell,
        }
    }

    /// For each of the two ribbons through a tile, the axis of the embedding that its family stands for: 0 for x, 1 for y.
    pub fn ribbon_axes(&self, tile: Address) -> [Option<usize>; 2] {
        let Some((embedding, ribbons)) = self.embedded_in() else { return [None; 2] };
        ribbons.families(tile).map(|own| embedding.families().iter().position(|&family| family == own))
    }

    /// Its tiling.
    pub fn tiling(&self) -> &Tiling {
        &self.tiling
    }

    /// Its neighbourhood.
    pub fn neighbourhood(&self) -> Neighbourhood {
        self.neighbourhood
    }

    /// Its boundary.
    pub fn boundary(&self) -> Boundary {
        self.boundary
    }

    /// How it differs from another, if it does, as a clause for a message.
    pub(crate) fn difference(&self, other: &World) -> Option<String> {
        Some(if self.tiling.name() != other.tiling.name() {
            format!("their tilings are {} and {}", self.tiling, other.tiling)
        } else if self.tiling != other.tiling {
            "their tilings have other offsets or polygons".into()
        } else if self.neighbourhood != other.neighbourhood {
            format!("their neighbourhoods are {} and {}", self.neighbourhood, other.neighbourhood)
        } else if self.boundary != other.boundary {
            format!("their boundaries are {} and {}", self.boundary, other.boundary)
        } else if self.embedding != other.embedding {
            "they are not embedded alike".into()
        } else {
            return None;
        })
    }

    /// Whether it goes on for ever in every direction, so that a glider has room.
    pub fn is_endless(&self) -> bool {
        self.boundary == Boundary::Open && self.tiling.geometry().mesh().is_none()
    }

    /// Whether an address names a tile of this world that is in play.
    pub fn contains(&self, address: Address) -> bool {
        let is_in_play = self.embedded_in().is_none_or(|(embedding, ribbons)| embedding.is_crossing(ribbons, address));
        is_in_play && self.encloses(address) && self.tiling.tile(address).is_some()
    }

    /// The neighbours of each of some tiles, in order of address. A tile that is not in play has none. Millions of tiles take seconds.
    pub fn neighbours(&self, tiles: &[Address], interrupt: &Interrupt) -> Result<Vec<Vec<Address>>> {
        let mut patch = Patch::new(self);
        let neighbours = |&address: &Address| {
            interrupt.check()?;
            if !self.contains(address) {
                return Ok(Vec::new());
            }
            let tile = patch.index(address);
            patch.complete(tile);
            let mut neighbours: Vec<_> = patch.neighbours(tile).iter().map(|&other| patch.address(other)).collect();
            neighbours.sort_unstable();
            patch.check_size().map(|()| neighbours)
        };
        tiles.iter().map(neighbours).collect()
    }

    /// Whether a tile of the tiling is within the boundary.
    pub fn encloses(&self, address: Address) -> bool {
        match self.boundary {
            Boundary::Plane { width, height } | Boundary::Torus { width, height } => {
                wrapped(address, width, height) == address
            }
            _ => self.members.as_ref().is_none_or(|members| members.contains(&address)),
        }
    }

    /// The kind of one of its tiles in play. A crossing plays a square.
    pub(super) fn kind_in_play(&self, tile: Address) -> TileKind {
        let own = || self.tiling.tile(tile).expect("a patch holds real tiles").kind();
        self.embedding.map_or_else(own, |_| TileKind::Square)
    }

    /// If its tiles are or play Golly's cells, the places in [`STEPS`](super::STEPS) of the steps that lead to neighbours.
    pub(crate) fn directions(&self) -> Vec<u8> {
        match self.neighbourhood {
            _ if self.tiling.is_hexagonal() => vec![0, 3, 4, 5, 6, 7],
            Neighbourhood::Vertex => (0..8).collect(),
            Neighbourhood::Edge => (4..8).collect(),
        }
    }

    /// The tile that is one step from another on Golly's grid. It may be beyond a boundary.
    pub(super) fn cell_beside(&self, tile: Address, (right, down): (i64, i64)) -> Option<Address> {
        let cell = self.cell_shown_by(tile)?;
        let cell = Address::cell(cell.x.checked_add(right)?, cell.y.checked_add(down)?);
        Some(match self.boundary {
            Boundary::Torus { width, height } => wrapped(cell, width, height),
            _ => self.crossing_of_cell(cell),
        })
    }

    /// Visits the neighbours of a tile, on a tiling that lists them. A narrow torus repeats some, as it should.
    pub(super) fn list_neighbours(&self, address: Address, mut visit: impl FnMut(Address)) {
        if let Some((embedding, ribbons)) = self.embedded_in() {
            return embedding.list_neighbours(ribbons, address, self.neighbourhood, &mut visit);
        }
        self.tiling.geometry().list_neighbours(address, self.neighbourhood, &mut |neighbour| match self.boundary {
            Boundary::Torus { width, height } => visit(wrapped(neighbour, width, height)),
            _ if self.encloses(neighbour) => visit(neighbour),
            _ => {}
        });
    }
}

/// The cell of a torus that a cell of the plane falls on.
fn wrapped(cell: Address, width: u64, height: u64) -> Address {
    let wrap = |at: i64, side: i64| if side == 0 { at } else { (at % side + side / 2).rem_euclid(side) - side / 2 };
    Address::cell(wrap(cell.x, width as i64), wrap(cell.y, height as i64))
}
