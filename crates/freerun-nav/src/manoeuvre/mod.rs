//! Manoeuvres: small controllers that get a character over what it cannot walk.
//!
//! A manoeuvre reacts to the state and not to a clock, so the one that proved a link also plays
//! it, from wherever a follower really is.

mod attempt;
mod fixtures;
mod flight;
mod grapple;
mod leaps;
mod site;
mod trial;

use std::sync::Arc;

use freerun::{BodyKey, DVec3, Game, Input, Loadout, Rules, State, Tuning, Vec3};

pub use self::attempt::Attempt;
pub(crate) use self::attempt::{Memory, Progress};
pub(crate) use self::fixtures::Enter;
pub(crate) use self::site::Brink;
pub use self::site::Site;
pub use self::trial::move_begun;
pub(crate) use self::trial::{Ending, Stage, Trial, standing};

/// A way to cross from one place to another. A game adds one for each move of its own.
///
/// The builder offers it pairs of places that have no good way between them yet. It runs each
/// [`Aim`] through [`step`](freerun::step), and keeps as a link what lands safely, also from a
/// slightly different start.
pub trait Manoeuvre<G: Game = ()>: Send + Sync + 'static {
    /// Its name, by which a saved graph finds it again.
    fn name(&self) -> &'static str;

    /// How far it can go at most, or `None` if the tuning does not allow it.
    fn range(&self, tuning: &Tuning<G>) -> Option<Range>;

    /// The input for the next tick. It ends when the character has left the ground and is back on it.
    fn input(&self, attempt: &mut Attempt<'_, G>) -> Input<G>;

    /// The ways to try it between two places, best first. By default, straight at a target that is in sight.
    fn aims(&self, site: &mut Site<'_, G>) -> Vec<Aim> {
        if site.is_in_sight() { vec![site.aim()] } else { Vec::new() }
    }

    /// The abilities that it uses.
    fn needs(&self) -> Loadout {
        Loadout::NONE
    }

    /// Whether it could start now. A follower waits until it can, as for a cooldown or for fuel.
    fn is_ready(&self, _aim: &Aim, _state: &State<G>, _rules: &Rules<G>) -> bool {
        true
    }
}

/// The most that a [`Manoeuvre`] can do, in metres. Too much only costs time in building.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Range {
    /// How much higher it can end.
    pub up: f32,
    /// How far it can go to a target that is no lower.
    pub across: f32,
    /// How much further for each metre that the target is lower.
    pub per_drop: f32,
}

impl Range {
    /// A range with these fields.
    pub const fn new(up: f32, across: f32, per_drop: f32) -> Self {
        Self { up, across, per_drop }
    }

    pub(crate) fn across_at(&self, rise: f32) -> f32 {
        self.across + self.per_drop * (-rise).max(0.0)
    }
}

/// Where one use of a [`Manoeuvre`] starts, takes off and lands. A link stores it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Aim {
    /// Where the run-up starts.
    pub start: DVec3,
    /// Where it ends.
    pub take_off: DVec3,
    /// Where to land. With none, the stick is held along `heading`.
    pub target: Option<DVec3>,
    /// A horizontal direction, or zero to let go of the stick.
    pub heading: Vec3,
    /// A point of the manoeuvre's own, such as where a hook goes.
    pub via: DVec3,
    /// A number of the manoeuvre's own, to tell its ways apart.
    pub variant: u32,
    /// The lift to ride, and where to stand in its space.
    pub(crate) deck: Option<(BodyKey, DVec3)>,
}

impl Aim {
    pub(crate) fn new(start: DVec3, take_off: DVec3, heading: Vec3) -> Self {
        Self { start, take_off, target: None, heading, via: take_off, variant: 0, deck: None }
    }

    /// The same with another `variant`.
    #[must_use]
    pub(crate) const fn with_variant(self, variant: u32) -> Self {
        Self { variant, ..self }
    }
}

/// Where the manoeuvres that the builder aims by itself are in [`built_in`].
pub(crate) mod index {
    pub const ENTER: u32 = 0;
    pub const RIDE: u32 = 1;
    pub const DROP: u32 = 2;
    pub const JUMP: u32 = 3;
    pub const GLIDE: u32 = 6;
}

/// The built-in manoeuvres, plainest first, since each is tried only where those before it found nothing.
pub(crate) fn built_in<G: Game>() -> Vec<Arc<dyn Manoeuvre<G>>> {
    vec![
        Arc::new(Enter),
        Arc::new(fixtures::Ride),
        Arc::new(leaps::RunOff),
        Arc::new(leaps::Jump),
        Arc::new(leaps::Slide),
        Arc::new(leaps::WallRun),
        Arc::new(leaps::Glide),
        Arc::new(leaps::Blink),
        Arc::new(leaps::SlideJump),
        Arc::new(grapple::Grapple),
    ]
}
