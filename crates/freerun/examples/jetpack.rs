//! A modifier of a game's own: a jetpack, with a button, fuel, tuning, an event and a flame that
//! other players see. Deriving the usual traits is all that saving, hashing and predicting it take.

use freerun::*;
use serde::{Deserialize, Serialize};

/// A game with jetpacks.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct JetpackGame;

/// Each character's jetpack.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pack {
    /// Ticks of fuel that have been burnt.
    pub burnt: u32,
    /// Whether it is firing.
    pub lit: bool,
}

/// The `game` table of the tuning file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct JetpackTuning {
    /// Metres per second squared.
    pub thrust: f32,
    /// Seconds in a full tank.
    pub fuel: f32,
}

impl Default for JetpackTuning {
    fn default() -> Self {
        Self { thrust: 32.0, fuel: 1.5 }
    }
}

/// Raised when the tank runs dry.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OutOfFuel;

impl Game for JetpackGame {
    type State = Pack;
    /// Whether the jetpack's button is held.
    type Input = bool;
    type Tuning = JetpackTuning;
    type Event = OutOfFuel;
    /// Whether there is a flame.
    type Visible = bool;

    fn moves(moves: &mut Moves<Self>) {
        moves.insert_first(Jetpack);
    }

    fn visible(pack: &Pack) -> bool {
        pack.lit
    }
}

struct Jetpack;

impl Move<JetpackGame> for Jetpack {
    fn name(&self) -> &'static str {
        "jetpack"
    }

    fn prepare(&self, character: &mut Character<'_, JetpackGame>) {
        let (tuning, held) = (&character.tuning().game, character.input().game);
        let (tank, resting) =
            (character.rules().ticks(tuning.fuel), character.is_grounded() && !held);
        let pack = character.game();
        pack.lit = held && pack.burnt < tank;
        if resting {
            pack.burnt = pack.burnt.saturating_sub(2);
        } else if pack.lit {
            pack.burnt += 1;
            if pack.burnt == tank {
                character.raise(Event::Game(OutOfFuel));
            }
            character.apply(Effect::force(
                "jetpack",
                character.up() * tuning.thrust,
                character.dt(),
            ));
        }
    }
}

fn main() -> Result<(), Error> {
    let mut world = World::new();
    world.insert("floor", Body::new(Shape::cuboid([40.0, 1.0, 40.0])?).at([0.0, -0.5, 0.0]))?;

    let rules = Rules::<JetpackGame>::new(Tuning::default(), 60)?;
    let (mut state, mut scratch) = (State::new([0.0, 0.0, 0.0], &rules), Scratch::default());
    for _ in 0..300 {
        for event in
            step(&mut state, &Input::default().with_game(true), &[], &rules, &world, &mut scratch)
        {
            println!("{:5.2} m up: {event:?}", state.position().y);
        }
    }
    Ok(())
}
