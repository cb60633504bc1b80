//! The spectre, of Smith, Myers, Kaplan and Goodman-Strauss, *A chiral aperiodic monotile* (2023), with straight edges. Its
//! compound is their mystic. Each level is the mirror image of the chain below it, so all tiles have one handedness.

use super::TileKind;
use super::cyclotomic::{Cyclotomic, ExactOrientation};
use super::nest::Nest;
use super::substitution::{Link, Substitution};

const EDGE: Cyclotomic = Cyclotomic::ONE;

const SUBSTITUTION: Substitution = Substitution {
    edges: [
        (EDGE, 0),
        (EDGE, 10),
        (EDGE, 1),
        (EDGE, 3),
        (EDGE, 0),
        (EDGE, 2),
        (EDGE, 5),
        (EDGE, 7),
        (EDGE, 4),
        (EDGE, 6),
        (EDGE, 6),
        (EDGE, 8),
        (EDGE, 11),
        (EDGE, 9),
    ],
    kinds: [TileKind::Spectre, TileKind::OddSpectre],
    odd_tile: Link::turned(1, 0, 8),
    key_corners: [3, 5, 7, 11],
    chain: &[
        Link::turned(2, 1, 3),
        Link::turned(2, 0, 2),
        Link::turned(4, 1, 3),
        Link::turned(6, 1, 3),
        Link::turned(6, 0, 2),
        Link::turned(8, 1, 3),
        Link::turned(4, 3, 3),
    ],
    compound_child: 7,
    child_that_compounds_lack: 2,
    next_keys: [(6, 2), (5, 1), (3, 2), (0, 1)],
    chain_orientation: ExactOrientation::MIRROR,
    nested_child: 1,
    levels: 36,
};

/// 3 + 3√3.
const AREA: f64 = 8.196;
const RADIUS: f64 = 2.5;

pub(super) static SPECTRES: Nest = Nest::new(SUBSTITUTION, AREA, RADIUS);
