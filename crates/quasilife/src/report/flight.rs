//! Gliders and guns on a page: each at work, in a drawing that follows it, and a table of them all.

use std::collections::BTreeMap;
use std::fmt::Write as _;

use maud::{Markup, html};
use rustc_hash::FxHashSet;

use super::card::{Drawing, LivePhases, SECONDS_A_GENERATION, SIDE, tiles_through};
use super::html::Column::{Number, Text, Word};
use super::html::table;
use super::key::flight_key;
use super::numbers::{counted, figure, whole};
use crate::draw::{Extent, View};
use crate::error::invalid;
use crate::tiling::{Chunk, Index, Patch, Shade};
use crate::{Glider, GliderPath, Gun, Palette, Pattern, Point, Result, RunOptions, Tiling};

/// About how many generations are shown before the flight starts again.
const GENERATIONS: u64 = 32;
/// The view moves in a straight line for so many generations, or for a period.
const LEG: u64 = 8;
/// A glider of a longer period is shown for part of it.
const LONGEST_PERIOD: u64 = 120;
/// The room round a glider, in tiles.
const MARGIN: f64 = 2.5;
/// How far a gun's gliders are shown beyond it, in tiles.
const STREAM: f64 = 8.0;
const MOST_GUNS: usize = 12;

pub const GLIDERS_NOTE: &str = "A glider is a group of tiles that, run alone, flies away and stays small. A species is one \
    kind. A straight glider keeps a heading and a speed, which is in edges a generation. One that wanders may be on a very large \
    loop. One that is proved flies for ever, and any other has only been seen to go a long way.";

/// What is known of a glider's way, as in `straight, proved; speed 0.876`.
pub fn course(path: Option<GliderPath>, proved: bool, speed: Option<f64>) -> String {
    let path = path.map(|path| format!("{path}, {}", if proved { "proved" } else { "not proved" }));
    Vec::from_iter(path.into_iter().chain(speed.map(|speed| format!("speed {}", figure(speed, 3))))).join("; ")
}

/// Where some gliders or guns came from.
#[derive(Clone)]
pub struct Origin<'a> {
    pub tiling: &'a Tiling,
    pub rule: &'a str,
    /// All that were run, as in `2,000 soups`.
    pub starts: String,
}

/// A species, and where it flies.
pub struct GliderCard<'a> {
    pub glider: &'a Glider,
    pub origin: Origin<'a>,
}

impl GliderCard<'_> {
    pub fn drawing(&self, options: &RunOptions) -> Result<Drawing> {
        let Some(word) = &self.glider.pattern else { return Ok(Drawing::missing("It has no word to draw it from.")) };
        let pattern = Pattern::from_word(word, Some(self.origin.tiling), Point::default(), &options.interrupt);
        let Glider { period, species, .. } = self.glider;
        Drawing::or_missing(pattern.and_then(|pattern| in_flight(&pattern, *period, species, options)))
    }

    pub fn markup(&self, drawing: &Drawing) -> Markup {
        let Glider { species, name, count, path, proved, speed, min_population, max_population, period, .. } =
            self.glider;
        let caption = html! {
            b { (name.as_ref().unwrap_or(species)) } " in " (self.origin.rule)
            br;
            (counted(*count, "glider")) " from " @if let Some(soups) = self.glider.soups { (whole(soups)) " of " } (self.origin.starts)
            br;
            @if path.is_some() || speed.is_some() { (course(*path, *proved, *speed)) "; " }
            @if max_population > min_population { (min_population) " to " } (counted(*max_population, "tile"))
            @if let Some(period) = period { "; period " (period) }
        };
        card(drawing, caption, self.origin.tiling, self.glider.pattern.as_deref(), self.glider.example.as_deref())
    }
}

/// With the commands that replay its soup and film it.
fn card(drawing: &Drawing, caption: Markup, tiling: &Tiling, word: Option<&str>, soup: Option<&str>) -> Markup {
    let file = if tiling.is_from_file() { " --tiling FILE" } else { "" };
    let replay = soup.map(|soup| format!("quasilife identify --soup {soup}{file}"));
    let alone =
        word.map(|word| format!("quasilife run --object {word}{file} --generations 100 --follow -o flight.gif"));
    drawing.card_with_commands(caption, word, replay, alone)
}

/// A kind of gun, and where it works.
pub struct GunCard<'a> {
    pub gun: &'a Gun,
    pub origin: Origin<'a>,
}

impl GunCard<'_> {
    pub fn drawing(&self, options: &RunOptions) -> Result<Drawing> {
        let pattern =
            Pattern::from_word(&self.gun.pattern, Some(self.origin.tiling), Point::default(), &options.interrupt);
        Drawing::or_missing(pattern.and_then(|pattern| firing(&pattern, self.gun.period, &self.gun.code, options)))
    }

    pub fn markup(&self, drawing: &Drawing) -> Markup {
        let Gun { code, name, count, period, gliders, pattern, example, .. } = self.gun;
        let caption = html! {
            b { (name.as_ref().unwrap_or(code)) } " in " (self.origin.rule)
            br;
            (counted(*count, "gun")) " from " (self.origin.starts) "; period " (period) "; " (counted(*gliders, "glider")) " in each"
        };
        card(drawing, caption, self.origin.tiling, Some(pattern), example.as_deref())
    }
}

/// None if there are no guns.
pub fn gun_gallery(guns: &[(GunCard, Drawing)]) -> Option<Markup> {
    (!guns.is_empty()).then(|| {
        html! {
            p.note { "A gun repeats exactly, and fires straight gliders as it does. These are the commonest." }
            (flight_key(guns.iter().map(|(card, _)| card.origin.rule)))
            section { @for (card, drawing) in guns { (card.markup(drawing)) } }
        }
    })
}

/// The cards of the commonest guns, each once, with their drawings.
pub fn drawn_guns<'a>(
    cards: impl Iterator<Item = GunCard<'a>>,
    options: &RunOptions,
) -> Result<Vec<(GunCard<'a>, Drawing)>> {
    let (mut cards, mut seen) = (Vec::from_iter(cards), FxHashSet::default());
    cards.sort_by_key(|card| std::cmp::Reverse(card.gun.count));
    cards.retain(|card| seen.insert(&card.gun.pattern));
    cards.truncate(MOST_GUNS);
    crate::threads::map(options.threads, cards, |card| card.drawing(options).map(|drawing| (card, drawing)))
}

/// Each card with its drawing.
pub fn drawn<'a>(cards: Vec<GliderCard<'a>>, options: &RunOptions) -> Result<Vec<(GliderCard<'a>, Drawing)>> {
    crate::threads::map(options.threads, cards, |card| card.drawing(options).map(|drawing| (card, drawing)))
}

/// Each glider has a text that says where it was found, under a title. `starts` is what soups are called there.
pub fn glider_table([title, starts]: [&str; 2], gliders: &[(&str, &Glider)]) -> Markup {
    let from = format!("from {starts}");
    let columns = [
        Text(title),
        Number("gliders"),
        Number(&from),
        Text("path"),
        Number("period"),
        Word("species"),
        Word("soup"),
        Word("word"),
    ];
    let row = |&(place, glider): &(&str, &Glider)| {
        let texts =
            [glider.period.map(whole), Some(glider.species.clone()), glider.example.clone(), glider.pattern.clone()];
        [
            place.into(),
            whole(glider.count),
            glider.soups.map(whole).unwrap_or_default(),
            course(glider.path, glider.proved, glider.speed),
        ]
        .into_iter()
        .chain(texts.map(Option::unwrap_or_default))
        .collect()
    };
    table("The species", &columns, gliders.iter().map(row))
}

/// On a periodic tiling it shows whole periods, so that the flight seems to go on for ever.
pub fn in_flight(pattern: &Pattern, period: Option<u64>, title: &str, options: &RunOptions) -> Result<Drawing> {
    let leg = period.filter(|&period| period <= LONGEST_PERIOD).unwrap_or(LEG) as usize;
    let mut patch = Patch::for_gliders(pattern.world());
    let phases = tiles_through(pattern, &mut patch, (GENERATIONS as usize).next_multiple_of(leg), options)?;
    if phases.iter().any(Vec::is_empty) {
        return Err(invalid!("It dies."));
    }
    let generations = phases.len() - 1;

    // The view is centred on the glider at the start of each leg, and is wide enough for it all the way.
    let stops: Vec<_> = phases.iter().step_by(leg).map(|phase| patch.middle_of(phase)).collect();
    let view_at = |generation: usize| {
        let (from, share) = (stops[generation / leg], (generation % leg) as f64 / leg as f64);
        from.moved(stops[generation / leg + 1].relative_to(from).map(|step| step * share))
    };
    let mut radius: f64 = 0.0;
    for (generation, phase) in phases[..generations].iter().enumerate() {
        radius =
            phase.iter().map(|&(tile, _)| patch.centre(tile).distance_to(view_at(generation))).fold(radius, f64::max);
    }
    let path: Vec<_> = (0..generations).map(view_at).chain(stops.last().copied()).collect();
    Ok(film(pattern, &patch, &phases[..generations], [&path, &stops], radius, title))
}

/// A gun for whole periods, once its gliders have got out of view.
pub fn firing(gun: &Pattern, period: u64, title: &str, options: &RunOptions) -> Result<Drawing> {
    let mut patch = Patch::for_gliders(gun.world());
    let core = gun.indexed(&mut patch)?;
    let middle = patch.middle_of(&core);
    let radius = core.iter().map(|&(tile, _)| patch.centre(tile).distance_to(middle)).fold(0.0, f64::max);
    let generations = GENERATIONS.next_multiple_of(period).min(LONGEST_PERIOD) as usize;
    let phases = tiles_through(&gun.advance(&LONGEST_PERIOD.into(), options)?, &mut patch, generations, options)?;
    let radius = radius + STREAM * gun.world().tiling().tile_width();
    Ok(film(gun, &patch, &phases[..generations], [&[middle], &[middle; 2]], radius, title))
}

/// Two things from when they are apart until a while after they meet, round the place where they do.
pub fn colliding(both: &Pattern, meets_at: u64, middle: Point, title: &str, options: &RunOptions) -> Result<Drawing> {
    let mut patch = Patch::for_gliders(both.world());
    let skipped = meets_at.saturating_sub(GENERATIONS / 2);
    let generations = (meets_at - skipped + GENERATIONS) as usize;
    let phases = tiles_through(&both.advance(&skipped.into(), options)?, &mut patch, generations, options)?;
    let radius = phases[0].iter().map(|&(tile, _)| patch.centre(tile).distance_to(middle)).fold(0.0, f64::max);
    Ok(film(both, &patch, &phases, [&[middle], &[middle; 2]], radius, title))
}

/// Some phases, in a view that shows a radius round each point of a path, and moves evenly from stop to stop.
fn film(
    pattern: &Pattern,
    patch: &Patch,
    phases: &[Vec<(Index, u8)>],
    [path, stops]: [&[Point]; 2],
    radius: f64,
    title: &str,
) -> Drawing {
    let (tiling, generations) = (pattern.world().tiling(), phases.len());
    let half_size = [1.3, 1.0].map(|stretch| stretch * (radius + MARGIN * tiling.tile_width()));
    let view = View::new(Extent::centred(stops[0], half_size), Some(SIDE));
    let reach = half_size.map(|half| half + tiling.tile_radius() + tiling.tile_width());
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
    for (generation, phase) in phases.iter().enumerate() {
        for &(tile, state) in phase {
            timelines.entry((patch.address(tile), state)).or_insert_with(|| vec![false; generations])[generation] =
                true;
        }
    }
    let colour = |state| Palette::Light.colours().fill(Shade::Plain, state, pattern.rule().states());
    let live = timelines.into_iter().filter_map(|((at, state), phases)| Some((seen.get(&at)?, colour(state), phases)));
    Drawing::of_tiles(tiling, view, seen.values(), live, Some(camera(view, stops, generations)), title)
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
