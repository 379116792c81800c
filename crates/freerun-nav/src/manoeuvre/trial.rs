//! Playing a manoeuvre to its end on a copy of a character: to prove a link, or to rehearse one.

use freerun::{
    DVec3, Event, Game, Geometry, Input, Name, Rules, Scratch, State, Vec3, World, step,
};

use super::{Aim, Attempt, Manoeuvre, Memory, Progress};
use crate::map::Map;
use crate::steering::is_afoot;

/// The seconds between the points that are kept of a path.
const PATH_INTERVAL: f32 = 0.15;
/// After landing, a character has this many seconds to slow to [`STOPPED_SPEED`], in m/s.
const STOPPING_TIME: f32 = 2.0;
const STOPPED_SPEED: f32 = 0.5;
/// The most seconds that a character which is put at a place gets to land there.
const SETTLING_TIME: f32 = 0.2;

/// Where a trial is played.
pub(crate) enum Stage<'a> {
    Fixed(&'a dyn Geometry),
    /// A copy of the world, whose doors and lifts the character sets off.
    Live(Box<World>),
}

impl Stage<'_> {
    pub fn geometry(&self) -> &dyn Geometry {
        match self {
            Self::Fixed(geometry) => *geometry,
            Self::Live(world) => &**world,
        }
    }

    pub fn step<G: Game>(
        &mut self,
        state: &mut State<G>,
        input: &Input<G>,
        rules: &Rules<G>,
        scratch: &mut Scratch<G>,
    ) {
        for event in step(state, input, &[], rules, self.geometry(), scratch) {
            if let (Event::Triggered { body, .. }, Self::Live(world)) = (event, &mut *self) {
                world.trigger(rules.moment(state.tick()), *body);
            }
        }
    }
}

/// A character that has been put at a place, and has found its feet.
pub(crate) fn standing<G: Game>(
    feet: DVec3,
    rules: &Rules<G>,
    geometry: &dyn Geometry,
    scratch: &mut Scratch<G>,
) -> State<G> {
    let mut state = State::new(feet, rules);
    for _ in 0..rules.ticks(SETTLING_TIME) {
        step(&mut state, &Input::default(), &[], rules, geometry, scratch);
        if is_afoot(&state) {
            break;
        }
    }
    state
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    /// It landed, and came to rest at this place.
    At(u32),
    /// It fell out of the level.
    Out,
    Failed,
}

/// How a manoeuvre went.
#[derive(Debug)]
pub(crate) struct Trial {
    pub ending: Ending,
    pub end: DVec3,
    /// The time until it landed, plus the time to run from there to where it stopped.
    pub seconds: f32,
    pub moves: Vec<Name>,
    /// Points along the way, as offsets from the aim's start.
    pub path: Vec<Vec3>,
}

impl Trial {
    pub fn play<G: Game>(
        (manoeuvre, aim): (&dyn Manoeuvre<G>, &Aim),
        mut state: State<G>,
        rules: &Rules<G>,
        map: &Map,
        stage: &mut Stage<'_>,
        scratch: &mut Scratch<G>,
    ) -> Self {
        let mut trial = Self {
            ending: Ending::Failed,
            end: aim.start,
            seconds: 0.0,
            moves: Vec::new(),
            path: Vec::new(),
        };
        trial.moves.extend(aim.deck.map(|_| Name::new("lift")));
        let mut memory = Memory::starting(&state);
        loop {
            let mut attempt = Attempt::observe(aim, &state, rules, stage.geometry(), &mut memory);
            if attempt.memory.progress != Progress::Going {
                break;
            }
            let input = manoeuvre.input(&mut attempt);
            stage.step(&mut state, &input, rules, scratch);
            trial.note(scratch.events());
            (trial.end, trial.seconds) = (state.position(), rules.seconds(memory.ticks));
            if memory.ticks.is_multiple_of(rules.ticks(PATH_INTERVAL))
                && trial.path.last() != Some(&aim.start.to(trial.end))
            {
                trial.path.push(aim.start.to(trial.end));
            }
            if map.lattice.height(trial.end) < map.bottom {
                return Self { ending: Ending::Out, ..trial };
            }
            if scratch.events().iter().any(|event| matches!(event, Event::Crushed { .. })) {
                return trial;
            }
        }
        if memory.progress == Progress::Landed && stops(&mut state, rules, stage, scratch) {
            trial.seconds += trial.end.to(state.position()).length() / map.speed;
            trial.end = state.position();
            let place = map.locate_in(trial.end, stage.geometry(), rules.moment(state.tick()));
            trial.ending = place.map_or(Ending::Failed, Ending::At);
        }
        trial
    }

    fn note<G: Game>(&mut self, events: &[Event<G>]) {
        for name in events.iter().filter_map(move_begun) {
            if !self.moves.contains(&name) {
                self.moves.push(name);
            }
        }
    }
}

/// The move that an event shows to have begun, as [`Route::moves`](crate::Route::moves) names it.
pub fn move_begun<G: Game>(event: &Event<G>) -> Option<Name> {
    match *event {
        Event::Started { name, reason, .. } if name == "air" => {
            (reason == "ledge").then_some(Name::new("drop"))
        }
        Event::Started { name, .. } if name == "walk" || name == "hook" => None,
        Event::Started { name, .. } => Some(name),
        Event::TakeOff { reason, .. } => Some(reason),
        Event::Teleported => Some(Name::new("teleport")),
        _ => None,
    }
}

/// Lets go of the stick, and says whether the character then stays on its feet.
fn stops<G: Game>(
    state: &mut State<G>,
    rules: &Rules<G>,
    stage: &mut Stage<'_>,
    scratch: &mut Scratch<G>,
) -> bool {
    for _ in 0..rules.ticks(STOPPING_TIME) {
        stage.step(state, &state.last_input().neutral(), rules, scratch);
        let Some(ground) = state.ground() else {
            // A swimmer first floats up to where the places are.
            if state.mode() == "swim" && state.velocity().dot(state.up()).abs() >= STOPPED_SPEED {
                continue;
            }
            return state.mode() == "swim";
        };
        if (state.velocity() - ground.surface.conveyor).length() < STOPPED_SPEED {
            return true;
        }
    }
    state.mode() == "swim"
}
