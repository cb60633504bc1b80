//! The objects that one pattern has settled into.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use super::{Apgcodes, Cycle, EdgeDetector, LargeOscillator, Object, Separator, Specimen};
use crate::error::invalid;
use crate::placement::{Trial, TrialLimits};
use crate::settle::plane::{OpenPlane, PlaneAsh};
use crate::settle::{Ash, Outcome, SettlingMethod};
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
    /// The oscillators that are too large to have a class, a form or a word.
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
    /// The objects that are left. There are none unless the pattern has settled, at least apart from its gliders.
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
        let ash = self.rest.as_ref().or(self.measures.map(|_| &self.pattern));
        ash.map_or(Ok(Inventory::default()), |ash| Inventory::of_ash(ash, options))
    }
}

impl Inventory {
    /// The objects of a pattern that has settled. An embedded pattern has the square grid's.
    pub fn of_ash(ash: &Pattern, options: &RunOptions) -> Result<Inventory> {
        let (ash, no_ash) = (&ash.projected()?, || invalid!("the pattern has not settled"));
        let mut inventory = match SettlingMethod::of(ash.world(), ash.rule()) {
            _ if ash.population() == 0 => Inventory::default(),
            SettlingMethod::InPlace => {
                let (mut trial, limits) = (Trial::new(ash.world(), ash.rule(), options), Limits::WIDEST);
                let found =
                    trial.recurrence(&Vec::from_iter(ash.tiles()?), TrialLimits::period(limits.max_generations()))?;
                let (period, Trial { mut patch, mut reached, .. }) = (found.ok_or_else(no_ash)?.period, trial);
                let large = LargeOscillator::take_all(&mut patch, ash.rule(), &mut reached, period, options)?;
                Inventory { large, ..of_cycle(ash, patch, reached, options)? }
            }
            SettlingMethod::OpenPlane(rule) => {
                match OpenPlane::new(rule, options).settle_pattern(ash, &[], Limits::WIDEST)? {
                    (Outcome::Settled(_, Ash::Plane(cells)), _) => of_plane(ash, &cells, options)?,
                    _ => return Err(no_ash()),
                }
            }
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
