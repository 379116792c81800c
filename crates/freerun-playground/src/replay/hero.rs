//! Puts the hero's ticks in a recording, with the doors that it sets off.

use std::io::Write;

use freerun::{Effect, Event, Input, State, World};
use freerun_files::{Recorder, Result};

/// The number of the only player in a recording made here.
pub const HERO: u64 = 0;

/// Starts a recording from a state, in a world whose doors may be moving already.
pub fn join_hero(recorder: &mut Recorder<impl Write>, state: &State, world: &World) {
    recorder.join(HERO, state);
    for (key, body) in world.bodies(state.tick()) {
        body.triggers().iter().for_each(|&tick| recorder.trigger(tick, key));
    }
}

/// One step of the hero.
pub struct Step<'a> {
    pub input: &'a Input,
    pub effects: &'a [Effect],
    pub events: &'a [Event],
    pub after: &'a State,
}

impl Step<'_> {
    pub fn record(&self, recorder: &mut Recorder<impl Write>) -> Result<()> {
        recorder.step(HERO, self.input, self.effects, self.after);
        recorder.end_tick()?;
        for event in self.events {
            if let Event::Triggered { body, .. } = *event {
                recorder.trigger(self.after.tick(), body);
            }
        }
        Ok(())
    }
}
