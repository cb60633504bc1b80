//! `quasilife view`.

mod guard;
mod jobs;
mod page;
mod tab;

use std::io::{self, Write};
use std::net::Ipv4Addr;
use std::path::PathBuf;

use anyhow::{Context, Result};
use axum::routing::get;
use axum::serve::ListenerExt;
use axum::{Router, middleware};
use quasilife::{Pattern, ReadOptions, Rule, World};
use quasilife_viewer::Board;
use tokio::net::TcpListener;

use crate::flags::{TilingArgument, load, site_address};

/// Draw, run and explore patterns in the browser
#[derive(clap::Args)]
#[command(after_help = "Examples:
  quasilife view
  quasilife view pattern.qlife
  quasilife view --port 8080 --no-open
  quasilife view --site https://example.org/life/")]
pub struct Arguments {
    /// A pattern file to start from; - is standard input
    file: Option<PathBuf>,
    /// A tiling's name or file: the pattern is moved to it, or with no pattern the board starts empty on it
    #[arg(long, value_name = "T")]
    tiling: Option<TilingArgument>,
    /// The port to listen on, at 127.0.0.1 [default: any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Print the address, but open no browser
    #[arg(long)]
    no_open: bool,
    /// The address of a static copy of the viewer, which "Copy link" then points at [default: links are local]
    #[arg(long, value_name = "URL", value_parser = site_address)]
    site: Option<String>,
}

impl Arguments {
    pub fn execute(self) -> Result<()> {
        let opening = self.file.as_deref().map(|file| load(file, &ReadOptions::default())).transpose()?;
        let opening = match (opening, &self.tiling) {
            (Some(pattern), Some(tiling)) => Some(tiling.receive(pattern, None)?),
            (None, Some(tiling)) => Some(Pattern::new(World::new(tiling.tiling()?), Rule::default(), [])?),
            (opening, None) => opening,
        };
        if let Some(pattern) = &opening {
            Board::check(pattern)?;
        }
        let site = self.site.clone();
        let routes = Router::new()
            .route("/board", get(tab::connect))
            .route("/menu.json", get(async move || page::menu(site)))
            .route("/query.js", get(page::finder_script))
            .route("/objects/{palette}/{number}", get(page::thumbnail))
            .fallback(get(page::file))
            .layer(middleware::from_fn(guard::admit))
            .with_state(tab::Tabs::new(opening));
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(self.serve(routes))
    }

    async fn serve(&self, routes: Router) -> Result<()> {
        let port = self.port.unwrap_or(0);
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await;
        let listener = listener.with_context(|| format!("port {port} cannot be used"))?;
        let address = format!("http://{}/", listener.local_addr()?);
        writeln!(io::stdout(), "{address}")?;
        writeln!(io::stderr(), "The viewer is at that address until you press Ctrl-C.")?;
        if !self.no_open && open::that_detached(&address).is_err() {
            writeln!(io::stderr(), "warning: no browser could be started; open the address in one")?;
        }
        // Frames are small and urgent. If the option is refused they are only later.
        Ok(axum::serve(listener.tap_io(|stream| drop(stream.set_nodelay(true))), routes).await?)
    }
}
