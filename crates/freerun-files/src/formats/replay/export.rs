//! One player of a replay, as a scenario.

use freerun::Game;

use super::Replay;
use super::record::{self, Record};
use crate::{Error, Result, Scenario};

impl<G: Game> Replay<G> {
    /// One player's start, inputs, effects and changes of tuning and of the world.
    ///
    /// It ends where the player leaves or is given another state, and has nobody else to bump into.
    pub fn scenario(&self, player: u64) -> Result<Scenario<G>> {
        let unreadable = || {
            let why = self.cannot_rerun().unwrap_or("damaged");
            Error::new(&self.path, format_args!("cannot become a scenario: it was {why}"))
        };
        let (mut reader, mut rules) = (self.start.clone(), self.rules.clone());
        let mut scenario: Option<Scenario<G>> = None;
        let mut changes = Vec::new();
        while let Ok(record) = reader.next() {
            match (record, &mut scenario) {
                (Record::Tuning(packed), scenario) => {
                    rules =
                        record::unpack_rules(&packed, rules.tick_rate()).ok_or_else(unreadable)?;
                    scenario.iter_mut().for_each(|scenario| scenario.retune(&rules));
                }
                (Record::Join { player: id, .. } | Record::Leave { player: id }, Some(begun))
                    if id == player && begun.steps() > 0 =>
                {
                    break;
                }
                (Record::Join { player: id, state, .. }, _) if id == player => {
                    let state = record::unpack_state(&state).ok_or_else(unreadable)?;
                    scenario = Some(Scenario::new(self.stage.clone(), &rules, &state));
                }
                (Record::Step { player: id, step, .. }, Some(scenario)) if id == player => {
                    let (input, effects) = step.unpack().ok_or_else(unreadable)?;
                    changes.drain(..).for_each(|change| scenario.push_change(change));
                    scenario.push(&input, &effects);
                }
                (Record::Change(change), _) => changes.push(change),
                _ => {}
            }
        }
        scenario.ok_or_else(|| Error::new(&self.path, format_args!("has no player {player}")))
    }
}
