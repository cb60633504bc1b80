//! An object on a page: a drawing, whose tiles are animated by style rules alone, over a caption.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write as _;

use maud::{Markup, PreEscaped, html};

use super::flight::in_flight;
use super::html::{breakable, folded};
use crate::draw::{Colour, Extent, View};
use crate::tiling::{Index, Patch, Shade};
use crate::{Error, Object, Palette, Pattern, Result, RunOptions, Tile, Tiling};

/// The longer side of a drawing, in its own whole units.
pub const SIDE: u32 = 300;
pub const SECONDS_A_GENERATION: f64 = 0.35;
/// An object of a longer period is drawn in one phase.
const LONGEST_ANIMATED: u64 = 120;
/// An object of more tiles is drawn without their neighbours, which would make a page several times as large.
const MOST_WITH_NEIGHBOURS: usize = 50;

/// Whether a tile is alive in each phase.
pub type LivePhases = Vec<bool>;

pub struct Drawing {
    pub markup: Markup,
    /// The phases of each of its tiles that change.
    pub live_phases: Vec<LivePhases>,
    /// Any other style rules that it needs.
    pub style: String,
}

impl Drawing {
    /// Draws an object, which a pattern holds by itself. The view follows a spaceship.
    pub fn of_object(object: &Object, alone: &Pattern, title: &str, options: &RunOptions) -> Result<Drawing> {
        if object.is_spaceship() {
            return in_flight(alone, Some(object.period()), title, options);
        }
        Drawing::new(alone, if object.period() <= LONGEST_ANIMATED { object.period() } else { 1 }, title, options)
    }

    /// The tiles of an object that are alive within so many phases, and their neighbours.
    pub fn new(pattern: &Pattern, phases: u64, title: &str, options: &RunOptions) -> Result<Drawing> {
        let tiles = tiles_with_live_phases(pattern, phases as usize, options)?;
        let view = View::new(Extent::of_tiles(tiles.iter().map(|(tile, _)| tile.clone())).widened(0.1), Some(SIDE));
        let [steady, changing] = [1, 2].map(|state| Palette::Light.colours().fill(Shade::Plain, state, 4));
        let live = tiles.iter().filter_map(|(tile, phases_alive)| {
            let phases_alive = phases_alive.clone()?;
            Some((tile, if phases_alive.contains(&false) { changing } else { steady }, phases_alive))
        });
        let all = tiles.iter().map(|(tile, _)| tile);
        Ok(Drawing::of_tiles(pattern.world().tiling(), view, all, live, None, title))
    }

    /// Every tile is drawn dead, and the live ones again over it. `camera` is the name and the style rules of an animation of the whole.
    pub fn of_tiles<'a>(
        tiling: &Tiling,
        view: View,
        all: impl Iterator<Item = &'a Tile>,
        live: impl Iterator<Item = (&'a Tile, Colour, LivePhases)>,
        camera: Option<(String, String)>,
        title: &str,
    ) -> Drawing {
        let (colours, [width, height], (name, style)) = (Palette::Light.colours(), view.pixels(), camera.unzip());
        let dead = all.map(|tile| (tile, colours.fill(tiling.shade(tile.kind()), 0, 2), Vec::new()));
        // Tiles that look alike share one path. The dead have no phases, and so come first.
        let mut paths = BTreeMap::<_, String>::new();
        for (tile, colour, phases_alive) in dead.chain(live) {
            paths.entry((phases_alive, colour)).or_default().push_str(&outline(tile, view));
        }
        let changes = |phases_alive: &LivePhases| phases_alive.contains(&false);
        let markup = html! {
            svg viewBox={ "0 0 " (width) " " (height) } preserveAspectRatio=[name.as_ref().map(|_| "xMidYMid slice")] role="img"
                aria-label=(title) stroke=(colours.edge) {
                g class=[name] {
                    @for ((phases_alive, colour), outlines) in &paths {
                        path class=[changes(phases_alive).then(|| animation_name(phases_alive))] fill=(colour) d=(outlines) {}
                    }
                }
            }
        };
        let live_phases = paths.into_keys().map(|(phases_alive, _)| phases_alive).filter(changes).collect();
        Drawing { markup, live_phases, style: style.unwrap_or_default() }
    }

    /// What stands in place of a drawing that could not be made.
    pub fn missing(reason: &str) -> Drawing {
        Drawing { markup: html! { p.note { (reason) } }, live_phases: Vec::new(), style: String::new() }
    }

    /// A drawing, or if it has failed, the reason in its place.
    pub fn or_missing(drawn: Result<Drawing>) -> Result<Drawing> {
        drawn.or_else(|cause| {
            if let Error::Interrupted = cause { Err(cause) } else { Ok(Drawing::missing(&cause.to_string())) }
        })
    }

    /// This drawing over a caption, and then some [`facts`].
    pub fn card(&self, caption: Markup, more: &[(&str, Option<&str>)]) -> Markup {
        html! { figure { (self.markup) figcaption { (caption) (facts(more)) } } }
    }

    /// A card with a word, and the commands that replay its soup and that build it alone.
    pub fn card_with_commands(
        &self,
        caption: Markup,
        word: Option<&str>,
        replay: Option<String>,
        alone: Option<String>,
    ) -> Markup {
        let commands = facts(&[("its soup", replay.as_deref()), ("alone", alone.as_deref())]);
        self.card(html! { (caption) (facts(&[("word", word)])) (folded("Commands", commands)) }, &[])
    }
}

/// Some texts with their labels. A click selects one.
pub fn facts(facts: &[(&str, Option<&str>)]) -> Markup {
    html! {
        @if !facts.is_empty() {
            dl { @for (label, text) in facts { @if let Some(text) = text { dt { (label) } dd { (breakable(text)) } } } }
        }
    }
}

/// A pattern's tiles at generation 0 and at so many more.
pub fn tiles_through(
    pattern: &Pattern,
    patch: &mut Patch,
    generations: usize,
    options: &RunOptions,
) -> Result<Vec<Vec<(Index, u8)>>> {
    let (mut stepper, start) = (options.engine.stepper(pattern.rule()), pattern.indexed(patch)?);
    stepper.load(patch, &start);
    let later = std::iter::repeat_with(|| {
        stepper.step(patch);
        stepper.tiles()
    });
    Ok(std::iter::once(start).chain(later.take(generations)).collect())
}

/// In order of address. A neighbour that is never alive has no phases.
fn tiles_with_live_phases(
    pattern: &Pattern,
    phases: usize,
    options: &RunOptions,
) -> Result<Vec<(Tile, Option<LivePhases>)>> {
    let mut patch = Patch::for_gliders(pattern.world());
    let mut live_phases: BTreeMap<Index, LivePhases> = BTreeMap::new();
    for (phase, tiles) in tiles_through(pattern, &mut patch, phases - 1, options)?.into_iter().enumerate() {
        for (tile, _) in tiles {
            patch.complete(tile);
            live_phases.entry(tile).or_insert_with(|| vec![false; phases])[phase] = true;
        }
    }
    let is_small = live_phases.len() <= MOST_WITH_NEIGHBOURS;
    let neighbours = |tile: Index| if is_small { patch.neighbours(tile) } else { &[] };
    let around = live_phases.keys().flat_map(|tile| neighbours(*tile).iter().chain([tile]));
    let by_address: BTreeMap<_, _> = around.map(|tile| (patch.address(*tile), live_phases.get(tile))).collect();
    let tiling = pattern.world().tiling();
    Ok(by_address
        .into_iter()
        .filter_map(|(address, phases_alive)| Some((tiling.tile(address)?, phases_alive.cloned())))
        .collect())
}

/// As a part of an SVG path.
fn outline(tile: &Tile, view: View) -> String {
    let (mut path, mut last) = (String::new(), None);
    for [x, y] in tile.corners().iter().map(|&corner| view.place(corner).map(|at| at.round() as i64)) {
        // Steps are shorter to write than places.
        let _ = match last.replace([x, y]) {
            None => write!(path, "M{x},{y}l"),
            Some([last_x, last_y]) => write!(path, "{:+}{:+}", x - last_x, y - last_y),
        };
    }
    path + "z"
}

/// As in `t0110`.
fn animation_name(phases_alive: &LivePhases) -> String {
    std::iter::once('t').chain(phases_alive.iter().map(|&is_alive| if is_alive { '1' } else { '0' })).collect()
}

/// The style rules that animate some drawings. They hold only numbers.
pub fn animations<'a>(drawings: impl IntoIterator<Item = &'a Drawing>) -> Markup {
    let (mut live_phases, mut css) = (BTreeSet::new(), String::new());
    for drawing in drawings {
        live_phases.extend(&drawing.live_phases);
        css.push_str(&drawing.style);
    }
    for phases_alive in live_phases {
        let (name, period) = (animation_name(phases_alive), phases_alive.len() as f64);
        let step = |(phase, &is_alive): (usize, &bool)| {
            format!("{:.2}%{{opacity:{}}}", phase as f64 * 100.0 / period, u8::from(is_alive))
        };
        let is_change = |&(phase, is_alive): &(usize, &bool)| phase == 0 || *is_alive != phases_alive[phase - 1];
        let steps: String = phases_alive.iter().enumerate().filter(is_change).map(step).collect();
        let (first, seconds) = (u8::from(phases_alive[0]), period * SECONDS_A_GENERATION);
        let _ = write!(css, "@keyframes {name}{{{steps}}}");
        let _ = writeln!(css, ".{name}{{opacity:{first};animation:{name} {seconds:.2}s step-end infinite}}");
    }
    PreEscaped(css)
}
