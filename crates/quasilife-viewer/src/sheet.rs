//! The shapes of the tiles in and near the view, chunk by chunk, and which of them a pointer touches.

use quasilife::{Address, Chunk, Point, Shade, World};
use rustc_hash::FxHashMap;

/// The longest piece of a stroke, and the widest brush, in edges.
const MAX_STROKE: f64 = 4000.0;
const MAX_RADIUS: f64 = 100.0;

/// Where in a tile's [mark](Sheet::marks) each of its ribbons is.
const RIBBON_SHIFTS: [u8; 2] = [1, 3];

/// The tiles of one chunk, as the page is sent them.
#[derive(Default)]
pub(super) struct Sheet {
    pub addresses: Vec<Address>,
    /// The tile whose state each has.
    pub tiles_in_play: Vec<Address>,
    /// Bit 0 is set for a shaded tile. In an embedding, bits 1 and 2 say which ribbon crosses its first and
    /// third edges: 1 for one of x, 2 for one of y, or 0. Bits 3 and 4 say the same of the other two edges.
    pub marks: Vec<u8>,
    /// Where each tile's corners end.
    pub ends: Vec<u32>,
    /// In edges from the chunk's corner.
    pub corners: Vec<[f64; 2]>,
}

impl Sheet {
    fn new(world: &World, chunk: Chunk) -> Sheet {
        let (mut sheet, origin) = (Sheet::default(), origin(chunk));
        world.tiling().tiles_in(chunk, |tile, _| {
            let address = tile.address();
            if !world.encloses(address) {
                return;
            }
            let is_shaded = world.tiling().shade(tile.kind()) == Shade::Shaded;
            let [first, second] = world.ribbon_axes(address).map(|axis| axis.map_or(0, |axis| axis as u8 + 1));
            sheet.addresses.push(address);
            sheet.tiles_in_play.push(world.tile_in_play(address));
            sheet.marks.push(u8::from(is_shaded) | first << RIBBON_SHIFTS[0] | second << RIBBON_SHIFTS[1]);
            sheet.corners.extend(tile.corners().iter().map(|corner| corner.relative_to(origin)));
            sheet.ends.push(sheet.corners.len() as u32);
        });
        sheet
    }

    fn polygons(&self) -> impl Iterator<Item = &[[f64; 2]]> {
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        starts.zip(&self.ends).map(|(start, &end)| &self.corners[start as usize..end as usize])
    }
}

fn origin(chunk: Chunk) -> Point {
    let [x, y] = chunk.corner();
    Point::whole(x, y)
}

pub(super) struct SheetCache {
    pub world: World,
    by_chunk: FxHashMap<Chunk, Sheet>,
}

impl SheetCache {
    pub fn new(world: &World) -> SheetCache {
        SheetCache { world: world.clone(), by_chunk: FxHashMap::default() }
    }

    pub fn sheet(&mut self, chunk: Chunk) -> &Sheet {
        self.by_chunk.entry(chunk).or_insert_with(|| Sheet::new(&self.world, chunk))
    }

    pub fn retain(&mut self, is_wanted: impl Fn(Chunk) -> bool) {
        self.by_chunk.retain(|&chunk, _| is_wanted(chunk));
    }

    pub fn tile_at(&mut self, point: Point) -> Option<Address> {
        self.tiles_along([point; 2], 0.0).first().copied()
    }

    /// The tiles that a line touches, and those whose centres are within `radius` of it.
    pub fn tiles_along(&mut self, [from, to]: [Point; 2], radius: f64) -> Vec<Address> {
        let (radius, span) = (radius.clamp(0.0, MAX_RADIUS), to.relative_to(from));
        if span[0].hypot(span[1]) > MAX_STROKE {
            return self.tiles_along([to; 2], radius);
        }
        let reach = radius + self.world.tiling().tile_radius();
        let mut found = Vec::new();
        for chunk in Chunk::covering(Point::mean(&[from, to]), span.map(|span| span.abs() / 2.0 + reach)) {
            let line = [from, to].map(|end| end.relative_to(origin(chunk)));
            if distance([Chunk::SIDE as f64 / 2.0; 2], line) > reach + Chunk::SIDE as f64 * 0.71 {
                continue;
            }
            let sheet = self.sheet(chunk);
            let is_touched = |polygon: &[[f64; 2]]| {
                let centre = [0, 1].map(|axis| polygon.iter().map(|at| at[axis]).sum::<f64>() / polygon.len() as f64);
                let apart = distance(centre, line);
                apart < radius || apart <= reach && touches(polygon, line)
            };
            let tiles = sheet.polygons().zip(&sheet.addresses);
            found.extend(tiles.filter(|(polygon, _)| is_touched(polygon)).map(|(_, &address)| address));
        }
        found
    }
}

type Segment = [[f64; 2]; 2];

fn distance(point: [f64; 2], [from, to]: Segment) -> f64 {
    let ([x, y], [right, down]) = ([point[0] - from[0], point[1] - from[1]], [to[0] - from[0], to[1] - from[1]]);
    let along = ((x * right + y * down) / (right * right + down * down).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
    (x - along * right).hypot(y - along * down)
}

fn edges(polygon: &[[f64; 2]]) -> impl Iterator<Item = Segment> {
    polygon.iter().zip(polygon.iter().cycle().skip(1)).map(|(&a, &b)| [a, b])
}

/// Whether a point is inside a polygon.
pub(super) fn encloses(polygon: &[[f64; 2]], [x, y]: [f64; 2]) -> bool {
    let is_to_the_right =
        |&[a, b]: &Segment| (a[1] > y) != (b[1] > y) && x < a[0] + (y - a[1]) / (b[1] - a[1]) * (b[0] - a[0]);
    edges(polygon).filter(is_to_the_right).count() % 2 == 1
}

/// Whether a line starts inside a polygon or crosses one of its edges.
fn touches(polygon: &[[f64; 2]], line: Segment) -> bool {
    let side = |[a, b]: Segment, at: [f64; 2]| (b[0] - a[0]) * (at[1] - a[1]) - (b[1] - a[1]) * (at[0] - a[0]);
    let parts = |one: Segment, other: Segment| side(one, other[0]) * side(one, other[1]) < 0.0;
    encloses(polygon, line[0]) || edges(polygon).any(|edge| parts(edge, line) && parts(line, edge))
}
