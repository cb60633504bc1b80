//! The user's own tilings, which come from files: what they are called, and the text in which stores and patterns carry them.

#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use serde::Deserialize;
use serde::de::IgnoredAny;
use sha2::{Digest, Sha256};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::description::Description;
use super::vector::{PlaneVector, bounds};
use super::{Lists, Mesh, Periodic, Tiling, TilingKind, rows};
use crate::error::{invalid, quoted};
use crate::{Error, Result};

const MAX_NAME_LENGTH: usize = 40;
/// How many hexadecimal digits of the digest are in a [word](Tiling::word).
const WORD_DIGITS: usize = 12;

/// Enough of a description to tell how it gives its tiles.
#[derive(Deserialize)]
struct FacesFile {
    faces: Option<IgnoredAny>,
    polygons: Option<IgnoredAny>,
}

/// What a tiling from a file has besides its geometry.
pub(super) struct OwnTiling {
    pub name: &'static str,
    /// The description of a periodic tiling, in JSON and without its name.
    description: Option<String>,
    /// A large mesh takes seconds to hash, and only its soups need that.
    digest: OnceLock<[u8; 32]>,
}

impl Tiling {
    /// The tiling that a description in JSON gives. With `periods` its polygons repeat without end; without, they are a mesh.
    /// It lists either `polygons`, or `vertices` and `faces`.
    ///
    /// ```
    /// use quasilife::{Tiling, World};
    /// let text = r#"{"name": "bricks", "periods": [[2, 0], [1, 1]], "polygons": [[[0, 0], [2, 0], [2, 1], [0, 1]]]}"#;
    /// let wall = World::new(Tiling::from_description(text)?);
    /// assert_eq!(wall.neighbours(&["5,-3".parse()?], &Default::default())?[0].len(), 6);
    /// # Ok::<(), quasilife::Error>(())
    /// ```
    pub fn from_description(json: &str) -> Result<Tiling> {
        if let Ok(FacesFile { faces: Some(_), polygons: None }) = serde_json::from_str(json) {
            return Tiling::from_faces_file(json);
        }
        let description = Description::parse(json)?;
        Tiling::described(description.name.as_deref(), &description)
    }

    /// Other programs write these, so keys that mean nothing here are let pass.
    fn from_faces_file(json: &str) -> Result<Tiling> {
        #[derive(Deserialize)]
        struct Contents {
            name: Option<String>,
            periods: Option<Vec<Vec<f64>>>,
            vertices: Vec<Vec<f64>>,
            faces: Vec<Vec<f64>>,
        }
        let Contents { name, periods, vertices, faces: listed } =
            serde_json::from_str(json).map_err(|error| Error::in_json("not a list of vertices and faces", &error))?;
        let point = |(number, vertex): (usize, &Vec<f64>)| match vertex[..] {
            [x, y] => Ok([x, y, 0.0]),
            [x, y, z] => Ok([x, y, z]),
            _ => Err(invalid!("vertex {number} is not two or three numbers")),
        };
        let mut faces = Lists::default();
        for (number, face) in listed.iter().enumerate() {
            if let Some(odd) = face.iter().find(|&&vertex| f64::from(vertex as u32) != vertex) {
                return Err(invalid!("face {number} has {odd} where the number of a vertex should be"));
            }
            faces.push(face.iter().map(|&vertex| vertex as u32));
        }
        Tiling::of_faces(
            name.as_deref(),
            periods,
            vertices.iter().enumerate().map(point).collect::<Result<_>>()?,
            faces,
        )
    }

    /// Faces that lie square to one of the three axes are polygons as a description's are, and may have its name and periods. Any
    /// others make a surface.
    pub(crate) fn of_faces(
        name: Option<&str>,
        periods: Option<Vec<Vec<f64>>>,
        points: Vec<[f64; 3]>,
        faces: Lists,
    ) -> Result<Tiling> {
        /// A share of the width that is only rounding.
        const FLAT: f64 = 1e-6;
        if faces.ends.is_empty() {
            return Err(invalid!("the mesh has no faces"));
        }
        Mesh::check_lists(&points, &faces)?;
        let widths = [0, 1, 2].map(|axis| {
            let [low, high] = bounds(faces.items.iter().map(|&point| [points[point as usize][axis]; 2]));
            high[0] - low[0]
        });
        let is_flat = |&(flat, _): &(usize, _)| widths[flat] <= FLAT * widths.iter().sum::<f64>();
        let Some((_, plane)) = [(2, [0, 1]), (1, [0, 2]), (0, [1, 2])].into_iter().find(is_flat) else {
            if periods.is_some() {
                return Err(invalid!("only a flat tiling can have periods"));
            }
            let mesh = Mesh::new(points, faces)?;
            return mesh.check_contact().map(|()| Tiling::of_mesh(name, mesh));
        };
        let polygon = |face: &[u32]| face.iter().map(|&point| plane.map(|axis| points[point as usize][axis])).collect();
        Tiling::described(name, &Description::new(periods, faces.iter().map(polygon).collect())?)
    }

    /// `name` says what an error calls a polygon.
    #[cfg(feature = "print")]
    pub(crate) fn of_polygons(polygons: Vec<Vec<PlaneVector>>, name: impl Fn(usize) -> String) -> Result<Tiling> {
        Ok(Tiling::of_mesh(None, Description::new(None, polygons)?.mesh(name)?))
    }

    fn described(name: Option<&str>, description: &Description) -> Result<Tiling> {
        let Some(periods) = description.periods else {
            return Ok(Tiling::of_mesh(name, description.mesh(|polygon| format!("polygon {polygon}"))?));
        };
        let geometry = Arc::new(Periodic::new(periods, &description.polygons)?);
        let text = serde_json::to_string(description).expect("numbers can be written as JSON");
        Ok(Tiling { kind: &rows::OWN_PERIODIC, geometry, own: OwnTiling::new(name, &rows::OWN_PERIODIC, Some(text)) })
    }

    pub(crate) fn of_mesh(name: Option<&str>, mesh: Mesh) -> Tiling {
        Tiling { kind: &rows::MESH, geometry: Arc::new(mesh), own: OwnTiling::new(name, &rows::MESH, None) }
    }

    /// Whether it came from a file, so that its name is not enough to make it.
    pub fn is_from_file(&self) -> bool {
        self.own.is_some()
    }

    /// What stands for it in the ids of soups: its name, and if it came from a file, a hyphen and a digest of its geometry.
    pub fn word(&self) -> String {
        if !self.is_from_file() {
            return self.name().into();
        }
        let digits: String = self.digest()[..WORD_DIGITS / 2].iter().map(|byte| format!("{byte:02x}")).collect();
        format!("{}-{digits}", self.name())
    }

    /// The name in a word, if that is the word of a tiling from a file.
    pub(crate) fn name_in_word(word: &str) -> Option<&str> {
        let (name, digits) = word.rsplit_once('-')?;
        (digits.len() == WORD_DIGITS && digits.bytes().all(|digit| digit.is_ascii_hexdigit())).then_some(name)
    }

    /// The SHA-256 of its [definition](Self::definition), or if it has none, of its name.
    pub(crate) fn digest(&self) -> [u8; 32] {
        let hash = || Sha256::digest(self.definition().unwrap_or(self.name().into())).into();
        self.own.as_ref().map_or_else(hash, |own| *own.digest.get_or_init(hash))
    }

    /// If it came from a file, its geometry in one line: a periodic one's description, or a mesh's points and polygons.
    pub(crate) fn definition(&self) -> Option<String> {
        self.own.as_ref()?.description.clone().or_else(|| self.geometry.mesh().map(Mesh::to_string))
    }

    pub(crate) fn from_definition(name: &str, definition: &str) -> Result<Tiling> {
        if definition.trim_start().starts_with('{') {
            Tiling::described(Some(name), &Description::parse(definition)?)
        } else {
            Ok(Tiling::of_mesh(Some(name), definition.parse()?))
        }
    }

    /// A tiling from its definition and its word, whose digest shows whether the definition is whole.
    pub(crate) fn from_word_and_definition(word: &str, definition: &str) -> Result<Tiling> {
        let tiling = Tiling::from_definition(Tiling::name_in_word(word).unwrap_or(word), definition).ok();
        tiling
            .filter(|tiling| tiling.word() == word)
            .ok_or_else(|| invalid!("the definition of the tiling {} is damaged", quoted(word)))
    }
}

impl OwnTiling {
    fn new(name: Option<&str>, kind: &TilingKind, description: Option<String>) -> Option<Arc<OwnTiling>> {
        let name = name.map(plain_name).filter(|name| !name.is_empty()).map_or(kind.name(), |name| interned(&name));
        Some(Arc::new(OwnTiling { name, description, digest: OnceLock::new() }))
    }

    /// Whether it has the same geometry as another, unless they are meshes.
    pub fn is_described_like(&self, other: &OwnTiling) -> bool {
        self.description == other.description
    }
}

/// A user's name for a tiling as one that is safe in an id, a command or a spreadsheet, and is not that of a built-in one.
fn plain_name(given: &str) -> String {
    let unaccented: String = given.nfd().filter(|&letter| !is_combining_mark(letter)).collect();
    let words = unaccented.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut name = words.collect::<Vec<_>>().join("-").to_ascii_lowercase();
    name.truncate(MAX_NAME_LENGTH);
    let name = name.trim_end_matches('-');
    if TilingKind::named(name).is_ok() { format!("own-{name}") } else { name.into() }
}

/// A text that lasts as long as the program, as the names of built-in tilings do. Each is kept once.
pub(crate) fn interned(text: &str) -> &'static str {
    static TEXTS: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
    let mut texts = TEXTS.lock().unwrap_or_else(PoisonError::into_inner);
    let kept = texts.get(text).copied().unwrap_or_else(|| String::leak(text.into()));
    texts.insert(kept);
    kept
}
