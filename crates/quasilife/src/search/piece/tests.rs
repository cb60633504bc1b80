use super::*;
use crate::{Catalogue, Identity, Limits, Rule, Tiling};

fn options() -> RunOptions {
    RunOptions::default()
}

fn object(name: &str) -> Pattern {
    Pattern::from_object(name, None, None, Site::default(), &options()).unwrap()
}

fn tiles(pattern: &Pattern) -> Vec<(Address, u8)> {
    let mut tiles = Vec::from_iter(pattern.tiles().unwrap());
    tiles.sort_unstable();
    tiles
}

fn turned(degrees: f64) -> Orientation {
    Orientation::default().turned(degrees)
}

#[test]
fn square_cells_turn_clockwise_and_flip_from_left_to_right() {
    let l_shape: Pattern = "o$o$2o!".parse().unwrap();
    for (orientation, site, expected) in [
        (turned(0.0), "0.75,1.75", "o$o$2o!"),
        (turned(90.0), "1.25,0.75", "3o$o!"),
        (turned(-90.0), "1.75,1.25", "2bo$3o!"),
        (turned(0.0).flipped(), "1.25,1.75", "bo$bo$2o!"),
        (turned(90.0).flipped(), "1.75,0.75", "3o$2bo!"),
    ] {
        let placed = l_shape.placed(Some(site.parse().unwrap()), orientation, &options()).unwrap();
        assert_eq!(tiles(&placed), tiles(&expected.parse().unwrap()), "{orientation}");
    }
}

#[test]
fn an_oscillator_keeps_its_form_wherever_it_is_put() {
    for name in ["bat", "pirate", "fireworks"] {
        let (pattern, expected) = (object(name), Catalogue::shipped().find(name)[0].object());
        for (site, orientation) in
            [("300,7", turned(0.0)), ("-1e12,1e12", turned(36.0)), ("0,90", turned(72.0).flipped())]
        {
            let placed = pattern.placed(Some(site.parse().unwrap()), orientation, &options()).unwrap();
            let inventory = placed.settle(Limits::for_tiles(0), &options()).unwrap().inventory(&options()).unwrap();
            let codes: Vec<_> = inventory.finds.iter().map(|find| find.object.code()).collect();
            assert_eq!((codes, placed.population()), (vec![expected.code()], pattern.population()), "{name} at {site}");
        }
    }
}

#[test]
fn a_soup_fits_where_it_lies_and_runs_alike_in_every_way_round_on_a_periodic_tiling() {
    for (name, ways) in [("square", 8), ("hexagonal", 12), ("snub-square", 8), ("snub-hexagonal", 6), ("cairo", 8)] {
        let soup = format!("s1_{name}_60_0.4_1_n3").parse::<crate::Soup>().unwrap().pattern().unwrap();
        assert_eq!(tiles(&soup.placed(None, turned(0.0), &options()).unwrap()), tiles(&soup));
        let mut piece = Piece::new(&soup, soup.world(), &options()).unwrap();
        let fit = |way| piece.fit(Point::whole(1000, -7), &[way], Scope::default(), &options()).unwrap();
        let fits: Vec<_> =
            Piece::of_shapes(&soup, soup.world()).unwrap().orientations().into_iter().filter_map(fit).collect();
        assert_eq!(fits.len(), ways, "{name}");
        let later = |pattern: &Pattern| pattern.advance(&5.into(), &options()).unwrap().population();
        assert!(fits.into_iter().all(|fit| later(&soup.emptied().unwrap().edited(fit.tiles).unwrap()) == later(&soup)));
    }
}

#[test]
fn a_glider_that_is_turned_flies_that_much_round_and_is_named() {
    for (name, degrees) in
        [("Imai glider", 72.0), ("Edmond hat glider 1", 120.0), ("kagome glider", 60.0), ("glider", 90.0)]
    {
        let glider = object(name);
        let mut piece = Piece::new(&glider, glider.world(), &options()).unwrap();
        let [before, after] = [0.0, degrees].map(|turn| {
            let fit = piece.nearest_fit(Point::whole(500, 500), &[turned(turn)], Scope::default(), &options()).unwrap();
            let placed = glider.emptied().unwrap().edited(fit.tiles.iter().copied()).unwrap();
            let found = crate::Simulation::new(&placed).unwrap().object_near(fit.tiles[0].0, &options());
            let found_name = match found.unwrap().unwrap().identity {
                Identity::Object(ship) => Catalogue::shipped().name(&ship),
                Identity::Glider(glider) => glider.name,
            };
            assert_eq!(found_name.as_deref(), Some(name));
            let [x, y] = fit.courses[0].travel;
            y.atan2(x).to_degrees()
        });
        assert!(((after - before).rem_euclid(360.0) - degrees).abs() < 2.0, "{name}: from {before} to {after}");
    }
}

#[test]
fn two_gliders_that_are_aimed_at_each_other_collide() {
    let glider = object("Imai glider");
    let ahead = glider.advance(&60.into(), &options()).unwrap();
    let both = glider.joined(&ahead.placed(None, turned(180.0), &options()).unwrap()).unwrap();
    let later = |pattern: &Pattern| tiles(&pattern.advance(&60.into(), &options()).unwrap());
    assert!(!later(&glider).iter().all(|tile| later(&both).contains(tile)));
}

#[test]
fn a_piece_is_kept_inside_a_boundary_or_refused() {
    let bounded: Pattern = "x = 3, y = 1, rule = B3/S23:P10,10\n3o!".parse().unwrap();
    let placed = bounded.placed(Some("20,0.5".parse().unwrap()), turned(0.0), &options()).unwrap();
    assert_eq!(tiles(&placed), [2, 3, 4].map(|x| (Address::cell(x, 0), 1)));
    // Against the wall a blinker would die.
    let placed = bounded.placed(Some("0.5,20".parse().unwrap()), turned(0.0), &options()).unwrap();
    assert_eq!(tiles(&placed), [-1, 0, 1].map(|x| (Address::cell(x, 3), 1)));
    let mut long = Piece::new(&"11o!".parse().unwrap(), bounded.world(), &options()).unwrap();
    let error = long.nearest_fit(Point::default(), &[turned(0.0)], Scope::default(), &options()).err().unwrap();
    assert!(error.to_string().contains("nowhere inside the boundary"), "{error}");
}

#[test]
fn a_pattern_that_settles_goes_where_it_settles_alike_or_else_with_a_warning() {
    let soup = |id: &str| id.parse::<Soup>().unwrap().pattern().unwrap();
    let moved = |pattern: &Pattern, site: &str, orientation| {
        let placed = pattern.placed(Some(site.parse().unwrap()), orientation, &options()).unwrap();
        let measures = placed.settle(Limits::for_tiles(0), &options()).unwrap().measures;
        (measures.map(|measures| measures.lifetime), placed.warning_after_move(pattern, &options()).unwrap())
    };
    let methuselah = soup("s1_rhomb_12_0.5_1_n33665");
    for (site, orientation) in [("0,0", turned(0.0)), ("1e9,5", turned(72.0).flipped())] {
        assert_eq!(moved(&methuselah, site, orientation), (Some(314), None), "{site}");
    }
    assert_eq!(moved(&object("Imai glider"), "90,0", turned(72.0)), (None, None));

    let (lifetime, warning) = moved(&soup("s1_rhomb_12_0.5_1_rb2s_n1"), "0,0", turned(0.0));
    assert!(lifetime.is_none() && warning.unwrap().contains("another course"));
    // The R-pentomino touches the walls, so only where it lies does it run as it does.
    let walled: Pattern = "x = 3, y = 3, rule = B3/S23:P30,14\nb2o$2o$bo!".parse().unwrap();
    assert!(moved(&walled, "0,0", turned(90.0)).1.unwrap().contains("runs differently"));
}

#[test]
fn a_turn_that_the_tiling_lacks_is_refused_with_those_that_it_has() {
    let refusal = |name, orientation| object(name).placed(None, orientation, &options()).unwrap_err().to_string();
    assert!(refusal("block", turned(45.0)).ends_with("turned by 45°; it can be turned by 0, 90, 180, 270 degrees"));
    let soup = "s1_snub-square_30_0.5_1_n1".parse::<Soup>().unwrap().pattern().unwrap();
    let error = soup.placed(None, turned(30.0), &options()).unwrap_err().to_string();
    assert!(error.ends_with("by 0, 90, 180, 270 degrees"), "{error}");
    assert!(refusal("Edmond hat glider 2", turned(0.0).flipped()).ends_with("240, 300 degrees, and cannot be flipped"));
}

#[test]
fn only_patterns_of_one_world_and_rule_that_lie_apart_are_joined() {
    let block = object("block");
    let rhombs = Pattern::new(World::new("rhomb".parse::<Tiling>().unwrap()), Rule::default(), []).unwrap();
    for (other, cause) in [
        (block.clone(), "both use the tile 0,0"),
        (rhombs, "tilings are square and rhomb"),
        (block.clone().with_rule("B36/S23".parse().unwrap()).unwrap(), "rules are B3/S23 and B36/S23"),
        (block.clone().with_neighbourhood(crate::Neighbourhood::Edge), "neighbourhoods are vertex and edge"),
    ] {
        assert!(block.joined(&other).unwrap_err().to_string().contains(cause), "{cause}");
    }
}

#[test]
fn a_glider_across_the_seam_of_a_torus_is_moved_whole() {
    let glider: Pattern = "x = 3, y = 3, rule = B3/S23:T30,20\nbo$2bo$3o!".parse().unwrap();
    for generations in 30..70u64 {
        let turned = glider.advance(&generations.into(), &options()).unwrap().placed(None, turned(90.0), &options());
        assert_eq!(turned.unwrap().advance(&40.into(), &options()).unwrap().population(), 5, "{generations}");
    }
}

#[test]
fn a_pattern_too_wide_for_floats_is_refused() {
    let cells = [0, 1 << 53].map(|x| (Address::cell(x, 0), 1));
    let wide = Pattern::new(World::new(Tiling::square()), Rule::default(), cells).unwrap();
    assert!(wide.placed(None, turned(90.0), &options()).unwrap_err().to_string().contains("1e12 edges"));
}
