//! Following a route, one input a tick.
//!
//! Links were proved from a standstill, and a follower comes to them at a run. So just before each
//! it rehearses the manoeuvre from its real state. If that lands, it flows straight on. If not, it
//! stops at the very spot that the proof started from, and tries from there.

mod crossing;
mod walking;

use freerun::{DVec3, Game, Geometry, Input, Ray, Rules, Scratch, State};

use crate::manoeuvre::{Memory, standing};
use crate::map::Stance;
use crate::steering::is_afoot;
use crate::stored::Origin;
use crate::{Graph, NoRoute, Route};

/// The least seconds between two plans for a target that moves, or after one that found nothing.
const PLANNING_INTERVAL: f32 = 0.5;
/// The seconds added to the cost of a link each time that it fails.
const PENALTY: f32 = 20.0;
/// Penalties are forgotten this many seconds after the last failure.
const PENALTY_TIME: f32 = 30.0;
/// After getting stuck, a route follows this many links exactly before it cuts any corner.
const CAREFUL_LINKS: usize = 6;
/// How far a target may be under its floor, or from where a character comes to rest there, as a
/// share of the character's height.
const GOAL_SLACK: f32 = 0.25;
/// The length of the ray for a target's floor, in heights. It starts that slack above the target,
/// and ends two heights below.
const GOAL_RAY: f32 = 2.25;

/// What a [`Follower`] is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// It has no target.
    #[default]
    Idle,
    /// It is on its way, or waiting for a lift, a door or a cooldown.
    Travelling,
    /// It stands at its target, and goes back there if it is pushed away.
    Arrived,
    /// It has no route. It looks again twice a second.
    Lost(NoRoute),
}

#[derive(Clone, Copy, Debug)]
enum Activity {
    /// On a walk, or with nowhere to go.
    Walking {
        has_rehearsed: bool,
    },
    /// At the start of a crossing, since this tick.
    Waiting(u64),
    Crossing(Memory),
    /// Off its feet after a push or a fall.
    Recovering(Memory),
}

const WALKING: Activity = Activity::Walking { has_rehearsed: false };

/// A route, and how far along it the character is.
#[derive(Clone, Debug)]
struct Plan {
    route: Route,
    /// The target and the graph that it was made for.
    target: DVec3,
    origin: Origin,
    leg: usize,
    /// Where this leg began.
    from: DVec3,
    /// The least distance to the leg's end so far, and when.
    headway: (f32, u64),
}

/// What a follower reads on one tick.
struct View<'a, G: Game> {
    graph: &'a Graph<G>,
    state: &'a State<G>,
    rules: &'a Rules<G>,
    geometry: &'a dyn Geometry,
}

impl<G: Game> View<'_, G> {
    fn tuning(&self) -> &freerun::Tuning<G> {
        self.rules.for_profile(self.state.profile()).tuning()
    }

    fn seconds_since(&self, tick: u64) -> f32 {
        self.state.tick().abs_diff(tick) as f32 * self.rules.dt()
    }

    fn locate(&self, feet: DVec3) -> Option<u32> {
        let (map, moment) = (&self.graph.map, self.rules.moment(self.state.tick()));
        feet.is_finite()
            .then(|| map.locate_in(feet, self.geometry, moment).or_else(|| map.locate(feet)))?
    }

    /// The place of a target, and the point on its floor to stop at.
    fn goal(&self, target: DVec3, scratch: &mut Scratch<G>) -> Option<(u32, DVec3)> {
        let (map, up) = (&self.graph.map, self.graph.map.lattice.up());
        let ray = Ray::new(
            target.offset(up * (GOAL_SLACK * map.height)),
            -up,
            GOAL_RAY * map.height,
            self.rules.moment(self.state.tick()),
        );
        // A character can stand a little beyond an edge, where a ray finds nothing.
        let stood = standing(target, self.rules, self.geometry, scratch);
        let stays =
            is_afoot(&stood) && target.to(stood.position()).length() < GOAL_SLACK * map.height;
        let floor = stays
            .then_some(stood.position())
            .or_else(|| ray.cast(self.geometry).map(|hit| hit.point));
        let place = floor.and_then(|floor| self.locate(floor)).or_else(|| self.locate(target))?;
        let on_floor = map.on_floor(place, target);
        let is_there = |floor: &DVec3| floor.to(on_floor).length() < 0.5 * map.height;
        let fallback = if map.place(place).stance == Stance::Swimming {
            on_floor
        } else {
            map.position(place)
        };
        Some((place, floor.filter(is_there).unwrap_or(fallback)))
    }
}

/// Takes one character to a target, by inputs alone.
///
/// It finds its way again when it is pushed, when a door shuts, and when the target moves.
#[derive(Debug)]
pub struct Follower<G: Game = ()> {
    target: Option<DVec3>,
    status: Status,
    plan: Option<Plan>,
    planned_at: Option<u64>,
    activity: Activity,
    /// Seconds added to links that have failed, sorted by link, and the tick of the last failure.
    penalties: Vec<(u32, f32)>,
    failed_at: u64,
    /// Whether the next plan starts from place to place, with no short cuts.
    is_careful: bool,
    scratch: Scratch<G>,
}

impl<G: Game> Default for Follower<G> {
    fn default() -> Self {
        Self {
            target: None,
            status: Status::Idle,
            plan: None,
            planned_at: None,
            activity: WALKING,
            penalties: Vec::new(),
            failed_at: 0,
            is_careful: false,
            scratch: Scratch::default(),
        }
    }
}

impl<G: Game> Follower<G> {
    /// A follower on its way to a point.
    pub fn to(target: impl Into<DVec3>) -> Self {
        Self { target: Some(target.into()), status: Status::Travelling, ..Self::default() }
    }

    /// Sets where to go, or with `None` to stop. It may be called on every tick, to chase something.
    pub fn set_target(&mut self, target: Option<DVec3>) {
        if target != self.target {
            self.status = if target.is_some() { Status::Travelling } else { Status::Idle };
        }
        self.target = target;
    }

    /// Where it is going.
    pub fn target(&self) -> Option<DVec3> {
        self.target
    }

    /// What it was doing at the latest [`input`](Self::input).
    pub fn status(&self) -> Status {
        self.status
    }

    /// The route that it is on, from where it last planned.
    pub fn route(&self) -> Option<&Route> {
        self.plan.as_ref().map(|plan| &plan.route)
    }

    /// The input for the step that leaves `state`. Call it once for each tick.
    pub fn input(
        &mut self,
        graph: &Graph<G>,
        state: &State<G>,
        rules: &Rules<G>,
        geometry: &dyn Geometry,
    ) -> Input<G> {
        let view = View { graph, state, rules, geometry };
        if self.plan.as_ref().is_some_and(|plan| plan.origin != graph.origin) {
            self.penalties.clear();
            self.abandon_plan();
        }
        if let Some(input) = self.cross(&view).or_else(|| self.recover(&view)) {
            return input;
        }
        self.keep_plan_fresh(&view);
        let input = match self.activity {
            Activity::Waiting(since) => self.wait(&view, since),
            _ => self.walk(&view),
        };
        self.cross(&view).or(input).unwrap_or(state.last_input().neutral())
    }

    fn abandon_plan(&mut self) {
        (self.plan, self.planned_at, self.activity) = (None, None, WALKING);
    }

    fn keep_plan_fresh(&mut self, view: &View<'_, G>) {
        let Some(target) = self.target else { return self.abandon_plan() };
        let is_early =
            self.planned_at.is_some_and(|tick| view.seconds_since(tick) < PLANNING_INTERVAL);
        if is_early || self.plan.as_ref().is_some_and(|plan| plan.target == target) {
            return;
        }
        if view.seconds_since(self.failed_at) > PENALTY_TIME {
            self.penalties.clear();
        }
        let plan = self.plan_for(view, target);
        self.status = plan.as_ref().map_or_else(|why| Status::Lost(*why), |_| Status::Travelling);
        (self.plan, self.planned_at, self.activity) = (plan.ok(), Some(view.state.tick()), WALKING);
    }

    fn plan_for(&mut self, view: &View<'_, G>, target: DVec3) -> Result<Plan, NoRoute> {
        let (graph, from) = (view.graph, view.state.position());
        let start = view.locate(from).ok_or(NoRoute::StartOffFloor)?;
        let (goal, end) = view.goal(target, &mut self.scratch).ok_or(NoRoute::GoalOffFloor)?;
        let links =
            graph.guide.search(&graph.map, [start, goal], view.state.loadout(), &self.penalties);
        let exact = if std::mem::take(&mut self.is_careful) { CAREFUL_LINKS } else { 0 };
        let route =
            Route::along(&graph.map, (start, from), &links.ok_or(NoRoute::NotFound)?, end, exact);
        Ok(Plan {
            route,
            target,
            origin: graph.origin,
            leg: 0,
            from,
            headway: (f32::INFINITY, view.state.tick()),
        })
    }

    fn penalise(&mut self, link: u32, tick: u64) {
        self.failed_at = tick;
        match self.penalties.binary_search_by_key(&link, |&(link, _)| link) {
            Ok(at) => self.penalties[at].1 += PENALTY,
            Err(at) => self.penalties.insert(at, (link, PENALTY)),
        }
    }

    /// Gives up the present leg, and avoids its link for a while.
    fn fail_leg(&mut self, view: &View<'_, G>) {
        if let Some(link) = self.plan.as_ref().and_then(|plan| plan.route.legs[plan.leg].link) {
            self.penalise(link, view.state.tick());
        }
        self.abandon_plan();
    }

    fn next_leg(&mut self, view: &View<'_, G>) {
        self.activity = WALKING;
        if let Some(plan) = &mut self.plan {
            plan.leg += 1;
            (plan.from, plan.headway) = (view.state.position(), (f32::INFINITY, view.state.tick()));
        }
    }
}
