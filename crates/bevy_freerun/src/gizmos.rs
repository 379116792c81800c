//! Lines that show what the simulation sees.

use bevy::color::palettes::css;
use bevy::gizmos::config::GizmoConfigStore;
use bevy::prelude::*;
use freerun::Game;

use crate::{
    CharacterAppearance, CharacterCues, CharacterRules, CharacterScratch, MovementRules, ToBevy,
};

/// Draws a character's capsule, contacts and rope with Bevy's gizmos.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CharacterGizmos {
    /// The capsule: green on the ground and blue off it.
    pub capsule: bool,
    /// An arrow out of each surface that the latest step touched, where this machine steps it.
    pub contacts: bool,
    /// The rope: yellow while taut, and otherwise grey.
    pub rope: bool,
}

impl Default for CharacterGizmos {
    fn default() -> Self {
        Self { capsule: true, contacts: true, rope: true }
    }
}

pub(crate) fn build<G: Game>(app: &mut App) {
    let draw = (draw_capsules::<G>, draw_contacts::<G>, draw_ropes);
    app.add_systems(Update, draw.run_if(resource_exists::<GizmoConfigStore>));
}

fn draw_capsules<G: Game>(
    characters: Query<(&CharacterGizmos, &CharacterAppearance<G>, Option<&CharacterRules<G>>)>,
    rules: Res<MovementRules<G>>,
    mut gizmos: Gizmos,
) {
    for (_, appearance, own_rules) in characters.iter().filter(|(wanted, ..)| wanted.capsule) {
        let capsule = appearance.capsule(rules.unless(own_rules));
        let shape =
            Capsule3d::new(capsule.radius, (capsule.height - 2.0 * capsule.radius).max(0.0));
        let at = Isometry3d::new(capsule.centre().to_bevy(), appearance.frame.to_bevy());
        let colour = if appearance.grounded { css::LIME } else { css::DEEP_SKY_BLUE };
        gizmos.primitive_3d(&shape, at, colour);
    }
}

fn draw_contacts<G: Game>(
    characters: Query<(&CharacterGizmos, &CharacterScratch<G>)>,
    mut gizmos: Gizmos,
) {
    let wanted = characters.iter().filter(|(wanted, _)| wanted.contacts);
    for contact in wanted.flat_map(|(_, scratch)| scratch.contacts()) {
        let point = contact.point.to_bevy();
        gizmos.arrow(point, point + contact.normal.to_bevy() * 0.5, css::RED);
    }
}

fn draw_ropes(characters: Query<(&CharacterGizmos, &CharacterCues)>, mut gizmos: Gizmos) {
    let wanted = characters.iter().filter(|(wanted, _)| wanted.rope);
    for rope in wanted.filter_map(|(_, cues)| cues.rope) {
        let colour = if rope.attached && rope.slack < 0.05 { css::YELLOW } else { css::GRAY };
        gizmos.line(rope.start.to_bevy(), rope.hook.to_bevy(), colour);
        gizmos.sphere(rope.hook.to_bevy(), 0.1, colour);
    }
}
