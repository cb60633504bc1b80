//! The tilings compared, in words and in numbers.

use super::html::Column::{Number, Text};
use super::html::{estimate, fixed, table};
use super::{Report, contrast};
use crate::draw::xml_text;
use crate::study::{Trait, groups, listed};
use crate::{Comparison, Measure};

/// A conclusion that holds in so few settings names them.
const MOST_NAMED: usize = 4;

const NOTE: &str = "<p class=note>Means are given with their standard errors, which come from the spread between sites. A \
    difference is clear when it is over three of them, or more if there are few sites. A12 is the chance that a soup of the \
    first tiling has the greater value, with ties counted as half. The rank tests (Mann-Whitney, Kolmogorov-Smirnov) treat \
    soups at one site as independent, and so overstate small differences.</p>\n";

impl Report<'_> {
    /// Empty if no settings differ only in tiling.
    pub(super) fn comparisons(&self) -> String {
        let (settings, all) = (&self.summary.settings, &self.summary.comparisons);
        let tiling = |place: usize| listed(&settings[place].kind(&[])[..Trait::TILING.len()]);
        let ignored = [Trait::TILING, &[Trait::Region, Trait::Density]].concat();
        let contests = groups(all.iter().map(|own| (tiling(own.a), tiling(own.b), settings[own.a].kind(&ignored))));
        let mut html = String::new();
        for contest in contests {
            let contest: Vec<_> = contest.into_iter().map(|at| &all[at]).collect();
            html += &self.contest(&contest, [tiling(contest[0].a), tiling(contest[0].b)]);
        }
        if html.is_empty() { html } else { html + NOTE }
    }

    /// Two tilings, over densities and sizes.
    fn contest(&self, comparisons: &[&Comparison], [a, b]: [String; 2]) -> String {
        let settings = &self.summary.settings;
        let traits: Vec<_> = comparisons.iter().map(|own| settings[own.a].kind(Trait::TILING)).collect();
        let (shared, names) = contrast(&traits.iter().map(Vec::as_slice).collect::<Vec<_>>());
        let is_single = comparisons.len() == Measure::ALL.len();
        let mean = |place: usize, measure| {
            let statistics = settings[place].statistics(measure);
            estimate(statistics.mean, statistics.se)
        };

        let mut html =
            format!("<h3>{} <small>{}</small></h3>\n<ul>", xml_text(&format!("{a} against {b}")), xml_text(&shared));
        for measure in Measure::ALL {
            let cases: Vec<_> = comparisons.iter().zip(&names).filter(|(own, _)| own.measure == measure).collect();
            let mut verdicts = groups(cases.iter().map(|(own, _)| own.conclusion(&a, &b)));
            verdicts.sort_by_key(|alike| std::cmp::Reverse(alike.len()));
            let words = |alike: &Vec<usize>| {
                let first = cases[alike[0]].0;
                let conclusion = first.conclusion(&a, &b);
                let named: Vec<_> = alike.iter().map(|&at| cases[at].1.as_str()).collect();
                match alike.len() {
                    _ if is_single => {
                        format!(
                            "{conclusion}, at {} on {a} and {} on {b}",
                            mean(first.a, measure),
                            mean(first.b, measure)
                        )
                    }
                    count if count == cases.len() => format!("{conclusion} in all {count} settings"),
                    count @ ..=MOST_NAMED => {
                        format!("{conclusion} in {count} of {} ({})", cases.len(), named.join("; "))
                    }
                    count => format!("{conclusion} in {count} of {} settings", cases.len()),
                }
            };
            let sentence = verdicts.iter().map(words).collect::<Vec<_>>().join("; ");
            html += &format!("<li><b>Mean {measure}:</b> {}.\n", xml_text(&sentence));
        }
        let columns = [
            Text("setting"),
            Text("measure"),
            Number(&a),
            Number(&b),
            Number("difference"),
            Number("A12"),
            Number("log₁₀ p, M-W"),
            Number("log₁₀ p, K-S"),
            Text("conclusion"),
        ];
        let rows = comparisons.iter().zip(names).map(|(own, name)| {
            let cells = [
                name,
                own.measure.to_string(),
                mean(own.a, own.measure),
                mean(own.b, own.measure),
                estimate(own.difference, own.difference_se),
                fixed(own.a12, 3),
                fixed(own.mann_whitney_log10_p, 1),
                fixed(own.ks_log10_p, 1),
                own.conclusion(&a, &b),
            ];
            cells[usize::from(is_single)..].into()
        });
        html + "</ul>\n" + &table("The numbers", &columns[usize::from(is_single)..], rows)
    }
}
