//! One row for each kind of tiling, with all that the rest of quasilife needs to know of it besides its [`Geometry`].
//!
//! Errors, help texts, the viewer's menu, Python's list, codes, colours and symmetric soups are all made from these rows.

use std::sync::Arc;

use super::ammann_beenker::AmmannBeenker;
use super::penrose::{KitesAndDarts, Rhombs};
use super::square::Square;
use super::{Geometry, Offsets, TileKind, Tiling};
use crate::Result;
use crate::error::{invalid, quoted};

/// A kind of tiling, such as Penrose's rhombs. Its offsets pick one [`Tiling`] of the kind.
///
/// ```
/// let rhombs = quasilife::TilingKind::all().find(|kind| kind.aliases() == ["p3"]).unwrap();
/// assert_eq!((rhombs.name(), rhombs.title()), ("rhomb", "Penrose rhombs"));
/// ```
#[derive(Debug)]
pub struct TilingKind {
    /// It is part of soup ids and files, so it can never change.
    name: &'static str,
    aliases: &'static [&'static str],
    title: &'static str,
    /// How the codes of its objects begin. It can never change either.
    pub(crate) code_prefix: &'static str,
    tiles: &'static [(TileKind, Shade)],
    /// The names of those that its soups can have with the default offsets.
    symmetries: &'static [&'static str],
    /// Those that only other offsets give.
    pub(crate) further_symmetries: &'static [&'static str],
    /// How far to look for a site where an object fits, as a multiple of the object's size.
    pub(crate) site_search: f64,
    /// Which colour and mark it has in plots.
    pub(crate) plot_style: usize,
    pub(super) geometry: Constructor,
}

/// It is given None for the default offsets.
type Constructor = fn(Option<&Offsets>) -> Result<Arc<dyn Geometry>>;

/// Which of a palette's two colours a dead tile has.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shade {
    Plain,
    Shaded,
}

const PENROSE_SYMMETRIES: &[&str] = &["mirror", "five-fold", "five-fold-mirror"];

/// The square grid comes first. A mesh is taken for a piece of the first row that has its shapes, so new rows go last.
static ROWS: &[TilingKind] = &[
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
        further_symmetries: &[],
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
        further_symmetries: &[],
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
        further_symmetries: &[],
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
        symmetries: &[],
        // Offsets of -1/2 put its centre at the origin.
        further_symmetries: &["mirror"],
        site_search: 4.0,
        plot_style: 3,
        geometry: |offsets| Ok(Arc::new(AmmannBeenker::new(offsets)?)),
    },
];

/// That of every mesh. It is in no list, since a name is not enough to make one.
pub(super) static MESH: TilingKind = TilingKind {
    name: super::Mesh::NAME,
    aliases: &[],
    title: "A file's mesh",
    code_prefix: "m",
    tiles: &[],
    symmetries: &[],
    further_symmetries: PENROSE_SYMMETRIES,
    site_search: 4.0,
    plot_style: 3,
    geometry: |_| Err(invalid!("a mesh comes from a file")),
};

impl TilingKind {
    /// Every kind that can be asked for by name.
    pub fn all() -> impl Iterator<Item = &'static TilingKind> {
        ROWS.iter()
    }

    pub(super) fn square() -> &'static TilingKind {
        &ROWS[0]
    }

    /// The kind with a name or alias, in either case.
    pub(super) fn named(text: &str) -> Result<&'static TilingKind> {
        let is_meant = |name: &&str| name.eq_ignore_ascii_case(text.trim());
        TilingKind::all().find(|kind| is_meant(&kind.name) || kind.aliases.iter().any(is_meant)).ok_or_else(|| {
            invalid!("unknown tiling {}; choose from {}", quoted(text), Tiling::names().collect::<Vec<_>>().join(", "))
        })
    }

    /// What `--tiling` takes.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// What it also takes.
    pub fn aliases(&self) -> &'static [&'static str] {
        self.aliases
    }

    /// What a menu calls it.
    pub fn title(&self) -> &'static str {
        self.title
    }

    /// The shapes of its tiles.
    pub fn tiles(&self) -> impl Iterator<Item = TileKind> + use<> {
        self.tiles.iter().map(|&(kind, _)| kind)
    }

    /// The names of the [symmetries](crate::Symmetry) that its soups can have, with its default offsets.
    pub fn symmetries(&self) -> &'static [&'static str] {
        self.symmetries
    }

    /// Whether square Life can be [embedded](crate::Pattern::embedded) in it.
    pub fn has_ribbons(&self) -> bool {
        (self.geometry)(None).is_ok_and(|geometry| geometry.ribbons().is_some())
    }
}

impl TileKind {
    /// That of the first row that has this shape.
    #[doc(hidden)]
    pub fn shade(self) -> Shade {
        let mut tiles = TilingKind::all().flat_map(|kind| kind.tiles);
        tiles.find(|&&(kind, _)| kind == self).map_or(Shade::Plain, |&(_, shade)| shade)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::{Region, Site};

    #[test]
    fn no_two_rows_share_a_name_a_code_prefix_or_a_key() {
        let rows = || TilingKind::all().chain([&MESH]);
        let names = rows().flat_map(|kind| kind.aliases.iter().copied().chain([kind.name])).collect();
        let prefixes = rows().map(|kind| kind.code_prefix).collect();
        // The first eight bytes of a name key the random tiles of its soups.
        let keys: Vec<_> = rows().map(|kind| &kind.name[..kind.name.len().min(8)]).collect();
        for words in [names, prefixes, keys] {
            assert_eq!(BTreeSet::from_iter(&words).len(), words.len(), "{words:?}");
        }
    }

    #[test]
    fn a_row_lists_the_tiles_that_its_geometry_makes_with_their_one_shade() {
        for kind in TilingKind::all() {
            let tiling: Tiling = kind.name.parse().unwrap();
            let addresses = Region::nearest(500).unwrap().addresses(&tiling, Site::default());
            let made: BTreeSet<_> = addresses.into_iter().map(|tile| tiling.tile(tile).unwrap().kind()).collect();
            assert_eq!(made, kind.tiles().collect(), "{tiling}");
            assert!(kind.tiles.iter().all(|&(tile, shade)| tile.shade() == shade), "{tiling}");
        }
    }
}
