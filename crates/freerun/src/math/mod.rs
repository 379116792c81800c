//! Vectors, rotations and poses that round the same way on every machine.

mod pose;
mod quat;
pub(crate) mod scalar;
mod vector;

pub use pose::Pose;
pub(crate) use pose::Transform;
pub use quat::Quat;
pub use vector::{DVec3, Vec3};
