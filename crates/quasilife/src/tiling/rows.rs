//! One row for each kind of tiling. [`TilingKind`] explains the fields.

use std::sync::Arc;

use super::hat::HATS;
use super::penrose::{self, HalfTiles, KitesAndDarts};
use super::rhombs::Rhombs;
use super::spectre::SPECTRES;
use super::square::Square;
use super::{Geometry, Offsets, Shade, TileKind, TilingKind, archimedean};
use crate::Result;
use crate::error::invalid;

const PENROSE_SYMMETRIES: &[&str] = &["mirror", "five-fold", "five-fold-mirror"];
/// No mirror passes through a four-fold centre.
const PINWHEEL_SYMMETRIES: &[&str] = &["mirror", "two-fold", "two-fold-mirror", "four-fold"];

/// What a periodic tiling has, unless its row says otherwise.
const PERIODIC: TilingKind = TilingKind {
    name: "periodic",
    aliases: &[],
    title: "A file's periodic tiling",
    code_prefix: TilingKind::OWN_CODE_PREFIX,
    tiles: &[],
    symmetries: &[
        "mirror",
        "two-fold",
        "two-fold-mirror",
        "three-fold",
        "three-fold-mirror",
        "six-fold",
        "six-fold-mirror",
    ],
    // It shows all its sites within a period.
    site_search: 0.0,
    sketch_steps: 5.0,
    has_ribbons: false,
    is_catalogued: false,
    plot_colour: 0xb07d62,
    plot_mark: 4,
    geometry: |_| Err(invalid!("a periodic tiling of your own comes from a file")),
};

/// What any other tiling has, unless its row says otherwise.
const PLAIN: TilingKind = TilingKind { symmetries: &[], site_search: 4.0, ..PERIODIC };

/// What a multigrid has, unless its row says otherwise. Some of its patches are so rare that a search must go as far as it may.
const MULTIGRID: TilingKind = TilingKind { site_search: f64::INFINITY, sketch_steps: 10.0, has_ribbons: true, ..PLAIN };

const FIRST: (TileKind, Shade) = (TileKind::FirstRhomb, Shade::Shaded);
const SECOND: (TileKind, Shade) = (TileKind::SecondRhomb, Shade::Plain);
const THIRD: (TileKind, Shade) = (TileKind::ThirdRhomb, Shade::Shaded);
const FOURTH: (TileKind, Shade) = (TileKind::FourthRhomb, Shade::Plain);
const FIFTH: (TileKind, Shade) = (TileKind::FifthRhomb, Shade::Shaded);
const SQUARE: (TileKind, Shade) = (TileKind::Square, Shade::Plain);

fn multigrid<const N: usize>(offsets: Option<&Offsets>) -> Result<Arc<dyn Geometry>> {
    Ok(Arc::new(Rhombs::<N>::new(offsets)?))
}

/// The square grid comes first. A mesh is taken for a piece of the first row that has its shapes, so new rows go last.
pub(super) static ROWS: &[TilingKind] = &[
    TilingKind {
        name: "square",
        title: "Squares",
        code_prefix: "sq",
        tiles: &[(TileKind::Square, Shade::Plain)],
        symmetries: &[
            "C2_1", "C2_2", "C2_4", "C4_1", "C4_4", "D2_+1", "D2_+2", "D2_x", "D4_+1", "D4_+2", "D4_+4", "D4_x1",
            "D4_x4", "D8_1", "D8_4",
        ],
        is_catalogued: true,
        plot_colour: 0x009e73,
        plot_mark: 2,
        geometry: |_| Ok(Arc::new(Square)),
        ..PLAIN
    },
    TilingKind {
        name: "kite-dart",
        aliases: &["p2"],
        title: "Penrose kites and darts",
        code_prefix: "kd",
        tiles: &[(TileKind::Kite, Shade::Plain), (TileKind::Dart, Shade::Shaded)],
        symmetries: PENROSE_SYMMETRIES,
        is_catalogued: true,
        plot_colour: 0x0072b2,
        plot_mark: 0,
        geometry: |offsets| Ok(Arc::new(KitesAndDarts::new(offsets)?)),
        ..PLAIN
    },
    TilingKind {
        name: "rhomb",
        aliases: &["p3"],
        title: "Penrose rhombs",
        code_prefix: "r",
        tiles: &[(TileKind::Thick, Shade::Plain), (TileKind::Thin, Shade::Shaded)],
        symmetries: PENROSE_SYMMETRIES,
        is_catalogued: true,
        has_ribbons: true,
        plot_colour: 0xd55e00,
        plot_mark: 1,
        geometry: |offsets| Ok(Arc::new(penrose::rhombs(offsets)?)),
        ..PLAIN
    },
    TilingKind {
        name: "ammann-beenker",
        aliases: &["ab", "multigrid-4"],
        title: "Ammann–Beenker",
        code_prefix: "ab",
        tiles: &[(TileKind::Square, Shade::Plain), (TileKind::Rhomb, Shade::Shaded)],
        symmetries: &[
            "mirror",
            "two-fold",
            "two-fold-mirror",
            "four-fold",
            "four-fold-mirror",
            "eight-fold",
            "eight-fold-mirror",
        ],
        is_catalogued: true,
        has_ribbons: true,
        plot_colour: 0xcc79a7,
        plot_mark: 3,
        geometry: |offsets| Ok(Arc::new(super::ammann_beenker::rhombs(offsets)?)),
        ..PLAIN
    },
    TilingKind {
        name: "hat",
        title: "Hats",
        code_prefix: "h",
        tiles: &[(TileKind::Hat, Shade::Plain), (TileKind::ReflectedHat, Shade::Shaded)],
        site_search: 24.0,
        plot_colour: 0xe69f00,
        plot_mark: 4,
        geometry: |_| Ok(Arc::new(&HATS)),
        ..PLAIN
    },
    TilingKind {
        name: "spectre",
        aliases: &["specter"],
        title: "Spectres",
        code_prefix: "s",
        tiles: &[(TileKind::Spectre, Shade::Plain), (TileKind::OddSpectre, Shade::Shaded)],
        site_search: 24.0,
        plot_colour: 0x56b4e9,
        plot_mark: 5,
        geometry: |_| Ok(Arc::new(&SPECTRES)),
        ..PLAIN
    },
    TilingKind {
        name: TilingKind::HEXAGONAL,
        aliases: &["hex"],
        title: "Hexagons",
        code_prefix: "hex",
        tiles: &[(TileKind::Hexagon, Shade::Plain)],
        plot_colour: 0x8856d0,
        plot_mark: 3,
        geometry: |_| Ok(archimedean::HEXAGONAL.clone()),
        ..PERIODIC
    },
    TilingKind {
        name: "triangular",
        title: "Triangles",
        code_prefix: "tri",
        tiles: &[(TileKind::Triangle, Shade::Plain)],
        plot_colour: 0x8c6d31,
        plot_mark: 4,
        geometry: |_| Ok(archimedean::TRIANGULAR.clone()),
        ..PERIODIC
    },
    TilingKind {
        name: "kagome",
        aliases: &["trihexagonal"],
        title: "Kagome (3.6.3.6)",
        code_prefix: "kag",
        tiles: &[(TileKind::Hexagon, Shade::Plain), (TileKind::Triangle, Shade::Shaded)],
        plot_colour: 0xc2185b,
        plot_mark: 5,
        geometry: |_| Ok(archimedean::KAGOME.clone()),
        ..PERIODIC
    },
    TilingKind {
        name: "snub-square",
        title: "Snub square (3.3.4.3.4)",
        code_prefix: "ss",
        tiles: &[(TileKind::Square, Shade::Plain), (TileKind::Triangle, Shade::Shaded)],
        symmetries: PINWHEEL_SYMMETRIES,
        plot_colour: 0x7a9a01,
        plot_mark: 0,
        geometry: |_| Ok(archimedean::SNUB_SQUARE.clone()),
        ..PERIODIC
    },
    TilingKind {
        name: "snub-hexagonal",
        aliases: &["snub-trihexagonal"],
        title: "Snub hexagonal (3.3.3.3.6)",
        code_prefix: "sh",
        tiles: &[(TileKind::Triangle, Shade::Plain), (TileKind::Hexagon, Shade::Shaded)],
        symmetries: &["two-fold", "three-fold", "six-fold"],
        plot_colour: 0x00a0b0,
        plot_mark: 1,
        geometry: |_| Ok(archimedean::SNUB_HEXAGONAL.clone()),
        ..PERIODIC
    },
    TilingKind {
        name: "elongated-triangular",
        title: "Elongated triangular (3.3.3.4.4)",
        code_prefix: "et",
        tiles: &[(TileKind::Square, Shade::Plain), (TileKind::Triangle, Shade::Shaded)],
        symmetries: &["mirror", "two-fold", "two-fold-mirror"],
        plot_colour: 0xf0705a,
        plot_mark: 2,
        geometry: |_| Ok(archimedean::ELONGATED_TRIANGULAR.clone()),
        ..PERIODIC
    },
    TilingKind {
        name: "truncated-square",
        title: "Truncated square (4.8.8)",
        code_prefix: "ts",
        tiles: &[(TileKind::Octagon, Shade::Plain), (TileKind::Square, Shade::Shaded)],
        symmetries: &["mirror", "two-fold", "two-fold-mirror", "four-fold", "four-fold-mirror"],
        plot_colour: 0x5c6bc0,
        plot_mark: 3,
        geometry: |_| Ok(archimedean::TRUNCATED_SQUARE.clone()),
        ..PERIODIC
    },
    TilingKind {
        name: "truncated-hexagonal",
        title: "Truncated hexagonal (3.12.12)",
        code_prefix: "th",
        tiles: &[(TileKind::Dodecagon, Shade::Plain), (TileKind::Triangle, Shade::Shaded)],
        plot_colour: 0xb5a300,
        plot_mark: 4,
        geometry: |_| Ok(archimedean::TRUNCATED_HEXAGONAL.clone()),
        ..PERIODIC
    },
    TilingKind {
        name: "rhombitrihexagonal",
        aliases: &["small-rhombitrihexagonal"],
        title: "Rhombitrihexagonal (3.4.6.4)",
        code_prefix: "rth",
        tiles: &[
            (TileKind::Hexagon, Shade::Plain),
            (TileKind::Square, Shade::Shaded),
            (TileKind::Triangle, Shade::Plain),
        ],
        plot_colour: 0xa0522d,
        plot_mark: 5,
        geometry: |_| Ok(archimedean::RHOMBITRIHEXAGONAL.clone()),
        ..PERIODIC
    },
    TilingKind {
        name: "truncated-trihexagonal",
        aliases: &["great-rhombitrihexagonal"],
        title: "Truncated trihexagonal (4.6.12)",
        code_prefix: "tth",
        tiles: &[
            (TileKind::Dodecagon, Shade::Plain),
            (TileKind::Hexagon, Shade::Plain),
            (TileKind::Square, Shade::Shaded),
        ],
        plot_colour: 0x4db380,
        plot_mark: 0,
        geometry: |_| Ok(archimedean::TRUNCATED_TRIHEXAGONAL.clone()),
        ..PERIODIC
    },
    TilingKind {
        name: "cairo",
        title: "Cairo pentagons",
        code_prefix: "cai",
        tiles: &[(TileKind::Pentagon, Shade::Plain)],
        symmetries: PINWHEEL_SYMMETRIES,
        plot_colour: 0xd94fd9,
        plot_mark: 1,
        geometry: |_| Ok(archimedean::CAIRO.clone()),
        ..PERIODIC
    },
    TilingKind {
        name: "rhombille",
        title: "Rhombille",
        code_prefix: "rho",
        tiles: &[(TileKind::Rhomb, Shade::Plain)],
        plot_colour: 0x6b8ea3,
        plot_mark: 2,
        geometry: |_| Ok(archimedean::RHOMBILLE.clone()),
        ..PERIODIC
    },
    TilingKind {
        name: "robinson",
        title: "Robinson's triangles",
        code_prefix: "rob",
        tiles: &[(TileKind::HalfKite, Shade::Plain), (TileKind::HalfDart, Shade::Shaded)],
        symmetries: PENROSE_SYMMETRIES,
        sketch_steps: 10.0,
        plot_colour: 0x3f51a3,
        plot_mark: 4,
        geometry: |offsets| Ok(Arc::new(HalfTiles(KitesAndDarts::new(offsets)?))),
        ..PLAIN
    },
    TilingKind {
        name: "multigrid-5",
        title: "Multigrid of 5 families",
        code_prefix: "m5",
        tiles: &[(TileKind::Thick, Shade::Plain), (TileKind::Thin, Shade::Shaded)],
        symmetries: PENROSE_SYMMETRIES,
        plot_colour: 0xb03a2e,
        plot_mark: 5,
        geometry: multigrid::<5>,
        ..MULTIGRID
    },
    TilingKind {
        name: "multigrid-6",
        title: "Multigrid of 6 families",
        code_prefix: "m6",
        tiles: &[FIRST, SECOND, SQUARE],
        symmetries: &[
            "mirror",
            "two-fold",
            "two-fold-mirror",
            "three-fold",
            "three-fold-mirror",
            "four-fold",
            "four-fold-mirror",
            "six-fold",
            "six-fold-mirror",
            "twelve-fold",
            "twelve-fold-mirror",
        ],
        plot_colour: 0x2e8b57,
        plot_mark: 0,
        geometry: multigrid::<6>,
        ..MULTIGRID
    },
    TilingKind {
        name: "multigrid-7",
        title: "Multigrid of 7 families",
        code_prefix: "m7",
        tiles: &[FIRST, SECOND, THIRD],
        symmetries: &["mirror", "seven-fold", "seven-fold-mirror"],
        plot_colour: 0x9b59b6,
        plot_mark: 1,
        geometry: multigrid::<7>,
        ..MULTIGRID
    },
    TilingKind {
        name: "multigrid-8",
        title: "Multigrid of 8 families",
        code_prefix: "m8",
        tiles: &[FIRST, SECOND, THIRD, SQUARE],
        symmetries: &[
            "mirror",
            "two-fold",
            "two-fold-mirror",
            "four-fold",
            "four-fold-mirror",
            "eight-fold",
            "eight-fold-mirror",
            "sixteen-fold",
            "sixteen-fold-mirror",
        ],
        plot_colour: 0xc77c02,
        plot_mark: 2,
        geometry: multigrid::<8>,
        ..MULTIGRID
    },
    TilingKind {
        name: "multigrid-9",
        title: "Multigrid of 9 families",
        code_prefix: "m9",
        tiles: &[FIRST, SECOND, THIRD, FOURTH],
        symmetries: &["mirror", "three-fold", "three-fold-mirror", "nine-fold", "nine-fold-mirror"],
        plot_colour: 0x1f9bcf,
        plot_mark: 3,
        geometry: multigrid::<9>,
        ..MULTIGRID
    },
    TilingKind {
        name: "multigrid-10",
        title: "Multigrid of 10 families",
        code_prefix: "m10",
        tiles: &[FIRST, SECOND, THIRD, FOURTH, SQUARE],
        symmetries: &[
            "mirror",
            "five-fold",
            "five-fold-mirror",
            "two-fold",
            "two-fold-mirror",
            "four-fold",
            "four-fold-mirror",
            "ten-fold",
            "ten-fold-mirror",
            "twenty-fold",
            "twenty-fold-mirror",
        ],
        plot_colour: 0xd6457f,
        plot_mark: 4,
        geometry: multigrid::<10>,
        ..MULTIGRID
    },
    TilingKind {
        name: "multigrid-11",
        title: "Multigrid of 11 families",
        code_prefix: "m11",
        tiles: &[FIRST, SECOND, THIRD, FOURTH, FIFTH],
        symmetries: &["mirror", "eleven-fold", "eleven-fold-mirror"],
        plot_colour: 0x6b7a1f,
        plot_mark: 5,
        geometry: multigrid::<11>,
        ..MULTIGRID
    },
    TilingKind {
        name: "multigrid-12",
        title: "Multigrid of 12 families",
        code_prefix: "m12",
        tiles: &[FIRST, SECOND, THIRD, FOURTH, FIFTH, SQUARE],
        symmetries: &[
            "mirror",
            "two-fold",
            "two-fold-mirror",
            "three-fold",
            "three-fold-mirror",
            "four-fold",
            "four-fold-mirror",
            "six-fold",
            "six-fold-mirror",
            "eight-fold",
            "eight-fold-mirror",
            "twelve-fold",
            "twelve-fold-mirror",
            "twenty-four-fold",
            "twenty-four-fold-mirror",
        ],
        plot_colour: 0x7b6a8d,
        plot_mark: 0,
        geometry: multigrid::<12>,
        ..MULTIGRID
    },
];

/// The kind of every mesh. It is in no list, since a name is not enough to make one.
pub(super) static MESH: TilingKind = TilingKind {
    name: super::Mesh::NAME,
    title: "A file's mesh",
    code_prefix: "m",
    symmetries: PENROSE_SYMMETRIES,
    plot_colour: 0x808080,
    plot_mark: 3,
    geometry: |_| Err(invalid!("a mesh comes from a file")),
    ..PLAIN
};

/// The kind of every periodic tiling from a file.
pub(super) static OWN_PERIODIC: TilingKind = TilingKind { symmetries: &[], ..PERIODIC };
