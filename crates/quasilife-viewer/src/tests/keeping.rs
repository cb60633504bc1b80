//! What is not lost: backups, links, undo and exports.

use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;

use super::*;

impl Page {
    /// Opens the link that a frame gives, in a new tab.
    fn of_link(link: &Value, age: u64) -> Page {
        let mut page = Page(Board::new(None, run_at_once, Interrupt::default()).unwrap());
        page.send(json!({"do": "link", "kind": link[0], "age": age}), link[1].as_str().unwrap());
        page.catch_up();
        page
    }

    fn catch_up(&mut self) {
        while self.0.goal.is_some() {
            self.0.work(&Interrupt::default());
        }
    }
}

fn packed(bytes: &[u8]) -> String {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    gzip.write_all(bytes).unwrap();
    URL_SAFE_NO_PAD.encode(gzip.finish().unwrap())
}

#[test]
fn backups_bring_back_the_run_and_its_start_and_a_long_run_is_not_replayed() {
    let mut page = Page::empty("rhomb");
    page.ask(json!({"do": "rule", "text": "B3/S234/C4"}));
    let first = page.ask(json!({"do": "soup", "density": 0.4, "seed": 9}))["start"]["packed"].take();
    let (start, mut again) = (page.pattern(), Page::empty("square"));
    page.run_to(6);
    page.0.backups.work_left = Duration::ZERO;
    let second = page.order("step")["later"].take();
    assert_eq!((&second["age"], page.order("step")["later"].take()), (&json!(7), Value::Null));

    let backups = format!("{}\n{}", first.as_str().unwrap(), second["packed"].as_str().unwrap());
    assert_eq!(again.send(json!({"do": "resume", "age": 9, "later": 7}), &backups)["plot"][0][0], 7);
    again.catch_up();
    assert_eq!(tiles(&again.pattern()), tiles(&later(&start, 9)));
    again.order("reset");
    assert_eq!(tiles(&again.pattern()), tiles(&start));
    assert_eq!(again.order("undo")["generation"], "9");
}

#[test]
fn a_run_that_is_stopped_on_its_way_back_says_so() {
    let mut page = Page::empty("square");
    assert_eq!(page.send(json!({"do": "link", "kind": "object", "age": 1u64 << 50}), "bat")["goal"], 1u64 << 50);
    let frame = page.order("stop");
    assert!(frame["goal"].is_null() && frame["notices"][0]["text"].as_str().unwrap().contains("Stopped short"));
}

#[test]
fn a_link_is_a_soups_id_a_word_or_tiles_and_opens_at_the_same_tiles() {
    let mut page = Page::empty("square");
    let impostor = format!("#N {SOUP}\n3o!");
    for (order, body, kind) in [
        (json!({"do": "paste", "at": at(0.0, 0.0)}), "s1_hat_300_0.35_1_n7", "soup"),
        (json!({"do": "press", "at": at(0.0, 0.0), "state": 1, "radius": 9}), "", "tiles"),
        (json!({"do": "paste", "at": at(50.0, 0.0)}), "the bat", "object"),
        (json!({"do": "rule", "text": "B36/S23"}), "", "tiles"),
        (json!({"do": "undo"}), "", "object"),
        (json!({"do": "open", "name": "a.rle"}), &impostor, "tiles"),
    ] {
        let link = [page.send(order, body), page.order("lift")].map(|mut frame| frame["start"]["link"].take());
        let link = link.into_iter().find(Value::is_array).unwrap();
        let (opened, expected) = (Page::of_link(&link, 3).pattern(), later(&page.pattern(), 3));
        assert_eq!((&link[0], tiles(&opened), opened.rule()), (&json!(kind), tiles(&expected), expected.rule()));
    }
}

#[test]
fn a_link_past_a_limit_or_damaged_is_refused_and_leaves_the_board() {
    let (mut page, sound) = (Page::of_soup(SOUP), packed(b"quasilife 1\ntiling square\ntiles\n0,0\nend\n"));
    for (kind, text, cause) in [
        ("soup", "s1_rhomb_20000000_0.5_1_n0".into(), "at most 1000000 tiles"),
        ("tiles", "A".repeat(100_001), "at most 100000 characters"),
        ("tiles", packed(&vec![b'\n'; 9 << 20]), "at most 8 MiB"),
        (
            "tiles",
            packed(b"quasilife 1\rtiling hat\r Boundary\tregion:20000000@0,0\rtiles\rend"),
            "at most 1000000 tiles",
        ),
        ("tiles", packed(b"x = 0, y = 0, rule = B2/S/C3\n29999999A!"), "version"),
        ("tiles", packed(b"quasilife 1\ntiling square\nrule Cargo.toml\ntiles\nend"), "line 3"),
        ("tiles", sound[..sound.len() - 12].into(), "cut short"),
        ("object", "unicorn".into(), "unicorn"),
    ] {
        let refusal = page.refusal(json!({"do": "link", "kind": kind, "age": 0}), &text);
        assert!(refusal.starts_with("the link cannot be opened") && refusal.contains(cause), "{refusal}");
        assert_eq!(page.pattern().name(), Some(SOUP));
    }
}

#[test]
fn a_run_that_has_reached_the_limit_on_tiles_can_be_cleared_and_undone() {
    let mut page = Page::of_soup(SOUP);
    page.ask(json!({"do": "rule", "text": "B1/S12345678"}));
    while page.0.timeline.advance(1000, SLICE, &RunOptions::default()).is_ok() {}
    let population = page.pattern().population();
    assert!(population > timeline::MAX_POPULATION.into());
    assert_eq!(page.order("clear undo")["population"], population.to_string());
    assert!(page.refusal(json!({"do": "step"}), "").contains("at most"));
    assert_eq!(page.order("undo undo")["heading"]["rule"], "B3/S23");
}

#[test]
fn a_picture_of_the_view_has_its_shape_and_leaves_out_what_has_flown_away() {
    let mut page = Page::showing("b2o$2o$bo!".parse().unwrap());
    page.run_to(5000);
    page.ask(json!({"do": "look", "centre": at(0.0, 0.0), "size": [800, 600], "scale": 5}));
    let mut picture = |framing: &str| {
        let (frame, arrays) =
            page.exchange(json!({"do": "export", "format": "svg", "palette": "light", "framing": framing}), &[]);
        String::from_utf8(array(&arrays, &frame["downloads"][0]["bytes"]).to_vec()).unwrap()
    };
    let (view, whole) = (picture("view"), picture("pattern"));
    assert!(view.contains(r#"width="1600" height="1200""#) && !whole.contains(r#"height="1200""#));
    // The 116 cells of its ash, less six gliders of five.
    let live = view.lines().rfind(|line| line.starts_with("<path")).unwrap();
    assert_eq!(live.matches('z').count(), 86);
}

#[test]
fn a_link_with_no_view_is_fitted_where_its_run_ends() {
    let mut page = Page::empty("square");
    page.send(json!({"do": "link", "kind": "object", "age": 400, "fits": true}), "glider");
    page.catch_up();
    let (cell, _) = tiles(&page.pattern())[0];
    assert!(page.0.visible.viewport.holds(Tiling::square().tile(cell).unwrap().centre()));
}
