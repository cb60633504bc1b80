//! Exact geometry: tilings, their tiles' permanent addresses, and patches that grow on demand.
//!
//! A tiling is a [`Geometry`], and one of the [rows]. The geometry says where its tiles are; neighbours, regions, growth and
//! pictures follow from that. Most are only data, for a [multigrid], a [substitution] or a [periodic] tiling.

mod ammann_beenker;
mod archimedean;
mod atlas;
mod axes;
mod chunk;
mod contacts;
mod cyclotomic;
mod description;
mod embedding;
mod fence;
mod fitting;
mod hat;
mod joints;
mod mesh;
mod multigrid;
mod nest;
mod offsets;
mod own;
mod patch;
mod penrose;
mod periodic;
mod point;
pub(crate) mod pose;
mod region;
mod registry;
mod repetition;
mod rhombs;
mod rim;
mod rows;
mod spectre;
mod square;
mod substitution;
mod table;
mod terrain;
#[cfg(test)]
mod tests;
mod tile;
pub(crate) mod vector;
mod welding;
mod world;

use std::collections::BTreeSet;
use std::str::FromStr;
use std::sync::Arc;

pub(crate) use atlas::Atlas;
pub(crate) use axes::Axes;
pub use chunk::Chunk;
pub(crate) use contacts::{Contact, Detail, STEPS};
pub use embedding::Embedding;
pub(crate) use embedding::{Ribbons, Side};
pub(crate) use fence::Fence;
#[cfg(feature = "print")]
pub(crate) use fitting::welded_polygons;
pub(crate) use mesh::{Lists, Mesh};
pub use offsets::Offsets;
use own::OwnTiling;
pub(crate) use own::interned;
pub(crate) use patch::Patch;
pub(crate) use periodic::Periodic;
pub use point::{Point, Site};
pub use region::Region;
pub use registry::{Shade, TilingKind};
pub(crate) use table::Index;
pub(crate) use terrain::{Footing, Route, Terrain};
pub use tile::{Address, Tile, TileKind};
pub use world::{Boundary, Neighbourhood, World};

use crate::error::invalid;
use crate::{Error, Result};

/// The most neighbours that a tile may have, and so the largest count in a rule.
pub(crate) const MAX_NEIGHBOURS: usize = 63;

/// When a tiling lists the neighbours of its tiles itself.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Listing {
    Never,
    /// Only for small patterns that travel. To fill a wide area, it is quicker to make whole chunks.
    ForFewTiles,
    Always,
}

/// How large a tiling's tiles are.
#[derive(Clone, Copy)]
pub(crate) struct TileSizes {
    pub max_neighbours: usize,
    /// At least the distance from any tile's centre to its corners.
    pub radius: f64,
    /// Roughly how many tiles cover a unit of area. It affects only speed and the sizes of pictures.
    pub per_area: f64,
}

/// Where a tiling's tiles are. They meet edge to edge.
pub(crate) trait Geometry: Send + Sync {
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

    /// If it is periodic, one tile of each part. The others have the same parts, and adding to x and y only moves them.
    fn one_period(&self) -> Option<Vec<Address>> {
        None
    }

    /// Its periods and polygons, if it is made from those.
    fn periodic(&self) -> Option<&Periodic> {
        None
    }

    /// Where its soups with a symmetry of so many turns have their centre. With one turn, it is a point on their mirror.
    fn symmetry_centre(&self, _turns: u8) -> Point {
        Point::default()
    }

    fn sizes(&self) -> TileSizes;

    fn tile(&self, address: Address) -> Option<Tile>;

    /// The centre of the tile at an address.
    fn centre(&self, address: Address) -> Option<Point> {
        self.tile(address).map(|tile| tile.centre())
    }

    /// The whole x and y that are nearest to a tile's centre.
    fn whole_point_near(&self, tile: &Tile) -> [i64; 2] {
        tile.centre().moved([0.5, 0.5]).floor()
    }

    /// Visits, once each, at least the tiles whose centres lie in a chunk.
    fn tiles_near(&self, chunk: Chunk, visit: &mut dyn FnMut(Tile));

    /// Visits just the tiles whose centres lie in a chunk, each with its centre.
    fn tiles_in(&self, chunk: Chunk, visit: &mut dyn FnMut(Tile, Point)) {
        self.tiles_near(chunk, &mut |tile| {
            let centre = tile.centre();
            if chunk.holds(centre) {
                visit(tile, centre);
            }
        });
    }

    /// Visits the address and the centre of each tile whose centre lies in a chunk.
    fn centres_in(&self, chunk: Chunk, visit: &mut dyn FnMut(Address, Point)) {
        self.tiles_in(chunk, &mut |tile, centre| visit(tile.address(), centre));
    }

    /// If it has an [`Atlas`] and the default offsets, it can be enlarged and cut up so as to give itself again. These are the tiles
    /// that one then becomes.
    fn parts(&self, _address: Address) -> Vec<Address> {
        Vec::new()
    }

    /// On Ammann and Beenker's tiling with eight-fold symmetry, the *shadows* of a tile's corners. See [`ammann_beenker`].
    fn shadows(&self, _address: Address) -> Option<[vector::PlaneVector; 4]> {
        None
    }

    /// If it has an [`Atlas`], the number of equal parts of a turn that the angles between its edges are multiples of.
    fn edge_directions(&self) -> Option<u32> {
        None
    }

    /// When its [`list_neighbours`](Self::list_neighbours) is used. Otherwise neighbours are found from shared corners.
    fn listing(&self) -> Listing {
        Listing::Never
    }

    fn list_neighbours(&self, _address: Address, _neighbourhood: Neighbourhood, _visit: &mut dyn FnMut(Address)) {}
}

/// One particular tiling: a built-in one of the whole plane, or the user's own from a file. The former parses from its name,
/// with the default offsets.
///
/// ```
/// use quasilife::{Region, Tiling};
/// let tiling: Tiling = "kite-dart".parse()?;
/// let far_away = Region::nearest(100)?.addresses(&tiling, "1e15,0".parse()?);
/// assert_eq!(tiling.tile(far_away[0]).unwrap().corners().len(), 4);
/// # Ok::<(), quasilife::Error>(())
/// ```
#[derive(Clone, derive_more::Display, derive_more::Debug)]
#[debug("Tiling({:?}, {:?})", self.name(), self.offsets())]
#[display("{}", self.name())]
pub struct Tiling {
    kind: &'static TilingKind,
    geometry: Arc<dyn Geometry>,
    own: Option<Arc<OwnTiling>>,
}

impl Tiling {
    /// A tiling by its name or alias. A multigrid tiling has default offsets; any other takes none.
    pub fn new(name: &str, offsets: Option<&Offsets>) -> Result<Tiling> {
        let kind = TilingKind::named(name)?;
        let tiling = Tiling { kind, geometry: (kind.geometry)(offsets)?, own: None };
        if offsets.is_some() && tiling.offsets().is_none() {
            return Err(invalid!("the {tiling} tiling has no offsets"));
        }
        Ok(tiling)
    }

    /// The square grid.
    pub fn square() -> Tiling {
        Tiling { kind: TilingKind::square(), geometry: Arc::new(square::Square), own: None }
    }

    /// The tiling of its kind that has some offsets, or with None, this one.
    pub fn with_offsets(&self, offsets: Option<&Offsets>) -> Result<Tiling> {
        match offsets {
            None => Ok(self.clone()),
            Some(_) if self.is_from_file() => Err(invalid!("the {self} tiling has no offsets")),
            Some(_) => Tiling::new(self.name(), offsets),
        }
    }

    /// The name of every kind of tiling.
    pub fn names() -> impl Iterator<Item = &'static str> {
        TilingKind::all().map(TilingKind::name)
    }

    /// The name of its kind, or the one that its file gave it.
    pub fn name(&self) -> &'static str {
        self.own.as_ref().map_or(self.kind.name(), |own| own.name)
    }

    pub(crate) fn kind(&self) -> &'static TilingKind {
        self.kind
    }

    /// How the codes of its objects begin.
    pub(crate) fn code_prefix(&self) -> &'static str {
        let resembled = self.geometry.mesh().and_then(|mesh| mesh.resembles);
        resembled.unwrap_or(self.kind).code_prefix
    }

    /// What picks it from its kind, if it is a multigrid.
    pub fn offsets(&self) -> Option<&Offsets> {
        self.geometry.offsets()
    }

    /// Whether it is the square grid.
    pub fn is_square(&self) -> bool {
        std::ptr::eq(self.kind, TilingKind::square())
    }

    /// Whether it is the built-in tiling by hexagons.
    pub(crate) fn is_hexagonal(&self) -> bool {
        self.kind.name() == TilingKind::HEXAGONAL
    }

    /// Whether it is the built-in tiling by triangles.
    pub(crate) fn is_triangular(&self) -> bool {
        self.kind.name() == TilingKind::TRIANGULAR
    }

    /// Which of a palette's two colours its dead tiles of a shape have.
    pub fn shade(&self, tile: TileKind) -> Shade {
        self.kind.shade(tile)
    }

    /// Whether its addresses are the columns and rows of Golly's grid.
    pub(crate) fn has_gollys_addresses(&self) -> bool {
        self.is_square() || self.is_hexagonal()
    }

    /// The kinds of its tiles, in order.
    pub(crate) fn tile_kinds(&self) -> Vec<TileKind> {
        let of_period = |tiles: Vec<_>| tiles.into_iter().filter_map(|tile| Some(self.tile(tile)?.kind())).collect();
        let kinds: BTreeSet<_> = match (self.geometry.mesh(), self.geometry.one_period()) {
            (Some(mesh), _) => mesh.kinds.iter().copied().collect(),
            (_, Some(tiles)) => of_period(tiles),
            _ => self.kind.tiles().collect(),
        };
        kinds.into_iter().collect()
    }

    /// The origin, or the middle of a mesh.
    pub fn middle(&self) -> Site {
        Site::near(self.geometry.mesh().map_or(Point::default(), |mesh| mesh.middle))
    }

    /// The tile at an address, if there is one.
    pub fn tile(&self, address: Address) -> Option<Tile> {
        self.geometry.tile(address)
    }

    pub(crate) fn geometry(&self) -> &dyn Geometry {
        &*self.geometry
    }

    pub(crate) fn ribbons(&self) -> Result<&dyn Ribbons> {
        self.geometry.ribbons().ok_or_else(|| {
            let names: Vec<_> = TilingKind::all().filter(|kind| kind.has_ribbons()).map(TilingKind::name).collect();
            invalid!("nothing can be embedded in {self}; choose from {}", names.join(", "))
        })
    }

    /// Whether some of its small patches are too rare for a search to find, and some occur only with certain offsets.
    pub(crate) fn has_rare_patches(&self) -> bool {
        self.kind.site_search.is_infinite()
    }

    pub(crate) fn has_atlas(&self) -> bool {
        self.geometry.edge_directions().is_some()
    }

    /// Roughly how many tiles cover a unit of area.
    pub fn tiles_per_area(&self) -> f64 {
        self.geometry.sizes().per_area
    }

    /// In edges, the radius of a disc that holds about so many tiles.
    pub(crate) fn radius_holding(&self, tiles: usize) -> f64 {
        (tiles as f64 / self.tiles_per_area() / std::f64::consts::PI).sqrt()
    }

    /// How far from any point, or on a mesh from its middle, a patch of a width is sure to occur if it occurs at all. On any
    /// but a periodic tiling there is a limit, which keeps searches short.
    pub(crate) fn recurs_within(&self, width: f64) -> f64 {
        /// In tiles.
        const FARTHEST: f64 = 2000.0;
        match (self.geometry.periodic(), self.mesh_bounds()) {
            (Some(periodic), _) => periodic.repeats_within() + 1.0,
            (_, Some([low, high])) => vector::length(vector::difference(high, low)).min(FARTHEST) + 1.0,
            _ => (self.kind.site_search * width).min(FARTHEST * self.tile_width()),
        }
    }

    /// Roughly how wide its tiles are, in edges, but at least 1.
    pub fn tile_width(&self) -> f64 {
        self.tiles_per_area().sqrt().recip().max(1.0)
    }

    /// At least the distance from any tile's centre to its corners.
    pub fn tile_radius(&self) -> f64 {
        self.geometry.sizes().radius
    }

    /// The least and the greatest x and y of its tiles, if it is a mesh.
    pub fn mesh_bounds(&self) -> Option<[[f64; 2]; 2]> {
        self.geometry.mesh().map(|mesh| mesh.bounds)
    }

    /// Visits the tiles of a chunk, each with its centre.
    pub fn tiles_in(&self, chunk: Chunk, mut visit: impl FnMut(Tile, Point)) {
        self.geometry.tiles_in(chunk, &mut visit);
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
        self.name() == other.name()
            && self.offsets() == other.offsets()
            && self.geometry.mesh() == other.geometry.mesh()
            && self.own.as_ref().zip(other.own.as_ref()).is_none_or(|(own, other)| own.is_described_like(other))
    }
}

impl Eq for Tiling {}
