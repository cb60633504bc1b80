//! Help texts that name tilings. They are made from the library's list, so that a new tiling appears in them all.

use quasilife::{Tiling, TilingKind};

/// Every tiling, with its aliases.
pub fn tilings_help() -> String {
    let with_aliases = |kind: &TilingKind| match kind.aliases() {
        [] => kind.name().to_owned(),
        aliases => format!("{} ({})", kind.name(), aliases.join(", ")),
    };
    one_of(TilingKind::all().map(with_aliases).collect())
}

/// Those that square Life can be embedded in.
pub fn ribbon_tilings_help() -> String {
    one_of(TilingKind::all().filter(|kind| kind.has_ribbons()).map(|kind| kind.name().to_owned()).collect())
}

/// The symmetries of each tiling that has any.
pub fn symmetries_help() -> String {
    let kinds: Vec<_> = TilingKind::all().filter(|kind| !kind.symmetries().is_empty()).collect();
    let lists = kinds.chunk_by(|a, b| a.symmetries() == b.symmetries()).map(|alike| {
        let tilings = one_of(alike.iter().map(|kind| kind.name().to_owned()).collect());
        format!("On {tilings}: {}", alike[0].symmetries().join(", "))
    });
    lists.collect::<Vec<_>>().join(". ")
}

/// The default offsets of each tiling that has any.
pub fn default_offsets_help() -> String {
    let tilings = Tiling::names().filter_map(|name| name.parse::<Tiling>().ok());
    tilings.filter_map(|tiling| Some(format!("{} for {tiling}", tiling.offsets()?))).collect::<Vec<_>>().join(", ")
}

/// As in `a, b or c`.
fn one_of(words: Vec<String>) -> String {
    match words.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => words.concat(),
    }
}
