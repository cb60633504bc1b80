//! Counting what changes on a plane, a generation at a time.

use fearless_simd::dispatch;

use super::Plane;
use crate::engine::Activity;
use crate::engine::square::pane::{Pane, Window};
use crate::{Interrupt, Result};

/// A plane with a trail, so that its panes keep their places.
pub(crate) struct CountingPlane {
    plane: Plane,
    /// For each pane, its cells and its trail as they were last counted.
    counted: Vec<[Pane; 2]>,
    pub activity: Activity,
}

impl CountingPlane {
    pub fn new(plane: Plane) -> CountingPlane {
        let counted = plane.panes.iter().zip(&plane.trail).map(|(&cells, &trail)| [cells, trail]).collect();
        let activity = Activity { population: plane.population, changes: 0, reach: plane.trail_size() };
        CountingPlane { plane, counted, activity }
    }

    pub fn step(&mut self, interrupt: &Interrupt) -> Result<()> {
        self.plane.advance(1, interrupt)?;
        let (Plane { panes, trail, awake, population, level, .. }, activity) = (&self.plane, &mut self.activity);
        self.counted.resize(panes.len(), Default::default());
        (activity.population, activity.changes) = (*population, 0);
        dispatch!(level.level, simd => {
            // A pane that has changed is awake.
            for index in awake.iter().map(|&index| index as usize) {
                let [cells, reached] = std::mem::replace(&mut self.counted[index], [panes[index], trail[index]]);
                activity.changes += u64::from(Window::load(simd, &cells).xor(&panes[index]).population());
                activity.reach += u64::from(Window::load(simd, &reached).xor(&trail[index]).population());
            }
        });
        Ok(())
    }
}
