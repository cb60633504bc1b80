//! Settings that differ only in their seeds, taken together.

use std::borrow::Cow;
use std::collections::BTreeMap;

use crate::Setting;
use crate::study::tally::SiteChoice;
use crate::study::{Measure, Statistics, Tally};

pub(crate) struct Pool<'a> {
    /// With the lowest seed.
    pub setting: Setting,
    pub seeds: Vec<u64>,
    pub tally: Cow<'a, Tally>,
}

impl Pool<'_> {
    pub fn settled(&self) -> u64 {
        self.tally.settled()
    }

    pub(crate) fn site_choice(&self) -> SiteChoice {
        if self.setting.has_fixed_site() { SiteChoice::Fixed } else { SiteChoice::Random }
    }

    pub(crate) fn statistics(&self, measure: Measure) -> Statistics {
        self.tally.distribution(measure).statistics(measure.scale(), self.site_choice())
    }

    /// Each value that occurs, in order, with its number of soups.
    pub fn histogram(&self, measure: Measure) -> Vec<(f64, u64)> {
        let histogram = self.tally.distribution(measure).histogram.iter();
        histogram.map(|(&value, &soups)| (value as f64 / measure.scale(), soups)).collect()
    }

    /// Half the width of the mean's 95% confidence interval.
    pub fn margin(&self, measure: Measure) -> Option<f64> {
        self.tally.distribution(measure).margin(measure.scale(), self.site_choice())
    }
}

/// In the order of their first settings.
pub(crate) fn pools<'a>(results: impl IntoIterator<Item = (&'a Setting, &'a Tally)>) -> Vec<Pool<'a>> {
    let (settings, tallies): (Vec<_>, Vec<_>) = results.into_iter().unzip();
    let pool = |places: Vec<usize>| {
        let mut seeds: Vec<_> = places.iter().map(|&place| settings[place].seed).collect();
        seeds.sort_unstable();
        seeds.dedup();
        let mut tally = Cow::Borrowed(tallies[places[0]]);
        places[1..].iter().for_each(|&place| tally.to_mut().add(tallies[place]));
        Pool { setting: Setting { seed: seeds[0], ..settings[places[0]].clone() }, seeds, tally }
    };
    groups(settings.iter().map(|&setting| Setting { seed: 0, ..setting.clone() }.to_string()))
        .into_iter()
        .map(pool)
        .collect()
}

/// The places at which each key stands, in order.
pub(crate) fn groups<K: Ord>(keys: impl Iterator<Item = K>) -> Vec<Vec<usize>> {
    let mut groups: BTreeMap<K, Vec<usize>> = BTreeMap::new();
    keys.enumerate().for_each(|(place, key)| groups.entry(key).or_default().push(place));
    let mut groups: Vec<_> = groups.into_values().collect();
    groups.sort_unstable();
    groups
}
