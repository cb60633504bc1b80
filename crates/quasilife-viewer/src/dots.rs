//! The view from far away: at most one dot to a pixel. No dead tile is made, and no tree is searched below a pixel.

use quasilife::Simulation;
use serde::Serialize;

use crate::order::Spot;
use crate::payload::{Payload, Slice};
use crate::viewport::Viewport;

/// On a larger screen, a dot stands for several pixels.
const MAX_SIDE: f64 = 2048.0;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Dots {
    centre: Spot,
    size: [usize; 2],
    /// Dots to an edge.
    scale: f64,
    /// About how many dots wide a tile is.
    width: f64,
    /// For each, its place in the rows times 256, plus its state.
    list: Slice,
}

pub(super) fn dots(run: &mut Simulation, viewport: Viewport, payload: &mut Payload) -> Dots {
    let pixels = (viewport.size[0].max(viewport.size[1]) / MAX_SIDE).ceil();
    let (size, scale) = (viewport.size.map(|side| (side / pixels).ceil() as usize), viewport.scale / pixels);
    let mut states = vec![0; size[0] * size[1]];
    run.visit_dots(viewport.centre, size.map(|dots| dots as f64 / scale), scale.recip(), |offset, state| {
        let [x, y] = [0, 1].map(|axis| offset[axis] * scale + size[axis] as f64 / 2.0);
        if (0.0..size[0] as f64).contains(&x) && (0.0..size[1] as f64).contains(&y) {
            // Of several tiles on one dot, it shows the lowest state.
            let shown = &mut states[y as usize * size[0] + x as usize];
            *shown = if *shown == 0 { state } else { state.min(*shown) };
        }
    });
    let marked = (0u32..).zip(states).filter(|&(_, state)| state != 0);
    let list = payload.words(marked.map(|(place, state)| place * 256 + u32::from(state)));
    let width = scale / run.world().tiling().tiles_per_area().sqrt();
    Dots { centre: Spot::of(viewport.centre), size, scale, width, list }
}
