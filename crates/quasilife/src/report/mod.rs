//! Plots and web pages: the results of a study or a scan, and the catalogue. Pages are written with maud, which escapes every text.

mod ash_types;
mod axis;
mod card;
mod catalogue;
mod chart;
mod collisions;
mod comparisons;
mod deck;
mod densities;
mod finds;
mod flight;
mod gliders;
mod html;
mod key;
mod map_chart;
mod numbers;
mod objects;
mod page;
mod plot;
mod plot_kind;
mod plot_options;
mod plots;
#[cfg(feature = "print")]
mod print;
#[cfg(feature = "threads")]
mod scan;
mod terms;
#[cfg(test)]
mod tests;
mod time_plots;

use std::io::Write;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

pub use catalogue::write_catalogue_page;
pub use plot::Plot;
pub use plot_kind::PlotKind;
pub use plot_options::{PlotFormat, PlotOptions, PlotSize};

use crate::count::with_noun;
use crate::study::{Pool, SettingPart, groups, late_shares, listed, mean_series, pools};
use crate::{
    Catalogue, Interrupt, LateMean, Measure, NeighbourhoodTypes, Record, ReplayProgress, Result, RunOptions, Setting,
    SettingSummary, Summary, TimeSeries,
};

/// The JavaScript module that says which entries of the catalogue a phrase means. The catalogue's page and the viewer both use it.
pub const FINDER_SCRIPT: &str = include_str!("query.js");

/// The results of a study, ready to be drawn. Settings that differ only in their seeds are pooled.
///
/// ```
/// use quasilife::{Report, RunOptions, Study, Sweep};
/// let (settings, options) = (Sweep::default().settings()?, RunOptions::default());
/// let findings = Study::new(&settings, 0..20).run(&options, |_| Ok(()))?;
/// let (report, mut page) = (Report::new(&findings.records), Vec::new());
/// report.write_page("Twenty soups", &options, &mut page)?;
/// assert_eq!(report.plots()[0].name(), "lifetime-distribution");
/// # Ok::<(), quasilife::Error>(())
/// ```
pub struct Report<'a> {
    records: &'a [Record],
    /// One for each of the summary's settings.
    pools: Vec<Pool<'a>>,
    summary: Summary,
    /// If they were asked for, there is one of these for each too.
    series: Vec<TimeSeries>,
    /// The interrupt that the series were made under. It stops their writing too, which can take far longer.
    interrupt: Interrupt,
    catalogue: &'a Catalogue,
    /// When soups must have stopped being run again.
    deadline: Option<Instant>,
    /// None for the usual ones.
    plot_kinds: Option<Vec<PlotKind>>,
}

impl<'a> Report<'a> {
    /// Of some records, in their order.
    pub fn new(records: &'a [Record]) -> Report<'a> {
        let pools = pools(records.iter().map(|record| (record.setting(), record.tally())));
        Report {
            records,
            summary: Summary::of_pools(&pools),
            pools,
            series: Vec::new(),
            interrupt: Interrupt::default(),
            catalogue: Catalogue::shipped(),
            deadline: None,
            plot_kinds: None,
        }
    }

    /// With another catalogue than the shipped one to name its objects, and to say which are new.
    pub fn with_catalogue(self, catalogue: &'a Catalogue) -> Report<'a> {
        Report { catalogue, ..self }
    }

    /// From now on, its series and its types are made of only so many soups as can be run again within a time, if one is given.
    /// The settings share that time, and the summary's notes name those for which it ran out.
    pub fn with_time_limit(self, limit: Option<Duration>) -> Report<'a> {
        Report { deadline: limit.and_then(|limit| Instant::now().checked_add(limit)), ..self }
    }

    /// Does some work that runs the soups of one setting again, in its share of the time that is left. If that is too short, a note
    /// says how many soups the figures cover. It gives that number too.
    fn replay_in_time<T>(
        &mut self,
        (place, settings_left): (usize, usize),
        figures: &str,
        options: &RunOptions,
        progress: ReplayProgress,
        work: impl FnOnce(&[&Record], &RunOptions, ReplayProgress) -> Result<T>,
    ) -> Result<(T, u64)> {
        let share =
            self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()) / settings_left as u32);
        let options = RunOptions { interrupt: options.interrupt.or_after(share), ..options.clone() };
        let done = AtomicU64::new(0);
        let made = work(&self.records_of(&self.pools[place]), &options, &|soups| {
            done.fetch_add(soups, Ordering::Relaxed);
            progress(soups);
        })?;
        let (done, SettingSummary { setting, soups, .. }) = (done.into_inner(), &self.summary.settings[place]);
        if share.is_some() && done < *soups {
            let note = format!(
                "Time ran out for the {figures} of {setting}, after {done} of its {}.",
                with_noun(soups, "soup")
            );
            self.summary.notes.push(note);
        }
        Ok((made, done))
    }

    /// With the [late density](crate::SettingSummary::late_density) and activity of each setting that has unsettled soups. A few of
    /// those are run again.
    pub fn with_late_figures(mut self, options: &RunOptions) -> Result<Report<'a>> {
        let shares = late_shares(&self.pools, options)?;
        for ((setting, pool), shares) in self.summary.settings.iter_mut().zip(&self.pools).zip(shares) {
            [setting.late_density, setting.late_activity] = shares.map(|shares| LateMean::new(&shares, pool));
        }
        Ok(self)
    }

    /// With the [histograms](crate::SettingSummary::histograms) in its summary.
    pub fn with_histograms(mut self) -> Report<'a> {
        for (setting, pool) in self.summary.settings.iter_mut().zip(&self.pools) {
            setting.histograms = Some(Measure::ALL.map(|measure| (measure, pool.histogram(measure))).into());
        }
        self
    }

    /// With the mean time series of each setting, which adds plots too. Every soup is run again, to the `last` generation, or
    /// else to its setting's longest lifetime. Soups that have settled go on counting, and those that never did are left out.
    pub fn with_series(
        mut self,
        last: Option<u64>,
        options: &RunOptions,
        progress: ReplayProgress,
    ) -> Result<Report<'a>> {
        let groups: Vec<_> = self.pools.iter().map(|pool| self.records_of(pool)).collect();
        TimeSeries::check_room(&groups, last)?;
        (self.series, self.interrupt) = (Vec::new(), options.interrupt.clone());
        for place in 0..groups.len() {
            let turn = (place, groups.len() - place);
            let (series, _) =
                self.replay_in_time(turn, "series", options, progress, |records, options, progress| {
                    mean_series(records, last, options, progress)
                })?;
            self.series.push(series);
        }
        Ok(self)
    }

    /// With the [neighbourhood types of the ash](crate::SettingSummary::ash_types) in its summary and on its page. Every soup is
    /// run again, so a setting whose fates quasilife 0.2 stored gets none.
    pub fn with_ash_types(mut self, options: &RunOptions, progress: ReplayProgress) -> Result<Report<'a>> {
        let mut settings_left = self.pools.len();
        let world_key = |pool: &Pool| {
            (
                pool.setting.tiling.word(),
                pool.setting.tiling.offsets().map(ToString::to_string),
                pool.setting.neighbourhood.to_string(),
            )
        };
        for places in groups(self.pools.iter().map(world_key)) {
            let world = self.pools[places[0]].setting.open_world();
            let records = places.iter().flat_map(|&place| self.records_of(&self.pools[place]));
            let types = NeighbourhoodTypes::of(
                &world,
                NeighbourhoodTypes::sample_for(records, self.deadline.is_some())?,
                world.tiling().middle(),
                &options.interrupt,
            )?;
            for place in places {
                if self.pools[place].setting.has_retired_fates {
                    continue;
                }
                let turn = (place, settings_left);
                let (in_ash, soups) =
                    self.replay_in_time(turn, "ash types", options, progress, |records, options, progress| {
                        types.in_ash(records, options, progress)
                    })?;
                settings_left -= 1;
                self.summary.settings[place].ash_types = (soups > 0 || self.deadline.is_none()).then_some(in_ash);
            }
        }
        Ok(self)
    }

    fn records_of(&self, pool: &Pool) -> Vec<&'a Record> {
        let is_pooled =
            |record: &&Record| Setting { seed: pool.setting.seed, ..record.setting().clone() } == pool.setting;
        self.records.iter().filter(is_pooled).collect()
    }

    /// One for each of the summary's settings, if they were [asked for](Self::with_series).
    pub fn series(&self) -> &[TimeSeries] {
        &self.series
    }

    /// Writes them as CSV: `setting,generation,population,changes,reach,soups,unsettled`. The means are of `soups`, and leave
    /// out `unsettled` more. A setting in which none settled has one row, whose means are `NaN`.
    pub fn write_series(&self, out: &mut dyn Write) -> Result<()> {
        writeln!(out, "setting,{},soups,unsettled", TimeSeries::COLUMNS)?;
        for (setting, series) in self.summary.settings.iter().zip(&self.series) {
            // A setting's word has no comma, and begins with a letter.
            let (start, end) = (format!("{},", setting.setting), format!(",{},{}", series.patterns, setting.unsettled));
            if series.patterns == 0 {
                writeln!(out, "{start}0,NaN,NaN,NaN{end}")?;
            }
            series.write_rows([&start, &end], &self.interrupt, out)?;
        }
        Ok(())
    }

    /// Its figures.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// The settings, in groups whose members differ only in some parts.
    fn setting_groups(&self, ignored: &[SettingPart]) -> Vec<SettingGroup> {
        let kind = |place: usize| self.summary.settings[place].parts_without(ignored);
        let groups = groups((0..self.pools.len()).map(kind));
        groups.into_iter().map(|places| SettingGroup { parts: kind(places[0]), places }).collect()
    }

    fn settled(&self, place: usize) -> u64 {
        self.pools[place].settled()
    }
}

#[derive(Clone)]
struct SettingGroup {
    /// What its settings share, in words.
    parts: Vec<String>,
    places: Vec<usize>,
}

/// Some lists of parts, as the words that they all share and a name for each. One that nothing sets apart is named by
/// its first part.
fn contrast(lists: &[&[String]]) -> (String, Vec<String>) {
    let Some(first) = lists.first() else { return Default::default() };
    let (shared, own): (Vec<_>, Vec<_>) =
        (0..first.len()).partition(|&at| lists.iter().all(|own| own[at] == first[at]));
    let words = |list: &[String], places: &[usize]| listed(places.iter().map(|&at| &list[at]));
    let name = |list: &&[String]| match words(list, &own) {
        name if name.is_empty() => list.iter().find(|part| !part.is_empty()).cloned().unwrap_or_default(),
        name => name,
    };
    (words(first, &shared), lists.iter().map(name).collect())
}
