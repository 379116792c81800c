//! Freerun as an addon for Godot 4. Its users write GDScript, and read `docs/godot.md`.
//!
//! The nodes only hold what scripts ask for. One hidden node, the driver, steps every character
//! after the game's own `_physics_process`, and then emits their signals while nothing is borrowed.
//! So a script may do anything in a signal, even free the node that sent it.

mod camera;
mod character;
mod convert;
mod driver;
mod errors;
mod files;
mod level;
mod moves;
mod offline;
mod online;
mod routes;
mod scene;
mod step;
mod tuning;

#[allow(
    unsafe_code,
    reason = "Godot loads a library through an entry point that is unsafe by nature"
)]
mod entry {
    use godot::prelude::*;

    struct Freerun;

    // SAFETY: this library has no other unsafe code, and touches nodes only on the main thread.
    #[gdextension]
    unsafe impl ExtensionLibrary for Freerun {
        fn on_stage_deinit(stage: InitStage) {
            if stage == InitStage::Scene {
                crate::driver::shut_down();
            }
        }
    }
}
