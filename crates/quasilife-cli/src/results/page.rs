//! The results of a study or a scan as a web page.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use quasilife::{Report, RunOptions, ScanResults, WholeFile};

/// A report's page, at a path that is known to take it.
pub struct ReportPage {
    path: PathBuf,
    file: WholeFile,
}

impl ReportPage {
    pub fn create(path: &Path) -> Result<ReportPage> {
        Ok(ReportPage { path: path.into(), file: WholeFile::create(path)? })
    }

    pub fn write(self, report: &Report, store: Option<&Path>, options: &RunOptions) -> Result<()> {
        self.write_with(store, |name, html| report.write_page(&format!("Soups: {name}"), options, html))
    }

    pub fn write_scan(self, results: &ScanResults, store: Option<&Path>, options: &RunOptions) -> Result<()> {
        self.write_with(store, |name, html| results.write_page(&format!("Scan: {name}"), options, html))
    }

    /// `write` is given the name of the page's store, or else its own, to head it with.
    fn write_with(
        mut self,
        store: Option<&Path>,
        write: impl FnOnce(&str, &mut Vec<u8>) -> quasilife::Result<()>,
    ) -> Result<()> {
        let mut html = Vec::new();
        write(&store.unwrap_or(&self.path).file_stem().unwrap_or_default().to_string_lossy(), &mut html)?;
        self.file.write_all(&html).with_context(|| self.path.display().to_string())?;
        Ok(self.file.commit()?)
    }
}
