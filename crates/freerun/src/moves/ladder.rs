//! Ladders: a surface with the `ladder` flag, or a volume with it.
//!
//! The stick toward the ladder climbs and away from it descends, wherever the player looks. So
//! walking over its top goes on down it, forward or backward.

use super::{count_down, mantle, swim};
use crate::math::scalar::{clamp, max, parts};
use crate::tuning::table;
use crate::{
    Character, Climb, ClimbProgress, Contact, Event, Game, Move, Name, Reason, Response, Tuning,
    Vec3,
};
use serde::{Deserialize, Serialize};

const NAME: &str = "ladder";
/// How near the capsule a ladder must be to take it, and to keep it or to be the wall behind a volume.
const REACH: f32 = 0.15;
const WALL_REACH: f32 = 0.8;
/// The cosine of the angle from square within which the stick climbs. Beyond it, it steps sideways.
const SQUARE: f32 = 0.6;
/// A face that looks further up or down than this is no ladder.
const MAX_LEAN: f32 = 0.7;
/// A contact that looks further up than this is with the ladder's top.
const OVER_THE_TOP: f32 = 0.3;
/// A character that moves away faster than this, in m/s, is leaving and not arriving.
const LEAVING: f32 = 1.0;
/// How fast it closes the gap to the rungs, and its sideways speed as a share of its climbing speed.
const HUG_SPEED: f32 = 3.0;
const SIDESTEP: f32 = 0.5;
/// How long after walking off an edge a ladder below is still taken, and after leaving one none is.
const EDGE_TIME: f32 = 0.15;
const REGRAB_DELAY: f32 = 0.3;
/// The thinnest ladder volume that is sure to be found, in metres.
const THINNEST: f32 = 0.03;
/// A character that passes a ladder's top by more than this many metres in one tick is too fast to catch it.
const MAX_OVERSHOOT: f32 = 1.0;

table! {
    /// The `ladder` table.
    LadderTuning in "ladder" {
        /// Whether ladders can be climbed.
        enabled: bool = false;
        /// The speed up and down.
        speed: f32 = 3.0, "m/s", 0.1..=100.0;
        /// The speed away from the ladder of a jump.
        jump_out: f32 = 4.0, "m/s", 0.0..=300.0;
        /// The upward speed of a jump.
        jump_up: f32 = 4.0, "m/s", 0.0..=300.0;
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Memory {
    /// The horizontal direction out of the ladder.
    out: Vec3,
    top: Option<Climb>,
    /// Ticks until a push may take one again, and until a step over an edge may.
    delay: u32,
    edge_delay: u32,
    /// Ticks for which it counts as having just walked off an edge.
    edge: u32,
}

pub(super) struct Ladder;

impl<G: Game> Move<G> for Ladder {
    fn name(&self) -> &'static str {
        NAME
    }

    fn enabled(&self, tuning: &Tuning<G>) -> bool {
        tuning.ladder.enabled
    }

    #[inline]
    fn prepare(&self, character: &mut Character<'_, G>) {
        count_down(&mut character.later().ladder.delay);
        count_down(&mut character.later().ladder.edge_delay);
        count_down(&mut character.later().ladder.edge);
        // A swimmer who lifts off the bottom has not walked over an edge.
        if character.is_grounded() && character.state().mode() != swim::NAME {
            character.later().ladder.edge = character.rules().ticks(EDGE_TIME) + 1;
        }
    }

    fn prepare_withheld(&self, character: &mut Character<'_, G>) {
        self.prepare(character);
    }

    #[inline]
    fn should_start(&self, character: &mut Character<'_, G>) -> Option<Reason> {
        let pushed = if character.later().ladder.delay == 0 { pushed_at(character) } else { None };
        let (out, reason) = pushed
            .map(|out| (out, "pushed"))
            .or_else(|| Some((just_below(character)?, "from_above")))?;
        character.later().ladder.out = out.canonical();
        Some(reason)
    }

    fn start(&self, character: &mut Character<'_, G>) {
        character.take_jump();
        character.restore_air_jumps();
    }

    fn should_end(&self, character: &mut Character<'_, G>) -> Option<Reason> {
        let (ladder, Memory { out, top, .. }) =
            (&character.tuning().ladder, character.later().ladder.clone());
        if top.is_some() || !character.take_jump() {
            return None;
        }
        character.launch(out * ladder.jump_out + character.up() * ladder.jump_up);
        character.raise(Event::take_off("ladder_jump"));
        Some("jump")
    }

    fn advance(&self, character: &mut Character<'_, G>) -> Option<Reason> {
        let Some(mut top) = character.later().ladder.top else { return climb(character) };
        let duration = top.length() / (1.5 * character.tuning().ladder.speed);
        let progress = character.follow_climb(&mut top, duration);
        character.later().ladder.top = Some(top);
        (progress != ClimbProgress::Climbing).then(|| progress.reason())
    }

    fn end(&self, character: &mut Character<'_, G>, reason: Reason) {
        let delay = character.rules().ticks(REGRAB_DELAY);
        // One who has just climbed over the top may step back onto it.
        let edge_delay = if reason == "finished" { 0 } else { delay };
        character.later().ladder = Memory { delay, edge_delay, ..Memory::default() };
    }

    fn pushed(&self, _character: &mut Character<'_, G>, _impulse: Vec3) -> Option<Reason> {
        Some("pushed")
    }

    fn yields_to(&self, other: Name) -> bool {
        other != mantle::NAME
    }

    fn keeps_drift(&self) -> bool {
        true
    }
}

/// The direction out of a ladder that the stick pushes at.
fn pushed_at<G: Game>(character: &mut Character<'_, G>) -> Option<Vec3> {
    let in_volume = in_volume(character);
    if !(in_volume || character.is_near(REACH, |surface| surface.ladder)) {
        return None;
    }
    let wish = character.wish().try_normalize()?;
    if let Some(rungs) = find_rungs(character, -wish, REACH, in_volume) {
        let out = character.level(rungs.face_normal).normalize_or_zero();
        let leaving = (character.velocity() - character.velocity_of(rungs.id.body)).dot(out);
        // From the platform at its top, the back of a ladder is below the feet.
        let above = character.state().position().to(rungs.point).dot(character.up());
        let ahead = above > 0.5 * character.tuning().body.radius;
        return (ahead && leaving < LEAVING).then_some(out);
    }
    // A volume in the open is climbed from any side. One on a wall is only walked past.
    let up = character.up();
    let in_the_open = in_volume
        && volume_ahead(character, wish, character.state().height(), 0.0)
        && !character.nearby(WALL_REACH).iter().any(|wall| is_wall(wall, up));
    in_the_open.then_some(-wish)
}

/// The direction out of a ladder whose top the character has just walked over.
fn just_below<G: Game>(character: &mut Character<'_, G>) -> Option<Vec3> {
    let (up, velocity) = (character.up(), character.velocity());
    let Memory { edge, edge_delay, .. } = character.later().ladder;
    if character.is_grounded() || edge == 0 || edge_delay > 0 || velocity.dot(up) > 0.0 {
        return None;
    }
    let overshoot = character.level(velocity).length() * character.dt();
    if overshoot > MAX_OVERSHOOT {
        return None;
    }
    let out = character.level(velocity).try_normalize()?;
    let rungs = find_rungs_or_top(character, out, REACH + overshoot)?;
    character.level(rungs.face_normal).try_normalize()
}

fn in_volume<G: Game>(character: &Character<'_, G>) -> bool {
    character.volumes().any(|(_, volume)| volume.ladder)
}

/// As [`find_rungs`], and also at the very top, where a volume may still be beneath the capsule.
fn find_rungs_or_top<G: Game>(
    character: &mut Character<'_, G>,
    out: Vec3,
    reach: f32,
) -> Option<Contact> {
    find_rungs(character, out, reach, in_volume(character)).or_else(|| {
        let below = -0.5 * character.tuning().body.radius;
        let beneath = volume_ahead(character, -out, below, reach);
        beneath.then(|| find_rungs(character, out, reach, true))?
    })
}

/// The nearest part of a ladder that faces about along `out`. In a volume, any wall is one.
fn find_rungs<G: Game>(
    character: &mut Character<'_, G>,
    out: Vec3,
    reach: f32,
    in_volume: bool,
) -> Option<Contact> {
    if !(in_volume || character.is_near(reach, |surface| surface.ladder)) {
        return None;
    }
    let up = character.up();
    let nearby = character.nearby(if in_volume { max(reach, WALL_REACH) } else { reach });
    let rungs = nearby.iter().filter(|wall| {
        (in_volume || wall.surface.ladder) && is_wall(wall, up) && {
            let facing = wall.face_normal.reject(up).normalize_or_zero();
            facing.dot(out) >= SQUARE
                && wall.normal.reject(up).normalize_or_zero().dot(facing) >= SQUARE
        }
    });
    rungs.reduce(|best, wall| if wall.gap < best.gap - 1e-5 { wall } else { best }).copied()
}

fn is_wall(contact: &Contact, up: Vec3) -> bool {
    !contact.is_character && contact.face_normal.dot(up).abs() < MAX_LEAN
}

/// Whether a ladder volume is between the axis and `reach` beyond the capsule, at a height above the feet.
fn volume_ahead<G: Game>(
    character: &mut Character<'_, G>,
    ahead: Vec3,
    height: f32,
    reach: f32,
) -> bool {
    let axis = character.state().position().offset(character.up() * height);
    let probes = parts(character.tuning().body.radius + reach, THINNEST);
    (0..=probes + 1).any(|probe| {
        let point = axis.offset(ahead * (THINNEST * probe as f32));
        character.depth_in(point, 0.0, |volume| volume.ladder).is_some()
    })
}

/// One tick on the rungs.
fn climb<G: Game>(character: &mut Character<'_, G>) -> Option<Reason> {
    let (tuning, up, dt) = (character.tuning(), character.up(), character.dt());
    let (out, radius) = (character.later().ladder.out, tuning.body.radius);
    let rungs = find_rungs_or_top(character, out, WALL_REACH);
    let volume = character.volumes().find(|(_, volume)| volume.ladder).map(|(body, _)| body);
    let Some(body) = rungs.map(|rungs| rungs.id.body).or(volume) else {
        return Some("ladder_ended");
    };
    let face = rungs.map_or(out, |rungs| rungs.face_normal);
    let out = character.level(face).normalize_or_zero();
    character.ride(body);
    character.crouch(false);
    character.lock_facing(-out);
    character.later().ladder.out = out.canonical();

    let wish = character.wish();
    let climbs = wish.dot(out).abs() >= SQUARE * wish.length();
    let mut rise = if climbs { -wish.length() * wish.dot(out).signum() } else { 0.0 };
    if rise > 0.0 {
        let goes_on = rungs.is_some_and(|rungs| {
            rungs.surface.ladder && rungs.normal.dot(up) - face.dot(up) < OVER_THE_TOP
        }) || volume.is_some() && volume_ahead(character, -out, radius, 0.0);
        let reach = if goes_on { 0.5 * tuning.body.height } else { tuning.body.height };
        character.later().ladder.top = rungs.and_then(|mut rungs| {
            (rungs.normal, rungs.surface.ladder) = (out, true);
            character.find_climb(&rungs, -radius, reach)
        });
        rise *= f32::from(goes_on);
    }
    // Below the top, it hangs back to hold on. Above it, this is negative, and moves it out over the drop.
    let gap = rungs.map_or(0.0, |rungs| (rungs.gap + radius) * rungs.normal.dot(face) - radius);
    let below_the_foot =
        rungs.is_some_and(|rungs| rungs.normal.dot(up) - face.dot(up) < -OVER_THE_TOP);
    if below_the_foot && volume.is_none() && rise < 0.0 {
        return Some("ladder_ended");
    }
    let sideways = if climbs { Vec3::ZERO } else { wish.reject(out) * SIDESTEP };
    let velocity = (up.reject(face).normalize_or_zero() * rise + sideways) * tuning.ladder.speed;
    let hug = face * -clamp(gap, -HUG_SPEED * dt, HUG_SPEED * dt);
    let may_land = rise < 0.0 && gap > -0.05 * radius;
    character.set_velocity(velocity);
    character
        .travel(velocity * dt + hug, if may_land { Response::Upright } else { Response::Climbing });
    character.is_grounded().then_some("landed")
}
