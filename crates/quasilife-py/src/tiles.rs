//! The kinds of tiling, their neighbourhood types, and some tiles of a pattern as the bytes of arrays.

use std::collections::HashMap;
use std::path::PathBuf;

use pyo3::prelude::*;
use quasilife::{
    Address, Format, Frame, Interrupt, NeighbourhoodTypes, Pattern, PictureOptions, Point, Region, Result, Tile,
    TileKind, TilingKind, WholeFile, World,
};
use serde_json::{Value, json};

use crate::call::{Watch, long_writing, optional, optional_count, parse};
use crate::pattern::tiling;

/// Rows of `corners` are filled up with NaN, and those of `neighbours` with -1.
#[derive(IntoPyObject)]
pub struct Tiles {
    addresses: Vec<String>,
    kinds: Vec<&'static str>,
    states: Vec<u8>,
    origin: (i64, i64),
    /// f64.
    corners: Vec<u8>,
    most_corners: usize,
    /// i64.
    neighbours: Vec<u8>,
    most_neighbours: usize,
}

impl Tiles {
    pub fn new(pattern: &Pattern, frame: &Frame, interrupt: &Interrupt) -> Result<Tiles> {
        let (world, addresses) = (pattern.world(), frame.tiles(pattern)?);
        let neighbours = world.neighbours(&addresses, interrupt)?;
        let tiles: Vec<_> = addresses.iter().filter_map(|&address| world.tiling().tile(address)).collect();
        let origin = origin_near(tiles.first());
        let start = Point::default().moved(origin);
        let most_corners = tiles.iter().map(|tile| tile.corners().len()).max().unwrap_or(0);
        let corners = tiles.iter().flat_map(|tile| {
            padded(tile.corners().iter().map(|corner| corner.relative_to(start)), [f64::NAN; 2], most_corners)
        });

        let places: HashMap<_, i64> = addresses.iter().zip(0..).collect();
        let most_neighbours = neighbours.iter().map(Vec::len).max().unwrap_or(0);
        let rows = neighbours
            .iter()
            .flat_map(|row| padded(row.iter().filter_map(|other| places.get(other).copied()), -1, most_neighbours));
        Ok(Tiles {
            addresses: addresses.iter().map(Address::to_string).collect(),
            kinds: tiles.iter().map(|tile| tile.kind().name()).collect(),
            states: addresses.iter().map(|&address| pattern.state(address)).collect(),
            origin: (origin[0] as i64, origin[1] as i64),
            corners: corners.flatten().flat_map(f64::to_ne_bytes).collect(),
            most_corners,
            neighbours: rows.flat_map(i64::to_ne_bytes).collect(),
            most_neighbours,
        })
    }
}

/// Whole millions of edges, so that all tiles near the tiling's origin are measured from it, and far ones stay precise.
fn origin_near(tile: Option<&Tile>) -> [f64; 2] {
    const STRIDE: f64 = (1 << 20) as f64;
    tile.map_or([0.0; 2], |tile| tile.centre().relative_to(Point::default()).map(|at| (at / STRIDE).round() * STRIDE))
}

fn padded<T: Clone>(items: impl Iterator<Item = T>, filler: T, length: usize) -> impl Iterator<Item = T> {
    items.chain(std::iter::repeat(filler)).take(length)
}

/// Every kind of tiling, as JSON.
#[pyfunction]
pub fn tilings() -> String {
    let row = |kind: &TilingKind| {
        json!({
            "name": kind.name(),
            "aliases": kind.aliases(),
            "title": kind.title(),
            "tiles": kind.tiles().map(TileKind::name).collect::<Vec<_>>(),
            "symmetries": kind.symmetries(),
            "embeds": kind.has_ribbons(),
        })
    };
    TilingKind::all().map(row).collect::<Value>().to_string()
}

/// The types, as JSON.
#[pyfunction]
pub fn neighbourhood_types(
    py: Python<'_>,
    kind: (String, Option<String>),
    neighbourhood: String,
    tiles: Option<String>,
    at: Option<String>,
    picture: Option<PathBuf>,
    watch: Watch<'_>,
) -> PyResult<String> {
    long_writing(py, watch, move |job| {
        let tiling = tiling(&kind.0, kind.1.as_deref())?;
        let site = optional("at", at.as_deref())?.unwrap_or(tiling.middle());
        let sample = optional_count("tiles", tiles.as_deref())?.unwrap_or(NeighbourhoodTypes::USUAL_SAMPLE);
        let world = World::new(tiling).with_neighbourhood(parse("neighbourhood", &neighbourhood)?);
        let found = NeighbourhoodTypes::of(&world, Region::nearest(sample)?, site, &job.options.interrupt)?;
        if let Some(path) = picture {
            let format = Format::of(&path)?;
            WholeFile::create(&path)?.fill(|file| found.write(format, &PictureOptions::default(), file))?;
        }
        Ok(json!(found.types).to_string())
    })
}
