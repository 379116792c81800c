//! A shape in a place, with a surface and perhaps a motion.

use super::bvh::Bounds;
use crate::limits::{self, MAX_SPEED};
use crate::math::Transform;
use crate::{Error, Layers, Moment, Motion, Pose, Shape, Surface, Vec3};

/// One thing in a [`World`](crate::World).
#[derive(Clone, Debug)]
pub struct Body {
    shape: Shape,
    pose: Pose,
    surface: Surface,
    layers: Layers,
    drive: Drive,
}

#[derive(Clone, Debug)]
enum Drive {
    Still,
    Motion(Motion),
    /// Poses from each tick on, sorted by tick.
    Placed(Vec<(u64, Pose)>),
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
        Self { drive: Drive::Motion(motion), ..self }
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

    /// Where it is at a moment.
    pub fn pose(&self, moment: Moment) -> Pose {
        match &self.drive {
            Drive::Still => self.pose,
            Drive::Motion(motion) => motion.pose(&self.pose, moment.seconds()),
            Drive::Placed(poses) => {
                let since = poses.partition_point(|&(tick, _)| tick <= moment.tick);
                poses[..since].last().map_or(self.pose, |&(_, pose)| pose)
            }
        }
    }

    /// A box that it never leaves, if one is known.
    pub(super) fn territory(&self) -> Option<Bounds> {
        let (local, space) = (self.shape.local_bounds(), Transform::from(self.pose));
        let home =
            Bounds::around(space.to_world(local.centre()), space.extent_in_world(local.half()));
        match &self.drive {
            Drive::Still => Some(home),
            Drive::Motion(motion) => motion.territory(home, self.pose.position),
            Drive::Placed(_) => None,
        }
    }

    pub(super) fn set_pose(&mut self, tick: u64, pose: Pose) {
        if let Drive::Placed(poses) = &mut self.drive {
            poses.truncate(poses.partition_point(|&(since, _)| since < tick));
            poses.push((tick, pose));
        } else {
            self.drive = Drive::Placed(vec![(tick, pose)]);
        }
    }

    pub(super) fn forget_before(&mut self, tick: u64) {
        if let Drive::Placed(poses) = &mut self.drive {
            // The step to `tick` starts from the pose before it.
            poses.drain(..poses.partition_point(|&(since, _)| since < tick).saturating_sub(1));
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
        if let Drive::Motion(motion) = &self.drive { motion.validate() } else { Ok(()) }
    }

    pub(super) fn fingerprint(&self) -> u64 {
        // A motion may be any function, so it is known by a few of its poses.
        let samples: Option<[Pose; 4]> = match &self.drive {
            Drive::Motion(motion) => {
                Some([0.0, 0.37, 4.1, 53.9].map(|time| motion.pose(&self.pose, time)))
            }
            _ => None,
        };
        let pose = (self.pose.position.canonical(), self.pose.rotation.normalize());
        crate::hash::hash_of(&(self.shape.fingerprint(), pose, self.surface, self.layers, samples))
    }
}
