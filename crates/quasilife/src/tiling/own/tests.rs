use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::{Address, Neighbourhood, Region, Site, Tiling, World};

fn periodic(periods: Value, polygons: Value) -> crate::Result<Tiling> {
    Tiling::from_description(&json!({"periods": periods, "polygons": polygons}).to_string())
}

fn rectangle([left, top]: [f64; 2], [right, bottom]: [f64; 2]) -> Value {
    json!([[left, top], [right, top], [right, bottom], [left, bottom]])
}

fn bricks() -> Tiling {
    periodic(json!([[2, 0], [1, 1]]), json!([rectangle([0.0, 0.0], [2.0, 1.0])])).unwrap()
}

fn neighbours(tiling: &Tiling, neighbourhood: Neighbourhood, tile: &str) -> String {
    let found = World::new(tiling.clone())
        .with_neighbourhood(neighbourhood)
        .neighbours(&[tile.parse().unwrap()], &Default::default())
        .unwrap();
    found[0].iter().map(Address::to_string).collect::<Vec<_>>().join(" ")
}

#[test]
fn tiles_that_meet_at_a_t_junction_are_neighbours() {
    for neighbourhood in [Neighbourhood::Vertex, Neighbourhood::Edge] {
        assert_eq!(neighbours(&bricks(), neighbourhood, "0,0"), "0,-1 1,-1 -1,0 1,0 -1,1 0,1");
    }
    // A slab, two squares on part of its top, and a triangle that touches its bottom with one corner.
    let polygons = [
        rectangle([0.0, 0.0], [4.0, 1.0]),
        rectangle([1.0, 1.0], [2.0, 2.0]),
        rectangle([2.0, 1.0], [3.0, 2.0]),
        json!([[2, 0], [1, -1], [3, -1]]),
    ];
    let mesh = Tiling::from_description(&json!({"polygons": polygons}).to_string()).unwrap();
    assert_eq!(neighbours(&mesh, Neighbourhood::Vertex, "0,0"), "1,0 2,0 3,0");
    assert_eq!(neighbours(&mesh, Neighbourhood::Edge, "0,0"), "1,0 2,0");
}

#[test]
fn a_stored_mesh_has_no_neighbours_at_a_t_junction() {
    let mesh =
        Tiling::from_definition("mesh", "0,0,0 4,0,0 4,1,0 0,1,0 1,1,0 2,1,0 2,2,0 1,2,0 / 0,1,2,3 4,5,6,7").unwrap();
    assert_eq!(neighbours(&mesh, Neighbourhood::Vertex, "0,0"), "");
}

#[test]
fn a_description_that_does_not_tile_is_refused_by_its_polygon() {
    let square = |x: f64, y: f64| rectangle([x, y], [x + 1.0, y + 1.0]);
    let (none, two_by_one) = (Value::Null, json!([[2, 0], [0, 1]]));
    let diamond = json!([[1, 0], [2, 1], [1, 2], [0, 1]]);
    let fan: Vec<_> = (0..70).map(|blade| json!([[0, 0], [70, blade], [70, blade + 1]])).collect();
    for (periods, polygons, cause) in [
        (&none, json!([square(0.0, 0.0), square(5.0, 0.0), square(5.5, 0.5)]), "polygon 1 overlaps polygon 2"),
        (&none, json!([square(0.0, 0.0), square(0.0, 0.0)]), "polygon 0 overlaps polygon 1"),
        (&none, json!([square(0.0, 0.0), square(0.99, 0.0)]), "polygon 0 overlaps polygon 1"),
        (&none, json!([rectangle([0.0, 0.0], [3.0, 3.0]), square(1.0, 1.0)]), "polygon 0 overlaps polygon 1"),
        (&none, json!([diamond, rectangle([0.0, 0.0], [2.0, 2.0])]), "polygon 0 overlaps polygon 1"),
        (&none, json!([square(5.0, 0.0), [[0, 0], [3, 2], [3, 0], [0, 1]]]), "polygon 1 crosses"),
        (&none, json!([[[0, 0], [1, 1], [2, 2]]]), "polygon 0 has no area"),
        (&none, json!([square(0.0, 0.0), [[0, 0], [1, 1], [0, 0]]]), "polygon 1 has fewer than three"),
        (&none, json!([[[0, 0, 0], [1, 0, 0], [0, 1, 0]]]), "polygon 0 has a corner that is not two numbers"),
        (&none, json!(fan), "more than 63 neighbours"),
        (&none, json!([]), "from 1 to"),
        (&two_by_one, json!([square(0.0, 0.0), square(0.5, 0.0)]), "polygon 0 overlaps polygon 1"),
        (&two_by_one, json!([square(0.0, 0.0), rectangle([1.0, 0.0], [1.9, 1.0])]), "gap beside polygon 0"),
        (&two_by_one, json!([square(0.0, 0.0)]), "an area of 1, and the periods span 2"),
        (
            &two_by_one,
            json!([square(0.0, 0.0), square(4.0, 3.0)]),
            "do not fit: polygon 0 overlaps the copy of polygon 1",
        ),
        (&json!([[1, 0], [0, 2]]), json!([rectangle([0.0, 0.0], [2.0, 1.0])]), "do not fit: polygon 0 overlaps"),
        (&json!([[1, 0], [2, 0]]), json!([square(0.0, 0.0)]), "parallel"),
        (&json!([[0, 0], [0, 1]]), json!([square(0.0, 0.0)]), "not zero"),
        (&json!([[1e-5, 0], [0, 1e-5]]), json!([square(0.0, 0.0)]), "with polygon 0"),
        (&json!([[1, 0]]), json!([square(0.0, 0.0)]), "two pairs of numbers"),
    ] {
        let error = periodic(periods.clone(), polygons).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    let error = Tiling::from_description(r#"{"period": [], "polygons": []}"#).unwrap_err().to_string();
    assert!(error.starts_with("line 1, column 9: ") && error.contains("`period`"), "{error}");
}

#[test]
fn the_ways_of_writing_a_polygon_give_one_tiling() {
    for corners in [
        json!([[2, 1], [0, 1], [0, 0], [2, 0]]),
        json!([[0, 1], [2, 1], [2, 0], [-0.0, 0]]),
        json!([[0, 0], [2.0, 0], [2, 0], [2, 1], [0, 1e0], [0, 0]]),
    ] {
        let tiling = periodic(json!([[2, 0], [1, 1]]), json!([corners])).unwrap();
        assert_eq!((&tiling, tiling.word()), (&bricks(), bricks().word()));
    }
}

#[test]
fn rounded_hexagons_of_any_size_meet_exactly_however_far_out() {
    for size in [1e-6, 1.0, 250.0] {
        let scaled = |points: &[[f64; 2]]| json!(Vec::from_iter(points.iter().map(|point| point.map(|at| at * size))));
        let hexagon = scaled(&[[0.866, 0.5], [0.0, 1.0], [-0.866, 0.5], [-0.8661, -0.5], [0.0, -1.0], [0.866, -0.5]]);
        let tiling = periodic(scaled(&[[1.7321, 0.0], [0.866, 1.5]]), json!([hexagon])).unwrap();
        let addresses = Region::nearest(100).unwrap().addresses(&tiling, "-2e15,2e15".parse().unwrap());
        let tiles: Vec<_> = addresses.iter().map(|&address| tiling.tile(address).unwrap()).collect();
        let edges: Vec<_> = tiles.iter().flat_map(|tile| tile.edges()).collect();
        assert_eq!((tiles.len(), tiles[0].corners().len()), (100, 6));
        assert!(tiles[..40].iter().flat_map(|tile| tile.edges()).all(|(from, to)| edges.contains(&(to, from))));
    }
}

#[test]
fn a_rounded_square_has_eight_neighbours_or_is_refused() {
    let mut accepted = 0;
    for (digits, skew) in [(3, 0.0), (4, 0.0), (4, 30.0)] {
        for degrees in 1..45 {
            let (sine, cosine) = f64::from(degrees).to_radians().sin_cos();
            let turned = |[x, y]: [f64; 2]| {
                [x * cosine - y * sine, x * sine + y * cosine]
                    .map(|at| format!("{at:.digits$}").parse::<f64>().unwrap())
            };
            let square = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]].map(turned);
            match periodic(json!([turned([1.0, 0.0]), turned([skew, 1.0])]), json!([square])) {
                Ok(tiling) => {
                    assert_eq!(neighbours(&tiling, Neighbourhood::Vertex, "0,0").split(' ').count(), 8, "{degrees}");
                    assert_eq!(tiling.tile(Address::cell(0, 0)).unwrap().kind(), crate::TileKind::Square);
                    accepted += 1;
                }
                Err(error) => assert!(error.to_string().contains("a thousandth of an edge"), "{error}"),
            }
        }
    }
    assert!(accepted > 44, "{accepted}");
}

#[test]
fn the_middle_of_a_mesh_in_two_parts_is_on_a_tile() {
    let polygons = [0.0, 1e7, 1e7 + 1.0].map(|left| rectangle([left, 0.0], [left + 1.0, 1.0]));
    let mesh = Tiling::from_description(&json!({"polygons": polygons}).to_string()).unwrap();
    assert_eq!(mesh.middle().to_string(), "10000000.5,0.5");
    let sweep = |tiles| crate::Sweep {
        tilings: vec![mesh.clone()],
        regions: vec![Region::nearest(tiles).unwrap()],
        ..Default::default()
    };
    let soup = |tiles| sweep(tiles).settings().unwrap()[0].soup(0).unwrap().pattern();
    assert!(soup(2).is_ok() && soup(3).unwrap_err().to_string().contains("only 2 of the mesh's tiles"));
}

#[test]
fn polygons_may_lie_periods_apart_and_the_periods_may_be_skew() {
    let halves = json!([rectangle([0.0, 0.0], [1.0, 1.0]), rectangle([41.0, -7.0], [42.0, -6.0])]);
    let tiling = periodic(json!([[2, 0], [20, 1]]), halves).unwrap();
    let centre = |address| tiling.tile(address).unwrap().centre().floor();
    let tiles = Region::in_box(40, 40).unwrap().addresses(&tiling, Site::default());
    assert_eq!(BTreeSet::from_iter(tiles.iter().copied().map(centre)).len(), 1600);
    for (&tile, around) in tiles.iter().zip(World::new(tiling.clone()).neighbours(&tiles, &Default::default()).unwrap())
    {
        let is_beside = |&other: &Address| (0..2).all(|axis| (centre(other)[axis] - centre(tile)[axis]).abs() <= 1);
        assert!(around.len() == 8 && around.iter().all(is_beside));
    }
}

#[test]
fn a_name_is_made_safe_and_only_the_geometry_is_in_the_digest() {
    let named = |name: &str| Tiling::from_definition(name, &bricks().definition().unwrap()).unwrap();
    for (given, name) in [
        ("My Wall_no. 2", "my-wall-no-2"),
        ("=<b>$(x)", "b-x"),
        ("Hat", "own-hat"),
        ("壁", "periodic"),
        ("Pav\u{e9}s", "paves"),
        ("Pave\u{301}s", "paves"),
    ] {
        assert_eq!(named(given).word(), format!("{name}-64fd274bd299"));
        assert_eq!(
            Tiling::from_word_and_definition(&named(given).word(), &bricks().definition().unwrap()).unwrap(),
            named(given)
        );
    }
    let other = periodic(json!([[2, 0], [0.5, 1]]), json!([rectangle([0.0, 0.0], [2.0, 1.0])])).unwrap();
    assert!(other != bricks() && other.word() != bricks().word());
    assert!(Tiling::from_word_and_definition(&bricks().word(), &other.definition().unwrap()).is_err());
}
