//! The source against what docs/architecture.md says of it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::read_to_string;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

/// The source files under a folder, by their paths from there, without their tests and comments.
fn sources(folder: &str) -> BTreeMap<String, String> {
    let folder = in_repository(folder);
    let mut sources = BTreeMap::new();
    for entry in WalkDir::new(&folder) {
        let path = entry.unwrap().into_path();
        let name = path.strip_prefix(&folder).unwrap().to_str().unwrap().replace('\\', "/");
        if [".rs", ".js", ".py"].iter().any(|end| name.ends_with(end))
            && !name.ends_with("tests.rs")
            && !name.starts_with("tests/")
        {
            let text = read_to_string(&path).unwrap();
            let lines = text.lines().take_while(|&line| line != "mod tests {");
            sources
                .insert(name, lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n"));
        }
    }
    sources
}

/// The modules in the first column of the table under a heading, in order.
fn documented_order(heading: &str) -> Vec<String> {
    let page = read_to_string(in_repository("docs/architecture.md")).unwrap();
    let section = page.lines().skip_while(|&line| line != heading).skip(1).take_while(|line| !line.starts_with("## "));
    let first_cells = section.filter_map(|line| line.strip_prefix("| ")?.split('|').next());
    first_cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).map(String::from).collect()
}

fn first_word(text: &str) -> &str {
    text.trim_start().split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap()
}

/// The first name of a path, or of each path in a list such as `{a::{B, C}, D}`.
fn first_names(text: &str) -> Vec<&str> {
    if !text.starts_with('{') {
        return vec![first_word(text)];
    }
    let (mut names, mut depth) = (Vec::new(), 0);
    for (at, letter) in text.char_indices() {
        match letter {
            '{' => depth += 1,
            '}' if depth == 1 => break,
            '}' => depth -= 1,
            _ => {}
        }
        if depth == 1 && matches!(letter, '{' | ',') && !text[at + 1..].trim_start().starts_with('}') {
            names.push(first_word(&text[at + 1..]));
        }
    }
    names
}

/// What a file takes from its crate's root: modules, and the names that the root exports.
fn names_from_root<'a>(file: &str, text: &'a str) -> Vec<&'a str> {
    let depth = file.trim_end_matches("/mod.rs").split('/').count();
    let up_to_root = "super::".repeat(depth);
    let paths = text.split("crate::").skip(1).chain(text.split(&up_to_root).skip(1));
    paths.flat_map(first_names).collect()
}

fn top_module(file: &str) -> &str {
    file.split(['/', '.']).next().unwrap()
}

/// Each use of a module by one that comes before it.
fn uses_against_order(sources: &BTreeMap<String, String>, order: &[String]) -> Vec<String> {
    let mut homes: BTreeMap<&str, &str> = order.iter().map(|module| (&**module, &**module)).collect();
    for export in sources["lib.rs"].split("pub use ").skip(1) {
        let (module, names) = export.split_once("::").unwrap();
        homes.extend(first_names(names).into_iter().map(|name| (name, module)));
    }
    let place = |module: &str| order.iter().position(|listed| listed == module);
    let mut faults = Vec::new();
    for (file, text) in sources.iter().filter(|(file, _)| !["lib", "bin"].contains(&top_module(file))) {
        let own = place(top_module(file)).unwrap_or_else(|| panic!("the page does not list the module of {file}"));
        for name in names_from_root(file, text) {
            if homes.get(name).and_then(|home| place(home)).is_none_or(|used| used > own) {
                faults.push(format!("{file} uses {name}"));
            }
        }
    }
    faults
}

#[test]
fn a_module_uses_only_those_that_the_page_lists_before_it() {
    for (folder, heading) in [
        ("crates/quasilife/src", "## The library"),
        ("crates/quasilife-cli/src", "## The command"),
        ("crates/quasilife-viewer/src", "## The viewer"),
    ] {
        let (sources, order) = (sources(folder), documented_order(heading));
        assert_eq!(uses_against_order(&sources, &order), [""; 0]);
        let modules: BTreeSet<_> = sources.keys().map(|file| top_module(file)).collect();
        assert!(order.iter().all(|listed| modules.contains(&**listed)), "{order:?}");
    }
}

#[test]
fn a_use_against_the_order_is_found_however_it_is_written() {
    let order = ["early", "late"].map(String::from);
    for (file, text, is_fault) in [
        ("early.rs", "use crate::late::Thing;", true),
        ("early.rs", "use crate::{early::{A, B},\n Thing,\n};", true),
        ("early.rs", "fn f() { crate::late::g() }", true),
        ("early.rs", "use crate::*;", true),
        ("early/mod.rs", "use super::Thing;", true),
        ("early/part.rs", "use super::super::late;", true),
        ("early/part.rs", "use super::late; use crate::{early::{late, Thing},\n};", false),
        ("late.rs", "use crate::{Thing, early};", false),
    ] {
        let sources = [("lib.rs", "pub use late::{Other, Thing};"), (file, text)];
        let sources = sources.into_iter().map(|(file, text)| (file.into(), text.into())).collect();
        assert_eq!(!uses_against_order(&sources, &order).is_empty(), is_fault, "{text}");
    }
}

#[test]
fn no_subcommand_uses_another() {
    for (file, text) in sources("crates/quasilife-cli/src/commands").iter().filter(|(file, _)| *file != "mod.rs") {
        // Here the folder of subcommands stands for the root.
        let text = text
            .replace("crate::commands::", "SUBCOMMANDS::")
            .replace("crate::", "")
            .replace("SUBCOMMANDS::", "crate::");
        assert!(names_from_root(file, &text).iter().all(|&name| name == top_module(file)), "{file}");
    }
}

#[test]
fn few_places_ask_whether_a_tiling_is_square() {
    let folders = [
        "quasilife/src",
        "quasilife-viewer/src",
        "quasilife-cli/src",
        "quasilife-cli/page",
        "quasilife-py/src",
        "../python/quasilife",
    ];
    let mut places = Vec::new();
    for (file, text) in folders.into_iter().flat_map(|folder| sources(&format!("crates/{folder}"))) {
        if !["tiling/", "engine/square/", "format/square/"].iter().any(|own| file.starts_with(own)) {
            let questions =
                ["is_square()", "== \"square\"", "!= \"square\"", "== Tiling::square()", "!= Tiling::square()"];
            places.extend(questions.into_iter().flat_map(|question| text.matches(question)).map(|_| file.clone()));
        }
    }
    assert!((1..=8).contains(&places.len()), "{places:?}");
}

/// The library's files that hold any of some texts.
fn files_with(texts: &[&str]) -> Vec<String> {
    let has_one = |text: &String| texts.iter().any(|wanted| text.contains(wanted));
    sources("crates/quasilife/src").into_iter().filter(|(_, text)| has_one(text)).map(|(file, _)| file).collect()
}

#[test]
fn only_rules_and_engines_know_what_a_rule_looks_at() {
    let files = files_with(&[".by_tally(", "rule.weight("]);
    assert_eq!(BTreeSet::from_iter(files.iter().map(|file| top_module(file))), ["engine", "rule"].into());
}

#[test]
fn nothing_is_hidden_from_the_api() {
    assert_eq!(files_with(&["doc(hidden)"]), [""; 0]);
}

#[test]
fn no_two_types_of_the_library_share_a_name() {
    let mut homes: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for (file, text) in sources("crates/quasilife/src") {
        for line in text.lines() {
            let line =
                ["pub ", "pub(crate) ", "pub(super) "].iter().fold(line, |line, mark| line.trim_start_matches(mark));
            if let Some(("struct" | "enum" | "trait" | "type", rest)) = line.split_once(' ') {
                homes.entry(first_word(rest).into()).or_default().push(file.clone());
            }
        }
    }
    assert_eq!(homes["Pattern"], ["pattern/mod.rs"]);
    homes.retain(|_, files| files.len() > 1);
    assert_eq!(homes, BTreeMap::new());
}
