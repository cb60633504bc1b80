//! Spaceships: recognising one by running it alone, and where it is at any time.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::OpenPlane;
use super::cells::{Cell, CellBounds, Clusters, add, shape, sorted, subtract};
use super::future::{COMMON_PERIOD, cycle_length};
use crate::Result;
use crate::engine::square::Plane;

/// The most shapes whose fate is remembered, and the most cells in one.
pub(crate) const REMEMBERED_SHAPES: usize = 1 << 14;
pub(crate) const REMEMBERED_CELLS: usize = 128;

/// A ship that is nearer than this to what is not a ship may be a part of it, as a puffer's escort is.
const WELL_CLEAR: i64 = 64;

/// Cells that come back in another place.
#[derive(Clone)]
pub(crate) struct Ship {
    /// The cells in each generation of the least period. Phase 0 is a [`shape`].
    pub phases: Vec<Vec<Cell>>,
    /// How far it goes in a period.
    pub step: Cell,
    /// The ships that it is made of, once they have been told apart.
    pub parts: OnceLock<Vec<Ship>>,
    /// The bounds of all the phases.
    hull: CellBounds,
}

/// A ship in its place. Times count from a moment at which it is in phase 0, and may be negative.
#[derive(Clone)]
pub(super) struct Flight {
    pub ship: Arc<Ship>,
    origin: Cell,
}

impl Flight {
    pub fn period(&self) -> i64 {
        self.ship.phases.len() as i64
    }

    pub fn population(&self, time: i64) -> u64 {
        self.ship.phases[time.rem_euclid(self.period()) as usize].len() as u64
    }

    pub fn cells(&self, time: i64) -> impl Iterator<Item = Cell> {
        let place = add(self.origin, self.travel(time.div_euclid(self.period())));
        self.ship.phases[time.rem_euclid(self.period()) as usize].iter().map(move |&cell| add(cell, place))
    }

    /// How far it goes in a number of periods.
    pub fn travel(&self, periods: i64) -> Cell {
        (self.ship.step.0 * periods, self.ship.step.1 * periods)
    }

    /// The bounds of its cells through a number of periods, from time 0.
    pub fn hull(&self, periods: i64) -> CellBounds {
        let first = self.ship.hull.moved(self.origin);
        first.union(first.moved(self.travel(periods - 1)))
    }

    /// Whether it will never again be in contact with a box.
    pub fn is_clear_of(&self, bounds: CellBounds) -> bool {
        let periods = self.hull(1).meetings(self.ship.step, bounds);
        periods.is_empty() || *periods.end() < 0
    }
}

/// A state, divided into the clusters that would be spaceships if they were alone, and the rest.
#[derive(Clone)]
pub(super) struct ShipDivision {
    pub flights: Vec<Flight>,
    pub rest: Vec<Cell>,
}

impl ShipDivision {
    /// Returns to the rest every ship that is among it or heading for it, for that may be part of an oscillator.
    pub fn outbound(mut self) -> ShipDivision {
        if let Some(bounds) = CellBounds::of(self.rest.iter().copied()) {
            for flight in self.flights.extract_if(.., |flight| !flight.is_clear_of(bounds)) {
                self.rest.extend(flight.cells(0));
            }
        }
        self
    }
}

/// What is known of shapes, by the longest period that was tried.
pub(super) type KnownShips = FxHashMap<u64, FxHashMap<Vec<Cell>, Option<Arc<Ship>>>>;

impl OpenPlane {
    /// Finds the spaceships among the [clusters](Clusters::new) of some cells.
    pub(super) fn divide_ships(&mut self, cells: &[Cell], max_period: u64) -> Result<ShipDivision> {
        self.ships_among(&Clusters::new(cells, 1), max_period)
    }

    /// Finds the clusters that are spaceships.
    pub(super) fn ships_among(&mut self, clusters: &Clusters, max_period: u64) -> Result<ShipDivision> {
        let mut division = ShipDivision { flights: Vec::new(), rest: Vec::new() };
        let mut key = Vec::new();
        for cluster in clusters.iter() {
            key.clear();
            key.extend(shape(cluster));
            let ship = match self.ships.get(&max_period).and_then(|known| known.get(&key)) {
                Some(ship) => ship.clone(),
                None => {
                    let ship = self.ship(&key, max_period)?.map(Arc::new);
                    let known = self.ships.entry(max_period).or_default();
                    if known.len() == REMEMBERED_SHAPES {
                        known.clear();
                    }
                    if key.len() <= REMEMBERED_CELLS {
                        known.insert(key.clone(), ship.clone());
                    }
                    ship
                }
            };
            match ship {
                Some(ship) => division.flights.push(Flight { ship, origin: cluster[0] }),
                None => division.rest.extend(cluster),
            }
        }
        Ok(division)
    }

    /// The common spaceships of an unsettled state that are well outside the box round all else, and not heading for it.
    pub fn ships_well_clear(&mut self, state: &Plane) -> Result<Vec<Arc<Ship>>> {
        let ShipDivision { mut flights, rest } = self.divide_ships(&sorted(state.cells()), COMMON_PERIOD)?;
        if let Some(bounds) = CellBounds::of(rest) {
            let wider = bounds.moved((-WELL_CLEAR, -WELL_CLEAR)).union(bounds.moved((WELL_CLEAR, WELL_CLEAR)));
            flights.retain(|flight| flight.is_clear_of(wider));
        }
        Ok(flights.into_iter().map(|flight| flight.ship).collect())
    }

    /// The spaceship that a shape is, if it is one.
    pub fn ship(&self, start: &[Cell], max_period: u64) -> Result<Option<Ship>> {
        // Only an explosion grows like this, and following it would be costly.
        let too_many = 4 * start.len() as u64 + 256;
        let is_like = |a: &Plane, b: &Plane| {
            a.population() == b.population()
                && (a.has_same_cells(b) || shape(&sorted(a.cells())).eq(shape(&sorted(b.cells()))))
        };
        let mut plane = self.plane(start)?;
        let is_hopeless = |plane: &Plane, _| Ok(plane.population() > too_many);
        let period = cycle_length(plane.clone(), max_period, &self.interrupt, is_like, is_hopeless)?;
        let Some(period) = period else { return Ok(None) };
        plane.advance(period, &self.interrupt)?;
        let end = sorted(plane.cells());
        if end == start || !shape(&end).eq(start.iter().copied()) {
            return Ok(None);
        }
        let (phases, step, parts) = (self.phases(start, period)?, subtract(end[0], start[0]), OnceLock::new());
        Ok(CellBounds::of(phases.iter().flatten().copied()).map(|hull| Ship { phases, step, parts, hull }))
    }
}
