//! A pose for each mode that has no weight of its own among the cues. A new move adds one here.
//!
//! The figure faces -Z. Angles are degrees.

use std::f32::consts::TAU;

use bevy::prelude::*;
use freerun::Cues;

use super::stance::{Gait, Stance, limb};

type Pose = fn(&Gait) -> Stance;

const POSES: &[(&str, Pose)] = &[
    ("swim", swimming),
    ("ladder", on_ladder),
    ("ledge", hanging),
    ("vault", vaulting),
    ("wall_climb", running_up),
    ("zipline", on_zipline),
    ("rail", on_rail),
];

impl Stance {
    /// This stance, with each of those poses blended in by the weight of its mode.
    pub fn in_modes(self, cues: &Cues, gait: &Gait) -> Self {
        POSES
            .iter()
            .fold(self, |stance, (mode, pose)| stance.toward(&pose(gait), cues.weight(mode)))
    }
}

const UPRIGHT: Stance = Stance {
    hips: Vec3::new(0.0, 0.93, 0.0),
    pelvis: Vec3::ZERO,
    chest: Vec3::ZERO,
    head: Vec3::ZERO,
    arms: [limb(0.0, 9.0, 14.0); 2],
    legs: [limb(3.0, 5.0, 6.0); 2],
};

/// A sine for the left side and its opposite for the right, after this many cycles.
fn in_turn(cycles: f32) -> [f32; 2] {
    let wave = (TAU * cycles).sin();
    [wave, -wave]
}

/// Treading water at rest, and a breaststroke at speed.
fn swimming(gait: &Gait) -> Stance {
    let (pull, reach) = (TAU * 0.8 * gait.seconds).sin_cos();
    let treading = Stance {
        pelvis: Vec3::new(-10.0, 0.0, 0.0),
        arms: [limb(35.0, 55.0 + 15.0 * pull, 40.0); 2],
        legs: in_turn(0.8 * gait.seconds)
            .map(|kick| limb(40.0 + 20.0 * kick, 14.0, 60.0 + 15.0 * kick)),
        ..UPRIGHT
    };
    let stroking = Stance {
        hips: Vec3::new(0.0, 1.25, 0.35),
        pelvis: Vec3::new(-72.0 + 14.0 * gait.climb.clamp(-3.0, 3.0), 0.0, 0.0),
        head: Vec3::new(50.0, 0.0, 0.0),
        arms: [limb(135.0 + 40.0 * reach, 30.0 + 28.0 * pull, 40.0 - 35.0 * reach); 2],
        legs: in_turn(1.6 * gait.seconds)
            .map(|kick| limb(6.0 + 16.0 * kick, 6.0, 22.0 + 12.0 * kick)),
        ..UPRIGHT
    };
    treading.toward(&stroking, (gait.speed / 2.5).min(1.0))
}

/// Each hand goes up with the opposite foot.
fn on_ladder(gait: &Gait) -> Stance {
    const METRES_A_CYCLE: f32 = 1.5;
    let rising = in_turn(gait.travel.y / METRES_A_CYCLE);
    Stance {
        head: Vec3::new(15.0, 0.0, 0.0),
        arms: rising.map(|up| limb(105.0 + 38.0 * up, 8.0, 55.0 - 30.0 * up)),
        legs: rising.map(|up| limb(52.0 - 30.0 * up, 8.0, 72.0 - 36.0 * up)),
        ..UPRIGHT
    }
}

/// The hands and feet part and close as it shimmies.
fn hanging(gait: &Gait) -> Stance {
    const METRES_A_CYCLE: f32 = 0.8;
    let parting = (TAU * gait.travel.x / METRES_A_CYCLE).sin();
    Stance {
        hips: Vec3::new(0.0, 0.93, -0.05),
        head: Vec3::new(22.0, 0.0, 0.0),
        arms: [limb(148.0, 14.0 + 10.0 * parting, 12.0); 2],
        legs: [limb(48.0, 10.0 - 5.0 * parting, 78.0), limb(24.0, 10.0 - 5.0 * parting, 50.0)],
        ..UPRIGHT
    }
}

/// On the left hand, with the legs swung out to the right.
fn vaulting(_: &Gait) -> Stance {
    Stance {
        hips: Vec3::new(0.05, 0.42, 0.0),
        pelvis: Vec3::new(8.0, 0.0, 48.0),
        chest: Vec3::new(-22.0, 0.0, -14.0),
        head: Vec3::new(10.0, 0.0, -24.0),
        arms: [limb(18.0, 40.0, 4.0), limb(25.0, 70.0, 35.0)],
        legs: [limb(78.0, -14.0, 45.0), limb(62.0, 24.0, 82.0)],
    }
}

fn running_up(gait: &Gait) -> Stance {
    const METRES_A_CYCLE: f32 = 1.8;
    let rising = in_turn(gait.travel.y / METRES_A_CYCLE);
    Stance {
        hips: Vec3::new(0.0, 0.9, 0.14),
        pelvis: Vec3::new(8.0, 0.0, 0.0),
        chest: Vec3::new(-16.0, 0.0, 0.0),
        head: Vec3::new(35.0, 0.0, 0.0),
        arms: rising.map(|up| limb(105.0 + 55.0 * up, 14.0, 45.0 - 25.0 * up)),
        legs: rising.map(|up| limb(62.0 - 42.0 * up, 6.0, 72.0 - 38.0 * up)),
    }
}

/// The hands are at the top of the capsule, where the line is.
fn on_zipline(gait: &Gait) -> Stance {
    let sway = 4.0 * (3.0 * gait.seconds).sin();
    Stance {
        hips: Vec3::new(0.0, 0.76, -0.08),
        pelvis: Vec3::new(10.0, 0.0, sway),
        arms: [limb(168.0, -17.0, 8.0); 2],
        legs: [limb(62.0, 3.0, 58.0), limb(48.0, 3.0, 62.0)],
        ..UPRIGHT
    }
}

/// Side on, with the knees bent and the arms out for balance.
fn on_rail(gait: &Gait) -> Stance {
    let wobble = 7.0 * (4.0 * gait.seconds).sin();
    Stance {
        hips: Vec3::new(0.0, 0.76, 0.0),
        pelvis: Vec3::new(-12.0, -65.0, 0.0),
        chest: Vec3::new(-12.0, 22.0, 0.0),
        head: Vec3::new(12.0, 40.0, 0.0),
        arms: [limb(12.0, 72.0 + wobble, 18.0), limb(-8.0, 66.0 - wobble, 26.0)],
        legs: [limb(45.0, 18.0, 64.0); 2],
    }
}
