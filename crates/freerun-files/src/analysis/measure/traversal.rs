//! The figures of the moves that need something in the world: water, a ladder, a wall or a line.

use freerun::{Body, Error, Game, Input, Line, Shape, Surface, Tuning, Vec3, Volume};

use super::trial::{Trial, forward, jumping, sprinting};

/// The highest obstacle that is tried, in metres, and how often the range is halved: to 4 mm.
const HIGHEST: f32 = 64.0;
const HALVINGS: u32 = 14;
/// The speed at which a dive meets the water, in m/s.
const DIVE_SPEED: f32 = 30.0;
/// Where a line ends: 10 m down and 40 m ahead.
const LINE_END: Vec3 = Vec3::new(0.0, -10.0, -40.0);
/// The metres of water above a swimmer, which it cannot rise through while it is measured.
const DEEP: f32 = 500.0;
/// The seconds that a swimmer is given to reach its full speed.
const SWIM_SETTLING: f32 = 5.0;
/// The height of a wall whose top no move reaches, in metres.
const ENDLESS: f32 = 1000.0;
/// The most seconds that a dive or a jump at a wall is followed for, and that a line is.
const ATTEMPT_SECONDS: f32 = 10.0;
const LINE_SECONDS: f32 = 60.0;
/// Feet that are this many metres below a top, or fewer, are on it.
const ON_TOP: f32 = 0.01;
/// The depths of walls, in metres: one to climb, one to land on top of, and one to vault.
const THICK_WALL: f32 = 10.0;
const PLATEAU: f32 = 100.0;
const THIN_WALL: f32 = 0.1;
/// The most seconds that a sprint gets to reach a wall and pass over it.
const VAULT_SECONDS: f32 = 1.5;

/// The sea, with its surface at a height.
fn sea(surface: f32) -> Result<Body, Error> {
    /// Far larger than any swim, in metres.
    const SIDE: f32 = 20_000.0;
    let mut water = Volume::new("sea")?;
    water.water = true;
    let centre = Vec3::Y * (surface - SIDE / 2.0);
    Ok(Body::new(Shape::cuboid([SIDE; 3])?).at(centre.as_dvec3()).into_volume(water))
}

pub(super) fn swim_speed<G: Game>(tuning: &Tuning<G>) -> Result<f32, Error> {
    let mut trial = Trial::moving(tuning, Vec3::ZERO)?.with("sea", sea(DEEP)?)?;
    trial.hold(forward(), SWIM_SETTLING);
    let travel = trial.hold(forward(), 1.0);
    Ok(trial.if_used("swim", -travel.z))
}

pub(super) fn dive_depth<G: Game>(tuning: &Tuning<G>) -> Result<f32, Error> {
    let mut trial = Trial::moving(tuning, -Vec3::Y * DIVE_SPEED)?.with("sea", sea(0.0)?)?;
    let stopped =
        trial.hold_until(Input::default(), ATTEMPT_SECONDS, |state| state.velocity().y >= 0.0);
    let depth = if stopped { -trial.position().y } else { f32::INFINITY };
    Ok(trial.if_used("swim", depth))
}

pub(super) fn ladder_speed<G: Game>(tuning: &Tuning<G>) -> Result<f32, Error> {
    let mut rungs = Surface::default();
    rungs.ladder = true;
    let ladder = Trial::obstacle(tuning, ENDLESS, THICK_WALL)?.with_surface(rungs);
    let mut trial = Trial::on_floor(tuning)?.with("ladder", ladder)?;
    trial.hold(forward(), 1.0);
    let travel = trial.hold(forward(), 1.0);
    Ok(trial.if_used("ladder", travel.y))
}

/// The highest top that a standing jump at a wall gets to with `mode`, and no wall climb.
pub(super) fn highest_top<G: Game>(tuning: &Tuning<G>, mode: &str) -> Result<f32, Error> {
    let mut tuning = tuning.clone();
    tuning.wall_climb.enabled = false;
    highest(mode, |height| {
        let mut trial =
            Trial::on_floor(&tuning)?.with("wall", Trial::obstacle(&tuning, height, PLATEAU)?)?;
        trial.step(jumping(forward()));
        trial.hold_until(jumping(forward()), ATTEMPT_SECONDS, |state| {
            state.is_grounded() || state.mode() == "ledge"
        });
        Ok((trial.position().y > height - ON_TOP, trial))
    })
}

/// The highest thin wall that a sprint passes over.
pub(super) fn vault_height<G: Game>(tuning: &Tuning<G>) -> Result<f32, Error> {
    /// The metres from the sprinter to the wall.
    const RUN_UP: f32 = 5.0;
    highest("vault", |height| {
        let trial = Trial::on_floor(tuning)?.run_up(sprinting());
        let wall = Trial::obstacle(tuning, height, THIN_WALL)?;
        let mut trial = trial.with_ahead("wall", wall, RUN_UP)?;
        let face = trial.position().z - RUN_UP - tuning.body.radius;
        let has_passed =
            trial.hold_until(sprinting(), VAULT_SECONDS, |state| state.position().z < face.into());
        Ok((has_passed, trial))
    })
}

/// The greatest height at which `attempt` uses `mode`, found by halving the range.
///
/// `attempt` also says whether it got past the obstacle. If it did so without `mode`, the obstacle
/// was too low.
fn highest<G: Game>(
    mode: &str,
    attempt: impl Fn(f32) -> Result<(bool, Trial<G>), Error>,
) -> Result<f32, Error> {
    let (mut low, mut high, mut best) = (0.0, HIGHEST, 0.0);
    for _ in 0..HALVINGS {
        let middle = (low + high) / 2.0;
        match attempt(middle)? {
            (_, trial) if trial.has_used(mode) => (low, best) = (middle, middle),
            (true, _) => low = middle,
            (false, _) => high = middle,
        }
    }
    Ok(best)
}

/// How high the feet get in a standing jump that goes on up a wall.
pub(super) fn wall_climb_height<G: Game>(tuning: &Tuning<G>) -> Result<f32, Error> {
    let mut trial =
        Trial::on_floor(tuning)?.with("wall", Trial::obstacle(tuning, ENDLESS, THICK_WALL)?)?;
    let flight = trial.fly(|_| jumping(forward()));
    Ok(trial.if_used("wall_climb", flight.height()))
}

/// The speed at the end of a line that is taken from rest.
pub(super) fn line_speed<G: Game>(tuning: &Tuning<G>, line: Line) -> Result<f32, Error> {
    let (mode, height) = match line {
        Line::Zipline => ("zipline", tuning.body.height),
        _ => ("rail", 0.0),
    };
    let mut volume = Volume::new(mode)?;
    volume.line = Some(line);
    // The line begins a little behind the character, which would otherwise start on its very end.
    let path = Shape::path([LINE_END * -0.1, LINE_END])?;
    let body = Body::new(path).at([0.0, height.into(), 0.0]).into_volume(volume);
    let mut trial = Trial::moving(tuning, Vec3::ZERO)?.with(mode, body)?;
    trial.hold_until(Input::default(), 1.0, |state| state.mode() == mode);
    let has_ended = trial.hold_until(Input::default(), LINE_SECONDS, |state| state.mode() != mode);
    Ok(trial.if_used(mode, if has_ended { trial.velocity().length() } else { 0.0 }))
}

/// The horizontal speed after a second in the air, from a walk, with the stick square to the velocity.
pub(super) fn strafe_speed<G: Game>(tuning: &Tuning<G>) -> Result<f32, Error> {
    let mut trial = Trial::in_sky(tuning)?;
    for _ in 0..trial.ticks(1.0) {
        let velocity = trial.velocity();
        let heading = libm::atan2f(-velocity.x, -velocity.z).to_degrees();
        trial.step(Input::default().with_look(heading, 0.0).with_move(1.0, 0.0));
    }
    Ok(libm::hypotf(trial.velocity().x, trial.velocity().z))
}
