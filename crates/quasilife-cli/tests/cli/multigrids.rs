//! Multigrids of up to twelve families, and Robinson's triangles.

use serde_json::{Value, json};

use crate::Lab;

fn multigrids() -> impl Iterator<Item = String> {
    (4..=12).map(|families| format!("multigrid-{families}"))
}

#[test]
fn gouchers_glider_flies_100_000_generations_on_each() {
    for (tiling, site) in multigrids().zip(["0,0", "1e15,-7"].into_iter().cycle()) {
        let run =
            format!("run --object goucher-glider --tiling {tiling} --at {site} --generations 100000 --trace path.svg");
        let journey = &Lab::new().json(&run)["trace"];
        assert_eq!([&journey["looped"], &journey["length"]], [&json!(false), &json!(50_000)], "{tiling}");
    }
}

#[test]
fn the_word_of_an_object_from_a_soup_rebuilds_it() {
    let lab = Lab::new();
    for (tiling, rule) in [("multigrid-7", "B3/S23"), ("multigrid-12", "B3/S23"), ("robinson", "B4/S34")] {
        let study = lab.json(&format!("soup --tiling {tiling} --rule {rule} --tiles 100 --soups 200 --max-reach 3000"));
        let forms = study["settings"][0]["forms"].as_array().unwrap();
        assert!(forms.len() > 8, "{tiling}");
        for form in forms.iter().take(8) {
            let again = lab.json(&format!("identify --object {} --at 5e9,3", form["pattern"].as_str().unwrap()));
            assert_eq!(again["objects"][0]["form"], form["form"]);
        }
    }
}

#[test]
fn a_report_draws_objects_that_are_too_rare_to_find_by_chance_and_says_where_they_fit() {
    let lab = Lab::new();
    lab.text("soup --tiling multigrid-11 --offsets 0.3 --soups 256 --report page.html");
    let page = lab.page("page.html");
    let commands = Vec::from_iter(
        page.split("<dd>quasilife ").skip(1).filter_map(|rest| rest.split_once("</dd>")).map(|own| own.0),
    );
    let longest =
        commands.into_iter().filter(|command| command.contains("--object")).max_by_key(|command| command.len());
    assert!(!page.contains("fits nowhere") && longest.is_some_and(|command| command.contains("--offsets=3/10 --at=")));
    lab.text(longest.unwrap());
}

#[test]
fn what_needs_an_atlas_is_refused_with_the_reason() {
    let lab = Lab::new();
    let reason = "need an atlas of every arrangement of tiles, and multigrid-7 has none";
    lab.refuses("enumerate --tiling multigrid-7 --cells 4", reason);
    lab.refuses("scan --tiling multigrid-7 --branch --all-seeds 2", reason);
    let proof =
        lab.command("identify --object goucher-glider --tiling multigrid-7 --proof proof.json").assert().code(1);
    assert!(String::from_utf8_lossy(&proof.get_output().stderr).contains(reason) && !lab.path("proof.json").exists());
    let glider = &lab.json("identify --object goucher-glider --tiling multigrid-7")["gliders"][0];
    assert_eq!([&glider["path"], &glider["proved"]], [&json!("straight"), &json!(false)]);
    assert!(lab.json("scan --tiling multigrid-7 --branch --seeds 2 --glider-cap 8")["covered"]["seeds"] != Value::Null);
}

#[test]
fn robinsons_triangles_have_an_atlas() {
    let lab = Lab::new();
    let listed = lab.json("enumerate --tiling robinson --cells 4");
    let forms = Vec::from_iter(listed["objects"].as_array().unwrap().iter().map(|object| &object["form"]));
    let study = lab.json("soup --tiling robinson --tiles 12 --density 0.25 --soups 3000 --sites 300 --max-reach 200");
    let found = study["settings"][0]["forms"].as_array().unwrap().iter().filter(|form| form["code"] == "rob-p1-4-4");
    assert!(found.clone().count() > 5 && found.clone().all(|form| forms.contains(&&form["form"])));
}
