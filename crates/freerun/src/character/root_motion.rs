//! Playing a [`Clip`]: following its curves in place of the mode's own movement.
//!
//! To end at a target, the miss is shared out in proportion to the distance travelled, so the
//! parts in which the animation stands still do not slide.

use super::Character;
use crate::math::scalar::min;
use crate::{Clip, DVec3, Event, Game, Name, Quat, Reason, Response, Vec3};
use serde::{Deserialize, Serialize};

/// A clip that travels less than this, in metres, is warped evenly in time.
const STATIONARY: f32 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Playing {
    pub name: Name,
    ticks: u32,
    /// The body's yaw when it began.
    facing: f32,
    /// What must be added to the clip's travel to end at the target: right, up and forward.
    warp: Vec3,
    /// The length of the clip's own path.
    length: f32,
    /// Whether it decides the height too.
    airborne: bool,
}

impl<G: Game> Character<'_, G> {
    pub(super) fn start_clip(&mut self, name: Name, target: Option<DVec3>) {
        let Some(clip) = self.tuning().clips.get(&name) else { return };
        self.end_clip("replaced");
        let (ticks, facing) = (self.rules.ticks(clip.duration()), self.facing());
        let length = (0..ticks).map(|tick| self.clip_stretch(clip, tick).length()).sum();
        let travel = clip.offset(clip.duration()) - clip.offset(0.0);
        let mut warp = target.map_or(Vec3::ZERO, |target| {
            let wanted = self.state.position().to(target);
            Vec3::from(self.clip_axes(facing).map(|axis| wanted.dot(axis))) - travel
        });
        let airborne = clip.has_height() || warp.y.abs() > self.tuning().body.step_height;
        warp.y *= f32::from(airborne);
        let warp = warp.canonical();
        self.state.later.clip = Some(Playing { name, ticks: 0, facing, warp, length, airborne });
        self.raise(Event::started(name.as_str(), "clip"));
    }

    pub(super) fn end_clip(&mut self, reason: Reason) {
        if let Some(playing) = self.state.later.clip.take() {
            self.raise(Event::ended(playing.name.as_str(), reason));
        }
    }

    /// Moves through one tick of the clip. Returns whether one is playing.
    #[inline]
    pub(super) fn play_clip(&mut self) -> bool {
        let Some(playing) = self.state.later.clip else { return false };
        let Some(clip) = self.tuning().clips.get(&playing.name) else {
            self.end_clip("disabled");
            return false;
        };
        let (total, ticks) = (self.rules.ticks(clip.duration()), playing.ticks.saturating_add(1));
        let stretch = self.clip_stretch(clip, playing.ticks);
        let share = if playing.length > STATIONARY {
            stretch.length() / playing.length
        } else {
            1.0 / total as f32
        };
        let (local, [right, up, forward]) =
            (stretch + playing.warp * share, self.clip_axes(playing.facing));
        self.move_by_clip(right * local.x + up * local.y + forward * local.z, playing.airborne);

        let turn = Quat::from_axis_degrees(up, clip.turn(self.clip_time(clip, ticks)));
        self.lock_facing(turn * forward);
        self.state.later.clip = Some(Playing { ticks, ..playing });
        if ticks >= total {
            self.end_clip("finished");
        }
        true
    }

    fn move_by_clip(&mut self, displacement: Vec3, airborne: bool) {
        let (up, dt) = (self.up(), self.dt());
        if airborne {
            self.dictate(displacement / dt);
            self.set_velocity(displacement / dt);
            let rising = displacement.dot(up) > 0.0;
            self.travel(displacement, if rising { Response::Climbing } else { Response::Upright });
        } else if self.is_grounded() {
            self.dictate(self.level(displacement) / dt);
            self.stride(displacement);
        } else {
            let fall = self.plan_air();
            self.dictate(self.level(displacement) / dt + up * fall.velocity.dot(up));
            let displacement = self.level(displacement) + up * fall.displacement.dot(up);
            self.travel(displacement, Response::Upright);
        }
    }

    /// The time on the curves after some ticks. The clip is fitted to a whole number of them.
    fn clip_time(&self, clip: &Clip, ticks: u32) -> f32 {
        clip.duration() * min(ticks as f32 / self.rules.ticks(clip.duration()) as f32, 1.0)
    }

    /// The clip's own travel in the tick after `ticks`.
    fn clip_stretch(&self, clip: &Clip, ticks: u32) -> Vec3 {
        clip.offset(self.clip_time(clip, ticks.saturating_add(1)))
            - clip.offset(self.clip_time(clip, ticks))
    }

    /// Right, up and forward for a body with this yaw.
    fn clip_axes(&self, facing: f32) -> [Vec3; 3] {
        let (forward, up) = (self.state.heading(facing), self.up());
        [forward.cross(up), up, forward]
    }
}
