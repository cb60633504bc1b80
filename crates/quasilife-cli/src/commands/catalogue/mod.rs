//! `quasilife catalogue`.

mod listing;

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use quasilife::{
    Catalogue, Entry, Neighbourhood, Paths, Rule, RunOptions, Store, Tiling, WholeFile, write_catalogue_page,
};

use listing::ChosenEntries;

use crate::flags::{CatalogueFlag, GraphFlag, SpeedFlags, count};
use crate::terminal::tell;

/// List the known objects and gliders, write them as an illustrated page, or make a catalogue of your own
#[derive(clap::Args)]
#[command(
    alias = "catalog",
    after_help = "Examples:
  quasilife catalogue --tiling rhomb --period 5
  quasilife catalogue bat --graphs graphs
  quasilife catalogue bat --same-rotor
  quasilife catalogue --gliders
  quasilife catalogue -o catalogue.html
  quasilife catalogue --from study.db --own -o mine.csv
  quasilife catalogue --catalogue mine.csv --own -o mine.html"
)]
pub struct Arguments {
    /// Only the objects with this name, code, class, form, word or species
    object: Option<String>,
    /// Every oscillator that shares a rotor with that object
    #[arg(long, requires = "object")]
    same_rotor: bool,
    /// Only those on this tiling
    #[arg(long, value_name = "T")]
    tiling: Option<Tiling>,
    /// Only those of this rule
    #[arg(long, value_name = "R", value_parser = Rule::named_or_loaded)]
    rule: Option<Rule>,
    /// Only those with this neighbourhood: vertex or edge
    #[arg(long, value_name = "KIND", alias = "neighborhood")]
    neighbourhood: Option<Neighbourhood>,
    /// Only those of this period
    #[arg(long, value_name = "N", value_parser = count)]
    period: Option<u64>,
    /// Only the gliders of other rules and tilings than square Life
    #[arg(long)]
    gliders: bool,
    /// Only what --catalogue and --from add to the shipped catalogue
    #[arg(long, conflicts_with = "gliders")]
    own: bool,
    /// Add the oscillators and common still lifes of some stores, in any rule, each confirmed by the reference engine
    #[arg(long, value_name = "DB", num_args = 1..)]
    from: Vec<PathBuf>,
    /// Add only the N commonest classes of each period
    #[arg(long, value_name = "N", value_parser = count, requires = "from")]
    commonest: Option<u64>,
    /// Print them as JSON
    #[arg(long)]
    json: bool,
    /// Write them as a page (.html), or as a catalogue for --catalogue (.csv), which is added to if it exists
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    catalogue: CatalogueFlag,
    #[command(flatten)]
    graphs: GraphFlag,
    #[command(flatten)]
    speed: SpeedFlags,
}

impl Arguments {
    fn is_filtered(&self) -> bool {
        let has_world = self.tiling.is_some() || self.rule.is_some() || self.neighbourhood.is_some();
        has_world || self.object.is_some() || self.period.is_some() || self.gliders
    }

    pub fn execute(self) -> Result<()> {
        let extension = self.output.as_ref().map(|path| path.extension().unwrap_or_default().to_ascii_lowercase());
        let is_page = match extension.as_ref().map(|extension| extension.to_str()) {
            None | Some(Some("html" | "htm")) => true,
            Some(Some("csv")) if self.is_filtered() => {
                bail!("a .csv file holds a whole catalogue, so it cannot be of one object, tiling, rule or period")
            }
            Some(Some("csv")) => false,
            _ => bail!("-o takes a file whose name ends in .html or .csv"),
        };
        let mut paths = Paths::default();
        self.from.iter().for_each(|store| paths.reads_store(store));
        // A catalogue may be written over the file that it was read from, since it holds all that that did.
        if is_page {
            self.catalogue.note(&mut paths);
        }
        if let Some(output) = &self.output {
            paths.writes("the catalogue", output)?;
        }
        let options = self.speed.start()?;
        let file = self.output.as_ref().map(WholeFile::create).transpose()?;
        let catalogue = self.gather(self.output.as_deref().filter(|file| !is_page && file.is_file()), &options)?;
        let chosen = self.select(&catalogue)?;

        let (entries, objects): (Vec<&Entry>, Vec<_>) =
            chosen.entries.iter().map(|(entry, object)| (*entry, object)).unzip();
        self.graphs.write(&objects, |place| objects[place].pattern(), &paths, &options)?;
        match file {
            Some(file) => {
                let page = |file: &mut WholeFile| {
                    write_catalogue_page(&entries, &chosen.gliders, &chosen.guns, &options, file)
                };
                file.fill(|file| if is_page { page(file) } else { catalogue.write_csv(file) })?;
                let count = entries.len() + if is_page { chosen.gliders.len() + chosen.guns.len() } else { 0 };
                writeln!(io::stderr(), "Wrote {}.", quasilife::with_noun(count, "object"))?;
            }
            None if !self.json => {
                if self.neighbourhood.is_none() && chosen.is_all_edge() {
                    writeln!(io::stdout(), "None has the usual vertex neighbours. These need --neighbourhood edge.\n")?;
                }
                chosen.print()?;
            }
            None => {}
        }
        if self.json { chosen.print_json() } else { Ok(()) }
    }

    /// The shipped catalogue, with the user's own and the finds of the stores. It keeps all that is in a file which it is to
    /// replace.
    fn gather(&self, replaced: Option<&Path>, options: &RunOptions) -> Result<Cow<'static, Catalogue>> {
        let (mut catalogue, mut records) = (self.catalogue.load()?, Vec::new());
        if let Some(path) = replaced {
            let joined = catalogue.into_owned().with_file(File::open(path)?, options);
            catalogue =
                Cow::Owned(joined.map_err(|error| error.in_file(path)).context("-o adds to a file that exists")?);
        }
        for store in &self.from {
            records.extend(Store::read(store)?);
        }
        if !records.is_empty() {
            let most = self.commonest.and_then(|most| most.try_into().ok()).unwrap_or(usize::MAX);
            for note in catalogue.to_mut().absorb(&records, most, options)? {
                tell("warning", &note)?;
            }
        }
        Ok(if self.own { Cow::Owned(catalogue.into_owned().without_shipped()) } else { catalogue })
    }

    fn select<'a>(&self, catalogue: &'a Catalogue) -> Result<ChosenEntries<'a>> {
        let (mut entries, mut gliders, mut guns) = match &self.object {
            Some(text) => (catalogue.find(text), catalogue.find_gliders(text), catalogue.find_guns(text)),
            None => (catalogue.entries(), catalogue.gliders().iter().collect(), catalogue.guns().iter().collect()),
        };
        let text = self.object.as_deref().unwrap_or_default();
        ensure!(!entries.is_empty() || !gliders.is_empty() || !guns.is_empty(), "the catalogue has no {text:?}");
        if self.same_rotor {
            let Some(entry) = entries.iter().find(|entry| entry.rotor_class().is_some()) else {
                bail!("{text:?} is not an oscillator, so it has no rotor");
            };
            entries = catalogue.sharing_rotor(entry);
        }
        let is_wanted = |tiling: &str, rule: &str, neighbourhood: &str, period: Option<u64>| {
            self.tiling.as_ref().is_none_or(|wanted| wanted.name() == tiling)
                && self.rule.as_ref().is_none_or(|wanted| wanted.to_string() == rule)
                && self.neighbourhood.is_none_or(|wanted| wanted.to_string() == neighbourhood)
                && (self.period.is_none() || self.period == period)
        };
        entries.retain(|entry| {
            let (rule, neighbourhood) = (entry.rule().to_string(), entry.neighbourhood().to_string());
            !self.gliders && is_wanted(entry.tiling(), &rule, &neighbourhood, Some(entry.object().period()))
        });
        gliders.retain(|glider| {
            !self.own && is_wanted(&glider.tiling, &glider.rule, &glider.neighbourhood, glider.period)
        });
        guns.retain(|gun| !self.own && is_wanted(&gun.tiling, &gun.rule, &gun.neighbourhood, Some(gun.period)));
        let with_object = |entry: &'a Entry| (entry, entry.variant(text).unwrap_or_else(|| entry.object().clone()));
        Ok(ChosenEntries { catalogue, entries: entries.into_iter().map(with_object).collect(), gliders, guns })
    }
}
