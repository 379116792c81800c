//! A character driven by a scenario or by the demo pilot, in place of a person.

use bevy::prelude::*;
use bevy_freerun::prelude::*;
use freerun_files::{Pilot, Scenario};

use crate::play::{Activity, Hero};
use crate::replay::Recording;
use crate::ui::{Shortcut, on};
use crate::venue::Venue;

pub fn plugin(app: &mut App) {
    let scripted = in_state(Activity::Scripted);
    app.add_systems(OnEnter(Activity::Scripted), start)
        .add_systems(Update, start.run_if(on(Shortcut::Restart).and_then(scripted.clone())))
        .add_systems(FixedUpdate, drive.in_set(FreerunSystems::Input).run_if(scripted));
}

#[derive(Resource)]
pub struct Script {
    pub start: freerun::State,
    pub driver: Driver,
}

#[derive(Clone)]
pub enum Driver {
    Scenario(Box<Scenario>),
    Pilot(Pilot),
}

impl Script {
    pub fn scenario(&self) -> Option<&Scenario> {
        if let Driver::Scenario(scenario) = &self.driver { Some(scenario) } else { None }
    }
}

#[derive(Component)]
struct Driven(Driver);

fn start(
    mut commands: Commands,
    (script, venue): (Res<Script>, Res<Venue>),
    mut clock: ResMut<FreerunClock>,
    earlier: Query<Entity, With<Driven>>,
) {
    earlier.iter().for_each(|entity| commands.entity(entity).despawn());
    commands.insert_resource(venue.collision());
    clock.tick = script.start.tick();
    let state = CharacterState(script.start.clone());
    commands.spawn((Hero, Driven(script.driver.clone()), state, DespawnOnExit(Activity::Scripted)));
}

fn drive(
    script: Res<Script>,
    hero: Single<(&mut Driven, &CharacterState, &mut CharacterInput, &mut CharacterEffects)>,
    (mut rules, mut world): (ResMut<MovementRules>, ResMut<CollisionWorld>),
    recording: Option<ResMut<Recording>>,
) {
    let (mut driven, state, mut input, mut effects) = hero.into_inner();
    let step = state.tick() - script.start.tick();
    input.0 = match &mut driven.0 {
        Driver::Pilot(pilot) => pilot.input(state, &rules),
        Driver::Scenario(scenario) if step < scenario.steps() => {
            scenario.change_world(step, &mut world);
            if let Some(mut recording) = recording {
                scenario.record_changes(step, &mut recording.recorder);
            }
            scenario.effects(step).iter().for_each(|&effect| effects.push(effect));
            if rules.tuning() != scenario.rules(step).tuning() {
                rules.0 = scenario.rules(step).clone();
            }
            scenario.input(step)
        }
        Driver::Scenario(_) => input.neutral(),
    };
}
