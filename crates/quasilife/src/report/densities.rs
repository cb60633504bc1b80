//! The part of a report that says at which density soups live longest.

use maud::{Markup, html};

use super::html::Column::{Number, Text};
use super::html::table;
use super::numbers::estimate;
use super::terms::{self, explained};
use super::{Report, SettingGroup};
use crate::study::{SettingPart, groups, listed};
use crate::{Comparison, Measure};

const NOTE: &str = "The answer is among the densities that were tried. One is ruled out only if its mean lifetime is less than the \
    greatest by over three standard errors, or more if there are few sites, whatever its unsettled soups would have come to.";

impl Report<'_> {
    /// None if no settings differ only in density.
    pub(super) fn densities(&self) -> Option<Markup> {
        let rows = Vec::from_iter(self.setting_groups(&[SettingPart::Density]).iter().filter_map(|own| self.peak(own)));
        let columns = [Text("setting"), Text("soups live longest"), Number("greatest mean lifetime")];
        (!rows.is_empty()).then(|| {
            html! {
                p { "At which density do soups live longest?" }
                (table("The answers", &columns, rows.into_iter()))
                p.note { (NOTE) }
                (explained(&[terms::LIFETIME]))
            }
        })
    }

    /// A row of the table. None if there is only one density, or no soup settled.
    fn peak(&self, SettingGroup { parts, places }: &SettingGroup) -> Option<Vec<String>> {
        let settings = &self.summary.settings;
        let means = places.iter().filter_map(|&place| Some((place, settings[place].lifetime.mean?)));
        let (peak, _) = means.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|_| places.len() > 1)?;
        let compared =
            |other| Comparison::new([peak, other], Measure::Lifetime, [&self.pools[peak], &self.pools[other]]);
        let mut rivals = Vec::from_iter(places.iter().filter(|&&other| other != peak).map(|&other| compared(other)));
        rivals.retain(|rival| !rival.is_greater_on_a());

        let mut densities = Vec::from_iter(rivals.iter().map(|rival| settings[rival.b].density));
        densities.push(settings[peak].density);
        densities.sort_by(f64::total_cmp);
        let mut answer = format!("at density {}", one_of(&densities));
        if !rivals.is_empty() {
            let reasons = Vec::from_iter(rivals.iter().map(|rival| rival.conclusion("", "")));
            answer += &format!(" ({})", listed(groups(reasons.iter()).iter().map(|alike| &reasons[alike[0]])));
        }
        let (lifetime, density) = (&settings[peak].lifetime, settings[peak].density);
        Some(vec![listed(parts), answer, format!("{} at {density}", estimate(lifetime.mean, lifetime.se))])
    }
}

/// As in `0.3, 0.4 or 0.5`.
fn one_of(densities: &[f64]) -> String {
    let mut texts = Vec::from_iter(densities.iter().map(f64::to_string));
    let last = texts.pop().unwrap_or_default();
    if texts.is_empty() { last } else { format!("{} or {last}", texts.join(", ")) }
}
