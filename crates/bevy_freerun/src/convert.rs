//! Conversions between the simulation's own maths types and Bevy's.

use bevy::math::{DVec3, Quat, Vec3};
use bevy::transform::components::Transform;

/// Converts a value of the simulation to Bevy's type for it.
pub trait ToBevy {
    /// Bevy's type.
    type Output;

    /// The same value. A position is rounded to `f32`.
    fn to_bevy(self) -> Self::Output;
}

/// Converts a value of Bevy's to the simulation's type for it.
pub trait ToFreerun {
    /// The simulation's type.
    type Output;

    /// The same value. A transform loses its scale.
    fn to_freerun(self) -> Self::Output;
}

impl ToBevy for freerun::Vec3 {
    type Output = Vec3;

    fn to_bevy(self) -> Vec3 {
        Vec3::from_array(self.into())
    }
}

impl ToBevy for freerun::DVec3 {
    type Output = Vec3;

    fn to_bevy(self) -> Vec3 {
        DVec3::from_array(self.into()).as_vec3()
    }
}

impl ToBevy for freerun::Quat {
    type Output = Quat;

    fn to_bevy(self) -> Quat {
        Quat::from_array(self.into())
    }
}

impl ToBevy for freerun::Pose {
    type Output = Transform;

    fn to_bevy(self) -> Transform {
        Transform::from_translation(self.position.to_bevy()).with_rotation(self.rotation.to_bevy())
    }
}

impl ToFreerun for Vec3 {
    type Output = freerun::Vec3;

    fn to_freerun(self) -> freerun::Vec3 {
        self.to_array().into()
    }
}

impl ToFreerun for DVec3 {
    type Output = freerun::DVec3;

    fn to_freerun(self) -> freerun::DVec3 {
        self.to_array().into()
    }
}

impl ToFreerun for Quat {
    type Output = freerun::Quat;

    fn to_freerun(self) -> freerun::Quat {
        self.to_array().into()
    }
}

impl ToFreerun for Transform {
    type Output = freerun::Pose;

    fn to_freerun(self) -> freerun::Pose {
        let position = self.translation.as_dvec3().to_freerun();
        freerun::Pose::new(position, self.rotation.to_freerun())
    }
}
