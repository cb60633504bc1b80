//! One plot, as SVG and as CSV.

use std::error::Error;
use std::io::{self, Write};

use plotters::coord::Shift;
use plotters::coord::ranged1d::Ranged;
use plotters::prelude::*;

use super::axis::{PlotAxis, Scale};
use crate::Result;
use crate::draw::{is_xml, xml_text};

/// Okabe and Ito's, which colour-blind readers can tell apart.
const COLOURS: [RGBColor; MOST_SERIES] = [
    RGBColor(0x00, 0x72, 0xb2),
    RGBColor(0xd5, 0x5e, 0x00),
    RGBColor(0x00, 0x9e, 0x73),
    RGBColor(0xcc, 0x79, 0xa7),
    RGBColor(0xe6, 0x9f, 0x00),
    RGBColor(0x33, 0x33, 0x33),
];
pub(super) const MOST_SERIES: usize = 6;

/// Plotters rounds to whole units, so lengths are in thirds of a pixel.
const UNITS_A_PIXEL: i32 = 3;
const WIDTH: i32 = 1680;
const HEADING_HEIGHT: i32 = 130;
const CHART_HEIGHT: i32 = 1000;
const LEGEND_ROW: i32 = 54;
const MARGIN: i32 = 40;
/// About how wide a letter of the legend is.
const LETTER: i32 = 20;
/// A line with more points than this has no marks.
const MOST_MARKS: usize = 40;

/// One plot of a [`Report`](super::Report).
#[derive(Clone, Debug)]
pub struct Plot {
    pub(super) name: String,
    pub(super) title: &'static str,
    /// What its series share.
    pub(super) subtitle: String,
    /// The quantities across and up.
    pub(super) axes: [(&'static str, Scale); 2],
    pub(super) series: Vec<Series>,
}

#[derive(Clone, Debug)]
pub(super) struct Series {
    /// What sets it apart in its plot.
    pub label: String,
    /// It begins with the tiling, so a spreadsheet never takes it for a formula.
    pub description: String,
    /// Which colour and mark it has.
    pub style: usize,
    pub points: Vec<DataPoint>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct DataPoint {
    pub x: f64,
    pub y: f64,
    /// Half the height of the band.
    pub margin: Option<f64>,
    pub soups: u64,
}

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = std::result::Result<(), Box<dyn Error + Send + Sync>>;

impl Plot {
    /// A name for its files, such as `lifetime-against-density`, which no other plot of its report has.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Writes a row for each point.
    pub fn write_csv(&self, out: &mut dyn Write) -> Result<()> {
        let mut writer = csv::Writer::from_writer(out);
        let [x, y] = self.axes.map(|(quantity, _)| quantity.replace(' ', "_"));
        writer.write_record(["series", &x, &y, "low", "high", "soups"]).map_err(io::Error::from)?;
        for Series { description, points, .. } in &self.series {
            for &DataPoint { x, y, margin, soups } in points {
                let row = (description, x.to_string(), y, margin.map(|by| y - by), margin.map(|by| y + by), soups);
                writer.serialize(row).map_err(io::Error::from)?;
            }
        }
        Ok(writer.flush()?)
    }

    /// Writes it as a picture.
    pub fn write_svg(&self, out: &mut dyn Write) -> Result<()> {
        let longest = self.series.iter().map(|series| series.label.chars().count()).max().unwrap_or(0);
        let column = (longest.min(80) as i32 * LETTER + 150).min(WIDTH - 2 * MARGIN);
        let columns = ((WIDTH - 2 * MARGIN) / column) as usize;
        let height = HEADING_HEIGHT + CHART_HEIGHT + self.series.len().div_ceil(columns) as i32 * LEGEND_ROW + 20;
        let mut svg = String::new();
        let area = SVGBackend::with_string(&mut svg, (WIDTH as u32, height as u32)).into_drawing_area();
        self.draw(area, column, columns).map_err(io::Error::other)?;

        let (wide, high) = (WIDTH / UNITS_A_PIXEL, height / UNITS_A_PIXEL);
        write!(out, r#"<svg xmlns="http://www.w3.org/2000/svg" width="{wide}" height="{high}" "#)?;
        write!(out, r#"viewBox="0 0 {WIDTH} {height}" stroke-linejoin="round" role="img">"#)?;
        let content = svg.split_once('>').unwrap_or_default().1;
        Ok(write!(out, "<title>{}: {}</title>{content}", self.title, xml_text(&self.subtitle))?)
    }

    fn draw(&self, area: Area, column: i32, columns: usize) -> Drawn {
        area.fill(&WHITE)?;
        area.draw(&Text::new(self.title, (MARGIN, 20), font(56).style(FontStyle::Bold)))?;
        area.draw(&Text::new(lettering(&self.subtitle), (MARGIN, 80), font(44).color(&RGBColor(0x57, 0x60, 0x6a))))?;
        for (place, series) in self.series.iter().enumerate() {
            let left = MARGIN + (place % columns) as i32 * column;
            let middle = HEADING_HEIGHT + CHART_HEIGHT + (place / columns) as i32 * LEGEND_ROW + LEGEND_ROW / 2;
            if !self.is_ordinal() {
                area.draw(&PathElement::new([(left, middle), (left + 80, middle)], series.stroke()))?;
            }
            if self.has_marks() {
                series.mark(&area, (left + 40, middle))?;
            }
            area.draw(&Text::new(lettering(&series.label), (left + 100, middle - 15), font(46)))?;
        }
        self.draw_chart(&area)?;
        Ok(area.present()?)
    }

    fn is_ordinal(&self) -> bool {
        self.axes[0].1 == Scale::Ordinal
    }

    fn has_marks(&self) -> bool {
        self.is_ordinal() || self.series.iter().all(|series| series.points.len() <= MOST_MARKS)
    }

    fn draw_chart(&self, area: &Area) -> Drawn {
        let [(across, x_scale), (up, y_scale)] = self.axes;
        let shown = |series: &Series| -> Vec<DataPoint> {
            series.points.iter().copied().filter(|point| x_scale.shows(point.x) && y_scale.shows(point.y)).collect()
        };
        let all: Vec<_> = self.series.iter().flat_map(shown).collect();
        // A band from a few sites can be vast, and is cut off before it flattens the lines.
        let reach = |point: &DataPoint| [point.y, point.y + point.margin.unwrap_or(0.0).min(point.y / 2.0)];
        let x_axis = PlotAxis::new(x_scale, all.iter().map(|point| point.x));
        let y_axis = PlotAxis::new(y_scale, all.iter().flat_map(reach));
        let mut chart = ChartBuilder::on(&area.clone().shrink((0, HEADING_HEIGHT), (WIDTH, CHART_HEIGHT)))
            .margin(20)
            .margin_right(60)
            .x_label_area_size(120)
            .y_label_area_size(210)
            .build_cartesian_2d(x_axis.clone(), y_axis.clone())?;
        let named = |name: &str, scale| name.to_owned() + if scale == Scale::Logarithmic { " (log scale)" } else { "" };
        (chart.configure_mesh().x_labels(11).y_labels(10).max_light_lines(0))
            .x_desc(named(across, x_scale))
            .y_desc(named(up, y_scale))
            .label_style(font(42))
            .axis_desc_style(font(46))
            .set_all_tick_mark_size(12)
            .axis_style(RGBColor(0x57, 0x60, 0x6a).stroke_width(3))
            .bold_line_style(RGBColor(0xe6, 0xeb, 0xf0).stroke_width(3))
            .draw()?;

        let (across, down) = chart.plotting_area().get_pixel_range();
        let slot = (across.len() / x_axis.key_points(1000).len().max(1)) as i32;
        let place = |x, y| (x_axis.map(&x, (across.start, across.end - 1)), y_axis.map(&y, (down.end - 1, down.start)));
        for series in &self.series {
            for run in shown(series).split(|point| point.margin.is_none()).filter(|run| !run.is_empty()) {
                let edge = |side: f64| run.iter().map(move |at| place(at.x, at.y + side * at.margin.unwrap_or(0.0)));
                let outline: Vec<_> = edge(1.0).chain(edge(-1.0).rev()).collect();
                area.draw(&Polygon::new(outline, COLOURS[series.style].mix(0.2)))?;
            }
        }
        for (series, rank) in self.series.iter().zip(0..) {
            let line: Vec<_> = shown(series).iter().map(|point| place(point.x, point.y)).collect();
            // Marks for one period stand side by side.
            let count = self.series.len() as i32;
            let shift = if self.is_ordinal() { (2 * rank + 1 - count) * (slot / (3 * count)).min(13) } else { 0 };
            if !self.is_ordinal() {
                area.draw(&PathElement::new(line.clone(), series.stroke()))?;
            }
            if self.has_marks() || line.len() == 1 {
                line.into_iter().try_for_each(|(x, y)| series.mark(area, (x + shift, y)))?;
            }
        }
        Ok(())
    }
}

impl Series {
    fn stroke(&self) -> ShapeStyle {
        COLOURS[self.style].stroke_width(5)
    }

    /// Each style has its own shape, for print in grey.
    fn mark(&self, area: &Area, (x, y): (i32, i32)) -> Drawn {
        let fill = COLOURS[self.style].filled();
        let corners: &[(i32, i32)] = match self.style {
            0 => return Ok(area.draw(&Circle::new((x, y), 10, fill))?),
            1 => &[(0, -13), (13, 0), (0, 13), (-13, 0)],
            2 => &[(-9, -9), (9, -9), (9, 9), (-9, 9)],
            3 => &[(0, -14), (12, 8), (-12, 8)],
            4 => &[(0, 14), (12, -8), (-12, -8)],
            _ => &[(-10, -11), (10, -11), (-10, 11), (10, 11)],
        };
        Ok(area.draw(&Polygon::new(corners.iter().map(|(dx, dy)| (x + dx, y + dy)).collect::<Vec<_>>(), fill))?)
    }
}

fn font(size: u32) -> FontDesc<'static> {
    ("sans-serif", size).into_font()
}

/// As much of a text as fits on a line. Plotters escapes it, but would let through characters that XML forbids.
fn lettering(text: &str) -> String {
    let mut letters = text.chars().map(|letter| if is_xml(letter) { letter } else { ' ' });
    let start: String = letters.by_ref().take(80).collect();
    start + letters.next().map_or("", |_| "…")
}
