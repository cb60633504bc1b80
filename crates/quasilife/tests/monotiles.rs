//! The hat and the spectre, against their published figures and against patches that another program makes by another method.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::f64::consts::TAU;

use quasilife::{Neighbourhood, Point, Region, Site, Tile, TileKind, Tiling, World};
use substitution_tiling_transducers::address::{RandomAddress, TileAddress};
use substitution_tiling_transducers::builtin::{BuiltinSystem, HatTilingType, hat_htpf, spectre};
use substitution_tiling_transducers::generators::{RasterGenerator, Rectangle};
use substitution_tiling_transducers::randomaddr::RandomAddressGenerator;

type Polygon = Vec<[f64; 2]>;

/// The areas and the odd shares are from the papers. The percentages of tiles with so many edge and vertex neighbours were
/// computed on Tatham's patches.
struct Monotile {
    name: &'static str,
    area: f64,
    odd: (TileKind, f64),
    neighbours: &'static [([usize; 2], f64)],
}

fn monotiles() -> [Monotile; 2] {
    let (root_3, phi) = (3f64.sqrt(), 1f64.midpoint(5f64.sqrt()));
    [
        Monotile {
            name: "hat",
            area: 8.0 * root_3,
            odd: (TileKind::ReflectedHat, 100.0 / (1.0 + phi.powi(4))),
            neighbours: &[([4, 6], 12.7), ([5, 6], 25.5), ([6, 6], 10.9), ([6, 7], 50.9)],
        },
        Monotile {
            name: "spectre",
            area: 3.0 + 3.0 * root_3,
            odd: (TileKind::OddSpectre, 100.0 / (5.0 + 15f64.sqrt())),
            neighbours: &[
                ([4, 6], 11.3),
                ([5, 6], 22.5),
                ([5, 7], 11.3),
                ([6, 6], 21.1),
                ([6, 7], 22.5),
                ([7, 7], 11.3),
            ],
        },
    ]
}

/// One on each of twelve rays from the origin. The farthest coordinate of each is `distance`.
fn sites_round(distance: f64) -> impl Iterator<Item = Site> {
    (0..12).map(move |ray| {
        let (sin, cos) = (TAU * (f64::from(ray) + 0.5) / 12.0).sin_cos();
        let [x, y] = [cos, sin].map(|at| (at / cos.abs().max(sin.abs()) * distance) as i64);
        format!("{x},{y}").parse().unwrap()
    })
}

fn tiles(tiling: &Tiling, count: u64, site: Site) -> Vec<Tile> {
    let addresses = Region::nearest(count).unwrap().addresses(tiling, site);
    assert_eq!(addresses.len() as u64, count, "{tiling} at {site}");
    addresses.into_iter().map(|address| tiling.tile(address).unwrap()).collect()
}

fn edges<T: Copy>(corners: &[T]) -> impl Iterator<Item = (T, T)> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}

fn polygon(tile: &Tile, origin: Point) -> Polygon {
    tile.corners().iter().map(|corner| corner.relative_to(origin)).collect()
}

fn rounded(point: [f64; 2]) -> [i32; 2] {
    point.map(|at| (at * 100.0 + 0.3).floor() as i32)
}

/// Each edge's squared length and the turn after it, from the edge that makes the list least. A mirror image has another.
fn shape(corners: &[[f64; 2]]) -> Vec<[i32; 2]> {
    let steps: Vec<_> = edges(corners).map(|(from, to)| [to[0] - from[0], to[1] - from[1]]).collect();
    let turn = |([x, y], [u, v]): ([f64; 2], [f64; 2])| rounded([x * x + y * y, (x * v - y * u).atan2(x * u + y * v)]);
    let turns: Vec<_> = edges(&steps).map(turn).collect();
    (0..turns.len()).map(|start| [&turns[start..], &turns[..start]].concat()).min().unwrap()
}

#[test]
fn congruent_tiles_cover_the_plane_once_along_twelve_rays() {
    for Monotile { name, area, .. } in monotiles() {
        let tiling: Tiling = name.parse().unwrap();
        let first = polygon(&tiles(&tiling, 1, "2,2".parse().unwrap())[0], Point::default());
        assert_eq!(first.len(), 14);
        assert!((edges(&first).map(|(a, b)| a[0] * b[1] - a[1] * b[0]).sum::<f64>() / 2.0 - area).abs() < 1e-9);
        let mirrored: Polygon = first.iter().rev().map(|&[x, y]| [x, -y]).collect();

        let distances = (1..=15).map(|power| 10f64.powi(power)).chain([2e15]);
        let corners = ["2e15,2e15", "-2e15,2e15", "2e15,-2e15", "-2e15,-2e15", "0,0"].map(|site| site.parse().unwrap());
        for site in distances.flat_map(sites_round).chain(corners) {
            let (all, mut sides, mut angles) = (tiles(&tiling, 200, site), HashSet::new(), HashMap::new());
            for tile in &all {
                let expected = if tile.kind() == TileKind::ReflectedHat { &mirrored } else { &first };
                assert_eq!(shape(&polygon(tile, site.point())), shape(expected), "{name} at {site}");
                for ((before, corner), (_, after)) in edges(&edges(tile.corners()).collect::<Vec<_>>()) {
                    assert!(sides.insert((before, corner)), "two {name}s overlap near {site}");
                    let ([ax, ay], [bx, by]) = (after.relative_to(corner), before.relative_to(corner));
                    *angles.entry(corner).or_insert(0.0) += (by.atan2(bx) - ay.atan2(ax)).rem_euclid(TAU);
                }
            }
            for (from, to) in all[..120].iter().flat_map(|tile| edges(tile.corners())) {
                assert!(
                    sides.contains(&(to, from)) && (angles[&from] - TAU).abs() < 1e-9,
                    "{name} has a gap near {site}"
                );
            }
        }
    }
}

#[test]
fn odd_tiles_and_neighbours_have_their_known_shares_near_and_far() {
    const COUNT: u64 = 12_000;
    for Monotile { name, odd: (odd, odd_percent), neighbours, .. } in monotiles() {
        let tiling: Tiling = name.parse().unwrap();
        for site in sites_round(1e12).chain([Site::default()]) {
            let all = tiles(&tiling, COUNT, site);
            let percent = |count: usize| 100.0 * count as f64 / COUNT as f64;
            assert!((percent(all.iter().filter(|tile| tile.kind() == odd).count()) - odd_percent).abs() < 0.5);

            let addresses: Vec<_> = all.iter().map(Tile::address).collect();
            let [by_edge, by_vertex] = [Neighbourhood::Edge, Neighbourhood::Vertex].map(|kind| {
                World::new(tiling.clone()).with_neighbourhood(kind).neighbours(&addresses, &Default::default()).unwrap()
            });
            let mut counts = BTreeMap::new();
            by_edge.iter().zip(&by_vertex).for_each(|(a, b)| *counts.entry([a.len(), b.len()]).or_insert(0) += 1);
            assert!(counts.keys().eq(neighbours.iter().map(|(degrees, _)| degrees)), "{name} at {site}: {counts:?}");
            for (degrees, known) in neighbours {
                assert!((percent(counts[degrees]) - known).abs() < 0.5, "{name} at {site}: {counts:?}");
            }
        }
    }
}

#[test]
fn an_odd_spectre_is_turned_by_an_odd_multiple_of_thirty_degrees() {
    for tile in tiles(&"spectre".parse().unwrap(), 500, "1e12,0".parse().unwrap()) {
        let [x, y] = tile.corners()[1].relative_to(tile.corners()[0]);
        assert_eq!((y.atan2(x).to_degrees() / 30.0).round() % 2.0 != 0.0, tile.kind() == TileKind::OddSpectre);
    }
}

/// A tile and two rings of neighbours, as each tile's sorted corners. They are measured from the middle tile's straight corner,
/// along whichever of its two edges makes the list less, and into the tile. So congruent patches are equal.
type Patch = Vec<Vec<[i32; 2]>>;

/// The patches round the polygons that begin within a distance of the origin.
fn patches_of_two_rings(polygons: &[Polygon], distance: f64) -> BTreeSet<Patch> {
    let mut at_corner: HashMap<_, Vec<usize>> = HashMap::new();
    for (number, polygon) in polygons.iter().enumerate() {
        polygon.iter().for_each(|&corner| at_corner.entry(rounded(corner)).or_default().push(number));
    }
    let touching =
        |polygon: &Polygon| polygon.iter().flat_map(|&corner| &at_corner[&rounded(corner)]).copied().collect();
    let rings: Vec<BTreeSet<usize>> = polygons.iter().map(touching).collect();
    let patch_round = |(polygon, ring): (&Polygon, &BTreeSet<usize>)| {
        let members: BTreeSet<_> = ring.iter().flat_map(|&tile| &rings[tile]).collect();
        type Edge = ([f64; 2], [f64; 2]);
        let is_straight =
            |&((a, b), (_, c)): &(Edge, Edge)| (0..2).all(|axis| (a[axis] + c[axis] - 2.0 * b[axis]).abs() < 1e-6);
        let ((_, origin), (_, next)) = edges(&edges(polygon).collect::<Vec<_>>()).find(is_straight).unwrap();
        let [u, v] = [next[0] - origin[0], next[1] - origin[1]];
        let inwards = edges(polygon).map(|(a, b)| a[0] * b[1] - a[1] * b[0]).sum::<f64>().signum();
        let seen = |along: f64| {
            let place = |corner: &[f64; 2]| {
                let [x, y] = [corner[0] - origin[0], corner[1] - origin[1]];
                rounded([along * (x * u + y * v), inwards * (y * u - x * v)])
            };
            let corners = |&&tile: &&usize| {
                let mut corners: Vec<_> = polygons[tile].iter().map(place).collect();
                corners.sort_unstable();
                corners
            };
            let mut patch: Patch = members.iter().map(corners).collect();
            patch.sort_unstable();
            patch
        };
        seen(1.0).min(seen(-1.0))
    };
    polygons
        .iter()
        .zip(&rings)
        .filter(|(polygon, _)| polygon[0][0].hypot(polygon[0][1]) < distance)
        .map(patch_round)
        .collect()
}

fn tathams_polygons(system: &BuiltinSystem, half_side: f64) -> Vec<Polygon> {
    let address = RandomAddress::new(RandomAddressGenerator::new(system.dist.clone(), 1));
    let driver = system.output_driver();
    let start = driver.place_default(address.base_type().unwrap());
    let bounds = Rectangle { xmin: -half_side, xmax: half_side, ymin: -half_side, ymax: half_side };
    let tiles = RasterGenerator::new(&system.tr, &driver, address, start, bounds).unwrap();
    tiles
        .map(|tile| driver.tile_vertices(&tile.unwrap().placement).map(|at| at.to_float().unwrap()).collect())
        .collect()
}

#[test]
fn the_patches_of_two_rings_are_exactly_those_of_tathams_crate() {
    const RADIUS: f64 = 200.0;
    const MARGIN: f64 = 25.0;
    for (Monotile { name, area, .. }, system) in monotiles().into_iter().zip([hat_htpf(HatTilingType::Hats), spectre()])
    {
        let theirs = patches_of_two_rings(&tathams_polygons(&system, RADIUS + MARGIN), RADIUS);
        assert!(theirs.len() > 40, "{}", theirs.len());
        for site in ["0,0", "1e12,-3e11"].map(|site| site.parse::<Site>().unwrap()) {
            let all = tiles(&name.parse().unwrap(), (TAU / 2.0 * (RADIUS + MARGIN).powi(2) / area) as u64, site);
            let ours =
                patches_of_two_rings(&Vec::from_iter(all.iter().map(|tile| polygon(tile, site.point()))), RADIUS);
            assert!(ours == theirs, "{name} at {site}: {} of ours, {} of theirs", ours.len(), theirs.len());
            println!("{name}: {}", ours.len());
        }
    }
}
