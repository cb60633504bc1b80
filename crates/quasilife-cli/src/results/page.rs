//! A study's results as a web page.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use quasilife::{Report, RunOptions, WholeFile};

/// A report's page, at a path that is known to take it.
pub struct ReportPage {
    path: PathBuf,
    file: WholeFile,
}

impl ReportPage {
    pub fn create(path: &Path) -> Result<ReportPage> {
        Ok(ReportPage { path: path.into(), file: WholeFile::create(path)? })
    }

    /// It is headed by the name of its store, or else by its own.
    pub fn write(mut self, report: &Report, store: Option<&Path>, options: &RunOptions) -> Result<()> {
        let title = format!("Soups: {}", store.unwrap_or(&self.path).file_stem().unwrap_or_default().display());
        let mut html = Vec::new();
        report.write_page(&title, options, &mut html)?;
        self.file.write_all(&html).with_context(|| self.path.display().to_string())?;
        Ok(self.file.commit()?)
    }
}
