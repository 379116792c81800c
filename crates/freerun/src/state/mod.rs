//! Everything about a character that affects its future.

mod later;
mod stored;

pub(crate) use later::Later;

use crate::character::{Base, Influences};
use crate::collision::{Dimensions, Placement};
use crate::limits::{MAX_ACCELERATION, MAX_COORDINATE, MAX_SPEED};
use crate::math::scalar;
use crate::moves::{BuiltIn, air};
use crate::{
    BodyKey, Capsule, DVec3, Error, Game, Ground, Input, Layers, Loadout, Name, Quat, Rules, Vec3,
};

/// One character at one tick, as plain data. Rolling back is an assignment.
///
/// Spawn one with [`State::new`] and the `with_` methods. After that, change it with
/// [effects](crate::Effect), so that the change can be predicted and replayed.
///
/// Save one with [`State::to_bytes`], or with serde in any format. Later releases read both.
#[derive(Clone, Debug, PartialEq)]
pub struct State<G: Game = ()> {
    pub(crate) tick: u64,
    pub(crate) key: BodyKey,
    pub(crate) member_of: Layers,
    pub(crate) collides_with: Layers,
    pub(crate) loadout: Loadout,
    pub(crate) mode: Name,
    pub(crate) placement: Placement,
    /// Relative to the base or the drift, if there is one.
    pub(crate) velocity: Vec3,
    pub(crate) base: Option<Base>,
    pub(crate) gravity: Vec3,
    pub(crate) frame: Quat,
    pub(crate) input: Input<G>,
    pub(crate) teleports: u8,
    pub(crate) influences: Influences,
    pub(crate) moves: BuiltIn,
    pub(crate) later: Later,
    /// The game's own state.
    pub game: G::State,
}

impl<G: Game> State<G> {
    /// A character at rest at tick 0, with its feet at `position`.
    ///
    /// Its first step takes it out of anything it is inside, and finds the ground if it is on it.
    pub fn new(position: impl Into<DVec3>, rules: &Rules<G>) -> Self {
        let tuning = rules.tuning();
        let state = Self {
            tick: 0,
            key: BodyKey(0),
            member_of: Layers::DEFAULT,
            collides_with: Layers::ALL,
            loadout: Loadout::ALL,
            mode: Name::new(air::NAME),
            placement: Placement::new(position.into().canonical(), tuning.body.height),
            velocity: Vec3::ZERO,
            base: None,
            gravity: Vec3::ZERO,
            frame: Quat::IDENTITY,
            input: Input::default(),
            teleports: 0,
            influences: Influences::default(),
            moves: BuiltIn::default(),
            later: Later::default(),
            game: G::State::default(),
        };
        state.with_gravity(tuning.gravity)
    }

    /// Sets the tick, which places the character on the timeline of moving bodies.
    #[must_use]
    pub fn with_tick(self, tick: u64) -> Self {
        Self { tick, ..self }
    }

    /// Sets the key by which other characters know this one. In a [`Crowd`](crate::Crowd), each needs its own.
    #[must_use]
    pub fn with_key(self, key: BodyKey) -> Self {
        Self { key, ..self }
    }

    /// Sets the starting velocity.
    #[must_use]
    pub fn with_velocity(self, velocity: impl Into<Vec3>) -> Self {
        Self { velocity: velocity.into().canonical(), ..self }
    }

    /// Sets the starting gravity, and stands the character up against it.
    #[must_use]
    pub fn with_gravity(mut self, gravity: impl Into<Vec3>) -> Self {
        self.gravity = gravity.into().canonical();
        if let Some(up) = (-self.gravity).try_normalize() {
            self.placement.up = up.canonical();
            self.turn_frame(Quat::IDENTITY);
        }
        self
    }

    /// Turns the frame so that the latest input, at first a yaw of 0, looks along `direction`.
    #[must_use]
    pub fn with_facing(mut self, direction: impl Into<Vec3>) -> Self {
        self.face(direction.into(), self.input.yaw());
        self
    }

    /// Sets the abilities it may use.
    #[must_use]
    pub fn with_loadout(self, loadout: Loadout) -> Self {
        Self { loadout, ..self }
    }

    /// Starts it with one of the tuning's [profiles](crate::tuning::Profile), or says that there is no such one.
    pub fn with_profile(mut self, name: &str, rules: &Rules<G>) -> Result<Self, Error> {
        if !name.is_empty() {
            rules.tuning().find_profile(name)?;
        }
        let (before, after) = (self.rules(rules).tuning(), rules.for_profile(name.into()).tuning());
        (self.later.profile, self.later.radius) = (name.into(), None);
        self.placement =
            Placement { up: self.up(), ..Placement::new(self.position(), after.body.height) };
        Ok(if self.gravity == before.gravity { self.with_gravity(after.gravity) } else { self })
    }

    /// Sets the layers that it is on, and those that it collides with.
    #[must_use]
    pub fn with_layers(self, member_of: Layers, collides_with: Layers) -> Self {
        Self { member_of, collides_with, ..self }
    }

    /// The tick. Each step adds one.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// The key by which other characters know this one.
    pub fn key(&self) -> BodyKey {
        self.key
    }

    /// Where the feet are.
    pub fn position(&self) -> DVec3 {
        self.placement.position
    }

    /// The velocity in the world, that of whatever it rides included.
    pub fn velocity(&self) -> Vec3 {
        let own = if self.is_frozen() { Vec3::ZERO } else { self.velocity };
        own + self.carried_velocity()
    }

    /// The name of the mode, such as `walk` or `air`: one of [`Rules::move_names`].
    pub fn mode(&self) -> Name {
        self.mode
    }

    /// What it stands on.
    pub fn ground(&self) -> Option<&Ground> {
        self.placement.ground.as_ref()
    }

    /// Whether it stands on anything.
    pub fn is_grounded(&self) -> bool {
        self.placement.ground.is_some()
    }

    /// The moving body or conveyor that carries it.
    pub fn base(&self) -> Option<BodyKey> {
        self.base.map(|base| base.body)
    }

    /// The capsule's present height.
    pub fn height(&self) -> f32 {
        self.placement.height
    }

    /// Its gravity.
    pub fn gravity(&self) -> Vec3 {
        self.gravity
    }

    /// The unit vector from its feet to its head.
    pub fn up(&self) -> Vec3 {
        self.placement.up
    }

    /// The rotation that look angles are relative to. Teleports, turning platforms and gravity turn it.
    pub fn frame(&self) -> Quat {
        self.frame
    }

    /// The abilities it may use.
    pub fn loadout(&self) -> Loadout {
        self.loadout
    }

    /// The name of its profile, which is empty if it has none.
    pub fn profile(&self) -> Name {
        self.later.profile
    }

    /// Whether an [effect](crate::Effect::withhold) has taken a move away.
    pub fn is_withheld(&self, name: &str) -> bool {
        self.later.withheld.iter().any(|withheld| *withheld == name)
    }

    /// The body's yaw, in degrees to the left within the [frame](Self::frame), as an input's is.
    pub fn facing(&self) -> f32 {
        self.later.facing.unwrap_or(self.input.yaw())
    }

    /// The body and the name of each [`Volume`](crate::Volume) that it is in, in the order that it entered them.
    pub fn volumes(&self) -> impl Iterator<Item = (BodyKey, Name)> {
        self.later.volumes.iter().map(|inside| (inside.body, inside.name))
    }

    /// The layers that it collides with.
    pub fn collides_with(&self) -> Layers {
        self.collides_with
    }

    /// The input of the step that led here.
    pub fn last_input(&self) -> &Input<G> {
        &self.input
    }

    /// Whether an effect has frozen it.
    pub fn is_frozen(&self) -> bool {
        self.influences.frozen > 0
    }

    /// Where the eyes are. Unless `body.smooth_eyes` is set, a [`View`](crate::View) lags behind this on stairs.
    pub fn eye(&self, rules: &Rules<G>) -> DVec3 {
        self.position().offset(self.up() * self.eye_height(rules))
    }

    pub(crate) fn eye_height(&self, rules: &Rules<G>) -> f32 {
        let [stairs, stance] = self.later.eye_lag;
        self.rules(rules).tuning().body.eye_height(self.height()) - stairs - stance
    }

    /// The direction in the world that an input looks along.
    pub fn look(&self, input: &Input<G>) -> Vec3 {
        let (sin, cos) = scalar::sin_cos(input.pitch());
        self.heading(input.yaw()) * cos + self.up() * sin
    }

    /// The yaw and pitch that look along a direction in the world, for bots and aim assistance.
    pub fn angles_toward(&self, direction: Vec3) -> (f32, f32) {
        let local = self.frame.inverse() * direction;
        (scalar::atan2(-local.x, -local.z), scalar::atan2(local.y, local.reject(Vec3::Y).length()))
    }

    /// The capsule, for a [`Crowd`](crate::Crowd) or a ray.
    pub fn capsule(&self, rules: &Rules<G>) -> Capsule {
        Capsule {
            key: self.key,
            layers: self.member_of,
            velocity: self.velocity(),
            carried: self.carried_velocity(),
            ..Capsule::new(self.position(), self.up(), self.height(), self.dimensions(rules).radius)
        }
    }

    /// A hash of the whole state. It is the same on every machine, within a
    /// [simulation revision](crate::SIMULATION_REVISION).
    pub fn hash(&self) -> u64 {
        crate::hash::hash_of(self)
    }

    /// Checks a state that was built from, or read from, something untrusted.
    ///
    /// A step leaves a character that fails this where it is.
    pub fn validate(&self) -> Result<(), Error> {
        self.fault()
            .map_or(Ok(()), |part| Err(Error::new(part, "is not finite or is out of range")))
    }

    /// The part that makes the state unfit to be stepped.
    #[inline]
    pub(crate) fn fault(&self) -> Option<&'static str> {
        let within = |vector: Vec3, limit: f32| vector.length_squared() <= 1.001 * limit * limit;
        let near_one = |length_squared: f32| (length_squared - 1.0).abs() < 1e-3;
        let unless = |sound: bool, part: &'static str| (!sound).then_some(part);
        unless(self.position().map(f64::abs).at_most(DVec3::splat(MAX_COORDINATE)), "position")
            .or_else(|| unless(within(self.velocity, MAX_SPEED), "velocity"))
            .or_else(|| unless(within(self.gravity, MAX_ACCELERATION), "gravity"))
            .or_else(|| unless((0.0..=100.0).contains(&self.height()), "height"))
            .or_else(|| unless(self.later.radius.is_none_or(|radius| radius >= 0.05), "radius"))
            .or_else(|| {
                unless(
                    self.later.own_gravity.is_none_or(|own| within(own, MAX_ACCELERATION)),
                    "gravity",
                )
            })
            .or_else(|| unless(near_one(self.up().length_squared()), "up"))
            .or_else(|| unless(near_one(self.frame.length_squared()), "frame"))
    }

    /// The rules of its profile.
    #[inline]
    pub(crate) fn rules<'a>(&self, rules: &'a Rules<G>) -> &'a Rules<G> {
        rules.for_profile(self.later.profile)
    }

    /// Its profile's body, with the radius that the capsule has so far.
    #[inline]
    pub(crate) fn dimensions(&self, rules: &Rules<G>) -> Dimensions {
        let rules = self.rules(rules);
        match self.later.radius {
            Some(radius) if radius < rules.dimensions.radius => {
                let mut body = rules.tuning().body.clone();
                body.radius = radius;
                Dimensions::new(&body)
            }
            _ => rules.dimensions,
        }
    }

    /// Its gravity outside any volume.
    pub(crate) fn own_gravity(&self) -> Vec3 {
        self.later.own_gravity.unwrap_or(self.gravity)
    }

    /// What the character's own velocity is relative to: that of its base, or the drift that one left it.
    #[inline]
    pub(crate) fn carried_velocity(&self) -> Vec3 {
        self.later.drift.map_or(self.base_velocity(), |drift| drift.velocity)
    }

    pub(crate) fn base_velocity(&self) -> Vec3 {
        self.base.map_or(Vec3::ZERO, |base| base.velocity)
    }

    /// The level direction in the world that a yaw looks along.
    #[inline]
    pub(crate) fn heading(&self, yaw: f32) -> Vec3 {
        self.frame * Vec3::from_yaw(yaw)
    }

    pub(crate) fn face(&mut self, direction: Vec3, yaw: f32) {
        let up = self.up();
        if let Some(level) = direction.reject(up).try_normalize() {
            self.turn_frame(Quat::from_axis_degrees(up, self.heading(yaw).angle_about(up, level)));
        }
    }

    /// Turns the frame, then tips it the shortest way to agree with up, so that the look never spins.
    pub(crate) fn turn_frame(&mut self, turn: Quat) {
        let turned = turn * self.frame;
        self.frame = (Quat::from_arc(turned * Vec3::Y, self.up()) * turned).normalize();
    }
}
