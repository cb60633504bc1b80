use serde_json::{Value, json};

use crate::Lab;

const BLINKER: &str =
    "quasilife 1\nname <b> & \"co\"\n# Three in a row\ntiling square\ntiles\n-1,0 1\n0,0 1\n1,0 1\nend\n";

#[test]
fn generations_count_from_the_file_and_so_does_lifetime() {
    let lab = Lab::new();
    // Three cells in an L become a block in one generation.
    lab.write("l.qlife", "quasilife 1\ntiling square\ngeneration 10\ntiles\n0,0\n1,0\n0,1\nend");
    let later = lab.json("run l.qlife --generations 2^36");
    assert_eq!(later, json!({"tiling": "square", "rule": "B3/S23", "generation": (1u64 << 36) + 10, "population": 4}));
    let settled = lab.json("run l.qlife --until-stable");
    assert_eq!(["generation", "lifetime", "period", "reach"].map(|key| settled[key].as_u64().unwrap()), [11, 11, 1, 4]);
}

#[test]
fn a_pattern_survives_a_snapshot_whose_margin_is_rings_of_neighbours() {
    let lab = Lab::new();
    lab.write("a.qlife", BLINKER);
    lab.text("run a.qlife --margin 1 -o a.json");
    assert_eq!(serde_json::from_str::<Value>(&lab.read("a.json")).unwrap()["tiles"].as_array().unwrap().len(), 15);
    assert_eq!(lab.text("run a.json --format qlife"), lab.text("run a.qlife --format qlife"));
}

#[test]
fn a_file_as_editors_save_it_reads_as_the_clean_one() {
    let lab = Lab::new();
    lab.write("a.qlife", BLINKER);
    let clean = lab.text("run a.qlife --format qlife");
    let utf16 = [0xff, 0xfe].into_iter().chain(BLINKER.encode_utf16().flat_map(u16::to_le_bytes)).collect();
    let texts = [
        format!("\u{feff}{}", BLINKER.replace('\n', "\r\n")),
        BLINKER.replace('\n', "\r"),
        BLINKER.replace('\n', " \n\n\t").replace(",0 1", ", 0\t1").replace("tiling square", "Tiling  Square"),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        lab.command("run - --format qlife").write_stdin(bytes).assert().success().stdout(clean.clone());
    }
}

#[test]
fn a_name_stays_text_in_a_picture() {
    let lab = Lab::new();
    lab.write("a.qlife", BLINKER);
    assert!(lab.text("run a.qlife --format svg").contains("<title>&lt;b&gt; &amp; &quot;co&quot;</title>"));
}

#[test]
fn a_bad_file_gets_its_place_and_leaves_the_output_as_it_was() {
    let lab = Lab::new();
    lab.write("kept.qlife", BLINKER);
    for (from, to, cause) in [
        ("quasilife 1", "quasilife 2", "needs a newer quasilife"),
        ("end\n", "", "cut short"),
        ("0,0 1", "0,0 2", "line 7, column 1: the tile 0,0 is in state 2"),
        ("0,0 1", "  0;0 1", "line 7, column 3"),
        ("0,0 1", "1,0 0", "both states"),
        ("square", "rhomb", "has no tile -1,0"),
        ("tiles", "rule B0/S\ntiles", "empty space"),
        ("tiles", "colour red\ntiles", "found \"colour\""),
    ] {
        lab.write("bad.qlife", BLINKER.replace(from, to));
        lab.refuses("run bad.qlife -o kept.qlife", cause);
    }
    lab.write("bad.json", "{\"tiling\": \"rhomb\",\n \"tiles\": [}");
    lab.refuses("run bad.json", "line 2, column 12");
    lab.refuses("run missing.qlife", "missing.qlife");
    assert_eq!(lab.read("kept.qlife"), BLINKER);
}

#[test]
fn a_pattern_is_turned_moved_and_joined_to_another() {
    let lab = Lab::new();
    lab.write("glider.rle", "bo$2bo$3o!");
    let both = "run glider.rle --turn 180 --move-to 21.5,21.5 --join glider.rle";
    assert_eq!(lab.json(both)["population"], 10);
    // Alone they would keep their ten cells.
    assert_ne!(lab.json(&format!("{both} --generations 200"))["population"], 10);
    assert!(lab.text("run glider.rle --flip --format cells").ends_with(".O.\nO..\nOOO\n"));
    lab.refuses("run glider.rle --join glider.rle", "glider.rle: the patterns cannot be joined, since both use");
    lab.refuses("run --object bat --join glider.rle", "their tilings are kite-dart and square");
    lab.refuses("run --object bat --turn 10", "it can be turned by 0, 36, 72,");
}
