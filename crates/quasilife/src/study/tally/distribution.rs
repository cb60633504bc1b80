//! The values that one measure took, in integers, so that merging is addition.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, StudentsT};

/// Blocks are dealt into this many groups, whose spread gives a mean's standard error.
pub(crate) const GROUPS: usize = 32;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Distribution {
    /// How often each value came.
    pub histogram: BTreeMap<u64, u64>,
    /// The count and the sum in each group.
    pub groups: [(u64, u128); GROUPS],
}

/// Where a setting's soups lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SiteChoice {
    /// At random sites, and soups that share one are not independent.
    Random,
    /// All at one site, which is part of the question. They are independent.
    Fixed,
}

/// What is reported of a measure. Whatever too few soups leave undefined is None.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Statistics {
    /// Over the settled soups.
    pub mean: Option<f64>,
    /// The mean's standard error, from the spread between groups of sites. With fewer than 32 groups it is at least sd/√n.
    pub se: Option<f64>,
    /// The standard deviation, dividing by n - 1.
    pub sd: Option<f64>,
    /// The least value.
    pub min: Option<f64>,
    /// The lower quartile, interpolated as the median is.
    pub q1: Option<f64>,
    /// Of an even count, the mean of the middle two.
    pub median: Option<f64>,
    /// The upper quartile.
    pub q3: Option<f64>,
    /// The greatest value.
    pub max: Option<f64>,
}

impl Distribution {
    /// Of values from one block.
    pub fn new(block: u64, values: impl IntoIterator<Item = u64>) -> Distribution {
        let histogram = histogram(values);
        let mut groups = [(0, 0); GROUPS];
        let sum = histogram.iter().map(|(&value, &times)| u128::from(value) * u128::from(times)).sum();
        groups[block as usize % GROUPS] = (histogram.values().sum(), sum);
        Distribution { histogram, groups }
    }

    pub fn add(&mut self, other: &Distribution) {
        add_counts(&mut self.histogram, &other.histogram);
        for (group, (count, sum)) in self.groups.iter_mut().zip(other.groups) {
            *group = (group.0 + count, group.1 + sum);
        }
    }

    pub fn count(&self) -> u64 {
        self.groups.iter().map(|&(count, _)| count).sum()
    }

    /// With every value divided by `scale`.
    pub fn statistics(&self, scale: f64, site_choice: SiteChoice) -> Statistics {
        let count = self.count() as f64;
        let mean = self.groups.iter().map(|&(_, sum)| sum).sum::<u128>() as f64 / count;
        let square = |value: f64| value * value;
        let squares: f64 =
            self.histogram.iter().map(|(&value, &times)| times as f64 * square(value as f64 - mean)).sum();
        let groups = self.filled_groups();
        let between: f64 = self.groups.iter().map(|&(count, sum)| square(sum as f64 - mean * count as f64)).sum();
        let sd = (count > 1.0).then(|| (squares / (count - 1.0)).sqrt());
        let of_groups = (groups > 1.0).then(|| (between * groups / (groups - 1.0)).sqrt() / count);
        let if_independent = sd.map(|sd| sd / count.sqrt());
        // A few groups can agree closely by chance.
        let se = match (of_groups, if_independent) {
            (Some(se), Some(least)) if self.has_few_groups() => Some(se.max(least)),
            (None, _) if site_choice == SiteChoice::Fixed => if_independent,
            _ => of_groups,
        };
        Statistics {
            mean: (count > 0.0).then(|| mean / scale),
            se: se.map(|se| se / scale),
            sd: sd.map(|sd| sd / scale),
            min: self.quartile(0).map(|value| value / scale),
            q1: self.quartile(1).map(|value| value / scale),
            median: self.quartile(2).map(|value| value / scale),
            q3: self.quartile(3).map(|value| value / scale),
            max: self.quartile(4).map(|value| value / scale),
        }
    }

    /// Half the width of the mean's 95% confidence interval, divided by `scale`.
    pub fn margin(&self, scale: f64, site_choice: SiteChoice) -> Option<f64> {
        Some(self.statistics(scale, site_choice).se? * students_t(self.degrees_of_freedom(site_choice), 0.05)?)
    }

    /// The degrees of freedom of the standard error.
    pub fn degrees_of_freedom(&self, site_choice: SiteChoice) -> f64 {
        if site_choice == SiteChoice::Fixed && self.has_few_groups() {
            self.count() as f64 - 1.0
        } else {
            self.filled_groups() - 1.0
        }
    }

    pub fn has_few_groups(&self) -> bool {
        self.filled_groups() < GROUPS as f64
    }

    /// How many groups hold values.
    pub fn filled_groups(&self) -> f64 {
        self.groups.iter().filter(|&&(count, _)| count > 0).count() as f64
    }

    fn quartile(&self, quarters: u64) -> Option<f64> {
        let place = self.count().checked_sub(1)? * quarters;
        let ranked = |rank: u64| {
            let mut passed = 0;
            let reaches = |&(_, &times): &(_, &u64)| {
                passed += times;
                passed > rank
            };
            self.histogram.iter().find(reaches).map(|(&value, _)| value as f64)
        };
        let (below, above) = (ranked(place / 4)?, ranked(place.div_ceil(4))?);
        Some(below + (above - below) * (place % 4) as f64 / 4.0)
    }
}

/// How many standard errors, to either side, are passed with a given chance.
pub(crate) fn students_t(degrees_of_freedom: f64, chance: f64) -> Option<f64> {
    Some(StudentsT::new(0.0, 1.0, degrees_of_freedom).ok()?.inverse_cdf(1.0 - chance / 2.0))
}

/// How often each value comes. Most come many times, so hashing them is quicker than sorting them.
pub(super) fn histogram(values: impl IntoIterator<Item = u64>) -> BTreeMap<u64, u64> {
    let mut counts = FxHashMap::default();
    values.into_iter().for_each(|value| *counts.entry(value).or_default() += 1);
    counts.into_iter().collect()
}

pub(crate) fn add_counts(counts: &mut BTreeMap<u64, u64>, more: &BTreeMap<u64, u64>) {
    more.iter().for_each(|(&value, times)| *counts.entry(value).or_default() += times);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_statistics_of_six_values_are_those_worked_by_hand() {
        let mut distribution = Distribution::new(0, vec![4, 1, 1]);
        distribution.add(&Distribution::new(33, vec![2, 9, 7]));
        let Statistics { mean, se, sd, min, q1, median, q3, max } = distribution.statistics(1.0, SiteChoice::Random);
        // The two groups have means of 2 and 6, and the squared deviations sum to 56.
        assert_eq!([mean, se, sd], [4.0, 2.0, 11.2f64.sqrt()].map(Some));
        assert_eq!([min, q1, median, q3, max], [1.0, 1.25, 3.0, 6.25, 9.0].map(Some));
    }

    #[test]
    fn a_few_groups_that_agree_do_not_make_the_error_small() {
        let dealt = |groups: u64| {
            let mut all = Distribution::default();
            (0..groups).for_each(|group| all.add(&Distribution::new(group, vec![0, 2])));
            all
        };
        // With n values, half 0 and half 2, sd is √(n / (n − 1)).
        for groups in [2, 31] {
            let se = dealt(groups).statistics(1.0, SiteChoice::Random).se.unwrap();
            assert!((se - (1.0 / (2.0 * groups as f64 - 1.0)).sqrt()).abs() < 1e-12, "{groups}");
        }
        assert_eq!(dealt(32).statistics(1.0, SiteChoice::Random).se, Some(0.0));
        assert_eq!(
            [SiteChoice::Random, SiteChoice::Fixed].map(|site_choice| dealt(1).statistics(1.0, site_choice).se),
            [None, Some(1.0)]
        );
    }

    #[test]
    fn what_too_few_values_leave_undefined_is_none() {
        let one = Distribution::new(0, vec![5]).statistics(1.0, SiteChoice::Random);
        assert_eq!([one.mean, one.median, one.se, one.sd], [Some(5.0), Some(5.0), None, None]);
        let none = Distribution::default().statistics(1.0, SiteChoice::Random);
        assert_eq!([none.mean, none.median, none.max], [None; 3]);
    }
}
