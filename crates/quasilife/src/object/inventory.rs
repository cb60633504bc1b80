//! The objects that one pattern has settled into.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use super::square::{Workshop, open_plane_rule};
use super::{Bounds, Cycle, Ending, Fate, Limits, Object, Reach, Separator, find_cycle};
use crate::tiling::Patch;
use crate::{Error, Pattern, Point, Result, RunOptions};

/// What an ash is made of.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Inventory {
    /// One for each form, the commonest first.
    pub finds: Vec<Find>,
    /// How many more objects touch a boundary or wrap a torus.
    pub at_edge: u64,
}

/// One form in an ash.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Find {
    /// What it is.
    pub object: Object,
    /// How often it occurs.
    pub count: u64,
    /// One occurrence by itself: where it lies in the ash, or on the open square plane, at the origin.
    pub pattern: Pattern,
}

impl Fate {
    /// The objects in the ash. There are none if the pattern is unsettled.
    /// Those of an embedded pattern are the square grid's.
    ///
    /// ```
    /// use quasilife::{Limits, Pattern, RunOptions};
    /// let (r_pentomino, options) = (Pattern::read("x = 3, y = 3\nb2o$2o$bo!".as_bytes())?, RunOptions::default());
    /// let fate = r_pentomino.settle(Limits::for_start(r_pentomino.world(), r_pentomino.rule(), 5), &options)?;
    /// let finds = fate.inventory(&options)?.finds;
    /// assert_eq!((finds[1].object.code(), finds[1].count), ("xq4_153", 6));
    /// # Ok::<(), quasilife::Error>(())
    /// ```
    pub fn inventory(&self, options: &RunOptions) -> Result<Inventory> {
        let ash = &self.pattern.projected()?;
        let mut inventory = match (self.measures, open_plane_rule(ash.world(), ash.rule())) {
            (None, _) => Inventory::default(),
            (_, Some(rule)) => with_spaceships(ash, &mut Workshop::new(rule, options), options)?,
            (_, None) => in_place(ash, options)?,
        };
        inventory.finds.sort_by_cached_key(|Find { object, count, .. }| {
            (Reverse(*count), object.period, object.code.clone(), object.class.clone(), object.form.clone())
        });
        Ok(inventory)
    }
}

fn restless() -> Error {
    Error::Invalid("the pattern of this fate is not an ash".into())
}

fn with_spaceships(ash: &Pattern, workshop: &mut Workshop, options: &RunOptions) -> Result<Inventory> {
    let mut plane = workshop.site(&[])?;
    plane.flip(ash.tiles()?.map(|(cell, _)| (cell.x, cell.y)))?;
    let (_, ending) = workshop.settle(plane, Limits::WIDEST)?.settled.ok_or_else(restless)?;
    let mut counts = BTreeMap::new();
    workshop.census(&ending, |object| *counts.entry(object.code.clone()).or_default() += 1)?;
    let find = |(code, count): (String, u64)| {
        let object = Object::from_apgcode(ash.world(), ash.rule(), &code)?;
        let word = object.word().unwrap_or_default();
        Ok(Find { pattern: Pattern::from_word(word, None, Point::default(), &options.interrupt)?, object, count })
    };
    Ok(Inventory { finds: counts.into_iter().map(find).collect::<Result<_>>()?, at_edge: 0 })
}

fn in_place(ash: &Pattern, options: &RunOptions) -> Result<Inventory> {
    let (world, rule, interrupt) = (ash.world(), ash.rule(), &options.interrupt);
    let mut patch = Patch::new(world);
    let (mut stepper, tiles) = (options.engine.stepper(rule), ash.indexed(&mut patch)?);
    stepper.load(&mut patch, &tiles);
    let ending = find_cycle(&mut *stepper, &mut patch, 0, Reach::default(), Limits::WIDEST, interrupt)?;
    let Ending::Settled(_, mut tiles) = ending else { return Err(restless()) };
    tiles.sort_unstable_by_key(|&(tile, _)| patch.address(tile));
    let (mut cycle, mut separator, mut bounds) = (Cycle::default(), Separator::default(), Bounds::new(world));
    cycle.trace(&patch, rule, &tiles)?;

    let (mut finds, mut at_edge) = (BTreeMap::new(), 0);
    for members in separator.objects(&mut patch, rule, &cycle) {
        interrupt.check()?;
        let is_clear = !members.iter().any(|&member| bounds.touches(&patch, cycle.tile(member)));
        let object = match world.tiling().geometry().mesh() {
            _ if !is_clear => None,
            Some(_) => Some(Object::on_mesh(&patch, rule, &cycle, members, interrupt)?),
            None => bounds
                .lay_flat(&patch, &cycle, members, |patch, cycle, members| Object::new(patch, rule, cycle, members)),
        };
        let Some(object) = object else {
            at_edge += 1;
            continue;
        };
        match finds.entry(object.form.clone()) {
            Entry::Vacant(place) => {
                let tiles = members.iter().map(|&member| (patch.address(cycle.tile(member)), cycle.state(member, 0)));
                place.insert(Find { object, count: 1, pattern: Pattern::new(world.clone(), rule.clone(), tiles)? });
            }
            Entry::Occupied(mut find) => find.get_mut().count += 1,
        }
    }
    Ok(Inventory { finds: finds.into_values().collect(), at_edge })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_embedded_blinker_is_the_square_grids_blinker() {
        let (blinker, options) = ("3o!".parse::<Pattern>().unwrap(), RunOptions::default());
        let embedded = blinker.embedded("rhomb".parse().unwrap(), None).unwrap();
        let finds = embedded.settle(Limits::for_tiles(3), &options).unwrap().inventory(&options).unwrap().finds;
        assert_eq!(finds.iter().map(|find| find.object.word()).collect::<Vec<_>>(), [Some("xp2_7")]);
    }
}
