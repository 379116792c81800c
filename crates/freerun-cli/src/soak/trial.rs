//! Lives whose right outcome is known: walking down stairs, and jumping on a moving deck.

use freerun::{Input, Scratch, State, step};

use super::fault::{Kind, Verdict, broken};
use super::plan::{Plan, Task};

/// How far from its twin a character on a deck may be, in metres.
const TWIN_DISTANCE: f64 = 0.02;
/// A deck trial ends this far from its start, well before the edge of the deck.
const DECK_REACH: f64 = 200.0;

pub struct Trial<'a> {
    plan: &'a Plan,
    twin: (State, Scratch),
    has_jumped: bool,
    pub is_over: bool,
}

impl<'a> Trial<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        Self {
            plan,
            twin: (plan.start.clone(), Scratch::default()),
            has_jumped: false,
            is_over: false,
        }
    }

    /// Judges the state that an input has led to.
    pub fn check(&mut self, input: &Input, state: &State) -> Verdict {
        let Plan { rules, start, task, .. } = self.plan;
        match task {
            Task::Roam => {}
            Task::Stairs { bottom } => {
                self.is_over = state.position().y < *bottom;
                if !state.is_grounded() {
                    return broken(Kind::LeftStairs, "thrown off stairs that it can walk up");
                }
            }
            Task::Deck { velocity, at_rest } => {
                let (twin, scratch) = &mut self.twin;
                step(twin, input, &[], rules, at_rest.world(), scratch);
                let seconds = (state.tick() - start.tick()) as f64 / f64::from(rules.tick_rate());
                let miss =
                    twin.position().distance(state.position() - velocity.as_dvec3() * seconds);
                // Rounding may move a landing by a tick, after which the two have reason to differ.
                let landed = self.has_jumped && (twin.is_grounded() || state.is_grounded());
                let is_far = twin.position().distance(start.position()) > DECK_REACH;
                (self.is_over, self.has_jumped) = (landed || is_far, !twin.is_grounded());
                if miss > TWIN_DISTANCE && !self.is_over {
                    let detail = format!("{miss:.2} m from where the same input leads at rest");
                    return broken(Kind::DeckDiffers, detail);
                }
            }
        }
        Ok(())
    }
}
