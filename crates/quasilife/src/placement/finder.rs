//! From a point of the plane to the tile there.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::tiling::Chunk;
use crate::{Address, Point, Tiling};

/// How far a tile's centre may be from where it is sought, in edges. A word's sketch gives centres to a fifth of an edge.
pub(crate) const TOLERANCE: f64 = 0.75 / 5.0;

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

    /// The tile whose centre is nearest a point, if that is near enough.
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

    /// The centres and addresses of the tiles whose distances from a point lie in a range, nearest first.
    pub fn ring(&mut self, middle: Point, distances: Range<f64>) -> Vec<(Point, Address)> {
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
}
