//! A mode of a game's own: a ladder. Push at one to climb, pull away to go down, and jump to leave.
//!
//! Nothing here is about networking, and yet it is predicted like any built-in move.

use freerun::*;
use serde::{Deserialize, Serialize};

/// The surface tag that marks a ladder.
pub const LADDER: u32 = 1;

/// A game with ladders.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LadderGame;

/// The `game` table of the tuning file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LadderTuning {
    /// Metres per second, up or down.
    pub speed: f32,
}

impl Default for LadderTuning {
    fn default() -> Self {
        Self { speed: 3.0 }
    }
}

impl Game for LadderGame {
    /// How far the character has climbed, in metres.
    type State = f32;
    type Tuning = LadderTuning;
    type Input = ();
    type Event = ();
    type Visible = ();

    fn moves(moves: &mut Moves<Self>) {
        moves.insert_before("mantle", Ladder);
    }
}

struct Ladder;

fn rung(character: &mut Character<'_, LadderGame>) -> Option<Contact> {
    let up = character.up();
    let is_rung =
        |contact: &&Contact| contact.surface.tag == LADDER && contact.normal.dot(up).abs() < 0.8;
    character.nearby(0.1).iter().find(is_rung).copied()
}

impl Move<LadderGame> for Ladder {
    fn name(&self) -> &'static str {
        "ladder"
    }

    fn should_start(&self, character: &mut Character<'_, LadderGame>) -> Option<Reason> {
        let out = rung(character)?.normal;
        (character.wish().dot(out) < -0.5 && character.velocity().dot(out) < 1.0)
            .then_some("grabbed")
    }

    fn advance(&self, character: &mut Character<'_, LadderGame>) -> Option<Reason> {
        let Some(rung) = rung(character) else { return Some("off_the_end") };
        let (up, out) = (character.up(), character.level(rung.normal).normalize_or_zero());
        if character.take_jump() {
            character.launch((out + up) * 4.0);
            return Some("jump");
        }
        character.ride(rung.id.body);
        let climb = -character.wish().dot(out) * character.tuning().game.speed;
        character.set_velocity(up * climb - out * 0.5);
        let response = if climb > 0.0 { Response::Climbing } else { Response::Upright };
        let moved = character.travel(character.velocity() * character.dt(), response).moved;
        *character.game() += moved.dot(up).abs();
        character.is_grounded().then_some("landed")
    }

    fn pushed(&self, _character: &mut Character<'_, LadderGame>, _impulse: Vec3) -> Option<Reason> {
        Some("pushed")
    }
}

fn main() -> Result<(), Error> {
    let mut world = World::new();
    world.insert("floor", Body::new(Shape::cuboid([40.0, 1.0, 40.0])?).at([0.0, -0.5, 0.0]))?;
    let tower = Body::new(Shape::cuboid([4.0, 6.0, 20.0])?).at([0.0, 3.0, -12.0]);
    world.insert("tower", tower.with_surface(Surface::default().with_tag(LADDER)))?;

    let rules = Rules::<LadderGame>::new(Tuning::default(), 60)?;
    let (mut state, mut scratch) = (State::new([0.0, 0.0, 0.0], &rules), Scratch::default());
    for _ in 0..180 {
        for event in step(
            &mut state,
            &Input::default().with_move(0.0, 1.0),
            &[],
            &rules,
            &world,
            &mut scratch,
        ) {
            println!("{:5.2} m up: {event:?}", state.position().y);
        }
    }
    Ok(())
}
