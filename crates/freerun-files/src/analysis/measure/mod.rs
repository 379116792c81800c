//! What a tuning lets a player do, found by playing it in a bare world.

mod traversal;
mod trial;

use freerun::{Button, Error, Game, Input, Line, Tuning};
use serde::Serialize;

use self::trial::{Trial, crouching, forward, jumping, sprinting};

/// Seconds that a glide is given to become steady, and for which it is then measured.
const GLIDE_SETTLING: f32 = 40.0;
const GLIDE_MEASURED: f32 = 20.0;

/// The distances that a level designer builds to, in metres and seconds.
///
/// A gap is from take-off to landing at the same height, so a player can clear a little more,
/// thanks to coyote time and the capsule's width. A figure is 0 if the tuning lacks that move, and
/// infinite if the move has not ended after a minute.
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
    /// The highest top that a standing jump and a mantle get onto.
    pub mantle_height: f32,
    /// The highest ledge that is hung from after a standing jump.
    pub ledge_height: f32,
    /// The highest obstacle that a sprint vaults.
    pub vault_height: f32,
    /// How high the feet get in a standing jump that goes on as a wall climb.
    pub wall_climb_height: f32,
    /// The speed of climbing a ladder.
    pub ladder_speed: f32,
    /// The speed of swimming.
    pub swim_speed: f32,
    /// How deep the feet go when they meet water at 30 m/s.
    pub dive_depth: f32,
    /// The speed at the end of a zipline that drops 10 m in 40 m, from rest.
    pub zipline_speed: f32,
    /// The same for a rail.
    pub rail_speed: f32,
    /// The horizontal speed after a second in the air from a walk, steering square to the velocity.
    pub strafe_speed: f32,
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
            mantle_height: traversal::highest_top(tuning, "mantle")?,
            ledge_height: traversal::highest_top(tuning, "ledge")?,
            vault_height: traversal::vault_height(tuning)?,
            wall_climb_height: traversal::wall_climb_height(tuning)?,
            ladder_speed: traversal::ladder_speed(tuning)?,
            swim_speed: traversal::swim_speed(tuning)?,
            dive_depth: traversal::dive_depth(tuning)?,
            zipline_speed: traversal::line_speed(tuning, Line::Zipline)?,
            rail_speed: traversal::line_speed(tuning, Line::Rail)?,
            strafe_speed: traversal::strafe_speed(tuning)?,
        })
    }
}

/// The path of a jump from a walk or a sprint on the flat, as distance and height from take-off.
pub fn jump_arc<G: Game>(tuning: &Tuning<G>, sprint: bool) -> Result<Vec<[f32; 2]>, Error> {
    let input = forward().with_button(Button::Sprint, sprint);
    Ok(Trial::on_floor(tuning)?.run_up(input).fly(|_| jumping(input)).points)
}

fn slide_jump_gap<G: Game>(trial: Trial<G>) -> f32 {
    let mut trial = trial.run_up(sprinting());
    trial.step(crouching(sprinting()));
    let flight = trial.fly(|_| jumping(sprinting()));
    trial.if_used("slide_jump", flight.distance())
}

fn blink_gap<G: Game>(trial: Trial<G>) -> f32 {
    let (mut trial, mut past_the_top) = (trial.run_up(sprinting()), false);
    let flight = trial.fly(|state| {
        past_the_top |= !state.is_grounded() && state.velocity().y <= 0.0;
        jumping(sprinting()).with_button(Button::Blink, past_the_top)
    });
    trial.if_used("blink", flight.distance())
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
    trial.hold(gliding, GLIDE_SETTLING);
    let travel = trial.hold(gliding, GLIDE_MEASURED);
    match trial.has_used("wingsuit") {
        true if travel.y < 0.0 => libm::hypotf(travel.x, travel.z) / -travel.y,
        true => f32::INFINITY,
        false => 0.0,
    }
}
