//! All that a page can offer: scenes, tilings and the catalogue.

use std::sync::LazyLock;

use quasilife::{Catalogue, Error, Format, Palette, Pattern, Result, RunOptions, Site, TilingKind, WriteOptions};
use serde::Serialize;
use serde_json::{Value, json};

use crate::label::kind_of;
use crate::scene::SCENES;

/// In pixels.
const THUMBNAIL_SIZE: u32 = 160;
const MAX_RULE_NAME: usize = 30;

/// An object, a glider or a gun.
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
    /// None if it is a table.
    rule: Option<String>,
    neighbourhood: String,
    /// More that it can be found by.
    keywords: String,
}

/// A rule's name, if it is one that people read. A table's is long, or has a dot before each row.
pub(super) fn short_name_of(rule: impl ToString) -> Option<String> {
    Some(rule.to_string()).filter(|name| name.len() <= MAX_RULE_NAME && !name.contains('.'))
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
            rule: short_name_of(entry.rule()),
            neighbourhood: entry.neighbourhood().to_string(),
            keywords: format!("{} {}", object.class(), forms.join(" ")),
        }
    });
    let gliders = Catalogue::shipped().gliders().iter().map(|glider| MenuEntry {
        word: &glider.name,
        name: Some(&glider.name),
        code: &glider.species,
        kind: "glider",
        period: glider.period,
        tiling: &glider.tiling,
        rule: short_name_of(&glider.rule),
        neighbourhood: glider.neighbourhood.clone(),
        keywords: String::new(),
    });
    let guns = Catalogue::shipped().guns().iter().map(|gun| MenuEntry {
        word: &gun.name,
        name: Some(&gun.name),
        code: &gun.name,
        kind: "gun",
        period: Some(gun.period),
        tiling: &gun.tiling,
        rule: short_name_of(&gun.rule),
        neighbourhood: gun.neighbourhood.clone(),
        keywords: String::new(),
    });
    let looping = MenuEntry {
        word: "goucher-glider",
        name: Some("Goucher glider on kites and darts"),
        code: "goucher-glider",
        kind: "glider",
        period: None,
        tiling: "kite-dart",
        rule: Some("goucher".into()),
        neighbourhood: "vertex".into(),
        keywords: "loop".into(),
    };
    objects.chain(gliders).chain(guns).chain([looping]).collect()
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
