//! The known objects. They are shipped as `catalogue.csv`, with one row for each class on each tiling.

use std::collections::BTreeMap;
use std::io::Write;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::Object;
use super::word::{Code, Spelling, Word};
use crate::error::{invalid, quoted};
use crate::pattern::apgcode;
use crate::{Neighbourhood, Offsets, Pattern, Result, Rule, RunOptions, Site, Tiling, TilingKind};

/// Objects under Life, one form for each class on each tiling. On squares, each apgcode stands by itself.
///
/// ```
/// use quasilife::Catalogue;
/// let bat = Catalogue::shipped().find("bat")[0];
/// assert_eq!((bat.tiling(), bat.object().code()), ("kite-dart", "kd-p4-14-6"));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Catalogue {
    /// By code and class.
    entries: BTreeMap<(String, String), Entry>,
}

/// One object of a catalogue.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    object: Object,
    tiling: &'static str,
    name: Option<String>,
    soup: Option<String>,
}

impl Entry {
    /// The form that stands for its class.
    pub fn object(&self) -> &Object {
        &self.object
    }

    /// The name of its kind of tiling.
    pub fn tiling(&self) -> &'static str {
        self.tiling
    }

    /// Its published name.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The id of a soup whose ash holds it. Only some named objects have none.
    pub fn soup(&self) -> Option<&str> {
        self.soup.as_deref()
    }
}

/// An entry in the file, which holds enough to describe its object without building it.
#[derive(Serialize, Deserialize)]
struct CatalogueRow {
    pattern: String,
    class: String,
    /// Empty if the word holds it.
    form: String,
    changes: u64,
    rotor: u64,
    trivial: u8,
    soup: Option<String>,
    name: Option<String>,
}

impl Catalogue {
    /// The one in this library.
    pub fn shipped() -> &'static Catalogue {
        static SHIPPED: LazyLock<Catalogue> =
            LazyLock::new(|| Catalogue::read(include_str!("catalogue.csv")).expect("a test reads the catalogue"));
        &SHIPPED
    }

    fn read(text: &str) -> Option<Catalogue> {
        let mut catalogue = Catalogue::default();
        for row in csv::Reader::from_reader(text.as_bytes()).deserialize() {
            let CatalogueRow { pattern, class, form, changes, rotor, trivial, soup, name } = row.ok()?;
            let mut fields = pattern.split('_');
            let (code, form, period) = match Code::parse(fields.next()?) {
                Some((code, _)) => (code.to_string(), fields.next()?.to_owned(), code.period),
                None => (pattern.clone(), form, apgcode::claimed_period(&pattern)?),
            };
            let (motion, trivial) = (apgcode::claimed_motion(&code), trivial == 1);
            catalogue.add(
                &Object { code, period, motion, class, form, word: Some(pattern), trivial, changes, rotor },
                soup,
                name,
            );
        }
        Some(catalogue)
    }

    /// Writes it as the file that is shipped.
    pub fn write_csv(&self, out: &mut dyn Write) -> Result<()> {
        let mut writer = csv::Writer::from_writer(out);
        for Entry { object, name, soup, .. } in self.entries().into_iter().cloned() {
            let Object { class, form, word, trivial, changes, rotor, .. } = object;
            let pattern = word.unwrap_or_default();
            let form = if pattern.contains(&form) { String::new() } else { form };
            let row = CatalogueRow { pattern, class, form, changes, rotor, trivial: trivial.into(), soup, name };
            writer.serialize(row).map_err(std::io::Error::from)?;
        }
        Ok(writer.flush()?)
    }

    /// Enters an object, unless its class is here already or it is not an object of Life. An entry without a soup gains one
    /// that holds its form.
    pub(crate) fn add(&mut self, object: &Object, soup: Option<String>, name: Option<String>) {
        let Some(tiling) = life_tiling(object) else { return };
        let new = || Entry { object: object.clone(), tiling, name, soup: None };
        let entry = self.entries.entry((object.code.clone(), object.class.clone())).or_insert_with(new);
        if entry.soup.is_none() && entry.object == *object {
            entry.soup = soup;
        }
    }

    /// Whether an object could have an entry.
    pub(crate) fn covers(object: &Object) -> bool {
        life_tiling(object).is_some()
    }

    /// Its entries, by tiling, period and size.
    pub fn entries(&self) -> Vec<&Entry> {
        let mut entries: Vec<_> = self.entries.values().collect();
        entries.sort_by_cached_key(|Entry { object, tiling, .. }| {
            let size = Code::parse(&object.code)
                .map_or((object.code.len() as u64, 0), |(code, _)| (code.tiles, code.population));
            (Tiling::names().position(|name| name == *tiling), object.is_spaceship(), object.period, size)
        });
        entries
    }

    /// The entry for an object's class.
    pub fn entry(&self, object: &Object) -> Option<&Entry> {
        life_tiling(object).and_then(|_| self.entries.get(&(object.code.clone(), object.class.clone())))
    }

    /// An object's published name: that of its entry, or for one of Goucher's gliders on its way round, that of the loop.
    pub fn name(&self, object: &Object) -> Option<String> {
        self.entry(object).map_or_else(|| loop_name(object), |entry| entry.name.clone())
    }

    /// The name of the glider that has a word.
    pub(crate) fn glider_name(&self, word: &str) -> Option<String> {
        let known = self.gliders().iter().find(|glider| glider.pattern == word).map(|glider| glider.name.clone());
        known.or_else(|| self.entries.values().find(|entry| entry.object.word() == Some(word))?.name.clone())
    }

    /// Whether an object has an entry or a name.
    pub fn knows(&self, object: &Object) -> bool {
        self.entry(object).is_some() || loop_name(object).is_some()
    }

    /// Whether an object is an oscillator or spaceship of Life that has no entry. Other rules have no catalogue, nor have
    /// the tilings other than the square grid and the multigrids.
    pub fn lacks(&self, object: &Object) -> bool {
        let is_catalogued = |name| TilingKind::all().any(|kind| kind.name() == name && kind.is_catalogued);
        object.period > 1 && life_tiling(object).is_some_and(is_catalogued) && self.entry(object).is_none()
    }

    /// The entries that have a given name, code, class or form. Case, spaces, hyphens and a first `the` count for nothing.
    pub fn find(&self, text: &str) -> Vec<&Entry> {
        let (text, wanted) = (text.trim(), bare(text));
        let is_meant = |Entry { object, name, .. }: &&Entry| {
            [&object.code, &object.class, &object.form].iter().any(|own| own.eq_ignore_ascii_case(text))
                || name.as_deref().is_some_and(|name| bare(name) == wanted)
        };
        self.entries.values().filter(is_meant).collect()
    }
}

pub(super) fn bare(name: &str) -> String {
    let lower = name.to_lowercase();
    let words = lower.split([' ', '-']).filter(|word| !word.is_empty());
    words.skip_while(|&word| word == "the").collect()
}

/// The kind of tiling of an object, if its word has no rule in it.
fn life_tiling(object: &Object) -> Option<&'static str> {
    super::word::life_tiling(object.word()?)
}

/// A glider has one head, and moves a tile in two generations. Its shortest loop has ten tiles.
fn loop_name(object: &Object) -> Option<String> {
    if object.period < 20 {
        return None;
    }
    let Word { world, rule, shape: Spelling::Sketched { sketch, .. } } = object.word()?.parse().ok()? else {
        return None;
    };
    let heads = sketch.0.iter().filter(|&&(_, state)| state == 1).count();
    let is_on_kites = world.tiling().name() == "kite-dart" && world.neighbourhood() == Neighbourhood::Vertex;
    (rule == Rule::goucher() && is_on_kites && heads == 1)
        .then(|| format!("Goucher loop of {} tiles", object.period / 2))
}

impl Pattern {
    /// An object alone, at the first site where it fits, searching outwards from a place. It is given by a name, code, class,
    /// form or species from the catalogue, by an apgcode or by its [word](Object::word), or a glider's. `tiling` chooses among entries by their
    /// kind of tiling, and `offsets` picks one tiling of that kind in place of its own. The word of an object on a
    /// periodic tiling from a file needs that tiling.
    ///
    /// ```
    /// use quasilife::{Pattern, RunOptions, Site};
    /// let far = "1e12,5".parse::<Site>()?;
    /// assert_eq!(Pattern::from_object("pirate", None, None, far, &RunOptions::default())?.population(), 10);
    /// # Ok::<(), quasilife::Error>(())
    /// ```
    pub fn from_object(
        text: &str,
        tiling: Option<&Tiling>,
        offsets: Option<&Offsets>,
        near: Site,
        options: &RunOptions,
    ) -> Result<Pattern> {
        let mut entries = Catalogue::shipped().find(text);
        if entries.iter().any(|entry| tiling.is_some_and(|tiling| tiling.name() == entry.tiling)) {
            entries.retain(|entry| tiling.is_some_and(|tiling| tiling.name() == entry.tiling));
        }
        let (word, name) = match entries[..] {
            [] if text.contains('_') => (text, None),
            [] if let [glider, ..] = Catalogue::shipped().find_gliders(text)[..] => {
                (&*glider.pattern, Some(&*glider.name))
            }
            [] => return Err(invalid!("the catalogue has no {}; `quasilife catalogue` lists it", quoted(text))),
            [entry] => (entry.object.word().unwrap_or_default(), entry.name()),
            _ => {
                let candidates: Vec<_> =
                    entries.iter().map(|entry| entry.name().or(entry.object.word()).unwrap_or_default()).collect();
                return Err(invalid!("{} is ambiguous; choose from {}", quoted(text), candidates.join(", ")));
            }
        };
        let own = Word::parse(word, tiling)?.world;
        let tiling = tiling.unwrap_or(own.tiling()).with_offsets(offsets)?;
        Ok(Pattern::from_word(word, Some(&tiling), near.point(), &options.interrupt)?.with_notes(name, [""; 0]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shipped_file_is_as_the_catalogue_writes_it() {
        let mut written = Vec::new();
        Catalogue::shipped().write_csv(&mut written).unwrap();
        assert!(written == include_bytes!("catalogue.csv"));
    }

    #[test]
    fn the_published_names_have_their_codes() {
        for (name, code) in [
            ("The Bat", "kd-p4-14-6"),
            ("pirate", "r-p4-17-10"),
            ("juggler", "r-p5-14-7"),
            ("fireworks", "r-p12-33-6"),
            ("glider", "xq4_153"),
            ("long-boat", "xs7_25ac"),
        ] {
            let codes: Vec<_> = Catalogue::shipped().find(name).iter().map(|entry| entry.object.code()).collect();
            assert_eq!(codes, [code]);
        }
    }

    #[test]
    fn a_shape_has_no_name_under_another_rule() {
        let [life, high_life] = ["xp2_7", "xp2_7_b36s23"].map(|word| word.parse::<Object>().unwrap());
        let catalogue = Catalogue::shipped();
        assert_eq!([&life, &high_life].map(|object| catalogue.name(object)), [Some("blinker".into()), None]);
        assert!(!catalogue.knows(&high_life) && !catalogue.lacks(&high_life) && Catalogue::default().lacks(&life));
    }
}
