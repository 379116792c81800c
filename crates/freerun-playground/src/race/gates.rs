//! A hoop at each checkpoint. Only the next two show.

use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use bevy_freerun::prelude::*;

use super::Race;
use crate::look::{Finish, Paint, palette};
use crate::play::Activity;
use crate::venue::{Furnish, Scenery, Venue};

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (spawn.in_set(Furnish), highlight).chain());
}

#[derive(Component)]
struct Gate(usize);

/// The paints of the next gate and of the one after.
#[derive(Resource)]
struct GatePaints([Handle<Paint>; 2]);

fn spawn(
    mut commands: Commands,
    venue: Res<Venue>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut paints: ResMut<Assets<Paint>>,
) {
    let colours = [palette::LAUNCH, Color::WHITE.with_alpha(0.45)];
    let paints = colours.map(|colour| paints.add(Paint::new(Finish::Glow, colour)));
    for (index, gate) in venue.level.checkpoints().iter().enumerate() {
        let hoop = Torus { minor_radius: 0.022 * gate.radius, major_radius: gate.radius };
        let through = freerun::Vec3::from_yaw(gate.yaw).to_bevy();
        commands.spawn((
            (Gate(index), Scenery),
            Mesh3d(meshes.add(hoop.mesh().major_resolution(64).minor_resolution(8))),
            MeshMaterial3d(paints[0].clone()),
            Transform::from_translation(gate.position.to_bevy())
                .with_rotation(Quat::from_rotation_arc(Vec3::Y, through)),
            NotShadowCaster,
        ));
    }
    commands.insert_resource(GatePaints(paints));
}

fn highlight(
    race: Res<Race>,
    activity: Res<State<Activity>>,
    paints: Res<GatePaints>,
    mut gates: Query<(&Gate, &mut Visibility, &mut MeshMaterial3d<Paint>)>,
) {
    let shown = match race.lap.running() {
        Some(run) => run.next..run.next + 2,
        None => 0..usize::from(**activity == Activity::Alone),
    };
    for (Gate(index), mut visibility, mut paint) in &mut gates {
        visibility.set_if_neq(if shown.contains(index) {
            Visibility::Inherited
        } else {
            Visibility::Hidden
        });
        let wanted = &paints.0[usize::from(*index != shown.start)];
        if paint.0 != *wanted {
            paint.0 = wanted.clone();
        }
    }
}
