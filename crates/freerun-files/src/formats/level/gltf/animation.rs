//! Samples a glTF animation: where it has put a node at a time.

use serde::Deserialize;

use super::accessor::{Accessor, Data};
use super::schema::{self, Whole};
use crate::formats::level::affine::Affine;

/// All that is parsed of a file for its animations. A level never parses them.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Animations {
    pub animations: Vec<Animation>,
}

#[derive(Deserialize)]
pub struct Animation {
    #[serde(default)]
    pub name: String,
    channels: Vec<Channel>,
    samplers: Vec<Sampler>,
}

#[derive(Deserialize)]
struct Channel {
    sampler: Whole,
    target: Target,
}

#[derive(Deserialize)]
struct Target {
    node: Option<Whole>,
    path: String,
}

#[derive(Deserialize)]
struct Sampler {
    input: Whole,
    output: Whole,
    #[serde(default)]
    interpolation: Interpolation,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Interpolation {
    #[default]
    Linear,
    Step,
    CubicSpline,
}

impl Animation {
    /// The nodes that it moves or turns, some more than once.
    pub fn nodes(&self) -> impl Iterator<Item = Whole> {
        self.channels
            .iter()
            .filter(|channel| channel.target.path != "weights")
            .filter_map(|channel| channel.target.node)
    }

    /// The time of its last key.
    pub fn duration(&self, data: &Data) -> Result<f64, String> {
        self.samplers.iter().try_fold(0.0, |longest: f64, sampler| {
            let times: Accessor<1> = data.accessor(sampler.input)?;
            Ok(longest.max(times.count.checked_sub(1).map_or(0.0, |last| times.get(last)[0])))
        })
    }

    pub fn tracks<'a>(&self, data: &'a Data, node: Whole) -> Result<Tracks<'a>, String> {
        let sampler = |path: &str| {
            let drives = |channel: &&Channel| {
                channel.target.node.is_some_and(|target| target.0 == node.0)
                    && channel.target.path == path
            };
            self.channels
                .iter()
                .find(drives)
                .map(|channel| channel.sampler.pick(&self.samplers, "sampler"))
                .transpose()
        };
        Ok(Tracks {
            rest: node.pick(&data.document.nodes, "node")?,
            translation: sampler("translation")?.map(|s| Track::open(data, s)).transpose()?,
            rotation: sampler("rotation")?.map(|s| Track::open(data, s)).transpose()?,
            scale: sampler("scale")?.map(|s| Track::open(data, s)).transpose()?,
        })
    }
}

/// What an animation does to one node.
pub struct Tracks<'a> {
    rest: &'a schema::Node,
    translation: Option<Track<'a, 3>>,
    rotation: Option<Track<'a, 4>>,
    scale: Option<Track<'a, 3>>,
}

impl Tracks<'_> {
    /// From the node's coordinates to its parent's.
    pub fn at(&self, time: f64) -> Affine {
        let Self { rest, translation, rotation, scale } = self;
        if rest.matrix.is_some() {
            return rest.transform();
        }
        Affine::from_parts(
            translation.as_ref().map_or(rest.translation, |track| track.at(time, lerp)),
            rotation.as_ref().map_or(rest.rotation, |track| track.at(time, slerp)),
            scale.as_ref().map_or(rest.scale.unwrap_or([1.0; 3]), |track| track.at(time, lerp)),
        )
    }

    /// The times of the keys that move or turn it.
    pub fn times(&self) -> impl Iterator<Item = f64> {
        let lists =
            [self.translation.as_ref().map(|t| &t.times), self.rotation.as_ref().map(|t| &t.times)];
        lists.into_iter().flatten().flatten().copied()
    }
}

struct Track<'a, const N: usize> {
    times: Vec<f64>,
    values: Accessor<'a, N>,
    interpolation: Interpolation,
}

impl<'a, const N: usize> Track<'a, N> {
    fn open(data: &'a Data, sampler: &Sampler) -> Result<Self, String> {
        const MOST_KEYS: usize = 100_000;
        let (times, values): (Accessor<1>, Accessor<N>) =
            (data.accessor(sampler.input)?, data.accessor(sampler.output)?);
        super::limits::check(times.count, MOST_KEYS, "keys in a channel of an animation")?;
        let each = if sampler.interpolation == Interpolation::CubicSpline { 3 } else { 1 };
        let times: Vec<f64> = (0..times.count).map(|key| times.get(key)[0]).collect();
        if times.is_empty() || values.count < each * times.len() || !times.is_sorted() {
            return Err(
                "has a channel that lacks a value for a time, or whose times do not rise".into()
            );
        }
        Ok(Self { times, values, interpolation: sampler.interpolation })
    }

    fn at(&self, time: f64, blend: fn([f64; N], [f64; N], f64) -> [f64; N]) -> [f64; N] {
        let after = self.times.partition_point(|&key| key <= time);
        let (from, to) = (after.saturating_sub(1), after.min(self.times.len() - 1));
        let span = self.times[to] - self.times[from];
        let s = if span > 0.0 { (time - self.times[from]) / span } else { 0.0 };
        match self.interpolation {
            Interpolation::Step => self.values.get(from),
            Interpolation::Linear => blend(self.values.get(from), self.values.get(to), s),
            Interpolation::CubicSpline => {
                // Each key is a slope in, a value and a slope out.
                let [start, leaving, arriving, end] =
                    [3 * from + 1, 3 * from + 2, 3 * to, 3 * to + 1].map(|i| self.values.get(i));
                std::array::from_fn(|i| {
                    start[i]
                        + (end[i] - start[i]) * s * s * (3.0 - 2.0 * s)
                        + (leaving[i] * (1.0 - s) - arriving[i] * s) * s * (1.0 - s) * span
                })
            }
        }
    }
}

fn lerp<const N: usize>(from: [f64; N], to: [f64; N], share: f64) -> [f64; N] {
    std::array::from_fn(|i| from[i] + (to[i] - from[i]) * share)
}

/// The result's length is not 1, which does not matter to a transform.
fn slerp(from: [f64; 4], to: [f64; 4], share: f64) -> [f64; 4] {
    /// In radians. At an angle of 0 both weights would be 0.
    const LEAST_ANGLE: f64 = 1e-6;
    let cosine: f64 = (0..4).map(|i| from[i] * to[i]).sum();
    let angle = libm::acos(cosine.abs().min(1.0)).max(LEAST_ANGLE);
    let [back, ahead] = [1.0 - share, share].map(|share| libm::sin(share * angle));
    std::array::from_fn(|i| from[i] * back + to[i] * ahead.copysign(cosine))
}
