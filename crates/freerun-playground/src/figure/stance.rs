//! The figure's poses, and how the cues blend them.
//!
//! The figure faces -Z. Angles are degrees.

use std::f32::consts::{PI, TAU};

use bevy::prelude::*;
use freerun::PoseWeights;

pub const THIGH: f32 = 0.43;
pub const SHIN: f32 = 0.42;
pub const ANKLE: f32 = 0.08;

/// An arm or a leg: how far it swings forward, spreads outward, and bends at the elbow or knee.
#[derive(Clone, Copy, Debug)]
pub struct Limb {
    pub swing: f32,
    pub spread: f32,
    pub bend: f32,
}

pub const fn limb(swing: f32, spread: f32, bend: f32) -> Limb {
    Limb { swing, spread, bend }
}

/// One pose. A turn is backward, leftward about the spine, and leaning left. Left limbs come first.
#[derive(Clone, Copy, Debug)]
pub struct Stance {
    pub hips: Vec3,
    pub pelvis: Vec3,
    pub chest: Vec3,
    pub head: Vec3,
    pub arms: [Limb; 2],
    pub legs: [Limb; 2],
}

/// What the poses follow besides the cues' weights.
#[derive(Clone, Copy, Default)]
pub struct Gait {
    /// Radians through a pair of steps.
    pub phase: f32,
    /// Level speed over the ground.
    pub speed: f32,
    /// Upward speed.
    pub climb: f32,
    /// From 1 just after a hard landing, down to 0.
    pub squash: f32,
    pub seconds: f32,
    /// Metres travelled over whatever carries it, to its right and upward.
    pub travel: Vec2,
}

impl Gait {
    pub fn advance(&mut self, velocity: Vec3, dt: f32) {
        self.speed.smooth_nudge(&velocity.xz().length(), 14.0, dt);
        self.climb.smooth_nudge(&velocity.y, 14.0, dt);
        self.squash.smooth_nudge(&0.0, 7.0, dt);
        let stride = 1.1 + 0.36 * self.speed;
        self.phase = (self.phase + TAU * self.speed * dt / stride).rem_euclid(TAU);
        self.seconds += dt;
        self.travel += velocity.xy() * dt;
    }
}

impl Stance {
    pub fn blended(weights: &PoseWeights, gait: &Gait) -> Self {
        let layers = [
            (crouching(gait), weights.crouch.max(0.6 * gait.squash)),
            (airborne(gait), weights.airborne),
            (SLIDING, weights.slide),
            (on_wall(gait, 0), weights.wall_left),
            (on_wall(gait, 1), weights.wall_right),
            (swinging(gait), weights.swing),
            (flying(gait), spread(weights.fly)),
            (CLIMBING, weights.mantle),
            // A blink is over before a blend would be.
            (DASHING, (3.0 * weights.blink).min(1.0)),
        ];
        layers.iter().fold(running(gait), |stance, (layer, weight)| stance.toward(layer, *weight))
    }

    pub fn toward(&self, other: &Self, share: f32) -> Self {
        let limbs = |from: [Limb; 2], to: [Limb; 2]| {
            [0, 1].map(|side| Limb {
                swing: from[side].swing.lerp(to[side].swing, share),
                spread: from[side].spread.lerp(to[side].spread, share),
                bend: from[side].bend.lerp(to[side].bend, share),
            })
        };
        Self {
            hips: self.hips.lerp(other.hips, share),
            pelvis: self.pelvis.lerp(other.pelvis, share),
            chest: self.chest.lerp(other.chest, share),
            head: self.head.lerp(other.head, share),
            arms: limbs(self.arms, other.arms),
            legs: limbs(self.legs, other.legs),
        }
    }

    /// Sets the hips at the height that puts the lower foot on the ground.
    fn planted(mut self) -> Self {
        let [left, right] = self.legs.map(|leg| {
            let thigh = leg.swing + self.pelvis.x;
            THIGH * thigh.to_radians().cos() + SHIN * (thigh - leg.bend).to_radians().cos()
        });
        self.hips.y = ANKLE + left.max(right);
        self
    }
}

/// How far the wings are open. They catch the air early in the blend.
pub fn spread(fly: f32) -> f32 {
    1.0 - (1.0 - fly).powi(3)
}

/// The sine and cosine of each leg's place in the stride.
fn steps(gait: &Gait) -> [(f32, f32); 2] {
    [gait.phase, gait.phase + PI].map(f32::sin_cos)
}

fn running(gait: &Gait) -> Stance {
    let effort = (gait.speed / 9.0).min(1.15).sqrt();
    let breath = (gait.seconds * 2.0).sin();
    let twist = 12.0 * effort * gait.phase.sin();
    let leg = |(ahead, lifting): (f32, f32)| {
        let bend = 28.0 + 85.0 * (lifting - 0.35 * ahead).max(0.0);
        limb(3.0 + effort * (24.0 + 48.0 * ahead), 5.0 - 3.0 * effort, 6.0 + effort * bend)
    };
    let arm = |(ahead, _): (f32, f32)| {
        limb(-effort * (5.0 + 55.0 * ahead), 9.0 + breath, 14.0 + effort * (70.0 - 15.0 * ahead))
    };
    let mut stance = Stance {
        hips: Vec3::ZERO,
        pelvis: Vec3::new(-10.0 * effort, -0.5 * twist, 0.0),
        chest: Vec3::new(breath - 9.0 * effort, 1.5 * twist, 0.0),
        head: Vec3::new(14.0 * effort, -twist, 0.0),
        arms: steps(gait).map(arm),
        legs: steps(gait).map(leg),
    }
    .planted();
    // Both feet leave the ground at the top of a running stride.
    stance.hips.y += 0.16 * effort * gait.phase.sin().powi(2);
    stance
}

fn crouching(gait: &Gait) -> Stance {
    let effort = (gait.speed / 3.0).min(1.0);
    let leg = |(ahead, lifting): (f32, f32)| {
        limb(112.0 + 24.0 * effort * ahead, 12.0, 132.0 + 12.0 * effort * lifting)
    };
    Stance {
        hips: Vec3::new(0.0, 0.0, 0.16),
        pelvis: Vec3::new(-32.0, 0.0, 0.0),
        chest: Vec3::new(-26.0, 0.0, 0.0),
        head: Vec3::new(45.0, 0.0, 0.0),
        arms: steps(gait).map(|(ahead, _)| limb(35.0 - 22.0 * effort * ahead, 22.0, 75.0)),
        legs: steps(gait).map(leg),
    }
    .planted()
}

fn airborne(gait: &Gait) -> Stance {
    let rising = Stance {
        hips: Vec3::new(0.0, 0.93, 0.0),
        pelvis: Vec3::new(-8.0, 0.0, 0.0),
        chest: Vec3::new(-4.0, 12.0, 0.0),
        head: Vec3::new(10.0, -12.0, 0.0),
        arms: [limb(-50.0, 25.0, 45.0), limb(65.0, 18.0, 80.0)],
        legs: [limb(82.0, 5.0, 105.0), limb(-16.0, 4.0, 40.0)],
    };
    let flutter = 5.0 * (gait.seconds * 9.0).sin();
    let falling = Stance {
        chest: Vec3::new(-8.0, 0.0, 0.0),
        head: Vec3::new(-6.0, 0.0, 0.0),
        arms: [limb(5.0, 78.0 + flutter, 35.0), limb(15.0, 72.0 - flutter, 40.0)],
        legs: [limb(42.0 + flutter, 10.0, 48.0), limb(14.0 - flutter, 10.0, 62.0)],
        ..rising
    };
    rising.toward(&falling, ((2.0 - gait.climb) / 8.0).clamp(0.0, 1.0))
}

/// `wall` is 0 for a wall on the left, and 1 on the right.
fn on_wall(gait: &Gait, wall: usize) -> Stance {
    let toward_wall = [-1.0, 1.0][wall];
    let mut stance = running(gait);
    stance.hips += Vec3::new(-0.1 * toward_wall, -0.05, 0.0);
    stance.pelvis.z = 32.0 * toward_wall;
    stance.chest.z = -14.0 * toward_wall;
    stance.head.z = -12.0 * toward_wall;
    stance.arms[wall] = limb(-25.0, 62.0, 25.0);
    stance
}

fn swinging(gait: &Gait) -> Stance {
    // The legs trail on the way down and kick out on the way up.
    let kick = (gait.climb / 6.0).clamp(-1.0, 1.0);
    Stance {
        hips: Vec3::new(0.0, 0.9, 0.0),
        pelvis: Vec3::ZERO,
        chest: Vec3::new(4.0, 0.0, 8.0),
        head: Vec3::new(8.0, 0.0, 0.0),
        arms: [limb(-20.0, 55.0, 35.0), limb(170.0, 0.0, 0.0)],
        legs: [
            limb(32.0 + 38.0 * kick, 5.0, 55.0 - 30.0 * kick),
            limb(10.0 + 38.0 * kick, 5.0, 50.0 - 15.0 * kick),
        ],
    }
}

fn flying(gait: &Gait) -> Stance {
    let buffet = (gait.seconds * 13.0).sin();
    Stance {
        hips: Vec3::new(0.0, 0.9, 0.1),
        pelvis: Vec3::new(-68.0, buffet, 0.0),
        chest: Vec3::ZERO,
        head: Vec3::new(48.0, 0.0, 0.0),
        arms: [limb(0.0, 82.0, 0.0); 2],
        legs: [limb(0.0, 17.0, 4.0 + buffet), limb(0.0, 17.0, 4.0 - buffet)],
    }
}

const SLIDING: Stance = Stance {
    hips: Vec3::new(0.0, 0.2, 0.0),
    pelvis: Vec3::new(56.0, 0.0, 0.0),
    chest: Vec3::new(-20.0, 14.0, 0.0),
    head: Vec3::new(-30.0, -14.0, 0.0),
    arms: [limb(-62.0, 38.0, 15.0), limb(35.0, 50.0, 45.0)],
    legs: [limb(62.0, 14.0, 88.0), limb(28.0, 4.0, 4.0)],
};

const CLIMBING: Stance = Stance {
    hips: Vec3::new(0.0, 0.8, 0.1),
    pelvis: Vec3::new(-18.0, 0.0, 0.0),
    chest: Vec3::new(-24.0, 0.0, 0.0),
    head: Vec3::new(32.0, 0.0, 0.0),
    arms: [limb(85.0, 18.0, 30.0); 2],
    legs: [limb(115.0, 14.0, 125.0), limb(20.0, 5.0, 35.0)],
};

const DASHING: Stance = Stance {
    hips: Vec3::new(0.0, 0.85, 0.0),
    pelvis: Vec3::new(-38.0, 0.0, 0.0),
    chest: Vec3::new(-12.0, 0.0, 0.0),
    head: Vec3::new(40.0, 0.0, 0.0),
    arms: [limb(-45.0, 20.0, 8.0); 2],
    legs: [limb(90.0, 3.0, 110.0), limb(-12.0, 3.0, 18.0)],
};
