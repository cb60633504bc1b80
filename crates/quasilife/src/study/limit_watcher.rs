//! Telling the user, while a study runs, that its soups keep passing a limit.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Batch;
use crate::settle::Limit;
use crate::{Rule, Setting};

/// A limit is worth a warning when so many soups of a setting have passed it,
const LEAST_SOUPS: u64 = 3;
/// and they are at least one in this many.
const LEAST_SHARE: u64 = 10;
/// A range of rules would otherwise fill the screen with them.
const MOST_WARNINGS: usize = 4;

pub(super) const GLIDER_ADVICE: &str =
    "Give --gliders to tell gliders from explosions, to count the gliders, and to spend less time on explosions";

/// Whether some soups are enough, among all, to be worth a warning.
pub(super) fn are_many(some: u64, all: u64) -> bool {
    some >= LEAST_SOUPS && some * LEAST_SHARE >= all
}

/// Watches the batches of one study, and warns when many of its soups pass a limit.
#[derive(Default)]
pub struct LimitWatcher {
    /// By index of setting.
    soups: FxHashMap<usize, u64>,
    passed: FxHashMap<(usize, Limit), u64>,
    /// With the advice that was given. A sweep would otherwise repeat it for each density.
    warned: FxHashSet<(Rule, String)>,
}

impl LimitWatcher {
    /// Takes in a batch of a setting, and gives the warnings that are now due.
    pub fn watch(&mut self, setting: &Setting, batch: &Batch) -> Vec<String> {
        let soups = self.soups.entry(batch.setting).or_default();
        *soups += batch.tally.soups;
        let mut warnings = Vec::new();
        for limit in [Limit::Reach, Limit::Generations, Limit::Gliders] {
            let passed = self.passed.entry((batch.setting, limit)).or_default();
            *passed += batch.outcomes.iter().filter(|soup| soup.limit_passed == Some(limit)).count() as u64;
            let is_due = are_many(*passed, *soups) && self.warned.len() < MOST_WARNINGS;
            if is_due && self.warned.insert((setting.rule.clone(), advice(setting, limit))) {
                let mut warning = format!("of {soups} soups of {setting} so far, {passed} {}", advice(setting, limit));
                if setting.may_hide_gliders() && limit == Limit::Reach {
                    warning += &format!(". {GLIDER_ADVICE}");
                }
                warnings.push(warning);
            }
        }
        warnings
    }
}

fn advice(setting: &Setting, limit: Limit) -> String {
    match limit {
        Limit::Reach if setting.limits.max_reach() < setting.region.size() => format!(
            "start on more tiles than the limit on reach, {}, and count as unsettled. Raise --max-reach",
            setting.limits.max_reach()
        ),
        Limit::Reach => format!(
            "spread over more than {} tiles, and count as unsettled. Lower --max-reach to give them up sooner, raise it to \
             follow them further, or confine them with --bounded",
            setting.limits.max_reach()
        ),
        Limit::Gliders => "gave off more gliders than are followed, and count as unsettled".into(),
        Limit::Work => unreachable!("a soup has no limit on work"),
        Limit::Generations => format!(
            "did not repeat within {}, and count as unsettled. Lower --max-generations to give them up sooner, \
             or raise it to follow them further",
            crate::with_noun(setting.limits.max_generations(), "generation")
        ),
    }
}
