//! `quasilife run`.

mod arranging;
mod motion;
mod series;

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use quasilife::{
    Count, Engine, Format, Frame, Limits, Neighbourhood, Offsets, Panels, Paths, Pattern, ReadOptions, Soup,
};

use arranging::ArrangingFlags;
use motion::{FilmFlags, GliderFlags};
use series::SeriesFlags;

use crate::flags::{
    Destination, LimitFlags, ObjectFlags, OutputFlags, RuleArgument, SpeedFlags, TilingArgument, imposed, load,
    note_pattern, soup,
};
use crate::results::RunSummary;
use crate::terminal::{print_json, tell};

/// Run one pattern, or convert or draw it
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("source").required(true), after_help = "Examples:
  quasilife run --soup s1_rhomb_1000_0.35_1_n42 --until-stable -o ash.svg
  quasilife run pattern.qlife --generations 100 -o later.png
  quasilife run acorn.rle --until-stable --series acorn.csv --plots plots
  quasilife run edited.json --until-stable --json
  quasilife run --object goucher-glider --tiling kite-dart --at 20,0 --trace path.svg
  quasilife run Goucher_glider.vtu --tiling rhomb --generations 1000 -o flown.png
  quasilife run --object glider --turn 180 --move-to 20,20 --join other.rle -o both.gif
  quasilife run gun.rle --embed rhomb --generations 120 -o gun.gif")]
pub struct Arguments {
    /// A pattern file; - is standard input
    #[arg(group = "source")]
    file: Option<PathBuf>,
    /// The soup with this id, in place of a file
    #[arg(long, value_name = "SOUP-ID", group = "source")]
    soup: Option<String>,
    /// A tiling's name or file. A pattern is moved to it, as from a mesh to the endless tiling that it is a piece of. An
    /// object is put on it [default: its own; for goucher-glider, kite-dart]. A soup on a tiling from a file needs that
    /// file, or a store that carries it
    #[arg(long, value_name = "T")]
    tiling: Option<TilingArgument>,
    /// Run this many generations on from the pattern's own
    #[arg(long, value_name = "N")]
    generations: Option<Count>,
    /// Run until the pattern repeats, and stop at the first generation that does
    #[arg(long, conflicts_with = "generations")]
    until_stable: bool,
    /// Use this rule in place of the pattern's: B3/S23, HighLife, B2/S/C4, goucher, or a file that holds a table. As in
    /// Golly it may end in V, for edge neighbours, or in H, for hexagons, and on squares in a torus or a plane, as in B3/S23:T30,20
    #[arg(long, value_name = "R", value_parser = RuleArgument::parser(ReadOptions::for_rule))]
    rule: Option<RuleArgument<ReadOptions>>,
    /// Use this neighbourhood in place of the pattern's: vertex or edge
    #[arg(long, value_name = "KIND", alias = "neighborhood")]
    neighbourhood: Option<Neighbourhood>,
    /// auto, reference, sparse, bit-parallel or hashlife
    #[arg(long, value_name = "NAME", default_value = "auto")]
    engine: Engine,
    /// The most memory for a square-grid engine, as in 500M or 8G [default: 4G]
    #[arg(long, value_name = "SIZE", value_parser = |text: &str| parse_size::Config::new().with_binary().parse_size(text))]
    memory: Option<u64>,
    /// Which tiling of its kind, for --object, --tiling or --embed
    #[arg(long, value_name = "LIST", allow_hyphen_values = true)]
    offsets: Option<Offsets>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    output: OutputFlags,
    /// Rings of dead tiles round the pattern, in a snapshot or picture
    #[arg(long, value_name = "RINGS", default_value_t = 2, value_parser = clap::value_parser!(u32).range(..=1000))]
    margin: u32,
    #[command(flatten)]
    film: FilmFlags,
    #[command(flatten)]
    object: ObjectFlags,
    #[command(flatten)]
    arranging: ArrangingFlags,
    #[command(flatten)]
    gliders: GliderFlags,
    #[command(flatten)]
    series: SeriesFlags,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    speed: SpeedFlags,
}

impl Arguments {
    /// The pattern before it is run.
    fn start(&self, soup: Option<&Soup>) -> Result<Pattern> {
        let imposed = imposed(self.rule.as_ref(), self.neighbourhood);
        let offsets = self.offsets.as_ref();
        let takes_offsets =
            self.object.is_given() || self.gliders.embeds() || (self.tiling.is_some() && soup.is_none());
        ensure!(
            offsets.is_none() || takes_offsets,
            "--offsets goes with --object or --embed, or with a file and --tiling"
        );
        let own_offsets = offsets.filter(|_| !self.gliders.embeds());
        let read = |file: &Path| match (load(file, &imposed)?, &self.tiling) {
            (pattern, Some(tiling)) => tiling.receive(pattern, own_offsets, &Default::default()),
            (pattern, None) => Ok(pattern),
        };
        let catalogue = self.object.catalogue.load()?;
        let pattern = match (soup, self.object.pattern(&catalogue, self.tiling.as_ref(), own_offsets)?) {
            (Some(soup), _) => imposed.imposed_on(soup.pattern()?)?,
            (_, Some(object)) => imposed.imposed_on(object)?,
            _ => read(self.file.as_deref().context("give a pattern")?)?,
        };
        self.gliders.embed(self.arranging.arrange(pattern, read)?, offsets)
    }

    /// The only input that may be overwritten is the pattern's own file, by its later generation.
    fn check_paths(&self) -> Result<Paths> {
        let (mut paths, mut source) = (Paths::default(), Paths::default());
        self.object.catalogue.note(&mut paths);
        if let Some(rule) = &self.rule {
            rule.note(&mut paths);
        }
        if let Some(tiling) = &self.tiling {
            tiling.note(&mut paths);
        }
        self.arranging.join.iter().for_each(|file| note_pattern(&mut paths, file));
        self.file.iter().for_each(|file| note_pattern(&mut source, file));
        for trace in self.gliders.trace_files() {
            source.check("a trace", trace)?;
            paths.writes("a trace", trace)?;
        }
        if let Some(output) = self.output.path() {
            paths.writes("the output", output)?;
            if !self.output.is_pattern() {
                source.check("a picture", output)?;
            }
        }
        self.file.iter().for_each(|file| note_pattern(&mut paths, file));
        self.series.prepare(self.generations.as_ref(), &mut paths)?;
        Ok(paths)
    }

    pub fn execute(self) -> Result<()> {
        let paths = self.check_paths()?;
        let soup = soup(self.soup.as_deref(), self.tiling.as_ref())?;
        let mut pattern = self.start(soup.as_ref())?;
        // Under another rule or neighbourhood, or moved or embedded, a soup's tiles are a pattern like any other.
        let is_unchanged = self.rule.is_none()
            && self.neighbourhood.is_none()
            && !self.gliders.embeds()
            && !self.arranging.are_given();
        let soup = soup.as_ref().filter(|_| is_unchanged);
        let tiles = pattern.population().to_u64().unwrap_or(u64::MAX);
        let usual = Limits::for_start(pattern.world(), pattern.rule(), tiles);
        let limits = self.limits.applied_to(soup.map_or(usual, |soup| soup.setting().limits()))?;
        let mut options = self.speed.start()?;
        options.engine = self.engine;
        options.memory = self.memory;
        let destination = self.output.open(&options)?;
        if let Some(destination) = &destination {
            destination.check(&pattern)?;
        }
        let is_quiet = destination.as_ref().is_some_and(Destination::is_standard_output);
        ensure!(!(is_quiet && self.json), "--json and the pattern cannot both go to standard output; give -o a file");
        let format = destination.as_ref().map(Destination::format);
        let mut drawing = self.output.options(&options);
        drawing.film = self.film.options();
        let is_still = matches!(format, Some(Format::Svg | Format::Png));
        ensure!(drawing.film.panels == Panels::One || is_still, "--phases needs -o with a .svg or .png file");

        let most = self.generations.as_ref().map_or(limits.max_generations(), |most| most.to_u64().unwrap_or(u64::MAX));
        let trace = self.gliders.tracer()?.map(|tracer| tracer.follow(&pattern, most, &drawing)).transpose()?;
        // An animation shows the run itself, and everything else its end.
        let animated = (format == Some(Format::Gif)).then(|| pattern.clone());
        let series_start = self.series.are_given().then(|| pattern.clone());
        drawing.film.generations = self.generations.clone();
        let mut summary = if self.until_stable {
            let fate = match soup {
                Some(soup) => soup.settle(limits, &options)?,
                None => pattern.settle(limits, &options)?,
            };
            if fate.measures.is_some() && soup.is_some_and(|soup| soup.setting().flight().is_some()) {
                tell(
                    "note",
                    "this soup's id counts gliders, so any that got clear may have been taken off; `identify --soup` lists them",
                )?;
            }
            let summary = RunSummary::of_fate(&fate, limits);
            drawing.film.run_through(&pattern, &fate);
            pattern = fate.pattern;
            summary
        } else {
            if let Some(generations) = &self.generations {
                pattern = pattern.advance(generations, &options)?;
            }
            RunSummary::new(&pattern)
        };
        summary.trace = trace;
        if let Some(mut destination) = destination {
            destination.options = drawing;
            destination.write(animated.as_ref().unwrap_or(&pattern), Frame::Margin(self.margin))?;
        }

        if self.json {
            print_json(&summary)?;
        } else if !is_quiet {
            summary.print(&mut io::stdout())?;
        }
        // It comes last, so that the rest is not lost if it fails.
        series_start.map_or(Ok(()), |start| self.series.write(&start, soup, &pattern, &paths, &options))
    }
}
