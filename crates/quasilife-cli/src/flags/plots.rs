//! `--plots` and its companions: a folder for plots, and how they look.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use quasilife::{Palette, Paths, Plot, PlotFormat, PlotOptions, PlotSize, RunOptions};

use super::folder::{make_folder, save};

#[derive(clap::Args)]
#[command(next_help_heading = "Plots")]
pub struct PlotFlags {
    /// Write each plot, and its data as CSV, into this folder, which is made if need be
    #[arg(long, value_name = "DIR")]
    plots: Option<PathBuf>,
    /// Any of svg, png and pdf
    #[arg(long, value_name = "LIST", default_value = "svg", value_delimiter = ',', requires = "plots")]
    plot_format: Vec<PlotFormat>,
    /// The size on paper, as in 85x60mm or 3.5x2.5in [default: 148x111mm]
    #[arg(long, value_name = "SIZE", requires = "plots")]
    plot_size: Option<PlotSize>,
    /// light, dark or grey
    #[arg(long, value_name = "NAME", default_value = "light", requires = "plots")]
    plot_palette: Palette,
    /// Leave out the plots' titles, for figures with captions of their own
    #[arg(long, requires = "plots")]
    no_title: bool,
}

impl PlotFlags {
    pub fn are_given(&self) -> bool {
        self.plots.is_some()
    }

    /// Makes the folder, so that a job which could not write there fails at its start.
    pub fn prepare(&self, paths: &Paths) -> Result<()> {
        let Some(folder) = &self.plots else { return Ok(()) };
        paths.check("the folder of plots", folder)?;
        make_folder(folder)
    }

    pub fn write(&self, plots: impl FnOnce() -> Vec<Plot>, paths: &Paths, run: &RunOptions) -> Result<()> {
        let Some(folder) = &self.plots else { return Ok(()) };
        let mut options = PlotOptions::default();
        options.size = self.plot_size;
        options.palette = self.plot_palette;
        options.has_title = !self.no_title;
        for plot in plots() {
            ensure!(!run.interrupt.is_raised(), quasilife::Error::Interrupted);
            let name = plot.name();
            for &format in &self.plot_format {
                save(paths, "a plot", &folder.join(format!("{name}.{format}")), |file| {
                    plot.write(format, &options, file)
                })?;
            }
            save(paths, "a plot", &folder.join(format!("{name}.csv")), |file| plot.write_csv(file))?;
        }
        Ok(())
    }
}
