//! SVG pictures of runs and of curves.

mod canvas;
mod curves;
mod outline;

use std::path::Path;

use freerun::{DVec3, Game, Name};
use plotters::style::RGBColor;

use self::canvas::{Area, Axis, Drawn, Panel, Spot};
pub use self::curves::CurvePlot;
use self::outline::Outline;
use crate::{Frame, Level, Result};

/// The most points that are kept. A longer run is thinned.
const POINTS: usize = 6000;
/// The built-in modes, each of which always has the colour at its place in the palette.
const MODES: [&str; 15] = [
    "walk",
    "air",
    "wingsuit",
    "wall_run",
    "grapple",
    "slide",
    "blink",
    "mantle",
    "zipline",
    "rail",
    "swim",
    "ladder",
    "ledge",
    "vault",
    "wall_climb",
];
/// The pixels below the legend.
const HEIGHT: u32 = 760;

/// A picture of a run: its path from above and from the side, within the level around it, and its
/// height and speed over time, all coloured by mode.
#[derive(Clone, Debug)]
pub struct Plot {
    title: String,
    points: Vec<Point>,
    latest: Option<Point>,
    /// One frame in this many is kept.
    stride: u64,
    frames: u64,
}

#[derive(Clone, Copy, Debug)]
struct Point {
    /// Its frame's place among all that were added.
    index: u64,
    time: f64,
    position: DVec3,
    speed: f64,
    mode: Name,
    teleports: u8,
    /// Where the hook has stuck.
    anchor: Option<DVec3>,
}

impl Plot {
    /// A plot of no frames yet.
    pub fn new(title: &str) -> Self {
        Self { title: title.to_owned(), points: Vec::new(), latest: None, stride: 1, frames: 0 }
    }

    /// Adds the next frame. Memory stays bounded, however long the run.
    pub fn add<G: Game>(&mut self, frame: &Frame<G>) {
        let seen = &frame.appearance;
        let point = Point {
            index: self.frames,
            time: frame.time,
            position: seen.position,
            speed: seen.velocity.length().into(),
            mode: seen.mode,
            teleports: seen.teleports,
            anchor: seen.hook.filter(|hook| hook.rope_length.is_some()).map(|hook| hook.position),
        };
        self.frames += 1;
        self.points.extend(
            self.latest.replace(point).filter(|point| point.index.is_multiple_of(self.stride)),
        );
        if self.points.len() > POINTS {
            self.stride *= 2;
            self.points.retain(|point| point.index.is_multiple_of(self.stride));
        }
    }

    /// Writes the picture as an SVG file, with the parts of `level` that lie near the path.
    pub fn save(&self, path: impl AsRef<Path>, level: &Level) -> Result<()> {
        let points: Vec<Point> = self.points.iter().copied().chain(self.latest).collect();
        let mut modes: Vec<Name> = Vec::new();
        for point in points.iter().skip(1) {
            modes.extend((!modes.contains(&point.mode)).then_some(point.mode));
        }
        let picture = Picture { points, modes, level };
        let legend: Vec<_> =
            picture.modes.iter().map(|&mode| (mode.to_string(), picture.colour(mode))).collect();
        canvas::save(path.as_ref(), &self.title, &legend, HEIGHT, |area| picture.draw(area))
    }
}

struct Picture<'l> {
    points: Vec<Point>,
    /// In order of first use.
    modes: Vec<Name>,
    level: &'l Level,
}

impl Picture<'_> {
    fn draw(&self, area: &Area) -> Drawn {
        let (maps, graphs) = area.split_vertically(area.dim_in_pixel().1 * 3 / 5);
        let (maps, graphs) = (maps.split_evenly((1, 2)), graphs.split_evenly((1, 2)));
        // -Z is forward, so it points up the page from above, and to the right from the side.
        let (east, north) = ((DVec3::X, "x (m)"), (-DVec3::Z, "z (m)"));
        let along = if self.axis(east).width() > self.axis(north).width() { east } else { north };
        self.draw_map(&maps[0], "From above", east, north)?;
        self.draw_map(&maps[1], "From the side", along, (DVec3::Y, "y (m)"))?;
        self.draw_graph(&graphs[0], "Height", "y (m)", |point| point.position.y)?;
        self.draw_graph(&graphs[1], "Speed", "m/s", |point| point.speed)
    }

    fn axis(&self, (direction, label): (DVec3, &str)) -> Axis {
        let places =
            self.points.iter().flat_map(|point| [point.position].into_iter().chain(point.anchor));
        let axis = Axis::around(label, places.map(|place| place.dot(direction)));
        if direction.z < 0.0 { axis.negated() } else { axis }
    }

    fn draw_map(&self, area: &Area, title: &str, right: (DVec3, &str), up: (DVec3, &str)) -> Drawn {
        let (across, upward) =
            Axis::to_scale(self.axis(right).padded(2.0), self.axis(up).padded(2.0), area);
        let toward = right.0.cross(up.0);
        let depth = self.axis((toward, "")).range;
        // From above, what counts is between the ground underfoot and the head.
        let (behind, before) = if toward.y > 0.0 { (0.5, 2.0) } else { (1.0, 1.0) };
        let slab = [
            (right.0, across.range.clone()),
            (up.0, upward.range.clone()),
            (toward, depth.start - behind..depth.end + before),
        ];
        let mut panel = Panel::new(area, title, across, upward)?;
        let parts = self.level.parts().iter();
        let felt = Outline::of(parts.clone().filter(|part| part.volume().is_some()), &slab);
        let solid = Outline::of(parts.filter(|part| part.is_solid()), &slab);
        panel.backdrop(felt.faces, felt.edges, canvas::FELT)?;
        panel.backdrop(solid.faces, solid.edges, canvas::SOLID)?;
        let flat = |place: DVec3| (place.dot(right.0), place.dot(up.0));
        self.draw_path(&mut panel, |point| flat(point.position))?;
        self.draw_marks(&mut panel, flat)
    }

    /// Dots at the start, after each teleport and where each hook stuck, with its rope.
    fn draw_marks<'a, 's: 'a>(
        &self,
        panel: &mut Panel<'a, 's>,
        flat: impl Fn(DVec3) -> Spot,
    ) -> Drawn {
        let hooks = self.points.chunk_by(|a, b| a.anchor.is_some() == b.anchor.is_some());
        let ropes =
            hooks.filter_map(|spell| Some(vec![flat(spell[0].anchor?), flat(spell[0].position)]));
        let ropes: Vec<Vec<Spot>> = ropes.collect();
        panel.dots(ropes.iter().map(|rope| rope[0]), self.colour("grapple".into()))?;
        panel.backdrop(Vec::new(), ropes, canvas::SOLID)?;
        let starts = self.points.chunk_by(|a, b| a.teleports == b.teleports);
        panel.dots(starts.map(|spell| flat(spell[0].position)), canvas::INK)
    }

    fn draw_graph(
        &self,
        area: &Area,
        title: &str,
        label: &str,
        value: impl Fn(&Point) -> f64,
    ) -> Drawn {
        let time = Axis::around("time (s)", self.points.iter().map(|point| point.time));
        let values = Axis::around(label, self.points.iter().map(&value)).padded(0.1);
        self.draw_path(&mut Panel::new(area, title, time, values)?, |point| {
            (point.time, value(point))
        })
    }

    /// A step has the colour of the mode that it ended in, and a teleport leaves a gap.
    fn draw_path<'a, 's: 'a>(
        &self,
        panel: &mut Panel<'a, 's>,
        place: impl Fn(&Point) -> (f64, f64),
    ) -> Drawn {
        let steps: Vec<&[Point]> = self.points.windows(2).collect();
        let joined = |step: &[Point]| step[0].teleports == step[1].teleports;
        let stretches = steps
            .chunk_by(|step, next| step[1].mode == next[1].mode && joined(step) && joined(next));
        stretches.filter(|stretch| joined(stretch[0])).try_for_each(|stretch| {
            let points = std::iter::once(&stretch[0][0]).chain(stretch.iter().map(|step| &step[1]));
            panel.line(points.map(&place), self.colour(stretch[0][1].mode))
        })
    }

    fn colour(&self, mode: Name) -> RGBColor {
        let own = self.modes.iter().map(Name::as_str).filter(|name| !MODES.contains(name));
        canvas::colour(MODES.into_iter().chain(own).position(|name| mode == name).unwrap_or(0))
    }
}
