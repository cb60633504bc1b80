//! Flags and values that several subcommands share.

mod analysis;
mod catalogue;
mod choices;
mod folder;
mod graphs;
mod help;
mod input;
mod output;
mod plots;
mod source;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use axum::http::Uri;
use quasilife::{Count, RunOptions, VectorLevel};

pub use analysis::AnalysisFlags;
pub use catalogue::CatalogueFlag;
pub use choices::{ChoiceFlags, ChoiceSet, choice_flag};
pub use folder::FolderFlags;
pub use graphs::GraphFlag;
pub use help::{construction_tilings_help, ribbon_tilings_help, tilings_help};
pub use input::{TilingArgument, load, note_pattern};
pub use output::{Destination, OutputFlags};
pub use plots::PlotFlags;
pub use source::SourceFlags;

use crate::signals;

pub fn count(text: &str) -> quasilife::Result<u64> {
    Count::parse_u64(text)
}

pub fn time(text: &str) -> Result<Duration> {
    let time = humantime::parse_duration(&text.to_lowercase()).ok().filter(|time| !time.is_zero());
    time.context("give a time with its unit, such as 90s, 45m, 8h or 2d")
}

pub fn page_path(text: &str) -> Result<PathBuf> {
    let extension = Path::new(text).extension().unwrap_or_default().to_ascii_lowercase();
    ensure!(extension == "html" || extension == "htm", "a report is a file whose name ends in .html");
    Ok(text.into())
}

pub fn series_path(text: &str) -> Result<PathBuf> {
    let extension = Path::new(text).extension().unwrap_or_default().to_string_lossy();
    let is_picture = extension.parse::<quasilife::PlotFormat>().is_ok();
    ensure!(!is_picture && text != "-", "a series is written to a CSV file; for its plots, add --plots DIR");
    Ok(text.into())
}

/// A link's pattern is its fragment, so the site can have none of its own.
pub fn site_address(text: &str) -> Result<String> {
    let is_absolute = |uri: Uri| matches!(uri.scheme_str(), Some("http" | "https")) && uri.host().is_some();
    ensure!(
        text.parse().is_ok_and(is_absolute) && !text.contains('#'),
        "give an address such as https://example.org/life/"
    );
    Ok(text.into())
}

pub fn store_path(text: &str) -> Result<PathBuf> {
    ensure!(!matches!(text, "" | "-"), "a store must be a file");
    Ok(text.into())
}

#[derive(clap::Args)]
#[command(next_help_heading = "Speed (never changes a result)")]
pub struct SpeedFlags {
    /// The most threads to use [default: one for each core, or two for soup --gpu]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// The vector instructions to use: baseline (SSE2 or NEON), sse4.2, avx2, avx512vl or avx512 [default: the processor's best]
    #[arg(long, value_name = "LEVEL", env = "QUASILIFE_VECTOR_LEVEL")]
    vector_level: Option<VectorLevel>,
}

impl SpeedFlags {
    /// The options for a job. From now on [signals](signals::catch) interrupt it.
    pub fn start(&self) -> Result<RunOptions> {
        let mut options = RunOptions::default();
        options.threads = self.threads.map_or(0, usize::from);
        options.vector_level = self.vector_level.unwrap_or_default();
        signals::catch(options.interrupt.clone())?;
        Ok(options)
    }
}
