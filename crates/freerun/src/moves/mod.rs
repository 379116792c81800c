//! The moves, each in its own file, and the order of priority between them.

pub(crate) mod air;
pub(crate) mod blink;
pub(crate) mod grapple;
pub(crate) mod jump;
pub(crate) mod mantle;
pub(crate) mod shared;
pub(crate) mod slide;
pub(crate) mod slide_jump;
pub(crate) mod stim;
pub(crate) mod walk;
pub(crate) mod wall_run;
pub(crate) mod wingsuit;

use crate::math::scalar::parts;
use crate::rules::Named;
use crate::{Ability, Appearance, Character, Error, Event, Game, Name, State, Tuning, Vec3};
use serde::{Deserialize, Serialize};

/// Why a move started, ended or was refused: a short `snake_case` word, which goes into the event.
pub type Reason = &'static str;

/// A mode or a modifier. The built-in moves are written on this trait too.
///
/// A *mode* moves the character, and one is active at a time. A *modifier* never starts as a mode:
/// it does its work in [`prepare`](Self::prepare), whatever the mode is. In each step:
///
/// 1. Every move is prepared, in order.
/// 2. The mode is asked whether it [should end](Self::should_end).
/// 3. Each move before it in the order, or every move if it ended, is asked whether it
///    [should start](Self::should_start). The first that says so takes over.
/// 4. The mode [advances](Self::advance). If that ends it, the next starts at once, and moves in the next tick.
///
/// A move holds no data. What it remembers goes in [`Game::State`], and its numbers in [`Game::Tuning`].
#[allow(unused_variables, reason = "the names document the default methods")]
pub trait Move<G: Game = ()>: Send + Sync + 'static {
    /// Its name, which is kept in states and replays. At most [`Name::MAX_LEN`] bytes.
    fn name(&self) -> &'static str;

    /// Whether the tuning includes it. A move that is not enabled costs nothing.
    fn enabled(&self, tuning: &Tuning<G>) -> bool {
        true
    }

    /// Runs in every tick, whatever the mode: for timers, charges and modifiers.
    fn prepare(&self, character: &mut Character<'_, G>) {}

    /// Why it should become the mode now, if it should.
    fn should_start(&self, character: &mut Character<'_, G>) -> Option<Reason> {
        None
    }

    /// Runs when it has become the mode, after the one before has ended.
    fn start(&self, character: &mut Character<'_, G>) {}

    /// Why it should end before it moves again, if it should.
    fn should_end(&self, character: &mut Character<'_, G>) -> Option<Reason> {
        None
    }

    /// Moves the character through one tick. Returns why that ended the mode, if it did.
    fn advance(&self, character: &mut Character<'_, G>) -> Option<Reason> {
        None
    }

    /// Runs when it stops being the mode, for any reason.
    fn end(&self, character: &mut Character<'_, G>, reason: Reason) {}

    /// Answers an impulse, which is already in the velocity. Returns why that ends the mode, if it does.
    fn pushed(&self, character: &mut Character<'_, G>, impulse: Vec3) -> Option<Reason> {
        None
    }

    /// Whether a mode of higher priority may take over from this one.
    fn yields_to(&self, other: Name) -> bool {
        true
    }

    /// Whether it moves by [`Character::plan_air`]. Any other mode in the air takes the character off its curve.
    fn follows_curves(&self) -> bool {
        false
    }

    /// Adds what it shows to a character's appearance.
    fn show(&self, state: &State<G>, appearance: &mut Appearance<G>) {}
}

/// A game's moves, highest priority first. [`Game::moves`] edits the list.
///
/// It starts as the modifiers `jump`, `slide_jump` and `stim`, then the modes `blink`, `mantle`,
/// `grapple`, `wingsuit`, `wall_run`, `slide`, `walk` and `air`. Naming a move that is not in it
/// makes [`Rules::new`](crate::Rules::new) fail.
pub struct Moves<G: Game = ()> {
    list: Vec<Box<dyn Move<G>>>,
    unknown: Option<String>,
}

impl<G: Game> Moves<G> {
    pub(crate) fn built_in() -> Self {
        let list: Vec<Box<dyn Move<G>>> = vec![
            Box::new(jump::Jump),
            Box::new(slide_jump::SlideJump),
            Box::new(stim::Stim),
            Box::new(blink::Blink),
            Box::new(mantle::Mantle),
            Box::new(grapple::Grapple),
            Box::new(wingsuit::Wingsuit),
            Box::new(wall_run::WallRun),
            Box::new(slide::Slide),
            Box::new(walk::Walk),
            Box::new(air::Air),
        ];
        Self { list, unknown: None }
    }

    /// Adds a move with the highest priority. This is the place for a modifier.
    pub fn insert_first(&mut self, new: impl Move<G>) -> &mut Self {
        self.list.insert(0, Box::new(new));
        self
    }

    /// Adds a move with a priority just above that of the one named.
    pub fn insert_before(&mut self, name: &str, new: impl Move<G>) -> &mut Self {
        if let Some(place) = self.place_of(name) {
            self.list.insert(place, Box::new(new));
        }
        self
    }

    /// Puts a move in the place of the one named.
    pub fn replace(&mut self, name: &str, new: impl Move<G>) -> &mut Self {
        if let Some(place) = self.place_of(name) {
            self.list[place] = Box::new(new);
        }
        self
    }

    /// Takes out the move named.
    pub fn remove(&mut self, name: &str) -> &mut Self {
        if let Some(place) = self.place_of(name) {
            self.list.remove(place);
        }
        self
    }

    fn place_of(&mut self, name: &str) -> Option<usize> {
        let place = self.list.iter().position(|entry| entry.name() == name);
        if place.is_none() {
            self.unknown.get_or_insert_with(|| name.into());
        }
        place
    }

    pub(crate) fn into_checked(self) -> Result<Vec<Named<G>>, Error> {
        if let Some(name) = self.unknown {
            return Err(Error::new("move", format!("\"{name}\" is not in the list of moves")));
        }
        let mut checked: Vec<Named<G>> = Vec::new();
        for entry in self.list {
            let (name, longest) = (entry.name(), Name::MAX_LEN);
            let cause = format_args!("\"{name}\" must have a name of 1 to {longest} bytes");
            Error::unless((1..=longest).contains(&name.len()), "move", cause)?;
            let unique = checked.iter().all(|(other, _)| *other != name);
            Error::unless(unique, "move", format_args!("\"{name}\" is in the list twice"))?;
            checked.push((name.into(), entry));
        }
        Ok(checked)
    }
}

/// What the built-in moves remember. Whatever is added later must have a default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct BuiltIn {
    pub jump: jump::Memory,
    pub air: shared::air_motion::Memory,
    pub wingsuit: wingsuit::Memory,
    pub wall_run: wall_run::Memory,
    pub grapple: grapple::Memory,
    pub slide_jump: slide_jump::Memory,
    pub blink: blink::Memory,
    pub stim: stim::Memory,
    pub mantle: mantle::Memory,
}

/// Counts a timer down by one tick. Returns whether that made it run out.
#[inline]
fn count_down(ticks: &mut u32) -> bool {
    let last = *ticks == 1;
    *ticks = ticks.saturating_sub(1);
    last
}

/// Cuts the tick into equal parts, at `rate` or more a second: how many, and how long each is.
fn substeps<G: Game>(character: &Character<'_, G>, rate: f32) -> (u32, f32) {
    let count = parts(character.dt() * rate, 1.0);
    (count, character.dt() / count as f32)
}

/// Whether an ability that was asked for may be used. If not, it raises the first objection.
fn permits<G: Game>(
    character: &mut Character<'_, G>,
    ability: Ability,
    objections: &[(bool, Reason)],
) -> bool {
    let withheld = (!character.state().loadout().allows(ability), "loadout");
    let objection = std::iter::once(&withheld).chain(objections).find(|(holds, _)| *holds);
    if let Some((_, reason)) = objection {
        character.raise(Event::refused(ability.name(), reason));
    }
    objection.is_none()
}
