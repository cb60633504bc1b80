//! Tiles that show every arrangement of tiles which an aperiodic tiling has, up to some size.
//!
//! A tile's *outlook* is the arrangement of so many rings round it, up to congruence. Each of these tilings, enlarged and cut up,
//! is itself again. The outlook of a tile decides those of its [parts](super::Geometry::parts). And every tile is a part of a part,
//! and so on, of one at the centre. So start there, and take the parts of one tile with each outlook until no new outlook comes:
//! then there is no other. docs/spec/proofs.md has the argument in full, and the tests here compute its steps.

#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashSet;

use super::terrain::{Footing, Route, Terrain};
use super::vector::{cross, scaled};
use super::{Address, Chunk, Geometry, Index, Point, Region, Site, Tiling};
use crate::{Error, Interrupt, Result};

/// The argument needs outlooks of just so many rings, or of at least two more.
const FEWEST_RINGS: usize = 4;
/// So many tiles nearest the centre are all those that touch it, and more.
const CENTRAL_TILES: u64 = 16;

/// By the name of the tiling and the number of rings.
static MADE: Mutex<BTreeMap<(&str, usize), Arc<Atlas>>> = Mutex::new(BTreeMap::new());

/// One tile with each outlook, on the tiling of some kind that has the default offsets. Other offsets have the same outlooks.
pub(crate) struct Atlas {
    /// The rings round each of the tiles are surveyed.
    pub terrain: Terrain,
    tiles: Vec<Index>,
    /// The footings on those tiles.
    pub footings: Vec<Footing>,
}

impl Atlas {
    /// Fails, with the reason, if an aperiodic tiling has none.
    pub fn check(tiling: &Tiling) -> Result<()> {
        if tiling.has_atlas() {
            return Ok(());
        }
        let advice =
            if tiling.name() == "multigrid-5" { "; `rhomb` has one, if the offsets sum to a whole number" } else { "" };
        Err(Error::Unsupported(format!(
            "proofs and complete lists need an atlas of every arrangement of tiles, and {tiling} has none, since quasilife has no substitution for it{advice}"
        )))
    }

    /// An atlas of at least so many rings, for a built-in aperiodic tiling. It is made once.
    pub fn of(tiling: &Tiling, rings: usize, interrupt: &Interrupt) -> Result<Arc<Atlas>> {
        Atlas::check(tiling)?;
        let (mut made, rings) = (
            MADE.lock().unwrap_or_else(PoisonError::into_inner),
            if rings == FEWEST_RINGS + 1 { rings + 1 } else { rings.max(FEWEST_RINGS) },
        );
        if let Some(atlas) = made.get(&(tiling.name(), rings)) {
            return Ok(atlas.clone());
        }
        let atlas = Arc::new(Atlas::new(&tiling.name().parse()?, rings, interrupt)?);
        made.insert((tiling.name(), rings), atlas.clone());
        Ok(atlas)
    }

    pub fn addresses(&self) -> impl Iterator<Item = Address> {
        self.tiles.iter().map(|&tile| self.terrain.address(tile))
    }

    /// Each way in which so many rings round one of its tiles lie round a tile of a larger atlas: every tile of them with its image.
    pub fn outlook_in(&self, middle: Address, rings: usize, larger: &Atlas) -> Vec<Vec<(Address, Address)>> {
        let terrain = &self.terrain;
        let footing =
            *self.footings.iter().find(|own| terrain.address(own.tile) == middle).expect("it is of this atlas");
        let route = Route::over(terrain, footing, terrain.surroundings(&[(footing.tile, 0)], rings));
        let route = route.expect("rings hang together");
        let own = route.laid_at(terrain, footing).expect("it was made there");
        let with_images = |images: Vec<(Index, u8)>| {
            own.iter()
                .zip(images)
                .map(|(own, image)| (terrain.address(own.0), larger.terrain.address(image.0)))
                .collect()
        };
        larger.footings.iter().filter_map(|&footing| route.laid_at(&larger.terrain, footing)).map(with_images).collect()
    }

    fn new(tiling: &Tiling, rings: usize, interrupt: &Interrupt) -> Result<Atlas> {
        let (geometry, mut terrain) = (tiling.geometry(), Terrain::new(tiling));
        let (mut tried, mut waiting) = (FxHashSet::default(), VecDeque::from(central_tiles(tiling)?));
        let (mut tiles, mut outlooks, mut is_unmet) = (Vec::new(), FxHashSet::default(), Vec::new());
        while let Some(address) = waiting.pop_front() {
            interrupt.check()?;
            if !tried.insert(address) {
                continue;
            }
            let tile = terrain.index(address);
            let around = terrain.survey([tile], rings);
            is_unmet.resize(terrain.len(), false);
            let mut routes = terrain.footings_on(tile).map(|footing| {
                around.iter().for_each(|&tile| is_unmet[tile] = true);
                let take = |tile: Index| std::mem::take(&mut is_unmet[tile]).then_some(0);
                Route::over_those_taken(&terrain, footing, around.len(), take).expect("rings hang together")
            });
            if outlooks.insert(routes.next().expect("a tile has a footing")) {
                outlooks.extend(routes);
                tiles.push(tile);
                waiting.extend(geometry.parts(address));
            }
        }
        let footings = tiles.iter().flat_map(|&tile| terrain.footings_on(tile)).collect();
        Ok(Atlas { terrain, tiles, footings })
    }
}

fn central_tiles(tiling: &Tiling) -> Result<Vec<Address>> {
    Ok(Region::nearest(CENTRAL_TILES)?.addresses(tiling, Site::near(tiling.geometry().symmetry_centre(1))))
}

/// The [parts](Geometry::parts) of a tile whose first corner sees all of it, on a tiling that a factor about its centre enlarges: the tiles whose centres lie in
/// its image, or on the edge of that.
pub(super) fn parts_when_enlarged(geometry: &dyn Geometry, address: Address, factor: f64) -> Vec<Address> {
    let (tile, centre) = (geometry.tile(address).expect("it is a tile of this tiling"), geometry.symmetry_centre(1));
    let image = |point: Point| centre.moved(scaled(point.relative_to(centre), factor));
    let corners = Vec::from_iter(tile.corners().iter().map(|&corner| image(corner)));
    let is_inside = |point: Point| {
        let is_left = |from: Point, to: Point| cross(to.relative_to(from), point.relative_to(from)) > -1e-4;
        corners[1..].array_windows().any(|&[b, c]| is_left(corners[0], b) && is_left(b, c) && is_left(c, corners[0]))
    };
    let mut parts = Vec::new();
    let chunk = Chunk::centred_on(image(tile.centre()), factor.abs() * geometry.sizes().radius);
    geometry.centres_in(chunk, &mut |part, centre| parts.extend(is_inside(centre).then_some(part)));
    parts.sort_unstable();
    parts
}
