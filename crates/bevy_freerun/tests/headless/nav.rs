//! Characters that find their own way.

use bevy::prelude::*;
use bevy_freerun::freerun_nav::{NoRoute, Status};
use bevy_freerun::prelude::*;

use crate::rig::*;

/// Two islands with a gap of 3 m between them, which a jump of 4.2 m clears. They come after the first tick.
fn islands() -> Rig {
    let mut rig = Rig::with(FreerunPlugin::default().with_preset(Preset::Platformer));
    rig.ticks(5);
    rig.block([0.0, -0.5, 0.0], [6.0, 1.0, 6.0]);
    rig.block([9.0, -0.5, 0.0], [6.0, 1.0, 6.0]);
    rig
}

fn wait_for(rig: &mut Rig, bot: Entity, status: Status) {
    rig.until("the status", |rig| rig.get::<Navigator>(bot).status() == status);
}

#[test]
fn a_navigator_jumps_to_its_target_and_no_graph_is_built_before_there_is_one() {
    let mut rig = islands();
    rig.ticks(5);
    let nav = rig.world().resource::<NavGraph>();
    assert!(nav.get().is_none() && nav.progress().is_none());

    let target = Vec3::new(10.0, 0.0, 1.0);
    let bot = rig.spawn(Navigator::to(target));
    wait_for(&mut rig, bot, Status::Arrived);
    assert_near(rig.feet(bot).distance(target), 0.0, 0.5);
}

#[test]
fn a_rebuilt_graph_has_the_new_bridge() {
    let mut rig = islands();
    rig.block([30.0, -0.5, 0.0], [6.0, 1.0, 6.0]);
    let bot = rig.spawn(Navigator::to(Vec3::X * 30.0));
    wait_for(&mut rig, bot, Status::Lost(NoRoute::NotFound));

    rig.block([19.5, -0.5, 0.0], [15.0, 1.0, 3.0]);
    rig.world_mut().resource_mut::<NavGraph>().rebuild();
    wait_for(&mut rig, bot, Status::Arrived);
    assert_near(rig.feet(bot).x, 30.0, 0.5);
}
