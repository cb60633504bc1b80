//! The computed steps of the argument in docs/spec/proofs.md.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::*;

const APERIODIC: [&str; 6] = ["kite-dart", "rhomb", "robinson", "ammann-beenker", "hat", "spectre"];

fn atlas(name: &str) -> (Arc<Atlas>, Terrain) {
    let tiling = name.parse().unwrap();
    (Atlas::of(&tiling, FEWEST_RINGS, &Interrupt::default()).unwrap(), Terrain::new(&tiling))
}

fn with_rings(terrain: &mut Terrain, tiles: BTreeSet<Address>, rings: usize) -> BTreeSet<Address> {
    let tiles = Vec::from_iter(tiles.into_iter().map(|tile| terrain.index(tile)));
    terrain.survey(tiles, rings).into_iter().map(|tile| terrain.address(tile)).collect()
}

fn parts(terrain: &Terrain, tiles: &BTreeSet<Address>) -> BTreeSet<Address> {
    tiles.iter().flat_map(|&tile| terrain.tiling().geometry().parts(tile)).collect()
}

fn outlook(terrain: &mut Terrain, address: Address, rings: usize) -> Route {
    let tile = terrain.index(address);
    let states = FxHashMap::from_iter(terrain.survey([tile], rings).into_iter().map(|tile| (tile, 0)));
    terrain.footings_on(tile).filter_map(|footing| Route::over(terrain, footing, states.clone())).min().unwrap()
}

fn tiles_near(tiling: &Tiling, site: &str, count: u64) -> Vec<Address> {
    Region::nearest(count).unwrap().addresses(tiling, site.parse().unwrap())
}

/// With a ring of neighbours too, since their parts must also fit together in one way.
#[test]
fn one_ring_round_some_tiles_decides_how_their_parts_lie() {
    for (name, rings) in APERIODIC.into_iter().flat_map(|name| [(name, 0), (name, 1)]) {
        let ((atlas, mut terrain), mut known) = (atlas(name), FxHashMap::default());
        for tile in atlas.addresses().chain(tiles_near(terrain.tiling(), "9000,-400", 1000)) {
            let tiles = with_rings(&mut terrain, [tile].into(), rings);
            let mut points = Vec::new();
            for part in parts(&terrain, &tiles).into_iter().map(|part| terrain.tiling().tile(part).unwrap()) {
                // The corners of a whole ring's parts would take too long.
                points.extend(if rings == 0 { part.corners().to_vec() } else { vec![part.centre()] });
            }
            let distances = points.iter().flat_map(|one| points.iter().map(|&other| one.distance_to(other)));
            let shape = BTreeSet::from_iter(distances.map(|distance| (distance * 1e3 + 0.37) as u64));
            assert_eq!(
                *known.entry(outlook(&mut terrain, tile, rings + 1)).or_insert_with(|| shape.clone()),
                shape,
                "{name}"
            );
        }
    }
}

#[test]
fn the_parts_of_two_or_three_rings_round_a_tile_hold_two_or_four_rings_round_its_parts() {
    for name in APERIODIC {
        let (atlas, mut terrain) = atlas(name);
        for (tile, (rings, held)) in atlas.addresses().flat_map(|tile| [(tile, (2, 2)), (tile, (3, 4))]) {
            let (own_parts, rings) = (parts(&terrain, &[tile].into()), with_rings(&mut terrain, [tile].into(), rings));
            assert!(with_rings(&mut terrain, own_parts, held).is_subset(&parts(&terrain, &rings)), "{name}");
        }
    }
}

#[test]
fn the_parts_of_the_central_tiles_hold_two_rings_round_those() {
    for name in APERIODIC {
        let mut terrain = Terrain::new(&name.parse().unwrap());
        let central = BTreeSet::from_iter(central_tiles(terrain.tiling()).unwrap());
        let twice_cut = parts(&terrain, &parts(&terrain, &central));
        assert!(with_rings(&mut terrain, central, 2).is_subset(&twice_cut), "{name}");
    }
}

#[test]
fn each_tiling_allows_for_just_the_most_neighbours_that_its_atlas_shows() {
    for name in APERIODIC {
        let (atlas, _) = atlas(name);
        let most = atlas.tiles.iter().map(|&tile| atlas.terrain.neighbours(tile).len()).max();
        assert_eq!(most, Some(atlas.terrain.tiling().geometry().sizes().max_neighbours), "{name}");
    }
}

#[test]
fn far_away_and_with_other_offsets_there_is_no_other_outlook() {
    let others = [("kite-dart", "1/7,2/7,3/7,3/7,5/7"), ("rhomb", "2/5"), ("ammann-beenker", "1/3,1/4,1/5,1/7")];
    let others = others.map(|(name, offsets)| Tiling::new(name, Some(&offsets.parse().unwrap())).unwrap());
    for tiling in APERIODIC.map(|name| name.parse().unwrap()).into_iter().chain(others) {
        let ((atlas, mut usual), mut terrain) = (atlas(tiling.name()), Terrain::new(&tiling));
        let known = FxHashSet::from_iter(atlas.addresses().map(|tile| outlook(&mut usual, tile, FEWEST_RINGS)));
        for tile in tiles_near(&tiling, "1e12,-3e9", 3000) {
            assert!(known.contains(&outlook(&mut terrain, tile, FEWEST_RINGS)), "{tiling}");
        }
    }
}

#[test]
fn every_tile_of_a_larger_atlas_has_the_outlook_of_just_one_tile_of_a_smaller() {
    for name in ["rhomb", "hat"] {
        let tiling: Tiling = name.parse().unwrap();
        let [smaller, larger] = [4, 6].map(|rings| Atlas::of(&tiling, rings, &Interrupt::default()).unwrap());
        let mut sources = BTreeMap::new();
        let apart = |tiles: [Address; 2]| {
            tiling.tile(tiles[0]).unwrap().centre().distance_to(tiling.tile(tiles[1]).unwrap().centre())
        };
        for tile in smaller.addresses() {
            for images in smaller.outlook_in(tile, 4, &larger) {
                let (middle, image) = images[0];
                assert!(middle == tile && *sources.entry(image).or_insert(tile) == tile);
                assert!(images.iter().all(|&(own, other)| (apart([own, middle]) - apart([other, image])).abs() < 1e-6));
            }
        }
        assert_eq!(sources.len(), larger.addresses().count(), "{name}");
    }
}
