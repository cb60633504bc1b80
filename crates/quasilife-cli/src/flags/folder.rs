//! A folder for objects, each in a file of its own.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use quasilife::{Catalogue, Format, Object, Paths, Pattern, RunOptions, WholeFile, WriteOptions};

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct FolderFlags {
    /// Write each form by itself into this folder, which is made if need be
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// The extension of those files, such as json, svg, png or rle
    #[arg(long, value_name = "F", default_value = "qlife", requires = "output")]
    format: Format,
}

impl FolderFlags {
    /// Makes the folder, and fails if patterns of this world and rule could not be written into it.
    pub fn check(&self, pattern: &Pattern) -> Result<()> {
        let Some(folder) = &self.output else { return Ok(()) };
        self.format.check(pattern)?;
        make_folder(folder)
    }

    /// Each file is named by its object's code, cut short if it is long, and its form.
    pub fn write<'a>(
        &self,
        objects: impl IntoIterator<Item = (&'a Object, &'a Pattern)>,
        catalogue: &Catalogue,
        paths: &Paths,
        run: &RunOptions,
    ) -> Result<()> {
        let Some(folder) = &self.output else { return Ok(()) };
        let mut options = WriteOptions::default();
        options.run = run.clone();
        for (object, pattern) in objects {
            let name = catalogue.name(object);
            let pattern = pattern.clone().with_notes(Some(name.as_deref().unwrap_or(object.code())), object.word());
            let path = folder.join(format!("{:.40}_{}.{}", object.code(), object.form(), self.format));
            paths.check("an object's file", &path)?;
            pattern.write_file(self.format, &options, WholeFile::create(path)?)?;
        }
        Ok(())
    }
}

/// It fails unless files can be written there.
pub(super) fn make_folder(folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder).with_context(|| format!("{} cannot be made a folder", folder.display()))?;
    Ok(WholeFile::create(folder.join("file")).map(drop)?)
}

/// Writes one of the many files of a folder. `role` says what it is, for an error.
pub(super) fn save(
    paths: &Paths,
    role: &str,
    path: &Path,
    fill: impl FnOnce(&mut WholeFile) -> quasilife::Result<()>,
) -> Result<()> {
    paths.check(role, path)?;
    Ok(WholeFile::create(path)?.fill(fill)?)
}
