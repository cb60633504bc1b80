//! Every strict still life of a given size.
//!
//! A strict still life is connected by steps to neighbours and to neighbours' neighbours, so it lies, with the dead tiles
//! that bear on it, within a known number of rings of any of its tiles. The tiling's [`Atlas`](crate::tiling::Atlas) gives
//! tiles that show every *outlook*: every arrangement of so many rings round a tile. One tile with each outlook is searched
//! from, with the tiles of all earlier outlooks held dead, since whatever holds one of those has been found already.

mod outlook;
mod search;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use outlook::Outlooks;
use rayon::prelude::*;
use search::Search;

use super::Object;
use super::placement::Trial;
use crate::error::invalid;
use crate::rule::LifeLike;
use crate::tiling::Index;
use crate::{Address, Boundary, Error, Pattern, Result, Rule, RunOptions, Tiling, World};

const MAX_CELLS: usize = 20;

/// Every form that is a strict still life of so many live tiles at some site, each with a pattern at such a site, in order
/// of class and form. The world must be unbounded. Its offsets make no difference, and the patterns have the default ones.
///
/// ```
/// use quasilife::{Rule, RunOptions, Tiling, World, strict_still_lifes};
/// let found = strict_still_lifes(&World::new(Tiling::square()), &Rule::default(), 5, &RunOptions::default())?;
/// assert_eq!(found.iter().map(|(object, _)| object.code()).collect::<Vec<_>>(), ["xs5_253"]);
/// # Ok::<(), quasilife::Error>(())
/// ```
pub fn strict_still_lifes(
    world: &World,
    rule: &Rule,
    cells: usize,
    options: &RunOptions,
) -> Result<Vec<(Object, Pattern)>> {
    let unsupported = |what: &str| Error::Unsupported(format!("still lifes are enumerated only {what}"));
    let life_like = rule.life_like().ok_or_else(|| unsupported("under Life-like rules"))?;
    let tiling = Tiling::new(world.tiling().name(), None).ok().filter(|_| world.boundary() == Boundary::Open);
    let tiling = tiling.ok_or_else(|| unsupported("on a tiling of the whole plane"))?;
    match cells {
        0 => return Err(invalid!("a still life has at least one cell")),
        1..=MAX_CELLS => {}
        _ => return Err(Error::Limit(format!("still lifes are enumerated up to {MAX_CELLS} cells, not {cells}"))),
    }
    let world = World::new(tiling).with_neighbourhood(world.neighbourhood());
    let mut outlooks = Outlooks::new(&world, rings(life_like, cells));
    for root in representatives(world.tiling(), outlooks.rings)? {
        options.interrupt.check()?;
        let root = outlooks.patch.index(root);
        outlooks.of(root);
    }

    let (mut trial, mut forms) = (Trial::new(&world, rule, &options.interrupt), BTreeMap::new());
    let roots: Vec<_> = outlooks.firsts.iter().copied().zip(0..).collect();
    let pool = options.thread_pool()?;
    for roots in roots.chunks(256) {
        let searches = roots.iter().map(|&(root, outlook)| prepare(&mut outlooks, root, outlook, life_like));
        let searches: Vec<_> = searches.collect();
        let run = |(addresses, search): (Vec<Address>, Search)| {
            let addressed = |tiles: Vec<usize>| tiles.into_iter().map(|tile| (addresses[tile], 1)).collect();
            Ok(search.run(cells, &options.interrupt)?.into_iter().map(addressed).collect())
        };
        let found: Vec<Vec<Vec<_>>> = pool.install(|| searches.into_par_iter().map(run).collect::<Result<_>>())?;
        for tiles in found.into_iter().flatten() {
            let object = trial.object(&tiles, 1)?.expect("the search finds only still lifes");
            forms.entry((object.class.clone(), object.form.clone())).or_insert((object, tiles));
        }
    }
    let placed = |(object, tiles)| Ok((object, Pattern::new(world.clone(), rule.clone(), tiles)?));
    forms.into_values().map(placed).collect()
}

/// How many rings round any of its tiles hold a strict still life and its dead neighbours.
///
/// The way to another of its tiles crosses each island at most once, and takes two steps from one island to the next. Where
/// tiles need two live neighbours, no shortest way passes through every tile of an island, so m tiles take m - 2 steps.
fn rings(rule: LifeLike, cells: usize) -> usize {
    1 + if rule.survival.trailing_zeros() >= 2 { cells.saturating_sub(2) } else { 2 * (cells - 1) }
}

/// Tiles that show every outlook of so many rings.
fn representatives(tiling: &Tiling, rings: usize) -> Result<Vec<Address>> {
    let geometry = tiling.geometry();
    match geometry.atlas() {
        Some(atlas) => Ok(atlas.representatives(tiling, (2 * rings + 1) as f64 * geometry.tile_radius())),
        None if tiling.is_square() => Ok(vec![Address::cell(0, 0)]),
        None => Err(Error::Unsupported(format!("the local configurations of the {tiling} tiling are not known"))),
    }
}

/// The search from the first tile with an outlook, and the addresses of the tiles that it numbers.
fn prepare(outlooks: &mut Outlooks, root: Index, outlook: u32, rule: LifeLike) -> (Vec<Address>, Search) {
    let (tiles, inner) = outlooks.rings_round(root);
    let addresses: Vec<_> = tiles.iter().map(|&tile| outlooks.patch.address(tile)).collect();
    // All cells of the square grid are alike, and there the root can be taken to be a still life's first.
    let is_square = outlooks.patch.world().tiling().is_square();
    let is_free = |place: usize| {
        place < inner && if is_square { addresses[place] >= addresses[0] } else { outlooks.of(tiles[place]) >= outlook }
    };
    let free: Vec<_> = (0..tiles.len()).map(is_free).collect();
    let places: rustc_hash::FxHashMap<_, _> = tiles.iter().zip(0..).collect();
    let within =
        |&tile| outlooks.patch.neighbours(tile).iter().filter_map(|other| places.get(other).copied()).collect();
    let search = Search::new(rule, tiles.iter().map(within).collect(), &free);
    (addresses, search)
}
