//! `quasilife soup`.

mod novelties;
mod silence;

use std::collections::BTreeSet;
use std::io::{self, IsTerminal, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use quasilife::{Ending, Engine, Gpu, LimitWatcher, Paths, Record, Setting, Store, Study, Sweep, WholeFile};

use novelties::NoveltyPrinter;

use crate::flags::{
    AnalysisFlags, CatalogueFlag, ChoiceFlags, ChoiceSet, PlotFlags, SpeedFlags, choice_flag, count, page_path,
    store_path, time,
};
use crate::results::{ReportPage, print_study};
use crate::terminal::{print_json, progress_bar, tell};

const USUAL_SOUPS: u64 = 100_000;

/// Run random soups, and report their lifetimes, ash and objects
#[derive(clap::Args)]
#[command(after_help = "Examples:
  quasilife soup
  quasilife soup --tiling rhomb --density 0.05..0.95:0.05 --soups 1e4 --json
  quasilife soup --tiling kite-dart --rule B3/S23,B36/S23 --csv soups.csv
  quasilife soup --rule B3/S23..B3678/S235678 --bounded --soups 1024 --max-generations 1000 --report map.html
  quasilife soup --tiling hat,spectre,bricks.json --soups 1e4
  quasilife soup --tiling square --box 16x16 --density 0.5
  quasilife soup --tiling rhomb --tiles 12 --rule B2/S/C4 --gliders
  quasilife soup --soups 1e4 --series series.csv --types --plots plots
  quasilife soup --rule B36/S23 --catalogue mine.csv
  quasilife soup --gpu --soups 1e9 --db census.db
  quasilife soup --density 0.1..0.9:0.1 --time 8h --db night.db --report night.html")]
pub struct Arguments {
    /// How many soups of each setting [default: 100000; with --time, as many as fit]
    #[arg(long, value_name = "N", value_parser = count)]
    soups: Option<u64>,
    /// The number of the first soup
    #[arg(long, value_name = "N", default_value = "0", value_parser = count)]
    first: u64,
    /// Stop after a time such as 90s, 45m, 8h or 2d, and show what there is. That covers --series and --types
    #[arg(long, value_name = "TIME", value_parser = time, allow_hyphen_values = true)]
    time: Option<Duration>,
    /// Keep the results in a store, and run only the soups that it lacks
    #[arg(long, value_name = "FILE", value_parser = store_path)]
    db: Option<PathBuf>,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    /// Write a row for each soup; - is standard output, in place of the tables
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Also write one web page with plots and a gallery
    #[arg(long, value_name = "FILE.html", value_parser = page_path)]
    report: Option<PathBuf>,
    #[command(flatten)]
    sweep: ChoiceFlags<Arguments>,
    #[command(flatten)]
    analysis: AnalysisFlags,
    #[command(flatten)]
    plots: PlotFlags,
    #[command(flatten)]
    catalogue: CatalogueFlag,
    #[command(flatten)]
    speed: SpeedFlags,
    /// Run each soup by itself, tile by tile: a slow way to check the usual engines
    #[arg(long)]
    one_by_one: bool,
    /// Run the soups on a GPU. --gpu=N or --gpu=NAME picks one from `quasilife gpus`; --gpu=software accepts an emulated one
    #[arg(long, value_name = "WHICH", num_args = 0..=1, default_missing_value = "auto", conflicts_with = "one_by_one")]
    gpu: Option<String>,
}

impl ChoiceSet for Arguments {
    fn flags() -> impl Iterator<Item = clap::Arg> {
        Sweep::CHOICES
            .iter()
            .map(|choice| choice_flag(choice).help_heading("Settings (each combination of the lists is one)"))
    }
}

/// Says which GPU it is, and what it cannot run.
fn open_gpu(choice: &str, settings: &[Setting]) -> Result<Gpu> {
    let gpu = Gpu::open(choice)?;
    tell("GPU", &gpu.adapter().to_string())?;
    for refusal in settings.iter().filter_map(|setting| gpu.refusal(setting)).collect::<BTreeSet<_>>() {
        tell("note", &refusal)?;
    }
    Ok(gpu)
}

impl Arguments {
    fn soups(&self) -> Result<Range<u64>> {
        let soups = match (self.soups, self.time) {
            (None, Some(_)) => Study::MAX_SOUPS.saturating_sub(self.first).max(1),
            (soups, _) => soups.unwrap_or(USUAL_SOUPS),
        };
        ensure!(soups > 0, "--soups: there must be at least one soup");
        Ok(self.first..self.first.checked_add(soups).context("--first: the number is too large")?)
    }

    fn check_paths(&self) -> Result<Paths> {
        let mut paths = Paths::default();
        self.catalogue.note(&mut paths);
        let mut paths = self.sweep.paths(paths, self.db.as_deref())?;
        if let Some(csv) = &self.csv
            && csv != Path::new("-")
        {
            paths.writes("the CSV", csv)?;
        }
        if let Some(page) = &self.report {
            paths.writes("the report", page)?;
        }
        Ok(paths)
    }

    pub fn execute(self) -> Result<()> {
        let deadline = self.time.and_then(|time| Instant::now().checked_add(time));
        let (mut paths, catalogue) = (self.check_paths()?, self.catalogue.load()?);
        let (soups, is_endless) = (self.soups()?, self.soups.is_none() && self.time.is_some());
        let settings = self.sweep.applied_to(Sweep::default())?.settings()?;
        if let Some(warning) = settings[0].check_soups(&soups)? {
            tell("warning", &warning)?;
        }
        ensure!(
            !(is_endless && self.csv.is_some() && settings.len() > 1),
            "--csv takes the settings one by one, so with --time it needs --soups"
        );
        let is_quiet = self.csv.as_deref() == Some(Path::new("-"));
        ensure!(!(is_quiet && self.json), "--json and the rows cannot both go to standard output; give --csv a file");
        ensure!(
            !(is_quiet && self.analysis.types),
            "--types and the rows cannot both go to standard output; give --csv a file"
        );
        self.analysis.check_plots_are_written(self.report.is_some() || self.plots.are_given())?;
        let csv = self.csv.as_deref().filter(|_| !is_quiet);
        let mut options = self.speed.start()?;
        options.engine = if self.one_by_one { Engine::Sparse } else { Engine::Auto };
        options.gpu = self.gpu.as_deref().map(|choice| open_gpu(choice, &settings)).transpose()?;
        let mut file = csv.map(WholeFile::create_for_results).transpose()?;
        let page = self.report.as_deref().map(ReportPage::create).transpose()?;
        self.plots.prepare(&paths)?;
        let series_file = self.analysis.open(&mut paths)?;
        let mut store = self.db.as_ref().map(Store::open).transpose()?;

        let (mut study, mut stdout) = (Study::new(&settings, soups.clone()).with_store(store.as_mut()), io::stdout());
        if is_quiet {
            study = study.with_rows(&mut stdout);
        } else if let Some(file) = &mut file {
            study = study.with_rows(file);
        }
        study = study.with_time_limit(self.time);
        let own_time = self.time.and_then(|time| self.analysis.time_for_study(time, is_endless));
        let to_run = study.soups_to_run()?;
        let progress = progress_bar(if is_endless { None } else { Some(to_run) }, "soups")?;
        let mut novelties = NoveltyPrinter::new(&catalogue, io::stderr().is_terminal());
        let mut limits = LimitWatcher::default();
        let bar = progress.clone();
        // A failure to write must not end a night's run.
        let warn = move |warning: &str| drop(bar.suspend(|| tell("warning", warning)));
        let results = silence::watch(silence::PATIENCE, warn.clone());
        let (start, mut is_out_of_time) = (Instant::now(), false);
        let findings = study.run(&options, |batch| {
            let _ = results.send(());
            limits.watch(&settings[batch.setting], batch).iter().for_each(|warning| warn(warning));
            novelties.watch(&settings[batch.setting], &batch.tally, &progress);
            progress.inc(batch.tally.soups());
            // This is looked at only here, so that a study that is slow to start still has some soups.
            is_out_of_time |= progress.position() < to_run && own_time.is_some_and(|time| start.elapsed() >= time);
            if is_out_of_time { Err(quasilife::Error::Interrupted) } else { Ok(()) }
        });
        drop(results);
        // Finishing moves the bar to its end.
        let done = progress.position();
        progress.finish_and_clear();
        let mut findings = findings?;
        if is_out_of_time && !options.interrupt.is_raised() {
            findings.ending = Ending::OutOfTime;
        }
        let is_interrupted = findings.ending == Ending::Interrupted;
        let listed = file.filter(|_| !is_interrupted).map_or(Ok(()), WholeFile::commit);

        // If running the soups again fails or is interrupted, the study's own results are still shown.
        let (report, analysed) =
            match self.analysis.full_report(&findings.records, &catalogue, series_file, deadline, &options) {
                Ok(report) => (report, Ok(())),
                Err(error) => (self.analysis.quick_report(&findings.records, &catalogue), Err(error)),
            };
        // The page comes before the tables, whose pipe may close. It too shows what there is after a Ctrl-C.
        if options.interrupt.is_raised() {
            options.interrupt = Default::default();
        }
        let paged = page.map_or(Ok(()), |page| page.write(&report, self.db.as_deref(), &options));
        let plotted = self.plots.write(|| report.plots(), &paths, &options);
        let mut print = || -> Result<()> {
            let is_beyond =
                |record: &Record| record.ranges().iter().any(|own| own.start < soups.start || own.end > soups.end);
            if findings.records.iter().any(is_beyond) {
                writeln!(
                    io::stderr(),
                    "The store holds more soups than were asked for, and the results include them."
                )?;
            }
            if self.json {
                print_json(report.summary())?;
            } else if !is_quiet {
                print_study(&mut stdout, report.summary())?;
            }
            novelties.finish()?;
            if analysed.is_err() && store.is_some() {
                tell("note", "`report` can still make the series or the types from the store")?;
            }
            if findings.ending != Ending::Finished {
                let advice = format!(" They are stored, and the {} carries on.", self.sweep.same_command());
                writeln!(
                    io::stderr(),
                    "Stopped after {}.{}",
                    quasilife::with_noun(done, "soup"),
                    if store.is_some() { &advice } else { "" }
                )?;
                let empty = findings.records.iter().find(|record| record.ranges().is_empty());
                if let Some(record) = empty.filter(|_| !is_interrupted) {
                    writeln!(io::stderr(), "No soup of {} ended in that time. {}", record.setting(), silence::ADVICE)?;
                }
            }
            if self.gpu.is_some() {
                let (on_gpu, on_cpu) = (findings.on_gpu, done - findings.on_gpu);
                writeln!(io::stderr(), "{on_gpu} soups on the device, {on_cpu} on the CPU")?;
            }
            Ok(())
        };
        let printed = print();
        listed?;
        paged.and(plotted).and(analysed)?;
        report.check_plots()?;
        // After a hang-up there may be no terminal left to print to.
        if is_interrupted { Err(quasilife::Error::Interrupted.into()) } else { printed }
    }
}
