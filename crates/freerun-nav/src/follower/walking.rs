//! The follower on foot: corners, the way in to a crossing, and noticing that it gets nowhere.

use freerun::{Button, DVec3, Game, Input, Vec3};

use super::{Activity, Follower, Plan, Status, View};
use crate::manoeuvre::Memory;
use crate::map::Way;
use crate::steering::{across, go_to, grip, running_speed, stick_toward, with_stick};

/// How many radii a corner may be cut or overshot by on open floor.
const OPEN_LEEWAY: f32 = 1.5;
/// The same beside a wall or a drop.
const EDGE_LEEWAY: f32 = 0.5;
/// A character is at rest on a spot within this many metres of it, and below [`SPOT_SPEED`] in m/s.
const SPOT_DISTANCE: f32 = 0.03;
const SPOT_SPEED: f32 = 0.3;
/// How near in metres a character must be to have arrived, if it can get no nearer.
const NEAR_ENOUGH: f32 = 0.45;
/// A character is stuck after this many seconds without getting nearer.
const PATIENCE: f32 = 0.4;
/// The same at a door, which may be about to open.
const GATE_PATIENCE: f32 = 2.5;
/// Less than this many metres is no headway.
const HEADWAY: f32 = 0.02;
/// A crossing is rehearsed this many metres before the character would have to brake for it.
const REHEARSAL_LEAD: f32 = 0.5;
/// The spacings around a stuck character within which blocked links are looked for.
const SURVEY: f32 = 6.0;
/// The fastest that the view turns on foot, in degrees a second.
const TURN_RATE: f32 = 720.0;
/// A leg's end is on another floor if it is this many heights above or below, beyond what
/// [`STEEPEST`] allows.
const OTHER_FLOOR: f32 = 0.9;
/// The steepest that the rest of a leg is taken to be, as rise over run.
const STEEPEST: f32 = 2.0;
/// A character has left its leg once it is this many spacings to the side, plus its braking
/// distance.
const STRAYED: f32 = 1.5;
/// These two keep a leg with no length, and a corner with no turn, from dividing by zero.
const LEAST_LENGTH_SQUARED: f32 = 1e-6;
const LEAST_TURN_SQUARED: f32 = 1e-3;

impl<G: Game> Follower<G> {
    pub(super) fn walk(&mut self, view: &View<'_, G>) -> Option<Input<G>> {
        while self.plan.as_ref().is_some_and(|plan| has_passed(view, plan)) {
            self.next_leg(view);
        }
        let (state, plan) = (view.state, self.plan.as_mut()?);
        let (leg, is_last) = (plan.route.legs[plan.leg], plan.leg + 1 == plan.route.legs.len());
        let distance = distance_to(view, leg.end);
        if distance < plan.headway.0 - HEADWAY || state.is_frozen() {
            plan.headway = (distance, state.tick());
        }
        let patience = if leg.way == Way::Gate { GATE_PATIENCE } else { PATIENCE };
        let is_stuck = view.seconds_since(plan.headway.1) > patience;
        let is_there = is_on_spot(view, leg.end) || (is_stuck && distance < NEAR_ENOUGH);
        let (has_strayed, arrival) = (has_strayed(view, plan), arrival_speed(view, plan));
        let is_for_target = Some(plan.target) == self.target;

        if is_last
            && !has_strayed
            && (is_there || (self.status == Status::Arrived && distance < NEAR_ENOUGH))
        {
            self.status = if is_for_target { Status::Arrived } else { Status::Travelling };
            return None;
        }
        self.status = Status::Travelling;
        if has_strayed {
            self.abandon_plan();
            return None;
        }
        if self.approach_crossing(view, distance, is_there) {
            return None;
        }
        if is_stuck {
            self.find_way_round(view);
            return None;
        }
        Some(steer(view, leg.end, arrival).with_button(Button::Crouch, leg.way == Way::Crouch))
    }

    /// Starts the crossing that this leg leads to, or starts to wait for it. Returns whether it did.
    fn approach_crossing(&mut self, view: &View<'_, G>, distance: f32, is_there: bool) -> bool {
        let Some((crossing, to)) = self.crossing(view, 1) else { return false };
        let braking = view.state.velocity().length_squared() / (2.0 * grip(view.tuning()));
        let is_due = matches!(self.activity, Activity::Walking { has_rehearsed: false })
            && distance < braking + REHEARSAL_LEAD;
        if is_due && crossing.aim.deck.is_none() && Self::is_ready(view, crossing) {
            self.activity = Activity::Walking { has_rehearsed: true };
            if self.rehearse(view, (crossing, to)) {
                self.next_leg(view);
                self.activity = Activity::Crossing(Memory::starting(view.state));
                return true;
            }
        }
        if is_there {
            self.next_leg(view);
            self.activity = Activity::Waiting(view.state.tick());
        }
        is_there
    }

    /// Avoids this leg's link, and all others nearby that something now blocks, such as a door.
    fn find_way_round(&mut self, view: &View<'_, G>) {
        let (map, feet, tick) = (&view.graph.map, view.state.position(), view.state.tick());
        let reach = SURVEY * map.lattice.spacing;
        for place in map
            .places_around(feet, reach)
            .filter(|&place| map.lattice.rise(feet, map.position(place)).abs() < reach)
        {
            for (link, id) in map.links_from(place).iter().zip(map.link_ids(place)) {
                let is_clear = || {
                    map.is_clear(
                        map.position(place),
                        map.position(link.to),
                        view.geometry,
                        view.rules.moment(tick),
                    )
                };
                if map.crossing_of(link).is_none() && !is_clear() {
                    self.penalise(id, tick);
                }
            }
        }
        self.is_careful = true;
        self.fail_leg(view);
    }
}

/// On foot only the horizontal distance counts, since the floor sets the height.
fn distance_to<G: Game>(view: &View<'_, G>, point: DVec3) -> f32 {
    let swims = view.state.mode() == "swim";
    if swims { view.state.position().to(point) } else { across(view.state, point) }.length()
}

fn is_on_spot<G: Game>(view: &View<'_, G>, spot: DVec3) -> bool {
    let distance = distance_to(view, spot);
    if view.state.mode() == "swim" {
        return distance < NEAR_ENOUGH;
    }
    distance < SPOT_DISTANCE && view.state.velocity().length() < SPOT_SPEED
}

fn leeway<G: Game>(view: &View<'_, G>, place: u32) -> f32 {
    view.tuning().body.radius
        * if view.graph.map.place(place).is_open { OPEN_LEEWAY } else { EDGE_LEEWAY }
}

/// Whether the character is at the end of a leg that another walk follows.
fn has_passed<G: Game>(view: &View<'_, G>, plan: &Plan) -> bool {
    let [leg, next, ..] = plan.route.legs[plan.leg..] else { return false };
    let (way, stride) =
        (across(view.state, leg.end), view.state.velocity().length() * view.rules.dt());
    let is_behind = way.dot(plan.from.to(leg.end)) < 0.0;
    let swimming = if view.state.mode() == "swim" { NEAR_ENOUGH } else { 0.0 };
    let within =
        leeway(view, leg.place).max(swimming) * if is_behind { 2.0 } else { 1.0 } + 0.5 * stride;
    !matches!(next.way, Way::Crossing(_))
        && distance_to(view, leg.end) < within
        && !has_strayed(view, plan)
}

/// Whether the character is so far from its leg that it must have been pushed, or have fallen.
fn has_strayed<G: Game>(view: &View<'_, G>, plan: &Plan) -> bool {
    let (state, map, end) = (view.state, &view.graph.map, plan.route.legs[plan.leg].end);
    let (leg, gone) =
        (map.lattice.across(plan.from, end), map.lattice.across(plan.from, state.position()));
    let share = (gone.dot(leg) / leg.length_squared().max(LEAST_LENGTH_SQUARED)).clamp(0.0, 1.0);
    let skid = state.velocity().length_squared() / (2.0 * grip(view.tuning()));
    // A long leg may go over a hill, so its height is known only near its end.
    let (to_go, rise) = (across(state, end).length(), map.lattice.rise(state.position(), end));
    let is_on_other_floor =
        state.mode() != "swim" && rise.abs() > OTHER_FLOOR * map.height + STEEPEST * to_go;
    (gone - leg * share).length() > STRAYED * map.lattice.spacing + skid || is_on_other_floor
}

/// The speed at the end of this leg from which the corners and stops ahead can be made.
fn arrival_speed<G: Game>(view: &View<'_, G>, plan: &Plan) -> f32 {
    let (tuning, lattice) = (view.tuning(), &view.graph.map.lattice);
    let (top, grip) = (running_speed(tuning), grip(tuning));
    let (mut from, mut ahead, mut slowest) = (view.state.position(), 0.0, top);
    for (index, leg) in plan.route.legs.iter().enumerate().skip(plan.leg) {
        let next =
            plan.route.legs.get(index + 1).filter(|next| !matches!(next.way, Way::Crossing(_)));
        let onward = next.map_or(Vec3::ZERO, |next| lattice.across(leg.end, next.end));
        let straightness =
            lattice.across(from, leg.end).normalize_or_zero().dot(onward.normalize_or_zero());
        // It must be able to brake its speed across the next leg before it has drifted past the
        // leeway.
        let sideways =
            (1.0 - straightness.max(0.0) * straightness).clamp(LEAST_TURN_SQUARED, 1.0).sqrt();
        let corner = match next {
            None => 0.0,
            Some(next) if next.way == Way::Crouch => tuning.walk.crouch_speed,
            Some(_) => (2.0 * grip * leeway(view, leg.place)).sqrt() / sideways,
        };
        slowest = slowest.min((corner * corner + 2.0 * grip * ahead).sqrt());
        (from, ahead) = (leg.end, ahead + onward.length());
        if next.is_none() || 2.0 * grip * ahead > top * top {
            break;
        }
    }
    slowest
}

/// Goes to a point. The view turns smoothly, and the stick is set so that the feet go straight
/// there meanwhile.
fn steer<G: Game>(view: &View<'_, G>, point: DVec3, arrival: f32) -> Input<G> {
    let (state, tuning, dt) = (view.state, view.tuning(), view.rules.dt());
    let input = go_to(state, tuning, dt, point, arrival);
    if state.mode() == "swim" {
        return input;
    }
    let (yaw, is_near) =
        (state.last_input().yaw(), across(state, point).length() < tuning.body.radius);
    let turn = if is_near { 0.0 } else { libm::remainderf(input.yaw() - yaw, 360.0) };
    let input = input.with_look(yaw + turn.clamp(-TURN_RATE * dt, TURN_RATE * dt), 0.0);
    with_stick(state, input, stick_toward(state, tuning, dt, point, arrival))
}
