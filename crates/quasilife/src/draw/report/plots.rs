//! Which plots a study has, and their points.

use std::collections::BTreeSet;

use super::axis::Scale;
use super::chart::{MOST_SERIES, Plot, Reading, Series};
use super::html::figure;
use super::{Family, Report, contrast};
use crate::study::{Trait, groups, listed};
use crate::{Measure, SettingSummary};

/// When one series is this many times another, a linear scale would flatten the smaller.
const DISPARITY: f64 = 5.0;
/// About how many bins a histogram has.
const BINS: u64 = 70;

/// Plots of one kind, which differ in their settings.
pub(super) struct Topic {
    pub caption: &'static str,
    /// Each with the place of its first setting.
    pub plots: Vec<(usize, Plot)>,
}

#[derive(Clone, Copy)]
enum Subject {
    AgainstDensity(Measure),
    AgainstSize,
    Distribution,
    Tail,
    Periods,
}

const SUBJECTS: [(Subject, &str, &str); 7] = [
    (Subject::AgainstDensity(Measure::Lifetime), "lifetime-against-density", "Lifetime against density"),
    (Subject::AgainstDensity(Measure::AshDensity), "ash-density-against-density", "Ash density against density"),
    (Subject::AgainstDensity(Measure::Reach), "reach-against-density", "Reach against density"),
    (Subject::AgainstSize, "lifetime-against-size", "Lifetime against size"),
    (Subject::Distribution, "lifetime-distribution", "Distribution of lifetimes"),
    (Subject::Tail, "lifetime-tail", "Long lifetimes"),
    (Subject::Periods, "periods", "Final periods"),
];

impl Subject {
    /// What differs between the settings of one series.
    fn variable(self) -> &'static [Trait] {
        match self {
            Subject::AgainstDensity(_) => &[Trait::Density],
            Subject::AgainstSize => &[Trait::Region],
            _ => &[],
        }
    }

    fn caption(self) -> &'static str {
        match self {
            Subject::AgainstDensity(_) | Subject::AgainstSize => "Means, in bands of 95% confidence.",
            Subject::Distribution => "Up to the 99th percentile.",
            Subject::Tail => "The share of settled soups that live at least so long.",
            Subject::Periods => "The period of the whole ash.",
        }
    }
}

impl Report<'_> {
    /// Every plot that its settings allow.
    pub fn plots(&self) -> Vec<Plot> {
        self.topics().into_iter().flat_map(|topic| topic.plots).map(|(_, plot)| plot).collect()
    }

    pub(super) fn topics(&self) -> Vec<Topic> {
        let topic = |(subject, name, title): (Subject, &str, _)| {
            let sheets = self.sheets(subject);
            let plots = sheets.iter().zip(1..).map(|(families, number)| {
                let name = if sheets.len() > 1 { format!("{name}-{number}") } else { name.into() };
                (families[0].places[0], self.plot(subject, name, title, families))
            });
            Topic { caption: subject.caption(), plots: plots.collect() }
        };
        SUBJECTS.into_iter().map(topic).filter(|topic| !topic.plots.is_empty()).collect()
    }

    /// The series of each plot of a subject.
    fn sheets(&self, subject: Subject) -> Vec<Vec<Family>> {
        let (settings, mut families) = (&self.summary.settings, self.families(subject.variable()));
        let has_point = |&place: &usize| {
            self.settled(place) > 0 && (settings[place].tiles.is_some() || !matches!(subject, Subject::AgainstSize))
        };
        families.iter_mut().for_each(|family| family.places.retain(has_point));
        families.retain(|family| family.places.len() > subject.variable().len());
        let is_crowded = families.len() > MOST_SERIES;
        let ignored = [Trait::TILING, subject.variable()].concat();
        let alike = groups(families.iter().map(|family| is_crowded.then(|| settings[family.places[0]].kind(&ignored))));
        let sheets = alike.iter().flat_map(|alike| alike.chunks(MOST_SERIES));
        sheets.map(|sheet| sheet.iter().map(|&at| families[at].clone()).collect()).collect()
    }

    fn plot(&self, subject: Subject, name: String, title: &'static str, families: &[Family]) -> Plot {
        let firsts = || families.iter().map(|family| family.places[0]);
        let (axes, points): (_, Vec<_>) = match subject {
            Subject::AgainstDensity(measure) => {
                let points: Vec<_> =
                    families.iter().map(|family| self.means(family, measure, |own| own.density)).collect();
                let peaks = points.iter().map(|line| line.iter().map(|point| point.y).fold(0.0, f64::max));
                let (quantity, may_be_logarithmic) = match measure {
                    Measure::Lifetime => ("mean lifetime", true),
                    Measure::Reach => ("mean reach", true),
                    _ => ("mean ash density", false),
                };
                let scale =
                    if may_be_logarithmic && are_disparate(peaks) { Scale::Logarithmic } else { Scale::FromZero };
                ([("initial density", Scale::Linear), (quantity, scale)], points)
            }
            Subject::AgainstSize => {
                let size = |own: &SettingSummary| own.tiles.unwrap_or_default() as f64;
                let points = families.iter().map(|family| self.means(family, Measure::Lifetime, size));
                ([("tiles", Scale::Logarithmic), ("mean lifetime", Scale::Logarithmic)], points.collect())
            }
            Subject::Distribution => {
                let is_spread = are_disparate(firsts().map(|place| self.percentile_99(place) as f64));
                let scale = if is_spread { Scale::Logarithmic } else { Scale::FromZero };
                let width = firsts().map(|place| self.percentile_99(place)).max().unwrap_or(0) / BINS + 1;
                let width = |start: u64| if is_spread { start / 8 + 1 } else { width };
                let points = firsts().map(|place| self.histogram(place, width));
                ([("lifetime", scale), ("share of soups per generation", scale)], points.collect())
            }
            Subject::Tail => {
                let is_spread = are_disparate(firsts().filter_map(|place| self.summary.settings[place].lifetime.max));
                let scale = if is_spread { Scale::Logarithmic } else { Scale::FromZero };
                let points = firsts().map(|place| self.tail(place));
                ([("lifetime", scale), ("share of soups", Scale::Logarithmic)], points.collect())
            }
            Subject::Periods => {
                let shares = |place: usize| {
                    let periods = self.pools[place].tally.periods.iter();
                    periods.map(|(&period, &soups)| self.share(place, period as f64, soups, 1)).collect()
                };
                ([("period", Scale::Ordinal), ("share of soups", Scale::Logarithmic)], firsts().map(shares).collect())
            }
        };
        let (subtitle, labels) = contrast(&families.iter().map(|family| &family.traits[..]).collect::<Vec<_>>());
        let subtitle = listed(&[self.left_out(families), subtitle]);
        let series = families.iter().zip(labels).zip(self.styles(families)).zip(points);
        let series = series.map(|(((family, label), style), points)| Series {
            label,
            description: listed(&family.traits),
            style,
            points,
        });
        Plot { name, title, subtitle, axes, series: series.collect() }
    }

    /// A plot is shown away from its report, so it must say by itself that it lacks the unsettled soups.
    fn left_out(&self, families: &[Family]) -> String {
        let settings = families.iter().flat_map(|family| &family.places).map(|&place| &self.summary.settings[place]);
        let most = settings.map(|own| own.unsettled as f64 / own.soups as f64).fold(0.0, f64::max);
        if most == 0.0 { String::new() } else { format!("Omits unsettled soups (up to {}%)", figure(100.0 * most, 2)) }
    }

    /// A tiling keeps its colour from plot to plot, unless it has several series in one.
    fn styles(&self, families: &[Family]) -> Vec<usize> {
        let tiling = |family: &Family| self.summary.settings[family.places[0]].tiling;
        let usual =
            |family| ["kite-dart", "rhomb", "square"].iter().take_while(|&&name| name != tiling(family)).count();
        let usual: Vec<_> = families.iter().map(usual).collect();
        if BTreeSet::from_iter(&usual).len() == usual.len() { usual } else { (0..usual.len()).collect() }
    }

    fn means(&self, family: &Family, measure: Measure, x: impl Fn(&SettingSummary) -> f64) -> Vec<Reading> {
        let mean = |&place: &usize| {
            let setting = &self.summary.settings[place];
            let margin = self.pools[place].margin(measure);
            Some(Reading { x: x(setting), y: setting.statistics(measure).mean?, margin, soups: self.settled(place) })
        };
        let mut points: Vec<_> = family.places.iter().filter_map(mean).collect();
        points.sort_by(|a, b| a.x.total_cmp(&b.x));
        points
    }

    /// Some soups as a share of a setting's, spread over a width.
    fn share(&self, place: usize, x: f64, soups: u64, width: u64) -> Reading {
        Reading { x, y: soups as f64 / self.settled(place) as f64 / width as f64, margin: None, soups }
    }

    /// Each lifetime that occurs, with the number of soups that live at least so long.
    fn survivors(&self, place: usize) -> impl Iterator<Item = (u64, u64)> {
        let lifetimes = self.pools[place].tally.distribution(Measure::Lifetime).histogram.iter();
        lifetimes.scan(self.settled(place), |left, (&lifetime, soups)| {
            Some((lifetime, std::mem::replace(left, *left - soups)))
        })
    }

    fn percentile_99(&self, place: usize) -> u64 {
        let common = self.survivors(place).take_while(|&(_, soups)| soups > self.settled(place) / 100);
        common.last().map_or(0, |(lifetime, _)| lifetime)
    }

    /// A point in the middle of each bin, whose width may depend on its start.
    fn histogram(&self, place: usize, width: impl Fn(u64) -> u64) -> Vec<Reading> {
        let (lifetimes, last) =
            (&self.pools[place].tally.distribution(Measure::Lifetime).histogram, self.percentile_99(place));
        let starts = std::iter::successors(Some(0), |&start| Some(start + width(start)));
        let bin = |start: u64| {
            let soups = lifetimes.range(start..start + width(start)).map(|(_, soups)| soups).sum();
            self.share(place, start as f64 + (width(start) - 1) as f64 / 2.0, soups, width(start))
        };
        starts.take_while(|&start| start <= last).map(bin).collect()
    }

    /// A point is left out when it is within a twentieth of the last on both axes.
    fn tail(&self, place: usize) -> Vec<Reading> {
        let mut points: Vec<_> = self.survivors(place).collect();
        let last = points.pop();
        points.dedup_by(|next, kept| next.0 - kept.0 <= kept.0 / 20 && kept.1 - next.1 <= kept.1 / 20);
        points.into_iter().chain(last).map(|(lifetime, soups)| self.share(place, lifetime as f64, soups, 1)).collect()
    }
}

fn are_disparate(values: impl Iterator<Item = f64>) -> bool {
    let (least, most) = values.fold((f64::MAX, 0.0), |(least, most), value| (value.min(least), value.max(most)));
    least > 0.0 && most > DISPARITY * least
}
