//! Curves that a designer draws: piecewise cubics through keys.
//!
//! Smooth curves use PCHIP slopes, so they never overshoot a key.

use crate::Error;
use crate::limits::MAX_CURVE_KEYS;
use crate::math::scalar::max;
use serde::{Deserialize, Serialize};

/// The largest coordinate or slope of a key.
const MAX_MAGNITUDE: f32 = 1e6;
/// Keys any closer would make slopes that overflow.
const MIN_SPACING: f32 = 1e-6;

/// A point that a curve passes through.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CurveKey {
    /// Where the key is.
    pub x: f32,
    /// The curve's value there.
    pub y: f32,
    /// The slopes into and out of the key. Without them, the interpolation chooses.
    pub slopes: Option<[f32; 2]>,
}

impl CurveKey {
    /// A key whose slopes the interpolation chooses.
    pub const fn new(x: f32, y: f32) -> Self {
        Self { x, y, slopes: None }
    }

    /// The key with slopes of its own.
    pub const fn with_slopes(self, slope_in: f32, slope_out: f32) -> Self {
        Self { slopes: Some([slope_in, slope_out]), ..self }
    }
}

impl From<[f32; 2]> for CurveKey {
    fn from([x, y]: [f32; 2]) -> Self {
        Self::new(x, y)
    }
}

/// How a curve gets from key to key.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Interpolation {
    /// With no corner and no overshoot.
    #[default]
    Smooth,
    /// In straight lines.
    Linear,
}

/// A function of one number. It holds its end values outside its keys, and is always valid.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Drawing", into = "Drawing")]
pub struct Curve {
    drawing: Drawing,
    slopes: Vec<[f32; 2]>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Drawing {
    keys: Vec<CurveKey>,
    interpolation: Interpolation,
}

impl Curve {
    /// A smooth curve through `keys`, which must be finite and in rising order of x.
    pub fn new(keys: impl IntoIterator<Item = impl Into<CurveKey>>) -> Result<Self, Error> {
        Self::with_interpolation(keys, Interpolation::Smooth)
    }

    /// A curve through `keys` with a choice of interpolation.
    pub fn with_interpolation(
        keys: impl IntoIterator<Item = impl Into<CurveKey>>,
        interpolation: Interpolation,
    ) -> Result<Self, Error> {
        Drawing { keys: keys.into_iter().map(Into::into).collect(), interpolation }.try_into()
    }

    /// For the crate's own defaults, which a test validates.
    pub(crate) fn from_defaults<const N: usize>(keys: [[f32; 2]; N]) -> Self {
        Drawing { keys: keys.map(CurveKey::from).into(), interpolation: Interpolation::Smooth }
            .build()
    }

    /// The keys: at least one.
    pub fn keys(&self) -> &[CurveKey] {
        &self.drawing.keys
    }

    /// The slopes into and out of each key, whether given or chosen.
    pub fn key_slopes(&self) -> &[[f32; 2]] {
        &self.slopes
    }

    /// How it gets from key to key.
    pub fn interpolation(&self) -> Interpolation {
        self.drawing.interpolation
    }

    /// The x of the last key.
    pub fn end(&self) -> f32 {
        self.keys()[self.keys().len() - 1].x
    }

    /// The value at `x`.
    pub fn value(&self, x: f32) -> f32 {
        self.value_and_slope(x).0
    }

    /// The slope at `x`: out of a key that is there, into the last one, and 0 beyond the ends.
    pub fn slope(&self, x: f32) -> f32 {
        self.value_and_slope(x).1
    }

    #[inline]
    pub(crate) fn value_and_slope(&self, x: f32) -> (f32, f32) {
        let keys = self.keys();
        let after = keys.partition_point(|key| key.x <= x);
        let Some(before) = after.checked_sub(1) else {
            return (keys[0].y, 0.0);
        };
        let start = keys[before];
        let Some(end) = keys.get(after) else {
            return (start.y, if x == start.x { self.slopes[before][0] } else { 0.0 });
        };
        let width = end.x - start.x;
        let chord = (end.y - start.y) / width;
        let (leaving, arriving) = (self.slopes[before][1], self.slopes[after][0]);
        let square = 3.0 * chord - 2.0 * leaving - arriving;
        let cube = leaving + arriving - 2.0 * chord;
        let t = (x - start.x) / width;
        (
            start.y + (x - start.x) * (leaving + t * (square + t * cube)),
            leaving + t * (2.0 * square + 3.0 * t * cube),
        )
    }

    /// The area under a short stretch, by Simpson's rule, which is exact between two keys.
    pub(crate) fn area(&self, from: f32, width: f32) -> f32 {
        let sum =
            self.value(from) + 4.0 * self.value(from + width * 0.5) + self.value(from + width);
        sum * width / 6.0
    }

    /// The first x from `from` on at which the curve has its highest key.
    pub(crate) fn peak_after(&self, from: f32) -> f32 {
        let later = self.keys().iter().filter(|key| key.x > from);
        later
            .fold(
                CurveKey::new(from, self.value(from)),
                |best, key| if key.y > best.y { *key } else { best },
            )
            .x
    }

    /// The first x from 0 on at which the curve reaches `y`, if it does.
    pub(crate) fn first_reaching(&self, y: f32) -> Option<f32> {
        if self.value(0.0) >= y {
            return Some(0.0);
        }
        let mut high = self.keys().iter().find(|key| key.x > 0.0 && key.y >= y)?.x;
        let mut low = 0.0;
        for _ in 0..20 {
            let middle = (low + high) * 0.5;
            *(if self.value(middle) < y { &mut low } else { &mut high }) = middle;
        }
        Some(high)
    }
}

impl Drawing {
    fn check(&self) -> Result<(), Error> {
        let count = self.keys.len();
        Error::unless(count > 0, "curve", "needs at least one key")?;
        let too_many = format_args!("has {count} keys, and the limit is {MAX_CURVE_KEYS}");
        Error::unless(count <= MAX_CURVE_KEYS, "curve", too_many)?;
        for (key, number) in self.keys.iter().zip(1..) {
            let [slope_in, slope_out] = key.slopes.unwrap_or_default();
            Error::unless(
                [key.x, key.y, slope_in, slope_out].iter().all(|n| n.abs() <= MAX_MAGNITUDE),
                "curve",
                format_args!("key {number} must be finite and within ±{MAX_MAGNITUDE}"),
            )?;
        }
        for (pair, number) in self.keys.windows(2).zip(2..) {
            let (before, x) = (pair[0].x, pair[1].x);
            Error::unless(
                x - before >= MIN_SPACING,
                "curve",
                format_args!(
                    "keys must be sorted by increasing x, but key {number} has {x} after {before}"
                ),
            )?;
        }
        Ok(())
    }

    fn build(self) -> Curve {
        let spans: Vec<Span> =
            self.keys.windows(2).map(|pair| Span::between(pair[0], pair[1])).collect();
        let chosen = |index: usize| match (self.interpolation, spans.len()) {
            (_, 0) => [0.0; 2],
            (Interpolation::Linear, count) | (_, count @ 1) => {
                [spans[index.saturating_sub(1)].chord, spans[index.min(count - 1)].chord]
            }
            _ if index == 0 => [spans[0].end_slope(spans[1]); 2],
            (_, count) if index == count => [spans[count - 1].end_slope(spans[count - 2]); 2],
            _ => [spans[index - 1].inner_slope(spans[index]); 2],
        };
        let slopes = self
            .keys
            .iter()
            .enumerate()
            .map(|(index, key)| key.slopes.unwrap_or_else(|| chosen(index)));
        Curve { slopes: slopes.collect(), drawing: self }
    }
}

impl TryFrom<Drawing> for Curve {
    type Error = Error;

    fn try_from(drawing: Drawing) -> Result<Self, Error> {
        drawing.check().map(|()| drawing.build())
    }
}

impl From<Curve> for Drawing {
    fn from(curve: Curve) -> Self {
        curve.drawing
    }
}

/// The stretch between two neighbouring keys.
#[derive(Clone, Copy)]
struct Span {
    width: f32,
    chord: f32,
}

impl Span {
    fn between(start: CurveKey, end: CurveKey) -> Self {
        let width = end.x - start.x;
        Self { width, chord: (end.y - start.y) / width }
    }

    /// The weighted harmonic mean of the two chords, or flat at a peak or a trough.
    fn inner_slope(self, next: Self) -> f32 {
        if self.chord * next.chord <= 0.0 {
            return 0.0;
        }
        let (own, other) = (2.0 * next.width + self.width, next.width + 2.0 * self.width);
        (own + other) / (own / self.chord + other / next.chord)
    }

    /// The slope of the parabola through the three outermost keys, limited so as not to overshoot.
    fn end_slope(self, inner: Self) -> f32 {
        let slope =
            self.chord + (self.chord - inner.chord) * self.width / (self.width + inner.width);
        let sign = if self.chord < 0.0 { -1.0 } else { 1.0 };
        let size = max(slope * sign, 0.0);
        if size > 3.0 * self.chord.abs() { 3.0 * self.chord } else { size * sign }
    }
}
