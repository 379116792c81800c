//! The part of glTF 2.0's JSON that describes geometry.
//!
//! Textures, cameras and the rest are never parsed, and what only some files need is [`Loose`], so
//! nothing that is missing or unusual in them can stop a level from loading.

use std::borrow::Cow;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::physics::{self, Physics};
use crate::formats::level::affine::Affine;

/// A count or an index. The format allows `3.0` and `3e0` for 3.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(try_from = "f64")]
pub struct Whole(pub usize);

impl TryFrom<f64> for Whole {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        if f64::from(number as u32) == number {
            Ok(Self(number as usize))
        } else {
            Err(format!("{number} is not a possible count or index"))
        }
    }
}

impl Whole {
    /// The item of `list` that this index names.
    pub fn pick<'a, T>(self, list: &'a [T], what: &str) -> Result<&'a T, String> {
        list.get(self.0).ok_or_else(|| format!("there is no {what} {}", self.0))
    }
}

/// A value that may be absent, and whose faults matter only once it is asked for.
pub struct Loose<T>(Option<Box<Result<T, String>>>);

impl<T> Default for Loose<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for Loose<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = Option::<Value>::deserialize(deserializer)?;
        Ok(Self(value.map(|value| Box::new(T::deserialize(value).map_err(|e| e.to_string())))))
    }
}

impl<T> Loose<T> {
    pub fn get(&self, what: &str) -> Result<Option<&T>, String> {
        let value = self.0.as_deref().map(Result::as_ref).transpose();
        value.map_err(|cause| format!("{what} is not valid: {cause}"))
    }
}

impl<T> Loose<Vec<T>> {
    pub fn list(&self, what: &str) -> Result<&[T], String> {
        Ok(self.get(what)?.map_or(&[], Vec::as_slice))
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Document<'a> {
    pub extensions_required: Vec<String>,
    pub scene: Option<Whole>,
    pub scenes: Vec<Scene>,
    pub nodes: Vec<Node>,
    pub meshes: Vec<Mesh>,
    pub accessors: Vec<Accessor>,
    pub buffer_views: Vec<BufferView>,
    #[serde(borrow)]
    pub buffers: Vec<Buffer<'a>>,
    pub extensions: Loose<physics::Extensions>,
    pub skins: Loose<Vec<Skin>>,
    pub materials: Loose<Vec<Material>>,
}

/// All that the versions of the format have in common.
#[derive(Deserialize)]
pub struct Header {
    pub asset: Option<Asset>,
}

#[derive(Deserialize)]
pub struct Asset {
    #[serde(default)]
    pub version: Value,
    #[serde(default, rename = "minVersion")]
    pub min_version: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Scene {
    pub nodes: Vec<Whole>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Node {
    pub name: Option<String>,
    pub children: Vec<Whole>,
    pub mesh: Option<Whole>,
    pub matrix: Option<Box<[f64; 16]>>,
    pub translation: [f64; 3],
    pub rotation: [f64; 4],
    pub scale: Option<[f64; 3]>,
    pub skin: Loose<Whole>,
    pub weights: Loose<Vec<f64>>,
    pub extras: Value,
    pub extensions: NodeExtensions,
}

impl Node {
    pub fn own_name(&self) -> Option<&str> {
        self.name.as_deref().filter(|name| !name.is_empty())
    }

    /// From its coordinates to its parent's.
    pub fn transform(&self) -> Affine {
        let scale = self.scale.unwrap_or([1.0; 3]);
        match &self.matrix {
            Some(matrix) => Affine::from_matrix(matrix),
            None => Affine::from_parts(self.translation, self.rotation, scale),
        }
    }
}

#[derive(Default, Deserialize)]
pub struct NodeExtensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub instancing: Option<Instancing>,
    #[serde(default, rename = "KHR_physics_rigid_bodies")]
    pub physics: Loose<Physics>,
}

#[derive(Deserialize)]
pub struct Instancing {
    pub attributes: InstanceAttributes,
}

#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub struct InstanceAttributes {
    pub translation: Option<Whole>,
    pub rotation: Option<Whole>,
    pub scale: Option<Whole>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Mesh {
    pub name: Option<String>,
    pub primitives: Vec<Primitive>,
    pub weights: Loose<Vec<f64>>,
    pub extras: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Primitive {
    pub attributes: Attributes,
    pub indices: Option<Whole>,
    pub mode: Option<Whole>,
    pub material: Loose<Whole>,
    pub targets: Loose<Vec<Attributes>>,
    pub extensions: PrimitiveExtensions,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "UPPERCASE")]
pub struct Attributes {
    pub position: Option<Whole>,
    pub joints_0: Loose<Whole>,
    pub weights_0: Loose<Whole>,
    pub joints_1: Loose<Whole>,
    pub weights_1: Loose<Whole>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct PrimitiveExtensions {
    #[serde(rename = "KHR_draco_mesh_compression")]
    pub draco: Loose<Draco>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Draco {
    pub buffer_view: Whole,
    /// The ids of the attributes within the compressed mesh.
    pub attributes: Attributes,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Skin {
    pub joints: Vec<Whole>,
    pub inverse_bind_matrices: Option<Whole>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Material {
    pub pbr_metallic_roughness: Option<Shading>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Shading {
    pub base_color_factor: Option<[f32; 4]>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Accessor {
    pub buffer_view: Option<Whole>,
    #[serde(default)]
    pub byte_offset: Whole,
    pub component_type: Whole,
    #[serde(default)]
    pub normalized: bool,
    pub count: Whole,
    #[serde(rename = "type")]
    pub shape: String,
    pub sparse: Option<Sparse>,
}

#[derive(Deserialize)]
pub struct Sparse {
    pub count: Whole,
    pub indices: SparseList,
    pub values: SparseList,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SparseList {
    pub buffer_view: Whole,
    #[serde(default)]
    pub byte_offset: Whole,
    /// Only the indices have one.
    #[serde(default)]
    pub component_type: Whole,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct BufferView {
    pub buffer: Whole,
    #[serde(default)]
    pub byte_offset: Whole,
    pub byte_length: Whole,
    #[serde(default)]
    pub byte_stride: Whole,
    #[serde(default)]
    pub extensions: ViewExtensions,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ViewExtensions {
    #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")]
    pub meshopt: Loose<Meshopt>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(not(feature = "meshopt"), expect(dead_code))]
pub struct Meshopt {
    pub buffer: Whole,
    #[serde(default)]
    pub byte_offset: Whole,
    pub byte_length: Whole,
    pub byte_stride: Whole,
    pub count: Whole,
    pub mode: String,
    pub filter: Option<String>,
}

#[derive(Deserialize)]
pub struct Buffer<'a> {
    #[serde(borrow)]
    pub uri: Option<Uri<'a>>,
}

/// Borrowed from the file, since it may hold a whole buffer.
#[derive(Deserialize)]
pub struct Uri<'a>(#[serde(borrow)] pub Cow<'a, str>);
