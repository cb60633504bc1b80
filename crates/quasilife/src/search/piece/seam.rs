//! Putting together a pattern that lies across the seam of a torus.

use crate::{Address, Boundary, Pattern, Result};

/// Cells that are further apart than this across the seam do not affect each other soon.
const NEAR: i64 = 3;

/// A pattern's tiles. If it lies across the seam of a torus, those on one side are moved beyond the other.
pub(super) fn unwrapped(pattern: &Pattern) -> Result<Vec<(Address, u8)>> {
    let mut tiles: Vec<_> = pattern.tiles()?.collect();
    if let Boundary::Torus { width, height } = pattern.world().boundary() {
        unwrap(tiles.iter_mut().map(|(cell, _)| &mut cell.x).collect(), width as i64);
        unwrap(tiles.iter_mut().map(|(cell, _)| &mut cell.y).collect(), height as i64);
    }
    Ok(tiles)
}

/// Cuts a circle of places at its widest gap, in place of the seam. A side of 0 is endless.
fn unwrap(mut places: Vec<&mut i64>, side: i64) {
    places.sort_unstable();
    let Some(cut) = (1..places.len()).max_by_key(|&at| *places[at] - *places[at - 1]).filter(|_| side > 0) else {
        return;
    };
    let across_seam = *places[0] + side - *places[places.len() - 1];
    if across_seam <= NEAR && *places[cut] - *places[cut - 1] > across_seam {
        places[..cut].iter_mut().for_each(|place| **place += side);
    }
}
