//! The look that every plot shares, over `plotters`.

use std::ops::Range;
use std::path::Path;

use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;

use crate::formats::sink;
use crate::{Result, plain};

/// Drawing units in a pixel. `plotters` rounds to whole units, so with one a pixel, curves are ragged.
const FINE: u32 = 10;
/// The page's width, and the height of its title and legend, in pixels.
const WIDTH: u32 = 1200;
const HEADER: u32 = 70;
/// Pixels around a panel's plotting area: the margin, the labels on the left and below, the title.
const MARGIN: u32 = 12;
const LEFT: u32 = 60;
const BELOW: u32 = 40;
const TITLE: u32 = 22;

pub(super) const INK: RGBColor = RGBColor(40, 44, 52);
pub(super) const FELT: RGBColor = RGBColor(110, 180, 225);
pub(super) const SOLID: RGBColor = RGBColor(120, 126, 138);
const GRID: RGBColor = RGBColor(232, 234, 238);
/// Font sizes in pixels: of the page's title, a panel's title, the legend and an axis.
const TITLE_FONT: u32 = 24;
const PANEL_FONT: u32 = 18;
const LEGEND_FONT: u32 = 16;
const AXIS_FONT: u32 = 14;
/// An axis spans at least this much, and this share of its start, so that its ends differ.
const LEAST_SPAN: f64 = 1e-3_f64;
const LEAST_SPAN_SHARE: f64 = 1e-9;
/// A level's faces are faint, so that the path shows through many of them.
const FACE_OPACITY: f64 = 0.1;

pub(super) type Area<'s> = DrawingArea<SVGBackend<'s>, Shift>;
pub(super) type Drawn<T = ()> = Result<T, DrawingAreaErrorKind<std::io::Error>>;
pub(super) type Spot = (f64, f64);

/// The colour at a place in a palette whose first few differ to colour-blind eyes too.
pub(super) fn colour(index: usize) -> RGBColor {
    const PALETTE: [u32; 18] = [
        0x0072b2, 0xe69f00, 0x009e73, 0xd55e00, 0x7b3fb5, 0x56b4e9, 0xe0409a, 0x8c6d31, 0x1a1a1a,
        0xa8b820, 0x00b5b5, 0x9e1b32, 0x283593, 0x2e6b1f, 0xf08c78, 0xb39ddb, 0x607d8b, 0x66cc66,
    ];
    let [_, red, green, blue] = PALETTE[index % PALETTE.len()].to_be_bytes();
    RGBColor(red, green, blue)
}

fn font(size: u32) -> TextStyle<'static> {
    ("sans-serif", size * FINE).into_font().color(&INK)
}

/// Text that XML can hold. The library escapes the markup in it.
fn printable(text: &str) -> String {
    plain(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

/// Writes a page with a title and a legend, and `height` pixels below them for `draw`.
pub(super) fn save(
    path: &Path,
    title: &str,
    legend: &[(String, RGBColor)],
    height: u32,
    draw: impl FnOnce(&Area) -> Drawn,
) -> Result<()> {
    let (height, mut svg) = (HEADER + height, String::new());
    let page = SVGBackend::with_string(&mut svg, (WIDTH * FINE, height * FINE)).into_drawing_area();
    let drawn =
        draw_header(&page, title, legend).and_then(|()| draw(&page.margin(HEADER * FINE, 0, 0, 0)));
    drawn.and_then(|()| page.present()).map_err(|cause| sink::unwritable(path, cause))?;
    drop(page);
    let size = |scale: u32| format!("width=\"{}\" height=\"{}\"", WIDTH * scale, height * scale);
    sink::replace(path, svg.replacen(&size(FINE), &size(1), 1).as_bytes())
}

fn draw_header(page: &Area, title: &str, legend: &[(String, RGBColor)]) -> Drawn {
    const MOST_ENTRIES: usize = 32;
    /// The pixels that an entry of the legend takes: for its swatch and spacing, and for each letter.
    const ENTRY_WIDTH: usize = 48;
    const LETTER_WIDTH: usize = 7;
    let at = |x: usize, y: usize| (x as i32 * FINE as i32, y as i32 * FINE as i32);
    page.fill(&WHITE)?;
    page.draw_text(&printable(title), &font(TITLE_FONT), at(24, 16))?;
    let mut x = 24;
    for (name, colour) in legend.iter().take(MOST_ENTRIES) {
        let name = printable(name);
        page.draw(&Rectangle::new([at(x, 52), at(x + 20, 57)], colour.filled()))?;
        page.draw_text(&name, &font(LEGEND_FONT), at(x + 26, 49))?;
        x += ENTRY_WIDTH + LETTER_WIDTH * name.chars().count();
    }
    Ok(())
}

/// What one side of a panel spans.
pub(super) struct Axis {
    label: String,
    pub range: Range<f64>,
    /// Whether its values are the negatives of the numbers to show.
    negated: bool,
}

impl Axis {
    /// Just wide enough for `values`, and never of no width.
    pub fn around(label: &str, values: impl IntoIterator<Item = f64>) -> Self {
        let ranges = values.into_iter().filter(|value| value.is_finite()).map(|value| value..value);
        let range = ranges
            .reduce(|all, one| all.start.min(one.start)..all.end.max(one.end))
            .unwrap_or_default();
        let least = LEAST_SPAN.max(range.start.abs() * LEAST_SPAN_SHARE);
        Self {
            label: label.to_owned(),
            range: range.start..range.end.max(range.start + least),
            negated: false,
        }
    }

    pub fn negated(self) -> Self {
        Self { negated: true, ..self }
    }

    /// Wider at each end by a twentieth, or by `least`.
    pub fn padded(self, least: f64) -> Self {
        let width = self.width() + 2.0 * least.max(self.width() / 20.0);
        self.widened(width)
    }

    pub fn width(&self) -> f64 {
        self.range.end - self.range.start
    }

    /// Widens one of two axes, so that a unit is as long on both in a panel that fills `area`.
    pub fn to_scale(across: Self, upward: Self, area: &Area) -> (Self, Self) {
        let (width, height) = area.dim_in_pixel();
        let room = |side: u32, taken: u32| f64::from(side - (2 * MARGIN + taken) * FINE);
        let (width, height) = (room(width, LEFT), room(height, BELOW + TITLE));
        let scale = (across.width() / width).max(upward.width() / height);
        (across.widened(scale * width), upward.widened(scale * height))
    }

    fn widened(self, width: f64) -> Self {
        let middle = self.range.start.midpoint(self.range.end);
        Self { range: middle - width / 2.0..middle + width / 2.0, ..self }
    }

    fn format(&self, value: f64) -> String {
        let value = (value * 1e4).round() / 1e4;
        (if self.negated { -value } else { value } + 0.0).to_string()
    }
}

/// A titled pair of axes.
pub(super) struct Panel<'a, 's>(
    ChartContext<'a, SVGBackend<'s>, Cartesian2d<RangedCoordf64, RangedCoordf64>>,
);

impl<'a, 's: 'a> Panel<'a, 's> {
    pub fn new(area: &Area<'s>, title: &str, across: Axis, upward: Axis) -> Drawn<Self> {
        let area = area.margin(MARGIN * FINE, MARGIN * FINE, MARGIN * FINE, MARGIN * FINE);
        area.draw_text(title, &font(PANEL_FONT), ((LEFT * FINE) as i32, 0))?;
        let mut chart = ChartBuilder::on(&area)
            .margin_top(TITLE * FINE)
            .x_label_area_size(BELOW * FINE)
            .y_label_area_size(LEFT * FINE)
            .build_cartesian_2d(across.range.clone(), upward.range.clone())?;
        chart
            .configure_mesh()
            .x_labels(9)
            .y_labels(7)
            .max_light_lines(0)
            .bold_line_style(GRID.stroke_width(FINE))
            .axis_style(SOLID.stroke_width(FINE))
            .set_all_tick_mark_size(3 * FINE)
            .label_style(font(AXIS_FONT))
            .x_desc(&across.label)
            .y_desc(&upward.label)
            .x_label_formatter(&|&value| across.format(value))
            .y_label_formatter(&|&value| upward.format(value))
            .draw()?;
        Ok(Self(chart))
    }

    pub fn line(&mut self, spots: impl IntoIterator<Item = Spot>, colour: RGBColor) -> Drawn {
        let line = PathElement::new(Vec::from_iter(spots), colour.stroke_width(FINE * 5 / 2));
        self.0.draw_series([line]).map(drop)
    }

    pub fn dots(&mut self, spots: impl IntoIterator<Item = Spot>, colour: RGBColor) -> Drawn {
        self.0
            .draw_series(spots.into_iter().map(|spot| Circle::new(spot, 4 * FINE, colour.filled())))
            .map(drop)
    }

    /// Faint faces and thin lines, to go behind a path.
    pub fn backdrop(
        &mut self,
        faces: Vec<Vec<Spot>>,
        edges: Vec<Vec<Spot>>,
        colour: RGBColor,
    ) -> Drawn {
        self.0.draw_series(
            faces.into_iter().map(|face| Polygon::new(face, colour.mix(FACE_OPACITY))),
        )?;
        self.0
            .draw_series(
                edges.into_iter().map(|edge| PathElement::new(edge, colour.stroke_width(FINE))),
            )
            .map(drop)
    }
}
