//! What every manoeuvre does once it is off the ground: steer for the target, and make the best of
//! any wall, ledge, ladder or line that it meets.

use freerun::{Button, DVec3, Game, Input, Ray, Tuning, Vec3};

use super::Attempt;
use crate::steering::{across, running_speed};

/// Steering plans to arrive in this share of the time that is left, since a curve is not a parabola.
const HASTE: f32 = 0.9;
/// The seconds over which steering means to correct the velocity.
const RESPONSE: f32 = 0.1;
/// A wall is left when the target, or the wall's end, is this many seconds away.
const TARGET_LEAD: f32 = 0.6;
const WALL_END_LEAD: f32 = 0.08;
/// A glide looks this many degrees above its target.
const GLIDE_LEAD: f32 = 15.0;
/// The lowest pitch of a glide, in degrees.
const STEEPEST_GLIDE: f32 = -45.0;
/// These three keep a tuning with no air control or no gravity from dividing by zero.
const LEAST_ACCELERATION: f32 = 0.01;
const LEAST_GRAVITY: f32 = 0.1;
const LEAST_PUSH: f32 = 0.1;
/// Steering may ask for this many full pushes above its speed, so that a far target gets the whole
/// stick.
const SPEED_HEADROOM: f32 = 1.5;
/// An air jump for distance waits until the fall has this share of a jump's take-off speed.
const LATE_AIR_JUMP: f32 = 0.8;
/// On a ledge, a character that rises or sinks faster than this, in m/s, is not hanging still.
const HANGING_SPEED: f32 = 0.01;
/// A wall is left at this many times its `min_speed`, before the run ends by itself.
const WALL_SPEED_MARGIN: f32 = 1.2;

/// How high a jump goes, and how long it takes to get there.
pub(crate) fn jump_peak<G: Game>(tuning: &Tuning<G>) -> (f32, f32) {
    const SAMPLES: u8 = 16;
    let curve = &tuning.jump.curve;
    let times = (1..=SAMPLES).map(|sample| curve.end() * f32::from(sample) / f32::from(SAMPLES));
    times
        .map(|time| (curve.value(time), time))
        .fold((0.0, curve.end()), |best, one| if one.0 > best.0 { one } else { best })
}

impl<G: Game> Attempt<'_, G> {
    /// Steers through the air to land on the target. It mantles, uses air jumps, and climbs, runs
    /// along or rides whatever the character takes hold of.
    pub fn fly(&mut self) -> Input<G> {
        if self.state.mode() != "ledge" {
            (self.memory.has_tried_climb, self.memory.is_climbing) = (false, false);
        }
        match self.state.mode().as_str() {
            "ladder" => self.climb_ladder(),
            "ledge" => self.climb_ledge(),
            "wall_run" => self.run_wall(),
            "zipline" | "rail" => self.ride_line(),
            "wingsuit" => self.glide(),
            _ => self.steer_in_air(),
        }
    }

    /// Whether the character would come down before its target, with nothing more than steering.
    pub(super) fn falls_short(&self) -> bool {
        let Some(target) = self.aim.target else { return true };
        let Some(time) = self.seconds_until_level_with(target) else { return true };
        let (way, rate) =
            (across(self.state, target), self.tuning().air.acceleration.max(LEAST_ACCELERATION));
        let speed = self.level_velocity().dot(way.normalize_or_zero());
        let speeding_up = ((running_speed(self.tuning()) - speed) / rate).clamp(0.0, time);
        speed * time + rate * speeding_up * (time - 0.5 * speeding_up) < way.length()
    }

    /// When the feet come down to the height of a point, if they get that high.
    pub(super) fn seconds_until_level_with(&self, point: DVec3) -> Option<f32> {
        let gravity = match self.state.curve_position("jump.curve", self.rules) {
            Some(_) => self.tuning().jump.take_off_speed() / (0.5 * self.tuning().jump.curve.end()),
            None => self.state.gravity().length(),
        };
        let (rising, gravity) = (self.rising_speed(), gravity.max(LEAST_GRAVITY));
        let square = rising * rising - 2.0 * gravity * self.rise_to(point);
        Some((rising + square.sqrt()) / gravity).filter(|&time| time > 0.0)
    }

    /// The way to the target, or the heading.
    pub(super) fn onward(&self) -> Vec3 {
        self.aim
            .target
            .map_or(self.aim.heading, |target| across(self.state, target).normalize_or_zero())
    }

    /// The stick that brings the character down on a point.
    pub(super) fn stick_to_land_on(&self, point: DVec3) -> Vec3 {
        let (way, velocity) = (across(self.state, point), self.level_velocity());
        let full_push = (self.tuning().air.acceleration * RESPONSE).max(LEAST_PUSH);
        let fastest =
            velocity.length().max(running_speed(self.tuning())) + SPEED_HEADROOM * full_push;
        let time = self.seconds_until_level_with(point).map_or(0.0, |time| HASTE * time);
        let wanted = (way / time.max(RESPONSE)).clamp_length(fastest);
        ((wanted - velocity) / full_push).clamp_length(1.0)
    }

    fn steer_in_air(&mut self) -> Input<G> {
        let (jump, rising) = (&self.tuning().jump, self.rising_speed());
        let stick =
            self.aim.target.map_or(self.aim.heading, |target| self.stick_to_land_on(target));
        let input = self.push(self.onward(), stick);
        let held = self.state.last_input().held(Button::Jump);
        // An air jump gains most height at the top of a jump, and most distance near its end.
        let for_height = self.aim.target.is_some_and(|target| self.rise_to(target) > 0.0);
        let is_due = rising < if for_height { 0.0 } else { -LATE_AIR_JUMP * jump.take_off_speed() };
        if self.memory.air_jumps < jump.air_jumps
            && is_due
            && self.state.mode() == "air"
            && self.falls_short()
        {
            self.memory.air_jumps += u32::from(!held);
            return self.press(input, Button::Jump);
        }
        // Jump stays held, so that the jump is not cut short and a wall climb can start.
        input.with_button(Button::Jump, held && !(jump.repeat_while_held && rising < 0.0))
    }

    /// Keeps pushing the stick the way that took hold of the ladder. That climbs it, or goes down
    /// if it was entered from the top.
    fn climb_ladder(&self) -> Input<G> {
        let last = self.state.last_input();
        let [right, forward] = last.movement();
        let stick = Vec3::new(right, forward, 0.0).normalize_or_zero();
        last.neutral().with_move(stick.x, stick.y)
    }

    /// Tries to climb up, and shimmies toward the target for as long as there is no room.
    fn climb_ledge(&mut self) -> Input<G> {
        let still = self.state.last_input().neutral();
        // A press during the climb would be buffered, and make the character jump at the top.
        self.memory.is_climbing |=
            self.rising_speed() > HANGING_SPEED && self.memory.has_tried_climb;
        if self.memory.is_climbing || self.rising_speed().abs() > HANGING_SPEED {
            return still;
        }
        self.memory.has_tried_climb = true;
        let right =
            (self.state.frame() * Vec3::from_yaw(self.state.facing())).cross(self.state.up());
        let [sideways, _] = self.state.last_input().movement();
        let side = if sideways.abs() == 1.0 { sideways } else { self.onward().dot(right).signum() };
        self.press(still.with_look(self.state.facing(), 0.0).with_move(side, 0.0), Button::Jump)
    }

    fn run_wall(&mut self) -> Input<G> {
        self.memory.air_jumps = 0;
        let (velocity, body) = (self.level_velocity(), &self.tuning().body);
        let (along, speed) = (velocity.normalize_or_zero(), velocity.length());
        let input = self.push(along, along);
        let out = self.state.appearance(self.rules).wall_normal.unwrap_or_default();
        let lead = speed * WALL_END_LEAD.max(2.0 * self.rules.dt());
        let ahead =
            self.state.position().offset(self.state.up() * (0.5 * body.height) + along * lead);
        let reach = body.radius + 2.0 * self.tuning().wall_run.reach + 0.5 * lead;
        let ray = Ray::new(ahead, -out, reach, self.rules.moment(self.state.tick()));
        let is_near = |target| across(self.state, target).dot(along) < speed * TARGET_LEAD;
        if self.aim.target.is_some_and(is_near)
            || speed < WALL_SPEED_MARGIN * self.tuning().wall_run.min_speed
            || ray.cast(self.geometry).is_none()
        {
            return self.press(input, Button::Jump);
        }
        input.with_button(Button::Jump, self.state.last_input().held(Button::Jump))
    }

    fn ride_line(&self) -> Input<G> {
        let input = self.push(self.level_velocity(), self.level_velocity().normalize_or_zero());
        if self.falls_short() { input } else { self.press(input, Button::Jump) }
    }

    fn glide(&self) -> Input<G> {
        let down_to = |target| self.state.angles_toward(self.state.position().to(target)).1;
        let pitch = self
            .aim
            .target
            .map_or(0.0, |target| (down_to(target) + GLIDE_LEAD).clamp(STEEPEST_GLIDE, 0.0));
        let input = self.push(self.onward(), self.onward());
        input.with_look(input.yaw(), pitch)
    }
}
