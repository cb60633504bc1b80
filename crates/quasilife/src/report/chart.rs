//! Drawing a plot, as SVG. From top to bottom it has a heading, a chart and a legend, and the chart takes the room that is left.

use std::collections::BTreeSet;
use std::error::Error;
use std::io;

use plotters::coord::Shift;
use plotters::coord::ranged1d::{Ranged, ValueFormatter};
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::axis::{PlotAxis, Scale};
use super::map_chart::map_chart;
use super::plot::{DataPoint, MOST_SERIES, Plot, Series};
use super::{PlotOptions, PlotSize};
use crate::draw::{Colour, is_xml, xml_text};
use crate::error::invalid;
use crate::tiling::Shade;
use crate::{Palette, Result, SizeFit};

/// Plotters rounds to whole units, so lengths are in thirds of a pixel.
const UNITS_A_PIXEL: f64 = 3.0;
pub(super) const MARGIN: i32 = 24;
/// The heights of lettering. Plotters draws its fonts smaller than it is asked to, by this ratio.
pub(super) const TEXT: i32 = 36;
const TITLE: i32 = 45;
const FONT_RATIO: f64 = 1.24;
/// From one line of text to the next, and about how wide a letter and a digit are.
pub(super) const LINE: i32 = 50;
const LETTER: i32 = 21;
pub(super) const DIGIT: i32 = 23;
/// The sample of a line in the legend.
const SAMPLE: i32 = 110;
/// The room that the label of a tick is given, across and up.
const TICK_ROOM: [i32; 2] = [150, 80];
/// Periods go up the side, in a row each, so that every one has its label. A plot grows to hold so many.
const ROW: i32 = 45;
const MOST_ROWS: usize = 200;
/// The room above a chart's lines, that of the labels below them, and that below those.
const CHART_MARGINS: [i32; 3] = [MARGIN, 2 * LINE + 10, MARGIN / 2];
const LEAST_CHART: i32 = 270;
const MOST_LETTERS: usize = 120;
/// A line with more points than this has marks on only a few.
const MOST_MARKS: usize = 40;
const FEW_MARKS: usize = 7;
/// The lengths of a dash and a gap. The first line is whole.
const DASHES: [Option<[u32; 2]>; MOST_SERIES] =
    [None, Some([26, 12]), Some([5, 9]), Some([46, 14]), Some([13, 19]), Some([13, 7])];

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = std::result::Result<(), Box<dyn Error + Send + Sync>>;

/// A plot with the room that each of its parts takes.
struct Chart<'a> {
    plot: &'a Plot,
    palette: Palette,
    size: [i32; 2],
    /// Each line with the height of its lettering.
    heading: Vec<(String, i32)>,
    /// The lines of each series' label.
    labels: Vec<Vec<String>>,
    legend_columns: usize,
}

pub(super) fn svg(plot: &Plot, options: &PlotOptions) -> Result<String> {
    let size = options.size.unwrap_or_else(|| with_room(PlotSize::USUAL, plot, options));
    let chart = Chart::new(plot, size, options);
    if chart.bottom() - chart.top() < LEAST_CHART {
        return Err(invalid!(
            "the plot {} has no room for its chart; make it larger, or leave out its title",
            plot.name
        ));
    }
    let ([width, height], [wide, high], mut svg) = (chart.size, size.0, String::new());
    let area = SVGBackend::with_string(&mut svg, (width as u32, height as u32)).into_drawing_area();
    chart.draw(area).map_err(io::Error::other)?;

    if let Some(map) = &plot.map {
        let squares = map_chart(plot, map, options.palette, width, [chart.top(), chart.bottom()]);
        svg.insert_str(svg.rfind("</svg>").unwrap_or(svg.len()), &squares.into_string());
    }

    let (title, subtitle, content) = (&plot.title, xml_text(&plot.subtitle), svg.split_once('>').unwrap_or_default().1);
    let [wide, high] = [wide, high].map(|side| (side * 100.0).round() / 100.0);
    let frame =
        format!(r#"width="{wide}" height="{high}" viewBox="0 0 {width} {height}" stroke-linejoin="round" role="img""#);
    Ok(format!(r#"<svg xmlns="http://www.w3.org/2000/svg" {frame}><title>{title}: {subtitle}</title>{content}"#))
}

/// A size, made taller if the heading and the legend would take over a third of it, or if it has many rows.
pub(super) fn with_room(size: PlotSize, plot: &Plot, options: &PlotOptions) -> PlotSize {
    let (chart, PlotSize([width, height])) = (Chart::new(plot, size, options), size);
    let taken = f64::from(chart.size[1] - (chart.bottom() - chart.top())) / UNITS_A_PIXEL;
    let rows = f64::from(chart.rows().min(MOST_ROWS) as i32 * ROW + CHART_MARGINS.iter().sum::<i32>()) / UNITS_A_PIXEL;
    PlotSize([width, height.max((taken + height * 2.0 / 3.0).round()).max((taken + rows).ceil())])
}

impl Chart<'_> {
    fn new<'a>(plot: &'a Plot, size: PlotSize, options: &PlotOptions) -> Chart<'a> {
        let size = size.0.map(|side| (side * UNITS_A_PIXEL).round() as i32);
        let (room, mut heading) = (size[0] - 2 * MARGIN, Vec::new());
        if options.has_title {
            heading.extend(lines(&plot.title, room * TEXT / TITLE).into_iter().map(|line| (line, TITLE)));
            heading.extend(lines(&plot.subtitle, room).into_iter().map(|line| (line, TEXT)));
        }
        let labels: Vec<_> = plot.series.iter().map(|series| lines(&series.label, room - SAMPLE - LETTER)).collect();
        let longest = labels.iter().flatten().map(|line| line.chars().count()).max().unwrap_or(0) as i32;
        let is_wrapped = labels.iter().any(|lines| lines.len() > 1);
        let legend_columns = if is_wrapped { 1 } else { (room / (SAMPLE + (longest + 2) * LETTER)).max(1) as usize };
        Chart { plot, palette: options.palette, size, heading, labels, legend_columns }
    }

    /// Where the chart begins, below the heading.
    fn top(&self) -> i32 {
        MARGIN + self.heading.iter().map(|(_, height)| height * LINE / TEXT).sum::<i32>()
    }

    /// Where it ends, above the legend.
    fn bottom(&self) -> i32 {
        let rows: usize = self.labels.chunks(self.legend_columns).map(|row| row[0].len()).sum();
        self.size[1] - MARGIN - rows as i32 * LINE
    }

    fn font(&self, height: i32) -> TextStyle<'static> {
        ("sans-serif", f64::from(height) * FONT_RATIO).into_font().color(&rgb(self.palette.colours().ink))
    }

    fn draw(&self, area: Area) -> Drawn {
        area.fill(&rgb(self.palette.colours().background))?;
        let mut top = MARGIN;
        for (line, height) in &self.heading {
            area.draw(&Text::new(line.clone(), (MARGIN, top), self.font(*height)))?;
            top += height * LINE / TEXT;
        }
        if self.plot.map.is_none() {
            self.draw_legend(&area)?;
            self.draw_chart(&area)?;
        }
        Ok(area.present()?)
    }

    fn draw_legend(&self, area: &Area) -> Drawn {
        let (mut top, column) = (self.bottom(), (self.size[0] - 2 * MARGIN) / self.legend_columns as i32);
        for (place, lines) in self.labels.iter().enumerate() {
            let (left, middle) = (MARGIN + (place % self.legend_columns) as i32 * column, top + LINE / 2);
            if !lines.is_empty() {
                self.draw_line(area, place, vec![(left, middle), (left + SAMPLE, middle)])?;
                self.draw_mark(area, place, (left + SAMPLE / 2, middle))?;
            }
            for (line, number) in lines.iter().zip(0..) {
                let style = self.font(TEXT).pos(Pos::new(HPos::Left, VPos::Center));
                area.draw(&Text::new(line.clone(), (left + SAMPLE + LETTER / 2, middle + number * LINE), style))?;
            }
            if (place + 1) % self.legend_columns == 0 {
                top += lines.len() as i32 * LINE;
            }
        }
        Ok(())
    }

    /// How many values an ordinal axis has.
    fn rows(&self) -> usize {
        let points = self.plot.series.iter().flat_map(|series| &series.points).filter(|_| self.is_ordinal());
        BTreeSet::from_iter(points.map(|point| point.x.to_bits())).len()
    }

    /// The points that the scales can show, with x across the chart and y up it.
    fn shown(&self, series: &Series) -> Vec<DataPoint> {
        let [(_, x_scale), (_, y_scale)] = self.plot.axes;
        let shown = series.points.iter().filter(|point| x_scale.shows(point.x) && y_scale.shows(point.y));
        shown
            .map(|&point| if self.is_ordinal() { DataPoint { x: point.y, y: point.x, ..point } } else { point })
            .collect()
    }

    fn draw_chart(&self, area: &Area) -> Drawn {
        let ([first, second], colours) = (&self.plot.axes, self.palette.colours());
        let [&(ref across, x_scale), &(ref up, y_scale)] =
            if self.is_ordinal() { [second, first] } else { [first, second] };
        let all: Vec<_> = self.plot.series.iter().flat_map(|series| self.shown(series)).collect();
        // A band from a few sites can be vast, and is cut off before it flattens the lines.
        let reach = |point: &DataPoint| [point.y, point.y + point.margin.unwrap_or(0.0).min(point.y / 2.0)];
        let x_axis = PlotAxis::new(x_scale, all.iter().map(|point| point.x));
        let y_axis = PlotAxis::new(y_scale, all.iter().flat_map(reach));
        let named = |name: &str, scale| name.to_owned() + if scale == Scale::Logarithmic { " (log scale)" } else { "" };

        let (top, height) = (self.top(), self.bottom() - self.top());
        let y_name = lines(&named(up, y_scale).replace("(log ", "(log\u{a0}"), height - LINE);
        for (line, number) in y_name.iter().zip(0..) {
            let style = self.font(TEXT).transform(FontTransform::Rotate270).pos(Pos::new(HPos::Center, VPos::Top));
            area.draw(&Text::new(line.clone(), (MARGIN + number * LINE, top + (height - LINE) / 2), style))?;
        }
        let inner = height - CHART_MARGINS.iter().sum::<i32>();
        let y_ticks = if self.is_ordinal() { inner / ROW } else { (height - 2 * LINE) / TICK_ROOM[1] }.max(3) as usize;
        let left = MARGIN + y_name.len() as i32 * LINE + (widest_label(&y_axis, y_ticks) + 1) * DIGIT;
        let x_label = widest_label(&x_axis, 10) * DIGIT;
        let x_room = TICK_ROOM[0].max(x_label + 2 * DIGIT);
        let x_ticks = ((self.size[0] - left) / x_room).max(2) as usize;
        let mut chart = ChartBuilder::on(&area.clone().shrink((0, top), (self.size[0], height)))
            .margin_top(CHART_MARGINS[0])
            .margin_bottom(CHART_MARGINS[2])
            .margin_right(MARGIN.max(x_label / 2))
            .x_label_area_size(CHART_MARGINS[1])
            .y_label_area_size(left)
            .build_cartesian_2d(x_axis.clone(), y_axis.clone())?;
        (chart.configure_mesh().x_labels(x_ticks).y_labels(y_ticks).max_light_lines(0))
            .x_desc(named(across, x_scale))
            .label_style(self.font(TEXT))
            .axis_desc_style(self.font(TEXT))
            .set_all_tick_mark_size(10)
            .axis_style(rgb(colours.ink).stroke_width(2))
            .bold_line_style(rgb(colours.fill(Shade::Shaded, 0, 2)).stroke_width(3))
            .draw()?;

        let (across, down) = chart.plotting_area().get_pixel_range();
        let slot = (down.len() / self.rows().max(1)) as i32;
        let place = |x, y| (x_axis.map(&x, (across.start, across.end - 1)), y_axis.map(&y, (down.end - 1, down.start)));
        self.draw_series(area, &place, slot)
    }

    /// `slot` is the room for each value of an ordinal axis.
    fn draw_series(&self, area: &Area, place: &dyn Fn(f64, f64) -> (i32, i32), slot: i32) -> Drawn {
        let count = self.plot.series.len();
        for (number, series) in self.plot.series.iter().enumerate() {
            for run in self.shown(series).split(|point| point.margin.is_none()).filter(|run| !run.is_empty()) {
                let edge = |side: f64| run.iter().map(move |at| place(at.x, at.y + side * at.margin.unwrap_or(0.0)));
                let outline: Vec<_> = edge(1.0).chain(edge(-1.0).rev()).collect();
                area.draw(&Polygon::new(outline, self.colour(number).mix(0.2)))?;
            }
        }
        for (number, series) in self.plot.series.iter().enumerate() {
            let line: Vec<_> = self.shown(series).iter().map(|point| place(point.x, point.y)).collect();
            let fitted =
                series.fit.as_ref().map(|fit| fitted_line(fit, &series.points).map(|(x, y)| place(x, y)).collect());
            self.draw_line(area, number, fitted.unwrap_or(line.clone()))?;
            // Marks for one period stand one over another, and the few of long lines take turns.
            let side = 2 * number as i32 + 1 - count as i32;
            let shift = if self.is_ordinal() { side * (slot / (3 * count as i32)).min(13) } else { 0 };
            let step = if self.is_ordinal() || line.len() <= MOST_MARKS { 1 } else { line.len() / FEW_MARKS };
            for (x, y) in line.into_iter().skip(step * (number + 1) / (count + 1)).step_by(step) {
                self.draw_mark(area, number, (x, y + shift))?;
            }
        }
        Ok(())
    }

    fn is_ordinal(&self) -> bool {
        self.plot.axes[0].1 == Scale::Ordinal && self.plot.map.is_none()
    }

    fn colour(&self, series: usize) -> RGBColor {
        rgb(if self.palette == Palette::Grey { self.palette.colours().ink } else { self.plot.series[series].colour })
    }

    /// Series of one colour differ in their dashes.
    fn draw_line(&self, area: &Area, series: usize, points: Vec<(i32, i32)>) -> Drawn {
        let dash = match self.palette {
            Palette::Grey => self.plot.series[series].mark,
            _ => (0..series).filter(|&earlier| self.colour(earlier) == self.colour(series)).count(),
        };
        let stroke = self.colour(series).stroke_width(4);
        match DASHES[dash] {
            _ if self.is_ordinal() || points.len() < 2 => Ok(()),
            None => Ok(area.draw(&PathElement::new(points, stroke))?),
            Some([dash, gap]) => Ok(area.draw(&DashedPathElement::new(points, dash, gap, stroke))?),
        }
    }

    fn draw_mark(&self, area: &Area, series: usize, (x, y): (i32, i32)) -> Drawn {
        let fill = self.colour(series).filled();
        let corners: &[(i32, i32)] = match self.plot.series[series].mark {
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

/// Some places on a fit, from the first of the points that it was fitted to, to the last.
fn fitted_line(fit: &SizeFit, points: &[DataPoint]) -> impl Iterator<Item = (f64, f64)> {
    const STEPS: u32 = 32;
    let points = Vec::from_iter(points.iter().filter(|point| fit.settings.contains(&point.setting)));
    let [first, last] = [points[0], points[points.len() - 1]].map(|point| point.x.ln());
    let logarithms = (0..=STEPS).map(move |step| first + (last - first) * f64::from(step) / f64::from(STEPS));
    logarithms.map(|x| (x.exp(), fit.slope * x + fit.intercept))
}

fn rgb(Colour([red, green, blue]): Colour) -> RGBColor {
    RGBColor(red, green, blue)
}

/// In characters.
fn widest_label(axis: &PlotAxis, ticks: usize) -> i32 {
    axis.key_points(ticks).iter().map(|value| <PlotAxis as ValueFormatter<f64>>::format(value).len()).max().unwrap_or(1)
        as i32
}

/// A text in lines that fit a width. Plotters escapes them, but would let through characters that XML forbids.
fn lines(text: &str, width: i32) -> Vec<String> {
    let mut letters = text.chars().map(|letter| if is_xml(letter) { letter } else { ' ' });
    let start: String = letters.by_ref().take(MOST_LETTERS).collect();
    let text = start + letters.next().map_or("", |_| "…");
    let lines = textwrap::wrap(&text, (width / LETTER).max(1) as usize).into_iter();
    lines.filter(|line| !line.is_empty()).map(String::from).collect()
}
