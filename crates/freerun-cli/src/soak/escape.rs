//! Tells a character that is stuck from one that is idle, or that the level truly encloses.

use freerun::{Button, Capsule, Input, Scratch, State, Vec3, step};

use super::judge::Terms;

/// How far a character must get to have left a place, in metres.
pub const DISTANCE: f32 = 0.5;
/// How long each attempt lasts, in seconds.
const ATTEMPT_TIME: f32 = 1.5;
/// A rise of this many metres shows that it can jump.
const HOP: f32 = 0.1;
const HEADINGS: u8 = 16;
/// Into how many parts a way out is cut, to see that the capsule fits all along it.
const SAMPLES: u8 = 16;
/// An overlap of less than this many metres is a touch.
const TOUCH: f32 = 5e-4;
/// The seconds between an attempt's presses of jump.
const JUMP_INTERVAL: f32 = 0.5;
/// A way out must be open for this many times `DISTANCE`, so that one which barely is does not count.
const MARGIN: f32 = 1.2;

/// A way out that the oracle finds open, if no attempt to leave succeeds.
pub fn denied(terms: Terms, state: &State) -> Option<String> {
    let yaws = || (0..HEADINGS).map(|n| 360.0 * f32::from(n) / f32::from(HEADINGS));
    let heading = |yaw: f32| Input::default().with_look(yaw, 0.0);
    let (mut scratch, mut can_rise) = (Scratch::default(), false);
    for (jump, crouch) in [(true, false), (false, false), (false, true), (true, true)] {
        for yaw in yaws() {
            let input = heading(yaw).with_move(0.0, 1.0).with_button(Button::Crouch, crouch);
            for moved in attempt(terms, state.clone(), input, jump, &mut scratch) {
                let (rise, level) = (moved.dot(state.up()), moved.reject(state.up()).length());
                // Climbing is a way to leave. Jumping on the spot is not, but may be all that a pit allows.
                if level.max(if jump { -rise } else { rise.abs() }) >= DISTANCE {
                    return None;
                }
                can_rise |= rise >= HOP;
            }
        }
    }
    let mut level = yaws().map(|yaw| state.look(&heading(yaw)));
    match level.find(|&way| is_open(terms, state, way)) {
        Some(Vec3 { x, y, z }) => Some(format!("toward {x:.2},{y:.2},{z:.2}")),
        None => (!can_rise && is_open(terms, state, state.up())).then(|| "above".into()),
    }
}

/// How far an input has taken the character, after each tick of holding it.
fn attempt(
    terms: Terms,
    mut state: State,
    input: Input,
    jump: bool,
    scratch: &mut Scratch,
) -> impl Iterator<Item = Vec3> {
    let (rules, start) = (terms.rules, state.position());
    (0..rules.ticks(ATTEMPT_TIME)).map(move |tick| {
        // Some ropes let go on a release, and others on a press.
        let tap = tick % 2 == 1 && state.mode() == "grapple";
        let hop = jump && tick % rules.ticks(JUMP_INTERVAL) != 0;
        let input = input.with_button(Button::Grapple, tap).with_button(Button::Jump, hop);
        step(&mut state, &input, &[], rules, terms.geometry, scratch);
        start.to(state.position())
    })
}

/// Whether the capsule, at its present height, fits all along a straight way out, which no platform then closes.
fn is_open(terms: Terms, state: &State, way: Vec3) -> bool {
    let Capsule { feet, up, height, radius, .. } = state.capsule(terms.rules);
    (1..=SAMPLES).all(|n| {
        let feet = feet.offset(way * (MARGIN * DISTANCE * f32::from(n) / f32::from(SAMPLES)));
        let capsule = Capsule::new(feet, up, height, radius);
        (0..=SAMPLES).all(|later| {
            let wait = terms.rules.ticks(ATTEMPT_TIME * f32::from(later) / f32::from(SAMPLES));
            let scene = terms.scene(state.tick() + u64::from(wait));
            scene.overlap(&capsule).is_none_or(|(depth, _)| depth < TOUCH)
        })
    })
}
