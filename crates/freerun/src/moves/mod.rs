//! The moves, each in its own file, and the trait that they share.

pub(crate) mod air;
pub(crate) mod blink;
pub(crate) mod grapple;
pub(crate) mod jump;
pub(crate) mod ladder;
pub(crate) mod ledge;
mod lineup;
mod list;
pub(crate) mod mantle;
pub(crate) mod rail;
pub(crate) mod shared;
pub(crate) mod slide;
pub(crate) mod slide_jump;
pub(crate) mod stim;
pub(crate) mod swim;
pub(crate) mod vault;
pub(crate) mod walk;
pub(crate) mod wall_climb;
pub(crate) mod wall_run;
pub(crate) mod wingsuit;
pub(crate) mod zipline;

pub(crate) use lineup::{Enabled, Lineup, Named};
pub use list::Moves;
pub(crate) use list::with_built_in_moves;

use crate::math::scalar::parts;
use crate::{Ability, Appearance, Character, Event, Game, Name, State, Tuning, Vec3};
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

    /// Runs in place of [`prepare`](Self::prepare) while the move is not [allowed](Character::is_allowed).
    ///
    /// By default nothing runs, which switches a modifier off. Keep cooldowns and stamina going here.
    fn prepare_withheld(&self, character: &mut Character<'_, G>) {}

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

    /// Runs in place of [`advance`](Self::advance) while an effect freezes the character or moves it outright.
    fn wait(&self, character: &mut Character<'_, G>) {}

    /// Runs when it stops being the mode, for any reason.
    fn end(&self, character: &mut Character<'_, G>, reason: Reason) {}

    /// Answers an impulse, which is already in the velocity. Returns why that ends the mode, if it does.
    fn pushed(&self, character: &mut Character<'_, G>, impulse: Vec3) -> Option<Reason> {
        None
    }

    /// Whether a mode of higher priority may take over from this one. It is asked once, when rules are made.
    fn yields_to(&self, other: Name) -> bool {
        true
    }

    /// Whether it moves by [`Character::plan_air`]. Any other mode in the air takes the character off its curve.
    fn follows_curves(&self) -> bool {
        false
    }

    /// Whether a character that has left a moving deck or a belt goes on drifting with it in this mode.
    ///
    /// If so, velocities stay relative to the deck, and the mode works there as it does at rest. It
    /// must then [ride](Character::ride) whatever it holds on to. If not, they become the world's.
    fn keeps_drift(&self) -> bool {
        false
    }

    /// Adds what it shows to a character's appearance.
    fn show(&self, state: &State<G>, appearance: &mut Appearance<G>) {}
}

/// What the first release's moves remember. Its layout is fixed: what is added goes in `Later`.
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
    let withheld = [
        (!character.state().loadout().allows(ability), "loadout"),
        (!character.is_allowed(ability.name().into()), "withheld"),
    ];
    let objection = withheld.iter().chain(objections).find(|(holds, _)| *holds);
    if let Some((_, reason)) = objection {
        character.raise(Event::refused(ability.name(), reason));
    }
    objection.is_none()
}
