use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};

use crate::Lab;

fn rows(text: &str) -> Vec<HashMap<String, String>> {
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

fn is_near(found: &Value, expected: f64, share: f64) -> bool {
    (found.as_f64().unwrap() / expected - 1.0).abs() < share
}

#[test]
fn the_penrose_tilings_give_the_figures_of_a_separate_implementation() {
    let study = Lab::new().json("soup --soups 150000");
    let expected = [
        (68.3, 20.6, [("kd-p1-4-4", 2.83), ("kd-p2-5-3", 0.744), ("kd-p1-5-5", 0.580), ("kd-p4-14-6", 0.098)]),
        (107.7, 17.2, [("r-p1-4-4", 2.95), ("r-p2-5-3", 0.427), ("r-p1-5-5", 0.332), ("r-p12-33-6", 0.0088)]),
    ];
    for (setting, (lifetime, ash, rates)) in study["settings"].as_array().unwrap().iter().zip(expected) {
        assert!(is_near(&setting["lifetime"]["mean"], lifetime, 0.03), "{}", setting["lifetime"]);
        assert!(is_near(&setting["ash_population"]["mean"], ash, 0.03), "{}", setting["ash_population"]);
        for (code, rate) in rates {
            let object = setting["objects"].as_array().unwrap().iter().find(|object| object["code"] == code).unwrap();
            assert!(is_near(&object["count"], rate * 150_000.0, 0.06), "{object}");
        }
    }
    let lifetimes = &study["comparisons"][0];
    assert_eq!([&lifetimes["a"], &lifetimes["b"], &lifetimes["measure"]], [&json!(0), &json!(1), &json!("lifetime")]);
    assert!(lifetimes["a12"].as_f64().unwrap() < 0.3 && lifetimes["log10_p"].as_f64().unwrap() < -50.0);
}

#[test]
fn soups_are_spread_over_a_mesh_that_has_room_and_then_agree_with_its_tiling() {
    let lab = Lab::new();
    lab.text("tiling --tiling rhomb --tiles 12000 -o a.vtu");
    let study = lab.json("soup --tiling a.vtu,rhomb --tiles 300 --soups 20000 --db a.db");
    let verdicts = |study: &serde_json::Value| -> Vec<_> {
        study["comparisons"].as_array().unwrap().iter().map(|own| own["verdict"].as_str().unwrap().to_owned()).collect()
    };
    assert_eq!(verdicts(&study), ["no_clear_difference"; 4]);
    let on_mesh = &study["settings"][0];
    assert!(on_mesh["objects"].as_array().unwrap().iter().all(|object| object["code"] != "edge"));
    let replayed =
        lab.json(&format!("run --soup {} --tiling a.db --until-stable", on_mesh["longest_lived"][0].as_str().unwrap()));
    assert_eq!(replayed["lifetime"].as_f64(), on_mesh["lifetime"]["max"].as_f64());

    // Ids without the field a keep their one site, which is no sample of the tiling.
    let at_middle = lab.json("soup --tiling a.vtu --tiles 300 --soups 300 --sites 1");
    let ids = [on_mesh, &at_middle["settings"][0]].map(|setting| setting["setting"].as_str().unwrap());
    assert_eq!(ids[0], format!("{}_a", ids[1]));
    let mirrored = lab.json("soup --tiling a.vtu --tiles 50 --soups 100 --symmetry mirror");
    assert!(mirrored["settings"][0]["lifetime"]["mean"].as_f64().unwrap() > 5.0);
    assert_eq!(verdicts(&lab.json("soup --tiling a.vtu,rhomb --tiles 9000 --soups 40")), ["too_few_sites"; 4]);
    lab.refuses("soup --tiling a.vtu --tiles 9000 --sites 32", "no room");
}

#[test]
fn an_ash_in_which_nothing_changed_prefers_no_type_by_more_than_its_error() {
    let study = Lab::new().json("soup --tiling rhomb --tiles 12 --soups 1000 --rule B/S0123456789(10)(11) --types");
    let types = study["settings"][0]["ash_types"].as_array().unwrap();
    let covered: Vec<_> = types.iter().filter(|own| own["covered_share"] != 0.0).collect();
    assert!(covered.len() > 8);
    for own in covered {
        let [preference, error] = ["preference", "preference_se"].map(|field| own[field].as_f64().unwrap());
        assert!((preference - 1.0).abs() < 3.0 * error && error < 0.15, "{own}");
    }
}

#[test]
fn a_study_with_no_end_stops_in_time_to_run_its_soups_again() {
    let lab = Lab::new();
    let study = lab.json("soup --tiling kite-dart --tiles 30 --time 9s --series s.csv --types");
    let setting = &study["settings"][0];
    assert!(setting["soups"].as_u64().unwrap() > 0 && setting["ash_types"].is_array());
    assert!(lab.read("s.csv").lines().count() > 10);
}

#[test]
fn the_periods_of_objects_leave_out_those_that_only_whole_ashes_have() {
    let (lab, study) = (Lab::new(), "soup --tiling kite-dart --soups 20000");
    assert!(lab.json(study)["settings"][0]["periods"].get("30").is_some());
    let text = lab.text(study);
    let periods = text.lines().find_map(|line| line.trim().strip_prefix("Periods of objects")).unwrap();
    assert!(periods.ends_with(", 15"), "{periods}");
}

#[test]
fn an_oscillator_too_large_to_describe_is_counted_by_its_code() {
    let lab = Lab::new();
    let study = "soup --tiling kite-dart --rule goucher --start-states all --tiles 12 --seed 2 --first 1288 --soups 1";
    let found = lab.json(&format!("{study} --db a.db --report a.html"));
    let setting = &found["settings"][0];
    // One of Goucher's loops, whose period is twice its 22,220 tiles.
    assert_eq!([&setting["objects"][0]["period"], &setting["forms"]], [&json!(44440), &json!([])]);
    assert_eq!(lab.json("report a.db"), found);
    assert!(lab.read("a.html").contains("Too large to draw"));
}

#[test]
fn the_tables_end_in_conclusions() {
    let text = Lab::new().text("soup --soups 3000");
    let lifetime = text.lines().rfind(|line| line.trim_start().starts_with("lifetime")).unwrap();
    assert!(lifetime.ends_with("greater on rhomb") && text.contains("kd-p1-4-4"), "{text}");
}

#[test]
fn the_rows_that_spread_furthest_replay_on_the_reference_engine() {
    let lab = Lab::new();
    let mut rows = rows(&lab.text("soup --tiles 60 --soups 20000 --csv -"));
    rows.sort_by_key(|row| std::cmp::Reverse(row["reach"].parse::<u64>().unwrap()));
    assert!(rows[0]["reach"].parse::<u64>().unwrap() > 600);
    for row in &rows[..5] {
        let run = lab.json(&format!("run --soup {} --until-stable --engine reference", row["id"]));
        let replayed = ["lifetime", "period", "population", "reach"].map(|field| run[field].to_string());
        assert_eq!(replayed, ["lifetime", "period", "ash_population", "reach"].map(|field| row[field].clone()));
    }
}

#[test]
fn output_does_not_depend_on_threads_or_vector_level_or_on_how_a_run_is_split() {
    let lab = Lab::new();
    let run = |flags: &str| {
        let json = lab.text(&format!("soup --tiling rhomb --tiles 300 --json --csv rows.csv {flags}"));
        (json, lab.read("rows.csv"))
    };
    let whole = run("--soups 1500 --threads 1");
    assert_eq!(run("--soups 1500 --threads 5"), whole);
    assert_eq!(run("--soups 1500 --vector-level baseline"), whole);
    assert_eq!(run("--soups 1500 --one-by-one"), whole);
    let parts = ["--soups 77", "--first 77 --soups 2", "--first 79 --soups 1421"].map(|flags| rows(&run(flags).1));
    assert_eq!(parts.concat(), rows(&whole.1));
    assert!(whole.1.starts_with("id,tiling,density,lifetime,period,ash_population,reach,site,"));
}

#[test]
fn each_combination_of_the_lists_is_one_setting() {
    let study = Lab::new().json("soup --tiling p2,rhomb,kite-dart --density 0.1..0.3:0.1 --tiles 20,30 --soups 1e1");
    let settings = study["settings"].as_array().unwrap();
    assert_eq!(settings.len(), 12);
    assert_eq!(
        [&settings[5]["density"], &settings[5]["tiles"], &settings[5]["soups"]],
        [&json!(0.3), &json!(30), &json!(10)]
    );
    assert_eq!(study["comparisons"].as_array().unwrap().len(), 6 * 4);
    assert_eq!(settings[0]["lifetime"]["se"], Value::Null);
}

#[test]
fn an_explosive_rule_is_unsettled_at_the_stated_limit() {
    let study = Lab::new().json("soup --tiling rhomb --rule B2/S --soups 64");
    let setting = &study["settings"][0];
    assert_eq!([&setting["unsettled"], &setting["max_reach"]], [&json!(64), &json!(110_000)]);
    assert_eq!(setting["unsettled_examples"][63], "s1_rhomb_1000_0.35_1_rb2s_n63");
    assert_eq!(setting["lifetime"]["mean"], Value::Null);
}

#[test]
fn a_limit_that_soups_keep_passing_is_named_once_with_what_to_change() {
    let warnings = |flags| {
        let output =
            Lab::new().command(&format!("soup --tiling rhomb --tiles 30 --soups 600 {flags}")).output().unwrap();
        let errors = String::from_utf8(output.stderr).unwrap();
        errors.lines().filter(|line| line.starts_with("warning")).map(String::from).collect::<Vec<_>>()
    };
    for (flags, advice) in [
        (
            "--rule B2/S/C4 --max-reach 500 --density 0.3,0.4",
            "spread over more than 500 tiles, and count as unsettled. Lower --max-reach",
        ),
        ("--max-generations 5", "did not repeat within 5 generations, and count as unsettled. Lower --max-generations"),
    ] {
        let warnings = warnings(flags);
        assert!(warnings.len() == 1 && warnings[0].contains(advice), "{warnings:?}");
    }
    assert_eq!(warnings("--seed 1"), [""; 0]);
}

#[test]
fn soups_can_start_in_every_state_of_the_rule() {
    let study = |flags| {
        Lab::new()
            .json(&format!("soup --tiling kite-dart --rule goucher --tiles 30 --soups 200 --max-reach 500 {flags}"))
    };
    let [usual, all] = ["--seed 1", "--start-states all"].map(|flags| study(flags)["settings"][0].clone());
    assert_eq!(
        [&usual["start_states"], &all["start_states"], &usual["lifetime"]["max"]],
        [&json!(1), &json!(3), &json!(0.0)]
    );
    assert!(all["lifetime"]["mean"].as_f64().unwrap() > 2.0);
}

#[test]
fn a_random_seed_is_printed() {
    let output = Lab::new().command("soup --soups 1 --seed random --json").output().unwrap();
    let study: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(String::from_utf8(output.stderr).unwrap(), format!("The seed is {}.\n", study["settings"][0]["seed"]));
}

#[test]
fn bad_input_gets_one_line() {
    let lab = Lab::new();
    for (flags, cause) in [
        ("soup --density 1.5", "from 0 to 1"),
        ("soup --density -0.1", "from 0 to 1"),
        ("soup --density NaN", "not a decimal"),
        ("soup --density 0.9..0.1:0.1", "upwards"),
        ("soup --density 0..1:1e-9", "more than"),
        ("soup --tiles 0", "at least one tile"),
        ("soup --tiles 1e12", "at most"),
        ("soup --box 16", "width and a height"),
        ("soup --soups 0", "at least one soup"),
        ("soup --soups 1e18", "numbered below"),
        ("soup --tiling turtle", "unknown tiling"),
        ("soup --rule B3/S2x", "B3/S2x"),
        ("soup --rule B03/S23", "empty space"),
        ("soup --torus", "square grid"),
        ("soup --sites 0", "from 1 to"),
        ("soup --sites 50 --soups 49", "at least as many soups"),
        ("soup --sites 50 --symmetry five-fold", "site is fixed"),
        ("soup --sites 50 --tiling square --box 8x8", "site is fixed"),
        ("soup --symmetry D8_1", "five-fold"),
        ("soup --symmetry five-fold --offsets 0.1,0.2,0.3,0.15,0.25", "lacks the symmetry"),
        ("soup --csv missing/rows.csv", "no such folder"),
        ("run --soup s1_rhomb_1000", "not a soup id"),
        ("run --soup s2_rhomb_1000_0.35_1_n4", "newer version"),
        ("run --soup s1_rhomb_1000_0.35_1_z9_n4", "no field"),
    ] {
        lab.refuses(flags, cause);
    }
}

#[test]
fn a_small_standard_error_is_not_shown_as_zero() {
    let tables = Lab::new().text("soup --tiling rhomb --tiles 20 --density 0.05 --soups 50000");
    let errors: Vec<_> = tables.split("± ").filter_map(|rest| rest.split(' ').next()?.parse::<f64>().ok()).collect();
    assert!(errors.len() == 4 && errors.iter().all(|&error| error > 0.0) && errors[1] < 0.005, "{tables}");
}

#[test]
fn two_sites_that_agree_by_chance_give_no_small_error_and_the_advice_works() {
    let (lab, study) = (Lab::new(), "soup --tiling rhomb --soups 500 --seed 28");
    let text = lab.text(study);
    assert!(
        text.contains("107.97 ± 1.72") && text.contains("There are few sites") && text.contains("--sites 32"),
        "{text}"
    );

    let spread = lab.json(&format!("{study} --sites 32 --csv rows.csv"));
    assert_eq!([&spread["notes"], &spread["settings"][0]["sites"]], [&json!([]), &json!(32)]);
    let rows = rows(&lab.read("rows.csv"));
    assert!(rows.iter().map(|row| &row["site"]).collect::<HashSet<_>>().len() >= 32);
    assert_eq!(rows[499]["id"], "s1_rhomb_1000_0.35_28_s32_n499");
    let replayed = lab.json(&format!("run --soup {} --until-stable --engine reference", rows[499]["id"]));
    assert_eq!(replayed["lifetime"].to_string(), rows[499]["lifetime"]);
}

#[test]
fn sites_are_never_advised_where_one_is_fixed() {
    let lab = Lab::new();
    for flags in ["--tiling square --box 6x6", "--tiles 50 --symmetry five-fold", "--tiling square,rhomb --box 6x6"] {
        assert!(!lab.text(&format!("soup --soups 300 {flags}")).contains("--sites"), "{flags}");
    }
}

#[test]
fn a_limit_that_cuts_off_the_long_lives_gives_no_conclusion() {
    let (lab, study) = (Lab::new(), "soup --tiling rhomb,square --density 0.1 --max-generations 45 --soups 4000");
    let text = lab.text(study);
    assert!(!text.contains("greater on") && text.contains("that they could overturn"), "{text}");
    assert_eq!(lab.json(study)["comparisons"][0]["verdict"], "unsettled");
}

#[test]
fn sites_are_neither_advised_nor_claimed_for_soups_too_late_to_have_them() {
    let (lab, study) = (Lab::new(), "soup --tiling rhomb --tiles 20 --soups 500 --first 1e9");
    assert!(!lab.text(study).contains("--sites"));
    let told = lab.command(&format!("{study} --sites 32")).output().unwrap().stderr;
    assert!(String::from_utf8(told).unwrap().contains("lie at 1, not 32"));
}

#[test]
fn two_soups_that_agree_give_no_conclusion() {
    let text = Lab::new().text("soup --symmetry five-fold --tiles 30 --density 0.1 --soups 2 --seed 51");
    assert!(text.contains("too few soups to tell") && !text.contains("greater on"), "{text}");
}
