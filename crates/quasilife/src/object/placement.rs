//! Finding a site where an object fits.
//!
//! Its sketch is tried in every pose on every tile, outwards from a point. Where all its marks fall on tiles, those are run:
//! the dead tiles round them differ from site to site, and decide whether the object lives there. Every patch of a Penrose
//! tiling recurs within a few of its own diameters of any point, so the search is short: it ends when it has seen
//! every patch as wide as its trials have spread, since no other site could turn out differently.

use rustc_hash::{FxHashMap, FxHashSet};

use super::pose::{Pose, distance};
use super::specimen::Specimen;
use super::word::{Code, SKETCH_STEPS, Sketch};
use super::{Cycle, Object, Separator};
use crate::engine::{Reference, Stepper};
use crate::error::{invalid, quoted};
use crate::tiling::{Chunk, Index, Patch};
use crate::{Address, Error, Interrupt, Point, Result, Rule, Tiling, World};

/// The farthest that a site is looked for, in edges.
pub(super) const MAX_RADIUS: f64 = 2000.0;
/// Work is the tiles that are not dead, summed over generations. A search gives up after so much in all its trials: Goucher's
/// loop of 2,780 tiles, which is rare, takes 73 million.
const MAX_WORK: u64 = 200_000_000;
/// It also gives up after so much in one trial, as when the tiles explode.
const MAX_TRIAL_WORK: u64 = 10_000_000;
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

    /// The first object with a code, outwards from a point, that a sketch falls on and `accept` takes. `accept` is also
    /// given the tiles under the sketch.
    pub fn search<T>(
        &mut self,
        (code, sketch): (&Code, &Sketch),
        near: Point,
        trial: &mut Trial,
        mut accept: impl FnMut(Specimen, Vec<(Address, u8)>) -> Option<T>,
    ) -> Result<Search<T>> {
        let mut marks = sketch.0.clone();
        marks.sort_by_key(|(centre, _)| centre.map(|coordinate| i64::from(coordinate).abs()).iter().sum::<i64>());
        // Both are distances from the tile that the sketch is posed on: the most that the object can measure, if its code
        // is true, and the most that any trial has.
        let mut spread =
            marks.iter().map(|&([x, y], _)| f64::from(x).hypot(y.into()) / SKETCH_STEPS).fold(0.0, f64::max);
        let claimed = spread + code.tiles.saturating_sub(code.population) as f64;
        let radius = |spread: f64| (4.0 * (claimed + 8.0)).min(8.0 * (spread + 4.0)).min(MAX_RADIUS).ceil();
        let mut inner = 0.0;
        while inner < radius(spread) {
            let outer = inner + (inner + 2.0).min(Chunk::SIDE as f64);
            for anchor in self.ring(near, inner..outer) {
                trial.interrupt.check()?;
                let anchor = self.tiling.tile(anchor).expect("the tiling listed it");
                for pose in Pose::all_on(&anchor) {
                    let found = |&(at, state): &_| Some((self.tile_at(pose.point(at, SKETCH_STEPS))?, state));
                    let Some(tiles) = marks.iter().map(found).collect::<Option<Vec<_>>>() else { continue };
                    let before = trial.work;
                    if let Some(answer) = trial.specimen(&tiles, code)?.and_then(|specimen| accept(specimen, tiles)) {
                        return Ok(Search::Found(answer));
                    }
                    if trial.work > MAX_WORK.min(before + MAX_TRIAL_WORK) {
                        return Ok(Search::OutOfWork);
                    }
                    spread = spread.max(trial.spread_from(anchor.centre()));
                }
            }
            inner = outer;
        }
        Ok(Search::NowhereWithin(radius(spread)))
    }
}

/// How a search for a site ends.
pub(super) enum Search<T> {
    Found(T),
    /// So many edges.
    NowhereWithin(f64),
    OutOfWork,
}

impl<T> Search<T> {
    /// What was found, or else an error about the word that was searched for.
    pub fn for_word(self, word: &str) -> Result<T> {
        match self {
            Search::Found(answer) => Ok(answer),
            Search::NowhereWithin(radius) => {
                Err(invalid!("{} fits nowhere within {radius} edges; was it copied rightly?", quoted(word)))
            }
            Search::OutOfWork => Err(Error::Limit(format!(
                "the search for a site for {} passed its limit of work; was it copied rightly?",
                quoted(word)
            ))),
        }
    }
}

/// Runs tiles by themselves, to see whether they are an object.
pub(super) struct Trial<'a> {
    pub patch: Patch,
    cycle: Cycle,
    rule: &'a Rule,
    separator: Separator,
    interrupt: &'a Interrupt,
    /// The tiles that the last run reached, each with its state at the start.
    reached: Vec<(Index, u8)>,
    /// See [`MAX_WORK`].
    work: u64,
}

impl<'a> Trial<'a> {
    pub fn new(world: &World, rule: &'a Rule, interrupt: &'a Interrupt) -> Trial<'a> {
        let (cycle, separator) = Default::default();
        Trial { patch: Patch::new(world), cycle, rule, separator, interrupt, reached: Vec::new(), work: 0 }
    }

    /// Whether tiles come back within a period, with no more than so many ever alive.
    fn repeats(&mut self, tiles: &[(Address, u8)], period: u64, most_tiles: u64, most_work: u64) -> Result<bool> {
        if self.patch.len() > 1_000_000 {
            self.patch = Patch::new(self.patch.world());
        }
        let mut start: Vec<_> = tiles.iter().map(|&(address, state)| (self.patch.index(address), state)).collect();
        start.sort_unstable();
        let mut seen: FxHashSet<Index> = start.iter().map(|&(tile, _)| tile).collect();
        self.reached.clone_from(&start);
        let mut stepper = Reference::new(self.rule);
        stepper.load(&mut self.patch, &start);
        // Brent's method: tiles that come back to a later state will never come back to the first.
        let mut landmark = start.clone();
        for generation in 1..=period {
            self.interrupt.check()?;
            self.patch.check_size()?;
            stepper.step(&mut self.patch);
            let new = stepper.changes().iter().filter(|change| seen.insert(change.tile));
            self.reached.extend(new.map(|change| (change.tile, 0)));
            let now = stepper.tiles();
            if now == start {
                return Ok(true);
            }
            self.work += now.len() as u64;
            let is_past_a_limit = self.reached.len() as u64 > most_tiles || self.work > most_work;
            if is_past_a_limit || now == landmark || stepper.changes().is_empty() {
                break;
            }
            if generation.is_power_of_two() {
                landmark = now;
            }
        }
        Ok(false)
    }

    /// The farthest from a point that the last run reached.
    fn spread_from(&self, point: Point) -> f64 {
        let tiles =
            self.reached.iter().filter_map(|&(tile, _)| self.patch.world().tiling().tile(self.patch.address(tile)));
        tiles.map(|tile| distance(tile.centre(), point)).fold(0.0, f64::max)
    }

    /// Tiles described as one object, if they come back within a period.
    pub fn object(&mut self, tiles: &[(Address, u8)], period: u64) -> Result<Option<Object>> {
        if tiles.is_empty() || !self.repeats(tiles, period, u64::MAX, u64::MAX)? {
            return Ok(None);
        }
        self.cycle.trace(&self.patch, self.rule, &self.reached)?;
        let members: Vec<_> = (0..self.cycle.len() as u32).collect();
        Ok(Some(Object::new(&self.patch, self.rule, &self.cycle, &members)))
    }

    /// The object that tiles make, if they make just one and it has the period and size of a code.
    pub fn specimen(&mut self, tiles: &[(Address, u8)], code: &Code) -> Result<Option<Specimen<'_>>> {
        if !self.repeats(tiles, code.period, code.tiles, self.work + MAX_TRIAL_WORK)?
            || self.reached.len() as u64 != code.tiles
        {
            return Ok(None);
        }
        self.cycle.trace(&self.patch, self.rule, &self.reached)?;
        let first = self.separator.objects(&mut self.patch, self.rule, &self.cycle).next();
        let whole = first.filter(|members| members.len() == self.cycle.len());
        Ok(whole.map(|members| Specimen::new(&self.patch, &self.cycle, members)))
    }
}
