//! Declares the buttons, the memory and the moves that are written in JavaScript.

use crate::Fields;
use crate::Result;
use crate::exchange::{self, Writer};
use freerun::Name;
use freerun_script::{Place, Script, ScriptMove, Stage};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// One move. Its `run` must not throw, since that would skip the rest of the step.
    #[wasm_bindgen(typescript_type = "{ run(stage: number, reason: number): string | undefined }")]
    pub type Runner;

    #[wasm_bindgen(method)]
    fn run(runner: &Runner, stage: usize, reason: u32) -> Option<String>;
}

#[wasm_bindgen]
#[derive(Default)]
pub struct RawScript(Script);

#[wasm_bindgen]
impl RawScript {
    pub fn empty() -> Self {
        Self::default()
    }

    pub fn add_button(&mut self, name: &str) -> Result {
        Ok(self.0.add_button(name)?)
    }

    /// Reads its first value.
    pub fn add_memory(&mut self, name: &str, shown: bool) -> Result {
        Ok(self.0.add_memory(name, exchange::value(), shown)?)
    }

    /// `stages` are indices of [`Stage::ALL`], as is the one that the runner is given.
    pub fn add_move(&mut self, options: &str, stages: &[u8], runner: Runner) -> Result {
        let mut fields = Fields::parse(options)?;
        let place = match (fields.take("before")?, fields.take("replaces")?) {
            (None, None) => Place::First,
            (Some(other), None) => Place::Before(other),
            (None, Some(other)) => Place::Replace(other),
            _ => return Err(fields.error("before", "and replaces cannot both be given")),
        };
        let new = ScriptMove {
            name: fields.need("name")?,
            place,
            stages: stages.iter().map(|&stage| Stage::ALL[usize::from(stage)]).collect(),
            follows_curves: fields.flag("followsCurves")?,
            keeps_drift: fields.flag("keepsDrift")?,
            run: Box::new(move |call| {
                Writer::default().vector(call.impulse);
                let stage = Stage::ALL.iter().position(|&stage| stage == call.stage)?;
                let answer = runner.run(stage, exchange::index_of(call.reason.into()));
                answer.as_deref().map(Name::new)
            }),
        };
        fields.finish()?;
        Ok(self.0.add_move(new)?)
    }

    pub fn install(self) -> Result {
        Ok(self.0.install()?)
    }
}

/// The name of each bit of a mask of buttons, lowest first.
#[wasm_bindgen]
pub fn button_names() -> Vec<String> {
    freerun_script::button_names().iter().map(Name::to_string).collect()
}
