//! A path of straight pieces, measured by the distance along it.

use crate::limits::MAX_SHAPE_SIZE;
use crate::{Error, Vec3};

/// Points nearer than this to the one before, in metres, are dropped: they have no direction.
const LEAST_PIECE: f32 = 1e-3;

#[derive(Debug)]
pub(crate) struct Polyline {
    points: Vec<Vec3>,
    bounds: [Vec3; 2],
}

impl Polyline {
    pub fn new(mut points: Vec<Vec3>) -> Result<Self, Error> {
        let sound = |point: &Vec3| point.map(f32::abs).at_most(Vec3::splat(MAX_SHAPE_SIZE));
        let cause = format_args!("must have finite points within {MAX_SHAPE_SIZE} m of its origin");
        Error::unless(points.iter().all(sound), "path", cause)?;
        points.iter_mut().for_each(|point| *point = point.canonical());
        points.dedup_by(|point, before| point.distance(*before) < LEAST_PIECE);
        Error::unless(points.len() >= 2, "path", "needs two or more points that are apart")?;
        let bounds =
            [Vec3::min, Vec3::max].map(|pick| points.iter().copied().fold(points[0], pick));
        Ok(Self { points, bounds })
    }

    pub fn points(&self) -> &[Vec3] {
        &self.points
    }

    pub fn bounds(&self) -> [Vec3; 2] {
        self.bounds
    }

    pub fn pieces(&self) -> impl Iterator<Item = [Vec3; 2]> {
        self.points.windows(2).map(|ends| [ends[0], ends[1]])
    }
}
