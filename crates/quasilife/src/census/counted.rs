//! Objects that have been separated and counted elsewhere, as a GPU does.

use super::{AshPlace, Census, ExampleSoup, Occurrences, Totals};
use crate::object::Cycle;
use crate::settle::Ash;
use crate::{Result, RunOptions};

/// The objects of some soups whose ashes have been separated here, to check such counts.
#[derive(Default)]
pub(crate) struct Recount(Totals);

impl Census {
    /// Adds to the totals some objects that are like some members of a cycle.
    pub fn add_objects(&mut self, cycle: &Cycle, members: &[u32], occurrences: Occurrences, place: &mut AshPlace) {
        let label = self.labels.recognise(cycle, members, place);
        self.counter.totals.add(label, occurrences);
    }

    /// Adds the objects of an ash to a recount, and not to the totals. Gives their number.
    pub fn recount(
        &mut self,
        recount: &mut Recount,
        (example, ash, period): (ExampleSoup, &Ash, u64),
        place: &mut AshPlace,
        options: &RunOptions,
    ) -> Result<u64> {
        self.count([(example, ash, period)], place, options)?;
        let (_, objects) = self.counter.finders.pop().expect("the soup has just been counted");
        for label in self.counter.found.drain(self.counter.found.len() - objects..) {
            recount.0.add(label, Occurrences { count: 1, example });
        }
        Ok(objects as u64)
    }

    /// Whether the totals have each object of a recount at least as often, and at least as early.
    pub fn includes(&self, recount: &Recount) -> bool {
        recount.0.iter().all(|(label, some)| {
            let total = self.counter.totals.get(label);
            total.is_some_and(|total| total.count >= some.count && total.example <= some.example)
        })
    }
}
