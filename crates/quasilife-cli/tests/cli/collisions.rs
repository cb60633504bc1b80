//! `collide`.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::Lab;

fn rows(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

fn count_where(found: &Value, holds: impl Fn(&Value) -> bool) -> usize {
    rows(&found["collisions"]).iter().filter(|own| holds(own)).count()
}

/// Asserts that every so many of the collisions, given to `identify`, have what was listed.
fn replay(lab: &Lab, found: &Value, step: usize) {
    for listed in rows(&found["collisions"]).iter().step_by(step) {
        lab.write("one.qlife", listed["pattern"].as_str().unwrap());
        let alone = lab.json("identify one.qlife");
        let objects = [rows(&alone["objects"]), rows(&alone["remains"])].concat();
        assert_eq!(
            [&alone["fate"], &json!(objects), &alone["gliders"]],
            ["fate", "objects", "gliders"].map(|field| &listed[field])
        );
    }
}

/// The figures are from Niemiec's list of the collisions of two gliders, and LifeWiki's table of their results.
#[test]
fn two_gliders_of_life_collide_in_71_ways() {
    let lab = Lab::new();
    let found = lab.json("collide glider glider");
    let by_angle = |field: &str, value: &str| {
        [90, 180]
            .map(|angle| count_where(&found, |own| own["angle"] == angle && (field.is_empty() || own[field] == value)))
    };
    assert_eq!((rows(&found["collisions"]).len(), by_angle("", ""), &found["complete"]), (71, [38, 33], &json!(true)));
    for (outcome, counts) in
        [("nothing", [11, 17]), ("block", [3, 3]), ("blinker", [2, 1]), ("eater 1", [1, 0]), ("boat", [0, 1])]
    {
        assert_eq!(by_angle("outcome", outcome), counts, "{outcome}");
    }
    // The kickback comes first, and then the two-glider mess. The head-on kickback leaves on a heading that one of them had.
    assert_eq!([by_angle("kind", "reflection"), by_angle("outcome", "glider")], [[1, 0], [1, 1]]);
    assert_eq!([0, 1].map(|place| &found["collisions"][place]["kind"]), ["reflection", "multiplication"]);
    replay(&lab, &found, 3);
}

/// The figures are from Koenig's pages on constructions, at pentadecathlon.com.
#[test]
fn a_glider_meets_small_objects_in_the_known_numbers_of_ways() {
    let lab = Lab::new();
    lab.write("eater.rle", "x = 4, y = 4\n2o$obo$2bo$2b2o!");
    for (target, count) in [("block", 6), ("tub", 6), ("blinker", 12), ("xs6_696", 13), ("eater.rle", 56)] {
        let found = lab.json(&format!("collide glider {target}"));
        assert_eq!(rows(&found["collisions"]).len(), count, "{target}");
        let eaters = count_where(&found, |own| own["kind"] == "eater");
        assert_eq!([eaters == 1, found["groups"][0]["kind"] == "eater"], [target == "eater.rle"; 2], "{target}");
    }
}

#[test]
fn collisions_on_rhombs_are_distinct_replay_and_say_how_sites_differ() {
    let (lab, glider) = (Lab::new(), "three-state-rhomb-glider-3");
    let words = format!("collide {glider} {glider} --stretch 1 --sites 2");
    let found = lab.json(&format!("{words} --threads 1"));
    assert_eq!(found, lab.json(&format!("{words} --threads 3")));
    let places = BTreeSet::from_iter(rows(&found["collisions"]).iter().map(|own| own["pattern"].to_string()));
    assert!(places.len() == rows(&found["collisions"]).len() && places.len() > 10 && found["complete"] == false);
    assert_eq!(count_where(&found, |own| own["angle"].as_u64().unwrap() % 36 != 0 || own["angle"] == 0), 0);
    let sites = |own: &Value| Vec::from_iter(own["outcomes_by_site"].as_object().unwrap().values().cloned());
    assert!(count_where(&found, |own| sites(own) == [1, 1]) > 0 && count_where(&found, |own| sites(own) == [2]) > 0);
    replay(&lab, &found, 5);
}

/// One lane has only so many surroundings, so a long stretch has them all.
#[test]
fn a_longer_stretch_of_one_lane_comes_to_have_no_new_meeting() {
    let words = "collide three-state-rhomb-glider-3 three-state-rhomb-glider-3 --sites 1 --max-generations 2";
    let meetings = |stretch| rows(&Lab::new().json(&format!("{words} --stretch {stretch}"))["collisions"]).len();
    let [few, many, more] = [4, 130, 200].map(meetings);
    assert!(few < many && many == more, "{few}, {many}, {more}");
}

#[test]
fn the_catalogues_reflector_eats_and_reflects_its_glider() {
    let words = "three-state-rhomb-glider-2 three-state-rhomb-reflector --stretch 30 --sites 1 --max-reach 4000";
    let (lab, found) = (Lab::new(), Lab::new().json(&format!("collide {words}")));
    for (kind, gliders) in [("eater", 0), ("reflection", 1)] {
        let listed = rows(&found["collisions"]).iter().find(|own| own["kind"] == kind).unwrap();
        lab.write("one.qlife", listed["pattern"].as_str().unwrap());
        let alone = lab.json("identify one.qlife");
        let objects = [rows(&alone["objects"]), rows(&alone["remains"])].concat();
        assert_eq!(
            (objects.len(), &objects[0]["name"], rows(&alone["gliders"]).len()),
            (1, &json!("three-state rhomb reflector"), gliders)
        );
    }
}

#[test]
fn a_rule_that_tells_left_from_right_has_mirror_images_of_a_collision_too() {
    // Life, with one more birth among seven neighbours.
    let rule = "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIABgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";
    let found = Lab::new().json(&format!("collide glider glider --rule {rule} --max-reach 2000 --max-generations 300"));
    // Of the 38 crossings, either glider may be the late one, but for two in which neither is. It may come from either side.
    assert_eq!(count_where(&found, |own| own["angle"] == 90), 2 * (2 * 38 - 2));
}

#[test]
fn a_ship_that_is_only_a_little_faster_catches_another() {
    let lab = Lab::new();
    // State 1 follows B34/S12567, and state 2 follows B35/S236. The ships have the speeds 3/7 and 2/5.
    let rows =
        [(1, "34", "12567"), (2, "35", "236")].map(|(state, births, survivals)| {
            let born = births.chars().map(|count| format!("0 n{state}={count} n{}=0 -> {state}\n", 3 - state));
            String::from_iter(born.chain(
                survivals.chars().map(|count| format!("{state} n{state}={count} n{}=0 -> {state}\n", 3 - state)),
            ))
        });
    lab.write("two.rule", rows.concat());
    lab.write("fast.rle", "x = 3, y = 5\n2.A$.2A$3A$.2A$2.A!");
    lab.write("slow.rle", "x = 3, y = 3\n.2B$3B$.2B!");
    let found = lab.json("collide fast.rle slow.rle --rule two.rule --max-reach 300");
    assert!(count_where(&found, |own| own["angle"] == 0) > 0);
}

#[test]
fn the_report_animates_each_collision_and_links_it_to_the_viewer() {
    let lab = Lab::new();
    lab.write("named.rle", "#N <script>\nx = 2, y = 2\n2o$2o!");
    lab.text("collide glider named.rle --report page.html --site https://example.org/life/");
    let page = lab.read("page.html");
    assert_eq!(
        ["<figure><svg", "href=\"https://example.org/life/#tiles="].map(|part| page.matches(part).count()),
        [6, 6]
    );
    assert!(page.contains("@keyframes") && page.contains("&lt;script&gt;") && !page.contains("<script>"));
}

#[test]
fn what_cannot_collide_is_refused_with_the_cause() {
    let lab = Lab::new();
    lab.write("r.rle", "x = 3, y = 3\nb2o$2o$bo!");
    lab.write("torus.rle", "x = 2, y = 2, rule = B3/S23:T9,9\n2o$2o!");
    for (words, cause) in [
        ("block glider", "the first pattern is not a glider"),
        ("glider r.rle", "the second pattern is not a glider, a still life or an oscillator"),
        ("glider torus.rle", "endless tiling"),
        ("glider missing.rle", "missing.rle"),
        ("glider nonesuch", "the catalogue has no"),
        ("imai-glider r.rle", "on the rhomb tiling, and the second on square"),
        ("glider block --stretch 0", "the stretch"),
    ] {
        lab.refuses(&format!("collide {words} --report page.html"), cause);
    }
    assert!(!lab.path("page.html").exists());
}
