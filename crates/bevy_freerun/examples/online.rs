//! The first-person example, online. Run it with `host 127.0.0.1:4000`, then `join 127.0.0.1:4000`.

mod yard;

use bevy::prelude::*;
use bevy_freerun::prelude::*;

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, FreerunPlugin::default()))
        .add_systems(Startup, (yard::spawn, spawn_player, go_online))
        .add_observer(show_other_player)
        .run()
}

fn spawn_player(mut commands: Commands) {
    commands.spawn(Player);
    commands.spawn((Camera3d::default(), CameraRig::first_person()));
}

fn go_online(mut commands: Commands) -> Result {
    let argument = |at| std::env::args().nth(at).ok_or("expected `host ADDRESS` or `join ADDRESS`");
    match argument(1)?.as_str() {
        "host" => commands.insert_resource(NetServer::listen(argument(2)?)?),
        _ => commands.insert_resource(NetClient::connect(argument(2)?)?),
    }
    Ok(())
}

fn show_other_player(
    other: On<Add, RemotePlayer>,
    mut commands: Commands,
    assets: Res<AssetServer>,
) {
    let figure = Mesh::from(Capsule3d::new(0.35, 1.1)).translated_by(Vec3::Y * 0.9);
    let paint = MeshMaterial3d(assets.add(StandardMaterial::default()));
    commands.entity(other.entity).insert((Mesh3d(assets.add(figure)), paint));
}
