//! How hats and spectres are gathered into ever larger *supertiles*.
//!
//! At each level there are two, a *single* and a *compound*. At level 0 the single is one tile, and the compound is that tile
//! with an odd one beside it. The single of the next level is a chain of *children*, of which one is a compound and the rest
//! are singles. The next compound is the same chain without one of its singles. Both supertiles of a level have the same four
//! *key points* on their border, and each child is joined to the one before by putting a key point of each in one place.
//!
//! The systems are those of Smith, Myers, Kaplan and Goodman-Strauss, and the key points those of Kaplan's programs.

use rustc_hash::FxHashMap;

use super::cyclotomic::{Cyclotomic, ExactOrientation, Isometry};
use super::{Point, TileKind};

/// All that is particular to one tiling. Addresses depend on every field, so none can change.
pub(super) struct Substitution {
    /// Each edge's length, and its direction in twelfths of a turn.
    pub edges: [(Cyclotomic, u8); 14],
    /// The usual tile, and the odd one.
    pub kinds: [TileKind; 2],
    /// How the odd tile of a compound is joined to the usual one, by their corners.
    pub odd_tile: Link,
    /// The corners of a tile that are the key points of level 0.
    pub key_corners: [usize; 4],
    /// How each child after the first is joined to the one before, by their key points.
    pub chain: &'static [Link],
    pub compound_child: usize,
    pub child_that_compounds_lack: usize,
    /// For each key point of the next level, a child and which of its key points it is.
    pub next_keys: [(usize, usize); 4],
    /// What is done to the whole chain.
    pub chain_orientation: ExactOrientation,
    /// The tiling is the union of a nest of singles, each of which is this child of the next. It lies well inside its parent,
    /// so the nest grows to cover the plane. The smallest is a tile, unturned, with its first corner at the origin.
    pub nested_child: usize,
    /// The level at which the nest covers every place that can be named.
    pub levels: usize,
}

/// A shape with this orientation has its point `own` on the point `on` of another.
pub(super) struct Link {
    pub orientation: ExactOrientation,
    pub own: usize,
    pub on: usize,
}

impl Link {
    pub const fn turned(twelfths: u8, own: usize, on: usize) -> Link {
        Link { orientation: ExactOrientation::turn(twelfths), own, on }
    }

    /// Where the shape goes, if the other lies at `other` and both have these points.
    fn place(&self, points: &[Cyclotomic], other: Isometry) -> Isometry {
        Isometry::taking(self.orientation, points[self.own], other.apply(points[self.on]))
    }
}

/// A tile or a supertile in one orientation. Its points are measured from wherever it is put, and a tile is put by its centre.
pub(super) struct Supertile {
    /// The least and the greatest coordinates of its tiles' centres.
    pub bounds: [Point; 2],
    pub content: SupertileContent,
}

pub(super) enum SupertileContent {
    Tile(TileKind, Vec<Point>),
    Children(Vec<Placed>),
}

/// A supertile, by its number in a list of them, and where it is.
#[derive(Clone, Copy)]
pub(super) struct Placed {
    pub supertile: usize,
    pub at: Point,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum SupertileKind {
    Tile(TileKind),
    Single { level: usize },
    Compound { level: usize },
}

impl Substitution {
    /// Every supertile within the largest of the nest, and that one.
    pub fn supertiles(&self) -> (Vec<Supertile>, Placed) {
        let mut corners = vec![Cyclotomic::default()];
        for &(length, direction) in &self.edges[..13] {
            corners.push(corners[corners.len() - 1] + length.turned(direction));
        }
        let mut keys = self.key_corners.map(|corner| corners[corner]);
        let (mut chains, mut smallest_in_largest) = (Vec::new(), Isometry::default());
        for _ in 0..self.levels {
            let chain = self.chain_of(keys);
            keys = self.next_keys.map(|(child, key)| chain[child].apply(keys[key]));
            smallest_in_largest = chain[self.nested_child].after(smallest_in_largest);
            chains.push(chain);
        }
        let mut list =
            SupertileList { substitution: self, corners, chains, made: Vec::new(), numbers: Default::default() };
        let largest = list.place(SupertileKind::Single { level: self.levels }, smallest_in_largest.inverse());
        (list.made, largest)
    }

    /// Where the children that have these key points lie in their parent.
    fn chain_of(&self, keys: [Cyclotomic; 4]) -> Vec<Isometry> {
        let mut chain = vec![Isometry::default()];
        for link in self.chain {
            chain.push(link.place(&keys, chain[chain.len() - 1]));
        }
        chain.into_iter().map(|child| Isometry::from(self.chain_orientation).after(child)).collect()
    }
}

/// Makes each supertile once in each orientation that is needed.
struct SupertileList<'a> {
    substitution: &'a Substitution,
    corners: Vec<Cyclotomic>,
    /// For each level, where its supertiles lie in their parent.
    chains: Vec<Vec<Isometry>>,
    made: Vec<Supertile>,
    /// The place of each in `made`, and the point from which it is measured.
    numbers: FxHashMap<(SupertileKind, ExactOrientation), (usize, Point)>,
}

impl SupertileList<'_> {
    fn place(&mut self, kind: SupertileKind, Isometry { orientation, shift }: Isometry) -> Placed {
        if !self.numbers.contains_key(&(kind, orientation)) {
            let (supertile, origin) = self.make(kind, orientation);
            self.numbers.insert((kind, orientation), (self.made.len(), origin));
            self.made.push(supertile);
        }
        let (supertile, origin) = self.numbers[&(kind, orientation)];
        Placed { supertile, at: shift.point() + origin }
    }

    fn make(&mut self, kind: SupertileKind, orientation: ExactOrientation) -> (Supertile, Point) {
        let Substitution { kinds: [usual, odd], ref odd_tile, child_that_compounds_lack, .. } = *self.substitution;
        let children = match kind {
            SupertileKind::Tile(kind) => return self.tile(kind, orientation),
            SupertileKind::Single { level: 0 } => return self.tile(usual, orientation),
            SupertileKind::Compound { level: 0 } => vec![
                (SupertileKind::Tile(usual), Isometry::default()),
                (SupertileKind::Tile(odd), odd_tile.place(&self.corners, Isometry::default())),
            ],
            SupertileKind::Single { level } => self.chain(level - 1),
            SupertileKind::Compound { level } => {
                let mut chain = self.chain(level - 1);
                chain.remove(child_that_compounds_lack);
                chain
            }
        };
        let oriented = |(kind, place)| self.place(kind, Isometry::from(orientation).after(place));
        let children: Vec<_> = children.into_iter().map(oriented).collect();
        let extremes = children.iter().flat_map(|child| self.made[child.supertile].bounds.map(|end| child.at + end));
        (Supertile { bounds: bounds_of(extremes), content: SupertileContent::Children(children) }, Point::default())
    }

    fn chain(&self, level: usize) -> Vec<(SupertileKind, Isometry)> {
        let mut chain: Vec<_> =
            self.chains[level].iter().map(|&place| (SupertileKind::Single { level }, place)).collect();
        chain[self.substitution.compound_child].0 = SupertileKind::Compound { level };
        chain
    }

    fn tile(&self, kind: TileKind, orientation: ExactOrientation) -> (Supertile, Point) {
        let mut corners: Vec<_> = self.corners.iter().map(|&corner| orientation.apply(corner).point()).collect();
        if orientation.is_mirrored {
            // All tiles wind the same way.
            corners[1..].reverse();
        }
        let centre = Point::mean(&corners);
        let content = SupertileContent::Tile(kind, corners.into_iter().map(|corner| corner - centre).collect());
        (Supertile { bounds: [Point::default(); 2], content }, centre)
    }
}

fn bounds_of(points: impl Iterator<Item = Point>) -> [Point; 2] {
    let none = [i128::MAX, i128::MIN].map(|end| Point { x: end, y: end });
    points.fold(none, |[low, high], Point { x, y }| {
        [Point { x: low.x.min(x), y: low.y.min(y) }, Point { x: high.x.max(x), y: high.y.max(y) }]
    })
}
