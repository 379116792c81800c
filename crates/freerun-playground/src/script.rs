//! A character driven by a scenario or by the demo pilot, in place of a person.

use bevy::prelude::*;
use bevy_freerun::prelude::*;
use freerun_files::{Pilot, Scenario};

use crate::play::{Activity, Hero};
use crate::ui::{Shortcut, on};

pub fn plugin(app: &mut App) {
    let scripted = in_state(Activity::Scripted);
    app.add_systems(OnEnter(Activity::Scripted), start)
        .add_systems(Update, start.run_if(on(Shortcut::Restart).and_then(scripted.clone())))
        .add_systems(FixedUpdate, drive.in_set(FreerunSystems::Input).run_if(scripted));
}

#[derive(Resource)]
pub struct Script {
    pub start: freerun::State,
    /// With none, the demo pilot drives.
    pub scenario: Option<Scenario>,
}

#[derive(Component)]
struct Driven(Pilot);

fn start(
    mut commands: Commands,
    script: Res<Script>,
    mut clock: ResMut<FreerunClock>,
    earlier: Query<Entity, With<Driven>>,
) {
    earlier.iter().for_each(|entity| commands.entity(entity).despawn());
    clock.tick = script.start.tick();
    let state = CharacterState(script.start.clone());
    commands.spawn((Hero, Driven(Pilot::new()), state, DespawnOnExit(Activity::Scripted)));
}

fn drive(
    script: Res<Script>,
    hero: Single<(&mut Driven, &CharacterState, &mut CharacterInput, &mut CharacterEffects)>,
    mut rules: ResMut<MovementRules>,
) {
    let (mut driven, state, mut input, mut effects) = hero.into_inner();
    let step = state.tick() - script.start.tick();
    input.0 = match &script.scenario {
        None => driven.0.input(state, &rules),
        Some(scenario) if step < scenario.steps() => {
            scenario.effects(step).iter().for_each(|&effect| effects.push(effect));
            if rules.tuning() != scenario.rules(step).tuning() {
                rules.0 = scenario.rules(step).clone();
            }
            scenario.input(step)
        }
        Some(_) => input.neutral(),
    };
}
