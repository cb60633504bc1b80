//! The Archimedean tilings other than the square grid, and some of their duals, each as two periods and its polygons.
//!
//! Edges have length 1, except for the short ones of the Cairo tiling. The origin is a centre of the highest symmetry that has a
//! mirror along x, if there is one. Addresses and soups depend on every number here, and on the order of the polygons.

use std::f64::consts::SQRT_2;
use std::sync::{Arc, LazyLock};

use super::periodic::Periodic;
use super::vector::{PlaneVector, difference, scaled, sum};

const ROOT_3: f64 = 1.732_050_807_568_877_2;
/// The height of a triangle.
const HEIGHT: f64 = ROOT_3 / 2.0;
const ORIGIN: PlaneVector = [0.0; 2];

/// Each is made when it is first needed.
type BuiltIn = LazyLock<Arc<Periodic>>;

fn periodic(periods: [PlaneVector; 2], polygons: &[Vec<PlaneVector>]) -> Periodic {
    Periodic::new(periods, polygons).expect("a built-in tiling covers the plane")
}

/// The unit vector at a multiple of 30° or 45°. The sines of a library would differ from one system to another.
fn direction(degrees: u32) -> PlaneVector {
    let within_quarter = match degrees % 90 {
        0 => [1.0, 0.0],
        30 => [HEIGHT, 0.5],
        45 => [SQRT_2 / 2.0; 2],
        60 => [0.5, HEIGHT],
        _ => unreachable!("no edge runs at {degrees}°"),
    };
    (0..degrees / 90).fold(within_quarter, |[x, y], _| [-y, x])
}

/// The regular polygon round a centre that has an edge at an angle, in degrees.
fn regular(sides: u32, centre: PlaneVector, angle: u32) -> Vec<PlaneVector> {
    let mut corners = vec![ORIGIN];
    for side in 0..sides - 1 {
        corners.push(sum(corners[corners.len() - 1], direction(angle + 360 / sides * side)));
    }
    let mean = scaled(corners.iter().copied().fold(ORIGIN, sum), 1.0 / f64::from(sides));
    corners.into_iter().map(|corner| sum(difference(corner, mean), centre)).collect()
}

/// Two periods at 60°, the first along x.
fn hexagonal_periods(length: f64) -> [PlaneVector; 2] {
    [0, 60].map(|angle| scaled(direction(angle), length))
}

/// The squares halfway along such periods.
fn squares_between(length: f64) -> [Vec<PlaneVector>; 3] {
    [0, 60, 120].map(|angle| regular(4, scaled(direction(angle), length / 2.0), angle))
}

/// Two polygons at the middles of the triangles that such periods make. The second is the first, turned half round.
fn pair_between(length: f64, sides: u32, angle: u32) -> [Vec<PlaneVector>; 2] {
    [regular(sides, [0.0, length / ROOT_3], angle), regular(sides, [0.0, -length / ROOT_3], angle + 180)]
}

/// With these periods an address is the cell that Golly's hexagonal rules mean: its neighbours are those of a square but for
/// the north-east and the south-west.
pub(super) static HEXAGONAL: BuiltIn =
    LazyLock::new(|| periodic([[ROOT_3, 0.0], [-HEIGHT, 1.5]], &[regular(6, ORIGIN, 30)]).into());

pub(super) static TRIANGULAR: BuiltIn =
    LazyLock::new(|| periodic(hexagonal_periods(1.0), &pair_between(1.0, 3, 60)).into());

pub(super) static KAGOME: BuiltIn = LazyLock::new(|| {
    let polygons = [&[regular(6, ORIGIN, 0)][..], &pair_between(2.0, 3, 0)].concat();
    periodic(hexagonal_periods(2.0), &polygons).into()
});

pub(super) static TRUNCATED_HEXAGONAL: BuiltIn = LazyLock::new(|| {
    let length = 2.0 + ROOT_3;
    let polygons = [&[regular(12, ORIGIN, 0)][..], &pair_between(length, 3, 0)].concat();
    periodic(hexagonal_periods(length), &polygons).into()
});

pub(super) static RHOMBITRIHEXAGONAL: BuiltIn = LazyLock::new(|| {
    let length = 1.0 + ROOT_3;
    let polygons = [&[regular(6, ORIGIN, 30)][..], &squares_between(length), &pair_between(length, 3, 60)].concat();
    periodic(hexagonal_periods(length), &polygons).into()
});

pub(super) static TRUNCATED_TRIHEXAGONAL: BuiltIn = LazyLock::new(|| {
    let length = 3.0 + ROOT_3;
    let polygons = [&[regular(12, ORIGIN, 0)][..], &squares_between(length), &pair_between(length, 6, 0)].concat();
    periodic(hexagonal_periods(length), &polygons).into()
});

pub(super) static SNUB_HEXAGONAL: BuiltIn = LazyLock::new(|| {
    let distance = 4.0 * HEIGHT / 3.0;
    let mut polygons = vec![regular(6, ORIGIN, 0)];
    polygons.extend((0..6).map(|side| regular(3, scaled(direction(90 + 60 * side), distance), 60 * side)));
    polygons.extend([regular(3, [1.0, distance], 0), regular(3, [-1.0, -distance], 180)]);
    periodic([[2.5, HEIGHT], [0.5, 3.0 * HEIGHT]], &polygons).into()
});

pub(super) static TRUNCATED_SQUARE: BuiltIn = LazyLock::new(|| {
    let length = 1.0 + SQRT_2;
    periodic([[length, 0.0], [0.0, length]], &[regular(8, ORIGIN, 0), regular(4, [length / 2.0; 2], 45)]).into()
});

pub(super) static ELONGATED_TRIANGULAR: BuiltIn = LazyLock::new(|| {
    let distance = 0.5 + HEIGHT / 3.0;
    let polygons = [regular(4, ORIGIN, 0), regular(3, [0.0, distance], 0), regular(3, [0.0, -distance], 180)];
    periodic([[1.0, 0.0], [0.5, 1.0 + HEIGHT]], &polygons).into()
});

pub(super) static SNUB_SQUARE: BuiltIn = LazyLock::new(|| {
    let (step, inradius) = (0.5 + HEIGHT, HEIGHT / 3.0);
    let polygons = [
        regular(4, [step / 2.0, step / 2.0], 60),
        regular(4, [step / 2.0, -step / 2.0], 30),
        regular(3, [inradius, 0.0], 30),
        regular(3, [-inradius, 0.0], 90),
        regular(3, [step, inradius], 0),
        regular(3, [step, -inradius], 180),
    ];
    periodic([[step, step], [-step, step]], &polygons).with_four_fold_centre([step / 2.0; 2]).into()
});

/// The dual of the snub square tiling: four pentagons round each right-angled corner.
pub(super) static CAIRO: BuiltIn = LazyLock::new(|| {
    let (centre, half_short_edge) = ([HEIGHT; 2], HEIGHT - 0.5);
    let first = vec![[half_short_edge, 0.0], centre, [0.0, HEIGHT + 0.5], [-HEIGHT, HEIGHT], [-half_short_edge, 0.0]];
    let turned = |pentagon: &Vec<PlaneVector>| Some(pentagon.iter().map(|&[x, y]| [ROOT_3 - y, x]).collect());
    let polygons: Vec<_> = std::iter::successors(Some(first), turned).take(4).collect();
    periodic([[ROOT_3, ROOT_3], [-ROOT_3, ROOT_3]], &polygons).with_four_fold_centre(centre).into()
});

/// The dual of the kagome tiling: three of the six rhombs that have an acute corner at the origin.
pub(super) static RHOMBILLE: BuiltIn = LazyLock::new(|| {
    let rhomb = |angle| [direction(angle), direction(angle + 60)];
    let polygons = [0, 60, 120].map(rhomb).map(|[first, second]| vec![ORIGIN, first, sum(first, second), second]);
    periodic([[1.5, HEIGHT], [0.0, ROOT_3]], &polygons).into()
});
