//! Jolt's `CharacterVirtual`, through `jolt.cpp`.

use std::ffi::c_void;
use std::ptr::NonNull;

use anyhow::Context;
use rapier3d::math::Vector;

use super::{CAPSULE, Capsule, Controller, GRAVITY, TICK};

type World = NonNull<c_void>;

unsafe extern "C" {
    fn jolt_new(triangles: *const [[f32; 3]; 3], count: usize, capsule: Capsule) -> Option<World>;
    fn jolt_free(world: World);
    fn jolt_spawn(world: World, index: usize, feet: &[f32; 3]);
    fn jolt_move(
        world: World,
        index: usize,
        velocity: &[f32; 3],
        gravity: f32,
        seconds: f32,
        feet: &mut [f32; 3],
    ) -> bool;
}

pub struct Jolt {
    world: World,
    characters: usize,
}

impl Jolt {
    pub fn new(triangles: &[[[f32; 3]; 3]]) -> anyhow::Result<Self> {
        // SAFETY: the pointer and count are those of one slice, which is only read during the call.
        let world = unsafe { jolt_new(triangles.as_ptr(), triangles.len(), CAPSULE) };
        Ok(Self { world: world.context("Jolt refused the level")?, characters: 0 })
    }
}

impl Controller for Jolt {
    fn spawn(&mut self, walker: usize) {
        assert!(walker <= self.characters, "walkers are added in order");
        self.characters = self.characters.max(walker + 1);
        // SAFETY: the world lives until `drop`.
        unsafe { jolt_spawn(self.world, walker, &[0.0; 3]) }
    }

    fn advance(&mut self, walker: usize, velocity: Vector) -> (Vector, bool) {
        assert!(walker < self.characters);
        let (velocity, mut feet) = (velocity.to_array(), [0.0; 3]);
        // SAFETY: the world lives until `drop`, and has this character.
        let grounded =
            unsafe { jolt_move(self.world, walker, &velocity, GRAVITY, TICK, &mut feet) };
        (feet.into(), grounded)
    }
}

impl Drop for Jolt {
    fn drop(&mut self) {
        // SAFETY: the world came from `jolt_new`, and is not used again.
        unsafe { jolt_free(self.world) }
    }
}
