//! Taking in a GPU's results, and checking them on the CPU before the batch is reported.
//!
//! Every batch has a sample, which the sparse engine runs again. Each such soup's measures and number of objects must be the
//! same, and the GPU's totals must include its objects. That says little about the counts of common objects, so some batches are
//! also *audited in full*: the CPU runs all their soups, and the two tallies must be equal.

use std::ops::Range;

use super::{Batch, PatchChoice, RunningBatch};
use crate::census::{ExampleSoup, Occurrences, Recount};
use crate::settle::Outcome;
use crate::study::back_end::{CountedSoup, CountedSoups};
use crate::{Error, Measures, Result, Setting};

/// A run audits in full its first so many soups of each setting.
pub(in crate::study) const OPENING_SOUPS: u64 = 256;
/// So it does the batch that has this soup, which is among the first of the largest size, and one in every so many soups after.
const FIRST_AUDITED_SOUP: u64 = 200_000;
const AUDIT_EVERY: u64 = 8_000_000;
/// It is prime, so the sample goes through every lane of a word.
const SAMPLE_EVERY: u64 = 16_381;

/// Whether a batch is audited in full wherever it comes in a run.
pub(in crate::study) fn has_audited_soup(soups: Range<u64>) -> bool {
    let next = soups.start.saturating_sub(FIRST_AUDITED_SOUP).next_multiple_of(AUDIT_EVERY) + FIRST_AUDITED_SOUP;
    soups.contains(&next)
}

/// The soups whose numbers are multiples of `SAMPLE_EVERY`, or if there is none, the one in the middle.
fn sample(soups: &[CountedSoup]) -> Vec<&CountedSoup> {
    let mut sample: Vec<_> = soups.iter().filter(|soup| soup.number.is_multiple_of(SAMPLE_EVERY)).collect();
    if sample.is_empty() {
        sample.extend(soups.get(soups.len() / 2));
    }
    sample
}

impl RunningBatch<'_> {
    /// This must come before any other soup of the batch has ended.
    pub(super) fn take_counted(&mut self, counted: &CountedSoups) -> Result<()> {
        let seed = self.prepared.site.setting.seed;
        let (mut place, mut members) = (self.prepared.place(PatchChoice::Main, self.options), Vec::new());
        for object in &counted.objects {
            let example = ExampleSoup { number: object.first_soup, seed };
            members.clear();
            members.extend(object.members.clone());
            self.census.add_objects(&counted.tiles, &members, Occurrences { count: object.count, example }, &mut place);
        }
        self.options.interrupt.check()?;
        self.check_sample(counted)?;
        for soup in &counted.soups {
            self.ends[(soup.number - self.first) as usize] = Some(soup.end);
        }
        self.on_gpu = counted.soups.len() as u64;
        self.pass_ended_soups();
        Ok(())
    }

    fn check_sample(&mut self, counted: &CountedSoups) -> Result<()> {
        let (mut recount, mut numbers_agree) = (Recount::default(), true);
        for soup in sample(&counted.soups) {
            let (site, patch) = (&self.prepared.site, &mut self.prepared.main.patch);
            let outcome = self.finisher.run_from_start(site, patch, soup.number)?;
            compare_measures(&site.setting, soup.number, soup.end.ok(), outcome.measures())?;
            if let Outcome::Settled(measures, ash) = &outcome {
                let example = ExampleSoup { number: soup.number, seed: site.setting.seed };
                let mut place = self.prepared.place(PatchChoice::Main, self.options);
                let objects =
                    self.census.recount(&mut recount, (example, ash, measures.period), &mut place, self.options)?;
                numbers_agree &= objects == soup.objects;
            }
        }
        let in_soups: u64 = counted.soups.iter().map(|soup| soup.objects).sum();
        let in_totals: u64 = counted.objects.iter().map(|object| object.count).sum();
        if !numbers_agree || in_soups != in_totals || !self.census.includes(&recount) {
            return Err(wrong_objects(&self.prepared.site.setting, self.first..self.first + self.ends.len() as u64));
        }
        Ok(())
    }
}

/// Audits a batch in full.
pub(super) fn compare(setting: &Setting, on_gpu: &Batch, on_cpu: &Batch) -> Result<()> {
    for (number, (&found, &expected)) in on_gpu.soups.clone().zip(on_gpu.outcomes.iter().zip(&on_cpu.outcomes)) {
        compare_measures(setting, number, found.measures, expected.measures)?;
    }
    if on_gpu.tally != on_cpu.tally {
        return Err(wrong_objects(setting, on_gpu.soups.clone()));
    }
    Ok(())
}

fn compare_measures(setting: &Setting, number: u64, on_gpu: Option<Measures>, on_cpu: Option<Measures>) -> Result<()> {
    if on_gpu == on_cpu {
        return Ok(());
    }
    let (id, found, expected) = (setting.soup(number)?, described(on_gpu), described(on_cpu));
    Err(wrong_about(&format!("{id}: it gives {found}, and the CPU {expected}")))
}

fn described(measures: Option<Measures>) -> String {
    match measures {
        Some(Measures { lifetime, period, ash_population, reach }) => {
            format!("lifetime {lifetime}, period {period}, ash population {ash_population} and reach {reach}")
        }
        None => "an unsettled soup".into(),
    }
}

fn wrong_objects(setting: &Setting, soups: Range<u64>) -> Error {
    wrong_about(&format!("the objects in soups {} to {} of {setting}", soups.start, soups.end - 1))
}

fn wrong_about(what: &str) -> Error {
    Error::Gpu(format!(
        "the GPU is wrong about {what}. That has not been stored. Most soups are not checked, so distrust all that this GPU has run"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_batch_in_every_eight_million_soups_is_audited_in_full() {
        let starts = (0..20_000_000).step_by(10_000).filter(|&start| has_audited_soup(start..start + 10_000));
        assert_eq!(starts.collect::<Vec<_>>(), [200_000, 8_200_000, 16_200_000]);
    }
}
