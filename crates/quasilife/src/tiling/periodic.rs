//! A tiling made of some polygons, repeated by two periods. The address `x,y,n` is polygon n, moved by x of the first period
//! and y of the second.

use smallvec::SmallVec;

use super::point::FARTHEST_TILE;
use super::repetition::{Corner, Repetition};
use super::vector::{PlaneVector, cross, difference, dot, dual, length, scaled, sum};
use super::{Address, Chunk, Geometry, Listing, Neighbourhood, Point, Tile, TileKind, TileSizes};
use crate::{Error, Result};

/// Lengths are doubled or halved until the mean area of a tile is in this range, which chunks and names are made for.
const MEAN_AREAS: std::ops::RangeInclusive<f64> = 0.25..=16.0;
/// The most copies of a polygon for each unit of length. It keeps addresses within 64 bits.
const MAX_COPIES: f64 = 1000.0;

pub(crate) struct Periodic {
    periods: [Point; 2],
    /// They measure a place in periods.
    dual: [PlaneVector; 2],
    /// The tiles whose addresses begin `0,0`.
    tiles: Vec<PeriodicTile>,
    /// Where it has four-fold symmetry, if it has that anywhere.
    four_fold_centre: PlaneVector,
    closest_centres: f64,
    max_neighbours: usize,
    tile_radius: f64,
    tiles_per_area: f64,
}

struct PeriodicTile {
    kind: TileKind,
    corners: Vec<Point>,
    centre: PlaneVector,
    by_vertex: Vec<Address>,
    by_edge: Vec<Address>,
}

impl Periodic {
    /// The polygons must each have an area, and wind as all tiles do.
    pub(super) fn new(periods: [PlaneVector; 2], polygons: &[Vec<PlaneVector>]) -> Result<Periodic> {
        let repeated = Repetition { periods, polygons }.polygons()?;
        let (mut mean_area, mut scale) = (cross(periods[0], periods[1]).abs() / polygons.len() as f64, 1.0);
        while !MEAN_AREAS.contains(&mean_area) {
            let factor = if mean_area < 1.0 { 2.0 } else { 0.5 };
            (mean_area, scale) = (mean_area * factor * factor, scale * factor);
        }
        let dual = dual(periods.map(|period| scaled(period, scale)));
        if dual.iter().any(|&dual| length(dual) > MAX_COPIES) {
            return Err(Error::Limit("the polygons are too thin: one period is far shorter than the other".into()));
        }

        let exact = |vector: PlaneVector| Point::default().moved(scaled(vector, scale));
        let (given, periods) = (polygons.concat(), periods.map(exact));
        let place =
            |&Corner { given: corner, shift: [x, y] }: &Corner| exact(given[corner]) + periods[0] * x + periods[1] * y;
        let (mut tiles, mut tile_radius) = (Vec::new(), 0.0);
        for (polygon, repeated) in polygons.iter().zip(repeated) {
            let corners: Vec<_> = repeated.corners.iter().map(place).collect();
            let centre = Point::mean(&corners);
            tile_radius = corners.iter().map(|corner| length(corner.relative_to(centre))).fold(tile_radius, f64::max);
            tiles.push(PeriodicTile {
                kind: kind_of(polygon),
                corners,
                centre: centre.relative_to(Point::default()),
                by_vertex: repeated.by_vertex,
                by_edge: repeated.by_edge,
            });
        }
        let centre = |&Address { part, y, x }: &Address| {
            sum(tiles[part as usize].centre, (periods[0] * x + periods[1] * y).relative_to(Point::default()))
        };
        let steps =
            tiles.iter().flat_map(|tile| tile.by_vertex.iter().map(|other| difference(centre(other), tile.centre)));
        Ok(Periodic {
            closest_centres: steps.map(length).fold(f64::INFINITY, f64::min),
            periods,
            dual,
            four_fold_centre: [0.0; 2],
            max_neighbours: tiles.iter().map(|tile| tile.by_vertex.len()).fold(1, usize::max),
            tiles,
            tile_radius: tile_radius + 1e-9,
            tiles_per_area: 1.0 / mean_area,
        })
    }

    pub(super) fn with_four_fold_centre(self, four_fold_centre: PlaneVector) -> Periodic {
        Periodic { four_fold_centre, ..self }
    }

    /// The least distance between the centres of two neighbours.
    pub fn closest_centres(&self) -> f64 {
        self.closest_centres
    }

    /// Every point is within this distance of a copy of each tile's centre.
    pub fn repeats_within(&self) -> f64 {
        self.periods.iter().map(|period| length(period.relative_to(Point::default())) / 2.0).sum()
    }

    /// Whether the tiling goes as far as an address.
    fn reaches(&self, address: Address) -> bool {
        let is_within =
            |at: i64, [x, y]: PlaneVector| at.unsigned_abs() as f64 <= FARTHEST_TILE as f64 * (x.abs() + y.abs());
        is_within(address.x, self.dual[0]) && is_within(address.y, self.dual[1])
    }

    fn shift(&self, x: i64, y: i64) -> Point {
        self.periods[0] * x + self.periods[1] * y
    }
}

/// It goes by the corners that are not straight.
fn kind_of(polygon: &[PlaneVector]) -> TileKind {
    let is_negligible = |amount: f64, beside: f64| amount.abs() < 2e-3 * beside;
    let turns = |&place: &usize| {
        let [before, corner, after] = [polygon.len() - 1, 0, 1].map(|step| polygon[(place + step) % polygon.len()]);
        let (inwards, outwards) = (difference(corner, before), difference(after, corner));
        !is_negligible(cross(inwards, outwards), length(inwards) * length(outwards))
    };
    let corners: Vec<_> = (0..polygon.len()).filter(turns).map(|place| polygon[place]).collect();
    let side = |place: usize| length(difference(corners[place], corners[(place + 1) % 4]));
    let diagonal = |place: usize| length(difference(corners[place], corners[place + 2]));
    match corners.len() {
        3 => TileKind::Triangle,
        4 if !(1..4).all(|place| is_negligible(side(place) - side(0), side(0))) => TileKind::Polygon,
        4 if is_negligible(diagonal(0) - diagonal(1), diagonal(0)) => TileKind::Square,
        4 => TileKind::Rhomb,
        5 => TileKind::Pentagon,
        6 => TileKind::Hexagon,
        8 => TileKind::Octagon,
        12 => TileKind::Dodecagon,
        _ => TileKind::Polygon,
    }
}

impl Geometry for Periodic {
    fn one_period(&self) -> Option<Vec<Address>> {
        Some((0..self.tiles.len() as u32).map(|part| Address { part, y: 0, x: 0 }).collect())
    }

    fn periodic(&self) -> Option<&Periodic> {
        Some(self)
    }

    fn symmetry_centre(&self, turns: u8) -> Point {
        Point::default().moved(if turns == 4 { self.four_fold_centre } else { [0.0; 2] })
    }

    fn sizes(&self) -> TileSizes {
        TileSizes { max_neighbours: self.max_neighbours, radius: self.tile_radius, per_area: self.tiles_per_area }
    }

    fn tile(&self, address: Address) -> Option<Tile> {
        let tile = self.tiles.get(address.part as usize).filter(|_| self.reaches(address))?;
        let shift = self.shift(address.x, address.y);
        Some(Tile::new(address, tile.kind, tile.corners.iter().map(|&corner| corner + shift).collect::<SmallVec<_>>()))
    }

    fn tiles_near(&self, chunk: Chunk, visit: &mut dyn FnMut(Tile)) {
        // Far out, floats find only a copy that is near. The rest of the way is then taken exactly, and is short.
        let [near_x, near_y] = self.dual.map(|dual| dot(dual, chunk.middle().relative_to(Point::default())) as i64);
        let middle = chunk.middle().relative_to(self.shift(near_x, near_y));
        let [first, second] = self.periods.map(|period| period.relative_to(Point::default()));
        let half_side = chunk.side() as f64 / 2.0 + 0.01;
        for (tile, part) in self.tiles.iter().zip(0..) {
            let offset = difference(middle, tile.centre);
            let [columns, rows] = self.dual.map(|dual| {
                let (along, spread) = (dot(dual, offset), half_side * (dual[0].abs() + dual[1].abs()));
                (along - spread).ceil() as i64..=(along + spread).floor() as i64
            });
            for (x, y) in rows.flat_map(|y| columns.clone().map(move |x| (x, y))) {
                let apart = difference(sum(scaled(first, x as f64), scaled(second, y as f64)), offset);
                if apart.iter().all(|at| at.abs() <= half_side) {
                    self.tile(Address { part, y: near_y.saturating_add(y), x: near_x.saturating_add(x) })
                        .map(&mut *visit);
                }
            }
        }
    }

    fn listing(&self) -> Listing {
        Listing::Always
    }

    fn list_neighbours(&self, address: Address, neighbourhood: Neighbourhood, visit: &mut dyn FnMut(Address)) {
        let tile = &self.tiles[address.part as usize];
        let steps = match neighbourhood {
            Neighbourhood::Vertex => &tile.by_vertex,
            Neighbourhood::Edge => &tile.by_edge,
        };
        let neighbours = steps.iter().map(|step| Address { x: address.x + step.x, y: address.y + step.y, ..*step });
        neighbours.filter(|&neighbour| self.reaches(neighbour)).for_each(visit);
    }
}
