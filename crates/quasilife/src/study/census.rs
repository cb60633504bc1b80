//! Counting the objects in ash. Describing an object is slow, so each is remembered by a *key*: its tiles' shapes, places
//! and states, as seen from its first tile. A key is the whole object, not a hash of it.
//!
//! Over nine islands in ten are objects by themselves. Those of a cycle of four phases are known by a quicker key, and only
//! the rest are separated in full.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Tally;
use super::islands::{Islands, Key};
use super::soup::Ground;
use super::survey::{Shapes, Survey, coarse};
use super::tally::{Example, Sightings};
use crate::object::{Cycle, Separator, runs_alone};
use crate::tiling::{Index, Patch};
use crate::{Object, Result};

/// When the keys hold more numbers than this, all are forgotten.
const MAX_KEY_NUMBERS: usize = 8_000_000;

/// The objects met so far under one rule and on one kind of tiling, and their counts in the present batch.
#[derive(Default)]
pub(super) struct Census {
    /// None is an object at an edge.
    kinds: Vec<(Option<Arc<Object>>, Option<Sightings>)>,
    by_key: FxHashMap<Box<[u32]>, usize>,
    /// None is an island that does not run alone.
    by_island: FxHashMap<Key, Option<u32>>,
    key_numbers: usize,
    by_form: FxHashMap<Option<String>, usize>,
    by_apgcode: FxHashMap<String, usize>,
    shapes: Shapes,
    islands: Islands,
    cycle: Cycle,
    separator: Separator,
    sorted: Vec<([i64; 2], u32, u32)>,
    key: Vec<u32>,
}

impl Census {
    /// Counts the objects of a soup's final cycle.
    pub fn count_cycle(
        &mut self,
        ground: &Ground,
        survey: &mut Survey,
        patch: &mut Patch,
        cycle: &Cycle,
        soup: Example,
    ) {
        let mut separator = std::mem::take(&mut self.separator);
        let objects = separator.objects(patch, &ground.setting.rule, cycle);
        for members in objects {
            let kind = self.recognise(ground, survey, patch, cycle, members);
            self.count(kind, soup);
        }
        self.separator = separator;
    }

    /// The same for a cycle of four phases. Bit p of a tile's number is its state in phase p.
    pub fn count_phases(
        &mut self,
        ground: &Ground,
        survey: &mut Survey,
        patch: &mut Patch,
        tiles: &[(Index, u8)],
        soup: Example,
    ) {
        let (mut islands, mut cycle) = (std::mem::take(&mut self.islands), std::mem::take(&mut self.cycle));
        islands.load(patch, tiles);
        for &(first, _) in tiles {
            if !islands.is_waiting(first) {
                continue;
            }
            islands.walk(first, |tile| *survey.corona(ground, &mut self.shapes, patch, tile));
            let kind = islands.key().and_then(|key| self.by_island.get(key)).copied().unwrap_or_else(|| {
                cycle.set_phases(islands.last());
                let members = Vec::from_iter(0..cycle.len() as u32);
                let kind = runs_alone(patch, &ground.setting.rule, &cycle)
                    .then(|| self.recognise(ground, survey, patch, &cycle, &members) as u32);
                if let Some(key) = islands.key().filter(|_| self.key_numbers <= MAX_KEY_NUMBERS) {
                    self.key_numbers += key.len() + size_of::<Key>() / 4;
                    self.by_island.insert(key.into(), kind);
                }
                kind
            });
            islands.label(kind);
        }
        if islands.entangle(patch) {
            cycle.set_phases(islands.unlabelled());
            self.count_cycle(ground, survey, patch, &cycle, soup);
        }
        islands.labels().for_each(|kind| self.count(kind as usize, soup));
        (self.islands, self.cycle) = (islands, cycle);
    }

    /// Counts an object of the open square plane, which comes already named.
    pub fn count_code(&mut self, ground: &Ground, apgcode: &str, soup: Example) -> Result<()> {
        let kind = match self.by_apgcode.get(apgcode) {
            Some(&kind) => kind,
            None => {
                let kind = self.kind(Some(Object::from_apgcode(&ground.world, &ground.setting.rule, apgcode)?));
                self.by_apgcode.insert(apgcode.to_owned(), kind);
                kind
            }
        };
        self.count(kind, soup);
        Ok(())
    }

    #[inline]
    fn recognise(
        &mut self,
        ground: &Ground,
        survey: &mut Survey,
        patch: &Patch,
        cycle: &Cycle,
        members: &[u32],
    ) -> usize {
        self.sorted.clear();
        for &member in members {
            let tile = cycle.tile(member);
            let stamp = survey.stamp(ground, &mut self.shapes, patch, tile);
            if stamp.touches_boundary {
                return self.kind(None);
            }
            self.sorted.push((stamp.place, stamp.shape, member));
        }
        self.sorted.sort_unstable_by_key(|&([x, y], ..)| i128::from(x) << 64 | i128::from(y as u64 ^ 1 << 63));
        self.key.clear();
        let [left, top] = self.sorted[0].0;
        for &([x, y], shape, member) in &self.sorted {
            let timeline = cycle.timeline(member);
            self.key.extend([coarse(x - left) as u32, coarse(y - top) as u32, shape, timeline.len() as u32]);
            let packed = |states: &[u8]| states.iter().fold(0, |packed, &state| packed << 8 | u32::from(state));
            self.key.extend(timeline.chunks(4).map(packed));
        }
        if let Some(&kind) = self.by_key.get(&self.key[..]) {
            return kind;
        }
        let describe = |patch: &Patch, cycle: &Cycle, members: &[u32]| self.describe(ground, patch, cycle, members);
        let kind = survey.bounds.lay_flat(patch, cycle, members, describe).unwrap_or_else(|| self.kind(None));
        if self.key_numbers <= MAX_KEY_NUMBERS {
            self.key_numbers += self.key.len();
            self.by_key.insert(self.key[..].into(), kind);
        }
        kind
    }

    #[cold]
    fn describe(&mut self, ground: &Ground, patch: &Patch, cycle: &Cycle, members: &[u32]) -> usize {
        let known = |form: &str| self.by_form.get(&Some(form.to_owned())).copied();
        match Object::unless_known(patch, &ground.setting.rule, cycle, members, known) {
            Ok(object) => self.kind(Some(object)),
            Err(kind) => kind,
        }
    }

    /// The number by which an object is counted until the end of the batch. None is an object at an edge.
    fn kind(&mut self, object: Option<Object>) -> usize {
        *self.by_form.entry(object.as_ref().map(|object| object.form().into())).or_insert_with(|| {
            self.kinds.push((object.map(Arc::new), None));
            self.kinds.len() - 1
        })
    }

    #[inline]
    fn count(&mut self, kind: usize, example: Example) {
        let (one, sightings) = (Sightings { count: 1, example }, &mut self.kinds[kind].1);
        *sightings = Some(sightings.map_or(one, |earlier| earlier.plus(one)));
    }

    /// Ends a batch, moving its counts into a tally.
    pub fn report(&mut self, tally: &mut Tally) {
        for (object, sightings) in &mut self.kinds {
            sightings.take().into_iter().for_each(|sightings| tally.sight(object.as_ref(), sightings));
        }
        if self.key_numbers > MAX_KEY_NUMBERS {
            // Surveys hold the numbers of the shapes.
            *self = Census { shapes: std::mem::take(&mut self.shapes), ..Census::default() };
        }
    }
}
