//! The ways in which a tile and its neighbours can lie, up to rotation and reflection, and how common each is.

use std::cmp::Reverse;

use serde::{Serialize, Serializer};

use super::outlook::Outlooks;
use crate::error::invalid;
use crate::{Address, Error, Interrupt, Region, Result, Site, TileKind, World};

const MAX_TYPES: usize = 10_000;

/// One way in which a tile and its neighbours lie.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct NeighbourhoodType {
    /// That of the tile in the middle.
    #[serde(serialize_with = "by_name")]
    pub kind: TileKind,
    /// How many neighbours it has.
    pub neighbours: usize,
    /// Of all the tiles that were counted, from 0 to 1.
    pub share: f64,
    /// How many of those are of this type.
    pub count: u64,
    /// The first of them.
    #[serde(serialize_with = "as_text")]
    pub example: Address,
}

fn by_name<S: Serializer>(kind: &TileKind, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(kind.name())
}

fn as_text<S: Serializer>(address: &Address, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(address)
}

/// The neighbourhood types of a tiling. It can be [drawn](Self::write).
///
/// ```
/// use quasilife::{Interrupt, NeighbourhoodTypes, Region, Site, World};
/// let kagome = World::new("kagome".parse()?);
/// let found = NeighbourhoodTypes::of(&kagome, Region::nearest(1000)?, Site::default(), &Interrupt::default())?;
/// assert_eq!(found.types.iter().map(|own| own.neighbours).collect::<Vec<_>>(), [6, 12]);
/// # Ok::<(), quasilife::Error>(())
/// ```
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct NeighbourhoodTypes {
    /// How many tiles were counted.
    pub tiles: u64,
    /// Whether those stand for the whole tiling, and are not only a sample of it.
    pub exact: bool,
    /// By kind, then by neighbours, then the commonest first.
    pub types: Vec<NeighbourhoodType>,
    #[serde(skip)]
    pub(crate) world: World,
}

impl NeighbourhoodTypes {
    /// A sample of so many tiles gives the shares on a Penrose tiling to within a tenth of a percent.
    pub const USUAL_SAMPLE: u64 = 250_000;

    /// Those of the tiles in a region round a site. Of a periodic tiling, one period is counted in place of that. Of a mesh, the
    /// tiles on its rim are left out, unless there are no others. The world's boundary and embedding are ignored.
    pub fn of(world: &World, sample: Region, site: Site, interrupt: &Interrupt) -> Result<NeighbourhoodTypes> {
        let tiling = world.tiling();
        let world = World::new(tiling.clone()).with_neighbourhood(world.neighbourhood());
        let (mut tiles, mut exact) = match tiling.geometry().one_period() {
            Some(tiles) => (tiles, true),
            None => (sample.addresses_unless(tiling, site, interrupt)?, false),
        };
        if let Some(mesh) = tiling.geometry().mesh() {
            exact = tiles.len() == mesh.polygons.ends.len();
            if !tiles.iter().all(|&tile| mesh.is_on_rim(tile)) {
                tiles.retain(|&tile| !mesh.is_on_rim(tile));
            }
        }
        if tiles.is_empty() {
            return Err(invalid!("there is no tile near {site}"));
        }

        let (mut outlooks, mut types) = (Outlooks::new(&world, 1), Vec::new());
        for &example in &tiles {
            interrupt.check()?;
            let tile = outlooks.patch.index(example);
            let outlook = outlooks.of(tile) as usize;
            if outlook == MAX_TYPES {
                return Err(Error::Limit(format!("the {tiling} tiling has over {MAX_TYPES} types; count fewer tiles")));
            }
            if outlook == types.len() {
                let kind = tiling.tile(example).expect("the tiling listed it").kind();
                let neighbours = outlooks.patch.neighbours(tile).len();
                types.push(NeighbourhoodType { kind, neighbours, share: 0.0, count: 0, example });
            }
            types[outlook].count += 1;
            outlooks.patch.check_size()?;
        }
        types.iter_mut().for_each(|own| own.share = own.count as f64 / tiles.len() as f64);
        types.sort_by_key(|own| (own.kind, own.neighbours, Reverse(own.count)));
        Ok(NeighbourhoodTypes { tiles: tiles.len() as u64, exact, types, world })
    }
}
