//! The picture of a survey, as SVG: what was reached and what was not, from above and from the side.
//!
//! Roofs that nobody gets to would hide the floors under them, so they have a panel of their own.

use std::fmt::Write;

use freerun::DVec3;
use freerun_nav::{Access, Tile};

use super::survey::{Difference, Finding, Survey};
use crate::routes::caveat;

/// In pixels: a panel's width and greatest height, and the space round it.
const PANEL: f64 = 620.0;
const GAP: f64 = 30.0;
/// Floors are drawn from the lowest up, in this many bands of height, each a little lighter.
const BANDS: f64 = 12.0;

/// A kind of floor: its words in the legend, and its colour. They are told apart without red or green.
type Paint<'a> = (&'a str, [u8; 3]);
const WALKING: Paint = ("on foot or swimming", [120, 150, 170]);
const MOVES: Paint = ("with moves", [0, 114, 178]);
const ABILITIES: Paint = ("only with abilities", [204, 121, 167]);
const PIT: Paint = ("no way back", [230, 159, 0]);
const NOT_FOUND: Paint = ("not found", [70, 70, 70]);
const BACKDROP: Paint = ("", [225, 230, 235]);

/// A way of looking at the level: which axis goes down the page, and where the panel is.
struct Panel {
    is_side: bool,
    corner: [f64; 2],
    min: DVec3,
    max: DVec3,
    scale: f64,
}

impl Panel {
    fn at(&self, point: DVec3) -> [f64; 2] {
        let down = if self.is_side { self.max.y - point.y } else { point.z - self.min.z };
        [self.corner[0] + (point.x - self.min.x) * self.scale, self.corner[1] + down * self.scale]
    }

    fn title(&self, svg: &mut String, title: &str) {
        text(svg, [self.corner[0], self.corner[1] - 8.0], title);
    }

    fn floors(&self, svg: &mut String, tiles: &[(&Tile, Paint<'_>)]) {
        let band = |tile: &Tile| {
            ((tile.position.y - self.min.y) / (self.max.y - self.min.y).max(1.0) * BANDS) as u32
        };
        let mut tiles = tiles.to_vec();
        tiles.sort_by_key(|&(tile, paint)| (band(tile), paint));
        for run in tiles.chunk_by(|a, b| (band(a.0), a.1) == (band(b.0), b.1)) {
            let lighter = 0.4 * f64::from(band(run[0].0)) / BANDS;
            let [r, g, b] =
                run[0].1.1.map(|channel| channel + (f64::from(255 - channel) * lighter) as u8);
            let width = if self.is_side { 2.0 } else { 0.4 };
            _ = write!(
                svg,
                r#"<path color="rgb({r},{g},{b})" fill="currentColor" stroke="currentColor" stroke-width="{width}" d=""#
            );
            for (tile, _) in run {
                let [[x0, y0], [x1, y1], [x2, y2], [x3, y3]] =
                    tile.corners.map(|corner| self.at(corner));
                _ = write!(
                    svg,
                    "M{x0:.1} {y0:.1} {x1:.1} {y1:.1} {x2:.1} {y2:.1} {x3:.1} {y3:.1}z"
                );
            }
            svg.push_str("\"/>\n");
        }
    }

    fn mark(&self, svg: &mut String, point: DVec3, label: &str) {
        let [x, y] = self.at(point);
        _ = write!(svg, r#"<circle cx="{x:.1}" cy="{y:.1}" r="9" fill="white" stroke="black"/>"#);
        _ = writeln!(
            svg,
            r#"<text x="{x:.1}" y="{:.1}" font-size="9" text-anchor="middle">{label}</text>"#,
            y + 3.0
        );
    }
}

fn text(svg: &mut String, [x, y]: [f64; 2], words: &str) {
    let words =
        freerun_files::plain(words).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    _ = writeln!(svg, r#"<text x="{x:.1}" y="{y:.1}">{words}</text>"#);
}

fn paint_of(tile: &Tile) -> Paint<'static> {
    match tile.access {
        _ if tile.is_pit => PIT,
        Access::Walking => WALKING,
        Access::Moves => MOVES,
        Access::Abilities => ABILITIES,
        _ => NOT_FOUND,
    }
}

pub fn draw(
    surveys: &[Survey<'_>],
    differences: &[Difference],
    pits: &[Finding],
    escapes: &[Finding],
) -> String {
    let first = &surveys[0];
    let all: Vec<(&Tile, Paint)> =
        first.reach.tiles().iter().map(|tile| (tile, paint_of(tile))).collect();
    let (reached, missed): (Vec<_>, Vec<_>) =
        all.iter().copied().partition(|(_, paint)| *paint != NOT_FOUND);
    let corners = || all.iter().flat_map(|(tile, _)| tile.corners);
    let (min, max) = (
        corners().reduce(DVec3::min).unwrap_or_default(),
        corners().reduce(DVec3::max).unwrap_or_default(),
    );
    let size = max - min;
    let scale = PANEL / size.x.max(size.y).max(size.z).max(1.0);
    let side_top = 3.0 * GAP + size.z * scale + 1.5 * GAP;
    let panel = |is_side, corner| Panel { is_side, corner, min, max, scale };
    let [left, right] = [GAP, 2.0 * GAP + PANEL];
    let (above, beside, side) = (
        panel(false, [left, 3.0 * GAP]),
        panel(false, [right, 3.0 * GAP]),
        panel(true, [left, side_top]),
    );
    let (width, height) = (3.0 * GAP + 2.0 * PANEL, side_top + size.y * scale + 2.0 * GAP);

    let mut svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:.0} {height:.0}" font-family="sans-serif" font-size="13">"#
    );
    svg.push_str("\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n");
    above.title(
        &mut svg,
        &format!(
            "Reached with {}, from above: x {:.0} to {:.0} m across, z {:.0} to {:.0} m down",
            first.name, min.x, max.x, min.z, max.z
        ),
    );
    above.floors(&mut svg, &reached);
    side.title(&mut svg, &format!("From the side: y {:.0} to {:.0} m", min.y, max.y));
    side.floors(&mut svg, &missed);
    side.floors(&mut svg, &reached);
    beside.floors(&mut svg, &reached.iter().map(|&(tile, _)| (tile, BACKDROP)).collect::<Vec<_>>());

    let labels: Vec<String> =
        surveys.iter().map(|survey| format!("only with {}", survey.name)).collect();
    let mut legend = vec![WALKING, MOVES, ABILITIES, PIT, NOT_FOUND];
    beside.title(
        &mut svg,
        if differences.is_empty() {
            "Not found, from above"
        } else {
            "What only one tuning reaches, from above"
        },
    );
    beside.floors(&mut svg, if differences.is_empty() { &missed } else { &[] });
    for (at, colour) in (0..differences.len()).zip([[0, 158, 115], [213, 94, 0]]) {
        let only =
            surveys[at].reach.tiles().iter().zip(&differences[at].tiles).filter(|(_, only)| **only);
        beside.floors(
            &mut svg,
            &only.map(|(tile, _)| (tile, (labels[at].as_str(), colour))).collect::<Vec<_>>(),
        );
        legend.push((&labels[at], colour));
    }
    first.spawns.iter().for_each(|&spawn| above.mark(&mut svg, spawn, "S"));
    for (letter, findings) in [("P", pits), ("E", escapes)] {
        findings.iter().zip(1..).for_each(|(finding, number)| {
            above.mark(&mut svg, finding.position.into(), &format!("{letter}{number}"))
        });
    }
    for ((words, [r, g, b]), column) in legend.into_iter().zip(0..) {
        let x = GAP + f64::from(column) * 175.0;
        _ = writeln!(
            svg,
            r#"<rect x="{x}" y="14" width="14" height="14" fill="rgb({r},{g},{b})"/>"#
        );
        text(&mut svg, [x + 20.0, 26.0], words);
    }
    text(
        &mut svg,
        [GAP, 48.0],
        "Lighter is higher. S is a spawn point, P a pit, and E a way out of the level.",
    );
    text(&mut svg, [GAP, height - 0.7 * GAP], &caveat(first.graph.spacing()));
    svg + "</svg>\n"
}
