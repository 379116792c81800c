//! A body as bytes, for one that is inserted while a game runs and must reach clients and replays.
//!
//! Replays keep these bytes, so the types here never change: a new version gets new ones.

use super::mesh::{Inside, Mesh};
use super::motion::Part;
use super::shape::{Kind, Shape};
use crate::{
    Body, BodyKey, DVec3, Error, Gravity, Layers, Line, Motion, Name, Pose, Surface, Vec3, Volume,
};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

const VERSION: u8 = 1;

#[derive(Serialize, Deserialize)]
struct StoredBody {
    shape: StoredShape,
    pose: Pose,
    surface: Surface,
    layers: Layers,
    /// Its parts, its phase and how long it runs when triggered.
    motion: Option<(Vec<Part>, f64, Option<f64>)>,
    volume: Option<StoredVolume>,
}

#[derive(Serialize, Deserialize)]
enum StoredShape {
    Mesh { vertices: Vec<[f32; 3]>, triangles: Vec<[u32; 3]>, inside: Inside },
    Cuboid { size: Vec3 },
    Capsule { radius: f32, length: f32 },
    Path(Vec<Vec3>),
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Gravity")]
enum GravityFields {
    Uniform(Vec3),
    Toward { point: Vec3, strength: f32 },
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Line")]
enum LineFields {
    Zipline,
    Rail,
}

#[derive(Serialize, Deserialize)]
struct StoredGravity(#[serde(with = "GravityFields")] Gravity);

#[derive(Serialize, Deserialize)]
struct StoredLine(#[serde(with = "LineFields")] Line);

/// Moves a volume's fields to and from their stored form. A field that is missing here does not compile.
macro_rules! stored_volume {
    ($($field:ident: $kind:ty),*) => {
        #[derive(Serialize, Deserialize)]
        struct StoredVolume {
            gravity: Option<StoredGravity>,
            line: Option<StoredLine>,
            $($field: $kind),*
        }

        impl From<&Volume> for StoredVolume {
            fn from(&Volume { gravity, line, $($field),* }: &Volume) -> Self {
                Self { gravity: gravity.map(StoredGravity), line: line.map(StoredLine), $($field),* }
            }
        }

        impl From<StoredVolume> for Volume {
            fn from(StoredVolume { gravity, line, $($field),* }: StoredVolume) -> Self {
                Self { gravity: gravity.map(|it| it.0), line: line.map(|it| it.0), $($field),* }
            }
        }
    };
}

stored_volume! {
    name: Name, force: Vec3, launch: Option<Vec3>, teleport: Option<DVec3>, facing: Option<Vec3>,
    water: bool, current: Vec3, ladder: bool, triggers: Option<BodyKey>, tag: u32
}

impl StoredShape {
    fn new(shape: &Shape) -> Self {
        match shape.0 {
            Kind::Mesh(ref mesh) => {
                let (vertices, triangles, inside) = mesh.as_given();
                Self::Mesh { vertices, triangles, inside }
            }
            Kind::Cuboid { half } => Self::Cuboid { size: half * 2.0 },
            Kind::Round { half_length, radius } => {
                Self::Capsule { radius, length: half_length * 2.0 }
            }
            Kind::Path(ref path) => Self::Path(path.points().to_vec()),
        }
    }

    fn build(self) -> Result<Shape, Error> {
        match self {
            Self::Mesh { vertices, triangles, inside } => {
                Ok(Shape(Kind::Mesh(Arc::new(Mesh::new(vertices, triangles, inside)?))))
            }
            Self::Cuboid { size } => Shape::cuboid(size),
            Self::Capsule { radius, length } => Shape::capsule(radius, length),
            Self::Path(points) => Shape::path(points),
        }
    }
}

#[doc(hidden)]
impl Body {
    /// The body as it was built, without its triggers or the poses that it was set to. Not a stable API.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        let (pose, motion) = self.as_built();
        let stored = StoredBody {
            shape: StoredShape::new(self.shape()),
            pose,
            surface: self.surface(),
            layers: self.layers(),
            motion: motion.map(|motion| (motion.parts.clone(), motion.phase, motion.run)),
            volume: self.volume().map(StoredVolume::from),
        };
        postcard::to_stdvec(&(VERSION, stored)).map_err(|_| {
            Error::new("a body whose motion is a function", "cannot be sent or stored")
        })
    }

    /// Reads and checks what [`Body::to_bytes`] wrote. Not a stable API.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let fields = bytes.strip_prefix(&[VERSION]);
        let stored = fields.and_then(|fields| postcard::from_bytes::<StoredBody>(fields).ok());
        let StoredBody { shape, pose, surface, layers, motion, volume } = stored
            .ok_or_else(|| Error::new("a stored body", "is damaged or of a later version"))?;
        let mut body = Self::new(shape.build()?).at(pose).with_surface(surface).with_layers(layers);
        if let Some((parts, phase, run)) = motion {
            body = body.with_motion(Motion { parts, phase, run });
        }
        if let Some(volume) = volume {
            body = body.into_volume(volume.into());
        }
        body.validate().map(|()| body)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_body_comes_back_with_its_fingerprint() {
        let mut volume = Volume::new("planet").unwrap();
        volume.gravity = Some(Gravity::Toward { point: Vec3::Y, strength: 3.0 });
        let terrain = Shape::height_field(&[0.0, 1.0, 0.5, 2.0, 0.0, 3.0], 3, [2.0; 2]).unwrap();
        let lift = Motion::oscillate(DVec3::Y, 2.0).with_phase(0.3).when_triggered(2.0);
        for body in [
            Body::new(terrain).with_conveyor(Vec3::X),
            Body::new(Shape::cuboid([1.0, 0.3, 2.0]).unwrap()).at([1.0; 3]).with_motion(lift),
            Body::new(Shape::capsule(2.0, 0.7).unwrap()).into_volume(volume),
        ] {
            let bytes = body.to_bytes().unwrap();
            assert_eq!(Body::from_bytes(&bytes).unwrap().fingerprint(), body.fingerprint());
            assert!(Body::from_bytes(&bytes[..bytes.len() - 1]).is_err());
        }
    }
}
