//! First- and third-person cameras, driven by a character's cues.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use freerun::{Cues, Game, Layers, Pose};

use crate::placement::Placer;
use crate::{
    CharacterCues, CharacterState, CollisionWorld, FreerunClock, MovementRules, Player, ToFreerun,
};

/// Where a [`CameraRig`] looks from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Reflect)]
#[reflect(Clone, Debug, Default, PartialEq, Hash)]
#[non_exhaustive]
pub enum Perspective {
    /// From the eyes.
    #[default]
    FirstPerson,
    /// From behind, on a boom that stops short of walls.
    ThirdPerson,
}

/// Moves its entity, which is usually a camera, to follow a character.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[require(Transform)]
pub struct CameraRig {
    /// The character to follow. With `None`, the [`Player`].
    #[entities]
    pub target: Option<Entity>,
    /// Where to look from.
    pub perspective: Perspective,
    /// How far right of and above the head a third-person camera aims, so that the figure does not
    /// hide the crosshair. Walls shorten it too.
    pub offset: Vec3,
    /// How far the boom keeps the camera from walls, in metres. It should cover the near plane.
    pub clearance: f32,
    /// How fast the boom grows back once it is free, in 1/s. It shortens at once.
    pub boom_return_rate: f32,
    /// How much of the boom a wall has taken.
    shortened_by: f32,
}

impl Default for CameraRig {
    fn default() -> Self {
        Self::first_person()
    }
}

impl CameraRig {
    /// A rig at the player's eyes.
    pub const fn first_person() -> Self {
        Self {
            target: None,
            perspective: Perspective::FirstPerson,
            offset: Vec3::ZERO,
            clearance: 0.2,
            boom_return_rate: 6.0,
            shortened_by: 0.0,
        }
    }

    /// A rig behind the player.
    pub const fn third_person() -> Self {
        Self { perspective: Perspective::ThirdPerson, ..Self::first_person() }
    }

    /// Follows this character in place of the player.
    #[must_use]
    pub const fn following(self, target: Entity) -> Self {
        let target = Some(target);
        Self { target, ..self }
    }

    /// The boom's length, when it should be `wanted` and there is room for `clear`.
    fn boom(&mut self, wanted: f32, clear: f32, seconds: f32) -> f32 {
        let eased = self.shortened_by * ops::exp(-self.boom_return_rate * seconds);
        self.shortened_by = eased.max(wanted - clear).min(wanted);
        wanted - self.shortened_by
    }
}

#[derive(SystemParam)]
pub(crate) struct Surroundings<'w, G: Game> {
    world: Res<'w, CollisionWorld>,
    clock: Res<'w, FreerunClock>,
    rules: Res<'w, MovementRules<G>>,
}

impl<G: Game> Surroundings<'_, G> {
    /// A frame lies between two ticks, so the boom must clear moving bodies at both.
    fn clear_boom(&self, cues: &Cues, layers: Layers, clearance: f32) -> f32 {
        let at = |tick| cues.clear_boom(&**self.world, self.rules.moment(tick), layers, clearance);
        at(self.clock.tick).min(at(self.clock.tick.saturating_sub(1)))
    }

    /// The cues with their pivot moved by as much of the rig's offset as there is room for.
    fn offset_pivot(&self, mut cues: Cues, rig: &CameraRig, layers: Layers) -> Cues {
        if let Ok((direction, length)) = Dir3::new_and_length(rig.offset) {
            // The offset is a short boom of its own, which points aside.
            let mut aside = cues;
            let turn = Quat::from_rotation_arc(Vec3::Z, *direction).to_freerun();
            aside.pivot = Pose::new(cues.pivot.position, cues.pivot.rotation * turn);
            aside.boom = length;
            let room = self.clear_boom(&aside, layers, rig.clearance);
            cues.pivot.position = aside.chase_camera(room).position;
        }
        cues
    }
}

pub(crate) fn move_cameras<G: Game>(
    mut rigs: Query<(Entity, &mut CameraRig)>,
    characters: Query<(&CharacterCues, Option<&CharacterState<G>>)>,
    players: Query<Entity, With<Player>>,
    surroundings: Surroundings<G>,
    mut placer: Placer,
    time: Res<Time>,
) {
    for (entity, mut rig) in &mut rigs {
        let target = rig.target.or_else(|| players.iter().next());
        let Some((cues, state)) = target.and_then(|target| characters.get(target).ok()) else {
            continue;
        };
        let pose = match rig.perspective {
            Perspective::FirstPerson => {
                rig.shortened_by = 0.0;
                cues.eye
            }
            Perspective::ThirdPerson => {
                let layers = state.map_or(Layers::ALL, |state| state.collides_with());
                let cues = surroundings.offset_pivot(**cues, &rig, layers);
                let clear = surroundings.clear_boom(&cues, layers, rig.clearance);
                cues.chase_camera(rig.boom(cues.boom, clear, time.delta_secs()))
            }
        };
        placer.place(entity, pose);
    }
}
