//! What a tuning lets a player do, found by playing it on a flat floor.

mod trial;

use freerun::{Button, Error, Game, Input, Tuning};
use serde::Serialize;

use self::trial::Trial;

/// The distances that a level designer builds to, in metres and seconds.
///
/// A gap is from take-off to landing at the same height, so coyote time and the capsule's width
/// are to spare. What the tuning does not allow is 0, and what has not ended after a minute is
/// infinite.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Measurements {
    /// The height of a standing jump, with the button held.
    pub jump_height: f32,
    /// How long that jump is off the ground.
    pub air_time: f32,
    /// The gap that a jump clears from a walk.
    pub jump_gap: f32,
    /// The gap that a jump clears from a sprint.
    pub sprint_jump_gap: f32,
    /// The gap cleared by a slide jump at the start of a slide from a sprint.
    pub slide_jump_gap: f32,
    /// The gap cleared by a sprinting jump with one blink at its top.
    pub blink_gap: f32,
    /// The length of a wall run from a sprinting jump.
    pub wall_run_length: f32,
    /// The length of a slide from a sprint.
    pub slide_distance: f32,
    /// Metres forward for each metre down, in a steady glide looking level.
    pub glide_ratio: f32,
}

impl Measurements {
    /// Plays each move at 240 ticks a second. It fails only if the tuning is not valid.
    pub fn of<G: Game>(tuning: &Tuning<G>) -> Result<Self, Error> {
        let ground = || Trial::on_floor(tuning);
        let standing = ground()?.fly(|_| jumping(Input::default()));
        let gap = |input: Input<G>| Ok(ground()?.run_up(input).fly(|_| jumping(input)).distance());
        Ok(Self {
            jump_height: standing.height(),
            air_time: standing.seconds(),
            jump_gap: gap(forward())?,
            sprint_jump_gap: gap(sprinting())?,
            slide_jump_gap: slide_jump_gap(ground()?),
            blink_gap: blink_gap(ground()?),
            wall_run_length: wall_run_length(ground()?.beside_wall()?, tuning),
            slide_distance: ground()?
                .run_up(sprinting())
                .distance_in("slide", |_| crouching(Input::default())),
            glide_ratio: glide_ratio(Trial::in_sky(tuning)?),
        })
    }
}

/// The path of a jump from a walk or a sprint on the flat, as distance and height from take-off.
pub fn jump_arc<G: Game>(tuning: &Tuning<G>, sprint: bool) -> Result<Vec<[f32; 2]>, Error> {
    let input = forward().with_button(Button::Sprint, sprint);
    Ok(Trial::on_floor(tuning)?.run_up(input).fly(|_| jumping(input)).points)
}

fn forward<G: Game>() -> Input<G> {
    Input::default().with_move(0.0, 1.0)
}

fn sprinting<G: Game>() -> Input<G> {
    forward().holding(Button::Sprint)
}

fn jumping<G: Game>(input: Input<G>) -> Input<G> {
    input.holding(Button::Jump)
}

fn crouching<G: Game>(input: Input<G>) -> Input<G> {
    input.holding(Button::Crouch)
}

fn slide_jump_gap<G: Game>(trial: Trial<G>) -> f32 {
    let mut trial = trial.run_up(sprinting());
    trial.step(crouching(sprinting()));
    let flight = trial.fly(|_| jumping(sprinting()));
    if trial.has_used("slide_jump") { flight.distance() } else { 0.0 }
}

fn blink_gap<G: Game>(trial: Trial<G>) -> f32 {
    let (mut trial, mut past_the_top) = (trial.run_up(sprinting()), false);
    let flight = trial.fly(|state| {
        past_the_top |= !state.is_grounded() && state.velocity().y <= 0.0;
        jumping(sprinting()).with_button(Button::Blink, past_the_top)
    });
    if trial.has_used("blink") { flight.distance() } else { 0.0 }
}

fn wall_run_length<G: Game>(trial: Trial<G>, tuning: &Tuning<G>) -> f32 {
    let (toward, along) = libm::sincosf((tuning.wall_run.min_approach + 2.0).to_radians());
    trial.run_up(sprinting()).distance_in("wall_run", |state| {
        let steering = !state.is_grounded() && state.mode() != "wall_run";
        jumping(if steering { sprinting().with_move(toward, along) } else { sprinting() })
    })
}

fn glide_ratio<G: Game>(mut trial: Trial<G>) -> f32 {
    let gliding = Input::default().holding(Button::Glide);
    trial.hold(gliding, 40.0);
    let travel = trial.hold(gliding, 20.0);
    match trial.has_used("wingsuit") {
        true if travel.y < 0.0 => libm::hypotf(travel.x, travel.z) / -travel.y,
        true => f32::INFINITY,
        false => 0.0,
    }
}
