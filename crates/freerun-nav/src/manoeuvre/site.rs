//! A pair of places that a manoeuvre is asked to join, and what can be found out about the way.

use freerun::{DVec3, Game, Ray, RayHit, Rules, Scratch, Tuning, Vec3, World, step};

use super::Aim;
use super::flight::jump_peak;
use super::trial::standing;
use crate::steering::{self, running_speed};

/// A run-up is followed for this many metres past the last place on its way.
const PAST_EDGE: f32 = 2.0;
/// A run that makes less than this share of its speed along its heading has met a wall.
const BLOCKED: f32 = 0.6;
/// A jump at a wall takes off early, by this share of the time that it takes to reach its top.
const WALL_LEAD: f32 = 0.7;
/// The least metres of a run-up, so that it has a direction.
const SHORTEST_RUN_UP: f32 = 0.01;
/// A trial run goes at most this many radii in a tick, so that it finds an edge as exactly at any
/// tick rate.
const EDGE_PRECISION: f32 = 0.33;

/// What ends a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Brink {
    /// An edge, or anything else that takes the character off its feet.
    Edge,
    Wall,
    Nothing,
}

/// Two places that a [`Manoeuvre`](super::Manoeuvre) is asked to join.
#[non_exhaustive]
pub struct Site<'a, G: Game = ()> {
    /// Where the character stands, with room for a run-up if there is any.
    pub start: DVec3,
    /// Where it should get to.
    pub target: DVec3,
    /// Against gravity.
    pub up: Vec3,
    /// The rules.
    pub rules: &'a Rules<G>,
    /// The last place on the way that can be walked to.
    pub(crate) edge: DVec3,
    pub(crate) world: &'a World,
    pub(crate) scratch: &'a mut Scratch<G>,
}

impl<'a, G: Game> Site<'a, G> {
    /// Straight at the target, taking off at the last moment before an edge, or in good time before a wall.
    pub fn aim(&mut self) -> Aim {
        self.aim_by(self.target).0
    }

    /// Whether a character that stands or jumps at the edge could see one at the target.
    pub fn is_in_sight(&self) -> bool {
        let (height, jump) = (self.tuning().body.height, jump_peak(self.tuning()).0);
        // Each is where to look from, the height of the eye there, and the height to look at on the
        // target. They are waist to waist, head to head, and over an obstacle from the top of a
        // jump.
        let views = [
            (self.edge, 0.5 * height, 0.5 * height),
            (self.start, 0.9 * height, 0.9 * height),
            (self.start, height + jump, 1.5 * height),
        ];
        views.into_iter().any(|(from, eye, seen)| {
            self.cast(from.offset(self.up * eye), self.target.offset(self.up * seen)).is_none()
        })
    }

    /// The first thing on the line between two points.
    pub fn cast(&self, from: DVec3, to: DVec3) -> Option<RayHit> {
        Ray::new(from, from.to(to), from.to(to).length(), self.rules.moment(0)).cast(self.world)
    }

    pub(crate) fn tuning(&self) -> &'a Tuning<G> {
        self.rules.tuning()
    }

    pub(crate) fn rise(&self) -> f32 {
        self.start.to(self.target).dot(self.up)
    }

    /// The horizontal way from the edge to the target.
    pub(crate) fn gap(&self) -> Vec3 {
        self.edge.to(self.target).reject(self.up)
    }

    /// An aim whose run-up heads for a point, and what ends that run.
    pub(crate) fn aim_by(&mut self, point: DVec3) -> (Aim, Brink) {
        let heading =
            self.start.to(point).reject(self.up).try_normalize().unwrap_or(self.up.cross(Vec3::X));
        let (distance, brink) = self.run(heading);
        let distance = match brink {
            Brink::Edge => distance,
            Brink::Wall => {
                distance - WALL_LEAD * running_speed(self.tuning()) * jump_peak(self.tuning()).1
            }
            Brink::Nothing => self.start.to(self.edge).dot(heading),
        };
        let aim = Aim::new(
            self.start,
            self.start.offset(heading * distance.max(SHORTEST_RUN_UP)),
            heading,
        );
        (Aim { target: Some(self.target), ..aim }, brink)
    }

    /// How far the character can run along a heading.
    fn run(&mut self, heading: Vec3) -> (f32, Brink) {
        let (tuning, dt) = (self.tuning(), self.rules.dt());
        let limit = self.start.to(self.edge).dot(heading) + PAST_EDGE;

        let speed = running_speed(tuning).min(EDGE_PRECISION * tuning.body.radius / dt);
        let mut state = standing(self.start, self.rules, self.world, self.scratch);
        let input =
            steering::push(&state, tuning, heading, heading * (speed / running_speed(tuning)));
        let mut distance = 0.0;
        while distance < limit {
            state = state.with_velocity(heading * speed);
            step(&mut state, &input, &[], self.rules, self.world, self.scratch);
            let now = self.start.to(state.position()).dot(heading);
            if state.mode() != "walk" || (now - distance).abs() > PAST_EDGE {
                return (distance, Brink::Edge);
            }
            if now - distance < BLOCKED * speed * dt {
                return (now, Brink::Wall);
            }
            distance = now;
        }
        (distance, Brink::Nothing)
    }
}
