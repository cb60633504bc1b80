//! The report as one web page, which fetches nothing and runs no script.

use std::io::Write;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use rayon::prelude::*;

use super::census::Census;
use super::html::Column::{Number, Text, Word};
use super::html::{counted, estimate, figure, folded, table, whole};
use super::plots::Topic;
use super::{Plot, Report, contrast};
use crate::draw::gallery::write_head;
use crate::draw::xml_text;
use crate::study::Trait;
use crate::{Measure, Result, RunOptions};

const MOST_DRAWINGS: usize = 240;
const MOST_CENSUSES: usize = 40;
/// Of one kind: in all, and outside the fold.
const MOST_PLOTS: usize = 120;
const MOST_PLOTS_OPEN: usize = 3;
/// Of many plots, those nearest this density are shown first. Soups live longest at about this one.
const LIVELY: f64 = 0.35;

const PLOTS_NOTE: &str = "<p class=note>Lifetime is the first generation whose state occurs again. Reach is the number of \
    tiles that are in the soup's region or ever alive. Ash density is the final population over the reach. Unsettled soups \
    are in no plot.</p>\n";
const PERIODS_NOTE: &str = "<p class=note>The soups whose whole ash has each period, and the objects that have it, summed \
    over densities and sizes. Trivial oscillators, in which no tile has the full period, are left out of the objects, as is \
    whatever touches a boundary.</p>\n";
const OBJECTS_NOTE: &str = "<p class=note>The commonest codes, and the commonest of each period, summed over densities and \
    sizes. Each is shown in its commonest form, and tiles that change are orange. A rate is the mean \
    number in a settled soup, and one soup may hold several. A click selects a command.</p>\n";

impl Report<'_> {
    /// Writes it as one HTML file.
    pub fn write_page(&self, title: &str, options: &RunOptions, out: &mut dyn Write) -> Result<()> {
        let families = self.families(&[Trait::Region, Trait::Density]);
        let censuses: Vec<_> = families.iter().take(MOST_CENSUSES).map(|family| Census::new(self, family)).collect();
        let gallery = |census: &Census| -> Result<Vec<_>> {
            census.exhibits(MOST_DRAWINGS / censuses.len()).par_iter().map(|kind| census.card(kind, options)).collect()
        };
        let pool = options.thread_pool()?;
        let galleries: Vec<_> = pool.install(|| censuses.par_iter().map(gallery).collect::<Result<_>>())?;

        let (mut periods, mut objects) = (String::new(), String::new());
        for (census, cards) in censuses.iter().zip(&galleries) {
            let heading = format!("<h3>{}</h3>\n", xml_text(&census.name));
            let cards: String = cards.iter().map(|card| card.html.as_str()).collect();
            periods += &format!("<div>{heading}{}</div>\n", census.periods());
            objects +=
                &format!("{heading}<p>{}</p>\n<section>\n{cards}</section>\n{}", census.extent(), census.tables());
        }
        if families.len() > MOST_CENSUSES {
            let (shown, all) = (censuses.len(), families.len());
            objects +=
                &format!("<p class=note>These are {shown} of {all} censuses; <code>--json</code> has all.</p>\n");
        }
        let noted = |note: &str, html: String| if html.is_empty() { html } else { format!("{note}{html}") };
        let periods = if periods.is_empty() { periods } else { format!("<div class=columns>\n{periods}</div>\n") };
        let mut parts = vec![
            ("Comparisons", self.comparisons()),
            ("Plots", noted(PLOTS_NOTE, self.figures(options)?)),
            ("Periods", noted(PERIODS_NOTE, periods)),
            ("Objects", noted(OBJECTS_NOTE, objects)),
            ("Settings", self.settings()),
        ];
        parts.retain(|(_, html)| !html.is_empty());

        write_head(title, include_str!("page.css"), galleries.iter().flatten(), out)?;
        for paragraph in std::iter::once(&self.extent()).chain(&self.summary.notes) {
            writeln!(out, "<p>{}</p>", xml_text(paragraph))?;
        }
        writeln!(out, "<nav>")?;
        parts.iter().try_for_each(|(name, _)| writeln!(out, "<a href=\"#{}\">{name}</a>", name.to_lowercase()))?;
        writeln!(out, "</nav>")?;
        parts
            .iter()
            .try_for_each(|(name, html)| write!(out, "<h2 id=\"{}\">{name}</h2>\n{html}", name.to_lowercase()))?;
        Ok(writeln!(out, "<p class=note>Made by quasilife {}.</p>\n</html>", env!("CARGO_PKG_VERSION"))?)
    }

    /// What the settings share, and a name for each.
    fn names(&self) -> (String, Vec<String>) {
        let traits: Vec<_> = self.summary.settings.iter().map(|setting| setting.traits()).collect();
        contrast(&traits.iter().map(Vec::as_slice).collect::<Vec<_>>())
    }

    fn extent(&self) -> String {
        let settings = &self.summary.settings;
        let soups = counted(settings.iter().map(|setting| setting.soups).sum(), "soup");
        let unsettled = whole(settings.iter().map(|setting| setting.unsettled).sum());
        let shared = Some(self.names().0).filter(|words| !words.is_empty()).map(|words| format!(" ({words})"));
        let settings = counted(settings.len() as u64, "setting");
        format!("{soups} in {settings}{}; {unsettled} did not settle.", shared.unwrap_or_default())
    }

    fn figures(&self, options: &RunOptions) -> Result<String> {
        let grid = |figures: &str| format!("<section class=plots>\n{figures}</section>\n");
        let (mut shown, mut folds) = (String::new(), String::new());
        for Topic { caption, plots } in self.topics() {
            let mut order: Vec<_> = (0..plots.len()).collect();
            order.sort_by_key(|&at| ((self.summary.settings[plots[at].0].density - LIVELY).abs() * 1e6).round() as u64);
            order.truncate(MOST_PLOTS);
            let (open, rest) = order.split_at_mut(plots.len().min(MOST_PLOTS_OPEN));
            let figures = |chosen: &mut [usize]| -> Result<String> {
                chosen.sort_unstable();
                chosen
                    .iter()
                    .map(|&at| options.interrupt.check().and_then(|()| framed(&plots[at].1, caption)))
                    .collect()
            };
            shown += &figures(open)?;
            if !rest.is_empty() {
                let cut = if plots.len() > MOST_PLOTS { "; --plots writes all" } else { "" };
                let summary = format!("{}: {} more{cut}", plots[0].1.title, rest.len());
                folds += &folded(&summary, &grid(&figures(rest)?));
            }
        }
        Ok(if shown.is_empty() { shown } else { grid(&shown) + &folds })
    }

    fn settings(&self) -> String {
        let rows = self.summary.settings.iter().zip(self.names().1).map(|(setting, name)| {
            let means = Measure::ALL.map(|measure| setting.statistics(measure)).map(|own| estimate(own.mean, own.se));
            let longest = setting.lifetime.max.map(|lifetime| figure(lifetime, 4));
            let rest = [longest, setting.longest_lived.first().cloned()].map(Option::unwrap_or_default);
            [name, whole(setting.soups), whole(setting.unsettled)].into_iter().chain(means).chain(rest).collect()
        });
        let numbers = ["soups", "unsettled", "lifetime", "ash population", "reach", "ash density", "longest life"];
        let columns = [&[Text("setting")], &numbers.map(Number)[..], &[Word("its soup")]].concat();
        "<p class=note>Means over the settled soups, with their standard errors.</p>\n".to_owned()
            + &table("The settings", &columns, rows)
    }
}

/// A plot, with links that hold its two files.
fn framed(plot: &Plot, caption: &str) -> Result<String> {
    let (mut svg, mut csv) = (Vec::new(), Vec::new());
    plot.write_svg(&mut svg)?;
    plot.write_csv(&mut csv)?;
    let links = [("svg", "image/svg+xml", &svg), ("csv", "text/csv", &csv)].map(|(extension, kind, bytes)| {
        let (name, data, label) = (plot.name(), BASE64_STANDARD.encode(bytes), extension.to_uppercase());
        format!("<a download=\"{name}.{extension}\" href=\"data:{kind};base64,{data}\">{label}</a>")
    });
    Ok(format!(
        "<figure>{}<figcaption>{caption} {}</figcaption></figure>\n",
        String::from_utf8_lossy(&svg),
        links.join(" ")
    ))
}
