//! What can be seen of a character: the part of its state that other players are sent.

use crate::math::scalar::{lerp, wrap_degrees};
use crate::{Bends, BodyKey, Capsule, DVec3, Game, Name, Quat, Rules, State, Vec3};
use serde::{Deserialize, Serialize};

/// A character from outside. A [`View`](crate::View) turns a stream of these into cues.
///
/// Unlike a [`State`], it can be interpolated and quantised.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(bound = "", default)]
#[non_exhaustive]
pub struct Appearance<G: Game = ()> {
    /// Where the feet are.
    pub position: DVec3,
    /// The velocity in the world.
    pub velocity: Vec3,
    /// The rotation that `yaw` and `pitch` are relative to. It takes Y to up.
    pub frame: Quat,
    /// Degrees to the left.
    pub yaw: f32,
    /// Degrees upward.
    pub pitch: f32,
    /// The mode's name.
    pub mode: Name,
    /// Whether it stands on anything.
    pub grounded: bool,
    /// The capsule's height.
    pub height: f32,
    /// The moving body or conveyor that carries it.
    pub base: Option<BodyKey>,
    /// The part of the velocity that comes from the base.
    pub base_velocity: Vec3,
    /// The direction out of the wall that it runs on.
    pub wall_normal: Option<Vec3>,
    /// Degrees of bank in flight, positive to the left.
    pub bank: f32,
    /// The hook, while it is out.
    pub hook: Option<Hook>,
    /// Whether a stim is working.
    pub boosted: bool,
    /// Changes on every teleport, so that nothing is interpolated across one.
    pub teleports: u8,
    /// What the game shows of its own state.
    pub game: G::Visible,
    /// The name of its profile, which is empty if it has none.
    pub profile: Name,
    /// The capsule's radius, while there is no room yet for its profile's.
    pub radius: Option<f32>,
    /// The body's yaw, unless it follows the look. See [`Appearance::body_yaw`].
    pub facing: Option<f32>,
    /// The stick, as right and forward.
    pub stick: [f32; 2],
    /// The direction out of the ground that it stands on.
    pub ground_normal: Option<Vec3>,
    /// The name of the root-motion clip that is playing, which is empty if none is.
    pub clip: Name,
    /// The height of the eyes above the feet, if the simulation smooths it.
    pub eye_height: Option<f32>,
}

/// A grappling hook that is out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Hook {
    /// Where it is.
    pub position: DVec3,
    /// The length of the rope, once the hook has stuck.
    pub rope_length: Option<f32>,
    /// Where the rope bends round things.
    #[serde(default)]
    pub bends: Bends,
}

impl Hook {
    /// A hook at a position: in flight, or stuck with this much rope.
    pub const fn new(position: DVec3, rope_length: Option<f32>) -> Self {
        Self { position, rope_length, bends: Bends::NONE }
    }
}

impl<G: Game> State<G> {
    /// What can be seen of this character.
    pub fn appearance(&self, rules: &Rules<G>) -> Appearance<G> {
        let mut appearance = Appearance {
            position: self.position(),
            velocity: self.velocity(),
            frame: self.frame,
            yaw: self.input.yaw(),
            pitch: self.input.pitch(),
            mode: self.mode,
            grounded: self.is_grounded(),
            height: self.height(),
            base: self.base(),
            base_velocity: self.base_velocity(),
            teleports: self.teleports,
            game: G::visible(&self.game),
            profile: self.profile(),
            radius: self.later.radius,
            facing: self.later.facing,
            stick: self.input.movement(),
            ground_normal: self.ground().map(|ground| ground.normal),
            clip: self.later.clip.map(|playing| playing.name).unwrap_or_default(),
            eye_height: self.rules(rules).tuning().body.smooth_eyes.then(|| self.eye_height(rules)),
            ..Appearance::default()
        };
        for enabled in self.rules(rules).enabled.iter() {
            enabled.named.entry.show(self, &mut appearance);
        }
        appearance
    }
}

impl<G: Game> Appearance<G> {
    /// The unit vector from the feet to the head.
    pub fn up(&self) -> Vec3 {
        self.frame * Vec3::Y
    }

    /// The rotation of the look. It takes -Z to the direction looked along.
    pub fn look(&self) -> Quat {
        self.frame * Quat::from_look(self.yaw, self.pitch)
    }

    /// Degrees to the left that the body is turned, within the frame.
    pub fn body_yaw(&self) -> f32 {
        self.facing.unwrap_or(self.yaw)
    }

    /// The capsule as it appears, with key 0 on the default layer.
    pub fn capsule(&self, rules: &Rules<G>) -> Capsule {
        let radius = self.radius.unwrap_or(rules.for_profile(self.profile).tuning().body.radius);
        Capsule {
            velocity: self.velocity,
            carried: self.base_velocity,
            ..Capsule::new(self.position, self.up(), self.height, radius)
        }
    }

    /// The appearance `share` of the way to a later one. What cannot be blended is the later one's.
    #[must_use]
    pub fn lerp(&self, later: &Self, share: f32) -> Self {
        if self.teleports != later.teleports {
            return later.clone();
        }
        let turned = |from: f32, to: f32| wrap_degrees(from + wrap_degrees(to - from) * share);
        Self {
            position: self.position.lerp(later.position, share.into()),
            // A base's velocity is its mean over the tick, which is the slope of the blended position.
            velocity: (self.velocity - self.base_velocity)
                .lerp(later.velocity - later.base_velocity, share)
                + later.base_velocity,
            frame: self.frame.lerp(later.frame, share),
            yaw: turned(self.yaw, later.yaw),
            pitch: lerp(self.pitch, later.pitch, share),
            facing: later.facing.map(|facing| turned(self.body_yaw(), facing)),
            stick: [0, 1].map(|axis| lerp(self.stick[axis], later.stick[axis], share)),
            eye_height: later
                .eye_height
                .map(|eyes| lerp(self.eye_height.unwrap_or(eyes), eyes, share)),
            game: G::blend(&self.game, &later.game, share),
            bank: lerp(self.bank, later.bank, share),
            hook: later.hook.map(|hook| Hook {
                position: self.hook.unwrap_or(hook).position.lerp(hook.position, share.into()),
                ..hook
            }),
            ..later.clone()
        }
    }
}
