//! The component that steers a character to a target.

use bevy::prelude::*;
use freerun::Game;
use freerun_nav::Follower;

use super::NavGraph;
use crate::{
    Character, CharacterInput, CharacterRules, CharacterState, CollisionWorld, MovementRules,
    ToFreerun,
};

/// Steers a character to a target with all its moves, by writing its [`CharacterInput`].
///
/// It dereferences to a [`Follower`], which sets the target and tells how it is going. The character
/// stands still until the [`NavGraph`] is ready.
#[derive(Component, Debug, Default, Deref, DerefMut)]
#[require(Character)]
pub struct Navigator<G: Game = ()>(pub Follower<G>);

// Only for `()`, so that it needs no type written out.
impl Navigator {
    /// On its way to a point. In a game with moves of its own, write `Navigator::<MyGame>(Follower::to(..))`.
    pub fn to(target: Vec3) -> Self {
        Self(Follower::to(target.to_freerun().as_dvec3()))
    }
}

type Steered<'a, G> = (
    &'a mut Navigator<G>,
    &'a mut CharacterInput<G>,
    &'a CharacterState<G>,
    Option<&'a CharacterRules<G>>,
);

pub(super) fn follow_routes<G: Game>(
    mut characters: Query<Steered<G>>,
    (nav, world, rules): (Res<NavGraph<G>>, Res<CollisionWorld>, Res<MovementRules<G>>),
) {
    let Some(graph) = nav.get() else { return };
    characters.par_iter_mut().for_each(|(mut navigator, mut input, state, own_rules)| {
        input.0 = navigator.input(graph, state, rules.unless(own_rules), &**world);
    });
}
