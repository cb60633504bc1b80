use serde_json::{Value, json};

use crate::Lab;

#[test]
fn a_snapshot_far_out_has_unit_edges_and_reads_back_with_its_states_edited() {
    let lab = Lab::new();
    lab.text("tiling --tiling p3 --offsets -0.1,0.2,0.3,0.15,0.45 --tiles 40 --at -1e15,1e15 -o far.json");
    let mut snapshot: Value = serde_json::from_str(&lab.read("far.json")).unwrap();
    let tiles = snapshot["tiles"].as_array_mut().unwrap();
    assert_eq!(tiles.len(), 40);
    for tile in tiles.iter() {
        let corners: Vec<[f64; 2]> = serde_json::from_value(tile["corners"].clone()).unwrap();
        for (a, b) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            assert!(((a[0] - b[0]).hypot(a[1] - b[1]) - 1.0).abs() < 1e-9 && a[0].hypot(a[1]) < 8.0);
        }
    }
    for (tile, state) in tiles.iter_mut().zip([json!(1), json!(1.0), json!(true)]) {
        tile["state"] = state;
    }
    let first = tiles[0]["id"].as_str().unwrap().to_owned();
    lab.write("edited.json", snapshot.to_string());
    assert_eq!(lab.json("run edited.json -o edited.qlife")["population"], 3);
    let saved = lab.read("edited.qlife");
    assert!(saved.contains("offsets -1/10,1/5,3/10,3/20,9/20\n") && saved.contains(&format!("\n{first} 1\n")));
}

#[test]
fn pictures_have_the_size_asked_for_and_a_polygon_for_each_tile() {
    let lab = Lab::new();
    let svg = lab.text("tiling --tiling square --tiles 16 --size 300 --format svg");
    assert!(svg.contains(r#"width="300" height="300""#));
    assert_eq!(svg.matches('M').count(), 16);
    lab.text("tiling --tiling square --tiles 16 --size 300 -o a.png");
    let png = std::fs::read(lab.path("a.png")).unwrap();
    assert_eq!((&png[1..4], &png[16..20]), (&b"PNG"[..], &300u32.to_be_bytes()[..]));
}

#[test]
fn bad_requests_get_one_line() {
    let lab = Lab::new();
    lab.refuses("tiling --tiling hexagon -o a.svg", "unknown tiling \"hexagon\"");
    lab.refuses("tiling --tiles 0 -o a.svg", "at least one tile");
    lab.refuses("tiling --tiles 1e12 -o a.svg", "at most 20000000");
    lab.refuses("tiling --at 1e16,0 -o a.svg", "too far out");
    lab.refuses("tiling --offsets 0.3 -o a.svg", "sum to a whole number");
    lab.refuses("tiling -o a.bmp", "unknown format");
    lab.refuses("tiling -o nowhere/a.svg", "no such folder");
    lab.command("tiling --colour red").assert().code(2);
}

#[test]
fn types_are_listed_and_drawn_with_their_shares() {
    let lab = Lab::new();
    let types = lab.json("tiling --tiling rhombitrihexagonal --types -o types.svg")["types"].clone();
    let rows = types.as_array().unwrap().iter().map(|row| json!([row["kind"], row["neighbours"], row["share"]]));
    assert_eq!(
        rows.collect::<Value>(),
        json!([["square", 8, 0.5], ["triangle", 6, 1.0 / 3.0], ["hexagon", 12, 1.0 / 6.0]])
    );
    // Each panel has a tile and its neighbours.
    assert_eq!(lab.read("types.svg").matches('M').count(), 9 + 7 + 13);
    assert!(
        lab.text("tiling --tiling triangular --types --neighbourhood edge").contains("triangle           3  100.00%")
    );
    lab.refuses("tiling --tiling square --types -o types.qlife", "drawn as svg or png");
}

#[test]
fn odd_hats_are_named_and_shaded() {
    let lab = Lab::new();
    let odd = lab.text("tiling --tiling hat --tiles 200 --format json").matches("\"reflected-hat\"").count();
    let svg = lab.text("tiling --tiling hat --tiles 200 --format svg");
    let shaded = svg.lines().find(|line| line.contains("#e6ebf0")).unwrap();
    assert!((20..30).contains(&odd) && shaded.matches('M').count() == odd);
}
