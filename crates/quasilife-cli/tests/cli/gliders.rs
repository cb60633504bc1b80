//! Fates, the census of gliders, and scans.

use serde_json::{Value, json};

use crate::Lab;

pub const GOSPER_GUN: &str =
    "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!";
/// Its engine and its escorts are spaceships, and together they make gliders.
const SPACE_RAKE: &str = "11b2o5b4o$9b2ob2o3bo3bo$9b4o8bo$10b2o5bo2bo2$8bo$7b2o8b2o$6bo9bo2bo$7b5o4bo2bo$8b4o3b2ob2o$11bo4b2o4$\
        18b4o$o2bo13bo3bo$4bo16bo$o3bo12bo2bo$b4o!";

/// The fate, and the count of each species.
fn fate(found: &Value) -> (&str, Vec<u64>) {
    let counts = found["gliders"].as_array().unwrap().iter().map(|glider| glider["count"].as_u64().unwrap());
    (found["fate"].as_str().unwrap(), counts.collect())
}

#[test]
fn the_r_pentomino_keeps_its_lifetime_and_objects_and_has_six_gliders() {
    let lab = Lab::new();
    lab.write("r.rle", "b2o$2o$bo!");
    let found = lab.json("identify r.rle");
    assert_eq!(
        (fate(&found), &found["lifetime"], &found["objects"][1]["count"]),
        (("gliders", vec![6]), &json!(1103), &json!(6))
    );
    let glider = &found["gliders"][0];
    assert_eq!(
        [&glider["pattern"], &glider["period"], &glider["speed"]],
        [&json!("xq4_153"), &json!(4), &json!(0.353553)]
    );
    assert_eq!(glider["headings"].as_array().unwrap().len(), 6);
}

#[test]
fn each_fate_is_told_from_the_others() {
    let lab = Lab::new();
    lab.write("gun.rle", GOSPER_GUN);
    lab.write("seeds.rle", "x = 3, y = 2, rule = B2/S\n2o$2bo!");
    let gun = lab.json("identify gun.rle --max-generations 20000");
    assert_eq!((fate(&gun).0, &gun["gliders"][0]["species"]), ("linear", &json!("xq4_153")));
    assert_eq!(fate(&lab.json("identify --soup s1_rhomb_1000_0.35_1_n42")), ("settled", vec![]));
    assert_eq!(fate(&lab.json("identify --soup s1_rhomb_1000_0.35_1_n42 --max-generations 9")), ("undecided", vec![]));
    assert_eq!(fate(&lab.json("identify --soup s1_hat_30_0.5_1_rb2s123_n1")), ("explosive", vec![]));
    assert!(lab.text("identify gun.rle --max-generations 20000").contains("Fate: linear"));
}

#[test]
fn growth_is_given_up_for_its_work_only_under_the_usual_limits() {
    let lab = Lab::new();
    lab.write("gun.rle", GOSPER_GUN.replace('!', "100$") + GOSPER_GUN);
    let trace = &lab.json("run gun.rle --trace")["trace"];
    assert_eq!(trace["limit_passed"], "max_work");
    let further = trace["generations"].as_u64().unwrap() + 100;
    let trace = &lab.json(&format!("run gun.rle --trace --generations {further}"))["trace"];
    assert_eq!((&trace["generations"], &trace["limit_passed"]), (&json!(further), &Value::Null));

    assert_eq!(lab.json("identify gun.rle")["guns"][0]["count"], 2);

    // With a block so far away, no glider gets clear of the pattern.
    lab.write("wide.rle", GOSPER_GUN.replace('!', "100$") + &GOSPER_GUN.replace('!', "100000$2o$2o!"));
    let wide = lab.json("identify wide.rle");
    assert_eq!((fate(&wide).0, &wide["limit_passed"]), ("linear", &json!("max_work")));
    assert!(wide["generation"].as_u64().unwrap() < 100_000);
    assert_eq!(lab.json("identify wide.rle --max-generations 100000")["limit_passed"], "max_generations");
}

#[test]
fn a_busy_pattern_that_has_stopped_growing_is_not_given_up_for_its_work() {
    let lab = Lab::new();
    // Each row of ten cells becomes a pentadecathlon, and the bunnies settle at generation 17,332.
    let row = "10o38b".repeat(64) + "48$";
    lab.write("busy.rle", format!("x = 0, y = 0\n{}9000$1500bo5bo$1502bo3bo$1502bo2bobo$1501bobo!", row.repeat(64)));
    assert_eq!(lab.json("identify busy.rle")["lifetime"], 17_332);
}

#[test]
fn a_ship_of_many_states_has_its_exact_period_and_displacement_and_leaves_its_remains() {
    let lab = Lab::new();
    // Under Star Wars the cross is still, and the other flies at the speed of light.
    lab.write("ship.rle", "x = 12, y = 3, rule = 345/2/4\n.A7.CBA$3A6.CBA$.A!");
    let found = lab.json("identify ship.rle --max-generations 2000");
    assert_eq!(
        (fate(&found), &found["objects"], &found["remains"][0]["period"]),
        (("gliders", vec![1]), &json!([]), &json!(1))
    );
    let glider = &found["gliders"][0];
    assert_eq!(
        [&glider["period"], &glider["displacement"], &glider["heading"]],
        [&json!(1), &json!([1.0, 0.0]), &json!(0.0)]
    );
}

#[test]
fn a_ship_is_found_in_every_phase_although_some_have_wide_gaps() {
    let lab = Lab::new();
    // Coe's ship. Life is given as a table of three states, which the square grid's own engines do not take.
    let ship = "xq16_gcbgzvgg826frc";
    for phase in 0..16 {
        lab.text(&format!("run --object {ship} --generations {phase} -o ship.rle"));
        let found = lab.json("identify ship.rle --max-generations 3000 --rule t3.0n1eq3to1.1n1ge2n1le3to1");
        assert_eq!((fate(&found), &found["gliders"][0]["period"]), (("gliders", vec![1]), &json!(16)), "{phase}");
    }
}

#[test]
fn the_published_gliders_fly_as_their_sources_say() {
    let lab = Lab::new();
    for (name, speed) in [("edmond-hat-glider-1", 2.15), ("edmond-hat-glider-2", 2.15), ("edmond-spectre-glider", 1.59)]
    {
        let found = lab.json(&format!("identify --object {name} --at 1e9,-3e8 --max-reach 10000"));
        assert_eq!(fate(&found), ("gliders", vec![1]), "{name}");
        assert!((found["gliders"][0]["speed"].as_f64().unwrap() - speed).abs() < 0.015, "{found}");
    }
    for (tiling, period) in [("kagome", 4), ("snub-square", 8)] {
        let found = lab.json(&format!("soup --tiling {tiling} --tiles 12 --soups 100 --gliders"));
        assert_eq!(found["settings"][0]["gliders"][0]["period"], period);
    }
    assert_eq!(fate(&lab.json("identify --object goucher-glider --tiling rhomb")), ("gliders", vec![1]));
}

#[test]
fn a_loop_is_an_oscillator_if_it_closes_within_the_limits_and_never_a_glider() {
    let lab = Lab::new();
    let found = lab.json("identify --object goucher-glider --tiling kite-dart --at 99,2");
    assert_eq!((fate(&found), &found["objects"][0]["period"]), (("settled", vec![]), &json!(44440)));
    for limit in ["--max-generations 40000", "--max-reach 20000"] {
        let cut_short = lab.json(&format!("identify --object goucher-glider --tiling kite-dart --at 99,2 {limit}"));
        assert_eq!(fate(&cut_short), ("undecided", vec![]), "{limit}");
    }
}

#[test]
fn slow_explosions_wicks_and_gliders_that_die_are_not_gliders() {
    let lab = Lab::new();
    let slow = lab.json("identify --soup s1_hexagonal_400_0.3_1_rb245s3_n5557 --max-reach 30000");
    assert!(slow["gliders"] == json!([]) && ["explosive", "undecided"].contains(&fate(&slow).0), "{slow}");
    assert_eq!(fate(&lab.json("identify --soup s1_kagome_12_0.35_1_n42 --max-reach 10000")).0, "linear");
    let puffers = lab.json("soup --tiling kagome --tiles 12 --soups 50 --gliders");
    assert_eq!(puffers["settings"][0]["fate_examples"]["linear"], "s1_kagome_12_0.35_1_e128x64_n42");
    // Imai's glider, but its tiles end in a state that stays.
    let wick = lab.json("identify --object imai-glider --rule t5.0n1eq2to1.1to2.2to3.3to4.4to4");
    assert_eq!(fate(&wick), ("linear", vec![]));

    // Brian's Brain, with walls in state 3. A ship dies at one after 150 cells, and another may fly the other way.
    let header = "x = 154, y = 12, rule = t4.0n3ge1to0.0n1eq2to1.1to2.3to3\n152.C$BA150.C$BA150.C$152.C";
    lab.write("doomed.rle", format!("{header}!"));
    lab.write("both.rle", format!("{header}7$AB$AB!"));
    assert_eq!(fate(&lab.json("identify doomed.rle")), ("settled", vec![]));
    assert_eq!(fate(&lab.json("identify doomed.rle --max-generations 140")), ("undecided", vec![]));
    assert_eq!(fate(&lab.json("identify both.rle --max-generations 3000")), ("gliders", vec![1]));
}

#[test]
fn growth_that_starts_late_or_is_made_by_ships_that_fly_alone_is_linear() {
    let lab = Lab::new();
    lab.write("rake.rle", SPACE_RAKE);
    assert_eq!(fate(&lab.json("identify rake.rle --max-generations 20000")).0, "linear");
    // A ship flies for 1,000 generations, and then lights a wick.
    let rule = "t6.0n1eq2n3ge1to4.0n1eq2to1.1to2.0n4eq2to4.4to5.5to5.3to3";
    lab.write("late.rle", format!("x = 1003, y = 4, rule = {rule}\n1002.C$BA$BA$1002.C!"));
    assert_eq!(fate(&lab.json("identify late.rle")), ("linear", vec![]));
}

#[test]
fn ships_that_seem_clear_and_then_collide_are_not_counted_as_gliders() {
    let lab = Lab::new();
    // One glider escapes. The other meets the spaceship 1,500 cells on, far beyond where both could be taken off.
    lab.write("meeting.rle", "x = 1503, y = 1504\n2o1499bo$obo1499bo$o1499b3o1498$o2bo$4bo$o3bo$b4o!");
    let (proved, found) =
        (lab.json("identify meeting.rle"), lab.json("identify meeting.rle --rule t3.0n1eq3to1.1n1ge2n1le3to1"));
    assert_eq!([fate(&proved), fate(&found)], [("gliders", vec![1]), ("gliders", vec![1])]);
    assert_eq!([&found["remains"][0]["count"], &found["remains"][0]["period"]], [2, 1]);
}

#[test]
fn growth_that_trebles_at_each_doubling_is_explosive() {
    assert_eq!(fate(&Lab::new().json("identify --soup s1_square_6_0.35_1_rb2sc3_n3")).0, "explosive");
}

#[test]
fn the_population_the_fate_and_the_gliders_are_those_of_one_run() {
    let lab = Lab::new();
    lab.write("gun.rle", GOSPER_GUN);
    lab.write("rake.rle", SPACE_RAKE);
    let table = "gun.rle --rule t3.0n1eq3to1.1n1ge2n1le3to1";
    for (source, limit) in [
        ("--object imai-glider", json!(null)),
        (table, json!(null)),
        ("gun.rle", json!(null)),
        ("rake.rle --max-generations 9000", json!("max_generations")),
    ] {
        let found = lab.json(&format!("identify {source}"));
        let run = lab.json(&format!("run {source} --generations {}", found["generation"]));
        assert_eq!((&found["population"], &found["limit_passed"]), (&run["population"], &limit), "{source}");
        assert!(!lab.text(&format!("identify {source}")).contains("Unsettled"), "{source}");
        if source.contains("gun") {
            // It fires every 30 generations, and a glider takes a few hundred to get clear.
            let (fired, counted) = (found["generation"].as_u64().unwrap() / 30, fate(&found).1[0]);
            assert!(counted <= fired && fired < counted + 20, "{source}: {counted} of {fired}");
        }
    }
}

#[test]
fn a_soup_that_swells_and_settles_is_followed_to_its_end() {
    let lab = Lab::new();
    for field in ["", "_e128x64", "_f128x64"] {
        assert_eq!(lab.json(&format!("run --soup s1_square_8x8_0.35_1{field}_n545 --until-stable"))["lifetime"], 4617);
    }
    // A scan's seeds are the first eight soups at each of 32 sites.
    let scan = lab.json("scan --tiling square --rules B38/S238");
    lab.text(
        "soup --tiling square --tiles 12 --density 0.3 --rule B38/S238 --max-generations 1000 --soups 8192 --csv a.csv",
    );
    let rows = lab.read("a.csv");
    let seeds = rows.lines().skip(1).enumerate().filter(|(number, _)| number % 256 < 8);
    let unsettled = seeds.filter(|(_, row)| row.contains(",,,")).count();
    assert_eq!([&scan["fates"]["explosive"], &scan["fates"]["undecided"], &scan["cut_short"]], [0, unsettled, 0]);
}

#[test]
fn the_low_limits_in_a_soups_id_do_not_hide_its_glider_and_those_of_a_flag_hold() {
    let lab = Lab::new();
    let found = lab.json("identify --soup s1_rhomb_12_0.3_1_rb2sc4_g300_m1000_n547");
    assert_eq!((fate(&found).0, &found["gliders"][0]["name"]), ("gliders", &json!("Imai glider")));
    assert_eq!(fate(&lab.json("identify --object imai-glider --max-generations 1000")), ("gliders", vec![1]));
    assert_eq!(fate(&lab.json("identify --object imai-glider --max-generations 20")), ("undecided", vec![]));
    for soup in ["s1_rhomb_1000_0.1_1_n4 --max-reach 900", "s1_rhomb_1000_0.35_1_g9_n42"] {
        assert_eq!(fate(&lab.json(&format!("identify --soup {soup}"))), ("undecided", vec![]), "{soup}");
    }
}

#[test]
fn a_soup_that_takes_off_gliders_stops_at_a_limit_where_any_other_does() {
    let lab = Lab::new();
    let study = lab.json("soup --tiling rhomb --soups 1 --max-generations 9 --gliders");
    let soup = format!("--soup {}_n0", study["settings"][0]["setting"].as_str().unwrap());
    let [stopped, run] = ["--until-stable", "--generations 9"].map(|flag| lab.json(&format!("run {soup} {flag}")));
    assert_eq!([&stopped["generation"], &stopped["population"]], [&json!(9), &run["population"]]);
}

#[test]
fn the_store_of_a_scan_carries_its_tiling_through_a_merge() {
    let lab = Lab::new();
    lab.write("grid.json", r#"{"periods": [[1, 0], [0, 1]], "polygons": [[[0, 0], [1, 0], [1, 1], [0, 1]]]}"#);
    let found = lab.json("scan --tiling grid.json --rules B3/S23 --db a.db");
    lab.text("merge a.db -o b.db");
    let soup = found["rules"][0]["gliders"][0]["example"].as_str().unwrap();
    assert_eq!(lab.json(&format!("identify --soup {soup} --tiling b.db"))["gliders"][0]["period"], 4);
}

#[test]
fn soups_of_imais_rule_have_one_species_whose_word_flies_anywhere() {
    let lab = Lab::new();
    let study = "soup --tiling rhomb --tiles 12 --rule B2/S/C4 --soups 300 --sites 10";
    let [first, second] =
        [1, 2].map(|seed| lab.json(&format!("{study} --gliders --seed {seed}"))["settings"][0].clone());
    let fates = first["fates"].as_object().unwrap();
    assert_eq!((fates.len(), fates.values().map(|count| count.as_u64().unwrap()).sum()), (5, 300));
    // Species and words are kept for good.
    let word = "r-g7_g17jwbbyjpp1ev_d910838b10g2691062463_b2sc4";
    for setting in [&first, &second] {
        assert_eq!(
            (setting["gliders"].as_array().unwrap().len(), &setting["gliders"][0]["pattern"]),
            (1, &json!(word))
        );
    }
    let again = lab.json(&format!("identify --object {word} --at 1e15,-7"));
    assert_eq!((fate(&again), &again["gliders"][0]["pattern"]), (("gliders", vec![1]), &json!(word)));
    lab.refuses(&format!("run --object {}", word.replace("d91", "d81")), "damaged");

    lab.text(&format!("{study} --gliders --db a.db --csv rows.csv --report page.html"));
    assert_eq!(lab.json("report a.db")["settings"][0], first);
    let with_gliders = lab.read("rows.csv").lines().filter(|row| row.ends_with(",gliders")).count();
    assert_eq!(first["fates"]["gliders"], with_gliders);
    for (fate, soups) in fates {
        let first_row = lab.read("rows.csv").lines().find(|row| row.ends_with(fate)).map(String::from);
        let example = first["fate_examples"][fate].as_str();
        assert_eq!(
            (example, example.is_some()),
            (first_row.as_ref().and_then(|row| row.split(',').next()), soups != 0)
        );
    }
    assert!(lab.page("page.html").contains("transform:translate") && lab.page("page.html").contains(word));
}

#[test]
fn many_unsettled_soups_suggest_gliders_where_there_is_room_for_them() {
    let lab = Lab::new();
    let study = "soup --tiling rhomb --tiles 12 --rule B2/S/C4 --soups 30 --max-reach 300 --max-generations 5";
    assert!(lab.text(study).contains("Give --gliders"));
    assert!(!lab.text(&format!("{study} --bounded")).contains("--gliders"));
    lab.refuses(&format!("{study} --bounded --gliders"), "endless tiling");
    lab.refuses(&format!("{study} --glider-cap 2"), "cap must be from 8");
}

#[test]
fn a_scan_finds_imais_rule_and_maps_its_range() {
    let lab = Lab::new();
    let scan = "scan --tiling rhomb --rules B2/S/C4..B235/S14/C4 --seeds 32";
    let found = lab.json(&format!("{scan} --db a.db --report page.html"));
    let rules = found["rules"].as_array().unwrap();
    let with_gliders = rules.iter().take_while(|rule| rule["gliders"] != json!([]));
    let mut names: Vec<_> = with_gliders.map(|rule| rule["rule"].as_str().unwrap()).collect();
    names.sort_unstable();
    assert_eq!((names, rules.len()), (vec!["B2/S/C4", "B2/S4/C4", "B25/S/C4", "B25/S4/C4"], 16));
    assert_eq!(lab.page("page.html").matches('★').count(), 4);
    assert_eq!(lab.json(&format!("{scan} --db a.db")), found);
    assert!(lab.text(scan).contains("16 rules tried, 4 with gliders"));
}

#[test]
fn a_bad_scan_is_refused_before_anything_is_written() {
    let lab = Lab::new();
    let counts = "123456789(10)(11)(12)(13)";
    for (rules, cause) in [("B3/S23..", "not a range"), (&format!("B/S..B{counts}/S{counts}"), "limit is 2^25")] {
        let output = lab.command(&format!("scan --rules {rules} --db a.db")).assert().failure().get_output().clone();
        assert!(String::from_utf8(output.stderr).unwrap().contains(cause), "{rules}");
    }
    lab.refuses("scan --evolve --states 9 --db a.db", "2 to 8 states");
    lab.refuses("scan --branch --states 4 --sees neighbour-kinds,contacts --db a.db", "12 sorts of neighbour");
    lab.refuses("scan --branch --all-seeds 2 --symmetry mirror --db a.db", "cannot be given a symmetry");
    lab.refuses("scan --rules B3/S23 --seeds 0 --db a.db", "from 1 to");
    assert!(!lab.path("a.db").exists());
}
