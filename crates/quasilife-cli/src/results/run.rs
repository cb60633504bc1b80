//! How the run of one pattern ended, in JSON and in words.

use std::io::{self, Write};

use quasilife::{Count, Fate, Journey, Neighbourhood, Pattern, with_noun};
use serde::Serialize;

use crate::terminal::LONGEST_WORD;

/// What is said of a run that has passed [`quasilife::Limit::Work`].
pub const STOPPED_BY_WORK: &str =
    "Stopped there by the usual limit on work; with --max-generations it is followed further";

#[derive(Serialize)]
pub struct RunSummary {
    tiling: &'static str,
    rule: String,
    #[serde(skip)]
    states: usize,
    /// Only if it is not the usual one.
    #[serde(skip_serializing_if = "Option::is_none")]
    neighbourhood: Option<String>,
    generation: Count,
    population: Count,
    #[serde(flatten)]
    stability: Option<Stability>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trace: Option<Journey>,
}

/// The first three are null if the pattern is unsettled.
#[derive(Serialize)]
struct Stability {
    lifetime: Option<Count>,
    period: Option<u64>,
    reach: Option<u64>,
    max_generations: u64,
    max_reach: u64,
}

impl RunSummary {
    pub fn of_fate(Fate { pattern, measures, limits, .. }: &Fate) -> RunSummary {
        let stability = Stability {
            lifetime: measures.map(|_| pattern.generation().clone()),
            period: measures.map(|measures| measures.period),
            reach: measures.map(|measures| measures.reach),
            max_generations: limits.max_generations(),
            max_reach: limits.max_reach(),
        };
        RunSummary { stability: Some(stability), ..RunSummary::new(pattern) }
    }

    pub fn new(pattern: &Pattern) -> RunSummary {
        let neighbourhood = pattern.world().neighbourhood();
        RunSummary {
            tiling: pattern.world().tiling().name(),
            rule: pattern.rule().to_string(),
            neighbourhood: (neighbourhood != Neighbourhood::default()).then(|| neighbourhood.to_string()),
            states: pattern.rule().states(),
            generation: pattern.generation().clone(),
            population: pattern.population(),
            stability: None,
            trace: None,
        }
    }

    /// The first line of [`print`](Self::print).
    pub fn print_population(&self, out: &mut dyn Write) -> io::Result<()> {
        let RunSummary { tiling, rule, neighbourhood, generation, population, .. } = self;
        let rule =
            if rule.len() > LONGEST_WORD { &format!("A table of {} states (see --json)", self.states) } else { rule };
        let rule = neighbourhood.as_ref().map_or_else(|| rule.into(), |kind| format!("{rule} with {kind} neighbours"));
        writeln!(out, "{rule} on the {tiling} tiling: population {population} at generation {generation}")
    }

    pub fn print(&self, out: &mut dyn Write) -> io::Result<()> {
        self.print_population(out)?;
        if let Some(journey) = &self.trace {
            print_journey(journey, out)?;
        }
        match &self.stability {
            Some(Stability { lifetime: Some(lifetime), period: Some(period), reach: Some(reach), .. }) => {
                writeln!(
                    out,
                    "Settled at generation {lifetime} with period {period}, after reaching {}",
                    with_noun(reach, "tile")
                )
            }
            Some(Stability { max_generations, max_reach, .. }) => {
                writeln!(out, "Unsettled within --max-generations {max_generations} and --max-reach {max_reach}")
            }
            None => Ok(()),
        }
    }
}

fn print_journey(journey: &Journey, out: &mut dyn Write) -> io::Result<()> {
    let Journey { length, generations, distance, furthest, .. } = journey;
    let generations = with_noun(generations, "generation");
    let moved = format!("a path of length {length}, ending {distance:.1} edges from its start");
    match journey.period {
        Some(period) if journey.looped => {
            writeln!(out, "A loop of length {length} and period {period}, at most {furthest:.1} edges from its start")
        }
        Some(period) => writeln!(out, "At a standstill with period {period}, after {moved}"),
        None if journey.limit_passed.is_some() => {
            writeln!(out, "No loop within {generations}: {moved}\n{STOPPED_BY_WORK}")
        }
        None => writeln!(out, "No loop within {generations}: {moved}"),
    }
}
