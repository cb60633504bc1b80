use super::numbers::{estimate, figure};
use super::*;
use crate::{Density, Measure, Region, Rule, RunOptions, Study, Sweep};

fn run(sweep: &Sweep, soups: u64) -> Vec<Record> {
    Study::new(&sweep.settings().unwrap(), 0..soups).run(&RunOptions::default(), |_| Ok(())).unwrap().records
}

fn sweep(sizes: &[u64], densities: &str) -> Sweep {
    let regions = sizes.iter().map(|&size| Region::nearest(size).unwrap()).collect();
    Sweep { regions, densities: Density::list(densities).unwrap(), ..Sweep::default() }
}

fn text(write: impl FnOnce(&mut Vec<u8>) -> crate::Result<()>) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn page_of(records: &[Record]) -> String {
    text(|out| Report::new(records).write_page("", &RunOptions::default(), out))
}

#[test]
fn a_band_is_the_standard_error_times_students_t() {
    let records = run(&sweep(&[30], "0.5,0.3"), 1024);
    let report = Report::new(&records);
    let (point, lifetime) = (report.plots()[0].series[1].points[0], &report.summary.settings[3].lifetime);
    assert_eq!((point.x, Some(point.y), point.soups), (0.3, lifetime.mean, 1024));
    // Four groups of sites have three degrees of freedom.
    assert!((point.margin.unwrap() / lifetime.se.unwrap() - 3.182446).abs() < 1e-5);
}

#[test]
fn a_time_limit_leaves_soups_out_of_the_series_and_the_types_and_is_no_failure() {
    let (records, options) = (run(&sweep(&[30], "0.35"), 300), RunOptions::default());
    let within = |seconds: Option<u64>| {
        let report = Report::new(&records).with_time_limit(seconds.map(Duration::from_secs));
        let report = report.with_series(None, &options, &|_| ()).unwrap().with_ash_types(&options, &|_| ()).unwrap();
        let types = report.summary.settings[0].ash_types.as_ref();
        let in_ash = types.map(|types| types.iter().map(|kind| kind.ash_count).sum::<u64>());
        (report.series[0].patterns, in_ash, report.summary.notes[Report::new(&records).summary.notes.len()..].to_vec())
    };
    assert!(matches!(within(None), (300, Some(1..), _)));
    assert_eq!(within(Some(3600)), within(None));
    let (patterns, in_ash, notes) = within(Some(0));
    assert_eq!((patterns, in_ash, notes.len()), (0, None, 4));
    assert_eq!(notes[0], "Time ran out for the series of s1_kite-dart_30_0.35_1, after 0 of its 300 soups.");
}

#[test]
fn the_plots_of_lifetimes_count_the_soups() {
    let records = run(&sweep(&[100], "0.35"), 1000);
    let lifetimes = &records[1].tally().distribution(Measure::Lifetime).histogram;
    let from = |least: f64| lifetimes.range(least as u64..).map(|(_, soups)| soups).sum::<u64>();
    let [histogram, tail, periods] =
        <[_; 3]>::try_from(Report::new(&records).plots()).unwrap().map(|plot| plot.series[1].points.clone());
    let (width, counted) = (histogram[1].x - histogram[0].x, histogram.iter().map(|bin| bin.soups).sum::<u64>());
    assert!(counted >= 990 && counted + from(width * histogram.len() as f64) == 1000);
    assert!(histogram.iter().all(|bin| (bin.y * width * 1000.0 - bin.soups as f64).abs() < 1e-9));
    assert!(tail.iter().all(|point| point.y == from(point.x) as f64 / 1000.0));
    assert_eq!(tail.last().unwrap().x as u64, *lifetimes.keys().last().unwrap());
    assert_eq!(periods.iter().map(|point| point.soups).sum::<u64>(), 1000);
}

#[test]
fn more_than_six_series_make_several_plots_that_each_compare_the_tilings() {
    let records = run(&sweep(&[10, 20, 30, 40], "0.3,0.5"), 5);
    let plots = Report::new(&records).plots();
    let labels = |name: &str| -> Vec<_> {
        plots.iter().find(|plot| plot.name == name).unwrap().series.iter().map(|series| &series.label).collect()
    };
    assert_eq!(labels("reach-against-density_kite-dart+rhomb_B3S23_40-tiles"), ["kite-dart", "rhomb"]);
    assert!(labels("lifetime-against-size")[3].starts_with("rhomb, density 0.5: ("));
    assert_eq!(plots.len(), 3 * 4 + 1 + 3 * 8);
}

#[test]
fn users_text_stays_text() {
    const HOSTILE: &str = "=<i a='\"'>&\u{1}";
    let rules = ["B3/S23", "B36/S23"].map(|name| name.parse::<Rule>().unwrap()).into();
    let records = run(&Sweep { rules, ..sweep(&[30], "0.3,0.5") }, 20);
    let mut report = Report::new(&records);
    report.summary.settings.iter_mut().for_each(|setting| setting.prefix_rule(HOSTILE));
    let page = text(|out| report.write_page(HOSTILE, &RunOptions::default(), out));
    assert!(page.contains("<h1>=&lt;i a=") && !page.contains("<i ") && !page.contains('\u{1}'));
    for plot in report.plots() {
        let svg = text(|out| plot.write(crate::PlotFormat::Svg, &Default::default(), out));
        assert!(svg.contains("=&lt;i a=") && !svg.contains("<i ") && !svg.contains('\u{1}'));
        assert!(text(|out| plot.write_csv(out)).lines().all(|row| !row.trim_start_matches('"').starts_with('=')));
    }
}

#[test]
fn studies_with_nothing_to_show_still_have_a_page() {
    let unsettled = Sweep { max_generations: Some(1), ..sweep(&[200], "0.4,0.5") };
    for (records, extent) in [
        (Vec::new(), "0 soups in 0 settings; 0 did not"),
        (run(&sweep(&[1, 2], "0,1"), 1), "8 soups in 8 settings (B3/S23, seed 1); 0 did not"),
        (run(&unsettled, 3), "; 12 did not settle"),
    ] {
        let page = page_of(&records);
        assert!(page.contains(extent) && !page.contains(">NaN"), "{extent}");
    }
}

#[test]
fn a_card_counts_objects_and_the_page_says_when_sites_are_few() {
    // The objects of a five-fold soup come in fives, so their rate is no share of the soups.
    let records = run(&Sweep { symmetries: vec!["five-fold".parse().unwrap()], ..sweep(&[200], "0.35") }, 300);
    let page = page_of(&records);
    assert!(
        page.contains("0.0167 per soup, 5 in all") && !page.contains(">1 in ") && !page.contains("There are few sites")
    );
    let page = page_of(&run(&sweep(&[20], "0.35"), 300));
    assert!(page.contains("There are few sites"));
}

#[test]
fn a_plot_says_when_it_lacks_unsettled_soups() {
    for (max_generations, says) in [(Some(30), true), (None, false)] {
        for plot in Report::new(&run(&Sweep { max_generations, ..sweep(&[100], "0.3,0.4") }, 50)).plots() {
            assert_eq!(
                text(|out| plot.write(crate::PlotFormat::Svg, &Default::default(), out))
                    .contains("Omits unsettled soups (up to"),
                says
            );
        }
    }
}

#[test]
fn a_page_says_what_its_tilings_are_and_counts_one_as_one() {
    let page = page_of(&run(&Sweep { max_generations: Some(1), ..sweep(&[1], "0.5") }, 1));
    assert!(page.contains("<dfn>kite-dart</dfn>: Penrose kites and darts. <dfn>rhomb</dfn>: Penrose rhombs. </p>"));
    assert!(page.contains("(B3/S23, 1 tile, density 0.5, seed 1, at most 1 generation)"));
}

#[test]
fn a_density_is_ruled_out_as_the_longest_lived_only_by_a_clear_difference() {
    for (densities, max_generations, answer) in [
        ("0.05,0.35,0.95", None, "at density 0.35<"),
        ("0.351,0.05,0.35", None, "at density 0.35 or 0.351 (no clear difference)<"),
        ("0.3,0.5", Some(30), "at density 0.3 or 0.5 (unsettled soups leave it open)<"),
    ] {
        let page = page_of(&run(&Sweep { max_generations, ..sweep(&[100], densities) }, 4096));
        assert_eq!(page.matches(answer).count(), 2, "{answer}");
    }
    assert!(!page_of(&run(&sweep(&[20, 30], "0.35"), 10)).contains("live longest"));
}

#[test]
fn the_rarest_are_shared_among_the_tilings_and_a_tie_is_counted() {
    let tilings = ["hat", "rhomb"].map(|name| name.parse().unwrap()).into();
    let records = run(&Sweep { tilings, ..sweep(&[300], "0.4") }, 10_000);
    let (page, summary) = (page_of(&records), Summary::of(&records));
    let rarest = page.split("<h3>The rarest").nth(1).unwrap().split("<h2").next().unwrap();
    assert_eq!(["<b>h-", "<b>r-"].map(|code| rarest.matches(code).count()), [6, 6]);
    let once = summary.settings[0].classes.iter().filter(|own| own.count == 1 && own.period > Some(1) && !own.trivial);
    assert!(
        rarest.contains(&format!("On hat, B3/S23, {} classes were seen once, with room here for 6.", once.count()))
    );
}

#[test]
fn every_period_has_its_label_on_the_plot() {
    let mut plot = Report::new(&run(&sweep(&[10], "0.35"), 10)).plots().pop().unwrap();
    let point = plot.series[0].points[0];
    plot.series[0].points = (101..=190).map(|period| plot::DataPoint { x: period.into(), ..point }).collect();
    let svg = text(|out| plot.write(PlotFormat::Svg, &Default::default(), out));
    assert!((101..=190).all(|period| svg.contains(&format!(">\n{period}\n</text>"))));
}

#[test]
fn a_page_counts_each_soup_that_made_a_glider_once_whatever_its_fate() {
    let settings = ["s1_rhomb_12_0.35_1_rt3.0n1le1to0.0n2ge1to2.0n1eq2to1_k2_e128x64".parse().unwrap()];
    let run = |soups| Study::new(&settings, soups).run(&RunOptions::default(), |_| Ok(())).unwrap().records;
    // The last of these becomes a gun.
    const SOUPS: std::ops::Range<u64> = 248..268;
    let alone = Vec::from_iter(SOUPS.map(|soup| run(soup..soup + 1)[0].tally().gliders.total()));
    let (makers, gliders) = (alone.iter().filter(|&&own| own > 0).count() as u64, alone.iter().sum::<u64>());
    let records = run(SOUPS);
    let ending_so = records[0].tally().fates.counts.of(crate::FateKind::Gliders);
    assert!(ending_so < makers && makers < gliders);
    let page = page_of(&records);
    assert!(page.contains(&format!("Soups that made a glider: {makers} of 20.</b> Gliders in all: {gliders}.")));
    assert!(page.contains(&format!("{gliders} gliders from {makers} of 20 soups")));

    // An older store lacks the counts, and soups that are added to it do not make up for that.
    let older = String::from_utf8(records[0].to_bytes()).unwrap().replace(r#""soups"#, r#""unknown"#);
    let mut older = Record::from_bytes(older.as_bytes()).unwrap();
    older.add(&run(0..12)[0]).unwrap();
    let ending_so = older.tally().fates.counts.of(crate::FateKind::Gliders);
    let page = page_of(&[older]);
    assert!(page.contains(&format!("at least {ending_so} of 32.")) && page.contains(" gliders from 32 soups"));
}

#[test]
fn numbers_keep_the_digits_that_mean_something() {
    let figures = [0.0, 0.1 + 0.2, 0.000_012_345, 12.345, 999.9, -1_234_567.8].map(|value| figure(value, 3));
    assert_eq!(figures, ["0", "0.3", "1.23e-5", "12.3", "1,000", "-1,234,568"]);
    assert_eq!(estimate(Some(68.31234), Some(0.0456)), "68.312 ± 0.046");
}

#[test]
fn a_tiling_has_one_colour_in_every_plot_and_no_two_series_look_alike() {
    let tilings = ["ammann-beenker", "hexagonal", "rhomb"].map(|name| name.parse().unwrap()).into();
    let records = run(&Sweep { tilings, ..sweep(&[10, 20], "0.3,0.5") }, 5);
    let mut colours = std::collections::BTreeMap::new();
    for plot in Report::new(&records).plots() {
        for (place, series) in plot.series.iter().enumerate() {
            let tiling = series.description.split(',').next().unwrap().to_owned();
            assert_eq!(*colours.entry(tiling).or_insert(series.colour), series.colour);
            assert!(plot.series[..place].iter().all(|earlier| earlier.mark != series.mark));
        }
    }
    assert_eq!(std::collections::BTreeSet::from_iter(colours.values()).len(), 3);
}

#[test]
fn a_size_needs_its_unit_and_room_for_the_chart() {
    for text in ["3x2in", " 76.2 × 50.8 MM", "7.62cm x 5.08cm"] {
        assert_eq!(text.parse::<PlotSize>().unwrap().0.map(f64::round), [288.0, 192.0]);
    }
    for (text, cause) in [("600x400", "a unit"), ("10x500mm", "from 40 to 1000 mm"), ("nanxinfin", "from 40")] {
        assert!(text.parse::<PlotSize>().unwrap_err().to_string().contains(cause), "{text}");
    }
    let records = run(&sweep(&[10, 20, 30], "0.3"), 5);
    let options = PlotOptions { size: Some("40x40mm".parse().unwrap()), ..PlotOptions::default() };
    let error = Report::new(&records).plots()[1].write(PlotFormat::Svg, &options, &mut Vec::new()).unwrap_err();
    assert!(error.to_string().contains("no room for its chart"));
}
