//! What is brought onto a board works there, and can be seen.

use super::*;

fn take(page: &mut Page, object: &str, tiling: &str) -> Value {
    page.ask(json!({"do": "take", "object": object, "tiling": tiling, "at": at(0.0, 0.0)}))
}

#[test]
fn copies_that_are_put_down_at_one_point_all_work_whatever_their_phases() {
    for (name, tiling, period) in
        [("ab-p16-56-18", "ammann-beenker", 16), ("bat", "kite-dart", 4), ("pentadecathlon", "square", 15)]
    {
        let mut page = Page::empty(tiling);
        take(&mut page, name, tiling);
        for _ in 0..5 {
            page.order("place step step step");
        }
        let pattern = page.pattern();
        assert_eq!(tiles(&later(&pattern, period)), tiles(&pattern), "{name}");
        let inventory = quasilife::Start::from(pattern)
            .identify(&RunOptions::default())
            .unwrap()
            .inventory(&RunOptions::default())
            .unwrap();
        let copies = inventory.finds.iter().filter(|find| find.object.period() == period);
        assert_eq!(copies.map(|find| find.count).sum::<u64>(), 5, "{name}");
    }
}

#[test]
fn a_ghost_gives_way_to_a_pattern_that_runs_under_it() {
    let mut page = Page::showing(GLIDER.parse().unwrap());
    look_at(&mut page, at(0.0, 0.0), 10.0);
    page.paste("block", at(7.0, 7.0));
    page.run_to(20);
    let glider = tiles(&page.pattern());
    page.order("place");
    let block = tiles(&page.pattern()).into_iter().filter(|tile| !glider.contains(tile));
    let centre = |tile| Tiling::square().tile(tile).unwrap().centre();
    let is_clear = |&(tile, _): &(Address, u8)| {
        glider.iter().all(|&(live, _)| centre(live).relative_to(centre(tile)).iter().any(|apart| apart.abs() > 2.0))
    };
    assert_eq!(block.filter(is_clear).count(), 4);
}

#[test]
fn a_board_with_no_room_to_keep_clear_takes_a_piece_with_a_warning() {
    let frame = Page::showing("x = 3, y = 3, rule = B3/S23:T7,7\nbo$2bo$3o!".parse().unwrap()).put("3o!", at(0.0, 0.0));
    assert!(frame["population"] == "8" && frame["notices"].to_string().contains("no room"), "{}", frame["notices"]);
}

#[test]
fn an_edit_ends_following() {
    let mut page = Page::showing(GLIDER.parse().unwrap());
    page.ask(json!({"do": "follow", "camera": true, "trail": true}));
    assert_eq!(page.ask(json!({"do": "press", "at": at(5.5, 0.5), "state": 1, "radius": 0}))["focus"], Value::Null);
}

#[test]
fn a_gun_is_put_where_it_fires() {
    for place in (0..12).map(f64::from).map(|k| at(40.0 * k, 7.0 - 63.0 * k)) {
        let mut page = Page::empty("square");
        page.paste("three-state rhomb gun", at(0.0, 0.0));
        page.order("clear");
        look_at(&mut page, place.clone(), 10.0);
        page.put("three-state rhomb gun", place);
        let guns = quasilife::Start::from(page.pattern()).identify(&RunOptions::default()).unwrap().guns();
        assert_eq!(Vec::from_iter(guns.iter().map(|gun| (gun.period, gun.gliders))), [(54, 4)]);
    }
}

#[test]
fn a_new_ghost_is_clear_of_the_panels() {
    let mut page = Page::empty("kite-dart");
    page.ask(json!({"do": "look", "centre": at(0.0, 0.0), "size": [360, 560], "scale": 48}));
    take(&mut page, "bat", "kite-dart");
    page.ask(json!({"do": "panels", "panels": [[-180, -280, 180, 20], [-180, 150, 180, 280]]}));
    let (viewport, world) = (page.0.visible.viewport, page.pattern().world().clone());
    for &(tile, _) in &page.0.hand.as_ref().unwrap().ghost.as_ref().unwrap().tiles {
        let [x, y] =
            world.tiling().tile(tile).unwrap().centre().relative_to(viewport.centre).map(|at| at * viewport.scale);
        assert!(x.abs() < 180.0 && (20.0..150.0).contains(&y), "{x}, {y}");
    }
}

#[test]
fn the_menu_gives_the_object_of_its_own_tiling() {
    let mut page = Page::empty("rhomb");
    page.ask(json!({"do": "rule", "text": "goucher"}));
    assert_eq!(take(&mut page, "goucher-glider", "kite-dart")["heading"]["tiling"], "kite-dart");
}

#[test]
fn a_file_holds_whatever_can_be_pasted() {
    let utf16 = Vec::from_iter("\u{feff}bat\r\n".encode_utf16().flat_map(u16::to_le_bytes));
    for (bytes, population) in
        [(&utf16[..], "6"), (b"s1_rhomb_30_1_1_n0\n", "30"), (b"O\n", "1"), (b".\n", "0"), (b"1 n1=9 -> 1", "3")]
    {
        let (frame, _) = Page::showing("3o!".parse().unwrap()).exchange(json!({"do": "open", "name": "a.txt"}), bytes);
        assert_eq!(
            (&frame["population"], &frame["errors"], &frame["undoable"]),
            (&json!(population), &json!([]), &json!(true))
        );
    }
    for order in [json!({"do": "open", "name": "a.rle"}), json!({"do": "paste", "at": at(0.0, 0.0)})] {
        assert!(Page::empty("hat").refusal(order, "bob\n").contains("is not a pattern"));
    }
}

#[test]
fn a_glider_that_flies_out_of_view_is_followed_until_the_user_says_not_to() {
    let follows = |page: &mut Page| {
        page.ask(json!({"do": "speed", "rate": null}));
        let end = page.0.timeline.age + 400;
        page.order("play");
        while page.0.timeline.age < end {
            page.0.work(&Interrupt::default());
        }
        page.order("pause")["following"].take()
    };
    for (text, is_followed) in [("Imai glider", true), (GLIDER, true), ("fireworks", false)] {
        let mut page = Page::empty("hat");
        page.paste(text, at(0.0, 0.0));
        assert_eq!(follows(&mut page), is_followed, "{text}");
        page.ask(json!({"do": "follow", "camera": false, "trail": false}));
        assert_eq!(follows(&mut page), false);
    }
}

#[test]
fn a_soup_moves_under_a_rule_that_does_nothing_to_state_1_alone() {
    let mut page = Page::empty("rhomb");
    page.ask(json!({"do": "rule", "text": "goucher"}));
    page.ask(json!({"do": "soup", "density": 0.35, "seed": 1}));
    assert_ne!(tiles(&later(&page.pattern(), 50)), tiles(&later(&page.pattern(), 51)));
}

#[test]
fn a_file_that_would_not_open_as_the_same_pattern_says_so() {
    let mut embedded = Page::showing(Scene::find("gun").unwrap().pattern(0).unwrap());
    for page in [&mut Page::of_soup(SOUP), &mut Page::of_soup("s1_square_16x16_0.5_1_n3"), &mut embedded] {
        page.order("step");
        for format in crate::exporting::formats_for(&page.pattern()) {
            let (frame, arrays) = page.exchange(json!({"do": "export", "format": format, "palette": "dark"}), &[]);
            let (read, saved) =
                (Pattern::read(array(&arrays, &frame["downloads"][0]["bytes"])).unwrap(), page.pattern());
            let is_same =
                read.world() == saved.world() && read.is_same_as(&saved) && read.generation() == saved.generation();
            assert_eq!(frame["notices"] == json!([]), is_same, "{format}");
        }
    }
}
