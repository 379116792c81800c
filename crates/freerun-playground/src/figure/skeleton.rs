//! The figure's joints, and where a stance puts them.

use bevy::prelude::*;

use super::stance::{Limb, SHIN, Stance, THIGH};

pub const UPPER_ARM: f32 = 0.29;
pub const FOREARM: f32 = 0.29;
/// The X of the left and of the right side.
pub const SIDES: [f32; 2] = [-1.0, 1.0];

/// A rigid piece of the figure. A number is the side: 0 for left and 1 for right.
#[derive(Component, Clone, Copy)]
pub enum Bone {
    Pelvis,
    Chest,
    Head,
    Wings,
    UpperArm(usize),
    Forearm(usize),
    Thigh(usize),
    Shin(usize),
    Foot(usize),
}

/// Every joint, relative to the feet.
#[derive(Default)]
pub struct Skeleton {
    pelvis: Transform,
    chest: Transform,
    head: Transform,
    wings: Transform,
    arms: [[Transform; 2]; 2],
    legs: [[Transform; 3]; 2],
}

/// What a stance cannot know.
pub struct Reach {
    /// The hook, relative to the feet, and how firmly the right arm points at it.
    pub hook: Vec3,
    pub aim: f32,
    /// How far the whole body lines up with the rope.
    pub hang: f32,
    /// How far the wings are open.
    pub wings: f32,
}

impl Skeleton {
    pub fn posed(stance: &Stance, reach: &Reach) -> Self {
        let to_hook = (reach.hook - stance.hips).normalize_or(Vec3::Y);
        let hang =
            Quat::IDENTITY.slerp(Quat::from_rotation_arc(Vec3::Y, to_hook), 0.8 * reach.hang);
        let pelvis = joint(stance.hips, hang * turn(stance.pelvis));
        let chest = pelvis * joint(Vec3::Y * 0.12, turn(stance.chest));
        let arm = |side: usize| {
            let limb = stance.arms[side];
            let mut upper =
                chest * joint(Vec3::new(0.235 * SIDES[side], 0.37, 0.0), swing(limb, side));
            let aim = reach.aim * side as f32;
            let pointing = Quat::from_rotation_arc(*upper.down(), to_hook) * upper.rotation;
            upper.rotation = upper.rotation.slerp(pointing, aim);
            [upper, upper * hinge(UPPER_ARM, limb.bend * (1.0 - aim))]
        };
        let leg = |side: usize| {
            let limb = stance.legs[side];
            let thigh = pelvis * joint(Vec3::X * 0.1 * SIDES[side], swing(limb, side));
            let shin = thigh * hinge(THIGH, -limb.bend);
            // The ankle keeps the sole level as far as it can.
            let level = limb.bend - limb.swing - stance.pelvis.x;
            let ankle = level.clamp(-35.0, 35.0).lerp(-60.0, reach.wings);
            [thigh, shin, shin * hinge(SHIN, ankle)]
        };
        Self {
            pelvis,
            chest,
            head: chest * joint(Vec3::Y * 0.47, turn(stance.head)),
            wings: pelvis
                .with_scale(Vec3::new(reach.wings, reach.wings.sqrt(), 1.0).max(Vec3::splat(0.01))),
            arms: [0, 1].map(arm),
            legs: [0, 1].map(leg),
        }
    }

    pub fn bone(&self, bone: Bone) -> Transform {
        match bone {
            Bone::Pelvis => self.pelvis,
            Bone::Chest => self.chest,
            Bone::Head => self.head,
            Bone::Wings => self.wings,
            Bone::UpperArm(side) => self.arms[side][0],
            Bone::Forearm(side) => self.arms[side][1],
            Bone::Thigh(side) => self.legs[side][0],
            Bone::Shin(side) => self.legs[side][1],
            Bone::Foot(side) => self.legs[side][2],
        }
    }
}

fn joint(offset: Vec3, rotation: Quat) -> Transform {
    Transform::from_translation(offset).with_rotation(rotation)
}

fn hinge(below: f32, degrees: f32) -> Transform {
    joint(Vec3::NEG_Y * below, Quat::from_rotation_x(degrees.to_radians()))
}

fn turn(degrees: Vec3) -> Quat {
    let radians = degrees.map(f32::to_radians);
    Quat::from_euler(EulerRot::ZXY, radians.z, radians.x, radians.y)
}

fn swing(limb: Limb, side: usize) -> Quat {
    Quat::from_rotation_x(limb.swing.to_radians())
        * Quat::from_rotation_z((limb.spread * SIDES[side]).to_radians())
}

#[cfg(test)]
mod tests {
    use freerun::PoseWeights;

    use super::super::stance::{ANKLE, Gait};
    use super::*;

    const EMPTY_HANDED: Reach = Reach { hook: Vec3::ZERO, aim: 0.0, hang: 0.0, wings: 0.0 };

    #[test]
    fn standing_and_crouching_feet_are_on_the_ground() {
        for crouch in [0.0, 1.0] {
            let mut weights = PoseWeights::default();
            weights.crouch = crouch;
            let skeleton =
                Skeleton::posed(&Stance::blended(&weights, &Gait::default()), &EMPTY_HANDED);
            let ankle = skeleton.bone(Bone::Foot(0)).translation.y;
            assert!((ankle - ANKLE).abs() < 0.02, "the ankle is at {ankle} with crouch {crouch}");
        }
    }

    #[test]
    fn the_right_arm_points_at_the_hook() {
        let reach = Reach { hook: Vec3::new(10.0, 20.0, -20.0), aim: 1.0, ..EMPTY_HANDED };
        let skeleton =
            Skeleton::posed(&Stance::blended(&PoseWeights::default(), &Gait::default()), &reach);
        let shoulder = skeleton.bone(Bone::UpperArm(1)).translation;
        assert!(
            (skeleton.bone(Bone::Forearm(1)) * (Vec3::NEG_Y * FOREARM) - shoulder)
                .angle_between(reach.hook - shoulder)
                < 0.03
        );
    }
}
