//! What some pasted text is: a soup's id, an object's name or word, a line of the command that holds one, or a file.

use quasilife::internal::quoted;
use quasilife::{Catalogue, Error, Pattern, ReadOptions, Result, RunOptions, Site, Soup, Tiling, World};

/// It is no entry of the catalogue, since what it does depends on where it starts.
pub(super) const GOUCHER_GLIDER: &str = "goucher-glider";
/// No name, code or identifier is longer.
const MAX_NAME: usize = 100;

/// A pattern from pasted text.
pub(super) enum Clipping {
    /// An experiment, which has a board to itself.
    Soup(Pattern),
    /// With the word or name from which a link could make it again, if there is one.
    Object(Pattern, Option<String>),
    /// With its warnings.
    File(Pattern, Vec<String>),
}

pub(super) fn object_named(text: &str, tiling: Option<&Tiling>, site: Site, options: &RunOptions) -> Result<Pattern> {
    if text == GOUCHER_GLIDER {
        return Pattern::goucher_glider(World::new(tiling.cloned().map_or_else(|| "kite-dart".parse(), Ok)?), site, 0);
    }
    Pattern::from_object(text, tiling, None, site, options)
}

fn is_goucher_glider(text: &str) -> bool {
    text.len() <= MAX_NAME
        && text.to_lowercase().replace("'s", "").replace("’s", "").replace(' ', "-") == GOUCHER_GLIDER
}

pub(super) fn is_catalogued(text: &str) -> bool {
    let catalogue = Catalogue::shipped();
    text.len() <= MAX_NAME && !(catalogue.find(text).is_empty() && catalogue.find_gliders(text).is_empty())
}

impl Clipping {
    /// `own` is the board's tiling, which may be from a file.
    pub fn read(bytes: &[u8], own: &Tiling, options: &RunOptions) -> Result<Clipping> {
        let text = String::from_utf8_lossy(bytes);
        let line = text.trim().trim_matches(['`', '\u{feff}']);
        if let Some(command) = CommandLine::parse(line) {
            return command.clipping(own, options);
        }
        let word = line.trim_matches(['"', '\'']);
        let is_word = word.contains('_') && !word.contains(char::is_whitespace);
        if is_word && word.starts_with("s1_") {
            return Clipping::soup(word, own);
        }
        if is_goucher_glider(word) {
            return Clipping::object(GOUCHER_GLIDER, own, options);
        }
        if is_word || Catalogue::is_identifier(word) || is_catalogued(word) {
            return Clipping::object(word, own, options);
        }
        // A phone number is a pair of coordinates, and a letter is a picture, but neither was meant as one.
        let is_scrap = word.len() <= MAX_NAME && !word.contains(['\n', '\r', '$', '!', '=', '{']);
        match ReadOptions::default().read(bytes) {
            Ok(loaded) if !is_scrap || loaded.pattern.population() > 1.into() => {
                Ok(Clipping::File(loaded.pattern, loaded.warnings))
            }
            Err(error) if !is_scrap => Err(error),
            _ => {
                Err(Error::Invalid(format!("{} is not a pattern, a soup id or a name in the catalogue", quoted(word))))
            }
        }
    }

    fn soup(id: &str, own: &Tiling) -> Result<Clipping> {
        Ok(Clipping::Soup(Soup::parse_on(id, std::slice::from_ref(own)).or_else(|_| id.parse())?.pattern()?))
    }

    /// The board's tiling settles a name that several tilings have, and is the only one that knows its own words.
    pub fn object(text: &str, own: &Tiling, options: &RunOptions) -> Result<Clipping> {
        let on_own =
            || object_named(text, Some(own), own.middle(), options).map(|object| Clipping::Object(object, None));
        let anywhere = || object_named(text, None, Site::default(), options);
        let anywhere = || anywhere().map(|object| Clipping::Object(object, Some(text.into())));
        if text == GOUCHER_GLIDER {
            on_own().or_else(|_| anywhere())
        } else {
            anywhere().or_else(|error| on_own().map_err(|_| error))
        }
    }
}

/// The words of a command such as reports give: `quasilife run --object WORD -o object.gif`.
struct CommandLine(Vec<String>);

impl CommandLine {
    /// None unless it is one line that names an object or a soup.
    fn parse(text: &str) -> Option<CommandLine> {
        let line = text.replace("\\\r\n", " ").replace("\\\n", " ");
        let is_one_line = line.contains("--") && !line.contains('\n');
        let command = CommandLine(shlex::split(is_one_line.then_some(&line)?)?);
        command.value("--object").or(command.value("--soup")).is_some().then_some(command)
    }

    fn value(&self, flag: &str) -> Option<&str> {
        let joined = self.0.iter().find_map(|word| word.strip_prefix(flag)?.strip_prefix('='));
        joined.or_else(|| self.0.windows(2).find(|pair| pair[0] == flag).map(|pair| &*pair[1]))
    }

    /// A tiling that is a file is not opened: the board must have it already.
    fn clipping(&self, own: &Tiling, options: &RunOptions) -> Result<Clipping> {
        let tiling = self.value("--tiling").and_then(|name| name.parse::<Tiling>().ok());
        let clipping = match (self.value("--object"), &tiling, self.value("--at")) {
            (None, ..) => Clipping::soup(self.value("--soup").unwrap_or_default(), own)?,
            (Some(object), None, None) => Clipping::object(object, own, options)?,
            (Some(object), _, site) => {
                let site = site.map_or(Ok(Site::default()), str::parse)?;
                Clipping::Object(object_named(object, tiling.as_ref(), site, options)?, None)
            }
        };
        let mut imposed = ReadOptions::default();
        imposed.rule = self.value("--rule").map(str::parse).transpose()?;
        imposed.neighbourhood = self.value("--neighbourhood").map(str::parse).transpose()?;
        if imposed.rule.is_none() && imposed.neighbourhood.is_none() {
            return Ok(clipping);
        }
        let (Clipping::Soup(pattern) | Clipping::Object(pattern, _) | Clipping::File(pattern, _)) = clipping;
        Ok(Clipping::File(imposed.imposed_on(pattern)?.with_notes(None, [""; 0]), Vec::new()))
    }
}
