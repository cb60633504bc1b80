//! The flags that choose the settings.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};

use anyhow::{Context, Result};
use quasilife::{Density, Neighbourhood, Offsets, Paths, Region, Setting, StartStates, Surroundings, Sweep, Symmetry};

use crate::flags::{FlightFlags, LimitFlags, TilingArgument, count, tiles, tilings_help};

#[derive(clap::Args)]
#[command(next_help_heading = "Settings (each combination of the lists is one)")]
pub struct SweepFlags {
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    #[arg(help = format!("{} [default: kite-dart,rhomb]", tilings_help()))]
    tiling: Vec<TilingArgument>,
    /// Which tiling of its kind: one offset for each family of lines, or one for all
    #[arg(long, value_name = "OFFSETS", allow_hyphen_values = true)]
    offsets: Option<Offsets>,
    /// How many tiles round the site are in the soup [default: 1000]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = tiles, allow_negative_numbers = true)]
    tiles: Vec<Region>,
    /// Boxes of WxH edges, in place of --tiles
    #[arg(long = "box", value_name = "LIST", value_delimiter = ',', value_parser = sides, conflicts_with = "tiles")]
    sides: Vec<Region>,
    /// The chance that each starts alive; 0.1..0.9:0.1 is a list too [default: 0.35]
    #[arg(long, value_name = "LIST", value_parser = Density::list, allow_hyphen_values = true)]
    density: Vec<std::vec::Vec<Density>>,
    /// Names such as B3/S23, HighLife, B2/S/C4 or goucher, or files that hold tables [default: B3/S23]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    rule: Vec<String>,
    /// Start live tiles in the states 1 to N, with equal chances, or in all that the rule has
    #[arg(long, value_name = "N|all", default_value = "1", allow_negative_numbers = true)]
    start_states: StartStates,
    #[arg(long, value_name = "LIST", value_delimiter = ',', help = format!("{} [default: none]", Symmetry::choices()))]
    symmetry: Vec<Symmetry>,
    /// vertex or edge
    #[arg(long, value_name = "KIND", alias = "neighborhood", default_value = "vertex")]
    neighbourhood: Neighbourhood,
    /// Make the soup's tiles the whole world, dead outside
    #[arg(long)]
    bounded: bool,
    /// Make a --box of squares the whole world, with opposite sides joined
    #[arg(long)]
    torus: bool,
    /// A number, or random
    #[arg(long, value_name = "N", default_value = "1", value_parser = seed)]
    seed: std::option::Option<u64>,
    /// Spread the soups over at least N sites, so that a small study has sound errors. On a mesh, 1 is its middle [default: 256 or more to a site]
    #[arg(long, value_name = "N", value_parser = count)]
    sites: Option<u64>,
    /// Count the gliders that get clear and give each soup a fate. Under a rule that explodes, this saves much time
    #[arg(long)]
    gliders: bool,
    #[command(flatten)]
    flight: FlightFlags,
    #[command(flatten)]
    limits: LimitFlags,
}

fn sides(text: &str) -> Result<Region> {
    let region: Region = text.parse()?;
    anyhow::ensure!(region.sides().is_some(), "give a width and a height, as in 16x16");
    Ok(region)
}

/// None is a random one.
fn seed(text: &str) -> Result<Option<u64>> {
    if text == "random" { Ok(None) } else { count(text).map(Some) }
}

/// Replaces a default list, if one was given.
fn choose<T>(list: &mut Vec<T>, given: Vec<T>) {
    if !given.is_empty() {
        *list = given;
    }
}

impl SweepFlags {
    pub fn note_rules(&self, paths: &mut Paths) {
        self.rule.iter().for_each(|rule| paths.reads_rule(rule));
    }

    pub fn note_tilings(&self, paths: &mut Paths) {
        self.tiling.iter().for_each(|tiling| tiling.note(paths));
    }

    pub fn settings(self) -> Result<Vec<Setting>> {
        let mut sweep = Sweep::default();
        choose(&mut sweep.tilings, self.tiling.iter().map(TilingArgument::tiling).collect::<Result<_>>()?);
        for tiling in &mut sweep.tilings {
            *tiling = tiling.with_offsets(self.offsets.as_ref())?;
        }
        choose(&mut sweep.regions, [self.tiles, self.sides].concat());
        choose(&mut sweep.densities, self.density.concat());
        let rules = self.rule.iter().map(|text| sweep.rule_named(text).context("--rule")).collect::<Result<_>>()?;
        choose(&mut sweep.rules, rules);
        choose(&mut sweep.symmetries, self.symmetry);
        sweep.neighbourhood = self.neighbourhood;
        sweep.start_states = self.start_states;
        sweep.sites = self.sites;
        sweep.surroundings = match (self.torus, self.bounded) {
            (true, _) => Surroundings::Torus,
            (false, true) => Surroundings::Bounded,
            (false, false) => Surroundings::Open,
        };
        sweep.max_generations = self.limits.max_generations;
        sweep.max_reach = self.limits.max_reach;
        let FlightFlags { glider_distance, glider_cap } = self.flight;
        sweep.gliders = self.gliders || glider_distance.or(glider_cap).is_some();
        (sweep.glider_distance, sweep.glider_cap) = (glider_distance, glider_cap);
        // Forty bits are short to type, and exact in every JSON reader.
        sweep.seed = self.seed.unwrap_or_else(|| RandomState::new().hash_one(()) >> 24);
        let settings = sweep.settings()?;
        if self.seed.is_none() {
            writeln!(io::stderr(), "The seed is {}.", sweep.seed)?;
        }
        Ok(settings)
    }
}
