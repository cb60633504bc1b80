//! Boards, driven by messages as a page drives them.

use std::time::Duration;

use quasilife::{Address, Catalogue, Interrupt, Limits, Pattern, Point, Result, Rule, RunOptions, Soup, Tiling, World};
use serde_json::{Value, json};
use web_time::Instant;

mod building;
mod keeping;
mod placing;
mod protocol;
mod undoing;

use super::*;
use crate::clock::Clock;
use crate::obeying::SLICE;
use crate::order::Spot;
use crate::scene::Scene;

const SOUP: &str = "s1_kite-dart_300_0.35_1_n7";
const GLIDER: &str = "bo$2bo$3o!";

struct Page(Board);

struct FinishedJob(Option<Result<Vec<u8>>>);

impl RunningJob for FinishedJob {
    fn result(&mut self) -> Option<Result<Vec<u8>>> {
        self.0.take()
    }
}

/// The job goes by way of its bytes, as it does to a worker.
fn run_at_once(job: BoardJob) -> Result<Box<dyn RunningJob>> {
    Ok(Box::new(FinishedJob(Some(BoardJob::from_bytes(&job.to_bytes()?)?.run(Interrupt::default())))))
}

fn spot(point: Point) -> Value {
    json!(Spot::of(point))
}

fn at(x: f64, y: f64) -> Value {
    spot(Point::default().moved([x, y]))
}

fn tiles(pattern: &Pattern) -> Vec<(Address, u8)> {
    pattern.tiles().unwrap().collect()
}

fn later(pattern: &Pattern, generations: u64) -> Pattern {
    pattern.advance(&generations.into(), &RunOptions::default()).unwrap()
}

impl Page {
    fn showing(pattern: Pattern) -> Page {
        let mut page = Page(Board::new(Some(pattern), run_at_once, Interrupt::default()).unwrap());
        page.ask(json!({"do": "begin"}));
        page
    }

    fn of_soup(id: &str) -> Page {
        Page::showing(id.parse::<Soup>().unwrap().pattern().unwrap())
    }

    fn empty(tiling: &str) -> Page {
        Page::showing(Pattern::new(World::new(tiling.parse().unwrap()), Rule::default(), []).unwrap())
    }

    /// The JSON and the arrays of the frame that answers a message.
    fn exchange(&mut self, order: Value, body: &[u8]) -> (Value, Vec<u8>) {
        let pause_asked = Interrupt::default();
        self.0.receive(Message::parse(&[format!("{order}\n").as_bytes(), body].concat()), &pause_asked);
        self.0.work(&pause_asked);
        let frame = self.0.frame().unwrap().unwrap();
        self.0.receive(Message::parse(br#"{"do": "seen"}"#), &pause_asked);
        let (json, arrays) = frame[4..].split_at(u32::from_le_bytes(frame[..4].try_into().unwrap()) as usize);
        (serde_json::from_slice(json).unwrap(), arrays.to_vec())
    }

    fn send(&mut self, order: Value, body: &str) -> Value {
        let (frame, _) = self.exchange(order, body.as_bytes());
        assert_eq!(frame["errors"], json!([]));
        frame
    }

    fn ask(&mut self, order: Value) -> Value {
        self.send(order, "")
    }

    fn order(&mut self, words: &str) -> Value {
        words.split(' ').map(|word| self.ask(json!({"do": word}))).last().unwrap()
    }

    fn pattern(&self) -> Pattern {
        self.0.timeline.run.pattern().unwrap()
    }

    fn run_to(&mut self, age: u64) {
        while self.0.timeline.age < age {
            self.0.timeline.advance(age - self.0.timeline.age, SLICE, &RunOptions::default()).unwrap();
        }
    }

    /// The frame that is sent once nothing is left to work out.
    fn at_rest(&mut self) -> Value {
        self.order("pause");
        while let Some(time) = self.0.idle_time() {
            std::thread::sleep(time);
            self.0.work(&Interrupt::default());
        }
        self.order("pause")
    }

    /// The one error that answers an order.
    fn refusal(&mut self, order: Value, body: &str) -> String {
        let (frame, _) = self.exchange(order, body.as_bytes());
        frame["errors"][0]["text"].as_str().unwrap_or_else(|| panic!("{body} was not refused")).into()
    }

    fn paste(&mut self, text: &str, place: Value) -> Value {
        self.send(json!({"do": "paste", "at": place}), text)
    }

    fn put(&mut self, text: &str, place: Value) -> Value {
        assert!(self.paste(text, place)["hand"].is_object(), "{text} was not taken in hand");
        self.order("place")
    }

    fn identify(&mut self, tile: Address) -> Value {
        let centre = self.pattern().world().tiling().tile(tile).unwrap().centre();
        self.ask(json!({"do": "identify", "at": spot(centre)}))["label"][0].take()
    }
}

fn look_at(page: &mut Page, centre: Value, scale: f64) {
    page.ask(json!({"do": "look", "centre": centre, "size": [800, 600], "scale": scale}));
}

fn array<'a>(arrays: &'a [u8], blob: &Value) -> &'a [u8] {
    let [start, length] = [0, 1].map(|at| blob[at].as_u64().unwrap() as usize);
    &arrays[start..][..length]
}

#[test]
fn steps_forward_and_back_equal_the_library_in_every_kind_of_world() {
    let gun = Scene::find("gun").unwrap().pattern(0).unwrap();
    let soups =
        [SOUP, "s1_square_16x16_0.5_1_n3", "s1_square_16x16_0.5_1_hedge_rb2s12_n3", "s1_rhomb_99_0.5_1_rb3s234c4_n0"];
    for mut page in soups.map(Page::of_soup).into_iter().chain([Page::showing(gun)]) {
        let start = page.pattern();
        page.run_to(17);
        page.0.timeline.checkpoint(later(&start, 17));
        for (orders, generation) in [("step step", 19), ("back", 18), ("back back", 16), ("step", 17), ("reset", 0)] {
            let (frame, expected) = (page.order(orders), later(&start, generation));
            assert_eq!(tiles(&page.pattern()), tiles(&expected));
            assert_eq!(frame["generation"], generation.to_string());
            let plotted = frame["plot"].as_array().unwrap().last().unwrap();
            assert_eq!(*plotted, json!([generation, tiles(&expected).len() as f64]));
        }
    }
}

#[test]
fn a_long_flight_equals_the_library_and_keeps_little() {
    let mut page = Page::showing(Scene::find("glider").unwrap().pattern(0).unwrap());
    let start = page.pattern();
    page.run_to(20_000);
    assert_eq!(tiles(&page.pattern()), tiles(&later(&start, 20_000)));
    assert!((100..=400).contains(&page.0.timeline.plot().len()) && page.0.timeline.trail().count() == 8192);
    let frame = page.ask(json!({"do": "follow", "camera": true, "trail": true}));
    assert_eq!(frame["aim"][0], frame["focus"]);
    assert!(page.0.visible.viewport.centre.relative_to(Point::default()).iter().any(|at| at.abs() > 4000.0));
}

#[test]
fn settling_is_told_once_the_run_has_repeated() {
    let mut page = Page::of_soup(SOUP);
    let measures = page.pattern().settle(Limits::for_tiles(300), &RunOptions::default()).unwrap().measures.unwrap();
    page.run_to(measures.lifetime + measures.period - 1);
    assert_eq!(page.at_rest()["settled"], Value::Null);
    page.order("step");
    let expected = json!({"generation": measures.lifetime.to_string(), "lifetime": measures.lifetime, "period": measures.period, "ships": false});
    assert_eq!(page.at_rest()["settled"], expected);
    assert_eq!(page.order("reset")["settled"], Value::Null);

    let mut r_pentomino = Page::showing("b2o$2o$bo!".parse().unwrap());
    r_pentomino.run_to(1200);
    assert_eq!(
        r_pentomino.at_rest()["settled"],
        json!({"generation": "1103", "lifetime": 1103, "period": 2, "ships": true})
    );
}

#[test]
fn a_stroke_paints_every_tile_that_it_touches_and_is_undone_whole() {
    let mut page = Page::empty("square");
    let stroke = |page: &mut Page, from: f64, to: f64| {
        page.ask(json!({"do": "press", "at": at(from, 0.5), "state": 1, "radius": 0}));
        page.ask(json!({"do": "drag", "to": at(from.midpoint(to), 0.5)}));
        page.ask(json!({"do": "drag", "to": at(to, 0.5)}));
        page.order("lift")["population"].take()
    };
    assert_eq!(stroke(&mut page, -20.1, 19.1), "41");
    assert_eq!(stroke(&mut page, 0.5, 4.5), "36", "a stroke from a live tile erases");
    for (order, population) in [("undo", "41"), ("undo", "0"), ("undo", "0"), ("redo redo", "36"), ("clear undo", "36")]
    {
        assert_eq!(page.order(order)["population"], population);
    }
}

#[test]
fn the_pointer_finds_each_tile_far_from_the_origin_and_its_neighbours() {
    for (name, counts) in [("kite-dart", 8..=10), ("rhomb", 7..=11), ("ammann-beenker", 7..=12)] {
        let (mut page, tiling) = (Page::empty(name), name.parse::<Tiling>().unwrap());
        for address in quasilife::Region::nearest(20).unwrap().addresses(&tiling, "-1e15,1e15".parse().unwrap()) {
            let place = spot(tiling.tile(address).unwrap().centre());
            let hover = page.ask(json!({"do": "hover", "at": place}))["hover"].take();
            assert_eq!(hover["address"], address.to_string());
            assert!(counts.contains(&(hover["neighbours"]["ends"][1].as_u64().unwrap() / 4)));
        }
    }
}

#[test]
fn a_placed_object_is_named_beside_a_changing_pattern() {
    for (tiling, name, code) in [("kite-dart", "bat", "kd-p4-14-6"), ("rhomb", "fireworks", "r-p12-33-6")] {
        let mut page = Page::empty(tiling);
        page.put(name, at(500.0, 0.0));
        let alone = page.pattern();
        page.ask(json!({"do": "look", "centre": at(560.0, 90.0), "size": [600, 600], "scale": 20}));
        page.ask(json!({"do": "soup", "density": 0.35, "seed": 1}));
        for phase in 0..12 {
            let label = page.identify(tiles(&later(&alone, phase))[0].0);
            assert_eq!((&label["name"], &label["code"]), (&json!(name), &json!(code)));
            page.order("step");
        }
    }
}

#[test]
fn square_objects_are_named_in_flight_and_in_an_embedding() {
    let mut page = Page::showing(GLIDER.parse().unwrap());
    page.put("xp2_7", at(40.5, 0.5));
    for embedded in [false, true] {
        page.ask(
            json!({"do": "tiling", "name": if embedded { "rhomb" } else { "square" }, "embedded": embedded, "seed": 0}),
        );
        let mut names: Vec<_> =
            tiles(&page.pattern()).iter().map(|&(tile, _)| page.identify(tile)["name"].take()).collect();
        names.sort_by_key(Value::to_string);
        assert_eq!(names, [["blinker"; 3].as_slice(), &["glider"; 5]].concat());
    }
}

#[test]
fn every_scene_is_alive_and_the_loops_are_as_their_captions_say() {
    for scene in menu()["scenes"].as_array().unwrap() {
        let mut page = Page::empty("square");
        assert_eq!(page.ask(json!({"do": "scene", "id": scene["id"], "seed": 5}))["playing"], true);
        let pattern = page.pattern();
        assert_ne!(tiles(&later(&pattern, 10)), tiles(&later(&pattern, 11)), "{scene}");
    }
    for (id, length) in [("loop", 100), ("long-loop", 3700)] {
        let trace = Scene::find(id).unwrap().pattern(0).unwrap().trace(10_000, &RunOptions::default()).unwrap();
        assert_eq!((trace.journey().looped, trace.journey().length), (true, length));
    }
    let meeting = Scene::find("collision").unwrap().pattern(0).unwrap();
    let gliders = quasilife::Start::from(meeting.clone()).identify(&RunOptions::default()).unwrap().gliders();
    assert_eq!(gliders.iter().map(|glider| glider.count).sum::<u64>(), 1);
    let first = Scene::first().pattern(0).unwrap().settle(Limits::for_tiles(0), &RunOptions::default()).unwrap();
    assert_eq!(first.measures.unwrap().period, 12, "the first screen never stands still");
    let catalogue = Catalogue::shipped();
    assert!(menu()["objects"].as_array().unwrap().len() > catalogue.entries().len() + catalogue.gliders().len());
}

#[test]
fn a_refused_order_names_its_cause_and_changes_nothing() {
    let mut page = Page::of_soup(SOUP);
    let (before, rule_file) = (page.order("step"), concat!(env!("CARGO_MANIFEST_DIR"), "/src/rule/goucher.rule"));
    for (order, body, cause) in [
        (json!({"do": "open", "name": "bad.rle"}), "x = 3, y = 1\n3o?!", "bad.rle: line 2, column 3"),
        (json!({"do": "open", "name": "bad.rule"}), "1 => 2", "bad.rule: line 1"),
        (json!({"do": "paste", "at": at(0.0, 0.0)}), "s1_turtle_10_0.5_1_n0", "unknown tiling"),
        (json!({"do": "paste", "at": at(0.0, 0.0)}), "...", "not a pattern"),
        (json!({"do": "paste", "at": at(0.0, 0.0)}), "555 1234", "not a pattern"),
        (json!({"do": "paste", "at": at(0.0, 0.0)}), "...\n...", "no live tiles"),
        (json!({"do": "paste", "at": at(0.0, 0.0)}), "f1aaaaaaaaaaaa", "an identifier alone holds no tiles"),
        (json!({"do": "table"}), "0 n1=3 -> 1\n1 n1 -> 1", "line 2"),
        (json!({"do": "delete"}), "", "nothing is selected"),
        (json!({"do": "rule", "text": "B0/S"}), "", "B0"),
        (json!({"do": "rule", "text": rule_file}), "", "rule"),
        (json!({"do": "press", "at": at(0.1, 0.2), "state": 9, "radius": 2}), "", "state 9"),
        (json!({"do": "take", "object": "unicorn", "tiling": "rhomb", "at": at(0.0, 0.0)}), "", "unicorn"),
        (json!({"do": "tiling", "name": "kite-dart", "embedded": true, "seed": 0}), "", "embedded"),
        (json!({"do": "export", "format": "rle", "palette": "dark"}), "", "cannot hold the kite-dart"),
        (json!({"do": "look", "centre": [0, 0, null, 0]}), "", "not understood"),
        (json!({"do": "rule", "text": "3".repeat(70_000)}), "", "64 KiB"),
    ] {
        let (frame, _) = page.exchange(order, body.as_bytes());
        assert!(frame["errors"][0]["text"].as_str().unwrap().contains(cause), "{cause}: {}", frame["errors"]);
        assert!(["edition", "generation", "population", "undoable"].iter().all(|field| frame[field] == before[field]));
    }
}

#[test]
fn a_frame_holds_only_what_is_in_view_and_new() {
    let mut page = Page::of_soup(SOUP);
    let (centre, live) = (spot(page.0.visible.viewport.centre), tiles(&page.pattern()).len());
    let look = |centre: &Value, scale: f64| json!({"do": "look", "centre": centre, "size": [800, 600], "scale": scale});
    page.ask(look(&at(1e12, 0.0), 20.0));
    let (frame, arrays) = page.exchange(look(&centre, 20.0), &[]);
    let states = frame["view"]["sheets"].as_array().unwrap().iter().flat_map(|sheet| array(&arrays, &sheet["states"]));
    assert_eq!(states.filter(|&&state| state == 1).count(), live);
    assert_eq!(page.ask(look(&centre, 20.0))["view"]["sheets"], json!([]));
    let (frame, arrays) = page.exchange(look(&centre, 1e-9), &[]);
    assert!(frame["view"]["sheets"] == json!([]) && (1..=4).contains(&(arrays.len() / 4)));
}

#[test]
fn a_trillion_cells_cost_a_dot_for_each_pixel() {
    let mut file = String::from("[M2]\n#R B3/S23\n**$**$\n");
    (4..=22).for_each(|level| file += &format!("{level}{}\n", format!(" {}", level - 3).repeat(4)));
    let mut page = Page::showing(file.parse().unwrap());
    let frame = page.ask(json!({"do": "look", "centre": at(0.0, 0.0), "size": [200, 100], "scale": 1e-4}));
    assert_eq!(frame["population"], (1u64 << 40).to_string());
    assert_eq!(frame["view"]["dots"]["list"][1], 4 * 200 * 100);
}

#[test]
fn the_clock_keeps_its_rate_and_does_not_make_up_for_a_stall() {
    let (mut clock, start) = (Clock::paused(30.0), Instant::now());
    assert_eq!(clock.take_due(start), 0);
    clock.play(start);
    let due: u64 = (0..1000).map(|tick| clock.take_due(start + tick * Duration::from_millis(10))).sum();
    assert_eq!(due, 300);
    assert_eq!(clock.take_due(start + Duration::from_secs(60)), 4);
}
