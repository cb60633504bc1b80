//! An open plane seen along its diagonals, which is how gliders leave it.

use super::Plane;
use crate::engine::square::pane::{MARGIN, SIDE};

/// The four diagonal directions.
const HEADINGS: [(i64, i64); 4] = [(1, 1), (1, -1), (-1, 1), (-1, -1)];

/// A pane that is at least two farther along a diagonal than every other with a live cell.
pub(crate) struct LeadingPane {
    index: usize,
    pub heading: (i64, i64),
    pub cells: Vec<(i64, i64)>,
    /// No live cell of another pane has a greater [`progress`].
    pub front: i64,
}

/// How far something is along a heading.
pub(crate) fn progress((x, y): (i64, i64), heading: (i64, i64)) -> i64 {
    x * heading.0 + y * heading.1
}

impl Plane {
    /// The leading panes that are awake and have this population.
    pub fn leading_panes(&self, population: u16) -> Vec<LeadingPane> {
        let awake = self.awake.iter().map(|&index| index as usize);
        let candidates = awake.filter(|&index| self.places[index].population == population);
        candidates.flat_map(|index| HEADINGS.iter().filter_map(move |&heading| self.leading(index, heading))).collect()
    }

    fn leading(&self, index: usize, heading: (i64, i64)) -> Option<LeadingPane> {
        let own = &self.places[index];
        let mut front = i64::MIN;
        for other in self.places.iter().filter(|other| other.population > 0 && other.position != own.position) {
            front = front.max(progress(other.position, heading));
            if front > progress(own.position, heading) - 2 {
                return None;
            }
        }
        let far_corner = (SIDE - 1) * (heading.0.max(0) + heading.1.max(0));
        let cells = self.list([(&self.panes[index], own)].into_iter());
        Some(LeadingPane { index, heading, cells, front: front.saturating_mul(SIDE) + far_corner })
    }

    /// Kills a pane's cells, and wakes nothing. They must have no effect on any others, now or later.
    pub fn remove(&mut self, pane: &LeadingPane) {
        self.panes[pane.index] = Default::default();
        self.population -= u64::from(std::mem::take(&mut self.places[pane.index].population));
    }

    /// How many of the cells (x, y), (x + 1, y + slope) and so on, `length` in all, are in the trail. The slope is 1 or -1.
    pub fn trail_on_diagonal(&self, (mut x, mut y): (i64, i64), slope: i64, length: i64) -> u64 {
        let (end, mut count) = (x + length, 0);
        while x < end {
            let (column, row) = (x.rem_euclid(SIDE), y.rem_euclid(SIDE));
            let within_pane = (end - x).min(SIDE - column).min(if slope > 0 { SIDE - row } else { row + 1 });
            if let Some(&index) = self.index.get(&(x.div_euclid(SIDE), y.div_euclid(SIDE))) {
                let trail = &self.trail[index as usize];
                let bit = |step| trail.row(MARGIN + row + slope * step) >> (MARGIN + column + step) & 1;
                count += u64::from((0..within_pane).map(bit).sum::<u32>());
            }
            (x, y) = (x + within_pane, y + slope * within_pane);
        }
        count
    }
}
