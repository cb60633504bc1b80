//! Finding a site where an object fits.
//!
//! Its sketch is tried in every pose on every tile, outwards from a point. Where all its marks fall on tiles, those are run:
//! the dead tiles round them differ from site to site, and decide whether the object lives there. Every patch of these
//! tilings recurs within some multiple of its own width of any point, so the search is short: it ends when it has seen
//! every patch as wide as its trials have spread, since no other site could turn out differently.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::pose::Pose;
use super::specimen::Specimen;
use super::trial::{MAX_TRIAL_WORK, Trial};
use super::word::{Code, SKETCH_STEPS, Sketch};
use crate::error::{invalid, quoted};
use crate::tiling::Chunk;
use crate::{Address, Error, Point, Result, Tile, Tiling};

/// A search gives up after so much [work](Trial::work) in all its trials: Goucher's
/// loop of 2,780 tiles, which is rare, takes 73 million.
const MAX_WORK: u64 = 200_000_000;

/// How far a tile's centre can be from its mark in a sketch.
pub(super) const TOLERANCE: f64 = 0.75 / SKETCH_STEPS;

/// Finds tiles by their centres.
pub(crate) struct TileFinder {
    tiling: Tiling,
    /// Each chunk's tiles, from left to right.
    chunks: FxHashMap<Chunk, Vec<(Point, Address)>>,
}

impl TileFinder {
    /// About 60 MB.
    const MAX_CHUNKS: usize = 2048;

    pub fn new(tiling: &Tiling) -> TileFinder {
        TileFinder { tiling: tiling.clone(), chunks: FxHashMap::default() }
    }

    fn tiles(&mut self, chunk: Chunk) -> &[(Point, Address)] {
        if self.chunks.len() > Self::MAX_CHUNKS {
            self.chunks.clear();
        }
        self.chunks.entry(chunk).or_insert_with(|| {
            let mut tiles = Vec::new();
            self.tiling.geometry().centres_in(chunk, &mut |tile, centre| tiles.push((centre, tile)));
            tiles.sort_unstable_by_key(|&(centre, _)| centre.x);
            tiles
        })
    }

    /// The tile whose centre is nearest a mark, if that is near enough.
    pub fn tile_at(&mut self, mark: Point) -> Option<Address> {
        let [left, right] = [-TOLERANCE, TOLERANCE].map(|by| mark.moved([by, 0.0]).x);
        let rows = mark.moved([0.0, -TOLERANCE]).y..mark.moved([0.0, TOLERANCE]).y;
        let (mut nearest, mut least) = (None, TOLERANCE);
        for chunk in Chunk::covering(mark, [TOLERANCE; 2]) {
            let tiles = self.tiles(chunk);
            let column = tiles[tiles.partition_point(|(centre, _)| centre.x < left)..].iter();
            for &(centre, address) in column.take_while(|(centre, _)| centre.x < right) {
                if rows.contains(&centre.y) && centre.distance_to(mark) < least {
                    (nearest, least) = (Some(address), centre.distance_to(mark));
                }
            }
        }
        nearest
    }

    /// The distances that a search outwards takes next.
    pub fn ring_after(last: Range<f64>) -> Range<f64> {
        last.end..last.end + (last.end + 2.0).min(Chunk::SIDE as f64)
    }

    /// The tiles whose distances from a point lie in a range, nearest first.
    pub fn ring(&mut self, middle: Point, distances: Range<f64>) -> Vec<Address> {
        self.ring_with_centres(middle, distances).into_iter().map(|(_, address)| address).collect()
    }

    /// The same, each after its centre.
    pub fn ring_with_centres(&mut self, middle: Point, distances: Range<f64>) -> Vec<(Point, Address)> {
        let reach = distances.start - Chunk::SIDE as f64..distances.end + Chunk::SIDE as f64;
        let mut ring = Vec::new();
        for chunk in Chunk::covering(middle, [distances.end; 2]) {
            if reach.contains(&chunk.middle().distance_to(middle)) {
                let tiles = self.tiles(chunk).iter().map(|&tile| (tile.0.distance_to(middle), tile));
                ring.extend(tiles.filter(|(distance, _)| distances.contains(distance)));
            }
        }
        ring.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.1.cmp(&b.1.1)));
        ring.into_iter().map(|(_, tile)| tile).collect()
    }

    /// The tiles under some marks of a sketch, for each pose on a tile in which every mark falls on one.
    pub(super) fn tiles_under(&mut self, marks: &[([i32; 2], u8)], anchor: &Tile) -> Vec<Vec<(Address, u8)>> {
        let corner = anchor.corners()[0];
        let in_pose = |pose: Pose| {
            let mark = |at| corner.moved(pose.point(at, SKETCH_STEPS));
            marks.iter().map(|&(at, state)| Some((self.tile_at(mark(at))?, state))).collect()
        };
        Pose::all_on(anchor, corner).filter_map(in_pose).collect()
    }

    /// The first object with a code, outwards from a point, that a sketch falls on and `accept` takes. `accept` is also
    /// given the tiles under the sketch.
    pub(super) fn search<T>(
        &mut self,
        (code, sketch): (&Code, &Sketch),
        near: Point,
        trial: &mut Trial,
        mut accept: impl FnMut(Specimen, Vec<(Address, u8)>) -> Result<Option<T>>,
    ) -> Result<Placement<T>> {
        // Both are distances from the tile that the sketch is posed on: the most that the object can measure, if its code
        // is true, and the most that any trial has.
        let mut spread = sketch.spread();
        let (tiling, tile_width) = (self.tiling.clone(), self.tiling.tile_width());
        let claimed = spread + code.tiles.saturating_sub(code.population) as f64 * tile_width;
        let width = |spread: f64| (claimed + 8.0 * tile_width).min(2.0 * (spread + 4.0 * tile_width));
        let radius = |spread: f64| tiling.recurs_within(width(spread)).ceil();
        let (marks, mut distances) = (sketch.marks_outwards(), 0.0..0.0);
        while distances.end < radius(spread) {
            distances = TileFinder::ring_after(distances);
            for anchor in self.ring(near, distances.clone()) {
                trial.interrupt.check()?;
                let anchor = self.tiling.tile(anchor).expect("the tiling listed it");
                for tiles in self.tiles_under(&marks, &anchor) {
                    let before = trial.work;
                    if let Some(specimen) = trial.specimen(&tiles, code)?
                        && let Some(answer) = accept(specimen, tiles)?
                    {
                        return Ok(Placement::Found(answer));
                    }
                    if trial.work > MAX_WORK.min(before + MAX_TRIAL_WORK) {
                        return Ok(Placement::OutOfWork);
                    }
                    spread = spread.max(trial.spread_from(anchor.centre()));
                }
            }
        }
        Ok(Placement::NowhereWithin(radius(spread)))
    }
}

/// How a search for a site ends.
pub(super) enum Placement<T> {
    Found(T),
    /// So many edges.
    NowhereWithin(f64),
    OutOfWork,
}

impl<T> Placement<T> {
    /// What was found, or else an error about the word that was searched for.
    pub fn for_word(self, word: &str) -> Result<T> {
        match self {
            Placement::Found(answer) => Ok(answer),
            Placement::NowhereWithin(radius) => {
                Err(invalid!("{} fits nowhere within {radius} edges; was it copied rightly?", quoted(word)))
            }
            Placement::OutOfWork => Err(Error::Limit(format!(
                "the search for a site for {} passed its limit of work; was it copied rightly?",
                quoted(word)
            ))),
        }
    }
}
