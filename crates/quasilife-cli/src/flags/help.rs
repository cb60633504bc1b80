//! Help texts that name tilings. They are made from the library's list, so that a new tiling appears in them all.

use quasilife::{Construction, Embedding, Tiling, TilingKind};

/// Every tiling, with its aliases, and the user's own.
pub fn tilings_help() -> String {
    let own = "a file: polygons in JSON, a .vtu mesh, or a pattern or store that carries one".into();
    one_of(TilingKind::all().map(with_aliases).chain([own]).collect())
}

/// The tilings that square Life can be embedded in.
pub fn ribbon_tilings_help() -> String {
    one_of(TilingKind::all().filter(|kind| kind.has_ribbons()).map(|kind| kind.name().to_owned()).collect())
}

/// The families of ribbons that each of those takes if none are named.
pub fn default_families_help() -> String {
    for_each_tiling(|tiling| Some(format!("{} on {tiling}", Embedding::usual_on(&tiling)?)))
}

/// The tilings that `construct` builds on.
pub fn construction_tilings_help() -> String {
    one_of(Construction::tilings().map(with_aliases).collect())
}

/// The default offsets of each tiling that has any.
pub fn default_offsets_help() -> String {
    for_each_tiling(|tiling| Some(format!("{} for {tiling}", tiling.offsets()?)))
}

/// What there is to say of each tiling with its default offsets, with commas between.
fn for_each_tiling(words: impl Fn(Tiling) -> Option<String>) -> String {
    Tiling::names().filter_map(|name| words(name.parse().ok()?)).collect::<Vec<_>>().join(", ")
}

fn with_aliases(kind: &TilingKind) -> String {
    match kind.aliases() {
        [] => kind.name().to_owned(),
        aliases => format!("{} ({})", kind.name(), aliases.join(", ")),
    }
}

/// As in `a, b or c`.
fn one_of(words: Vec<String>) -> String {
    match words.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => words.concat(),
    }
}
