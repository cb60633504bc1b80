//! A picture as SVG.

use std::io::Write;

use super::Picture;
use crate::Result;

/// Some readers refuse very long attributes, so a layer is cut into paths of so many polygons.
const POLYGONS_IN_A_PATH: usize = 1000;

impl Picture {
    pub fn write_svg(&self, out: &mut dyn Write) -> Result<()> {
        let [width, height] = self.view.pixels();
        writeln!(
            out,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">"#
        )?;
        // XML has no way to write most control characters.
        let title = self.title.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ");
        writeln!(out, "<title>{}</title>", quick_xml::escape::escape(title))?;
        writeln!(out, r#"<rect width="{width}" height="{height}" fill="{}"/>"#, self.colours.background)?;
        writeln!(
            out,
            r#"<g stroke="{}" stroke-width="{:.3}" stroke-linejoin="round">"#,
            self.colours.edge, self.edge_width
        )?;
        for ((_, colour), layer) in &self.layers {
            for polygons in layer.polygons().collect::<Vec<_>>().chunks(POLYGONS_IN_A_PATH) {
                write!(out, r#"<path fill="{colour}" d=""#)?;
                for polygon in polygons {
                    for (corner, lead) in polygon.iter().zip(['M'].into_iter().chain(std::iter::repeat(' '))) {
                        let [x, y] = corner.map(|at| (at * 100.0).round() / 100.0);
                        write!(out, "{lead}{x},{y}")?;
                    }
                    write!(out, "z")?;
                }
                writeln!(out, r#""/>"#)?;
            }
        }
        Ok(writeln!(out, "</g>\n</svg>")?)
    }
}
