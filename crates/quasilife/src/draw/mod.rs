//! Pictures. A pattern becomes a [`Picture`], a list of polygons by colour, which is then written as SVG or PNG, set
//! beside others in a strip, or made a frame of a GIF.

mod backdrop;
mod digits;
mod film;
mod gif;
mod graph;
mod options;
mod palette;
mod path;
mod picture;
mod png;
mod strip;
mod svg;
#[cfg(test)]
mod tests;
mod view;

pub use film::{Camera, FilmOptions, Panels};
pub(crate) use gif::write_gif;
pub use options::{Frame, WriteOptions};
pub(crate) use palette::Colour;
pub use palette::Palette;
pub(crate) use picture::Picture;
pub use picture::PictureOptions;
pub(crate) use svg::{is_xml, xml_text};
pub(crate) use view::{Extent, View};
