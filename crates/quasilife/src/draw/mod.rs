//! Pictures. A pattern becomes a [`Picture`], a list of polygons by colour, which is then written as SVG or PNG, set
//! beside others in a strip, or made a frame of a GIF.

mod digits;
mod film;
mod gallery;
mod gif;
mod palette;
mod path;
mod picture;
mod png;
mod report;
mod strip;
mod svg;
#[cfg(test)]
mod tests;
mod view;

pub use film::{Camera, FilmOptions, Panels};
pub use gallery::write_catalogue_page;
pub(crate) use gif::write_gif;
pub use palette::Palette;
pub(crate) use picture::Picture;
pub use picture::PictureOptions;
pub use report::{Plot, Report};
use svg::is_xml;
pub(crate) use svg::xml_text;
