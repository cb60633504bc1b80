//! The teaching grid. Its cells cross as bytes, row by row.

use pyo3::prelude::*;
use quasilife::{Error, grid};

use crate::call::{Watch, guarded, long};

/// The most cells in the grids of one call of `n_gens`, counting 16 more for each row. As Python lists they fill 2 GiB.
const MAX_LISTED_CELLS: usize = 1 << 28;

#[pyclass(frozen, module = "quasilife._native")]
pub struct Grid(grid::Grid);

#[pymethods]
impl Grid {
    #[new]
    fn new(rows: usize, columns: usize, cells: &[u8]) -> PyResult<Grid> {
        guarded(|| {
            let mut grid = grid::Grid::new(rows, columns)?;
            let mut live = (0..).zip(cells).filter(|&(_, &cell)| cell != 0);
            live.try_for_each(|(index, _)| grid.turn_on(index / columns, index % columns))?;
            Ok(Grid(grid))
        })
    }

    #[staticmethod]
    fn build(text: &str) -> PyResult<Grid> {
        guarded(|| grid::build_grid(text).map(Grid))
    }

    fn text(&self, alive: char, dead: char) -> String {
        self.0.text(alive, dead)
    }

    fn count_living(&self) -> usize {
        grid::count_living(&self.0)
    }

    fn count_neighbors(&self, row: usize, column: usize) -> PyResult<usize> {
        guarded(|| grid::count_neighbors(&self.0, row, column))
    }

    fn generations(&self, py: Python<'_>, n: usize, watch: Watch<'_>) -> PyResult<Vec<Grid>> {
        let start = self.0.clone();
        long(py, watch, move |job| {
            let most = MAX_LISTED_CELLS / (start.rows() * (start.columns() + 16));
            if n > most {
                return Err(Error::Limit(format!("at most {most} grids of this size can be listed")));
            }
            Ok(grid::n_gens(&start, n).take_while(|_| !job.options.interrupt.is_raised()).map(Grid).collect())
        })
    }

    fn period_within(&self, py: Python<'_>, limit: usize, watch: Watch<'_>) -> PyResult<Option<usize>> {
        let start = self.0.clone();
        long(py, watch, move |job| grid::period_within(&start, limit, &job.options.interrupt))
    }
}
