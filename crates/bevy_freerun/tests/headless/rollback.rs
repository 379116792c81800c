//! Stepping again, as another library's rollback would.

use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy_freerun::prelude::*;
use freerun::{Button, Input, Motion};

use crate::rig::{Rig, forward, is_jump};

fn input_at(tick: u64) -> Input {
    let weaving = forward().with_look(tick as f32 * 4.0, 0.0);
    weaving.with_button(Button::Jump, tick % 70 == 20).with_button(Button::Crouch, tick % 50 > 40)
}

/// A turntable on a motion, beside a slab that its transform moves and that vanishes at tick 100.
fn busy_world() -> (Rig, Entity) {
    let mut rig = Rig::new().floored();
    let turntable = rig.block([0.0, 0.1, 0.0], [3.0, 0.2, 12.0]);
    rig.insert(turntable, Platform::new(Motion::spin([0.0, 1.0, 0.0], 30.0)));
    let slab = rig.block([-4.0, 0.15, 0.0], [5.0, 0.3, 12.0]);
    let drive =
        move |mut commands: Commands, mut all: Query<&mut Transform>, clock: Res<FreerunClock>| {
            match clock.tick {
                ..100 => all.get_mut(slab).unwrap().translation.z += 0.01,
                100 => commands.entity(slab).despawn(),
                _ => {}
            }
        };
    rig.add_systems(FixedUpdate, drive.before(FreerunSystems::Prepare));
    let character = rig.character([0.0, 0.3, 0.0]);
    (rig, character)
}

#[test]
fn going_back_eight_ticks_on_every_tick_changes_nothing() {
    let (mut rig, character) = busy_world();
    rig.listen::<CharacterEvent>();
    rig.ticks(1);
    let mut states = vec![rig.state(character).clone()];
    for tick in 1..200 {
        rig.hold(character, input_at(tick));
        rig.ticks(1);
        states.push(rig.state(character).clone());

        let saved = states[states.len().saturating_sub(9)].clone();
        rig.insert(character, (CharacterState(saved), CharacterScratch::<()>::default()));
        while rig.state(character).tick() <= tick {
            rig.hold(character, input_at(rig.state(character).tick()));
            rig.world_mut().run_system_once(step_characters::<()>).unwrap();
        }
        assert_eq!(Some(rig.state(character)), states.last());
    }
    let mut bases: Vec<_> = states.iter().filter_map(freerun::State::base).collect();
    bases.sort();
    bases.dedup();
    assert_eq!(bases.len(), 2, "it rode both");

    let (mut plain, twin) = busy_world();
    plain.listen::<CharacterEvent>();
    plain.ticks(1);
    for tick in 1..200 {
        plain.hold(twin, input_at(tick));
        plain.ticks(1);
    }
    assert_eq!(rig.heard::<CharacterEvent>(), plain.heard::<CharacterEvent>());
}

#[test]
fn whole_ticks_can_be_run_again_with_their_reports_skipped() {
    #[derive(Resource)]
    struct Replaying;
    let mut rig = Rig::new().floored();
    rig.listen::<CharacterEvent>();
    let live = FreerunSystems::Report.run_if(not(resource_exists::<Replaying>));
    let write = |mut input: Single<&mut CharacterInput>, clock: Res<FreerunClock>| {
        input.0 = input_at(clock.tick);
    };
    rig.configure_sets(FixedUpdate, live);
    rig.add_systems(FixedUpdate, write.in_set(FreerunSystems::Input));
    let character = rig.character([0.0; 3]);
    rig.ticks(15);
    let saved = (rig.state(character).clone(), *rig.world().resource::<FreerunClock>());
    rig.ticks(10);
    let expected = rig.state(character).clone();

    rig.insert(character, CharacterState(saved.0));
    rig.insert_resource(saved.1).insert_resource(Replaying);
    (0..10).for_each(|_| rig.world_mut().run_schedule(FixedUpdate));
    assert_eq!(rig.state(character), &expected);
    rig.world_mut().remove_resource::<Replaying>();
    rig.ticks(5);
    assert_eq!(rig.when(character, is_jump), [21]);
}
