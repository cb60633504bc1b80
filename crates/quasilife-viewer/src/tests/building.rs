//! Selecting, pasting, moving and naming.

use super::*;

fn cells(page: &Page) -> Vec<(i64, i64)> {
    let flat = page.pattern().projected().unwrap();
    let mut cells: Vec<_> = tiles(&flat)
        .into_iter()
        .map(|(cell, _)| Tiling::square().tile(cell).unwrap().centre().floor().into())
        .collect();
    cells.sort_unstable();
    cells
}

#[test]
fn a_box_a_lasso_and_a_click_select_and_what_is_cut_can_be_pasted() {
    let mut page = Page::showing("3o7b2o$10b2o!".parse().unwrap());
    let mut count = |corners: &[[f64; 2]]| {
        let outline: Vec<_> = corners.iter().map(|&[x, y]| at(x, y)).collect();
        page.ask(json!({"do": "select", "outline": outline}))["selection"]["count"].take()
    };
    assert_eq!(count(&[[1.0, -1.0], [11.0, -1.0], [11.0, 3.0], [1.0, 3.0]]), 4);
    assert_eq!(count(&[[9.5, -0.2], [13.0, -0.2], [9.5, 3.0]]), 3);
    assert_eq!(count(&[[4.0, 0.0], [6.0, 0.0], [6.0, 2.0]]), Value::Null);
    assert_eq!(page.order("select-all")["selection"]["count"], 7);

    let text = page.ask(json!({"do": "select-object", "at": at(0.5, 0.5)}))["selection"]["text"].take();
    assert!(text.as_str().unwrap().ends_with("3o!\n"), "{text}");
    assert_eq!(page.order("delete")["population"], "4");
    page.paste(text.as_str().unwrap(), at(5.5, 2.5));
    page.ask(json!({"do": "turn", "sense": "clockwise"}));
    page.order("place");
    assert_eq!(cells(&page), [(5, 1), (5, 2), (5, 3), (10, 0), (10, 1), (11, 0), (11, 1)]);
}

#[test]
fn a_move_is_one_step_to_undo_on_squares_and_in_an_embedding() {
    let block: Pattern = "2o$2o!".parse().unwrap();
    for pattern in [block.clone(), block.embedded("rhomb".parse().unwrap(), None).unwrap()] {
        let (world, mut page) = (pattern.world().clone(), Page::showing(pattern));
        let cell = |x, y| spot(world.tiling().tile(world.crossing_of_cell(Address::cell(x, y))).unwrap().centre());
        page.order("select-all");
        page.ask(json!({"do": "move", "from": cell(0, 0)}));
        let frame = page.ask(json!({"do": "place", "at": cell(1, 1)}));
        assert_eq!((cells(&page), &frame["selection"]["count"]), (vec![(1, 1), (1, 2), (2, 1), (2, 2)], &json!(4)));
        page.order("undo");
        assert_eq!(cells(&page), [(0, 0), (0, 1), (1, 0), (1, 1)]);
    }
}

#[test]
fn a_glider_is_turned_through_every_heading_and_lands_on_its_ghost() {
    let mut page = Page::empty("rhomb");
    page.ask(json!({"do": "rule", "text": "B2/S/C4"}));
    look_at(&mut page, at(1e9, 0.0), 12.0);
    page.ask(json!({"do": "take", "object": "Imai glider", "tiling": "rhomb", "at": at(1e9, 0.0)}));
    let ghost = |page: &Page| page.0.hand.as_ref().unwrap().ghost.clone().unwrap();
    let degrees = |page: &Page| ghost(page).courses[0].travel[1].atan2(ghost(page).courses[0].travel[0]).to_degrees();
    for _ in 0..10 {
        let before = degrees(&page);
        page.ask(json!({"do": "turn", "sense": "clockwise"}));
        assert!(((degrees(&page) - before).rem_euclid(360.0) - 36.0).abs() < 1.0);
    }
    let mut shown = ghost(&page).tiles;
    shown.sort_unstable();
    assert!(page.order("place")["hand"].is_object(), "an object from the menu stays in hand");
    assert_eq!(tiles(&page.pattern()), shown);
}

#[test]
fn a_paste_that_would_not_work_on_the_board_gets_a_new_one_and_an_offer_of_undo() {
    for (change, text, need) in [
        (json!({"do": "rule", "text": "B36/S23"}), GLIDER, "the rule B3/S23"),
        (json!({"do": "rule", "text": "B36/S23"}), "block", "the rule B3/S23"),
        (json!({"do": "neighbourhood", "name": "edge"}), "block", "the vertex neighbourhood"),
        (json!({"do": "tiling", "name": "hat", "embedded": false, "seed": 1}), GLIDER, "the square tiling"),
        (json!({"do": "pause"}), "x = 1, y = 1, rule = B3/S23:T9,9\no!", "the boundary torus:9x9"),
        (json!({"do": "pause"}), SOUP, "A soup's id"),
    ] {
        let mut page = Page::showing("3o!".parse().unwrap());
        page.ask(change);
        let before = page.pattern();
        let notice = page.paste(text, at(9.0, 9.0))["notices"][0].take();
        assert!(notice["text"].as_str().unwrap().contains(need) && notice["offers_undo"] == true, "{notice}");
        page.order("undo");
        assert_eq!((tiles(&page.pattern()), page.pattern().rule()), (tiles(&before), before.rule()));
    }
}

#[test]
fn a_paste_is_never_cut_by_a_boundary_and_keeps_an_empty_embedding() {
    let mut bounded = Page::showing("x = 1, y = 1, rule = B3/S23:P10,10\no!".parse().unwrap());
    assert_eq!(bounded.put(GLIDER, at(4.9, 4.9))["population"], "6");
    bounded.paste("11o!", at(0.0, 0.0));
    assert!(bounded.refusal(json!({"do": "place"}), "").contains("nowhere inside the boundary"));

    let mut embedded = Page::empty("square");
    embedded.ask(json!({"do": "tiling", "name": "rhomb", "embedded": true, "seed": 0}));
    let frame = embedded.put(GLIDER, at(0.0, 0.0));
    assert_eq!((&frame["population"], &frame["heading"]["embedded"]), (&json!("5"), &json!(true)));
    assert_eq!(frame["heading"]["formats"], json!(["qlife", "json", "rle", "mc", "cells"]));
}

#[test]
fn a_line_from_a_report_and_a_form_give_their_object() {
    let bat = Catalogue::shipped().find("bat")[0].object();
    let word = bat.word().unwrap();
    for (text, population) in [
        (format!("quasilife run --object {word} -o object.gif"), "6"),
        (format!("$ quasilife identify --object='{word}' \\\n --json\n"), "6"),
        (format!("`{}`", bat.form()), "6"),
        ("quasilife run --object \"Imai glider\" --tiling rhomb --at 40,0".into(), "7"),
        ("Goucher’s glider".into(), "2"),
        ("quasilife run --soup s1_rhomb_30_1_1_n0 --until-stable -o ash.svg".into(), "30"),
    ] {
        assert_eq!(Page::empty("hat").paste(&text, at(0.0, 0.0))["population"], population, "{text}");
    }
}

#[test]
fn every_glider_of_the_catalogue_is_named_in_flight_and_its_label_follows_it() {
    for glider in Catalogue::shipped().gliders() {
        let mut page = Page::empty("square");
        page.paste(&glider.name, at(0.0, 0.0));
        page.run_to(5);
        let card = page.identify(tiles(&page.pattern())[0].0);
        assert_eq!(card["name"], glider.name, "{card}");
        page.run_to(50);
        assert_eq!(page.order("step")["label"][0], card);
    }
}

#[test]
fn a_label_goes_when_its_object_is_destroyed() {
    let mut page = Page::showing("bo$2bo$3o4$6b2o$6b2o!".parse().unwrap());
    assert_eq!(page.identify(Address::cell(7, 8))["name"], "block");
    assert_eq!(page.order("step")["label"][0]["name"], "block");
    assert_eq!(
        page.ask(json!({"do": "press", "at": at(-30.5, 0.5), "state": 1, "radius": 0}))["label"][0]["name"],
        "block"
    );
    page.run_to(60);
    assert_eq!((page.pattern().state(Address::cell(7, 8)), page.order("step")["label"].take()), (0, Value::Null));
}

#[test]
fn a_scenes_caption_goes_with_any_edit_and_a_files_notes_stay() {
    for edit in [
        json!({"do": "soup", "density": 0.4, "seed": 1}),
        json!({"do": "press", "at": at(3.0, 3.0), "state": 1, "radius": 2}),
        json!({"do": "rule", "text": "B36/S23"}),
        json!({"do": "tiling", "name": "square", "embedded": false, "seed": 0}),
    ] {
        let mut page = Page::empty("square");
        page.ask(json!({"do": "scene", "id": "gun", "seed": 0}));
        page.ask(edit);
        assert_eq!((page.pattern().name(), page.pattern().comments()), (None, &[][..]));
    }
    let mut page = Page::showing("#N Mine\n#C A note\n3o!".parse().unwrap());
    assert_eq!(page.put("block", at(9.0, 0.0))["heading"]["comments"], "A note");
}

#[test]
fn a_soup_that_is_dropped_counts_its_own_generations() {
    let mut page = Page::of_soup(SOUP);
    page.run_to(155);
    page.ask(json!({"do": "soup", "density": 0.35, "seed": 3}));
    let measures = page.pattern().settle(Limits::for_tiles(0), &RunOptions::default()).unwrap().measures.unwrap();
    page.run_to(measures.lifetime + 50);
    assert_eq!(page.at_rest()["settled"]["generation"], measures.lifetime.to_string());
}

#[test]
fn a_piece_never_covers_live_tiles_and_a_move_that_goes_nowhere_says_so() {
    let mut page = Page::showing("2o5b2o$2o5b2o!".parse().unwrap());
    page.ask(json!({"do": "select-object", "at": at(0.5, 0.5)}));
    assert!(page.order("move place")["notices"][0]["text"].as_str().unwrap().contains("where it was"));
    page.order("move");
    assert_eq!(page.ask(json!({"do": "place", "at": at(8.0, 1.0)}))["population"], "8");

    // At the zoom that the page chose, the only site for a copy as it lies is under the original.
    let mut page = Page::empty("square");
    page.paste("Imai glider", at(0.0, 0.0));
    let text = page.order("select-all")["selection"]["text"].take();
    assert_eq!(page.put(text.as_str().unwrap(), at(3.0, -3.0))["population"], "14");
}

#[test]
fn a_whole_turn_brings_a_selection_home() {
    for (text, turns) in [("4o$o$o!", 4), ("4o!", 4), ("bat", 10)] {
        let mut page = Page::empty("hat");
        page.paste(text, at(0.0, 0.0));
        look_at(&mut page, at(0.0, 0.0), 6.0);
        let home = tiles(&page.pattern());
        page.order("select-all");
        for senses in [vec!["clockwise"; turns], vec!["clockwise", "anticlockwise"]] {
            senses.into_iter().for_each(|sense| drop(page.ask(json!({"do": "turn", "sense": sense}))));
            assert_eq!(tiles(&page.pattern()), home, "{text}");
        }
    }
}
