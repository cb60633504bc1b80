//! The lists from which several settings are made.

use super::mesh_sites::MeshSites;
use super::{Density, Setting, StartStates, Surroundings, Symmetry};
use crate::decimal::Decimal;
use crate::error::invalid;
use crate::{Error, FlightLimits, Limits, Neighbourhood, Region, Result, Rule, Tiling, World};

/// The most settings in a sweep.
const MAX_SETTINGS: usize = 10_000;
/// The most sites that can be asked for.
const MAX_SITES: u64 = 1_000_000_000;

/// Choices for soups. Each combination of its lists is one [`Setting`].
///
/// The default compares the two Penrose tilings under B3/S23, on 1,000 tiles at a density of 0.35.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sweep {
    /// Each with its offsets.
    pub tilings: Vec<Tiling>,
    /// Life-like rules, Generations rules or tables.
    pub rules: Vec<Rule>,
    /// For every setting.
    pub start_states: StartStates,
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
    /// On a mesh, 1 puts them all at its middle.
    pub sites: Option<u64>,
    /// In place of that of [`Limits::for_start`].
    pub max_generations: Option<u64>,
    /// In place of that of [`Limits::for_start`].
    pub max_reach: Option<u64>,
    /// Whether gliders are counted, and each soup is given a fate.
    pub gliders: bool,
    /// In place of that of [`FlightLimits::for_soups`].
    pub glider_distance: Option<u64>,
    /// In place of that of [`FlightLimits::for_soups`].
    pub glider_cap: Option<u64>,
}

impl Default for Sweep {
    fn default() -> Sweep {
        Sweep {
            tilings: ["kite-dart", "rhomb"].map(|name| name.parse().expect("these tilings exist")).into(),
            rules: vec![Rule::default()],
            start_states: StartStates::default(),
            regions: vec![Region::nearest(1000).expect("a thousand tiles are allowed")],
            symmetries: vec![Symmetry::default()],
            densities: vec![Density(Decimal(Decimal::ONE * 35 / 100))],
            neighbourhood: Neighbourhood::default(),
            surroundings: Surroundings::default(),
            seed: 1,
            sites: None,
            max_generations: None,
            max_reach: None,
            gliders: false,
            glider_distance: None,
            glider_cap: None,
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
            let mesh_sites = |region| if self.sites == Some(1) { None } else { MeshSites::new(tiling, region) };
            let regions: Vec<_> = distinct(&self.regions).map(|&region| (region, mesh_sites(region))).collect();
            for rule in distinct(&self.rules) {
                for &(region, ref mesh_sites) in &regions {
                    for &symmetry in distinct(&self.symmetries) {
                        for &density in distinct(&self.densities) {
                            let setting = self.setting(tiling, rule, region, symmetry, density)?;
                            settings.push(Setting {
                                mesh_sites: mesh_sites.clone().filter(|_| symmetry.is_none()),
                                ..setting
                            });
                        }
                    }
                }
            }
        }
        if settings.iter().any(|setting| setting.sites.is_some() && setting.has_fixed_site()) {
            return Err(invalid!(
                "soups cannot be spread over sites when their site is fixed, as it is for a box of squares, for every \
                 symmetry but mirror, and on a mesh, for any symmetry, or if it is curved or has no room round them"
            ));
        }
        Ok(settings)
    }

    fn setting(
        &self,
        tiling: &Tiling,
        rule: &Rule,
        region: Region,
        symmetry: Symmetry,
        density: Density,
    ) -> Result<Setting> {
        if self.surroundings == Surroundings::Torus && region.sides_in_cells(tiling).is_none() {
            return Err(invalid!("only a box of the square grid can be a torus"));
        }
        if self.surroundings == Surroundings::Torus && !symmetry.is_none() {
            return Err(invalid!("a soup on a torus cannot have a symmetry"));
        }
        let Sweep { neighbourhood, surroundings, seed, sites, .. } = *self;
        let sites = sites.filter(|&sites| sites > 1 || tiling.geometry().mesh().is_none());
        let (start_states, flight) = (self.start_states.last(rule)?, self.flight(tiling)?);
        let (tiling, rule, limits) = (tiling.clone(), rule.clone(), Limits::for_tiles(region.size()));
        let mut setting = Setting {
            tiling,
            neighbourhood,
            rule,
            start_states,
            region,
            symmetry,
            surroundings,
            density,
            seed,
            sites,
            mesh_sites: None,
            limits,
            flight,
            has_retired_fates: false,
        };
        setting.limits = setting.usual_limits().with(self.max_generations, self.max_reach)?;
        Ok(setting)
    }

    fn flight(&self, tiling: &Tiling) -> Result<Option<FlightLimits>> {
        if !self.gliders {
            if self.glider_distance.or(self.glider_cap).is_some() {
                return Err(invalid!("a glider's distance and cap go with counting gliders"));
            }
            return Ok(None);
        }
        if self.surroundings != Surroundings::Open || !World::new(tiling.clone()).is_endless() {
            return Err(invalid!("gliders need an endless tiling to fly on, not a bounded region, a torus or a mesh"));
        }
        FlightLimits::for_soups(tiling).with(self.glider_distance, self.glider_cap).map(Some)
    }
}

fn distinct<T: PartialEq>(items: &[T]) -> impl Iterator<Item = &T> {
    items.iter().enumerate().filter(|&(place, item)| !items[..place].contains(item)).map(|(_, item)| item)
}
