//! Rapier's `KinematicCharacterController`, with autostep and ground snapping.

use freerun_files::walkers;
use rapier3d::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use rapier3d::prelude::*;

use super::{CAPSULE, Controller, TICK};

/// From the feet to the capsule's centre.
const MIDDLE: Vector = Vector::new(0.0, CAPSULE.height / 2.0, 0.0);

pub struct Rapier {
    world: PhysicsWorld,
    controller: KinematicCharacterController,
    feet: [Vector; walkers::COUNT],
}

impl Rapier {
    pub fn new(triangles: &[[[f32; 3]; 3]]) -> anyhow::Result<Self> {
        let vertices = triangles.as_flattened().iter().map(|&v| v.into()).collect();
        let indices = (0..triangles.len() as u32).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]);
        let flags =
            TriMeshFlags::MERGE_DUPLICATE_VERTICES | TriMeshFlags::DELETE_DEGENERATE_TRIANGLES;
        let level = ColliderBuilder::trimesh_with_flags(vertices, indices.collect(), flags)?;
        let mut world = PhysicsWorld::new();
        world.insert_collider(level, None);
        // The first step builds the tree that queries use.
        world.step();

        let step = CharacterLength::Absolute(CAPSULE.step_height);
        let controller = KinematicCharacterController {
            autostep: Some(CharacterAutostep {
                max_height: step,
                min_width: CharacterLength::Absolute(0.15),
                include_dynamic_bodies: false,
            }),
            snap_to_ground: Some(step),
            max_slope_climb_angle: CAPSULE.max_slope.to_radians(),
            min_slope_slide_angle: CAPSULE.max_slope.to_radians(),
            ..Default::default()
        };
        Ok(Self { world, controller, feet: Default::default() })
    }
}

impl Controller for Rapier {
    fn spawn(&mut self, walker: usize) {
        self.feet[walker] = Vector::ZERO;
    }

    fn advance(&mut self, walker: usize, velocity: Vector) -> (Vector, bool) {
        let moved = self.controller.move_shape(
            TICK,
            &self.world.query_pipeline(),
            &Capsule::new_y(MIDDLE.y - CAPSULE.radius, CAPSULE.radius),
            &Pose::from_translation(self.feet[walker] + MIDDLE),
            velocity * TICK,
            |_| {},
        );
        self.feet[walker] += moved.translation;
        (self.feet[walker], moved.grounded)
    }
}
