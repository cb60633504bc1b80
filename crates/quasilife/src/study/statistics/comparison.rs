//! Whether a measure differs between two settings. The tests work on histograms, and give logarithms, since with millions
//! of soups p is far below the least float.

use std::collections::BTreeMap;
use std::f64::consts::{LN_10, PI, SQRT_2};

use serde::Serialize;
use statrs::function::erf::erfc;

use super::Pool;
use crate::study::Measure;
use crate::study::tally::{Distribution, SiteChoice, students_t};

/// A difference of means counts when it is this many standard errors. With 32 groups, chance does that once in 200 times.
const CLEAR: f64 = 3.0;
/// With fewer groups the error is itself uncertain, and it takes more of them to be as rare.
const CHANCE: f64 = 0.005;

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
    /// Two-sided and asymptotic, corrected for ties and continuity. It treats soups as independent.
    pub mann_whitney_log10_p: Option<f64>,
    /// From Kolmogorov's limiting distribution. It treats soups as independent.
    pub ks_log10_p: Option<f64>,
    /// Vargha and Delaney's P(a > b) + P(a = b) / 2.
    pub a12: Option<f64>,
    /// The mean of `a` less that of `b`.
    pub difference: Option<f64>,
    /// Its standard error, from the spread between groups of sites.
    pub difference_se: Option<f64>,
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
        let tests = rank_tests(pools.map(|pool| pool.tally.distribution(measure)));
        let difference_se = first.se.zip(second.se).map(|(a, b)| (a * a + b * b).sqrt());
        let ses = [first.se, second.se].map(|se| se.unwrap_or(0.0));
        let means = [first.mean, second.mean].map(|mean| mean.unwrap_or(0.0));
        let clear = difference_se.map(|se| se * errors_needed(measure, pools, ses));
        Comparison {
            a,
            b,
            measure,
            mann_whitney_log10_p: tests.and_then(|tests| tests.mann_whitney_log10_p),
            ks_log10_p: tests.map(|tests| tests.ks_log10_p),
            a12: tests.map(|tests| tests.a12),
            difference: first.mean.zip(second.mean).map(|(a, b)| a - b),
            difference_se,
            verdict: verdict(measure, pools, means, clear),
        }
    }

    /// The conclusion in words, given names for the two settings. It rests on the standard error, not on the rank tests,
    /// and holds whatever the unsettled soups would have come to.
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

/// How many standard errors make a difference clear, by Welch's degrees of freedom.
fn errors_needed(measure: Measure, pools: [&Pool; 2], ses: [f64; 2]) -> f64 {
    let variances = ses.map(|se| se.powi(2));
    let freedoms = pools.map(|pool| pool.tally.distribution(measure).degrees_of_freedom(pool.site_choice()));
    let doubt = |side: usize| variances[side].powi(2) / freedoms[side];
    let freedom = (variances[0] + variances[1]).powi(2) / (doubt(0) + doubt(1));
    students_t(freedom, CHANCE).map_or(CLEAR, |errors| errors.max(CLEAR))
}

/// `clear` is the least difference that counts.
fn verdict(measure: Measure, pools: [&Pool; 2], means: [f64; 2], clear: Option<f64>) -> Verdict {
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

#[derive(Clone, Copy, Debug, PartialEq)]
struct RankTests {
    a12: f64,
    /// None if all values are equal.
    mann_whitney_log10_p: Option<f64>,
    ks_log10_p: f64,
}

/// None if a sample is empty.
fn rank_tests(samples: [&Distribution; 2]) -> Option<RankTests> {
    let [m, n] = samples.map(|sample| sample.count() as f64);
    if m * n == 0.0 {
        return None;
    }
    let mut both: BTreeMap<u64, [f64; 2]> = BTreeMap::new();
    for (side, sample) in samples.iter().enumerate() {
        sample.histogram.iter().for_each(|(&value, &times)| both.entry(value).or_default()[side] = times as f64);
    }
    let (mut below, mut wins, mut ties, mut gap) = ([0.0; 2], 0.0, 0.0, 0f64);
    for &[a, b] in both.values() {
        wins += a * (below[1] + b / 2.0);
        ties += (a + b) * ((a + b) * (a + b) - 1.0);
        below = [below[0] + a, below[1] + b];
        gap = gap.max((below[0] / m - below[1] / n).abs());
    }
    let variance = m * n / 12.0 * (m + n + 1.0 - ties / ((m + n) * (m + n - 1.0)));
    let z = ((wins - m * n / 2.0).abs() - 0.5).max(0.0) / variance.sqrt();
    Some(RankTests {
        a12: wins / (m * n),
        mann_whitney_log10_p: (both.len() > 1).then(|| rounded(ln_erfc(z / SQRT_2))),
        ks_log10_p: rounded(ln_kolmogorov(gap * (m * n / (m + n)).sqrt())),
    })
}

/// A natural logarithm as a decimal one, to six places, so that no platform's last digit shows.
fn rounded(ln: f64) -> f64 {
    (ln.min(0.0) / LN_10 * 1e6).round() / 1e6 + 0.0
}

fn ln_erfc(x: f64) -> f64 {
    if x < 20.0 {
        return erfc(x).ln();
    }
    let step = 0.5 / (x * x);
    -x * x - (x * PI.sqrt()).ln() + (-step * (1.0 - 3.0 * step)).ln_1p()
}

/// ln of 2 Σ (-1)^(k-1) exp(-2 k² x²), with the first term taken out. Below 0.15 the sum is 1 to twenty places.
fn ln_kolmogorov(x: f64) -> f64 {
    if x < 0.15 {
        return 0.0;
    }
    let term = |k: i32| f64::from(k % 2 * 2 - 1) * (-2.0 * f64::from(k * k - 1) * x * x).exp();
    (2.0 * (1..50).map(term).sum::<f64>()).ln() - 2.0 * x * x
}

#[cfg(test)]
mod tests {
    use std::borrow::Cow;

    use super::*;
    use crate::Tally;

    /// `count` values from `first` up, squared modulo `modulus`, and so full of ties.
    fn sample(first: u64, count: u64, modulus: u64) -> Distribution {
        Distribution::new(0, (first..first + count).map(|value| value * value % modulus))
    }

    #[test]
    fn the_tests_agree_with_scipy_on_samples_with_ties() {
        // From mannwhitneyu(method="asymptotic"), and kstwobign at ks_2samp's statistic. The last is past the least float,
        // and is from norm.logsf and the series' first term.
        let cases = [
            (sample(0, 40, 11), sample(3, 55, 13), [0.3675000, -1.5742681, -1.6206719]),
            (sample(0, 3000, 17), sample(5, 2000, 19), [0.4841896, -1.2451756, -28.7678631]),
            (sample(0, 100000, 13), sample(0, 150000, 29), [0.2506669, -9769.6655939, -15862.9616883]),
        ];
        for (a, b, expected) in cases {
            let RankTests { a12, mann_whitney_log10_p: mann_whitney, ks_log10_p: ks } = rank_tests([&a, &b]).unwrap();
            for (found, expected) in [a12, mann_whitney.unwrap(), ks].into_iter().zip(expected) {
                assert!((found - expected).abs() < 2e-6, "{found} is not {expected}");
            }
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
        assert!((errors_needed(Measure::Reach, pools, ses) - 14.089).abs() < 1e-3);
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

    #[test]
    fn samples_of_one_value_or_none_have_no_rank_test() {
        assert_eq!(
            rank_tests([&sample(0, 9, 1), &sample(0, 5, 1)]),
            Some(RankTests { a12: 0.5, mann_whitney_log10_p: None, ks_log10_p: 0.0 })
        );
        assert_eq!(rank_tests([&sample(0, 9, 7), &sample(0, 0, 7)]), None);
    }
}
