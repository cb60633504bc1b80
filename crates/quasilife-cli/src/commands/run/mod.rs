//! `quasilife run`.

mod arranging;
mod motion;
mod series;

use std::io;

use anyhow::{Result, ensure};
use quasilife::{Count, Engine, Format, Frame, Offsets, Panels, Paths, Start};

use arranging::ArrangingFlags;
use motion::{FilmFlags, GliderFlags};
use series::SeriesFlags;

use crate::flags::{Destination, OutputFlags, SourceFlags, SpeedFlags, note_pattern};
use crate::results::RunSummary;
use crate::terminal::{print_json, tell};

/// Run one pattern, or convert or draw it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  quasilife run --soup s1_rhomb_1000_0.35_1_n42 --until-stable -o ash.svg
  quasilife run pattern.qlife --generations 100 -o later.png
  quasilife run acorn.rle --until-stable --series acorn.csv --plots plots
  quasilife run edited.json --until-stable --json
  quasilife run --object goucher-glider --tiling kite-dart --at 20,0 --trace path.svg
  quasilife run Goucher_glider.vtu --tiling rhomb --generations 1000 -o flown.png
  quasilife run --object glider --turn 180 --move-to 20,20 --join other.rle -o both.gif
  quasilife run gun.rle --embed rhomb --generations 120 -o gun.gif")]
pub struct Arguments {
    /// Run this many generations on from the pattern's own
    #[arg(long, value_name = "N")]
    generations: Option<Count>,
    /// Run until the pattern repeats, and stop at the first generation that does
    #[arg(long, conflicts_with = "generations")]
    until_stable: bool,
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
    source: SourceFlags,
    #[command(flatten)]
    output: OutputFlags,
    /// Rings of dead tiles round the pattern, in a snapshot or picture
    #[arg(long, value_name = "RINGS", default_value_t = 2, value_parser = clap::value_parser!(u32).range(..=1000))]
    margin: u32,
    #[command(flatten)]
    film: FilmFlags,
    #[command(flatten)]
    arranging: ArrangingFlags,
    #[command(flatten)]
    gliders: GliderFlags,
    #[command(flatten)]
    series: SeriesFlags,
    #[command(flatten)]
    speed: SpeedFlags,
}

impl Arguments {
    fn start(&self) -> Result<Start> {
        let (source, offsets) = (&self.source, self.offsets.as_ref());
        let takes_offsets =
            source.object.is_some() || self.gliders.embeds() || (source.tiling.is_some() && source.soup.is_none());
        ensure!(
            offsets.is_none() || takes_offsets,
            "--offsets goes with --object or --embed, or with a file and --tiling"
        );
        let own_offsets = offsets.filter(|_| !self.gliders.embeds());
        let start = source.start(|| source.catalogue.load(), own_offsets)?;
        if !self.gliders.embeds() && !self.arranging.are_given() {
            return Ok(start);
        }
        // Moved or embedded, a soup's tiles are a pattern like any other.
        let arranged = self.arranging.arrange(start.pattern().clone(), |file| source.read(file, own_offsets))?;
        source.limited(self.gliders.embed(arranged, offsets)?.into())
    }

    /// The only input that may be overwritten is the pattern's own file, by its later generation.
    fn check_paths(&self) -> Result<Paths> {
        let (mut paths, mut source) = (Paths::default(), Paths::default());
        self.source.note_companions(&mut paths);
        self.arranging.join.iter().for_each(|file| note_pattern(&mut paths, file));
        self.source.file.iter().for_each(|file| note_pattern(&mut source, file));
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
        self.source.file.iter().for_each(|file| note_pattern(&mut paths, file));
        self.series.prepare(self.generations.as_ref(), &mut paths)?;
        Ok(paths)
    }

    pub fn execute(self) -> Result<()> {
        let paths = self.check_paths()?;
        let start = self.start()?;
        let mut options = self.speed.start()?;
        options.engine = self.engine;
        options.memory = self.memory;
        let destination = self.output.open(&options, self.json)?;
        if let Some(destination) = &destination {
            destination.check(start.pattern())?;
        }
        let is_quiet = destination.as_ref().is_some_and(Destination::is_standard_output);
        let format = destination.as_ref().map(Destination::format);
        let mut drawing = self.output.options(&options);
        drawing.film = self.film.options();
        let is_still = matches!(format, Some(Format::Svg | Format::Png));
        ensure!(drawing.film.panels == Panels::One || is_still, "--phases needs -o with a .svg or .png file");

        let asked = self.generations.as_ref();
        let most = asked.map(|most| most.to_u64().unwrap_or(u64::MAX));
        let trace = self.gliders.tracer()?.map(|tracer| tracer.follow(&start, most, &drawing)).transpose()?;
        drawing.film.generations = self.generations.clone();
        let (mut summary, end) = if self.until_stable {
            let fate = start.settle(&options)?;
            if fate.measures.is_some() && start.soup().is_some_and(|soup| soup.setting().flight().is_some()) {
                tell(
                    "note",
                    "this soup's id counts gliders, so any that got clear may have been taken off; `identify --soup` lists them",
                )?;
            }
            drawing.film.run_through(start.pattern(), &fate);
            (RunSummary::of_fate(&fate), Some(fate.pattern))
        } else {
            let end = asked.map(|generations| start.pattern().advance(generations, &options)).transpose()?;
            (RunSummary::new(end.as_ref().unwrap_or(start.pattern())), end)
        };
        let end = end.as_ref().unwrap_or(start.pattern());
        summary.trace = trace;
        if let Some(mut destination) = destination {
            destination.options = drawing;
            // An animation shows the run itself, and everything else its end.
            destination
                .write(if format == Some(Format::Gif) { start.pattern() } else { end }, Frame::Margin(self.margin))?;
        }

        if self.json {
            print_json(&summary)?;
        } else if !is_quiet {
            summary.print(&mut io::stdout())?;
        }
        // It comes last, so that the rest is not lost if it fails.
        if self.series.are_given() { self.series.write(&start, end, &paths, &options) } else { Ok(()) }
    }
}
