//! `FreerunMove`: a move written in GDScript.

use crate::convert::{IntoGodot, memory_value, text};
use crate::errors::{Outcome, attempt_with_code};
use crate::step::FreerunStep;
use crate::{driver, online, tuning};
use freerun::Name;
use freerun_script::{Call, Place, Script, ScriptMove, Stage};
use godot::prelude::*;
use std::cell::Cell;

thread_local! {
    static GENERATION: Cell<u64> = const { Cell::new(0) };
}

/// Changes whenever other moves are installed.
pub fn generation() -> u64 {
    GENERATION.get()
}

/// Frees the installed scripts, while their language is still there.
pub fn shut_down() {
    _ = Script::default().install();
}

/// A move of your own. Extend it, set its properties in `_init`, and pass it to `FreerunMove.install`.
///
/// Define any of `_prepare(step)`, `_should_start(step)`, `_start(step)`, `_should_end(step)`,
/// `_advance(step)`, `_end(step, reason)` and `_pushed(step, impulse)`, where `step` is a `FreerunStep`.
/// To start or end the move, return a short word that says why. Otherwise return `""`.
///
/// One object serves every character, and a client runs ticks again. So keep nothing that changes in
/// the script's own variables: use `memory`.
#[derive(GodotClass)]
#[class(init, base = Resource)]
pub struct FreerunMove {
    /// Its name, of at most 23 bytes.
    #[export]
    move_name: GString,
    /// The move that it goes just above in priority, such as `wingsuit`. With none, it goes first.
    #[export]
    before: GString,
    /// The move that it takes the place of, if any.
    #[export]
    replaces: GString,
    /// The names of buttons of its own. An action of the same name in the Input Map drives each.
    #[export]
    buttons: PackedStringArray,
    /// What each character remembers, by name, with its first value: a number, a bool or a Vector3.
    #[export]
    memory: VarDictionary,
    /// The names in `memory` that other players see online.
    #[export]
    shown: PackedStringArray,
    /// Set this for a move that calls `move_in_air`, so that it stays on the jump's curve.
    #[export]
    follows_curves: bool,
    /// Whether a character that has left a moving platform goes on drifting with it in this move.
    #[export]
    keeps_drift: bool,
    base: Base<Resource>,
}

#[godot_api]
impl FreerunMove {
    /// Gives every character these moves, in place of any that were installed before.
    ///
    /// Call it before hosting or joining, with the same list on a server and its clients.
    #[func]
    fn install(moves: VarArray) -> godot::global::Error {
        attempt_with_code(|| {
            if online::is_active() {
                return Err("moves cannot be changed while hosting or joined".into());
            }
            let mut script = Script::default();
            for given in moves.iter_shared() {
                let misfit = |_| format!("install takes FreerunMove objects, not {given}");
                add(&mut script, given.try_to().map_err(misfit)?)?;
            }
            script.install()?;
            driver::driver();
            GENERATION.set(generation() + 1);
            tuning::touch();
            Ok(())
        })
    }
}

fn add(script: &mut Script, object: Gd<FreerunMove>) -> Outcome {
    let given = object.bind();
    for button in given.buttons.as_slice() {
        script.add_button(&button.to_string())?;
    }
    let names: Vec<String> = given.memory.iter_shared().map(|(name, _)| name.to_string()).collect();
    let shown: Vec<String> = given.shown.as_slice().iter().map(GString::to_string).collect();
    if let Some(name) = shown.iter().find(|name| !names.contains(name)) {
        return Err(format!(
            "\"{name}\" is shown, but is not in the memory of {}",
            given.move_name
        )
        .into());
    }
    for (name, (_, first)) in names.iter().zip(given.memory.iter_shared()) {
        script.add_memory(name, memory_value(name, &first)?, shown.contains(name))?;
    }
    let methods: Vec<(Stage, StringName)> = Stage::ALL
        .iter()
        .map(|&stage| (stage, StringName::from(&format!("_{}", stage.name()))))
        .filter(|(_, method)| object.has_method(method))
        .collect();
    let (target, step) = (object.to_variant(), FreerunStep::new_gd().to_variant());
    script.add_move(ScriptMove {
        name: given.move_name.to_string(),
        place: match (given.replaces.is_empty(), given.before.is_empty()) {
            (false, _) => Place::Replace(given.replaces.to_string()),
            (true, false) => Place::Before(given.before.to_string()),
            (true, true) => Place::First,
        },
        stages: methods.iter().map(|(stage, _)| *stage).collect(),
        follows_curves: given.follows_curves,
        keeps_drift: given.keeps_drift,
        run: Box::new(move |call| {
            let (_, method) = methods.iter().find(|(stage, _)| *stage == call.stage)?;
            run(&target, method, &step, call)
        }),
    })?;
    Ok(())
}

fn run(target: &Variant, method: &StringName, step: &Variant, call: Call) -> Option<Name> {
    let arguments = match call.stage {
        Stage::End => vec![step.clone(), StringName::from(call.reason).to_variant()],
        Stage::Pushed => vec![step.clone(), call.impulse.godot().to_variant()],
        _ => vec![step.clone()],
    };
    // A method with the wrong arguments must not unwind through the step.
    let answer = target.try_to::<Gd<Object>>().ok()?.try_call(method, &arguments);
    let answer = answer.inspect_err(|error| godot_error!("Freerun: {error}")).ok()?;
    match text(&answer) {
        Some(reason) => (!reason.is_empty()).then(|| Name::new(&reason)),
        None => answer.booleanize().then(|| Name::new("script")),
    }
}
