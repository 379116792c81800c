//! Hanging from a ledge, and shimmying along it.
//!
//! The hands hold the nearest point of any walkable top, as seen from just above the head. On a
//! straight edge that point keeps pace with the character, and at a corner it stays put while the
//! character swings round it, so corners need no case of their own.

use super::{count_down, mantle, wingsuit};
use crate::math::scalar::{self, max, min};
use crate::tuning::table;
use crate::{
    Button, Character, Climb, ClimbProgress, Contact, Event, Game, Move, Name, Reason, Response,
    Tuning, Vec3,
};
use serde::{Deserialize, Serialize};

const NAME: &str = "ledge";
/// How far below the top the feet hang, in heights of the character.
const HANG: f32 = 1.15;
/// How far above a top it is looked for from, and how far it may rise or fall from one tick to the next.
const PEEK: f32 = 0.15;
/// The hands need a sphere of this radius free, just above and behind the edge.
const HAND: f32 = 0.04;
/// A character that rises faster than this, in m/s, may yet get higher, and does not grab.
const RISING: f32 = 1.0;
/// Nor does one that falls faster than this.
const PLUNGING: f32 = 60.0;
/// How far from square to the ledge the stick may point to grab it, in degrees.
const MAX_ANGLE: f32 = 45.0;
/// How fast the character settles into the hang, in m/s.
const SETTLE_SPEED: f32 = 4.0;
/// The cosine within which the stick counts as sideways, as unchanged, and the look as turned away.
const ALIGNED: f32 = 0.5;
const REGRAB_DELAY: f32 = 0.4;

table! {
    /// The `ledge` table.
    LedgeTuning in "ledge" {
        /// Whether pushing at a ledge that is too high to mantle hangs from it.
        enabled: bool = false;
        /// The greatest height of the top above the feet.
        max_height: f32 = 2.6, "m", 0.0..=50.0;
        /// How near the capsule the ledge must be.
        reach: f32 = 0.35, "m", 0.0..=10.0;
        /// The speed along the ledge.
        speed: f32 = 1.5, "m/s", 0.0..=20.0;
        /// How long climbing up takes.
        climb_time: f32 = 0.5, "s", 0.01..=10.0;
        /// The speed along the look of a leap.
        jump_out: f32 = 5.0, "m/s", 0.0..=300.0;
        /// The upward speed of a leap.
        jump_up: f32 = 6.0, "m/s", 0.0..=300.0;
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Memory {
    /// How far above the feet the top is.
    above: f32,
    /// The stick that began the shimmy, and 1 for going right or -1 for left.
    shimmy: Option<([f32; 2], f32)>,
    climb: Option<Climb>,
    /// Ticks until one may be grabbed again.
    delay: u32,
}

pub(super) struct Ledge;

impl<G: Game> Move<G> for Ledge {
    fn name(&self) -> &'static str {
        NAME
    }

    fn enabled(&self, tuning: &Tuning<G>) -> bool {
        tuning.ledge.enabled
    }

    #[inline]
    fn prepare(&self, character: &mut Character<'_, G>) {
        count_down(&mut character.later().ledge.delay);
    }

    fn prepare_withheld(&self, character: &mut Character<'_, G>) {
        self.prepare(character);
    }

    #[inline]
    fn should_start(&self, character: &mut Character<'_, G>) -> Option<Reason> {
        let (up, rise) = (character.up(), character.velocity().dot(character.up()));
        let unwilling = character.held(Button::Crouch) || character.later().ledge.delay > 0;
        if character.is_grounded() || !(-PLUNGING..=RISING).contains(&rise) || unwilling {
            return None;
        }
        let (wish, highest) =
            (character.wish().try_normalize()?, character.tuning().ledge.max_height);
        // A fast fall must not skip the ledge between two ticks.
        let lowest = hang_depth(character) - PEEK + min(rise, 0.0) * character.dt();
        if is_open_ahead(character, wish, lowest, highest) {
            return None;
        }
        let grip = find_grip(character, Vec3::ZERO, lowest, highest)?;
        let above = character.state().position().to(grip.point).dot(up);
        let radius = character.tuning().body.radius;
        let hangs_clear = character
            .floor_at(Vec3::ZERO, min(above - hang_depth(character), 0.0), radius)
            .is_none();
        if -wish.dot(grip.normal) < scalar::cos(MAX_ANGLE) || !hangs_clear {
            return None;
        }
        character.later().ledge.above = above + 0.0;
        Some("grabbed")
    }

    fn start(&self, character: &mut Character<'_, G>) {
        character.take_jump();
        character.restore_air_jumps();
    }

    fn advance(&self, character: &mut Character<'_, G>) -> Option<Reason> {
        let Some(mut climb) = character.later().ledge.climb else { return hang(character) };
        let progress = character.follow_climb(&mut climb, character.tuning().ledge.climb_time);
        character.later().ledge.climb = Some(climb);
        (progress != ClimbProgress::Climbing).then(|| progress.reason())
    }

    fn end(&self, character: &mut Character<'_, G>, reason: Reason) {
        let delay = if reason == "finished" { 0 } else { character.rules().ticks(REGRAB_DELAY) };
        character.later().ledge = Memory { delay, ..Memory::default() };
    }

    fn pushed(&self, _character: &mut Character<'_, G>, _impulse: Vec3) -> Option<Reason> {
        Some("pushed")
    }

    fn yields_to(&self, other: Name) -> bool {
        other != mantle::NAME && other != wingsuit::NAME
    }

    fn keeps_drift(&self) -> bool {
        true
    }
}

/// How far below the top the feet hang: beyond a mantle's reach, so that letting go starts none.
fn hang_depth<G: Game>(character: &Character<'_, G>) -> f32 {
    let Tuning { body, mantle, ledge, .. } = character.tuning();
    let beyond_mantle = if mantle.enabled { mantle.max_height + HAND } else { 0.0 };
    min(max(HANG * body.height, beyond_mantle), ledge.max_height)
}

/// Whether nothing at all is ahead between two heights, which is nearly always so, and is cheap to tell.
fn is_open_ahead<G: Game>(
    character: &mut Character<'_, G>,
    wish: Vec3,
    lowest: f32,
    highest: f32,
) -> bool {
    let (radius, reach) = (character.tuning().body.radius, character.tuning().ledge.reach);
    let (bottom, height) = (character.up() * (lowest - radius), highest - lowest + 2.0 * radius);
    // A ledge that is met at an angle is further along the stick than it is away.
    let furthest = std::f32::consts::SQRT_2 * reach;
    let count = scalar::parts(furthest, 1.5 * radius);
    (1..=count)
        .map(|at| bottom + wish * (furthest * at as f32 / count as f32))
        .all(|place| character.is_clear(place, place, height))
}

/// The nearest edge to hold between two heights, for feet at an offset. Its normal points out, horizontally.
fn find_grip<G: Game>(
    character: &mut Character<'_, G>,
    offset: Vec3,
    lowest: f32,
    highest: f32,
) -> Option<Contact> {
    let (tuning, up) = (character.tuning(), character.up());
    let feet = character.state().position().offset(offset);
    let (reach, depth) = (tuning.body.radius + tuning.ledge.reach, highest + PEEK - lowest);
    let eye = feet.offset(up * (highest + PEEK));
    let mut nearest_top = |across: f32, down: f32| {
        let nearby = character.floors_near(eye, (across * across + down * down).sqrt());
        let tops = nearby.iter().filter(|top| {
            let to_edge = feet.to(top.point);
            (lowest..=highest + 1e-3).contains(&to_edge.dot(up))
                && to_edge.reject(up).length() <= reach
                && !(top.is_character || top.surface.no_mantle)
        });
        tops.reduce(|best, top| if top.gap < best.gap - 1e-5 { top } else { best }).copied()
    };
    // A character that already hangs finds its edge within a far smaller search.
    let mut grip = nearest_top(min(tuning.body.radius + HAND, reach), 2.0 * PEEK + HAND)
        .or_else(|| nearest_top(reach, depth))?;
    grip.normal = grip.point.to(feet).reject(up).try_normalize()?;
    // The top of one block under another is only a seam.
    let hands = grip.point.offset(up * (2.0 * HAND) - grip.normal * (0.5 * HAND));
    character.near_point(hands, HAND).is_empty().then_some(grip)
}

/// One tick of hanging.
fn hang<G: Game>(character: &mut Character<'_, G>) -> Option<Reason> {
    let (tuning, up, dt) = (character.tuning(), character.up(), character.dt());
    let above = character.later().ledge.above;
    let Some(held) = find_grip(character, Vec3::ZERO, above - PEEK, above + PEEK) else {
        return Some("ledge_gone");
    };
    character.ride(held.id.body);
    character.set_velocity(Vec3::ZERO);
    character.crouch(false);
    character.lock_facing(-held.normal);
    if character.held(Button::Crouch) {
        return Some("dropped");
    }
    if character.take_jump() {
        return answer_jump(character, &held);
    }

    let distance = tuning.ledge.speed * dt;
    let mut next_from = |out: Vec3| {
        let sidestep = shimmy(character, out) * distance;
        (sidestep != Vec3::ZERO)
            .then(|| find_grip(character, sidestep, above - PEEK, above + PEEK))?
    };
    // In an inner corner the next grip is on the other ledge, and the sidestep is along that one.
    let next = match next_from(held.normal) {
        Some(next) if next.point.to(held.point).length() > distance + HAND => {
            next_from(next.normal)
        }
        next => next,
    };
    let (grip, feet) = (next.unwrap_or(held), character.state().position());
    let stance = grip.normal * (tuning.body.radius + 1e-3) - up * hang_depth(character);
    let wanted = (feet.to(grip.point) + stance).clamp_length(distance + SETTLE_SPEED * dt);
    let moved = character.travel(wanted, Response::Upright).moved;
    // A stair that it was lifted onto gives no speed.
    character.set_velocity(moved.clamp_length(wanted.length()) / dt);
    character.later().ledge.above = character.state().position().to(grip.point).dot(up) + 0.0;
    character.is_grounded().then_some("landed")
}

/// The direction along the ledge that the stick asks for. Held, it goes on round corners.
fn shimmy<G: Game>(character: &mut Character<'_, G>, out: Vec3) -> Vec3 {
    let (right, wish, stick) =
        (character.up().cross(out), character.wish(), character.input().movement());
    let unchanged = |([x, y], _): &([f32; 2], f32)| {
        x * stick[0] + y * stick[1] > ALIGNED * wish.length() * (x * x + y * y).sqrt()
    };
    let sideways = wish.dot(right).abs() > ALIGNED * wish.length();
    let begun = sideways.then(|| (stick.map(|axis| axis + 0.0), wish.dot(right).signum()));
    let memory = &mut character.later().ledge;
    memory.shimmy = memory.shimmy.filter(unchanged).or(begun);
    memory.shimmy.map_or(Vec3::ZERO, |(_, side)| right * (side * wish.length()))
}

/// Leaps off if the player looks away, and otherwise climbs up if there is room.
fn answer_jump<G: Game>(character: &mut Character<'_, G>, held: &Contact) -> Option<Reason> {
    let (ledge, above) = (&character.tuning().ledge, character.later().ledge.above);
    if character.forward().dot(held.normal) > 0.0 {
        character.launch(character.forward() * ledge.jump_out + character.up() * ledge.jump_up);
        character.raise(Event::take_off("ledge_jump"));
        return Some("jump");
    }
    let radius = character.tuning().body.radius;
    character.later().ledge.climb = character.find_climb(held, above - radius, above + radius);
    if character.later().ledge.climb.is_none() {
        character.raise(Event::refused(NAME, "no_room"));
    }
    None
}
