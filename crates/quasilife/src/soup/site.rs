//! What the soups of one block share: a place in the tiling, and the tiles round it.

use super::Setting;
use crate::error::invalid;
use crate::tiling::Patch;
use crate::{Address, Result, Site, World};

/// Soups are made so many at a time, one for each bit of a word.
const GROUP: u64 = 64;

/// A setting at one site.
pub(crate) struct SoupSite {
    pub setting: Setting,
    pub site: Site,
    pub world: World,
    /// In order of rank.
    pub region: Vec<Address>,
    /// For a symmetric soup, the rank whose bits each tile takes, or None if it stays dead.
    sources: Vec<Option<u32>>,
}

impl SoupSite {
    pub fn new(setting: &Setting, site: Site) -> Result<SoupSite> {
        Patch::check_room(setting.region.size() as usize)?;
        let region = setting.region.addresses(&setting.tiling, site);
        if setting.tiles().is_some_and(|tiles| tiles > region.len() as u64) {
            return Err(invalid!(
                "only {} of the mesh's tiles lie near its middle; ask for soups of that many",
                region.len()
            ));
        }
        let sources = if setting.symmetry.is_none() {
            Vec::new()
        } else {
            setting.symmetry.sources(&setting.tiling, site, &region)
        };
        Ok(SoupSite { setting: setting.clone(), site, world: setting.world(site)?, region, sources })
    }

    /// The rank whose random bits the tile of some rank takes, or None if it stays dead.
    pub fn source(&self, rank: usize) -> Option<usize> {
        self.sources.get(rank).map_or(Some(rank), |source| source.map(|source| source as usize))
    }

    /// Makes soups 64 × `group` and the next 63. Each plane has a word for each tile of the region: bit b of plane p is bit p
    /// of the `code` of that tile's state in the soup b. A dead tile's code is 0.
    pub fn fill(&self, group: u64, code: &dyn Fn(u8) -> u32, planes: &mut [Vec<u64>]) {
        let (generator, last) = (self.setting.generator(), self.setting.start_states);
        let mut stateless = vec![0; self.region.len()];
        generator.fill(group, self.setting.density, &mut stateless);
        planes.iter_mut().for_each(|plane| plane.fill(0));
        for state in 1..=last {
            let taking = generator.take_state(group, state, last, &mut stateless);
            for (_, plane) in planes.iter_mut().enumerate().filter(|(bit, _)| code(state) >> bit & 1 == 1) {
                plane.iter_mut().zip(&taking).for_each(|(word, taking)| *word |= taking);
            }
        }
        for plane in planes {
            for (rank, source) in self.sources.iter().enumerate() {
                plane[rank] = source.map_or(0, |source| plane[source as usize]);
            }
        }
    }
}

/// Makes the soups of one site singly. It keeps the last group, so those that follow each other come cheaply.
#[derive(Default)]
pub(crate) struct SoupTiles {
    group: Option<u64>,
    /// One for each binary digit of a state.
    planes: Vec<Vec<u64>>,
}

impl SoupTiles {
    /// The tiles of a site that are alive in a soup, with their states. `region` has something for each of them, in order
    /// of rank.
    pub fn alive<T: Copy>(&mut self, site: &SoupSite, region: &[T], soup: u64) -> impl Iterator<Item = (T, u8)> {
        let (group, bit) = (soup / GROUP, soup % GROUP);
        if self.group != Some(group) {
            self.group = Some(group);
            self.planes.resize_with(site.setting.start_states.ilog2() as usize + 1, || vec![0; region.len()]);
            site.fill(group, &u32::from, &mut self.planes);
        }
        let planes = &self.planes;
        let state =
            move |rank: usize| planes.iter().rev().fold(0, |state, plane| 2 * state + (plane[rank] >> bit & 1) as u8);
        region.iter().enumerate().map(move |(rank, &tile)| (tile, state(rank))).filter(|&(_, state)| state != 0)
    }
}
