//! One row for each kind of tiling. [`TilingKind`] explains the fields.

use std::sync::Arc;

use super::ammann_beenker::AmmannBeenker;
use super::hat::HATS;
use super::penrose::{KitesAndDarts, Rhombs};
use super::spectre::SPECTRES;
use super::square::Square;
use super::{Shade, TileKind, TilingKind, archimedean};
use crate::error::invalid;

const PENROSE_SYMMETRIES: &[&str] = &["mirror", "five-fold", "five-fold-mirror"];
const SIX_FOLD_SYMMETRIES: &[&str] =
    &["mirror", "two-fold", "two-fold-mirror", "three-fold", "three-fold-mirror", "six-fold", "six-fold-mirror"];
/// No mirror passes through a four-fold centre.
const PINWHEEL_SYMMETRIES: &[&str] = &["mirror", "two-fold", "two-fold-mirror", "four-fold"];

/// A periodic tiling shows all its sites within a period.
const PERIODIC_SEARCH: f64 = 0.0;

/// The square grid comes first. A mesh is taken for a piece of the first row that has its shapes, so new rows go last.
pub(super) static ROWS: &[TilingKind] = &[
    TilingKind {
        name: "square",
        aliases: &[],
        title: "Squares",
        code_prefix: "sq",
        tiles: &[(TileKind::Square, Shade::Plain)],
        symmetries: &[
            "C2_1", "C2_2", "C2_4", "C4_1", "C4_4", "D2_+1", "D2_+2", "D2_x", "D4_+1", "D4_+2", "D4_+4", "D4_x1",
            "D4_x4", "D8_1", "D8_4",
        ],
        site_search: 4.0,
        plot_style: 2,
        geometry: |_| Ok(Arc::new(Square)),
    },
    TilingKind {
        name: "kite-dart",
        aliases: &["p2"],
        title: "Kites and darts",
        code_prefix: "kd",
        tiles: &[(TileKind::Kite, Shade::Plain), (TileKind::Dart, Shade::Shaded)],
        symmetries: PENROSE_SYMMETRIES,
        site_search: 4.0,
        plot_style: 0,
        geometry: |offsets| Ok(Arc::new(KitesAndDarts::new(offsets)?)),
    },
    TilingKind {
        name: "rhomb",
        aliases: &["p3"],
        title: "Penrose rhombs",
        code_prefix: "r",
        tiles: &[(TileKind::Thick, Shade::Plain), (TileKind::Thin, Shade::Shaded)],
        symmetries: PENROSE_SYMMETRIES,
        site_search: 4.0,
        plot_style: 1,
        geometry: |offsets| Ok(Arc::new(Rhombs::new(offsets)?)),
    },
    TilingKind {
        name: "ammann-beenker",
        aliases: &["ab"],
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
        site_search: 4.0,
        plot_style: 3,
        geometry: |offsets| Ok(Arc::new(AmmannBeenker::new(offsets)?)),
    },
    TilingKind {
        name: "hat",
        aliases: &[],
        title: "Hats",
        code_prefix: "h",
        tiles: &[(TileKind::Hat, Shade::Plain), (TileKind::ReflectedHat, Shade::Shaded)],
        symmetries: &[],
        site_search: 24.0,
        plot_style: 4,
        geometry: |_| Ok(Arc::new(&HATS)),
    },
    TilingKind {
        name: "spectre",
        aliases: &["specter"],
        title: "Spectres",
        code_prefix: "s",
        tiles: &[(TileKind::Spectre, Shade::Plain), (TileKind::OddSpectre, Shade::Shaded)],
        symmetries: &[],
        site_search: 24.0,
        plot_style: 5,
        geometry: |_| Ok(Arc::new(&SPECTRES)),
    },
    TilingKind {
        name: TilingKind::HEXAGONAL,
        aliases: &["hex"],
        title: "Hexagons",
        code_prefix: "hex",
        tiles: &[(TileKind::Hexagon, Shade::Plain)],
        symmetries: SIX_FOLD_SYMMETRIES,
        site_search: PERIODIC_SEARCH,
        plot_style: 3,
        geometry: |_| Ok(archimedean::HEXAGONAL.clone()),
    },
    TilingKind {
        name: "triangular",
        aliases: &[],
        title: "Triangles",
        code_prefix: "tri",
        tiles: &[(TileKind::Triangle, Shade::Plain)],
        symmetries: SIX_FOLD_SYMMETRIES,
        site_search: PERIODIC_SEARCH,
        plot_style: 4,
        geometry: |_| Ok(archimedean::TRIANGULAR.clone()),
    },
    TilingKind {
        name: "kagome",
        aliases: &["trihexagonal"],
        title: "Kagome (3.6.3.6)",
        code_prefix: "kag",
        tiles: &[(TileKind::Hexagon, Shade::Plain), (TileKind::Triangle, Shade::Shaded)],
        symmetries: SIX_FOLD_SYMMETRIES,
        site_search: PERIODIC_SEARCH,
        plot_style: 5,
        geometry: |_| Ok(archimedean::KAGOME.clone()),
    },
    TilingKind {
        name: "snub-square",
        aliases: &[],
        title: "Snub square (3.3.4.3.4)",
        code_prefix: "ss",
        tiles: &[(TileKind::Square, Shade::Plain), (TileKind::Triangle, Shade::Shaded)],
        symmetries: PINWHEEL_SYMMETRIES,
        site_search: PERIODIC_SEARCH,
        plot_style: 0,
        geometry: |_| Ok(archimedean::SNUB_SQUARE.clone()),
    },
    TilingKind {
        name: "snub-hexagonal",
        aliases: &["snub-trihexagonal"],
        title: "Snub hexagonal (3.3.3.3.6)",
        code_prefix: "sh",
        tiles: &[(TileKind::Triangle, Shade::Plain), (TileKind::Hexagon, Shade::Shaded)],
        symmetries: &["two-fold", "three-fold", "six-fold"],
        site_search: PERIODIC_SEARCH,
        plot_style: 1,
        geometry: |_| Ok(archimedean::SNUB_HEXAGONAL.clone()),
    },
    TilingKind {
        name: "elongated-triangular",
        aliases: &[],
        title: "Elongated triangular (3.3.3.4.4)",
        code_prefix: "et",
        tiles: &[(TileKind::Square, Shade::Plain), (TileKind::Triangle, Shade::Shaded)],
        symmetries: &["mirror", "two-fold", "two-fold-mirror"],
        site_search: PERIODIC_SEARCH,
        plot_style: 2,
        geometry: |_| Ok(archimedean::ELONGATED_TRIANGULAR.clone()),
    },
    TilingKind {
        name: "truncated-square",
        aliases: &[],
        title: "Truncated square (4.8.8)",
        code_prefix: "ts",
        tiles: &[(TileKind::Octagon, Shade::Plain), (TileKind::Square, Shade::Shaded)],
        symmetries: &["mirror", "two-fold", "two-fold-mirror", "four-fold", "four-fold-mirror"],
        site_search: PERIODIC_SEARCH,
        plot_style: 3,
        geometry: |_| Ok(archimedean::TRUNCATED_SQUARE.clone()),
    },
    TilingKind {
        name: "truncated-hexagonal",
        aliases: &[],
        title: "Truncated hexagonal (3.12.12)",
        code_prefix: "th",
        tiles: &[(TileKind::Dodecagon, Shade::Plain), (TileKind::Triangle, Shade::Shaded)],
        symmetries: SIX_FOLD_SYMMETRIES,
        site_search: PERIODIC_SEARCH,
        plot_style: 4,
        geometry: |_| Ok(archimedean::TRUNCATED_HEXAGONAL.clone()),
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
        symmetries: SIX_FOLD_SYMMETRIES,
        site_search: PERIODIC_SEARCH,
        plot_style: 5,
        geometry: |_| Ok(archimedean::RHOMBITRIHEXAGONAL.clone()),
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
        symmetries: SIX_FOLD_SYMMETRIES,
        site_search: PERIODIC_SEARCH,
        plot_style: 0,
        geometry: |_| Ok(archimedean::TRUNCATED_TRIHEXAGONAL.clone()),
    },
    TilingKind {
        name: "cairo",
        aliases: &[],
        title: "Cairo pentagons",
        code_prefix: "cai",
        tiles: &[(TileKind::Pentagon, Shade::Plain)],
        symmetries: PINWHEEL_SYMMETRIES,
        site_search: PERIODIC_SEARCH,
        plot_style: 1,
        geometry: |_| Ok(archimedean::CAIRO.clone()),
    },
];

/// That of every mesh. It is in no list, since a name is not enough to make one.
pub(super) static MESH: TilingKind = TilingKind {
    name: super::Mesh::NAME,
    aliases: &[],
    title: "A file's mesh",
    code_prefix: "m",
    tiles: &[],
    symmetries: PENROSE_SYMMETRIES,
    site_search: 4.0,
    plot_style: 3,
    geometry: |_| Err(invalid!("a mesh comes from a file")),
};

/// That of every periodic tiling from a file.
pub(super) static OWN_PERIODIC: TilingKind = TilingKind {
    name: "periodic",
    aliases: &[],
    title: "A file's periodic tiling",
    code_prefix: TilingKind::OWN_CODE_PREFIX,
    tiles: &[],
    symmetries: &[],
    site_search: PERIODIC_SEARCH,
    plot_style: 4,
    geometry: |_| Err(invalid!("a periodic tiling of your own comes from a file")),
};
