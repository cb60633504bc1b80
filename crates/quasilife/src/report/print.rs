//! A plot's SVG as PNG and as PDF. Both use a font that is built in, so they are the same on every machine.

use std::io::{self, Write};
use std::sync::{Arc, LazyLock};

use resvg::usvg::{self, fontdb};

use super::plot_options::PIXELS_AN_INCH;
use crate::Result;

const DOTS_AN_INCH: f64 = 300.0;
const METRES_AN_INCH: f64 = 0.0254;

fn parsed(svg: &str) -> Result<usvg::Tree> {
    static FONTS: LazyLock<Arc<fontdb::Database>> = LazyLock::new(|| {
        let mut fonts = fontdb::Database::new();
        fonts.load_font_data(dejavu::sans::regular().to_vec());
        fonts.set_sans_serif_family("DejaVu Sans");
        Arc::new(fonts)
    });
    let options = usvg::Options { fontdb: FONTS.clone(), ..usvg::Options::default() };
    Ok(usvg::Tree::from_str(svg, &options).map_err(io::Error::other)?)
}

/// The file states its resolution, so that it keeps its size in a document.
pub(super) fn write_png(svg: &str, out: &mut dyn Write) -> Result<()> {
    let (tree, scale) = (parsed(svg)?, (DOTS_AN_INCH / PIXELS_AN_INCH) as f32);
    let [width, height] = [tree.size().width(), tree.size().height()].map(|side| (side * scale).round() as u32);
    let mut pixmap = tiny_skia::Pixmap::new(width, height).expect("a plot is neither empty nor huge");
    pixmap.fill(tiny_skia::Color::WHITE);
    resvg::render(&tree, tiny_skia::Transform::from_scale(scale, scale), &mut pixmap.as_mut());

    let (mut encoder, dots) = (png::Encoder::new(out, width, height), (DOTS_AN_INCH / METRES_AN_INCH).round() as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_pixel_dims(Some(png::PixelDimensions { xppu: dots, yppu: dots, unit: png::Unit::Meter }));
    let colours: Vec<u8> = pixmap.pixels().iter().flat_map(|dot| [dot.red(), dot.green(), dot.blue()]).collect();
    let mut writer = encoder.write_header().map_err(io::Error::from)?;
    writer.write_image_data(&colours).map_err(io::Error::from)?;
    Ok(writer.finish().map_err(io::Error::from)?)
}

pub(super) fn write_pdf(svg: &str, out: &mut dyn Write) -> Result<()> {
    // Writing a tree turns its text into outlines.
    let outlined = parsed(&parsed(svg)?.to_string(&usvg::WriteOptions::default()))?;
    let page = svg2pdf::PageOptions { dpi: PIXELS_AN_INCH as f32 };
    let pdf =
        svg2pdf::to_pdf(&outlined, Default::default(), page).map_err(|cause| io::Error::other(cause.to_string()))?;
    Ok(out.write_all(&pdf)?)
}
