//! The built-in moves in order of priority, and how a game edits that list.

use super::lineup::{Named, Place};
use crate::{Error, Game, Move, Name};
use std::sync::Arc;

/// Hands every built-in move to a macro, highest priority first.
///
/// A new move is one line here: `module::Move { Tuning, Memory }`. That gives it a table in
/// [`Tuning`](crate::Tuning) and a place in the state, both under its module's name, which must be its own. The lines with
/// no braces are the first release's, whose tables and memories have fixed places in stored data.
macro_rules! with_built_in_moves {
    ($then:ident) => {
        $then! {
            jump::Jump,
            slide_jump::SlideJump,
            stim::Stim,
            blink::Blink,
            mantle::Mantle,
            grapple::Grapple,
            ladder::Ladder { LadderTuning, Memory },
            swim::Swim { SwimTuning, Memory },
            zipline::Zipline { ZiplineTuning, Memory },
            rail::Rail { RailTuning, Memory },
            wingsuit::Wingsuit,
            vault::Vault { VaultTuning, Memory },
            ledge::Ledge { LedgeTuning, Memory },
            wall_climb::WallClimb { WallClimbTuning, Memory },
            wall_run::WallRun,
            slide::Slide,
            walk::Walk,
            air::Air,
        }
    };
}

pub(crate) use with_built_in_moves;

/// A game's moves, highest priority first. [`Game::moves`] edits the list.
///
/// It starts as the built-in moves, in the order that [`Rules::move_names`](crate::Rules::move_names)
/// gives. Naming a move that is not in it makes [`Rules::new`](crate::Rules::new) fail.
///
/// Two moves may not share a name. But so that a new built-in move never breaks a game, a game's
/// move displaces any built-in one of its name except `jump`, `slide_jump`, `stim`, `blink`,
/// `mantle`, `grapple`, `wingsuit`, `wall_run`, `slide`, `walk` and `air`.
pub struct Moves<G: Game = ()> {
    list: Vec<Entry<G>>,
    /// The built-in moves added since the first release that the game has taken out.
    removed: Vec<Name>,
    unknown: Option<String>,
}

struct Entry<G: Game> {
    value: Arc<dyn Move<G>>,
    built_in: Option<Place>,
    /// Whether it is a built-in move added since the first release.
    is_later: bool,
}

/// A list of moves that has passed its checks.
pub(crate) struct Checked<G: Game> {
    pub moves: Vec<Named<G>>,
    /// What peers must agree on. A later built-in move is in it only if the game removed it.
    pub signature: (Vec<Name>, Vec<Name>),
}

macro_rules! entries {
    ($($module:ident::$move:ident $({ $tuning:ident, $memory:ident })?,)*) => {
        vec![$(Entry {
            value: Arc::new(super::$module::$move),
            built_in: Some(Place::$move),
            is_later: !concat!($(stringify!($tuning))?).is_empty(),
        }),*]
    };
}

impl<G: Game> Moves<G> {
    /// The built-in moves, as the game has edited them.
    pub(crate) fn of_game() -> Result<Checked<G>, Error> {
        let mut moves =
            Self { list: with_built_in_moves!(entries), removed: Vec::new(), unknown: None };
        G::moves(&mut moves);
        moves.into_checked()
    }

    /// Adds a move with the highest priority. This is the place for a modifier.
    pub fn insert_first(&mut self, new: impl Move<G>) -> &mut Self {
        self.insert(0, new)
    }

    /// Adds a move with a priority just above that of the one named.
    pub fn insert_before(&mut self, name: &str, new: impl Move<G>) -> &mut Self {
        match self.place_of(name) {
            Some(place) => self.insert(place, new),
            None => self,
        }
    }

    /// Puts a move in the place of the one named.
    pub fn replace(&mut self, name: &str, new: impl Move<G>) -> &mut Self {
        match self.place_of(name) {
            Some(place) => self.remove(name).insert(place, new),
            None => self,
        }
    }

    /// Takes out the move named.
    pub fn remove(&mut self, name: &str) -> &mut Self {
        if self.place_of(name).is_some_and(|place| self.list.remove(place).is_later) {
            self.removed.push(name.into());
        }
        self
    }

    fn insert(&mut self, place: usize, new: impl Move<G>) -> &mut Self {
        let name = new.name();
        self.list.insert(place, Entry { value: Arc::new(new), built_in: None, is_later: false });
        self.list.retain(|entry| !(entry.is_later && entry.value.name() == name));
        self
    }

    fn place_of(&mut self, name: &str) -> Option<usize> {
        let place = self.list.iter().position(|entry| entry.value.name() == name);
        if place.is_none() {
            self.unknown.get_or_insert_with(|| name.into());
        }
        place
    }

    fn into_checked(self) -> Result<Checked<G>, Error> {
        if let Some(name) = self.unknown {
            return Err(Error::new("move", format!("\"{name}\" is not in the list of moves")));
        }
        let mut checked = Checked { moves: Vec::new(), signature: (Vec::new(), self.removed) };
        for Entry { value, built_in, is_later } in self.list {
            let name = Name::checked("move", value.name())?;
            let unique = checked.moves.iter().all(|other| other.name != name);
            Error::unless(unique, "move", format_args!("\"{name}\" is in the list twice"))?;
            checked.signature.0.extend((!is_later).then_some(name));
            checked.moves.push(Named { name, entry: value, built_in });
        }
        Ok(checked)
    }
}
