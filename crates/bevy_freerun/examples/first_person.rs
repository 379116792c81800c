//! A first-person character with every move. Click to look around; WASD and Space to move.

mod yard;

use bevy::prelude::*;
use bevy_freerun::prelude::*;

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, FreerunPlugin::default()))
        .add_systems(Startup, (yard::spawn, spawn_player))
        .run()
}

fn spawn_player(mut commands: Commands) {
    commands.spawn(Player);
    commands.spawn((Camera3d::default(), CameraRig::first_person()));
}
