//! The legs that a pilot's line is made of: where to head, what to hold, and until when.

use freerun::{Button, Game, Name, Rules, State, Vec3};

/// What the pilot goes by.
pub(crate) struct Seen {
    pub x: f64,
    pub y: f64,
    pub z: f64,
    pub velocity: Vec3,
    pub mode: Name,
    pub grounded: bool,
}

impl Seen {
    /// The position is that of the coming tick, so that a slow tick rate is not late at an edge.
    pub fn of<G: Game>(state: &State<G>, rules: &Rules<G>) -> Self {
        let [x, y, z] = state.position().offset(state.velocity() * rules.dt()).to_array();
        Self {
            x,
            y,
            z,
            velocity: state.velocity(),
            mode: state.mode(),
            grounded: state.is_grounded(),
        }
    }
}

/// The `[x, z]` to head for.
pub(super) type Heading = fn(&Seen) -> [f64; 2];

#[derive(Debug)]
pub(crate) struct Leg {
    pub intent: &'static str,
    pub toward: Heading,
    pub hold: &'static [Button],
    /// What to watch. Otherwise the view is ahead, at `pitch`.
    pub look_at: Option<[f64; 3]>,
    pub pitch: f32,
    pub until: fn(&Seen) -> bool,
}

pub(super) const fn leg(
    intent: &'static str,
    toward: Heading,
    hold: &'static [Button],
    until: fn(&Seen) -> bool,
) -> Leg {
    Leg { intent, toward, hold, look_at: None, pitch: 0.0, until }
}

impl Leg {
    pub const fn looking_at(self, point: [f64; 3]) -> Self {
        Self { look_at: Some(point), ..self }
    }

    pub const fn pitched(self, pitch: f32) -> Self {
        Self { pitch, ..self }
    }
}
