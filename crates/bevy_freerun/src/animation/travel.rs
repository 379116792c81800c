//! Finds how an animation moves the whole figure, so that this can be taken out.

use bevy::animation::{AnimationTargetId, animated_field};
use bevy::prelude::*;

/// A bone that gets farther than this from where it began, in metres, travels.
const LEAST_TRAVEL: f32 = 0.01;
/// The same for its turn about the figure's up, in radians.
const LEAST_TURN: f32 = 1f32.to_radians();
/// A bone that rests higher than this, in metres, is the hips and no root bone.
const ON_THE_FLOOR: f32 = 0.1;
/// How many moments of an animation are looked at for a root bone's travel.
const SAMPLES: u8 = 16;

/// A bone that may carry the whole figure: a root bone, or the hips.
///
/// It is chosen as `freerun_files::load_clip` chooses it. All that a root bone does is travel, but
/// the bob, sway and twist of hips belong to the pose.
#[derive(Clone, Copy)]
pub(super) struct Travel {
    pub bone: Entity,
    target: AnimationTargetId,
    /// The figure's up, and its metres in one unit, in the space of the bone's parent.
    up: Vec3,
    scale: f32,
    pub is_hips: bool,
}

impl Travel {
    /// `parent` is where the bone's parent rests within the figure.
    pub fn new(
        bone: Entity,
        target: AnimationTargetId,
        parent: Transform,
        rest: &Transform,
    ) -> Self {
        let is_hips = parent.transform_point(rest.translation).y.abs() > ON_THE_FLOOR;
        let (up, scale) = (parent.rotation.inverse() * Vec3::Y, parent.scale.abs().max_element());
        Self { bone, target, up, scale, is_hips }
    }

    pub fn is_in(&self, animation: &AnimationClip) -> bool {
        let first = if self.is_hips { SAMPLES } else { 1 };
        (first..=SAMPLES)
            .map(|sample| animation.duration() * f32::from(sample) / f32::from(SAMPLES))
            .any(|time| {
                self.shift(animation, time).length() * self.scale > LEAST_TRAVEL
                    || !self.is_hips
                        && self.turn(animation, time).angle_between(Quat::IDENTITY) > LEAST_TURN
            })
    }

    pub fn is_moved_by(&self, animation: &AnimationClip) -> bool {
        animation
            .sample_clamped(animated_field!(Transform::translation), self.target, 0.0)
            .is_some()
    }

    /// Takes a `share` of the motion up to `time` out of the bone's pose. The character follows all
    /// of a clip's, but only the mean of a gait's, whose sway must stay.
    pub fn undo(
        &self,
        animation: &AnimationClip,
        (time, is_clip): (f32, bool),
        share: f32,
        pose: &mut Transform,
    ) {
        let end = animation.duration();
        let shift = if is_clip {
            self.shift(animation, time)
        } else {
            self.shift(animation, end) * (time / end)
        };
        pose.translation -= shift * share;
        if is_clip && !self.is_hips {
            pose.rotation =
                Quat::IDENTITY.slerp(self.turn(animation, time), share).inverse() * pose.rotation;
        }
    }

    fn shift(&self, animation: &AnimationClip, time: f32) -> Vec3 {
        let at = |time| {
            let field = animated_field!(Transform::translation);
            animation.sample_clamped(field, self.target, time).unwrap_or_default()
        };
        let shift = at(time) - at(0.0);
        if self.is_hips { shift.reject_from_normalized(self.up) } else { shift }
    }

    /// The part of the bone's rotation so far that is about up.
    fn turn(&self, animation: &AnimationClip, time: f32) -> Quat {
        let at = |time| {
            let field = animated_field!(Transform::rotation);
            animation.sample_clamped(field, self.target, time).unwrap_or_default()
        };
        let whole = at(time) * at(0.0).inverse();
        let twist = whole.xyz().project_onto_normalized(self.up).extend(whole.w);
        twist.try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4)
    }
}
