//! Naming the object under the pointer, whether or not the rest of the board has settled.
//!
//! The live tiles near the pointer are run by themselves. If they repeat from the start, they are divided into objects as
//! an ash is. If not, fewer are taken, so that an object is still found beside something that is changing.

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::run::Run;
use crate::engine::{Sparse, Stepper};
use crate::object::square::open_plane_rule;
use crate::object::{Cycle, Ending, Reach, Separator, find_cycle};
use crate::tiling::{Index, Patch};
use crate::{Address, Catalogue, Limits, Pattern, Result, RunOptions};

/// How many steps from neighbour to neighbour may lie between the live tiles that are taken.
const GAPS: [usize; 4] = [5, 3, 2, 1];
const MAX_TILES: usize = 3000;
const MAX_PERIOD: u64 = 10_000;
const MAX_REACH: u64 = 20_000;
const MAX_SHIP_PERIOD: u64 = 256;

#[derive(Clone, Serialize)]
pub(super) struct Sighting {
    code: String,
    name: Option<String>,
    period: u64,
    moves: bool,
    known: bool,
    word: Option<String>,
    /// Those that are ever alive. A spaceship has none.
    #[serde(skip)]
    pub tiles: Vec<Address>,
}

/// A tile and those within so many steps of it, nearest first.
fn surroundings(patch: &mut Patch, tile: Index, steps: usize) -> Vec<Index> {
    let (mut found, mut seen, mut done) = (vec![tile], FxHashSet::from_iter([tile]), 0);
    for _ in 0..steps {
        for at in std::mem::replace(&mut done, found.len())..found.len() {
            patch.complete(found[at]);
            found.extend(patch.neighbours(found[at]).iter().filter(|&&next| seen.insert(next)));
        }
    }
    found
}

/// The live tiles that are linked to one by gaps of at most so many steps, unless they are too many.
fn cluster(run: &Run, patch: &mut Patch, first: Index, gap: usize) -> Option<Vec<(Index, u8)>> {
    let mut members = vec![(first, run.state(patch.address(first)))];
    let (mut seen, mut next) = (FxHashSet::from_iter([first]), 0);
    while let Some(&(member, _)) = members.get(next) {
        let near = surroundings(patch, member, gap).into_iter().filter(|&tile| seen.insert(tile));
        members.extend(near.map(|tile| (tile, run.state(patch.address(tile)))).filter(|&(_, state)| state != 0));
        next += 1;
        if members.len() > MAX_TILES {
            return None;
        }
    }
    Some(members)
}

/// The object that holds the first of some tiles, if they stay in place and repeat from the start.
fn own_part(run: &Run, patch: &mut Patch, tiles: &[(Index, u8)], options: &RunOptions) -> Result<Vec<(Index, u8)>> {
    let (mut stepper, limits) =
        (Sparse::new(run.rule()), Limits::for_tiles(0).with(Some(MAX_PERIOD), Some(MAX_REACH))?);
    stepper.load(patch, tiles);
    let (mut cycle, mut separator) = (Cycle::default(), Separator::default());
    match find_cycle(&mut stepper, patch, 0, Reach::default(), limits, &options.interrupt)? {
        Ending::Settled(measures, all) if measures.lifetime == 0 => cycle.trace(patch, run.rule(), &all)?,
        _ => return Ok(Vec::new()),
    }
    let mut objects = separator.objects(patch, run.rule(), &cycle);
    let own = objects.find(|members| members.iter().any(|&member| cycle.tile(member) == tiles[0].0));
    Ok(own.into_iter().flatten().map(|&member| (cycle.tile(member), cycle.state(member, 0))).collect())
}

/// The object at or beside a tile that is in play.
pub(super) fn spot(run: &Run, tile: Address, options: &RunOptions) -> Result<Option<Sighting>> {
    let mut patch = Patch::new(run.world());
    let tile = patch.index(tile);
    let first = surroundings(&mut patch, tile, 1).into_iter().find(|&tile| run.state(patch.address(tile)) != 0);
    let Some(first) = first else { return Ok(None) };
    for gap in GAPS {
        let Some(cluster) = cluster(run, &mut patch, first, gap) else { continue };
        let own = own_part(run, &mut patch, &cluster, options)?;
        let (tiles, period) = if own.is_empty() { (&cluster, MAX_SHIP_PERIOD) } else { (&own, MAX_PERIOD) };
        let tiles = tiles.iter().map(|&(tile, state)| (patch.address(tile), state));
        let alone = Pattern::new(run.world().clone(), run.rule().clone(), tiles)?.projected()?;
        if own.is_empty() && open_plane_rule(alone.world(), alone.rule()).is_none() {
            continue;
        }
        let fate = alone.settle(Limits::for_tiles(0).with(Some(period), None)?, options)?;
        if fate.measures.is_some_and(|measures| measures.lifetime == 0)
            && let [find] = &fate.inventory(options)?.finds[..]
            && find.count == 1
        {
            let (object, catalogue) = (&find.object, Catalogue::shipped());
            return Ok(Some(Sighting {
                code: object.code().into(),
                name: catalogue.name(object),
                period: object.period(),
                moves: object.is_spaceship(),
                known: catalogue.knows(object),
                word: object.word().map(String::from),
                tiles: own.iter().map(|&(tile, _)| patch.address(tile)).collect(),
            }));
        }
    }
    Ok(None)
}
