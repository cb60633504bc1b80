//! Finding a site where an object fits.
//!
//! Its sketch is tried in every pose on every tile, outwards from a point. Where all its marks fall on tiles, those are run:
//! the dead tiles round them differ from site to site, and decide whether the object lives there. Every patch of a Penrose
//! tiling recurs within a few of its own diameters of any point, so the search is short.

use rustc_hash::{FxHashMap, FxHashSet};

use super::pose::{Pose, distance};
use super::specimen::Specimen;
use super::word::{Code, SKETCH_STEPS, Sketch};
use super::{Cycle, Object, Separator};
use crate::engine::{Reference, Stepper};
use crate::tiling::{Chunk, Index, Patch};
use crate::{Address, Interrupt, Point, Result, Rule, Tiling, World};

/// The farthest that a site is looked for, in edges.
pub(super) const MAX_RADIUS: f64 = 2000.0;
/// How far a tile's centre can be from its mark in a sketch.
const TOLERANCE: f64 = 0.75 / SKETCH_STEPS;

/// Finds tiles by their centres.
pub(super) struct Finder<'a> {
    tiling: &'a Tiling,
    /// Each chunk's tiles, from left to right.
    chunks: FxHashMap<Chunk, Vec<(Point, Address)>>,
}

impl<'a> Finder<'a> {
    /// About 60 MB.
    const MAX_CHUNKS: usize = 2048;

    pub fn new(tiling: &'a Tiling) -> Finder<'a> {
        Finder { tiling, chunks: FxHashMap::default() }
    }

    fn tiles(&mut self, chunk: Chunk) -> &[(Point, Address)] {
        if self.chunks.len() > Self::MAX_CHUNKS {
            self.chunks.clear();
        }
        self.chunks.entry(chunk).or_insert_with(|| {
            let mut tiles = Vec::new();
            self.tiling.tiles_in(chunk, |tile, centre| tiles.push((centre, tile.address())));
            tiles.sort_unstable_by_key(|&(centre, _)| centre.x);
            tiles
        })
    }

    pub fn tile_at(&mut self, mark: Point) -> Option<Address> {
        let [left, right] = [-TOLERANCE, TOLERANCE].map(|by| mark.moved([by, 0.0]).x);
        let rows = mark.moved([0.0, -TOLERANCE]).y..mark.moved([0.0, TOLERANCE]).y;
        Chunk::covering(mark, [TOLERANCE; 2]).find_map(|chunk| {
            let tiles = self.tiles(chunk);
            let column = tiles[tiles.partition_point(|(centre, _)| centre.x < left)..].iter();
            let mut column = column.take_while(|(centre, _)| centre.x < right);
            let is_marked = |centre: Point| rows.contains(&centre.y) && distance(centre, mark) < TOLERANCE;
            column.find(|&&(centre, _)| is_marked(centre)).map(|&(_, address)| address)
        })
    }

    /// The tiles whose distances from a point lie in a range, nearest first.
    fn ring(&mut self, middle: Point, distances: std::ops::Range<f64>) -> Vec<Address> {
        let reach = distances.start - Chunk::SIDE as f64..distances.end + Chunk::SIDE as f64;
        let mut ring = Vec::new();
        for chunk in Chunk::covering(middle, [distances.end; 2]) {
            if reach.contains(&distance(chunk.middle(), middle)) {
                let tiles = self.tiles(chunk).iter().map(|&(centre, address)| (distance(centre, middle), address));
                ring.extend(tiles.filter(|(distance, _)| distances.contains(distance)));
            }
        }
        ring.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        ring.into_iter().map(|(_, address)| address).collect()
    }

    /// The first answer that `accept` gives to the tiles that a sketch falls on, outwards from a point.
    pub fn search<T>(
        &mut self,
        sketch: &Sketch,
        near: Point,
        radius: f64,
        interrupt: &Interrupt,
        mut accept: impl FnMut(Vec<(Address, u8)>) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let mut marks = sketch.0.clone();
        marks.sort_by_key(|(centre, _)| centre.map(|coordinate| i64::from(coordinate).abs()).iter().sum::<i64>());
        let mut inner = 0.0;
        while inner < radius {
            let outer = inner + (inner + 2.0).min(Chunk::SIDE as f64);
            for anchor in self.ring(near, inner..outer) {
                interrupt.check()?;
                for pose in Pose::all_on(&self.tiling.tile(anchor).expect("the tiling listed it")) {
                    let found = |&(at, state): &_| Some((self.tile_at(pose.point(at, SKETCH_STEPS))?, state));
                    if let Some(tiles) = marks.iter().map(found).collect()
                        && let Some(answer) = accept(tiles)?
                    {
                        return Ok(Some(answer));
                    }
                }
            }
            inner = outer;
        }
        Ok(None)
    }
}

/// Runs tiles by themselves, to see whether they are an object.
pub(super) struct Trial<'a> {
    pub patch: Patch,
    cycle: Cycle,
    rule: &'a Rule,
    separator: Separator,
    interrupt: &'a Interrupt,
}

impl<'a> Trial<'a> {
    pub fn new(world: &World, rule: &'a Rule, interrupt: &'a Interrupt) -> Trial<'a> {
        Trial { patch: Patch::new(world), cycle: Cycle::default(), rule, separator: Separator::default(), interrupt }
    }

    /// Whether tiles come back within a period, with no more than so many ever alive. If so, `cycle` holds them.
    fn repeats(&mut self, tiles: &[(Address, u8)], period: u64, most_tiles: u64) -> Result<bool> {
        if self.patch.len() > 1_000_000 {
            self.patch = Patch::new(self.patch.world());
        }
        let mut start: Vec<_> = tiles.iter().map(|&(address, state)| (self.patch.index(address), state)).collect();
        start.sort_unstable();
        let mut reached: FxHashSet<Index> = start.iter().map(|&(tile, _)| tile).collect();
        let mut all = start.clone();
        let mut stepper = Reference::new(self.rule);
        stepper.load(&mut self.patch, &start);
        for _ in 0..period {
            self.interrupt.check()?;
            self.patch.check_size()?;
            stepper.step(&mut self.patch);
            all.extend(stepper.changes().iter().filter(|change| reached.insert(change.tile)).map(|new| (new.tile, 0)));
            if stepper.tiles() == start {
                return self.cycle.trace(&self.patch, self.rule, &all).map(|()| true);
            }
            if all.len() as u64 > most_tiles || stepper.changes().is_empty() {
                break;
            }
        }
        Ok(false)
    }

    /// Tiles described as one object, if they come back within a period.
    pub fn object(&mut self, tiles: &[(Address, u8)], period: u64) -> Result<Option<Object>> {
        let repeats = !tiles.is_empty() && self.repeats(tiles, period, u64::MAX)?;
        let members: Vec<_> = (0..self.cycle.len() as u32).collect();
        Ok(repeats.then(|| Object::new(&self.patch, self.rule, &self.cycle, &members)))
    }

    /// The object that tiles make, if they make just one and it has the period and size of a code.
    pub fn specimen(&mut self, tiles: &[(Address, u8)], code: &Code) -> Result<Option<Specimen<'_>>> {
        if !self.repeats(tiles, code.period, code.tiles)? || self.cycle.len() as u64 != code.tiles {
            return Ok(None);
        }
        let first = self.separator.objects(&mut self.patch, self.rule, &self.cycle).next();
        let whole = first.filter(|members| members.len() == self.cycle.len());
        Ok(whole.map(|members| Specimen::new(&self.patch, &self.cycle, members)))
    }
}

/// How far from any point an object is sure to fit, if it fits anywhere: several times the most that it can measure.
pub(super) fn search_radius(code: &Code, sketch: &Sketch) -> f64 {
    let reaches = sketch.0.iter().map(|&([x, y], _)| f64::from(x).hypot(y.into()) / SKETCH_STEPS);
    let diameter = reaches.fold(0.0, f64::max) + code.tiles.saturating_sub(code.population) as f64;
    (4.0 * (diameter + 8.0)).min(MAX_RADIUS).ceil()
}
