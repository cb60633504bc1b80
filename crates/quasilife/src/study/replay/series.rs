//! The mean time series of the settled soups of a setting.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::ReplayProgress;
use crate::engine::Activity;
use crate::engine::lanes::{LaneSoups, NARROW_LANES, SeriesLanes};
use crate::settle::plane::OpenPlane;
use crate::settle::{SettlingMethod, add_activity, add_plane_activity};
use crate::soup::{SoupSite, SoupTiles};
use crate::study::back_end::{SitePatch, circuit_for};
use crate::study::{Record, run_soups};
use crate::{Result, RunOptions, TimeSeries};

/// How much of a mean series has to be run and kept.
struct SeriesPlan {
    last: u64,
    /// The last generation that is run. After it the sums repeat, with the period.
    last_run: u64,
    period: u64,
}

impl SeriesPlan {
    fn new(records: &[&Record], last: Option<u64>) -> Result<SeriesPlan> {
        let lifetimes = records.iter().filter_map(|record| Some(record.tally.longest_lived.first()?.0.0));
        let longest_life = lifetimes.max().unwrap_or(0);
        let last = last.unwrap_or(longest_life);
        TimeSeries::check_length(last)?;
        // A glider that is not taken off adds to the reach for ever.
        let stays = |record: &&Record| {
            record.setting.flight.is_none() && record.setting.settling_method() == SettlingMethod::InPlace
        };
        let mut periods = records.iter().flat_map(|record| record.tally.periods.keys().copied());
        let common = |period: u64, own| Some(num_integer::lcm(period, own)).filter(|&period| period <= last);
        Ok(match periods.try_fold(1, common).filter(|_| records.iter().all(stays)) {
            // The reach grows during the first period after a soup's lifetime, so it is the second that repeats.
            Some(period) => SeriesPlan { last, last_run: last.min(longest_life + 2 * period), period },
            None => SeriesPlan { last, last_run: last, period: 1 },
        })
    }
}

impl TimeSeries {
    /// Fails at once if the mean series of some groups of records could not all be kept.
    pub(crate) fn check_room(groups: &[Vec<&Record>], last: Option<u64>) -> Result<()> {
        let kept = groups.iter().map(|records| Ok(SeriesPlan::new(records, last)?.last_run + 1));
        Activity::check_room(kept.sum::<Result<_>>()?)
    }
}

/// The mean series of some records whose settings differ at most in their seeds. It ends at the `last` generation, or else
/// at the longest lifetime. Soups that have settled go on counting, and those that never did are left out.
pub(crate) fn mean_series(
    records: &[&Record],
    last: Option<u64>,
    options: &RunOptions,
    progress: ReplayProgress,
) -> Result<TimeSeries> {
    let SeriesPlan { last, last_run, period } = SeriesPlan::new(records, last)?;
    let has_any = records.iter().any(|record| record.tally.settled() > 0);
    let totals = Mutex::new((0, if has_any { Activity::zeros(last_run)? } else { Vec::new() }));
    for record in records {
        if record.tally.settled() == 0 {
            progress(record.tally.soups());
            continue;
        }
        let Some(unsettled) = options.interrupt.in_time(unsettled_soups(record, options))? else { break };
        record.replay(options, |site, soups| {
            let mut runner = SeriesRunner::new(site, last_run, options);
            for group in lane_ranges(soups) {
                let settled: Vec<_> = group.clone().filter(|soup| !unsettled.contains(soup)).collect();
                options.interrupt.check()?;
                let more = runner.sums(&settled)?;
                let (patterns, sums) = &mut *totals.lock().unwrap_or_else(PoisonError::into_inner);
                *patterns += settled.len() as u64;
                sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
                progress(group.end - group.start);
            }
            Ok(())
        })?;
    }
    let (patterns, sums) = totals.into_inner().unwrap_or_else(PoisonError::into_inner);
    let (sums, rows) = if patterns == 0 { (Vec::new(), 0) } else { (sums, last as usize + 1) };
    Ok(TimeSeries { first_generation: 0.into(), patterns, sums, rows, period: period as usize })
}

/// A tally lists only the first thousand. If there are more, the soups are run again to find them.
fn unsettled_soups(record: &Record, options: &RunOptions) -> Result<BTreeSet<u64>> {
    let mut unsettled: BTreeSet<_> = record.tally.unsettled_examples.iter().map(|soup| soup.number).collect();
    if record.tally.unsettled > unsettled.len() as u64 {
        let work = record.ranges.iter().map(|soups| (0, soups));
        run_soups(std::slice::from_ref(&record.setting), work, options, |batch| {
            let ends = batch.soups.zip(batch.outcomes);
            unsettled.extend(ends.filter(|(_, outcome)| outcome.measures.is_none()).map(|(soup, _)| soup));
            Ok(())
        })?;
    }
    Ok(unsettled)
}

/// Cuts soups at each multiple of the number of lanes.
fn lane_ranges(soups: Range<u64>) -> impl Iterator<Item = Range<u64>> {
    let lanes = NARROW_LANES as u64;
    let numbers = soups.start / lanes..soups.end.div_ceil(lanes);
    numbers.map(move |group| soups.start.max(group * lanes)..soups.end.min((group + 1) * lanes))
}

/// Runs the soups of one site in lanes, or else one by one.
struct SeriesRunner<'a> {
    site: &'a SoupSite,
    generations: u64,
    options: &'a RunOptions,
    patch: SitePatch,
    /// If the bit-parallel engine runs them.
    open_plane: Option<OpenPlane>,
    /// None if the lanes cannot run these soups, or some have scattered.
    lanes: Option<SeriesLanes>,
}

impl<'a> SeriesRunner<'a> {
    /// Fewer soups than this are quicker one by one.
    const MIN_SOUPS: usize = 4;

    fn new(site: &'a SoupSite, generations: u64, options: &'a RunOptions) -> SeriesRunner<'a> {
        let open_plane = OpenPlane::for_series(&site.world, &site.setting.rule, options);
        let lanes = if open_plane.is_some() { None } else { circuit_for(site, options).map(SeriesLanes::new) };
        SeriesRunner { site, generations, options, patch: SitePatch::new(site), open_plane, lanes }
    }

    /// The soups are all of one [group](lane_ranges).
    fn sums(&mut self, soups: &[u64]) -> Result<Vec<Activity>> {
        let SeriesRunner { site, generations, options, ref mut patch, .. } = *self;
        if let Some(lanes) = self.lanes.as_mut().filter(|_| soups.len() >= Self::MIN_SOUPS) {
            patch.prepare(site);
            let fill = |group, code: &dyn Fn(u8) -> u32, planes: &mut [Vec<u64>]| site.fill(group, code, planes);
            match lanes.run(&mut patch.patch, &patch.region, &fill, &LaneSoups::of(soups), generations, options)? {
                Some(sums) => return Ok(sums),
                None => self.lanes = None,
            }
        }
        let (mut sums, mut soup_tiles) = (Activity::zeros(generations)?, SoupTiles::default());
        if let Some(open_plane) = &self.open_plane {
            let empty = open_plane.empty_plane(&site.region)?;
            for &soup in soups {
                let mut plane = empty.clone();
                plane.flip(soup_tiles.alive(site, &site.region, soup).map(|(cell, _)| cell.column_and_row()))?;
                add_plane_activity(plane, &mut sums, &options.interrupt)?;
            }
            return Ok(sums);
        }
        for &soup in soups {
            patch.prepare(site);
            let tiles: Vec<_> = soup_tiles.alive(site, &patch.region, soup).collect();
            let (mut stepper, reach) = (options.engine.stepper(&site.setting.rule), patch.reach.clone());
            add_activity(&mut *stepper, &mut patch.patch, &tiles, reach, &mut sums, &options.interrupt)?;
        }
        Ok(sums)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Study;

    #[test]
    fn a_long_series_is_that_of_its_soups_and_is_kept_only_until_it_repeats() {
        for (word, repeats) in [
            ("s1_rhomb_60_0.35_1", true),
            ("s1_hat_10_0.5_1", true),
            ("s1_square_6x6_0.5_1_t", true),
            ("s1_square_4x4_0.5_1", false),
            ("s1_rhomb_12_0.3_1_rb2sc4_e128x64", false),
        ] {
            let (settings, options) = ([word.parse().unwrap()], RunOptions::default());
            let record = &Study::new(&settings, 0..30).run(&options, |_| Ok(())).unwrap().records[0];
            let series = mean_series(&[record], Some(1500), &options, &|_| ()).unwrap();
            let (mut sums, unsettled) = (vec![Activity::default(); 1501], unsettled_soups(record, &options).unwrap());
            for number in (0..30).filter(|number| !unsettled.contains(number)) {
                let tile_by_tile = RunOptions { engine: crate::Engine::Sparse, ..RunOptions::default() };
                let own = settings[0].soup(number).unwrap().start().unwrap().series(1500, &tile_by_tile).unwrap();
                sums.iter_mut().zip(own.sums).for_each(|(sum, own)| *sum += own);
            }
            assert!((0..series.points().len()).map(|step| series.sums_at(step)).eq(sums), "{word}");
            assert_eq!(series.sums.len() < 1000, repeats, "{word}");
        }
    }
}
