//! The inputs that take a character toward a point, on foot or in water.

use freerun::{Button, DVec3, Game, Input, State, Tuning, Vec3};

/// The share of its braking that a character counts on, so that it does not overshoot.
const BRAKING_SHARE: f32 = 0.7;
/// Speeds and accelerations count as at least this, so that nothing is divided by zero.
const LEAST_RATE: f32 = 0.01;

/// The fastest that a character goes on foot.
pub(crate) fn running_speed<G: Game>(tuning: &Tuning<G>) -> f32 {
    tuning.walk.speed.max(tuning.walk.sprint_speed).max(LEAST_RATE)
}

/// How quickly it can count on changing its velocity on foot.
pub(crate) fn grip<G: Game>(tuning: &Tuning<G>) -> f32 {
    (BRAKING_SHARE * tuning.walk.acceleration.min(tuning.walk.braking)).max(LEAST_RATE)
}

/// The horizontal part of the way from the feet to a point.
pub(crate) fn across<G: Game>(state: &State<G>, point: DVec3) -> Vec3 {
    state.position().to(point).reject(state.up())
}

/// Looks along one direction in the world and pushes the stick along another, at a run.
pub(crate) fn push<G: Game>(
    state: &State<G>,
    tuning: &Tuning<G>,
    look: Vec3,
    stick: Vec3,
) -> Input<G> {
    let last = state.last_input();
    let (yaw, pitch) =
        if look == Vec3::ZERO { (last.yaw(), 0.0) } else { state.angles_toward(look) };
    let sprints = tuning.walk.sprint_speed > tuning.walk.speed;
    with_stick(
        state,
        Input::default().with_look(yaw, pitch).with_button(Button::Sprint, sprints),
        stick,
    )
}

/// Sets the stick to a direction in the world, wherever the input looks.
pub(crate) fn with_stick<G: Game>(state: &State<G>, input: Input<G>, stick: Vec3) -> Input<G> {
    let forward = state.frame() * Vec3::from_yaw(input.yaw());
    input.with_move(stick.dot(forward.cross(state.up())), stick.dot(forward))
}

/// The stick that gets to a point at no more than `arrival` metres a second.
pub(crate) fn stick_toward<G: Game>(
    state: &State<G>,
    tuning: &Tuning<G>,
    dt: f32,
    point: DVec3,
    arrival: f32,
) -> Vec3 {
    let (way, top) = (across(state, point), running_speed(tuning));
    let distance = way.length();
    let brakes_in_time = (arrival * arrival + 2.0 * grip(tuning) * distance).sqrt();
    let speed = brakes_in_time.min(arrival + 0.5 * distance / dt);
    let belt =
        state.ground().map_or(Vec3::ZERO, |ground| ground.surface.conveyor.reject(state.up()));
    let speed = speed.min(top + belt.dot(way.normalize_or_zero()));
    ((way.normalize_or_zero() * speed - belt) / top).clamp_length(1.0)
}

/// Runs or swims to a point, and gets there at no more than `arrival` metres a second.
pub(crate) fn go_to<G: Game>(
    state: &State<G>,
    tuning: &Tuning<G>,
    dt: f32,
    point: DVec3,
    arrival: f32,
) -> Input<G> {
    if state.mode() != "swim" {
        let stick = stick_toward(state, tuning, dt, point, arrival);
        return push(state, tuning, across(state, point), stick);
    }
    let way = state.position().to(point);
    let stroke = (arrival / tuning.swim.speed.max(LEAST_RATE) + way.length()).min(1.0);
    push(state, tuning, way, Vec3::ZERO).with_move(0.0, stroke)
}

/// Whether the character is on its feet or swimming, and so goes where it is steered.
pub(crate) fn is_afoot<G: Game>(state: &State<G>) -> bool {
    state.mode() == "walk" || state.mode() == "swim"
}
