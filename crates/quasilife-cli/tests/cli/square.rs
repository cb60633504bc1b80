use crate::Lab;

#[test]
fn a_methuselah_settles_with_the_usual_limits_while_its_gliders_fly() {
    let lab = Lab::new();
    lab.write("bunnies.rle", "o5bob$2bo3bob$2bo2bobo$bobo!");
    let settled = lab.json("run bunnies.rle --until-stable");
    assert_eq!(["lifetime", "population", "period"].map(|key| settled[key].as_u64().unwrap()), [17332, 1744, 2]);
}

#[test]
fn small_soups_give_the_commonest_objects_in_catagolues_shares() {
    let summary = Lab::new().json("soup --tiling square --box 16x16 --density 0.5 --soups 5000");
    let objects = summary["settings"][0]["objects"].as_array().unwrap();
    let count = |object: &serde_json::Value| object["count"].as_f64().unwrap();
    let total: f64 = objects.iter().map(count).sum();
    assert!((20.5..23.0).contains(&(total / 5000.0)), "{total} objects");
    for (code, percent) in [
        ("xs4_33", 30.89),
        ("xp2_7", 28.69),
        ("xs6_696", 16.37),
        ("xq4_153", 8.79),
        ("xs7_2596", 4.83),
        ("xs5_253", 4.46),
        ("xs6_356", 3.08),
        ("xs4_252", 0.97),
        ("xs8_6996", 0.95),
    ] {
        let found: f64 = objects.iter().filter(|object| object["code"] == code).map(count).sum();
        // Objects come in fours, so the spread is up to twice that of independent ones. This allows three times that.
        let expected: f64 = total * percent / 100.0;
        assert!((found - expected).abs() < 6.0 * expected.sqrt(), "{code}: {found} of {total}");
    }
}
