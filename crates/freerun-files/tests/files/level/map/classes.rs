//! What entities become.

use freerun::{Event, Input, Preset, Rules, Scratch, State, Volume};
use freerun_files::Entity;

use super::*;

fn only_volume(class: &str, keys: &str, others: &[String]) -> Volume {
    let own = entity(class, keys, &block([-32, -32, 0], [32, 32, 16], "trigger"));
    let level = map(&on_floor("", &[own, others.concat()]));
    assert_eq!(level.warnings(), [""; 0]);
    *level.parts().iter().find_map(|part| part.volume()).unwrap()
}

/// Where the first body of an entity is after each of some times, from where it rests.
fn offsets<const N: usize>(level: &Level, entity: usize, seconds: [f64; N]) -> [[f64; 3]; N] {
    let (mut world, key) = (level.world().clone(), level.entities()[entity].bodies()[0]);
    world.trigger(Moment::new(0, 100), key);
    let at =
        |seconds: f64| world.body(key, 0).unwrap().pose(Moment::new((seconds * 100.0) as u64, 100));
    seconds.map(|time| {
        (at(time).position - at(0.0).position).to_array().map(|c| (c * 1e3).round() / 1e3)
    })
}

/// Plays a character from `feet` for some seconds, setting off what it triggers.
fn play(level: &Level, feet: [f64; 3], input: Input, seconds: u32) -> Vec<DVec3> {
    let rules: Rules = Rules::new(Preset::Parkour.tuning(), 60).unwrap();
    let (mut world, mut state, mut scratch) =
        (level.world().clone(), State::new(feet, &rules), Scratch::default());
    let mut step = |_| {
        let events = freerun::step(&mut state, &input, &[], &rules, &world, &mut scratch).to_vec();
        for event in events {
            if let Event::Triggered { body, .. } = event {
                world.trigger(rules.moment(state.tick()), body);
            }
        }
        state.position()
    };
    (0..60 * seconds).map(&mut step).collect()
}

fn northward() -> Input {
    Input::default().with_move(0.0, 1.0)
}

#[test]
fn player_starts_stand_on_the_floor_with_the_single_player_first() {
    let level = map(&on_floor(
        "",
        &[
            entity("info_player_deathmatch", "origin=64 0 24;angle=180", ""),
            entity("info_player_start", "origin=0 96 56;angles=0 90 0", ""),
        ],
    ));
    let found = level.spawns().iter().map(|place| (place.position.to_array(), place.yaw));
    assert_eq!(Vec::from_iter(found), [([0.0, 1.0, -3.0], 0.0), ([2.0, 0.0, 0.0], 90.0)]);
}

#[test]
fn pads_and_teleporters_become_volumes() {
    let launch = |keys| only_volume("trigger_push", keys, &[]).launch.unwrap();
    assert_eq!(launch("angle=-1;speed=64"), Vec3::new(0.0, 20.0, 0.0));
    assert_eq!(launch("angles=-90 0 0"), Vec3::new(0.0, 62.5, 0.0), "Quake's top speed");
    assert_eq!(launch("angle=90;speed=32"), Vec3::new(0.0, 0.0, -10.0));
    // A rise of 10 m under 20 m/s² takes one second.
    let apex = [entity("target_position", "targetname=a;origin=96 0 328", "")];
    assert_eq!(
        only_volume("trigger_push", "target=a", &apex).launch,
        Some(Vec3::new(3.0, 20.0, 0.0))
    );

    let exit = [entity("info_teleport_destination", "targetname=a;origin=32 64 96;angle=0", "")];
    let teleporter = only_volume("trigger_teleport", "target=a", &exit);
    assert_eq!(teleporter.teleport, Some(DVec3::new(1.0, 3.0, -2.0)));
    assert_near(teleporter.facing.unwrap().as_dvec3(), [1.0, 0.0, 0.0]);
}

#[test]
fn other_volumes_have_a_name_and_take_our_keys() {
    assert_eq!(only_volume("trigger_hurt", "dmg=5", &[]).name, "trigger_hurt");
    let moon = only_volume("trigger_multiple", "targetname=moon;gravity=0 -3 0", &[]);
    assert_eq!(
        (moon.name.as_str(), moon.gravity),
        ("moon", Some(freerun::Gravity::Uniform(Vec3::Y * -3.0)))
    );
    let river = only_volume("func_water", "current=2 0 0", &[]);
    assert_eq!((river.water, river.current), (true, Vec3::X * 2.0));
    assert!(
        only_volume("func_ladder", "", &[]).ladder && only_volume("trigger_ladder", "", &[]).ladder
    );
}

#[test]
fn brush_entities_are_solid_unless_they_are_illusions() {
    let top = |class, keys| {
        let level = map(&on_floor("", &[entity(class, keys, &block([0; 3], [32; 3], "stone"))]));
        assert!(level.parts().iter().all(|part| part.is_visible()));
        from_above(&level, 0.5, -0.5)
    };
    for (class, height) in [
        ("func_wall", 1.0),
        ("ice", 1.0),
        ("func_illusionary", 0.0),
        ("func_detail_illusionary", 0.0),
    ] {
        assert_eq!(top(class, "").point.y, height, "{class}");
    }
    assert!(top("func_ladder", "").surface.ladder);
    assert!(top("func_detail", "no_grapple=1").surface.no_grapple);
}

#[test]
fn doors_lifts_and_trains_keep_quakes_distances_and_times() {
    let cube = block([0; 3], [72; 3], "metal");
    let level = map(&on_floor(
        "",
        &[
            entity("func_door", "angle=90;speed=32;wait=1", &cube),
            entity("func_door", "angle=-1;speed=64;lip=40;wait=-1;spawnflags=4", &cube),
            entity("func_plat", "speed=64", &cube),
            entity("func_train", "target=a;speed=32", &cube),
            entity("path_corner", "targetname=a;target=b;origin=128 32 64", ""),
            entity("path_corner", "targetname=b;target=a;origin=192 32 64;wait=1", ""),
        ],
    ));
    assert_eq!(offsets(&level, 1, [1.0, 2.5, 4.0, 9.0]).map(|at| at[2]), [-1.0, -2.0, -1.0, 0.0]);
    assert_eq!(offsets(&level, 2, [0.25, 99.0]).map(|at| at[1]), [0.5, 1.0]);
    assert_eq!(offsets(&level, 3, [1.0, 4.0, 4.5, 9.0]).map(|at| at[1]), [2.0, 2.0, 1.0, 0.0]);
    assert_eq!(offsets(&level, 4, [1.0, 2.5, 4.0, 6.0]).map(|at| at[0]), [1.0, 2.0, 1.0, 1.0]);
    // The train's least corner is at its first stop.
    assert_eq!(from_above(&level, 4.01, -1.01).point.y, 4.25);
    assert_eq!(from_above(&level, 3.99, -0.99).point.y, 0.0);
}

#[test]
fn a_door_opens_for_whoever_comes_near_or_sets_it_off() {
    let leaves = |keys: &str| {
        let leaf = |from, angle| {
            let brushes = block([from, 128, 0], [from + 64, 136, 96], "oak")
                + &block([from, 120, 0], [from + 64, 128, 96], "clip");
            entity("func_door", &format!("angle={angle};{keys}"), &brushes)
        };
        leaf(-64, 180) + &leaf(0, 0)
    };
    let strip = block([-64, 16, 0], [64, 32, 64], "trigger");
    let relay = entity("trigger_relay", "targetname=relay;target=gate", "");
    let button = block([12, 16, 0], [32, 32, 64], "metal");
    for (entities, opens) in [
        (leaves(""), true),
        (leaves("targetname=gate"), false),
        (leaves("health=10"), false),
        (leaves("targetname=gate") + &entity("trigger_once", "target=gate", &strip), true),
        (
            leaves("targetname=gate")
                + &entity("trigger_multiple", "target=relay", &strip)
                + &relay,
            true,
        ),
        (leaves("targetname=gate") + &entity("func_button", "target=gate", &button), true),
    ] {
        let path =
            play(&map(&on_floor("", std::slice::from_ref(&entities))), [0.0; 3], northward(), 2);
        assert_eq!(path[path.len() - 1].z < -5.0, opens, "{entities}");
    }
}

#[test]
fn entities_reach_the_game_which_can_map_its_own_classes() {
    fn classes(entity: &mut Entity) {
        if entity.class() == "swamp" {
            entity.set("classname", "func_water");
        }
    }
    let text = on_floor(
        "",
        &[
            entity("item_health", "origin=32 64 16;angle=180;amount=25", ""),
            entity("swamp", "", &block([0; 3], [32; 3], "mud")),
        ],
    );
    let level =
        Level::from_bytes("x.map", text.as_bytes(), &LevelOptions::default().with_classes(classes))
            .unwrap();
    let [_, item, swamp] = level.entities() else { panic!("{:?}", level.entities()) };
    assert_eq!((item.class(), item.get("amount"), item.line()), ("item_health", Some("25"), 12));
    assert_eq!((item.position(), item.yaw()), (Some(DVec3::new(1.0, 0.5, -2.0)), 90.0));
    let volumes = Vec::from_iter(level.world().volumes(0).map(|(key, _)| key));
    assert_eq!((swamp.bodies(), volumes.len()), (&volumes[..], 1));
    assert_eq!(from_above(&map(&text), 0.5, -0.5).point.y, 1.0);
}

#[test]
fn a_layer_that_is_omitted_from_export_is_left_out() {
    let cube = block([0; 3], [32; 3], "stone");
    let level = map(&on_floor(
        "",
        &[
            entity("func_wall", "_tb_group=2", &cube),
            entity("func_group", "_tb_type=_tb_layer;_tb_id=1;_tb_layer_omit_from_export=1", &cube),
            entity("func_group", "_tb_type=_tb_group;_tb_id=2;_tb_layer=1", &cube),
        ],
    ));
    assert_eq!(level.hash(), map(&on_floor("", &[])).hash());
}

#[test]
fn four_ways_lead_to_the_terrace_of_the_yard() {
    let yard = map(YARD);
    assert_eq!(yard.warnings(), [""; 0]);
    for (way, feet, input) in [
        ("lift", [-6.0, 0.25, -7.0], Input::default()),
        ("ladder", [-6.0, 0.0, -13.25], northward().with_look(90.0, 0.0)),
        ("pad", [-12.0, 0.0, 4.0], Input::default()),
        ("door and teleporter", [0.0; 3], Input::default().with_move(0.0, -1.0)),
    ] {
        let on_terrace =
            |feet: &DVec3| (feet.y - 6.0).abs() < 1e-3 && feet.x < -4.0 && feet.z < -4.0;
        assert!(play(&yard, feet, input, 4).iter().any(on_terrace), "{way}");
    }
}

#[test]
fn the_pool_of_the_yard_floats_a_swimmer() {
    // The water is from 4 m to 0.25 m below the floor.
    let feet = play(&map(YARD), [10.0, 0.0, -12.0], Input::default(), 6).pop().unwrap();
    assert!((-2.05..-1.25).contains(&feet.y), "{feet:?}");
}

#[test]
fn the_entity_definitions_have_every_class_of_the_yard() {
    let definitions = include_str!("../../../../../../examples/trenchbroom/Freerun.fgd");
    for entity in map(YARD).entities() {
        assert!(definitions.contains(&format!("= {} :", entity.class())), "{}", entity.class());
    }
}
