//! `quasilife scan`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use quasilife::{
    Engine, FateKind, Paths, RuleFamily, RuleRange, RuleResult, Scan, ScanResults, ScanRules, Sees, Store, Sweep,
    WholeFile,
};

use crate::flags::{ChoiceFlags, ChoiceSet, SpeedFlags, choice_flag, count, page_path, store_path, tilings_help, time};
use crate::results::{ReportPage, print_gliders, print_guns};
use crate::terminal::{print_json, progress_bar, table, word_if_short};

const MOST_RULES_SHOWN: usize = 20;

/// Search many rules for gliders, from small seeds at many sites
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("search").required(true).multiple(true), after_help = "Examples:
  quasilife scan --tiling rhomb --rules B2/S/C4..B2345/S01234/C4 --report scan.html
  quasilife scan --tiling square --rules B3/S23..B3678/S235678 --db scans.db --csv rules.csv
  quasilife scan --tiling hexagonal --branch
  quasilife scan --tiling hat --branch --states 4 --time 1m
  quasilife scan --tiling rhomb --branch --sees kind,neighbour-kinds")]
pub struct Arguments {
    /// Every Life-like or Generations rule that has all the counts of the first and only counts of the second
    #[arg(long, value_name = "FIRST..LAST", group = "search")]
    rules: Option<RuleRange>,
    /// Search a whole family at once, by branching on its rules' entries: the tables of --states and --sees, or a range. A family
    /// that is too large to cover is hunted through
    #[arg(long, group = "search")]
    branch: bool,
    /// Hunt through the tables of --states, however few they are
    #[arg(long, group = "search", conflicts_with_all = ["rules", "branch", "sees"])]
    evolve: bool,
    /// The states of the tables, from 2 to 8 [default: 2; with --evolve, 4]
    #[arg(long, value_name = "N", conflicts_with = "rules")]
    states: Option<usize>,
    /// What the tables see besides states: any of kind, neighbour-kinds and contacts, with commas between
    #[arg(long, value_name = "LIST", conflicts_with = "rules")]
    sees: Option<Sees>,
    /// End a hunt after so many lineages, with a result that does not depend on the machine
    #[arg(long, visible_alias = "steps", value_name = "N", value_parser = count, conflicts_with = "rules")]
    lineages: Option<u64>,
    /// Stop after a time such as 90s, 45m or 8h, and show what there is [default for a hunt: 5m]
    #[arg(long, value_name = "TIME", value_parser = time, allow_hyphen_values = true)]
    time: Option<Duration>,
    /// Keep the results in a store, and try only the rules that it lacks
    #[arg(long, value_name = "FILE", value_parser = store_path)]
    db: Option<PathBuf>,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    /// Write a row for every rule of the range; - is standard output, in place of the tables
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Also write one web page, with a map of the range and the gliders in flight
    #[arg(long, value_name = "FILE.html", value_parser = page_path)]
    report: Option<PathBuf>,
    /// How many seeds each rule is tried on [default: 256]
    #[arg(long, value_name = "N", value_parser = count, help_heading = "Seeds")]
    seeds: Option<u64>,
    /// With --branch, try every seed of up to so many touching tiles, in all its surroundings
    #[arg(long, value_name = "N", value_parser = count, requires = "branch", conflicts_with = "seeds", help_heading = "Seeds")]
    all_seeds: Option<u64>,
    /// With --rules, give a seed up as soon as it has more tiles than --glider-cap, as --branch does
    #[arg(long, requires = "rules", help_heading = "Seeds")]
    within_cap: bool,
    #[command(flatten)]
    choices: ChoiceFlags<Arguments>,
    #[command(flatten)]
    speed: SpeedFlags,
    /// Run each seed by itself, tile by tile: a slow way to check the lanes
    #[arg(long)]
    one_by_one: bool,
}

impl ChoiceSet for Arguments {
    fn flags() -> impl Iterator<Item = clap::Arg> {
        Sweep::CHOICES.iter().filter_map(|choice| {
            let flag = choice_flag(choice).help_heading("Seeds").value_delimiter(None).action(clap::ArgAction::Set);
            Some(match choice.name {
                "tiling" => flag.value_name("T").default_value("rhomb").help(tilings_help()),
                "tiles" => flag
                    .value_name("N")
                    .help("How many tiles round the site are in a seed [default: 12; for tables, 4]"),
                "density" => {
                    flag.value_name("P").help("The chance that each starts alive [default: 0.3; for tables, 0.6]")
                }
                "start_states" => {
                    flag.help("Start live tiles in the states 1 to N, with equal chances [default: 1; for tables, all]")
                }
                "seed" => flag.help("Another number, or random, gives other seeds, sites and tables [default: 1]"),
                "max_generations" => {
                    flag.help("Give a seed up as undecided when lifetime + period would pass this [default: 1000]")
                }
                "glider_cap" => flag.help("The most tiles that a glider may have [default: 32; with --branch, 12]"),
                "offsets" | "neighbourhood" | "symmetry" | "glider_distance" => flag,
                _ => return None,
            })
        })
    }
}

impl Arguments {
    fn scan(&self) -> Result<Scan> {
        let rules = match (self.rules.clone(), self.branch) {
            (Some(range), false) => ScanRules::Range(range),
            (Some(range), true) => ScanRules::Branch(range.into()),
            (None, true) => {
                ScanRules::Branch(RuleFamily::tables(self.states.unwrap_or(2), self.sees.unwrap_or_default())?)
            }
            (None, false) => ScanRules::Evolve(self.states.unwrap_or(4)),
        };
        let sweep = self.choices.applied_to(rules.usual_seeds())?;
        ensure!(self.lineages != Some(0), "--lineages: there must be at least one");
        let scan = Scan::new(rules, &sweep, self.seeds)?.with_lineages(self.lineages).with_all_seeds(self.all_seeds)?;
        let time = self.time.or(scan.usual_time_limit());
        Ok(if self.within_cap { scan.within_cap() } else { scan }.with_time_limit(time))
    }

    pub fn execute(self) -> Result<()> {
        let (scan, mut paths) = (self.scan()?, self.choices.paths(Paths::default(), self.db.as_deref())?);
        if let Some(page) = &self.report {
            paths.writes("the report", page)?;
        }
        let csv = self.csv.as_ref().filter(|&csv| csv.as_os_str() != "-");
        let prints_rows = self.csv.is_some() && csv.is_none();
        ensure!(
            !(prints_rows && self.json),
            "--json and the rows cannot both go to standard output; give --csv a file"
        );
        csv.iter().try_for_each(|csv| paths.writes("the CSV", csv))?;
        let mut options = self.speed.start()?;
        options.engine = if self.one_by_one { Engine::Sparse } else { Engine::Auto };
        let page = self.report.as_deref().map(ReportPage::create).transpose()?;
        let csv = csv.map(WholeFile::create_for_results).transpose()?;
        let mut store = self.db.as_ref().map(Store::open).transpose()?;

        let progress = match &self.rules {
            Some(range) if !self.branch => progress_bar(Some(range.count()), "rules")?,
            _ => progress_bar(None, "branches")?,
        };
        let results = scan.run_with_store(store.as_mut(), &options, |rules| progress.set_position(rules));
        progress.finish_and_clear();
        let (results, is_interrupted) = (results?, options.interrupt.is_raised());

        // The page comes before the tables, whose pipe may close. It too shows what there is after a Ctrl-C.
        if is_interrupted {
            options.interrupt = Default::default();
        }
        let paged = page.map_or(Ok(()), |page| page.write_scan(&results, self.db.as_deref(), &options));
        let listed = csv.map_or(Ok(()), |csv| csv.fill(|file| results.write_csv(&options.interrupt, file)));
        let printed = match (self.json, prints_rows) {
            (true, _) => print_json(&results),
            (_, true) => results.write_csv(&options.interrupt, &mut io::stdout()).map_err(Into::into),
            _ => print_scan(&mut io::stdout(), &results),
        };
        paged?;
        listed?;
        if !results.finished && !results.retired && (results.lineages.is_none() || is_interrupted) {
            let advice = if store.is_some() {
                format!(" The {} carries on from there.", self.choices.same_command())
            } else {
                String::new()
            };
            let (count, what) = results.branches.map_or((results.rules_tried, "rules"), |count| (count, "branches"));
            writeln!(io::stderr(), "Stopped after {count} {what}.{advice}")?;
        }
        if is_interrupted {
            bail!(quasilife::Error::Interrupted);
        }
        printed
    }
}

fn print_scan(out: &mut dyn Write, results: &ScanResults) -> Result<()> {
    let (found, stop) = (results.rules_with_gliders(), if results.branches.is_some() { "." } else { "" });
    writeln!(out, "{}: {}{stop}\n", results.description(), results.extent())?;
    if results.rules.is_empty() {
        return Ok(());
    }
    let whose = match (&results.covered, results.lineages) {
        (Some(_), _) => "branches",
        (_, Some(_)) => "seeds of each lineage's last rule",
        _ => "seeds",
    };
    writeln!(out, "  Fates of the {whose}: {}\n", results.fates)?;
    let row = |rule: &RuleResult| {
        let numbers = FateKind::all().map(|fate| rule.fates.of(fate)).chain([rule.longest_period]);
        let numbers = [rule.gliders.len() as u64].into_iter().chain(numbers);
        numbers.map(|number| number.to_string()).chain([shortened_rule(rule)]).collect()
    };
    let fates: Vec<_> = FateKind::all().map(|fate| fate.to_string()).collect();
    let header = format!("species,{},longest period,rule", fates.join(","));
    table(out, &header, 0..fates.len() + 2, results.rules.iter().take(MOST_RULES_SHOWN).map(row))?;
    if results.rules.len() > MOST_RULES_SHOWN {
        writeln!(
            out,
            "  These are the best {MOST_RULES_SHOWN}; --json has {}, and --csv every one.\n",
            results.rules.len()
        )?;
    }
    if let Some(best) = found.first() {
        writeln!(out, "The gliders of {}\n", best.rule)?;
        print_gliders(out, &best.gliders)?;
        print_guns(out, &best.guns)?;
    }
    for note in &results.notes {
        writeln!(out, "Note: {note}")?;
    }
    Ok(())
}

/// A long word would hide the table. The best rule's is printed whole.
fn shortened_rule(RuleResult { rule, range, .. }: &RuleResult) -> String {
    range.clone().unwrap_or_else(|| word_if_short(rule))
}
