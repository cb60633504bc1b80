//! Proofs of flight, paths, species and guns.

use serde_json::{Value, json};

use crate::Lab;
use crate::gliders::GOSPER_GUN;

/// Two-state rules with a traveller that dies at generation 660, and with one that goes round a loop.
const DIES: &str = "quasilife 1\ntiling rhomb
rule t2bc1060p00204008c790624a000010g0g00g2000g0480i01.thick.thin.n7thick.n7thin
tiles\n-64,370,41 1\n494,-265,2 1\n-265,-534,23 1\n-65,494,40 1\nend\n";
const LOOPS: &str = "quasilife 1\ntiling kite-dart
rule t2ba081l00000000skgi0200000co0840020000f0g9h14048.kite.dart.n9kite.n5dart
tiles\n-533,-64,134 1\n493,369,101 1\n493,369,201 1\n-65,493,140 1\nend\n";
/// It travels at about 0.55 edges a generation, and turns now and then.
const WANDERS: &str = "quasilife 1\ntiling rhomb
rule t4.3n2ge1to1.0n2ge3to0.0n3ge1n2ge1to3.0n3ge2to1.0n3ge1n0ge3to2
tiles\n-1,-1,12 2\n1,-1,2 3\nend\n";

fn rows(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

#[test]
fn edmonds_gliders_have_his_least_speeds_and_fly_within_their_bounds() {
    for (name, least) in [("hat-glider-1", 2.1397), ("hat-glider-2", 2.1397), ("spectre-glider", 1.5807)] {
        let glider = &Lab::new().json(&format!("identify --object edmond-{name} --at 1e9,-3e8"))["gliders"][0];
        assert_eq!([&glider["path"], &glider["proved"]], [&json!("straight"), &json!(true)]);
        for field in ["speed", "heading"] {
            let [low, high] = [0, 1].map(|end| glider[format!("{field}_bounds")][end].as_f64().unwrap());
            assert!((low..=high).contains(&glider[field].as_f64().unwrap()), "{glider}");
        }
        assert!((glider["speed_bounds"][0].as_f64().unwrap() - least).abs() < 1e-4, "{glider}");
    }
}

#[test]
fn what_dies_or_loops_is_no_glider_and_has_no_certificate() {
    let lab = Lab::new();
    for (pattern, field, value) in [(DIES, "lifetime", 660), (LOOPS, "period", 14_270)] {
        lab.write("a.qlife", pattern);
        let found = lab.json("identify a.qlife");
        assert_eq!([&found["gliders"], &found["guns"], &found[field]], [&json!([]), &json!([]), &json!(value)]);
        lab.command("identify a.qlife --proof a.json").assert().failure();
        assert!(!lab.path("a.json").exists());
    }
}

#[test]
fn a_wanderer_has_no_speed_and_no_heading() {
    let lab = Lab::new();
    lab.write("a.qlife", WANDERS);
    let glider = &lab.json("identify a.qlife")["gliders"][0];
    let said = ["path", "proved", "speed", "heading", "speed_bounds"].map(|field| glider[field].clone());
    assert_eq!(json!(said), json!(["wanders", false, null, null, null]));
}

#[test]
fn gouchers_loops_are_never_straight_in_soups() {
    let found =
        Lab::new().json("soup --tiling kite-dart --rule goucher --start-states all --tiles 12 --soups 300 --gliders");
    let setting = &found["settings"][0];
    // One is on a loop that takes 1,600,000 generations.
    let [glider] = rows(&setting["gliders"]) else { panic!("{setting}") };
    assert_eq!([&glider["path"], &glider["speed"]], [&json!("wanders"), &Value::Null]);
    assert!(rows(&setting["objects"]).iter().any(|object| object["code"].as_str().unwrap().starts_with("kd-p1240-")));
}

#[test]
fn a_kind_of_glider_has_one_row_and_its_word_rebuilds_it() {
    let lab = Lab::new();
    let scan = lab.json("scan --tiling spectre --evolve --states 3 --lineages 2 --seed 7");
    let found = rows(&scan["rules"]).iter().filter(|rule| rule["gliders"] != json!([]));
    let found = Vec::from_iter(found.map(|rule| rows(&rule["gliders"])));
    assert!(!found.is_empty());
    for gliders in found {
        let mut bounds = Vec::new();
        for glider in gliders {
            let again = lab.json(&format!("identify --object {} --at 5000,9", glider["pattern"].as_str().unwrap()));
            let [again] = rows(&again["gliders"]) else { panic!("{again}") };
            assert_eq!([&again["pattern"], &again["count"]], [&glider["pattern"], &json!(1)]);
            bounds.push([0, 1].map(|end| again["speed_bounds"][end].as_f64().unwrap()));
        }
        // No two rows can be one glider, since they have no speed in common.
        bounds.sort_by(|a, b| a[0].total_cmp(&b[0]));
        assert!(bounds.windows(2).all(|pair| pair[0][1] < pair[1][0]), "{bounds:?}");
    }
}

#[test]
fn a_gun_in_soups_is_counted_stored_and_shown() {
    let lab = Lab::new();
    let study = "soup --tiling rhomb --tiles 12 --rule t3.0n1le1to0.0n2ge1to2.0n1eq2to1 --start-states 2 --soups 1100 --gliders";
    let guns = &lab.json(&format!("{study} --db a.db --report page.html"))["settings"][0]["guns"];
    let gun = rows(guns).iter().find(|gun| gun["name"] == "three-state rhomb gun").unwrap();
    assert_eq!([&gun["period"], &gun["gliders"], &gun["directions"]], [54, 4, 3]);
    assert_eq!(lab.json("report a.db")["settings"][0]["guns"], *guns);
    assert!(lab.page("page.html").contains(gun["pattern"].as_str().unwrap()));
    let replayed = lab.json(&format!("identify --soup {}", gun["example"].as_str().unwrap()));
    assert_eq!(replayed["guns"][0]["pattern"], gun["pattern"]);

    // Its glider has at most six tiles, so three in a period would add at most 1,800.
    let population = |generation: u64| {
        lab.json(&format!("run --object r-gun54-21 --generations {generation}"))["population"].as_u64().unwrap()
    };
    assert!((1801..=2400).contains(&(population(10_800) - population(5400))));
}

#[test]
fn a_guns_period_is_that_of_its_whole_cycle_and_its_word_rebuilds_it() {
    let lab = Lab::new();
    let study = "soup --tiling rhomb --tiles 12 --rule t3.0n1le1to0.0n2ge1to2.0n1eq2to1 --start-states all --soups 500 --gliders";
    let found = lab.json(study);
    let guns = rows(&found["settings"][0]["guns"]);
    assert!(guns.iter().any(|gun| gun["period"] == 81));
    for gun in guns {
        let again = &lab.json(&format!("identify --object {}", gun["pattern"].as_str().unwrap()))["guns"][0];
        for field in ["pattern", "period", "gliders", "directions"] {
            assert_eq!(again[field], gun[field], "{gun}");
        }
    }
}

#[test]
fn a_gun_is_none_if_a_far_ship_will_hit_its_stream_and_destroy_it() {
    let lab = Lab::new();
    let gun = GOSPER_GUN.trim_end_matches('!').replace('$', "$2438b");
    // The blocks draw the middle of the pattern away from the gun, so that the ship is soon taken off.
    let blocks = format!("{0}${0}4$", "2o3b".repeat(10)).repeat(10);
    lab.write("a.rle", format!("x = 0, y = 0\n2438b{gun}2${blocks}2342$o2bo$4bo$o3bo$b4o!"));
    let found = lab.json("identify a.rle");
    assert_eq!([&found["fate"], &found["guns"]], [&json!("gliders"), &json!([])]);
}

#[test]
fn a_gun_that_loses_a_stream_has_a_row_of_its_own() {
    let lab = Lab::new();
    lab.text("run --object r-gun54-21 --at=0,0 -o a.qlife");
    lab.text("run --object r-gun54-21 --at=-100,300 -o b.qlife");
    lab.text("run a.qlife --join b.qlife -o both.qlife");
    let found = lab.json("identify both.qlife");
    let figures = rows(&found["guns"]).iter().map(|gun| [&gun["count"], &gun["gliders"], &gun["directions"]]);
    assert_eq!(Vec::from_iter(figures), [[1, 3, 2], [1, 4, 3]]);
}
