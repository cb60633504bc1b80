//! What settling asks of an engine, so that every engine goes through the same reasoning.

use std::borrow::Cow;
use std::cell::RefCell;
use std::rc::Rc;

use super::OpenPlane;
use super::cells::Cell;
use crate::engine::Stepper;
use crate::engine::square::Plane;
use crate::settle::Reach;
use crate::tiling::{Index, Patch};
use crate::{Address, Interrupt, Result, Tiling, World};

/// A two-state pattern on the open square plane, being run.
pub(super) trait PlaneEngine: Clone {
    fn advance(&mut self, generations: u64, interrupt: &Interrupt) -> Result<()>;

    /// A chance to stop stepping what has flown away. It changes nothing that the other methods give.
    fn take_escaped_gliders(&mut self, _: &mut OpenPlane) -> Result<()> {
        Ok(())
    }

    fn population(&self) -> u64;

    /// The live cells, in any order.
    fn cells(&self) -> Vec<Cell>;

    /// Some live cells, among which is every cell of every spaceship.
    fn restless_cells(&self) -> Vec<Cell> {
        self.cells()
    }

    /// The live cells as a plane.
    fn plane(&self, open_plane: &OpenPlane) -> Result<Cow<'_, Plane>> {
        open_plane.plane(&self.cells()).map(Cow::Owned)
    }

    /// The live cells as a plane whose trail has every cell that has been alive, but perhaps for those of ships that have escaped.
    fn plane_with_trail(&self, open_plane: &OpenPlane) -> Result<Plane>;

    /// How many times it has stepped a pane, if it has panes.
    fn work(&self) -> u64 {
        0
    }

    /// How many cells are in the region or have been alive, up to and including now.
    fn reach(&self) -> u64;

    fn has_reached_over(&self, limit: u64) -> bool {
        self.reach() > limit
    }
}

/// A run by one of the engines for any tiling. Clones take turns with the engine.
#[derive(Clone)]
pub(super) struct SteppedPlane {
    engine: Rc<RefCell<(Box<dyn Stepper>, Patch)>>,
    tiles: Vec<(Index, u8)>,
    reach: Reach,
}

impl SteppedPlane {
    /// With the cells and the trail of a plane.
    pub fn new(start: &Plane, stepper: Box<dyn Stepper>) -> Result<SteppedPlane> {
        Patch::check_room(start.population() as usize)?;
        let mut patch = Patch::new(&World::new(Tiling::square()));
        let mut index = |(x, y)| patch.index(Address::cell(x, y));
        let tiles = start.cells().into_iter().map(|cell| (index(cell), 1)).collect();
        let mut reach = Reach::default();
        reach.extend(start.trail_cells().into_iter().map(index));
        Ok(SteppedPlane { engine: Rc::new(RefCell::new((stepper, patch))), tiles, reach })
    }
}

impl PlaneEngine for SteppedPlane {
    fn advance(&mut self, generations: u64, interrupt: &Interrupt) -> Result<()> {
        let (stepper, patch) = &mut *self.engine.borrow_mut();
        stepper.load(patch, &self.tiles);
        for _ in 0..generations {
            interrupt.check()?;
            patch.check_size()?;
            stepper.step(patch);
            self.reach.extend(stepper.changes().iter().map(|change| change.tile));
        }
        self.tiles = stepper.tiles();
        Ok(())
    }

    fn population(&self) -> u64 {
        self.tiles.len() as u64
    }

    fn cells(&self) -> Vec<Cell> {
        let (_, patch) = &*self.engine.borrow();
        self.tiles.iter().map(|&(tile, _)| patch.address(tile)).map(|cell| (cell.x, cell.y)).collect()
    }

    fn plane_with_trail(&self, open_plane: &OpenPlane) -> Result<Plane> {
        let reached = Vec::from_iter(self.reach.tiles().map(|tile| self.engine.borrow().1.address(tile)));
        let mut plane = open_plane.empty_plane(&reached)?;
        plane.flip(self.cells())?;
        Ok(plane)
    }

    fn reach(&self) -> u64 {
        self.reach.count()
    }
}
