//! The tunings that lives are played with, and the fastest that each can honestly go.

use fastrand::Rng;
use freerun::tuning::{AirModel, PullKind};
use freerun::{Curve, Preset, Tuning};

use super::between;

/// The most speed that the effects can add to that of the moves, in metres per second.
const EFFECT_SPEED: f32 = 100.0;
/// The most that `body.step_height` accepts, in metres.
const TALLEST_STEP: f32 = 10.0;
/// The most that an effect multiplies walking speeds by.
pub const HASTE: f32 = 2.5;

/// Every preset, and the options that no preset has. Those with the most moves come up most.
pub fn varied_tunings() -> Vec<Tuning> {
    let mut others = Tuning::default();
    others.grapple.pull = PullKind::Zip;
    others.wall_run.gravity_after = Some(0.5);
    (others.jump.cut, others.jump.air_jumps, others.jump.follows_gravity) = (true, 1, true);
    let presets = Preset::ALL.iter().chain(&[Preset::Default, Preset::Parkour, Preset::Parkour]);
    presets.map(|preset| preset.tuning()).chain([others]).collect()
}

/// Gives a tuning a body that is odd but accepted: a mouse, a giant, a ball, or one on stilts.
pub fn change_body(tuning: &mut Tuning, random: &mut Rng) {
    let body = &mut tuning.body;
    body.radius = 0.05 * 24.0_f32.powf(random.f32());
    body.height = 2.0 * body.radius * between(random, 0.7, 5.0).max(1.0);
    body.crouch_height = (body.height * random.f32()).max(0.1);
    body.step_height =
        body.height.min(TALLEST_STEP) * between(random, -0.1, 1.1).clamp(0.0, 1.0).powi(2);
    if random.bool() {
        body.max_slope = between(random, 5.0, 100.0).min(89.0);
    }
}

/// Adds the profile that effects switch to, whose capsule is another size.
pub fn add_profile(tuning: &mut Tuning, random: &mut Rng) {
    let scale = between(random, 0.5, 2.0);
    let resized = tuning.add_profile("resized", |Tuning { body, .. }| {
        body.radius = (body.radius * scale).max(0.05);
        body.height = (body.height * scale).max(2.0 * body.radius);
        body.step_height = body.step_height.min(body.height);
    });
    resized.expect("the sizes of odd bodies are far from the limits");
}

/// The speed that no chain of moves and effects should pass, in metres per second.
pub fn speed_limit(tuning: &Tuning) -> f32 {
    let Tuning { blink, body, fall, grapple, jump, mantle, slide, slide_jump, .. } = tuning;
    let Tuning { air, stim, walk, wall_run, wingsuit, .. } = tuning;
    if blink.enabled && blink.keep_speed > 1.0 || wall_run.enabled && wall_run.friction < 1.0 {
        // These multiply the speed each time.
        return f32::INFINITY;
    }
    let fastest = |speeds: &[f32]| speeds.iter().copied().fold(0.0, f32::max);
    let on_foot = fastest(&[walk.speed, walk.sprint_speed, walk.crouch_speed]);
    let climb = mantle.max_height + mantle.reach + 2.0 * body.radius;
    let horizontal = fastest(&[
        on_foot * (1.0 + stim.boost) * HASTE,
        blink.speed,
        grapple.zip_speed,
        grapple.max_pump_speed + 2.0 * grapple.reel_speed,
        slide.max_speed,
        fall.terminal_speed,
        4.0 * climb / mantle.duration,
        3.0 * wingsuit.trim_speed,
        wingsuit.initial_speed.max(greatest(&wingsuit.speed_curve)),
    ]);
    // A horizontal speed is faster along a slope, up to twice as fast, and a jump inherits the rise.
    let stretch = (1.0 / body.max_slope.to_radians().cos()).clamp(1.5, 2.0);
    let pushes = steepest(&jump.curve) + slide_jump.impulse + wall_run.jump_out + wall_run.jump_up;
    // Strafing adds the square of its cap to the square of the speed sixty times a second.
    let strafed = if air.model == AirModel::Quake {
        air.strafe_cap * (60.0 * super::life::SECONDS).sqrt()
    } else {
        0.0
    };
    horizontal * stretch * jump.inherit.max(1.0) + strafed + pushes + EFFECT_SPEED
}

fn samples(curve: &Curve) -> impl Iterator<Item = f32> {
    const COUNT: u16 = 64;
    let (start, end) = (curve.keys().first().map_or(0.0, |key| key.x), curve.end());
    (0..=COUNT).map(move |n| start + (end - start) * f32::from(n) / f32::from(COUNT))
}

fn greatest(curve: &Curve) -> f32 {
    samples(curve).map(|at| curve.value(at).abs()).fold(0.0, f32::max)
}

fn steepest(curve: &Curve) -> f32 {
    samples(curve).map(|at| curve.slope(at).abs()).fold(0.0, f32::max)
}
