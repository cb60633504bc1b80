//! The catalogue as one web page, with a drawing of each entry. Tiles are animated by style rules alone.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write as _;
use std::io::Write;

use rayon::prelude::*;

use super::view::{Extent, View};
use super::{Palette, xml_text};
use crate::tiling::{Index, Patch};
use crate::{Entry, Pattern, Point, Result, RunOptions};

/// The longer side of a drawing, in its own whole units.
const SIDE: u32 = 300;
const SECONDS_A_GENERATION: f64 = 0.35;

const STYLE: &str = "\
body{font:15px/1.45 system-ui,sans-serif;color:#1b1f23;background:#fff;margin:2rem auto;padding:0 1rem;max-width:80rem}
a{color:#12436d}nav p{margin:.2rem 0}nav a{margin-left:.6rem;white-space:nowrap}
section{display:grid;grid-template-columns:repeat(auto-fill,minmax(15rem,1fr));gap:1rem}
figure{margin:0;padding:.7rem;border:1px solid #d5dae0;border-radius:6px;content-visibility:auto;contain-intrinsic-size:auto 22rem}
svg{display:block;width:100%;height:13rem;margin-bottom:.5rem;stroke-linejoin:round}
figcaption{overflow-wrap:anywhere}dl{display:grid;grid-template-columns:auto 1fr;gap:0 .5rem;margin:.3rem 0 0;font-size:12px}
dt{color:#57606a}dd{margin:0;font-family:ui-monospace,monospace;user-select:all}
@media(prefers-reduced-motion:reduce){path{animation:none!important}}
";

/// Writes an illustrated page of some entries, which come in order of tiling and period.
pub fn write_catalogue_page(entries: &[&Entry], options: &RunOptions, out: &mut dyn Write) -> Result<()> {
    let pool = options.thread_pool()?;
    let cards: Vec<_> = pool.install(|| entries.par_iter().map(|entry| card(entry, options)).collect::<Result<_>>())?;
    write_head("The quasilife catalogue", "", &cards, out)?;
    writeln!(out, "<p>{} objects under Conway's Life, B3/S23. Each stands for its class.", entries.len())?;
    writeln!(out, "Tiles that change are orange. <code>quasilife run --object PATTERN</code> builds one.</p>\n<nav>")?;
    let groups = || entries.chunk_by(|a, b| (a.tiling(), heading(a)) == (b.tiling(), heading(b)));
    let anchor = |entry: &Entry| format!("{}-{}", entry.tiling(), heading(entry).replace(' ', "-"));
    for tiling in groups().collect::<Vec<_>>().chunk_by(|a, b| a[0].tiling() == b[0].tiling()) {
        writeln!(out, "<p><b>{}</b>", tiling[0][0].tiling())?;
        for group in tiling {
            writeln!(out, "<a href=\"#{}\">{} ({})</a>", anchor(group[0]), heading(group[0]), group.len())?;
        }
    }
    writeln!(out, "</nav>")?;
    let mut cards = cards.iter();
    for group in groups() {
        writeln!(out, "<h2 id=\"{}\">{}: {}</h2>\n<section>", anchor(group[0]), group[0].tiling(), heading(group[0]))?;
        cards.by_ref().take(group.len()).try_for_each(|card| writeln!(out, "{}", card.html))?;
        writeln!(out, "</section>")?;
    }
    Ok(writeln!(out, "</html>")?)
}

/// Starts a page, with some more style rules and the animations of its cards.
pub(super) fn write_head<'a>(
    title: &str,
    style: &str,
    cards: impl IntoIterator<Item = &'a Card>,
    out: &mut dyn Write,
) -> Result<()> {
    let title = xml_text(title);
    writeln!(out, "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">")?;
    writeln!(out, "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">")?;
    writeln!(out, "<title>{title}</title>\n<style>\n{STYLE}{style}")?;
    for timeline in cards.into_iter().flat_map(|card| &card.timelines).collect::<BTreeSet<_>>() {
        let period = timeline.len() as f64;
        write!(out, "@keyframes t{timeline}{{")?;
        for (state, phase) in timeline.chars().zip(0..) {
            write!(out, "{:.2}%{{opacity:{state}}}", f64::from(phase) * 100.0 / period)?;
        }
        let (first, seconds) = (&timeline[..1], period * SECONDS_A_GENERATION);
        writeln!(out, "}}.t{timeline}{{opacity:{first};animation:t{timeline} {seconds:.2}s step-end infinite}}")?;
    }
    Ok(writeln!(out, "</style>\n<h1>{title}</h1>")?)
}

fn heading(entry: &Entry) -> String {
    match entry.object().period() {
        _ if entry.object().is_spaceship() => "spaceships".into(),
        1 => "still lifes".into(),
        period => format!("period {period}"),
    }
}

pub(super) struct Card {
    pub html: String,
    /// The states of each of its changing tiles, as digits.
    pub timelines: Vec<String>,
}

fn card(entry: &Entry, options: &RunOptions) -> Result<Card> {
    let object = entry.object();
    let word = object.word().unwrap_or_default();
    let pattern = Pattern::from_word(word, None, Point::default(), &options.interrupt)?;
    let title = xml_text(&entry.name().map_or(object.code().into(), |name| format!("{name}, {}", object.code())));
    let Card { html: drawing, timelines } = drawing(&pattern, object.period(), &title, options)?;
    let mut html = format!("<figure>{drawing}<figcaption><b>{title}</b>");
    if object.period() > 1 {
        let trivial = if object.is_trivial() { ", trivial" } else { "" };
        let _ = write!(html, "<br>heat {:.1}, rotor {}{trivial}", object.heat(), object.rotor());
    }
    html.push_str("<dl>");
    for (label, text) in [("class", Some(object.class())), ("pattern", Some(word)), ("soup", entry.soup())] {
        html.extend(text.map(|text| format!("<dt>{label}<dd>{}", xml_text(text))));
    }
    Ok(Card { html: html + "</dl></figcaption></figure>", timelines })
}

/// The tiles that are alive within a period, and their neighbours.
pub(super) fn drawing(pattern: &Pattern, period: u64, title: &str, options: &RunOptions) -> Result<Card> {
    let mut patch = Patch::new(pattern.world());
    let (mut stepper, tiles) = (options.engine.stepper(pattern.rule()), pattern.indexed(&mut patch)?);
    stepper.load(&mut patch, &tiles);
    let mut timelines: BTreeMap<Index, Vec<char>> = BTreeMap::new();
    for phase in 0..period as usize {
        for (tile, _) in stepper.tiles() {
            timelines.entry(tile).or_insert_with(|| vec!['0'; period as usize])[phase] = '1';
        }
        stepper.step(&mut patch);
    }
    let around = timelines.keys().flat_map(|tile| patch.neighbours(*tile).iter().chain([tile]));
    let tile = |&tile| Some((pattern.world().tiling().tile(patch.address(tile))?, timelines.get(&tile)));
    let tiles: BTreeMap<_, _> = around.filter_map(tile).map(|shown| (shown.0.address(), shown)).collect();
    let view = View::new(Extent::of_tiles(tiles.values().map(|(tile, _)| tile.clone())).widened(0.1), Some(SIDE));

    let colours = Palette::Light.colours();
    let (mut dead, mut live) = (BTreeMap::<_, String>::new(), BTreeMap::<String, String>::new());
    for (tile, timeline) in tiles.values() {
        let corners = tile.corners().iter().map(|&corner| view.place(corner)).map(|[x, y]| format!("{x:.0},{y:.0}"));
        let outline = format!("M{}z", corners.collect::<Vec<_>>().join(" "));
        dead.entry(colours.fill(tile.kind(), 0, 2)).or_default().push_str(&outline);
        timeline.iter().for_each(|states| live.entry(states.iter().collect()).or_default().push_str(&outline));
    }
    let ([width, height], edge) = (view.pixels(), colours.edge);
    let mut html = format!(r#"<svg viewBox="0 0 {width} {height}" role="img" aria-label="{title}" stroke="{edge}">"#);
    html.extend(dead.iter().map(|(colour, outlines)| format!(r#"<path fill="{colour}" d="{outlines}"/>"#)));
    for (timeline, outlines) in &live {
        let changes = timeline.contains('0');
        let class = if changes { format!(r#" class="t{timeline}""#) } else { String::new() };
        let colour = colours.fill(crate::TileKind::Square, 1 + u8::from(changes), 4);
        let _ = write!(html, r#"<path{class} fill="{colour}" d="{outlines}"/>"#);
    }
    Ok(Card { html: html + "</svg>", timelines: live.into_keys().filter(|timeline| timeline.contains('0')).collect() })
}
