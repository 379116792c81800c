//! The keys for routes, bots and reach.

use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy_freerun::prelude::*;
use freerun_nav::Access;

use super::{Game, Home};
use crate::routes::{Runner, Shown, Survey};
use crate::ui::Shortcut;

/// A floor round the origin, and another from 3 to 13 m past its edge along -Z.
const ISLANDS: &str = "v -3 0 3\nv 3 0 3\nv 3 0 -3\nv -3 0 -3\nf 1 2 3 4\n\
    v -3 0 -6\nv 3 0 -6\nv 3 0 -16\nv -3 0 -16\nf 5 6 7 8\n";

fn run_until(game: &mut Game, what: &str, done: impl Fn(&mut Game) -> bool) {
    let start = Instant::now();
    while !done(game) {
        assert!(start.elapsed() < Duration::from_secs(120), "never happened: {what}");
        game.update();
    }
}

#[test]
fn the_route_leads_where_the_player_points_and_a_bot_runs_it() {
    let home = Home::with_samples();
    home.write("islands.obj", ISLANDS);
    let mut game = home.start("@/islands.obj --spawn 0,0,0 --tuning platformer").unwrap();
    let player = game.the::<Player>().unwrap();
    let eyes = game.world().get::<CharacterCues>(player).unwrap().eye.position.y as f32;
    game.world_mut().get_mut::<Controls>(player).unwrap().pitch =
        -(eyes / 10.0).atan().to_degrees();
    game.frames(2);
    game.world_mut().write_message_batch([Shortcut::Route, Shortcut::SendBot, Shortcut::Reach]);

    let goal = Vec3::NEG_Z * 10.0;
    run_until(&mut game, "the bot arrives", |game| {
        game.feet_of::<Runner>().is_some_and(|feet| feet.distance(goal) < 0.5)
    });
    let route = game.world().resource::<Shown>().route.as_ref().unwrap();
    assert!(route.points().last().unwrap().to_bevy().distance(goal) < 0.5);
    assert!(game.notice().contains("jump"), "{}", game.notice());
    for tile in game.world().resource::<Survey>().0.as_ref().unwrap().tiles() {
        let expected = if tile.position.z > -4.5 { Access::Walking } else { Access::Moves };
        assert_eq!(tile.access, expected, "{tile:?}");
    }

    game.world_mut().write_message_batch([Shortcut::Route, Shortcut::Reach]);
    game.frames(2);
    assert!(game.world().resource::<Shown>().route.is_none());
    assert!(game.world().resource::<Survey>().0.is_none());
}
