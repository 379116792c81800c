//! Draws the jump's arc in the world while the jump is being tuned.

use bevy::prelude::*;
use bevy_freerun::prelude::*;
use freerun_files::jump_arc;

use crate::look::palette;
use crate::play::Hero;
use crate::ui::{Screen, Shortcut};

/// Seconds for which a change of jump style shows its arc.
const GLIMPSE: f32 = 5.0;
/// Degrees to the left that a standing character's arc points, since from behind it is only a line.
const ASIDE: f32 = 42.0;

pub fn plugin(app: &mut App) {
    app.init_resource::<Arcs>()
        .add_systems(Update, (simulate.run_if(resource_changed::<MovementRules>), draw).chain());
}

#[derive(Resource, Default)]
struct Arcs {
    /// Distance and height on each tick, walking and sprinting.
    paths: [Vec<[f32; 2]>; 2],
    /// Where they start. It stays behind during a jump, so that the figure is seen to follow.
    start: Transform,
    glimpse: f32,
}

fn simulate(rules: Res<MovementRules>, mut arcs: ResMut<Arcs>) {
    arcs.paths =
        [false, true].map(|sprinting| jump_arc(rules.tuning(), sprinting).unwrap_or_default());
}

fn draw(
    hero: Single<(&CharacterAppearance, &CharacterCues), With<Hero>>,
    screen: Res<Screen>,
    time: Res<Time>,
    mut shortcuts: MessageReader<Shortcut>,
    mut arcs: ResMut<Arcs>,
    mut gizmos: Gizmos,
) {
    let (appearance, cues) = *hero;
    let swapped = shortcuts.read().any(|shortcut| matches!(shortcut, Shortcut::JumpStyle(_)));
    arcs.glimpse = if swapped { GLIMPSE } else { arcs.glimpse - time.delta_secs() };
    if appearance.grounded {
        arcs.start = cues.body.to_bevy();
        let travel = (appearance.velocity - appearance.base_velocity).reject(appearance.up());
        if travel.length() > 1.0 {
            arcs.start.look_to(travel.to_bevy(), appearance.up().to_bevy());
        } else {
            arcs.start.rotate_local_y(ASIDE.to_radians());
        }
    }
    if !screen.panel && arcs.glimpse <= 0.0 {
        return;
    }
    let place =
        |&[distance, height]: &[f32; 2]| arcs.start * Vec3::new(0.0, height + 0.02, -distance);
    let flat = arcs.start.rotation * Quat::from_rotation_arc(Vec3::Z, Vec3::Y);
    for (path, colour) in arcs.paths.iter().zip([palette::HOOK, palette::LAUNCH]) {
        gizmos.linestrip(path.iter().map(place), colour);
        // Uprights at equal times show the height from behind, and where the jump hangs.
        for point in path.iter().step_by(4) {
            gizmos.line(place(point), place(&[point[0], 0.0]), colour.with_alpha(0.25));
        }
        if let Some(landing) = path.last() {
            gizmos.circle(Isometry3d::new(place(landing), flat), 0.35, colour);
        }
    }
}
