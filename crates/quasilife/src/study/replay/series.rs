//! The mean time series of the settled soups of a setting.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::ReplayProgress;
use crate::engine::Activity;
use crate::engine::lanes::{LaneSoups, NARROW_LANES, SeriesLanes};
use crate::settle::activity_of;
use crate::soup::{SoupSite, SoupTiles};
use crate::study::back_end::{SitePatch, circuit_for};
use crate::study::{Record, run_soups};
use crate::{Result, RunOptions, TimeSeries};

/// That of some records whose settings differ at most in their seeds. It ends at the `last` generation, or else at the
/// longest lifetime. Soups that have settled go on counting, and those that never did are left out.
pub(crate) fn mean_series(
    records: &[&Record],
    last: Option<u64>,
    options: &RunOptions,
    progress: ReplayProgress,
) -> Result<TimeSeries> {
    let lifetimes = records.iter().filter_map(|record| Some(record.tally.longest_lived.first()?.0.0));
    let generations = last.or(lifetimes.max()).unwrap_or(0);
    TimeSeries::check_length(generations)?;
    let patterns = records.iter().map(|record| record.tally.settled()).sum();
    let sums = Mutex::new(Vec::new());
    for record in records.iter().filter(|record| record.tally.settled() > 0) {
        let unsettled = unsettled_soups(record, options)?;
        record.replay(options, |site, soups| {
            let mut runner = SeriesRunner::new(site, generations, options);
            for group in lane_ranges(soups) {
                let settled: Vec<_> = group.clone().filter(|soup| !unsettled.contains(soup)).collect();
                let more = runner.sums(&settled)?;
                add(&mut sums.lock().unwrap_or_else(PoisonError::into_inner), &more);
                progress(group.end - group.start);
            }
            Ok(())
        })?;
    }
    let sums = sums.into_inner().unwrap_or_else(PoisonError::into_inner);
    Ok(TimeSeries { first_generation: 0.into(), patterns, sums })
}

/// A tally lists only the first thousand. If there are more, the soups are run again to find them.
fn unsettled_soups(record: &Record, options: &RunOptions) -> Result<BTreeSet<u64>> {
    let mut unsettled: BTreeSet<_> = record.tally.unsettled_examples.iter().map(|soup| soup.number).collect();
    if record.tally.unsettled > unsettled.len() as u64 {
        run_soups(
            std::slice::from_ref(&record.setting),
            record.ranges.iter().map(|soups| (0, soups)),
            options,
            |batch| {
                let ends = batch.soups.zip(batch.outcomes);
                unsettled.extend(ends.filter(|(_, outcome)| outcome.is_none()).map(|(soup, _)| soup));
                Ok(())
            },
        )?;
    }
    Ok(unsettled)
}

/// Cuts soups at each multiple of the number of lanes.
fn lane_ranges(soups: Range<u64>) -> impl Iterator<Item = Range<u64>> {
    let lanes = NARROW_LANES as u64;
    let numbers = soups.start / lanes..soups.end.div_ceil(lanes);
    numbers.map(move |group| soups.start.max(group * lanes)..soups.end.min((group + 1) * lanes))
}

fn add(sums: &mut Vec<Activity>, more: &[Activity]) {
    sums.resize(sums.len().max(more.len()), Activity::default());
    sums.iter_mut().zip(more).for_each(|(sum, &more)| *sum += more);
}

/// Runs the soups of one site in lanes, or else one by one.
struct SeriesRunner<'a> {
    site: &'a SoupSite,
    generations: u64,
    options: &'a RunOptions,
    patch: SitePatch,
    /// None if the lanes cannot run these soups, or some have scattered.
    lanes: Option<SeriesLanes>,
}

impl<'a> SeriesRunner<'a> {
    /// Fewer soups than this are quicker one by one.
    const MIN_SOUPS: usize = 4;

    fn new(site: &'a SoupSite, generations: u64, options: &'a RunOptions) -> SeriesRunner<'a> {
        let lanes = circuit_for(site, options).map(SeriesLanes::new);
        SeriesRunner { site, generations, options, patch: SitePatch::new(site), lanes }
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
        let (mut sums, mut soup_tiles) = (Vec::new(), SoupTiles::default());
        for &soup in soups {
            patch.prepare(site);
            let tiles: Vec<_> = soup_tiles.alive(site, &patch.region, soup).collect();
            let (mut stepper, reach) = (options.engine.stepper(&site.setting.rule), patch.reach.clone());
            let own = activity_of(&mut *stepper, &mut patch.patch, &tiles, reach, generations, &options.interrupt)?;
            add(&mut sums, &own);
        }
        Ok(sums)
    }
}
