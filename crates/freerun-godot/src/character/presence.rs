//! A character's place in Godot's own physics, so that areas, rays and rigid bodies notice it.

use freerun::{Capsule, Layers};
use godot::classes::PhysicsServer3D;
use godot::classes::physics_server_3d::{BodyMode, BodyState};
use godot::prelude::*;

/// Godot's solver would let the hitbox shove any weight that it touched. This keeps it just clear
/// of what the character leans on, which is then pushed with a limited force.
const CLEARANCE: f32 = 0.01;

/// A character that is in the tree.
pub struct Presence {
    pub node: Gd<Node3D>,
    pub world: InstanceId,
    pub body: Rid,
    shape: Rid,
    physics: Gd<PhysicsServer3D>,
    /// What the hitbox was last given: its radius and height, its layers and its transform.
    size: Option<[f32; 2]>,
    layers: Option<Layers>,
    transform: Option<Transform3D>,
}

impl Presence {
    pub fn new(node: Gd<Node3D>) -> Option<Self> {
        let (world, mut physics) = (node.get_world_3d()?, PhysicsServer3D::singleton());
        let (body, shape) = (physics.body_create(), physics.capsule_shape_create());
        physics.body_set_collision_mask(body, 0);
        physics.body_attach_object_instance_id(body, node.instance_id().to_i64() as u64);
        physics.body_set_space(body, world.get_space());
        let (size, layers, transform) = (None, None, None);
        Some(Self {
            node,
            world: world.instance_id(),
            body,
            shape,
            physics,
            size,
            layers,
            transform,
        })
    }

    pub fn place_hitbox(
        &mut self,
        feet: Transform3D,
        capsule: &Capsule,
        layers: Layers,
        jumped: bool,
    ) {
        let Self { physics, body, shape, .. } = self;
        let size = [capsule.radius - CLEARANCE, capsule.height - 2.0 * CLEARANCE];
        let before = self.size.replace(size);
        if before != Some(size) {
            let mut data = VarDictionary::new();
            data.set("radius", size[0]);
            data.set("height", size[1]);
            physics.shape_set_data(*shape, &data.to_variant());
            if before.is_none() {
                physics.body_add_shape(*body, *shape);
            }
            let centre = Transform3D::IDENTITY.translated(Vector3::UP * (capsule.height * 0.5));
            physics.body_set_shape_transform(*body, 0, centre);
        }
        if self.layers.replace(layers) != Some(layers) {
            physics.body_set_collision_layer(*body, layers.0);
        }
        let before = self.transform.replace(feet);
        if before == Some(feet) {
            return;
        }
        // A kinematic body would sweep to its new place, and fling whatever is there.
        let appears = jumped || before.is_none();
        if appears {
            physics.body_set_mode(*body, BodyMode::STATIC);
        }
        physics.body_set_state(*body, BodyState::TRANSFORM, &feet.to_variant());
        if appears {
            physics.body_set_mode(*body, BodyMode::KINEMATIC);
        }
    }
}

impl Drop for Presence {
    fn drop(&mut self) {
        self.physics.free_rid(self.body);
        self.physics.free_rid(self.shape);
    }
}
