//! A class's graph as a drawing. Each vertex is where its tile is, and is a dial of that tile's states: its own period is one
//! turn, clockwise from the top.

use std::collections::BTreeMap;
use std::f64::consts::TAU;
use std::fmt::Write as _;

use super::view::{Extent, View};
use crate::tiling::Shade;
use crate::{ClassGraph, Palette, Point};

/// The longer side, in pixels, is so many for each edge of the tiling, within these bounds.
const PIXELS_AN_EDGE: f64 = 60.0;
const SIDES: [f64; 2] = [300.0, 2000.0];
/// A dial's radius, as a share of the least distance between neighbours.
const RADIUS: f64 = 0.4;

impl ClassGraph {
    /// An `<svg>` element.
    pub(crate) fn svg(&self) -> String {
        let centres: Vec<_> = self.vertices.iter().map(|vertex| Point::default().moved(vertex.place)).collect();
        let lengths = self.edges.iter().map(|&[from, to]| centres[from].distance_to(centres[to]));
        let radius = RADIUS * lengths.reduce(f64::min).unwrap_or(1.0);
        let dials = centres.iter().map(|&centre| Extent::centred(centre, [1.2 * radius; 2]));
        let extent = dials.reduce(Extent::joined).expect("a graph has a vertex");
        let view = View::new(extent, Some((extent.longer_side() * PIXELS_AN_EDGE).clamp(SIDES[0], SIDES[1]) as u32));
        let (places, radius) = (Vec::from_iter(centres.iter().map(|&centre| view.place(centre))), radius * view.scale);

        let colours = Palette::Light.colours();
        let most_states =
            self.vertices.iter().flat_map(|vertex| &vertex.states).max().map_or(2, |&state| usize::from(state) + 1);
        let (mut lines, mut rims, mut fills) = (String::new(), String::new(), BTreeMap::<_, String>::new());
        for [[x, y], [to_x, to_y]] in self.edges.iter().map(|ends| ends.map(|end| places[end])) {
            let _ = write!(lines, "M{x:.0},{y:.0} {to_x:.0},{to_y:.0}");
        }
        for (vertex, &place) in self.vertices.iter().zip(&places) {
            rims += &disc(place, radius);
            let (period, mut start) = (vertex.states.len() as f64, 0.0);
            for run in vertex.states.chunk_by(u8::eq) {
                let end = start + run.len() as f64 / period;
                // With two states, a tile that changes has the second live colour, as it has in drawings of objects.
                let state = if most_states == 2 && vertex.states.len() > 1 { 2 * run[0] } else { run[0] };
                let shape =
                    if vertex.states.len() == 1 { disc(place, radius) } else { sector(place, radius, [start, end]) };
                if state != 0 {
                    *fills.entry(colours.fill(Shade::Plain, state, most_states)).or_default() += &shape;
                }
                start = end;
            }
        }

        let ([width, height], class, pen) = (view.pixels(), &self.class, (radius / 8.0).clamp(0.5, 2.0));
        let mut svg = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img">"#
        );
        let (background, ink) = (colours.background, colours.ink);
        let _ = write!(svg, r#"<title>The graph of the class {class}</title><g stroke-width="{pen:.1}">"#);
        let _ = write!(svg, r#"<rect width="100%" height="100%" fill="{background}"/>"#);
        let _ = write!(svg, r#"<path stroke="{ink}" stroke-opacity=".5" d="{lines}"/>"#);
        let _ = write!(svg, r#"<path fill="{background}" stroke="{ink}" d="{rims}"/>"#);
        for (colour, shapes) in fills {
            let _ = write!(svg, r#"<path fill="{colour}" d="{shapes}"/>"#);
        }
        svg + "</g></svg>"
    }
}

/// As a part of an SVG path.
fn disc([x, y]: [f64; 2], radius: f64) -> String {
    let (top, across) = (y - radius, 2.0 * radius);
    format!("M{x:.1},{top:.1}a1,1 0 0 1 0,{across:.1}a1,1 0 0 1 0,-{across:.1}z")
}

/// The path of the part of a disc between two shares of a turn.
fn sector([x, y]: [f64; 2], radius: f64, shares: [f64; 2]) -> String {
    let [from, to] = shares.map(|share| {
        let (sin, cos) = (TAU * share).sin_cos();
        format!("{:.1},{:.1}", x + radius * sin, y - radius * cos)
    });
    let is_large = u8::from(shares[1] - shares[0] > 0.5);
    format!("M{x:.1},{y:.1} {from}A{radius:.1},{radius:.1} 0 {is_large} 1 {to}z")
}
