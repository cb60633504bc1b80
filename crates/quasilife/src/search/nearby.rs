//! Naming the object at a tile, whether or not the rest of its pattern has settled.
//!
//! The live tiles near that one are run by themselves. If they repeat from the start, they are divided into objects as
//! an ash is. If not, they are flown. If they are no glider either, fewer are taken, so that an object is still found beside
//! something that is changing.

use rustc_hash::FxHashSet;

use crate::object::{Cycle, Object, Separator};
use crate::settle::gliders::Flyer;
use crate::settle::{Ash, InPlace, Outcome, Reach, SettlingMethod};
use crate::tiling::{Index, Patch};
use crate::{Address, FlightLimits, Glider, Limits, Measures, Pattern, Result, Rule, RunOptions, World};

/// How many steps from neighbour to neighbour may lie between the live tiles that are taken.
const GAPS: [usize; 4] = [5, 3, 2, 1];
/// The same, for tiles that are taken whatever they do.
const LOOSE_GAP: usize = 2;
/// A live tile so many steps away is near enough, since a glider is hard to hit.
const NEAR_RINGS: usize = 2;
const MAX_GLIDER_TILES: usize = 256;
const MAX_TILES: usize = 3000;
const MAX_PERIOD: u64 = 10_000;
const MAX_REACH: u64 = 20_000;
const MAX_SHIP_PERIOD: u64 = 256;

/// What some tiles are.
pub enum Identity {
    /// One that stays in place, or a spaceship of the open square plane.
    Object(Object),
    /// Any other that moves.
    Glider(Glider),
}

/// An object or a glider, where it lies.
pub struct NearbyObject {
    /// What it is.
    pub identity: Identity,
    /// Its tiles as they are now, with nothing else.
    pub alone: Pattern,
    /// Those that are ever alive. One that moves has none.
    pub tiles: Vec<Address>,
}

/// The object or glider at or near a tile that is in play. `state` gives the state of any tile.
pub fn object_near(
    tile: Address,
    world: &World,
    rule: &Rule,
    state: &dyn Fn(Address) -> u8,
    options: &RunOptions,
) -> Result<Option<NearbyObject>> {
    let mut patch = Patch::new(world);
    let Some(first) = live_tile_near(&mut patch, state, tile) else { return Ok(None) };
    let mut clusters: Vec<_> = GAPS.into_iter().filter_map(|gap| cluster(&mut patch, state, first, gap)).collect();
    clusters.dedup_by_key(|cluster| cluster.len());
    for cluster in clusters {
        let stationary = stationary_object(&mut patch, rule, &cluster, options)?;
        let tiles = stationary.as_ref().unwrap_or(&cluster).iter().map(|&(tile, state)| (patch.address(tile), state));
        let alone = Pattern::new(world.clone(), rule.clone(), tiles)?;
        let flat = alone.projected()?;
        let identity = match (&stationary, SettlingMethod::of(flat.world(), rule)) {
            (Some(_), _) => only_object(&flat, MAX_PERIOD, options)?.map(Identity::Object),
            (None, SettlingMethod::OpenPlane(_)) => only_object(&flat, MAX_SHIP_PERIOD, options)?.map(Identity::Object),
            (None, SettlingMethod::InPlace) => only_glider(&flat, options)?.map(Identity::Glider),
        };
        if let Some(identity) = identity {
            let tiles = stationary.into_iter().flatten().map(|(tile, _)| patch.address(tile)).collect();
            return Ok(Some(NearbyObject { identity, alone, tiles }));
        }
    }
    Ok(None)
}

/// The live tiles that hang together with one at or near a tile, whatever they do. None if there are none, or too many.
pub fn group_near(tile: Address, world: &World, state: &dyn Fn(Address) -> u8) -> Option<Vec<(Address, u8)>> {
    let mut patch = Patch::new(world);
    let first = live_tile_near(&mut patch, state, tile)?;
    let group = cluster(&mut patch, state, first, LOOSE_GAP)?;
    Some(group.into_iter().map(|(tile, state)| (patch.address(tile), state)).collect())
}

fn live_tile_near(patch: &mut Patch, state: &dyn Fn(Address) -> u8, tile: Address) -> Option<Index> {
    let tile = patch.index(tile);
    let (around, _) = patch.rings_round(tile, NEAR_RINGS);
    around.into_iter().find(|&tile| state(patch.address(tile)) != 0)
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
    cycle.trace(patch, rule, &all, &options.interrupt)?;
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

/// What a pattern is, if it is one glider. It is flown with no boundary.
fn only_glider(pattern: &Pattern, options: &RunOptions) -> Result<Option<Glider>> {
    let (world, rule, tiles) = (pattern.world().unbounded(), pattern.rule(), Vec::from_iter(pattern.tiles()?));
    if !world.is_endless() || tiles.len() > MAX_GLIDER_TILES {
        return Ok(None);
    }
    let limits = FlightLimits::for_pattern(tiles.len() as u64);
    let flights = Flyer::new(&world, rule, limits, 0, options).gliders_in(&tiles, GAPS[0])?.unwrap_or_default();
    Ok(if flights.len() == 1 { Glider::all_of(&world, rule, &flights).pop() } else { None })
}
