//! The hat, of Smith, Myers, Kaplan and Goodman-Strauss, *An aperiodic monotile* (2023). Its supertiles are their H8 and H7.

use super::TileKind;
use super::cyclotomic::{Cyclotomic, ExactOrientation};
use super::nest::Nest;
use super::substitution::{Link, Substitution};

const SHORT: Cyclotomic = Cyclotomic::ONE;
const LONG: Cyclotomic = Cyclotomic::ROOT_3;

const SUBSTITUTION: Substitution = Substitution {
    edges: [
        (SHORT, 0),
        (SHORT, 2),
        (LONG, 11),
        (LONG, 1),
        (SHORT, 4),
        (SHORT, 2),
        (LONG, 5),
        (LONG, 3),
        (SHORT, 6),
        (SHORT, 8),
        (SHORT, 8),
        (SHORT, 10),
        (LONG, 7),
        (LONG, 9),
    ],
    kinds: [TileKind::Hat, TileKind::ReflectedHat],
    odd_tile: Link { orientation: ExactOrientation::MIRROR, own: 8, on: 0 },
    key_corners: [1, 3, 9, 13],
    chain: &[
        Link::turned(2, 2, 0),
        Link::turned(4, 2, 0),
        Link::turned(0, 1, 1),
        Link::turned(8, 2, 2),
        Link::turned(10, 2, 0),
        Link::turned(0, 2, 0),
    ],
    compound_child: 3,
    child_that_compounds_lack: 6,
    next_keys: [(1, 3), (2, 0), (4, 3), (6, 0)],
    chain_orientation: ExactOrientation::turn(0),
    nested_child: 1,
    levels: 38,
};

/// 8√3.
const AREA: f64 = 13.856;
const RADIUS: f64 = 3.2;

pub(super) static HATS: Nest = Nest::new(SUBSTITUTION, AREA, RADIUS);
