//! Lets cargo link the module on macOS without maturin, as `./test` has it do, and takes a digest of the library's source.

use std::error::Error;

use sha2::{Digest, Sha256};
use walkdir::WalkDir;

const LIBRARY: &str = "../quasilife/src";

fn main() -> Result<(), Box<dyn Error>> {
    pyo3_build_config::add_extension_module_link_args();
    println!("cargo::rerun-if-changed={LIBRARY}");
    println!("cargo::rustc-env=SOURCE_DIGEST={:.12}", source_digest()?);
    Ok(())
}

/// Builds of one version can come from different commits, and a cluster must not mix their results.
fn source_digest() -> Result<String, Box<dyn Error>> {
    let mut digest = Sha256::new();
    for entry in WalkDir::new(LIBRARY).sort_by_file_name() {
        let path = entry?.into_path();
        // An editor's leavings and Windows' line ends make no other build.
        if path.extension().is_some_and(|end| ["rs", "wgsl", "rule", "csv"].iter().any(|source| end == *source)) {
            digest.update(std::fs::read_to_string(path)?.replace('\r', ""));
        }
    }
    Ok(digest.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
}
