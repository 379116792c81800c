//! A character in the middle of a step: what a move can see and do.

mod drift;
mod effects;
mod eyes;
mod facing;
mod heading;
mod modes;
mod motion;
mod profiles;
mod root_motion;
mod sensing;
mod surroundings;
mod volumes;

pub(crate) use drift::{Drift, SAME_MOTION};
pub(crate) use effects::Influences;
pub(crate) use eyes::MAX_STEP_LAG;
pub use facing::{FacingMode, FacingTuning};
pub(crate) use heading::Heading;
pub(crate) use root_motion::Playing;
pub use sensing::Anchor;
pub(crate) use surroundings::Base;
pub(crate) use volumes::{Occupied, VolumeBuffers};

use crate::collision::{Dimensions, Fit, Solver, Space};
use crate::limits::{MAX_COORDINATE, MAX_SPEED};
use crate::math::scalar::{self, clamp};
use crate::moves::BuiltIn;
use crate::state::Later;
use crate::{
    Button, DVec3, Event, Game, Geometry, Input, Reason, Rules, Scratch, State, Tuning, Vec3,
};

/// A character in the middle of a step, as a [`Move`](crate::Move) sees it.
///
/// There is no way to write its position: every displacement goes through the solver. Velocities
/// here are relative to whatever the character rides, or [drifts](crate::Move::keeps_drift) with.
pub struct Character<'a, G: Game = ()> {
    state: &'a mut State<G>,
    input: &'a Input<G>,
    /// The rules of its profile, and those that hold every profile.
    rules: &'a Rules<G>,
    all_rules: &'a Rules<G>,
    dimensions: Dimensions,
    space: Space<'a>,
    events: &'a mut Vec<Event<G>>,
    buffers: &'a mut VolumeBuffers,
    heading: &'a mut Heading,
    tick: Tick,
}

/// What lasts for one step only.
struct Tick {
    /// The level direction looked along.
    forward: Vec3,
    wish: Vec3,
    speed_scale: f32,
    force: Vec3,
    /// Why the mode must end.
    interruption: Option<Reason>,
    /// The velocity with which it reached the ground.
    landing: Option<Vec3>,
    /// Whether a moving body has put ground under its feet.
    scooped: bool,
    /// Whether a mode is holding on to the base.
    riding: bool,
    /// Whether an effect is setting the velocity outright.
    dictated: bool,
    /// How far the base or the drift has carried it, until the drift ends.
    carried: Vec3,
    /// The velocity of the belt that it is on or drifts with.
    belt: Vec3,
    /// A belt's travel, which joins the next displacement so that the two are solved as one.
    owed: Vec3,
    /// How far it had already been carried when the speed of its drift or its base became its own.
    head_start: Vec3,
    /// Where a move wants the body to face.
    facing_lock: Option<Vec3>,
    start: Start,
    /// Whether it has been spawned or teleported since volumes were last looked for.
    placed: bool,
}

/// How the character was before this tick moved it: as the step began, or where it was then placed.
#[derive(Clone, Copy)]
struct Start {
    feet: DVec3,
    up: Vec3,
    height: f32,
    /// Its velocity, if it was on the ground.
    walking: Option<Vec3>,
}

impl Start {
    #[inline]
    fn of<G: Game>(state: &State<G>) -> Self {
        let walking = state.is_grounded().then_some(state.velocity);
        Self { feet: state.position(), up: state.up(), height: state.height(), walking }
    }
}

impl<'a, G: Game> Character<'a, G> {
    #[inline(always)]
    pub(crate) fn new(
        state: &'a mut State<G>,
        input: &'a Input<G>,
        rules: &'a Rules<G>,
        geometry: &'a dyn Geometry,
        scratch: &'a mut Scratch<G>,
    ) -> Self {
        let (moment, layers) = (rules.moment(state.tick), state.collides_with);
        let mut space = Space {
            cache: &mut scratch.cache,
            geometry,
            moment,
            layers,
            velocity: state.velocity,
            feet: state.position(),
            to_head: state.up() * state.height(),
            anything_moves: true,
            examined: 0,
        };
        space.centre_on(state.position());
        let tick = Tick {
            forward: Vec3::ZERO,
            wish: Vec3::ZERO,
            speed_scale: 1.0,
            force: Vec3::ZERO,
            interruption: None,
            landing: None,
            scooped: false,
            riding: false,
            dictated: false,
            carried: Vec3::ZERO,
            belt: Vec3::ZERO,
            owed: Vec3::ZERO,
            head_start: Vec3::ZERO,
            facing_lock: None,
            start: Start::of(state),
            placed: state.placement.fit == Fit::Unknown,
        };
        Self {
            rules: state.rules(rules),
            all_rules: rules,
            dimensions: state.dimensions(rules),
            state,
            input,
            space,
            events: &mut scratch.events,
            buffers: &mut scratch.volumes,
            heading: &mut scratch.heading,
            tick,
        }
    }

    #[inline]
    pub(crate) fn finish(&mut self) {
        self.obey_surface();
        if self.tick.scooped {
            self.review_landing();
        }
        self.ease_eyes();
        self.cross_volumes();
        self.turn_body();
        self.count_down_effects();
        let state = &mut *self.state;
        state.input = *self.input;
        state.velocity = state.velocity.clamp_length(MAX_SPEED).canonical();
        state.placement.position =
            state.position().map(|part| clamp(part, -MAX_COORDINATE, MAX_COORDINATE));
    }

    /// The state so far. Its tick is the one being stepped to, and its last input is the previous tick's.
    pub fn state(&self) -> &State<G> {
        self.state
    }

    /// The game's own state.
    pub fn game(&mut self) -> &mut G::State {
        &mut self.state.game
    }

    /// The rules of its profile, which also convert between seconds and ticks.
    pub fn rules(&self) -> &'a Rules<G> {
        self.rules
    }

    /// The tuning of its profile.
    pub fn tuning(&self) -> &'a Tuning<G> {
        self.rules.tuning()
    }

    /// The length of the tick, in seconds.
    pub fn dt(&self) -> f32 {
        self.rules.dt()
    }

    /// This tick's input.
    pub fn input(&self) -> &'a Input<G> {
        self.input
    }

    /// Whether a button is held.
    pub fn held(&self, button: Button) -> bool {
        self.input.held(button)
    }

    /// Whether a button went down in this tick.
    pub fn pressed(&self, button: Button) -> bool {
        self.input.held(button) && !self.state.input.held(button)
    }

    /// As [`pressed`](Self::pressed), but true only once, since a move may be asked to start twice in a tick.
    pub fn take_press(&mut self, button: Button) -> bool {
        let pressed = self.pressed(button);
        self.state.input = self.state.input.with_button(button, self.held(button));
        pressed
    }

    /// The unit vector from the feet to the head.
    pub fn up(&self) -> Vec3 {
        self.state.up()
    }

    /// The part of a vector that is square to up.
    pub fn level(&self, vector: Vec3) -> Vec3 {
        vector.reject(self.up())
    }

    /// The level direction that the player looks along.
    pub fn forward(&self) -> Vec3 {
        self.tick.forward
    }

    /// The direction that the player looks along.
    pub fn look(&self) -> Vec3 {
        let (sin, cos) = scalar::sin_cos(self.input.pitch());
        self.forward() * cos + self.up() * sin
    }

    /// The stick as a level vector in the world, at most 1 long.
    pub fn wish(&self) -> Vec3 {
        self.tick.wish
    }

    /// The middle of the capsule.
    pub fn centre(&self) -> DVec3 {
        self.state.position().offset(self.up() * (self.state.height() * 0.5))
    }

    /// Whether it stands on anything.
    pub fn is_grounded(&self) -> bool {
        self.state.is_grounded()
    }

    /// The velocity, relative to whatever it rides.
    pub fn velocity(&self) -> Vec3 {
        self.state.velocity
    }

    /// Sets that velocity. A value that is not finite is ignored.
    pub fn set_velocity(&mut self, velocity: Vec3) {
        if velocity.is_finite() {
            self.state.velocity = velocity.clamp_length(MAX_SPEED);
        }
    }

    /// The sum of the steady forces on it, as an acceleration. Gravity is not among them.
    pub fn force(&self) -> Vec3 {
        self.tick.force
    }

    /// What walking, sprinting and crouching speeds are multiplied by in this tick.
    pub fn speed_scale(&self) -> f32 {
        self.tick.speed_scale
    }

    /// Multiplies those speeds, for this tick. A modifier calls it from [`Move::prepare`](crate::Move::prepare).
    pub fn scale_speed(&mut self, factor: f32) {
        if factor >= 0.0 {
            self.tick.speed_scale =
                scalar::min(self.tick.speed_scale * scalar::min(factor, MAX_SPEED), MAX_SPEED);
        }
    }

    /// Reports an event.
    pub fn raise(&mut self, event: Event<G>) {
        self.events.push(event);
    }

    /// The state of the built-in moves.
    pub(crate) fn moves(&mut self) -> &mut BuiltIn {
        &mut self.state.moves
    }

    /// The state of the moves and features added since the first release.
    pub(crate) fn later(&mut self) -> &mut Later {
        &mut self.state.later
    }

    #[inline]
    pub(crate) fn aim(&mut self) {
        let (forward, [sideways, ahead]) =
            (self.heading.of(self.state, self.input), self.input.movement());
        (self.tick.forward, self.tick.wish) =
            (forward, forward * ahead + forward.cross(self.up()) * sideways);
    }

    #[inline]
    pub(crate) fn solver(&mut self) -> Solver<'_, 'a> {
        Solver {
            space: &mut self.space,
            body: &mut self.state.placement,
            dimensions: &self.dimensions,
        }
    }
}
