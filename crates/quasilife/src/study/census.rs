//! Counting the objects in ash. Describing an object is slow, so each is remembered by a *key*: its tiles' shapes, places
//! and states, as seen from its first tile. A key is the whole object, not a hash of it.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Tally;
use super::soup::Ground;
use super::tally::{Example, Sightings};
use crate::object::{Cycle, Separator};
use crate::tiling::{Index, Patch};
use crate::{Address, Boundary, Object, Point, Result};

/// When the keys hold more numbers than this, all are forgotten.
const MAX_KEY_NUMBERS: usize = 8_000_000;

/// The objects met so far under one rule and on one kind of tiling, and their counts in the present batch.
#[derive(Default)]
pub(super) struct Census {
    /// None is an object at an edge.
    kinds: Vec<(Option<Arc<Object>>, Option<Sightings>)>,
    by_key: FxHashMap<Box<[u32]>, usize>,
    key_numbers: usize,
    by_form: FxHashMap<Option<String>, usize>,
    by_apgcode: FxHashMap<String, usize>,
    shapes: FxHashMap<Vec<[i64; 2]>, u32>,
    separator: Separator,
    sorted: Vec<([i64; 2], u32, u32)>,
    key: Vec<u32>,
}

/// What the census knows of the tiles of one patch.
pub(super) struct Survey {
    stamps: Vec<Option<Stamp>>,
    /// The same tiling with no boundary.
    open: Patch,
}

#[derive(Clone, Copy)]
struct Stamp {
    /// Its centre, from the site, in units of 2^-30.
    place: [i64; 2],
    /// The same for tiles that are translations of each other.
    shape: u32,
    touches_boundary: bool,
}

fn fine(offset: Point) -> [i64; 2] {
    [offset.x, offset.y].map(|coordinate| (coordinate >> 40) as i64)
}

/// In 1024ths of an edge. Distinct corners, and distinct centres, are much further apart than that.
fn coarse(fine: i64) -> i64 {
    (fine + (1 << 19)) >> 20
}

impl Survey {
    pub fn new(ground: &Ground) -> Survey {
        Survey { stamps: Vec::new(), open: Patch::new(&ground.setting.open_world()) }
    }

    #[cold]
    fn stamp(
        &mut self,
        ground: &Ground,
        shapes: &mut FxHashMap<Vec<[i64; 2]>, u32>,
        patch: &Patch,
        tile: Index,
    ) -> Stamp {
        let address = patch.address(tile);
        let geometry = ground.world.tiling().tile(address).expect("a patch holds real tiles");
        let centre = geometry.centre();
        let mut corners: Vec<_> = geometry.corners().iter().map(|&corner| fine(corner - centre).map(coarse)).collect();
        corners.sort_unstable();
        let next = shapes.len() as u32;
        let touches_boundary = ground.world.boundary() != Boundary::Open && {
            let unbounded = self.open.index(address);
            self.open.complete(unbounded);
            self.open.neighbours(unbounded).len() > patch.neighbours(tile).len()
        };
        let place = fine(centre - ground.site.point());
        *self.stamps[tile].insert(Stamp { place, shape: *shapes.entry(corners).or_insert(next), touches_boundary })
    }

    /// The object that some members make, unless it wraps a torus.
    #[cold]
    fn describe(&mut self, ground: &Ground, patch: &Patch, cycle: &Cycle, members: &[u32]) -> Option<Object> {
        let Boundary::Torus { width, height } = ground.world.boundary() else {
            return Some(Object::new(patch, &ground.setting.rule, cycle, members));
        };
        let cells = || members.iter().map(|&member| patch.address(cycle.tile(member)));
        let [width, height] = [width as i64, height as i64];
        let (left, top) = (cut(cells().map(|cell| cell.x), width)?, cut(cells().map(|cell| cell.y), height)?);
        let mut unrolled = Cycle::default();
        for (cell, &member) in cells().zip(members) {
            let tile =
                self.open.index(Address::cell((cell.x - left).rem_euclid(width), (cell.y - top).rem_euclid(height)));
            self.open.complete(tile);
            unrolled.push(tile, cycle.timeline(member));
        }
        Some(Object::new(&self.open, &ground.setting.rule, &unrolled, &Vec::from_iter(0..members.len() as u32)))
    }
}

/// Where an object on a torus begins, along one axis: after two empty lines or more, across which nothing acts.
fn cut(places: impl Iterator<Item = i64>, side: i64) -> Option<i64> {
    let mut places: Vec<_> = places.collect();
    places.sort_unstable();
    places.push(places[0] + side);
    places.windows(2).find(|pair| pair[1] - pair[0] > 2).map(|pair| pair[1])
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
        survey.stamps.resize(patch.len(), None);
        for members in objects {
            let kind = self.recognise(ground, survey, patch, cycle, members);
            self.count(kind, soup);
        }
        self.separator = separator;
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
            let stamp = survey.stamps[tile].unwrap_or_else(|| survey.stamp(ground, &mut self.shapes, patch, tile));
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
        let kind = self.kind(survey.describe(ground, patch, cycle, members));
        if self.key_numbers <= MAX_KEY_NUMBERS {
            self.key_numbers += self.key.len();
            self.by_key.insert(self.key[..].into(), kind);
        }
        kind
    }

    /// The number by which an object is counted until the end of the batch. None is an object at an edge.
    pub fn kind(&mut self, object: Option<Object>) -> usize {
        *self.by_form.entry(object.as_ref().map(|object| object.form().into())).or_insert_with(|| {
            self.kinds.push((object.map(Arc::new), None));
            self.kinds.len() - 1
        })
    }

    #[inline]
    pub fn count(&mut self, kind: usize, example: Example) {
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
