//! A move of the game's own: jump, then press G to stomp, and bounce back higher.
//!
//! Nothing here is about networking, and the move is predicted like the others.

mod yard;

use bevy::prelude::*;
use bevy_freerun::freerun::{self, Game, Move, Moves, Reason, Response};
use bevy_freerun::prelude::*;

const DROP_SPEED: f32 = 30.0;
const BOUNCE_SPEED: f32 = 14.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Stomper;

impl Game for Stomper {
    /// Whether the stomp button is held.
    type Input = bool;
    type State = ();
    type Tuning = ();
    type Event = ();
    type Visible = ();

    fn moves(moves: &mut Moves<Self>) {
        moves.insert_before("wingsuit", Stomp);
    }
}

struct Stomp;

impl Move<Stomper> for Stomp {
    fn name(&self) -> &'static str {
        "stomp"
    }

    fn should_start(&self, character: &mut freerun::Character<Stomper>) -> Option<Reason> {
        let pressed = character.input().game && !character.state().last_input().game;
        (pressed && !character.is_grounded()).then_some("pressed")
    }

    fn advance(&self, character: &mut freerun::Character<Stomper>) -> Option<Reason> {
        let up = character.up();
        character.set_velocity(up * -DROP_SPEED);
        character.travel(character.velocity() * character.dt(), Response::Upright);
        character.is_grounded().then(|| {
            character.launch(up * BOUNCE_SPEED);
            "bounced"
        })
    }
}

/// Carries a press from the frame that sees it to the next tick.
#[derive(Resource, Default, Deref, DerefMut)]
struct StompButton(Latch);

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, FreerunPlugin::<Stomper>::for_game()))
        .init_resource::<StompButton>()
        .add_systems(Startup, (yard::spawn, spawn_player))
        .add_systems(RunFixedMainLoop, read_key.in_set(FreerunSystems::Devices))
        .add_systems(FixedUpdate, write_input.in_set(FreerunSystems::Input))
        .add_observer(|on: On<CharacterEvent<Stomper>>| info!("{:?}", on.event().event))
        .run()
}

fn spawn_player(mut commands: Commands) {
    commands.spawn((Player, CharacterGizmos::default()));
    commands.spawn((Camera3d::default(), CameraRig::third_person()));
}

fn read_key(keys: Res<ButtonInput<KeyCode>>, mut button: ResMut<StompButton>) {
    button.follow(keys.just_pressed(KeyCode::KeyG), keys.pressed(KeyCode::KeyG));
}

fn write_input(
    mut input: Single<&mut CharacterInput<Stomper>, With<Player>>,
    mut button: ResMut<StompButton>,
) {
    input.game = button.take();
}
