//! The flags that choose settings. They are made from the library's list, so that a new choice appears by itself.

use std::io::{self, Write};
use std::marker::PhantomData;

use anyhow::{Context, Result};
use clap::{Arg, ArgAction, ArgMatches, Command};
use quasilife::{Choice, Paths, Sweep, Symmetry};

use super::tilings_help;

/// The choices that one subcommand offers.
pub trait ChoiceSet {
    fn flags() -> impl Iterator<Item = Arg>;
}

/// The choices that were made, each with its values.
pub struct ChoiceFlags<Set>(Vec<(&'static str, Vec<String>)>, PhantomData<Set>);

/// The flag as `soup` has it.
pub fn choice_flag(&Choice { name, value, help, .. }: &Choice) -> Arg {
    let flag = Arg::new(name).long(name.replace('_', "-")).help(help);
    let flag = match value {
        "" => flag.num_args(0).action(ArgAction::Append),
        "LIST" => flag.value_name(value).action(ArgAction::Append).value_delimiter(',').allow_negative_numbers(true),
        _ => flag.value_name(value).allow_negative_numbers(true),
    };
    match name {
        "tiling" => flag.help(format!("{} {help}", tilings_help())),
        "symmetry" => flag.help(format!("{} {help}", Symmetry::choices())),
        "offsets" | "density" => flag.allow_hyphen_values(true),
        "box" => flag.conflicts_with("tiles"),
        "neighbourhood" => flag.alias("neighborhood"),
        _ => flag,
    }
}

impl<Set> ChoiceFlags<Set> {
    fn values(&self, name: &str) -> impl Iterator<Item = &String> {
        self.0.iter().filter(move |(own, _)| *own == name).flat_map(|(_, values)| values)
    }

    fn has_random_seed(&self) -> bool {
        self.values("seed").any(|seed| seed == "random")
    }

    /// What to call the command that would carry on where this one stops.
    pub fn same_command(&self) -> &'static str {
        if self.has_random_seed() { "same command with that seed" } else { "same command" }
    }

    /// Notes the files of its rules and tilings as inputs, and any store as an output.
    pub fn paths(&self, mut paths: Paths, store: Option<&std::path::Path>) -> Result<Paths> {
        self.values("rule").for_each(|rule| paths.reads_rule(rule));
        store.map(|store| paths.writes_store(store)).transpose()?;
        // The store may itself be where the tiling comes from.
        self.values("tiling").for_each(|tiling| paths.reads_tiling(tiling));
        Ok(paths)
    }

    /// A sweep with the choices made. If its seed is random, it says which that is.
    pub fn applied_to(&self, mut sweep: Sweep) -> Result<Sweep> {
        for (name, values) in &self.0 {
            sweep.choose(name, values).with_context(|| format!("--{}", name.replace('_', "-")))?;
        }
        if self.has_random_seed() {
            writeln!(io::stderr(), "The seed is {}.", sweep.seed)?;
        }
        Ok(sweep)
    }
}

impl<Set> clap::FromArgMatches for ChoiceFlags<Set> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = |&Choice { name, .. }| Some((name, matches.try_get_many(name).ok()??.cloned().collect()));
        Ok(ChoiceFlags(Sweep::CHOICES.iter().filter_map(given).collect(), PhantomData))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

impl<Set: ChoiceSet> clap::Args for ChoiceFlags<Set> {
    fn augment_args(command: Command) -> Command {
        command.args(Set::flags())
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}
