//! The objects that one pattern has settled into.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use super::{Apgcodes, Cycle, EdgeDetector, LargeOscillator, Object, Separator, Specimen};
use crate::error::invalid;
use crate::settle::plane::PlaneAsh;
use crate::settle::{Ash, Outcome};
use crate::tiling::{Index, Patch};
use crate::{Fate, Limits, Pattern, Point, Result, RunOptions};

/// What an ash is made of.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Inventory {
    /// One for each form, the commonest first.
    pub finds: Vec<Find>,
    /// How many more objects touch a boundary or wrap a torus.
    pub at_edge: u64,
    /// Those that are too large to have a class, a form or a word.
    pub large: Vec<LargeOscillator>,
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
        let pattern = &self.pattern.projected()?;
        if self.measures.is_none() {
            return Ok(Inventory::default());
        }
        let mut patch = Patch::new(pattern.world());
        let (Outcome::Settled(measures, ash), _) = pattern.run_to_end(&mut patch, &[], Limits::WIDEST, options)? else {
            return Err(invalid!("the pattern of this fate is not an ash"));
        };
        Inventory::of_ash(pattern, patch, ash, measures.period, options)
    }
}

impl Inventory {
    /// That of an ash on a patch, in the world and under the rule of a pattern.
    fn of_ash(pattern: &Pattern, mut patch: Patch, ash: Ash, period: u64, options: &RunOptions) -> Result<Inventory> {
        let mut inventory = match ash {
            Ash::Tiles { mut tiles, .. } => {
                let large = LargeOscillator::take_all(&mut patch, pattern.rule(), &mut tiles, period, options)?;
                Inventory { large, ..of_cycle(pattern, patch, tiles, options)? }
            }
            Ash::FourPhases { cycles, places } => {
                let tiles = cycles[places].iter().map(|&(tile, phases)| (tile, phases.state(0))).collect();
                of_cycle(pattern, patch, tiles, options)?
            }
            Ash::Plane(ash) => of_plane(pattern, &ash, options)?,
        };
        inventory.finds.sort_by_cached_key(|Find { object, count, .. }| {
            (Reverse(*count), object.period, object.code.clone(), object.class.clone(), object.form.clone())
        });
        Ok(inventory)
    }
}

fn of_plane(pattern: &Pattern, ash: &PlaneAsh, options: &RunOptions) -> Result<Inventory> {
    let mut counts = BTreeMap::new();
    Apgcodes::default().visit(ash, options, |code| {
        *counts.entry(code.to_owned()).or_default() += 1;
        Ok(())
    })?;
    let find = |(code, count): (String, u64)| {
        let object = Object::from_apgcode(pattern.world(), pattern.rule(), &code, &options.interrupt)?;
        let word = object.word().unwrap_or_default();
        Ok(Find { pattern: Pattern::from_word(word, None, Point::default(), &options.interrupt)?, object, count })
    };
    Ok(Inventory { finds: counts.into_iter().map(find).collect::<Result<_>>()?, ..Inventory::default() })
}

/// `tiles` are all those of the final cycle.
fn of_cycle(
    pattern: &Pattern,
    mut patch: Patch,
    mut tiles: Vec<(Index, u8)>,
    options: &RunOptions,
) -> Result<Inventory> {
    let (world, rule, interrupt) = (pattern.world(), pattern.rule(), &options.interrupt);
    tiles.sort_unstable_by_key(|&(tile, _)| patch.address(tile));
    let (mut cycle, mut separator, mut edges) =
        (Cycle::default(), Separator::default(), EdgeDetector::new(world, rule));
    cycle.trace(&patch, rule, &tiles, interrupt)?;

    let (mut finds, mut at_edge) = (BTreeMap::new(), 0);
    for members in separator.objects(&mut patch, rule, &cycle) {
        interrupt.check()?;
        let is_clear = !members.iter().any(|&member| edges.touches(&patch, cycle.tile(member)));
        let object = match world.tiling().geometry().mesh() {
            _ if !is_clear => None,
            Some(_) => Some(Object::on_mesh(world, rule, &Specimen::new(&patch, &cycle, members, interrupt)?)?),
            None => edges
                .lay_flat(&patch, &cycle, members, |patch, cycle, members| {
                    Object::new(patch, rule, cycle, members, interrupt)
                })
                .transpose()?,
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
    Ok(Inventory { finds: finds.into_values().collect(), at_edge, large: Vec::new() })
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
