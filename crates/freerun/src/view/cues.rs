//! What a camera, a figure and a rope should do on one frame.

use super::weights::NamedWeights;
use crate::math::scalar::max;
use crate::{Bends, DVec3, Geometry, Hook, Layers, Moment, Name, Pose, Ray, Vec3};

/// One frame's cues for a camera and a figure. Rotations take -Z to forward and Y to up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Cues {
    /// The first-person camera: the eyes, smoothed over steps and crouching, and the look with its roll.
    pub eye: Pose,
    /// The smoothed height of the eyes above the feet.
    pub eye_height: f32,
    /// Degrees of camera roll, positive when the head leans left.
    pub roll: f32,
    /// What a third-person camera orbits, and how it is turned. Both lag while flying.
    pub pivot: Pose,
    /// How far behind the pivot a third-person camera wants to be.
    pub boom: f32,
    /// Whether the player's up and down should be swapped now, before they become input.
    pub invert_pitch: bool,
    /// The figure: its feet, smoothed over steps, and its turn, with pitch and bank in flight.
    pub body: Pose,
    /// How much of each pose to show.
    pub weights: PoseWeights,
    /// Which side of the direction of travel the wall is on, while running on one.
    pub wall_side: Option<Side>,
    /// The rope, while the hook is out.
    pub rope: Option<RopeCue>,
    /// The stick, as right and forward of the body, for blending steps sideways and backward.
    pub stick: [f32; 2],
    /// The direction out of the ground, for planting feet.
    pub ground_normal: Option<Vec3>,
    /// The mode's name.
    pub mode: Name,
    /// Seconds since the view saw that mode begin.
    pub mode_time: f32,
    /// The name of the root-motion clip that is playing, which is empty if none is.
    pub clip: Name,
    /// Seconds since the view saw that clip begin.
    pub clip_time: f32,
    pub(super) named: NamedWeights,
}

/// Left or right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// On the left.
    Left,
    /// On the right.
    Right,
}

/// How much of each pose to show, each from 0 to 1. With all at 0, the figure stands or runs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PoseWeights {
    /// Off the ground.
    pub airborne: f32,
    /// Low, whether crouching or sliding.
    pub crouch: f32,
    /// Sliding.
    pub slide: f32,
    /// Running on a wall to the left.
    pub wall_left: f32,
    /// Running on a wall to the right.
    pub wall_right: f32,
    /// Hanging from the rope.
    pub swing: f32,
    /// Flying with wings spread.
    pub fly: f32,
    /// Climbing onto a ledge.
    pub mantle: f32,
    /// Blinking.
    pub blink: f32,
}

/// A rope to draw.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RopeCue {
    /// The character's end: the centre of the capsule.
    pub start: DVec3,
    /// The hook's end.
    pub hook: DVec3,
    /// Whether the hook has stuck, which makes it the anchor.
    pub attached: bool,
    /// How much longer the rope is than the straight way along its points.
    pub slack: f32,
    bends: Bends,
}

impl RopeCue {
    pub(super) fn new(start: DVec3, hook: &Hook) -> Self {
        let Hook { position, rope_length, bends } = *hook;
        let cue =
            Self { start, hook: position, attached: rope_length.is_some(), slack: 0.0, bends };
        let pieces = cue.points().zip(cue.points().skip(1));
        let taut: f32 = pieces.map(|(from, to)| from.to(to).length()).sum();
        Self { slack: max(rope_length.unwrap_or(0.0) - taut, 0.0), ..cue }
    }

    /// The points to draw it through: `start`, any bends round things, and `hook`.
    pub fn points(&self) -> impl Iterator<Item = DVec3> + use<> {
        let hook = self.hook;
        let bends = self.bends.iter().rev().map(move |offset| hook.offset(offset));
        std::iter::once(self.start).chain(bends).chain([hook])
    }
}

impl Cues {
    /// How much of any mode or clip to show, from 0 to 1, a game's own included.
    ///
    /// Modes fade into each other over `view.pose_time`. A clip fades in on top of them.
    pub fn weight(&self, name: &str) -> f32 {
        self.named.get(name)
    }

    /// How much of the boom fits before a camera of this `radius` would meet a wall.
    pub fn clear_boom(
        &self,
        geometry: &dyn Geometry,
        moment: Moment,
        layers: Layers,
        radius: f32,
    ) -> f32 {
        let Pose { position, rotation } = self.pivot;
        // The centre and the corners of the near plane, each from the pivot, which is in the open.
        let corners = [[0.0, 0.0], [1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]];
        corners.into_iter().fold(self.boom, |boom, [x, y]| {
            let reach = rotation * Vec3::new(x * radius, y * radius, boom + radius);
            let hit = Ray::new(position, reach, reach.length(), moment)
                .with_layers(layers)
                .cast(geometry);
            hit.map_or(boom, |hit| {
                max(hit.distance / reach.length() * (boom + radius) - radius, 0.0)
            })
        })
    }

    /// The third-person camera at the end of a boom of this length.
    pub fn chase_camera(&self, boom: f32) -> Pose {
        let Pose { position, rotation } = self.pivot;
        Pose::new(position.offset(rotation * Vec3::Z * boom), rotation)
    }
}
