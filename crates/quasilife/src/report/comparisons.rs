//! The tilings compared, in words and in numbers.

use maud::{Markup, html};

use super::html::Column::{Number, Text};
use super::html::table;
use super::numbers::{estimate, fixed};
use super::terms::{self, explained};
use super::{Report, contrast};
use crate::study::{SettingPart, groups, listed};
use crate::{Comparison, Measure, SettingSummary};

/// A conclusion that holds in so few settings names them.
const MOST_NAMED: usize = 4;

const NOTE: &str = "Means are given with their standard errors, which come from the spread between sites. A \
    difference is clear when it is over three of them, or more if there are few sites. A12 is the chance that a soup of the \
    first tiling has the greater value, with ties counted as half. p is the chance of so great a difference \
    between two samples of one tiling.";

impl Report<'_> {
    /// None if no settings differ only in tiling.
    pub(super) fn comparisons(&self) -> Option<Markup> {
        let (settings, all) = (&self.summary.settings, &self.summary.comparisons);
        if all.is_empty() {
            return None;
        }
        let tiling = |place: usize| listed(&settings[place].parts()[..SettingPart::TILING.len()]);
        let ignored = [SettingPart::TILING, &[SettingPart::Region, SettingPart::Density]].concat();
        let alike =
            groups(all.iter().map(|own| (tiling(own.a), tiling(own.b), settings[own.a].parts_without(&ignored))));
        let pairs = alike.into_iter().map(|places| {
            let comparisons: Vec<_> = places.into_iter().map(|at| &all[at]).collect();
            let parts: Vec<_> =
                comparisons.iter().map(|own| settings[own.a].parts_without(SettingPart::TILING)).collect();
            let (shared, names) = contrast(&parts.iter().map(Vec::as_slice).collect::<Vec<_>>());
            let [a, b] = [comparisons[0].a, comparisons[0].b].map(tiling);
            TilingPair { settings, a, b, shared, comparisons: comparisons.into_iter().zip(names).collect() }
        });
        Some(html! {
            (explained(&[terms::LIFETIME, terms::REACH, terms::ASH_DENSITY, terms::SITE]))
            @for pair in pairs {
                h3 { (pair.a) " against " (pair.b) " " small { (pair.shared) } }
                ul {
                    @for measure in Measure::ALL {
                        li { b { "Mean " (measure) ":" } " " (pair.conclusions(measure)) "." }
                    }
                }
                (pair.table())
            }
            p.note { (NOTE) }
        })
    }
}

/// Two tilings, compared over densities and sizes.
struct TilingPair<'a> {
    settings: &'a [SettingSummary],
    a: String,
    b: String,
    /// What all its settings have in common.
    shared: String,
    /// Each with the name of its setting.
    comparisons: Vec<(&'a Comparison, String)>,
}

impl TilingPair<'_> {
    fn has_one_setting(&self) -> bool {
        self.comparisons.len() == Measure::ALL.len()
    }

    fn mean(&self, place: usize, measure: Measure) -> String {
        let statistics = self.settings[place].statistics(measure);
        estimate(statistics.mean, statistics.se)
    }

    /// Each conclusion that is drawn for a measure, the commonest first, and where it holds.
    fn conclusions(&self, measure: Measure) -> String {
        let TilingPair { a, b, .. } = self;
        let cases: Vec<_> = self.comparisons.iter().filter(|(own, _)| own.measure == measure).collect();
        let mut agreeing = groups(cases.iter().map(|(own, _)| own.conclusion(a, b)));
        agreeing.sort_by_key(|alike| std::cmp::Reverse(alike.len()));
        let words = |alike: &Vec<usize>| {
            let first = cases[alike[0]].0;
            let (conclusion, count, all) = (first.conclusion(a, b), alike.len(), cases.len());
            if self.has_one_setting() {
                let [on_a, on_b] = [first.a, first.b].map(|place| self.mean(place, measure));
                format!("{conclusion}, at {on_a} on {a} and {on_b} on {b}")
            } else if count == all {
                format!("{conclusion} in all {count} settings")
            } else if count <= MOST_NAMED {
                let names: Vec<_> = alike.iter().map(|&at| cases[at].1.as_str()).collect();
                format!("{conclusion} in {count} of {all} ({})", names.join("; "))
            } else {
                format!("{conclusion} in {count} of {all} settings")
            }
        };
        agreeing.iter().map(words).collect::<Vec<_>>().join("; ")
    }

    fn table(&self) -> Markup {
        let columns = [
            Text("setting"),
            Text("measure"),
            Number(&self.a),
            Number(&self.b),
            Number("difference"),
            Number("A12"),
            Number("log₁₀ p"),
            Text("conclusion"),
        ];
        let first_column = if self.has_one_setting() { 1 } else { 0 };
        let rows = self.comparisons.iter().map(|(own, name)| {
            let cells = [
                name.clone(),
                own.measure.to_string(),
                self.mean(own.a, own.measure),
                self.mean(own.b, own.measure),
                estimate(own.difference, own.difference_se),
                fixed(own.a12, 3),
                fixed(own.log10_p, 1),
                own.conclusion(&self.a, &self.b),
            ];
            cells[first_column..].into()
        });
        table("The numbers", &columns[first_column..], rows)
    }
}
