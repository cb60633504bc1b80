//! How a plot is to be written: its format, size and colours.

use std::str::FromStr;

use crate::error::{invalid, quoted};
use crate::{Error, Palette, Result};

/// Lengths are in the pixels of CSS and SVG.
pub(super) const PIXELS_AN_INCH: f64 = 96.0;
const PIXELS_A_MILLIMETRE: f64 = PIXELS_AN_INCH / 25.4;
const UNITS: [(&str, f64); 3] =
    [("mm", PIXELS_A_MILLIMETRE), ("cm", 10.0 * PIXELS_A_MILLIMETRE), ("in", PIXELS_AN_INCH)];
/// The least and greatest side, in millimetres.
const SIDES: [f64; 2] = [40.0, 1000.0];

/// A kind of file in which a [`Plot`](crate::Plot) can be drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display, strum::EnumMessage, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum PlotFormat {
    /// With its lettering as text.
    #[default]
    Svg,
    /// At 300 dots an inch.
    Png,
    /// With its lettering as outlines, so that it needs no font.
    Pdf,
}

crate::names::parses_by_name!(PlotFormat, "plot format");

/// The width and height of a whole plot on paper. It parses from a text such as `85x60mm`, `12x9cm` or `3.5x2.5in`. Lettering
/// is 9 points high at any size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlotSize(pub(super) [f64; 2]);

impl PlotSize {
    pub(super) const USUAL: PlotSize = PlotSize([560.0, 420.0]);
}

impl FromStr for PlotSize {
    type Err = Error;

    fn from_str(text: &str) -> Result<PlotSize> {
        let plain: String = text.to_lowercase().replace('×', "x").split_whitespace().collect();
        let in_unit = |(unit, pixels): (&str, f64)| {
            let (width, height) = plain.strip_suffix(unit)?.split_once('x')?;
            Some([width.trim_end_matches(unit).parse::<f64>().ok()? * pixels, height.parse::<f64>().ok()? * pixels])
        };
        let sides = UNITS.into_iter().find_map(in_unit).ok_or_else(|| {
            invalid!("{} is not a size; give a width, a height and a unit, as in 85x60mm or 3.5x2.5in", quoted(text))
        })?;
        let [least, most] = SIDES;
        if !sides.iter().all(|side| (least..=most).contains(&(side / PIXELS_A_MILLIMETRE).round())) {
            return Err(invalid!("each side of a plot must be from {least} to {most} mm"));
        }
        Ok(PlotSize(sides))
    }
}

/// How a [`Plot`](crate::Plot) looks.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlotOptions {
    /// The size of the whole, with its title and its legend. By default it is about 148 by 111 mm, or taller if those need room.
    pub size: Option<PlotSize>,
    /// In grey, the series differ by their dashes and marks.
    pub palette: Palette,
    /// Whether it is headed by its title and by what its series share.
    pub has_title: bool,
}

impl Default for PlotOptions {
    fn default() -> PlotOptions {
        PlotOptions { size: None, palette: Palette::Light, has_title: true }
    }
}
