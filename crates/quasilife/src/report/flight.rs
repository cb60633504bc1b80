//! Gliders on a page: each in flight, in a drawing that follows it, and a table of them all.

use std::collections::BTreeMap;
use std::fmt::Write as _;

use maud::{Markup, html};
use rustc_hash::FxHashSet;

use super::card::{Drawing, LivePhases, SECONDS_A_GENERATION, SIDE, tiles_through};
use super::html::Column::{Number, Text, Word};
use super::html::table;
use super::numbers::{figure, whole};
use crate::draw::{Extent, View};
use crate::error::invalid;
use crate::tiling::{Chunk, Index, Patch, Shade};
use crate::{Glider, Palette, Pattern, Point, Result, RunOptions, Tiling};

/// About how many generations are shown before the flight starts again.
const GENERATIONS: u64 = 32;
/// The view moves in a straight line for so many generations, or for a period.
const LEG: u64 = 8;
/// A glider of a longer period is shown for part of it.
const LONGEST_PERIOD: u64 = 120;
/// The room round a glider, in tiles.
const MARGIN: f64 = 2.5;

pub const GLIDERS_NOTE: &str = "A glider is a group of tiles that, run alone, flies away and stays small. Gliders of one \
    species pass through the same least phase. Speeds are in edges a generation. On a tiling that is not periodic, a flight \
    is evidence and not proof, and a large loop may pass for one.";

/// A species, and where it flies.
pub struct GliderCard<'a> {
    pub glider: &'a Glider,
    pub tiling: &'a Tiling,
    pub rule: &'a str,
}

impl GliderCard<'_> {
    pub fn drawing(&self, options: &RunOptions) -> Result<Drawing> {
        let Some(word) = &self.glider.pattern else { return Ok(Drawing::missing("It has no word to draw it from.")) };
        let pattern = Pattern::from_word(word, Some(self.tiling), Point::default(), &options.interrupt);
        let Glider { period, species, .. } = self.glider;
        Drawing::or_missing(pattern.and_then(|pattern| in_flight(&pattern, *period, species, options)))
    }

    pub fn markup(&self, drawing: &Drawing) -> Markup {
        let Glider { species, name, count, speed, min_population, max_population, period, .. } = self.glider;
        let caption = html! {
            b { (name.as_ref().unwrap_or(species)) } " in " (self.rule)
            br;
            (whole(*count)) " seen; speed " (figure(*speed, 3)) "; " (min_population)
            @if max_population > min_population { " to " (max_population) } " tiles"
            @if let Some(period) = period { "; period " (period) }
        };
        let file = if self.tiling.is_from_file() { " --tiling FILE" } else { "" };
        let replay = self.glider.example.as_ref().map(|soup| format!("quasilife identify --soup {soup}{file}"));
        let film = "--generations 100 --follow -o glider.gif";
        let alone = self.glider.pattern.as_ref().map(|word| format!("quasilife run --object {word}{file} {film}"));
        drawing.card_with_commands(caption, self.glider.pattern.as_deref(), replay, alone)
    }
}

/// Each card with its drawing.
pub fn drawn<'a>(cards: Vec<GliderCard<'a>>, options: &RunOptions) -> Result<Vec<(GliderCard<'a>, Drawing)>> {
    crate::threads::map(options.threads, cards, |card| card.drawing(options).map(|drawing| (card, drawing)))
}

/// Each glider has a text that says where it was found, under a title.
pub fn glider_table(title: &str, gliders: &[(&str, &Glider)]) -> Markup {
    let columns =
        [Text(title), Number("count"), Number("speed"), Number("period"), Word("species"), Word("soup"), Word("word")];
    let row = |&(place, glider): &(&str, &Glider)| {
        let texts =
            [glider.period.map(whole), Some(glider.species.clone()), glider.example.clone(), glider.pattern.clone()];
        [place.into(), whole(glider.count), figure(glider.speed, 3)]
            .into_iter()
            .chain(texts.map(Option::unwrap_or_default))
            .collect()
    };
    table("The species", &columns, gliders.iter().map(row))
}

/// On a periodic tiling it shows whole periods, so that the flight seems to go on for ever.
pub fn in_flight(pattern: &Pattern, period: Option<u64>, title: &str, options: &RunOptions) -> Result<Drawing> {
    let leg = period.filter(|&period| period <= LONGEST_PERIOD).unwrap_or(LEG) as usize;
    let (tiling, mut patch) = (pattern.world().tiling(), Patch::for_gliders(pattern.world()));
    let phases = tiles_through(pattern, &mut patch, (GENERATIONS as usize).next_multiple_of(leg), options)?;
    if phases.iter().any(Vec::is_empty) {
        return Err(invalid!("It dies."));
    }
    let (generations, tile_width) = (phases.len() - 1, tiling.tile_width());

    // The view is centred on the glider at the start of each leg, and is wide enough for it all the way.
    let mut middle =
        |phase: &Vec<(Index, u8)>| Point::mean(&Vec::from_iter(phase.iter().map(|&(tile, _)| patch.centre(tile))));
    let stops: Vec<_> = phases.iter().step_by(leg).map(&mut middle).collect();
    let view_at = |generation: usize| {
        let (from, share) = (stops[generation / leg], (generation % leg) as f64 / leg as f64);
        from.moved(stops[generation / leg + 1].relative_to(from).map(|step| step * share))
    };
    let mut radius: f64 = 0.0;
    for (generation, phase) in phases[..generations].iter().enumerate() {
        radius =
            phase.iter().map(|&(tile, _)| patch.centre(tile).distance_to(view_at(generation))).fold(radius, f64::max);
    }
    let half_size = [1.3, 1.0].map(|stretch| stretch * (radius + MARGIN * tile_width));
    let view = View::new(Extent::centred(stops[0], half_size), Some(SIDE));

    let reach = half_size.map(|half| half + tiling.tile_radius() + tile_width);
    let path: Vec<_> = (0..generations).map(view_at).chain(stops.last().copied()).collect();
    let is_seen = |centre: Point| {
        path.iter().any(|&at| centre.relative_to(at).iter().zip(reach).all(|(by, most)| by.abs() <= most))
    };
    let chunks: FxHashSet<_> = path.iter().flat_map(|&at| Chunk::covering(at, reach)).collect();
    let mut seen = BTreeMap::new();
    for chunk in chunks {
        tiling.tiles_in(chunk, |tile, centre| {
            if is_seen(centre) {
                seen.insert(tile.address(), tile);
            }
        });
    }

    let mut timelines = BTreeMap::<_, LivePhases>::new();
    for (generation, phase) in phases[..generations].iter().enumerate() {
        for &(tile, state) in phase {
            timelines.entry((patch.address(tile), state)).or_insert_with(|| vec![false; generations])[generation] =
                true;
        }
    }
    let colour = |state| Palette::Light.colours().fill(Shade::Plain, state, pattern.rule().states());
    let live = timelines.into_iter().filter_map(|((at, state), phases)| Some((seen.get(&at)?, colour(state), phases)));
    Ok(Drawing::of_tiles(tiling, view, seen.values(), live, Some(camera(view, &stops, generations)), title))
}

/// The name and the style rules of an animation that keeps each stop in turn in the middle of a view. They hold only numbers.
fn camera(view: View, stops: &[Point], generations: usize) -> (String, String) {
    let (mut name, mut steps) = (format!("c{generations}"), String::new());
    for (place, stop) in stops.iter().enumerate() {
        let [x, y] = stops[0].relative_to(*stop).map(|edges| (edges * view.scale).round() as i64);
        let _ = write!(name, "_{x}_{y}");
        let _ = write!(
            steps,
            "{:.2}%{{transform:translate({x}px,{y}px)}}",
            place as f64 * 100.0 / (stops.len() - 1) as f64
        );
    }
    let seconds = generations as f64 * SECONDS_A_GENERATION;
    let style = format!("@keyframes {name}{{{steps}}}.{name}{{animation:{name} {seconds:.2}s linear infinite}}\n");
    (name, style)
}
