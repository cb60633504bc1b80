//! Which plots a study has, and their points.

use std::collections::BTreeSet;

use super::axis::Scale;
use super::numbers::{figure, whole};
use super::plot::{DataPoint, MOST_SERIES, Plot, Series};
use super::time_plots::Quantity;
use super::{Report, SettingGroup, contrast};
use crate::draw::Colour;
use crate::study::{SettingPart, groups, listed};
use crate::{Measure, SettingSummary, Tiling};

/// When one series is this many times another, a linear scale would flatten the smaller.
const DISPARITY: f64 = 5.0;
/// About how many bins a histogram has.
const BINS: u64 = 70;
/// The most characters in the name of a file, which leaves room for a number and an extension.
const LONGEST_NAME: usize = 200;

/// Plots of one kind, which differ in their settings.
pub(super) struct PlotGroup {
    pub caption: &'static str,
    /// Each with the place of its first setting.
    pub plots: Vec<(usize, Plot)>,
}

#[derive(Clone, Copy)]
enum PlotKind {
    AgainstDensity(Measure),
    AgainstSize,
    Distribution,
    Tail,
    Periods,
    AgainstTime(Quantity),
}

/// With the name of its files, and its title.
type NamedKind = (PlotKind, &'static str, &'static str);

const PLOT_KINDS: [NamedKind; 7] = [
    (PlotKind::AgainstDensity(Measure::Lifetime), "lifetime-against-density", "Lifetime against density"),
    (PlotKind::AgainstDensity(Measure::AshDensity), "ash-density-against-density", "Ash density against density"),
    (PlotKind::AgainstDensity(Measure::Reach), "reach-against-density", "Reach against density"),
    (PlotKind::AgainstSize, "lifetime-against-size", "Lifetime against size"),
    (PlotKind::Distribution, "lifetime-distribution", "Distribution of lifetimes"),
    (PlotKind::Tail, "lifetime-tail", "Long lifetimes"),
    (PlotKind::Periods, "periods", "Periods of whole ashes"),
];

impl PlotKind {
    /// What differs between the settings of one series.
    fn variable(self) -> &'static [SettingPart] {
        match self {
            PlotKind::AgainstDensity(_) => &[SettingPart::Density],
            PlotKind::AgainstSize => &[SettingPart::Region],
            _ => &[],
        }
    }

    fn caption(self) -> &'static str {
        match self {
            PlotKind::AgainstDensity(_) | PlotKind::AgainstSize => "Means, in bands of 95% confidence.",
            PlotKind::Distribution => "Up to the 99th percentile.",
            PlotKind::Tail => "The share of settled soups that live at least so long.",
            PlotKind::Periods => "The period of the whole ash, which is a multiple of its oscillators' periods.",
            PlotKind::AgainstTime(quantity) => quantity.caption,
        }
    }
}

impl Report<'_> {
    /// Every plot that its settings allow.
    pub fn plots(&self) -> Vec<Plot> {
        plots_of(self.plot_groups())
    }

    /// Just those of its [time series](Self::with_series).
    pub fn series_plots(&self) -> Vec<Plot> {
        plots_of(self.groups_of(self.time_kinds()))
    }

    pub(super) fn plot_groups(&self) -> Vec<PlotGroup> {
        self.groups_of(PLOT_KINDS.into_iter().chain(self.time_kinds()))
    }

    fn time_kinds(&self) -> impl Iterator<Item = NamedKind> {
        let quantities = Quantity::ALL.into_iter().filter(|_| !self.series.is_empty());
        quantities.map(|quantity| (PlotKind::AgainstTime(quantity), quantity.name, quantity.title))
    }

    fn groups_of(&self, kinds: impl Iterator<Item = NamedKind>) -> Vec<PlotGroup> {
        let plot_group = |(kind, name, title): NamedKind| {
            let (series_by_plot, mut plots, mut names) = (self.series_by_plot(kind), Vec::new(), BTreeSet::new());
            for (setting_groups, number) in series_by_plot.iter().zip(1..) {
                let mut plot = self.plot(kind, name, title, setting_groups);
                if series_by_plot.len() > 1 {
                    plot.name = file_name(name, &common_parts(setting_groups));
                }
                // A long name is cut short, and some file systems ignore case.
                if !names.insert(plot.name.to_lowercase()) {
                    plot.name += &format!("_{number}");
                }
                plots.push((setting_groups[0].places[0], plot));
            }
            PlotGroup { caption: kind.caption(), plots }
        };
        kinds.map(plot_group).filter(|plot_group| !plot_group.plots.is_empty()).collect()
    }

    /// The series of each plot of a kind.
    fn series_by_plot(&self, kind: PlotKind) -> Vec<Vec<SettingGroup>> {
        let (settings, mut setting_groups) = (&self.summary.settings, self.setting_groups(kind.variable()));
        let has_point = |&place: &usize| {
            self.settled(place) > 0 && (settings[place].tiles.is_some() || !matches!(kind, PlotKind::AgainstSize))
        };
        setting_groups.iter_mut().for_each(|group| group.places.retain(has_point));
        setting_groups.retain(|group| group.places.len() > kind.variable().len());
        let is_crowded = setting_groups.len() > MOST_SERIES;
        let ignored = [SettingPart::TILING, kind.variable()].concat();
        let alike = groups(
            setting_groups.iter().map(|group| is_crowded.then(|| settings[group.places[0]].parts_without(&ignored))),
        );
        let series_by_plot = alike.iter().flat_map(|alike| alike.chunks(MOST_SERIES));
        series_by_plot.map(|plot_series| plot_series.iter().map(|&at| setting_groups[at].clone()).collect()).collect()
    }

    fn plot(&self, kind: PlotKind, name: &str, title: &'static str, setting_groups: &[SettingGroup]) -> Plot {
        let firsts = || setting_groups.iter().map(|group| group.places[0]);
        let (axes, points): (_, Vec<_>) = match kind {
            PlotKind::AgainstDensity(measure) => {
                let points: Vec<_> =
                    setting_groups.iter().map(|group| self.means(group, measure, |own| own.density)).collect();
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
            PlotKind::AgainstSize => {
                let size = |own: &SettingSummary| own.tiles.unwrap_or_default() as f64;
                let points = setting_groups.iter().map(|group| self.means(group, Measure::Lifetime, size));
                ([("tiles", Scale::Logarithmic), ("mean lifetime", Scale::Logarithmic)], points.collect())
            }
            PlotKind::Distribution => {
                let is_spread = are_disparate(firsts().map(|place| self.percentile_99(place) as f64));
                let scale = if is_spread { Scale::Logarithmic } else { Scale::FromZero };
                let width = firsts().map(|place| self.percentile_99(place)).max().unwrap_or(0) / BINS + 1;
                let width = |start: u64| if is_spread { start / 8 + 1 } else { width };
                let points = firsts().map(|place| self.histogram(place, width));
                ([("lifetime", scale), ("share of soups per generation", scale)], points.collect())
            }
            PlotKind::Tail => {
                let is_spread = are_disparate(firsts().filter_map(|place| self.summary.settings[place].lifetime.max));
                let scale = if is_spread { Scale::Logarithmic } else { Scale::FromZero };
                let points = firsts().map(|place| self.tail(place));
                ([("lifetime", scale), ("share of soups", Scale::Logarithmic)], points.collect())
            }
            PlotKind::Periods => {
                let shares = |place: usize| {
                    let periods = self.pools[place].tally.periods.iter();
                    periods.map(|(&period, &soups)| self.share(place, period as f64, soups, 1)).collect()
                };
                ([("period", Scale::Ordinal), ("share of soups", Scale::Logarithmic)], firsts().map(shares).collect())
            }
            PlotKind::AgainstTime(quantity) => {
                let is_spread = are_disparate(firsts().map(|place| self.series[place].rows as f64));
                let scale = if is_spread { Scale::Logarithmic } else { Scale::FromZero };
                let points = firsts().map(|place| quantity.points(&self.series[place], place));
                ([("generation", scale), quantity.axis], points.collect())
            }
        };
        let (shared, labels) = contrast(&setting_groups.iter().map(|group| &group.parts[..]).collect::<Vec<_>>());
        let series = setting_groups.iter().zip(labels).zip(self.styles(setting_groups)).zip(points);
        let series = series.map(|(((group, label), (colour, mark)), points)| Series {
            label,
            description: listed(&group.parts),
            colour,
            mark,
            points,
        });
        let cells = |&place: &usize| (place, self.summary.settings[place].cells());
        Plot {
            name: name.into(),
            title,
            subtitle: listed(&[self.left_out(setting_groups), shared]),
            axes,
            series: series.collect(),
            settings: setting_groups.iter().flat_map(|group| &group.places).map(cells).collect(),
        }
    }

    /// A plot is shown away from its report, so it must say by itself that it lacks the unsettled soups.
    fn left_out(&self, setting_groups: &[SettingGroup]) -> String {
        let settings =
            setting_groups.iter().flat_map(|group| &group.places).map(|&place| &self.summary.settings[place]);
        let count: u64 = settings.clone().map(|own| own.unsettled).sum();
        let most = figure(settings.map(|own| 100.0 * own.unsettled as f64 / own.soups as f64).fold(0.0, f64::max), 2);
        if count == 0 {
            String::new()
        } else {
            format!("Omits unsettled soups (up to {most}%; {} in all)", whole(count))
        }
    }

    /// A tiling always has its own colour, and its own mark unless an earlier series has that.
    fn styles(&self, setting_groups: &[SettingGroup]) -> Vec<(Colour, usize)> {
        let mut free: Vec<_> = (0..MOST_SERIES).collect();
        let style = |group: &SettingGroup| {
            let (colour, usual) = usual_style(&self.pools[group.places[0]].setting.tiling);
            (colour, free.remove(free.iter().position(|&mark| mark == usual).unwrap_or(0)))
        };
        setting_groups.iter().map(style).collect()
    }

    fn means(&self, group: &SettingGroup, measure: Measure, x: impl Fn(&SettingSummary) -> f64) -> Vec<DataPoint> {
        let mean = |&place: &usize| {
            let setting = &self.summary.settings[place];
            let margin = self.pools[place].margin(measure);
            let y = setting.statistics(measure).mean?;
            Some(DataPoint { x: x(setting), y, margin, soups: self.settled(place), setting: place })
        };
        let mut points: Vec<_> = group.places.iter().filter_map(mean).collect();
        points.sort_by(|a, b| a.x.total_cmp(&b.x));
        points
    }

    /// Some soups as a share of a setting's, spread over a width.
    fn share(&self, place: usize, x: f64, soups: u64, width: u64) -> DataPoint {
        DataPoint {
            x,
            y: soups as f64 / self.settled(place) as f64 / width as f64,
            margin: None,
            soups,
            setting: place,
        }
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
    fn histogram(&self, place: usize, width: impl Fn(u64) -> u64) -> Vec<DataPoint> {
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
    fn tail(&self, place: usize) -> Vec<DataPoint> {
        let mut points: Vec<_> = self.survivors(place).collect();
        let last = points.pop();
        points.dedup_by(|next, kept| next.0 - kept.0 <= kept.0 / 20 && kept.1 - next.1 <= kept.1 / 20);
        points.into_iter().chain(last).map(|(lifetime, soups)| self.share(place, lifetime as f64, soups, 1)).collect()
    }
}

fn plots_of(plot_groups: Vec<PlotGroup>) -> Vec<Plot> {
    plot_groups.into_iter().flat_map(|plot_group| plot_group.plots).map(|(_, plot)| plot).collect()
}

fn are_disparate(values: impl Iterator<Item = f64>) -> bool {
    let (least, most) = values.fold((f64::MAX, 0.0), |(least, most), value| (value.min(least), value.max(most)));
    least > 0.0 && most > DISPARITY * least
}

/// A tiling's colour and mark.
pub(super) fn usual_style(tiling: &Tiling) -> (Colour, usize) {
    (Colour::hex(tiling.kind().plot_colour), tiling.kind().plot_mark)
}

/// The tilings of some settings, joined by `+`, and then the other parts that they all share.
fn common_parts(setting_groups: &[SettingGroup]) -> Vec<String> {
    let mut parts = setting_groups[0].parts.clone();
    for (at, part) in parts.iter_mut().enumerate() {
        if setting_groups.iter().any(|group| group.parts[at] != *part) {
            part.clear();
        }
    }
    let tilings = groups(setting_groups.iter().map(|group| &group.parts[0]));
    parts[0] = tilings.iter().map(|alike| &*setting_groups[alike[0]].parts[0]).collect::<Vec<_>>().join("+");
    parts
}

/// A name followed by some parts of a setting, in characters that suit any file system.
fn file_name(name: &str, parts: &[String]) -> String {
    let mut words = vec![name.to_owned()];
    for part in parts.iter().filter(|part| !part.is_empty()) {
        let hyphenated = part.replace("/S", "S").replace("/C", "C").replace([' ', '/', ','], "-");
        words.push(hyphenated.replace(|letter: char| !letter.is_ascii_alphanumeric() && !"-+.".contains(letter), ""));
    }
    format!("{:.LONGEST_NAME$}", words.join("_"))
}
