//! What Undo and Redo go back to.

use super::*;

#[test]
fn a_run_is_a_step_of_the_history() {
    let mut page = Page::empty("square");
    page.put(GLIDER, at(0.0, 0.0));
    page.put("3o$o$bo!", at(9.0, 9.0));
    page.run_to(60);
    let crash = page.pattern().population().to_string();
    for (orders, generation, population) in [
        ("undo", "0", "10"),
        ("undo", "0", "5"),
        ("redo", "0", "10"),
        ("redo", "60", &crash),
        ("clear undo", "60", &crash),
        ("undo", "0", "10"),
        ("step step back back undo", "0", "5"),
        ("step undo redo redo", "0", "10"),
        ("redo reset undo", "60", &crash),
        ("undo-edit", "1", "5"),
        ("undo undo", "0", "0"),
    ] {
        let frame = page.order(orders);
        assert_eq!([&frame["generation"], &frame["population"]], [generation, population], "{orders}");
    }
    assert_eq!([page.order("undo")["undoable"].take(), page.order("step")["undoable"].take()], [false, true]);
}

#[test]
fn a_step_that_moved_the_view_is_undone_with_it() {
    for (order, body) in [
        (json!({"do": "tiling", "name": "hat", "embedded": false, "seed": 1}), ""),
        (json!({"do": "scene", "id": "glider", "seed": 0}), ""),
        (json!({"do": "open", "name": "long.rle"}), "500o!"),
    ] {
        let mut page = Page::showing(GLIDER.parse().unwrap());
        look_at(&mut page, at(2.0, 3.0), 17.0);
        let after = page.send(order, body);
        let (undone, redone) = (page.order("undo"), page.order("redo"));
        assert_eq!((&undone["aim"], &undone["following"]), (&json!([at(2.0, 3.0), 17.0]), &json!(false)));
        assert_eq!((&redone["aim"], &redone["following"]), (&after["aim"], &after["following"]));
    }
}
