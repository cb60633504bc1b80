//! What defines a family of soups, and the lists from which several such families are made.

use std::fmt;

use super::random::{Block, Generator};
use super::{Density, Symmetry};
use crate::decimal::Decimal;
use crate::error::invalid;
use crate::{Boundary, Error, Limits, Neighbourhood, Region, Result, Rule, Site, Tiling, World};

/// The most settings in a sweep.
const MAX_SETTINGS: usize = 10_000;
/// The most sites that can be asked for.
const MAX_SITES: u64 = 1_000_000_000;

/// What lies beyond a soup's region.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Surroundings {
    /// The rest of the endless tiling.
    #[default]
    Open,
    /// Nothing: every tile outside the region stays dead.
    Bounded,
    /// The region's other side. It must be a box of the square grid.
    Torus,
}

impl fmt::Display for Surroundings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Surroundings::Open => "open",
            Surroundings::Bounded => "bounded",
            Surroundings::Torus => "torus",
        })
    }
}

/// Choices for soups. Each combination of its lists is one [`Setting`].
///
/// The default compares the two Penrose tilings under B3/S23, on 1,000 tiles at a density of 0.35.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sweep {
    /// Each with its offsets.
    pub tilings: Vec<Tiling>,
    /// A soup's live tiles start in state 1.
    pub rules: Vec<Rule>,
    /// The tiles that may start alive.
    pub regions: Vec<Region>,
    /// About the site.
    pub symmetries: Vec<Symmetry>,
    /// The chance that each of them does.
    pub densities: Vec<Density>,
    /// For every setting.
    pub neighbourhood: Neighbourhood,
    /// For every setting.
    pub surroundings: Surroundings,
    /// Soups of different seeds are independent.
    pub seed: u64,
    /// Spreads the soups, counted from soup 0, over at least so many sites. Otherwise the first 8,192 lie 256 to a site.
    pub sites: Option<u64>,
    /// In place of that of [`Limits::for_start`].
    pub max_generations: Option<u64>,
    /// In place of that of [`Limits::for_start`].
    pub max_reach: Option<u64>,
}

impl Default for Sweep {
    fn default() -> Sweep {
        Sweep {
            tilings: ["kite-dart", "rhomb"].map(|name| name.parse().expect("these tilings exist")).into(),
            rules: vec![Rule::default()],
            regions: vec![Region::nearest(1000).expect("a thousand tiles are allowed")],
            symmetries: vec![Symmetry::default()],
            densities: vec![Density(Decimal(Decimal::ONE * 35 / 100))],
            neighbourhood: Neighbourhood::default(),
            surroundings: Surroundings::default(),
            seed: 1,
            sites: None,
            max_generations: None,
            max_reach: None,
        }
    }
}

impl Sweep {
    /// Every combination, once each. Densities vary fastest, and tilings slowest.
    pub fn settings(&self) -> Result<Vec<Setting>> {
        let lengths = [self.tilings.len(), self.rules.len(), self.regions.len(), self.symmetries.len()];
        match lengths.into_iter().fold(self.densities.len(), usize::saturating_mul) {
            0 => return Err(invalid!("a sweep needs a tiling, a rule, a region, a symmetry and a density")),
            1..=MAX_SETTINGS => {}
            count => return Err(Error::Limit(format!("{count} settings are too many; the limit is {MAX_SETTINGS}"))),
        }
        if let Some(sites) = self.sites.filter(|sites| !(1..=MAX_SITES).contains(sites)) {
            return Err(Error::Limit(format!("the number of sites must be from 1 to {MAX_SITES}, not {sites}")));
        }
        let mut settings = Vec::new();
        for tiling in distinct(&self.tilings) {
            distinct(&self.symmetries).try_for_each(|symmetry| symmetry.check(tiling))?;
            for rule in distinct(&self.rules) {
                for &region in distinct(&self.regions) {
                    if self.surroundings == Surroundings::Torus && !(tiling.is_square() && region.sides().is_some()) {
                        return Err(invalid!("only a box of the square grid can be a torus"));
                    }
                    let limits = usual_limits(tiling, self.neighbourhood, self.surroundings, rule, region)
                        .with(self.max_generations, self.max_reach)?;
                    for &symmetry in distinct(&self.symmetries) {
                        if self.surroundings == Surroundings::Torus && !symmetry.is_none() {
                            return Err(invalid!("a soup on a torus cannot have a symmetry"));
                        }
                        settings.extend(distinct(&self.densities).map(|&density| Setting {
                            tiling: tiling.clone(),
                            neighbourhood: self.neighbourhood,
                            rule: rule.clone(),
                            region,
                            symmetry,
                            surroundings: self.surroundings,
                            density,
                            seed: self.seed,
                            sites: self.sites,
                            limits,
                        }));
                    }
                }
            }
        }
        if self.sites.is_some() && settings.iter().any(Setting::has_fixed_site) {
            return Err(invalid!(
                "soups cannot be spread over sites when their site is fixed, as it is for a box of squares and for every \
                 symmetry but mirror"
            ));
        }
        Ok(settings)
    }
}

pub(super) fn usual_limits(
    tiling: &Tiling,
    neighbourhood: Neighbourhood,
    surroundings: Surroundings,
    rule: &Rule,
    region: Region,
) -> Limits {
    match surroundings {
        Surroundings::Open => {
            Limits::for_start(&World::new(tiling.clone()).with_neighbourhood(neighbourhood), rule, region.size())
        }
        _ => Limits::for_tiles(region.size()),
    }
}

fn distinct<T: PartialEq>(items: &[T]) -> impl Iterator<Item = &T> {
    items.iter().enumerate().filter(|&(place, item)| !items[..place].contains(item)).map(|(_, item)| item)
}

/// All that decides a soup and its outcome, apart from its number. It prints as the start of its soups' ids, and parses
/// back from that.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setting {
    pub(super) tiling: Tiling,
    pub(super) neighbourhood: Neighbourhood,
    pub(super) rule: Rule,
    pub(super) region: Region,
    pub(super) symmetry: Symmetry,
    pub(super) surroundings: Surroundings,
    pub(super) density: Density,
    pub(super) seed: u64,
    pub(super) sites: Option<u64>,
    pub(super) limits: Limits,
}

impl Setting {
    /// Its tiling, with its offsets.
    pub fn tiling(&self) -> &Tiling {
        &self.tiling
    }

    /// Its neighbourhood.
    pub fn neighbourhood(&self) -> Neighbourhood {
        self.neighbourhood
    }

    /// Its rule.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// The tiles that may start alive.
    pub fn region(&self) -> Region {
        self.region
    }

    /// Its symmetry.
    pub fn symmetry(&self) -> Symmetry {
        self.symmetry
    }

    /// What lies beyond the region.
    pub fn surroundings(&self) -> Surroundings {
        self.surroundings
    }

    /// Its density.
    pub fn density(&self) -> Density {
        self.density
    }

    /// Its seed.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The fewest sites that its soups are spread over, if that was asked for.
    pub fn sites(&self) -> Option<u64> {
        self.sites
    }

    /// When its soups count as unsettled.
    pub fn limits(&self) -> Limits {
        self.limits
    }

    /// The size of its region, unless that is a box on a tiling other than the square grid.
    pub(super) fn tiles(&self) -> Option<u64> {
        self.region.tiles().or(self.tiling.is_square().then(|| self.region.size()))
    }

    pub(super) fn generator(&self) -> Generator {
        Generator::new(self.seed, &self.tiling)
    }

    /// The block that holds a soup.
    pub(super) fn block(&self, soup: u64) -> Block {
        Block::containing(soup, self.sites)
    }

    pub(super) fn site(&self, block: u64) -> Site {
        self.symmetry.site(if self.has_fixed_site() { Site::default() } else { self.generator().site(block) })
    }

    /// Whether all its soups lie at one site, and so are independent.
    pub(super) fn has_fixed_site(&self) -> bool {
        // A box holds the same cells wherever it is.
        let is_square_box = self.tiling.is_square() && self.region.sides().is_some();
        is_square_box || self.symmetry.fixes_site()
    }

    pub(super) fn open_world(&self) -> World {
        World::new(self.tiling.clone()).with_neighbourhood(self.neighbourhood)
    }

    pub(super) fn world(&self, site: Site) -> Result<World> {
        let sides = self.region.sides().filter(|_| self.tiling.is_square() && site == Site::default());
        self.open_world().with_boundary(match (self.surroundings, sides) {
            (Surroundings::Open, _) => Boundary::Open,
            (Surroundings::Torus, Some((width, height))) => Boundary::Torus { width, height },
            (_, Some((width, height))) => Boundary::Plane { width, height },
            (_, None) => Boundary::Region { region: self.region, site },
        })
    }
}
