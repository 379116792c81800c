//! Reads the root motion of a glTF animation as a [`Clip`].

use std::collections::BTreeSet;
use std::io;
use std::path::Path;

use freerun::limits::{MAX_CLIP_DURATION, MAX_CURVE_KEYS};
use freerun::{Clip, Curve, DVec3, Interpolation};

use super::accessor::Data;
use super::animation::{Animation, Animations};
use super::container::Container;
use super::hierarchy::Hierarchy;
use super::schema::Whole;
use super::{buffers, limits};
use crate::formats::level::affine::Affine;
use crate::formats::level::disk;
use crate::formats::level::scene::Edition;
use crate::formats::source;
use crate::{Error, Result};

/// Samples a second, besides those at the animation's keys.
const RATE: f64 = 60.0;
/// The most by which a curve may differ from the samples, in metres or degrees.
const TOLERANCE: f64 = 5e-4;
/// A node that moves fewer metres than this, and turns fewer degrees than the next, is still.
const STILL: f64 = 0.01;
const UNTURNED: f64 = 1.0;
/// Hips that end within this many metres of their start have only changed the pose.
const SWAY: f64 = 0.3;
/// A node that rests more metres than this above the origin is a pair of hips, not a root bone.
const ON_THE_FLOOR: f64 = 0.1;
/// How many nodes from the top are tried as the root.
const CANDIDATES: usize = 8;
/// The most names of animations that an error lists.
const LISTED_NAMES: usize = 100;

/// Reads the root motion of the animation with this name from a `.glb` or `.gltf` file.
///
/// The figure faces +Z, as glTF asks. The root is the topmost node that the animation carries
/// somewhere. If that is the hips, their bob and sway are left to the animation, and only their way
/// over the floor is read.
pub fn load_clip(path: impl AsRef<Path>, animation: &str) -> Result<Clip> {
    let path = path.as_ref();
    let fetch = |buffer: &str| Ok(disk::read_beside(path, 0, buffer)?.1);
    clip_from_bytes(path, &source::read(path, limits::FILE_BYTES)?, animation, fetch)
}

/// As [`load_clip`], with `fetch` to give the files that
/// [`Level::buffer_paths`](crate::Level::buffer_paths) lists.
pub fn clip_from_bytes(
    name: impl AsRef<Path>,
    bytes: &[u8],
    animation: &str,
    mut fetch: impl FnMut(&str) -> io::Result<Vec<u8>>,
) -> Result<Clip> {
    let path = name.as_ref();
    let container = Container::open(path, bytes)?;
    let document = container.document(path, Edition::Current)?;
    let Animations { animations } = container.parse(path)?;
    let Some(found) = animations.iter().find(|found| found.name == animation) else {
        let names: Vec<&str> =
            animations.iter().take(LISTED_NAMES).map(|found| found.name.as_str()).collect();
        return Err(Error::new(path, format!("has no animation `{animation}`; it has {names:?}")));
    };
    let data = Data::new(&document, buffers::load(&document, container.binary, 0, &mut fetch));
    clip(&data, found)
        .map_err(|cause| Error::new(path, format!("its animation `{animation}`: {cause}")))
}

fn clip(data: &Data, animation: &Animation) -> Result<Clip, String> {
    let duration = animation.duration(data)?;
    if !(duration > 0.0 && duration <= MAX_CLIP_DURATION.into()) {
        return Err(format!(
            "it lasts {duration} s, and a clip lasts above 0 and up to {MAX_CLIP_DURATION} s"
        ));
    }
    let hierarchy = Hierarchy::of(data.document);
    let depth = |node: Whole| Ok((hierarchy.lineage(node)?.len(), node.0));
    let nodes: BTreeSet<_> = animation.nodes().map(depth).collect::<Result<_, String>>()?;
    for (_, node) in nodes.into_iter().take(CANDIDATES) {
        let is_hips = hierarchy.transform(Whole(node))?.origin.y.abs() > ON_THE_FLOOR;
        let samples = samples(data, animation, &hierarchy.lineage(Whole(node))?, duration)?;
        let [mut right, mut up, mut forward, mut turn] = [const { Vec::new() }; 4];
        let (start, mut heading) = (samples[0].1, 0.0);
        for (time, pose) in samples {
            let way = pose.origin - start.origin;
            heading += libm::remainder(turned(&start, &pose) - heading, 360.0);
            let [rise, turned] = if is_hips { [0.0; 2] } else { [way.y, heading] };
            for (curve, value) in
                [(&mut right, -way.x), (&mut up, rise), (&mut forward, way.z), (&mut turn, turned)]
            {
                curve.push([time, value]);
            }
        }
        let reaches = |curve: &[[f64; 2]], least: f64| curve.iter().any(|key| key[1].abs() > least);
        let is_carried = if is_hips {
            [&right, &forward].iter().any(|curve| reaches(&curve[curve.len() - 1..], SWAY))
        } else {
            [&right, &up, &forward].iter().any(|curve| reaches(curve, STILL))
                || reaches(&turn, UNTURNED)
        };
        if is_carried {
            let clip = Clip::new(curve(&right)?, curve(&up)?, curve(&forward)?);
            return Ok(clip.map_err(|cause| cause.to_string())?.with_turn(curve(&turn)?));
        }
        if is_hips {
            break;
        }
    }
    Err("it plays in place, with no root motion".into())
}

/// The times and the transforms of the first node of `lineage`.
fn samples(
    data: &Data,
    animation: &Animation,
    lineage: &[Whole],
    duration: f64,
) -> Result<Vec<(f64, Affine)>, String> {
    /// Times that are closer than this are one.
    const MOMENT: f64 = 1e-3;
    let tracks: Vec<_> =
        lineage.iter().map(|&node| animation.tracks(data, node)).collect::<Result<_, _>>()?;
    let steady = (1..(duration * RATE) as u32).map(|sample| f64::from(sample) / RATE);
    let mut times: Vec<f64> = tracks[0].times().chain(steady).collect();
    times.retain(|&time| time > MOMENT && time < duration - MOMENT);
    times.extend([0.0, duration]);
    times.sort_by(f64::total_cmp);
    times.dedup_by(|later, earlier| *later - *earlier < MOMENT && *later < duration);
    let pose =
        |time| tracks.iter().fold(Affine::IDENTITY, |inner, outer| outer.at(time).after(&inner));
    Ok(times.into_iter().map(|time| (time, pose(time))).collect())
}

/// The degrees to the left that `pose` is turned from `start`, whichever of its axes points up.
fn turned(start: &Affine, pose: &Affine) -> f64 {
    let flat = |axis: DVec3| DVec3::new(axis.x, 0.0, axis.z);
    let pairs = (0..3).map(|axis| (flat(start.axes[axis]), flat(pose.axes[axis])));
    let (sin, cos) = pairs.fold((0.0, 0.0), |sum, (a, b)| (sum.0 + a.cross(b).y, sum.1 + a.dot(b)));
    libm::atan2(sin, cos).to_degrees()
}

/// Straight lines through few of the samples: the worst miss becomes a key, until none is left.
fn curve(samples: &[[f64; 2]]) -> Result<Curve, String> {
    let mut kept = vec![0, samples.len() - 1];
    while kept.len() < MAX_CURVE_KEYS {
        let misses = kept.windows(2).flat_map(|pair| {
            let ([t0, v0], [t1, v1]) = (samples[pair[0]], samples[pair[1]]);
            let miss = move |[time, value]: [f64; 2]| {
                (v0 + (v1 - v0) * (time - t0) / (t1 - t0) - value).abs()
            };
            (pair[0] + 1..pair[1]).map(move |index| (miss(samples[index]), index))
        });
        match misses.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((miss, index)) if miss > TOLERANCE => {
                kept.insert(kept.partition_point(|&i| i < index), index)
            }
            _ => break,
        }
    }
    let keys = kept.into_iter().map(|index| samples[index].map(|number| number as f32 + 0.0));
    Curve::with_interpolation(keys, Interpolation::Linear).map_err(|cause| cause.to_string())
}
