//! Judging how a population grows.

use super::FateKind;
use crate::settle::Limit;

/// A soup whose population is large by this generation has exploded.
pub(crate) const EXPLOSIVE_IF_LARGE_BY: u64 = 64;
/// So has one whose population is large by this one, unless it grows steadily.
pub(super) const EXPLOSIVE_UNLESS_STEADY_BY: u64 = 256;
/// Doubling the time doubles a population that grows in step with it, and quadruples one that fills the plane.
const EXPLOSIVE_FACTOR: u64 = 3;
/// Steady growth gains the same in each quarter of the time, to within this share.
const STEADINESS: f64 = 0.2;
/// Growth speeds up if each quarter of the time gains so many times what the one before did. Filling the plane gives 1.4.
const SPEEDING_UP: f64 = 1.15;

/// How soon growth is judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum GrowthTest {
    /// For soups, most of whose time goes on explosions. A very fast puffer passes for one.
    ForSoups,
    /// For a single pattern.
    ForPattern,
}

pub(super) struct Growth {
    /// For each generation, the greatest population up to it.
    peaks: Vec<u64>,
    /// Until the population has passed this, nothing is said.
    large: u64,
    growth_test: GrowthTest,
    /// The first generation at which it looked explosive.
    burst_at: Option<usize>,
}

impl Growth {
    pub fn new(large: u64, growth_test: GrowthTest) -> Growth {
        Growth { peaks: Vec::new(), large, growth_test, burst_at: None }
    }

    /// Takes in the population of each generation in turn, and gives the fate once that is plain.
    pub fn watch(&mut self, population: u64) -> Option<FateKind> {
        let generation = self.peaks.len();
        let peak = self.peaks.last().map_or(population, |&peak| peak.max(population));
        self.peaks.push(peak);
        if peak <= self.large {
            return None;
        }
        let is_soup = self.growth_test == GrowthTest::ForSoups;
        let is_soup_by = |age: u64| is_soup && generation as u64 <= age;
        if is_soup_by(EXPLOSIVE_IF_LARGE_BY) || self.explodes() {
            Some(FateKind::Explosive)
        } else if self.is_steady() {
            // Chaos looks steady now and then, so it must keep that up, and is given few chances.
            (peak >= 2 * self.large && generation.is_power_of_two()).then_some(FateKind::Linear)
        } else {
            is_soup_by(EXPLOSIVE_UNLESS_STEADY_BY).then_some(FateKind::Explosive)
        }
    }

    /// The fate of a pattern that has been stopped by a limit. One that has spread too far need not be large.
    pub fn at_limit(&self, limit: Limit) -> FateKind {
        let Some(&peak) = self.peaks.last() else { return FateKind::Undecided };
        if peak <= self.large && (limit == Limit::Generations || peak < EXPLOSIVE_FACTOR * self.peaks[0]) {
            FateKind::Undecided
        } else if self.is_steady() {
            FateKind::Linear
        } else if self.speeds_up() {
            FateKind::Explosive
        } else {
            FateKind::Undecided
        }
    }

    /// Linear growth that starts late also trebles, so the test for a pattern waits to see it speed up for as long again.
    fn explodes(&mut self) -> bool {
        let generation = self.peaks.len() - 1;
        if self.peaks[generation] < EXPLOSIVE_FACTOR * self.peaks[generation / 2] {
            return false;
        }
        self.growth_test == GrowthTest::ForSoups
            || (generation >= 2 * *self.burst_at.get_or_insert(generation) && self.speeds_up())
    }

    fn speeds_up(&self) -> bool {
        let [second, third, fourth] = self.gains();
        second > 0.0 && third > SPEEDING_UP * second && fourth > SPEEDING_UP * third
    }

    fn is_steady(&self) -> bool {
        let gains = self.gains();
        let mean = gains.iter().sum::<f64>() / 3.0;
        gains.iter().all(|gain| (gain - mean).abs() < STEADINESS * mean)
    }

    /// What the peak gained in each quarter of the time but the first, which holds the start.
    fn gains(&self) -> [f64; 3] {
        let peak = |quarter: usize| self.peaks[(self.peaks.len() - 1) * quarter / 4] as f64;
        [1, 2, 3].map(|quarter| peak(quarter + 1) - peak(quarter))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fate(population: impl Fn(u64) -> u64) -> FateKind {
        let mut growth = Growth::new(1000, GrowthTest::ForPattern);
        (0..100_000)
            .find_map(|time| growth.watch(population(time)))
            .unwrap_or_else(|| growth.at_limit(Limit::Generations))
    }

    #[test]
    fn growth_is_judged_by_its_power_of_time_and_not_by_its_pace() {
        assert_eq!(fate(|time| 36 + time / 6 + time % 30), FateKind::Linear);
        assert_eq!(fate(|time| 50 * time), FateKind::Linear);
        assert_eq!(fate(|time| 10 + 2 * time.saturating_sub(1000)), FateKind::Linear);
        assert_eq!(fate(|time| 10 + 90 * time.saturating_sub(9000)), FateKind::Linear);
        assert_eq!(fate(|time| time * time), FateKind::Explosive);
        assert_eq!(fate(|time| time * time / 100_000), FateKind::Explosive);
        assert_eq!(fate(|time| (100 + time / 10).pow(2) / 100), FateKind::Explosive);
        assert_eq!(fate(|time| 20 * time.isqrt()), FateKind::Undecided);
        assert_eq!(fate(|time| (3 * time).min(1200) + time % 7), FateKind::Undecided);
    }
}
