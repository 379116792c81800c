//! The core, through its public API. Expected values come from physics, arithmetic or parry3d.

#![allow(
    clippy::disallowed_methods,
    reason = "expected values may use the standard library's maths"
)]

#[allow(dead_code)]
#[path = "../../examples/golden.rs"]
mod golden;

#[allow(dead_code)]
#[path = "../../examples/jetpack.rs"]
mod jetpack;
#[allow(dead_code)]
#[path = "../../examples/ladder.rs"]
mod ladder;
#[allow(dead_code)]
#[path = "../../examples/voxels.rs"]
mod voxels;

mod oracle;
mod rig;

mod abilities;
mod allocation;
mod crowds;
mod decks;
mod determinism;
mod doors;
mod effects;
mod extending;
mod facing;
mod feel;
mod flying;
mod gravity;
mod ground;
mod jumping;
mod mantling;
mod platforms;
mod presses;
mod profiles;
mod queries;
mod refusals;
mod released;
mod root_motion;
mod shots;
mod sliding;
mod stairs;
mod steadiness;
mod steep_ground;
mod strafing;
mod swinging;
mod tight_places;
mod traversal;
mod volumes;
mod wall_running;
