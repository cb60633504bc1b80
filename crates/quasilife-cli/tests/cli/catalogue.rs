//! Variants, rotors and graphs, and catalogues of one's own.

use serde_json::Value;

use crate::Lab;

fn announcements(lab: &Lab, words: &str) -> usize {
    let output = lab.command(words).assert().success().get_output().clone();
    String::from_utf8(output.stderr).unwrap().matches("Not in the catalogue").count()
}

fn list<'a>(document: &'a Value, field: &str) -> &'a [Value] {
    document[field].as_array().unwrap()
}

#[test]
fn finds_in_another_rule_are_announced_until_ones_own_catalogue_has_them() {
    let lab = Lab::new();
    let soups = "soup --tiling kite-dart --rule B36/S23 --tiles 100 --soups 500 --db study.db --catalogue mine.csv";
    lab.refuses(soups, "mine.csv");
    lab.write("mine.csv", "");
    let found = announcements(&lab, soups);
    assert!(found > 1 && found == list(&lab.json("report study.db --new --catalogue mine.csv"), "objects").len());

    lab.text("catalogue --from study.db --own -o mine.csv");
    assert_eq!(announcements(&lab, &soups.replace("--db study.db", "")), 0);
    let own = lab.json("catalogue --catalogue mine.csv --own");
    assert!(list(&own, "objects").len() == found && list(&own, "objects").iter().all(|own| own["rule"] == "B36/S23"));
    lab.refuses(&format!("{soups} --csv mine.csv"), "that is your catalogue");
}

#[test]
fn a_name_of_ones_own_is_known_to_every_command_and_survives_an_update() {
    let lab = Lab::new();
    lab.write("mine.csv", "pattern,name\nxp2_7_b36s23,high blinker\n");
    lab.text("soup --tiling square --box 8x8 --rule B36/S23 --soups 20 --db study.db");
    lab.text("catalogue --from study.db --own -o mine.csv");
    lab.text("run --object high-blinker --catalogue mine.csv -o blinker.rle");
    assert_eq!(lab.json("identify blinker.rle --catalogue mine.csv")["objects"][0]["name"], "high blinker");
    lab.text("report study.db --catalogue mine.csv -o page.html");
    assert!(lab.read("page.html").contains("high blinker"));
}

#[test]
fn every_form_that_soups_leave_of_a_known_class_is_found_by_its_identifier() {
    let lab = Lab::new();
    let study = lab.json("soup --tiling rhomb --soups 300 --seed 77");
    let forms: Vec<_> = list(&study["settings"][0], "forms").iter().filter(|form| form["period"] == 2).collect();
    assert!(forms.len() > 5);
    for form in forms {
        let id = form["form"].as_str().unwrap();
        assert_eq!(lab.json(&format!("catalogue {id}"))["objects"][0]["pattern"], form["pattern"]);
        assert_eq!(lab.json(&format!("identify --object {id}"))["objects"][0]["pattern"], form["pattern"]);
    }
    lab.refuses("run --object f1000000000000", "an identifier alone holds no tiles");
}

#[test]
fn oscillators_that_share_a_rotor_have_its_size_and_heat() {
    let lab = Lab::new();
    let (blinker, others) = (lab.json("catalogue blinker"), lab.json("catalogue blinker --same-rotor"));
    assert!(list(&others, "objects").len() > 3);
    for field in ["rotor_class", "rotor", "heat", "period"] {
        assert!(list(&others, "objects").iter().all(|other| other[field] == blinker["objects"][0][field]));
    }
    lab.refuses("catalogue block --same-rotor", "has no rotor");
}

#[test]
fn a_graph_is_written_in_three_formats_from_the_catalogue_or_from_an_ash() {
    let lab = Lab::new();
    lab.text("catalogue blinker --graphs known");
    lab.text("identify --object r-p2-5-3 --graphs found");
    for start in ["known/xp2_7", "found/r-p2-5-3"] {
        let file = |extension: &str| lab.read(&format!("{start}_c1x47bxetegp0m.{extension}"));
        assert_eq!([" -- ", "part=rotor", "part=stator"].map(|text| file("dot").matches(text).count()), [8, 4, 1]);
        assert!(file("dot").contains("overlap=scale"));
        assert_eq!(["<edge ", "<node "].map(|text| file("graphml").matches(text).count()), [8, 5]);
        assert!(file("svg").starts_with("<svg"));
    }
}

#[test]
fn a_listing_says_which_rule_and_neighbours_its_objects_need() {
    let lab = Lab::new();
    let (edge, both) =
        (lab.text("catalogue --tiling kite-dart --period 10"), lab.text("catalogue --tiling hat --period 9"));
    assert!(
        edge.starts_with("None has the usual vertex neighbours")
            && edge.contains("\nkite-dart, B3/S23, edge neighbours\n")
    );
    let (vertex, rest) = both.split_once("\nhat, B3/S23, edge neighbours\n").unwrap();
    assert!(
        vertex.starts_with("hat, B3/S23, vertex neighbours\n") && !vertex.contains("_edge") && rest.contains("_edge")
    );
}
