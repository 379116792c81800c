//! Nothing that the playground reads is written over.

use super::Home;

#[test]
fn a_recording_replaces_no_input_under_any_name() {
    let home = Home::with_samples();
    home.write("base.toml", "walk.speed = 5");
    home.write("mine.toml", "preset = 'base.toml'");
    home.write("run.toml", "level = 'yard.obj'\npreset = 'mine.toml'\nduration = 1");
    home.write("yard.mtl", "newmtl stone");
    std::fs::hard_link(home.0.path().join("yard.obj"), home.0.path().join("link.replay")).unwrap();
    for line in [
        "@/yard.obj --record @/yard.obj",
        "@/yard.obj --record @/link.replay",
        "@/yard.obj --record @/yard.mtl",
        "--tuning @/mine.toml --record @/base.toml",
        "--scenario @/run.toml --record @/./run.toml",
        "--scenario @/run.toml --record @/yard.obj",
        "course --record @/best-default.replay",
    ] {
        assert!(home.refusal(line).contains("choose another name"), "{line}");
    }
    assert!(home.start("@/yard.obj --record @/yard.replay").is_ok());
}

#[test]
fn a_picture_replaces_no_input() {
    let home = Home::with_samples();
    home.write("1-third.png", "duration = 2");
    assert!(
        home.refusal("--scenario @/1-third.png --pictures 1 --out @")
            .contains("choose another name")
    );
}

#[test]
fn a_recording_with_a_door_that_opens_plays_again_bit_for_bit() {
    let home = Home::with_samples();
    home.write("door.toml", include_str!("../../../../examples/scenarios/door.toml"));
    let mut game = home.start("--scenario @/door.toml --record @/door.replay").unwrap();
    game.frames(240);
    game.world_mut().write_message(crate::ui::Shortcut::Record);
    game.frames(1);
    let (end, world) = (game.hero(), game.world().resource::<bevy_freerun::CollisionWorld>());
    assert!(world.bodies(0).any(|(_, body)| !body.triggers().is_empty()));
    let mut game = home.start("--replay @/door.replay").unwrap();
    game.frames(300);
    assert_eq!((game.hero(), game.notice()), (end, ""));
}
