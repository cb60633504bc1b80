//! `identify`, `catalogue`, `run --object`, `enumerate` and `construct`.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::Lab;

fn objects(document: &Value) -> &[Value] {
    document["objects"].as_array().unwrap()
}

/// The counts of the objects, added up by a field.
fn counts(objects: &[Value], field: &str) -> BTreeMap<String, u64> {
    let mut counts = BTreeMap::new();
    for object in objects {
        *counts.entry(object[field].as_str().unwrap_or("null").to_owned()).or_default() +=
            object["count"].as_u64().unwrap();
    }
    counts
}

#[test]
fn the_r_pentomino_ends_in_the_objects_that_the_lexicon_gives() {
    let lab = Lab::new();
    lab.write("r.rle", "x = 3, y = 3\nb2o$2o$bo!");
    let found = lab.json("identify r.rle -o parts --format rle");
    assert_eq!(found["lifetime"], 1103);
    let expected = json!({"block": 8, "glider": 6, "beehive": 4, "blinker": 4, "boat": 1, "loaf": 1, "ship": 1});
    assert_eq!(json!(counts(objects(&found), "name")), expected);
    assert_eq!(std::fs::read_dir(lab.path("parts")).unwrap().count(), 7);
    let glider = format!("identify parts/xq4_153_{}.rle", objects(&found)[1]["form"].as_str().unwrap());
    assert_eq!(json!(counts(objects(&lab.json(&glider)), "code")), json!({"xq4_153": 1}));
    assert!(lab.text("identify r.rle").contains("beehive"));
    assert_eq!(lab.json("identify r.rle --max-generations 1000")["objects"], json!([]));
}

#[test]
fn identify_agrees_with_the_census_of_each_soup() {
    let lab = Lab::new();
    for setting in ["kite-dart", "rhomb --bounded --tiles 200", "square --box 16x16", "square --box 24x24 --torus"] {
        for number in 0..4 {
            let census = &lab.json(&format!("soup --tiling {setting} --soups 1 --first {number}"))["settings"][0];
            let found = lab.json(&format!("identify --soup {}", census["longest_lived"][0].as_str().unwrap()));
            assert_eq!(counts(objects(&found), "code"), counts(objects(census), "code"), "{setting} {number}");
            assert_eq!(found["reach"].as_f64(), census["reach"]["mean"].as_f64());
        }
    }
}

#[test]
fn a_named_object_is_placed_anywhere_and_recognised_even_on_a_mesh() {
    let lab = Lab::new();
    for name in ["bat", "pirate", "juggler", "fireworks"] {
        lab.text(&format!("run --object {name} --at -1e12,7 --offsets 2/5 --generations 3 --margin 6 -o far.json"));
        lab.text("run far.json --margin 8 -o piece.vtu");
        let [exact, rough] = ["far.json", "piece.vtu"].map(|file| lab.json(&format!("identify {file}")));
        assert_eq!((objects(&exact).len(), &objects(&exact)[0]["name"]), (1, &json!(name)));
        assert_eq!(exact["objects"], rough["objects"]);
        let word = objects(&exact)[0]["pattern"].as_str().unwrap();
        assert_eq!(lab.json(&format!("run --object {word} --until-stable"))["period"], exact["period"]);
    }
}

#[test]
fn an_object_at_the_rim_of_a_mesh_is_counted_apart() {
    let lab = Lab::new();
    let codes = |margin| {
        lab.text(&format!("run --object beehive --margin {margin} -o piece.vtu"));
        json!(counts(objects(&lab.json("identify piece.vtu")), "code"))
    };
    assert_eq!([0, 1].map(codes), [json!({"edge": 1}), json!({"xs6_696": 1})]);
}

#[test]
fn an_embedded_pattern_holds_the_objects_of_the_square_grid() {
    let lab = Lab::new();
    lab.text("run --object glider --embed rhomb -o embedded.qlife");
    assert_eq!(json!(counts(objects(&lab.json("identify embedded.qlife")), "pattern")), json!({"xq4_153": 1}));
}

#[test]
fn a_goucher_loop_is_named_by_its_length() {
    let lab = Lab::new();
    let length = lab.json("run --object goucher-glider --until-stable -o loop.qlife")["period"].as_u64().unwrap() / 2;
    assert_eq!(objects(&lab.json("identify loop.qlife"))[0]["name"], format!("Goucher loop of {length} tiles"));
}

#[test]
fn an_object_that_cannot_be_placed_is_refused_with_the_cause() {
    let lab = Lab::new();
    lab.refuses("run --object unicorn", "the catalogue has no \"unicorn\"");
    lab.refuses("run --object bat --tiling rhomb", "lives on the kite-dart tiling");
    let class = lab.json("catalogue blinker")["objects"][0]["class"].as_str().unwrap().to_owned();
    lab.refuses(&format!("run --object {class}"), "r-p2-5-3_");
    assert_eq!(lab.json(&format!("run --object {class} --tiling rhomb"))["population"], 3);
}

#[test]
fn the_catalogue_page_draws_every_entry_and_animates_the_oscillators() {
    let lab = Lab::new();
    let listed = lab.json("catalogue --tiling kite-dart --period 5 -o page.html");
    let page = lab.page("page.html");
    assert!(!objects(&listed).is_empty() && page.matches("<figure><svg").count() == objects(&listed).len());
    assert!(objects(&listed).iter().all(|object| page.contains(object["pattern"].as_str().unwrap())));
    for figure in page.split("<figure><svg").skip(1) {
        let timeline = figure.split("class=\"").nth(1).unwrap().split('"').next().unwrap();
        assert!(page.contains(&format!("@keyframes {timeline}{{")));
    }
    lab.refuses("catalogue -o page.pdf", ".html");
}

#[test]
fn each_enumerated_still_life_is_written_and_is_what_it_is_listed_as() {
    let lab = Lab::new();
    let found = lab.json("enumerate --tiling square --cells 6 -o six");
    // The snake and the aircraft carrier differ in their graphs, as the barge, beehive and ship do.
    assert_eq!([&found["count"], &found["classes"]], [5, 5]);
    for object in objects(&lab.json("enumerate --tiling rhomb --cells 4 -o four")) {
        let file = format!("four/r-p1-4-4_{}.qlife", object["form"].as_str().unwrap());
        assert_eq!(objects(&lab.json(&format!("identify {file}")))[0]["pattern"], object["pattern"]);
    }
    lab.refuses("enumerate --cells 21", "up to 20");
    lab.refuses("enumerate --cells 4 --rule goucher", "Life-like");
    lab.refuses("enumerate --cells 4 -o four --format rle", "cannot hold the kite-dart tiling");
}

#[test]
fn a_chain_is_one_object_that_its_word_rebuilds() {
    let lab = Lab::new();
    let tiles = lab.json("construct chain --tiling rhomb --tiles 300 -o chain.qlife")["population"].clone();
    let found = lab.json("identify chain.qlife");
    assert_eq!(json!(counts(objects(&found), "code")), json!({format!("r-p1-{tiles}-{tiles}"): 1}));
    let word = objects(&found)[0]["pattern"].as_str().unwrap();
    assert_eq!(lab.json(&format!("run --object {word} --at 5000,5000 --generations 2"))["population"], tiles);
    lab.refuses("construct snake --tiling square", "kite-dart or rhomb");
}
