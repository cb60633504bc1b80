//! What is in view, and which part of that the page does not have yet.

use quasilife::{Address, Chunk, Point, Simulation, World};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use crate::dots::{Dots, dots};
use crate::order::Spot;
use crate::payload::{Payload, Slice};
use crate::sheet::SheetCache;
use crate::viewport::Viewport;

/// Tiles are sent for so many pixels round the view, so that panning finds them there.
const MARGIN: f64 = 130.0;
/// The most new sheets in one frame.
const BATCH: usize = 48;

/// A sheet's shapes, as the page reads them.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct SheetShapes {
    marks: Slice,
    ends: Slice,
    corners: Slice,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct SheetNews {
    corner: [i64; 2],
    /// Only the first time.
    shapes: Option<SheetShapes>,
    states: Slice,
}

/// What has changed in view.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct ViewChanges {
    /// Whether the page must first forget all its sheets.
    afresh: bool,
    dropped: Vec<[i64; 2]>,
    sheets: Vec<SheetNews>,
    /// Whether more sheets are on their way.
    pub partial: bool,
    /// In place of tiles.
    dots: Option<Dots>,
}

pub(super) struct VisibleSheets {
    pub viewport: Viewport,
    pub sheets: SheetCache,
    /// The sheets that the page has, with the states that it was last sent.
    sent: FxHashMap<Chunk, Vec<u8>>,
    is_fresh: bool,
}

impl VisibleSheets {
    pub fn new(world: &World, viewport: Viewport) -> VisibleSheets {
        VisibleSheets { viewport, sheets: SheetCache::new(world), sent: FxHashMap::default(), is_fresh: true }
    }

    pub fn shows_tiles(&self) -> bool {
        self.viewport.shows_tiles(&self.sheets.world)
    }

    /// The chunks in and near the view, from the middle outwards.
    fn chunks(&self) -> Vec<Chunk> {
        let Viewport { centre, size, scale } = self.viewport;
        let radius = self.sheets.world.tiling().tile_radius();
        let mut chunks: Vec<_> =
            Chunk::covering(centre, size.map(|side| (side / 2.0 + MARGIN) / scale + radius)).collect();
        chunks.sort_by_cached_key(|chunk| chunk.middle().distance_to(centre).to_bits());
        chunks
    }

    pub fn changes(&mut self, run: &mut Simulation, payload: &mut Payload) -> ViewChanges {
        let mut changes = ViewChanges { afresh: std::mem::take(&mut self.is_fresh), ..ViewChanges::default() };
        let chunks = if self.shows_tiles() { self.chunks() } else { Vec::new() };
        let wanted: FxHashSet<_> = chunks.iter().copied().collect();
        changes.dropped =
            self.sent.extract_if(|chunk, _| !wanted.contains(chunk)).map(|(old, _)| old.corner()).collect();
        self.sheets.retain(|chunk| wanted.contains(&chunk));
        changes.dots = chunks.is_empty().then(|| dots(run, self.viewport, payload));

        let mut new_sheets = 0;
        for chunk in chunks {
            let is_new = !self.sent.contains_key(&chunk);
            if is_new && new_sheets == BATCH {
                changes.partial = true;
                continue;
            }
            new_sheets += usize::from(is_new);
            let sheet = self.sheets.sheet(chunk);
            let states = run.states_in(chunk, &sheet.tiles_in_play);
            if self.sent.get(&chunk) != Some(&states) {
                let shapes = is_new.then(|| SheetShapes {
                    marks: payload.bytes(&sheet.marks),
                    ends: payload.words(sheet.ends.iter().copied()),
                    corners: payload.points(sheet.corners.iter().copied()),
                });
                changes.sheets.push(SheetNews { corner: chunk.corner(), shapes, states: payload.bytes(&states) });
                self.sent.insert(chunk, states);
            }
        }
        changes
    }
}

/// Polygons or lines, in edges from a point.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Figure {
    origin: Spot,
    ends: Slice,
    corners: Slice,
}

impl Figure {
    pub fn of_tiles(world: &World, addresses: &[Address], payload: &mut Payload) -> Figure {
        let tiles = addresses.iter().filter_map(|&address| world.tiling().tile(address));
        Figure::of_lines(&Vec::from_iter(tiles.map(|tile| tile.corners().to_vec())), payload)
    }

    pub fn of_lines(lines: &[Vec<Point>], payload: &mut Payload) -> Figure {
        let origin = lines.iter().flatten().last().copied().unwrap_or_default();
        let corners = payload.points(lines.iter().flatten().map(|point| point.relative_to(origin)));
        let ends = lines.iter().scan(0, |end, line| {
            *end += line.len() as u32;
            Some(*end)
        });
        Figure { origin: Spot::of(origin), ends: payload.words(ends), corners }
    }
}
