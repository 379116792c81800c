//! The crosshair, which opens when the hook would reach, and the streaks of speed around it.

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Color32, LayerId, Painter, Pos2, Stroke};
use bevy_freerun::prelude::*;

use super::theme;
use crate::play::Hero;

/// The speeds at which streaks start to show, and are at their strongest.
const STREAKING: (f32, f32) = (14.0, 40.0);

pub(super) fn show(
    mut contexts: EguiContexts,
    hero: Single<(&CharacterAppearance, &CharacterCues, Option<&CharacterState>), With<Hero>>,
    camera: Single<(&Camera, &GlobalTransform), With<CameraRig>>,
    (rules, world): (Res<MovementRules>, Res<CollisionWorld>),
    time: Res<Time>,
) -> Result {
    let (appearance, cues, state) = *hero;
    let painter = contexts.ctx_mut()?.layer_painter(LayerId::background());
    let screen = painter.clip_rect();
    let project = |point: Vec3| {
        let at = camera.0.world_to_ndc(camera.1, point).filter(|at| at.z > 0.0)?;
        Some(screen.center() + 0.5 * screen.size() * egui::vec2(at.x, -at.y))
    };
    let (eye, velocity) = (cues.eye.to_bevy(), appearance.velocity.to_bevy());
    if let Some(ahead) = project(eye.translation + 10.0 * velocity) {
        let strength = f32::inverse_lerp(STREAKING.0, STREAKING.1, velocity.length());
        streaks(&painter, ahead, strength.clamp(0.0, 1.0), time.elapsed_secs_wrapped());
    }

    let Some(state) = state else { return Ok(()) };
    let aim = state.last_input().with_look(appearance.yaw, appearance.pitch);
    let hit = state.hook_target(&aim, &rules, &**world).filter(|_| cues.rope.is_none());
    // From a camera on a boom, what the eyes look at is not in the middle of the screen.
    let distance = hit.map_or(rules.tuning().grapple.range, |hit| hit.distance);
    if let Some(centre) = project(eye.translation + eye.forward() * distance) {
        painter.circle(
            centre,
            2.0,
            Color32::WHITE,
            Stroke::new(1.0, Color32::from_black_alpha(140)),
        );
        if hit.is_some() {
            painter.circle_stroke(centre, 8.5, Stroke::new(3.5, Color32::from_black_alpha(70)));
            painter.circle_stroke(centre, 9.0, Stroke::new(2.0, theme::accent()));
        }
    }
    Ok(())
}

fn streaks(painter: &Painter, centre: Pos2, strength: f32, seconds: f32) {
    let reach = 0.55 * painter.clip_rect().size().length();
    for index in 0..28 {
        // Steps of the golden ratio scatter the streaks evenly, and anew on each pass.
        let life = 2.6 * seconds + index as f32 * 0.377;
        let way =
            egui::Vec2::angled(TAU * (0.618_034 * (index as f32 + 31.0 * life.floor())).fract());
        let near = reach * (0.4 + 0.6 * life.fract());
        let colour = Color32::from_additive_luminance((220.0 * strength * life.fract()) as u8);
        painter.line_segment(
            [centre + way * near, centre + way * near * 1.25],
            Stroke::new(1.5, colour),
        );
    }
}
