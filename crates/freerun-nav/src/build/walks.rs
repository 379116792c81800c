//! Linking each place to its neighbours, by walking there.
//!
//! What can be walked does not depend on the tick rate, so this steps at a slow one. It is the real
//! step all the same: stairs, slopes, gaps and doorways need no rules of their own here.

use freerun::{Button, DVec3, Game, Scratch, State, Vec3};

use super::Setting;
use super::bounds::Bounds;
use crate::lattice::AROUND;
use crate::manoeuvre::{Stage, standing};
use crate::map::{Link, Map, Stance, Way};
use crate::steering::{across, go_to, push, running_speed};

/// The steepest that stairs can be, as rise over run.
const STEEPEST: f32 = 2.5;
/// A walk has reached a place once it is within this many radii of it.
const WALK_ARRIVED: f32 = 0.25;
/// The same for a swim, which steers less exactly.
const SWIM_ARRIVED: f32 = 1.2;
/// A tick that covers less than this share of the expected distance was blocked.
const BLOCKED_HEADWAY: f32 = 0.2;
/// One that covers less than this share was deflected.
const STRAIGHT_HEADWAY: f32 = 0.97;
/// The longest that a walk waits for a door or a lift to get out of its way, in seconds.
const GATE_PATIENCE: f32 = 20.0;
/// The same for a body that never leaves the spot, such as one that only turns.
const SPINNER_PATIENCE: f32 = 3.0;
/// A door counts as set off if what does that is within this many spacings.
const TRIGGER_REACH: f64 = 6.0;
/// The seconds added to a walk that a moving body may block.
const GATE_COST: f32 = 0.3;
/// Speeds count as at least these, in m/s, so that nothing is divided by zero.
const LEAST_SWIM_SPEED: f32 = 0.1;
const LEAST_WALK_SPEED: f32 = 0.01;
/// Every link takes some time, which a search relies on.
const LEAST_SECONDS: f32 = 1e-3;
/// Two large squares are one floor if they are within this many spacings of one plane.
const SAME_PLANE: f32 = 0.1;
/// A swim fails after this many seconds, plus [`SWIM_SLOWNESS`] times what a straight one would
/// take.
const SWIM_GRACE: f32 = 0.75;
const SWIM_SLOWNESS: f32 = 3.0;
/// A swimmer's contact is with the bed, and not with a wall, if its normal points up by more than
/// this.
const BED_NORMAL: f32 = 0.7;

/// For each place, the others that are near enough to try walking to.
pub(super) fn neighbours<G: Game>(map: &Map, setting: &Setting<'_, G>) -> Vec<(u32, Vec<u32>)> {
    let body = &setting.rules.tuning().body;
    let (sin, cos) = libm::sincosf(body.max_slope.to_radians());
    let mut all: Vec<(u32, Vec<u32>)> =
        (0..map.places.len() as u32).map(|id| (id, Vec::new())).collect();
    for (place, id) in map.places.iter().zip(0..) {
        for other_id in map.places_over(place.square.beside([-1, -1]), place.square.beside([1, 1]))
        {
            let other = map.place(other_id);
            let [run, rise] = [
                map.lattice.across(place.position, other.position).length(),
                map.lattice.rise(place.position, other.position),
            ];
            let swimmers =
                [place, other].iter().filter(|end| end.stance == Stance::Swimming).count();
            let is_near = match (swimmers, other.square.size) {
                (2, _) => true,
                (_, 0) => rise.abs() <= run * STEEPEST.max(sin / cos) + body.step_height,
                // A large square's floor goes on all round it, so anything off that plane is another floor.
                _ => {
                    let off_plane = place.position.to(map.on_floor(other_id, place.position));
                    off_plane.length() <= body.step_height + body.radius
                }
            };
            if is_near && other_id != id {
                all[id as usize].1.push(other_id);
                // A larger square does not look for the smaller ones beside it.
                if other.square.size > place.square.size {
                    all[other_id as usize].1.push(id);
                }
            }
        }
    }
    all
}

/// How a walk went.
#[derive(Clone, Copy)]
struct Walk {
    seconds: f32,
    was_straight: bool,
}

/// The walks from one place, and whether all of them were straight and plain.
pub(super) fn from_place<G: Game>(
    map: &Map,
    setting: &Setting<'_, G>,
    (from, others): &(u32, Vec<u32>),
    scratch: &mut Scratch<G>,
) -> (Vec<Link>, bool) {
    let start = standing(map.position(*from), &setting.walking, &setting.still, scratch);
    let mut is_plain = true;
    let links = others.iter().filter_map(|&to| {
        let (end, swims) =
            (map.position(to), [*from, to].map(|id| map.place(id).stance == Stance::Swimming));
        let (walk, way) = if is_open_floor(map, &start, [*from, to]) {
            let speed = if swims[0] {
                setting.rules.tuning().swim.speed.max(LEAST_SWIM_SPEED)
            } else {
                map.speed
            };
            (
                Walk { seconds: start.position().to(end).length() / speed, was_straight: true },
                Way::Walk,
            )
        } else if swims.contains(&true) {
            (swim(setting, start.clone(), end, scratch)?, Way::Walk)
        } else {
            let is_low = [*from, to].iter().any(|&id| map.place(id).stance == Stance::Crouching);
            let upright = if is_low {
                Err(true)
            } else {
                stride(setting, start.clone(), end, false, scratch)
            };
            match upright {
                Ok(walk) => (walk, Way::Walk),
                Err(true) => {
                    (stride(setting, start.clone(), end, true, scratch).ok()?, Way::Crouch)
                }
                Err(false) => return None,
            }
        };
        let is_gate = way == Way::Walk && !swims[0] && setting.is_swept([start.position(), end]);
        if is_gate && !gets_past(setting, start.clone(), end, scratch) {
            return None;
        }
        is_plain &= walk.was_straight && way == Way::Walk && !is_gate && swims[0] == swims[1];
        let (seconds, way) =
            if is_gate { (walk.seconds + GATE_COST, Way::Gate) } else { (walk.seconds, way) };
        Some(Link { from: *from, to, seconds: seconds.max(LEAST_SECONDS), way })
    });
    (links.collect(), is_plain)
}

/// Whether two places are large squares of the same still floor or water. Nothing can be between
/// those, so the walk need not be played.
fn is_open_floor<G: Game>(map: &Map, start: &State<G>, ends: [u32; 2]) -> bool {
    let [from, to] = ends.map(|place| map.place(place));
    [from, to].iter().all(|place| place.square.size > 0 && place.stance == from.stance)
        && from.position.to(to.position).dot(from.normal).abs() < SAME_PLANE * map.lattice.spacing
        && start.velocity().reject(start.up()) == Vec3::ZERO
        && start.ground().is_none_or(|ground| ground.surface.conveyor == Vec3::ZERO)
}

/// The squares round a place that none of its links lead to, as bits.
pub(super) fn rim(map: &Map, from: u32) -> u8 {
    let square = map.place(from).square;
    let is_linked = |step| {
        map.links_from(from).iter().any(|link| {
            let other = map.place(link.to).square;
            other.contains(square.beside(step)) || square.beside(step).contains(other)
        })
    };
    AROUND.into_iter().zip(0..).map(|(step, bit)| u8::from(!is_linked(step)) << bit).sum()
}

/// Walks to a point at a steady speed. A failure says whether something was in the way.
fn stride<G: Game>(
    setting: &Setting<'_, G>,
    mut state: State<G>,
    end: DVec3,
    crouches: bool,
    scratch: &mut Scratch<G>,
) -> Result<Walk, bool> {
    let (rules, tuning) = (&setting.walking, setting.walking.tuning());
    let top = if crouches {
        tuning.walk.crouch_speed.max(LEAST_WALK_SPEED)
    } else {
        running_speed(tuning)
    };
    let (mut walk, mut stage) =
        (Walk { seconds: 0.0, was_straight: true }, Stage::Fixed(&setting.still));
    loop {
        let way = across(&state, end);
        let (distance, direction) = (way.length(), way.normalize_or_zero());
        if distance < WALK_ARRIVED * tuning.body.radius {
            let is_level = state.position().to(end).dot(state.up()).abs() < tuning.body.radius;
            walk.seconds += distance / top;
            return if is_level { Ok(walk) } else { Err(false) };
        }
        let belt =
            state.ground().map_or(Vec3::ZERO, |ground| ground.surface.conveyor.reject(state.up()));
        let fastest = (top + belt.dot(direction)).max(LEAST_WALK_SPEED);
        let speed = fastest.min(distance / rules.dt());
        let own = (direction * speed - belt).clamp_length(top);
        state = state.with_velocity(own);
        let input =
            push(&state, tuning, direction, own / top).with_button(Button::Crouch, crouches);
        stage.step(&mut state, &input, rules, scratch);
        let headway = (distance - across(&state, end).length()) / (speed * rules.dt());
        if state.mode() != "walk" || headway < BLOCKED_HEADWAY {
            return Err(state.mode() == "walk");
        }
        walk.was_straight &= headway > STRAIGHT_HEADWAY;
        walk.seconds += rules.dt() * speed / fastest;
    }
}

/// Swims to a point, or into or out of the water.
fn swim<G: Game>(
    setting: &Setting<'_, G>,
    state: State<G>,
    end: DVec3,
    scratch: &mut Scratch<G>,
) -> Option<Walk> {
    let (rules, tuning) = (&setting.walking, setting.walking.tuning());
    let (way, speed) = (state.position().to(end), tuning.swim.speed.max(LEAST_SWIM_SPEED));
    let mut state = state.with_velocity(way.normalize_or_zero() * speed);
    let (mut stage, mut was_straight) = (Stage::Fixed(&setting.still), true);
    for tick in 1..=rules.ticks(SWIM_GRACE + SWIM_SLOWNESS * way.length() / speed) {
        let input = go_to(&state, tuning, rules.dt(), end, speed);
        stage.step(&mut state, &input, rules, scratch);
        was_straight &=
            scratch.contacts().iter().all(|contact| contact.normal.dot(state.up()) > BED_NORMAL);
        let left = state.position().to(end).length();
        if left < SWIM_ARRIVED * tuning.body.radius && crate::steering::is_afoot(&state) {
            return Some(Walk { seconds: rules.seconds(tick) + left / speed, was_straight });
        }
    }
    None
}

/// Whether a character that keeps walking reaches a point in time, with the moving bodies in its
/// way.
fn gets_past<G: Game>(
    setting: &Setting<'_, G>,
    mut state: State<G>,
    end: DVec3,
    scratch: &mut Scratch<G>,
) -> bool {
    let (rules, tuning) = (&setting.walking, setting.walking.tuning());
    let (mut world, near) =
        (setting.world.clone(), Bounds::around([setting.lattice.local(end)]).grown(TRIGGER_REACH));
    for (_, door) in setting.triggers.iter().filter(|(bounds, _)| bounds.overlaps(&near)) {
        world.trigger(rules.moment(0), *door);
    }
    let mut stage = Stage::Live(Box::new(world));
    state = State::new(state.position(), rules);
    let here = Bounds::around([setting.lattice.local(end)]).grown(0.5);
    let never_leaves = setting
        .movers
        .iter()
        .any(|mover| mover.poses.iter().all(|(_, bounds)| bounds.overlaps(&here)));
    let patience = if never_leaves { SPINNER_PATIENCE } else { GATE_PATIENCE };
    (0..rules.ticks(patience)).any(|_| {
        let input = go_to(&state, tuning, rules.dt(), end, 0.0);
        stage.step(&mut state, &input, rules, scratch);
        let rise = state.position().to(end).dot(state.up());
        state.is_grounded()
            && across(&state, end).length() < 0.5 * tuning.body.radius
            && rise.abs() <= tuning.body.step_height
    })
}
