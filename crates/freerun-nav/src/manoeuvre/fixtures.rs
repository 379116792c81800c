//! The manoeuvres in which the level does the work. The builder aims them at its fixtures.

use freerun::{Button, DVec3, Game, Input, Ray, Tuning, Vec3};

use super::flight::jump_peak;
use super::{Attempt, Manoeuvre, Progress, Range};
use crate::steering::{across, go_to, running_speed};

/// A character that is this many metres from its stop has been pushed away, and waits no longer.
const PUSHED_AWAY: f32 = 2.0;
/// One that is this near the deck's middle, in metres, but stands on something else has been left
/// behind.
const UNDER_DECK: f32 = 0.5;
/// The speed, for each metre off the middle, at which a character steers to stay in an updraught.
const HOVER_PULL: f32 = 2.0;
/// The floor ahead is probed at one radius and at this many, so that a crack is not taken for a
/// gap.
const SECOND_PROBE: f32 = 1.5;

/// Goes into a ladder, a line, a pad, an updraught or a teleporter, at `take_off`.
pub(crate) struct Enter;

impl Enter {
    /// Bits of the variant. This one jumps to reach the fixture.
    pub const JUMPING: u32 = 1;
    /// This one stays over the fixture until the character is as high as its target.
    pub const HOVERING: u32 = 2;
}

impl<G: Game> Manoeuvre<G> for Enter {
    fn name(&self) -> &'static str {
        "enter"
    }

    fn range(&self, _tuning: &Tuning<G>) -> Option<Range> {
        None
    }

    fn input(&self, attempt: &mut Attempt<'_, G>) -> Input<G> {
        let (aim, state) = (attempt.aim, attempt.state);
        if !attempt.memory.has_left {
            let jumps = aim.variant & Self::JUMPING != 0
                && attempt.seconds_to_take_off() < jump_peak(attempt.tuning()).1;
            return if jumps { attempt.press(attempt.run(), Button::Jump) } else { attempt.run() };
        }
        let is_low = |target| attempt.rise_to(target) > 0.0 && state.mode() == "air";
        if aim.variant & Self::HOVERING != 0
            && attempt.phase() == 0
            && aim.target.is_some_and(is_low)
        {
            let stick = across(state, aim.take_off) * HOVER_PULL - attempt.level_velocity();
            return attempt.push(attempt.onward(), stick.clamp_length(1.0));
        }
        attempt.enter_phase(1);
        attempt.fly()
    }
}

/// Waits for a deck to come to `take_off`, rides it to `via`, and steps off to the target.
pub(super) struct Ride;

/// The phases of a ride.
const WAITING: u32 = 0;
const BOARDING: u32 = 1;
const RIDING: u32 = 2;
const LEAVING: u32 = 3;
/// Pairs of metres and seconds. A deck is at a stop if it is within 1 m now, and will be within 0.5
/// m in 0.4 s. So one that only passes by does not count.
const AT_STOP: [(f32, f32); 2] = [(1.0, 0.0), (0.5, 0.4)];
/// The seconds allowed for getting on or off.
const STEPPING_TIME: f32 = 5.0;

impl<G: Game> Manoeuvre<G> for Ride {
    fn name(&self) -> &'static str {
        "lift"
    }

    fn range(&self, _tuning: &Tuning<G>) -> Option<Range> {
        None
    }

    fn input(&self, attempt: &mut Attempt<'_, G>) -> Input<G> {
        let (aim, state, rules, geometry) =
            (attempt.aim, attempt.state, attempt.rules, attempt.geometry);
        let deck_after = |seconds: f32| {
            let (body, spot) = aim.deck?;
            let moment = rules.moment(state.tick() + u64::from(rules.ticks(seconds)));
            Some(geometry.pose(body, moment)?.to_world(spot))
        };
        let (Some(deck), Some(target)) = (deck_after(0.0), aim.target) else {
            attempt.give_up();
            return state.last_input().neutral();
        };
        let is_at = |stop: DVec3| {
            AT_STOP.iter().all(|&(metres, seconds)| {
                deck_after(seconds).is_some_and(|deck| deck.to(stop).length() < metres)
            })
        };
        let is_aboard =
            state.ground().map(|ground| ground.id.body) == aim.deck.map(|(body, _)| body);
        let is_ashore = state.mode() == "walk" && !is_aboard;
        match attempt.phase() {
            WAITING if across(state, aim.start).length() > PUSHED_AWAY => attempt.give_up(),
            WAITING if is_at(aim.take_off) => attempt.enter_phase(BOARDING),
            BOARDING if is_aboard => attempt.enter_phase(RIDING),
            RIDING if is_at(aim.via) => attempt.enter_phase(LEAVING),
            RIDING if is_ashore && across(state, deck).length() < UNDER_DECK => attempt.give_up(),
            RIDING if attempt.rise_to(deck).abs() > attempt.tuning().body.height => {
                attempt.give_up()
            }
            LEAVING if is_ashore => attempt.memory.progress = Progress::Landed,
            BOARDING | LEAVING if attempt.phase_seconds() > STEPPING_TIME => attempt.give_up(),
            _ => {}
        }
        match attempt.phase() {
            WAITING => go_to(state, attempt.tuning(), rules.dt(), aim.start, 0.0),
            BOARDING => hop_to(attempt, deck),
            RIDING => go_to(state, attempt.tuning(), rules.dt(), deck, 0.0),
            _ => hop_to(attempt, target),
        }
    }
}

/// Runs to a point, and jumps where the floor ahead is missing or too high.
fn hop_to<G: Game>(attempt: &Attempt<'_, G>, point: DVec3) -> Input<G> {
    let (state, tuning, dt) = (attempt.state, attempt.tuning(), attempt.rules.dt());
    let way = across(state, point);
    if !state.is_grounded() {
        let held = state.last_input().held(Button::Jump) && attempt.rising_speed() > 0.0;
        return attempt.push(way, attempt.stick_to_land_on(point)).with_button(Button::Jump, held);
    }
    let (body, up) = (&tuning.body, state.up());
    let has_floor = |ahead: f32| {
        let ahead: Vec3 = way.normalize_or_zero() * (ahead + running_speed(tuning) * dt);
        let origin = state.position().offset(ahead + up * body.height);
        let ray = Ray::new(origin, -up, 2.0 * body.height, attempt.rules.moment(state.tick()));
        ray.cast(attempt.geometry).is_some_and(|hit| hit.distance > body.height - body.step_height)
    };
    let input = go_to(state, tuning, dt, point, 0.0);
    let can_walk = has_floor(body.radius) || has_floor(SECOND_PROBE * body.radius);
    if can_walk { input } else { attempt.press(input, Button::Jump) }
}
