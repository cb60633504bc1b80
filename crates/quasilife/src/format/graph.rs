//! A class's graph as a file for other programs, or as a picture.

use std::io::Write;

use crate::{ClassGraph, GraphVertex, Result};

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
        writeln!(out, "  layout=neato; period={};", self.period)?;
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
        writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
        writeln!(out, r#"<graphml xmlns="http://graphml.graphdrawing.org/xmlns">"#)?;
        for (name, owner, kind) in [
            ("period", "graph", "long"),
            ("states", "node", "string"),
            ("part", "node", "string"),
            ("x", "node", "double"),
            ("y", "node", "double"),
        ] {
            writeln!(out, r#"  <key id="{name}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>"#)?;
        }
        writeln!(out, r#"  <graph id="{}" edgedefault="undirected">"#, self.class)?;
        writeln!(out, r#"    <data key="period">{}</data>"#, self.period)?;
        for (number, vertex) in self.vertices.iter().enumerate() {
            let (states, part, [x, y]) = (vertex.states_text(), vertex.part(), vertex.place.map(|at| rounded(at, 4)));
            write!(out, r#"    <node id="{number}"><data key="states">{states}</data><data key="part">{part}</data>"#)?;
            writeln!(out, r#"<data key="x">{x}</data><data key="y">{y}</data></node>"#)?;
        }
        for [from, to] in &self.edges {
            writeln!(out, r#"    <edge source="{from}" target="{to}"/>"#)?;
        }
        Ok(writeln!(out, "  </graph>\n</graphml>")?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zero_is_written_without_a_sign() {
        assert_eq!([-0.0, -0.0004, -0.0006, 1.5].map(|at| rounded(at, 3)), ["0.000", "0.000", "-0.001", "1.500"]);
    }
}
