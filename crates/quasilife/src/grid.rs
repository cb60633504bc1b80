//! The teaching grid: Conway's Life on a small board whose edges are dead. Rows and columns count from 0.
//!
//! ```
//! use quasilife::grid::{build_grid, is_cycle, next_gen, show_grid};
//! let blinker = build_grid("...\nOOO\n...")?;
//! assert_eq!(show_grid(&next_gen(&blinker)), ".O.\n.O.\n.O.");
//! assert!(is_cycle(&blinker, 10));
//! # Ok::<(), quasilife::Error>(())
//! ```

pub(crate) mod picture;

use std::iter::successors;

use self::picture::TextPicture;
use crate::error::invalid;
use crate::rule::LifeLike;
use crate::source::Source;
use crate::{Error, Interrupt, Result};

/// A board of live and dead cells.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Grid {
    columns: usize,
    /// Row by row.
    cells: Vec<bool>,
}

impl Grid {
    /// The most rows, and the most columns.
    pub const MAX_SIDE: usize = 4096;

    /// A board with every cell dead.
    pub fn new(rows: usize, columns: usize) -> Result<Grid> {
        if rows == 0 || columns == 0 {
            return Err(invalid!("a grid needs at least one row and one column"));
        }
        if rows.max(columns) > Grid::MAX_SIDE {
            return Err(Error::Limit(format!("a grid has at most {} rows and as many columns", Grid::MAX_SIDE)));
        }
        Ok(Grid { columns, cells: vec![false; rows * columns] })
    }

    /// Its height.
    pub fn rows(&self) -> usize {
        self.cells.len() / self.columns
    }

    /// Its width.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// Whether a cell is alive.
    pub fn is_alive(&self, row: usize, column: usize) -> Result<bool> {
        Ok(self.cells[self.index(row, column)?])
    }

    /// Makes a cell alive.
    pub fn turn_on(&mut self, row: usize, column: usize) -> Result<()> {
        self.index(row, column).map(|index| self.cells[index] = true)
    }

    /// The board in the given characters, with a line break between rows.
    pub fn text(&self, alive: char, dead: char) -> String {
        let line = |row: &[bool]| row.iter().map(|&cell| if cell { alive } else { dead }).collect::<String>();
        self.cells.chunks(self.columns).map(line).collect::<Vec<_>>().join("\n")
    }

    fn index(&self, row: usize, column: usize) -> Result<usize> {
        let (rows, columns) = (self.rows(), self.columns);
        if row >= rows || column >= columns {
            return Err(invalid!("row {row}, column {column} is off a grid of {rows} rows and {columns} columns"));
        }
        Ok(row * columns + column)
    }

    fn neighbours(&self, row: usize, column: usize) -> usize {
        let near = |at: usize, size: usize| at.saturating_sub(1)..size.min(at + 2);
        let live_in = |row: usize| {
            self.cells[row * self.columns..][near(column, self.columns)].iter().filter(|&&cell| cell).count()
        };
        near(row, self.rows()).map(live_in).sum::<usize>() - usize::from(self.cells[row * self.columns + column])
    }
}

/// Reads rows of `O` (alive) and `.` (dead), or of another pair such as `X` and `0`, `1` and `0`, or `#` and `-`. Blanks or
/// commas may part the cells, and the rows may be lists in brackets. Blank lines and indentation are ignored.
pub fn build_grid(text: &str) -> Result<Grid> {
    let source = Source(text.trim_start_matches('\u{feff}'));
    let rows = picture::rows(source, source.filled_lines())?;
    let picture = TextPicture::of(source, &rows)?;
    picture.refuse_third_mark(source)?;
    if let Some(guess) = &picture.guess {
        return Err(invalid!("{guess}, or not; write live cells as O and dead ones as ."));
    }
    let dead = Grid::new(rows.len(), picture.width(source, &rows)?)?;
    Ok(Grid { cells: rows.iter().flat_map(|row| picture.cells(row)).collect(), ..dead })
}

/// The text that [`build_grid`] reads.
pub fn show_grid(grid: &Grid) -> String {
    grid.text('O', '.')
}

/// How many cells are alive.
pub fn count_living(grid: &Grid) -> usize {
    grid.cells.iter().filter(|&&cell| cell).count()
}

/// How many of the cells round a cell are alive. A cell off the grid is an error.
pub fn count_neighbors(grid: &Grid, row: usize, column: usize) -> Result<usize> {
    grid.index(row, column).map(|_| grid.neighbours(row, column))
}

/// The grid one generation later.
pub fn next_gen(grid: &Grid) -> Grid {
    let lives = |(index, &alive): (usize, &bool)| {
        LifeLike::CONWAY.lives(alive, grid.neighbours(index / grid.columns, index % grid.columns) as u32)
    };
    Grid { columns: grid.columns, cells: grid.cells.iter().enumerate().map(lives).collect() }
}

/// `n` generations, the given one first.
pub fn n_gens(grid: &Grid, n: usize) -> impl Iterator<Item = Grid> + use<> {
    successors(Some(grid.clone()), |grid| Some(next_gen(grid))).take(n)
}

/// Whether two consecutive grids among the first `limit` are equal. A dead grid is still.
pub fn is_still_life(grid: &Grid, limit: usize) -> bool {
    matches!(period_within(grid, limit, &Interrupt::default()), Ok(Some(1)))
}

/// Whether a grid recurs among the first `limit`, with a period of 2 or more. A still life is no cycle.
pub fn is_cycle(grid: &Grid, limit: usize) -> bool {
    matches!(period_within(grid, limit, &Interrupt::default()), Ok(Some(2..)))
}

/// The least period, if a grid comes twice among the first `limit`. Only a few grids are held at once.
pub fn period_within(grid: &Grid, limit: usize, interrupt: &Interrupt) -> Result<Option<usize>> {
    let first = |n| n_gens(grid, n).take_while(|_| !interrupt.is_raised());
    // Brent's method, which meets a repeat before it has gone three times as far as the first one.
    let (mut anchor, mut anchored_at) = (grid.clone(), 0);
    let period = first(limit.saturating_mul(3)).enumerate().skip(1).find_map(|(generation, current)| {
        if current == anchor {
            return Some(generation - anchored_at);
        }
        if generation.is_power_of_two() {
            (anchor, anchored_at) = (current, generation);
        }
        None
    });
    let is_in_time =
        |&period: &usize| first(limit).skip(period).zip(first(limit)).any(|(later, earlier)| later == earlier);
    let period = period.filter(is_in_time);
    interrupt.check().map(|()| period)
}

#[cfg(test)]
mod tests {
    use super::*;

    const BOAT: &str = "OO.\nO.O\n.O.";
    const BLINKER: &str = "...\nOOO\n...";

    fn grid(text: &str) -> Grid {
        build_grid(text).unwrap()
    }

    fn with_cells(rows: usize, columns: usize, cells: impl IntoIterator<Item = (usize, usize)>) -> Grid {
        let mut grid = Grid::new(rows, columns).unwrap();
        cells.into_iter().for_each(|(row, column)| grid.turn_on(row, column).unwrap());
        grid
    }

    #[test]
    fn blank_lines_indentation_and_line_ends_are_ignored() {
        for text in ["\n    OO.\n\n    O.O  \n\t.O.\n  ", "\u{feff}OO.\r\nO.O\r\n.O.\r\n", "OO.\rO.O\r.O."] {
            assert_eq!(show_grid(&grid(text)), BOAT);
        }
    }

    #[test]
    fn any_usual_pair_of_marks_gives_the_same_grid() {
        for text in [
            "110\n101\n010",
            "XX0\nX0X\n0X0",
            "##-\n#-#\n-#-",
            "1 1 0\n1 0 1\n0 1 0",
            "1,1,0,\n1,0,1,\n0,1,0",
            "x,x,\nx,,x\n,x,",
            "[[True, True, False], [True, False, True],\n [False, True, False]]",
        ] {
            assert_eq!(show_grid(&grid(text)), BOAT, "{text:?}");
        }
    }

    #[test]
    fn a_ragged_row_or_a_stray_character_is_an_error_with_its_place() {
        let error = |text| build_grid(text).unwrap_err().to_string();
        assert_eq!(error("\n OO.\n O."), "line 3, column 4: this row has 2 cells, and the first has 3");
        assert!(error("OO.\n  OéO").starts_with("line 2, column 4: found 'é' where a dead cell"));
        assert_eq!(error("O.\n.X"), "line 2, column 2: found 'X' where 'O' or '.' should be");
        assert!(error("XO\nOX").starts_with("'X' may be alive and 'O' dead, or not"));
        assert!(error("O O\nOOO").starts_with("the blanks may be dead cells"));
        assert_eq!(error(" \n"), "a grid needs at least one row and one column");
    }

    #[test]
    fn cells_beyond_the_edge_are_dead_and_cannot_be_asked_about() {
        let boat = grid(BOAT);
        assert_eq!(count_living(&boat), 5);
        let counts =
            [(0, 0), (1, 1), (2, 2), (0, 2), (2, 0)].map(|(row, column)| count_neighbors(&boat, row, column).unwrap());
        assert_eq!(counts, [2, 5, 2, 2, 2]);
        assert!(count_neighbors(&boat, 3, 0).is_err() && count_neighbors(&boat, 0, 3).is_err());
        assert_eq!(show_grid(&next_gen(&grid("OOO\n..."))), ".O.\n.O.");
    }

    #[test]
    fn n_gens_starts_with_the_given_grid() {
        let (a, b) = (BLINKER, ".O.\n.O.\n.O.");
        assert_eq!(n_gens(&grid(a), 5).collect::<Vec<_>>(), [a, b, a, b, a].map(grid));
        assert_eq!(n_gens(&grid("."), 20).collect::<Vec<_>>(), vec![grid("."); 20]);
        assert_eq!(n_gens(&grid(a), 0).count(), 0);
    }

    #[test]
    fn a_still_life_needs_two_equal_grids_within_the_limit() {
        assert_eq!([0, 1, 2, 5].map(|limit| is_still_life(&grid(BOAT), limit)), [false, false, true, true]);
        assert!(is_still_life(&grid("."), 2));
        assert!(!is_still_life(&grid(BLINKER), 10) && !is_still_life(&grid(BLINKER), usize::MAX));
    }

    #[test]
    fn a_cycle_needs_a_period_of_two_or_more_within_the_limit() {
        let arms = [2, 7, 9, 14].into_iter().flat_map(|line| [4, 5, 6, 10, 11, 12].map(|along| (line, along)));
        let pulsar = with_cells(17, 17, arms.flat_map(|(a, b)| [(a, b), (b, a)]));
        assert_eq!([3, 4, 5].map(|limit| is_cycle(&pulsar, limit)), [false, true, true]);
        assert!(is_cycle(&grid(BLINKER), 10));
        assert!(!is_cycle(&grid(BOAT), 5));
    }

    #[test]
    fn the_r_pentomino_on_a_small_board_comes_to_rest_between_50_and_55() {
        let pentomino = with_cells(9, 8, [(2, 6), (2, 7), (3, 5), (3, 6), (4, 6)]);
        assert!(!is_still_life(&pentomino, 50) && is_still_life(&pentomino, 55));
        assert!(!is_cycle(&pentomino, 50));
    }

    #[test]
    fn the_first_repeat_is_found_at_exactly_its_generation() {
        for seed in 0..300usize {
            let bits = seed.wrapping_mul(0x9e37_79b9) >> 3;
            let start = with_cells(5, 5, (0..25).filter(|bit| bits >> bit & 1 == 1).map(|bit| (bit / 5, bit % 5)));
            let all: Vec<_> = n_gens(&start, 100).collect();
            let repeat = |later: usize| Some((later, all[..later].iter().position(|grid| *grid == all[later])?));
            let (later, earlier) = (0..100).find_map(repeat).unwrap();
            let period = |limit| period_within(&start, limit, &Interrupt::default()).unwrap();
            assert_eq!([later, later + 1].map(period), [None, Some(later - earlier)]);
        }
    }
}
