//! What a node's properties and metadata say about its bodies. The keys are those of a glTF's extras.

use crate::convert::{IntoGodot, number, point, text, vector};
use freerun::{Body, Gravity, Layers, Line, Name, Pose, Shape, Surface, Vec3, Volume};
use godot::classes::area_3d::SpaceOverride;
use godot::classes::{Area3D, CollisionObject3D, CsgShape3D, GridMap, Path3D, StaticBody3D};
use godot::prelude::*;

/// The metadata that hides a node, and all below it, from characters.
pub const IGNORE: &str = "freerun_ignore";

/// Keys and values, of which later ones win.
pub type Entries = Vec<(String, Variant)>;

/// A node's metadata, after the extras that Godot's glTF importer has kept.
pub fn entries(node: &Gd<Node>) -> Entries {
    let mut entries = Entries::new();
    for key in node.get_meta_list().iter_shared() {
        let (value, key) = (node.get_meta(&key), key.to_string());
        match value.try_to::<VarDictionary>() {
            Ok(extras) if key == "extras" => {
                entries
                    .splice(..0, extras.iter_shared().map(|(key, value)| (key.to_string(), value)));
            }
            _ => entries.push((key, value)),
        }
    }
    entries
}

pub fn is_ignored<'a>(entries: impl Iterator<Item = &'a (String, Variant)>) -> bool {
    entries.filter(|(key, _)| key == IGNORE).last().is_some_and(|(_, value)| value.booleanize())
}

/// Vectors are the world's, but a point of gravity is in the node's space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Labels {
    layers: u32,
    surface: Surface,
    volume: Option<Volume>,
}

impl Labels {
    pub fn read(node: &Gd<Node3D>, inherited: &Entries, faults: &mut Vec<String>) -> Self {
        let mut labels = Self::default();
        labels.layers = match_class! { node.clone(),
            body @ StaticBody3D => {
                labels.surface.conveyor = vector(body.get_constant_linear_velocity());
                body.get_collision_layer()
            },
            area @ Area3D => {
                labels.volume.insert(named(node)).gravity = gravity(&area);
                // A trigger is often on no layer, and says with its mask whom it is for.
                Some(area.get_collision_layer()).filter(|&layers| layers != 0).unwrap_or(area.get_collision_mask())
            },
            object @ CollisionObject3D => object.get_collision_layer(),
            csg @ CsgShape3D => csg.get_collision_layer(),
            grid @ GridMap => grid.get_collision_layer(),
            _ @ Path3D => {
                labels.volume = Some(named(node));
                Layers::ALL.0
            },
            _ => Layers::ALL.0,
        };
        for (key, value) in inherited.iter().chain(&entries(&node.clone().upcast())) {
            if let Err(expected) = labels.set(key, value) {
                faults.push(format!(
                    "the metadata `{key}` is ignored: it must be {expected}, not {value}"
                ));
            }
        }
        labels
    }

    /// Fails with what was expected. Keys that are not ours are left alone.
    fn set(&mut self, key: &str, value: &Variant) -> Result<(), &'static str> {
        let flag =
            || value.try_to().ok().or(number(value).map(|number| number != 0.0)).ok_or("a bool");
        let vector = || three_numbers(value).ok_or("a Vector3");
        let tag = || {
            number(value)
                .filter(|tag| f64::from(*tag as u32) == *tag)
                .map(|tag| tag as u32)
                .ok_or("a whole number")
        };
        match (key, &mut self.volume) {
            ("no_wall_run", None) => self.surface.no_wall_run = flag()?,
            ("no_grapple", None) => self.surface.no_grapple = flag()?,
            ("no_mantle", None) => self.surface.no_mantle = flag()?,
            ("ladder", None) => self.surface.ladder = flag()?,
            ("surface_tag", None) => self.surface.tag = tag()?,
            ("conveyor", None) => self.surface.conveyor = vector()?,
            ("launch", None) => self.surface.launch = vector()?,
            ("volume", Some(volume)) => {
                volume.name = text(value).map_or(volume.name, |name| Name::new(&name))
            }
            ("water", Some(volume)) => volume.water = flag()?,
            ("ladder", Some(volume)) => volume.ladder = flag()?,
            ("current", Some(volume)) => volume.current = vector()?,
            ("force", Some(volume)) => volume.force = vector()?,
            ("gravity", Some(volume)) => volume.gravity = Some(Gravity::Uniform(vector()?)),
            ("launch", Some(volume)) => volume.launch = Some(vector()?),
            ("teleport", Some(volume)) => volume.teleport = Some(vector()?.as_dvec3()),
            ("facing", Some(volume)) => volume.facing = Some(vector()?),
            ("line", Some(volume)) => {
                volume.line = Some(match text(value).as_deref() {
                    Some("zipline") => Line::Zipline,
                    Some("rail") => Line::Rail,
                    _ => return Err("\"zipline\" or \"rail\""),
                });
            }
            _ => {}
        }
        Ok(())
    }

    /// The body of a shape at a pose, whose node has this transform.
    pub fn body(mut self, shape: Shape, pose: Pose, node: Transform3D) -> Body {
        for velocity in [&mut self.surface.conveyor, &mut self.surface.launch] {
            *velocity = pose.rotation.inverse() * *velocity;
        }
        let body =
            Body::new(shape).at(pose).with_layers(Layers(self.layers)).with_surface(self.surface);
        let Some(mut volume) = self.volume else { return body };
        if let Some(Gravity::Toward { point: centre, .. }) = &mut volume.gravity {
            *centre = pose.to_local(point(node * centre.godot())).as_vec3();
        }
        body.into_volume(volume)
    }
}

fn named(node: &Gd<Node3D>) -> Volume {
    let mut volume = Volume::default();
    volume.name = Name::new(&node.get_name().to_string());
    volume
}

fn gravity(area: &Gd<Area3D>) -> Option<Gravity> {
    let strength = area.get_gravity();
    (area.get_gravity_space_override_mode() != SpaceOverride::DISABLED).then(|| {
        match area.is_gravity_a_point() {
            true => Gravity::Toward { point: vector(area.get_gravity_point_center()), strength },
            false => Gravity::Uniform(vector(area.get_gravity_direction()) * strength),
        }
    })
}

/// A `Vector3`, or the array that a glTF has in its place.
fn three_numbers(value: &Variant) -> Option<Vec3> {
    value.try_to().ok().map(vector).or_else(|| {
        let parts = value.try_to::<VarArray>().ok()?;
        let parts: Vec<f32> =
            parts.iter_shared().map(|part| Some(number(&part)? as f32)).collect::<Option<_>>()?;
        <[f32; 3]>::try_from(parts).ok().map(Vec3::from)
    })
}
