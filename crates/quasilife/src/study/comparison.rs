//! Whether a measure differs between two settings. The tests work on histograms, and give logarithms, since with millions
//! of soups p is far below the least float.

use std::collections::BTreeMap;
use std::f64::consts::{LN_10, PI, SQRT_2};

use serde::Serialize;
use statrs::function::erf::erfc;

use super::Measure;
use super::distribution::{Distribution, students_t};

/// A difference of means counts when it is this many standard errors. With 32 groups, chance does that once in 200 times.
const CLEAR: f64 = 3.0;
/// With fewer groups the error is itself uncertain, and it takes more of them to be as rare.
const CHANCE: f64 = 0.005;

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
    /// How many standard errors make a difference clear.
    #[serde(skip)]
    clear: f64,
}

impl Comparison {
    pub(super) fn new([a, b]: [usize; 2], measure: Measure, samples: [&Distribution; 2]) -> Comparison {
        let [first, second] = samples.map(|sample| sample.statistics(measure.scale()));
        let tests = rank_tests(samples);
        // Welch's degrees of freedom.
        let variances = [first.se, second.se].map(|se| se.unwrap_or(0.0).powi(2));
        let doubt = |side: usize| variances[side].powi(2) / (samples[side].filled_groups() - 1.0);
        let freedom = (variances[0] + variances[1]).powi(2) / (doubt(0) + doubt(1));
        Comparison {
            clear: students_t(freedom, CHANCE).map_or(CLEAR, |errors| errors.max(CLEAR)),
            a,
            b,
            measure,
            mann_whitney_log10_p: tests.and_then(|(_, mann_whitney, _)| mann_whitney),
            ks_log10_p: tests.map(|(_, _, ks)| ks),
            a12: tests.map(|(a12, _, _)| a12),
            difference: first.mean.zip(second.mean).map(|(a, b)| a - b),
            difference_se: first.se.zip(second.se).map(|(a, b)| (a * a + b * b).sqrt()),
        }
    }

    /// The conclusion in words, given names for the two settings. It rests on the standard error, not on the rank tests.
    pub fn conclusion(&self, a: &str, b: &str) -> String {
        match self.difference.zip(self.difference_se) {
            None => "too few sites to tell".into(),
            Some((difference, se)) if difference.abs() <= self.clear * se => "no clear difference".into(),
            Some((difference, _)) => format!("greater on {}", if difference > 0.0 { a } else { b }),
        }
    }
}

/// A12, and the logarithms of p for Mann-Whitney, unless all values are equal, and for Kolmogorov-Smirnov.
fn rank_tests(samples: [&Distribution; 2]) -> Option<(f64, Option<f64>, f64)> {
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
    let mann_whitney = (both.len() > 1).then(|| rounded(ln_erfc(z / SQRT_2)));
    Some((wins / (m * n), mann_whitney, rounded(ln_kolmogorov(gap * (m * n / (m + n)).sqrt()))))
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
    use super::*;

    /// `count` values from `first` up, squared modulo `modulus`, and so full of ties.
    fn sample(first: u64, count: u64, modulus: u64) -> Distribution {
        Distribution::new(0, (first..first + count).map(|value| value * value % modulus).collect())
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
            let (a12, mann_whitney, ks) = rank_tests([&a, &b]).unwrap();
            for (found, expected) in [a12, mann_whitney.unwrap(), ks].into_iter().zip(expected) {
                assert!((found - expected).abs() < 2e-6, "{found} is not {expected}");
            }
        }
    }

    #[test]
    fn few_groups_need_more_standard_errors_for_a_conclusion() {
        let dealt = |groups: u64, least: u64| {
            let mut all = Distribution::default();
            (0..groups).for_each(|group| all.add(&Distribution::new(group, vec![least + group % 2 * 2])));
            all
        };
        let compared = |groups, by| Comparison::new([0, 1], Measure::Reach, [&dealt(groups, 0), &dealt(groups, by)]);
        // Seven standard errors with two degrees of freedom, for which tables give 14.089; and four with 62.
        assert!((compared(2, 10).clear - 14.089).abs() < 1e-3);
        assert_eq!(compared(2, 10).conclusion("a", "b"), "no clear difference");
        assert_eq!(compared(32, 1).conclusion("a", "b"), "greater on b");
    }

    #[test]
    fn samples_of_one_value_or_none_have_no_rank_test() {
        assert_eq!(rank_tests([&sample(0, 9, 1), &sample(0, 5, 1)]), Some((0.5, None, 0.0)));
        assert_eq!(rank_tests([&sample(0, 9, 7), &sample(0, 0, 7)]), None);
    }
}
