//! Camera and animation cues, so that every engine gets the same feel. Nothing here feeds back.

mod appearance;
mod bends;
mod cues;
pub mod packing;
mod status;
mod weights;

pub use appearance::{Appearance, Hook};
pub use bends::Bends;
pub use cues::{Cues, PoseWeights, RopeCue, Side};
pub use status::Status;

use crate::character::MAX_STEP_LAG;
use crate::math::scalar::{clamp, decay, lerp, min, move_toward, sin_cos, wrap_degrees};
use crate::moves::{blink, grapple, mantle, slide, wall_run, wingsuit};
use crate::tuning::table;
use crate::{DVec3, Game, Pose, Quat, Tuning, Vec3};

table! {
    /// The `view` table: smoothing for cameras and figures.
    ViewTuning in "view" {
        /// How fast the eyes catch up after a step. Lower is softer.
        step_rate: f32 = 12.0, "1/s", 1.0..=1000.0;
        /// How fast the eyes follow a crouch.
        crouch_rate: f32 = 14.0, "1/s", 1.0..=1000.0;
        /// How fast the camera follows a sudden change of gravity.
        upright_rate: f32 = 10.0, "1/s", 1.0..=1000.0;
        /// How far behind the character a third-person camera is, outside flight.
        boom: f32 = 4.0, "m", 0.0..=100.0;
        /// How long a figure takes to change pose, outside flight.
        pose_time: f32 = 0.15, "s", 0.0..=10.0;
    }
}

/// The memory that smoothing needs, for one character. Update it once a frame.
#[derive(Clone, Debug, Default)]
pub struct View {
    cues: Cues,
    last: Option<Seen>,
    /// How far below the feet the smoothed feet are.
    step_lag: f32,
    eye_height: f32,
    up: Vec3,
    roll: Ramp,
    /// Where the lagging camera is, while it differs from the eyes.
    trailing: Pose,
}

/// What is kept of the previous appearance.
#[derive(Clone, Copy, Debug)]
struct Seen {
    position: DVec3,
    base_velocity: Vec3,
    velocity: Vec3,
    grounded: bool,
    teleports: u8,
}

/// A value that goes in a straight line to each new target, from wherever it is.
#[derive(Clone, Copy, Debug, Default)]
struct Ramp {
    from: f32,
    to: f32,
    share: f32,
}

impl Ramp {
    fn advance(&mut self, target: f32, share: f32) -> f32 {
        if target != self.to {
            *self = Self { from: lerp(self.from, self.to, self.share), to: target, share: 0.0 };
        }
        self.share = min(self.share + share, 1.0);
        lerp(self.from, self.to, self.share) + 0.0
    }
}

/// The share of a blend lasting `duration` that passes in `dt`.
fn progress(dt: f32, duration: f32) -> f32 {
    if dt >= duration { 1.0 } else { dt / duration }
}

impl View {
    /// The cues of the latest update.
    pub fn cues(&self) -> &Cues {
        &self.cues
    }

    /// Advances by `dt` seconds to a new appearance.
    ///
    /// For a character with a profile, give the tuning of [`Rules::for_profile`](crate::Rules::for_profile).
    /// For a look that answers at the frame rate, put the latest yaw and pitch in the appearance.
    pub fn update<G: Game>(&mut self, seen: &Appearance<G>, tuning: &Tuning<G>, dt: f32) -> &Cues {
        let dt = if dt > 0.0 { dt } else { 0.0 };
        let last = self.last.filter(|last| last.teleports == seen.teleports);
        if last.is_none() {
            let eye_height = tuning.body.eye_height(seen.height);
            *self = Self { eye_height, up: seen.up(), ..Self::default() };
        }
        self.cues.wall_side = seen.wall_normal.map(|normal| {
            side_of(normal, (seen.velocity - seen.base_velocity).cross(seen.up()))
                .unwrap_or(Side::Right)
        });
        self.blend_poses(seen, tuning, dt);
        self.follow_names(
            seen,
            if last.is_some() { progress(dt, tuning.view.pose_time) } else { 1.0 },
            dt,
        );
        self.smooth_steps(last, seen, tuning, dt);
        self.place_eye_and_body(seen, tuning, dt);
        self.place_pivot(seen, tuning, if last.is_some() { dt } else { f32::INFINITY });
        let centre = seen.position.offset(seen.up() * (seen.height * 0.5));
        self.cues.rope = seen.hook.map(|hook| RopeCue::new(centre, &hook));
        let Appearance { position, velocity, base_velocity, grounded, teleports, .. } = *seen;
        self.last = Some(Seen { position, velocity, base_velocity, grounded, teleports });
        &self.cues
    }

    fn blend_poses<G: Game>(&mut self, seen: &Appearance<G>, tuning: &Tuning<G>, dt: f32) {
        let blend = |weight: &mut f32, on: bool, duration: f32| {
            *weight = move_toward(*weight, f32::from(on), progress(dt, duration));
        };
        let (weights, side) = (&mut self.cues.weights, self.cues.wall_side);
        for (weight, on) in [
            (&mut weights.airborne, !seen.grounded && seen.mode != wall_run::NAME),
            (
                &mut weights.crouch,
                seen.height < (tuning.body.height + tuning.body.crouched()) * 0.5 - 1e-3,
            ),
            (&mut weights.slide, seen.mode == slide::NAME),
            (&mut weights.wall_left, side == Some(Side::Left)),
            (&mut weights.wall_right, side == Some(Side::Right)),
            (&mut weights.swing, seen.mode == grapple::NAME && !seen.grounded),
            (&mut weights.mantle, seen.mode == mantle::NAME),
            (&mut weights.blink, seen.mode == blink::NAME),
        ] {
            blend(weight, on, tuning.view.pose_time);
        }
        let (suit, flying) = (&tuning.wingsuit, seen.mode == wingsuit::NAME);
        blend(
            &mut weights.fly,
            flying,
            if flying { suit.pose_in_time } else { suit.pose_out_time },
        );
        self.cues.invert_pitch = flying && suit.invert_pitch;
    }

    /// The cues for an animation graph. Each weight may change by `fade`.
    fn follow_names<G: Game>(&mut self, seen: &Appearance<G>, fade: f32, dt: f32) {
        let cues = &mut self.cues;
        cues.mode_time = if seen.mode == cues.mode { cues.mode_time + dt } else { 0.0 };
        cues.clip_time = if seen.clip == cues.clip { cues.clip_time + dt } else { 0.0 };
        (cues.mode, cues.clip, cues.ground_normal) = (seen.mode, seen.clip, seen.ground_normal);
        cues.named.blend([seen.mode, seen.clip], fade);
        let ([right, forward], (sin, cos)) = (seen.stick, sin_cos(seen.yaw - seen.body_yaw()));
        cues.stick = [right * cos - forward * sin, right * sin + forward * cos];
    }

    /// A step is a change of height on the ground that the velocity does not explain.
    fn smooth_steps<G: Game>(
        &mut self,
        last: Option<Seen>,
        seen: &Appearance<G>,
        tuning: &Tuning<G>,
        dt: f32,
    ) {
        if let Some(last) = last.filter(|last| last.grounded && seen.grounded) {
            // A platform's velocity is its mean over the tick, so the later one explains the rise.
            let own =
                (last.velocity - last.base_velocity + seen.velocity - seen.base_velocity) * 0.5;
            self.step_lag +=
                (last.position.to(seen.position) - (own + seen.base_velocity) * dt).dot(seen.up());
        }
        let limit = tuning.body.step_height * MAX_STEP_LAG;
        self.step_lag = clamp(self.step_lag * decay(tuning.view.step_rate, dt), -limit, limit);
        let wanted = tuning.body.eye_height(seen.height);
        // Lifting the feet leaves the head where it is, so there is nothing to smooth.
        let tucks = tuning.air.crouch_lifts_feet && seen.mode == "air";
        let behind = if tucks { 0.0 } else { decay(tuning.view.crouch_rate, dt) };
        self.eye_height = lerp(wanted, self.eye_height, behind);
        self.cues.eye_height = seen.eye_height.unwrap_or(self.eye_height - self.step_lag);
    }

    fn place_eye_and_body<G: Game>(&mut self, seen: &Appearance<G>, tuning: &Tuning<G>, dt: f32) {
        let up = seen.up();
        let catch_up = Quat::IDENTITY
            .lerp(Quat::from_arc(self.up, up), 1.0 - decay(tuning.view.upright_rate, dt));
        self.up = (catch_up * self.up).try_normalize().unwrap_or(up);
        let frame = Quat::from_arc(up, self.up) * seen.frame;

        let right = seen.frame * Vec3::from_yaw(seen.yaw - 90.0);
        let lean = match seen
            .wall_normal
            .and_then(|normal| side_of(normal, right).or(self.cues.wall_side))
        {
            Some(Side::Right) => tuning.wall_run.tilt,
            Some(Side::Left) => -tuning.wall_run.tilt,
            None => 0.0,
        };
        self.cues.roll = self.roll.advance(lean, progress(dt, tuning.wall_run.tilt_time));

        let rolled = |yaw: f32, pitch: f32, roll: f32| {
            frame * Quat::from_look(yaw, pitch) * Quat::from_axis_degrees(Vec3::Z, roll)
        };
        let fly = self.cues.weights.fly;
        // A flyer is steered by the look, wherever its stick points.
        let body_yaw = seen.body_yaw() + wrap_degrees(seen.yaw - seen.body_yaw()) * fly;
        self.cues.eye = Pose::new(
            seen.position.offset(up * self.cues.eye_height),
            rolled(seen.yaw, seen.pitch, self.cues.roll),
        );
        self.cues.body = Pose::new(
            seen.position.offset(up * -self.step_lag),
            rolled(body_yaw, seen.pitch * fly, seen.bank * fly),
        );
    }

    fn place_pivot<G: Game>(&mut self, seen: &Appearance<G>, tuning: &Tuning<G>, dt: f32) {
        let (eye, suit) = (self.cues.eye, &tuning.wingsuit);
        let fly = self.cues.weights.fly;
        self.trailing = self
            .trailing
            .lerp(&eye, if fly > 0.0 { 1.0 - decay(suit.camera_lag_rate, dt) } else { 1.0 });
        // After flight, what is left of the lag goes with the pose.
        let lagging = if seen.mode == wingsuit::NAME { 1.0 } else { fly };
        self.cues.pivot = eye.lerp(&self.trailing, lagging);
        self.cues.boom = lerp(tuning.view.boom, suit.boom, fly);
    }
}

/// Which side a wall is on, unless it is nearly ahead or behind.
fn side_of(wall_normal: Vec3, right: Vec3) -> Option<Side> {
    let facing_right = wall_normal.dot(right.normalize_or_zero());
    (facing_right.abs() > 0.2).then_some(if facing_right < 0.0 { Side::Right } else { Side::Left })
}
