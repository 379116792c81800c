//! One mesh of a level, with what it is for.

use freerun::{Body, BodyKey, DVec3, Motion, Pose, Shape, Surface, Volume};

use super::Mesh;

/// What a part of the course is for, so that a game can give each use a look.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Purpose {
    /// Nothing is known, as for most parts read from a file.
    #[default]
    Plain,
    /// The ground under everything.
    Ground,
    /// A deck to run on.
    Floor,
    /// Steps.
    Stairs,
    /// An edge to mantle onto.
    Ledge,
    /// Something to crouch or slide under.
    Roof,
    /// A wall to run along.
    Wall,
    /// A slope to slide down.
    Slope,
    /// Something to hook and swing from.
    Anchor,
    /// A cliff.
    Rock,
    /// What holds the rest up.
    Structure,
    /// A lift or a turntable.
    Platform,
    /// A belt that carries whoever stands on it.
    Conveyor,
    /// A pad that throws whoever stands on it.
    LaunchPad,
    /// Water or another liquid, to be drawn see-through.
    Water,
}

/// A mesh of a [`Level`](crate::Level). One that is solid, or a volume, is also a body of its world.
#[derive(Clone, Debug)]
pub struct Part {
    pub(crate) name: String,
    pub(crate) key: BodyKey,
    pub(crate) origin: DVec3,
    pub(crate) vertices: Vec<[f32; 3]>,
    pub(crate) triangles: Vec<[u32; 3]>,
    pub(crate) surface: Surface,
    pub(crate) motion: Option<Motion>,
    /// A volume is not `solid`.
    pub(crate) volume: Option<Volume>,
    pub(crate) solid: bool,
    pub(crate) visible: bool,
    pub(crate) purpose: Purpose,
    /// The index of its entity in a `.map`.
    pub(super) entity: Option<usize>,
    pub(super) node: Option<usize>,
    pub(crate) colour: Option<[f32; 4]>,
    pub(super) instances: Vec<[f32; 16]>,
}

impl Part {
    /// A plain, solid part, with `mesh` stored relative to `origin`.
    pub(crate) fn new(name: &str, origin: DVec3, mesh: Mesh) -> Self {
        // Adding zero turns -0 into 0.
        let local = |&vertex: &DVec3| origin.to(vertex).to_array().map(|c| c + 0.0);
        Self {
            name: name.to_owned(),
            key: BodyKey::named(name),
            origin,
            vertices: mesh.vertices.iter().map(local).collect(),
            triangles: mesh.triangles,
            surface: Surface::default(),
            motion: None,
            volume: None,
            solid: true,
            visible: true,
            purpose: Purpose::Plain,
            entity: None,
            node: None,
            colour: None,
            instances: Vec::new(),
        }
    }

    /// The path of its node, such as `keep/east wall`. Several parts may share one.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its key in the world, which no other part has.
    pub fn key(&self) -> BodyKey {
        self.key
    }

    /// Where it is at rest. If it [moves](Self::moves), ask its body for the pose at a tick.
    pub fn pose(&self) -> Pose {
        self.origin.into()
    }

    /// Its vertices, relative to its pose.
    pub fn vertices(&self) -> &[[f32; 3]] {
        &self.vertices
    }

    /// Its triangles, counter-clockwise from outside, as indices of vertices.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// The corners of each triangle in the level's coordinates, at rest.
    pub fn corners(&self) -> impl Iterator<Item = [DVec3; 3]> {
        (0..self.triangles.len()).map(|index| self.corners_of(index))
    }

    /// What it is like to touch.
    pub fn surface(&self) -> Surface {
        self.surface
    }

    /// What it does to the characters in it, if it is felt and not collided with.
    ///
    /// A zipline or a rail has no triangles, and its vertices are the points of its path.
    pub fn volume(&self) -> Option<&Volume> {
        self.volume.as_ref()
    }

    /// Whether its pose depends on the tick.
    pub fn moves(&self) -> bool {
        self.motion.is_some()
    }

    /// Whether characters collide with it.
    pub fn is_solid(&self) -> bool {
        self.solid
    }

    /// Whether it is meant to be drawn.
    pub fn is_visible(&self) -> bool {
        self.visible
    }

    /// What it is for.
    pub fn purpose(&self) -> Purpose {
        self.purpose
    }

    /// The index of the glTF node whose mesh it is.
    pub fn node(&self) -> Option<usize> {
        self.node
    }

    /// The base colour of its first glTF material that gives one, or the colour that a built-in
    /// level gives it, as linear RGBA.
    pub fn colour(&self) -> Option<[f32; 4]> {
        self.colour
    }

    /// If its glTF node has `EXT_mesh_gpu_instancing`, each copy's matrix within that node, column
    /// after column. The part's triangles already hold every copy.
    pub fn instances(&self) -> &[[f32; 16]] {
        &self.instances
    }

    pub(super) fn corners_of(&self, triangle: usize) -> [DVec3; 3] {
        self.triangles[triangle].map(|i| self.origin.offset(self.vertices[i as usize].into()))
    }

    pub(super) fn points(&self) -> impl Iterator<Item = DVec3> {
        self.vertices.iter().map(|&v| self.origin.offset(v.into()))
    }

    pub(super) fn has_body(&self) -> bool {
        self.solid || self.volume.is_some()
    }

    pub(crate) fn body(&self) -> Result<Body, freerun::Error> {
        let shape = match self.volume.and_then(|volume| volume.line) {
            Some(_) => Shape::path(self.vertices.clone())?,
            None => Shape::mesh(self.vertices.clone(), self.triangles.clone())?,
        };
        let body = Body::new(shape).at(self.origin).with_surface(self.surface);
        let body = self.volume.into_iter().fold(body, Body::into_volume);
        Ok(match self.motion.clone() {
            Some(motion) => body.with_motion(motion),
            None => body,
        })
    }
}
