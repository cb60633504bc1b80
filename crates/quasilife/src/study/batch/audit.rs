//! Taking in a GPU's results, and checking them on the CPU before the batch is reported.
//!
//! Each soup of the sample is run again by the sparse engine. Its measures and its number of objects must be the same, and the
//! GPU's totals must include the sample's objects. Those totals must also add up to the objects of all the soups, so if the
//! sample is the whole batch, they are exactly right.

use super::{PatchChoice, RunningBatch};
use crate::census::{ExampleSoup, Occurrences, Recount};
use crate::engine::gpu::gpu_failure;
use crate::settle::Outcome;
use crate::study::back_end::{CountedSoup, CountedSoups};
use crate::{Measures, Result};

/// A run checks so many soups of each setting, before it takes only a sample.
pub(in crate::study) const OPENING_SOUPS: u64 = 256;
/// It is prime, so the sample goes through every lane of a word.
const SAMPLE_EVERY: u64 = 16_381;

/// Which of a batch's soups are run again, if a GPU has run them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::study) enum Audit {
    Whole,
    /// Those whose numbers are multiples of `SAMPLE_EVERY`, or if there is none, the one in the middle.
    Sample,
}

impl Audit {
    fn sample(self, soups: &[CountedSoup]) -> Vec<&CountedSoup> {
        let is_chosen = |soup: &&CountedSoup| self == Audit::Whole || soup.number.is_multiple_of(SAMPLE_EVERY);
        let mut sample: Vec<_> = soups.iter().filter(is_chosen).collect();
        if sample.is_empty() {
            sample.extend(soups.get(soups.len() / 2));
        }
        sample
    }
}

impl RunningBatch<'_> {
    /// This must come before any other soup of the batch has ended.
    pub(super) fn take_counted(&mut self, counted: &CountedSoups, audit: Audit) -> Result<()> {
        let seed = self.prepared.site.setting.seed;
        let (mut place, mut members) = (self.prepared.place(PatchChoice::Main), Vec::new());
        for object in &counted.objects {
            let example = ExampleSoup { number: object.first_soup, seed };
            members.clear();
            members.extend(object.members.clone());
            self.census.add_objects(&counted.tiles, &members, Occurrences { count: object.count, example }, &mut place);
        }
        self.check(counted, audit)?;
        for soup in &counted.soups {
            self.ends[(soup.number - self.first) as usize] = Some(soup.end);
        }
        self.on_gpu = counted.soups.len() as u64;
        self.pass_ended_soups();
        Ok(())
    }

    fn check(&mut self, counted: &CountedSoups, audit: Audit) -> Result<()> {
        let mut recount = Recount::default();
        for soup in audit.sample(&counted.soups) {
            let (site, patch) = (&self.prepared.site, &mut self.prepared.main.patch);
            let outcome = self.finisher.run_from_start(site, patch, soup.number)?;
            let example = ExampleSoup { number: soup.number, seed: site.setting.seed };
            let objects = match &outcome {
                Outcome::Settled(_, ash) => {
                    let mut place = self.prepared.place(PatchChoice::Main);
                    self.census.recount(&mut recount, (example, ash), &mut place, self.options)?
                }
                Outcome::Unsettled(_) => 0,
            };
            if (outcome.measures(), objects) != (soup.end.ok(), soup.objects) {
                let id = self.prepared.site.setting.soup(soup.number)?;
                let (found, expected) =
                    (described(soup.end.ok(), soup.objects), described(outcome.measures(), objects));
                return Err(gpu_failure(format_args!(
                    "the GPU is wrong about {id}: it gives {found}, and the CPU {expected}"
                )));
            }
        }
        let in_soups: u64 = counted.soups.iter().map(|soup| soup.objects).sum();
        let in_totals: u64 = counted.objects.iter().map(|object| object.count).sum();
        if in_soups != in_totals || !self.census.includes(&recount) {
            let (setting, last) = (&self.prepared.site.setting, self.first + self.ends.len() as u64 - 1);
            let first = self.first;
            return Err(gpu_failure(format_args!(
                "the GPU is wrong about the objects in soups {first} to {last} of {setting}"
            )));
        }
        Ok(())
    }
}

fn described(measures: Option<Measures>, objects: u64) -> String {
    match measures {
        Some(Measures { lifetime, period, ash_population, reach }) => format!(
            "lifetime {lifetime}, period {period}, ash population {ash_population}, reach {reach} and {objects} objects"
        ),
        None => "an unsettled soup".into(),
    }
}
