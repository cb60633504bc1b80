//! The collisions of a glider as one web page.

use std::collections::BTreeMap;
use std::io::Write;

use maud::{Markup, html};
use strum::EnumMessage;

use super::card::Drawing;
use super::flight::colliding;
use super::html::{folded, write_document};
use super::key::flight_key;
use super::numbers::counted;
use super::terms::tiling_titles;
use crate::{Collision, Collisions, Result, RunOptions};

const MOST_DRAWINGS: usize = 120;

impl Collisions {
    /// Where a page's links point, unless another viewer is chosen.
    pub const USUAL_VIEWER: &str = "http://127.0.0.1:8423/";

    /// Writes them as one HTML file. Each has a link to the viewer at some address.
    pub fn write_page(&self, title: &str, viewer: &str, options: &RunOptions, out: &mut dyn Write) -> Result<()> {
        let groups = self.groups();
        // Each group has a drawing before any has a second.
        let mut places =
            Vec::from_iter(groups.iter().flat_map(|group| (0..group.count).map(|turn| (turn, group.first + turn))));
        places.sort_unstable();
        places.truncate(MOST_DRAWINGS);
        let draw = |(_, place): (usize, usize)| {
            let Collision { pattern, meets_at, middle, outcome, .. } = &self.collisions[place];
            Ok((place, Drawing::or_missing(colliding(pattern, *meets_at, *middle, outcome, options))?))
        };
        let drawings = BTreeMap::from_iter(crate::threads::map(options.threads, places, draw)?);
        let captions = self.collisions.iter().enumerate().map(|(place, own)| caption(place + 1, own, viewer));
        let captions = captions.collect::<Result<Vec<_>>>()?;
        let body = html! {
            p { (self.description) ": " (counted(self.collisions.len() as u64, "collision")) ". " (self.coverage()) }
            (tiling_titles(self.collisions.first().map(|own| own.pattern.world().tiling())))
            p.note {
                "The angle is between the two headings. The lane is how many edges the target is to the glider's right when they meet, and the \
                timing tells apart the glider's phases then. The links need a viewer at " code { (viewer) }
                @if let Some(port) = viewer.strip_prefix("http://127.0.0.1:") {
                    ", which " code { "quasilife view --port " (port.trim_end_matches('/')) } " starts"
                }
                ". Any other viewer takes a link that is copied and pasted into it."
            }
            (flight_key(self.collisions.first().map(|own| own.pattern.rule())))
            @for of_one_kind in groups.chunk_by(|a, b| a.kind == b.kind) {
                @let kind = of_one_kind[0].kind;
                h2 id=(kind) { (kind) }
                p.note { (kind.get_documentation().unwrap_or_default()) }
                @for group in of_one_kind {
                    @let places = group.first..group.first + group.count;
                    @let undrawn = &captions[group.first + drawings.range(places.clone()).count()..places.end];
                    h3 { (group.outcome) " " small { (counted(group.count as u64, "collision")) } }
                    section { @for (&place, drawing) in drawings.range(places) { (drawing.card(captions[place].clone(), &[])) } }
                    @if !undrawn.is_empty() {
                        (folded(&format!("{} not drawn", undrawn.len()), html! { ul { @for caption in undrawn { li { (caption) } } } }))
                    }
                }
            }
            p.note { "Made by quasilife " (env!("CARGO_PKG_VERSION")) "." }
        };
        write_document(title, drawings.values(), body, out)
    }
}

fn caption(number: usize, collision: &Collision, viewer: &str) -> Result<Markup> {
    let Collision { angle, lane, timing, outcome, outcomes_by_site, .. } = collision;
    let link = format!("{viewer}#tiles={}&play=8", collision.pattern.packed()?.1);
    Ok(html! {
        b { (number) } ": "
        @if let Some(angle) = angle { "angle " (angle) "°, " }
        @if let Some(lane) = lane { "lane " (lane) ", " }
        "timing " (timing) ". "
        @for (other, sites) in outcomes_by_site.iter().filter(|&(other, _)| other != outcome) {
            "At " (counted(*sites, "other site")) ": " (other) ". "
        }
        a href=(link) { "Open in the viewer" }
    })
}
