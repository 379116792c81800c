//! The slice of a level that lies in a view, flattened.

use std::ops::Range;

use freerun::DVec3;

use super::canvas::Spot;
use crate::Part;

/// The most triangles that are drawn, largest first, so that a dense level makes a small file.
const TRIANGLES: usize = 4000;
/// A triangle is seen edge-on if the cosine between its normal and the view is below this.
const EDGE_ON: f64 = 0.02;

/// A box: a range along each of right, up and toward the viewer.
pub(super) type Slab = [(DVec3, Range<f64>); 3];

#[derive(Default)]
pub(super) struct Outline {
    /// Polygons that the viewer sees the face of.
    pub faces: Vec<Vec<Spot>>,
    /// Those seen on edge, such as walls from above and floors from the side.
    pub edges: Vec<Vec<Spot>>,
}

impl Outline {
    /// Moving parts are shown at rest.
    pub fn of<'p>(parts: impl Iterator<Item = &'p Part>, slab: &Slab) -> Self {
        let triangles = parts.flat_map(|part| part.corners().chain(segments(part)));
        let mut pieces: Vec<_> =
            triangles.filter_map(|corners| Some((normal(corners), clip(corners, slab)?))).collect();
        pieces.sort_by(|a, b| b.0.length_squared().total_cmp(&a.0.length_squared()));
        let mut outline = Self::default();
        for (normal, corners) in pieces.into_iter().take(TRIANGLES) {
            let flat = corners
                .iter()
                .map(|corner| (corner.dot(slab[0].0), corner.dot(slab[1].0)))
                .collect();
            let on_edge = normal.normalize_or_zero().dot(slab[2].0).abs() < EDGE_ON;
            if on_edge { &mut outline.edges } else { &mut outline.faces }.push(flat);
        }
        outline
    }
}

/// The pieces of a zipline or a rail, each as a triangle with no area.
fn segments(part: &Part) -> impl Iterator<Item = [DVec3; 3]> {
    let is_line = part.volume().is_some_and(|volume| volume.line.is_some());
    let points = if is_line { part.vertices() } else { &[] };
    let place = |point: [f32; 3]| part.pose().position.offset(point.into());
    points.windows(2).map(move |ends| [ends[0], ends[1], ends[1]].map(place))
}

fn normal([a, b, c]: [DVec3; 3]) -> DVec3 {
    (b - a).cross(c - a)
}

/// The part of a triangle that is in the slab, by cutting it at each of the six sides.
fn clip(triangle: [DVec3; 3], slab: &Slab) -> Option<Vec<DVec3>> {
    let sides =
        || slab.iter().flat_map(|(axis, range)| [(*axis, range.start), (-*axis, -range.end)]);
    if sides().any(|(inward, least)| triangle.iter().all(|corner| corner.dot(inward) < least)) {
        return None;
    }
    let cut = |corners: Vec<DVec3>, (inward, least): (DVec3, f64)| {
        let mut kept = Vec::new();
        for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            let (start, end) = (from.dot(inward) - least, to.dot(inward) - least);
            kept.extend((start >= 0.0).then_some(from));
            kept.extend(
                ((start >= 0.0) != (end >= 0.0)).then(|| from.lerp(to, start / (start - end))),
            );
        }
        kept
    };
    Some(sides().fold(triangle.to_vec(), cut)).filter(|corners| corners.len() >= 3)
}
