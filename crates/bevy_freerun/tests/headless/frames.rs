//! What a game sees of a character, and what it can do to one.

use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;
use bevy::reflect::serde::{ReflectDeserializer, ReflectSerializer};
use bevy_freerun::prelude::*;
use freerun::{Button, Rules, Tuning};
use serde::de::DeserializeSeed;

use crate::rig::{Rig, assert_near, at, forward, is_jump};

fn walking_at(speed: f32) -> Rules {
    let mut tuning = Tuning::default();
    tuning.walk.speed = speed;
    Rules::new(tuning, 60).unwrap()
}

#[test]
fn minimal_plugins_are_enough() {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, FreerunPlugin::default())).finish();
    let mut rig = Rig(app).at_frame_rate(60);
    let player = rig.spawn(Player);
    rig.spawn(CameraRig::third_person());
    rig.ticks(60);
    assert_near(rig.feet(player).y, -10.0, 0.01);
}

#[test]
fn a_transform_moves_evenly_on_frames_between_ticks() {
    let mut rig = Rig::new().floored().at_frame_rate(144);
    let walker = rig.character([0.0; 3]);
    rig.hold(walker, forward());
    rig.ticks(30);
    for _ in 0..50 {
        let before = rig.get::<Transform>(walker).translation;
        rig.update();
        assert_near(before.z - rig.get::<Transform>(walker).translation.z, 6.0 / 144.0, 1e-4);
    }
}

#[test]
fn a_character_starts_where_its_transform_is_and_faces_its_way() {
    let mut rig = Rig::new().floored();
    let parent = rig.spawn(at([10.0, 0.0, 0.0]).looking_to(Vec3::X, Vec3::Y));
    let walker = rig.spawn((Character::default(), at([0.0, 0.0, -2.0]), ChildOf(parent)));
    rig.hold(walker, forward());
    rig.ticks(60);
    // A second at 6 m/s, less 0.3 m for getting up to speed.
    assert_near(rig.feet(walker).x, 12.0 + 5.7, 0.2);
    assert!(rig.get::<GlobalTransform>(walker).translation().distance(rig.feet(walker)) < 0.11);
}

#[test]
fn characters_take_the_spawn_points_in_turn() {
    let mut rig = Rig::new().floored();
    for x in [3.0, 7.0] {
        rig.spawn((SpawnPoint, at([x, 0.0, 0.0])));
    }
    let characters = [(); 3].map(|()| rig.spawn(Character::default().at_spawn_point()));
    rig.ticks(1);
    assert_eq!(characters.map(|character| rig.feet(character).x), [3.0, 7.0, 3.0]);
}

#[test]
fn an_effect_acts_once_and_a_teleport_is_not_interpolated() {
    let mut rig = Rig::new().at_frame_rate(240);
    let faller = rig.character([0.0; 3]);
    rig.ticks(1);
    let mut effects = rig.edit::<CharacterEffects>(faller);
    effects.push(Effect::teleport([100.0, 0.0, 0.0]));
    effects.push(Effect::impulse([0.0, 0.0, 2.0]));
    for _ in 0..40 {
        rig.update();
        assert!([0.0, 100.0].contains(&rig.get::<Transform>(faller).translation.x));
    }
    assert_eq!((rig.feet(faller).x, rig.state(faller).velocity().z), (100.0, 2.0));
}

#[test]
fn an_event_is_both_a_message_and_observed() {
    let mut rig = Rig::new().floored();
    rig.listen::<CharacterEvent>();
    let jumper = rig.character([0.0; 3]);
    let name_the_jump = |on: On<CharacterEvent>, mut commands: Commands| {
        if is_jump(&on.event().event) {
            commands.entity(on.entity).insert(Name::new(on.tick.to_string()));
        }
    };
    rig.world_mut().entity_mut(jumper).observe(name_the_jump);
    rig.ticks(9);
    rig.hold(jumper, forward().holding(Button::Jump));
    rig.ticks(9);
    assert_eq!(rig.when(jumper, is_jump), [10]);
    assert_eq!(rig.get::<Name>(jumper).as_str(), "10");
}

#[test]
fn an_effect_raised_by_an_event_acts_on_the_next_tick() {
    let mut rig = Rig::new().floored();
    rig.add_observer(|on: On<CharacterEvent>, mut effects: Single<&mut CharacterEffects>| {
        if on.event().event == freerun::Event::Apex {
            effects.push(Effect::impulse([3.0, 0.0, 0.0]));
        }
    });
    let jumper = rig.character([0.0; 3]);
    rig.ticks(5);
    rig.hold(jumper, freerun::Input::default().holding(Button::Jump));
    rig.ticks(30);
    assert_near(rig.state(jumper).velocity().x, 3.0, 1e-4);
}

#[test]
fn rules_can_be_swapped_for_all_or_for_one() {
    let mut rig = Rig::new().floored();
    let walkers = [rig.character([0.0; 3]), rig.character([0.0; 3])];
    walkers.into_iter().for_each(|walker| rig.hold(walker, forward()));
    rig.ticks(10);
    rig.insert_resource(MovementRules(walking_at(2.0)));
    rig.insert(walkers[1], CharacterRules(walking_at(8.0)));
    rig.ticks(60);
    assert_near(rig.state(walkers[0]).velocity().length(), 2.0, 1e-3);
    assert_near(rig.state(walkers[1]).velocity().length(), 8.0, 1e-3);
}

#[test]
fn fixed_time_follows_the_tick_rate() {
    let rules = Rules::new(Tuning::default(), 25).unwrap();
    let mut rig = Rig::with(FreerunPlugin::default().with_rules(rules).in_schedule(FixedLast));
    (0..120).for_each(|_| rig.update());
    assert_eq!(rig.tick(), 50);
}

#[test]
fn ticks_can_run_in_a_schedule_of_the_games() {
    #[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
    struct Turn;
    let mut rig = Rig::with(FreerunPlugin::default().in_schedule(Turn));
    let faller = rig.character([0.0; 3]);
    (0..30).for_each(|_| rig.world_mut().run_schedule(Turn));
    (0..5).for_each(|_| rig.update());
    assert_eq!(rig.state(faller).tick(), 30);
    assert_near(rig.get::<Transform>(faller).translation.y, -2.5, 0.01);
}

#[test]
fn characters_block_each_other_if_the_tuning_says_so() {
    let mut tuning = Tuning::default();
    tuning.body.others = freerun::tuning::Others::Block;
    let plugin = FreerunPlugin::default().with_rules(Rules::new(tuning, 60).unwrap());
    let mut rig = Rig::with(plugin).floored();
    let walker = rig.character([0.0; 3]);
    rig.character([0.0, 0.0, -3.0]);
    rig.hold(walker, forward());
    rig.ticks(60);
    assert_near(rig.feet(walker).z, -3.0 + 0.7, 0.05);
}

#[test]
fn a_figure_that_the_game_drives_gets_cues_and_a_transform() {
    let mut rig = Rig::new().at_frame_rate(240);
    let mut seen = freerun::Appearance::<()>::default();
    seen.height = 1.8;
    let figure = rig.spawn(CharacterAppearance::new(seen.clone()));
    seen.position.x = 4.0;
    rig.edit::<CharacterAppearance>(figure).push(seen);
    rig.update();
    assert_near(rig.get::<Transform>(figure).translation.x, 1.0, 1e-3);
    assert_near(rig.get::<CharacterCues>(figure).eye_height, 1.65, 1e-3);
    // With no more pushes it stays where it got to.
    rig.ticks(2);
    rig.update();
    assert_eq!(rig.get::<Transform>(figure).translation.x, 4.0);
}

#[test]
fn a_state_survives_a_trip_through_reflection() {
    let mut rig = Rig::new().floored();
    let jumper = rig.character([0.0; 3]);
    rig.hold(jumper, forward().holding(Button::Jump));
    rig.ticks(12);
    let registry = rig.world().resource::<AppTypeRegistry>().read();
    let state = rig.get::<CharacterState>(jumper);
    let text = serde_json::to_string(&ReflectSerializer::new(state, &registry)).unwrap();
    let mut parser = serde_json::Deserializer::from_str(&text);
    let read = ReflectDeserializer::new(&registry).deserialize(&mut parser).unwrap();
    assert_eq!(CharacterState::from_reflect(&*read).as_ref(), Some(state));
}
