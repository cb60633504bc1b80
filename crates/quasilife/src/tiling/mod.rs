//! Exact geometry: tilings, their tiles' permanent addresses, and patches that grow on demand.
//!
//! A tiling is one file that implements [`Geometry`], and one row of [`KINDS`]. It says where its tiles are; neighbours,
//! regions, growth and pictures follow from that.

mod ammann_beenker;
mod atlas;
mod chunk;
mod embedding;
mod joints;
mod mesh;
mod multigrid;
mod offsets;
mod patch;
mod penrose;
mod point;
mod region;
mod square;
mod table;
#[cfg(test)]
mod tests;
mod tile;
mod welding;
mod world;

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

pub(crate) use atlas::Atlas;
pub(crate) use chunk::Chunk;
pub use embedding::Embedding;
pub(crate) use embedding::{Ribbons, Side};
pub(crate) use mesh::{Lists, Mesh};
pub use offsets::Offsets;
pub(crate) use patch::Patch;
pub(crate) use point::MAX_COORDINATE;
pub use point::{Point, Site};
pub use region::Region;
pub(crate) use table::Index;
pub use tile::{Address, Tile, TileKind};
pub use world::{Boundary, Neighbourhood, World};

use crate::error::{invalid, quoted};
use crate::{Error, Result};

/// What a tiling must say of itself. Tiles meet edge to edge.
pub(crate) trait Geometry: Send + Sync {
    fn name(&self) -> &'static str;

    /// How the codes of its objects begin.
    fn code_prefix(&self) -> &'static str;

    fn offsets(&self) -> Option<&Offsets> {
        None
    }

    /// Its ribbons, if it is a multigrid's own tiling by rhombs.
    fn ribbons(&self) -> Option<&dyn Ribbons> {
        None
    }

    /// Its points and polygons, if it is a finite mesh.
    fn mesh(&self) -> Option<&Mesh> {
        None
    }

    fn max_neighbours(&self) -> usize;

    /// At least the distance from any tile's centre to its corners.
    fn tile_radius(&self) -> f64;

    /// Roughly how many tiles cover a unit of area. It affects only speed and the sizes of pictures.
    fn tiles_per_area(&self) -> f64;

    fn tile(&self, address: Address) -> Option<Tile>;

    /// Visits, once each, at least the tiles whose centres lie in a chunk.
    fn tiles_near(&self, chunk: Chunk, visit: &mut dyn FnMut(Tile));

    /// Where the tiling of its kind with the default offsets holds every local configuration, if it is a substitution tiling.
    fn atlas(&self) -> Option<Atlas> {
        None
    }

    /// Whether it has [`list_neighbours`](Self::list_neighbours). Otherwise neighbours are found from shared corners.
    fn lists_neighbours(&self) -> bool {
        false
    }

    fn list_neighbours(&self, _address: Address, _neighbourhood: Neighbourhood, _visit: &mut dyn FnMut(Address)) {}
}

type Constructor = fn(Option<&Offsets>) -> Result<Arc<dyn Geometry>>;

/// Each kind of tiling: its name, then its aliases.
const KINDS: &[(&[&str], Constructor)] = &[
    (&["square"], |_| Ok(Arc::new(square::Square))),
    (&["kite-dart", "p2"], |offsets| Ok(Arc::new(penrose::KitesAndDarts::new(offsets)?))),
    (&["rhomb", "p3"], |offsets| Ok(Arc::new(penrose::Rhombs::new(offsets)?))),
    (&["ammann-beenker", "ab"], |offsets| Ok(Arc::new(ammann_beenker::AmmannBeenker::new(offsets)?))),
];

/// One particular tiling of the whole plane, or a mesh from a file. The former parses from its name, with the default
/// offsets.
///
/// ```
/// use quasilife::{Region, Tiling};
/// let tiling: Tiling = "kite-dart".parse()?;
/// let far_away = Region::nearest(100)?.addresses(&tiling, "1e15,0".parse()?);
/// assert_eq!(tiling.tile(far_away[0]).unwrap().corners().len(), 4);
/// # Ok::<(), quasilife::Error>(())
/// ```
#[derive(Clone)]
pub struct Tiling(Arc<dyn Geometry>);

impl Tiling {
    /// A tiling by its name or alias. A multigrid tiling has default offsets; any other takes none.
    pub fn new(name: &str, offsets: Option<&Offsets>) -> Result<Tiling> {
        let is_named = |alias: &&str| alias.eq_ignore_ascii_case(name.trim());
        let (_, construct) = KINDS.iter().find(|(names, _)| names.iter().any(is_named)).ok_or_else(|| {
            invalid!("unknown tiling {}; choose from {}", quoted(name), Tiling::names().collect::<Vec<_>>().join(", "))
        })?;
        let tiling = Tiling(construct(offsets)?);
        if offsets.is_some() && tiling.offsets().is_none() {
            return Err(invalid!("the {tiling} tiling has no offsets"));
        }
        Ok(tiling)
    }

    /// The square grid.
    pub fn square() -> Tiling {
        Tiling(Arc::new(square::Square))
    }

    pub(crate) fn of_mesh(mesh: Mesh) -> Tiling {
        Tiling(Arc::new(mesh))
    }

    /// The name of every kind of tiling.
    pub fn names() -> impl Iterator<Item = &'static str> {
        KINDS.iter().map(|(names, _)| names[0])
    }

    /// The name of its kind.
    pub fn name(&self) -> &'static str {
        self.0.name()
    }

    /// What picks it from its kind, if it is a multigrid.
    pub fn offsets(&self) -> Option<&Offsets> {
        self.0.offsets()
    }

    /// Whether it is the square grid.
    pub fn is_square(&self) -> bool {
        self.name() == square::Square.name()
    }

    /// The tile at an address, if there is one.
    pub fn tile(&self, address: Address) -> Option<Tile> {
        self.0.tile(address)
    }

    pub(crate) fn geometry(&self) -> &dyn Geometry {
        &*self.0
    }

    pub(crate) fn ribbons(&self) -> Result<&dyn Ribbons> {
        self.0.ribbons().ok_or_else(|| invalid!("nothing can be embedded in {self}; choose rhomb or ammann-beenker"))
    }

    /// Visits the tiles of a chunk, each with its centre.
    pub(crate) fn tiles_in(&self, chunk: Chunk, mut visit: impl FnMut(Tile, Point)) {
        self.0.tiles_near(chunk, &mut |tile| {
            let centre = tile.centre();
            if Chunk::containing(centre) == chunk {
                visit(tile, centre);
            }
        });
    }
}

impl FromStr for Tiling {
    type Err = Error;

    fn from_str(name: &str) -> Result<Tiling> {
        Tiling::new(name, None)
    }
}

impl PartialEq for Tiling {
    fn eq(&self, other: &Tiling) -> bool {
        self.name() == other.name() && self.offsets() == other.offsets() && self.0.mesh() == other.0.mesh()
    }
}

impl Eq for Tiling {}

impl fmt::Display for Tiling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl fmt::Debug for Tiling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Tiling").field(&self.name()).field(&self.offsets()).finish()
    }
}
