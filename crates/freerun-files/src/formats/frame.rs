//! One tick of one character, from outside: what playing a scenario or a replay gives.

use freerun::{Appearance, Event, Game, Rules, State, View};

/// A character at one tick, and the events of the step that led there.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Frame<G: Game = ()> {
    /// The character's tick.
    pub tick: u64,
    /// Seconds since the run began.
    pub time: f64,
    /// What can be seen of it.
    pub appearance: Appearance<G>,
    /// Degrees of camera roll, positive when the head leans left.
    pub camera_roll: f32,
    /// What happened, in order.
    pub events: Vec<Event<G>>,
}

impl<G: Game> Frame<G> {
    /// The frame of a state in a run that began at tick 0. It has no camera, and so no roll.
    pub fn of(state: &State<G>, rules: &Rules<G>, events: &[Event<G>]) -> Self {
        Self {
            tick: state.tick(),
            time: rules.moment(state.tick()).seconds(),
            appearance: state.appearance(rules),
            camera_roll: 0.0,
            events: events.to_vec(),
        }
    }
}

/// Follows one character with a camera, and keeps its latest frame.
#[derive(Debug, Default)]
pub(crate) struct Observer<G: Game> {
    view: View,
    frame: Frame<G>,
}

impl<G: Game> Observer<G> {
    /// Notes the character at its `tick`, which is `steps` into the run.
    pub(crate) fn see(
        &mut self,
        tick: u64,
        steps: u64,
        seen: Appearance<G>,
        events: &[Event<G>],
        rules: &Rules<G>,
    ) {
        let frame = &mut self.frame;
        (frame.tick, frame.time) = (tick, rules.moment(steps).seconds());
        let tuning = rules.for_profile(seen.profile).tuning();
        frame.camera_roll = self.view.update(&seen, tuning, rules.dt()).roll;
        frame.appearance = seen;
        events.clone_into(&mut frame.events);
    }

    pub(crate) fn frame(&self) -> &Frame<G> {
        &self.frame
    }
}
