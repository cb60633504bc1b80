//! `quasilife identify`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use quasilife::{FateKind, Glider, Identification, Limit, Limits, Neighbourhood, Paths, ReadOptions};
use serde::Serialize;

use crate::flags::{
    FolderFlags, GraphFlag, LimitFlags, ObjectFlags, RuleArgument, SpeedFlags, TilingArgument, imposed, load,
    note_pattern, soup,
};
use crate::results::{ObjectRow, RunSummary, print_gliders, print_table};
use crate::terminal::print_json;

/// Find the fate of a pattern, and list its gliders and the objects that are left
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("source").required(true), after_help = "Examples:
  quasilife identify pattern.qlife
  quasilife identify --soup s1_rhomb_1000_0.35_1_n42 --json
  quasilife identify --object bat --graphs graphs
  quasilife identify --object goucher-glider --tiling rhomb
  quasilife identify oscillators.vtu -o objects --format svg")]
pub struct Arguments {
    /// A pattern file; - is standard input
    #[arg(group = "source")]
    file: Option<PathBuf>,
    /// The soup with this id, in place of a file
    #[arg(long, value_name = "SOUP-ID", group = "source", conflicts_with_all = ["rule", "neighbourhood"])]
    soup: Option<String>,
    /// Move the pattern to this tiling, of which its mesh is a piece; or that of an object; or the file of a soup's own tiling
    #[arg(long, value_name = "T")]
    tiling: Option<TilingArgument>,
    /// Use this rule in place of the file's
    #[arg(long, value_name = "R", value_parser = RuleArgument::parser(ReadOptions::for_rule))]
    rule: Option<RuleArgument<ReadOptions>>,
    /// Use this neighbourhood in place of the file's: vertex or edge
    #[arg(long, value_name = "KIND", alias = "neighborhood")]
    neighbourhood: Option<Neighbourhood>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    object: ObjectFlags,
    #[command(flatten)]
    folder: FolderFlags,
    #[command(flatten)]
    graphs: GraphFlag,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    speed: SpeedFlags,
}

#[derive(Serialize)]
struct IdentifyResult<'a> {
    #[serde(flatten)]
    summary: RunSummary,
    /// None unless the whole pattern settles.
    objects: Vec<ObjectRow<'a>>,
    fate: FateKind,
    limit_passed: Option<Limit>,
    gliders: &'a [Glider],
    /// The objects of a pattern that settles only when its gliders are taken off.
    remains: Vec<ObjectRow<'a>>,
}

impl Arguments {
    pub fn execute(self) -> Result<()> {
        let mut paths = Paths::default();
        if let Some(file) = &self.file {
            note_pattern(&mut paths, file);
        }
        if let Some(rule) = &self.rule {
            rule.note(&mut paths);
        }
        self.tiling.iter().for_each(|tiling| tiling.note(&mut paths));
        self.object.catalogue.note(&mut paths);
        let catalogue = self.object.catalogue.load()?;
        let soup = soup(self.soup.as_deref(), self.tiling.as_ref())?;
        let (soup, imposed) = (soup.as_ref(), imposed(self.rule.as_ref(), self.neighbourhood));
        let pattern = match (soup, self.object.pattern(&catalogue, self.tiling.as_ref(), None)?) {
            (Some(soup), _) => soup.pattern()?,
            (_, Some(object)) => imposed.imposed_on(object)?,
            _ => {
                let pattern = load(&self.file.context("give a pattern")?, &imposed)?.projected()?;
                match &self.tiling {
                    Some(tiling) => tiling.receive(pattern, None, &Default::default())?,
                    None => pattern,
                }
            }
        };
        let usual =
            Limits::for_start(pattern.world(), pattern.rule(), pattern.population().to_u64().unwrap_or(u64::MAX));
        let limits = self.limits.applied_to(soup.map_or(usual, |soup| soup.setting().limits()))?;
        let options = self.speed.start()?;
        self.folder.check(&pattern)?;
        let Identification { kind, fate, limits, limit_passed, inventory, gliders, .. } = match soup {
            Some(soup) => soup.identify(limits, &options)?,
            None => pattern.identify(limits, &options)?,
        };
        self.folder.write(
            inventory.finds.iter().map(|find| (&find.object, &find.pattern)),
            &catalogue,
            &paths,
            &options,
        )?;
        let objects: Vec<_> = inventory.finds.iter().map(|find| &find.object).collect();
        self.graphs.write(&objects, |place| Ok(inventory.finds[place].pattern.clone()), &paths, &options)?;

        let (summary, rows) = (RunSummary::of_fate(&fate, limits), ObjectRow::all_of(&inventory, &catalogue));
        if self.json {
            let (objects, remains) = if fate.measures.is_some() { (rows, Vec::new()) } else { (Vec::new(), rows) };
            return print_json(&IdentifyResult {
                summary,
                objects,
                fate: kind,
                limit_passed,
                gliders: &gliders,
                remains,
            });
        }
        let out = &mut io::stdout();
        if fate.measures.is_some() {
            summary.print(out)?;
        } else {
            summary.print_population(out)?;
            writeln!(out, "{}", why_it_ended(kind, limit_passed, limits))?;
        }
        writeln!(out, "Fate: {kind} ({})", meaning(kind))?;
        if !gliders.is_empty() {
            writeln!(out)?;
            print_gliders(out, &gliders)?;
        }
        if fate.measures.is_some() || !rows.is_empty() {
            print_table(&rows)?;
        }
        Ok(())
    }
}

/// For a pattern that has not settled as a whole.
fn why_it_ended(fate: FateKind, limit_passed: Option<Limit>, limits: Limits) -> String {
    match limit_passed {
        Some(Limit::Generations) => format!("Stopped there by --max-generations {}", limits.max_generations()),
        Some(Limit::Reach) => format!("Stopped there by --max-reach {}", limits.max_reach()),
        Some(_) => "Stopped there, as it had given off more gliders than are followed".into(),
        None if fate == FateKind::Gliders => "From there its gliders are clear, and the rest repeats".into(),
        None => "There it is as it was before, with more gliders clear of it".into(),
    }
}

fn meaning(fate: FateKind) -> &'static str {
    match fate {
        FateKind::Settled => "it repeats in place, or dies",
        FateKind::Gliders => "it settles, once its gliders are taken away",
        FateKind::Linear => "its population grew in step with time, as that of a gun, a puffer or a wick does",
        FateKind::Explosive => "its population grew faster and faster",
        _ => "it neither settled nor grew in a regular way; higher limits may tell",
    }
}
