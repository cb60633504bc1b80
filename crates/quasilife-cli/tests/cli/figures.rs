//! Time series, histograms, the ash's types, and plots for print.

use std::collections::BTreeMap;

use serde_json::json;

use crate::Lab;

fn rows(lab: &Lab, name: &str) -> Vec<BTreeMap<String, String>> {
    csv::Reader::from_path(lab.path(name)).unwrap().deserialize().map(Result::unwrap).collect()
}

fn column(rows: &[BTreeMap<String, String>], title: &str) -> Vec<f64> {
    rows.iter().map(|row| row[title].parse().unwrap()).collect()
}

#[test]
fn a_patterns_series_goes_from_its_own_generation_to_the_last() {
    let lab = Lab::new();
    lab.text("run --object blinker --generations 7 -o later.qlife");
    lab.text("run later.qlife --generations 2 --series blinker.csv --plots plots");
    assert_eq!(lab.read("blinker.csv"), "generation,population,changes,reach\n7,3,0,3\n8,3,4,5\n9,3,4,5\n");
    assert!(lab.read("plots/activity-against-time.svg").contains("Activity against time"));
    lab.refuses("run later.qlife --generations 2^40 --series long.csv", "at most 10000000 generations");
    lab.refuses("run later.qlife --generations 2 --series later.qlife", "that is the pattern");
}

#[test]
fn a_settings_series_is_the_mean_of_its_soups() {
    let lab = Lab::new();
    let study = lab.json("soup --tiling rhomb --tiles 60 --soups 5 --series means.csv --db study.db");
    let (means, last) = (rows(&lab, "means.csv"), &study["settings"][0]["lifetime"]["max"].as_f64().unwrap());
    assert_eq!(column(&means, "generation").last(), Some(last));
    let soups = (0..5).map(|number| {
        lab.text(&format!("run --soup {}_n{number} --generations {last} --series one.csv", means[0]["setting"]));
        rows(&lab, "one.csv")
    });
    let soups: Vec<_> = soups.collect();
    for title in ["population", "changes", "reach"] {
        let sum = |step: usize| soups.iter().map(|soup| column(soup, title)[step]).sum::<f64>();
        assert_eq!(column(&means, title), (0..means.len()).map(|step| sum(step) / 5.0).collect::<Vec<_>>());
    }
    lab.text("report study.db --series stored.csv");
    assert_eq!(lab.read("stored.csv"), lab.read("means.csv"));
}

#[test]
fn a_mean_series_says_how_many_soups_it_leaves_out() {
    let lab = Lab::new();
    let words = "soup --tiling rhomb --tiles 10,500 --soups 20 --max-generations 6 --csv soups.csv --series means.csv --plots plots";
    let told = String::from_utf8(lab.command(words).assert().success().get_output().stderr.clone()).unwrap();
    let unsettled = rows(&lab, "soups.csv")[..20].iter().filter(|soup| soup["lifetime"].is_empty()).count();
    assert!(
        (1..20).contains(&unsettled) && told.contains(&format!("unsettled soups, {} of 40", unsettled + 20)),
        "{told}"
    );
    let means = rows(&lab, "means.csv");
    let (large, small) = means.split_last().unwrap();
    assert!(lab.read("plots/reach-against-time.svg").contains(&format!("; {unsettled} in all)")));
    let counts = [20 - unsettled, unsettled].map(|count| count.to_string());
    assert!(small.len() > 1 && small.iter().all(|row| [&row["soups"], &row["unsettled"]] == counts.each_ref()));
    assert_eq!([&large["population"], &large["soups"], &large["unsettled"]], ["NaN", "0", "20"]);
}

#[test]
fn histograms_and_types_come_on_request_and_add_up_to_the_means() {
    let lab = Lab::new();
    let words = "soup --tiling kagome --bounded --tiles 60 --soups 50";
    let (plain, full) = (lab.json(words), lab.json(&format!("{words} --histograms --types")));
    assert!(plain["settings"][0].get("histograms").is_none() && plain["settings"][0].get("ash_types").is_none());
    let setting = &full["settings"][0];
    let total = |measure: &str| -> f64 {
        let pairs = setting["histograms"][measure].as_array().unwrap().iter();
        pairs.map(|pair| pair[0].as_f64().unwrap() * pair[1].as_f64().unwrap()).sum()
    };
    for measure in ["lifetime", "ash_population", "reach", "ash_density"] {
        assert!((total(measure) / 50.0 - setting[measure]["mean"].as_f64().unwrap()).abs() < 1e-9);
    }
    let types = setting["ash_types"].as_array().unwrap();
    assert_eq!(types.iter().map(|own| own["ash_count"].as_f64().unwrap()).sum::<f64>(), total("ash_population"));
    // Kagome has two triangles to each hexagon.
    let shares: BTreeMap<_, _> = types.iter().map(|own| (own["neighbours"].to_string(), &own["share"])).collect();
    assert_eq!(json!(shares), json!({"6": 2.0 / 3.0, "12": 1.0 / 3.0}));
}

#[test]
fn several_plots_of_a_kind_are_named_for_their_settings_and_their_rows_hold_the_parts() {
    let lab = Lab::new();
    lab.text("soup --tiles 20,40 --density 0.3,0.4 --soups 8 --plots named");
    let name = "named/lifetime-distribution_kite-dart+rhomb_B3S23_40-tiles_density-0.3.csv";
    assert!(lab.read(name).starts_with("series,lifetime,share_of_soups_per_generation,low,high,soups,tiling,"));
    for row in rows(&lab, "named/lifetime-against-density.csv") {
        assert_eq!(row["density"], row["initial_density"]);
        assert_eq!(row["series"], format!("{}, {}, {} tiles", row["tiling"], row["rule"], row["region"]));
    }
}

#[cfg(feature = "print")]
#[test]
fn a_plot_for_print_has_its_size_in_every_format() {
    let lab = Lab::new();
    let look = "--plot-format svg,png,pdf --plot-size 3x2in --plot-palette grey --no-title";
    lab.text(&format!("run --object glider --generations 4 --plots out {look}"));
    let file = |extension| std::fs::read(lab.path(&format!("out/reach-against-time.{extension}"))).unwrap();
    assert_eq!(file("png")[16..24], [900u32.to_be_bytes(), 600u32.to_be_bytes()].concat());
    assert!(String::from_utf8_lossy(&file("pdf")).contains("/MediaBox [0 0 216 144]"));
    let svg = lab.read("out/reach-against-time.svg");
    assert!(svg.contains(r#"width="288" height="192""#) && svg.matches("Reach against time").count() == 1);
    assert!(svg.split('#').skip(1).all(|colour| colour[..2] == colour[2..4] && colour[..2] == colour[4..6]));
}
