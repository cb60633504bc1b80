//! The report as one web page.

use std::io::Write;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use maud::{Markup, PreEscaped, html};

use super::card::Drawing;
use super::finds::Finds;
use super::flight::{drawn, drawn_guns, gun_gallery};
use super::html::Column::{Number, Text, Word};
use super::html::{folded, table, write_document};
use super::key::object_key;
use super::numbers::{counted, estimate, figure, whole};
use super::objects::{CensusSection, ObjectGroup, drawn_objects};
use super::plots::PlotGroup;
use super::terms::{self, explained, tiling_titles, where_to_paste};
use super::{Plot, PlotOptions, PlotSize, Report, chart, contrast};
use crate::study::SettingPart;
use crate::{Measure, Result, RunOptions};

const MOST_DRAWINGS: usize = 240;
const MOST_CENSUSES: usize = 40;
/// Of one kind: in all, and outside the fold.
const MOST_PLOTS: usize = 30;
const MOST_PLOTS_OPEN: usize = 3;
/// Of one measure.
const MOST_MAPS: usize = 40;
/// Of many plots, those nearest this density are shown first. Soups live longest at about this one.
const LIVELY: f64 = 0.35;

/// A plot on a page is this small, in pixels, so that its lettering can still be read when it is as narrow as a phone.
const PLOT_SIZE: PlotSize = PlotSize([360.0, 330.0]);

const PERIODS_NOTE: &str = "The soups whose whole ash has each period, and the objects that have it, summed \
    over densities and sizes. An ash repeats when all its oscillators do, so its period may be that of no object. \
    Trivial oscillators are left out of the objects, as is whatever touches a boundary.";
const OBJECTS_NOTE: &str = "The commonest codes, and the commonest of each period, summed over densities and \
    sizes. Each is shown in its commonest form. A rate is the mean \
    number in a settled soup, and one soup may hold several.";

impl Report<'_> {
    /// Writes it as one HTML file.
    pub fn write_page(&self, title: &str, options: &RunOptions, out: &mut dyn Write) -> Result<()> {
        let groups = self.setting_groups(&[SettingPart::Region, SettingPart::Density]);
        let censuses: Vec<_> = groups.iter().take(MOST_CENSUSES).map(|group| CensusSection::new(self, group)).collect();
        let mut galleries = Vec::new();
        for census in &censuses {
            let shown = census.gallery(MOST_DRAWINGS / censuses.len());
            galleries.push(Vec::from_iter(shown.iter().copied().zip(drawn_objects(shown.clone(), options)?)));
        }
        let finds = Finds::new(&censuses, options)?;
        let (flights, guns) = (drawn(self.glider_cards(), options)?, drawn_guns(self.gun_cards(), options)?);
        let (has_censuses, has_objects) = (!censuses.is_empty(), censuses.iter().any(|own| !own.classes.is_empty()));
        let (maps, others) = self.plot_groups().into_iter().partition(|group| group.kind.is_map());
        let sections = [
            ("Map", maps_to_choose_from(maps, options)?),
            ("Finds", finds.markup()),
            ("Gliders", self.gliders(&flights)),
            ("Guns", gun_gallery(&guns)),
            ("Comparisons", self.comparisons()),
            ("Densities", self.densities()),
            ("Plots", self.figures(others, options)?),
            ("Periods", has_censuses.then(|| periods(&censuses))),
            ("Objects", has_objects.then(|| objects(&censuses, &galleries, groups.len()))),
            ("Neighbourhoods", self.ash_types(options)?),
            ("Settings", Some(self.settings())),
        ];
        let sections: Vec<_> = sections.into_iter().filter_map(|(name, content)| Some((name, content?))).collect();
        let body = html! {
            p { (self.totals()) }
            (tiling_titles(self.pools.iter().map(|pool| &pool.setting.tiling)))
            (explained(&[terms::SOUP, terms::SETTING, terms::SITE, terms::ASH, terms::UNSETTLED]))
            @for note in &self.summary.notes { (super::html::note(note)) }
            nav { @for (name, _) in &sections { a href={ "#" (name.to_lowercase()) } { (name) } " " } }
            @for (name, content) in &sections {
                h2 id=(name.to_lowercase()) { (name) }
                (content)
            }
            p.note { "Made by quasilife " (env!("CARGO_PKG_VERSION")) "." }
        };
        let drawings = galleries.iter().flatten().map(|(_, drawing)| drawing);
        let drawings = drawings
            .chain(flights.iter().map(|own| &own.1))
            .chain(guns.iter().map(|own| &own.1))
            .chain(finds.drawings());
        write_document(title, drawings, body, out)
    }

    /// What the settings share, and a name for each.
    pub(super) fn names(&self) -> (String, Vec<String>) {
        let parts: Vec<_> = self.summary.settings.iter().map(|setting| setting.parts()).collect();
        contrast(&parts.iter().map(Vec::as_slice).collect::<Vec<_>>())
    }

    fn totals(&self) -> String {
        let settings = &self.summary.settings;
        let soups = counted(settings.iter().map(|setting| setting.soups).sum(), "soup");
        let unsettled = whole(settings.iter().map(|setting| setting.unsettled).sum());
        let (shared, _) = self.names();
        let shared = if shared.is_empty() { shared } else { format!(" ({shared})") };
        let settings = counted(settings.len() as u64, "setting");
        format!("{soups} in {settings}{shared}; {unsettled} did not settle.")
    }

    /// A few plots of each kind, and the rest in folds. None if there are no plots.
    fn figures(&self, groups: Vec<PlotGroup>, options: &RunOptions) -> Result<Option<Markup>> {
        let (mut shown, mut folds) = (Vec::new(), Vec::new());
        for PlotGroup { kind, plots } in groups {
            let mut order: Vec<_> = (0..plots.len()).collect();
            order.sort_by_key(|&at| ((self.summary.settings[plots[at].0].density - LIVELY).abs() * 1e6).round() as u64);
            order.truncate(MOST_PLOTS);
            let (open, rest) = order.split_at_mut(plots.len().min(MOST_PLOTS_OPEN));
            let figures = |chosen: &mut [usize]| -> Result<Vec<Markup>> {
                chosen.sort_unstable();
                chosen.iter().map(|&at| framed(&plots[at].1, kind.caption(), options)).collect()
            };
            shown.extend(figures(open)?);
            if !rest.is_empty() {
                let cut = if plots.len() > MOST_PLOTS { "; --plots writes all" } else { "" };
                let summary = format!("{}: {} more{cut}", plots[0].1.title, rest.len());
                folds.push(folded(&summary, side_by_side(&figures(rest)?)));
            }
        }
        if shown.is_empty() {
            return Ok(None);
        }
        Ok(Some(html! {
            (explained(&[terms::LIFETIME, terms::REACH, terms::ASH_DENSITY, terms::PERIOD]))
            (side_by_side(&shown))
            @for fold in folds { (fold) }
        }))
    }

    fn settings(&self) -> Markup {
        let has_late = self.summary.settings.iter().any(|setting| setting.late_density.is_some());
        let rows = self.summary.settings.iter().zip(self.names().1).map(|(setting, name)| {
            let means = Measure::ALL.map(|measure| setting.statistics(measure)).map(|own| estimate(own.mean, own.se));
            let late = [setting.late_density, setting.late_activity].into_iter().filter(|_| has_late);
            let late = late.map(|own| estimate(own.map(|own| own.mean), own.and_then(|own| own.se)));
            let longest = setting.lifetime.max.map(|lifetime| figure(lifetime, 4));
            let rest = [longest, setting.longest_lived.first().cloned()].map(Option::unwrap_or_default);
            [name, whole(setting.soups), whole(setting.unsettled)]
                .into_iter()
                .chain(means)
                .chain(late)
                .chain(rest)
                .collect()
        });
        let late = if has_late { &[terms::LATE_DENSITY, terms::LATE_ACTIVITY][..] } else { &[] };
        let numbers = ["soups", "unsettled", "lifetime", "ash population", "reach", "ash density"].into_iter();
        let numbers = numbers.chain(late.iter().map(|term| term.0)).chain(["longest life"]);
        let columns =
            Vec::from_iter([Text("setting")].into_iter().chain(numbers.map(Number)).chain([Word("its soup")]));
        html! {
            p.note { "Means, with their standard errors. All but the late ones are over the settled soups." }
            (explained(&[&[terms::LIFETIME, terms::REACH, terms::ASH_DENSITY], late].concat()))
            (table("The settings", &columns, rows))
        }
    }
}

/// The maps of one measure are shown at a time. None if there are no maps.
fn maps_to_choose_from(groups: Vec<PlotGroup>, options: &RunOptions) -> Result<Option<Markup>> {
    if groups.is_empty() {
        return Ok(None);
    }
    Ok(Some(html! {
        (explained(&[terms::LIFETIME, terms::REACH, terms::ASH_DENSITY, terms::LATE_DENSITY, terms::LATE_ACTIVITY]))
        div.choice role="radiogroup" aria-label="Colour by" {
            @for (place, PlotGroup { kind, plots }) in groups.iter().enumerate() {
                label { input type="radio" name="map" checked[place == 0]; " " (plots[0].1.axes[1].0) }
                section.plots { @for (_, plot) in plots.iter().take(MOST_MAPS) { (framed(plot, kind.caption(), options)?) } }
            }
        }
    }))
}

fn periods(censuses: &[CensusSection]) -> Markup {
    html! {
        p.note { (PERIODS_NOTE) }
        (explained(&[terms::PERIOD, terms::OBJECT, terms::CLASS, terms::TRIVIAL]))
        div.columns { @for census in censuses { div { h3 { (census.name) } (census.periods()) } } }
    }
}

/// There is a gallery for each census. `all` counts those that there was no room for too.
fn objects(censuses: &[CensusSection], galleries: &[Vec<(ObjectGroup, Drawing)>], all: usize) -> Markup {
    html! {
        p.note { (OBJECTS_NOTE) }
        (explained(&[terms::CODE, terms::CLASS, terms::FORM]))
        (where_to_paste())
        (object_key())
        @for (census, gallery) in censuses.iter().zip(galleries) {
            h3 { (census.name) }
            p { (census.totals()) }
            section { @for (group, drawing) in gallery { (census.card(group, drawing)) } }
            (census.tables())
        }
        @if all > censuses.len() {
            p.note { "These are " (censuses.len()) " of " (all) " censuses; " code { "--json" } " has all." }
        }
    }
}

fn side_by_side(figures: &[Markup]) -> Markup {
    html! { section.plots { @for figure in figures { (figure) } } }
}

/// A plot, with links that hold its two files.
fn framed(plot: &Plot, caption: &str, options: &RunOptions) -> Result<Markup> {
    options.interrupt.check()?;
    let (mut svg, mut csv) = (Vec::new(), Vec::new());
    plot.write(crate::PlotFormat::Svg, &Default::default(), &mut svg)?;
    plot.write_csv(&mut csv)?;
    let untitled = PlotOptions { has_title: false, ..PlotOptions::default() };
    let shown =
        chart::svg(plot, &PlotOptions { size: Some(chart::with_room(PLOT_SIZE, plot, &untitled)), ..untitled })?;
    Ok(html! {
        figure {
            b { (plot.title) }
            div.note { (plot.subtitle) }
            // A plot has escaped its own texts.
            (PreEscaped(shown))
            figcaption.note {
                (caption)
                @for (extension, kind, bytes) in [("svg", "image/svg+xml", &svg), ("csv", "text/csv", &csv)] {
                    @let data = format!("data:{kind};base64,{}", BASE64_STANDARD.encode(bytes));
                    " " a download={ (plot.name()) "." (extension) } href=(data) { (extension.to_uppercase()) }
                }
            }
        }
    })
}
