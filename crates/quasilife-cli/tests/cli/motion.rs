use serde_json::{Value, json};

use crate::Lab;

const GLIDER: &str = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n";

fn frames(lab: &Lab, name: &str) -> usize {
    // Each frame has a graphic control extension, whose fourth byte says to keep it and that it has a clear colour.
    std::fs::read(lab.path(name)).unwrap().windows(4).filter(|&bytes| bytes == [0x21, 0xf9, 4, 5]).count()
}

#[test]
fn a_rule_file_travels_with_the_pattern_and_a_bad_one_gets_its_place() {
    let lab = Lab::new();
    lab.write("g.rle", GLIDER);
    // Life, in which a cell that dies leaves a mark that nothing counts.
    lab.write("marks.rule", "* n1=3 -> 1\n1 n1=2 -> 1\n1 -> 2\n2 -> 2\n");
    let direct = lab.text("run g.rle --rule marks.rule --generations 8 --format rle");
    assert!(direct.contains('B') && direct.matches('A').count() > 1, "{direct}");
    for name in ["half.rle", "half.qlife", "half.json"] {
        lab.text(&format!("run g.rle --rule marks.rule --generations 3 -o {name}"));
        assert_eq!(lab.text(&format!("run {name} --generations 5 --format rle")), direct);
    }
    lab.write("bad.rule", "1 -> 1\n0 n1=3 => 1\n");
    lab.refuses("run g.rle --rule bad.rule", "bad.rule: line 2, column 8");
    lab.write("bad.rule", "0 n1<3 -> 1\n");
    lab.refuses("run g.rle --rule bad.rule", "empty space comes alive");
    lab.refuses("run g.rle --rule missing.rule", "missing.rule");
}

#[test]
fn a_trace_is_reported_and_written_as_data_and_as_a_picture() {
    let lab = Lab::new();
    let summary = lab.json("run --object goucher-glider --until-stable --trace p.csv --trace p.json --trace p.svg");
    let (trace, length) = (&summary["trace"], summary["trace"]["length"].as_u64().unwrap() as usize);
    assert_eq!((&trace["looped"], &trace["period"]), (&json!(true), &summary["period"]));
    let data: Value = serde_json::from_str(&lab.read("p.json")).unwrap();
    assert_eq!((&data["trace"], &data["path"][0]["tile"]), (trace, &data["path"][length]["tile"]));
    assert_eq!(lab.read("p.csv").lines().count(), length + 2);
    assert!(lab.read("p.svg").contains("<polyline"));

    let flight = lab.text("run --object goucher-glider --tiling square --generations 100 --trace");
    assert!(flight.contains("No loop within 100 generations: a path of length 50, ending 50.0 edges"), "{flight}");
    lab.refuses("run --object goucher-glider --trace p.bmp", "unknown format");
    lab.refuses("run --object goucher-glider --heading 4", "0 to 3");
}

#[test]
fn an_embedded_pattern_is_saved_with_its_families_and_projects_back() {
    let lab = Lab::new();
    lab.write("g.rle", GLIDER);
    let summary = lab.json("run g.rle --embed rhomb --families 3,1 --generations 30 -o e.qlife");
    assert_eq!((&summary["tiling"], &summary["population"]), (&json!("rhomb"), &json!(5)));
    assert!(lab.read("e.qlife").contains("embedding 3,1"));
    let flat = lab.text("run g.rle --generations 41 --format rle");
    assert_eq!(lab.text("run e.qlife --generations 11 --format rle"), flat);
    lab.refuses("run g.rle --embed kite-dart", "choose rhomb or ammann-beenker");
    lab.refuses("run g.rle --embed ammann-beenker --families 0,4", "0 to 3");
    lab.refuses("run g.rle --embed rhomb --families 2,2", "two different");
    lab.refuses("run g.rle --embed rhomb --rule Life:T9,9", "unbounded square grid");
}

#[test]
fn a_gif_shows_the_whole_run_and_phases_need_a_still_picture() {
    let lab = Lab::new();
    lab.write("g.rle", GLIDER);
    lab.text("run g.rle --generations 10 --size 60 -o g.gif");
    assert_eq!(frames(&lab, "g.gif"), 11);
    // Four cells in a T are traffic lights from generation 9 on.
    lab.write("t.rle", "3o$bo!");
    lab.text("run t.rle --until-stable --size 60 -o t.gif");
    assert_eq!(frames(&lab, "t.gif"), 9 + 2);
    assert_eq!(lab.text("run t.rle --until-stable --format svg --phases").matches("<svg x=").count(), 2);
    lab.refuses("run t.rle --phases 3 -o t.rle", ".svg or .png");
}
