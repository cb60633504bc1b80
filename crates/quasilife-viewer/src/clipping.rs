//! What some text is, whether it was pasted or opened: a soup's id, an object's name or word, a line of the command that holds one,
//! a pattern's file or a rule's.

use quasilife::{Catalogue, Error, Pattern, ReadOptions, Result, Rule, RunOptions, Site, Soup, Tiling};

/// No name, code or identifier is longer.
const MAX_NAME: usize = 100;
/// The `.cells` files of one cell and of none.
const SHORTEST_FILES: [&str; 2] = ["O", "."];

/// What some text gives.
pub(super) enum Clipping {
    /// An experiment, which has a board to itself.
    Soup(Pattern),
    /// With the word or name from which a link could make it again, if there is one.
    Object(Pattern, Option<String>),
    /// With its warnings.
    File(Pattern, Vec<String>),
    Rule(Rule),
}

impl Clipping {
    /// `own` is the board's tiling, which may be from a file.
    pub fn read(bytes: &[u8], own: &Tiling, options: &RunOptions) -> Result<Clipping> {
        let text = encoding_rs::UTF_8.decode(bytes).0;
        let line = text.trim().trim_matches('`');
        if let Some(command) = CommandLine::parse(line) {
            return command.clipping(own, options);
        }
        let word = line.trim_matches(['"', '\'']);
        let is_word =
            word.contains('_') && word.chars().all(|letter| letter.is_ascii_graphic() && !"{<".contains(letter));
        if is_word && word.starts_with("s1_") {
            return Clipping::soup(word, own);
        }
        if is_word || Catalogue::is_identifier(word) || (word.len() <= MAX_NAME && Catalogue::shipped().has(word)) {
            return Clipping::object(word, own, options);
        }
        // A phone number is a pair of coordinates, and a letter is a picture, but neither was meant as one.
        let is_scrap = word.len() <= MAX_NAME
            && !word.contains(['\n', '\r', '$', '!', '=', '{'])
            && !SHORTEST_FILES.contains(&word);
        match ReadOptions::default().read(bytes) {
            Ok(loaded) if !is_scrap || loaded.pattern.population() > 1.into() => {
                Ok(Clipping::File(loaded.pattern, loaded.warnings))
            }
            Err(_) if let Some(rule) = rule_in(&text) => Ok(Clipping::Rule(rule)),
            Err(error) if !is_scrap => Err(error),
            _ => Err(Error::Invalid(format!("{word:?} is not a pattern, a soup id or a name in the catalogue"))),
        }
    }

    fn soup(id: &str, own: &Tiling) -> Result<Clipping> {
        Ok(Clipping::Soup(Soup::parse_on(id, std::slice::from_ref(own)).or_else(|_| id.parse())?.pattern()?))
    }

    /// An object on the board's tiling if it can be, and otherwise on its usual one. Only the board knows a tiling from a file.
    pub fn object(text: &str, own: &Tiling, options: &RunOptions) -> Result<Clipping> {
        let usual = Pattern::from_object(text, None, None, Site::default(), options);
        if usual.as_ref().is_ok_and(|object| object.world().tiling().name() == own.name()) {
            return Ok(Clipping::Object(usual?, Some(text.into())));
        }
        match Pattern::from_object(text, Some(own), None, own.middle(), options) {
            Ok(object) => Ok(Clipping::Object(object, None)),
            Err(_) => Ok(Clipping::Object(usual?, Some(text.into()))),
        }
    }
}

/// The rule, if a text is a table or one of Golly's rule files. An empty text would be a table too, but is not meant as one.
fn rule_in(text: &str) -> Option<Rule> {
    let may_be_rule = text.contains("->") || text.contains('@');
    may_be_rule.then(|| Rule::read_table(text.as_bytes()).ok())?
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
                Clipping::Object(Pattern::from_object(object, tiling.as_ref(), None, site, options)?, None)
            }
        };
        let mut imposed = ReadOptions::default();
        imposed.rule = self.value("--rule").map(str::parse).transpose()?;
        imposed.neighbourhood = self.value("--neighbourhood").map(str::parse).transpose()?;
        if imposed.rule.is_none() && imposed.neighbourhood.is_none() {
            return Ok(clipping);
        }
        let (Clipping::Soup(pattern) | Clipping::Object(pattern, _)) = clipping else { return Ok(clipping) };
        Ok(Clipping::File(imposed.imposed_on(pattern)?.with_notes(None, [""; 0]), Vec::new()))
    }
}
