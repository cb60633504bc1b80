//! All that a page can offer: scenes, tilings and the catalogue.

use std::sync::LazyLock;

use quasilife::{Catalogue, Error, Format, Palette, Pattern, Result, RunOptions, Site, TilingKind, WriteOptions};
use serde::Serialize;
use serde_json::{Value, json};

use crate::label::kind_of;
use crate::scene::SCENES;

/// In pixels.
const THUMBNAIL_SIZE: u32 = 160;

/// An object or a glider.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct MenuEntry {
    /// What makes it.
    word: &'static str,
    name: Option<&'static str>,
    /// An object's code, or a glider's species.
    code: &'static str,
    kind: &'static str,
    period: Option<u64>,
    tiling: &'static str,
    /// More that it can be found by.
    keywords: String,
}

static ENTRIES: LazyLock<Vec<MenuEntry>> = LazyLock::new(|| {
    let objects = Catalogue::shipped().entries().into_iter().map(|entry| {
        let object = entry.object();
        let forms: Vec<_> = entry.variants().into_iter().map(|variant| variant.form).collect();
        MenuEntry {
            word: object.word().unwrap_or_default(),
            name: entry.name(),
            code: object.code(),
            kind: kind_of(object),
            period: Some(object.period()),
            tiling: entry.tiling(),
            keywords: format!("{} {} {}", entry.neighbourhood(), object.class(), forms.join(" ")),
        }
    });
    let gliders = Catalogue::shipped().gliders().iter().map(|glider| MenuEntry {
        word: &glider.name,
        name: Some(&glider.name),
        code: &glider.species,
        kind: "glider",
        period: glider.period,
        tiling: &glider.tiling,
        keywords: String::new(),
    });
    let looping = MenuEntry {
        word: "goucher-glider",
        name: Some("Goucher glider on kites and darts"),
        code: "goucher-glider",
        kind: "glider",
        period: None,
        tiling: "kite-dart",
        keywords: "loop".into(),
    };
    objects.chain(gliders).chain([looping]).collect()
});

/// The scenes, the tilings and the catalogue, as JSON.
pub fn menu() -> Value {
    let tiling = |kind: &TilingKind| json!({"name": kind.name(), "title": kind.title(), "embeds": kind.has_ribbons()});
    json!({"scenes": SCENES, "tilings": TilingKind::all().map(tiling).collect::<Vec<_>>(), "objects": *ENTRIES})
}

/// A small SVG of the object that has a given place in the [`menu`].
pub fn thumbnail(number: usize, palette: Palette) -> Result<Vec<u8>> {
    let entry = ENTRIES.get(number).ok_or_else(|| Error::Invalid(format!("there is no object {number}")))?;
    let (mut options, mut svg) = (WriteOptions::default(), Vec::new());
    options.picture.size = Some(THUMBNAIL_SIZE);
    options.picture.palette = palette;
    let object = Pattern::from_object(entry.word, None, None, Site::default(), &RunOptions::default())?;
    object.write(Format::Svg, &options, &mut svg).map(|()| svg)
}
