//! The curves of tunings, side by side.

use std::path::Path;

use freerun::tuning::{Key, KeyKind, Value};
use freerun::{Curve, Game, Tuning};

use super::canvas::{self, Area, Axis, Drawn, Panel};
use crate::Result;

const COLUMNS: usize = 3;
/// The pixels of one row of panels.
const ROW_HEIGHT: u32 = 320;
/// The straight pieces that a curve is drawn with.
const SAMPLES: u16 = 200;
/// Keeps a flat curve off the edge of its panel.
const LEAST_PADDING: f64 = 0.01;

/// A picture of every curve of one or more tunings, with a panel for each curve.
#[derive(Clone, Debug, Default)]
pub struct CurvePlot {
    tunings: Vec<(String, Tuning)>,
}

impl CurvePlot {
    /// Adds a tuning, with its name for the legend.
    pub fn add<G: Game>(&mut self, name: &str, tuning: &Tuning<G>) {
        self.tunings.push((name.to_owned(), tuning.clone().with_game(())));
    }

    /// Writes the picture as an SVG file.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let keys: Vec<&Key> =
            Tuning::<()>::default().keys().filter(|key| key.kind == KeyKind::Curve).collect();
        let legend: Vec<_> = self
            .tunings
            .iter()
            .zip(0..)
            .map(|((name, _), n)| (name.clone(), canvas::colour(n)))
            .collect();
        let rows = keys.len().div_ceil(COLUMNS);
        canvas::save(path.as_ref(), "Curves", &legend, rows as u32 * ROW_HEIGHT, |area| {
            area.split_evenly((rows, COLUMNS))
                .iter()
                .zip(&keys)
                .try_for_each(|(area, key)| self.draw(area, key))
        })
    }

    fn draw(&self, area: &Area, key: &Key) -> Drawn {
        let curves = self.tunings.iter().filter_map(|(_, tuning)| match tuning.get(key.name)? {
            Value::Curve(curve) => Some((trace(&curve), curve)),
            _ => None,
        });
        let curves: Vec<_> = curves.collect();
        let spots = || curves.iter().flat_map(|(spots, _)| spots);
        let (y_unit, x_unit) = key.unit.split_once(" over ").unwrap_or((key.unit, ""));
        let across = Axis::around(x_unit, spots().map(|spot| spot.0)).padded(LEAST_PADDING);
        let upward = Axis::around(y_unit, spots().map(|spot| spot.1)).padded(LEAST_PADDING);
        let mut panel = Panel::new(area, key.name, across, upward)?;
        // The first is drawn last, so that it shows where they agree.
        curves.iter().enumerate().rev().try_for_each(|(index, (spots, curve))| {
            panel.line(spots.iter().copied(), canvas::colour(index))?;
            panel.dots(
                curve.keys().iter().map(|key| (key.x.into(), key.y.into())),
                canvas::colour(index),
            )
        })
    }
}

fn trace(curve: &Curve) -> Vec<canvas::Spot> {
    let start = curve.keys()[0].x;
    let evenly = (0..SAMPLES)
        .map(|sample| start + (curve.end() - start) * f32::from(sample) / f32::from(SAMPLES));
    let mut xs: Vec<f32> = evenly.chain(curve.keys().iter().map(|key| key.x)).collect();
    xs.sort_by(f32::total_cmp);
    xs.into_iter().map(|x| (x.into(), curve.value(x).into())).collect()
}
