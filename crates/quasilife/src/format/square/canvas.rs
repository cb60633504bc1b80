//! The cells of a square grid, on their way from a file or to one.

use crate::error::invalid;
use crate::pattern::tree::{Builder, Rectangle, Tree};
use crate::{Error, Result};

/// The most cells in a pattern of more than two states.
pub(super) const MAX_LISTED_CELLS: u64 = 1 << 24;

/// Cells side by side in one state, from (x, y) rightwards.
#[derive(Clone, Copy, Debug)]
pub(super) struct CellRun {
    pub x: i64,
    pub y: i64,
    pub length: u64,
    pub state: u8,
}

/// The cells that are not dead.
pub(super) enum Cells {
    Tree(Tree),
    /// (y, x, state), in that order.
    List(Vec<(i64, i64, u8)>),
}

impl Cells {
    pub fn bounds(&self) -> Result<Option<Rectangle>> {
        match self {
            Cells::Tree(tree) => tree.bounds(),
            Cells::List(cells) => {
                let xs = cells.iter().map(|cell| cell.1);
                let bounds = || {
                    let (top, bottom) = (cells.first()?.0, cells.last()?.0);
                    Some(Rectangle { left: xs.clone().min()?, top, right: xs.clone().max()?, bottom })
                };
                Ok(bounds())
            }
        }
    }

    /// Visits the longest runs, row by row, until `visit` fails.
    pub fn for_each_run(&self, mut visit: impl FnMut(CellRun) -> Result<()>) -> Result<()> {
        let mut open: Option<CellRun> = None;
        let mut add = |run: CellRun| match &mut open {
            Some(last) if (last.y, last.state, last.length) == (run.y, run.state, run.x.abs_diff(last.x)) => {
                last.length += run.length;
                Ok(())
            }
            _ => open.replace(run).map_or(Ok(()), &mut visit),
        };
        match self {
            Cells::List(cells) => {
                cells.iter().try_for_each(|&(y, x, state)| add(CellRun { x, y, length: 1, state }))?
            }
            Cells::Tree(tree) => {
                for band in tree.bands()? {
                    for (row, block) in (0..8).flat_map(|row| band.iter().map(move |block| (row, block))) {
                        let mut bits = block.bits >> (8 * row) & 0xff;
                        while bits != 0 {
                            let start = bits.trailing_zeros();
                            let length = (bits >> start).trailing_ones().into();
                            add(CellRun { x: block.x + i64::from(start), y: block.y + row, length, state: 1 })?;
                            bits &= !0 << (u64::from(start) + length);
                        }
                    }
                }
            }
        }
        open.map_or(Ok(()), visit)
    }

    /// These cells, moved `right` and `down`.
    pub fn moved(self, right: i128, down: i128) -> Result<Cells> {
        if (right, down) == (0, 0) {
            return Ok(self);
        }
        let mut canvas = Canvas::new(if matches!(self, Cells::Tree(_)) { States::Two } else { States::Many(256) });
        self.for_each_run(|run| {
            canvas.add(right + i128::from(run.x), down + i128::from(run.y), run.length, run.state.into())
        })?;
        Ok(canvas.finish())
    }
}

/// The states that a file may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum States {
    Two,
    /// Two, only because nothing has named a rule.
    Unstated,
    /// So many, of which the odd ones are alive, as in LifeHistory.
    History(u64),
    /// Any, of which all but 0 are alive: MCell colours a live cell by its age.
    Colours,
    Many(usize),
}

impl States {
    /// Our state for one of the file's.
    pub fn translate(self, state: u64) -> Result<u8> {
        let (count, own) = match self {
            States::Unstated if state > 1 => {
                return Err(invalid!(
                    "found state {state}, and the file names no rule; give one that has it, as with --rule"
                ));
            }
            States::Two | States::Unstated => (2, state),
            States::History(count) => (count, state % 2),
            States::Colours => (u64::MAX, state.min(1)),
            States::Many(count) => (count as u64, state),
        };
        if state >= count {
            return Err(invalid!("found state {state}, and the rule has only states 0 to {}", count - 1));
        }
        Ok(own as u8)
    }
}

/// Where a reader puts the cells that it finds.
pub(super) struct Canvas {
    pub states: States,
    tree: Builder,
    list: Vec<(i64, i64, u8)>,
}

impl Canvas {
    pub fn new(states: States) -> Canvas {
        Canvas { states, tree: Builder::default(), list: Vec::new() }
    }

    /// Adds `length` cells in one of the file's states, from (x, y) rightwards.
    pub fn add(&mut self, x: i128, y: i128, length: u64, state: u64) -> Result<()> {
        let state = self.states.translate(state)?;
        if state == 0 || length == 0 {
            return Ok(());
        }
        let (first, last, y) = (coordinate(x)?, coordinate(x + i128::from(length) - 1)?, coordinate(y)?);
        match self.states {
            States::Many(_) if length > MAX_LISTED_CELLS - self.list.len() as u64 => return Err(too_many_listed()),
            States::Many(_) => self.list.extend((first..=last).map(|x| (y, x, state))),
            _ => self.tree.add_run(first, y, length)?,
        }
        Ok(())
    }

    /// Adds the cell (x + i, y) in state 1, for each bit i of `bits`.
    pub fn add_row(&mut self, x: i128, y: i128, bits: u64) -> Result<()> {
        match self.states {
            _ if bits == 0 => Ok(()),
            States::Many(_) => (0..64).try_for_each(|i| self.add(x + i, y, 1, bits >> i & 1)),
            _ => self.tree.add_row(coordinate(x)?, coordinate(y)?, bits),
        }
    }

    pub fn finish(mut self) -> Cells {
        match self.states {
            States::Many(_) => {
                self.list.sort_unstable();
                self.list.dedup();
                Cells::List(self.list)
            }
            _ => Cells::Tree(self.tree.finish()),
        }
    }
}

fn coordinate(value: i128) -> Result<i64> {
    value.try_into().map_err(|_| Error::Limit("a cell lies more than 2^63 from the origin".into()))
}

pub(super) fn too_many_listed() -> Error {
    Error::Limit(format!("a pattern of more than two states may have at most {MAX_LISTED_CELLS} cells"))
}
