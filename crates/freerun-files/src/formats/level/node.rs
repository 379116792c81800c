//! A named place in a file's hierarchy, with what it inherits.

use super::affine::Affine;
use super::labels::{Labels, SpawnHint};
use super::scene::Edition;

/// The bytes of a name, and of a path, that are kept.
const NAME_BYTES: usize = 512;

#[derive(Clone)]
pub(super) struct Node {
    pub path: String,
    /// The path of the object that its mesh is a piece of. For most nodes that is their own.
    pub object: String,
    pub labels: Labels,
    pub spawn: SpawnHint,
    /// From the node's coordinates to the level's.
    pub transform: Affine,
    pub edition: Edition,
}

impl Node {
    pub fn root(transform: Affine, edition: Edition) -> Self {
        Self {
            path: String::new(),
            object: String::new(),
            labels: Labels::default(),
            spawn: SpawnHint::None,
            transform,
            edition,
        }
    }

    /// An object below this one, with what it inherits and what its name says.
    pub fn child(&self, name: &str) -> Self {
        self.below(name, self.labels.handed_down(), "")
    }

    /// A piece of this very object: an OBJ group, or a glTF node with no name of its own, such as
    /// gltfpack moves each mesh to.
    pub fn member(&self, name: &str) -> Self {
        self.below(name, self.labels, &self.object)
    }

    fn below(&self, name: &str, mut labels: Labels, object: &str) -> Self {
        let name = Self::clip(name);
        let path = match (self.path.as_str(), name) {
            (only, "") | ("", only) => Self::clip(only).to_owned(),
            (above, name) => Self::clip(&format!("{above}/{name}")).to_owned(),
        };
        let object = if object.is_empty() { path.clone() } else { object.to_owned() };
        labels.read_name(name, self.edition);
        Self { path, object, labels, spawn: SpawnHint::None, ..*self }
    }

    /// The end of an overlong name, which is the part that tells it from its neighbours.
    pub fn clip(name: &str) -> &str {
        &name[name.ceil_char_boundary(name.len().saturating_sub(NAME_BYTES))..]
    }

    pub fn describe(&self) -> String {
        describe(&self.path)
    }
}

/// How messages refer to the node at a path.
pub(super) fn describe(path: &str) -> String {
    match path {
        "" => "an unnamed node".into(),
        path => format!("node `{path}`"),
    }
}
