//! Builds the viewer as a static site: `cargo run -p quasilife-site -- FOLDER`.
//!
//! The site is the server's page, with the files of `page/` here laid over it, and the board as WebAssembly.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use wasm_bindgen_cli_support::Bindgen;

const TARGET: &str = "wasm32-unknown-unknown";
/// HashLife goes deep, and cannot ask for a stack of its own here.
const RUST_FLAGS: &str = "-C target-feature=+simd128 -C link-arg=-zstack-size=8388608";

fn main() -> Result<()> {
    let arguments: Vec<_> = env::args_os().skip(1).map(PathBuf::from).collect();
    let folder = match &arguments[..] {
        [folder] if !folder.to_string_lossy().starts_with('-') => folder,
        _ => bail!("usage: cargo run -p quasilife-site -- FOLDER"),
    };
    let is_free = fs::read_dir(folder).map_or(true, |mut files| files.next().is_none());
    ensure!(
        is_free || folder.join("board_bg.wasm").exists(),
        "{} holds other files; give a new folder",
        folder.display()
    );

    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let module = compile(&root)?;
    Bindgen::new().input_path(module).out_name("board").web(true)?.remove_name_section(true).generate(folder)?;
    for page in ["crates/quasilife-cli/page", "crates/quasilife-site/page"] {
        for file in fs::read_dir(root.join(page))? {
            let file = file?;
            if !file.file_name().to_string_lossy().ends_with(".d.ts") {
                fs::copy(file.path(), folder.join(file.file_name()))?;
            }
        }
    }
    fs::copy(root.join("crates/quasilife/src/report/query.js"), folder.join("query.js"))?;
    println!("The site is in {}. Put it on any host of plain files.", folder.display());
    Ok(())
}

/// Gives the path of the module.
fn compile(root: &Path) -> Result<PathBuf> {
    let output = root.join("target/wasm");
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args(["build", "--locked", "--profile", "site", "--target", TARGET, "-p", "quasilife-wasm", "--target-dir"]);
    let status =
        cargo.arg(&output).current_dir(root).env("RUSTFLAGS", RUST_FLAGS).status().context("cargo did not start")?;
    ensure!(status.success(), "the board did not compile; if Rust lacks the target, run `rustup target add {TARGET}`");
    Ok(output.join(TARGET).join("site/quasilife_wasm.wasm"))
}
