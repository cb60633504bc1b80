//! One soup, and the ground that the soups of a block share.

use std::ops::Range;

use super::Setting;
use crate::error::invalid;
use crate::tiling::Patch;
use crate::{Address, Error, Fate, Limits, Pattern, Result, RunOptions, Site, World};

/// Soups are numbered below this.
pub(super) const MAX_SOUPS: u64 = 1_000_000_000_000_000;

/// One soup. It prints as its id, a shell-safe word, and parses back from it.
///
/// ```
/// use quasilife::{RunOptions, Soup};
/// let soup: Soup = "s1_rhomb_1000_0.35_1_n42".parse()?;
/// let fate = soup.settle(soup.setting().limits(), &RunOptions::default())?;
/// assert_eq!(fate.pattern.population(), fate.measures.unwrap().ash_population);
/// # Ok::<(), quasilife::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Soup {
    setting: Setting,
    number: u64,
}

impl Setting {
    /// Its soup of a given number.
    pub fn soup(&self, number: u64) -> Result<Soup> {
        if number >= MAX_SOUPS {
            return Err(Error::Limit(format!("soups are numbered below {MAX_SOUPS}")));
        }
        Ok(Soup { setting: self.clone(), number })
    }

    /// Fails unless a whole study can have these soups: their numbers must exist, and be enough for the sites asked for.
    /// Gives a warning if they are a later part of such a study, and by themselves lie at fewer sites.
    pub fn check_soups(&self, soups: &Range<u64>) -> Result<Option<String>> {
        let last = self.soup(soups.end.saturating_sub(1))?.number;
        let spanned = (self.block(last).number + 1).saturating_sub(self.block(soups.start).number);
        match self.sites {
            Some(sites) if sites > soups.end => Err(invalid!("{sites} sites need at least as many soups")),
            Some(sites) if sites > spanned => Ok(Some(format!(
                "sites are counted from soup 0, and these soups by themselves lie at {spanned}, not {sites}"
            ))),
            _ => Ok(None),
        }
    }
}

impl Soup {
    /// Its setting.
    pub fn setting(&self) -> &Setting {
        &self.setting
    }

    /// Its number within its setting.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// Where it is put.
    pub fn site(&self) -> Site {
        self.setting.site(self.setting.block(self.number).number)
    }

    /// Its generation 0.
    pub fn pattern(&self) -> Result<Pattern> {
        self.pattern_on(&Ground::new(&self.setting, self.site())?)
    }

    /// Runs it as [`Pattern::settle`] does, but with all of its region counted in its reach.
    pub fn settle(&self, limits: Limits, options: &RunOptions) -> Result<Fate> {
        let ground = Ground::new(&self.setting, self.site())?;
        self.pattern_on(&ground)?.settle_in(&ground.region, limits, options)
    }

    fn pattern_on(&self, ground: &Ground) -> Result<Pattern> {
        let mut words = vec![0; ground.region.len()];
        ground.fill(self.number / 64, &mut words);
        let tiles = alive(&ground.region, &words, self.number).map(|address| (address, 1));
        let pattern = Pattern::new(ground.world.clone(), self.setting.rule.clone(), tiles)?;
        Ok(pattern.with_notes(Some(&self.to_string()), [""; 0]))
    }
}

/// A setting at one site.
pub(super) struct Ground {
    pub setting: Setting,
    pub site: Site,
    pub world: World,
    /// In order of rank.
    pub region: Vec<Address>,
    /// For a symmetric soup, the rank whose bits each tile takes, or None if it stays dead.
    sources: Vec<Option<u32>>,
}

impl Ground {
    pub fn new(setting: &Setting, site: Site) -> Result<Ground> {
        Patch::check_room(setting.region.size() as usize)?;
        let region = setting.region.addresses(&setting.tiling, site);
        let sources = match setting.symmetry.is_none() {
            true => Vec::new(),
            false => setting.symmetry.sources(&setting.tiling, site, &region),
        };
        Ok(Ground { setting: setting.clone(), site, world: setting.world(site)?, region, sources })
    }

    /// Fills a word for each tile of the region, whose bit b says whether it is alive in soup 64 × `group` + b.
    pub fn fill(&self, group: u64, words: &mut [u64]) {
        self.setting.generator().fill(group, self.setting.density, words);
        for (rank, source) in self.sources.iter().enumerate() {
            words[rank] = source.map_or(0, |source| words[source as usize]);
        }
    }
}

/// The tiles of a region that are alive in a soup, given its group's words.
pub(super) fn alive<T: Copy>(region: &[T], words: &[u64], soup: u64) -> impl Iterator<Item = T> {
    region.iter().zip(words).filter(move |&(_, word)| word >> (soup % 64) & 1 == 1).map(|(&tile, _)| tile)
}
