//! A shape in a place, with a surface and perhaps a motion.

use super::bvh::Bounds;
use crate::hash::hash_of;
use crate::limits::{self, MAX_SPEED};
use crate::math::Transform;
use crate::math::scalar::min;
use crate::{Error, Layers, Moment, Motion, Pose, Shape, Surface, Vec3, Volume};
use std::sync::Arc;

/// How far, in metres, a body that the game moves may stray before it is indexed anew.
const LEEWAY: f64 = 4.0;
/// A triggered motion that ends within this of where it began, in metres or radians, can run again.
const BACK_HOME: f32 = 1e-4;

/// One thing in a [`World`](crate::World).
#[derive(Clone, Debug)]
pub struct Body {
    shape: Shape,
    pose: Pose,
    surface: Surface,
    layers: Layers,
    drive: Drive,
    volume: Option<Arc<Volume>>,
}

#[derive(Clone, Debug)]
enum Drive {
    Still,
    /// With the ticks at which it was triggered, sorted.
    Motion(Motion, Vec<u64>),
    Placed {
        /// Poses from each tick on, sorted by tick.
        poses: Vec<(u64, Pose)>,
        /// Whether the ticks before the first of them will never be asked for again.
        forgotten: bool,
    },
}

pub(super) fn check_pose(pose: &Pose) -> Result<(), Error> {
    limits::check_position("body position", pose.position)?;
    Error::unless(
        (pose.rotation.length_squared() - 1.0).abs() < 1e-2,
        "body rotation",
        "must be a unit quaternion",
    )
}

impl Body {
    /// A plain, static body at the origin, on the default layer.
    pub fn new(shape: Shape) -> Self {
        Self {
            shape,
            pose: Pose::IDENTITY,
            surface: Surface::default(),
            layers: Layers::DEFAULT,
            drive: Drive::Still,
            volume: None,
        }
    }

    /// Places it, by a position or a [`Pose`].
    #[must_use]
    pub fn at(self, pose: impl Into<Pose>) -> Self {
        Self { pose: pose.into(), ..self }
    }

    /// Sets its whole surface.
    #[must_use]
    pub fn with_surface(self, surface: Surface) -> Self {
        Self { surface, ..self }
    }

    /// Sets the layers it is on.
    #[must_use]
    pub fn with_layers(self, layers: Layers) -> Self {
        Self { layers, ..self }
    }

    /// Makes it a platform.
    #[must_use]
    pub fn with_motion(self, motion: Motion) -> Self {
        Self { drive: Drive::Motion(motion, Vec::new()), ..self }
    }

    /// Makes it carry whoever stands on it, at a velocity in its own space.
    #[must_use]
    pub fn with_conveyor(mut self, velocity: impl Into<Vec3>) -> Self {
        self.surface.conveyor = velocity.into();
        self
    }

    /// Makes it throw whoever stands on it, at a velocity in its own space.
    #[must_use]
    pub fn with_launch(mut self, velocity: impl Into<Vec3>) -> Self {
        self.surface.launch = velocity.into();
        self
    }

    /// Makes it a volume, which is felt and not collided with. A mesh should be closed.
    #[must_use]
    pub fn into_volume(self, volume: Volume) -> Self {
        Self { volume: Some(Arc::new(volume)), ..self }
    }

    /// What it does as a volume, if it is one.
    pub fn volume(&self) -> Option<&Volume> {
        self.volume.as_deref()
    }

    /// The ticks at which it was [triggered](crate::World::trigger) and that still matter, in order.
    pub fn triggers(&self) -> &[u64] {
        if let Drive::Motion(_, starts) = &self.drive { starts } else { &[] }
    }

    /// Its shape.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// Its surface.
    pub fn surface(&self) -> Surface {
        self.surface
    }

    /// The layers it is on.
    pub fn layers(&self) -> Layers {
        self.layers
    }

    /// Whether its pose depends on the tick.
    pub fn is_moving(&self) -> bool {
        !matches!(self.drive, Drive::Still)
    }

    /// The pose and the motion that it was given.
    pub(super) fn as_built(&self) -> (Pose, Option<&Motion>) {
        (self.pose, if let Drive::Motion(motion, _) = &self.drive { Some(motion) } else { None })
    }

    pub(super) fn is_placed(&self) -> bool {
        matches!(self.drive, Drive::Placed { .. })
    }

    /// Where it is at a moment.
    pub fn pose(&self, moment: Moment) -> Pose {
        match &self.drive {
            Drive::Still => self.pose,
            Drive::Motion(motion, starts) => {
                let time = motion.run().map_or(moment.seconds(), |run| {
                    since_latest(starts, moment).map_or(0.0, |since| min(since, run))
                });
                motion.pose(&self.pose, time)
            }
            Drive::Placed { poses, .. } => {
                let since = poses.partition_point(|&(tick, _)| tick <= moment.tick);
                poses[..since].last().map_or(self.pose, |&(_, pose)| pose)
            }
        }
    }

    /// A box round it at a pose.
    pub(super) fn bounds_at(&self, pose: Pose) -> Bounds {
        let (local, space) = (self.shape.local_bounds(), Transform::from(pose));
        Bounds::around(space.to_world(local.centre()), space.extent_in_world(local.half()))
    }

    /// A box that it never leaves, if one is known. For a placed body, that is until it is placed outside it.
    pub(super) fn territory(&self) -> Option<Bounds> {
        let home = self.bounds_at(self.pose);
        match &self.drive {
            Drive::Still => Some(home),
            Drive::Motion(motion, _) => motion.territory(home, self.pose.position),
            Drive::Placed { poses, forgotten } => {
                let home = if *forgotten { None } else { Some(home) };
                let boxes = poses.iter().map(|&(_, pose)| self.bounds_at(pose)).chain(home);
                let all = boxes.reduce(|all, bounds| all.union(&bounds))?;
                Some(Bounds::around(all.centre(), all.half() * 2.0 + crate::DVec3::splat(LEEWAY)))
            }
        }
    }

    /// Starts a motion that waits for it. Returns whether it was at rest and able to run.
    pub(super) fn trigger(&mut self, moment: Moment) -> bool {
        let Drive::Motion(motion, starts) = &mut self.drive else { return false };
        let Some(run) = motion.run() else { return false };
        let [start, end] = [0.0, run].map(|time| motion.pose(&self.pose, time));
        let returns = start.position.to(end.position).length() < BACK_HOME
            && (end.rotation * start.rotation.inverse()).chord() < BACK_HOME;
        let busy = if returns { run } else { f64::INFINITY };
        if since_latest(starts, moment).is_some_and(|since| since < busy) {
            return false;
        }
        // A later start, such as one that a client predicted, cannot have happened during this run.
        starts.retain(|&later| {
            let after = Moment::new(later.saturating_sub(moment.tick), moment.tick_rate);
            later < moment.tick || after.seconds() >= busy
        });
        starts.insert(starts.partition_point(|&start| start < moment.tick), moment.tick);
        true
    }

    pub(super) fn cancel_trigger(&mut self, tick: u64) -> bool {
        let Drive::Motion(_, starts) = &mut self.drive else { return false };
        starts.binary_search(&tick).map(|at| starts.remove(at)).is_ok()
    }

    pub(super) fn set_pose(&mut self, tick: u64, pose: Pose) {
        if let Drive::Placed { poses, .. } = &mut self.drive {
            poses.truncate(poses.partition_point(|&(since, _)| since < tick));
            poses.push((tick, pose));
        } else {
            self.drive = Drive::Placed { poses: vec![(tick, pose)], forgotten: false };
        }
    }

    pub(super) fn forget_before(&mut self, tick: u64) {
        // The step to `tick` starts from the pose before it.
        match &mut self.drive {
            Drive::Still => {}
            Drive::Motion(_, starts) => {
                starts.drain(..starts.partition_point(|&start| start < tick).saturating_sub(1));
            }
            Drive::Placed { poses, forgotten } => {
                let earlier = poses.partition_point(|&(since, _)| since < tick);
                poses.drain(..earlier.saturating_sub(1));
                *forgotten |= earlier > 0;
            }
        }
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        check_pose(&self.pose)?;
        for (subject, velocity) in
            [("conveyor", self.surface.conveyor), ("launch", self.surface.launch)]
        {
            let cause = format_args!("must be finite and at most {MAX_SPEED} m/s");
            Error::unless(velocity.length() <= MAX_SPEED, subject, cause)?;
        }
        self.volume().map_or(Ok(()), |volume| volume.validate(&self.shape))?;
        if let Drive::Motion(motion, _) = &self.drive { motion.validate() } else { Ok(()) }
    }

    pub(super) fn fingerprint(&self) -> u64 {
        // A motion may be any function, so it is known by a few of its poses.
        let samples: Option<[Pose; 4]> = match &self.drive {
            Drive::Motion(motion, _) => {
                Some([0.0, 0.37, 4.1, 53.9].map(|time| motion.pose(&self.pose, time)))
            }
            _ => None,
        };
        let pose = (self.pose.position.canonical(), self.pose.rotation.normalize());
        let solid = hash_of(&(self.shape.fingerprint(), pose, self.surface, self.layers, samples));
        // What came after the first release counts only where it is used, so older levels keep their hashes.
        let run = if let Drive::Motion(motion, _) = &self.drive { motion.run() } else { None };
        match (self.volume().map(Volume::fingerprint), run) {
            (None, None) => solid,
            later => hash_of(&(solid, later)),
        }
    }
}

/// Seconds since the latest of some sorted ticks that is not after a moment.
fn since_latest(starts: &[u64], moment: Moment) -> Option<f64> {
    let start = starts[..starts.partition_point(|&start| start <= moment.tick)].last()?;
    Some(Moment::new(moment.tick - start, moment.tick_rate).seconds())
}
