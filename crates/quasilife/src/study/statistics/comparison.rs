//! Whether a measure differs between two settings.
//!
//! Soups at one site are not independent, so the test is on the means, with errors from the spread between groups of sites. A rank
//! test would count every soup as fresh evidence, and find differences between two samples of one tiling.

use std::collections::BTreeMap;

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};

use super::Pool;
use crate::study::Measure;
use crate::study::tally::{Distribution, SiteChoice, students_t};

/// A difference of means counts when it is this many standard errors. With 32 groups, chance does that once in 200 times.
const CLEAR: f64 = 3.0;
/// With fewer groups the error is itself uncertain, and it takes more of them to be as rare.
const CHANCE: f64 = 0.005;

/// A smaller p is given as this one, since floats end soon after.
const LEAST_P: f64 = 1e-300;

/// Fewer settled soups than this can all agree by chance, and so have no error at all.
const LEAST_SOUPS: u64 = 32;

/// One measure in two settings. Whatever too few soups leave undefined is None.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// An index into the settings.
    pub a: usize,
    /// A later index into the settings.
    pub b: usize,
    /// What is compared.
    pub measure: Measure,
    /// Vargha and Delaney's P(a > b) + P(a = b) / 2.
    pub a12: Option<f64>,
    /// The mean of `a` less that of `b`.
    pub difference: Option<f64>,
    /// Its standard error, from the spread between groups of sites.
    pub difference_se: Option<f64>,
    /// The logarithm of the chance of so great a difference, either way, between two samples of one tiling: Welch's test on the
    /// groups of sites. It is at least -300. None unless the conclusion is a difference, or no clear difference.
    pub log10_p: Option<f64>,
    /// What can be said of the means. Users of the library get it in words, from [`conclusion`](Self::conclusion).
    verdict: Verdict,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Verdict {
    GreaterOnA,
    GreaterOnB,
    NoClearDifference,
    TooFewSites,
    TooFewSoups,
    /// The soups that did not settle could change the answer.
    Unsettled,
}

impl Comparison {
    pub(crate) fn new([a, b]: [usize; 2], measure: Measure, pools: [&Pool; 2]) -> Comparison {
        let [first, second] = pools.map(|pool| pool.statistics(measure));
        let difference = first.mean.zip(second.mean).map(|(a, b)| a - b);
        let difference_se = first.se.zip(second.se).map(|(a, b)| (a * a + b * b).sqrt());
        let freedom = degrees_of_freedom(measure, pools, [first.se, second.se].map(|se| se.unwrap_or(0.0)));
        let clear = difference_se.map(|se| se * errors_needed(freedom));
        let verdict = verdict(measure, pools, [first.mean, second.mean].map(|mean| mean.unwrap_or(0.0)), clear);
        let is_tested = matches!(verdict, Verdict::GreaterOnA | Verdict::GreaterOnB | Verdict::NoClearDifference);
        Comparison {
            a,
            b,
            measure,
            a12: a12(pools.map(|pool| pool.tally.distribution(measure))),
            difference,
            difference_se,
            log10_p: difference
                .zip(difference_se)
                .filter(|_| is_tested)
                .and_then(|(gap, se)| log10_p(gap / se, freedom)),
            verdict,
        }
    }

    pub(crate) fn is_greater_on_a(&self) -> bool {
        self.verdict == Verdict::GreaterOnA
    }

    /// The conclusion in words, given names for the two settings. It holds whatever the unsettled soups would
    /// have come to.
    pub fn conclusion(&self, a: &str, b: &str) -> String {
        match self.verdict {
            Verdict::GreaterOnA => format!("greater on {a}"),
            Verdict::GreaterOnB => format!("greater on {b}"),
            Verdict::NoClearDifference => "no clear difference".into(),
            Verdict::TooFewSites => "too few sites to tell".into(),
            Verdict::TooFewSoups => "too few soups to tell".into(),
            Verdict::Unsettled => "unsettled soups leave it open".into(),
        }
    }
}

/// Welch's, for the difference of two means with these errors.
fn degrees_of_freedom(measure: Measure, pools: [&Pool; 2], ses: [f64; 2]) -> f64 {
    let variances = ses.map(|se| se.powi(2));
    let freedoms = pools.map(|pool| pool.tally.distribution(measure).degrees_of_freedom(pool.site_choice()));
    let doubt = |side: usize| variances[side].powi(2) / freedoms[side];
    (variances[0] + variances[1]).powi(2) / (doubt(0) + doubt(1))
}

/// How many standard errors make a difference clear.
fn errors_needed(degrees_of_freedom: f64) -> f64 {
    students_t(degrees_of_freedom, CHANCE).map_or(CLEAR, |errors| errors.max(CLEAR))
}

/// For a difference of so many standard errors. It has six places, so that no platform's last digit shows. None if neither
/// sample varies, which leaves no degrees of freedom.
fn log10_p(errors: f64, degrees_of_freedom: f64) -> Option<f64> {
    let p = 2.0 * StudentsT::new(0.0, 1.0, degrees_of_freedom).ok()?.sf(errors.abs());
    Some((p.clamp(LEAST_P, 1.0).log10() * 1e6).round() / 1e6 + 0.0)
}

/// `clear` is the least difference that counts.
fn verdict(measure: Measure, pools: [&Pool; 2], means: [f64; 2], clear: Option<f64>) -> Verdict {
    if pools.iter().any(|pool| pool.setting.samples_one_part_of_mesh()) {
        return Verdict::TooFewSites;
    }
    let has_enough = pools.iter().all(|pool| pool.settled() >= LEAST_SOUPS);
    let clear = match clear {
        Some(clear) if has_enough => clear,
        _ if pools.iter().any(|pool| pool.tally.unsettled > 0) => return Verdict::Unsettled,
        None if pools.iter().any(|pool| pool.site_choice() == SiteChoice::Random) => return Verdict::TooFewSites,
        _ => return Verdict::TooFewSoups,
    };
    let [(least_a, most_a), (least_b, most_b)] = [0, 1].map(|side| possible_means(measure, pools[side], means[side]));
    let (least, most) = (least_a - most_b, most_a - least_b);
    if least > clear {
        Verdict::GreaterOnA
    } else if most < -clear {
        Verdict::GreaterOnB
    } else if least >= -clear && most <= clear {
        Verdict::NoClearDifference
    } else {
        Verdict::Unsettled
    }
}

/// The least and the most that the mean could be, if the unsettled soups were counted too. A soup can pass a limit and still
/// have a small measure, and only ash density has a ceiling.
fn possible_means(measure: Measure, pool: &Pool, mean: f64) -> (f64, f64) {
    if pool.tally.unsettled == 0 {
        return (mean, mean);
    }
    let unsettled = pool.tally.unsettled as f64 / pool.tally.soups as f64;
    let ceiling = if measure == Measure::AshDensity { 1.0 } else { f64::INFINITY };
    let least = mean * (1.0 - unsettled);
    (least, least + ceiling * unsettled)
}

/// None if a sample is empty.
fn a12(samples: [&Distribution; 2]) -> Option<f64> {
    let mut both: BTreeMap<u64, [f64; 2]> = BTreeMap::new();
    for (side, sample) in samples.iter().enumerate() {
        sample.histogram.iter().for_each(|(&value, &times)| both.entry(value).or_default()[side] = times as f64);
    }
    let (mut lower_in_b, mut wins) = (0.0, 0.0);
    for &[a, b] in both.values() {
        wins += a * (lower_in_b + b / 2.0);
        lower_in_b += b;
    }
    let pairs = samples[0].count() as f64 * samples[1].count() as f64;
    (pairs > 0.0).then(|| wins / pairs)
}

#[cfg(test)]
mod tests {
    use std::borrow::Cow;

    use super::*;
    use crate::Tally;
    use crate::study::novelty::tests::run;
    use crate::study::pools;

    /// `count` values from `first` up, squared modulo `modulus`, and so full of ties.
    fn sample(first: u64, count: u64, modulus: u64) -> Distribution {
        Distribution::new(0, (first..first + count).map(|value| value * value % modulus))
    }

    #[test]
    fn a12_agrees_with_scipy_on_samples_with_ties() {
        // From the statistic of mannwhitneyu.
        for (a, b, expected) in [
            (sample(0, 40, 11), sample(3, 55, 13), 0.3675000),
            (sample(0, 3000, 17), sample(5, 2000, 19), 0.4841896),
            (sample(0, 9, 1), sample(0, 5, 1), 0.5),
        ] {
            assert!((a12([&a, &b]).unwrap() - expected).abs() < 2e-6, "{expected}");
        }
        assert_eq!(a12([&sample(0, 9, 7), &sample(0, 0, 7)]), None);
    }

    #[test]
    fn two_samples_of_one_tiling_raise_false_alarms_no_more_often_than_p_says() {
        // Soups of 8 tiles depend much on their site. 8,192 of them lie at 32 sites, and 1,024 at four.
        for (soups, pairs) in [(8192, 40), (1024, 200)] {
            let mut logarithms = Vec::new();
            for pair in 0..pairs {
                let records = [0, 1].map(|side| run(&format!("s1_rhomb_8_0.35_{}", 2 * pair + side), soups));
                let pool = |side: usize| pools([(records[side].setting(), records[side].tally())]).remove(0);
                let compared = Measure::ALL.map(|measure| Comparison::new([0, 1], measure, [&pool(0), &pool(1)]));
                logarithms.extend(compared.map(|comparison| comparison.log10_p.unwrap()));
            }
            let share_below =
                |p: f64| logarithms.iter().filter(|&&own| own < p.log10()).count() as f64 / logarithms.len() as f64;
            let shares = [0.5, 0.05, 0.001].map(share_below);
            assert!((0.35..0.62).contains(&shares[0]) && shares[1] < 0.09 && shares[2] < 0.007, "{soups}: {shares:?}");
        }
    }

    /// One settled soup in each of some groups, with every measure `least` and `least` + 2 in turn, and some unsettled.
    fn pool(groups: u64, least: u64, unsettled: u64) -> Pool<'static> {
        let mut tally = Tally { soups: groups + unsettled, unsettled, ..Tally::default() };
        for group in 0..groups {
            let soup = Distribution::new(group, vec![least + group % 2 * 2]);
            tally.distributions.iter_mut().for_each(|all| all.add(&soup));
        }
        Pool { setting: "s1_rhomb_9_0.5_1".parse().unwrap(), seeds: vec![1], tally: Cow::Owned(tally) }
    }

    fn conclusion(measure: Measure, a: Pool, b: Pool) -> String {
        Comparison::new([0, 1], measure, [&a, &b]).conclusion("a", "b")
    }

    #[test]
    fn few_groups_need_more_standard_errors_for_a_conclusion() {
        // Seven standard errors with two degrees of freedom, for which tables give 14.089; and four with 62.
        let pools = [&pool(2, 0, 0), &pool(2, 10, 0)];
        let ses = pools.map(|pool| pool.statistics(Measure::Reach).se.unwrap());
        assert!((errors_needed(degrees_of_freedom(Measure::Reach, pools, ses)) - 14.089).abs() < 1e-3);
        assert_eq!(conclusion(Measure::Reach, pool(2, 0, 0), pool(2, 10, 0)), "too few soups to tell");
        let repeated = |mut pool: Pool<'static>| {
            let once = pool.tally.clone().into_owned();
            (1..16).for_each(|_| pool.tally.to_mut().add(&once));
            pool
        };
        assert_eq!(
            conclusion(Measure::Reach, repeated(pool(2, 0, 0)), repeated(pool(2, 10, 0))),
            "no clear difference"
        );
        assert_eq!(conclusion(Measure::Reach, pool(32, 0, 0), pool(32, 1, 0)), "greater on b");
    }

    #[test]
    fn no_conclusion_is_drawn_that_unsettled_soups_could_overturn() {
        const OPEN: &str = "unsettled soups leave it open";
        for (measure, [(a, a_unsettled), (b, b_unsettled)], expected) in [
            (Measure::Lifetime, [(100, 1), (50, 0)], "greater on a"),
            (Measure::Lifetime, [(100, 0), (50, 1)], OPEN),
            (Measure::Reach, [(100, 40), (50, 0)], OPEN),
            (Measure::AshPopulation, [(50, 1), (50, 0)], OPEN),
            // One soup in 33 can add at most 0.03 to the mean density.
            (Measure::AshDensity, [(10_000, 1), (20_000, 0)], "greater on b"),
            (Measure::AshDensity, [(10_000, 1), (12_000, 0)], OPEN),
        ] {
            assert_eq!(
                conclusion(measure, pool(32, a, a_unsettled), pool(32, b, b_unsettled)),
                expected,
                "{measure} {a} {b}"
            );
        }
        assert_eq!(conclusion(Measure::Lifetime, pool(32, 9, 0), pool(0, 0, 500)), OPEN);
    }
}
