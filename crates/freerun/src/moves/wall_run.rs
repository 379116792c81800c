//! Wall running.
//!
//! The run follows the *face* of the nearest wall, not the point of contact, so that it goes round
//! a curve made of flat pieces but straight off the end of a box.

use super::{count_down, substeps};
use crate::math::scalar::{self, max, min};
use crate::tuning::{choice, table};
use crate::{
    Anchor, Appearance, Button, Character, Contact, Error, Event, Game, Move, Reason, Response,
    State, Tuning, Vec3,
};
use serde::{Deserialize, Serialize};

pub(crate) const NAME: &str = "wall_run";

/// How fast the character closes the gap to the wall.
const HUG_SPEED: f32 = 3.0;
/// The modes through which `max_climb` goes on counting. Any other holds on to something.
const UNSUPPORTED_MODES: [&str; 5] = [NAME, "air", "blink", "wingsuit", "wall_climb"];

choice! {
    /// What starts and ends a wall run.
    WallRunTrigger {
        /// Steering or moving into the wall starts it, and a press of jump leaves.
        Auto = "auto",
        /// Holding sprint and jump starts it, and letting go of jump leaves.
        HoldJump = "hold_jump",
    }
}

table! {
    /// The `wall_run` table.
    WallRunTuning in "wall_run" {
        /// Whether walls can be run on.
        enabled: bool = true;
        /// Whether it starts by itself, or needs sprint and jump held.
        trigger: WallRunTrigger = WallRunTrigger::Auto;
        /// How near the capsule a wall must be.
        reach: f32 = 0.35, "m", 0.0..=10.0;
        /// The least up component of a wall's normal. Negative ones overhang.
        min_normal_up: f32 = -0.28, "", -1.0..=1.0;
        /// The greatest up component of a wall's normal.
        max_normal_up: f32 = 0.71, "", -1.0..=1.0;
        /// How far above the ground it must be to start.
        min_height: f32 = 0.6, "m", 0.0..=50.0;
        /// How far into the wall the stick or the velocity must point, for the automatic trigger.
        min_approach: f32 = 10.0, "°", 0.0..=90.0;
        /// The least speed along the wall, to start and to go on.
        min_speed: f32 = 3.0, "m/s", 0.0..=1000.0;
        /// What the speed is divided by in each sixtieth of a second.
        friction: f32 = 1.008, "", 0.9..=10.0;
        /// How long vertical speed takes to fade out.
        level_time: f32 = 0.2, "s", 0.0..=10.0;
        /// The sharpest corner that it follows.
        max_turn: f32 = 46.0, "°", 1.0..=89.0;
        /// How long after one run no other starts.
        repeat_delay: f32 = 0.5, "s", 0.0..=3600.0;
        /// How long into the run gravity returns.
        gravity_after: Option<f32> = None, "s", 0.0..=3600.0;
        /// The speed away from the wall that a jump adds.
        jump_out: f32 = 5.0, "m/s", 0.0..=300.0;
        /// The upward speed of a jump.
        jump_up: f32 = 6.0, "m/s", 0.0..=300.0;
        /// How fast the view eases round a wall that curves. At 0 it stays where the player left it.
        view_rate: f32 = 0.0, "1/s", 0.0..=1000.0;
        /// How far the camera rolls away from the wall.
        tilt: f32 = 15.0, "°", -90.0..=90.0;
        /// How long that roll takes, each way.
        tilt_time: f32 = 0.15, "s", 0.0..=10.0;
        /// The horizontal speed past which a jump only turns the velocity. Without it, jumps along one wall gain without limit.
        max_jump_speed: Option<f32> = None, "m/s", 0.0..=1000.0;
        /// How far above the lowest run since the last landing another may start. Without it, walls can be climbed for ever.
        max_climb: Option<f32> = None, "m", 0.0..=1000.0;
        /// The hardest that it slows a fall. Without it, any fall is stopped within `level_time`.
        max_braking: Option<f32> = None, "m/s²", 0.0..=100_000.0;
        /// How far out from the wall the stick must point to leave it.
        release_angle: Option<f32> = None, "°", 0.0..=90.0;
        /// Whether crouching leaves the wall.
        crouch_releases: bool = false;
    }
}

impl WallRunTuning {
    /// The shares of the capsule's height at which a wall is looked for: the knee, and near the waist.
    fn footholds(&self) -> [f32; 2] {
        [0.2, if self.trigger == WallRunTrigger::HoldJump { 0.45 } else { 0.6 }]
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        let cause =
            format_args!("must not exceed wall_run.max_normal_up, which is {}", self.max_normal_up);
        Error::unless(self.min_normal_up <= self.max_normal_up, "wall_run.min_normal_up", cause)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Memory {
    /// Ticks until another run may start.
    delay: u32,
    /// Ticks of this run so far.
    ticks: u32,
    /// The level direction out of the wall.
    out: Vec3,
}

/// Where the lowest run since the last landing began.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct LowestRun {
    feet: Anchor,
    /// A teleport since then makes it void.
    teleports: u8,
}

pub(super) struct WallRun;

impl<G: Game> Move<G> for WallRun {
    fn name(&self) -> &'static str {
        NAME
    }

    fn enabled(&self, tuning: &Tuning<G>) -> bool {
        tuning.wall_run.enabled
    }

    #[inline]
    fn prepare(&self, character: &mut Character<'_, G>) {
        count_down(&mut character.moves().wall_run.delay);
        if let Some(lowest) = character.later().lowest_run {
            let state = character.state();
            let is_held_up = !UNSUPPORTED_MODES.iter().any(|mode| state.mode() == *mode);
            if state.is_grounded() || is_held_up || state.teleports != lowest.teleports {
                character.later().lowest_run = None;
            }
        }
        ease_view(character);
    }

    fn prepare_withheld(&self, character: &mut Character<'_, G>) {
        self.prepare(character);
    }

    #[inline]
    fn should_start(&self, character: &mut Character<'_, G>) -> Option<Reason> {
        let run = &character.tuning().wall_run;
        let holding = character.held(Button::Sprint) && character.held(Button::Jump);
        let on_hold = run.trigger == WallRunTrigger::HoldJump;
        if character.is_grounded() || character.moves().wall_run.delay > 0 || on_hold && !holding {
            return None;
        }
        let wall = find_wall(character, None)?;
        let out = character.level(wall.face_normal).try_normalize()?;
        let velocity = character.level(character.velocity() - character.velocity_of(wall.id.body));
        let approaches = |direction: Vec3| {
            direction.try_normalize().is_some_and(|direction| {
                -direction.dot(out) >= scalar::sin(run.min_approach) - 1e-3
            })
        };
        let starts = velocity.dot(out) <= 2e-3 * velocity.length()
            && velocity.reject(out).length() >= max(run.min_speed, 1e-3)
            && (on_hold || approaches(velocity) || approaches(character.wish()))
            && character
                .floor_at(Vec3::ZERO, -run.min_height, character.tuning().body.radius)
                .is_none()
            && release(character, out).is_none()
            && run.footholds().into_iter().all(|share| has_foothold(character, &wall, share))
            && is_low_enough(character, &wall);
        if starts {
            character.moves().wall_run.out = out.canonical();
        }
        starts.then_some(if on_hold { "held" } else { "approach" })
    }

    fn start(&self, character: &mut Character<'_, G>) {
        character.restore_air_jumps();
        character.crouch(false);
    }

    fn should_end(&self, character: &mut Character<'_, G>) -> Option<Reason> {
        let run = &character.tuning().wall_run;
        let jumps = character.take_jump() && run.trigger == WallRunTrigger::Auto
            || run.trigger == WallRunTrigger::HoldJump && !character.held(Button::Jump);
        if !jumps {
            let out = character.moves().wall_run.out;
            return character.is_grounded().then_some("landed").or_else(|| release(character, out));
        }
        let out = character.moves().wall_run.out;
        let along = character.level(character.velocity()).reject(out);
        let fastest = max(run.max_jump_speed.unwrap_or(f32::INFINITY), along.length());
        let away = (along + out * run.jump_out).clamp_length(fastest);
        character.launch(away + character.up() * run.jump_up);
        character.raise(Event::take_off("wall_jump"));
        Some("jump")
    }

    fn advance(&self, character: &mut Character<'_, G>) -> Option<Reason> {
        let (count, dt) = substeps(character, 60.0);
        let elapsed = character.rules().seconds(character.moves().wall_run.ticks);
        let mut ending = None;
        for done in 0..count {
            ending = ending.or_else(|| run_along(character, elapsed + done as f32 * dt, dt).err());
            // Whatever ended the run, the rest of the tick still passes.
            if ending.is_some_and(|reason| reason != "landed") {
                character.travel(character.velocity() * dt, Response::Upright);
            }
        }
        character.moves().wall_run.ticks = character.moves().wall_run.ticks.saturating_add(1);
        ending
    }

    fn end(&self, character: &mut Character<'_, G>, _reason: Reason) {
        let delay = character.rules().ticks(character.tuning().wall_run.repeat_delay).max(1);
        character.moves().wall_run = Memory { delay, ..Memory::default() };
    }

    fn keeps_drift(&self) -> bool {
        true
    }

    fn pushed(&self, character: &mut Character<'_, G>, impulse: Vec3) -> Option<Reason> {
        let out = character.moves().wall_run.out;
        let along = character.up().cross(out);
        // Only a push along the wall, or into it, leaves the character on it.
        ((impulse.reject(along) - out * min(impulse.dot(out), 0.0)).length() > 1.0)
            .then_some("pushed")
    }

    fn show(&self, state: &State<G>, appearance: &mut Appearance<G>) {
        appearance.wall_normal = (state.mode() == NAME).then_some(state.moves.wall_run.out);
    }
}

/// Why the player wants to be off a wall that faces `out`, if so.
fn release<G: Game>(character: &Character<'_, G>, out: Vec3) -> Option<Reason> {
    let (run, wish) = (&character.tuning().wall_run, character.wish());
    let steers_away =
        |angle: f32| wish.dot(out) > max(scalar::sin(angle) - 1e-3, 1e-3) * wish.length();
    let crouches = run.crouch_releases && character.held(Button::Crouch);
    crouches
        .then_some("crouched")
        .or(run.release_angle.is_some_and(steers_away).then_some("steered_away"))
}

/// Whether `max_climb` lets a run start here. If this one is the lowest so far, it is noted.
fn is_low_enough<G: Game>(character: &mut Character<'_, G>, wall: &Contact) -> bool {
    let Some(limit) = character.tuning().wall_run.max_climb else { return true };
    let (feet, teleports) = (character.state().position(), character.state().teleports);
    let lowest =
        character.later().lowest_run.and_then(|lowest| character.anchor_point(&lowest.feet));
    let climbed = lowest.map_or(0.0, |lowest| lowest.to(feet).dot(character.up()));
    if climbed <= 0.0 {
        character.later().lowest_run =
            Some(LowestRun { feet: character.anchor(wall.id, feet), teleports });
    }
    climbed <= limit
}

/// Turns the view through some of the bends that the run has taken, so that a wall of flat pieces feels round.
#[inline]
fn ease_view<G: Game>(character: &mut Character<'_, G>) {
    /// Less than this, in degrees, is turned at once.
    const LAST_OF_IT: f32 = 0.01;
    let owed = character.later().view_turn;
    if owed != 0.0 {
        let kept = scalar::decay(character.tuning().wall_run.view_rate, character.dt());
        let left = if owed.abs() < LAST_OF_IT { 0.0 } else { owed * kept };
        character.turn_view(owed - left);
        character.later().view_turn = left + 0.0;
    }
}

/// One substep, `elapsed` seconds into the run.
fn run_along<G: Game>(
    character: &mut Character<'_, G>,
    elapsed: f32,
    dt: f32,
) -> Result<(), Reason> {
    let (run, up, was_out) =
        (&character.tuning().wall_run, character.up(), character.moves().wall_run.out);
    let wall = find_wall(character, Some(was_out)).ok_or("wall_ended")?;
    if !run.footholds().into_iter().any(|share| has_foothold(character, &wall, share)) {
        return Err("wall_ended");
    }
    character.ride(wall.id.body);
    let out = character.level(wall.face_normal).try_normalize().ok_or("wall_ended")?;
    character.moves().wall_run.out = out.canonical();
    if run.view_rate > 0.0 {
        character.later().view_turn += was_out.angle_about(up, out);
        character.lock_facing(character.velocity());
    }

    // The speed along the wall as it was carries over to the wall as it is, so a curve costs nothing.
    let (velocity, along) = (character.velocity(), up.cross(out));
    let before = velocity.dot(up.cross(was_out));
    let after = before / libm::powf(run.friction, 60.0 * dt) + character.force().dot(along) * dt;
    if before.abs() < max(run.min_speed, 1e-3) {
        return Err("too_slow");
    }
    let rising = velocity.dot(up);
    let falls = run.gravity_after.is_some_and(|delay| elapsed + 0.5 * dt >= delay);
    let next_rising = if falls {
        max(
            rising + character.state().gravity().dot(up) * dt,
            -character.tuning().fall.terminal_speed,
        )
    } else {
        let faded = rising * max(1.0 - dt / max(run.level_time - elapsed, 0.5 * dt), 0.0);
        min(faded, rising + run.max_braking.unwrap_or(f32::INFINITY) * dt)
    };

    // The gap to the face's plane, so that passing its end does not draw the character round behind it.
    let radius = character.tuning().body.radius;
    let gap = (wall.gap + radius) * wall.normal.dot(wall.face_normal) - radius;
    let hug = out * -min(max(gap, 0.0), HUG_SPEED * dt);
    let intended = along * after + up * next_rising;
    character.set_velocity(intended);
    let displacement = (along * (before + after) + up * (rising + next_rising)) * (0.5 * dt) + hug;
    let hit = character.travel(displacement, Response::Upright).wall;
    if character.is_grounded() {
        return Err("landed");
    }
    if hit.is_none_or(|hit| {
        character.level(hit.normal).normalize_or_zero().dot(out) >= scalar::cos(run.max_turn)
    }) {
        character.set_velocity(intended);
    }
    Ok(())
}

/// The nearest wall within reach. While running, it must continue from the one that faced `was_out`.
fn find_wall<G: Game>(character: &mut Character<'_, G>, was_out: Option<Vec3>) -> Option<Contact> {
    let (run, up) = (&character.tuning().wall_run, character.up());
    let is_wall = wall_test(character);
    let nearby = character.seamless_nearby(run.reach);
    let walls = nearby.iter().filter(|wall| is_wall(wall)).filter_map(|wall| {
        let out = wall.face_normal.reject(up).try_normalize()?;
        let squareness = wall.normal.reject(up).normalize_or_zero().dot(out);
        let continues = was_out.is_none_or(|was_out| out.dot(was_out) >= scalar::cos(run.max_turn));
        // Any further round its edge, and the face is behind the character.
        (continues && squareness >= scalar::cos(run.max_turn * 0.5 + 2.0))
            .then_some((wall.gap - 0.1 * squareness, wall))
    });
    walls
        .reduce(|best, wall| if wall.0 < best.0 - 1e-5 { wall } else { best })
        .map(|(_, wall)| *wall)
}

fn wall_test<G: Game>(character: &Character<'_, G>) -> impl Fn(&Contact) -> bool + use<G> {
    let (run, up, min_floor_up) =
        (&character.tuning().wall_run, character.up(), character.rules().dimensions.min_floor_up);
    let range = run.min_normal_up..=run.max_normal_up;
    move |contact| {
        let upward = contact.face_normal.dot(up);
        range.contains(&upward)
            && upward < min_floor_up
            && !contact.is_character
            && !contact.surface.no_wall_run
    }
}

/// Whether the wall is there at this share of the capsule's height.
fn has_foothold<G: Game>(character: &mut Character<'_, G>, wall: &Contact, share: f32) -> bool {
    let (up, radius, normal) = (character.up(), character.tuning().body.radius, wall.face_normal);
    let upslope = up.reject(normal).normalize_or_zero();
    let below =
        character.state().height() * share - character.state().position().to(wall.point).dot(up);
    let probe = wall.point.offset(upslope * (below / max(upslope.dot(up), 0.1)) + normal * radius);
    let is_wall = wall_test(character);
    character.near_point(probe, 1.7 * radius).iter().any(|contact| {
        is_wall(contact)
            && contact.face_normal.dot(normal) > 0.7
            && probe.to(contact.point).dot(upslope).abs() < 0.3 * radius
    })
}
