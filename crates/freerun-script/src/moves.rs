//! Moves whose methods are callbacks.

use crate::script::{Script, Scripted, installed};
use crate::{acting, names};
use freerun::{BodyKey, Character, Move, Moves, Name, Reason, Tuning, Vec3};

/// A method of [`Move`] that a script can define.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Runs in every tick, whatever the mode.
    Prepare,
    /// Answers why the move should become the mode, if it should.
    ShouldStart,
    /// Runs when it has become the mode.
    Start,
    /// Answers why it should end before it moves again, if it should.
    ShouldEnd,
    /// Moves the character, and answers why that ended the mode, if it did.
    Advance,
    /// Runs when it stops being the mode.
    End,
    /// Answers why an impulse ends the mode, if it does.
    Pushed,
}

impl Stage {
    /// Every stage.
    pub const ALL: &[Self] = &[
        Self::Prepare,
        Self::ShouldStart,
        Self::Start,
        Self::ShouldEnd,
        Self::Advance,
        Self::End,
        Self::Pushed,
    ];

    /// The name of the method.
    pub const fn name(self) -> &'static str {
        ["prepare", "should_start", "start", "should_end", "advance", "end", "pushed"]
            [self as usize]
    }
}

/// What a move's callback is asked. It reaches the character through [`acting`](fn@crate::acting).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Call {
    /// The method.
    pub stage: Stage,
    /// Why the mode ended, in [`Stage::End`].
    pub reason: Reason,
    /// The impulse, in [`Stage::Pushed`].
    pub impulse: Vec3,
}

/// Where a move goes in the order of priority.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    /// Above all others, which is the place for a modifier.
    First,
    /// Just above the move of this name.
    Before(String),
    /// In place of the move of this name.
    Replace(String),
}

/// A move that is defined at run time.
pub struct ScriptMove {
    /// Its name, of at most [`Name::MAX_LEN`] bytes.
    pub name: String,
    /// Its priority.
    pub place: Place,
    /// The stages that `run` is called for. The others cost no call into the script.
    pub stages: Vec<Stage>,
    /// See [`Move::follows_curves`].
    pub follows_curves: bool,
    /// See [`Move::keeps_drift`].
    pub keeps_drift: bool,
    /// Runs a stage, and returns the reason if that stage answers with one.
    pub run: Box<dyn Fn(Call) -> Option<Name>>,
}

pub(crate) fn insert(script: &Script, list: &mut Moves<Scripted>) {
    for (name, defined) in &script.moves {
        let ScriptMove { follows_curves, keeps_drift, .. } = *defined;
        let new = Proxy { name, follows_curves, keeps_drift };
        match &defined.place {
            Place::First => list.insert_first(new),
            Place::Before(other) => list.insert_before(other, new),
            Place::Replace(other) => list.replace(other, new),
        };
    }
    if let Some(signature) = Signature::of(script) {
        list.insert_first(signature);
    }
}

/// Represents a script's move in the rules. Rules can go to any thread and a callback cannot, so
/// this holds only the name, and finds the callback in the thread's script.
struct Proxy {
    name: &'static str,
    follows_curves: bool,
    keeps_drift: bool,
}

impl Proxy {
    fn ask(&self, character: &mut Character<'_, Scripted>, stage: Stage) -> Option<Reason> {
        self.call(character, Call { stage, reason: "", impulse: Vec3::ZERO })
    }

    fn call(&self, character: &mut Character<'_, Scripted>, call: Call) -> Option<Reason> {
        let script = installed();
        let (_, defined) = script.moves.iter().find(|(name, _)| *name == self.name)?;
        if !defined.stages.contains(&call.stage) {
            return None;
        }
        let reason = acting::lend(character, || (defined.run)(call))?;
        Some(names::keep(reason).unwrap_or("script"))
    }
}

impl Move<Scripted> for Proxy {
    fn name(&self) -> &'static str {
        self.name
    }

    fn prepare(&self, character: &mut Character<'_, Scripted>) {
        self.ask(character, Stage::Prepare);
    }

    fn should_start(&self, character: &mut Character<'_, Scripted>) -> Option<Reason> {
        self.ask(character, Stage::ShouldStart)
    }

    fn start(&self, character: &mut Character<'_, Scripted>) {
        self.ask(character, Stage::Start);
    }

    fn should_end(&self, character: &mut Character<'_, Scripted>) -> Option<Reason> {
        self.ask(character, Stage::ShouldEnd)
    }

    fn advance(&self, character: &mut Character<'_, Scripted>) -> Option<Reason> {
        self.ask(character, Stage::Advance)
    }

    fn end(&self, character: &mut Character<'_, Scripted>, reason: Reason) {
        self.call(character, Call { stage: Stage::End, reason, impulse: Vec3::ZERO });
    }

    fn pushed(&self, character: &mut Character<'_, Scripted>, impulse: Vec3) -> Option<Reason> {
        self.call(character, Call { stage: Stage::Pushed, reason: "", impulse })
    }

    fn follows_curves(&self) -> bool {
        self.follows_curves
    }

    fn keeps_drift(&self) -> bool {
        self.keeps_drift
    }
}

/// A move that never runs, named by a hash of the buttons and the memory.
///
/// Peers compare the names of their moves. So this makes a server refuse a client whose bytes it
/// would misread.
struct Signature(&'static str);

impl Signature {
    fn of(script: &Script) -> Option<Self> {
        let buttons = script.buttons.iter().map(|name| format!("{name}\n"));
        let memory = script.layout.entries.iter().map(|entry| {
            format!("{} {} {}\n", entry.name, entry.first.describe(), entry.shown_at.is_some())
        });
        let text: String = buttons.chain(memory).collect();
        if text.is_empty() {
            return None;
        }
        let name = format!("script_{:016x}", BodyKey::named(&text).0);
        names::keep(name.as_str().into()).map(Self)
    }
}

impl Move<Scripted> for Signature {
    fn name(&self) -> &'static str {
        self.0
    }

    fn enabled(&self, _tuning: &Tuning<Scripted>) -> bool {
        false
    }
}
