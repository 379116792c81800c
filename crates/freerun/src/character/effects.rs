//! Applying effects, and keeping the ones that last.

use super::Character;
use crate::limits::{MAX_ACCELERATION, MAX_TIMED_EFFECTS};
use crate::{DVec3, Effect, Event, Game, Name, Quat, Response, Vec3};
use serde::{Deserialize, Serialize};

/// An impulse out of the ground that is slower than this does not lift the character off.
const LIFT_OFF_SPEED: f32 = 0.1;

/// The effects that are still at work on a character.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Influences {
    /// Ticks to go, as are all the counts here.
    pub frozen: u32,
    stagger: u32,
    timed: Vec<Timed>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Timed {
    name: Name,
    ticks: u32,
    kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Force(Vec3),
    Speed(f32),
    Added(Vec3),
    Overriding(Vec3),
}

impl<G: Game> Character<'_, G> {
    /// Applies an effect now. Raised from within a move, it is predicted like the rest of the step.
    pub fn apply(&mut self, effect: Effect) {
        if effect.validate().is_err() {
            return self.raise(Event::refused("effect", "invalid"));
        }
        if let Some((name, reason)) = self.all_rules.unknown_in(&effect) {
            return self.raise(Event::Refused { name, reason: reason.into() });
        }
        match effect {
            Effect::Impulse { velocity, stagger } => {
                self.state.influences.stagger =
                    self.state.influences.stagger.max(self.rules.ticks(stagger));
                self.push(velocity);
            }
            Effect::SetVelocity { velocity } => {
                self.dictate(velocity - self.state.carried_velocity())
            }
            Effect::Force { name, acceleration, duration } => {
                self.keep(name, duration, Kind::Force(acceleration.canonical()))
            }
            Effect::Speed { name, factor, duration } => {
                self.keep(name, duration, Kind::Speed(factor + 0.0))
            }
            Effect::RootMotion { name, velocity, duration, overriding } => {
                let kind = if overriding { Kind::Overriding } else { Kind::Added };
                self.keep(name, duration, kind(velocity.canonical()));
            }
            Effect::Cancel { name } => {
                self.state.influences.timed.retain(|timed| timed.name != name);
                if self.state.later.clip.is_some_and(|playing| playing.name == name) {
                    self.end_clip("cancelled");
                }
            }
            Effect::Teleport { position, facing } => self.teleport(position, facing),
            Effect::Freeze { duration } => {
                self.state.influences.frozen = self.rules.ticks(duration)
            }
            Effect::Gravity { gravity } => self.set_own_gravity(gravity),
            Effect::Profile { name } => self.change_profile(name),
            Effect::Withhold { name, withheld } => self.withhold(name, withheld),
            Effect::Clip { name, target } => self.start_clip(name, target),
            Effect::Loadout { loadout } => self.state.loadout = loadout,
            Effect::Layers { member_of, collides_with } => {
                (self.state.member_of, self.state.collides_with) = (member_of, collides_with);
                self.space.layers = collides_with;
                self.space.centre_on(self.state.position());
            }
        }
    }

    /// Applies one of a step's own effects, which finds the moving bodies where the last tick left them.
    pub(crate) fn apply_before_the_world_moves(&mut self, effect: Effect) {
        self.space.see_movers_at(0.0);
        self.apply(effect);
        self.space.see_movers_at(1.0);
    }

    /// Whether a knockback has taken away the grip of its feet.
    pub fn is_staggered(&self) -> bool {
        self.state.influences.stagger > 0
    }

    /// In [`Move::pushed`](crate::Move::pushed): whether the impulse is from setting the velocity outright.
    pub fn is_velocity_dictated(&self) -> bool {
        self.tick.dictated
    }

    pub(super) fn dictate(&mut self, velocity: Vec3) {
        self.tick.dictated = true;
        self.push(velocity - self.state.velocity);
        self.tick.dictated = false;
    }

    fn push(&mut self, impulse: Vec3) {
        let velocity = self.state.velocity + impulse;
        let (up, ground) = (self.up(), self.state.ground().map(|ground| ground.normal));
        // A level shove on a slope follows the ground, as walking does.
        let lifts = |normal: Vec3| {
            velocity.dot(normal) > LIFT_OFF_SPEED && impulse.dot(up) > LIFT_OFF_SPEED
        };
        match ground {
            Some(normal) if lifts(normal) => self.launch(velocity),
            Some(_) => self.set_velocity(self.pushed_along_ground(velocity)),
            None => self.set_velocity(velocity),
        }
        if let Some(reason) = self.current_mode().and_then(|mode| mode.entry.pushed(self, impulse))
        {
            self.interrupt(reason);
        }
    }

    /// On very steep ground a push is turned along it, and is not stretched to keep its horizontal part.
    fn pushed_along_ground(&self, velocity: Vec3) -> Vec3 {
        let along = self.along_ground(velocity);
        if self.is_on_steep_ground() { along.clamp_length(velocity.length()) } else { along }
    }

    fn keep(&mut self, name: Name, duration: f32, kind: Kind) {
        let (ticks, timed) = (self.rules.ticks(duration), &mut self.state.influences.timed);
        timed.retain(|timed| timed.name != name);
        if timed.len() >= MAX_TIMED_EFFECTS {
            timed.remove(0);
        }
        timed.extend((ticks > 0).then_some(Timed { name, ticks, kind }));
    }

    fn teleport(&mut self, position: DVec3, facing: Option<Vec3>) {
        if let Some(mode) = self.current_mode() {
            self.end_mode(mode, "teleported");
        }
        self.end_clip("teleported");
        self.buffers.forget();
        self.launch(Vec3::ZERO);
        self.end_drift();
        self.state.later.crush = None;
        (self.tick.placed, self.state.later.eye_lag) = (true, [0.0; 2]);
        (self.state.velocity, self.tick.head_start, self.tick.interruption) =
            (Vec3::ZERO, Vec3::ZERO, None);
        self.state.placement.position = position.canonical();
        self.state.teleports = self.state.teleports.wrapping_add(1);
        if let Some(facing) = facing {
            self.state.face(facing, self.input.yaw());
            self.state.later.facing = None;
            self.aim();
        }
        self.raise(Event::Teleported);
        self.space.centre_on(position);
        self.solver().look_around();
        self.settle();
        self.restart_mode("teleported");
    }

    pub(super) fn set_gravity(&mut self, gravity: Vec3) {
        self.state.gravity = gravity.canonical();
        let Some(up) =
            (-gravity).try_normalize().map(Vec3::canonical).filter(|&up| up != self.up())
        else {
            return;
        };
        self.solver().reorient(up);
        self.state.turn_frame(Quat::IDENTITY);
        self.aim();
        if self.state.ground().is_some_and(|ground| !self.is_walkable(ground.normal)) {
            self.launch(self.state.velocity);
        }
    }

    #[inline]
    pub(super) fn sum_effects(&mut self) {
        for at in 0..self.state.influences.timed.len() {
            match self.state.influences.timed[at].kind {
                Kind::Force(force) => {
                    self.tick.force = (self.tick.force + force).clamp_length(MAX_ACCELERATION)
                }
                Kind::Speed(factor) => self.scale_speed(factor),
                Kind::Added(_) | Kind::Overriding(_) => {}
            }
        }
    }

    /// Moves by any root motion. Returns whether that takes the place of the mode's own movement.
    #[inline]
    pub(super) fn apply_root_motion(&mut self) -> bool {
        let (mut added, mut overriding) = (Vec3::ZERO, None);
        for timed in &self.state.influences.timed {
            match timed.kind {
                Kind::Added(velocity) => added += velocity,
                Kind::Overriding(velocity) => overriding = Some(velocity),
                Kind::Force(_) | Kind::Speed(_) => {}
            }
        }
        if added != Vec3::ZERO {
            self.nudge(added * self.dt());
        }
        let Some(velocity) = overriding else { return self.play_clip() };
        self.dictate(velocity);
        if self.is_grounded() {
            self.stride(velocity * self.dt());
        } else {
            self.travel(velocity * self.dt(), Response::Upright);
        }
        true
    }

    #[inline]
    pub(super) fn count_down_effects(&mut self) {
        let influences = &mut self.state.influences;
        if influences.frozen > 0 {
            influences.frozen -= 1;
            return;
        }
        influences.stagger = influences.stagger.saturating_sub(1);
        influences.timed.retain_mut(|timed| {
            timed.ticks = timed.ticks.saturating_sub(1);
            timed.ticks > 0
        });
    }
}
