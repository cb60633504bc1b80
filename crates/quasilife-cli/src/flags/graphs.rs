//! `--graphs`: a folder for the graphs of some classes.

use std::path::PathBuf;

use anyhow::Result;
use quasilife::{GraphFormat, Object, Paths, Pattern, RunOptions};

use super::folder::{make_folder, save};
use crate::terminal::tell;

#[derive(clap::Args)]
pub struct GraphFlag {
    /// Write each class's graph into this folder, as .dot, .graphml and .svg
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    graphs: Option<PathBuf>,
}

impl GraphFlag {
    /// `alone` gives the pattern of the object at some place in the list. Each file is named by a code and a class.
    pub fn write(
        &self,
        objects: &[&Object],
        alone: impl Fn(usize) -> quasilife::Result<Pattern>,
        paths: &Paths,
        options: &RunOptions,
    ) -> Result<()> {
        let Some(folder) = &self.graphs else { return Ok(()) };
        make_folder(folder)?;
        for (place, object) in objects.iter().enumerate().filter(|(_, object)| !object.is_spaceship()) {
            let graph = alone(place)?.class_graph(options)?;
            for format in GraphFormat::all() {
                let path = folder.join(format!("{:.40}_{}.{format}", object.code(), object.class()));
                save(paths, "a graph", &path, |file| graph.write(format, file))?;
            }
        }
        if objects.iter().any(|object| object.is_spaceship()) {
            tell("note", "a spaceship has no graph, since its tiles have no end")?;
        }
        Ok(())
    }
}
