//! A rigged figure that a character's cues animate.
//!
//! Each frame chooses the animations to show and the time in each, and leaves the blending of bones
//! to Bevy's `AnimationPlayer`. The simulation moves the character, so any travel of the root bone
//! is taken out again afterwards.

mod figure;
mod mixer;
mod puppet;
mod travel;

use bevy::app::AnimationSystems;
use bevy::prelude::*;
use freerun::Game;

pub use figure::AnimatedFigure;

use crate::FreerunSystems;

pub(crate) fn build<G: Game>(app: &mut App) {
    let before = (puppet::spawn_scenes, puppet::play::<G>)
        .chain()
        .in_set(FreerunSystems::Animation)
        .before(AnimationSystems);
    let after = puppet::stay_in_place.after(AnimationSystems).before(TransformSystems::Propagate);
    let has_plugins =
        resource_exists::<Assets<Gltf>>.and_then(resource_exists::<Assets<AnimationGraph>>);
    app.add_observer(puppet::discard_scene)
        .add_systems(PostUpdate, (before, after).run_if(has_plugins));
}
