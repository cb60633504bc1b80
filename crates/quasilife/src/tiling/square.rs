//! The square grid. Cell (x, y) reaches from that point to (x + 1, y + 1).

use super::{Address, Chunk, Geometry, Listing, Neighbourhood, Point, Tile, TileKind, TileSizes};

pub(super) struct Square;

fn cell(x: i64, y: i64) -> Tile {
    let corners = [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(right, down)| Point::whole(x, y) + Point::whole(right, down));
    Tile::new(Address::cell(x, y), TileKind::Square, corners)
}

impl Geometry for Square {
    fn one_period(&self) -> Option<Vec<Address>> {
        Some(vec![Address::cell(0, 0)])
    }

    fn sizes(&self) -> TileSizes {
        TileSizes { max_neighbours: 8, radius: 0.71, per_area: 1.0 }
    }

    fn tile(&self, address: Address) -> Option<Tile> {
        (address.part == 0).then(|| cell(address.x, address.y))
    }

    /// A cell may be farther out than a point's own coordinates reach, so this goes by its address.
    fn whole_point_near(&self, tile: &Tile) -> [i64; 2] {
        [tile.address().x, tile.address().y].map(|at| at.saturating_add(1))
    }

    fn tiles_near(&self, chunk: Chunk, visit: &mut dyn FnMut(Tile)) {
        let [left, top] = chunk.corner();
        for y in top..top + chunk.side() {
            (left..left + chunk.side()).for_each(|x| visit(cell(x, y)));
        }
    }

    fn listing(&self) -> Listing {
        Listing::Always
    }

    fn list_neighbours(&self, address: Address, neighbourhood: Neighbourhood, visit: &mut dyn FnMut(Address)) {
        let steps = [(0, -1), (-1, 0), (1, 0), (0, 1), (-1, -1), (1, -1), (-1, 1), (1, 1)];
        let count = match neighbourhood {
            Neighbourhood::Vertex => 8,
            Neighbourhood::Edge => 4,
        };
        for (right, down) in &steps[..count] {
            // Coordinates end at 2^63, and do not wrap round.
            if let (Some(x), Some(y)) = (address.x.checked_add(*right), address.y.checked_add(*down)) {
                visit(Address::cell(x, y));
            }
        }
    }
}
