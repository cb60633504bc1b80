//! Plots and web pages: the results of a study or a scan, and the catalogue. Pages are written with maud, which escapes every text.

mod axis;
mod card;
mod catalogue;
mod chart;
mod comparisons;
mod flight;
mod html;
mod numbers;
mod objects;
mod page;
mod plots;
#[cfg(feature = "threads")]
mod scan;
#[cfg(test)]
mod tests;

pub use catalogue::{write_catalogue_page, write_catalogue_page_with_gliders};
pub use chart::Plot;

use crate::study::{Pool, SettingPart, groups, listed, pools};
use crate::{Record, Summary};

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
    /// One for each of the summary's settings.
    pools: Vec<Pool<'a>>,
    summary: Summary,
}

impl<'a> Report<'a> {
    /// Of some records, in their order.
    pub fn new(records: &'a [Record]) -> Report<'a> {
        let pools = pools(records.iter().map(|record| (record.setting(), record.tally())));
        Report { summary: Summary::of_pools(&pools), pools }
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
