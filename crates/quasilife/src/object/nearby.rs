//! Naming the object at a tile, whether or not the rest of its pattern has settled.
//!
//! The live tiles near that one are run by themselves. If they repeat from the start, they are divided into objects as
//! an ash is. If not, fewer are taken, so that an object is still found beside something that is changing.

use rustc_hash::FxHashSet;

use super::{Cycle, Object, Separator};
use crate::settle::{Ash, InPlace, Outcome, Reach, SettlingMethod};
use crate::tiling::{Index, Patch};
use crate::{Address, Limits, Measures, Pattern, Result, Rule, RunOptions, World};

/// How many steps from neighbour to neighbour may lie between the live tiles that are taken.
const GAPS: [usize; 4] = [5, 3, 2, 1];
const MAX_TILES: usize = 3000;
const MAX_PERIOD: u64 = 10_000;
const MAX_REACH: u64 = 20_000;
const MAX_SHIP_PERIOD: u64 = 256;

/// An object, where it lies.
pub struct NearbyObject {
    /// What it is.
    pub object: Object,
    /// Those that are ever alive. A spaceship has none.
    pub tiles: Vec<Address>,
}

/// The object at or beside a tile that is in play. `state` gives the state of any tile.
pub fn object_near(
    tile: Address,
    world: &World,
    rule: &Rule,
    state: &dyn Fn(Address) -> u8,
    options: &RunOptions,
) -> Result<Option<NearbyObject>> {
    let mut patch = Patch::new(world);
    let tile = patch.index(tile);
    let (around, _) = patch.rings_round(tile, 1);
    let Some(first) = around.into_iter().find(|&tile| state(patch.address(tile)) != 0) else { return Ok(None) };
    for gap in GAPS {
        let Some(cluster) = cluster(&mut patch, state, first, gap) else { continue };
        let stationary = stationary_object(&mut patch, rule, &cluster, options)?;
        let tiles = stationary.as_ref().unwrap_or(&cluster).iter().map(|&(tile, state)| (patch.address(tile), state));
        let alone = Pattern::new(world.clone(), rule.clone(), tiles)?.projected()?;
        let max_period = match (&stationary, SettlingMethod::of(alone.world(), rule)) {
            (Some(_), _) => MAX_PERIOD,
            (None, SettlingMethod::OpenPlane(_)) => MAX_SHIP_PERIOD,
            (None, SettlingMethod::InPlace) => continue,
        };
        if let Some(object) = only_object(&alone, max_period, options)? {
            let tiles = stationary.into_iter().flatten().map(|(tile, _)| patch.address(tile)).collect();
            return Ok(Some(NearbyObject { object, tiles }));
        }
    }
    Ok(None)
}

/// The live tiles that are linked to one by gaps of at most so many steps, unless they are too many.
fn cluster(patch: &mut Patch, state: &dyn Fn(Address) -> u8, first: Index, gap: usize) -> Option<Vec<(Index, u8)>> {
    let mut members = vec![(first, state(patch.address(first)))];
    let mut seen = FxHashSet::from_iter([first]);
    let mut next = 0;
    while let Some(&(member, _)) = members.get(next) {
        let (around, _) = patch.rings_round(member, gap);
        let new = around.into_iter().filter(|&tile| seen.insert(tile));
        members.extend(new.map(|tile| (tile, state(patch.address(tile)))).filter(|&(_, state)| state != 0));
        next += 1;
        if members.len() > MAX_TILES {
            return None;
        }
    }
    Some(members)
}

/// The object that holds the first of some tiles, if they stay in place and repeat from the start.
fn stationary_object(
    patch: &mut Patch,
    rule: &Rule,
    tiles: &[(Index, u8)],
    options: &RunOptions,
) -> Result<Option<Vec<(Index, u8)>>> {
    let limits = Limits::for_tiles(0).with(Some(MAX_PERIOD), Some(MAX_REACH))?;
    let outcome = InPlace::new(rule, options).settle(patch, tiles, Reach::default(), limits)?;
    let Outcome::Settled(Measures { lifetime: 0, .. }, Ash::Tiles { tiles: all, .. }) = outcome else {
        return Ok(None);
    };
    let (mut cycle, mut separator) = (Cycle::default(), Separator::default());
    cycle.trace(patch, rule, &all)?;
    let mut objects = separator.objects(patch, rule, &cycle);
    let own = objects.find(|members| members.iter().any(|&member| cycle.tile(member) == tiles[0].0));
    Ok(own.map(|members| members.iter().map(|&member| (cycle.tile(member), cycle.state(member, 0))).collect()))
}

/// What a pattern is, if it is one object from the start.
fn only_object(pattern: &Pattern, max_period: u64, options: &RunOptions) -> Result<Option<Object>> {
    let fate = pattern.settle(Limits::for_tiles(0).with(Some(max_period), None)?, options)?;
    if fate.measures.is_none_or(|measures| measures.lifetime > 0) {
        return Ok(None);
    }
    match &fate.inventory(options)?.finds[..] {
        [find] if find.count == 1 => Ok(Some(find.object.clone())),
        _ => Ok(None),
    }
}
