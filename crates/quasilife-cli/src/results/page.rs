//! The results of a study or a scan as a web page.

use std::path::{Path, PathBuf};

use anyhow::Result;
use quasilife::{Report, RunOptions, ScanResults, WholeFile};

/// A report's page, at a path that is known to take it.
pub struct ReportPage {
    path: PathBuf,
    file: WholeFile,
}

impl ReportPage {
    pub fn create(path: &Path) -> Result<ReportPage> {
        Ok(ReportPage { path: path.into(), file: WholeFile::create_for_results(path)? })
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
        write: impl FnOnce(&str, &mut WholeFile) -> quasilife::Result<()>,
    ) -> Result<()> {
        write(&store.unwrap_or(&self.path).file_stem().unwrap_or_default().to_string_lossy(), &mut self.file)?;
        Ok(self.file.commit()?)
    }
}
