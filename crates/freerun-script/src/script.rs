//! A script's buttons, memory and moves, and the game that plays by them.
//!
//! The methods of [`Game`] and serde have no argument through which to pass a script. So it is kept
//! in a thread-local, which also suits callbacks that must stay on their thread.

use crate::memory::{Layout, Memory, Shown, Value};
use crate::moves::{self, ScriptMove};
use crate::{Held, Signal, acting, names};
use freerun::{Button, Error, Game, Moves, Name, Rules, Tuning};
use std::cell::RefCell;
use std::rc::Rc;

thread_local! {
    static INSTALLED: RefCell<Rc<Script>> = RefCell::default();
}

/// The game whose buttons, memory and moves are those of the thread's [`Script`].
///
/// Step, hash and send its states only on that thread.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Scripted;

impl Game for Scripted {
    type State = Memory;
    type Input = Held;
    type Tuning = ();
    type Event = Signal;
    type Visible = Shown;

    fn moves(list: &mut Moves<Self>) {
        moves::insert(&installed(), list);
    }

    fn visible(memory: &Memory) -> Shown {
        Shown::of(memory)
    }
}

/// What a script adds to the simulation. Both ends of a connection need the same, in the same order.
#[derive(Default)]
pub struct Script {
    pub(crate) buttons: Vec<Name>,
    pub(crate) layout: Layout,
    pub(crate) moves: Vec<(&'static str, ScriptMove)>,
}

impl Script {
    /// Adds a button, beside the built-in ones. There is room for 16.
    pub fn add_button(&mut self, name: &str) -> Result<(), Error> {
        let name = names::checked("button", name)?;
        if Button::from_name(name.as_str()).is_some() || self.buttons.contains(&name) {
            return Ok(());
        }
        if self.buttons.len() == Held::CAPACITY {
            let cause = format!("\"{name}\" does not fit: there is room for {}", Held::CAPACITY);
            return Err(Error::new("button", cause));
        }
        self.buttons.push(name);
        Ok(())
    }

    /// Adds something for each character to remember, which keeps the type of its first value.
    ///
    /// There is room for 32 numbers, of which other players can be `shown` 8. A vector takes three.
    pub fn add_memory(&mut self, name: &str, first: Value, shown: bool) -> Result<(), Error> {
        self.layout.add(names::checked("memory", name)?, first, shown)
    }

    /// Adds a move.
    pub fn add_move(&mut self, new: ScriptMove) -> Result<(), Error> {
        let name = names::keep(names::checked("move", &new.name)?)
            .ok_or_else(|| Error::new("move", "names and reasons are too many"))?;
        self.moves.push((name, new));
        Ok(())
    }

    /// Makes it the thread's script. Rules and states that were made before must be made again.
    ///
    /// If its moves do not fit among the built-in ones, the earlier script stays.
    pub fn install(self) -> Result<(), Error> {
        if acting(|_| ()).is_ok() {
            return Err(Error::new("moves", "cannot be changed from within a move"));
        }
        let earlier = INSTALLED.replace(Rc::new(self));
        const ANY_TICK_RATE: u32 = 60;
        let tried = Rules::<Scripted>::new(Tuning::default(), ANY_TICK_RATE);
        tried.map(drop).inspect_err(|_| INSTALLED.set(earlier))
    }
}

/// Shared, so that nothing is borrowed while a callback runs.
pub(crate) fn installed() -> Rc<Script> {
    INSTALLED.with_borrow(Rc::clone)
}
