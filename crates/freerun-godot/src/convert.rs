//! Between Godot's types and Freerun's. Both have Y up, -Z forward and metres.

use crate::errors::Outcome;
use freerun::{DVec3, Name, Pose, Quat, Vec3};
use freerun_script::Value;
use godot::prelude::*;

pub trait IntoGodot<T> {
    fn godot(self) -> T;
}

impl IntoGodot<Vector3> for Vec3 {
    fn godot(self) -> Vector3 {
        Vector3::from_array(self.to_array())
    }
}

impl IntoGodot<Vector3> for DVec3 {
    fn godot(self) -> Vector3 {
        self.as_vec3().godot()
    }
}

impl IntoGodot<Transform3D> for Pose {
    fn godot(self) -> Transform3D {
        let [x, y, z] = [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| (self.rotation * axis).godot());
        Transform3D::from_cols(x, y, z, self.position.godot())
    }
}

impl IntoGodot<StringName> for Name {
    fn godot(self) -> StringName {
        self.as_str().into()
    }
}

impl IntoGodot<Variant> for Value {
    fn godot(self) -> Variant {
        match self {
            Self::Number(number) => number.to_variant(),
            Self::Flag(flag) => flag.to_variant(),
            Self::Vector(vector) => DVec3::from(vector).godot().to_variant(),
        }
    }
}

pub fn vector(vector: Vector3) -> Vec3 {
    vector.to_array().into()
}

pub fn point(point: Vector3) -> DVec3 {
    vector(point).as_dvec3()
}

/// GDScript has whole numbers and floats, and its users mix them freely.
pub fn number(value: &Variant) -> Option<f64> {
    value.try_to::<f64>().ok().or_else(|| value.try_to::<i64>().ok().map(|whole| whole as f64))
}

pub fn text(value: &Variant) -> Option<String> {
    matches!(value.get_type(), VariantType::STRING | VariantType::STRING_NAME)
        .then(|| value.to_string())
}

pub fn memory_value(name: &str, value: &Variant) -> Outcome<Value> {
    let flag = || value.try_to().ok().map(Value::Flag);
    let vector = || value.try_to().ok().map(|vector| Value::Vector(point(vector).to_array()));
    let misfit = || format!("memory \"{name}\" must be a number, a bool or a Vector3, not {value}");
    Ok(number(value).map(Value::Number).or_else(flag).or_else(vector).ok_or_else(misfit)?)
}

/// A transform as a pose, and the scale, shear or mirroring that is left over.
pub fn split(transform: Transform3D) -> Option<(Pose, Basis)> {
    let x = vector(transform.basis.col_a()).try_normalize()?;
    let y = vector(transform.basis.col_b()).reject(x).try_normalize()?;
    let rotation = Basis::from_cols(x.godot(), y.godot(), x.cross(y).godot());
    let rest = rotation.transposed() * transform.basis;
    if !transform.is_finite() || rest.col_c().z == 0.0 {
        return None;
    }
    let Quaternion { x, y, z, w } = rotation.get_quaternion();
    Some((Pose::new(point(transform.origin), Quat::from([x, y, z, w])), rest))
}
