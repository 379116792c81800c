//! What Freerun's Godot addon and npm package share, with no engine in it.
//!
//! **This is not a stable API.** It exists for those two bindings, and any release may change it. If
//! you depend on it, pin the exact version.
//!
//! A Rust game names its moves and data in a [`Game`](freerun::Game) type. A script cannot, so a
//! binding uses [`Scripted`] everywhere, and describes the moves at run time in a [`Script`]. What
//! they remember is in the state, so it is saved, hashed and predicted. With no script installed,
//! `Scripted` has the same bytes as `()`, and so plays on a server that knows nothing of scripts.
//!
//! ```
//! use freerun::{Input, Rules, Scratch, State, Tuning, World, step};
//! use freerun_script::{Place, Script, ScriptMove, Scripted, Stage, Value, acting};
//!
//! let mut script = Script::default();
//! script.add_memory("seen", Value::Flag(false), false)?;
//! script.add_move(ScriptMove {
//!     name: "witness".into(),
//!     place: Place::First,
//!     stages: vec![Stage::Prepare],
//!     follows_curves: false,
//!     keeps_drift: false,
//!     run: Box::new(|_call| {
//!         acting(|character| character.game().set("seen", Value::Flag(true))).ok()?.ok()?;
//!         None
//!     }),
//! })?;
//! script.install()?;
//!
//! let rules = Rules::<Scripted>::new(Tuning::default(), 60)?;
//! let mut state = State::new([0.0, 0.0, 0.0], &rules);
//! step(&mut state, &Input::default(), &[], &rules, &World::new(), &mut Scratch::default());
//! assert_eq!(state.game.get("seen")?, Value::Flag(true));
//! # Ok::<(), freerun::Error>(())
//! ```

mod acting;
mod buttons;
mod cues;
mod effects;
mod events;
mod memory;
mod moves;
mod names;
mod script;

pub use acting::{ScriptedCharacter, acting};
pub use buttons::{Controls, Held, button_names};
pub use cues::{CUES, Reading, STATUS, cue};
pub use effects::effect;
pub use events::{Report, Signal};
pub use memory::{Memory, Shown, Value};
pub use moves::{Call, Place, ScriptMove, Stage};
pub use script::{Script, Scripted};
