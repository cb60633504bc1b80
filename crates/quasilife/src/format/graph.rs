//! Graphs as files for other programs: a class's, which can be a picture too, and that of a pattern's tiles.

use std::io::Write;

use rustc_hash::FxHashMap;

use super::snapshot::origin_near;
use crate::{Address, ClassGraph, GraphVertex, Interrupt, Pattern, Point, Result};

/// Graphviz measures places in inches, with y upwards.
const INCHES_AN_EDGE: f64 = 2.0;

/// A format in which a [`ClassGraph`] can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumMessage, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum GraphFormat {
    /// Graphviz's.
    Dot,
    /// For NetworkX, igraph, Gephi and others.
    GraphMl,
    /// A drawing.
    Svg,
}

crate::names::parses_by_name!(GraphFormat, "graph format");

impl GraphFormat {
    /// Every one.
    pub fn all() -> impl Iterator<Item = GraphFormat> {
        <GraphFormat as strum::VariantArray>::VARIANTS.iter().copied()
    }
}

impl GraphVertex {
    /// With a blank between each two, since a state may have several digits.
    fn states_text(&self) -> String {
        self.states.iter().map(u8::to_string).collect::<Vec<_>>().join(" ")
    }

    fn part(&self) -> &'static str {
        if self.states.len() > 1 { "rotor" } else { "stator" }
    }
}

/// A number with so many decimals. Zero has no sign, which would only be that of a rounding error.
fn rounded(number: f64, decimals: usize) -> String {
    let is_zero = number.abs() < 0.5 / 10f64.powi(decimals as i32);
    format!("{:.decimals$}", if is_zero { 0.0 } else { number })
}

impl ClassGraph {
    /// Writes it. Each vertex has its `states`, its `part`, which is `rotor` if it changes and otherwise `stator`, and its place.
    pub fn write(&self, format: GraphFormat, out: &mut dyn Write) -> Result<()> {
        match format {
            GraphFormat::Dot => self.write_dot(out),
            GraphFormat::GraphMl => self.write_graphml(out),
            GraphFormat::Svg => Ok(writeln!(out, "{}", self.svg())?),
        }
    }

    fn write_dot(&self, out: &mut dyn Write) -> Result<()> {
        writeln!(out, "graph {} {{", self.class)?;
        // A long period has long labels. Graphviz then spreads the whole graph, which keeps its shape.
        writeln!(out, "  layout=neato; overlap=scale; period={};", self.period)?;
        for (number, vertex) in self.vertices.iter().enumerate() {
            let (states, part, [x, y]) = (vertex.states_text(), vertex.part(), vertex.place);
            let place = format!("{},{}!", rounded(x * INCHES_AN_EDGE, 3), rounded(-y * INCHES_AN_EDGE, 3));
            writeln!(out, r#"  {number} [label="{states}", states="{states}", part={part}, pos="{place}"];"#)?;
        }
        for [from, to] in &self.edges {
            writeln!(out, "  {from} -- {to};")?;
        }
        Ok(writeln!(out, "}}")?)
    }

    fn write_graphml(&self, out: &mut dyn Write) -> Result<()> {
        let nodes = self.vertices.iter().map(|vertex| {
            let [x, y] = vertex.place.map(|at| rounded(at, 4));
            [vertex.states_text(), vertex.part().into(), x, y]
        });
        let keys = [("states", "string"), ("part", "string"), ("x", "double"), ("y", "double")];
        let facts = [("period", "long", self.period.to_string())];
        write_graphml(&self.class, &facts, keys, nodes, self.edges.iter().copied(), out)
    }
}

/// Writes some tiles, joined where they are neighbours. Their centres are measured from a point near them.
pub(super) fn write_tiles(
    pattern: &Pattern,
    addresses: &[Address],
    interrupt: &Interrupt,
    out: &mut dyn Write,
) -> Result<()> {
    let (world, tiling) = (pattern.world(), pattern.world().tiling());
    let (neighbours, [x, y]) = (world.neighbours(addresses, interrupt)?, origin_near(tiling, addresses));
    let numbers: FxHashMap<_, usize> = addresses.iter().zip(0..).collect();
    let nodes = addresses.iter().filter_map(|&address| tiling.tile(address)).map(|tile| {
        let [across, down] = tile.centre().relative_to(Point::whole(x, y)).map(|at| rounded(at, 6));
        [tile.address().to_string(), tile.kind().name().into(), pattern.state(tile.address()).to_string(), across, down]
    });
    let pairs = neighbours.iter().enumerate().flat_map(|(from, others)| others.iter().map(move |other| (from, other)));
    let edges = pairs.filter_map(|(from, other)| Some([from, *numbers.get(other)?])).filter(|[from, to]| from < to);
    let keys = [("address", "string"), ("kind", "string"), ("state", "int"), ("x", "double"), ("y", "double")];
    let facts =
        [("neighbourhood", "string", world.neighbourhood().to_string()), ("origin", "string", format!("{x},{y}"))];
    write_graphml(tiling.name(), &facts, keys, nodes, edges, out)
}

/// The graph has a name and some facts, and each node a value for each key. Facts and keys have a name and a type. No text needs escaping.
fn write_graphml<const KEYS: usize>(
    name: &str,
    facts: &[(&str, &str, String)],
    keys: [(&str, &str); KEYS],
    nodes: impl Iterator<Item = [String; KEYS]>,
    edges: impl Iterator<Item = [impl std::fmt::Display; 2]>,
    out: &mut dyn Write,
) -> Result<()> {
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(out, r#"<graphml xmlns="http://graphml.graphdrawing.org/xmlns">"#)?;
    let of_graph = facts.iter().map(|&(key, kind, _)| (key, "graph", kind));
    for (key, owner, kind) in of_graph.chain(keys.map(|(key, kind)| (key, "node", kind))) {
        writeln!(out, r#"  <key id="{key}" for="{owner}" attr.name="{key}" attr.type="{kind}"/>"#)?;
    }
    writeln!(out, r#"  <graph id="{name}" edgedefault="undirected">"#)?;
    for (key, _, value) in facts {
        writeln!(out, r#"    <data key="{key}">{value}</data>"#)?;
    }
    for (number, values) in nodes.enumerate() {
        write!(out, r#"    <node id="{number}">"#)?;
        keys.iter().zip(values).try_for_each(|((key, _), value)| write!(out, r#"<data key="{key}">{value}</data>"#))?;
        writeln!(out, "</node>")?;
    }
    for [from, to] in edges {
        writeln!(out, r#"    <edge source="{from}" target="{to}"/>"#)?;
    }
    Ok(writeln!(out, "  </graph>\n</graphml>")?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zero_is_written_without_a_sign() {
        assert_eq!([-0.0, -0.0004, -0.0006, 1.5].map(|at| rounded(at, 3)), ["0.000", "0.000", "-0.001", "1.500"]);
    }
}
