//! From ticks to frames: interpolation, cues and transforms.

use bevy::prelude::*;
use freerun::{Appearance, Cues, Game, View};

use crate::character::JustStepped;
use crate::placement::Placer;
use crate::reflection::type_path_over_game;
use crate::{CharacterRules, CharacterState, Controls, FreerunClock, MovementRules};

/// A character as this frame shows it, between its last two ticks.
///
/// Every character has one once it has started, local or remote. Spawned alone and
/// [pushed](Self::push) to, it is a figure that the game drives, such as a replay's.
#[derive(Component, Clone, Debug, Deref, Reflect)]
#[reflect(opaque, type_path = false)]
#[reflect(Component, Clone, Debug)]
#[require(Transform, CharacterCues)]
pub struct CharacterAppearance<G: Game = ()> {
    #[deref]
    shown: Appearance<G>,
    earlier: Appearance<G>,
    latest: Appearance<G>,
    /// Whether it has been pushed to since the last tick finished.
    pushed: bool,
}

type_path_over_game!(CharacterAppearance);

impl<G: Game> CharacterAppearance<G> {
    /// Shows this appearance, with nothing to come from.
    pub fn new(appearance: Appearance<G>) -> Self {
        Self {
            shown: appearance.clone(),
            earlier: appearance.clone(),
            latest: appearance,
            pushed: false,
        }
    }

    /// Adds the next tick's appearance. Frames then go from the one before to this one.
    pub fn push(&mut self, appearance: Appearance<G>) {
        self.earlier = std::mem::replace(&mut self.latest, appearance);
        self.pushed = true;
    }

    /// The appearance at the latest tick, which frames lag by up to one tick.
    pub fn latest(&self) -> &Appearance<G> {
        &self.latest
    }
}

/// This frame's cues for a character's camera, figure and rope.
#[derive(Component, Clone, Debug, Default, Reflect)]
#[reflect(opaque)]
#[reflect(Component, Clone, Debug, Default)]
pub struct CharacterCues(View);

impl std::ops::Deref for CharacterCues {
    type Target = Cues;

    fn deref(&self) -> &Cues {
        self.0.cues()
    }
}

type Stepped<'a, G> = (&'a CharacterState<G>, Option<&'a CharacterRules<G>>);

/// Shows each new state where it starts, so that its first tick has something to come from.
pub(crate) fn show_new_characters<G: Game>(
    mut commands: Commands,
    characters: Query<(Entity, Stepped<G>), Without<CharacterAppearance<G>>>,
    rules: Res<MovementRules<G>>,
) {
    for (entity, (state, own_rules)) in &characters {
        let appearance = state.appearance(rules.unless(own_rules));
        commands.entity(entity).insert(CharacterAppearance::new(appearance));
    }
}

pub(crate) fn record_appearances<G: Game>(
    mut characters: Query<(&mut CharacterAppearance<G>, Stepped<G>), JustStepped<G>>,
    rules: Res<MovementRules<G>>,
) {
    for (mut appearance, (state, own_rules)) in &mut characters {
        appearance.push(state.appearance(rules.unless(own_rules)));
    }
}

/// A figure that no tick moves any more must not go over its last step again and again.
pub(crate) fn rest_appearances<G: Game>(mut appearances: Query<&mut CharacterAppearance<G>>) {
    for mut appearance in &mut appearances {
        if !std::mem::take(&mut appearance.pushed) {
            appearance.earlier = appearance.latest.clone();
        }
    }
}

type Shown<'a, G> = (
    Entity,
    &'a mut CharacterAppearance<G>,
    &'a mut CharacterCues,
    Option<&'a Controls>,
    Option<&'a CharacterRules<G>>,
);

pub(crate) fn present_characters<G: Game>(
    mut characters: Query<Shown<G>>,
    mut placer: Placer,
    rules: Res<MovementRules<G>>,
    clock: Res<FreerunClock>,
    time: Res<Time>,
) {
    for (entity, mut appearance, mut cues, controls, own_rules) in &mut characters {
        let mut shown = appearance.earlier.lerp(&appearance.latest, clock.overstep);
        if let Some(controls) = controls.filter(|look| (look.yaw + look.pitch).is_finite()) {
            (shown.yaw, shown.pitch) = (controls.yaw, controls.pitch.clamp(-90.0, 90.0));
        }
        let tuning = rules.unless(own_rules).for_profile(shown.profile).tuning();
        placer.place(entity, cues.0.update(&shown, tuning, time.delta_secs()).body);
        appearance.shown = shown;
    }
}
