//! The ways in which a tile and its neighbours can lie, up to rotation and reflection, and how common each is.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use serde::{Serialize, Serializer};

use super::outlook::Outlooks;
use super::similarity::Similarity;
use crate::error::invalid;
use crate::{Address, Error, Interrupt, Region, Result, Site, Tile, TileKind, World};

const MAX_TYPES: usize = 10_000;

/// One way in which a tile and its neighbours lie.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct NeighbourhoodType {
    /// The kind of the tile in the middle.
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

    /// The types of the tiles in a region round a site. Of a periodic tiling, one period is counted instead. Of a mesh, the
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
            let surrounded = mesh.surrounded();
            if tiles.iter().any(|tile| surrounded[tile.x as usize]) {
                tiles.retain(|tile| surrounded[tile.x as usize]);
            }
        }
        if tiles.is_empty() {
            return Err(invalid!("there is no tile near {site}"));
        }

        let (mut sorter, mut types) = (TypeSorter::new(&world, &[]), Vec::new());
        for &example in &tiles {
            interrupt.check()?;
            let number = sorter.type_of(example);
            let patch = &mut sorter.outlooks.patch;
            if number == MAX_TYPES {
                return Err(Error::Limit(format!("the {tiling} tiling has over {MAX_TYPES} types; count fewer tiles")));
            }
            if number == types.len() {
                let (kind, tile) = (tiling.tile(example).expect("the tiling listed it").kind(), patch.index(example));
                types.push(NeighbourhoodType {
                    kind,
                    neighbours: patch.neighbours(tile).len(),
                    share: 0.0,
                    count: 0,
                    example,
                });
            }
            types[number].count += 1;
            patch.check_size()?;
        }
        types.iter_mut().for_each(|own| own.share = own.count as f64 / tiles.len() as f64);
        types.sort_by_key(|own| (own.kind, own.neighbours, Reverse(own.count)));
        Ok(NeighbourhoodTypes { tiles: tiles.len() as u64, exact, types, world })
    }
}

/// Numbers the types of tiles from 0, as they are met.
///
/// A type is an outlook, except on a mesh. There rounding and straight corners make many outlooks of one type, so each new one is
/// laid on the types that are known.
pub(super) struct TypeSorter {
    outlooks: Outlooks,
    /// On a mesh, the type of each outlook.
    types: Vec<usize>,
    /// The first tile of each of those types, and then its neighbours.
    examples: Vec<Vec<Tile>>,
    /// The types, by the sorted numbers of corners that their examples' tiles have.
    by_corners: FxHashMap<Vec<usize>, Vec<usize>>,
}

impl TypeSorter {
    /// The types that are known already keep their places as their numbers.
    pub fn new(world: &World, known: &[NeighbourhoodType]) -> TypeSorter {
        let (types, examples, by_corners) = Default::default();
        let mut sorter = TypeSorter { outlooks: Outlooks::new(world, 1), types, examples, by_corners };
        known.iter().for_each(|own| _ = sorter.sort(own.example, |_, _| false));
        sorter
    }

    pub fn type_of(&mut self, address: Address) -> usize {
        self.sort(address, are_congruent)
    }

    fn sort(&mut self, address: Address, are_alike: fn(&[Tile], &[Tile]) -> bool) -> usize {
        let middle = self.outlooks.patch.index(address);
        let outlook = self.outlooks.of(middle) as usize;
        let patch = &self.outlooks.patch;
        let tiling = patch.world().tiling();
        if tiling.geometry().mesh().is_none() {
            return outlook;
        }
        if outlook == self.types.len() {
            let shape = |&tile| tiling.tile(patch.address(tile)).expect("it is in a patch").without_straight_corners();
            let tiles: Vec<_> = [middle].iter().chain(patch.neighbours(middle)).map(shape).collect();
            let mut corners: Vec<_> = tiles.iter().map(|tile| tile.corners().len()).collect();
            corners[1..].sort_unstable();
            let candidates = self.by_corners.entry(corners).or_default();
            let known = candidates.iter().copied().find(|&known| are_alike(&tiles, &self.examples[known]));
            self.types.push(known.unwrap_or(self.examples.len()));
            if known.is_none() {
                candidates.push(self.examples.len());
                self.examples.push(tiles);
            }
        }
        self.types[outlook]
    }
}

/// Whether a tile and its neighbours can be laid on another and its own.
fn are_congruent(tiles: &[Tile], others: &[Tile]) -> bool {
    Similarity::all_between(&tiles[0], &others[0]).any(|way| {
        way.keeps_size() && way.takes_all(&tiles[..1], &others[..1]) && way.takes_all(&tiles[1..], &others[1..])
    })
}
