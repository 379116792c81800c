//! What differs between characters: profiles, withheld moves and facing.

use bevy::prelude::*;
use bevy_freerun::prelude::*;
use freerun::tuning::Value;
use freerun::{Button, Input, Rules, Tuning};

use crate::rig::{Rig, assert_near, at, forward};

pub fn classes() -> Rules {
    let mut tuning: Tuning = Tuning::default();
    let heavy = |heavy: &mut Tuning| {
        (heavy.walk.speed, heavy.body.radius, heavy.view.boom) = (4.0, 0.5, 7.0)
    };
    tuning.add_profile("heavy", heavy).unwrap();
    tuning.set("profile.chased.facing.mode", Value::Choice("movement".into())).unwrap();
    Rules::new(tuning, 60).unwrap()
}

fn rig() -> Rig {
    Rig::with(FreerunPlugin::default().with_rules(classes())).floored()
}

#[test]
fn a_profile_sets_the_pace_and_the_cues_until_an_effect_changes_it() {
    let mut rig = rig();
    let walker = rig.spawn(Character::default().with_profile("heavy"));
    rig.hold(walker, forward());
    let after_a_second = |rig: &mut Rig| {
        rig.ticks(60);
        (rig.state(walker).velocity().length(), rig.get::<CharacterCues>(walker).boom)
    };
    assert_eq!(after_a_second(&mut rig), (4.0, 7.0));
    rig.edit::<CharacterEffects>(walker).push(Effect::profile(""));
    assert_eq!(after_a_second(&mut rig), (6.0, 4.0));
}

#[test]
fn a_move_is_withheld_from_one_character_from_its_first_tick() {
    let mut rig = rig();
    let [free, burdened] = [0.0, 5.0].map(|x| rig.spawn((Character::default(), at([x, 0.0, 0.0]))));
    rig.edit::<CharacterEffects>(burdened).push(Effect::withhold("jump"));
    rig.ticks(5);
    for character in [free, burdened] {
        rig.hold(character, Input::default().holding(Button::Jump));
    }
    rig.ticks(15);
    assert!(rig.feet(free).y > 0.5 && rig.state(burdened).is_grounded());
}

#[test]
fn a_body_that_faces_its_movement_is_not_turned_by_the_camera() {
    let mut rig = rig();
    let walker = rig.spawn(Character::default().with_profile("chased"));
    rig.hold(walker, Input::default().with_move(1.0, 0.0));
    rig.ticks(30);
    rig.hold(walker, Input::default().with_look(120.0, 0.0));
    rig.ticks(30);
    assert_near(rig.get::<Transform>(walker).forward().x, 1.0, 1e-4);
}
