//! What is in view, and which part of that the page does not have yet.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::dots::{Dots, dots};
use super::ground::{Ground, Sheet};
use super::order::Spot;
use super::payload::{Blob, Payload};
use super::run::Run;
use crate::pattern::tree::Rectangle;
use crate::tiling::Chunk;
use crate::{Address, Point, World};

/// With more tiles than this in view, or with fewer pixels to a tile, only dots are shown.
const MAX_TILES: f64 = 300_000.0;
const MIN_TILE_PIXELS: f64 = 5.0;
/// Tiles are sent for so many pixels round the view, so that panning finds them there.
const MARGIN: f64 = 130.0;
/// The most new sheets in one frame.
const BATCH: usize = 48;

/// The rectangle that the page shows.
#[derive(Clone, Copy)]
pub(super) struct Viewport {
    pub centre: Point,
    /// In pixels.
    pub size: [f64; 2],
    /// Pixels to an edge.
    pub scale: f64,
}

impl Viewport {
    pub fn new(centre: Point, size: [f64; 2], scale: f64) -> Viewport {
        Viewport { centre, size: size.map(|side| side.clamp(1.0, 16_384.0)), scale: scale.clamp(1e-12, 1000.0) }
    }

    /// This viewport, moved and scaled to hold a rectangle.
    pub fn fitted(self, middle: Point, size: [f64; 2]) -> Viewport {
        let [across, down] = [0, 1].map(|axis| [0.8, 0.72][axis] * self.size[axis] / (size[axis] + 4.0));
        Viewport::new(middle, self.size, across.min(down).min(48.0))
    }

    /// Whether a point is in view, and not near the border.
    pub fn holds(self, point: Point) -> bool {
        let offset = point.relative_to(self.centre);
        (0..2).all(|axis| offset[axis].abs() * self.scale <= 0.42 * self.size[axis])
    }

    fn shows_tiles(self, world: &World) -> bool {
        let tile_pixels = self.scale * self.scale / world.tiling().geometry().tiles_per_area();
        tile_pixels >= MIN_TILE_PIXELS.max(self.size[0] * self.size[1] / MAX_TILES) && self.scale >= 0.5
    }
}

/// A sheet's shapes, as the page reads them.
#[derive(Serialize)]
struct Shapes {
    marks: Blob,
    ends: Blob,
    corners: Blob,
}

#[derive(Serialize)]
struct SheetNews {
    corner: [i64; 2],
    /// Only the first time.
    shapes: Option<Shapes>,
    states: Blob,
}

/// What has changed in view.
#[derive(Default, Serialize)]
pub(super) struct Scenery {
    /// Whether the page must first forget all its sheets.
    afresh: bool,
    dropped: Vec<[i64; 2]>,
    sheets: Vec<SheetNews>,
    /// Whether more sheets are on their way.
    pub partial: bool,
    /// In place of tiles.
    dots: Option<Dots>,
}

pub(super) struct Sight {
    pub viewport: Viewport,
    pub ground: Ground,
    /// The sheets that the page has, with the states that it was last sent.
    sent: FxHashMap<Chunk, Vec<u8>>,
    is_fresh: bool,
}

impl Sight {
    pub fn new(world: &World, viewport: Viewport) -> Sight {
        Sight { viewport, ground: Ground::new(world), sent: FxHashMap::default(), is_fresh: true }
    }

    pub fn shows_tiles(&self) -> bool {
        self.viewport.shows_tiles(&self.ground.world)
    }

    /// The chunks in and near the view, from the middle outwards.
    fn chunks(&self) -> Vec<Chunk> {
        let Viewport { centre, size, scale } = self.viewport;
        let radius = self.ground.world.tiling().geometry().tile_radius();
        let mut chunks: Vec<_> =
            Chunk::covering(centre, size.map(|side| (side / 2.0 + MARGIN) / scale + radius)).collect();
        chunks.sort_by_cached_key(|chunk| {
            chunk.middle().relative_to(centre).iter().map(|at| at * at).sum::<f64>() as u64
        });
        chunks
    }

    pub fn scenery(&mut self, run: &mut Run, payload: &mut Payload) -> Scenery {
        let mut scenery = Scenery { afresh: std::mem::take(&mut self.is_fresh), ..Scenery::default() };
        let chunks = if self.shows_tiles() { self.chunks() } else { Vec::new() };
        let wanted: FxHashSet<_> = chunks.iter().copied().collect();
        scenery.dropped =
            self.sent.extract_if(|chunk, _| !wanted.contains(chunk)).map(|(old, _)| old.corner()).collect();
        self.ground.retain(|chunk| wanted.contains(&chunk));
        scenery.dots = chunks.is_empty().then(|| dots(run, self.viewport, payload));

        let mut new_sheets = 0;
        for chunk in chunks {
            let is_new = !self.sent.contains_key(&chunk);
            if is_new && new_sheets == BATCH {
                scenery.partial = true;
                continue;
            }
            new_sheets += usize::from(is_new);
            let sheet = self.ground.sheet(chunk);
            let states = states(run, chunk, sheet);
            if self.sent.get(&chunk) != Some(&states) {
                let shapes = is_new.then(|| Shapes {
                    marks: payload.bytes(&sheet.marks),
                    ends: payload.words(sheet.ends.iter().copied()),
                    corners: payload.points(sheet.corners.iter().copied()),
                });
                scenery.sheets.push(SheetNews { corner: chunk.corner(), shapes, states: payload.bytes(&states) });
                self.sent.insert(chunk, states);
            }
        }
        scenery
    }
}

fn states(run: &Run, chunk: Chunk, sheet: &Sheet) -> Vec<u8> {
    let Some(tree) = run.tree() else { return sheet.players.iter().map(|&tile| run.state(tile)).collect() };
    // The square grid lists a chunk's cells in order of address.
    let ([left, top], mut states) = (chunk.corner(), vec![0; sheet.addresses.len()]);
    for (x, y) in tree.cells_in(Rectangle { left, top, right: left + Chunk::SIDE - 1, bottom: top + Chunk::SIDE - 1 }) {
        if let Ok(at) = sheet.addresses.binary_search(&Address::cell(x, y)) {
            states[at] = 1;
        }
    }
    states
}

/// Polygons or a line, in edges from a point.
#[derive(Serialize)]
pub(super) struct Figure {
    origin: Spot,
    ends: Blob,
    corners: Blob,
}

impl Figure {
    pub fn of_tiles(world: &World, addresses: &[Address], payload: &mut Payload) -> Figure {
        let (mut corners, mut ends) = (Vec::new(), Vec::new());
        for tile in addresses.iter().filter_map(|&address| world.tiling().tile(address)) {
            corners.extend(tile.corners());
            ends.push(corners.len() as u32);
        }
        Figure::new(&corners, ends, payload)
    }

    pub fn of_line(points: &[Point], payload: &mut Payload) -> Figure {
        Figure::new(points, vec![points.len() as u32], payload)
    }

    fn new(points: &[Point], ends: Vec<u32>, payload: &mut Payload) -> Figure {
        let origin = points.last().copied().unwrap_or_default();
        let corners = payload.points(points.iter().map(|point| point.relative_to(origin)));
        Figure { origin: Spot::of(origin), ends: payload.words(ends), corners }
    }
}
