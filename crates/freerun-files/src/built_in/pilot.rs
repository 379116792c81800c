//! Plays a built-in level's main line, as a player would: by watching, and pressing buttons.

use std::path::Path;

use freerun::{DVec3, Game, Input, Preset, Rules, State};

use super::leg::{Leg, Seen};
use super::{BuiltIn, COURSE};

/// The fastest that the view turns, in degrees per second.
const TURN_RATE: f32 = 420.0;
/// Below its top speed, the view turns this many degrees a second for each degree that is left.
const EAGERNESS: f32 = 14.0;

/// Runs the [course](crate::Level::course) or the [harbour](crate::Level::harbour) once around, by
/// inputs alone.
///
/// It starts from the first spawn point and needs its [preset](Self::preset). Since it reacts to the
/// state and not to a clock, it works at any tick rate, from any tick, and on a predicting client.
/// The harbour has a door, which opens only if its events go to [`World::trigger`](freerun::World::trigger).
///
/// ```
/// use freerun::{Rules, Scratch, Tuning, step};
/// use freerun_files::{Level, Pilot};
///
/// let (level, rules): (_, Rules) = (Level::course(), Rules::new(Tuning::default(), 60)?);
/// let (mut state, mut scratch) = (level.spawn().state(&rules), Scratch::default());
/// let mut pilot = Pilot::new();
/// while !pilot.is_done() && rules.seconds(state.tick() as u32) < Pilot::TIME_LIMIT {
///     let input = pilot.input(&state, &rules);
///     step(&mut state, &input, &[], &rules, level.world(), &mut scratch);
/// }
/// assert!(pilot.is_done());
/// # Ok::<(), freerun::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Pilot {
    level: &'static BuiltIn,
    leg: usize,
}

impl Default for Pilot {
    fn default() -> Self {
        Self { level: &COURSE, leg: 0 }
    }
}

impl Pilot {
    /// A pilot that is not done after this many seconds has lost its way, and will not find it.
    pub const TIME_LIMIT: f32 = 120.0;

    /// A pilot at the start of the course's line.
    pub fn new() -> Self {
        Self::default()
    }

    /// A pilot at the start of the line of the built-in level with this name, if there is one.
    pub fn of_level(name: impl AsRef<Path>) -> Option<Self> {
        BuiltIn::named(name.as_ref()).map(|level| Self { level, leg: 0 })
    }

    /// The preset that its line is laid out for.
    pub fn preset(&self) -> Preset {
        self.level.preset
    }

    /// The input for the step that leaves `state`. Call it once for each tick.
    pub fn input<G: Game>(&mut self, state: &State<G>, rules: &Rules<G>) -> Input<G> {
        let seen = Seen::of(state, rules);
        if self.level.line.get(self.leg).is_some_and(|leg| (leg.until)(&seen)) {
            self.leg += 1;
        }
        match self.level.line.get(self.leg) {
            Some(leg) => follow(leg, &seen, state, rules),
            None => state.last_input().neutral(),
        }
    }

    /// What it is doing now, in a few words.
    pub fn intent(&self) -> &'static str {
        self.level.line.get(self.leg).map_or("done", |leg| leg.intent)
    }

    /// Whether it has passed the finish.
    pub fn is_done(&self) -> bool {
        self.leg == self.level.line.len()
    }
}

fn follow<G: Game>(leg: &Leg, seen: &Seen, state: &State<G>, rules: &Rules<G>) -> Input<G> {
    let angles = |target: DVec3| state.angles_toward(state.eye(rules).to(target));
    let [x, z] = (leg.toward)(seen);
    let (heading, _) = angles(DVec3::new(x, seen.y, z));
    let (yaw, pitch) = leg.look_at.map_or((heading, leg.pitch), |at| angles(at.into()));

    let turn = |from: f32, to: f32| {
        let rate = libm::remainderf(to - from, 360.0) * EAGERNESS;
        from + rate.clamp(-TURN_RATE, TURN_RATE) * rules.dt()
    };
    let last = state.last_input();
    let (yaw, pitch) = (turn(last.yaw(), yaw), turn(last.pitch(), pitch));
    // The stick is set so that the feet go straight for their target while the view is still
    // turning.
    let (left, forward) = libm::sincosf((heading - yaw).to_radians());
    let input = Input::default().with_look(yaw, pitch).with_move(-left, forward);
    leg.hold.iter().fold(input, |input, &button| input.holding(button))
}
