//! How a script reaches the character while one of its moves runs.
//!
//! A script cannot hold a Rust borrow. So the character is lent to the thread for the length of
//! the callback, and whatever the script calls in that time picks it up there.

use crate::{Scripted, Signal, buttons, names};
use freerun::limits::MAX_SPEED;
use freerun::{Character, Effect, Error, Event, Response, Travelled, Vec3};
use scoped_tls_hkt::scoped_thread_local;

/// Hides the character's own lifetime.
trait Lent {
    fn visit(&mut self, visitor: &mut dyn FnMut(&mut Character<'_, Scripted>));
}

impl Lent for Character<'_, Scripted> {
    fn visit(&mut self, visitor: &mut dyn FnMut(&mut Character<'_, Scripted>)) {
        visitor(self);
    }
}

scoped_thread_local!(static mut LENT: for<'a> &'a mut (dyn Lent + 'a));

pub(crate) fn lend<R>(character: &mut Character<'_, Scripted>, during: impl FnOnce() -> R) -> R {
    LENT.set(character, during)
}

/// Does something with the character whose move is running, or fails if none is.
pub fn acting<R>(action: impl FnOnce(&mut Character<'_, Scripted>) -> R) -> Result<R, Error> {
    let (mut action, mut result) = (Some(action), None);
    if LENT.is_set() {
        LENT.with(|lent| {
            lent.visit(&mut |character| result = action.take().map(|action| action(character)));
        });
    }
    result.ok_or_else(|| Error::new("the character", "can be used only while its move is running"))
}

const RESPONSES: [(&str, Response); 4] = [
    ("upright", Response::Upright),
    ("glancing", Response::Glancing),
    ("skimming", Response::Skimming),
    ("climbing", Response::Climbing),
];

/// What a script does with a [`Character`] by name, or with arguments that need checking.
pub trait ScriptedCharacter {
    /// Whether a built-in button or one of the script's is held.
    fn button_held(&self, name: &str) -> Result<bool, Error>;
    /// Whether it went down in this tick.
    fn button_pressed(&self, name: &str) -> Result<bool, Error>;
    /// [`Character::travel`], with a response of `upright`, `glancing`, `skimming` or `climbing`.
    fn travel_by(&mut self, displacement: Vec3, response: &str) -> Result<Travelled, Error>;
    /// [`Character::stride`].
    fn stride_by(&mut self, displacement: Vec3) -> Result<Travelled, Error>;
    /// Falls and steers for one tick, as the `air` mode does.
    fn move_in_air(&mut self);
    /// Walks for one tick, as the `walk` mode does.
    fn move_on_ground(&mut self);
    /// Raises an event of the script's own.
    fn emit(&mut self, name: &str, value: f64) -> Result<(), Error>;
    /// Applies an effect now, if the rules accept it.
    fn apply_checked(&mut self, effect: Effect) -> Result<(), Error>;
}

impl ScriptedCharacter for Character<'_, Scripted> {
    fn button_held(&self, name: &str) -> Result<bool, Error> {
        Ok(buttons::is_held(self.input(), buttons::index(name)?))
    }

    fn button_pressed(&self, name: &str) -> Result<bool, Error> {
        let index = buttons::index(name)?;
        let [now, before] = [self.input(), self.state().last_input()];
        Ok(buttons::is_held(now, index) && !buttons::is_held(before, index))
    }

    fn travel_by(&mut self, displacement: Vec3, response: &str) -> Result<Travelled, Error> {
        let found = RESPONSES.iter().find(|(name, _)| *name == response);
        let unknown = || names::unknown("response", response, RESPONSES.map(|(name, _)| name));
        Ok(self.travel(checked(displacement)?, found.ok_or_else(unknown)?.1))
    }

    fn stride_by(&mut self, displacement: Vec3) -> Result<Travelled, Error> {
        Ok(self.stride(checked(displacement)?))
    }

    fn move_in_air(&mut self) {
        self.follow_air(&self.plan_air());
    }

    fn move_on_ground(&mut self) {
        let plan = self.plan_walk();
        self.follow_walk(&plan);
    }

    fn emit(&mut self, name: &str, value: f64) -> Result<(), Error> {
        let name = names::checked("event", name)?;
        if !value.is_finite() {
            return Err(Error::new("event", format!("\"{name}\" must have a finite value")));
        }
        self.raise(Event::Game(Signal { name, value }));
        Ok(())
    }

    fn apply_checked(&mut self, effect: Effect) -> Result<(), Error> {
        // A character has only its own profile's rules, which do not list the other profiles. So
        // the step checks a profile's name instead.
        match effect {
            Effect::Profile { .. } => {}
            _ => self.rules().check(&effect)?,
        }
        self.apply(effect);
        Ok(())
    }
}

/// Refuses a displacement longer than one second at the highest speed, since the solver's work
/// grows with the distance.
fn checked(displacement: Vec3) -> Result<Vec3, Error> {
    if displacement.length() <= MAX_SPEED {
        return Ok(displacement);
    }
    Err(Error::new("displacement", format!("must be finite and at most {MAX_SPEED} m long")))
}
