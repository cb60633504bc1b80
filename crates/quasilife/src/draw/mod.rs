//! Pictures. A pattern becomes a [`Picture`], a list of polygons by colour, which is then written as SVG or PNG.

mod palette;
mod picture;
mod png;
mod svg;
mod view;

pub use palette::Palette;
pub(crate) use picture::Picture;
pub use picture::PictureOptions;
pub(crate) use svg::xml_text;
