//! The places in a mesh at which a soup lies clear of the rim. Soup ids depend on every detail here, so none may change.

use std::sync::Arc;

use crate::{Address, Neighbourhood, Region, Site, Tiling};

/// The steps, from tile to tile, that are left between a soup's region and the rim.
const MARGIN: u32 = 12;
/// A mesh with fewer tiles that far in has no room to spread soups.
const FEWEST_TILES: usize = 32;

/// The tiles of a mesh that a site may be near, in order of address.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct MeshSites(Arc<[Address]>);

impl MeshSites {
    /// None unless the tiling is a flat mesh with room for soups of that region.
    pub fn new(tiling: &Tiling, region: Region) -> Option<MeshSites> {
        let mesh = tiling.geometry().mesh().filter(|mesh| mesh.is_flat())?;
        // With six neighbours, the fewest that a plane can have on average, r rings hold over 3r² tiles.
        let radius = match region.sides() {
            Some((width, height)) => ((width * width + height * height) as f64).sqrt() / 2.0 / tiling.tile_width(),
            None => (region.size() as f64 / 3.0).sqrt(),
        };
        let mut is_near_rim: Vec<_> = mesh.surrounded().into_iter().map(|is_surrounded| !is_surrounded).collect();
        let mut ring: Vec<_> = mesh.addresses().filter(|tile| is_near_rim[tile.x as usize]).collect();
        for _ in 0..radius.ceil() as u32 + MARGIN {
            for tile in std::mem::take(&mut ring) {
                tiling.geometry().list_neighbours(tile, Neighbourhood::Vertex, &mut |other| {
                    if !std::mem::replace(&mut is_near_rim[other.x as usize], true) {
                        ring.push(other);
                    }
                });
            }
        }
        let inner: Arc<[_]> = mesh.addresses().filter(|tile| !is_near_rim[tile.x as usize]).collect();
        (inner.len() >= FEWEST_TILES).then_some(MeshSites(inner))
    }

    /// The site that some random words pick: a tile's centre, moved by up to two edges in x and in y so that large tiles and
    /// small have their fair shares.
    pub fn site(&self, tiling: &Tiling, [x, y, tile, _]: [u64; 4]) -> Site {
        let tile = tiling.tile(self.0[(tile % self.0.len() as u64) as usize]).expect("the mesh listed it");
        Site::near(tile.centre().moved([x, y].map(|word| (word % 4096) as f64 / 1024.0 - 2.0)))
    }
}
