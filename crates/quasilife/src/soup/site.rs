//! What the soups of one block share: a place in the tiling, and the tiles round it.

use super::Setting;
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
        let sources = if setting.symmetry.is_none() {
            Vec::new()
        } else {
            setting.symmetry.sources(&setting.tiling, site, &region)
        };
        Ok(SoupSite { setting: setting.clone(), site, world: setting.world(site)?, region, sources })
    }

    /// Fills a word for each tile of the region, whose bit b says whether it is alive in soup 64 × `group` + b.
    pub fn fill(&self, group: u64, words: &mut [u64]) {
        self.setting.generator().fill(group, self.setting.density, words);
        for (rank, source) in self.sources.iter().enumerate() {
            words[rank] = source.map_or(0, |source| words[source as usize]);
        }
    }
}

/// Makes the soups of one site singly. It keeps the last group, so those that follow each other come cheaply.
#[derive(Default)]
pub(crate) struct SoupTiles {
    group: Option<u64>,
    words: Vec<u64>,
}

impl SoupTiles {
    /// Those of a site's tiles that are alive in a soup. `region` has something for each of them, in order of rank.
    pub fn alive<T: Copy>(&mut self, site: &SoupSite, region: &[T], soup: u64) -> impl Iterator<Item = T> {
        let (group, bit) = (soup / GROUP, soup % GROUP);
        if self.group != Some(group) {
            self.group = Some(group);
            self.words.resize(region.len(), 0);
            site.fill(group, &mut self.words);
        }
        region.iter().zip(&self.words).filter(move |&(_, word)| word >> bit & 1 == 1).map(|(&tile, _)| tile)
    }
}
