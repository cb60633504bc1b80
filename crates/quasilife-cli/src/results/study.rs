//! A study's results, for a person to read.

use std::collections::BTreeSet;
use std::io::{self, Write};

use quasilife::{
    Abundance, AshType, Estimate, FateKind, LateMean, Measure, SettingSummary, SizeFit, Statistics, Summary,
};

use super::{print_gliders, print_guns};
use crate::terminal::{shortened, table};

/// With more settings than this, each gets one line and no tables of its own.
const MOST_IN_FULL: usize = 4;
/// With more pairs of settings than this, their comparisons are not printed.
const MOST_PAIRS: usize = 40;
/// How many of the commonest objects are listed.
const COMMONEST: usize = 8;

pub fn print_study(out: &mut dyn Write, summary: &Summary) -> io::Result<()> {
    let names = summary.names();
    if summary.settings.len() <= MOST_IN_FULL {
        summary.settings.iter().try_for_each(|setting| in_full(out, setting))?;
    } else {
        let has_late = summary.settings.iter().any(|setting| setting.late_density.is_some());
        let row = |(setting, name): (&SettingSummary, &String)| {
            let means = Measure::ALL.map(|measure| mean(measure, setting.statistics(measure)));
            let late = [setting.late_density, setting.late_activity].map(late_mean).into_iter().filter(|_| has_late);
            let counts = [setting.soups, setting.unsettled].map(|count| count.to_string());
            [name.clone()].into_iter().chain(counts).chain(means).chain(late).collect()
        };
        writeln!(out, "Means and their standard errors; --json gives every figure\n")?;
        let late = if has_late { ",late density,late activity" } else { "" };
        let header = format!("setting,soups,unsettled,lifetime,ash population,reach,ash density{late}");
        table(out, &header, 1..9, summary.settings.iter().zip(&names).map(row))?;
        for (setting, name) in summary.settings.iter().zip(&names) {
            if setting.fates.is_some() {
                writeln!(out, "{name}\n")?;
                print_fates(out, setting)?;
            }
        }
    }
    for (setting, name) in summary.settings.iter().zip(&names) {
        if let Some(types) = &setting.ash_types {
            writeln!(out, "{name}: the neighbourhood types of the ash's live tiles\n")?;
            print_ash_types(out, types)?;
        }
    }
    if !summary.fits.is_empty() {
        writeln!(out, "Mean lifetime against the number N of tiles\n")?;
        let row = |(fit, name): (&SizeFit, String)| vec![name, fit.formula(), number(fit.reduced_chi_squared, 1)];
        table(
            out,
            "settings,fit,χ² per degree of freedom",
            2..3,
            summary.fits.iter().zip(summary.names_of_fits()).map(row),
        )?;
    }
    let mut pairs =
        Vec::from_iter(summary.comparisons.chunk_by(|first, second| (first.a, first.b) == (second.a, second.b)));
    if pairs.len() > MOST_PAIRS {
        writeln!(out, "--json and the report compare the tilings, in {} pairs of settings.\n", pairs.len())?;
        pairs.clear();
    }
    for pair in pairs {
        let [a, b] = [pair[0].a, pair[0].b];
        writeln!(out, "{} against {}\n", names[a], names[b])?;
        let rows = pair.iter().map(|comparison| {
            vec![
                comparison.measure.to_string(),
                estimate(comparison.measure, comparison.difference, comparison.difference_se),
                number(comparison.a12, 3),
                number(comparison.log10_p, 1),
                comparison.conclusion(summary.settings[a].tiling, summary.settings[b].tiling),
            ]
        });
        table(out, ",difference,A12,log10 p,conclusion", 1..4, rows)?;
    }
    for note in &summary.notes {
        writeln!(out, "Note: {note}")?;
    }
    Ok(())
}

fn in_full(out: &mut dyn Write, setting: &SettingSummary) -> io::Result<()> {
    writeln!(
        out,
        "{}: {}, {} unsettled\n",
        setting.description(),
        quasilife::with_noun(setting.soups, "soup"),
        setting.unsettled
    )?;
    print_fates(out, setting)?;
    let row = |measure: Measure| {
        let statistics = setting.statistics(measure);
        let Statistics { sd, q1, median, q3, max, .. } = *statistics;
        let whole = [q1, median, q3, max].map(|value| match value {
            Some(value) if measure != Measure::AshDensity => value.to_string(),
            _ => number(value, places(measure)),
        });
        [measure.to_string(), mean(measure, statistics), number(sd, places(measure))].into_iter().chain(whole).collect()
    };
    if setting.unsettled < setting.soups {
        table(out, ",mean ± se,sd,q1,median,q3,max", 1..7, Measure::ALL.map(row))?;
    }
    if let Some(LateMean { soups, .. }) = setting.late_density {
        let rows = [("late density", setting.late_density), ("late activity", setting.late_activity)];
        let header = format!("{soups} unsettled,mean ± se");
        table(out, &header, 1..2, rows.map(|(name, figure)| vec![name.into(), late_mean(figure)]))?;
    }

    // After the commonest objects comes the commonest of each other period.
    let mut listed: Vec<&Abundance> = Vec::new();
    for object in &setting.objects {
        if listed.len() < COMMONEST || listed.iter().all(|earlier| earlier.period != object.period) {
            listed.push(object);
        }
    }
    let settled = (setting.soups - setting.unsettled) as f64;
    let rows = listed.into_iter().map(|object| {
        let rate = object.count as f64 / settled;
        let rate = if rate < 0.001 { format!("{rate:.1e}") } else { format!("{rate:.4}") };
        vec![shortened(&object.code), object.count.to_string(), rate, object.example.clone()]
    });
    if !setting.objects.is_empty() {
        table(out, "object,count,per soup,example", 1..3, rows)?;
        let true_objects = setting.objects.iter().filter(|object| !object.trivial);
        let periods: BTreeSet<_> = true_objects.filter_map(|object| object.period).collect();
        let periods: Vec<_> = periods.iter().map(u64::to_string).collect();
        writeln!(out, "  {:<24}{}", "Periods of objects", periods.join(", "))?;
    }
    for (label, soups) in [("Longest-lived", &setting.longest_lived), ("First unsettled", &setting.unsettled_examples)]
    {
        if let Some(soup) = soups.first() {
            writeln!(out, "  {label:<24}{soup}")?;
        }
    }
    writeln!(out)
}

/// Prints nothing unless the setting counts gliders.
fn print_fates(out: &mut dyn Write, setting: &SettingSummary) -> io::Result<()> {
    let (Some(fates), Some(examples), Some(gliders)) = (setting.fates, &setting.fate_examples, &setting.gliders) else {
        return Ok(());
    };
    let row = |fate: FateKind| {
        vec![fate.to_string(), fates.of(fate).to_string(), examples.get(&fate).cloned().unwrap_or_default()]
    };
    table(out, "fate,soups,example", 1..2, FateKind::all().map(row))?;
    if let Some(soups @ 1..) = setting.soups_with_gliders {
        writeln!(out, "  Soups that made a glider, whatever their fate: {soups}\n")?;
    }
    print_gliders(out, gliders)?;
    print_guns(out, setting.guns.as_deref().unwrap_or_default())
}

fn print_ash_types(out: &mut dyn Write, types: &[AshType]) -> io::Result<()> {
    let row = |own: &AshType| {
        let [share, ash_share] =
            [own.covered_share, own.ash_share].map(|share| number(share.map(|share| 100.0 * share), 1));
        vec![
            own.kind.into(),
            own.neighbours.to_string(),
            share,
            ash_share,
            format!("{:.2}", Estimate { value: own.preference, error: own.preference_se }),
            own.example.clone(),
        ]
    };
    table(out, "kind,neighbours,% of tiles covered,% of ash,preference ± se,example", 1..5, types.iter().map(row))
}

fn places(measure: Measure) -> usize {
    if measure == Measure::AshDensity { 5 } else { 2 }
}

fn number(value: Option<f64>, places: usize) -> String {
    value.map_or_else(|| "-".into(), |value| format!("{value:.places$}"))
}

fn mean(measure: Measure, statistics: &Statistics) -> String {
    statistics.mean.map_or("-".into(), |_| estimate(measure, statistics.mean, statistics.se))
}

fn late_mean(figure: Option<LateMean>) -> String {
    figure.map_or("-".into(), |LateMean { mean, se, .. }| format!("{:.3}", Estimate { value: Some(mean), error: se }))
}

fn estimate(measure: Measure, value: Option<f64>, error: Option<f64>) -> String {
    format!("{:.*}", places(measure), Estimate { value, error })
}
