//! Reading and writing patterns by the paths of their files.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use super::square::RuleLetter;
use super::{Format, Loaded, ReadOptions, is_gzip, square};
use crate::{Error, Neighbourhood, Pattern, Result, Rule, Sweep, Tiling, WholeFile, WriteOptions};

fn split_letter_unless_file(name: &str) -> (&str, Option<RuleLetter>) {
    if Path::new(name).is_file() { (name, None) } else { square::split_letter(name) }
}

impl Sweep {
    /// Makes one of its [choices](Self::CHOICES) from text. A tiling or a rule may be the name of a file.
    ///
    /// ```
    /// let mut sweep = quasilife::Sweep::default();
    /// sweep.choose("tiling", &["hat"])?;
    /// sweep.choose("tiles", &["100", "1e4"])?;
    /// assert_eq!(sweep.settings()?[1].to_string(), "s1_hat_10000_0.35_1");
    /// # Ok::<(), quasilife::Error>(())
    /// ```
    pub fn choose(&mut self, name: &str, values: &[impl AsRef<str>]) -> Result<()> {
        let texts = values.iter().map(AsRef::as_ref);
        match name {
            "tiling" => self.tilings = texts.map(Tiling::named_or_loaded).collect::<Result<_>>()?,
            "rule" => self.rules = texts.map(|text| self.rule_named(text)).collect::<Result<_>>()?,
            _ => self.set(name, values)?,
        }
        Ok(())
    }

    /// A rule for these tilings, as [`Rule::named_or_loaded`] gives it. On hexagons it may end in Golly's `H`.
    fn rule_named(&self, text: &str) -> Result<Rule> {
        match split_letter_unless_file(text.trim()) {
            (name, Some(RuleLetter::Hexagonal)) if self.tilings.iter().all(Tiling::is_hexagonal) => name.parse(),
            _ => Rule::named_or_loaded(text),
        }
    }
}

impl ReadOptions {
    /// The options that impose a rule, and a grid if one follows it as in Golly: `B3/S23:T30,20` or `B3/S23:P30,20`.
    /// A last `V`, as in `B13/S012V`, imposes edge neighbours, and a last `H` takes square cells as hexagons.
    /// The rule may be a file's, as for [`Rule::named_or_loaded`].
    pub fn for_rule(text: &str) -> Result<ReadOptions> {
        let (name, boundary) = if Path::new(text).is_file() { (text, None) } else { square::split_grid(text)? };
        let (name, letter) = split_letter_unless_file(name);
        let neighbourhood = (letter == Some(RuleLetter::VonNeumann)).then_some(Neighbourhood::Edge);
        let is_hexagonal = letter == Some(RuleLetter::Hexagonal);
        Ok(ReadOptions { rule: Some(Rule::named_or_loaded(name)?), neighbourhood, boundary, is_hexagonal })
    }

    /// Reads a file in any format that quasilife knows.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Loaded> {
        let path = path.as_ref();
        let file = File::open(path).map_err(|error| Error::from(error).in_file(path))?;
        self.read(file).map_err(|error| error.in_file(path))
    }
}

impl Pattern {
    /// Reads a file in any format that quasilife knows. [`ReadOptions::load`] also gives the warnings.
    pub fn load(path: impl AsRef<Path>) -> Result<Pattern> {
        Ok(ReadOptions::default().load(path)?.pattern)
    }

    /// Writes this pattern to a file, in the format of its extension.
    pub fn save(&self, path: impl AsRef<Path>, options: &WriteOptions) -> Result<()> {
        self.write_file(Format::of(path.as_ref())?, options, WholeFile::create(path)?)
    }

    /// Fills a file with this pattern, gzipped if its name ends in `.gz`, and commits it.
    pub fn write_file(&self, format: Format, options: &WriteOptions, mut file: WholeFile) -> Result<()> {
        let written = if is_gzip(&file.given_path) {
            self.write_gzipped(format, options, &mut file)
        } else {
            self.write(format, options, &mut file)
        };
        written.map_err(|error| error.in_file_if_due(&file.path))?;
        file.commit()
    }

    fn write_gzipped(&self, format: Format, options: &WriteOptions, out: &mut dyn Write) -> Result<()> {
        // The encoder ends its stream when it is dropped, and could not report a failure of the file then.
        let mut packed = Vec::new();
        let encoder = niffler::get_writer(Box::new(&mut packed), niffler::Format::Gzip, niffler::Level::Six);
        self.write(format, options, &mut BufWriter::new(encoder.map_err(io::Error::other)?))?;
        Ok(out.write_all(&packed)?)
    }
}
